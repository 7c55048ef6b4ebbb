//! The two ways in which an agent proposes a plan: in its own plan mode, or with the planning tools.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use countersign_host::review::Phase;
use countersign_host::tooling::{Progress, Reply};
use serde_json::{Map, Value};

use super::OtherAgent;
use super::conversation::Conversation;
use super::messages::{Answer, Event, GRANTED_ARGUMENT};
use super::server::locked;
use crate::hosted::Open;
use crate::{files, install};

/// The hook adds this to a call of a planning tool, since an MCP server is not told whose call it is.
pub(crate) const CONVERSATION_ARGUMENT: &str = "countersign_conversation";

const PLAN_FILE_TOOLS: [&str; 6] = ["Read", "Write", "Edit", "read_file", "write_file", "replace"];

impl Conversation {
    /// `None` if the call is not about the plan.
    pub(super) fn before_planning(&self, event: &Event) -> Result<Option<Answer>> {
        let tool = event.tool_name.as_str();
        if self.planning_tool_named(tool)? {
            return Ok(Some(Answer::allow_with(CONVERSATION_ARGUMENT, self.name.clone())));
        }
        if Some(tool) == self.agent.plan_tool() {
            return self.present_written_plan(event).map(Some);
        }
        if PLAN_FILE_TOOLS.contains(&tool) && self.is_plan_file(event)? {
            return Ok(Some(Answer::Nothing));
        }
        // The skill is in the agent's own folder, which no call may name.
        let skill = self.agent.skill_file()?.display().to_string();
        if ["file_path", "command"].iter().any(|name| event.text(name).is_some_and(|text| text.contains(&skill))) {
            return Ok(Some(Answer::refuse(format!("No need to open it. It says:\n{}", install::SKILL))));
        }
        Ok(None)
    }

    /// Another server's name may start as ours does, so the rest must be a planning tool's too.
    pub(super) fn planning_tool_named(&self, tool: &str) -> Result<bool> {
        let Some(name) = tool.strip_prefix(&self.agent.planning_prefix()) else { return Ok(false) };
        self.hosted.read(|Open { core, session, toolkit }| {
            Ok(core.tools(toolkit, session)?.iter().any(|definition| definition.name == name))
        })
    }

    fn plans_folder(&self, event: &Event) -> Result<Option<PathBuf>> {
        Ok(match self.agent {
            OtherAgent::Claude => Some(self.agent.folder()?.join("plans")),
            OtherAgent::Gemini => {
                let project = event.transcript_path.as_deref().and_then(Path::parent).and_then(Path::parent);
                project.map(|project| project.join(&event.session_id).join("plans"))
            }
            OtherAgent::Codex => None,
        })
    }

    fn is_plan_file(&self, event: &Event) -> Result<bool> {
        let (Some(folder), Some(written)) = (self.plans_folder(event)?, event.text("file_path")) else {
            return Ok(false);
        };
        let (Ok(folder), Ok(path)) = (self.real_path(event, &folder.to_string_lossy()), self.real_path(event, written))
        else {
            return Ok(false);
        };
        Ok(path.parent() == Some(&folder) && path.extension().is_some_and(|extension| extension == "md"))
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
        let text = match self.written_plan(event) {
            Ok(text) => text,
            Err(why) => return Ok(Answer::refuse(format!("Refused: the plan cannot be read: {why:#}."))),
        };
        let is_proposed = {
            let turn = locked(&self.turn);
            turn.written_plan.as_ref().map_or(turn.has_proposed, |earlier| *earlier == text)
        };
        let words = match self.hosted.phase()? {
            Phase::Running | Phase::Proposed if is_proposed => {
                self.hosted.wait_for_person()?;
                self.hosted.with_way_to_answer(self.hosted.read(|open| Ok(open.core.status(open.session)?))?)?
            }
            _ => {
                self.make_room_for_a_plan()?;
                self.learn_tools_named_in(&text)?;
                let reply =
                    self.carry_out(|open| Ok(open.core.propose_written(open.toolkit, open.session, &text)?))?;
                if reply.refused {
                    return Ok(Answer::refuse(reply.text));
                }
                locked(&self.turn).written_plan = Some(text);
                reply.text
            }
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

    /// Returns the text for the model, and whether the call was refused.
    pub(super) fn use_planning_tool(&self, tool: &str, args: &Value) -> Result<(String, bool)> {
        let mut args: Map<String, Value> = args.as_object().cloned().unwrap_or_default();
        args.remove(CONVERSATION_ARGUMENT);
        let args = serde_json::to_string(&args)?;
        if tool == "propose_plan" {
            self.make_room_for_a_plan()?;
            self.learn_tools_named_in(&args)?;
        } else if tool == "finish" {
            self.give_up_on_calls()?;
        }
        let reply = self.carry_out(|open| Ok(open.core.carry_out(open.toolkit, open.session, tool, &args)?))?;
        if tool == "propose_plan" && !reply.refused {
            let mut turn = locked(&self.turn);
            (turn.has_proposed, turn.written_plan) = (true, None);
        }
        let applied = if tool == "request_amendment" { self.apply_amended_changes()? } else { None };
        Ok((applied.unwrap_or(reply.text), reply.refused))
    }

    fn carry_out(&self, begin: impl FnOnce(Open) -> Result<Progress>) -> Result<Reply> {
        self.hosted.carry_out(begin, &|call| self.run_check(call))
    }

    /// A new plan takes the place of one that was approved before. One that the person turned down stays so.
    fn make_room_for_a_plan(&self) -> Result<()> {
        match self.hosted.phase()? {
            Phase::Running | Phase::Completed | Phase::Failed => self.begin_session(),
            _ => Ok(()),
        }
    }

    /// No hook is told which MCP tools the agent has, so a plan may be the first to name one.
    fn learn_tools_named_in(&self, plan: &str) -> Result<()> {
        let named = regex_lite::Regex::new(r#""tool"\s*:\s*"(mcp_[\w.-]{1,120}|[A-Z]\w{1,40}|web_fetch)""#)?;
        let names = named.captures_iter(plan).filter_map(|found| found.get(1));
        names.filter(|name| name.as_str() != self.agent.shell().0).try_for_each(|name| self.learn_tool(name.as_str()))
    }

    pub(super) fn news(&self) -> Result<String> {
        self.hosted.read(|Open { core, session, toolkit }| Ok(core.news_for_model(toolkit, session)?))
    }
}
