//! The driver's memory as it is stored: with secrets masked, and with no masked call left to be made.

use countersign_core::json;
use countersign_core::mask::{self, MASK};
use countersign_models::{Message, ToolCall};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

const NOTE: &str =
    "\n[Secrets in this were masked when Countersign was restarted. Read it again before you copy from it.]";
/// A shorter value is masked only where it stands alone, since it would also match prices and counts.
const SHORTEST_ECHO: usize = 6;

/// Masks by name and shape, and also what the agent put in password and card fields, which has neither.
#[derive(Default)]
pub(crate) struct Masker {
    entered: Vec<String>,
}

impl Masker {
    /// `args` are those of a call on a password or card field.
    pub(crate) fn note(&mut self, args: &Map<String, Value>) {
        let values = args.iter().filter(|(name, _)| *name != "ref");
        for value in values.filter_map(|(_, value)| value.as_str()).filter(|value| !value.is_empty()) {
            if !self.entered.iter().any(|known| known == value) {
                self.entered.push(value.to_owned());
            }
        }
    }

    pub(crate) fn text(&self, text: &str) -> String {
        mask::text(&self.without_entered(text))
    }

    /// For what a model will read again, and must not copy a mask from.
    pub(crate) fn result(&self, text: &str) -> String {
        let masked = self.text(text);
        if masked == text { masked } else { masked + NOTE }
    }

    /// A masked copy, and whether it differs.
    pub(crate) fn copy<T: Serialize + DeserializeOwned>(&self, original: &T) -> Option<(T, bool)> {
        let original = json::encode(original);
        let masked = self.value(&original);
        let differs = masked != original;
        Some((json::decode(masked).ok()?, differs))
    }

    pub(crate) fn message(&self, message: &Message) -> Message {
        match message {
            Message::User(text) => Message::User(self.result(text)),
            Message::ToolResult { id, text } => Message::ToolResult { id: id.clone(), text: self.result(text) },
            Message::Assistant { text, calls } => {
                Message::Assistant { text: self.text(text), calls: calls.iter().map(|call| self.call(call)).collect() }
            }
        }
    }

    fn call(&self, call: &ToolCall) -> ToolCall {
        let arguments = match json::parse(&call.arguments) {
            Ok(args) => Some(self.value(&args))
                .filter(|masked| *masked != args)
                .map_or_else(|| call.arguments.clone(), |masked| masked.to_string()),
            Err(_) => self.text(&call.arguments),
        };
        // Reasoning may be signed, so it is dropped and not masked.
        let reasoning = call.readable_reasoning();
        let echo = if self.text(&reasoning) == reasoning { call.echo.clone() } else { Value::Null };
        ToolCall { arguments, echo, ..call.clone() }
    }

    fn value(&self, value: &Value) -> Value {
        let mut masked = value.clone();
        self.hide_entered(&mut masked);
        mask::value(&masked)
    }

    fn hide_entered(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.without_entered(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide_entered(item)),
            Value::Object(members) => members.values_mut().for_each(|member| self.hide_entered(member)),
            _ => {}
        }
    }

    fn without_entered(&self, text: &str) -> String {
        let found = self.entered.iter().filter(|secret| secret.len() >= SHORTEST_ECHO || *secret == text);
        found.fold(text.to_owned(), |text, secret| text.replace(secret, MASK))
    }
}
