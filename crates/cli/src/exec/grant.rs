//! Has the core judge a command's changes, in a session that exists only in memory and whose plan is one grant.

use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use countersign_host::commands::Changed;
use countersign_host::sessions::Opening;
use countersign_host::types::{Call, Context as CallContext, Reason, Verdict};
use countersign_host::{Countersign, Session};
use serde_json::json;

use super::Core;
use crate::{setup, tools};

/// Stands for the line. Whoever runs `exec` has chosen that, so only its changes are judged.
const COMMAND: &str = "./command";

pub(super) struct Grant {
    session: Session,
    call: u64,
    /// The ignored paths that it covers.
    pub(super) keeps: Vec<String>,
}

impl Grant {
    pub(super) fn new(core: &mut Countersign, workspace: &Path, changes: &[String]) -> Result<Self> {
        let mut environment = setup::environment(core, workspace)?;
        environment.stalled_after_seconds = Some(u64::MAX);
        let session = core.start_with(&Opening::of(""), &environment, true, None)?.map_err(Error::msg)?;
        let grant = json!({ "tool": "shell", "args": { "command": { "equals": COMMAND } }, "changes": changes });
        let plan = json!({ "title": "Run a command", "steps": [{ "id": "1", "action": "Run it", "allow": [grant] }] });
        let unusable = |message: String| anyhow!("--changes cannot be used: {message}");
        let plan = core.read_plan(plan.to_string().as_bytes())?.map_err(unusable)?;
        let revision = core.revision(plan)?;
        let approved = core.edit(session, plan)?.and(core.approve(session, &revision, "exec", &[])?);
        approved.map_err(|refusal| unusable(refusal.message))?;

        let args = json!({ "command": COMMAND }).to_string();
        let decision =
            core.call_tool(session, &Call { tool: "shell".into(), args, context: CallContext::none(), row: None });
        let call = decision.id.filter(|_| decision.verdict == Verdict::Allow).context(decision.message)?;
        let permission = core.permission_for(session, call)?.context("the command was given no permission")?;
        Ok(Self { session, call, keeps: permission.keeps })
    }
}

/// With no grant, nothing may change.
pub(super) fn judge(grant: Option<Grant>, core: &mut Core, changed: &Changed) -> Result<()> {
    let Some(Grant { session, call, .. }) = grant else {
        let paths: Vec<_> = changed.files.iter().map(|file| PathBuf::from(&file.path)).collect();
        bail!("it changed {}, and there is no --changes", tools::listed(&paths));
    };
    let decision = core.get()?.call_changes(session, call, changed);
    // The rest of this message tells a model how to go on.
    let uncovered = decision.message.split_once("no grant covers ").map(|(_, rest)| first_sentence(rest));
    if let Some(files) = uncovered.filter(|_| decision.reason == Reason::OutsideLimit) {
        bail!("--changes does not cover {files}");
    }
    ensure!(decision.verdict == Verdict::Allow, "{}", decision.message);
    Ok(())
}

fn first_sentence(text: &str) -> &str {
    text.split_once(". ").map_or(text, |(first, _)| first)
}
