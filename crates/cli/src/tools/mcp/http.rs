//! MCP's streamable HTTP, on the client that model calls already use.

use std::collections::HashMap;
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use futures::StreamExt;
use futures::stream::BoxStream;
use rmcp::model::{ClientJsonRpcMessage, ClientRequest, JsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::streamable_http_client::{
    SseError, StreamableHttpClient, StreamableHttpClientTransport, StreamableHttpClientTransportConfig,
    StreamableHttpError, StreamableHttpPostResponse,
};
use sse_stream::{Sse, SseStream};
use ureq::Body;
use ureq::http::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, WWW_AUTHENTICATE};
use ureq::http::{HeaderName, HeaderValue, Method, Request, Response, StatusCode};

use super::failure::{self, Failure, FailureKind};
use super::oauth::Tokens;
use super::secrets::Secrets;
use super::waiting::on_thread;
use crate::settings::{ServerSettings, expand};

static SESSION: HeaderName = HeaderName::from_static("mcp-session-id");
const MAX_BODY_BYTES: u64 = 16 << 20;
const MAX_ERROR_BYTES: u64 = 1 << 20;

type Headers = HashMap<HeaderName, HeaderValue>;
type Exchanged<T> = Result<T, StreamableHttpError<Failure>>;
type Events = BoxStream<'static, Result<Sse, SseError>>;

#[derive(Clone)]
pub(super) struct Client {
    agent: ureq::Agent,
    url: String,
    headers: Headers,
    /// `None` if its settings give an `Authorization` header instead.
    tokens: Option<Tokens>,
    has_session: Arc<AtomicBool>,
}

impl Client {
    pub(super) fn new(name: &str, settings: &ServerSettings, workspace: &Path, secrets: &Secrets) -> Result<Self> {
        let header = |(name, value): (&String, &String)| {
            let value = HeaderValue::try_from(expand(value, workspace)?).ok();
            HeaderName::try_from(name).ok().zip(value).with_context(|| format!("{name:?} is not a valid header"))
        };
        let headers = settings.headers.iter().map(header).collect::<Result<_>>()?;
        let url = expand(settings.url.as_deref().unwrap_or_default(), workspace)?;
        let tokens = settings.can_sign_in().then(|| Tokens::new(name, &url, secrets));
        // The agent follows no redirect, which would take the headers' secrets elsewhere.
        Ok(Self { agent: countersign_host::http_agent(&url), url, headers, tokens, has_session: Arc::default() })
    }

    pub(super) fn transport(&self) -> StreamableHttpClientTransport<Self> {
        let config = StreamableHttpClientTransportConfig::with_uri(self.url.as_str());
        StreamableHttpClientTransport::with_client(self.clone(), config.custom_headers(self.headers.clone()))
    }

    pub(super) fn has_session(&self) -> bool {
        self.has_session.load(Ordering::SeqCst)
    }

    /// The `WWW-Authenticate` header, if the server turns away a request that has no token.
    pub(super) async fn challenge(&self) -> Result<Option<String>, Failure> {
        let ping = br#"{"jsonrpc":"2.0","id":0,"method":"ping"}"#.to_vec();
        let response = self.send(Method::POST, self.headers.clone(), None, ping).await?;
        let challenge = header(&response, &WWW_AUTHENTICATE).unwrap_or_default();
        Ok((response.status() == StatusCode::UNAUTHORIZED).then_some(challenge))
    }

    async fn send(
        &self,
        method: Method,
        headers: Headers,
        token: Option<&str>,
        body: Vec<u8>,
    ) -> Result<Response<Body>, Failure> {
        let mut request = Request::builder().method(method).uri(&self.url);
        request =
            request.header(ACCEPT, "application/json, text/event-stream").header(CONTENT_TYPE, "application/json");
        request =
            token.into_iter().fold(request, |so_far, token| so_far.header(AUTHORIZATION, format!("Bearer {token}")));
        request = headers.into_iter().fold(request, |so_far, (name, value)| so_far.header(name, value));
        let request =
            request.body(body).map_err(|error| FailureKind::NotSent.because(format!("{error}; check its url")))?;
        let agent = self.agent.clone();
        on_thread(move || agent.run(request)).await?.map_err(|error| {
            let is_refused = matches!(&error, ureq::Error::Io(cause) if cause.kind() == ErrorKind::ConnectionRefused);
            if is_refused || matches!(error, ureq::Error::HostNotFound) {
                FailureKind::NotSent
                    .because(format!("it cannot be reached ({error}); check its url, and that it is running"))
            } else {
                FailureKind::Unknown.because(format!("the connection to it failed: {error}"))
            }
        })
    }

    /// The token to send, renewed if it is due or is the one that the server has `rejected`.
    async fn token(&self, rejected: Option<String>) -> Result<Option<String>, Failure> {
        let Some(tokens) = self.tokens.clone() else { return Ok(None) };
        let token = on_thread(move || tokens.fresh(rejected.as_deref())).await.flatten();
        token.map_err(|error| FailureKind::NotSent.because(format!("{error:#}")))
    }

    /// `None` if the session has expired, and the client library may open another and send the message again.
    async fn post(
        &self,
        message: &ClientJsonRpcMessage,
        headers: Headers,
    ) -> Result<Option<StreamableHttpPostResponse>, Failure> {
        // Whatever the status, a server may have acted on a call before it answered.
        let may_repeat = !matches!(message, JsonRpcMessage::Request(sent) if matches!(sent.request, ClientRequest::CallToolRequest(_)));
        let body = serde_json::to_vec(message).map_err(|error| FailureKind::NotSent.because(error.to_string()))?;
        let token = self.token(None).await?;
        let mut response = self.send(Method::POST, headers.clone(), token.as_deref(), body.clone()).await?;
        if response.status() == StatusCode::UNAUTHORIZED && token.is_some() {
            match self.token(token.clone()).await {
                Ok(renewed) if renewed == token || renewed.is_none() => {}
                Ok(renewed) if may_repeat => {
                    response = self.send(Method::POST, headers.clone(), renewed.as_deref(), body).await?;
                }
                Ok(_) => {
                    return Err(refusal(response, "its sign-in is now renewed, but the call was not sent again").await);
                }
                Err(failure) => return Err(refusal(response, &failure.text).await),
            }
        }
        let advice = match (response.status().as_u16(), &self.tokens) {
            (200..300, _) => return self.answer(message, response).await.map(Some),
            (404, _) if headers.contains_key(&SESSION) && may_repeat => return Ok(None),
            (404, _) if headers.contains_key(&SESSION) => {
                "its session has ended, and the call was not sent again".into()
            }
            (401, Some(tokens)) => tokens.advice_when_unknown(),
            (403, Some(tokens)) => {
                tokens.advice_when_forbidden(&header(&response, &WWW_AUTHENTICATE).unwrap_or_default())
            }
            (401 | 403, None) => "check its headers".into(),
            (300..=399, _) => "redirects are not followed, so check its url".into(),
            (404 | 405, _) => "check its url".into(),
            _ => String::new(),
        };
        Err(refusal(response, &advice).await)
    }

    async fn answer(
        &self,
        message: &ClientJsonRpcMessage,
        response: Response<Body>,
    ) -> Result<StreamableHttpPostResponse, Failure> {
        let JsonRpcMessage::Request(request) = message else { return Ok(StreamableHttpPostResponse::Accepted) };
        let session = header(&response, &SESSION);
        if matches!(request.request, ClientRequest::InitializeRequest(_)) {
            self.has_session.store(session.is_some(), Ordering::SeqCst);
        }
        if header(&response, &CONTENT_TYPE).is_some_and(|kind| kind.starts_with("text/event-stream")) {
            return Ok(StreamableHttpPostResponse::Sse(events(response.into_body())?, session));
        }
        let status = response.status().as_u16();
        let body = read(response, MAX_BODY_BYTES).await?;
        let mut answer: ServerJsonRpcMessage = serde_json::from_slice(&body).map_err(|error| {
            FailureKind::Unknown.because(format!("it answered {status} with no MCP message ({error}); check its url"))
        })?;
        // The client library passes over an error that names no request.
        if let JsonRpcMessage::Error(error) = &mut answer {
            error.id = Some(request.id.clone());
        }
        Ok(StreamableHttpPostResponse::Json(answer, session))
    }
}

impl StreamableHttpClient for Client {
    type Error = Failure;

    async fn post_message(
        &self,
        _: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        _: Option<String>,
        headers: Headers,
    ) -> Exchanged<StreamableHttpPostResponse> {
        let answer = self.post(&message, with_session(headers, session.as_deref())).await;
        answer.map_err(StreamableHttpError::Client)?.ok_or(StreamableHttpError::SessionExpired)
    }

    async fn delete_session(
        &self,
        _: Arc<str>,
        session: Arc<str>,
        _: Option<String>,
        headers: Headers,
    ) -> Exchanged<()> {
        // The token is not renewed, since the program may end before the new one is stored.
        let token = self.tokens.as_ref().and_then(Tokens::stored);
        let sent = self.send(Method::DELETE, with_session(headers, Some(&session)), token.as_deref(), Vec::new()).await;
        sent.map(drop).map_err(StreamableHttpError::Client)
    }

    /// Nothing that a server sends unasked would be used: the tools are fixed when a session opens.
    async fn get_stream(
        &self,
        _: Arc<str>,
        _: Option<Arc<str>>,
        _: Option<String>,
        _: Option<String>,
        _: Headers,
    ) -> Exchanged<Events> {
        Err(StreamableHttpError::ServerDoesNotSupportSse)
    }
}

fn with_session(mut headers: Headers, session: Option<&str>) -> Headers {
    headers.extend(session.and_then(|id| HeaderValue::try_from(id).ok()).map(|id| (SESSION.clone(), id)));
    headers
}

fn header(response: &Response<Body>, name: &HeaderName) -> Option<String> {
    response.headers().get(name).and_then(|value| value.to_str().ok()).map(str::to_owned)
}

async fn read(response: Response<Body>, limit: u64) -> Result<Vec<u8>, Failure> {
    let body = on_thread(move || response.into_body().with_config().limit(limit).read_to_vec()).await?;
    body.map_err(|error| match error {
        ureq::Error::BodyExceedsLimit(_) => FailureKind::Unknown.because(failure::TOO_LARGE),
        other => FailureKind::Unknown.because(format!("the connection to it failed: {other}")),
    })
}

/// They are passed on as they come, since a server that asks us something holds the stream open until we answer.
fn events(body: Body) -> Result<Events> {
    let (sender, mut chunks) = tokio::sync::mpsc::channel::<io::Result<Cursor<Vec<u8>>>>(16);
    let mut reader = body.into_with_config().limit(MAX_BODY_BYTES).reader();
    std::thread::Builder::new().spawn(move || {
        let mut buffer = vec![0; 16 << 10];
        loop {
            let chunk = match reader.read(&mut buffer) {
                Ok(0) => return,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                read => read.map(|length| Cursor::new(buffer.get(..length).unwrap_or_default().to_vec())),
            };
            let has_failed = chunk.is_err();
            if sender.blocking_send(chunk).is_err() || has_failed {
                return;
            }
        }
    })?;
    Ok(SseStream::from_bytes_stream(futures::stream::poll_fn(move |context| chunks.poll_recv(context))).boxed())
}

/// The status, what to do about it, and the server's own words.
async fn refusal(response: Response<Body>, advice: &str) -> Failure {
    let status = response.status().as_u16();
    let body = read(response, MAX_ERROR_BYTES).await.unwrap_or_default();
    let said = match serde_json::from_slice::<ServerJsonRpcMessage>(&body) {
        Ok(JsonRpcMessage::Error(answer)) => Some(Failure::from(answer.error)),
        _ => failure::message_in(&body).map(|message| FailureKind::Refused.because(format!("it said: {message}"))),
    };
    let kind = match status {
        401 | 403 => FailureKind::Denied,
        // A gateway may give up while the server behind it goes on, and 303 can follow a request that took effect.
        ..=399 | 408 | 500.. => FailureKind::Unknown,
        _ => said.as_ref().map_or(FailureKind::Refused, |said| said.kind),
    };
    let parts = [format!("it answered {status}"), advice.to_owned(), said.map(|said| said.text).unwrap_or_default()];
    kind.because(parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("; "))
}
