//! A row of the table: one change to one record.

use std::collections::BTreeMap;

use countersign_core::Session;
use countersign_core::plan::{Grant, Limit, Rule, Subject};
use countersign_core::text::same_name;
use serde_json::Value;

#[derive(Clone, Copy)]
pub(crate) struct Change<'a> {
    pub(crate) row: &'a str,
    pub(crate) record: &'a str,
    grant: &'a Grant,
}

impl<'a> Change<'a> {
    /// `None` unless the grant is a row for one named record.
    pub(crate) fn of(grant: &'a Grant) -> Option<Self> {
        let [record] = grant.record_names() else { return None };
        Some(Self { row: grant.row.as_deref()?, record, grant })
    }

    /// The start of the address of the page on which it is made.
    pub(crate) fn at(&self) -> Option<String> {
        match self.grant.context.get(&Subject::Url)?.rule()? {
            Rule::UrlPrefix(prefix) => Some(prefix.to_string()),
            _ => None,
        }
    }

    pub(crate) fn may_be_made_at(&self, page: &str) -> bool {
        self.at().is_none_or(|start| page.starts_with(&start))
    }

    pub(crate) fn labels(&self) -> impl Iterator<Item = &'a String> + use<'a> {
        self.grant.enters.iter().flat_map(BTreeMap::keys)
    }

    /// What it enters, by label. `None` if a value is still to be chosen.
    pub(crate) fn values(&self, session: &Session) -> Option<BTreeMap<String, String>> {
        let mut values = BTreeMap::new();
        for (label, limit) in self.grant.enters.as_ref()? {
            let value = match limit {
                Limit::Ask => session.confirmed_values(self.row)?.get(label)?.clone(),
                Limit::Rule { rule: Rule::Equals(Value::String(text)), .. } => text.clone(),
                Limit::Rule { rule: Rule::Equals(other), .. } => other.to_string(),
                Limit::Rule { .. } | Limit::Any => return None,
            };
            values.insert(label.clone(), value);
        }
        Some(values)
    }

    /// Whether both fill in the same fields and press the same control, which may be named after its record.
    pub(crate) fn is_like(&self, other: &Change) -> bool {
        let same_control = match (self.control(), other.control()) {
            (Some(own), Some(others)) => {
                same_name(own, others) || same_name(&with_name(own, self.record, other.record), others)
            }
            _ => false,
        };
        same_control && self.grant.tool == other.grant.tool && self.labels().eq(other.labels())
    }

    fn control(&self) -> Option<&'a str> {
        match self.grant.context.get(&Subject::Control)?.rule()? {
            Rule::Named(names) => names.first().map(String::as_str),
            Rule::StartsWith(words) => Some(words),
            Rule::Equals(name) => name.as_str(),
            _ => None,
        }
    }
}

/// The text with one record's name in place of another's, where that stands as whole words.
pub(crate) fn with_name(text: &str, old: &str, new: &str) -> String {
    if same_name(text, old) {
        return new.to_owned();
    }
    match text.rsplit_once(old) {
        Some((before, after))
            if !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric) =>
        {
            format!("{before}{new}{after}")
        }
        _ => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::with_name;

    #[test]
    fn a_name_is_replaced_only_as_whole_words() {
        assert_eq!(with_name("Select - Order 2", "Order 2", "Order 5"), "Select - Order 5");
        assert_eq!(with_name("Order 25", "Order 2", "Order 5"), "Order 25");
        assert_eq!(with_name("blue mug", "Blue mug", "Red mug"), "Red mug");
    }
}
