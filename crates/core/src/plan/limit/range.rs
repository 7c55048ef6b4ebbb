//! `{"min": 1, "max": 100, "total": 250}`: a number in range. The total is the gate's to keep.

use serde_json::{Map, Value};

use super::Rule;
use crate::plan::Amount;
use crate::wording::{Phrase, Phrasebook};

pub(super) const KEYS: [&str; 3] = ["min", "max", "total"];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Range {
    /// Zero when left out.
    pub min: Option<Amount>,
    pub max: Option<Amount>,
    /// The most that this grant's calls may add up to.
    pub total: Option<Amount>,
}

pub(super) fn parse(members: &Map<String, Value>) -> Result<Rule, String> {
    let amount = |key| {
        let expected =
            |found| format!("expected {key} to be a number below 1e20 with up to 18 decimals, found {found}");
        members.get(key).map(|value| Amount::from_json(value).ok_or_else(|| expected(value))).transpose()
    };
    Ok(Rule::Range(Range { min: amount("min")?, max: amount("max")?, total: amount("total")? }))
}

/// A bound that JSON cannot hold becomes null, which is refused on reading rather than dropped.
pub(super) fn write(Range { min, max, total }: Range) -> Vec<(&'static str, Value)> {
    // A range has to name one bound, and this one says the same as none.
    let min = min.or((max.is_none() && total.is_none()).then(Amount::default));
    let bounds = KEYS.into_iter().zip([min, max, total]);
    bounds.filter_map(|(key, bound)| Some((key, bound?.to_json().unwrap_or_default()))).collect()
}

pub(super) fn holds(range: &Range, amount: Amount) -> bool {
    amount >= range.min.unwrap_or_default() && range.max.is_none_or(|max| amount <= max)
}

pub(super) fn covers(range: &Range, other: &Rule) -> bool {
    let Rule::Range(inner) = other else { return false };
    let caps = |outer: Option<Amount>, inner: Option<Amount>| {
        outer.is_none_or(|outer| inner.is_some_and(|inner| inner <= outer))
    };
    range.min.unwrap_or_default() <= inner.min.unwrap_or_default()
        && caps(range.max, inner.max)
        && caps(range.total, inner.total)
}

pub(super) fn describe(range: &Range, book: &Phrasebook) -> String {
    let min = range.min.unwrap_or_default();
    let each = match range.max {
        Some(max) => book.say(Phrase::NumberBetween, &[&min, &max]),
        None => book.say(Phrase::NumberFrom, &[&min]),
    };
    match range.total {
        Some(total) => book.say(Phrase::InTotal, &[&each, &total]),
        None => each,
    }
}
