//! Which grants a command line uses. Each command in it counts, however it is spelt.

use countersign_scope::command_names;

use super::{Attempt, Closest, Fit, Gate, Miss, Ruling};
use crate::contract::{IndexedGrant, Source};
use crate::plan::{Limit, Rule};
use crate::state::Run;
use crate::{Reason, Refusal};

impl Gate<'_> {
    /// `None` if the call is not a line whose commands can be told apart.
    pub(super) fn grants_for_commands<'a>(
        &self,
        attempt: &Attempt<'a>,
        run: &'a Run,
        wanted: &dyn Fn(&IndexedGrant) -> bool,
    ) -> Option<Result<Vec<Fit>, Closest<'a>>> {
        let line = attempt.bare_command().filter(|_| self.own_grant.is_none())?;
        let commands = self.scope.acting_commands(line).ok().filter(|commands| !commands.is_empty())?;
        let is_check = |indexed: &IndexedGrant| matches!(indexed.source, Source::Check(_));
        let names_whole_line = |indexed: &IndexedGrant| is_check(indexed) || self.is_exact_line(indexed);
        let whole = match self.best_grant(attempt, run, &|_, indexed| wanted(indexed) && names_whole_line(indexed)) {
            Ok(fit) => return Some(Ok(vec![fit])),
            Err(closest) => closest,
        };
        let mut fits: Vec<Fit> = Vec::new();
        for command in commands {
            // What is fed to a command is a part of what it does, and the exact line had none.
            let may_use = |indexed: &IndexedGrant| {
                if command.has_input { !names_whole_line(indexed) } else { !is_check(indexed) }
            };
            let part = attempt.for_command(&command.text, fits.iter().map(|fit| fit.charge.grant_index).collect());
            match self.best_grant(&part, run, &|_, indexed| wanted(indexed) && may_use(indexed)) {
                Ok(fit) => fits.push(fit),
                Err(closest) => return Some(Err(if whole.miss > closest.miss { whole } else { closest })),
            }
        }
        let reaches_of =
            |fit: &Fit| run.contract.grants.get(fit.charge.grant_index).map(|indexed| &indexed.grant.reaches);
        let reaches = fits.first().and_then(reaches_of);
        // The whole line gets the network and its credentials, so even a read must not ride along.
        let has_riders = reaches.is_some_and(|places| !places.is_empty()) && self.scope.has_other_reads(line);
        if has_riders || fits.iter().any(|fit| reaches_of(fit) != reaches) {
            return Some(Err(Closest { miss: Miss::NotAlone, ..whole }));
        }
        Some(Ok(fits))
    }

    /// Whether a line in the sandbox is judged as a use of a grant. Any other runs freely, and changes nothing by itself.
    pub(super) fn is_meant_for_grant(&self, attempt: &Attempt, run: &Run) -> bool {
        if self.own_grant.is_some() || !attempt.call.reaches.is_empty() {
            return true;
        }
        match self.best_grants(attempt, run, &|_| true) {
            Ok(_) => true,
            Err(_) if attempt.bare_command().is_some_and(|line| run.contract.is_check(line)) => false,
            Err(closest) => {
                matches!(closest.miss, Miss::CallsUsed | Miss::NotAlone) || self.resembles_reaching_grant(attempt, run)
            }
        }
    }

    /// With no network it could only fail, and the model would not know why.
    fn resembles_reaching_grant(&self, attempt: &Attempt, run: &Run) -> bool {
        let starts = attempt.bare_command().map(first_words).unwrap_or_default();
        let reaching = run.contract.grants.iter().filter(|indexed| !indexed.grant.reaches.is_empty());
        let lines = reaching.filter_map(|indexed| match self.line_limit(indexed)?.rule()? {
            Rule::Equals(line) => line.as_str(),
            Rule::Command(words) => Some(words.as_str()),
            _ => None,
        });
        // What follows in such a line, such as the tests after an update, is of use without the network too.
        lines.filter_map(|line| first_words(line).into_iter().next()).any(|start| starts.contains(&start))
    }

    fn line_limit<'a>(&self, indexed: &'a IndexedGrant) -> Option<&'a Limit> {
        let tool = self.environment.tools.get(&indexed.grant.tool)?;
        indexed.grant.args.get(tool.argument_with(crate::Role::Shell)?)
    }

    fn is_exact_line(&self, indexed: &IndexedGrant) -> bool {
        matches!(self.line_limit(indexed).and_then(Limit::rule), Some(Rule::Equals(_) | Rule::OneOf(_)))
    }
}

/// The first two words of each command that are not flags, such as `git push`.
fn first_words(line: &str) -> Vec<String> {
    let start = |command: &String| {
        command.split_whitespace().filter(|word| !word.starts_with('-')).take(2).collect::<Vec<_>>().join(" ")
    };
    command_names(line).iter().map(start).collect()
}

/// A row has each action once, which could not be told if one line held several.
pub(super) fn require_one_command(attempt: &Attempt, run: &Run, commands: usize) -> Result<(), Refusal> {
    if commands > 1 && attempt.call.row.is_some() && run.contract.plan.memory.ledger.is_some() {
        return Err(Refusal::new(
            Reason::RowNeeded,
            "A call for a row of the ledger runs one command. Make a call for each.",
        ));
    }
    Ok(())
}

impl Ruling {
    pub(super) fn in_sandbox() -> Self {
        Self::harmless(Reason::Read, "It runs in the sandbox, and what it changes is judged when it ends.")
    }
}
