//! The gate: one call in, one verdict out. It always answers, and it refuses what it cannot decide.

mod attempt;
mod contract;
mod explain;
mod own;
mod permits;
mod reads;
mod rows;
mod verdict;

use countersign_scope::Scope;

pub(crate) use self::attempt::Attempt;
pub(crate) use self::contract::{Contract, Permit, Source};
pub(crate) use self::explain::{not_running, unreadable};
pub(crate) use self::permits::{Fit, Key, Miss, Spend, Spent};
use self::reads::Reading;
pub(crate) use self::rows::is_per_item;
pub use self::verdict::{Decision, Reason, Refusal, Verdict};
use crate::session::{Phase, Run, State};
use crate::{Call, Enforcement, Environment};

pub(crate) struct Gate<'a> {
    pub(crate) environment: &'a Environment,
    pub(crate) scope: &'a Scope,
    pub(crate) state: &'a State,
    /// The phase once the passing of time is counted.
    pub(crate) phase: Phase,
    /// Set when the host makes a call that the plan spells out: only this permit is tried.
    pub(crate) own_permit: Option<usize>,
}

/// A decision, and what the journal must know if the call goes ahead.
pub(crate) struct Ruling {
    pub(crate) decision: Decision,
    pub(crate) spend: Option<Spend>,
    /// The call may change something.
    pub(crate) changes: bool,
    pub(crate) repeats: Option<u64>,
    /// What it does to the row that it names.
    pub(crate) action: Option<String>,
}

impl Gate<'_> {
    pub(crate) fn decide(&self, call: &Call) -> Ruling {
        let tools = &self.environment.tools;
        if own::names_own(call, tools.get(&call.tool), self.scope) {
            let message = "This names Countersign's own store, settings or approval, which no plan can grant. \
                           Carry on without it.";
            return Ruling::refused(Refusal::new(Reason::Protected, message));
        }
        let ruling =
            Attempt::new(call, tools).and_then(|attempt| self.enforce(&attempt)).unwrap_or_else(Ruling::refused);
        match &self.environment.policy.enforcement {
            _ if ruling.decision.is_allowed() => ruling,
            Enforcement::Log => {
                let (reason, message) = (ruling.decision.reason, &ruling.decision.message);
                let message = format!("Logged only. Enforcing, this would not pass: {message}");
                Ruling { decision: Decision::new(Verdict::Allow, reason, message), ..ruling }
            }
            Enforcement::Only(guarded) if !guarded.contains(&call.tool) => Ruling {
                decision: Decision::new(Verdict::Allow, Reason::Unguarded, "This tool is not guarded."),
                ..ruling
            },
            Enforcement::Enforce | Enforcement::Only(_) => ruling,
        }
    }

    fn enforce(&self, attempt: &Attempt) -> Result<Ruling, Refusal> {
        let lease = match (self.phase, &self.state.run) {
            (Phase::Planning | Phase::Questions | Phase::Proposed, _) => None,
            (Phase::Running | Phase::Waiting, Some(run)) => Some(run),
            (phase, _) => return Err(explain::not_running(phase)),
        };
        match (self.reading(attempt, lease), lease) {
            (Reading::Inside, _) => {
                let decision = Decision::new(Verdict::Allow, Reason::Read, "It only reads.");
                Ok(Ruling { decision, spend: None, changes: false, repeats: None, action: None })
            }
            (reading, None) => Err(explain::not_approved(&reading)),
            (_, Some(_)) if self.phase == Phase::Waiting => Err(explain::waiting()),
            (reading, Some(run)) => self.under_lease(attempt, &reading, run),
        }
    }

    fn under_lease(&self, attempt: &Attempt, reading: &Reading, run: &Run) -> Result<Ruling, Refusal> {
        let changes = !matches!(reading, Reading::Outside(_));
        let pass = run.pass.as_ref().filter(|pass| pass.call == attempt.call.digest(&self.state.opening.id));
        // An exact call is its own count, so its row only records it.
        let action = match rows::action(attempt, run) {
            Err(_) if self.own_permit.is_some() => Some(String::new()),
            action => action?.filter(|_| changes),
        };
        let (question, spend) = match self.best_permit(attempt, run) {
            Ok(Fit { question, spend }) => (question, Some(spend)),
            Err(_) if pass.is_some_and(|pass| pass.beyond_plan) || run.confirms_each => {
                (Some(Reason::ConfirmChange), None)
            }
            Err(closest) => return Err(self.explain(attempt, reading, run, closest)),
        };
        if let Some(permit) =
            spend.as_ref().and_then(|spend| run.contract.permits.get(spend.permit)).filter(|_| changes)
        {
            rows::require_named(attempt, run, permit)?;
        }
        let repeats = run.repeated_by(attempt).filter(|_| changes);
        let decision = match repeats.map(|_| Reason::ConfirmRepeat).or(question) {
            None => Decision::new(Verdict::Allow, Reason::Granted, "The plan grants it."),
            Some(_) if pass.is_some() => Decision::new(Verdict::Allow, Reason::Confirmed, "The person allowed it."),
            Some(reason) => Decision::new(Verdict::Ask, reason, explain::question(reason)),
        };
        Ok(Ruling { decision, spend, changes, repeats, action })
    }
}

impl Ruling {
    fn refused(refusal: Refusal) -> Self {
        Self { decision: refusal.into(), spend: None, changes: true, repeats: None, action: None }
    }
}
