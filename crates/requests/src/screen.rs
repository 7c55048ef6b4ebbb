//! What the panel draws.

use countersign_core::plan::Plan;
use countersign_core::review::{Card, Phrasebook, View, diff};
use countersign_core::text::visible;
use countersign_core::{Environment, Phase, Replay, Restart, Review, Session, Time};
use countersign_driver::Driver;
use countersign_messages::{PastRevision, ScheduleForm, Screen, cannot_be_scheduled};

use crate::{NO_PLAN, Result};

/// The parts of the screen that are the same in every host. There is no `driver` if the host has its own loop.
pub fn present(session: &Session, driver: Option<&Driver>, book: &Phrasebook, now: Time) -> Screen {
    let view = view(session, book, now);
    let only_the_request = |plan: &Plan| !plan.is_scoped() && plan.title == session.opening().request;
    Screen {
        controls: session.controls(now),
        feedback: session.pending_feedback().map(visible),
        last_error: driver.and_then(Driver::last_error).map(str::to_owned),
        notice: driver.and_then(Driver::notice).map(str::to_owned),
        busy: driver.is_some_and(Driver::is_busy),
        lacks_model: driver.is_some()
            && session.environment().model.is_none()
            && session.plan().is_some_and(Plan::needs_model),
        plan_only: driver.is_some_and(Driver::is_plan_only),
        unplanned: session.environment().policy.review == Review::Off
            && view.approval.is_some()
            && view.phase != Phase::Proposed
            && session.plan().is_some_and(only_the_request),
        view,
        ..Screen::default()
    }
}

/// `run` is the session as one run of its schedule left it.
pub fn past(run: &Session, book: &Phrasebook, now: Time) -> Screen {
    Screen { view: view(run, book, now), ..Screen::default() }
}

/// `replay` is one that stops at the end of a run.
pub fn open_run(replay: Replay, environment: Environment, now: Time) -> Result<Session> {
    Session::open_replayed(replay, environment, Restart::Inspect, now)
        .map_err(|problem| format!("That report cannot be shown: {problem}."))
}

/// The panel draws the table of changes, so the report leaves out what that says.
fn view(session: &Session, book: &Phrasebook, now: Time) -> View {
    let mut view = session.view(book, now);
    if view.report.is_some() && view.card.as_ref().is_some_and(|card| card.table.is_some()) {
        view.report = session.report_beyond_table(book);
    }
    view
}

pub fn past_revision(session: &Session, number: usize, book: &Phrasebook, now: Time) -> Result<PastRevision> {
    let plan = session.plan_at(number).ok_or("There is no such revision.")?;
    let (current, tools) = (session.plan().ok_or(NO_PLAN)?, &session.environment().tools);
    Ok(PastRevision { card: Card::of(plan, tools, book, now), changes: diff(plan, current, tools, book) })
}

/// The schedule in words, with its next runs.
pub fn schedule_preview(form: &ScheduleForm, book: &Phrasebook, now: Time) -> Result<Vec<String>> {
    let Some(schedule) = form.read()? else { return Ok(Vec::new()) };
    schedule.preview(book, now).map_err(|problem| cannot_be_scheduled(problem.message))
}
