//! Turns a step's `changes` into a grant and a ledger row for each record.

use std::collections::{BTreeMap, BTreeSet};

use countersign_core::observed::Context;
use countersign_core::plan::{Grant, Limit, Rule, Site, Subject, UrlPrefix};
use countersign_core::text::{bare_label, key, squeeze};
use countersign_core::{Problem, ToolKind, is_secret, json};
use serde::Deserialize;
use serde_json::Value;
use url::Url;

use super::draft::Surroundings;

/// A row's name leaves room for a number after it.
const ROW_CHARACTERS: usize = 180;
/// The field that a drag fills in, which no page shows.
const DRAG_TARGET: &str = "Dropped on";
const USUAL_TOOL: &str = "click";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DraftedChange {
    /// A name, or several that get the same change.
    #[serde(default)]
    record: Value,
    press: String,
    tool: Option<String>,
    at: Option<String>,
    /// Null is a value that cannot be known yet.
    sets: Option<BTreeMap<String, Value>>,
    from: Option<BTreeMap<String, Value>>,
    /// How many records there may be, when they cannot be named yet.
    times: Option<u32>,
    /// Which records those are. Left out, the person confirms them.
    which: Option<Which>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Which {
    /// Those that have this as a whole text, such as a status or a label.
    Shows(String),
    /// Those that have this anywhere in their text.
    Mentions(String),
    All,
    Ask,
}

/// The rows of one plan.
#[derive(Default)]
pub(super) struct RowNames {
    /// By their keys.
    taken: BTreeSet<String>,
    /// Earlier values hold for one run only.
    pub(super) repeats: bool,
}

impl RowNames {
    /// Keeps the name of a row that the draft has written out as a grant.
    pub(super) fn reserve(&mut self, name: &str) {
        self.taken.insert(key(name));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.taken.is_empty()
    }

    /// Adds the sites that the changes are made on to `sites`.
    pub(super) fn expand(
        &mut self,
        changes: Value,
        sites: &mut Vec<Site>,
        surroundings: &Surroundings,
    ) -> Result<Vec<Grant>, Vec<Problem>> {
        let changes: Vec<DraftedChange> = json::decode(changes).map_err(|problem| vec![problem])?;
        let (mut grants, mut problems) = (Vec::new(), Vec::new());
        for (at, change) in changes.iter().enumerate() {
            match self.grants(change, sites, surroundings) {
                Ok(more) => grants.extend(more),
                Err(message) => problems.push(Problem::new(format!("[{at}]"), message)),
            }
        }
        if problems.is_empty() { Ok(grants) } else { Err(problems) }
    }

    fn grants(
        &mut self,
        change: &DraftedChange,
        sites: &mut Vec<Site>,
        around: &Surroundings,
    ) -> Result<Vec<Grant>, String> {
        let page = change.at.as_deref().filter(|at| !at.trim().is_empty()).map(|at| page_of(at, around)).transpose()?;
        sites.extend(page.as_ref().and_then(|page| Site::of(page.as_str())));
        let shared = shared_grant(change, page.as_ref(), around)?;
        let names = change.record.as_array().map_or(std::slice::from_ref(&change.record), Vec::as_slice);
        let names: Vec<_> = names.iter().filter_map(text_of).filter(|name| !name.trim().is_empty()).collect();
        if names.is_empty() {
            let unnamed = "expected record to name what is changed, or times to say how many there may be";
            let mut grant = Grant { max_calls: Some(change.times.ok_or(unnamed)?), ..shared };
            grant.context.extend(limit_on_records(change.which.as_ref().unwrap_or(&Which::Ask))?);
            return Ok(vec![grant]);
        }
        let mut grants = Vec::new();
        for name in &names {
            if !around.has_seen(name) {
                return Err(format!("no page that you read shows the record {name:?}; look, and copy its name"));
            }
            let mut grant = Grant { row: Some(self.name_row(name)), max_calls: Some(1), ..shared.clone() };
            grant.context.insert(Subject::Record, Rule::Named(vec![name.clone()]).into());
            let is_about_it = |seen: &&Context| {
                let is_there = |page: &Url| seen.url.as_ref().is_some_and(|url| url.starts_with(page.as_str()));
                matches!(seen.record.as_slice(), [only] if only.is_named(name)) && page.as_ref().is_none_or(is_there)
            };
            let sightings: Vec<_> = around.sightings.iter().rev().copied().filter(is_about_it).collect();
            if !self.repeats {
                grant.from = earlier_values(change, &sightings, names.len() == 1, around);
            }
            // Without an address, a page that asks before a delete says nothing of an edit.
            if page.is_some() || grant.enters.iter().flatten().next().is_none() {
                grant.also = what_goes_with_it(&sightings);
            }
            grants.push(grant);
        }
        Ok(grants)
    }

    fn name_row(&mut self, record: &str) -> String {
        let base: String = squeeze(record).chars().take(ROW_CHARACTERS).collect();
        let mut name = base.clone();
        let mut number = 1;
        while !self.taken.insert(key(&name)) {
            number += 1;
            name = format!("{base} ({number})");
        }
        name
    }
}

/// What holds the agent to the right records, where the plan cannot name them.
fn limit_on_records(which: &Which) -> Result<Option<(Subject, Limit)>, String> {
    match which {
        Which::Shows(text) | Which::Mentions(text) if text.trim().is_empty() => {
            Err("expected which to give some text that each record shows, or to be \"all\" or \"ask\"".to_owned())
        }
        Which::Shows(text) => Ok(Some((Subject::RecordShows, Rule::Named(vec![text.clone()]).into()))),
        Which::Mentions(text) => Ok(Some((Subject::RecordShows, Rule::Contains(text.clone()).into()))),
        Which::All => Ok(None),
        Which::Ask => Ok(Some((Subject::Record, Limit::Ask))),
    }
}

/// What is the same for each of a change's records.
fn shared_grant(change: &DraftedChange, page: Option<&Url>, around: &Surroundings) -> Result<Grant, String> {
    let tool = change.tool.as_deref().unwrap_or(USUAL_TOOL);
    if !around.tools.get(tool).is_some_and(|tool| matches!(tool.kind(), Some(ToolKind::Press | ToolKind::Fill))) {
        return Err(format!("expected tool to be one that presses a control or fills in a field, found {tool:?}"));
    }
    let press = change.press.trim();
    let start = press.trim_end_matches('…').trim_end_matches("...").trim();
    if start.is_empty() {
        return Err("expected press to name the control that sends the change".to_owned());
    }
    let control = if start == press { Rule::Named(vec![press.to_owned()]) } else { Rule::StartsWith(start.to_owned()) };
    let mut grant = Grant { tool: tool.to_owned(), ..Grant::default() };
    grant.context.insert(Subject::Control, control.into());
    if let Some(page) = page {
        grant.context.insert(Subject::Url, Rule::UrlPrefix(UrlPrefix::try_from(page.to_string())?).into());
    }
    let mut enters = BTreeMap::new();
    for (label, value) in change.sets.iter().flatten() {
        let label = bare_label(label);
        if !around.has_seen(label) && label != DRAG_TARGET {
            return Err(format!("no page that you read has the field {label:?}; open its form, and copy the label"));
        }
        let limit = match (value, text_of(value)) {
            (Value::Null, _) => Limit::Ask,
            // An upload box may have sent the file already, and then the form no longer has its field.
            (_, Some(name)) if around.attachments.contains(&name) => {
                Limit::Rule { rule: Rule::Equals(name.into()), optional: true }
            }
            (_, Some(text)) => Rule::Equals(text.into()).into(),
            (other, None) => return Err(format!("expected sets to give {label:?} some text or null, found {other}")),
        };
        enters.insert(label.to_owned(), limit);
    }
    Ok(Grant { enters: Some(enters), ..grant })
}

/// Sites add filters and page numbers to an address as one moves about, so only its path is kept.
fn page_of(at: &str, around: &Surroundings) -> Result<Url, String> {
    let base = around.page.and_then(|page| Url::parse(page).ok());
    let mut url = Url::options()
        .base_url(base.as_ref())
        .parse(at.trim())
        .map_err(|_| format!("expected at to be an address, found {at:?}"))?;
    url.set_query(None);
    url.set_fragment(None);
    Ok(url)
}

/// What the record's own form showed. Failing that, what the model read in a list.
fn earlier_values(
    change: &DraftedChange,
    sightings: &[&Context],
    is_alone: bool,
    around: &Surroundings,
) -> BTreeMap<String, String> {
    let mut values = BTreeMap::new();
    for written in change.sets.iter().flat_map(BTreeMap::keys) {
        let label = bare_label(written);
        let in_a_form = sightings.iter().find_map(|seen| {
            let mut labelled = seen.inputs.iter().filter(|input| input.has_label(label));
            labelled.next().filter(|_| labelled.next().is_none())?.original().map(str::to_owned)
        });
        let said = change.from.as_ref().and_then(|from| text_of(from.get(written)?));
        let value = in_a_form.or(said.filter(|said| is_alone && around.has_seen(said)));
        // A plan is stored as it is.
        if let Some(value) = value.filter(|value| !is_secret(label, value)) {
            values.insert(label.to_owned(), value);
        }
    }
    values
}

fn what_goes_with_it(sightings: &[&Context]) -> Vec<String> {
    let Some(seen) = sightings.iter().find(|seen| !seen.also.is_empty()) else { return Vec::new() };
    let is_itself = |line: &&String| seen.record.iter().any(|record| record.is_listed_as(line));
    seen.also.iter().filter(|line| !is_itself(line) && !is_secret("", line)).cloned().collect()
}

fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Bool(ticked) => Some(if *ticked { "checked" } else { "unchecked" }.to_owned()),
        Value::Null | Value::Array(_) | Value::Object(_) => None,
    }
}
