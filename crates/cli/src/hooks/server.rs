//! `countersign gate`: the process that keeps one conversation's session open, and answers on its socket.

use std::fs::File;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use countersign_host::Countersign;
use serde_json::{Value, json};

use super::conversation::Conversation;
use super::messages::{Event, EventKind};
use super::socket::{self, ANSWER_LIMIT};
use super::{OtherAgent, Request};
use crate::files;
use crate::lock::locked;

const LOOK_EVERY: Duration = Duration::from_secs(1);
/// Codex does not say when a conversation ends. Nothing is lost by leaving, since the next hook starts another gate.
const IDLE_LIMIT: Duration = ANSWER_LIMIT.saturating_mul(2);

struct Server {
    agent: OtherAgent,
    name: String,
    load: fn() -> Result<Countersign>,
    /// It is opened for the first event, so that a failure reaches the hook that is waiting.
    conversation: Mutex<Option<Arc<Conversation>>>,
    last_request: Mutex<Instant>,
}

pub(crate) fn serve(agent: OtherAgent, name: &str, load: fn() -> Result<Countersign>) -> Result<()> {
    let lock = File::create(socket::file_of(name, "lock")?)?;
    if lock.try_lock().is_err() {
        return Ok(());
    }
    let path = socket::file_of(name, "sock")?;
    files::remove(&path)?;
    let listener = UnixListener::bind(&path)?;
    let (conversation, last_request) = (Mutex::new(None), Mutex::new(Instant::now()));
    let server = Arc::new(Server { agent, name: name.to_owned(), load, conversation, last_request });
    let accepting = Arc::clone(&server);
    std::thread::Builder::new().spawn(move || {
        for stream in listener.incoming().flatten() {
            let server = Arc::clone(&accepting);
            // With no thread the connection closes, which the hook takes as a refusal.
            let _ = std::thread::Builder::new().spawn(move || server.answer(&stream));
        }
    })?;
    server.wait_until_unwanted(&path)
}

impl Server {
    fn wait_until_unwanted(&self, socket: &Path) -> Result<()> {
        while socket.exists() && locked(&self.last_request).elapsed() < IDLE_LIMIT {
            std::thread::sleep(LOOK_EVERY);
        }
        files::remove(socket)?;
        locked(&self.conversation).as_ref().map_or(Ok(()), |conversation| conversation.remove_layer())
    }

    fn answer(&self, stream: &UnixStream) -> Result<()> {
        *locked(&self.last_request) = Instant::now();
        let request: Request = socket::receive(stream)?;
        let answer = self.carry_out(&request);
        if answer.as_ref().is_err_and(|error| error.is::<countersign_host::Error>()) {
            // The component may answer no more, so the next event opens the session afresh.
            *locked(&self.conversation) = None;
        }
        let sent = socket::send(stream, &answer.map_err(|error| format!("{error:#}")));
        // The person stopped the agent while its hook waited, so the call will not be made.
        if let (Err(_), Request::Event(event)) = (&sent, &request)
            && event.kind() == Some(EventKind::BeforeTool)
        {
            self.conversation_for(event)?.take_back(event)?;
        }
        sent
    }

    fn carry_out(&self, request: &Request) -> Result<Value> {
        let open = || locked(&self.conversation).clone().context("the gate was restarted; make the call again");
        match request {
            Request::Event(event) if event.kind() == Some(EventKind::End) => {
                open().map_or(Ok(()), |conversation| conversation.settle_silent_calls(|_| true))?;
                files::remove(&socket::file_of(&self.name, "sock")?)?;
                Ok(json!({}))
            }
            Request::Event(event) => Ok(self.conversation_for(event)?.answer(event)?.in_form_of(self.agent, event)),
            Request::PlanningTool { tool, args } => Ok(json!(open()?.use_planning_tool(tool, args)?)),
            Request::StartCommand { name, process } => Ok(json!(open()?.start_command(name, *process)?)),
            Request::EndCommand { name, end } => Ok(json!(open()?.end_command(name, end.clone())?)),
        }
    }

    fn conversation_for(&self, event: &Event) -> Result<Arc<Conversation>> {
        let mut slot = locked(&self.conversation);
        let conversation = match slot.take() {
            Some(conversation) => conversation,
            None => Arc::new(Conversation::open((self.load)()?, self.agent, &self.name, event)?),
        };
        Ok(Arc::clone(slot.insert(conversation)))
    }
}
