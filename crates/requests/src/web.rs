//! The requests of the page that `countersign review --web` serves, as lines of JSON.

use std::collections::BTreeMap;

use countersign_core::review::{Phrasebook, Templates, describe_journal};
use countersign_core::text::visible_line;
use countersign_core::{Control, Replay, Session, Time, json};
use countersign_driver::Driver;
use countersign_messages::{Command, Format, ScheduleForm, Screen};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::commands::{self, Person};
use crate::{NO_PLAN, Result, exports, outline, screen};

/// What the host has handed over. It is asked for `files` or `journal` only when a request needs them.
pub struct Given {
    pub by: String,
    pub files: Option<BTreeMap<String, String>>,
    pub journal: Option<Vec<String>>,
}

pub enum Reply {
    Line(String),
    NeedsFiles,
    NeedsJournal,
}

#[derive(Deserialize)]
struct Line {
    request: Request,
    /// The browser's, for a new schedule.
    #[serde(default)]
    zone: String,
    /// The card's phrases in the browser's language.
    #[serde(default)]
    phrases: Templates,
}

/// After the first two, these are the cases of [`countersign_messages::Request`] that work without the extension. The
/// session that they name is ignored, since a page has only one.
#[derive(Deserialize)]
enum Request {
    Status,
    Screen,
    Do { command: Command },
    Export { format: Format },
    ExportLedger { run: Option<u32> },
    ExportTable { run: Option<u32> },
    Rows { run: Option<u32>, from: usize, count: usize },
    PastRun { number: u32 },
    Outline {},
    PreviewSchedule(Box<ScheduleForm>),
    Revision { number: usize },
    Journal {},
}

/// Cheap enough to ask for several times a second.
#[derive(Serialize)]
struct Status {
    /// Changes whenever the screen does.
    stamp: Value,
    is_over: bool,
    needs_person: bool,
}

impl Request {
    /// The run of the schedule that it is about, unless it is about the present.
    fn run(&self) -> Option<u32> {
        match self {
            Self::ExportLedger { run } | Self::ExportTable { run } | Self::Rows { run, .. } => *run,
            Self::PastRun { number } => Some(*number),
            _ => None,
        }
    }
}

pub fn answer(session: &mut Session, driver: Option<&mut Driver>, line: &str, given: Given, now: Time) -> Reply {
    let line = json::parse(line).and_then(|line| json::decode::<Line>(line).map_err(|problem| problem.to_string()));
    let line = line.map_err(|why| {
        format!("The page's request cannot be read ({why}). Use a program and a component of the same release.")
    });
    if let Ok(Line { request, .. }) = &line {
        let approves =
            matches!(request, Request::Do { command: Command::Approve { .. } | Command::ApproveForLaterRuns { .. } });
        if approves && given.files.is_none() {
            return Reply::NeedsFiles;
        }
        if (matches!(request, Request::Journal {}) || request.run().is_some()) && given.journal.is_none() {
            return Reply::NeedsJournal;
        }
    }
    Reply::Line(match line.and_then(|line| value(session, driver, line, given, now)) {
        Ok(value) => format!("{{\"value\":{value}}}"),
        Err(message) => format!("{{\"error\":{}}}", Value::String(message)),
    })
}

fn value(session: &mut Session, driver: Option<&mut Driver>, line: Line, given: Given, now: Time) -> Result<Value> {
    let (Line { request, zone, phrases }, journal) = (line, given.journal.unwrap_or_default());
    let book = &Phrasebook::new(phrases);
    let past = request.run().map(|number| past_run(session, &journal, number, now)).transpose()?;
    let shown = past.as_ref().unwrap_or(session);
    let plan = shown.plan().ok_or(NO_PLAN);
    Ok(match request {
        Request::Status => json::encode(&status(session, driver.as_deref(), now)),
        Request::Screen => json::encode(&present(session, driver.as_deref(), book, now)),
        Request::Do { command } => {
            let person = Person { by: given.by, files: given.files.unwrap_or_default(), zone };
            commands::apply(session, driver, command, person, now).map(|()| Value::Null)?
        }
        Request::Export { format } => json::encode(&exports::plan(plan?, format, now)?),
        Request::ExportLedger { .. } => json::encode(&exports::ledger(shown, plan?)?),
        Request::ExportTable { .. } => json::encode(&exports::table(shown, plan?, book, now)?),
        Request::Rows { from, count, .. } => json::encode(&shown.shown_rows(from, count)),
        Request::PastRun { .. } => {
            Value::Array(vec![json::encode(&screen::past(shown, book, now)), session.runs_ended().into()])
        }
        Request::Outline {} => json::encode(&outline::of(plan?, &shown.environment().tools, book, &zone, now)),
        Request::PreviewSchedule(form) => json::encode(&screen::schedule_preview(&form, book, now)?),
        Request::Revision { number } => json::encode(&screen::past_revision(session, number, book, now)?),
        Request::Journal {} => json::encode(&describe_journal(&journal).map_err(|problem| problem.to_string())?),
    })
}

fn status(session: &Session, driver: Option<&Driver>, now: Time) -> Status {
    let phase = session.phase(now);
    let mut stamp = vec![session.head().hash.as_str().into(), json::encode(&phase)];
    if let Some(driver) = driver {
        stamp.extend([driver.last_error().into(), driver.notice().into(), driver.is_busy().into()]);
    }
    Status { stamp: Value::Array(stamp), is_over: phase.is_over(), needs_person: session.needs_person(now) }
}

fn present(session: &Session, driver: Option<&Driver>, book: &Phrasebook, now: Time) -> Screen {
    let (mut screen, environment) = (screen::present(session, driver, book, now), session.environment());
    screen.controls.retain(|control| match control {
        // These would start another session.
        Control::Clone | Control::SaveRoutine => false,
        Control::Advise => driver.is_some() && environment.model.is_some(),
        _ => true,
    });
    screen.workspace = environment.workspace.as_deref().map(visible_line);
    screen.model = environment.model.as_deref().map(visible_line);
    screen
}

fn past_run(session: &Session, journal: &[String], number: u32, now: Time) -> Result<Session> {
    let mut replay = Replay::of_run(None, number);
    replay.add(journal).map_err(|problem| problem.to_string())?;
    screen::open_run(replay, session.environment().clone(), now)
}
