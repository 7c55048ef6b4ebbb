//! Calling the person. They answer in a process of their own, so nothing here can approve.

use std::os::unix::process::CommandExt as _;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Hosted;

const LOOK_EVERY: Duration = Duration::from_millis(100);

impl Hosted {
    /// Opens the review page, and returns once the person has answered, or if there is no browser to show it in.
    pub(crate) fn wait_for_person(&self) -> Result<()> {
        if !self.needs_person()? {
            return Ok(());
        }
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
