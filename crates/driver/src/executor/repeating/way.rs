//! The calls that led to one row's accepted change, and the same calls for another row.

use std::collections::{BTreeMap, HashSet};

use countersign_core::plan::{Element, Grant};
use countersign_core::text::{same_label, same_name};
use countersign_core::{Catalogue, Session};
use serde_json::Value;

use super::paging::{self, Search};
use super::trail::Operation;
use super::{Move, Request};
use crate::records::{self, Change, Places, address, with_name};

pub(super) struct Way {
    grant: Grant,
    values: BTreeMap<String, String>,
    operations: Vec<Operation>,
}

/// What stands in the learnt row's calls, and what takes its place.
struct Substitution<'a> {
    from: Change<'a>,
    to: Change<'a>,
    /// Each field's label, with the learnt value and the new one.
    fields: Vec<(&'a str, &'a str, &'a str)>,
    /// The labels of the fields that a call has been given the new value of.
    entered: HashSet<&'a str>,
}

impl Way {
    /// `made` are the rows that the last operation made. Of a bulk action, the part for its first record is kept.
    pub(super) fn learn(mut operations: Vec<Operation>, made: &[&Grant], session: &Session) -> Option<Self> {
        let last = operations.pop()?;
        let is_for = |operation: &Operation, grant: &Grant| {
            operation.records.first().zip(Change::of(grant)).is_some_and(|(first, row)| first.is_named(row.record))
        };
        let grant = *made.iter().find(|grant| is_for(&last, grant))?;
        operations.retain(|operation| is_for(operation, grant) || !made.iter().any(|other| is_for(operation, other)));
        operations.push(last);
        Some(Self { grant: grant.clone(), values: Change::of(grant)?.values(session)?, operations })
    }

    pub(super) fn suits(&self, change: &Change) -> bool {
        Change::of(&self.grant).is_some_and(|learnt| learnt.is_like(change))
    }

    /// `None` if the row has another shape, or a value or a record that this way does not lead to.
    pub(super) fn moves_for(&self, to: Change, places: &Places, session: &Session) -> Option<Vec<Move>> {
        let from = Change::of(&self.grant).filter(|learnt| learnt.is_like(&to))?;
        let values = to.values(session)?;
        // Two records may share a name. This way leads to the one that has had its change.
        if same_name(from.record, to.record) && values == self.values {
            return None;
        }
        let fields = self.values.iter().zip(values.values());
        let fields = fields.map(|((label, old), new)| (label.as_str(), old.as_str(), new.as_str())).collect();
        let mut substitution = Substitution { from, to, fields, entered: HashSet::new() };
        let (mut moves, operations) = self.route(&from, &to, places, &session.environment().tools)?;
        moves.extend(operations.into_iter().map(|operation| Move::Make(substitution.apply(operation))));
        substitution.is_complete().then_some(moves)
    }

    /// How to reach the row's record, and the operations that are left once it is reached.
    fn route(&self, from: &Change, to: &Change, places: &Places, tools: &Catalogue) -> Option<Route<'_>> {
        let by_address = |translate: &dyn Fn(&str) -> Option<String>| self.by_address(translate, tools);
        // One form may serve many rows, as that for a new record does.
        if same_name(from.record, to.record) {
            let first = self.operations.iter().find(|operation| operation.belongs_to(from.record))?;
            return by_address(&|page| (page == first.page).then(|| page.to_owned()));
        }
        by_address(&|page| places.same_page(page, from, to))
            .or_else(|| by_address(&|page| address::by_name(page, from.record, to.record)))
            .or_else(|| self.by_list(from, to, places, tools))
            .or_else(|| by_address(&|page| address::by_number(page, from.record, to.record)))
    }

    /// Starts where the way last came to a page that has a counterpart for the new record.
    fn by_address(&self, translate: &dyn Fn(&str) -> Option<String>, tools: &Catalogue) -> Option<Route<'_>> {
        let pages = self.operations.iter().map(|operation| translate(&operation.page)).enumerate().rev();
        let (first, page) =
            pages.skip_while(|(_, page)| page.is_none()).map_while(|(at, page)| Some((at, page?))).last()?;
        Some((vec![Move::call(records::navigate(&page, tools)?)], self.operations.iter().skip(first).collect()))
    }

    /// Starts on the list in which the way first used the record's row or link.
    fn by_list(&self, from: &Change, to: &Change, places: &Places, tools: &Catalogue) -> Option<Route<'_>> {
        let is_in_list = |operation: &Operation| {
            operation.records.iter().any(|record| !record.whole_page && record.is_named(from.record))
                || (operation.follows_link && same_name(operation.name(), from.record))
        };
        let (before, rest) = self.operations.split_at_checked(self.operations.iter().position(is_in_list)?)?;
        let list = &rest.first()?.page;
        let prepares = |operation: &&Operation| {
            operation.page == *list && !operation.follows_link && !paging::turns_page(operation.name())
        };
        let preparation: Vec<_> = before.iter().filter(prepares).collect();
        let searches = preparation
            .iter()
            .flat_map(|operation| operation.call.args.values())
            .any(|value| value.as_str().is_some_and(|text| with_name(text, from.record, to.record) != text));
        let first_page = self.operations.iter().find(|operation| address::same_path(&operation.page, list))?;
        let seen_on = places.lists(to).iter().find(|page| address::same_path(page, list));
        let moves = match seen_on {
            _ if searches => vec![Move::call(records::navigate(list, tools)?)],
            Some(page) if *page != first_page.page => {
                let search = Search::WhereSeen { first_page: first_page.page.clone() };
                vec![Move::call(records::navigate(page, tools)?), Move::Search(search)]
            }
            _ => Search::from_start(&first_page.page, tools),
        };
        Some((moves, preparation.into_iter().chain(rest).collect()))
    }
}

type Route<'a> = (Vec<Move>, Vec<&'a Operation>);

impl Substitution<'_> {
    fn apply(&mut self, operation: &Operation) -> Request {
        let field =
            self.fields.iter().copied().find(|(label, ..)| operation.fills && same_label(label, operation.name()));
        let mut call = operation.call.clone();
        for value in call.args.values_mut().filter(|_| operation.fills) {
            match (&*value, field) {
                (Value::Bool(_), Some((_, _, new))) => *value = matches!(new, "checked" | "true").into(),
                (Value::String(_), Some((_, _, new))) => *value = new.into(),
                (Value::String(text), None) => *value = self.text(text).into(),
                _ => {}
            }
        }
        self.entered.extend(field.map(|(label, ..)| label));
        let record = operation.belongs_to(self.from.record).then(|| self.to.record.to_owned());
        let element = operation.control.as_ref().map(|(role, name)| Element {
            role: role.clone(),
            name: if field.is_some() { name.clone() } else { self.text(name) },
            record: record.into_iter().collect(),
        });
        Request { call, element }
    }

    /// A value may also be the name of a control, such as a radio button or an option of a styled list.
    fn text(&mut self, text: &str) -> String {
        let mut holding = self.fields.iter().filter(|(_, old, _)| !text.is_empty() && same_name(old, text));
        match (holding.next(), holding.next()) {
            (Some(&(label, _, new)), None) if !same_name(text, self.from.record) => {
                self.entered.insert(label);
                new.to_owned()
            }
            _ => with_name(text, self.from.record, self.to.record),
        }
    }

    fn is_complete(&self) -> bool {
        self.fields.iter().all(|(label, old, new)| old == new || self.entered.contains(label))
    }
}
