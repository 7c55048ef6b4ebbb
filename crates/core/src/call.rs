//! One use of a tool.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::json;
use crate::observed::Context;

/// The most text that one call may hold.
const MAX_CALL_BYTES: usize = 8 << 20;

/// The model writes `args`. The host writes `context`, from what it observes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub tool: String,
    #[serde(default)]
    pub args: Map<String, Value>,
    #[serde(default, skip_serializing_if = "Context::is_empty")]
    pub context: Box<Context>,
    /// The item that the call is for, in the ledger. Where the host observes a record, that counts instead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub row: Option<String>,
    /// The hosts and folders that the model says a command needs. It reaches only those that a grant or the person allows.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reaches: Vec<String>,
}

impl Call {
    pub fn with_argument(tool: &str, name: &str, value: impl Into<Value>) -> Self {
        let mut call = Self { tool: tool.to_owned(), ..Self::default() };
        call.args.insert(name.to_owned(), value.into());
        call
    }

    /// Reads `{"tool", "args", "context", "row"}`.
    pub fn from_json(text: &str) -> Result<Self, String> {
        let mut members = Self::object_from_json("a call", text)?;
        let Some(Value::String(tool)) = members.remove("tool") else {
            return Err("a call needs \"tool\", a name".to_owned());
        };
        let row = match members.remove("row") {
            None | Some(Value::Null) => None,
            Some(Value::String(row)) => Some(row),
            Some(_) => return Err("\"row\" must be text".to_owned()),
        };
        let mut part = |name| members.remove(name).map_or(Ok(Map::new()), |value| object(name, value));
        let call =
            Self { tool, args: part("args")?, context: Box::new(part("context")?.into()), row, reaches: Vec::new() };
        match members.keys().next() {
            Some(key) => Err(format!("a call has \"tool\", \"args\", \"context\" and \"row\", found {key:?}")),
            None => Ok(call),
        }
    }

    /// Reads one JSON object, such as the arguments that a model wrote. Blank text is an empty object.
    pub fn object_from_json(what: &str, text: &str) -> Result<Map<String, Value>, String> {
        if text.len() > MAX_CALL_BYTES {
            return Err(format!("{what} may hold 8 MiB, found {} bytes", text.len()));
        }
        if text.trim().is_empty() {
            return Ok(Map::new());
        }
        object(what, json::parse(text).map_err(|error| format!("{what} must be valid JSON: {error}"))?)
    }

    /// Whether the journal can hold this call. One that was built in code has met no limit yet.
    pub(crate) fn check_size(&self) -> Result<(), String> {
        let (args, context) = (json::size_of_members(&self.args, json::MAX_DEPTH), self.context.size());
        let names = self.tool.len() + self.row.as_ref().map_or(0, String::len) + self.reaches.concat().len();
        match args.zip(context).map(|(args, context)| names + args + context) {
            None => Err(format!("a call may nest {} levels deep, found more", json::MAX_DEPTH)),
            Some(size) if size > MAX_CALL_BYTES => Err(format!("a call may hold 8 MiB, found {size} bytes")),
            Some(_) => Ok(()),
        }
    }

    /// See [`Context::without_shown_texts`].
    pub(crate) fn without_shown_texts(&self) -> Cow<'_, Self> {
        if self.context.record.iter().all(|record| record.shows.is_empty()) {
            return Cow::Borrowed(self);
        }
        let mut call = self.clone();
        *call.context = call.context.without_shown_texts();
        Cow::Owned(call)
    }

    /// Names this exact call within one session.
    pub(crate) fn digest(&self, session: &str) -> String {
        json::digest(&format!("{session}{}", json::canonical(&json::encode(&self.without_shown_texts()))))
    }
}

fn object(what: &str, value: Value) -> Result<Map<String, Value>, String> {
    match value {
        Value::Object(members) => Ok(members),
        Value::Null => Ok(Map::new()),
        _ => Err(format!("{what} must be a JSON object")),
    }
}
