//! Whether a call satisfies a grant whole.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use countersign_scope::same_line;
use serde_json::Value;

use super::{Attempt, Gate};
use crate::contract::{Charge, IndexedGrant, Source, strict_check};
use crate::effect::confirmed_control;
use crate::plan::{Grant, Key, Limit, Range, Rule, Subject, web_address};
use crate::state::Run;
use crate::{Reason, Role, ToolKind};

/// The call satisfies a grant, perhaps once the person has answered.
pub(crate) struct Fit {
    pub(crate) question: Option<Reason>,
    pub(crate) charge: Charge,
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
    /// This record, or the lack of any, does not show what the grant asks for.
    NotShown(Option<&'a str>),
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
    pub(crate) grant_index: usize,
}

/// Whether a grant names the call's control and its record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Aim {
    pub(crate) control: bool,
    pub(crate) record: bool,
}

impl Gate<'_> {
    /// The grants that a call uses: one, or for a bulk action on planned rows one for each record.
    pub(crate) fn best_grants<'a>(
        &self,
        attempt: &Attempt<'a>,
        run: &'a Run,
        wanted: &dyn Fn(&IndexedGrant) -> bool,
    ) -> Result<Vec<Fit>, Closest<'a>> {
        if let Some(found) = self.grants_for_commands(attempt, run, wanted) {
            return found;
        }
        let closest = match self.best_grant(attempt, run, &|_, indexed| wanted(indexed)) {
            Ok(fit) => return Ok(vec![fit]),
            Err(closest) => closest,
        };
        let has_rows = run.live_grants().any(|(_, indexed)| indexed.grant.row.is_some());
        if attempt.records.len() < 2 || !has_rows || self.own_grant.is_some() {
            return Err(closest);
        }
        let mut taken = BTreeSet::new();
        let mut fits = Vec::new();
        for record in attempt.records {
            let is_free_row = |at, indexed: &IndexedGrant| {
                indexed.grant.row.is_some() && !indexed.grant.record_names().is_empty() && !taken.contains(&at)
            };
            let fit = self.best_grant(&attempt.for_record(record), run, &is_free_row)?;
            taken.insert(fit.charge.grant_index);
            fits.push(fit);
        }
        Ok(fits)
    }

    /// A live grant that the call satisfies, one that needs no question if there is one, or else the closest miss.
    /// Steps' grants are spent before the plan's own, since they end sooner.
    pub(super) fn best_grant<'a>(
        &self,
        attempt: &Attempt<'a>,
        run: &'a Run,
        wanted: &dyn Fn(usize, &IndexedGrant) -> bool,
    ) -> Result<Fit, Closest<'a>> {
        let own = self.own_grant.and_then(|at| Some((at, run.contract.grants.get(at)?)));
        // A row that is done fits no call and can only explain a refusal, so those are tried last.
        let is_done_row = |at, indexed: &IndexedGrant| run.usage(at).calls > 0 && indexed.grant.row.is_some();
        let those = |done| run.live_grants().filter(move |(at, indexed)| is_done_row(*at, indexed) == done);
        let live =
            those(false).chain(those(true)).filter(|(at, indexed)| self.own_grant.is_none() && wanted(*at, indexed));
        let mut best = Err(Closest { aim: Aim::default(), miss: Miss::OtherTool, grant_index: 0 });
        for (at, indexed) in own.into_iter().chain(live) {
            match (self.fit(attempt, run, at, indexed), &best) {
                (Ok(fit), _) if fit.question.is_none() => return Ok(fit),
                (Ok(fit), Err(_)) => best = Ok(fit),
                (Err(miss), Err(closest)) if miss != Miss::OtherTool => {
                    let aim = self.aim(attempt, &indexed.grant);
                    // Of two rows for one record, the one that is still to do says more.
                    let is_to_do = |at, grant: &Grant| grant.row.is_some() && run.usage(at).calls == 0;
                    let earlier = run.contract.grants.get(closest.grant_index);
                    let was_to_do = earlier.is_some_and(|earlier| is_to_do(closest.grant_index, &earlier.grant));
                    if closest.miss == Miss::OtherTool
                        || (aim, is_to_do(at, &indexed.grant), miss) > (closest.aim, was_to_do, closest.miss)
                    {
                        best = Err(Closest { aim, miss, grant_index: at });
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
        indexed: &'a IndexedGrant,
    ) -> Result<Fit, Miss<'a>> {
        let (call, grant) = (attempt.call, &indexed.grant);
        let destructive = attempt.is_destructive() || !grant.reaches.is_empty();
        let charge = Charge { grant_index: at, destructive, amounts: BTreeMap::new() };
        let mut fit = Fit { question: None, charge };
        match &indexed.source {
            // The person read this very command, so it is not held to the count for destructive calls.
            Source::Check(command) if self.is_check_line(attempt, command) => fit.charge.destructive = false,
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
        self.check_shown_texts(attempt, grant)?;
        if grant.leaves_records_open() && !run.has_confirmed_records(at, attempt.records) {
            fit.question = Some(Reason::ConfirmValue);
        }
        let mut usage = Cow::Borrowed(run.usage(at));
        for _ in attempt.charged.iter().filter(|earlier| **earlier == at) {
            usage.to_mut().add(&fit.charge);
        }
        // A row that is done no longer has its earlier values, and that is no news.
        if grant.row.is_some() && usage.calls > 0 {
            return Err(Miss::CallsUsed);
        }
        self.check_entered(attempt, run, grant, &mut fit)?;

        for (key, limit) in grant.limits() {
            if let Some(Rule::Range(Range { total: Some(total), .. })) = limit.rule()
                && let Some(amount) = fit.charge.amounts.get(&key.tally())
                && usage.total(&key.tally()).plus(*amount) > *total
            {
                return Err(Miss::Total(key));
            }
        }
        if !usage.has_room(grant, fit.charge.destructive) {
            return Err(Miss::CallsUsed);
        }
        if sends_unseen_values(attempt, indexed) {
            fit.question = Some(Reason::ConfirmFields);
        }
        Ok(fit)
    }

    /// In a sandbox only the host's own run of a check uses its grant, since any command may run there.
    fn is_check_line(&self, attempt: &Attempt, command: &str) -> bool {
        let needs_grant = self.own_grant.is_some() || !self.environment.confines_commands;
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
            (Some(rule), Some(_)) if rule.is_loose() && key.is_place(attempt.tool) => return Err(Miss::Outside(key)),
            (Some(rule), Some(_)) if rule.is_for_numbers() => {
                let amount = attempt.amount(key).filter(|amount| rule.holds_for_amount(*amount));
                fit.charge.amounts.insert(key.tally(), amount.ok_or(Miss::Outside(key))?);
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

    fn check_shown_texts<'a>(&self, attempt: &Attempt<'a>, grant: &Grant) -> Result<(), Miss<'a>> {
        let Some(rule) = grant.context.get(&Subject::RecordShows).and_then(Limit::rule) else { return Ok(()) };
        if attempt.records.is_empty() {
            return Err(Miss::NotShown(None));
        }
        for record in attempt.records {
            if !record.shows.iter().any(|text| rule.holds_for_text(text, self.scope)) {
                return Err(Miss::NotShown(Some(record.name())));
            }
        }
        Ok(())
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

fn sends_unseen_values(attempt: &Attempt, indexed: &IndexedGrant) -> bool {
    let (context, grant) = (&attempt.call.context, &indexed.grant);
    // A host that lists no inputs cannot say which fields the agent changed.
    let edits_are_known = context.signs.is_some() || !context.inputs.is_empty();
    if grant.limits_context(&Subject::Fields) || (grant.enters.is_some() && edits_are_known) {
        return false;
    }
    let presses_after_edits =
        attempt.tool.kind() == Some(ToolKind::Press) && lets_send(attempt, grant) && context.edits().next().is_some();
    // The card showed what the exact calls before this one entered.
    let is_exact = matches!(indexed.source, Source::Exact(_));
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
