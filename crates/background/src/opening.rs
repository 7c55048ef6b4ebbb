//! The ways in which a session starts.

use countersign_core::{Mode, Opening, Refusal, Session};
use countersign_messages::{Attachment, MAX_ATTACHMENT_BYTES, Source, Tab};
use countersign_requests::commands::{import, proposal, words};
use serde_json::Value;

use crate::bridge::{now, packaged};
use crate::worker::Worker;
use crate::{Error, Result};

const PLAN_COMMAND: &str = "/plan";

pub(crate) async fn examples() -> Result<Vec<Value>> {
    packaged("examples.json").await
}

pub(crate) async fn ask(
    worker: &Worker,
    request: String,
    mode: Mode,
    follows: Option<String>,
    attachments: Vec<Attachment>,
    tab: Tab,
) -> Result<String> {
    let request = words(request)?;
    let (request, mode) = match request.split_once(char::is_whitespace).unwrap_or((&request, "")) {
        (PLAN_COMMAND, "") => return Err(Error::with("error_nothing_to_plan", &[&PLAN_COMMAND])),
        (PLAN_COMMAND, rest) => (rest.trim().to_owned(), Mode::Plan),
        _ => (request, mode),
    };
    let chosen = worker.store.settings().await?;
    if chosen.model.is_none() && chosen.planner.is_none() {
        return Err(Error::new("error_no_model"));
    }
    worker.require_free(tab.id, None).await?;
    let earlier = match follows {
        Some(id) => worker.session(&id).await?.with(|state, _| state.session.conversation()).await?,
        None => Vec::new(),
    };
    let opening = Opening {
        request,
        page: Some(tab.url),
        mode,
        earlier,
        attachments: names(&attachments)?,
        ..Opening::default()
    };
    let make = |id, environment| Ok(Session::start(Opening { id, ..opening }, environment, now()));
    worker.start(Some(tab.id), &attachments, make).await
}

/// The session has no tab until the person approves.
pub(crate) async fn open(worker: &Worker, request: String, source: Source, tab: Tab) -> Result<String> {
    let bytes = match source {
        Source::File(bytes) => bytes,
        Source::Text(text) => text.into_bytes(),
        Source::Example(at) => {
            examples().await?.get(at).ok_or(Error::new("error_no_example"))?.to_string().into_bytes()
        }
    };
    let (request, command) = (words(request)?, proposal(import(&bytes)?));
    let make = |id, environment| {
        let mut session =
            Session::start(Opening { id, request, page: Some(tab.url), ..Opening::default() }, environment, now());
        session.human(command, now()).map_err(|refusal| refusal.message)?;
        Ok(session)
    };
    worker.start(None, &[], make).await
}

/// A session that is made from another, and has its files.
pub(crate) async fn derive(
    worker: &Worker,
    from: &str,
    make: impl FnOnce(&Session, String) -> Result<Session, Refusal>,
) -> Result<String> {
    let original = worker.session(from).await?.with(|state, _| state.session.clone()).await?;
    let make = |id, environment| {
        let mut session = make(&original, id).map_err(|refusal| refusal.message)?;
        session.set_environment(environment, now());
        Ok(session)
    };
    worker.start(None, &worker.store.attachments(from).await?, make).await
}

fn names(attachments: &[Attachment]) -> Result<Vec<String>> {
    let bytes: usize = attachments.iter().map(Attachment::size).sum();
    if bytes > MAX_ATTACHMENT_BYTES {
        return Err(Error::with("error_attachments_too_large", &[&(MAX_ATTACHMENT_BYTES >> 20)]));
    }
    let mut names = Vec::new();
    for file in attachments {
        if names.contains(&file.name) {
            return Err(Error::with("error_attachments_same_name", &[&format!("{:?}", file.name)]));
        }
        names.push(file.name.clone());
    }
    Ok(names)
}
