//! The commands that set the agent going, and what they print when it stops.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use countersign_host::controls::WaitsFor;
use countersign_host::review::{Phase, RunOutcome, View, WaitingKind};
use countersign_host::sessions::{Opening, Restart};
use countersign_host::types::Mode;
use countersign_host::{Countersign, Session};

use crate::agent::{Agent, Attendance};
use crate::arguments::{ModelFlags, Named, Output, Request, RunOptions, Running, Stored};
use crate::setup::Setup;
use crate::store::{self, Record, RunLocation, Writer};
use crate::terminal::{self, StreamedWords, print_drawn, say};
use crate::{changes, draw, due, files, json, review, stored};

const MAX_REQUEST_BYTES: usize = 64 << 10;

/// What a person came back to a session for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Approve { later_runs: bool },
    Resume,
    Retry,
    Complete,
    RunNow,
}

pub(crate) fn run(core: &mut Countersign, request: Request, options: RunOptions) -> Result<ExitCode> {
    let (session, mut setup) = start(core, request, here(&options.running)?, Mode::Act)?;
    let mut agent = new_agent(core, session, &mut setup, Attendance::Review)?;
    agent.approved_revision = options.approve;
    finish(agent, options.running.output)
}

pub(crate) fn plan(core: &mut Countersign, request: Request, model: ModelFlags, output: Output) -> Result<ExitCode> {
    let (session, mut setup) = start(core, request, here(&Running { conversation: None, model, output })?, Mode::Plan)?;
    finish(new_agent(core, session, &mut setup, Attendance::PlanOnly)?, output)
}

pub(crate) fn clone(core: &mut Countersign, Stored { id, options }: Stored) -> Result<ExitCode> {
    let record = Record::read(&store::find(&id)?)?;
    let mut setup =
        set_up(core, RunLocation { workspace: files::workspace()?, ..overridden(&record.place, &options.running) })?;
    let original = stored::open(core, &record, &setup, Restart::Inspect)?;
    let session = core.clone_session(original)??;
    let mut agent = new_agent(core, session, &mut setup, Attendance::Review)?;
    agent.approved_revision = options.approve;
    finish(agent, options.running.output)
}

pub(crate) fn routine(core: &mut Countersign, named: &Named, fallback: bool) -> Result<ExitCode> {
    let record = Record::read(&store::find(&named.id)?)?;
    let mut setup = set_up(core, record.place.clone())?;
    let original = stored::open(core, &record, &setup, Restart::Inspect)?;
    let session = core.save_routine(original, fallback)??;
    finish(new_agent(core, session, &mut setup, Attendance::PlanOnly)?, named.output)
}

pub(crate) fn go_on(core: &mut Countersign, Stored { id, options }: Stored, purpose: Purpose) -> Result<ExitCode> {
    go_on_in(core, &store::find(&id)?, options, purpose)
}

pub(crate) fn go_on_in(
    core: &mut Countersign,
    folder: &Path,
    options: RunOptions,
    purpose: Purpose,
) -> Result<ExitCode> {
    if RunLocation::read(folder)?.host.is_some() {
        return review::hosted::decide(core, folder, options, purpose);
    }
    with_agent(core, folder, options, purpose, finish)
}

/// Opens one of the terminal's own sessions, does what `purpose` does at once, and gives its agent to `work`.
pub(crate) fn with_agent<T>(
    core: &mut Countersign,
    folder: &Path,
    options: RunOptions,
    purpose: Purpose,
    work: impl FnOnce(Agent, Output) -> Result<T>,
) -> Result<T> {
    let (writer, record) = Writer::open(folder)?;
    let left = stored::as_left(core, &record, Restart::Process)?;
    record.clock_problem().iter().for_each(|problem| say(&format!("warning: {problem}")));
    let mut setup = set_up(core, overridden(&record.place, &options.running))?;
    setup.driving.brief = store::kept(&record.folder, store::BRIEF)?;
    let session = stored::open(core, &record, &setup, Restart::Process)?;
    let mut agent = Agent::new(core, session, &mut setup, writer, Attendance::Review)?;
    let view = agent.core.view(session)?;
    let lost_schedule = left.view.schedule.is_some() && view.schedule.is_none();
    agent.is_tentative = lost_schedule || view.phase != left.view.phase && view.phase == Phase::Proposed;
    agent.approves_later_runs = purpose == Purpose::Approve { later_runs: true };
    agent.approved_revision = options.approve;
    let is_amendment = view.waiting.as_ref().is_some_and(|waiting| waiting.kind == WaitingKind::Amendment);
    match (purpose, view.phase) {
        (Purpose::Approve { .. } | Purpose::Resume, Phase::Proposed) => {}
        (_, Phase::Proposed) if agent.is_tentative => bail!("{} Nothing was changed.", view.message),
        (Purpose::Approve { .. }, Phase::Stale) => bail!("{} Use: countersign resume {}", view.message, view.id),
        (Purpose::Approve { .. }, _) if is_amendment => agent.reviewer().lift_pause(&view)?,
        (Purpose::Approve { .. }, _) => {
            bail!("there is nothing to approve; `countersign show {}` says where it stands", view.id)
        }
        (Purpose::Resume, Phase::Paused | Phase::Stalled) if agent.approved_revision.is_some() => {
            agent.reviewer().lift_pause(&view)?
        }
        (Purpose::Resume, phase) => agent.offers_schedule = phase == Phase::Scheduled && terminal::has_person(),
        (Purpose::Retry, _) => agent.reviewer().retry(&view)?,
        (Purpose::RunNow, _) => agent.reviewer().run_now(&view)?,
        (Purpose::Complete, _) => agent.reviewer().complete(&view)?,
    }
    work(agent, options.running.output)
}

fn here(running: &Running) -> Result<RunLocation> {
    let (flags, conversation) = (running.model.clone(), running.conversation.unwrap_or_default());
    Ok(RunLocation { workspace: files::workspace()?, flags, conversation, ..RunLocation::default() })
}

fn overridden(place: &RunLocation, running: &Running) -> RunLocation {
    let conversation = running.conversation.unwrap_or(place.conversation);
    RunLocation { flags: running.model.clone().over(&place.flags), conversation, ..place.clone() }
}

pub(crate) fn set_up(core: &mut Countersign, place: RunLocation) -> Result<Setup> {
    // A clone or a routine of another program's session is the terminal's own.
    let mut setup = Setup::new(core, RunLocation { host: None, protected: Vec::new(), ..place })?;
    setup.require_named_models()?;
    setup.tools.problems.iter().for_each(|problem| say(problem));
    setup.open_sandbox().iter().for_each(|problem| say(problem));
    Ok(setup)
}

fn start(core: &mut Countersign, request: Request, place: RunLocation, mode: Mode) -> Result<(Session, Setup)> {
    let Request { request, plan: file, brief } = request;
    let plan = file.as_deref().map(|path| files::read_plan(core, path)).transpose()?;
    let request = request.or_else(|| Some(format!("Carry out {}", file?.display()))).unwrap_or_default();
    check_request(&request)?;
    let mut setup = set_up(core, place)?;
    if plan.is_none() {
        setup.require_model()?;
        let brief = brief.map_or_else(|| review::offer_brief(&setup.place.workspace), |path| Ok(Some(path)))?;
        setup.driving.brief = brief.as_deref().map(files::read).transpose()?;
        setup.place.brief = brief.and_then(|brief| crate::exec_plan::brief_link(&brief, &setup.place.workspace));
    }
    let session = setup.start(core, &Opening { mode, ..Opening::of(request) }, None)?;
    if let Some(plan) = plan {
        core.edit(session, plan)??;
    }
    Ok((session, setup))
}

pub(crate) fn check_request(request: &str) -> Result<()> {
    ensure!(!request.trim().is_empty(), "the request is empty; say what you want done");
    ensure!(
        request.len() <= MAX_REQUEST_BYTES,
        "a request may hold 64 KiB, and this has {} bytes; shorten it, or put the details in a file for --brief",
        request.len()
    );
    Ok(())
}

fn new_agent<'a>(
    core: &'a mut Countersign,
    session: Session,
    setup: &'a mut Setup,
    attendance: Attendance,
) -> Result<Agent<'a>> {
    let writer = Writer::create(&core.id(session)?)?;
    Agent::new(core, session, setup, writer, attendance)
}

pub(crate) fn finish(mut agent: Agent, output: Output) -> Result<ExitCode> {
    drive_and_report(&mut agent, output)
}

pub(crate) fn drive_and_report(agent: &mut Agent, output: Output) -> Result<ExitCode> {
    agent.drive()?;
    let view = agent.core.view(agent.session)?;
    let is_planned = view.phase == Phase::Proposed && agent.attendance == Attendance::PlanOnly;
    let has_stopped = agent.core.waits_for(agent.session)? == WaitsFor::Nothing;
    let is_conversation = agent.attendance == Attendance::Conversation;
    let can_be_undone = agent.has_run && changes::say_whole_diff(&agent.edits)?;
    if output.json {
        terminal::print_json(&json::session(agent.core, agent.session, &view, &agent.setup.place)?)?;
    } else if is_conversation && view.phase == Phase::Answered {
        let mut words = StreamedWords::default();
        words.push(&view.message);
        words.finish();
    } else if is_planned {
        let shown = agent.core.table_view(agent.session)?;
        print_drawn(&draw::proposal(agent.core, agent.session, &shown)?)?;
    } else if has_stopped || view.phase == Phase::Scheduled || is_conversation && view.phase == Phase::Failed {
        print_drawn(&draw::outcome(agent.core, agent.session)?)?;
    }
    if can_be_undone {
        let command = if is_conversation { "/undo".to_owned() } else { format!("countersign undo {}", view.id) };
        say(&format!("\nTo put the files back: {command}"));
    }
    if is_planned {
        say(&format!("\nNothing has been done. To review and run it: countersign approve {}", view.id));
    } else if view.phase == Phase::Scheduled {
        due::advice()?.iter().for_each(|advice| say(&format!("\n{advice}")));
    } else if !has_stopped {
        say(&format!("\n{}", agent.farewell()?));
    }
    let can_be_approved =
        view.phase == Phase::Proposed && view.card.as_ref().is_some_and(|card| card.obstacles.is_empty());
    let only_planned = can_be_approved && (is_planned || agent.core.is_plan_only(agent.driver)?);
    let phase = agent.core.phase_under_draft(agent.session)?.filter(|_| agent.has_run).unwrap_or(view.phase);
    Ok(if only_planned || went_well(&view, phase, agent.has_run) {
        ExitCode::SUCCESS
    } else {
        terminal::INCOMPLETE.into()
    })
}

/// `phase` is that of the approved revision, which a draft may hide.
pub(crate) fn went_well(view: &View, phase: Phase, has_run: bool) -> bool {
    let ended = view.schedule.as_ref().filter(|schedule| has_run && !schedule.suspended);
    let last = ended.and_then(|schedule| schedule.results.iter().find(|run| run.outcome != RunOutcome::Missed));
    match phase {
        Phase::Scheduled => last.is_none_or(|run| run.outcome == RunOutcome::Succeeded),
        Phase::Completed => !view.report.as_ref().is_some_and(|report| report.partial),
        phase => phase == Phase::Answered,
    }
}
