//! Answers the panel.

use countersign_core::plan::Plan;
use countersign_core::review::{Card, describe_journal, diff};
use countersign_core::{Restart, Session, Time};
use countersign_formats as formats;
use countersign_messages::{Export, Format, PastRevision, Request, Screen};
use wasm_bindgen::JsValue;

use crate::bridge::{encode, now, phrasebook};
use crate::live::view_for_panel;
use crate::worker::Worker;
use crate::{Result, backup, commands, history, opening, outline, settings};

const NAME_WORDS: usize = 8;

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
            encode(&read(worker, &session, |_, plan, now| export(plan, format, now)).await?)
        }
        Request::ExportLedger { session, run } => {
            encode(&read_run(worker, &session, run, |session, plan, _| export_ledger(session, plan)).await?)
        }
        Request::ExportTable { session, run } => encode(&read_run(worker, &session, run, export_table).await?),
        Request::PastRun { session, number } => {
            let latest = read(worker, &session, |session, _, _| Ok(session.runs_ended())).await?;
            let view = read_run(worker, &session, Some(number), |run, _, now| Ok(view_for_panel(run, now))).await?;
            encode(&(Screen { view, ..Screen::default() }, latest))
        }
        Request::Rows { session, run, from, count } => {
            encode(&read_run(worker, &session, run, |session, _, _| Ok(session.shown_rows(from, count))).await?)
        }
        Request::Outline { session } => encode(
            &read(worker, &session, |session, plan, now| Ok(outline::of(plan, &session.environment().tools, now)))
                .await?,
        ),
        Request::PreviewSchedule(form) => {
            let words = form.read()?.map(|found| found.preview(&phrasebook(&Default::default()), now()));
            encode(
                &words
                    .transpose()
                    .map_err(|problem| countersign_messages::cannot_be_scheduled(problem.message))?
                    .unwrap_or_default(),
            )
        }
        Request::Revision { session, number } => {
            encode(&read(worker, &session, |session, plan, now| past_revision(session, number, plan, now)).await?)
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
            chosen.reads.extend(request.as_mark().filter(|mark| !chosen.reads.contains(mark)));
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
async fn read<T>(worker: &Worker, id: &str, look: impl FnOnce(&Session, &Plan, Time) -> Result<T>) -> Result<T> {
    // Boxed, since an unoptimised build would put a copy on the stack for each request that reads.
    let live = Box::pin(worker.session(id)).await?;
    live.with(|state, now| look(&state.session, state.session.plan().ok_or("This session has no plan yet.")?, now))
        .await?
}

/// As [`read`], or at the session as the run of its schedule with this number left it.
async fn read_run<T>(
    worker: &Worker,
    id: &str,
    run: Option<u32>,
    look: impl FnOnce(&Session, &Plan, Time) -> Result<T>,
) -> Result<T> {
    let Some(number) = run else { return read(worker, id, look).await };
    let environment = read(worker, id, |session, _, _| Ok(session.environment().clone())).await?;
    let session = Session::open_replayed(
        Box::pin(worker.store.load_run(id, number)).await?,
        environment,
        Restart::Inspect,
        now(),
    )
    .map_err(|problem| format!("That report cannot be shown: {problem}."))?;
    look(&session, session.plan().ok_or("This session has no plan yet.")?, now())
}

fn past_revision(session: &Session, number: usize, current: &Plan, now: Time) -> Result<PastRevision> {
    let plan = session.plan_at(number).ok_or("There is no such revision.")?;
    let tools = &session.environment().tools;
    let book = phrasebook(tools);
    Ok(PastRevision { card: Card::of(plan, tools, &book, now), changes: diff(plan, current, tools, &book) })
}

fn export(plan: &Plan, format: Format, now: Time) -> Result<Export> {
    let format = match format {
        Format::Json => formats::Format::Json,
        Format::Markdown => formats::Format::Markdown,
        Format::WebBrain => formats::Format::WebBrain,
        Format::PiPlanner => formats::Format::PiPlanner,
        Format::Planroom => formats::Format::Planroom,
        Format::ExecPlan => formats::Format::ExecPlan,
    };
    let formats::Exported { text, warnings } = formats::export(plan, format, now).map_err(|error| error.to_string())?;
    let file_name = file_name("plan", plan, if text.starts_with('{') { "json" } else { "md" });
    Ok(Export { revision: plan.revision(), file_name, text, warnings })
}

fn export_ledger(session: &Session, plan: &Plan) -> Result<Export> {
    let text = session.ledger_csv().ok_or("This run keeps no ledger.")?;
    Ok(Export { revision: plan.revision(), file_name: file_name("ledger", plan, "csv"), text, warnings: Vec::new() })
}

fn export_table(session: &Session, plan: &Plan, now: Time) -> Result<Export> {
    let table = session.table(&phrasebook(&session.environment().tools), now).ok_or("This plan has no table.")?;
    let (text, file_name) = (table.to_csv(), file_name("changes", plan, "csv"));
    Ok(Export { revision: plan.revision(), file_name, text, warnings: Vec::new() })
}

fn file_name(kind: &str, plan: &Plan, extension: &str) -> String {
    let title = plan.title.to_lowercase();
    let words = title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    format!("{}.{extension}", std::iter::once(kind).chain(words.take(NAME_WORDS)).collect::<Vec<_>>().join("-"))
}
