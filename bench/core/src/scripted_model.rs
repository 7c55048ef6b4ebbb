//! A model on loopback that gives prepared replies at once, and counts what it is sent.

use std::io::{BufRead as _, BufReader, Read as _, Write as _};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use serde_json::{Value, json};

/// The calls of one reply, as names and arguments.
pub(crate) type Turn = Vec<(&'static str, Value)>;

pub(crate) struct ScriptedModel {
    pub(crate) url: String,
    received: Arc<AtomicUsize>,
}

impl ScriptedModel {
    /// It stops listening after the last turn.
    pub(crate) fn start(turns: Vec<Turn>) -> Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let model = Self { url: format!("http://{}/v1", listener.local_addr()?), received: Arc::default() };
        let received = Arc::clone(&model.received);
        std::thread::spawn(move || -> Result<()> {
            for turn in turns {
                let (mut connection, _) = listener.accept()?;
                received.fetch_add(read_request(&connection)?, Ordering::Relaxed);
                let body = reply(&turn).to_string();
                let head =
                    format!("content-type: application/json\r\ncontent-length: {}\r\nconnection: close", body.len());
                connection.write_all(format!("HTTP/1.1 200 OK\r\n{head}\r\n\r\n{body}").as_bytes())?;
            }
            Ok(())
        });
        Ok(model)
    }

    pub(crate) fn bytes_received(&self) -> usize {
        self.received.load(Ordering::Relaxed)
    }
}

/// Returns the length of its body.
fn read_request(connection: &TcpStream) -> Result<usize> {
    let mut reader = BufReader::new(connection);
    let mut length = 0;
    for line in reader.by_ref().lines() {
        let line = line?.to_lowercase();
        if line.is_empty() {
            break;
        }
        if let Some(value) = line.strip_prefix("content-length:") {
            length = value.trim().parse()?;
        }
    }
    reader.read_exact(&mut vec![0; length])?;
    Ok(length)
}

fn reply(turn: &Turn) -> Value {
    let call = |(name, args): &(&str, Value)| json!({"type": "function", "function": {"name": name, "arguments": args.to_string()}});
    json!({"choices": [{"message": {"tool_calls": turn.iter().map(call).collect::<Vec<_>>()}, "finish_reason": "tool_calls"}]})
}
