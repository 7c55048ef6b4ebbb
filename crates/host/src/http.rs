//! Sends the driver's model requests.

use std::io::Read;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::driving::{Answer, HttpHead, HttpRequest, Response};
use crate::{Countersign, Driver, Error, Session, http_agent};

/// How soon a cancellation is noticed.
const POLL: Duration = Duration::from_millis(100);

impl Countersign {
    /// Does the driver's `call-model`: sends the request, and gives the driver each part of the response, until its
    /// end or until `cancelled` says so. A failure of the network goes to the driver too.
    pub fn call_model(
        &mut self,
        driver: Driver,
        session: Session,
        request: HttpRequest,
        cancelled: impl Fn() -> bool,
    ) -> Result<(), Error> {
        self.call_model_showing(driver, session, request, cancelled, |_| {})
    }

    /// As [`Self::call_model`], passing on the executing model's words as they come.
    pub fn call_model_showing(
        &mut self,
        driver: Driver,
        session: Session,
        request: HttpRequest,
        cancelled: impl Fn() -> bool,
        mut on_words: impl FnMut(&str),
    ) -> Result<(), Error> {
        let patience = Duration::from_secs(request.timeout_seconds.into());
        let parts = in_background(request);
        let mut last_heard = Instant::now();
        while !cancelled() {
            let part = match parts.recv_timeout(POLL) {
                Ok(part) => part,
                Err(RecvTimeoutError::Timeout) if last_heard.elapsed() < patience => continue,
                Err(_) => Response::TimedOut,
            };
            last_heard = Instant::now();
            let is_last = !matches!(part, Response::Head(_) | Response::Chunk(_));
            self.answer(driver, session, &Answer::Model(part))?;
            let words = self.take_words(driver)?;
            if !words.is_empty() {
                on_words(&words);
            }
            // The driver can also end an exchange early, such as one that has grown too large.
            if is_last || !self.awaits_model(driver)? {
                break;
            }
        }
        Ok(())
    }
}

/// Blocking reads cannot be interrupted, so they get a thread, which ends once nobody listens.
fn in_background(request: HttpRequest) -> Receiver<Response> {
    let (sender, parts) = sync_channel(16);
    std::thread::spawn(move || {
        let last = exchange(&request, &sender)
            .map_or_else(|error| Response::Unreachable(with_fix(&error)), |()| Response::End);
        let _ = sender.send(last);
    });
    parts
}

fn exchange(request: &HttpRequest, parts: &SyncSender<Response>) -> Result<()> {
    let start = ureq::http::Request::builder().method(request.method.as_str()).uri(&request.url);
    let whole = request.headers.iter().fold(start, |so_far, (name, value)| so_far.header(name, value));
    let response = http_agent(&request.url).run(whole.body(request.body.as_bytes())?)?;
    let retry_after = response.headers().get("retry-after").and_then(|value| value.to_str().ok()).map(str::to_owned);
    parts.send(Response::Head(HttpHead { status: response.status().as_u16(), retry_after }))?;
    let mut body = response.into_body().into_reader();
    loop {
        let mut chunk = vec![0; 16 << 10];
        let length = body.read(&mut chunk)?;
        if length == 0 {
            return Ok(());
        }
        chunk.truncate(length);
        parts.send(Response::Chunk(chunk))?;
    }
}

/// The library's words for a certificate that is not trusted name no fix.
fn with_fix(error: &anyhow::Error) -> String {
    let cause = error.to_string();
    if cause.contains("certificate") {
        return format!("{cause}; if your network has its own, add it to the system's, or name it in SSL_CERT_FILE");
    }
    cause
}
