//! Amendments that put files in the plan, so that the person is asked about each only once.

use countersign_scope::check_glob;

use super::Session;
use crate::contract::Source;
use crate::gate::Attempt;
use crate::observed::Changed;
use crate::plan::{GIT_DATA, Grant, Plan};
use crate::state::Run;
use crate::{Role, Time};

impl Session {
    /// The plan with the files of a tool's call. `None` unless they are ordinary files of the workspace.
    pub(super) fn with_written_files(&self, attempt: &Attempt, run: &Run) -> Option<Plan> {
        let mut paths = Vec::new();
        for (_, path) in attempt.with_roles().filter(|(role, _)| *role == Role::Path) {
            let path = path.as_str().filter(|path| self.scope.readable(path).is_ok())?;
            paths.push(self.scope.inside(path).filter(|path| !path.starts_with(".git/"))?);
        }
        let mut plan = Plan::clone(&run.contract.plan);
        (attempt.only_writes_files() && add_files(&mut plan, paths)).then_some(plan)
    }

    /// The plan with the files that a command changed. What is in `.git` is granted only together with the command.
    pub(super) fn with_changed_files(
        &self,
        attempt: &Attempt,
        changed: &Changed,
        run: &Run,
        now: Time,
    ) -> Option<Plan> {
        let uncovered = self.gate(now, None).coverage(changed, run).uncovered;
        let (in_git, others): (Vec<_>, Vec<_>) = uncovered.into_iter().partition(|file| file.path.starts_with(".git/"));
        let mut plan = Plan::clone(&run.contract.plan);
        if !others.is_empty() && !add_files(&mut plan, others.iter().map(|file| file.path.clone()).collect()) {
            return None;
        }
        if in_git.is_empty() {
            return (!others.is_empty()).then_some(plan);
        }
        let settings = in_git.iter().filter(|file| !file.is_git_data()).map(|file| file.path.clone());
        let git_paths: Vec<_> = [GIT_DATA.to_owned()].into_iter().chain(settings).collect();
        if git_paths.iter().skip(1).any(|path| !is_plain_name(path)) {
            return None;
        }
        let shares = self.state().present_shares(self.state().calls.get(&changed.command?)?);
        let used = shares.iter().find_map(|share| run.contract.grants.get(share.charge.as_ref()?.grant_index));
        match used.map(|indexed| (&indexed.source, indexed.step)) {
            Some((Source::Written(index), step)) => {
                let grant = super::amendment::grants_of(&mut plan, step)?.get_mut(*index)?;
                // With no paths it could change the workspace, and it still can.
                let paths = grant.changes.get_or_insert_with(|| vec!["**".to_owned()]);
                let missing: Vec<_> = git_paths.into_iter().filter(|path| !paths.contains(path)).collect();
                paths.extend(missing);
            }
            _ => {
                let grant = Grant { changes: Some(git_paths), ..self.grant_for(attempt, run)? };
                super::amendment::add_to_open_step(&mut plan, grant, run)?;
            }
        }
        Some(plan)
    }
}

/// A name with a wildcard in it would grant other files too.
fn is_plain_name(path: &str) -> bool {
    check_glob(path).is_ok() && !path.contains(['*', '?', '{'])
}

/// Says whether it could.
fn add_files(plan: &mut Plan, paths: Vec<String>) -> bool {
    if paths.is_empty() || !paths.iter().all(|path| is_plain_name(path)) {
        return false;
    }
    match plan.allow.iter_mut().find(|grant| grant.is_for_files() && grant.max_calls.is_none()) {
        Some(grant) => grant.changes.get_or_insert_default().extend(paths),
        None => plan.allow.push(Grant { changes: Some(paths), ..Grant::default() }),
    }
    true
}
