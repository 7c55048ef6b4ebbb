//! The only place that turns the panel's commands into a person's.

use std::collections::BTreeMap;

use countersign_core::plan::Plan;
use countersign_core::{HumanCommand, Session, Time};
use countersign_driver::{Driver, SideTask};
use countersign_formats::Imported;
use countersign_messages::{Command, Comment};

use crate::{Result, outline};

const MAX_WORDS_BYTES: usize = 64 << 10;

pub struct Person {
    /// Their name, for the journal.
    pub by: String,
    /// The present digests of the files that the planner read.
    pub files: BTreeMap<String, String>,
    pub zone: String,
}

/// The model and the start that an approval chooses are left to the host.
pub fn apply(
    session: &mut Session,
    driver: Option<&mut Driver>,
    command: Command,
    person: Person,
    now: Time,
) -> Result<()> {
    let Person { by, files, zone } = person;
    let start = |side_task| driver.ok_or("This agent uses its own model. Ask it there.")?.start(side_task, session);
    let command = match command {
        Command::TryAgain => return start(SideTask::TryAgain),
        Command::Critique => return start(SideTask::Critique),
        Command::Scope => return start(SideTask::Scope),
        Command::Approve { revision, edits, .. } => HumanCommand::ApproveEdited { revision, by, files, edits },
        Command::ApproveForLaterRuns { revision, edits } => {
            HumanCommand::ApproveForLaterRuns { revision, by, files, edits }
        }
        Command::EditOutline(form) => {
            let plan = outline::apply(&form, edited_from(session, &form.revision)?, &zone)?;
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

pub fn import(bytes: &[u8]) -> Result<Imported> {
    countersign_formats::import(bytes)
        .map_err(|error| format!("That cannot be read as a plan. Mend it, and try again.\n{error}"))
}

pub fn proposal(Imported { plan, notes }: Imported) -> HumanCommand {
    HumanCommand::Edit { plan: plan.into(), notes }
}

/// Something that the person typed.
pub fn words(text: String) -> Result<String> {
    if text.len() > MAX_WORDS_BYTES {
        return Err(format!(
            "A message may hold 64 KiB, and this has {} bytes. Shorten it, or open it as a plan.",
            text.len()
        ));
    }
    Ok(text.trim().to_owned())
}
