//! `countersign review`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::Args;
use countersign_host::Countersign;
use countersign_host::review::Phase;

use crate::arguments::{ModelFlags, Output, RunOptions, Running};
use crate::runs::{self, Purpose};
use crate::store::{self, Place};
use crate::{files, json, stored};

#[derive(Args)]
pub(crate) struct Review {
    /// The session's id, or enough of its start [default: the latest in this folder that waits for you]
    id: Option<String>,
    #[command(flatten)]
    output: Output,
}

pub(crate) fn run(Review { id, output }: Review, core: impl FnOnce() -> Result<Countersign>) -> Result<ExitCode> {
    let mut core = core()?;
    let folder = id.map_or_else(|| latest_waiting(&mut core), |id| store::find(&id))?;
    let running = Running { conversation: None, model: ModelFlags::default(), output };
    runs::go_on_in(&mut core, &folder, RunOptions { approve: None, running }, Purpose::Resume)
}

fn latest_waiting(core: &mut Countersign) -> Result<PathBuf> {
    let here = files::workspace()?;
    for folder in store::all()? {
        if !Place::read(&folder).is_ok_and(|place| place.workspace == here) {
            continue;
        }
        // `list` reports one that is damaged.
        let Ok(opened) = stored::inspect(core, &folder) else { continue };
        core.release(opened.session)?;
        let is_another_programs_turn = opened.view.phase == Phase::Planning && opened.place.host.is_some();
        if json::is_pending(&opened.view) && !is_another_programs_turn {
            return Ok(folder);
        }
    }
    bail!("no session in {} waits for you; `countersign list` shows those of every folder", here.display())
}
