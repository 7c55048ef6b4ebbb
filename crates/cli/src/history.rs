//! Looking at stored sessions. Nothing here changes one.

use std::path::Path;

use anyhow::{Context, Error, Result, ensure};
use countersign_host::sessions::{Environment, Restart};
use countersign_host::{Countersign, Session, case_name};

use crate::store::{self, Record};
use crate::terminal::{print, say};
use crate::{agent, draw};

fn inspect(core: &mut Countersign, folder: &Path) -> Result<(Session, Environment)> {
    let record = Record::read(folder)?;
    let mut environment = agent::environment(core, &record.workspace)?;
    crate::settings::Settings::load()?.apply_to(&mut environment);
    Ok((agent::open(core, &record, &environment, Restart::Inspect)?, environment))
}

pub(crate) fn list(core: &mut Countersign) -> Result<()> {
    let folders = store::all()?;
    if folders.is_empty() {
        say("There are no sessions yet. Start one with: countersign run \"what you want done\"");
    }
    let mut unusable = 0;
    for folder in folders {
        match inspect(core, &folder) {
            Ok((session, _)) => {
                let view = core.view(session)?;
                let title = view.card.map_or_else(|| view.request.replace('\n', " "), |card| card.title);
                print(&format!("{}  {:<10} {title}", view.id, case_name(view.phase)))?;
            }
            Err(error) => {
                say(&format!("{error:#}"));
                unusable += 1;
            }
        }
    }
    ensure!(unusable == 0, "sessions that could not be read: {unusable}");
    Ok(())
}

pub(crate) fn show(core: &mut Countersign, id: &str) -> Result<()> {
    let (session, _) = inspect(core, &store::find(id)?)?;
    let view = core.view(session)?;
    let revisions = view
        .revisions
        .iter()
        .map(|found| format!("\n  {}. {} from the {}", found.number, found.revision, case_name(found.author)));
    let revisions =
        if view.revisions.len() > 1 { format!("\nRevisions{}", revisions.collect::<String>()) } else { String::new() };
    let parts = [
        format!("Request: {}", view.request),
        draw::proposal(&view),
        revisions,
        draw::waiting(&view),
        draw::outcome(&view),
    ];
    parts.iter().filter(|part| !part.is_empty()).try_for_each(|part| print(part))
}

pub(crate) fn diff(core: &mut Countersign, id: &str, from: u32, to: Option<u32>) -> Result<()> {
    let (session, environment) = inspect(core, &store::find(id)?)?;
    let mut plan = |number| {
        core.plan(session, number)?
            .with_context(|| format!("there is no such revision; `countersign show {id}` lists them"))
    };
    let (earlier, later) = (plan(Some(from))?, plan(to)?);
    let changes = core.diff(later, earlier, &environment.tools)?.map_err(Error::msg)?;
    print(&if changes.is_empty() { "They do not differ.".to_owned() } else { draw::changes(&changes) })
}

pub(crate) fn journal(core: &mut Countersign, id: &str) -> Result<()> {
    let record = Record::read(&store::find(id)?)?;
    let lines = core
        .read_journal(&record.entries, Some(&record.head))?
        .map_err(Error::msg)
        .with_context(|| store::damaged(&record.folder))?;
    for line in &lines {
        print(format!("{:>4}  {}  {}", line.entry, line.kind, line.text).trim_end())?;
    }
    say(&format!("Verified: {} entries, none edited or removed.", lines.len()));
    Ok(())
}
