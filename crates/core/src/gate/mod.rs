//! The gate: one call in, one verdict out. It always answers, and it refuses what it cannot decide.

mod attempt;
mod commands;
mod entered;
mod explain;
mod files;
mod grants;
mod looks;
mod own;
mod reads;
mod repeats;
mod replaced_rows;
mod row_names;
mod rows;

use std::collections::{BTreeMap, BTreeSet};

use countersign_scope::Scope;

pub(crate) use self::attempt::Attempt;
pub(crate) use self::entered::same_value;
pub(crate) use self::explain::{not_running, unreadable};
pub(crate) use self::files::listed;
pub(crate) use self::grants::{Closest, Fit, Miss};
use self::reads::Reading;
use crate::contract::{Charge, IndexedGrant, Share};
use crate::effect::PageEffect;
use crate::state::{Pass, Phase, Run, State};
use crate::text::same_name;
use crate::{Call, Decision, Effect, Enforcement, Environment, Reason, Refusal, Verdict};

pub(crate) struct Gate<'a> {
    pub(crate) environment: &'a Environment,
    pub(crate) scope: &'a Scope,
    pub(crate) state: &'a State,
    /// The phase once the passing of time is counted.
    pub(crate) phase: Phase,
    /// The digest of the one call that the person has just allowed.
    pub(crate) confirmed_digest: Option<String>,
    /// Set when the host makes a call that the plan spells out: only this grant is tried.
    pub(crate) own_grant: Option<usize>,
}

/// A decision, and what the journal must know if the call goes ahead.
pub(crate) struct Ruling {
    pub(crate) decision: Decision,
    /// The grants that it uses, and its rows. A refusal has the row that it leaves alone.
    pub(crate) shares: Vec<Share>,
    pub(crate) on_page: Option<PageEffect>,
    /// The call may change something.
    pub(crate) changes: bool,
    pub(crate) repeats: Option<u64>,
    /// What it does to its rows.
    pub(crate) action: Option<String>,
    /// The changed files that no grant covers.
    pub(crate) refused_files: BTreeSet<String>,
}

impl Gate<'_> {
    pub(crate) fn decide(&self, call: &Call) -> Ruling {
        let tools = &self.environment.tools;
        if own::names_own(call, tools.get(&call.tool), self.scope) {
            let message = "This names Countersign's own store, settings or approval, which no plan can grant. \
                           Carry on without it.";
            return Ruling::refused(Refusal::new(Reason::Protected, message));
        }
        let ruling = match Attempt::new(call, self.environment) {
            Ok(attempt) => {
                Ruling { on_page: attempt.on_page, ..self.enforce(&attempt).unwrap_or_else(Ruling::refused) }
            }
            Err(refusal) => Ruling::refused(refusal),
        };
        match &self.environment.policy.enforcement {
            _ if ruling.decision.is_allowed() => ruling,
            Enforcement::Log => {
                let (reason, message) = (ruling.decision.reason, &ruling.decision.message);
                let message = format!("Logged only. Enforcing, this would not pass: {message}");
                Ruling { decision: Decision::new(Verdict::Allow, reason, message).sending(true), ..ruling }
            }
            Enforcement::Only(guarded) if !guarded.contains(&call.tool) => Ruling {
                decision: Decision::new(Verdict::Allow, Reason::Unguarded, "This tool is not guarded.").sending(true),
                ..ruling
            },
            Enforcement::Enforce | Enforcement::Only(_) => ruling,
        }
    }

    /// The person's permission, if it is for exactly this call.
    pub(crate) fn pass_for(&self, call: &Call) -> Option<&Pass> {
        let pass = self.state.run.as_ref()?.pass.as_ref()?;
        (*self.confirmed_digest.as_ref()? == call.digest(&self.state.opening.id)).then_some(pass)
    }

    fn enforce(&self, attempt: &Attempt) -> Result<Ruling, Refusal> {
        let lease = match (self.phase, &self.state.run) {
            (Phase::Planning | Phase::Questions | Phase::Proposed, _) => None,
            (Phase::Running | Phase::Waiting, Some(run)) => Some(run),
            (phase, _) => return Err(explain::not_running(phase)),
        };
        if let Some(changed) = &attempt.call.context.changed {
            return match lease {
                _ if !self.environment.confines_commands || !attempt.tool.is_shell() => {
                    Err(explain::unreadable("only a command in a sandbox has context.changed"))
                }
                None => Err(files::not_applied_before_approval(changed)),
                Some(_) if self.phase == Phase::Waiting => Err(explain::waiting()),
                Some(run) => self.judge_changes(attempt, changed, run),
            };
        }
        let is_confined = self.environment.confines_commands && attempt.bare_command().is_some();
        match (self.reading(attempt, lease), lease) {
            (Reading::Inside, _) => Ok(Ruling::harmless(Reason::Read, "It only reads.")),
            (_, run) if is_confined && !run.is_some_and(|run| self.is_meant_for_grant(attempt, run)) => {
                Ok(Ruling::in_sandbox())
            }
            (reading, None) => {
                self.look_before_approval(attempt).unwrap_or_else(|| Err(explain::not_approved(attempt, &reading)))
            }
            (_, Some(_)) if self.phase == Phase::Waiting => Err(explain::waiting()),
            (reading, Some(run)) => self.under_lease(attempt, &reading, run),
        }
    }

    fn under_lease(&self, attempt: &Attempt, reading: &Reading, run: &Run) -> Result<Ruling, Refusal> {
        let changes = !matches!(reading, Reading::Outside(_));
        if self.own_grant.is_none() && attempt.enters_a_mask() {
            let message =
                "[masked] stands for a value that is kept from you, so it cannot be entered. Carry on without it.";
            return Err(Refusal::new(Reason::Malformed, message));
        }
        if changes && attempt.effect != Effect::Read {
            self.require_in_scope(attempt, run)?;
        }
        let pass = self.pass_for(attempt.call);
        let is_look = pass.is_none() && self.own_grant.is_none() && looks::is_look_within(attempt, run);
        // A look uses a grant only to be able to send.
        let wanted = |indexed: &IndexedGrant| !is_look || grants::lets_send(attempt, &indexed.grant);
        let (question, mut charges): (_, Vec<Charge>) = match self.best_grants(attempt, run, &wanted) {
            Ok(fits) => {
                let question = fits.iter().find_map(|fit| fit.question).or_else(|| takes_more(attempt, run, &fits));
                (question, fits.into_iter().map(|fit| fit.charge).collect())
            }
            Err(closest) if is_look && !looks::is_misuse_of_grant(attempt, &closest) => return Ok(Ruling::look()),
            Err(_) if pass.is_some_and(|pass| pass.beyond_plan) || run.confirms_each => {
                let charge = |grant_index| Charge {
                    grant_index,
                    destructive: attempt.is_destructive(),
                    amounts: BTreeMap::new(),
                };
                (Some(Reason::ConfirmChange), self.rows_replaced_by(attempt, run).into_iter().map(charge).collect())
            }
            Err(closest) => {
                // That its row is done says more than that its grant is used up.
                if self.own_grant.is_none() && attempt.records.is_empty() {
                    rows::action(attempt, run, &rows::shares(attempt, run, Vec::new(), false).0)?;
                }
                return Ok(self.refuse(attempt, reading, run, closest));
            }
        };
        if is_look && question.is_some() && !looks::is_unclear(attempt) {
            return Ok(Ruling::look());
        }
        let grant = charges.first().and_then(|charge| run.contract.grants.get(charge.grant_index));
        let may_send = pass.is_some() || grant.is_some_and(|indexed| grants::lets_send(attempt, &indexed.grant));
        let later_commands =
            if attempt.tool.is_shell() && charges.len() > 1 { charges.split_off(1) } else { Vec::new() };
        commands::require_one_command(attempt, run, 1 + later_commands.len())?;
        let (mut shares, doubt) = rows::shares(attempt, run, charges, question.is_some());
        shares.extend(later_commands.into_iter().map(|charge| Share { charge: Some(charge), row: None }));
        // An exact call is its own count, so its row only records it.
        let action = match rows::action(attempt, run, &shares) {
            Err(_) if self.own_grant.is_some() => Some(String::new()),
            action => action?.filter(|_| changes),
        };
        for share in shares.iter().filter(|_| changes) {
            rows::require_named(attempt, run, share)?;
        }
        let repeats = repeats::earlier_try(run, attempt, &shares).filter(|_| changes);
        let decision = match repeats.map(|_| Reason::ConfirmRepeat).or(question).or(doubt) {
            None => Decision::new(Verdict::Allow, Reason::Granted, "The plan grants it.").sending(may_send),
            Some(_) if pass.is_some() => {
                Decision::new(Verdict::Allow, Reason::Confirmed, "The person allowed it.").sending(may_send)
            }
            Some(reason) => Decision::new(Verdict::Ask, reason, explain::question(reason)),
        };
        Ok(Ruling { shares, changes, repeats, action, ..Ruling::changing(decision) })
    }

    fn refuse(&self, attempt: &Attempt, reading: &Reading, run: &Run, closest: Closest) -> Ruling {
        let mut ruling = Ruling::refused(self.explain(attempt, reading, run, closest));
        if ruling.decision.reason == Reason::ValueChanged {
            let row = run.contract.grants.get(closest.grant_index).and_then(|indexed| indexed.grant.row.clone());
            ruling.shares.push(Share { charge: None, row });
        }
        ruling
    }
}

/// Whether the site now says that something goes with a planned row which the card did not list.
fn takes_more(attempt: &Attempt, run: &Run, fits: &[Fit]) -> Option<Reason> {
    let grants = fits.iter().filter_map(|fit| run.contract.grants.get(fit.charge.grant_index));
    let rows: Vec<_> = grants.filter(|indexed| indexed.grant.row.is_some()).map(|indexed| &indexed.grant).collect();
    let was_shown = |item: &String| {
        rows.iter().flat_map(|grant| &grant.also).any(|shown| same_name(shown, item))
            || attempt.records.iter().any(|record| record.is_listed_as(item))
    };
    (!rows.is_empty() && !attempt.call.context.also.iter().all(was_shown)).then_some(Reason::ConfirmAlso)
}

impl Ruling {
    fn changing(decision: Decision) -> Self {
        let refused_files = BTreeSet::new();
        Self { decision, shares: Vec::new(), on_page: None, changes: true, repeats: None, action: None, refused_files }
    }

    fn refused(refusal: Refusal) -> Self {
        Self::changing(refusal.into())
    }

    fn look() -> Self {
        Self::harmless(Reason::Look, "It only looks, and nothing that it sends will leave.")
    }

    fn harmless(reason: Reason, message: &'static str) -> Self {
        Self { changes: false, ..Self::changing(Decision::new(Verdict::Allow, reason, message)) }
    }
}
