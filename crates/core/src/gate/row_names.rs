//! Which item a call on a page is for. The page or the approved plan says so, and failing those the person.

use countersign_scope::secret_text::is_secret_name;

use super::Attempt;
use crate::contract::IndexedGrant;
use crate::observed::{Input, PageRecord};
use crate::plan::{Ledger, Rule, Subject};
use crate::state::{RowStatus, Run};
use crate::text::same_name;
use crate::{Reason, mask};

/// One call, for which rows are to be named.
pub(super) struct Naming<'a> {
    pub(super) attempt: &'a Attempt<'a>,
    pub(super) run: &'a Run,
    pub(super) indexed: Option<&'a IndexedGrant>,
    pub(super) action: &'a str,
    /// The person is asked about the call in any case.
    pub(super) is_asked: bool,
}

/// What may tell items apart on a page that serves many, such as the recipient of a new message.
struct Label {
    name: String,
    /// The model cannot have made it up.
    is_sure: bool,
    question: Reason,
}

impl Naming<'_> {
    /// The record's row, and the question to ask if only the person can tell that it is not an earlier item again.
    pub(super) fn row_of(&self, record: &PageRecord) -> (String, Option<Reason>) {
        let rows = &self.run.rows;
        let own = self.as_row(self.own_name(record));
        let is_granted = self.indexed.is_some_and(|indexed| !indexed.grant.record_names().is_empty());
        let is_an_item = !record.whole_page || is_granted || record.names.iter().any(|name| self.plan_lists(name));
        if is_an_item || rows.get(&own).is_some_and(|row| row.status == RowStatus::Unknown) {
            return (own, None);
        }
        let has_row = rows.get(&own).is_some();
        let was_changed = || rows.was_taken_on(&mask::page_record(record), self.action);
        let Some(label) = self.entered_label(record).or_else(|| self.control_label(record)) else {
            return (own, was_changed().then_some(Reason::ConfirmRepeat));
        };
        let labelled = self.as_row(&label.name);
        if label.is_sure && !has_row {
            (labelled, None)
        } else if was_changed() || (!has_row && (self.is_asked || rows.is_unplanned(&labelled))) {
            let is_settled = label.is_sure && !rows.has_taken(&own, self.action);
            (labelled, (!is_settled).then_some(label.question))
        } else {
            (own, None)
        }
    }

    /// A name that has had a call outranks one that has not, or listing another of its names would renew a record.
    fn own_name<'r>(&self, record: &'r PageRecord) -> &'r str {
        let listed = || record.names.iter().filter(|name| self.run.rows.is_unplanned(name));
        let has_had_a_call = |name: &&String| self.run.rows.get(name).is_some_and(|row| row.calls > 0);
        let found = listed().find(|name| self.plan_lists(name)).or_else(|| listed().find(has_had_a_call));
        found.or_else(|| listed().next()).map_or(record.name(), String::as_str)
    }

    /// A form that starts blank is the same page for every item.
    fn entered_label(&self, record: &PageRecord) -> Option<Label> {
        let edits: Vec<_> = self.attempt.call.context.edits().collect();
        if !edits.iter().all(|input| input.original().is_none_or(str::is_empty)) {
            return None;
        }
        let label = |name: String, is_sure| Label { name, is_sure, question: Reason::ConfirmFields };
        let mut in_the_plan = edits.iter().map(|input| &input.value).filter(|value| self.plan_lists(value));
        if let Some(item) = in_the_plan.next() {
            return Some(label(item.clone(), in_the_plan.all(|other| same_name(item, other))));
        }
        let is_once = self.is_granted_once();
        let tells_apart = |input: &&&Input| (is_once || !self.is_fixed(input)) && !is_secret_name(&input.label);
        let mut values = edits.iter().filter(tells_apart).map(|input| &input.value);
        let listed = values.clone().find(|value| self.run.rows.is_unplanned(value)).cloned();
        let name = listed.or_else(|| Some(format!("{}: {}", record.name(), values.next()?)))?;
        Some(label(name, is_once))
    }

    /// What a control's name has beyond its grant's words, such as "T001" in "Remind T001".
    fn control_label(&self, record: &PageRecord) -> Option<Label> {
        let context = &self.attempt.call.context;
        let Rule::StartsWith(granted) = self.indexed?.grant.context.get(&Subject::Control)?.rule()? else {
            return None;
        };
        let rest: Vec<_> =
            context.control.as_ref()?.split_whitespace().skip(granted.split_whitespace().count()).collect();
        let (last, whole) = (*rest.last()?, rest.join(" "));
        // "Send INV-9" on the page "Invoice INV-9" is about that page.
        let is_the_page =
            record.names.iter().flat_map(|name| name.split_whitespace()).any(|word| same_name(word, last));
        if is_the_page || context.has_fields() || context.edits().next().is_some() {
            return None;
        }
        let (name, is_sure) = if self.plan_lists(&whole) || self.is_granted_once() {
            (whole, true)
        } else if self.plan_lists(last) || (self.planned_items().is_empty() && is_identifier(last)) {
            (last.to_owned(), true)
        } else {
            (whole, false)
        };
        Some(Label { name, is_sure, question: Reason::ConfirmValue })
    }

    /// The person approved these. The ledger's other rows may be the model's own.
    fn planned_items(&self) -> &[String] {
        self.run.contract.plan.memory.ledger.as_ref().map_or(&[], |ledger| &ledger.items)
    }

    fn plan_lists(&self, name: &str) -> bool {
        self.run.rows.is_unplanned(name) && self.planned_items().iter().any(|item| same_name(item, name))
    }

    fn is_granted_once(&self) -> bool {
        self.indexed.is_some_and(|indexed| indexed.grant.max_calls == Some(1))
    }

    /// A value that is the same for every call tells no items apart.
    fn is_fixed(&self, input: &Input) -> bool {
        let mut limits = self.indexed.iter().flat_map(|indexed| indexed.grant.entered());
        limits.any(|(label, limit)| input.goes_by(label) && matches!(limit.rule(), Some(Rule::Equals(_))))
    }

    fn as_row(&self, name: &str) -> String {
        let name: String = self.run.rows.stored_name(name).chars().take(Ledger::MAX_ITEM_CHARACTERS - 4).collect();
        // A planned row is one change, and this is another.
        if self.run.rows.is_planned(&name) { format!("{name} (+)") } else { name }
    }
}

/// Such as "T001", "#12" or "ada@example.com". An amount, a time or an ordinary word may be a way to do the same thing.
fn is_identifier(word: &str) -> bool {
    let is_code =
        word.starts_with(|c: char| c.is_alphabetic() || c == '#') && word.ends_with(|c: char| c.is_ascii_digit());
    is_code || word.contains('@')
}
