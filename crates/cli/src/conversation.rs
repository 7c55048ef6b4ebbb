//! `countersign` alone: one request after another. Each is a session with a plan and an approval of its own.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use countersign_host::sessions::{Opening, Restart};
use countersign_host::{Countersign, Session};

use crate::agent::{Agent, Attendance};
use crate::arguments::{ModelFlags, Output};
use crate::setup::Setup;
use crate::store::{self, RunLocation, Writer};
use crate::terminal::{self, Typed, say};
use crate::{changes, files, interrupt, runs, stored, tools};

const HELP: &str = "\
Type what you want done, or a question.
  /diff    Show what the last run changed
  /undo    Put those files back
  /resume  Go on with the last request, after Ctrl-C or a failure
  /help    Show this
  /exit    Leave, as Ctrl-D does
Ctrl-C stops the work and comes back here. Up and Ctrl-R recall earlier requests.";

struct Conversation<'a> {
    core: &'a mut Countersign,
    /// It outlasts each session, and with it the sandbox's layer and the MCP servers.
    setup: Setup,
    last: Option<Session>,
    /// The files that were put back since the last request.
    undone: Vec<PathBuf>,
}

pub(crate) fn run(core: &mut Countersign, flags: ModelFlags) -> Result<ExitCode> {
    let setup = runs::set_up(core, RunLocation { workspace: files::workspace()?, flags, ..RunLocation::default() })?;
    setup.require_model()?;
    files::make_private_folder(&files::data_folder()?)?;
    let history = files::data_folder()?.join("history");
    let model = setup.place.model.as_deref().unwrap_or_default();
    say(&format!("Countersign in {}, with {model}.\n/help lists the commands.", setup.place.workspace.display()));
    terminal::stay_after_ctrl_c();
    let mut conversation = Conversation { core, setup, last: None, undone: Vec::new() };
    loop {
        interrupt::watch(None, String::new())?;
        let typed = match terminal::ask_request("\n>", &history)? {
            Typed::Text(typed) => typed,
            Typed::Interrupted => {
                say("To leave, type /exit or press Ctrl-D.");
                continue;
            }
            Typed::Closed => return Ok(ExitCode::SUCCESS),
        };
        interrupt::forget_signal();
        if matches!(typed.as_str(), "/exit" | "/quit") {
            return Ok(ExitCode::SUCCESS);
        }
        conversation.take(&typed).unwrap_or_else(|error| terminal::say_error(&error));
    }
}

impl Conversation<'_> {
    fn take(&mut self, typed: &str) -> Result<()> {
        // A request may start with a path.
        let is_command = typed.strip_prefix('/').is_some_and(|word| word.chars().all(char::is_alphabetic));
        match typed {
            "" => {}
            "/help" => say(HELP),
            "/diff" => changes::show(None)?,
            "/undo" => self.undone.extend(changes::undo(None)?.into_iter().map(PathBuf::from)),
            "/resume" => self.resume()?,
            _ if is_command => bail!("there is no command {typed}; /help lists those there are"),
            request => self.start(request)?,
        }
        Ok(())
    }

    fn start(&mut self, request: &str) -> Result<()> {
        runs::check_request(request)?;
        // Otherwise the planner would take the earlier run's changes to be still there.
        let request = match std::mem::take(&mut self.undone).as_slice() {
            [] => request.to_owned(),
            undone => format!("{request}\n\n(The earlier changes to {:?} were undone.)", tools::listed(undone)),
        };
        let session = self.setup.start(self.core, &Opening::of(request), self.last)?;
        let writer = Writer::create(&self.core.id(session)?)?;
        self.drive(session, writer)
    }

    /// It is read from the store, since another process may have gone on with it.
    fn resume(&mut self) -> Result<()> {
        let id = self.core.id(self.last.context("there is no request to go on with yet")?)?;
        let (writer, record) = Writer::open(&store::find(&id)?)?;
        let session = stored::open(self.core, &record, &self.setup, Restart::Process)?;
        self.drive(session, writer)
    }

    fn drive(&mut self, session: Session, writer: Writer) -> Result<()> {
        if let Some(earlier) = self.last.replace(session) {
            self.core.release(earlier)?;
        }
        let mut agent = Agent::new(self.core, session, &mut self.setup, writer, Attendance::Conversation)?;
        // Only `/resume` brings a session here that can be paused.
        agent.reviewer().resume_if_paused()?;
        let driver = agent.driver;
        let finished = runs::finish(agent, Output { json: false });
        self.core.release(driver)?;
        finished.map(drop)
    }
}
