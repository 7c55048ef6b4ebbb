//! Grants, limits and calls in plain words.

use std::fmt::Display;

use serde_json::{Map, Value};

use super::phrases::{Phrase, Phrasebook};
use crate::gate::{Permit, Source};
use crate::plan::{Check, DEFAULT_CALLS, Grant, Limit, Plan, Rule, Site, Step};
use crate::text::{visible, visible_line};
use crate::{Call, Catalogue, Effect, Role, Tool, json};

const NAME_CHARACTERS: usize = 40;

pub(crate) struct Words<'a> {
    book: &'a Phrasebook,
    pub(super) tools: &'a Catalogue,
    /// Where a grant on a page holds when it names no address of its own.
    places: Vec<String>,
}

/// Text in quotation marks that it cannot close, or any other value as JSON.
pub(super) fn quoted(value: &Value) -> String {
    match value {
        Value::String(text) => quote(text),
        other => visible_line(&json::canonical(other)),
    }
}

/// The panel numbers steps and the terminal shows their ids, so where those differ a step goes by its action.
pub(super) fn step_name(at: usize, step: &Step) -> String {
    if step.id == (at + 1).to_string() {
        return step.id.clone();
    }
    let start: String = step.action.chars().take(NAME_CHARACTERS).collect();
    quote(&if start == step.action { start } else { start + "…" })
}

pub(super) fn quote(text: &str) -> String {
    format!("“{}”", visible_line(text).replace('”', "\\”"))
}

impl<'a> Words<'a> {
    pub(crate) fn new(book: &'a Phrasebook, tools: &'a Catalogue) -> Self {
        Self { book, tools, places: Vec::new() }
    }

    pub(super) fn at(self, places: Vec<String>) -> Self {
        Self { places, ..self }
    }

    pub(super) fn say(&self, phrase: Phrase, values: &[&dyn Display]) -> String {
        self.book.say(phrase, values)
    }

    pub(super) fn verb(&self, tool: &str) -> String {
        let runs = self.tools.get(tool).is_some_and(Tool::is_shell);
        if runs { self.say(Phrase::Run, &[]) } else { visible_line(&self.book.verb(tool)) }
    }

    pub(crate) fn limit(&self, limit: &Limit) -> String {
        let (rule, optional) = match limit {
            Limit::Any => return self.say(Phrase::Anything, &[]),
            Limit::Ask => return self.say(Phrase::AskedValue, &[]),
            Limit::Rule { rule, optional } => (rule, *optional),
        };
        let text = match rule {
            Rule::Equals(value) => quoted(value),
            Rule::OneOf(values) => self.either(values.iter().map(quoted)),
            Rule::StartsWith(words) => self.say(Phrase::StartingWith, &[&quote(words)]),
            Rule::Site(site) => self.say(Phrase::AddressOn, &[site]),
            Rule::UrlPrefix(prefix) => self.say(Phrase::AddressUnder, &[prefix]),
            Rule::Path(glob) => self.say(Phrase::PathMatching, &[&quote(glob)]),
            Rule::Command(words) => self.say(Phrase::CommandStarting, &[&quote(words)]),
            Rule::Range(range) => {
                let min = range.min.unwrap_or_default();
                let each = match range.max {
                    Some(max) => self.say(Phrase::NumberBetween, &[&min, &max]),
                    None => self.say(Phrase::NumberFrom, &[&min]),
                };
                range.total.map_or_else(|| each.clone(), |total| self.say(Phrase::InTotal, &[&each, &total]))
            }
        };
        if optional { self.say(Phrase::Optional, &[&text]) } else { text }
    }

    /// Such as: click “Follow…” on code.example, up to 10 times.
    pub(crate) fn permit(&self, permit: &Permit) -> String {
        let grant = &permit.grant;
        if let Source::Check(command) = &permit.source {
            return self.say(Phrase::AsCheck, &[&quote(command)]);
        }
        let tool = self.tools.get(&grant.tool);
        let mut text = self.verb(&grant.tool);
        let mut others = Vec::new();
        for (name, limit) in grant.args.iter().filter(|(name, limit)| !is_content(tool, name, limit)) {
            match self.target(&text, tool, name, limit) {
                Some(with_target) => text = with_target,
                None => others.push(format!("{}: {}", visible_line(name), self.limit(limit))),
            }
        }
        if let Some(control) = self.control(grant, tool) {
            text = self.say(Phrase::Acting, &[&text, &control]);
        }
        if let Some(place) = self.place(grant, tool) {
            text = self.say(Phrase::On, &[&text, &place]);
        }
        let said = |name: &str, limit: &Limit| {
            matches!(name, "url" | "control" | "role") || sent_fields(name, limit).is_some()
        };
        let context = grant.context.iter().filter(|(name, limit)| !said(name, limit));
        others.extend(context.map(|(name, limit)| format!("{}: {}", visible_line(name), self.limit(limit))));
        if !others.is_empty() {
            text = self.say(Phrase::With, &[&text, &others.join("; ")]);
        }
        match grant.max_calls {
            Some(1) => self.say(Phrase::Once, &[&text]),
            Some(most) => self.say(Phrase::Times, &[&text, &most]),
            None if tool.is_none_or(|tool| tool.effect == Effect::Destructive) => self.say(Phrase::Once, &[&text]),
            None if grant.names_control() => self.say(Phrase::TimesOrOnce, &[&text, &DEFAULT_CALLS]),
            None => self.say(Phrase::Times, &[&text, &DEFAULT_CALLS]),
        }
    }

    /// The fixed content that [`Self::permit`] leaves out, which can run to many lines.
    pub(super) fn content(&self, grant: &Grant) -> Vec<String> {
        let tool = self.tools.get(&grant.tool);
        let arguments = grant.args.iter().filter_map(|(name, limit)| match limit.rule() {
            Some(Rule::Equals(value)) if is_content(tool, name, limit) => Some((name, value)),
            _ => None,
        });
        let fields = grant.context.iter().filter_map(|(name, limit)| sent_fields(name, limit)).flatten();
        arguments.chain(fields).map(labelled).collect()
    }

    /// Such as: click “Follow ada” on code.example.
    pub(super) fn call(&self, call: &Call) -> String {
        let tool = self.tools.get(&call.tool);
        let targets = call.args.iter().filter(|(name, _)| tool.is_some_and(|tool| tool.roles.contains_key(*name)));
        let named = targets.map(|(_, value)| value).chain(call.context.get("control"));
        let text = named.fold(self.verb(&call.tool), |text, value| self.say(Phrase::Acting, &[&text, &quoted(value)]));
        match call.context_text("url") {
            Some(page) => {
                self.say(Phrase::On, &[&text, &Site::of(page).map_or_else(|| quote(page), |site| site.to_string())])
            }
            None => text,
        }
    }

    /// The values of a call that [`Self::call`] leaves out.
    pub(super) fn call_values(&self, call: &Call) -> Vec<String> {
        let said =
            |name: &str| name == "ref" || self.tools.get(&call.tool).is_some_and(|tool| tool.roles.contains_key(name));
        let fields = call.context.get("fields").and_then(Value::as_object).into_iter().flatten();
        let link =
            call.context.iter().filter(|(name, value)| *name == "link" || (*name == "fields" && !value.is_object()));
        let row = call.row.iter().map(|item| self.say(Phrase::ForItem, &[&visible_line(item)]));
        row.chain(call.args.iter().filter(|(name, _)| !said(name)).chain(fields).chain(link).map(labelled)).collect()
    }

    pub(super) fn check(&self, check: &Check) -> String {
        match check {
            Check::Command(command) => self.say(Phrase::CheckCommand, &[&quote(command)]),
            Check::Url(prefix) => self.say(Phrase::CheckUrl, &[prefix]),
            Check::Text(text) => self.say(Phrase::CheckText, &[&quote(text)]),
            Check::Confirm(statement) => self.say(Phrase::CheckConfirm, &[&visible_line(statement)]),
        }
    }

    pub(super) fn memory(&self, plan: &Plan) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(ledger) = &plan.memory.ledger {
            lines.push(match ledger.expected {
                Some(expected) => self.say(Phrase::LedgerExpected, &[&visible_line(&ledger.action), &expected]),
                None => self.say(Phrase::Ledger, &[&visible_line(&ledger.action)]),
            });
            let steps = plan.steps.iter().enumerate().filter(|(_, step)| ledger.steps.contains(&step.id));
            let steps: Vec<_> = steps.map(|(at, step)| step_name(at, step)).collect();
            let lists = [
                (Phrase::LedgerItems, &ledger.items),
                (Phrase::LedgerFields, &ledger.fields),
                (Phrase::LedgerSteps, &steps),
            ];
            for (phrase, names) in lists.into_iter().filter(|(_, names)| !names.is_empty()) {
                lines.push(self.say(phrase, &[&visible_line(&names.join(", "))]));
            }
        }
        lines.extend(plan.memory.scratchpad.iter().map(|note| self.say(Phrase::Scratchpad, &[&visible_line(note)])));
        lines
    }

    fn either(&self, choices: impl Iterator<Item = String>) -> String {
        let mut choices: Vec<_> = choices.collect();
        match choices.pop() {
            None => self.say(Phrase::Nothing, &[]),
            Some(only) if choices.is_empty() => only,
            Some(last) => self.say(Phrase::Or, &[&choices.join(", "), &last]),
        }
    }

    /// The phrase so far, followed by the address, path or command that it acts on.
    fn target(&self, so_far: &str, tool: Option<&Tool>, name: &str, limit: &Limit) -> Option<String> {
        let tool = tool.filter(|tool| tool.roles.len() == 1 && !limit.may_be_absent())?;
        let (phrase, target) = match (tool.roles.get(name)?, limit.rule()?) {
            (Role::Url, Rule::Site(site)) => (Phrase::Within, site.to_string()),
            (Role::Url, Rule::UrlPrefix(prefix)) => (Phrase::Under, prefix.to_string()),
            (Role::Url, Rule::Equals(value)) if tool.effect != Effect::Read => (Phrase::To, quoted(value)),
            (Role::Path, Rule::Path(glob)) if glob.contains(['*', '?', '{']) => (Phrase::Matching, quote(glob)),
            (Role::Path, Rule::Path(path)) => (Phrase::Acting, quote(path)),
            (Role::Shell, Rule::Command(words)) => (Phrase::Acting, quote(&format!("{words} …"))),
            (_, Rule::Equals(_) | Rule::OneOf(_)) => (Phrase::Acting, self.limit(limit)),
            _ => return None,
        };
        Some(self.say(phrase, &[&so_far, &target]))
    }

    fn control(&self, grant: &Grant, tool: Option<&Tool>) -> Option<String> {
        let role = grant.context.get("role").filter(|limit| **limit != Limit::Any).map(|limit| match limit {
            Limit::Rule { rule: Rule::Equals(Value::String(role)), optional: false } => visible_line(role),
            other => self.limit(other),
        });
        let name = grant.context.get("control").filter(|_| grant.names_control()).map(|limit| match limit {
            Limit::Rule { rule: Rule::StartsWith(words), optional: false } => quote(&format!("{words}…")),
            other => self.limit(other),
        });
        match (role, name) {
            (Some(role), Some(name)) => Some(self.say(Phrase::NamedRole, &[&role, &name])),
            (None, Some(name)) => Some(name),
            (Some(role), None) => Some(self.say(Phrase::AnyRole, &[&role])),
            (None, None) => tool.filter(|tool| tool.operates_controls()).map(|_| self.say(Phrase::AnyControl, &[])),
        }
    }

    fn place(&self, grant: &Grant, tool: Option<&Tool>) -> Option<String> {
        match grant.context.get("url") {
            Some(Limit::Any) => Some(self.say(Phrase::AnySite, &[])),
            Some(Limit::Rule { rule: Rule::Site(site), optional: false }) => Some(site.to_string()),
            Some(other) => Some(self.limit(other)),
            None => match self.places.as_slice() {
                [only] if tool.is_some_and(Tool::operates_controls) => Some(only.clone()),
                _ => None,
            },
        }
    }
}

fn is_content(tool: Option<&Tool>, name: &str, limit: &Limit) -> bool {
    matches!(limit, Limit::Rule { rule: Rule::Equals(_), optional: false })
        && tool.is_some_and(|tool| tool.is_free(name))
}

fn sent_fields<'a>(name: &str, limit: &'a Limit) -> Option<&'a Map<String, Value>> {
    match limit {
        Limit::Rule { rule: Rule::Equals(Value::Object(fields)), optional: false }
            if name == "fields" && !fields.is_empty() =>
        {
            Some(fields)
        }
        _ => None,
    }
}

/// Later lines of a value are indented, so that they cannot pass for another label.
fn labelled((label, value): (&String, &Value)) -> String {
    let shown = value
        .as_str()
        .map_or_else(|| quoted(value), |text| visible(text.trim_end_matches('\n')).replace('\n', "\n    "));
    format!("{}: {shown}", visible_line(label))
}
