//! Whether changes to files are granted: those that a command made on its layer, and those of a tool that writes.

use std::collections::{BTreeMap, BTreeSet};

use countersign_scope::{covers_change, runs_later};

use super::{Attempt, Gate, Ruling, explain};
use crate::contract::{Charge, Share};
use crate::observed::{Changed, ChangedFile};
use crate::plan::Grant;
use crate::state::{CallRecord, Outcome, Run};
use crate::text::shorten;
use crate::{Decision, Reason, Refusal, Role, Verdict};

/// How many files a refusal names.
const LISTED_FILES: usize = 10;

/// How a command's changes stand against the grants.
pub(crate) struct Coverage<'a> {
    pub(crate) uncovered: Vec<&'a ChangedFile>,
    /// The grants of files that the others need.
    grants: BTreeSet<usize>,
}

impl Gate<'_> {
    pub(super) fn judge_changes(&self, attempt: &Attempt, changed: &Changed, run: &Run) -> Result<Ruling, Refusal> {
        for file in &changed.files {
            self.require_changeable(&format!("./{}", file.path), run)?;
        }
        if let Some(grant_index) = self.own_grant {
            return self.judge_patches(changed, grant_index, run);
        }
        let command = self.command_of(changed)?;
        let Coverage { uncovered, grants } = self.coverage(changed, run);
        let has_pass = self.pass_for(attempt.call).is_some();
        let decision = if uncovered.is_empty() {
            Decision::new(Verdict::Allow, Reason::Granted, "The plan grants it.")
        } else if has_pass {
            Decision::new(Verdict::Allow, Reason::Confirmed, "The person allowed it.")
        } else if run.confirms_each {
            Decision::new(Verdict::Ask, Reason::ConfirmChange, explain::question(Reason::ConfirmChange))
        } else {
            let refused_files = uncovered.iter().map(|file| file.path.clone()).collect();
            return Ok(Ruling { refused_files, ..Ruling::refused(self.explain_changes(attempt, &uncovered, run)) });
        };
        let mut ruling = Ruling::changing(decision);
        // Its count was given back when these changes were first refused.
        if let Some(record) = command.filter(|record| matches!(record.outcome, Some((Outcome::NotRun, _)))) {
            (ruling.shares, ruling.action) = (self.state.present_shares(record), record.called.action.clone());
        }
        ruling.shares.extend(grants.into_iter().map(share_of));
        Ok(ruling)
    }

    pub(crate) fn coverage<'a>(&self, changed: &'a Changed, run: &Run) -> Coverage<'a> {
        let command = self.command_of(changed).ok().flatten();
        let own_grants = command.map(|record| self.state.grants_used_by(record)).unwrap_or_default();
        let has_room = |at: usize, grant: &Grant| grant.is_for_files() && run.usage(at).has_room(grant, false);
        let file_grants: Vec<_> = run.live_grants().filter(|(at, indexed)| has_room(*at, &indexed.grant)).collect();
        let mut coverage = Coverage { uncovered: Vec::new(), grants: BTreeSet::new() };
        for file in &changed.files {
            // A name that starts with `~` is no home folder here.
            let path = format!("./{}", file.path);
            if own_grants.iter().any(|grant| self.covers(grant, &path, file.ignored)) {
                continue;
            }
            match file_grants.iter().find(|(_, indexed)| self.covers(&indexed.grant, &path, file.ignored)) {
                Some((at, _)) => coverage.grants.extend([*at]),
                None => coverage.uncovered.push(file),
            }
        }
        coverage
    }

    /// A command's grant that names no paths covers the workspace.
    pub(super) fn covers(&self, grant: &Grant, path: &str, is_ignored: bool) -> bool {
        let Some(path) = self.scope.inside(path) else { return false };
        match &grant.changes {
            Some(patterns) => patterns.iter().any(|pattern| covers_change(pattern, &path, is_ignored)),
            None => !runs_later(&path),
        }
    }

    /// For a call whose tool takes paths.
    pub(super) fn require_in_scope(&self, attempt: &Attempt, run: &Run) -> Result<(), Refusal> {
        let paths = attempt.with_roles().filter(|(role, _)| *role == Role::Path).filter_map(|(_, path)| path.as_str());
        paths.filter(|_| !run.contract.excluded.is_empty()).try_for_each(|path| self.require_changeable(path, run))
    }

    fn require_changeable(&self, path: &str, run: &Run) -> Result<(), Refusal> {
        let Some(path) = self.scope.inside(path) else { return Ok(()) };
        let shown = shorten(&path, 200);
        if self.scope.path_names_own(&format!("./{path}")) {
            let message = format!("Nothing was changed: {shown:?} is Countersign's own, which no plan can grant.");
            return Err(Refusal::new(Reason::Protected, message));
        }
        if let Some(excluded) = run.contract.excluded.iter().find(|excluded| excluded.covers(&path)) {
            let message = format!(
                "Nothing was changed: the plan puts {:?} out of scope, and that covers {shown:?}. Leave it as it is, or \
                 ask to replan.",
                excluded.name
            );
            return Err(Refusal::new(Reason::OutOfScope, message));
        }
        Ok(())
    }

    /// The command that made these changes, which must be one of this run.
    fn command_of(&self, changed: &Changed) -> Result<Option<&CallRecord>, Refusal> {
        let Some(id) = changed.command else { return Ok(None) };
        let record =
            self.state.calls.get(&id).filter(|record| record.in_run && record.called.verdict == Verdict::Allow);
        let record = record.ok_or_else(|| {
            Refusal::new(Reason::NotCurrent, "That command did not run under this plan. Run it again.")
        })?;
        let was_applied = |later: &CallRecord| later.command() == Some(id) && later.called.verdict == Verdict::Allow;
        if self.state.calls.range(id..).any(|(_, later)| was_applied(later)) {
            return Err(Refusal::new(Reason::NotCurrent, "That command's changes were judged already. Run it again."));
        }
        Ok(Some(record))
    }

    /// The host applies the patches that the card showed, and runs no command.
    fn judge_patches(&self, changed: &Changed, grant_index: usize, run: &Run) -> Result<Ruling, Refusal> {
        let shown = run.contract.grants.get(grant_index).map(|grant_index| &grant_index.grant.rehearsed);
        if shown.is_none_or(|files| files.is_empty() || *changed != Changed::of_patches(files)) {
            return Err(Refusal::new(Reason::OutsideLimit, "These are not the changes that the plan shows."));
        }
        let mut ruling = Ruling::changing(Decision::new(Verdict::Allow, Reason::Granted, "The plan grants it."));
        ruling.shares.push(share_of(grant_index));
        Ok(ruling)
    }

    fn explain_changes(&self, attempt: &Attempt, uncovered: &[&ChangedFile], run: &Run) -> Refusal {
        let refused = Changed { files: uncovered.iter().copied().cloned().collect(), ..Changed::default() };
        let mut message = format!(
            "None of this command's changes reached the workspace, since no grant covers {}.",
            listed(&refused)
        );
        if let Some(cause) = self.closed_step_granting(attempt, run) {
            message = format!("{message} {cause}");
        } else if uncovered.iter().any(|file| file.is_git_data()) {
            message += " Git's own data changes only under a grant for that git command, in a line with no other work.";
        }
        Refusal::new(Reason::OutsideLimit, format!("{message} {}", self.what_remains(run)))
    }
}

fn share_of(grant_index: usize) -> Share {
    Share { charge: Some(Charge { grant_index, destructive: false, amounts: BTreeMap::new() }), row: None }
}

/// Such as: "a.rs", "b.rs" and 3 more.
pub(crate) fn listed(changed: &Changed) -> String {
    let (names, more) = changed.names(LISTED_FILES);
    let names: Vec<_> = names.iter().map(|name| format!("{:?}", shorten(name, 200))).collect();
    if more == 0 { names.join(", ") } else { format!("{} and {more} more", names.join(", ")) }
}

pub(super) fn not_applied_before_approval(changed: &Changed) -> Refusal {
    let message = format!("No plan is approved, so its changes did not reach the workspace: {}.", listed(changed));
    Refusal::new(Reason::NotApproved, message)
}
