//! The client for Anthropic, OpenAI, Ollama and the servers that copy OpenAI's Chat Completions.
//!
//! This crate opens no socket and reads no clock. An [`Exchange`] says what to send, and the host feeds it what comes
//! back. To cancel, drop the exchange.
//!
//! ```
//! use countersign_core::Time;
//! use countersign_models::*;
//!
//! let model = Model { url: "http://127.0.0.1:8080/v1".into(), name: "small".into(), ..Model::default() };
//! let prompt = Prompt { messages: vec![Message::User("Hello".into())], max_tokens: 50, ..Prompt::default() };
//! let mut exchange = Exchange::new(&model, prompt, Quirks::default())?;
//! assert_eq!(exchange.request().url, "http://127.0.0.1:8080/v1/chat/completions");
//!
//! let body = br#"{"choices": [{"message": {"content": "Hi"}, "finish_reason": "stop"}]}"#;
//! exchange.receive(Response::Head { status: 200, retry_after: None }, Time(0));
//! exchange.receive(Response::Chunk(body.to_vec()), Time(0));
//! assert!(matches!(exchange.receive(Response::End, Time(0)), ExchangeProgress::Done(reply) if reply.text == "Hi"));
//! # Ok::<(), ModelError>(())
//! ```

mod anthropic;
mod attempt;
mod conversation;
mod draft;
mod error;
mod events;
mod exchange;
mod http;
mod list;
mod model;
mod ollama;
mod openai;
mod probe;
mod prompted;
mod quirks;
mod raw;
mod reasoning;
mod rejection;
mod reply;
mod responses;
mod retry;
mod service;
mod tool_schema;
mod written_calls;

pub use conversation::{Message, Prompt, Reply, ToolCall, ToolSpec};
pub use error::{ModelError, ModelErrorKind};
pub use exchange::{Exchange, ExchangeProgress};
pub use http::{HttpRequest, Response};
pub use list::{list_models_request, read_model_list};
pub use model::{Api, Model, Preset, presets};
pub use quirks::Quirks;
pub use retry::Patience;
