//! One MCP server, as blocking calls. Nothing else in the program is asynchronous, so each has its own runtime.

mod failure;
mod flood;
mod handshake;
mod http;
mod oauth;
mod pipes;
mod program;
mod secrets;
mod waiting;

use std::io::Cursor;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};
use countersign_host::driving::Ran;
use countersign_host::types::Outcome;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ClientRequest, InputRequests, PingRequest, Tool,
};
use serde_json::Value;
use tokio::runtime::Runtime;

use self::failure::{Failure, FailureKind};
use self::handshake::{Protocol, Service, greet};
pub(crate) use self::oauth::{sign_in, sign_out};
use self::program::Program;
pub(crate) use self::program::STARTED_AS_SERVER;
use self::secrets::Secrets;
use self::waiting::wait;
use super::{Arguments, process};
use crate::interrupt;
use crate::settings::ServerSettings;

/// `npx` may have to fetch the server first.
const START_LIMIT: Duration = Duration::from_secs(60);
const CALL_LIMIT: Duration = Duration::from_secs(20 * 60);
const PING_LIMIT: Duration = Duration::from_secs(10);
const CLOSE_LIMIT: Duration = Duration::from_secs(1);
/// How much is kept of each end of a result.
const KEPT_BYTES: u64 = 8_000;

pub(super) struct Server {
    service: Service,
    runtime: Runtime,
    secrets: Secrets,
    /// After the service, so that a program is stopped only after its input has closed.
    link: Link,
}

enum Link {
    Program(Program),
    Http(http::Client),
}

impl Server {
    /// The older handshake goes first. Some older servers exit or fall silent at a request that they do not know,
    /// whereas a newer server must answer with an error.
    pub(super) fn start(
        name: &str,
        settings: &ServerSettings,
        workspace: &Path,
        hidden: &[String],
    ) -> Result<(Self, Vec<Tool>)> {
        let secrets = Secrets::of(settings, workspace);
        let connect = |protocol| {
            let link = match &settings.command {
                Some(command) => Program::start(command, settings, workspace, hidden).map(Link::Program),
                None => http::Client::new(name, settings, workspace, &secrets).map(Link::Http),
            };
            Self::connect(link?, protocol, &secrets)
        };
        let older = match connect(Protocol::WithHandshake) {
            Ok(started) => return Ok(started),
            Err(failure) if matches!(failure.kind, FailureKind::WrongProtocol | FailureKind::Refused) => failure,
            Err(failure) => bail!(failure.text),
        };
        match connect(Protocol::Stateless) {
            Ok(started) => Ok(started),
            Err(newer) if newer.kind == FailureKind::WrongProtocol || newer.text == older.text => bail!(older.text),
            Err(newer) if older.kind == FailureKind::WrongProtocol => bail!(newer.text),
            Err(newer) => bail!("{}. Asked again in protocol 2026-07-28, {}", older.text, newer.text),
        }
    }

    fn connect(mut link: Link, protocol: Protocol, secrets: &Secrets) -> Result<(Self, Vec<Tool>), Failure> {
        let runtime = waiting::runtime()?;
        let greeting = async {
            match &mut link {
                Link::Program(program) => greet(program.pipes()?, protocol).await,
                Link::Http(client) => greet(client.transport(), protocol).await,
            }
        };
        match wait(&runtime, START_LIMIT, greeting).map_err(Failure::from).flatten() {
            Ok((service, tools)) => Ok((Self { service, runtime, secrets: secrets.clone(), link }, tools)),
            Err(failure) => {
                let (kind, mut text) = (failure.kind, secrets.one_line(&failure.text));
                if let Link::Program(program) = &mut link {
                    match secrets.excerpt(&program.printed()?).trim() {
                        "" => {}
                        printed => text += &format!("; it printed: {printed}"),
                    }
                }
                Err(Failure { kind, text })
            }
        }
    }

    /// The call is sent at most once, whatever the answer. A result that is no error is also returned whole.
    pub(super) fn call(&self, tool: &str, args: Arguments) -> Result<(Ran, Option<CallToolResult>)> {
        let mut whole = None;
        let (outcome, output) = match self.send(CallToolRequestParams::new(tool.to_owned()).with_arguments(args)) {
            Ok(result) if result.is_error == Some(true) => (Outcome::Failed, self.secrets.mask(&text_of(&result)?)),
            Ok(result) => {
                whole = Some(serde_json::from_str(&self.secrets.mask_tokens(&serde_json::to_string(&result)?))?);
                (Outcome::Succeeded, self.secrets.mask_tokens(&text_of(&result)?))
            }
            Err(Failure { kind, text }) => {
                let text = self.secrets.one_line(&text);
                match kind {
                    FailureKind::NotSent => (Outcome::NotRun, format!("It was not sent to its server: {text}")),
                    FailureKind::Unknown => (Outcome::Unknown, format!("Its server gave no result: {text}")),
                    FailureKind::WrongProtocol | FailureKind::Refused | FailureKind::Denied => {
                        (Outcome::Failed, format!("Its server did not complete it: {text}"))
                    }
                }
            }
        };
        Ok((Ran { outcome, output: process::both_ends(&mut Cursor::new(output), KEPT_BYTES)?, file: None }, whole))
    }

    fn send(&self, request: CallToolRequestParams) -> Result<CallToolResult, Failure> {
        if self.service.is_transport_closed() {
            return Err(FailureKind::NotSent.because("the server has stopped. Leave, and resume to start it again"));
        }
        if matches!(&self.link, Link::Http(client) if client.has_session()) {
            // A ping can be sent twice, so it is what finds an expired session and renews it. Its answer is of no use.
            let ping = self.service.send_request(ClientRequest::PingRequest(PingRequest::default()));
            let _ = wait(&self.runtime, PING_LIMIT, ping);
            if interrupt::pending().is_some() {
                return Err(FailureKind::NotSent.because("the person interrupted it"));
            }
        }
        match wait(&self.runtime, CALL_LIMIT, self.service.call_tool_once(request))?? {
            CallToolResponse::Complete(result) => Ok(result),
            CallToolResponse::InputRequired(result) => Err(unfinished(&result.input_requests.unwrap_or_default())),
            _ => {
                Err(FailureKind::Unknown
                    .because("it started a task in the background, which Countersign cannot follow"))
            }
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // A server that will not close is stopped anyway.
        let _ = self.runtime.block_on(self.service.close_with_timeout(CLOSE_LIMIT));
    }
}

/// A server that wants another round would have to be sent the call again.
fn unfinished(requests: &InputRequests) -> Failure {
    if requests.is_empty() {
        return FailureKind::Unknown.because("it asked to be sent the call again, which Countersign never does");
    }
    let question = |request| {
        let request = serde_json::to_value(request).ok()?;
        Some(request.pointer("/params/message").or(request.get("method"))?.as_str()?.to_owned())
    };
    let questions: Vec<_> = requests.values().filter_map(question).collect();
    FailureKind::Refused.because(format!("{}: {}", failure::ASKED_FOR_INPUT, questions.join("; ")))
}

fn text_of(result: &CallToolResult) -> Result<String> {
    let part = |block: &Value| {
        let text = block.get("text").or_else(|| block.pointer("/resource/text")).or_else(|| block.get("uri"));
        let kind = block.get("type").and_then(Value::as_str).unwrap_or("content");
        text.and_then(Value::as_str).map_or_else(|| format!("[{kind} left out: only text is passed on]"), str::to_owned)
    };
    let blocks = serde_json::to_value(&result.content)?;
    let parts: Vec<_> = blocks.as_array().into_iter().flatten().map(part).collect();
    Ok(match &result.structured_content {
        Some(structured) if parts.is_empty() => structured.to_string(),
        _ => parts.join("\n"),
    })
}
