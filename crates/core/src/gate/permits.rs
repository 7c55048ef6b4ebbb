//! Whether a call satisfies a grant whole.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use countersign_scope::same_line;
use serde_json::Value;

use super::{Attempt, Gate, Permit, Reason, Source, Spend, strict_check};
use crate::effect::confirmed_control;
use crate::observed::PageRecord;
use crate::plan::{Grant, Key, Limit, Range, Rule, Subject, web_address};
use crate::session::Run;
use crate::{Role, ToolKind};

/// The call satisfies a grant, perhaps once the person has answered.
pub(crate) struct Fit {
    pub(crate) question: Option<Reason>,
    pub(crate) spend: Spend,
}

/// Why a call does not satisfy a grant. A later variant came closer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Miss<'a> {
    OtherTool,
    OtherFile(&'a str),
    Missing(Key<'a>),
    Outside(Key<'a>),
    Unnamed(&'a str),
    OutsideSites(&'a str),
    UnnamedControl,
    OtherRecord,
    /// The record with this name does not show what the grant asks for.
    NotShown(&'a str),
    MissingField(&'a str),
    /// The field's earlier value cannot be checked, since the agent gave it one in the address.
    SetByAddress(&'a str),
    ValueChanged(&'a str),
    ValuesNeeded,
    OtherValue(&'a str),
    UnnamedEdit(&'a str),
    Unreached(&'a str),
    /// A command that reaches outside shares its line with one that may not.
    NotAlone,
    Total(Key<'a>),
    CallsUsed,
}

/// The grant that a call came closest to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Closest<'a> {
    pub(crate) aim: Aim,
    pub(crate) miss: Miss<'a>,
    pub(crate) permit: usize,
}

/// Whether a grant names the call's control and its record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Aim {
    pub(crate) control: bool,
    pub(crate) record: bool,
}

impl Gate<'_> {
    /// The grants that a call uses: one, or for a bulk action on planned rows one for each record.
    pub(crate) fn best_permits<'a>(
        &self,
        attempt: &Attempt<'a>,
        run: &'a Run,
        wanted: &dyn Fn(&Permit) -> bool,
    ) -> Result<Vec<Fit>, Closest<'a>> {
        if let Some(found) = self.permits_for_commands(attempt, run, wanted) {
            return found;
        }
        let closest = match self.best_permit(attempt, run, &|_, permit| wanted(permit)) {
            Ok(fit) => return Ok(vec![fit]),
            Err(closest) => closest,
        };
        let has_rows = run.live_permits().any(|(_, permit)| permit.grant.row.is_some());
        if attempt.records.len() < 2 || !has_rows || self.own_permit.is_some() {
            return Err(closest);
        }
        let mut taken = BTreeSet::new();
        let mut fits = Vec::new();
        for record in attempt.records {
            let is_free_row = |at, permit: &Permit| {
                permit.grant.row.is_some() && !permit.grant.record_names().is_empty() && !taken.contains(&at)
            };
            let fit = self.best_permit(&attempt.for_record(record), run, &is_free_row)?;
            taken.insert(fit.spend.permit);
            fits.push(fit);
        }
        Ok(fits)
    }

    /// A live grant that the call satisfies, one that needs no question if there is one, or else the closest miss.
    /// Steps' grants are spent before the plan's own, since they end sooner.
    pub(super) fn best_permit<'a>(
        &self,
        attempt: &Attempt<'a>,
        run: &'a Run,
        wanted: &dyn Fn(usize, &Permit) -> bool,
    ) -> Result<Fit, Closest<'a>> {
        let own = self.own_permit.and_then(|at| Some((at, run.contract.permits.get(at)?)));
        // A row that is done fits no call and can only explain a refusal, so those are tried last.
        let is_done_row = |at, permit: &Permit| run.spent(at).calls > 0 && permit.grant.row.is_some();
        let those = |done| run.live_permits().filter(move |(at, permit)| is_done_row(*at, permit) == done);
        let live =
            those(false).chain(those(true)).filter(|(at, permit)| self.own_permit.is_none() && wanted(*at, permit));
        let mut best = Err(Closest { aim: Aim::default(), miss: Miss::OtherTool, permit: 0 });
        for (at, permit) in own.into_iter().chain(live) {
            match (self.fit(attempt, run, at, permit), &best) {
                (Ok(fit), _) if fit.question.is_none() => return Ok(fit),
                (Ok(fit), Err(_)) => best = Ok(fit),
                (Err(miss), Err(closest)) if miss != Miss::OtherTool => {
                    let aim = self.aim(attempt, &permit.grant);
                    // Of two rows for one record, the one that is still to do says more.
                    let is_to_do = |at, grant: &Grant| grant.row.is_some() && run.spent(at).calls == 0;
                    let earlier = run.contract.permits.get(closest.permit);
                    let was_to_do = earlier.is_some_and(|earlier| is_to_do(closest.permit, &earlier.grant));
                    if closest.miss == Miss::OtherTool
                        || (aim, is_to_do(at, &permit.grant), miss) > (closest.aim, was_to_do, closest.miss)
                    {
                        best = Err(Closest { aim, miss, permit: at });
                    }
                }
                _ => {}
            }
        }
        best
    }

    pub(crate) fn fit<'a>(
        &self,
        attempt: &Attempt<'a>,
        run: &Run,
        at: usize,
        permit: &'a Permit,
    ) -> Result<Fit, Miss<'a>> {
        let (call, grant) = (attempt.call, &permit.grant);
        let destructive = attempt.is_destructive() || !grant.reaches.is_empty();
        let spend = Spend { permit: at, destructive, amounts: BTreeMap::new() };
        let mut fit = Fit { question: None, spend };
        match &permit.source {
            // The person read this very command, so it is not held to the count for destructive calls.
            Source::Check(command) if self.is_check_line(attempt, command) => fit.spend.destructive = false,
            Source::Written(_) if grant.is_for_files() && attempt.only_writes_files() => {
                let mut paths = attempt.with_roles().map(|(_, path)| path.as_str().unwrap_or_default());
                if let Some(path) = paths.find(|path| !self.covers(grant, path, false)) {
                    return Err(Miss::OtherFile(path));
                }
            }
            Source::Written(_) | Source::Exact(_) if grant.tool == call.tool && grant.rehearsed.is_empty() => {
                self.within_limits(attempt, grant, &mut fit)?;
                if let Some((name, _)) = attempt.targets().find(|(name, _)| !grant.args.contains_key(*name)) {
                    return Err(Miss::Unnamed(name));
                }
            }
            _ => return Err(Miss::OtherTool),
        }

        if let Some(place) = call.reaches.iter().find(|place| !grant.reaches.contains(place)) {
            return Err(Miss::Unreached(place));
        }
        let page = call.context.url.as_deref().filter(|_| !grant.limits_context(&Subject::Url));
        if let Some(address) = page.filter(|_| !attempt.page().is_some_and(|page| run.reaches(page))) {
            return Err(Miss::OutsideSites(address));
        }
        let link = attempt.web_link().filter(|_| !grant.limits_context(&Subject::Link));
        if let Some(link) = link.filter(|link| !web_address(link).is_some_and(|url| run.reaches(&url))) {
            return Err(Miss::OutsideSites(link));
        }
        if attempt.observed_destructive && !lets_send(attempt, grant) {
            return Err(Miss::UnnamedControl);
        }
        if !self.holds_for_records(attempt, grant) {
            return Err(Miss::OtherRecord);
        }
        if let Some(name) = self.record_not_showing(attempt, grant) {
            return Err(Miss::NotShown(name));
        }
        if grant.leaves_records_open() && !run.has_confirmed_records(at, attempt.records) {
            fit.question = Some(Reason::ConfirmValue);
        }
        let mut spent = Cow::Borrowed(run.spent(at));
        for _ in attempt.charged.iter().filter(|earlier| **earlier == at) {
            spent.to_mut().add(&fit.spend);
        }
        // A row that is done no longer has its earlier values, and that is no news.
        if grant.row.is_some() && spent.calls > 0 {
            return Err(Miss::CallsUsed);
        }
        self.check_entered(attempt, run, grant, &mut fit)?;

        for (key, limit) in grant.limits() {
            if let Some(Rule::Range(Range { total: Some(total), .. })) = limit.rule()
                && let Some(amount) = fit.spend.amounts.get(&key.tally())
                && spent.total(&key.tally()).plus(*amount) > *total
            {
                return Err(Miss::Total(key));
            }
        }
        if !spent.has_room(grant, fit.spend.destructive) {
            return Err(Miss::CallsUsed);
        }
        if sends_unseen_values(attempt, permit) {
            fit.question = Some(Reason::ConfirmFields);
        }
        Ok(fit)
    }

    /// In a sandbox only the host's own run of a check uses its grant, since any command may run there.
    fn is_check_line(&self, attempt: &Attempt, command: &str) -> bool {
        let needs_grant = self.own_permit.is_some() || !self.environment.confines_commands;
        needs_grant && attempt.bare_command().is_some_and(|line| line == command || line == strict_check(command))
    }

    fn within_limits<'a>(&self, attempt: &Attempt, grant: &'a Grant, fit: &mut Fit) -> Result<(), Miss<'a>> {
        for (key, limit) in grant.limits() {
            match key {
                Key::Field(_) | Key::Context(Subject::Record | Subject::RecordShows) => {}
                Key::Context(Subject::Control) if self.confirms_named_control(attempt, limit) => {}
                Key::Argument(_) | Key::Context(_) => self.within_limit(attempt, key, limit, fit)?,
            }
        }
        Ok(())
    }

    fn within_limit<'a>(&self, attempt: &Attempt, key: Key<'a>, limit: &Limit, fit: &mut Fit) -> Result<(), Miss<'a>> {
        match (limit.rule(), attempt.value(key).as_deref()) {
            (Some(rule), Some(Value::Null)) if rule.holds(&Value::Null, self.scope) => {}
            (_, None | Some(Value::Null)) if limit.may_be_absent() => {}
            (_, None | Some(Value::Null)) => return Err(Miss::Missing(key)),
            (None, Some(_)) if *limit == Limit::Ask => fit.question = Some(Reason::ConfirmValue),
            (None, Some(_)) => {}
            (Some(Rule::Range(range)), Some(_)) => {
                let amount = attempt.amount(key).filter(|amount| range.contains(*amount)).ok_or(Miss::Outside(key))?;
                fit.spend.amounts.insert(key.tally(), amount);
            }
            (Some(rule), Some(value)) => {
                let each_holds = || {
                    let targets = attempt.tool.targets(key.name(), value);
                    !targets.is_empty() && targets.iter().all(|one| rule.holds(one, self.scope))
                };
                let is_spelt_otherwise = || attempt.is_line(key) && is_among_lines(rule, value);
                if !rule.holds(value, self.scope) && !each_holds() && !is_spelt_otherwise() {
                    return Err(Miss::Outside(key));
                }
            }
        }
        Ok(())
    }

    fn confirms_named_control(&self, attempt: &Attempt, limit: &Limit) -> bool {
        let opener = confirmed_control(&attempt.call.context);
        limit.rule().zip(opener).is_some_and(|(rule, opener)| rule.holds_for_text(opener, self.scope))
    }

    pub(super) fn holds_for_records(&self, attempt: &Attempt, grant: &Grant) -> bool {
        if grant.row.is_some() && attempt.records.len() > 1 && grant.record_names().len() < 2 {
            return false;
        }
        let Some(limit) = grant.context.get(&Subject::Record) else { return true };
        if attempt.records.is_empty() {
            return limit.may_be_absent();
        }
        let has_allowed_name = |names: &[String]| {
            limit.rule().is_none_or(|rule| names.iter().any(|name| rule.holds_for_text(name, self.scope)))
        };
        attempt.records.iter().all(|record| has_allowed_name(&record.names))
    }

    /// The name of the first record that lacks the text which the grant asks for.
    fn record_not_showing<'a>(&self, attempt: &Attempt<'a>, grant: &Grant) -> Option<&'a str> {
        let rule = grant.context.get(&Subject::RecordShows)?.rule()?;
        if attempt.records.is_empty() {
            return Some("");
        }
        let shows_it = |record: &PageRecord| record.shows.iter().any(|text| rule.holds_for_text(text, self.scope));
        attempt.records.iter().find(|record| !shows_it(record)).map(PageRecord::name)
    }

    pub(super) fn aim(&self, attempt: &Attempt, grant: &Grant) -> Aim {
        let is_named = |limit: &Limit| {
            let control = attempt.call.context.control.as_deref();
            limit.rule().zip(control).is_some_and(|(rule, name)| rule.holds_for_text(name, self.scope))
                || self.confirms_named_control(attempt, limit)
        };
        Aim {
            control: grant.context.get(&Subject::Control).is_some_and(is_named),
            record: grant.limits_context(&Subject::Record) && self.holds_for_records(attempt, grant),
        }
    }
}

fn is_among_lines(rule: &Rule, line: &Value) -> bool {
    let lines = match rule {
        Rule::Equals(granted) => std::slice::from_ref(granted),
        Rule::OneOf(granted) => granted,
        _ => return false,
    };
    lines.iter().any(|granted| granted.as_str().zip(line.as_str()).is_some_and(|(one, other)| same_line(one, other)))
}

/// Only a grant that names the control, or the whole address, lets a change be sent.
pub(super) fn lets_send(attempt: &Attempt, grant: &Grant) -> bool {
    if attempt.tool.kind() == Some(ToolKind::Navigate) {
        let address = attempt.tool.argument_with(Role::Url).and_then(|name| grant.args.get(name)?.rule());
        return attempt.observed_destructive && matches!(address, Some(Rule::Equals(_)));
    }
    grant.names_control() && attempt.call.context.control.is_some()
}

fn sends_unseen_values(attempt: &Attempt, permit: &Permit) -> bool {
    let (context, grant) = (&attempt.call.context, &permit.grant);
    // A host that lists no inputs cannot say which fields the agent changed.
    let edits_are_known = context.signs.is_some() || !context.inputs.is_empty();
    if grant.limits_context(&Subject::Fields) || (grant.enters.is_some() && edits_are_known) {
        return false;
    }
    let presses_after_edits =
        attempt.tool.kind() == Some(ToolKind::Press) && lets_send(attempt, grant) && context.edits().next().is_some();
    // The card showed what the exact calls before this one entered.
    let is_exact = matches!(permit.source, Source::Exact(_));
    (presses_after_edits && !is_exact)
        || (attempt.is_destructive() && context.has_fields() && !sends_only_named_file(attempt, grant))
}

/// An upload's one field holds the name of its file, which the card shows if the grant fixes it.
fn sends_only_named_file(attempt: &Attempt, grant: &Grant) -> bool {
    let is_fixed = |value: &Value| {
        grant.args.values().any(|limit| matches!(limit.rule(), Some(Rule::Equals(fixed)) if fixed == value))
    };
    let fields = attempt.call.context.fields.as_ref().and_then(Value::as_object);
    // Choosing a file may send the whole form.
    let has_other_edits = attempt.call.context.edits().any(|input| !is_fixed(&input.value.as_str().into()));
    attempt.tool.kind() == Some(ToolKind::Transfer)
        && !has_other_edits
        && fields.is_some_and(|fields| fields.values().all(is_fixed))
}
