//! Looking at stored sessions. Nothing here changes one.

use std::path::PathBuf;

use anyhow::{Context, Error, Result, ensure};
use countersign_host::layout::ViewPart;
use countersign_host::review::Phase;
use countersign_host::{Countersign, case_name};
use serde_json::json;

use crate::arguments::{Named, Output};
use crate::store::{self, Record};
use crate::stored::{self, Opened};
use crate::terminal::{print, print_document, print_drawn, print_json, say};
use crate::{checkpoint, clock, draw, due, json, review};

pub(crate) fn list(core: &mut Countersign, output: Output) -> Result<()> {
    let (sessions, unusable) = every_session(core)?;
    let pending = sessions.iter().filter(|(_, opened)| json::is_pending(&opened.view, opened.waits_for)).count();
    if output.json {
        let sessions: Vec<_> =
            sessions.iter().map(|(_, opened)| json::summary(&opened.view, opened.waits_for, &opened.place)).collect();
        print_json(&json!({"pending": pending, "sessions": sessions}))?;
        return require_all_read(unusable);
    }
    for (_, Opened { view, .. }) in &sessions {
        let title = view.card.as_ref().map_or_else(|| view.request.replace('\n', " "), |card| card.title.clone());
        print(&format!("{}  {:<10} {title}", view.id, draw::state(view)))?;
    }
    if sessions.is_empty() && unusable == 0 {
        say("There are no sessions yet. Start one with: countersign run \"what you want done\"");
    } else {
        say(&format!("Waiting for you: {pending}"));
    }
    require_all_read(unusable)
}

pub(crate) fn schedules(core: &mut Countersign, output: Output) -> Result<()> {
    let (mut sessions, unusable) = every_session(core)?;
    sessions.retain(|(_, opened)| opened.view.schedule.is_some() && opened.view.phase != Phase::Cancelled);
    let next = |opened: &Opened| opened.view.schedule.as_ref().and_then(|schedule| schedule.next);
    sessions.sort_by_key(|(_, opened)| (next(opened).is_none(), next(opened)));
    if output.json {
        let sessions: Vec<_> =
            sessions.iter().map(|(_, opened)| json::summary(&opened.view, opened.waits_for, &opened.place)).collect();
        print_json(&json!({ "sessions": sessions }))?;
        return require_all_read(unusable);
    }
    for (folder, Opened { view, place, .. }) in &sessions {
        let Some(schedule) = &view.schedule else { continue };
        let obstacle = due::obstacle(folder);
        print(&format!("{}\n\n", draw::schedule(view, schedule, &place.workspace, obstacle.as_deref())))?;
    }
    if sessions.is_empty() {
        say("No plan is scheduled. Say when in the request: countersign run \"every day at 7, …\"");
    } else if sessions.iter().any(|(_, opened)| next(opened).is_some()) {
        due::advice()?.iter().for_each(|advice| say(advice));
    }
    require_all_read(unusable)
}

pub(crate) fn show(core: &mut Countersign, named: &Named, as_markdown: bool, run: Option<u32>) -> Result<()> {
    let Opened { session, view, place, .. } = stored::inspect_run(core, &store::find(&named.id)?, run)?;
    if as_markdown {
        return print_document(&review::markdown(core, session)?);
    }
    if named.output.json {
        return print_json(&json::session(core, session, &view, &place)?);
    }
    let revisions = view
        .revisions
        .iter()
        .map(|found| format!("\n  {}. {} from the {}", found.number, found.revision, case_name(found.author)));
    let revisions =
        if view.revisions.len() > 1 { format!("\nRevisions{}", revisions.collect::<String>()) } else { String::new() };
    let (shown, latest) = (core.table_view(session)?, core.runs_ended(session)?);
    let parts = [
        draw::request(&view, &place.workspace),
        draw::proposal(core, session, &shown)?,
        revisions,
        draw::waiting(&core.session_lines(session, ViewPart::Waiting)?, &shown.values, &[]),
        draw::numbered_outcome(core, session, &view, &[], Some(latest))?,
    ];
    parts.iter().filter(|part| !part.is_empty()).try_for_each(|part| print_drawn(part))
}

pub(crate) fn diff(core: &mut Countersign, named: &Named, from: Option<u32>, to: Option<u32>) -> Result<()> {
    let Opened { session, view, environment, .. } = stored::inspect(core, &store::find(&named.id)?)?;
    let missing = || format!("there is no such revision; the session has {}", view.revisions.len());
    let later = view.revisions.iter().rfind(|line| to.is_none_or(|to| line.number == to)).with_context(missing)?;
    let (from, to) = (from.or(later.parent).unwrap_or(later.number), later.number);
    let earlier = core.plan(session, Some(from))?.with_context(missing)?;
    let later = core.plan(session, Some(to))?.with_context(missing)?;
    if named.output.json {
        let changes = core.diff(later, earlier, &environment.tools)?.map_err(Error::msg)?;
        return print_json(&json!({"from": from, "to": to, "changes": json::changes(&changes)}));
    }
    print(&match core.diff_lines(later, earlier, &environment.tools)?.map_err(Error::msg)?.as_slice() {
        [] if view.revisions.len() == 1 => "The plan has only one revision.".to_owned(),
        [] => format!("Revisions {from} and {to} do not differ."),
        lines => draw::lines(lines),
    })
}

pub(crate) fn ledger(core: &mut Countersign, id: &str, run: Option<u32>) -> Result<()> {
    let session = stored::inspect_run(core, &store::find(id)?, run)?.session;
    print_document(
        &core.ledger_csv(session)?.context("the session has no ledger: its plan has none, or is not yet approved")?,
    )
}

pub(crate) fn journal(core: &mut Countersign, named: &Named, only_verifies: bool) -> Result<()> {
    let record = Record::read(&store::find(&named.id)?)?;
    let (verified, listed) = checkpoint::verify_whole(core, &record, !only_verifies)?;
    if named.output.json {
        return print_json(&json!({"verified": verified, "entries": json::journal(&listed)}));
    }
    for line in listed {
        print(format!("{:>4}  {}  {}  {}", line.entry, clock::utc(line.at), line.kind, line.text).trim_end())?;
    }
    say(&format!("Verified: {verified} entries, none edited or removed."));
    Ok(())
}

/// With how many could not be read. Each of those is reported, and hides no other.
fn every_session(core: &mut Countersign) -> Result<(Vec<(PathBuf, Opened)>, usize)> {
    let (mut sessions, mut unusable) = (Vec::new(), 0);
    for folder in store::all()? {
        match stored::inspect(core, &folder) {
            Ok(opened) => {
                core.release(opened.session)?;
                sessions.push((folder, opened));
            }
            Err(error) => {
                say(&format!("{error:#}"));
                unusable += 1;
            }
        }
    }
    Ok((sessions, unusable))
}

fn require_all_read(unusable: usize) -> Result<()> {
    ensure!(unusable == 0, "sessions that could not be read: {unusable}");
    Ok(())
}
