//! What a host observes about a call. None of it comes from the model, and none of it is a judgement.

mod changed;
mod signs;
mod traffic;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use self::changed::{Changed, ChangedFile, FileChange, Patch};
pub use self::signs::{ElementKind, FormSigns, KeyKind, Request, Signs};
pub use self::traffic::{DialogKind, Ended, Exchange, HeldRequest, PageDialog, Traffic};
use crate::plan::Subject;
use crate::text::{key, same_label, same_name};
use crate::{Effect, json};

/// What the host observes about a call.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(from = "Map<String, Value>")]
pub struct Context {
    /// The address of the frame that is read or operated. A call that only moves between pages has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub control: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
    /// From a host that gives no `signs`: this call is worse than its tool.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub effect: Option<Effect>,
    /// The visible values that the control would send, by label.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(type = "Record<string, string>", optional))]
    pub fields: Option<Value>,
    /// The arguments hold a password or card value.
    #[serde(default, skip_serializing_if = "is_false")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>"))]
    pub secret: bool,
    /// What the control belongs to. A bulk action has one record for each ticked row.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>"))]
    pub record: Vec<PageRecord>,
    /// Every field that goes with the control, blank ones too, as it will be once the call is made.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>"))]
    pub inputs: Vec<Input>,
    /// What the page says will go with the change, such as the orders of a deleted product.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>"))]
    pub also: Vec<String>,
    /// Only a host that holds back the requests of a look may give these.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signs: Option<Signs>,
    /// The call applies these changes of a command, and runs nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub changed: Option<Changed>,
    /// The host's own keys, and any of ours whose value has the wrong type.
    #[serde(flatten)]
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub other: Map<String, Value>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PageRecord {
    /// The most specific name comes first.
    pub names: Vec<String>,
    /// It is the page itself, and not a row, list item or card in it.
    #[serde(default, skip_serializing_if = "is_false")]
    pub whole_page: bool,
    /// Its lines, labels and badges. They are only for the verdict, so they are never stored or compared.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>", optional))]
    pub shows: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Input {
    pub label: String,
    /// A list's is the text of its option. A tick's is "checked" or "unchecked".
    pub value: String,
    #[serde(default)]
    pub kind: InputKind,
    /// The agent made it differ from what the site gave.
    #[serde(default, skip_serializing_if = "is_false")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>"))]
    pub edited: bool,
    /// What the site gave, for an edited field. It is not known for a value that came from the address.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub given: Option<String>,
    /// Where a call has several records, the first name of the one that this field is in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub record: Option<String>,
    /// For the only field of a dialog, if it has no label: the start of that dialog's text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
}

/// `choice` is a group of radio buttons, whose value is the label of the chosen one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum InputKind {
    #[default]
    Text,
    Tick,
    Choice,
}

pub(crate) fn is_false(flag: &bool) -> bool {
    !flag
}

/// Reading never fails, since the journal also holds the calls that were refused as malformed.
impl From<Map<String, Value>> for Context {
    fn from(mut members: Map<String, Value>) -> Self {
        members.retain(|_, value| !value.is_null());
        Self {
            url: take(&mut members, "url"),
            control: take(&mut members, "control"),
            role: take(&mut members, "role"),
            link: take(&mut members, "link"),
            effect: take(&mut members, "effect"),
            fields: members.remove("fields"),
            secret: take(&mut members, "secret").unwrap_or_default(),
            record: take(&mut members, "record").unwrap_or_default(),
            inputs: take(&mut members, "inputs").unwrap_or_default(),
            also: take(&mut members, "also").unwrap_or_default(),
            signs: take(&mut members, "signs"),
            changed: take(&mut members, "changed"),
            other: members,
        }
    }
}

fn take<T: DeserializeOwned>(members: &mut Map<String, Value>, key: &str) -> Option<T> {
    let typed = json::decode(members.get(key)?.clone()).ok()?;
    members.remove(key);
    Some(typed)
}

impl Context {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The context as JSON.
    pub fn to_map(&self) -> Map<String, Value> {
        match json::encode(self) {
            Value::Object(members) => members,
            _ => Map::new(),
        }
    }

    /// The value that a limit on this subject is held to. Records have several names each, so they have no one value.
    pub(crate) fn value(&self, subject: &Subject) -> Option<Value> {
        match subject {
            Subject::Control => self.control.clone().map(Value::String),
            Subject::Fields => self.fields.clone(),
            Subject::Link => self.link.clone().map(Value::String),
            Subject::Record | Subject::RecordShows => None,
            Subject::Role => self.role.clone().map(Value::String),
            Subject::Url => self.url.clone().map(Value::String),
            Subject::Other(key) => self.to_map().remove(key),
        }
    }

    /// How much text it holds, or `None` if it nests too deep for the journal.
    pub(crate) fn size(&self) -> Option<usize> {
        let Self {
            url,
            control,
            role,
            link,
            effect: _,
            fields,
            secret: _,
            record,
            inputs,
            also,
            signs,
            changed,
            other,
        } = self;
        let texts = [url, control, role, link].into_iter().flatten();
        let texts = texts.chain(record.iter().flat_map(|record| record.names.iter().chain(&record.shows))).chain(also);
        let entered = inputs.iter().flat_map(|input| {
            [&input.label, &input.value].into_iter().chain(&input.given).chain(&input.record).chain(&input.about)
        });
        let mut size = texts.chain(entered).map(String::len).sum::<usize>();
        size += json::size_of_members(other, json::MAX_DEPTH)?;
        size += changed.as_ref().map_or(0, Changed::size);
        if let Some(fields) = fields {
            size += json::size(fields, json::MAX_DEPTH - 1)?;
        }
        if let Some(signs) = signs {
            size += json::size(&json::encode(signs), json::MAX_DEPTH)?;
        }
        Some(size)
    }

    /// Less the values that the site gave. A look sends none of them, so the journal has no use for them.
    pub(crate) fn without_site_values(&self) -> Self {
        Self { fields: None, inputs: self.edits().cloned().collect(), also: Vec::new(), ..self.clone() }
    }

    /// Less the texts that its records show, which may change from one moment to the next, as "2 minutes ago" does.
    pub fn without_shown_texts(mut self) -> Self {
        for record in &mut self.record {
            record.shows.clear();
        }
        self
    }

    /// A key of ours whose value has the wrong type, and what was expected.
    pub(crate) fn misfit(&self) -> Option<(&str, &'static str)> {
        self.other.keys().find_map(|key| {
            let expected = match key.as_str() {
                "url" | "link" | "control" | "role" => "text",
                "effect" => "\"read\", \"write\" or \"destructive\"",
                "record" => "a list of objects with \"names\"",
                "inputs" => "a list of objects with \"label\" and \"value\"",
                "also" => "a list of texts",
                "signs" => "an object of signs",
                "changed" => "an object with a list of \"files\"",
                _ => return None,
            };
            Some((key.as_str(), expected))
        })
    }

    pub(crate) fn edits(&self) -> impl Iterator<Item = &Input> {
        self.inputs.iter().filter(|input| input.edited)
    }

    /// The field with this label. Of several, the one that the agent changed.
    pub(crate) fn input(&self, label: &str) -> Option<&Input> {
        self.input_of(None, label)
    }

    /// The same, among the fields of the record with this name and those that all records share.
    pub(crate) fn input_of(&self, name: Option<&str>, label: &str) -> Option<&Input> {
        let record = self.record.iter().find(|record| name.is_some_and(|name| record.is_named(name)));
        let is_its =
            |input: &&Input| input.record.as_deref().is_none_or(|own| record.is_none_or(|it| it.name() == own));
        self.edits().chain(&self.inputs).filter(is_its).find(|input| input.goes_by(label))
    }

    /// Whether it lists values that would be sent.
    pub(crate) fn has_fields(&self) -> bool {
        self.fields.as_ref().is_some_and(|fields| fields.as_object().is_none_or(|fields| !fields.is_empty()))
    }
}

impl PageRecord {
    /// The name that it is shown by.
    pub fn name(&self) -> &str {
        self.names.first().map_or("", String::as_str)
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.names.iter().any(|own| same_name(own, name))
    }

    /// Whether a line of a list is this record itself, as "Product: Blue mug" is.
    pub fn is_listed_as(&self, line: &str) -> bool {
        self.is_named(line) || line.split_once(": ").is_some_and(|(_, name)| self.is_named(name))
    }
}

impl Input {
    /// A field with no label goes by any words of its dialog, which the planner may not have been able to open.
    pub fn has_label(&self, label: &str) -> bool {
        let spaced = |text: &str| format!(" {} ", key(&text.replace(|c: char| !c.is_alphanumeric(), " ")));
        let is_mentioned = |about: &String| !spaced(label).trim().is_empty() && spaced(about).contains(&spaced(label));
        same_label(&self.label, label) || self.about.as_ref().is_some_and(is_mentioned)
    }

    /// A group of radio buttons also goes by the label of the chosen one.
    pub fn goes_by(&self, label: &str) -> bool {
        self.has_label(label) || (self.kind == InputKind::Choice && same_name(&self.value, label))
    }

    /// What the site gave, where that is known.
    pub fn original(&self) -> Option<&str> {
        if self.edited { self.given.as_deref() } else { Some(&self.value) }
    }
}
