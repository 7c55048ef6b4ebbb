//! A server that we start, and talk to on its standard input and output.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use tokio::process::{ChildStdin, ChildStdout};
use wait_timeout::ChildExt;

use super::CLOSE_LIMIT;
use super::pipes::Pipes;
use crate::settings::{ServerSettings, expand};
use crate::tools::process;

/// Of each end of its log. Far more than is shown, so that no secret is cut in two before it is masked.
const READ_LOG_BYTES: u64 = 64 << 10;

/// Set for every server, so that a gateway that is listed among its own servers does not start itself without end.
pub(crate) const STARTED_AS_SERVER: &str = "COUNTERSIGN_STARTED_AS_SERVER";

pub(super) struct Program {
    child: Child,
    log: File,
}

impl Program {
    pub(super) fn start(program: &str, settings: &ServerSettings, workspace: &Path, hidden: &[String]) -> Result<Self> {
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
        command.env(STARTED_AS_SERVER, "1");
        Ok(Self { child: process::start(&mut command)?, log })
    }

    /// Call it once, inside the runtime.
    pub(super) fn pipes(&mut self) -> Result<Pipes<ChildStdout, ChildStdin>> {
        let (output, input) = self.child.stdout.take().zip(self.child.stdin.take()).context("it has no pipes")?;
        Ok(Pipes::new(ChildStdout::from_std(output)?, ChildStdin::from_std(input)?))
    }

    pub(super) fn printed(&mut self) -> Result<String> {
        process::both_ends(&mut self.log, READ_LOG_BYTES)
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        if !matches!(self.child.wait_timeout(CLOSE_LIMIT), Ok(Some(_))) {
            process::stop(&mut self.child);
        }
    }
}
