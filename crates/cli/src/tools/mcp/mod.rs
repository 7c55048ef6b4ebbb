//! One MCP server, as blocking calls. Nothing else in the program is asynchronous, so each has its own runtime.

mod flood;
mod http;
mod nesting;

use std::fs::File;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use countersign_host::driving::Ran;
use countersign_host::types::Outcome;
use rmcp::model::{CallToolRequestParams, CallToolResult, ClientConfig, Implementation, PaginatedRequestParams, Tool};
use rmcp::service::{RoleClient, RunningService};
use rmcp::transport::IntoTransport;
use rmcp::{ServiceError, ServiceExt};
use serde_json::Value;
use tokio::process::{ChildStdin, ChildStdout};
use tokio::runtime::Runtime;
use wait_timeout::ChildExt;

use self::flood::Bounded;
pub(super) use self::nesting::depth_of;
use self::nesting::{MAX_DEPTH, Shallow};
use super::{Arguments, process};
use crate::interrupt;
use crate::settings::{ServerSettings, expand};

/// `npx` may have to fetch the server first.
const START_LIMIT: Duration = Duration::from_secs(60);
const CALL_LIMIT: Duration = Duration::from_secs(20 * 60);
const CLOSE_LIMIT: Duration = Duration::from_secs(1);
/// Of all the pages of one server's tools.
const MAX_LIST_BYTES: usize = 16 << 20;
const MAX_TOOLS: usize = 2_000;
/// How much is kept of each end of a result, and of what a server that failed has printed.
const KEPT_BYTES: u64 = 8_000;
const KEPT_LOG_BYTES: u64 = 500;

pub(super) struct Server {
    service: RunningService<RoleClient, ClientConfig>,
    runtime: Runtime,
    /// Last, so that it is stopped only after its input has closed.
    program: Option<Program>,
}

struct Program {
    child: Child,
    log: File,
    was_too_deep: Arc<AtomicBool>,
}

impl Server {
    pub(super) fn start(settings: &ServerSettings, workspace: &Path, hidden: &[String]) -> Result<(Self, Vec<Tool>)> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let Some(command) = &settings.command else {
            let (service, tools) =
                wait(&runtime, START_LIMIT, async { greet(http::transport(settings, workspace)?).await })??;
            return Ok((Self { service, runtime, program: None }, tools));
        };
        let mut program = Program::start(command, settings, workspace, hidden)?;
        let pipes = program.child.stdout.take().zip(program.child.stdin.take());
        let (output, input) = pipes.context("it has no pipes")?;
        let flag = program.was_too_deep.clone();
        let greeting =
            async { greet((Shallow::new(ChildStdout::from_std(output)?, flag), ChildStdin::from_std(input)?)).await };
        match wait(&runtime, START_LIMIT, greeting).flatten().map_err(|error| program.fault().unwrap_or(error)) {
            Ok((service, tools)) => Ok((Self { service, runtime, program: Some(program) }, tools)),
            Err(error) => match process::both_ends(&mut program.log, KEPT_LOG_BYTES)?.trim() {
                "" => Err(error),
                printed => Err(anyhow!("it printed: {printed}")),
            },
        }
    }

    pub(super) fn call(&self, tool: &str, args: Arguments) -> Result<Ran> {
        let ran = |outcome, output: String| {
            Ok(Ran { outcome, output: process::both_ends(&mut Cursor::new(output), KEPT_BYTES)?, file: None })
        };
        if self.service.is_transport_closed() {
            return ran(Outcome::NotRun, "Its server has stopped. Leave, and resume to start it again.".to_owned());
        }
        let request = CallToolRequestParams::new(tool.to_owned()).with_arguments(args);
        let unknown = |error: Error| {
            let cause = self.program.as_ref().and_then(Program::fault).unwrap_or(error);
            ran(Outcome::Unknown, format!("Its server gave no result: {cause}."))
        };
        match wait(&self.runtime, CALL_LIMIT, self.service.peer().call_tool(request)) {
            Ok(Ok(result)) if result.is_error == Some(true) => ran(Outcome::Failed, text_of(&result)?),
            Ok(Ok(result)) => ran(Outcome::Succeeded, text_of(&result)?),
            Ok(Err(ServiceError::McpError(refusal))) => ran(Outcome::Failed, refusal.message.into_owned()),
            // The server may have acted before it fell silent.
            Ok(Err(ServiceError::ResponseTooLarge { .. })) => {
                unknown(anyhow!("its message is larger than the limit of 16 MiB"))
            }
            Ok(Err(error)) => unknown(error.into()),
            Err(error) => unknown(error),
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // A server that will not close is stopped anyway.
        let _ = self.runtime.block_on(self.service.close_with_timeout(CLOSE_LIMIT));
    }
}

impl Program {
    fn start(program: &str, settings: &ServerSettings, workspace: &Path, hidden: &[String]) -> Result<Self> {
        // In the workspace, `npx` or `python -m` would run what the repository put there.
        let folder = match &settings.cwd {
            Some(folder) => PathBuf::from(expand(folder, workspace)?),
            None => dirs::home_dir().filter(|home| home.is_dir()).unwrap_or_else(|| "/".into()),
        };
        ensure!(folder.is_absolute() && folder.is_dir(), "its cwd must be a folder's full path, or ${{workspace}}");
        let log = tempfile::tempfile()?;
        let mut command = Command::new(expand(program, workspace)?);
        command.current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log.try_clone()?);
        for argument in &settings.args {
            command.arg(expand(argument, workspace)?);
        }
        for name in hidden {
            command.env_remove(name);
        }
        for (name, value) in &settings.env {
            command.env(name, expand(value, workspace)?);
        }
        Ok(Self { child: process::start(&mut command)?, log, was_too_deep: Arc::default() })
    }

    /// Why its output is no longer read, if that was our doing.
    fn fault(&self) -> Option<Error> {
        let was_too_deep = self.was_too_deep.load(Ordering::SeqCst);
        was_too_deep.then(|| anyhow!("its message nests deeper than the limit of {MAX_DEPTH} levels"))
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        if !matches!(self.child.wait_timeout(CLOSE_LIMIT), Ok(Some(_))) {
            process::stop(&mut self.child);
        }
    }
}

async fn greet<E: std::error::Error + Send + Sync + 'static, A>(
    transport: impl IntoTransport<RoleClient, E, A>,
) -> Result<(RunningService<RoleClient, ClientConfig>, Vec<Tool>)> {
    let mut client = ClientConfig::default();
    client.client_info = Implementation::new("countersign", env!("CARGO_PKG_VERSION"));
    let service = client.serve(Bounded::new(transport.into_transport())).await.map_err(|error| anyhow!("{error}"))?;
    let (mut tools, mut bytes, mut cursor) = (Vec::new(), 0, None);
    loop {
        let page = service.list_tools(Some(PaginatedRequestParams::default().with_cursor(cursor))).await?;
        bytes += serde_json::to_vec(&page)?.len();
        ensure!(bytes <= MAX_LIST_BYTES, "its list of tools is larger than the limit of 16 MiB");
        tools.extend(page.tools);
        ensure!(tools.len() <= MAX_TOOLS, "it has more than the limit of {MAX_TOOLS} tools");
        cursor = page.next_cursor;
        if cursor.is_none() {
            return Ok((service, tools));
        }
    }
}

/// Runs the work until it ends, the time is up or the person interrupts.
fn wait<T>(runtime: &Runtime, limit: Duration, work: impl Future<Output = T>) -> Result<T> {
    let started = Instant::now();
    runtime.block_on(async {
        let mut work = std::pin::pin!(work);
        loop {
            match tokio::time::timeout(Duration::from_millis(100), &mut work).await {
                Ok(result) => return Ok(result),
                Err(_) if interrupt::pending().is_some() => bail!("the person interrupted it"),
                Err(_) if started.elapsed() > limit => bail!("it did not answer in {} seconds", limit.as_secs()),
                Err(_) => {}
            }
        }
    })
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
