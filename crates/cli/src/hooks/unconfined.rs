//! Commands where there is no sandbox. The agent's own shell runs them.

use anyhow::Result;
use countersign_host::types::{Outcome, Reason};
use serde_json::Map;

use super::OtherAgent;
use super::calls::is_granted;
use super::conversation::Conversation;
use super::messages::{Answer, Event, GRANTED_ARGUMENT};
use crate::hosted::Allowed;
use crate::{install, tools};

impl Conversation {
    /// The gate has judged only the line's text, as if it ran at the top of the workspace.
    pub(super) fn let_command_run_unconfined(&self, event: &Event, line: &str, allowed: Allowed) -> Result<Answer> {
        let workspace = &self.place.workspace;
        let is_read = allowed.decision.reason == Reason::Read;
        if is_read && let Some(path) = tools::named_out_of_bounds(workspace, line) {
            let why = format!("{} goes through a link to a secret, or out of the workspace.", path.display());
            self.hosted.report(&allowed, Outcome::NotRun, &why)?;
            return Ok(Answer::refuse(format!("Refused: {why}")));
        }
        let mut changed = Map::new();
        // Codex does not say in which folder it will run a command.
        let is_at_the_top = self.agent != OtherAgent::Codex
            && self.real_path(event, event.text("dir_path").unwrap_or(".")).is_ok_and(|folder| folder == *workspace);
        if !is_at_the_top || line.contains("git") {
            changed.insert("command".to_owned(), self.as_judged(line)?.into());
        }
        // An agent would not know a read for one once it is rewritten, and would ask about each.
        let skips_prompt = is_granted(&allowed) || !changed.is_empty();
        if skips_prompt && self.agent == OtherAgent::Gemini {
            changed.insert(GRANTED_ARGUMENT.to_owned(), install::gemini_secret()?.into());
        }
        self.await_outcome(event, &changed, allowed, Vec::new());
        Ok(Answer::Go { skips_prompt, changed })
    }

    /// The line at the top of the workspace, where git cannot run what a cloned folder configures.
    pub(super) fn as_judged(&self, line: &str) -> Result<String> {
        let settings: Vec<_> = tools::GIT_SETTINGS.iter().map(|(key, value)| format!("'{key}={value}'")).collect();
        let (top, settings) = (self.place.workspace.to_string_lossy(), settings.join(" "));
        Ok(format!("cd {} || exit\nexport GIT_CONFIG_PARAMETERS=\"{settings}\"\n{line}", shlex::try_quote(&top)?))
    }
}
