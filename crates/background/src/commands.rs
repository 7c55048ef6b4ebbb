//! The only place that builds a human command for an open session. Its input comes from the panel alone.

use std::collections::BTreeMap;

use countersign_core::plan::Plan;
use countersign_core::{HumanCommand, Session, Time};
use countersign_driver::Errand;
use countersign_formats::Imported;
use countersign_messages::{Command, Tab};

use crate::live::State;
use crate::worker::Worker;
use crate::{Result, bridge, outline};

/// The browser does not tell an extension who is using it.
const PERSON: &str = "the browser's user";
const MAX_WORDS_BYTES: usize = 64 << 10;

pub(crate) async fn carry_out(worker: &Worker, session: &str, command: Command, showing: &Tab) -> Result<()> {
    let live = worker.session(session).await?;
    let opens_lease = matches!(command, Command::Approve { .. } | Command::Resume | Command::Retry);
    // A run keeps its tab. One that has none, or whose tab was closed, takes the one that the person is looking at.
    if opens_lease || matches!(command, Command::AskForChanges(_) | Command::Answer(_) | Command::TryAgain) {
        let tab = match live.tab() {
            Some(tab) if bridge::tab_exists(tab).await.is_truthy() => tab,
            _ => showing.id,
        };
        worker.require_free(tab, Some(session)).await?;
        live.bind(Some(tab)).await?;
    }
    // A refusal can record something too, such as that the approval is void.
    let result = live.change(|state, now| apply(state, command, now).inspect(|()| state.interrupt())).await?;
    live.wake();
    result
}

fn apply(State { session, driver, .. }: &mut State, command: Command, now: Time) -> Result<()> {
    let by = PERSON.to_owned();
    let command = match command {
        Command::TryAgain => return driver.start(Errand::TryAgain, session),
        Command::Critique => return driver.start(Errand::Critique, session),
        Command::Scope => return driver.start(Errand::Scope, session),
        Command::Approve { revision } => HumanCommand::Approve { revision, by, files: BTreeMap::new() },
        Command::EditOutline(form) => {
            let plan = outline::apply(&form, edited_from(session, &form.revision)?)?;
            HumanCommand::Edit { plan: plan.into(), notes: Vec::new() }
        }
        Command::EditText { revision, text } => {
            edited_from(session, &revision).and_then(|_| import(text.as_bytes())).map(proposal)?
        }
        Command::AskForChanges(feedback) => HumanCommand::AskForChanges { feedback: words(feedback)? },
        Command::Answer(answers) => {
            HumanCommand::Answer { answers: answers.into_iter().map(words).collect::<Result<_>>()? }
        }
        Command::Reject(feedback) => HumanCommand::Reject { feedback: words(feedback)? },
        Command::Cancel => HumanCommand::Cancel,
        Command::Pause => HumanCommand::Pause,
        Command::Resume => HumanCommand::Resume { by },
        Command::Retry => HumanCommand::Retry { by },
        Command::Allow { question } => HumanCommand::Allow { question, by },
        Command::Decline { question } => HumanCommand::Decline { question },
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
