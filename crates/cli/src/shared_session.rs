//! A stored session that several processes take turns to write, such as another agent's gate and a person's review.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result};
use countersign_host::sessions::{Environment, Opening, Restart};
use countersign_host::{Countersign, Session};

use crate::store::{self, Record, RunLocation, Writer};
use crate::{setup, stored};

pub(crate) struct SharedSession {
    pub(crate) folder: PathBuf,
    pub(crate) place: RunLocation,
    session: Session,
    /// How much of the journal `session` holds. `None` if it may hold something that was not stored.
    bytes: Option<u64>,
}

impl SharedSession {
    /// `catalogue` is stored with it, so that any process can open it with the same tools.
    pub(crate) fn create(
        core: &mut Countersign,
        place: RunLocation,
        catalogue: &[u8],
        opening: &Opening,
    ) -> Result<Self> {
        let environment = Self::environment(core, &place, catalogue)?;
        let session = core.start_with(opening, &environment, place.confined, None)?.map_err(Error::msg)?;
        let mut writer = Writer::create(&core.id(session)?)?;
        writer.keep(store::TOOLS, catalogue)?;
        stored::save(core, session, &mut writer, &place)?;
        let folder = writer.folder().to_owned();
        Ok(Self { bytes: Some(journal_bytes(&folder)?), folder, place, session })
    }

    /// Nothing is recorded, so a run goes on and its calls stay under way.
    pub(crate) fn open(core: &mut Countersign, folder: &Path) -> Result<Self> {
        let record = Record::read(folder)?;
        let session = stored::as_left(core, &record, Restart::Inspect)?.session;
        Ok(Self { folder: folder.to_owned(), place: record.place, session, bytes: Some(record.journal.length) })
    }

    /// The session with all that any process has stored. It is only for reading, and the next call may release it.
    pub(crate) fn latest(&mut self, core: &mut Countersign) -> Result<Session> {
        if self.bytes != Some(journal_bytes(&self.folder)?) {
            let fresh = Self::open(core, &self.folder)?;
            core.release(std::mem::replace(self, fresh).session)?;
        }
        Ok(self.session)
    }

    /// Gives the latest session to `work` while no other process can write, and stores what it records.
    pub(crate) fn change<T>(
        &mut self,
        core: &mut Countersign,
        work: impl FnOnce(&mut Countersign, Session) -> Result<T>,
    ) -> Result<T> {
        let (mut writer, _) = Writer::open_in_turn(&self.folder)?;
        let session = self.latest(core)?;
        self.bytes = None;
        let result = work(core, session)?;
        let entries = core.take_entries(session)?;
        if !entries.is_empty() {
            writer.append(&entries, core.head(session)?, &self.place, None)?;
        }
        self.bytes = Some(journal_bytes(&self.folder)?);
        Ok(result)
    }

    /// As after a crash: calls that were under way are lost, and a question that no process can show is withdrawn.
    pub(crate) fn restart(core: &mut Countersign, folder: &Path) -> Result<()> {
        let (mut writer, record) = Writer::open_in_turn(folder)?;
        let session = stored::as_left(core, &record, Restart::Worker)?.session;
        stored::save(core, session, &mut writer, &record.place)?;
        Ok(core.release(session)?)
    }

    /// A new session in the same place, which is never stored. The caller releases it.
    pub(crate) fn scratch(&self, core: &mut Countersign, catalogue: &[u8]) -> Result<Session> {
        let environment = Self::environment(core, &self.place, catalogue)?;
        core.start_with(&Opening::of(""), &environment, self.place.confined, None)?.map_err(Error::msg)
    }

    pub(crate) fn set_catalogue(&mut self, core: &mut Countersign, catalogue: &[u8]) -> Result<()> {
        let environment = Self::environment(core, &self.place, catalogue)?;
        let file = self.folder.join(store::TOOLS);
        self.change(core, |core, session| {
            core.set_environment(session, &environment)?.map_err(Error::msg)?;
            crate::files::replace_private(&file, catalogue)
        })
    }

    pub(crate) fn close(self, core: &mut Countersign) -> Result<()> {
        Ok(core.release(self.session)?)
    }

    fn environment(core: &mut Countersign, place: &RunLocation, catalogue: &[u8]) -> Result<Environment> {
        let mut environment = setup::with_tools(core, &place.workspace, catalogue)?;
        environment.protected.extend(place.protected.iter().cloned());
        crate::settings::Settings::load(&place.workspace)?.apply_to(&mut environment);
        Ok(environment)
    }
}

fn journal_bytes(folder: &Path) -> Result<u64> {
    Ok(fs::metadata(folder.join(store::JOURNAL))?.len())
}
