//! Acts on what the person did to a session. Its input comes from the panel alone.

use std::collections::BTreeMap;

use countersign_core::{Phase, Time};
use countersign_messages::{Command, Settings, Start, Tab};
use countersign_requests::commands::{self, Person};

use crate::live::State;
use crate::worker::Worker;
use crate::{Error, Result, bridge, choose_tab, settings};

/// The browser does not tell an extension who is using it.
const PERSON: &str = "the browser's user";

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
            return Err(Error::with("error_model_gone", &[&format!("{model:?}")]));
        }
        state.configure(settings, Some(model), now)?;
    }
    if let Command::Approve { start, .. } = &command {
        state.driver.set_start(match start {
            Start::Kept => countersign_driver::Start::Kept,
            Start::Compacted => countersign_driver::Start::Compacted,
            Start::Fresh => countersign_driver::Start::Fresh,
        });
    }
    let person = Person { by: PERSON.to_owned(), files: BTreeMap::new(), zone: bridge::time_zone() };
    Ok(commands::apply(&mut state.session, Some(&mut state.driver), command, person, now)?)
}
