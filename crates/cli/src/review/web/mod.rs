//! `countersign review --web`: the extension's panel, served on loopback for one session.

mod access;
mod assets;
mod page;
mod presence;
mod relay;
mod server;
mod stored;

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use countersign_host::Countersign;
use countersign_host::controls::WaitsFor;

pub(crate) use self::page::Page;
use self::presence::Claim;
pub(super) use self::relay::relay;
use crate::arguments::RunOptions;
use crate::interrupt;
use crate::runs::{self, Purpose};
use crate::store::RunLocation;
use crate::terminal::say;

pub(super) fn serve(
    folder: &Path,
    options: RunOptions,
    core: impl FnOnce() -> Result<Countersign>,
) -> Result<ExitCode> {
    let Some(claim) = Claim::take(folder)? else {
        say("That session's page is already open in a browser.");
        return Ok(ExitCode::SUCCESS);
    };
    let browser = page::find_browser()?;
    let core = &mut core()?;
    if RunLocation::read(folder)?.host.is_some() {
        let mut shared = stored::Shared::open(core, folder)?;
        interrupt::watch(None, String::new())?;
        Page::open(browser, Some(claim))?.serve(&mut shared)?;
        return Ok(ExitCode::SUCCESS);
    }
    let (status, page) = runs::with_agent(core, folder, options, Purpose::Resume, |mut agent, output| {
        agent.page = Some(Page::open(browser, Some(claim))?);
        let status = runs::drive_and_report(&mut agent, output)?;
        let has_ended = agent.core.waits_for(agent.session)? == WaitsFor::Nothing;
        Ok((status, agent.page.take().filter(|_| has_ended)))
    })?;
    // The session's lock is free by now, so that `undo` works while the person reads the report.
    if let Some(mut page) = page {
        let mut shared = stored::Shared::open(core, folder)?;
        page.update(&mut shared)?;
        page.serve(&mut shared)?;
    }
    Ok(status)
}
