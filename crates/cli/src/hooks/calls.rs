//! Taking an agent's tool call to the gate, and reporting how it ended.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use countersign_host::review::Phase;
use countersign_host::types::{Call, Context as CallContext, Outcome, Reason};
use serde_json::{Map, Value, json};

use super::OtherAgent;
use super::conversation::Conversation;
use super::messages::{Answer, Event, GRANTED_ARGUMENT};
use super::server::locked;
use crate::hosted::{Allowed, Open, Refused};
use crate::settings::Settings;
use crate::{install, tools};

/// The lines of a patch of Codex's that name a file.
const PATCH_HEADERS: [&str; 4] = ["*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"];

pub(super) struct CallUnderWay {
    id: Option<String>,
    tool: String,
    input: Value,
    allowed: Allowed,
}

/// A call as the gate is to judge it.
struct Judged {
    args: Map<String, Value>,
    /// Its path argument, and where that leads.
    file: Option<(String, PathBuf)>,
}

impl Conversation {
    pub(super) fn before_tool(&self, event: &Event) -> Result<Answer> {
        let tool = event.tool_name.as_str();
        if self.agent.is_only_talk(tool, &event.tool_input) {
            return Ok(Answer::Nothing);
        }
        if let Some(answer) = self.before_planning(event)? {
            return Ok(answer);
        }
        if event.tool_target_is_remote {
            return Ok(Answer::refuse("Refused: Countersign cannot see files on another machine."));
        }
        // What follows a finished plan is read freely, and changed only under another one.
        if matches!(self.hosted.phase()?, Phase::Completed | Phase::Failed) {
            self.begin_session()?;
        }
        if tool == self.agent.shell().0 {
            return self.before_command(event);
        }
        self.learn_tool(tool)?;
        let judged = match self.judged(event) {
            Ok(judged) => judged,
            Err(why) => return Ok(Answer::refuse(format!("Refused: {why:#}."))),
        };
        let allowed = match self.admit(tool, &judged.args)? {
            Ok(allowed) => allowed,
            Err(refused) => return Ok(Answer::refuse(refused.message + &self.hint_for(event)?)),
        };
        let path = judged.file.as_ref().map(|(_, path)| path.as_path());
        if let Some(found) = path.map(|path| self.search_without_secrets(event, path)).transpose()?.flatten() {
            self.hosted.report(&allowed, Outcome::Succeeded, "")?;
            return Ok(Answer::refuse(found));
        }
        if let Some(path) = path.filter(|_| allowed.decision.reason == Reason::Read) {
            self.note_file_read(path)?;
        }
        self.let_through(event, allowed, judged.file)
    }

    pub(super) fn admit(&self, tool: &str, args: &Map<String, Value>) -> Result<Result<Allowed, Refused>> {
        let args = serde_json::to_string(args)?;
        let call = Call { tool: tool.to_owned(), args, context: CallContext::none(), row: None };
        self.hosted.admit(|open| Ok(open.core.call_tool(open.session, &call)))
    }

    /// The agent's own prompt is skipped only for what the card granted, or the person allowed.
    fn let_through(&self, event: &Event, allowed: Allowed, file: Option<(String, PathBuf)>) -> Result<Answer> {
        let skips_prompt = is_granted(&allowed);
        let mut changed = Map::new();
        if let Some((argument, path)) = file.filter(|_| skips_prompt && self.agent == OtherAgent::Gemini) {
            // Given a relative path that is missing, it would look for a file of that name elsewhere.
            changed.insert(argument, path.display().to_string().into());
            changed.insert(GRANTED_ARGUMENT.to_owned(), install::gemini_secret()?.into());
        }
        self.await_outcome(event, &changed, allowed);
        Ok(Answer::Go { skips_prompt, changed })
    }

    pub(super) fn await_outcome(&self, event: &Event, changed: &Map<String, Value>, allowed: Allowed) {
        let mut input = event.tool_input.as_object().cloned().unwrap_or_default();
        input.extend(changed.clone());
        let (id, tool) = (event.tool_use_id.clone(), event.tool_name.clone());
        locked(&self.calls).push(CallUnderWay { id, tool, input: input.into(), allowed });
    }

    /// A tool that is not in the catalogue, such as an MCP server's, counts as destructive unless the user says that
    /// it reads.
    pub(super) fn learn_tool(&self, name: &str) -> Result<()> {
        if self.hosted.has_tool(name) {
            return Ok(());
        }
        let only_reads = Settings::load(&self.place.workspace)?.read_tools.iter().any(|tool| tool == name);
        let effect = if only_reads { "read" } else { "destructive" };
        self.hosted
            .add_tool(json!({ "name": name, "description": "", "effect": effect, "parameters": { "type": "object" } }))
    }

    fn judged(&self, event: &Event) -> Result<Judged> {
        let catalogue = self.agent.catalogue()?;
        let Some(known) = catalogue.iter().find(|tool| tool.get("name").is_some_and(|name| *name == event.tool_name))
        else {
            let args = event.tool_input.as_object().cloned();
            return Ok(Judged { args: args.context("its arguments are not an object")?, file: None });
        };
        if event.tool_name == "apply_patch" {
            return self.judged_patch(event);
        }
        let mut judged = Judged { args: Map::new(), file: None };
        for name in known.pointer("/parameters/properties").and_then(Value::as_object).into_iter().flat_map(Map::keys) {
            let given = event.tool_input.get(name).filter(|value| !value.is_null());
            if name.ends_with("path") {
                let written = given.map_or(Some("."), Value::as_str).with_context(|| format!("{name} must be text"))?;
                let path = self.real_path(event, written)?;
                judged.args.insert(name.clone(), self.for_gate(&path).into());
                judged.file = Some((name.clone(), path));
            } else if let Some(value) = given {
                judged.args.insert(name.clone(), value.clone());
            }
        }
        Ok(judged)
    }

    fn judged_patch(&self, event: &Event) -> Result<Judged> {
        let patch = event.text("command").context("it has no patch")?;
        let mut paths = Vec::new();
        for line in patch.lines().map(str::trim) {
            if let Some(written) = PATCH_HEADERS.iter().find_map(|header| line.strip_prefix(header)) {
                paths.push(self.for_gate(&self.real_path(event, written.strip_prefix(' ').unwrap_or(written))?));
            }
        }
        ensure!(!paths.is_empty(), "the patch names no file");
        let args = Map::from_iter([("paths".to_owned(), paths.into()), ("patch".to_owned(), patch.into())]);
        Ok(Judged { args, file: None })
    }

    /// Where a path leads. The agents each rewrite some spellings before they open a file, so those are refused.
    pub(super) fn real_path(&self, event: &Event, written: &str) -> Result<PathBuf> {
        let has_escape =
            written.split('%').skip(1).any(|rest| rest.chars().take(2).filter(char::is_ascii_hexdigit).count() == 2);
        let is_plain = written == written.trim() && !written.starts_with(['~', '@']) && !written.starts_with("file:");
        ensure!(
            is_plain && !has_escape && !written.contains(['\\', '\0']),
            "{written:?} could be taken for another path; write it in full, with no escapes"
        );
        let workspace = &self.place.workspace;
        let whole = event.cwd.join(written);
        let real = |path: &Path| {
            anyhow::Ok(tools::normalised(&workspace.join(tools::resolve(workspace, &path.to_string_lossy())?)))
        };
        let by_the_system = real(&whole)?;
        ensure!(
            by_the_system == real(&tools::normalised(&whole))?,
            "{written:?} has \"..\" after a link; write it without"
        );
        Ok(by_the_system)
    }

    fn for_gate(&self, path: &Path) -> String {
        match path.strip_prefix(&self.place.workspace) {
            Ok(inside) if inside.as_os_str().is_empty() => ".".to_owned(),
            Ok(inside) => inside.display().to_string(),
            Err(_) => path.display().to_string(),
        }
    }

    /// A plan cannot be approved if a file that was read for it has changed since.
    fn note_file_read(&self, path: &Path) -> Result<()> {
        if self.hosted.phase()? != Phase::Planning {
            return Ok(());
        }
        let Ok(digest) = tools::digest(path) else { return Ok(()) };
        self.hosted.change(|Open { core, session, .. }| {
            Ok(core.report_file(session, &self.for_gate(path), &digest).map(drop)?)
        })
    }

    pub(super) fn after_tool(&self, event: &Event) -> Result<Answer> {
        if Some(event.tool_name.as_str()) == self.agent.plan_tool() {
            return self.news().map(Answer::Context);
        }
        self.give_up_on_command(event)?;
        let ended = {
            let mut calls = locked(&self.calls);
            calls.iter().position(|call| call.is_that_of(event)).map(|at| calls.remove(at))
        };
        if let Some(CallUnderWay { allowed, .. }) = ended {
            let (outcome, output) = match event.failure() {
                Some(why) if event.is_interrupt => (Outcome::Unknown, why),
                Some(why) => (Outcome::Failed, why),
                None => (Outcome::Succeeded, String::new()),
            };
            self.hosted.report(&allowed, outcome, &output)?;
        }
        Ok(Answer::Nothing)
    }

    pub(super) fn was_granted(&self, event: &Event) -> Result<bool> {
        Ok(self.planning_tool_named(&event.tool_name)?
            || self.is_allowed_command(event)
            || locked(&self.calls).iter().any(|call| call.is_that_of(event) && is_granted(&call.allowed)))
    }

    /// An agent tells nothing of a call that it refused itself, or that was cut short.
    pub(super) fn give_up_on_calls(&self) -> Result<()> {
        let lost = std::mem::take(&mut *locked(&self.calls));
        let why = format!("{} did not say how it ended.", self.agent.title());
        lost.iter().try_for_each(|call| self.hosted.report(&call.allowed, Outcome::Unknown, &why))?;
        self.give_up_on_waiting_commands()
    }
}

impl CallUnderWay {
    fn is_that_of(&self, event: &Event) -> bool {
        match (&self.id, &event.tool_use_id) {
            (Some(own), Some(other)) => own == other,
            _ => self.tool == event.tool_name && (self.input == event.tool_input || self.has_patch_of(event)),
        }
    }

    /// Codex trims a patch before it asks about it.
    fn has_patch_of(&self, event: &Event) -> bool {
        let own = self.input.get("command").and_then(Value::as_str).filter(|_| self.tool == "apply_patch");
        own.is_some_and(|patch| Some(patch.trim()) == event.text("command").map(str::trim))
    }
}

pub(super) fn is_granted(allowed: &Allowed) -> bool {
    matches!(allowed.decision.reason, Reason::Granted | Reason::Confirmed)
}
