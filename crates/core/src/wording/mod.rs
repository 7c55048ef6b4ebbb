//! Grants, limits and calls in plain words.

mod commands;
mod phrases;

use serde_json::{Map, Value};

pub(crate) use self::phrases::Phrase;
pub use self::phrases::{PhraseValue, Phrasebook, PluralForms, Template, Templates, Translator};
use crate::contract::{IndexedGrant, Source};
use crate::plan::{Carried, Check, DEFAULT_CALLS, Grant, Limit, Plan, Rule, Site, Step, Subject};
use crate::text::{visible, visible_line};
use crate::{Call, Catalogue, Effect, Role, Tool, json};

const NAME_CHARACTERS: usize = 40;

pub(crate) struct Words<'a> {
    book: &'a Phrasebook,
    pub(crate) tools: &'a Catalogue,
    /// Where a grant on a page holds when it names no address of its own.
    places: Vec<String>,
    /// Commands run in a sandbox.
    pub(crate) confined: bool,
}

/// Text in quotation marks that it cannot close, or any other value as JSON.
pub(crate) fn quoted(value: &Value) -> String {
    match value {
        Value::String(text) => quote(text),
        other => visible_line(&json::canonical(other)),
    }
}

/// The panel numbers steps and the terminal shows their ids, so where those differ a step goes by its action.
pub(crate) fn step_name(at: usize, step: &Step) -> String {
    if step.id == (at + 1).to_string() {
        return step.id.clone();
    }
    step_words(step)
}

pub(crate) fn step_words(step: &Step) -> String {
    let start: String = step.action.chars().take(NAME_CHARACTERS).collect();
    quote(&if start == step.action { start } else { start + "…" })
}

pub(crate) fn quote(text: &str) -> String {
    format!("“{}”", visible_line(text).replace('”', "\\”"))
}

impl<'a> Words<'a> {
    pub(crate) fn new(book: &'a Phrasebook, tools: &'a Catalogue) -> Self {
        Self { book, tools, places: Vec::new(), confined: false }
    }

    pub(crate) fn at(self, places: Vec<String>) -> Self {
        Self { places, ..self }
    }

    pub(crate) fn confining(self, confined: bool) -> Self {
        Self { confined, ..self }
    }

    pub(crate) fn say(&self, phrase: Phrase, values: &[&dyn PhraseValue]) -> String {
        self.book.say(phrase, values)
    }

    pub(crate) fn verb(&self, tool: &str) -> String {
        let runs = self.tools.get(tool).is_some_and(Tool::is_shell);
        if runs { self.say(Phrase::Run, &[]) } else { visible_line(&self.book.verb(tool)) }
    }

    pub(crate) fn limit(&self, limit: &Limit) -> String {
        limit.describe(self.book)
    }

    /// Such as: click “Follow…” on code.example, up to 10 times.
    pub(crate) fn grant(&self, indexed: &IndexedGrant) -> String {
        let grant = &indexed.grant;
        if let Source::Check(command) = &indexed.source {
            return self.say(Phrase::AsCheck, &[&quote(command)]);
        }
        if grant.is_for_files() {
            return self.file_grant(grant);
        }
        if !grant.rehearsed.is_empty() {
            return self.rehearsed_grant(grant);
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
        if let Some(records) = grant.context.get(&Subject::Record).filter(|limit| **limit != Limit::Any) {
            text = self.say(Phrase::ForRecord, &[&text, &self.limit(records)]);
        }
        if let Some(place) = self.place(grant, tool) {
            text = self.say(Phrase::On, &[&text, &place]);
        }
        text = self.with_required_text(text, grant);
        for (subject, limit) in &grant.context {
            let is_said = match subject {
                Subject::Url | Subject::Control | Subject::Role | Subject::Record => true,
                Subject::RecordShows => limit.rule().is_some(),
                Subject::Fields => sent_fields(grant).is_some(),
                Subject::Link | Subject::Other(_) => false,
            };
            if !is_said {
                others.push(format!("{}: {}", visible_line(subject.name()), self.limit(limit)));
            }
        }
        if !others.is_empty() {
            text = self.say(Phrase::With, &[&text, &others.join("; ")]);
        }
        match grant.max_calls {
            Some(1) => self.say(Phrase::Once, &[&text]),
            Some(most) => self.say(Phrase::Times, &[&text, &most]),
            None if !grant.reaches.is_empty() => self.say(Phrase::Once, &[&text]),
            None if tool.is_none_or(|tool| tool.effect == Effect::Destructive) => self.say(Phrase::Once, &[&text]),
            None if grant.names_control() => self.say(Phrase::TimesOrOnce, &[&text, &DEFAULT_CALLS]),
            None => self.say(Phrase::Times, &[&text, &DEFAULT_CALLS]),
        }
    }

    /// Adds what a record must show, if the grant says.
    pub(crate) fn with_required_text(&self, so_far: String, grant: &Grant) -> String {
        match grant.context.get(&Subject::RecordShows).and_then(Limit::rule) {
            Some(rule) => self.say(Phrase::RecordShowing, &[&so_far, &self.limit(&rule.clone().into())]),
            None => so_far,
        }
    }

    /// The fixed content that [`Self::grant`] leaves out, which can run to many lines.
    pub(crate) fn content(&self, grant: &Grant) -> Vec<String> {
        let tool = self.tools.get(&grant.tool);
        let arguments = grant.args.iter().filter_map(|(name, limit)| match limit.rule() {
            Some(Rule::Equals(value)) if is_content(tool, name, limit) => Some((name, value)),
            _ => None,
        });
        let mut lines: Vec<_> = arguments.chain(sent_fields(grant).into_iter().flatten()).map(labelled).collect();
        for (label, limit) in grant.entered() {
            let (name, value) = (visible_line(label), self.limit(limit));
            lines.push(match grant.from.get(label) {
                Some(earlier) => self.say(Phrase::EnteredFrom, &[&name, &value, &quote(earlier)]),
                None => format!("{name}: {value}"),
            });
        }
        if grant.enters.as_ref().is_some_and(|enters| enters.is_empty()) {
            lines.push(self.say(Phrase::EntersNothing, &[]));
        }
        lines.extend(grant.also.iter().map(|item| self.say(Phrase::GoesWithIt, &[&visible_line(item)])));
        lines.extend(self.command_bounds(grant));
        lines
    }

    /// Such as: click “Follow” for “ada” on code.example. The record is the page's, never the model's.
    pub(crate) fn call(&self, call: &Call) -> String {
        let (tool, context) = (self.tools.get(&call.tool), &call.context);
        if let Some(changed) = &context.changed {
            return self.changed_files(changed);
        }
        let targets = call.args.iter().filter(|(name, _)| tool.is_some_and(|tool| tool.roles.contains_key(*name)));
        let named = targets.map(|(_, value)| quoted(value)).chain(context.control.as_deref().map(quote));
        let mut text = named.fold(self.verb(&call.tool), |text, name| self.say(Phrase::Acting, &[&text, &name]));
        if !context.record.is_empty() {
            let names: Vec<_> = context.record.iter().map(|record| quote(record.name())).collect();
            text = self.say(Phrase::ForRecord, &[&text, &names.join(", ")]);
        }
        match context.url.as_deref() {
            Some(page) => {
                self.say(Phrase::On, &[&text, &Site::of(page).map_or_else(|| quote(page), |site| site.to_string())])
            }
            None => text,
        }
    }

    /// The values of a call that [`Self::call`] leaves out.
    pub(crate) fn call_values(&self, call: &Call) -> Vec<String> {
        let context = &call.context;
        let said =
            |name: &str| name == "ref" || self.tools.get(&call.tool).is_some_and(|tool| tool.roles.contains_key(name));
        let mut lines = Vec::new();
        // On a page, a row's name may be the model's word for another record than the one that the control is in.
        if let Some(item) = call.row.as_ref().filter(|_| context.url.is_none()) {
            lines.push(self.say(Phrase::ForItem, &[&visible_line(item)]));
        }
        lines.extend(call.args.iter().filter(|(name, _)| !said(name) || context.changed.is_some()).map(labelled));
        lines.extend(
            context
                .changed
                .iter()
                .flat_map(|changed| &changed.files)
                .filter(|file| !file.is_git_data())
                .map(|file| self.file_name(file)),
        );
        lines.extend(self.reaches(&call.reaches));
        for input in context.edits() {
            lines.push(match input.given.as_ref().filter(|earlier| !earlier.is_empty()) {
                Some(earlier) => {
                    self.say(Phrase::EnteredFrom, &[&visible_line(&input.label), &quote(&input.value), &quote(earlier)])
                }
                None => labelled((&input.label, &input.value.as_str().into())),
            });
        }
        let is_listed = |label: &str| context.edits().any(|input| input.has_label(label));
        match &context.fields {
            Some(Value::Object(fields)) => {
                lines.extend(fields.iter().filter(|(label, _)| !is_listed(label)).map(labelled))
            }
            Some(other) => lines.push(labelled((&"fields".to_owned(), other))),
            None => {}
        }
        lines.extend(context.link.iter().map(|link| labelled((&"link".to_owned(), &link.as_str().into()))));
        lines.extend(context.also.iter().map(|item| self.say(Phrase::GoesWithIt, &[&visible_line(item)])));
        lines
    }

    pub(crate) fn check(&self, check: &Check) -> String {
        match check {
            Check::Command(command) => self.say(Phrase::CheckCommand, &[&quote(command)]),
            Check::Url(prefix) => self.say(Phrase::CheckUrl, &[prefix]),
            Check::Text(text) => self.say(Phrase::CheckText, &[&quote(text)]),
            Check::Confirm(statement) => self.say(Phrase::CheckConfirm, &[&visible_line(statement)]),
        }
    }

    pub(crate) fn memory(&self, plan: &Plan) -> Vec<String> {
        [self.ledger(plan), self.notes(plan), self.carried(plan)].concat()
    }

    pub(crate) fn ledger(&self, plan: &Plan) -> Vec<String> {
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
        lines
    }

    pub(crate) fn notes(&self, plan: &Plan) -> Vec<String> {
        let repeats = plan.schedule.as_ref().is_some_and(|schedule| schedule.repeats());
        let phrase = if repeats { Phrase::ScratchpadOneRun } else { Phrase::Scratchpad };
        let names = plan.memory.scratchpad.iter().filter(|name| plan.memory.carried(name).is_none());
        names.map(|name| self.say(phrase, &[&visible_line(name)])).collect()
    }

    pub(crate) fn carried(&self, plan: &Plan) -> Vec<String> {
        let line = |(name, kind): (&String, &Carried)| {
            let name = visible_line(name);
            match kind {
                Carried::Number => self.say(Phrase::CarryNumber, &[&name]),
                Carried::Date => self.say(Phrase::CarryDate, &[&name]),
                Carried::OneOf(options) => {
                    let options: Vec<_> = options.iter().map(|option| quote(option)).collect();
                    self.say(Phrase::CarryChoice, &[&name, &options.join(", ")])
                }
                Carried::Text(most) => self.say(Phrase::CarryText, &[&name, most]),
            }
        };
        plan.memory.carry.iter().map(line).collect()
    }

    /// The phrase so far, followed by the address, path or command that it acts on.
    fn target(&self, so_far: &str, tool: Option<&Tool>, name: &str, limit: &Limit) -> Option<String> {
        let tool = tool.filter(|tool| tool.roles.len() == 1 && !limit.may_be_absent())?;
        let (phrase, target) = match (tool.roles.get(name)?, limit.rule()?) {
            (Role::Url, Rule::Site(site)) => (Phrase::Within, site.to_string()),
            (Role::Url, Rule::UrlPrefix(prefix)) => (Phrase::Under, prefix.to_string()),
            (Role::Url, Rule::Equals(value)) if tool.effect != Effect::Read => (Phrase::To, quoted(value)),
            (Role::Path, Rule::Path(glob)) if let Some(name) = file_or_folder(glob) => (Phrase::Acting, quote(name)),
            (Role::Path, Rule::Path(glob)) if glob.contains(['*', '?', '{']) => (Phrase::Matching, quote(glob)),
            (Role::Path, Rule::Path(path)) => (Phrase::Acting, quote(path)),
            (Role::Shell, Rule::Command(words)) => (Phrase::Acting, quote(&format!("{words} …"))),
            (_, Rule::Equals(_) | Rule::OneOf(_)) => (Phrase::Acting, self.limit(limit)),
            _ => return None,
        };
        Some(self.say(phrase, &[&so_far, &target]))
    }

    pub(crate) fn control(&self, grant: &Grant, tool: Option<&Tool>) -> Option<String> {
        let role = grant.context.get(&Subject::Role).filter(|limit| **limit != Limit::Any).map(|limit| match limit {
            Limit::Rule { rule: Rule::Equals(Value::String(role)), optional: false } => visible_line(role),
            other => self.limit(other),
        });
        let name = grant.context.get(&Subject::Control).filter(|_| grant.names_control()).map(|limit| match limit {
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
        match grant.context.get(&Subject::Url) {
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

/// The name in `{name,name/**}`, as the planner writes one that may be either.
fn file_or_folder(glob: &str) -> Option<&str> {
    let (name, folder) = glob.strip_prefix('{')?.strip_suffix("/**}")?.split_once(',')?;
    (name == folder).then_some(name)
}

fn is_content(tool: Option<&Tool>, name: &str, limit: &Limit) -> bool {
    matches!(limit, Limit::Rule { rule: Rule::Equals(_), optional: false })
        && tool.is_some_and(|tool| tool.is_free(name))
}

pub(crate) fn sent_fields(grant: &Grant) -> Option<&Map<String, Value>> {
    match grant.context.get(&Subject::Fields)? {
        Limit::Rule { rule: Rule::Equals(Value::Object(fields)), optional: false } if !fields.is_empty() => {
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
