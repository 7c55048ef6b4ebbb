//! Answering the page from a stored session: one that another program runs, or the terminal's own as it runs.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use countersign_host::web_review::Reply;
use countersign_host::{Countersign, Driver, Session};

use super::page::{Answerer, LOOK_EVERY, Page};
use crate::agent::Agent;
use crate::interrupt;
use crate::review::reviewer::present_digests;
use crate::review::{copy, person};
use crate::shared_session::SharedSession;
use crate::store::Record;

/// A session that this process does not run. It is locked only while a command is stored.
pub(super) struct Shared<'a> {
    core: &'a mut Countersign,
    session: SharedSession,
}

impl<'a> Shared<'a> {
    pub(super) fn open(core: &'a mut Countersign, folder: &Path) -> Result<Self> {
        Ok(Self { session: SharedSession::open(core, folder)?, core })
    }
}

impl Answerer for Shared<'_> {
    fn answer(&mut self, line: &str, is_command: bool) -> Result<String> {
        let (folder, workspace) = (self.session.folder.clone(), self.session.place.workspace.clone());
        let work = |core: &mut Countersign, session| answer(core, session, None, line, &folder, &workspace);
        if is_command {
            return self.session.change(self.core, work);
        }
        let session = self.session.latest(self.core)?;
        work(self.core, session)
    }
}

impl Answerer for Agent<'_> {
    fn answer(&mut self, line: &str, is_command: bool) -> Result<String> {
        let (folder, workspace) = (self.folder().to_owned(), &self.setup.place.workspace);
        let answered = answer(self.core, self.session, Some(self.driver), line, &folder, workspace)?;
        if is_command {
            self.is_tentative = false;
            self.save()?;
        }
        Ok(answered)
    }
}

impl Agent<'_> {
    /// Between two actions: answers what the page has asked meanwhile.
    pub(crate) fn answer_page(&mut self) -> Result<()> {
        self.with_page(|page, agent| page.answer(agent, Duration::ZERO)).map(drop)
    }

    /// Before an action, during which the page keeps what it is sent now.
    pub(crate) fn update_page(&mut self) -> Result<()> {
        self.with_page(|page, agent| page.update(agent).map(|()| false)).map(drop)
    }

    /// Waits for one command. Returns false when the person leaves.
    pub(crate) fn ask_in_page(&mut self) -> Result<bool> {
        let gives_way_to_runs = self.core.next_due(self.session)?.is_some();
        self.with_page(|page, agent| {
            while page.is_wanted()? && !(gives_way_to_runs && interrupt::is_run_due()) {
                if page.answer(agent, LOOK_EVERY)? {
                    return Ok(true);
                }
            }
            Ok(false)
        })
    }

    fn with_page(&mut self, work: impl FnOnce(&mut Page, &mut Self) -> Result<bool>) -> Result<bool> {
        let Some(mut page) = self.page.take() else { return Ok(false) };
        let result = work(&mut page, self);
        self.page = Some(page);
        result
    }
}

fn answer(
    core: &mut Countersign,
    session: Session,
    driver: Option<Driver>,
    line: &str,
    folder: &Path,
    workspace: &Path,
) -> Result<String> {
    let (by, mut files, mut journal) = (format!("{} (in a browser)", person(false)), None, None);
    loop {
        match core.answer_page(session, driver, line, &by, files.as_deref(), journal.as_deref())? {
            Reply::Line(answer) => return Ok(answer),
            // Only an approval needs them.
            Reply::NeedsFiles => match copy::require_unchanged(core, session, workspace)? {
                Ok(()) => files = Some(present_digests(core, session, workspace)?),
                Err(refusal) => return Ok(serde_json::json!({"error": refusal.message}).to_string()),
            },
            Reply::NeedsJournal => journal = Some(entries(folder)?),
        }
    }
}

fn entries(folder: &Path) -> Result<Vec<String>> {
    let record = Record::read(folder)?;
    let mut lines = record.journal.read_from(0)?;
    std::iter::from_fn(|| lines.next_line().transpose()).collect()
}
