//! `countersign replay`: a dry run of calls through the gate, in memory.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Error, Result, anyhow, ensure};
use countersign_host::actions::ObservedCall;
use countersign_host::sessions::{Enforcement, Environment, Opening};
use countersign_host::types::{Decision, Outcome, Reason, Role, Tool, Verdict};
use countersign_host::{Countersign, Session, case_name};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::arguments::Replay;
use crate::{files, terminal, tools};

/// Above the 8 MiB that a call may hold, so that the gate gives that verdict.
const MAX_LINE_BYTES: u64 = 16 << 20;

/// The parts of a call stay as they were written, so that the gate sees a duplicate key or an inexact number.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    tool: Option<String>,
    args: Option<Box<RawValue>>,
    context: Option<Box<RawValue>>,
    ok: Option<bool>,
    done: Option<String>,
    reopen: Option<String>,
}

impl Line {
    fn call(&self) -> ObservedCall {
        let text = |part: &Option<Box<RawValue>>| part.as_ref().map(|raw| raw.get().to_owned()).unwrap_or_default();
        let tool = self.tool.clone().unwrap_or_default();
        ObservedCall { tool, args: text(&self.args), context: text(&self.context), row: None }
    }
}

#[derive(Serialize)]
struct Printed {
    verdict: String,
    reason: String,
    message: String,
}

pub(crate) fn run(core: &mut Countersign, replay: &Replay) -> Result<()> {
    let workspace = std::env::current_dir()?.canonicalize()?;
    let catalogue = files::read(&replay.tools)?;
    let unreadable = |message| anyhow!("{}: {message}", replay.tools.display());
    let environment = Environment {
        tools: core.read_tools(&catalogue)?.map_err(unreadable)?,
        enforcement: match (replay.log, replay.guard.as_slice()) {
            (true, _) => Enforcement::Log,
            (_, []) => Enforcement::Enforce,
            (_, guarded) => Enforcement::Only(guarded.to_vec()),
        },
        // Calls may come slowly from a pipe.
        stalled_after_seconds: Some(u64::MAX),
        ..crate::setup::environment(core, &workspace)?
    };
    if let Some(unknown) = replay.guard.iter().find(|name| environment.tools.iter().all(|tool| tool.name != **name)) {
        anyhow::bail!("--guard {unknown}: the catalogue has no such tool");
    }
    let opening = Opening { id: Some("replay".to_owned()), ..Opening::of("") };
    let session = core.start(&opening, &environment)?.map_err(Error::msg)?;
    let kinds = core.read_kinds(&catalogue)?.map_err(unreadable)?;
    core.declare_kinds(session, &kinds)?.map_err(unreadable)?;
    if let Some(path) = &replay.plan {
        let plan = files::read_plan(core, path)?;
        let plan = core.without_schedule(plan)?;
        let revision = core.revision(plan)?;
        let approved = core.edit(session, plan)?.and(core.approve(session, &revision, "replay", &[])?);
        approved.map_err(|refusal| anyhow!("{} could not be approved: {}", path.display(), refusal.message))?;
    }
    let mut input = BufReader::new(files::open(&replay.calls)?);
    loop {
        let mut bytes = Vec::new();
        let length = input
            .by_ref()
            .take(MAX_LINE_BYTES)
            .read_until(b'\n', &mut bytes)
            .with_context(|| format!("cannot read {}", replay.calls.display()))?;
        ensure!((length as u64) < MAX_LINE_BYTES, "a line of {} is longer than 16 MiB", replay.calls.display());
        ensure!(
            !bytes.starts_with(b"\xFF\xFE") && !bytes.starts_with(b"\xFE\xFF"),
            "{} is UTF-16; save it as UTF-8",
            replay.calls.display()
        );
        let text = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&bytes).trim_ascii();
        if length == 0 {
            return Ok(());
        } else if !text.is_empty() {
            let printed = decide(core, session, text, &environment.tools, &workspace)?;
            terminal::print_json_text(&serde_json::to_string(&printed)?)?;
        }
    }
}

fn decide(core: &mut Countersign, session: Session, text: &[u8], tools: &[Tool], workspace: &Path) -> Result<Printed> {
    let malformed = |why: String| Printed {
        verdict: case_name(Verdict::Deny),
        reason: case_name(Reason::Malformed),
        message: format!("The line cannot be read: {why}."),
    };
    let mut line = match serde_json::from_slice::<Line>(text) {
        Ok(line) if text.starts_with(b"{") => line,
        Ok(_) => return Ok(malformed("expected a JSON object".to_owned())),
        Err(error) => return Ok(malformed(error.to_string())),
    };
    let with_reason = |decision: Decision| (case_name(decision.reason), decision);
    let (reason, decision) = match (&line.tool, &line.done, &line.reopen) {
        (None, Some(step), None) => with_reason(core.done(session, step, "")),
        (None, None, Some(step)) => with_reason(core.reopen(session, step)),
        (Some(_), None, None) => match resolve_links(core, session, &mut line, tools, workspace) {
            Ok(()) => {
                let ruling = core.call_observed(session, &line.call());
                (ruling.reason, ruling.decision)
            }
            Err(error) => return Ok(malformed(format!("{error:#}"))),
        },
        _ => return Ok(malformed("expected one of \"tool\", \"done\" and \"reopen\"".to_owned())),
    };
    let outcome = if line.ok == Some(false) { Outcome::Failed } else { Outcome::Succeeded };
    let settled = match (decision.verdict, decision.id) {
        (Verdict::Allow, Some(call)) => core.report_outcome(session, call, outcome, "")?,
        (Verdict::Ask, Some(question)) => core.decline(session, question)?,
        _ => Ok(()),
    };
    core.take_entries(session)?;
    settled.map_err(|refusal| anyhow!(refusal.message))?;
    Ok(Printed { verdict: case_name(decision.verdict), reason, message: decision.message })
}

/// As any host must. Arguments with no link in them, and those that the gate cannot read, stay as written.
fn resolve_links(
    core: &mut Countersign,
    session: Session,
    line: &mut Line,
    tools: &[Tool],
    workspace: &Path,
) -> Result<()> {
    let tool = tools.iter().find(|tool| Some(&tool.name) == line.tool.as_ref());
    let Some((tool, written)) = tool.zip(line.args.as_ref()) else { return Ok(()) };
    let Ok(original) = serde_json::from_str::<Value>(written.get()) else { return Ok(()) };
    let mut args = original.clone();
    for (name, _) in tool.roles.iter().filter(|(_, role)| *role == Role::Path) {
        if let Some(Value::String(path)) = args.get_mut(name) {
            *path = tools::resolve(workspace, path)?;
        }
    }
    let as_written = countersign_host::types::Call {
        tool: tool.name.clone(),
        args: written.get().to_owned(),
        context: countersign_host::types::Context::none(),
        row: None,
    };
    if args != original && core.decide(session, &as_written).reason != Reason::Malformed {
        line.args = Some(serde_json::value::to_raw_value(&args)?);
    }
    Ok(())
}
