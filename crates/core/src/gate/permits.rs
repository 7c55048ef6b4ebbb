//! Whether a call satisfies a grant whole.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Attempt, Gate, Permit, Reason, Source};
use crate::Call;
use crate::plan::{Amount, DEFAULT_CALLS, DESTRUCTIVE_CALLS, Grant, Limit, Range, Rule, web_address};
use crate::session::Run;

/// What one allowed call uses up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spend {
    pub(crate) permit: usize,
    pub(crate) destructive: bool,
    /// The numbers that count towards a total, by [`Key::tally`].
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) amounts: BTreeMap<String, Amount>,
}

/// What a grant's calls have used up.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Spent {
    pub(crate) calls: u32,
    pub(crate) destructive: u32,
    pub(crate) totals: BTreeMap<String, Amount>,
}

/// The call satisfies a grant, perhaps once the person has answered.
pub(crate) struct Fit {
    pub(crate) question: Option<Reason>,
    pub(crate) spend: Spend,
}

/// The argument or context value that a limit is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Key<'a> {
    Argument(&'a str),
    Context(&'a str),
}

/// Why a call does not satisfy a grant. A later variant came closer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Miss<'a> {
    OtherTool,
    Missing(Key<'a>),
    Outside(Key<'a>),
    Unnamed(&'a str),
    OutsideSites(&'a str),
    UnnamedControl,
    Total(Key<'a>),
    CallsUsed,
}

impl<'a> Key<'a> {
    pub(crate) fn name(self) -> &'a str {
        let (Self::Argument(name) | Self::Context(name)) = self;
        name
    }

    pub(crate) fn value_in(self, call: &Call) -> Option<&Value> {
        match self {
            Self::Argument(name) => call.args.get(name),
            Self::Context(name) => call.context.get(name),
        }
    }

    /// The name that its total is kept under.
    pub(crate) fn tally(self) -> String {
        match self {
            Self::Argument(name) => format!("args.{name}"),
            Self::Context(name) => format!("context.{name}"),
        }
    }
}

impl Grant {
    pub(crate) fn keyed_limits(&self) -> impl Iterator<Item = (Key<'_>, &Limit)> {
        let arguments = self.args.iter().map(|(name, limit)| (Key::Argument(name), limit));
        arguments.chain(self.context.iter().map(|(name, limit)| (Key::Context(name), limit)))
    }
}

impl Spent {
    pub(crate) fn add(&mut self, spend: &Spend) {
        self.calls = self.calls.saturating_add(1);
        self.destructive = self.destructive.saturating_add(spend.destructive.into());
        for (name, amount) in &spend.amounts {
            self.totals.insert(name.clone(), self.total(name).plus(*amount));
        }
    }

    pub(crate) fn refund(&mut self, spend: &Spend) {
        self.calls = self.calls.saturating_sub(1);
        self.destructive = self.destructive.saturating_sub(spend.destructive.into());
        for (name, amount) in &spend.amounts {
            self.totals.insert(name.clone(), self.total(name).minus(*amount));
        }
    }

    pub(crate) fn total(&self, name: &str) -> Amount {
        self.totals.get(name).copied().unwrap_or_default()
    }

    pub(crate) fn has_room(&self, grant: &Grant, destructive: bool) -> bool {
        match grant.max_calls {
            Some(most) => self.calls < most,
            None => self.calls < DEFAULT_CALLS && (!destructive || self.destructive < DESTRUCTIVE_CALLS),
        }
    }
}

impl Gate<'_> {
    /// A live grant that the call satisfies, one that needs no question if there is one, or else the closest miss.
    /// Steps' grants are spent before the plan's own, since they end sooner.
    pub(crate) fn best_permit<'a>(&self, attempt: &Attempt<'a>, run: &'a Run) -> Result<Fit, (Miss<'a>, usize)> {
        let own = self.own_permit.and_then(|at| Some((at, run.contract.permits.get(at)?)));
        let live = run.live_permits().filter(|_| self.own_permit.is_none());
        let mut best = Err((Miss::OtherTool, 0));
        for (at, permit) in own.into_iter().chain(live) {
            match (self.fit(attempt, run, at, permit), &best) {
                (Ok(fit), _) if fit.question.is_none() => return Ok(fit),
                (Ok(fit), Err(_)) => best = Ok(fit),
                (Err(miss), Err((closest, _))) if miss > *closest => best = Err((miss, at)),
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
        let spend = Spend { permit: at, destructive: attempt.is_destructive(), amounts: BTreeMap::new() };
        let mut fit = Fit { question: None, spend };
        match &permit.source {
            // The person read this very command, so it is not held to the count for destructive calls.
            Source::Check(command) if attempt.bare_command() == Some(command) => fit.spend.destructive = false,
            Source::Written(_) | Source::Exact(_) if grant.tool == call.tool => {
                self.within_limits(attempt, grant, &mut fit)?;
                if let Some((name, _)) = attempt.targets().find(|(name, _)| !grant.args.contains_key(*name)) {
                    return Err(Miss::Unnamed(name));
                }
            }
            _ => return Err(Miss::OtherTool),
        }

        let page = call.context_text("url").filter(|_| !grant.context.contains_key("url"));
        if let Some(address) = page.filter(|_| !attempt.page().is_some_and(|page| run.reaches(page))) {
            return Err(Miss::OutsideSites(address));
        }
        let link = attempt.web_link().filter(|_| !grant.context.contains_key("link"));
        if let Some(link) = link.filter(|link| !web_address(link).is_some_and(|url| run.reaches(&url))) {
            return Err(Miss::OutsideSites(link));
        }
        if attempt.raised && !(grant.names_control() && call.context_text("control").is_some()) {
            return Err(Miss::UnnamedControl);
        }

        let spent = run.spent(at);
        for (key, limit) in grant.keyed_limits() {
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

        let sends = |fields: &Value| !fields.is_null() && fields.as_object().is_none_or(|fields| !fields.is_empty());
        if attempt.is_destructive()
            && call.context.get("fields").is_some_and(sends)
            && !grant.context.contains_key("fields")
        {
            fit.question = Some(Reason::ConfirmFields);
        }
        Ok(fit)
    }

    fn within_limits<'a>(&self, attempt: &Attempt, grant: &'a Grant, fit: &mut Fit) -> Result<(), Miss<'a>> {
        for (key, limit) in grant.keyed_limits() {
            match (limit.rule(), key.value_in(attempt.call)) {
                (Some(rule), Some(Value::Null)) if rule.holds(&Value::Null, self.scope) => {}
                (_, None | Some(Value::Null)) if limit.may_be_absent() => {}
                (_, None | Some(Value::Null)) => return Err(Miss::Missing(key)),
                (None, Some(_)) if *limit == Limit::Ask => fit.question = Some(Reason::ConfirmValue),
                (None, Some(_)) => {}
                (Some(rule), Some(value)) => {
                    let each_holds = || {
                        let targets = attempt.tool.targets(key.name(), value);
                        !targets.is_empty() && targets.iter().all(|one| rule.holds(one, self.scope))
                    };
                    if !rule.holds(value, self.scope) && !each_holds() {
                        return Err(Miss::Outside(key));
                    }
                    if let Rule::Range(_) = rule {
                        let amount = Amount::from_json(value).ok_or(Miss::Outside(key))?;
                        fit.spend.amounts.insert(key.tally(), amount);
                    }
                }
            }
        }
        Ok(())
    }
}
