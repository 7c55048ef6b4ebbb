//! One request to a model server, read part by part.

use js_sys::{Promise, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortController, Headers, ReadableStreamDefaultReader, RequestCredentials, RequestInit, RequestRedirect,
};

use countersign_models::{HttpRequest, Response};

use crate::bridge::{describe, scope};
use crate::{Error, Result};

/// The most that is read of a response that is not streamed on.
const MAX_WHOLE_BYTES: usize = 8 << 20;

/// Dropping it closes the connection.
pub(crate) struct Fetch<'a> {
    request: &'a HttpRequest,
    abort: AbortController,
    stage: Stage,
}

enum Stage {
    Unsent,
    Reading(Option<ReadableStreamDefaultReader>),
    Over,
}

enum Failure {
    TimedOut,
    Thrown(JsValue),
}

impl From<JsValue> for Failure {
    fn from(error: JsValue) -> Self {
        Self::Thrown(error)
    }
}

impl<'a> Fetch<'a> {
    pub(crate) fn new(request: &'a HttpRequest, abort: AbortController) -> Self {
        Self { request, abort, stage: Stage::Unsent }
    }

    pub(crate) async fn next_part(&mut self) -> Option<Response> {
        let part = match std::mem::replace(&mut self.stage, Stage::Over) {
            Stage::Unsent => self.head().await,
            Stage::Reading(Some(reader)) => self.chunk(reader).await,
            Stage::Reading(None) => Ok(Response::End),
            Stage::Over => return None,
        };
        Some(part.unwrap_or_else(|failure| match failure {
            Failure::TimedOut => Response::TimedOut,
            Failure::Thrown(error) => Response::Unreachable(describe(error).for_model()),
        }))
    }

    async fn head(&mut self) -> Result<Response, Failure> {
        let (init, headers) = (RequestInit::new(), Headers::new()?);
        for (name, value) in &self.request.headers {
            headers.append(name, value)?;
        }
        init.set_method(&self.request.method);
        init.set_headers(&headers);
        if !self.request.body.is_empty() {
            init.set_body(&self.request.body.as_str().into());
        }
        init.set_credentials(RequestCredentials::Omit);
        // A redirect could carry the key to another server.
        init.set_redirect(RequestRedirect::Error);
        init.set_signal(Some(&self.abort.signal()));
        let response: web_sys::Response =
            self.in_time(scope().fetch_with_str_and_init(&self.request.url, &init)).await?.unchecked_into();
        let head = Response::Head { status: response.status(), retry_after: response.headers().get("retry-after")? };
        self.stage = Stage::Reading(response.body().map(|body| body.get_reader().unchecked_into()));
        Ok(head)
    }

    async fn chunk(&mut self, reader: ReadableStreamDefaultReader) -> Result<Response, Failure> {
        let read = self.in_time(reader.read()).await?;
        let Ok(bytes) = Reflect::get(&read, &"value".into())?.dyn_into::<Uint8Array>() else {
            return Ok(Response::End);
        };
        self.stage = Stage::Reading(Some(reader));
        Ok(Response::Chunk(bytes.to_vec()))
    }

    async fn in_time(&self, work: Promise) -> Result<JsValue, Failure> {
        let milliseconds = i32::try_from(self.request.timeout_seconds.saturating_mul(1000)).unwrap_or(i32::MAX);
        let mut timer = Ok(0);
        let late = Promise::new(&mut |_, reject| {
            timer =
                scope().set_timeout_with_callback_and_timeout_and_arguments_1(&reject, milliseconds, &JsValue::NULL);
        });
        let timer = timer?;
        let result = JsFuture::from(Promise::race(&js_sys::Array::of2(&work, &late))).await;
        scope().clear_timeout_with_handle(timer);
        // Only the timer rejects with null.
        result.map_err(|error| if error.is_null() { Failure::TimedOut } else { Failure::Thrown(error) })
    }
}

impl Drop for Fetch<'_> {
    fn drop(&mut self) {
        self.abort.abort();
    }
}

/// The status and the body.
pub(crate) async fn fetch_whole(request: &HttpRequest) -> Result<(u16, Vec<u8>)> {
    let mut fetch = Fetch::new(request, AbortController::new().map_err(describe)?);
    let (mut found, mut body) = (0, Vec::new());
    while let Some(part) = fetch.next_part().await {
        match part {
            Response::Head { status, .. } => found = status,
            Response::Chunk(bytes) if body.len() + bytes.len() > MAX_WHOLE_BYTES => {
                return Err(Error::with("error_server_too_much", &[&(MAX_WHOLE_BYTES >> 20)]));
            }
            Response::Chunk(bytes) => body.extend(bytes),
            Response::End => {}
            Response::Unreachable(why) => return Err(Error::with("error_server_unreachable", &[&why])),
            Response::TimedOut => return Err(Error::new("error_server_silent")),
        }
    }
    Ok((found, body))
}
