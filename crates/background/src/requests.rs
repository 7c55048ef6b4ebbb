//! Answers the panel.

use countersign_core::plan::Plan;
use countersign_core::review::{Card, describe_journal, diff};
use countersign_core::{Opening, Session, Time};
use countersign_formats as formats;
use countersign_messages::{Export, Format, PastRevision, Request, Source, Tab};
use serde_json::Value;
use wasm_bindgen::JsValue;

use crate::bridge::{encode, now, packaged, phrasebook};
use crate::commands::{self, import, proposal, words};
use crate::worker::Worker;
use crate::{Result, outline, settings};

const EXAMPLES: &str = "examples.json";
const NAME_WORDS: usize = 8;

pub(crate) async fn answer(worker: &Worker, request: Request) -> Result<JsValue> {
    match request {
        Request::Examples => {
            let examples: Vec<Value> = packaged(EXAMPLES).await?;
            encode(&examples.iter().map(|plan| plan.get("title")).collect::<Vec<_>>())
        }
        Request::Ask { request, tab } => encode(&ask(worker, words(request)?, tab).await?),
        Request::Open { request, source, tab } => encode(&open(worker, words(request)?, source, tab).await?),
        Request::Do { session, command, tab } => encode(&commands::carry_out(worker, &session, command, &tab).await?),
        Request::Clone { session } => {
            let original = read(worker, &session, |session, _, _| Ok(session.clone())).await?;
            encode(&worker.start(None, |id, _| original.clone_as(id, now()).map_err(|refusal| refusal.message)).await?)
        }
        Request::Export { session, format } => {
            encode(&read(worker, &session, |_, plan, now| export(plan, format, now)).await?)
        }
        Request::Outline { session } => encode(
            &read(worker, &session, |session, plan, now| Ok(outline::of(plan, &session.environment().tools, now)))
                .await?,
        ),
        Request::Revision { session, number } => {
            encode(&read(worker, &session, |session, plan, now| past_revision(session, number, plan, now)).await?)
        }
        Request::Journal { session } => {
            encode(&describe_journal(&worker.store.load(&session).await?.lines).map_err(|problem| problem.to_string())?)
        }
        Request::History => encode(&worker.store.summaries().await?),
        Request::Settings => encode(&worker.store.settings().await?),
        Request::SaveSettings(chosen) => encode(&worker.save_settings(&chosen).await?),
        Request::Presets => encode(&settings::presets().await?),
        Request::Discover => encode(&settings::discover().await?),
        Request::ListModels(model) => encode(&settings::list_models(&model, None).await?),
    }
}

async fn ask(worker: &Worker, request: String, tab: Tab) -> Result<String> {
    let chosen = worker.store.settings().await?;
    if chosen.model.is_none() && chosen.planner.is_none() {
        return Err(
            "A request needs a model, and none is set. Set one in Settings, or try an example, which needs none."
                .to_owned(),
        );
    }
    worker.require_free(tab.id, None).await?;
    let opening = |id| Opening { id, request, page: Some(tab.url), cloned_from: None };
    worker.start(Some(tab.id), |id, environment| Ok(Session::start(opening(id), environment, now()))).await
}

/// The session has no tab until the person approves.
async fn open(worker: &Worker, request: String, source: Source, tab: Tab) -> Result<String> {
    let bytes = match source {
        Source::File(bytes) => bytes,
        Source::Text(text) => text.into_bytes(),
        Source::Example(at) => {
            packaged::<Vec<Value>>(EXAMPLES).await?.get(at).ok_or("There is no such example.")?.to_string().into_bytes()
        }
    };
    let command = proposal(import(&bytes)?);
    let make = |id, environment| {
        let mut session =
            Session::start(Opening { id, request, page: Some(tab.url), cloned_from: None }, environment, now());
        session.human(command, now()).map(|()| session).map_err(|refusal| refusal.message)
    };
    worker.start(None, make).await
}

/// Looks at a session and its current plan.
async fn read<T>(worker: &Worker, id: &str, look: impl FnOnce(&Session, &Plan, Time) -> Result<T>) -> Result<T> {
    let live = worker.session(id).await?;
    live.with(|state, now| look(&state.session, state.session.plan().ok_or("This session has no plan yet.")?, now))
        .await?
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
    let title = plan.title.to_lowercase();
    let words = title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let name = std::iter::once("plan").chain(words.take(NAME_WORDS)).collect::<Vec<_>>().join("-");
    let file_name = format!("{name}.{}", if text.starts_with('{') { "json" } else { "md" });
    Ok(Export { revision: plan.revision(), file_name, text, warnings })
}
