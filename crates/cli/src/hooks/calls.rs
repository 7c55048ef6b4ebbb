//! Taking an agent's tool call to the gate, and reporting how it ended.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use countersign_host::review::Phase;
use countersign_host::types::{Call, Context as CallContext, Outcome, Reason};
use serde_json::{Map, Value, json};

use super::OtherAgent;
use super::conversation::Conversation;
use super::messages::{Answer, Event, GRANTED_ARGUMENT};
use crate::hosted::{Allowed, Open, Refused};
use crate::settings::{Class, Settings};
use crate::{install, tools};

/// The lines of a patch of Codex's that name a file.
const PATCH_HEADERS: [&str; 4] = ["*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"];

/// A call as the gate is to judge it.
struct Judged {
    args: Map<String, Value>,
    /// Its path argument, and where that leads.
    file: Option<(String, PathBuf)>,
    /// Every file that it names.
    files: Vec<PathBuf>,
}

impl Conversation {
    pub(super) fn before_tool(&self, event: &Event) -> Result<Answer> {
        let tool = event.tool_name.as_str();
        if let Some(advice) = self.agent.way_around(tool, &event.tool_input) {
            return Ok(Answer::refuse(format!("Refused: Countersign could not hold that to a plan. {advice}")));
        }
        if self.agent.is_only_talk(tool) || self.is_own_working_file(event)? {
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
        if !self.learn_tool(tool)? {
            return Ok(Answer::refuse("Refused: this workspace's settings switch that tool off."));
        }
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
        self.let_through(event, allowed, judged)
    }

    pub(super) fn admit(&self, tool: &str, args: &Map<String, Value>) -> Result<Result<Allowed, Refused>> {
        let args = serde_json::to_string(args)?;
        let call = Call { tool: tool.to_owned(), args, context: CallContext::none(), row: None };
        self.hosted.admit(|open| Ok(open.core.call_tool(open.session, &call)))
    }

    /// The agent's own prompt is skipped only for what the card granted, or the person allowed.
    fn let_through(&self, event: &Event, allowed: Allowed, Judged { file, files, .. }: Judged) -> Result<Answer> {
        let skips_prompt = is_granted(&allowed);
        let mut changed = Map::new();
        if let Some((argument, path)) = file.filter(|_| skips_prompt && self.agent == OtherAgent::Gemini) {
            // Given a relative path that is missing, it would look for a file of that name elsewhere.
            changed.insert(argument, path.display().to_string().into());
            changed.insert(GRANTED_ARGUMENT.to_owned(), install::gemini_secret()?.into());
        }
        self.await_outcome(event, &changed, allowed, files);
        Ok(Answer::Go { skips_prompt, changed })
    }

    /// A tool that is not in the catalogue, such as an MCP server's, counts as destructive unless the user says that
    /// it reads. Returns false if the workspace switches it off.
    pub(super) fn learn_tool(&self, name: &str) -> Result<bool> {
        if self.hosted.has_tool(name) {
            return Ok(true);
        }
        let settings = Settings::load(&self.place.workspace)?;
        let own = if settings.read_tools.iter().any(|tool| tool == name) { Class::Read } else { Class::Destructive };
        let effect = settings.floors.get(name).map_or(own, |floor| own.max(*floor));
        if effect == Class::Off {
            return Ok(false);
        }
        let tool = json!({ "name": name, "description": "", "effect": effect, "parameters": { "type": "object" } });
        self.hosted.add_tool(tool).map(|()| true)
    }

    fn judged(&self, event: &Event) -> Result<Judged> {
        let catalogue = self.agent.catalogue()?;
        let Some(known) = catalogue.iter().find(|tool| tool.get("name").is_some_and(|name| *name == event.tool_name))
        else {
            let args = event.tool_input.as_object().cloned();
            return Ok(Judged {
                args: args.context("its arguments are not an object")?,
                file: None,
                files: Vec::new(),
            });
        };
        if event.tool_name == "apply_patch" {
            return self.judged_patch(event);
        }
        let mut judged = Judged { args: Map::new(), file: None, files: Vec::new() };
        for name in known.pointer("/parameters/properties").and_then(Value::as_object).into_iter().flat_map(Map::keys) {
            let given = event.tool_input.get(name).filter(|value| !value.is_null());
            if name.ends_with("path") {
                let written = given.map_or(Some("."), Value::as_str).with_context(|| format!("{name} must be text"))?;
                let path = self.real_path(event, written)?;
                judged.args.insert(name.clone(), self.for_gate(&path).into());
                judged.files.push(path.clone());
                judged.file = Some((name.clone(), path));
            } else if let Some(value) = given {
                judged.args.insert(name.clone(), value.clone());
            }
        }
        Ok(judged)
    }

    fn judged_patch(&self, event: &Event) -> Result<Judged> {
        let patch = event.text("command").context("it has no patch")?;
        let mut files = Vec::new();
        for line in patch.lines().map(str::trim) {
            if let Some(written) = PATCH_HEADERS.iter().find_map(|header| line.strip_prefix(header)) {
                files.push(self.real_path(event, written.strip_prefix(' ').unwrap_or(written))?);
            }
        }
        ensure!(!files.is_empty(), "the patch names no file");
        let paths: Vec<_> = files.iter().map(|path| self.for_gate(path)).collect();
        Ok(Judged { args: Map::from_iter([("paths".to_owned(), paths.into())]), file: None, files })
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
}

pub(super) fn is_granted(allowed: &Allowed) -> bool {
    matches!(allowed.decision.reason, Reason::Granted | Reason::Confirmed)
}
