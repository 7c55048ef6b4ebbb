//! Answers the panel.

use countersign_core::plan::Plan;
use countersign_core::review::describe_journal;
use countersign_core::{Session, Time};
use countersign_messages::Request;
use countersign_requests::{exports, outline, screen};
use wasm_bindgen::JsValue;

use crate::bridge::{encode, now, phrasebook, time_zone};
use crate::worker::Worker;
use crate::{Error, Result, backup, commands, history, opening, settings};

pub(crate) async fn answer(worker: &Worker, request: Request) -> Result<JsValue> {
    match request {
        Request::Examples => {
            encode(&opening::examples().await?.iter().map(|plan| plan.get("title")).collect::<Vec<_>>())
        }
        Request::Ask { request, mode, follows, attachments, tab } => {
            encode(&opening::ask(worker, request, mode, follows, attachments, tab).await?)
        }
        Request::Open { request, source, tab } => encode(&opening::open(worker, request, source, tab).await?),
        Request::Do { session, command, tab } => encode(&commands::carry_out(worker, &session, command, &tab).await?),
        Request::Clone { session } => {
            encode(&opening::derive(worker, &session, |from, id| from.clone_as(id, now())).await?)
        }
        Request::Routine { session, fallback } => {
            encode(&opening::derive(worker, &session, |from, id| from.routine_as(id, fallback, now())).await?)
        }
        Request::Delete { session } => encode(&worker.delete(&session).await?),
        Request::Export { session, format } => {
            encode(&read(worker, &session, |_, plan, now| exports::plan(plan, format, now)).await?)
        }
        Request::ExportLedger { session, run } => {
            encode(&read_run(worker, &session, run, |session, plan, _| exports::ledger(session, plan)).await?)
        }
        Request::ExportTable { session, run } => {
            let table = |session: &Session, plan: &Plan, now| exports::table(session, plan, &phrasebook(), now);
            encode(&read_run(worker, &session, run, table).await?)
        }
        Request::PastRun { session, number } => {
            let latest = read(worker, &session, |session, _, _| Ok(session.runs_ended())).await?;
            let past =
                read_run(worker, &session, Some(number), |run, _, now| Ok(screen::past(run, &phrasebook(), now)));
            encode(&(past.await?, latest))
        }
        Request::Rows { session, run, from, count } => {
            encode(&read_run(worker, &session, run, |session, _, _| Ok(session.shown_rows(from, count))).await?)
        }
        Request::Outline { session } => {
            let form = |session: &Session, plan: &Plan, now| {
                Ok(outline::of(plan, &session.environment().tools, &phrasebook(), &time_zone(), now))
            };
            encode(&read(worker, &session, form).await?)
        }
        Request::PreviewSchedule(form) => encode(&screen::schedule_preview(&form, &phrasebook(), now())?),
        Request::Revision { session, number } => {
            let past = |session: &Session, _: &Plan, now| screen::past_revision(session, number, &phrasebook(), now);
            encode(&read(worker, &session, past).await?)
        }
        Request::Journal { session } => {
            let lines = worker.store.journal(&worker.store.record(&session).await?).await?;
            encode(&describe_journal(&lines).map_err(|problem| problem.to_string())?)
        }
        Request::History => encode(&history::rows(worker).await?),
        Request::Schedules => encode(&worker.schedules().await?),
        Request::Settings => encode(&worker.store.settings().await?),
        Request::SaveSettings(chosen) => encode(&worker.save_settings(&chosen).await?),
        Request::MarkAsRead(request) => {
            let mut chosen = worker.store.settings().await?;
            if let Some(mark) = request.as_mark().filter(|mark| !chosen.reads.contains(mark)) {
                chosen.reads.push(mark);
            }
            encode(&worker.save_settings(&chosen).await?)
        }
        Request::ExportAll { with_keys } => encode(&backup::export(&worker.store, with_keys).await?),
        Request::ImportAll { file } => encode(&backup::import(&worker.store, &file).await?),
        Request::Presets => encode(&settings::presets().await?),
        Request::Discover => encode(&settings::discover().await?),
        Request::ListModels(model) => encode(&settings::list_models(&model, None).await?),
        Request::TestModel(model) => encode(&settings::test(&model).await?),
    }
}

/// Looks at a session and its current plan.
async fn read<T>(
    worker: &Worker,
    id: &str,
    look: impl FnOnce(&Session, &Plan, Time) -> Result<T, String>,
) -> Result<T> {
    // Boxed, since an unoptimised build would put a copy on the stack for each request that reads.
    let live = Box::pin(worker.session(id)).await?;
    live.with(|state, now| Ok(look(&state.session, plan_of(&state.session)?, now)?)).await?
}

/// As [`read`], or at the session as the run of its schedule with this number left it.
async fn read_run<T>(
    worker: &Worker,
    id: &str,
    run: Option<u32>,
    look: impl FnOnce(&Session, &Plan, Time) -> Result<T, String>,
) -> Result<T> {
    let Some(number) = run else { return read(worker, id, look).await };
    let environment = read(worker, id, |session, _, _| Ok(session.environment().clone())).await?;
    let session = screen::open_run(Box::pin(worker.store.load_run(id, number)).await?, environment, now())?;
    Ok(look(&session, plan_of(&session)?, now())?)
}

fn plan_of(session: &Session) -> Result<&Plan> {
    session.plan().ok_or_else(|| Error::new("error_no_plan"))
}
