//! A stored session, opened as it was left: with its own workspace, tools, model and sandbox, whatever this process has. So
//! looking at it, pausing it or ending it starts no server, needs no key and voids no approval.

use std::path::Path;

use anyhow::{Context, Error, Result};
use countersign_host::controls::WaitsFor;
use countersign_host::review::{Phase, View};
use countersign_host::sessions::{Environment, Restart};
use countersign_host::{Countersign, Session};

use crate::arguments::Named;
use crate::exec_plan::ReadableCopy;
use crate::settings::Settings;
use crate::setup::Setup;
use crate::shared_session::SharedSession;
use crate::store::{self, Record, RunLocation, Writer};
use crate::{changes, checkpoint, draw, json, setup, terminal, tools};

pub(crate) struct Opened {
    pub(crate) session: Session,
    pub(crate) view: View,
    pub(crate) waits_for: WaitsFor,
    pub(crate) place: RunLocation,
    pub(crate) environment: Environment,
}

pub(crate) enum Halt<'a> {
    Pause,
    Cancel,
    Reject(&'a str),
}

impl Halt<'_> {
    fn apply(&self, core: &mut Countersign, session: Session) -> Result<()> {
        let phase = core.phase_under_draft(session)?.unwrap_or(core.phase(session)?);
        let settled = match self {
            Self::Pause if phase == Phase::Paused => Ok(()),
            Self::Pause => core.pause(session)?,
            Self::Cancel => core.cancel(session)?,
            Self::Reject(reason) => core.reject(session, reason)?,
        };
        Ok(settled?)
    }
}

/// Nothing is stored, so another process may be running it.
pub(crate) fn inspect(core: &mut Countersign, folder: &Path) -> Result<Opened> {
    let record = Record::read(folder)?;
    let is_open = store::is_open(folder) || record.place.host.is_some();
    let opened = as_left(core, &record, Restart::Inspect)?;
    // A run whose process has gone is shown as the next one will find it.
    if opened.view.phase == Phase::Running && !is_open { as_left(core, &record, Restart::Process) } else { Ok(opened) }
}

/// As [`inspect`], or as the run of its schedule with this number left it.
pub(crate) fn inspect_run(core: &mut Countersign, folder: &Path, number: Option<u32>) -> Result<Opened> {
    let present = inspect(core, folder)?;
    let Some(number) = number else { return Ok(present) };
    let replay = checkpoint::replay_run(core, &Record::read(folder)?, number)?;
    let opened = core.open_replayed(replay, &present.environment, Restart::Inspect, present.place.confined)?;
    core.release(replay)?;
    let session = opened.map_err(Error::msg)?;
    Ok(Opened { session, view: core.view(session)?, waits_for: core.waits_for(session)?, ..present })
}

pub(crate) fn halt(core: &mut Countersign, named: &Named, halt: &Halt) -> Result<()> {
    let folder = store::find(&named.id)?;
    let (session, place) = if RunLocation::read(&folder)?.host.is_some() {
        let mut shared = SharedSession::open(core, &folder)?;
        (shared.change(core, |core, session| halt.apply(core, session).map(|()| session))?, shared.place)
    } else {
        let (mut writer, record) =
            if let Halt::Reject(_) = halt { Writer::open(&folder) } else { Writer::take_over(&folder) }?;
        let Opened { session, place, .. } = as_left(core, &record, Restart::Process)?;
        halt.apply(core, session)?;
        save(core, session, &mut writer, &place)?;
        if !matches!(halt, Halt::Pause) {
            writer.forget(store::CONVERSATION)?;
        }
        (session, place)
    };
    let view = core.view(session)?;
    ReadableCopy::new(&settings_for(&place)).update(core, session, &view, &folder);
    if named.output.json {
        return terminal::print_json(&json::session(core, session, &view, &place)?);
    }
    let draft = core.phase_under_draft(session)?.map(|_| format!("\n{}", view.message)).unwrap_or_default();
    terminal::print(&format!("Session {}: {}{draft}", view.id, draw::state(&view)))
}

/// Opens it with this process's tools, model and sandbox, which may void its approval.
pub(crate) fn open(core: &mut Countersign, record: &Record, setup: &Setup, restart: Restart) -> Result<Session> {
    open_in(core, record, &setup.environment, setup.place.confined, restart)
}

fn open_in(
    core: &mut Countersign,
    record: &Record,
    environment: &Environment,
    confined: bool,
    restart: Restart,
) -> Result<Session> {
    let replay = checkpoint::replay(core, record)?;
    let opened = core.open_replayed(replay, environment, restart, confined)?;
    core.release(replay)?;
    opened.map_err(Error::msg).with_context(|| store::damaged(&record.folder))
}

pub(crate) fn as_left(core: &mut Countersign, record: &Record, restart: Restart) -> Result<Opened> {
    changes::recover(&record.place.workspace);
    let catalogue = store::kept(&record.folder, store::TOOLS)?;
    let environment = setup::with_tools(core, &record.place.workspace, catalogue.as_deref().unwrap_or(tools::BUILT_IN));
    let mut environment = environment.context(store::TOOLS).with_context(|| store::damaged(&record.folder))?;
    environment.model.clone_from(&record.place.model);
    environment.protected.extend(record.place.protected.iter().cloned());
    settings_for(&record.place).apply_to(&mut environment);
    let session = open_in(core, record, &environment, record.place.confined, restart)?;
    Ok(Opened {
        session,
        view: core.view(session)?,
        waits_for: core.waits_for(session)?,
        place: record.place.clone(),
        environment,
    })
}

/// Stores the session's new entries, when no run is under way.
pub(crate) fn save(core: &mut Countersign, session: Session, writer: &mut Writer, place: &RunLocation) -> Result<()> {
    writer.append(&core.take_entries(session)?, core.head(session)?, place, core.next_due(session)?)
}

/// Broken settings must not keep a person from seeing or stopping a plan. Whatever would run one reports them.
fn settings_for(place: &RunLocation) -> Settings {
    Settings::load(&place.workspace).unwrap_or_default()
}
