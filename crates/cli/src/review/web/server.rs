//! The page's HTTP server, on a thread of its own. It admits requests and passes them on, and never sees the session.

use std::convert::Infallible;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use anyhow::{Context, Result};
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{AUTHORIZATION, CONTENT_TYPE, HOST, HeaderName, HeaderValue, ORIGIN};
use hyper::server::conn::http1;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use serde_json::Value;
use tokio::sync::{oneshot, watch};

use super::access::Access;
use super::assets;
use super::presence::Presence;
use crate::interrupt;
use crate::lock::locked;

/// The gate refuses a command that names a folder of this name, so it need not be told the port.
const ROOT: &str = "/.countersign/";
/// Enough for a plan of 1 MiB, with every character escaped.
const MAX_REQUEST_BYTES: usize = 8 << 20;
const MAX_TICKET_BYTES: usize = 256;
/// Well within the time that a browser waits for an answer.
const WATCH_PATIENCE: Duration = Duration::from_secs(20);
const ACCEPT_AGAIN_AFTER: Duration = Duration::from_millis(100);
const HEADERS: [(&str, &str); 7] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; \
         connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("x-frame-options", "DENY"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-store"),
];
/// Commands that do not wait for a tool to finish.
const HALTS: [&str; 3] = ["Pause", "Cancel", "StopRun"];

type Reply = Response<Full<Bytes>>;

/// What the thread that holds the session is asked for.
pub(super) enum Event {
    Ask {
        line: String,
        kind: RequestKind,
        answer: oneshot::Sender<String>,
    },
    /// The page wants screens, and this line asks for one in its language.
    Watch(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RequestKind {
    Look,
    Command,
    Halt,
}

/// What the page is sent when the session changes.
#[derive(Clone, Default)]
pub(super) struct Update {
    /// Counted from 1.
    pub(super) number: u64,
    pub(super) json: Bytes,
}

pub(super) struct Server {
    host: String,
    pub(super) access: Mutex<Access>,
    pub(super) presence: Mutex<Presence>,
    pub(super) updates: watch::Sender<Update>,
    pub(super) unanswered_commands: AtomicUsize,
    events: mpsc::Sender<Event>,
}

/// Counts as the page being open, until the request is answered or its connection closes.
struct Watcher<'a>(&'a Server);

impl Drop for Watcher<'_> {
    fn drop(&mut self) {
        locked(&self.0.presence).leave();
    }
}

pub(super) fn listen() -> Result<(TcpListener, String)> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).context("cannot listen on 127.0.0.1")?;
    let address = format!("http://{}{ROOT}review/", listener.local_addr()?);
    Ok((listener, address))
}

impl Server {
    /// It serves until the program ends.
    pub(super) fn start(listener: TcpListener, access: Access) -> Result<(Arc<Self>, mpsc::Receiver<Event>)> {
        let (events, received) = mpsc::channel();
        let server = Arc::new(Self {
            host: listener.local_addr()?.to_string(),
            access: Mutex::new(access),
            presence: Mutex::default(),
            updates: watch::Sender::default(),
            unanswered_commands: AtomicUsize::new(0),
            events,
        });
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        listener.set_nonblocking(true)?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        let serving = Arc::clone(&server).accept(listener);
        std::thread::Builder::new().spawn(move || runtime.block_on(serving))?;
        Ok((server, received))
    }

    async fn accept(self: Arc<Self>, listener: tokio::net::TcpListener) {
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                tokio::time::sleep(ACCEPT_AGAIN_AFTER).await;
                continue;
            };
            let server = Arc::clone(&self);
            tokio::spawn(async move {
                let service = hyper::service::service_fn(|request| server.respond(request));
                // The timer closes a connection that sends nothing.
                http1::Builder::new().timer(TokioTimer::new()).serve_connection(TokioIo::new(stream), service).await
            });
        }
    }

    async fn respond(&self, request: Request<Incoming>) -> Result<Reply, Infallible> {
        let mut reply = self.route(request).await.unwrap_or_else(|status| {
            let mut refusal = content("text/plain", status.to_string());
            *refusal.status_mut() = status;
            refusal
        });
        let headers = HEADERS.map(|(name, value)| (HeaderName::from_static(name), HeaderValue::from_static(value)));
        reply.headers_mut().extend(headers);
        Ok(reply)
    }

    async fn route(&self, request: Request<Incoming>) -> Result<Reply, StatusCode> {
        let (head, body) = request.into_parts();
        let header = |name| head.headers.get(name).map(HeaderValue::as_bytes);
        // Another name can be made to resolve to this computer, and its pages would then count as our own.
        let is_our_host = header(HOST) == Some(self.host.as_bytes());
        let is_our_origin = header(ORIGIN).map(|origin| origin.strip_prefix(b"http://") == Some(self.host.as_bytes()));
        // A browser names the origin of every POST.
        if !is_our_host || !is_our_origin.unwrap_or(head.method == Method::GET) {
            return Err(StatusCode::FORBIDDEN);
        }
        let path = head.uri.path().strip_prefix(ROOT).ok_or(StatusCode::NOT_FOUND)?;
        match (head.method.as_str(), path) {
            ("GET", _) => assets::find(path).map(|(kind, file)| content(kind, file)).ok_or(StatusCode::NOT_FOUND),
            ("POST", "review/open") => {
                let ticket = text(body, MAX_TICKET_BYTES).await?;
                let key = locked(&self.access).take(ticket.as_bytes()).ok_or(StatusCode::UNAUTHORIZED)?;
                Ok(content("text/plain", key))
            }
            ("POST", "review/ask" | "review/watch") => {
                let key = header(AUTHORIZATION).and_then(|value| value.strip_prefix(b"Bearer "));
                if !key.is_some_and(|key| locked(&self.access).admits(key)) {
                    return Err(StatusCode::UNAUTHORIZED);
                }
                let request = serde_json::from_str(&text(body, MAX_REQUEST_BYTES).await?);
                let request: Value = request.map_err(|_| StatusCode::BAD_REQUEST)?;
                if path == "review/ask" {
                    return self.ask(&request).await;
                }
                let after = head.uri.query().and_then(|query| query.strip_prefix("after=")?.parse().ok());
                self.watch(&request, after.ok_or(StatusCode::BAD_REQUEST)?).await
            }
            _ => Err(StatusCode::NOT_FOUND),
        }
    }

    async fn ask(&self, request: &Value) -> Result<Reply, StatusCode> {
        let kind = match request.pointer("/request/Do/command") {
            Some(Value::String(name)) if HALTS.contains(&name.as_str()) => RequestKind::Halt,
            Some(_) => RequestKind::Command,
            None => RequestKind::Look,
        };
        self.unanswered_commands.fetch_add(usize::from(kind != RequestKind::Look), Ordering::SeqCst);
        if kind == RequestKind::Halt {
            interrupt::set_halted_by_page(true);
        }
        let (answer, answered) = oneshot::channel();
        self.pass_on(Event::Ask { line: request.to_string(), kind, answer })?;
        Ok(content("application/json", answered.await.map_err(|_| StatusCode::GONE)?))
    }

    /// Answers once there is an update later than `after`, or with `null` after a while.
    async fn watch(&self, request: &Value, after: u64) -> Result<Reply, StatusCode> {
        // It is asked again and again, so it must not be a command.
        if request.get("request").and_then(Value::as_str) != Some("Screen") {
            return Err(StatusCode::BAD_REQUEST);
        }
        locked(&self.presence).arrive();
        let _watcher = Watcher(self);
        self.pass_on(Event::Watch(request.to_string()))?;
        let mut updates = self.updates.subscribe();
        let update = tokio::time::timeout(WATCH_PATIENCE, updates.wait_for(|update| update.number > after)).await;
        let json = update.ok().and_then(Result::ok).map(|update| update.json.clone());
        Ok(content("application/json", json.unwrap_or(Bytes::from_static(b"null"))))
    }

    fn pass_on(&self, event: Event) -> Result<(), StatusCode> {
        self.events.send(event).map_err(|_| StatusCode::GONE)
    }
}

async fn text(body: Incoming, most: usize) -> Result<String, StatusCode> {
    let whole = Limited::new(body, most).collect().await.map_err(|_| StatusCode::PAYLOAD_TOO_LARGE)?;
    String::from_utf8(whole.to_bytes().into()).map_err(|_| StatusCode::BAD_REQUEST)
}

fn content(media_type: &'static str, body: impl Into<Bytes>) -> Reply {
    let mut reply = Response::new(Full::new(body.into()));
    reply.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
    reply
}
