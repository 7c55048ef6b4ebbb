//! One conversation of an agent. Each request in it has a session, and a plan's session lasts until the plan is over.

use std::fs;
use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use countersign_host::Countersign;
use countersign_host::review::Phase;
use countersign_sandbox::{Options, Sandbox};

use super::commands::Commands;
use super::messages::{Answer, Event, EventKind};
use super::outcomes::CallUnderWay;
use super::{ANSWER_LIMIT, OtherAgent, SERVER_NAME, socket};
use crate::files;
use crate::hosted::{Hosted, Open};
use crate::lock::locked;
use crate::settings::Settings;
use crate::store::{self, RunLocation};

const PATIENCE: Duration = ANSWER_LIMIT.saturating_sub(Duration::from_secs(5 * 60));
/// A session keeps this much of the prompt as its request. The agent has all of it.
const REQUEST_CHARACTERS: usize = 16_000;

pub(super) struct Conversation {
    pub(super) agent: OtherAgent,
    pub(super) name: String,
    pub(super) hosted: Hosted,
    pub(super) place: RunLocation,
    pub(super) turn: Mutex<Turn>,
    pub(super) calls: Mutex<Vec<CallUnderWay>>,
    pub(super) commands: Mutex<Commands>,
}

pub(super) struct Turn {
    /// The person's latest prompt.
    request: String,
    /// No session has been made since that prompt, other than for it.
    is_first_prompt: bool,
    /// The digest of the text from the agent's own plan mode that the present session's plan was made of.
    pub(super) written_plan: Option<String>,
}

impl Conversation {
    pub(super) fn open(core: Countersign, agent: OtherAgent, name: &str, event: &Event) -> Result<Self> {
        let pointer = socket::file_of(name, "session")?;
        let stored = pointer.exists().then(|| fs::read_to_string(&pointer)).transpose()?.unwrap_or_default();
        let mut lines = stored.lines();
        // The person may have deleted it.
        let earlier = lines.next().and_then(|id| store::find(id).ok());
        let written_plan = lines.next().filter(|_| earlier.is_some()).map(str::to_owned);
        let request = request_in(event, agent);
        let hosted = match &earlier {
            Some(folder) => Hosted::reopen(core, folder, PATIENCE)?,
            None => Hosted::start(core, place_for(agent, &event.cwd)?, agent.catalogue()?, &request, PATIENCE)?,
        };
        let is_first_prompt = earlier.is_none() && event.kind() == Some(EventKind::Prompt);
        let conversation = Self {
            agent,
            name: name.to_owned(),
            place: hosted.place(),
            hosted,
            turn: Mutex::new(Turn { request, is_first_prompt, written_plan }),
            calls: Mutex::default(),
            commands: Mutex::default(),
        };
        conversation.remember(&locked(&conversation.turn))?;
        Ok(conversation)
    }

    pub(super) fn answer(&self, event: &Event) -> Result<Answer> {
        match event.kind() {
            // Neither a subagent's task nor its report is the person's request.
            Some(EventKind::Prompt) if event.agent_id.is_some() => self.briefing().map(Answer::Context),
            Some(EventKind::Prompt) if event.prompt.starts_with("<task-notification>") => Ok(Answer::Nothing),
            Some(EventKind::Prompt) => self.take_prompt(event),
            Some(EventKind::Compacted) => self.briefing().map(Answer::Context),
            Some(EventKind::BeforeTool) => Ok(match self.before_tool(event)? {
                Answer::Refuse { for_model, .. } => {
                    Answer::Refuse { for_model, for_person: self.hosted.way_to_answer()? }
                }
                other => other,
            }),
            Some(EventKind::Permission) if self.was_granted(event)? => Ok(Answer::allow()),
            Some(EventKind::Permission | EventKind::End) => Ok(Answer::Nothing),
            Some(EventKind::AfterTool) => self.after_tool(event),
            None => bail!("it is installed for an event that it does not know; run `countersign install` again"),
        }
    }

    /// A prompt goes on with a plan that is running or under review. Otherwise it is a new request.
    fn take_prompt(&self, event: &Event) -> Result<Answer> {
        self.settle_silent_calls(|call| !call.is_of_a_subagent)?;
        let is_first_prompt = {
            let mut turn = locked(&self.turn);
            turn.request = request_in(event, self.agent);
            std::mem::take(&mut turn.is_first_prompt)
        };
        let goes_on = self.hosted.read(|Open { core, session, .. }| {
            Ok(match core.phase(session)? {
                Phase::Questions | Phase::Proposed | Phase::Running | Phase::Waiting => true,
                // The person has asked for changes to its plan.
                Phase::Planning => !core.view(session)?.revisions.is_empty(),
                _ => false,
            })
        })?;
        if !goes_on && !is_first_prompt {
            self.begin_session()?;
        }
        self.briefing().map(Answer::Context)
    }

    /// It starts with the agent's known tools, so that the others are classed by the settings as they are now.
    pub(super) fn begin_session(&self) -> Result<()> {
        self.settle_silent_calls(|_| true)?;
        let mut turn = locked(&self.turn);
        turn.written_plan = None;
        self.hosted.begin_session(&turn.request, Some(self.agent.catalogue()?))?;
        self.remember(&turn)
    }

    /// Stores what the conversation's next gate needs.
    pub(super) fn remember(&self, turn: &Turn) -> Result<()> {
        let lines = format!("{}\n{}", self.hosted.session_id()?, turn.written_plan.as_deref().unwrap_or_default());
        files::replace_private(&socket::file_of(&self.name, "session")?, lines.as_bytes())
    }

    /// All that the model must know, since the agent may have dropped what it was told before.
    fn briefing(&self) -> Result<String> {
        self.hosted.read(|Open { core, session, toolkit }| {
            let mut parts = vec![core.guidance()?, format!("Those tools are on the MCP server {SERVER_NAME}.")];
            if self.agent.plan_tool().is_some() {
                parts.push(core.written_plan_guidance(session)?);
            }
            core.start_conversation(toolkit)?;
            parts.push(core.news_for_model(toolkit, session)?);
            Ok(parts.join("\n"))
        })
    }

    /// The layer holds the build output of this conversation's commands.
    pub(super) fn remove_layer(&self) -> Result<()> {
        if !self.place.confined {
            return Ok(());
        }
        countersign_sandbox::forget_layer(&sandbox_options(&self.place.workspace)?, &self.name)
    }
}

fn request_in(event: &Event, agent: OtherAgent) -> String {
    if event.prompt.trim().is_empty() {
        return format!("Work in {}", agent.title());
    }
    let mut characters = event.prompt.chars();
    let start: String = characters.by_ref().take(REQUEST_CHARACTERS).collect();
    if characters.next().is_some() { start + "…" } else { start }
}

fn place_for(agent: OtherAgent, folder: &Path) -> Result<RunLocation> {
    let workspace = folder.canonicalize().with_context(|| format!("cannot find {}", folder.display()))?;
    Ok(RunLocation {
        confined: is_sandbox_usable(&workspace)?,
        host: Some(agent.title().to_owned()),
        protected: agent.own_places(&workspace)?,
        workspace,
        ..RunLocation::default()
    })
}

pub(crate) fn is_sandbox_usable(workspace: &Path) -> Result<bool> {
    let is_wanted = Settings::load(workspace)?.sandbox.enabled;
    Ok(is_wanted && sandbox_options(workspace).is_ok_and(|options| Sandbox::open(options).is_ok()))
}

fn sandbox_options(workspace: &Path) -> Result<Options> {
    Settings::load(workspace)?.sandbox.options(workspace, Vec::new())
}
