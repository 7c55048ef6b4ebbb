//! Calling the person. They answer in a process of their own, so nothing here can approve.

use std::os::unix::process::CommandExt as _;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use countersign_host::controls::Control;
use countersign_host::review::Phase;

use super::{Hosted, HostedState};
use crate::shared_session::SharedSession;

const LOOK_EVERY: Duration = Duration::from_millis(100);

impl Hosted {
    /// Opens the review page, and returns once the person has answered, or if there is no browser to show it in.
    pub(crate) fn wait_for_person(&self) -> Result<()> {
        if !self.needs_person()? {
            return Ok(());
        }
        self.require_answerable_question()?;
        let mut page = Command::new(std::env::current_exe()?);
        page.args(["review", "--web", &self.session_id()?]).current_dir(self.place().workspace).process_group(0);
        let mut page = page.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let started = Instant::now();
        while self.needs_person()? && started.elapsed() < self.patience {
            if page.try_wait()?.is_some_and(|status| !status.success()) {
                break;
            }
            std::thread::sleep(LOOK_EVERY);
        }
        // The page goes on to follow the run.
        std::thread::Builder::new().spawn(move || page.wait())?;
        Ok(())
    }

    /// Only this process has a call's secrets, and the person cannot allow what their own cannot show them.
    fn require_answerable_question(&self) -> Result<()> {
        if self.phase()? != Phase::Waiting {
            return Ok(());
        }
        let HostedState { core, shared, .. } = &mut *self.state();
        let mut as_stored = SharedSession::open(core, &shared.folder)?;
        let session = as_stored.latest(core)?;
        let is_answerable =
            core.phase(session)? != Phase::Waiting || core.controls(session)?.contains(&Control::Decide);
        as_stored.close(core)?;
        if !is_answerable {
            SharedSession::restart(core, &shared.folder)?;
            bail!("that call holds a secret, so it cannot be put to the person; do without the secret, or call replan");
        }
        Ok(())
    }

    /// What to tell the person, if the session waits for them.
    pub(crate) fn way_to_answer(&self) -> Result<Option<String>> {
        if !self.needs_person()? {
            return Ok(None);
        }
        let id = self.session_id()?;
        Ok(Some(format!("Countersign is waiting for you. In another terminal, run: countersign review {id}")))
    }

    pub(crate) fn with_way_to_answer(&self, message: String) -> Result<String> {
        Ok(match self.way_to_answer()? {
            Some(way) => format!("{message}\nTell the person: {way}"),
            None => message,
        })
    }

    fn needs_person(&self) -> Result<bool> {
        self.read(|open| Ok(open.core.needs_person(open.session)?))
    }
}
