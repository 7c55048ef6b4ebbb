//! Keeps secrets out of what is stored. [`countersign_scope::secret_text`] says what a secret is.

pub use countersign_scope::secret_text::MASK;
use countersign_scope::secret_text::{self, Reading, is_secret_name};
use serde_json::{Map, Value};

use crate::observed::{Context, Input, PageRecord, Request, Signs};
use crate::{Call, json};

pub(crate) fn call(call: &Call) -> Call {
    let mut args = Map::new();
    for (name, found) in &call.args {
        args.insert(name.clone(), argument(call, name, found));
    }
    let (row, reaches) = (call.row.as_deref().map(name), call.reaches.iter().map(|place| text(place)).collect());
    Call { tool: text(&call.tool), args, context: context(call).into(), row, reaches }
}

pub(crate) fn argument(call: &Call, name: &str, found: &Value) -> Value {
    if call.context.secret { MASK.into() } else { member(name, found) }
}

fn context(call: &Call) -> Context {
    // No `..`, so that a new part of the context cannot reach the journal unmasked.
    let Context { url, control, role, link, effect, fields, secret, record, inputs, also, signs, changed, other } =
        &*call.context;
    let texts = |all: &[String]| all.iter().map(|one| text(one)).collect();
    let masked_signs = |signs: &Signs| Signs {
        text: signs.text.as_deref().map(text),
        dialog: signs.dialog.as_deref().map(text),
        opener: signs.opener.as_deref().map(text),
        request: signs.request.as_ref().map(|request| Request {
            url: text(&request.url),
            body: None,
            ..request.clone()
        }),
        ..signs.clone()
    };
    Context {
        url: url.as_deref().map(text),
        control: control.as_deref().map(text),
        role: role.as_deref().map(text),
        link: link.as_deref().map(text),
        effect: *effect,
        fields: fields.as_ref().map(value),
        secret: *secret,
        record: record.iter().map(page_record).collect(),
        inputs: inputs.iter().map(|found| input(call, found)).collect(),
        also: texts(also),
        signs: signs.as_ref().map(masked_signs),
        changed: changed.clone(),
        other: members(other),
    }
}

pub(crate) fn page_record(record: &PageRecord) -> PageRecord {
    PageRecord { names: record.names.iter().map(|one| name(one)).collect(), shows: Vec::new(), ..*record }
}

pub(crate) fn input(call: &Call, found: &Input) -> Input {
    let is_secret = is_secret_name(&found.label) || (call.context.secret && found.edited);
    let masked = |value: &str| if is_secret && !value.is_empty() { MASK.to_owned() } else { text(value) };
    Input {
        label: text(&found.label),
        value: masked(&found.value),
        given: found.given.as_deref().map(masked),
        record: found.record.as_deref().map(name),
        about: found.about.as_deref().map(text),
        ..*found
    }
}

/// Whether the journal would mask this value of a field.
pub fn is_secret(label: &str, value: &str) -> bool {
    (is_secret_name(label) && !value.is_empty()) || text(value) != value
}

fn members(members: &Map<String, Value>) -> Map<String, Value> {
    let mut masked = Map::new();
    for (name, found) in members {
        masked.insert(name.clone(), member(name, found));
    }
    masked
}

pub(crate) fn member(name: &str, found: &Value) -> Value {
    let hidden = is_secret_name(name) && !found.is_null() && !found.is_boolean();
    if hidden { MASK.into() } else { value(found) }
}

pub fn value(found: &Value) -> Value {
    match found {
        Value::Number(number) if is_secret("", &number.to_string()) => MASK.into(),
        // As the journal will read it back.
        Value::Number(number) => json::normal(number).into(),
        Value::String(string) => text(string).into(),
        Value::Array(items) => items.iter().map(value).collect(),
        Value::Object(inner) => members(inner).into(),
        other => other.clone(),
    }
}

pub fn text(text: &str) -> String {
    secret_text::mask(text, Reading::Stored)
}

/// The name of a row or a record. Two cards or keys keep different names.
pub(crate) fn name(name: &str) -> String {
    secret_text::mask_name(name)
}

/// Masks what a command printed. That is often source code, which must stay as it is to be edited.
pub fn output(text: &str) -> String {
    secret_text::mask(text, Reading::Code)
}

/// Masks what a page showed, for a model.
pub fn page(text: &str) -> String {
    secret_text::mask(text, Reading::Page)
}

/// The commands of a masked line. To the shell the mask is a glob, which quotes would turn into another word.
pub(crate) fn command_names(line: &str) -> Vec<String> {
    countersign_scope::command_names(&line.replace(MASK, "MASKED"))
}

/// Whether anything in the call was masked.
pub(crate) fn is_in(call: &Call) -> bool {
    json::encode(call).to_string().contains(MASK)
}
