//! `countersign run-due`: the runs that standing approvals allow, with nobody there.
//!
//! A run that went well is reported on standard output, and all that needs the person on standard error.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use countersign_host::layout::ViewPart;
use countersign_host::review::{PastRun, Phase, RunOutcome, View};
use countersign_host::sessions::Restart;
use countersign_host::{Countersign, Session};
use serde_json::Value;

use crate::agent::{self, Agent, Attendance};
use crate::arguments::Output;
use crate::interrupt::{self, Cause};
use crate::setup::Setup;
use crate::store::{self, Record, RunLocation, Writer};
use crate::terminal::{self, print, say};
use crate::{clock, draw, files, json, runs, stored};

/// Beside a session's journal: why it last could not run.
const OBSTACLE: &str = "obstacle.txt";
/// So that cron does not mail the same obstacle every minute.
const REPEAT_AFTER: Duration = Duration::from_secs(24 * 60 * 60);
/// A call this recent shows that a timer is set up.
const TIMER_SEEN_WITHIN: Duration = Duration::from_secs(10 * 60);
/// A timer does not get these from the person's shell.
const PLACE_VARIABLES: [&str; 3] = ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"];

/// Together they take longer than a prompt needs to notice that a run is due.
const LOCK_TRIES: usize = 4;
/// Longer than another `run-due` holds a session before it starts the run.
const HELD_UP_MILLISECONDS: i64 = 5 * 60 * 1000;

struct RunNews {
    text: String,
    json: Value,
    went_well: bool,
    goes_to_standard_error: bool,
}

pub(crate) fn run(core: &mut Countersign, output: Output) -> Result<ExitCode> {
    if !terminal::has_person() {
        note_timer().with_context(|| store::unwritable(None))?;
    }
    let (mut changed, mut is_blocked, mut is_incomplete) = (Vec::new(), false, false);
    for folder in store::all()?.into_iter().rev().filter(|folder| store::may_be_due(folder, clock::now())) {
        match attend(core, &folder) {
            Ok(None) => {}
            Ok(Some(news)) => {
                is_incomplete |= !news.went_well;
                if news.goes_to_standard_error {
                    say(&news.text);
                } else if !output.json {
                    print(&news.text)?;
                }
                changed.push(news.json);
            }
            Err(error) => {
                is_blocked = true;
                report_obstacle(&folder, &error);
            }
        }
        if interrupt::pending() == Some(Cause::Signal) {
            break;
        }
    }
    if output.json {
        terminal::print_json(&serde_json::json!({ "sessions": changed }))?;
    }
    Ok(ExitCode::from(if is_blocked { 1 } else { u8::from(is_incomplete) * terminal::INCOMPLETE }))
}

/// How to have schedules run, unless a timer is seen to be doing that.
pub(crate) fn advice() -> Result<Option<String>> {
    if is_younger(&timer_mark()?, TIMER_SEEN_WITHIN) {
        return Ok(None);
    }
    let set = |name: &str| Some(format!("{name}={} ", quoted(&std::env::var(name).ok()?)));
    let variables: String = PLACE_VARIABLES.into_iter().filter_map(set).collect();
    let program = quoted(&std::env::current_exe()?.display().to_string());
    Ok(Some(format!(
        "Scheduled runs start only when something calls `countersign run-due`, and nothing has lately.\n\
         Add this with `crontab -e`, below lines that set PATH and your model's key:\n\n  \
         * * * * * {variables}{program} run-due"
    )))
}

/// Why the last `run-due` could not start the session's run.
pub(crate) fn obstacle(folder: &Path) -> Option<String> {
    let text = std::fs::read_to_string(folder.join(OBSTACLE)).ok();
    text.filter(|_| store::may_be_due(folder, clock::now()))
}

/// `None` if nothing happened. After an error nothing is stored, so the run is still due and the approval stands.
fn attend(core: &mut Countersign, folder: &Path) -> Result<Option<RunNews>> {
    if RunLocation::read(folder).is_ok_and(|place| place.host.is_some()) {
        return Ok(None);
    }
    let Some((mut writer, record)) = take_session(core, folder)? else { return Ok(None) };
    let stored::Opened { session, view: before, .. } = stored::as_left(core, &record, Restart::Inspect)?;
    let phase_before = approved_phase(core, session)?;
    if before.schedule.is_none() {
        return Ok(None);
    }
    // A trial tells whether a run would start, and only then are servers and keys needed.
    let mut session = stored::as_left(core, &record, Restart::Process)?.session;
    let mut notices = Vec::new();
    let starts = core.start_due_run(session)?;
    if starts {
        let mut setup = Setup::new(core, record.place.clone())?;
        let no_sandbox = setup.open_sandbox();
        session = stored::open(core, &record, &setup, Restart::Process)?;
        if approved_phase(core, session)? != Phase::Scheduled {
            let difference = if record.place.confined && !setup.place.confined {
                anyhow!(
                    "it was approved with a sandbox. {}",
                    no_sandbox.as_deref().unwrap_or("The settings turn it off.")
                )
            } else {
                difference(&mut setup, core.approved_model(session)?)
            };
            bail!(
                "{difference:#}\nA timer does not have your shell's variables, so set any that is missing in the crontab \
                 or the unit.\nEach run-due tries again. To approve the plan as things are now: countersign resume {}",
                before.id
            );
        }
        notices.append(&mut setup.tools.problems);
        // The session keeps the model that it was left with, even if this run had no need of it.
        setup.place = RunLocation { confined: setup.place.confined, ..record.place.clone() };
        core.start_due_run(session)?;
        let mut agent = Agent::new(core, session, &mut setup, writer, Attendance::Unattended)?;
        if agent::is_between_runs(before.schedule.as_ref()) {
            agent.edits.forget()?;
        }
        agent.drive()?;
    } else if let Some(problem) = record.clock_problem().filter(|_| phase_before == Phase::Scheduled) {
        bail!(problem);
    } else {
        stored::save(core, session, &mut writer, &record.place)?;
    }
    files::remove(&folder.join(OBSTACLE))?;
    let (after, phase) = (core.view(session)?, approved_phase(core, session)?);
    let ended = newly_ended(&before, &after);
    if !starts && ended.is_empty() && phase == phase_before {
        return Ok(None);
    }
    let went_well =
        runs::went_well(&after, phase, false) && ended.iter().all(|run| run.outcome == RunOutcome::Succeeded);
    let mut text = describe(&after, &ended, &notices);
    if !went_well {
        text += &next_step(core, session, &after.id, phase)?;
    }
    Ok(Some(RunNews {
        text,
        json: json::session(core, session, &after, &record.place)?,
        went_well,
        goes_to_standard_error: !went_well || !notices.is_empty() || ended.iter().any(|run| run.condition_met),
    }))
}

/// `None` if another process is at work on it. One that only waits at a prompt is asked to make way.
fn take_session(core: &mut Countersign, folder: &Path) -> Result<Option<(Writer, Record)>> {
    if let Some(opened) = Writer::try_open(folder)? {
        return Ok(Some(opened));
    }
    let session = stored::as_left(core, &Record::read(folder)?, Restart::Inspect)?.session;
    let due = core.next_due(session)?.filter(|due| *due <= clock::now());
    let Some(due) = due.filter(|_| approved_phase(core, session).is_ok_and(|phase| phase == Phase::Scheduled)) else {
        return Ok(None);
    };
    let request = folder.join(interrupt::RUN_IS_DUE);
    files::replace_private(&request, b"")?;
    let opened = (0..LOCK_TRIES).find_map(|_| Writer::try_open(folder).transpose()).transpose();
    files::remove(&request)?;
    match opened? {
        None if clock::now() - due > HELD_UP_MILLISECONDS => {
            bail!("another countersign has it open, as in an editor; the run starts once you finish there")
        }
        opened => Ok(opened),
    }
}

/// The phase of the approved revision, which a draft of a change does not hold up.
fn approved_phase(core: &mut Countersign, session: Session) -> Result<Phase> {
    let under_draft = core.phase_under_draft(session)?.filter(|phase| *phase != Phase::Running);
    Ok(under_draft.unwrap_or(core.phase(session)?))
}

/// What this process lacks of all that the approval names.
fn difference(setup: &mut Setup, approved: Option<String>) -> anyhow::Error {
    match (approved.filter(|model| Some(model) != setup.place.model.as_ref()), setup.model_problem.take()) {
        (Some(_), Some(problem)) => problem,
        (Some(approved), None) => anyhow!(
            "it was approved for the model {approved}, but the settings here name {}",
            setup.place.model.as_deref().unwrap_or("none")
        ),
        (None, _) if setup.tools.problems.is_empty() => anyhow!("a tool that it grants has changed since the approval"),
        (None, _) => anyhow!(setup.tools.problems.join("\n")),
    }
}

/// Oldest first.
fn newly_ended<'a>(before: &View, after: &'a View) -> Vec<&'a PastRun> {
    let known = before.schedule.as_ref().and_then(|schedule| schedule.results.first());
    let is_new = |run: &&PastRun| known.is_none_or(|known| (known.at, known.outcome) != (run.at, run.outcome));
    let mut runs: Vec<_> = after.schedule.iter().flat_map(|schedule| &schedule.results).take_while(is_new).collect();
    runs.reverse();
    runs
}

fn describe(view: &View, ended: &[&PastRun], notices: &[String]) -> String {
    let title = view.card.as_ref().map_or(&view.request, |card| &card.title);
    let mut lines: Vec<_> = ended.iter().map(|run| draw::past_run(run)).chain(notices.iter().cloned()).collect();
    if ended.iter().all(|run| run.summary != view.message) {
        lines.push(view.message.clone());
    }
    lines.extend(
        view.schedule.as_ref().and_then(|found| found.next).map(|next| format!("Next: {}", clock::local(next))),
    );
    let body: String = lines.iter().flat_map(|text| text.lines()).map(|line| format!("\n  {line}")).collect();
    format!("{}  {:<10} {title}{body}", view.id, draw::state(view))
}

fn next_step(core: &mut Countersign, session: Session, id: &str, phase: Phase) -> Result<String> {
    if matches!(phase, Phase::Scheduled | Phase::Completed) {
        return Ok(match core.runs_ended(session)? {
            0 => String::new(),
            latest => format!("\n  For the report: countersign show {id} --run {latest}"),
        });
    }
    let mut question =
        draw::waiting(&core.session_lines(session, ViewPart::Waiting)?, &core.table_view(session)?.values, &[]);
    if !question.is_empty() {
        question.insert(0, '\n');
    }
    Ok(format!("{question}\n\nNothing more runs until you act: countersign resume {id}"))
}

fn report_obstacle(folder: &Path, error: &anyhow::Error) {
    let (id, mark) = (folder.file_name().unwrap_or_default().display(), folder.join(OBSTACLE));
    let text = format!("{error:#}");
    let was_said = is_younger(&mark, REPEAT_AFTER) && std::fs::read_to_string(&mark).is_ok_and(|said| said == text);
    if was_said && !std::io::stderr().is_terminal() {
        return;
    }
    say(&format!("countersign: {id} did not run: {text}"));
    // If this cannot be written, it is only said more often.
    let _ = files::replace_private(&mark, text.as_bytes());
}

fn note_timer() -> Result<()> {
    files::make_private_folder(&files::data_folder()?)?;
    Ok(std::fs::write(timer_mark()?, clock::utc(clock::now()))?)
}

fn timer_mark() -> Result<PathBuf> {
    Ok(files::data_folder()?.join("last-run-due"))
}

fn is_younger(path: &Path, age: Duration) -> bool {
    path.metadata().and_then(|found| found.modified()).is_ok_and(|time| time.elapsed().is_ok_and(|since| since < age))
}

/// As one word of a crontab's command, where `%` would end the line.
fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''").replace('%', r"'\%'")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_stays_one_word_in_a_crontab() {
        assert_eq!(quoted("/usr/bin/countersign"), "/usr/bin/countersign");
        assert_eq!(quoted("/Ada's 100%"), r"'/Ada'\''s 100'\%''");
    }
}
