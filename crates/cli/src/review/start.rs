//! `countersign review`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::Args;
use countersign_host::Countersign;
use countersign_host::review::Phase;

use super::web;
use crate::arguments::{ModelFlags, Output, RunOptions, Running};
use crate::runs::{self, Purpose};
use crate::store::{self, RunLocation};
use crate::{files, json, stored};

#[derive(Args)]
pub(crate) struct Review {
    /// The session's id, or enough of its start [default: the latest in this folder that waits for you]
    id: Option<String>,
    /// Review it in your browser, and follow its run there
    #[arg(long, conflicts_with = "json")]
    web: bool,
    /// For a program that holds its own session: pass it the page's requests, as lines
    #[arg(long, requires = "web", conflicts_with = "id")]
    stdio: bool,
    #[command(flatten)]
    output: Output,
}

pub(crate) fn run(asked: Review, load: impl Fn() -> Result<Countersign>) -> Result<ExitCode> {
    if asked.stdio {
        return web::relay();
    }
    let mut loaded = None;
    let folder = match asked.id {
        Some(id) => store::find(&id)?,
        None => latest_waiting(loaded.insert(load()?))?,
    };
    let core = || loaded.map_or_else(load, Ok);
    let running = Running { conversation: None, model: ModelFlags::default(), output: asked.output };
    let options = RunOptions { approve: None, running };
    if asked.web {
        web::serve(&folder, options, core)
    } else {
        runs::go_on_in(&mut core()?, &folder, options, Purpose::Resume)
    }
}

fn latest_waiting(core: &mut Countersign) -> Result<PathBuf> {
    let here = files::workspace()?;
    for folder in store::all()? {
        if !RunLocation::read(&folder).is_ok_and(|place| place.workspace == here) {
            continue;
        }
        // `list` reports one that is damaged.
        let Ok(opened) = stored::inspect(core, &folder) else { continue };
        core.release(opened.session)?;
        let is_another_programs_turn = opened.view.phase == Phase::Planning && opened.place.host.is_some();
        if json::is_pending(&opened.view, opened.waits_for) && !is_another_programs_turn {
            return Ok(folder);
        }
    }
    bail!("no session in {} waits for you; `countersign list` shows those of every folder", here.display())
}
