//! A server's standard input and output, with one message a line. The client library's own reader passes over a reply
//! that it cannot parse, and the call would then wait out its whole time limit.

use rmcp::model::{ClientJsonRpcMessage, ErrorData, JsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::service::RoleClient;
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use serde::Deserialize;
use serde::de::IgnoredAny;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, BufReader, Empty};

use super::failure::{TOO_LARGE, UNREADABLE};

const MAX_LINE_BYTES: usize = 16 << 20;

pub(super) struct Pipes<R, W: AsyncWrite> {
    output: BufReader<R>,
    input: AsyncRwTransport<RoleClient, Empty, W>,
    /// Kept here, because `receive` may be dropped in the middle of a line.
    line: Vec<u8>,
    is_in_long_line: bool,
    unanswered: Vec<RequestId>,
    failed: Vec<ServerJsonRpcMessage>,
}

impl<R: AsyncRead + Send + Unpin, W: AsyncWrite + Send + Unpin + 'static> Pipes<R, W> {
    pub(super) fn new(output: R, input: W) -> Self {
        Self {
            output: BufReader::new(output),
            input: AsyncRwTransport::new(tokio::io::empty(), input),
            line: Vec::new(),
            is_in_long_line: false,
            unanswered: Vec::new(),
            failed: Vec::new(),
        }
    }

    /// A reply that cannot be read may be the answer to any of them.
    fn fail_unanswered(&mut self, why: &str) {
        let error = |id| JsonRpcMessage::error(ErrorData::new(UNREADABLE, why.to_owned(), None), Some(id));
        self.failed.extend(self.unanswered.drain(..).map(error));
    }

    fn read(&mut self, line: &[u8]) -> Option<ServerJsonRpcMessage> {
        let line = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line);
        match serde_json::from_slice(line) {
            Ok(message) => {
                let answered = match &message {
                    JsonRpcMessage::Response(response) => Some(&response.id),
                    JsonRpcMessage::Error(error) => error.id.as_ref(),
                    _ => None,
                };
                self.unanswered.retain(|id| Some(id) != answered);
                return Some(message);
            }
            Err(_) if !is_reply(line) => {}
            Err(error) if error.to_string().starts_with("recursion limit") => {
                self.fail_unanswered("its message nests deeper than the limit of 127 levels");
            }
            Err(error) => self.fail_unanswered(&format!("its reply cannot be read: {error}")),
        }
        None
    }
}

/// Many servers also write their log here.
fn is_reply(line: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct Envelope {
        jsonrpc: Option<IgnoredAny>,
        method: Option<IgnoredAny>,
    }
    line.trim_ascii_start().starts_with(b"{")
        && match serde_json::from_slice::<Envelope>(line) {
            Ok(Envelope { jsonrpc, method }) => jsonrpc.is_some() && method.is_none(),
            Err(_) => String::from_utf8_lossy(line).contains("\"jsonrpc\""),
        }
}

impl<R: AsyncRead + Send + Unpin, W: AsyncWrite + Send + Unpin + 'static> Transport<RoleClient> for Pipes<R, W> {
    type Error = std::io::Error;

    fn send(&mut self, message: ClientJsonRpcMessage) -> impl Future<Output = std::io::Result<()>> + Send + 'static {
        if let JsonRpcMessage::Request(request) = &message {
            self.unanswered.push(request.id.clone());
        }
        self.input.send(message)
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        while self.failed.is_empty() {
            let room = MAX_LINE_BYTES.saturating_sub(self.line.len()) as u64;
            (&mut self.output).take(room).read_until(b'\n', &mut self.line).await.ok()?;
            let line = std::mem::take(&mut self.line);
            let is_whole = line.ends_with(b"\n");
            if !is_whole && line.len() < MAX_LINE_BYTES {
                return None;
            }
            match (std::mem::replace(&mut self.is_in_long_line, !is_whole), is_whole) {
                (true, _) => {}
                (false, false) => self.fail_unanswered(TOO_LARGE),
                (false, true) => {
                    if let Some(message) = self.read(&line) {
                        return Some(message);
                    }
                }
            }
        }
        self.failed.pop()
    }

    fn close(&mut self) -> impl Future<Output = std::io::Result<()>> + Send {
        self.input.close()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    const ANSWER: &str = r#"{"jsonrpc": "2.0", "id": 1, "result": {}}"#;

    /// What the client is given after it has sent one request, from a server that writes these lines.
    fn received(lines: &[&str]) -> Vec<Value> {
        let output = lines.join("\n") + "\n";
        let mut pipes = Pipes::new(output.as_bytes(), tokio::io::sink());
        let ping = serde_json::from_value(json!({"jsonrpc": "2.0", "id": 1, "method": "ping"})).unwrap();
        tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
            pipes.send(ping).await.unwrap();
            let mut messages = Vec::new();
            while let Some(message) = pipes.receive().await {
                messages.push(serde_json::to_value(message).unwrap());
            }
            messages
        })
    }

    #[test]
    fn a_log_is_passed_over() {
        let log = ["", "Starting", "\x1b[32m{ready", r#"{"level": 30}"#, r#"got {"jsonrpc": "2.0"}"#, ANSWER];
        assert_eq!(received(&log), [serde_json::from_str::<Value>(ANSWER).unwrap()]);
    }

    #[test]
    fn a_reply_that_cannot_be_read_fails_its_request_and_the_next_is_read() {
        let with = |value: &str| format!(r#"{{"jsonrpc": "2.0", "id": 1, "result": {{"a": {value}}}}}"#);
        for (reply, why) in [
            (with(&("[".repeat(100_000) + &"]".repeat(100_000))), "limit of 127 levels"),
            (with(&"1".repeat(MAX_LINE_BYTES)), "limit of 16 MiB"),
            (with("NaN"), "cannot be read"),
            (with(r#""\ud800""#), "cannot be read"),
            (r#"{"jsonrpc": "2.0", "id": 1}"#.to_owned(), "cannot be read"),
        ] {
            let messages = received(&[&reply, ANSWER]);
            assert_eq!((messages.len(), &messages[0]["id"]), (2, &json!(1)), "{why}");
            assert!(messages[0]["error"]["message"].as_str().unwrap().contains(why), "{}", messages[0]);
        }
    }
}
