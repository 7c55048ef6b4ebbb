//! The only place that builds a human command for an open session. Its input comes from the panel alone.

use std::collections::BTreeMap;

use countersign_core::plan::Plan;
use countersign_core::{HumanCommand, Phase, Session, Time};
use countersign_driver::Errand;
use countersign_formats::Imported;
use countersign_messages::{Command, Comment, Settings, Start, Tab};

use crate::live::State;
use crate::worker::Worker;
use crate::{Result, choose_tab, outline, settings};

/// The browser does not tell an extension who is using it.
const PERSON: &str = "the browser's user";
const MAX_WORDS_BYTES: usize = 64 << 10;

pub(crate) async fn carry_out(worker: &Worker, session: &str, command: Command, showing: &Tab) -> Result<()> {
    let live = worker.session(session).await?;
    let scheduled = live.with(|state, _| state.session.plan().is_some_and(|plan| plan.schedule.is_some())).await?;
    // A run that holds its lease has its tab, and one that is scheduled opens its own.
    let needs_tab = !scheduled && !matches!(live.phase(), Some(Phase::Running | Phase::Waiting));
    match command {
        Command::Approve { .. } | Command::Resume | Command::Retry if needs_tab => {
            choose_tab::for_running(worker, &live, showing).await?;
        }
        Command::AskForChanges { .. } | Command::Answer(_) | Command::TryAgain => {
            choose_tab::for_planning(worker, &live, showing).await?;
        }
        _ => {}
    }
    let settings = worker.store.settings().await?;
    // A refusal can record something too, such as that the approval is void.
    let result =
        live.change(|state, now| apply(state, command, &settings, now).inspect(|()| state.interrupt())).await?;
    live.wake();
    result
}

fn apply(state: &mut State, command: Command, settings: &Settings, now: Time) -> Result<()> {
    if let Command::Approve { model: Some(model), .. } = &command {
        if !settings::model_names(settings).contains(model) {
            return Err(format!("The model {model:?} is no longer set. Choose another."));
        }
        state.configure(settings, Some(model), now)?;
    }
    let (State { session, driver, .. }, by) = (state, PERSON.to_owned());
    let command = match command {
        Command::TryAgain => return driver.start(Errand::TryAgain, session),
        Command::Critique => return driver.start(Errand::Critique, session),
        Command::Scope => return driver.start(Errand::Scope, session),
        Command::Approve { revision, start, edits, .. } => {
            driver.set_start(match start {
                Start::Kept => countersign_driver::Start::Kept,
                Start::Compacted => countersign_driver::Start::Compacted,
                Start::Fresh => countersign_driver::Start::Fresh,
            });
            HumanCommand::ApproveEdited { revision, by, files: BTreeMap::new(), edits }
        }
        Command::ApproveForLaterRuns { revision, edits } => {
            HumanCommand::ApproveForLaterRuns { revision, by, files: BTreeMap::new(), edits }
        }
        Command::EditOutline(form) => {
            let plan = outline::apply(&form, edited_from(session, &form.revision)?)?;
            HumanCommand::Edit { plan: plan.into(), notes: Vec::new() }
        }
        Command::EditText { revision, text } => {
            edited_from(session, &revision).and_then(|_| import(text.as_bytes())).map(proposal)?
        }
        Command::AskForChanges { feedback, comments } => {
            let on_steps = comments.iter().filter(|comment| !comment.text.trim().is_empty());
            let on_steps = on_steps.map(|Comment { step, text }| format!("\nOn step {step:?}: {}", text.trim()));
            HumanCommand::AskForChanges { feedback: words(on_steps.fold(feedback, |all, one| all + &one))? }
        }
        Command::Answer(answers) => {
            HumanCommand::Answer { answers: answers.into_iter().map(words).collect::<Result<_>>()? }
        }
        Command::Reject(feedback) => HumanCommand::Reject { feedback: words(feedback)? },
        Command::Cancel => HumanCommand::Cancel,
        Command::Pause => HumanCommand::Pause,
        Command::Resume => HumanCommand::Resume { by },
        Command::Retry => HumanCommand::Retry { by },
        Command::ReviewAgain => HumanCommand::ReviewAgain,
        Command::RunNow => HumanCommand::RunNow { by },
        Command::StopRun => HumanCommand::StopRun,
        Command::Allow { question } => HumanCommand::Allow { question, by },
        Command::ConfirmValues { question, edits } => HumanCommand::ConfirmValues { question, by, edits },
        Command::Decline { question } => HumanCommand::Decline { question },
        Command::Vouch { step } => HumanCommand::ConfirmStep { step, by },
    };
    session.human(command, now).map_err(|refusal| refusal.message)
}

fn edited_from<'a>(session: &'a Session, revision: &str) -> Result<&'a Plan> {
    let current = session.plan().filter(|plan| plan.revision() == revision);
    current.ok_or_else(|| {
        "The plan has changed since you began this edit. Discard it, and edit the new revision.".to_owned()
    })
}

pub(crate) fn import(bytes: &[u8]) -> Result<Imported> {
    countersign_formats::import(bytes)
        .map_err(|error| format!("That cannot be read as a plan. Mend it, and try again.\n{error}"))
}

pub(crate) fn proposal(Imported { plan, notes }: Imported) -> HumanCommand {
    HumanCommand::Edit { plan: plan.into(), notes }
}

/// Something that the person typed.
pub(crate) fn words(text: String) -> Result<String> {
    if text.len() > MAX_WORDS_BYTES {
        return Err(format!(
            "A message may hold 64 KiB, and this has {} bytes. Shorten it, or open it as a plan.",
            text.len()
        ));
    }
    Ok(text.trim().to_owned())
}
