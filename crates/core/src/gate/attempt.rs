//! A call, read against its tool.

use std::borrow::Cow;
use std::cell::OnceCell;

use serde_json::Value;
use url::Url;

use super::explain;
use crate::effect::PageEffect;
use crate::observed::{Input, PageRecord};
use crate::plan::{Amount, Key, web_address};
use crate::text::shorten;
use crate::{Call, Effect, Environment, Reason, Refusal, Role, Tool, ToolKind, mask};

#[derive(Clone)]
pub(crate) struct Attempt<'a> {
    pub(crate) call: &'a Call,
    pub(crate) tool: &'a Tool,
    /// What the host saw makes this call destructive, whatever its tool is.
    pub(crate) observed_destructive: bool,
    pub(crate) effect: Effect,
    pub(crate) on_page: Option<PageEffect>,
    /// The call's records, or one of them when each is matched to a grant of its own.
    pub(crate) records: &'a [PageRecord],
    /// One command of the call's line, when each is matched to a grant of its own.
    command: Option<String>,
    /// The grants that the commands before it in the line use.
    pub(crate) charged: Vec<usize>,
    page: OnceCell<Option<Url>>,
}

impl<'a> Attempt<'a> {
    pub(crate) fn new(call: &'a Call, environment: &'a Environment) -> Result<Self, Refusal> {
        call.check_size().map_err(|why| explain::unreadable(&why))?;
        let tools = &environment.tools;
        let tool = tools.get(&call.tool).ok_or_else(|| {
            let message = format!("There is no tool {:?}. The tools are: {}.", shorten(&call.tool, 80), tools.names());
            Refusal::new(Reason::UnknownTool, message)
        })?;
        if let Some((key, expected)) = call.context.misfit() {
            return Err(Refusal::new(Reason::Malformed, format!("context.{key} must be {expected}.")));
        }
        let on_page = PageEffect::of(call, tool, &environment.policy.read_requests);
        let observed = match on_page {
            Some(PageEffect::Change(_)) => Effect::Destructive,
            Some(PageEffect::Look(_)) | None => call.context.effect.unwrap_or(Effect::Read),
        };
        Ok(Self {
            call,
            tool,
            observed_destructive: observed == Effect::Destructive,
            effect: tool.effect.max(observed),
            on_page,
            records: &call.context.record,
            command: None,
            charged: Vec::new(),
            page: OnceCell::new(),
        })
    }

    /// The same call, as far as it concerns one of its records.
    pub(crate) fn for_record(&self, record: &'a PageRecord) -> Self {
        Self { records: std::slice::from_ref(record), ..self.clone() }
    }

    /// The same call, as far as it concerns one command of its line.
    pub(crate) fn for_command(&self, command: &str, charged: Vec<usize>) -> Self {
        Self { command: Some(command.to_owned()), charged, ..self.clone() }
    }

    pub(crate) fn is_line(&self, key: Key) -> bool {
        matches!(key, Key::Argument(name) if self.tool.roles.get(name) == Some(&Role::Shell))
    }

    /// Whether all that the call does is to write the files that it names.
    pub(crate) fn only_writes_files(&self) -> bool {
        self.tool.only_writes_files()
            && self.effect == Effect::Write
            && self.with_roles().next().is_some()
            && self.targets().all(|(name, _)| self.tool.roles.contains_key(name))
    }

    /// The fields, less those of the call's other records.
    pub(crate) fn inputs(&self) -> Vec<&'a Input> {
        let is_among = |records: &[PageRecord], name: &str| records.iter().any(|record| record.name() == name);
        let is_anothers = |input: &Input| {
            let name = input.record.as_deref();
            name.is_some_and(|name| !is_among(self.records, name) && is_among(&self.call.context.record, name))
        };
        self.call.context.inputs.iter().filter(|input| !is_anothers(input)).collect()
    }

    /// The same call, now that it is known to send something.
    pub(crate) fn as_change(&self) -> Self {
        Self { observed_destructive: true, effect: Effect::Destructive, ..self.clone() }
    }

    /// The value of an argument, or of something observed. A field's is in the context's `inputs`.
    pub(crate) fn value(&self, key: Key) -> Option<Cow<'a, Value>> {
        if let Some(command) = self.command.as_deref().filter(|_| self.is_line(key)) {
            return Some(Cow::Owned(command.into()));
        }
        match key {
            Key::Argument(name) => self.call.args.get(name).map(Cow::Borrowed),
            Key::Context(subject) => self.call.context.value(subject).map(Cow::Owned),
            Key::Field(_) => None,
        }
    }

    /// The number that counts towards a total.
    pub(crate) fn amount(&self, key: Key) -> Option<Amount> {
        match key {
            Key::Field(label) => self.call.context.input(label)?.value.trim().to_owned().try_into().ok(),
            Key::Argument(_) | Key::Context(_) => match self.value(key)?.as_ref() {
                Value::String(text) if self.is_always_text(key) => Amount::from_text(text),
                value => Amount::from_json(value),
            },
        }
    }

    /// Whether a number can only come as text here, as a list's option does.
    fn is_always_text(&self, key: Key) -> bool {
        let Key::Argument(argument) = key else { return true };
        let is_text = |schema: &Value| schema.get("type").is_some_and(|kind| kind == "string");
        self.tool.arguments().any(|(name, schema)| name == argument && is_text(schema))
    }

    /// Whether it would put the mask, copied from a page, in a field.
    pub(super) fn enters_a_mask(&self) -> bool {
        let mut texts = self.call.args.values().filter_map(Value::as_str);
        self.tool.kind() == Some(ToolKind::Fill) && texts.any(|text| text.contains(mask::MASK))
    }

    pub(crate) fn is_destructive(&self) -> bool {
        self.effect == Effect::Destructive
    }

    /// `context.url`, if it is there and is a web address.
    pub(crate) fn page(&self) -> Option<&Url> {
        self.page.get_or_init(|| web_address(self.call.context.url.as_deref()?)).as_ref()
    }

    /// `context.link`, if following it would open a web page. Other links, such as `mailto:`, lead to no site.
    pub(crate) fn web_link(&self) -> Option<&'a str> {
        let on_the_web = |link: &&str| Url::parse(link).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
        self.call.context.link.as_deref().filter(on_the_web)
    }

    /// The arguments that say what is acted on: those that are neither null nor free.
    pub(crate) fn targets(&self) -> impl Iterator<Item = (&'a String, &'a Value)> {
        let tool = self.tool;
        self.call.args.iter().filter(move |(name, value)| !value.is_null() && !tool.is_free(name))
    }

    /// Each single value of the arguments that have a role.
    pub(crate) fn with_roles(&self) -> impl Iterator<Item = (Role, &'a Value)> {
        let (tool, call) = (self.tool, self.call);
        tool.roles.iter().flat_map(move |(name, role)| {
            let given = call.args.get(name).filter(|value| !value.is_null());
            given.into_iter().flat_map(move |value| tool.targets(name, value)).map(move |value| (*role, value))
        })
    }

    /// The command line, when the call is that and nothing else.
    pub(crate) fn bare_command(&self) -> Option<&'a str> {
        let argument = self.tool.argument_with(Role::Shell)?;
        let line = self.call.args.get(argument)?.as_str()?;
        self.targets().all(|(name, _)| name == argument).then(|| line.trim())
    }
}
