//! The two ways in which an agent proposes a plan: in its own plan mode, or with the planning tools.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use countersign_host::review::Phase;
use countersign_host::tooling::{Progress, Reply};
use countersign_host::types::Reason;
use serde_json::{Map, Value};
use sha2::{Digest as _, Sha256};

use super::OtherAgent;
use super::conversation::Conversation;
use super::messages::{Answer, Event, GRANTED_ARGUMENT};
use crate::hosted::Open;
use crate::lock::locked;
use crate::{files, install};

/// The hook adds this to a call of a planning tool, since an MCP server is not told whose call it is.
pub(crate) const CONVERSATION_ARGUMENT: &str = "countersign_conversation";

impl Conversation {
    /// `None` if the call is not about the plan.
    pub(super) fn before_planning(&self, event: &Event) -> Result<Option<Answer>> {
        let tool = event.tool_name.as_str();
        if self.is_planning_tool(tool)? {
            return Ok(Some(Answer::allow_with(CONVERSATION_ARGUMENT, self.name.clone())));
        }
        if Some(tool) == self.agent.plan_tool() {
            return self.present_written_plan(event).map(Some);
        }
        // Codex reads a skill with a command, and no command may name the agent's own folder.
        let skill = self.agent.skill_file()?.display().to_string();
        if event.text("command").is_some_and(|line| line.contains(&skill)) {
            return Ok(Some(Answer::refuse(format!("No need to open it. It says:\n{}", install::SKILL))));
        }
        Ok(None)
    }

    /// Another server's name may start as ours does, so the rest must be a planning tool's too.
    pub(super) fn is_planning_tool(&self, tool: &str) -> Result<bool> {
        let Some(name) = tool.strip_prefix(&self.agent.planning_prefix()) else { return Ok(false) };
        self.hosted.read(|Open { core, session, toolkit }| {
            Ok(core.tools(toolkit, session)?.iter().any(|definition| definition.name == name))
        })
    }

    /// In plan mode Gemini CLI takes a bare name for a plan's, but its hooks are not told the mode.
    pub(super) fn hint_for(&self, event: &Event) -> Result<String> {
        let may_be_a_plan =
            self.agent == OtherAgent::Gemini && event.text("file_path").is_some_and(|path| path.ends_with(".md"));
        Ok(match self.plans_folder(event)?.filter(|_| may_be_a_plan) {
            Some(folder) => format!(" If this is your plan, give its full path in {}.", folder.display()),
            None => String::new(),
        })
    }

    fn written_plan(&self, event: &Event) -> Result<String> {
        if self.agent == OtherAgent::Claude {
            return Ok(event.text("plan").context("write the plan to its file first")?.to_owned());
        }
        let name = event.text("plan_filename").map(Path::new).and_then(Path::file_name).context("it names no file")?;
        let path = self.plans_folder(event)?.context("its folder is not known")?.join(name);
        anyhow::ensure!(!fs::symlink_metadata(&path).is_ok_and(|found| found.is_symlink()), "its file is a link");
        Ok(String::from_utf8(files::read(&path)?)?)
    }

    /// The agent leaves plan mode only once the person has approved the card.
    fn present_written_plan(&self, event: &Event) -> Result<Answer> {
        let text = self.written_plan(event);
        let digest = text.as_ref().ok().map(|text| BASE64_STANDARD.encode(Sha256::digest(text)));
        let words = if self.is_already_proposed(digest.as_deref())? {
            self.hosted.wait_for_person()?;
            self.hosted.with_way_to_answer(self.hosted.read(|open| Ok(open.core.status(open.session)?))?)?
        } else {
            let text = match text {
                Ok(text) => text,
                Err(why) => return Ok(Answer::refuse(format!("Refused: {why:#}. Or call propose_plan first."))),
            };
            let propose = |open: Open| Ok(open.core.propose_written(open.toolkit, open.session, &text)?);
            let reply = self.propose(&text, &propose, digest)?;
            if reply.refused {
                return Ok(Answer::refuse(reply.text));
            }
            reply.text
        };
        if self.hosted.phase()? != Phase::Running {
            return Ok(Answer::refuse(words));
        }
        // This answer reaches no model, so the plan is told again after the call.
        self.hosted.read(|open| Ok(open.core.start_conversation(open.toolkit)?))?;
        Ok(match self.agent {
            OtherAgent::Gemini => Answer::allow_with(GRANTED_ARGUMENT, install::gemini_secret()?),
            OtherAgent::Claude | OtherAgent::Codex => Answer::allow(),
        })
    }

    /// Whether the session's plan is that text, or came from `propose_plan` and nothing has been done under it yet.
    fn is_already_proposed(&self, digest: Option<&str>) -> Result<bool> {
        let written_plan = locked(&self.turn).written_plan.clone();
        self.hosted.read(|Open { core, session, .. }| {
            let view = core.view(session)?;
            let has_begun = view.activity.iter().any(|call| call.reason == Reason::Granted);
            let is_the_same = written_plan.map_or(!has_begun, |earlier| Some(earlier.as_str()) == digest);
            Ok(is_the_same && matches!(view.phase, Phase::Running | Phase::Proposed))
        })
    }

    /// Returns the text for the model, and whether the call was refused.
    pub(super) fn use_planning_tool(&self, tool: &str, args: &Value) -> Result<(String, bool)> {
        let mut args: Map<String, Value> = args.as_object().cloned().unwrap_or_default();
        args.remove(CONVERSATION_ARGUMENT);
        let args = serde_json::to_string(&args)?;
        let begin = |open: Open| Ok(open.core.carry_out(open.toolkit, open.session, tool, &args)?);
        if tool == "finish" {
            self.settle_silent_calls(|_| true)?;
        }
        let reply = if tool == "propose_plan" { self.propose(&args, &begin, None)? } else { self.carry_out(&begin)? };
        let applied = if tool == "request_amendment" { self.apply_amended_changes()? } else { None };
        Ok((applied.unwrap_or(reply.text), reply.refused))
    }

    /// A sound plan takes the place of one that was approved before. One that the person turned down stays so.
    fn propose(&self, text: &str, begin: &dyn Fn(Open) -> Result<Progress>, digest: Option<String>) -> Result<Reply> {
        self.learn_tools_named_in(text)?;
        if let Some(refusal) = self.hosted.fault_of(begin)? {
            return Ok(refusal);
        }
        if matches!(self.hosted.phase()?, Phase::Running | Phase::Completed | Phase::Failed) {
            self.begin_session()?;
            self.learn_tools_named_in(text)?;
        }
        if matches!(self.hosted.phase()?, Phase::Planning | Phase::Proposed) {
            let mut turn = locked(&self.turn);
            turn.written_plan = digest;
            self.remember(&turn)?;
        }
        self.carry_out(begin)
    }

    fn carry_out(&self, begin: &dyn Fn(Open) -> Result<Progress>) -> Result<Reply> {
        self.hosted.carry_out(begin, &|call, id| self.run_check(call, id))
    }

    /// No hook is told which MCP tools the agent has, so a plan may be the first to name one.
    fn learn_tools_named_in(&self, plan: &str) -> Result<()> {
        let named = regex_lite::Regex::new(r#""tool"\s*:\s*"(mcp_[\w.-]{1,120}|[A-Z]\w{1,40}|web_fetch)""#)?;
        let names = named.captures_iter(plan).filter_map(|found| found.get(1));
        names
            .filter(|name| name.as_str() != self.agent.shell().0)
            .try_for_each(|name| self.learn_tool(name.as_str()).map(drop))
    }

    pub(super) fn news(&self) -> Result<String> {
        self.hosted.read(|Open { core, session, toolkit }| Ok(core.news_for_model(toolkit, session)?))
    }
}
