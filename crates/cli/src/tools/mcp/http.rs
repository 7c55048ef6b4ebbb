//! MCP's streamable HTTP, on the client that model calls already use.

use std::collections::HashMap;
use std::io::{Error, Read};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use futures::StreamExt;
use futures::stream::BoxStream;
use rmcp::model::ClientJsonRpcMessage;
use rmcp::transport::streamable_http_client::{
    SseError, StreamableHttpClient, StreamableHttpClientTransport, StreamableHttpClientTransportConfig,
    StreamableHttpError, StreamableHttpPostResponse,
};
use sse_stream::{Sse, SseStream};
use ureq::http::{HeaderName, HeaderValue, Method, Request, Response};

use crate::settings::{ServerSettings, expand};

const SESSION_HEADER: &str = "mcp-session-id";
const MAX_BODY_BYTES: u64 = 16 << 20;

type Headers = HashMap<HeaderName, HeaderValue>;
type Exchanged<T> = Result<T, StreamableHttpError<Error>>;

#[derive(Clone)]
pub(super) struct Client(ureq::Agent);

pub(super) fn transport(settings: &ServerSettings, workspace: &Path) -> Result<StreamableHttpClientTransport<Client>> {
    let header = |(name, value): (&String, &String)| {
        let value = HeaderValue::try_from(expand(value, workspace)?).ok();
        HeaderName::try_from(name).ok().zip(value).with_context(|| format!("{name:?} is not a valid header"))
    };
    let headers = settings.headers.iter().map(header).collect::<Result<_>>()?;
    let url = expand(settings.url.as_deref().unwrap_or_default(), workspace)?;
    // A redirect would take the headers' secrets elsewhere.
    let client = ureq::Agent::config_builder().http_status_as_error(false).max_redirects(0);
    let client = Client(client.timeout_connect(Some(Duration::from_secs(30))).build().new_agent());
    let config = StreamableHttpClientTransportConfig::with_uri(url).custom_headers(headers);
    Ok(StreamableHttpClientTransport::with_client(client, config))
}

impl Client {
    /// On a thread, since the client blocks. Nothing waits for that thread once the call is given up.
    async fn send(
        &self,
        method: Method,
        uri: &str,
        session: Option<&str>,
        headers: Headers,
        body: Vec<u8>,
    ) -> Result<Response<Vec<u8>>, Error> {
        let mut request = Request::builder().method(method).uri(uri);
        request =
            request.header("accept", "application/json, text/event-stream").header("content-type", "application/json");
        request = session.into_iter().fold(request, |so_far, id| so_far.header(SESSION_HEADER, id));
        request = headers.into_iter().fold(request, |so_far, (name, value)| so_far.header(name, value));
        let (agent, request) = (self.0.clone(), request.body(body).map_err(Error::other)?);
        let (sender, response) = tokio::sync::oneshot::channel();
        std::thread::spawn(move || sender.send(exchange(&agent, request)).is_ok());
        response.await.map_err(Error::other)?
    }
}

fn exchange(agent: &ureq::Agent, request: Request<Vec<u8>>) -> Result<Response<Vec<u8>>, Error> {
    let (head, mut body) = agent.run(request).map_err(Error::other)?.into_parts();
    let mut bytes = Vec::new();
    body.with_config().limit(MAX_BODY_BYTES).reader().read_to_end(&mut bytes)?;
    Ok(Response::from_parts(head, bytes))
}

impl StreamableHttpClient for Client {
    type Error = Error;

    async fn post_message(
        &self,
        uri: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        _: Option<String>,
        headers: Headers,
    ) -> Exchanged<StreamableHttpPostResponse> {
        let response =
            self.send(Method::POST, &uri, session.as_deref(), headers, serde_json::to_vec(&message)?).await?;
        let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok()).map(str::to_owned);
        let (kind, new_session) = (header("content-type").unwrap_or_default(), header(SESSION_HEADER));
        match response.status().as_u16() {
            404 if session.is_some() => Err(StreamableHttpError::SessionExpired),
            status @ (401 | 403) => Err(Error::other(format!("it answered {status}; check its headers")).into()),
            status @ 300.. => Err(Error::other(format!("it answered {status}; check its url")).into()),
            _ if response.body().is_empty() => Ok(StreamableHttpPostResponse::Accepted),
            202 => Ok(StreamableHttpPostResponse::Accepted),
            _ if kind.starts_with("text/event-stream") => {
                let body = futures::stream::iter([Ok::<_, Error>(std::io::Cursor::new(response.into_body()))]);
                Ok(StreamableHttpPostResponse::Sse(SseStream::from_bytes_stream(body).boxed(), new_session))
            }
            _ => Ok(StreamableHttpPostResponse::Json(serde_json::from_slice(response.body())?, new_session)),
        }
    }

    async fn delete_session(
        &self,
        uri: Arc<str>,
        session: Arc<str>,
        _: Option<String>,
        headers: Headers,
    ) -> Exchanged<()> {
        Ok(self.send(Method::DELETE, &uri, Some(&session), headers, Vec::new()).await.map(drop)?)
    }

    /// Nothing that a server sends unasked would be used: the tools are fixed when a session opens.
    async fn get_stream(
        &self,
        _: Arc<str>,
        _: Option<Arc<str>>,
        _: Option<String>,
        _: Option<String>,
        _: Headers,
    ) -> Exchanged<BoxStream<'static, Result<Sse, SseError>>> {
        Err(StreamableHttpError::ServerDoesNotSupportSse)
    }
}
