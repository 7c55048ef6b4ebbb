//! The planned changes that are still to make, as the executing model is told of them.

use std::collections::BTreeSet;

use countersign_core::plan::{Grant, Limit, Rule, Subject};
use countersign_core::review::GrantLine;
use countersign_core::{Gather as _, RowStatus, Session};

use crate::data;

/// How many rows the pinned block lists, however many there are.
const LISTED_ROWS: usize = 20;

const HOW: &str = "These rows are what the person approved, and they overrule the request. For each, open its record, \
enter just its values, and press its control. On a list, one press can cover several ticked records. Each row is \
marked by the server's answer. \
If a row cannot be done, mark it as failed with update_ledger and the reason, and go on. Rows to do";

/// `grants` are those of the open steps and the whole run, each with its line on the card.
pub(super) fn to_do(grants: &[(&Grant, &GrantLine)], session: &Session) -> String {
    let pending = session.rows().filter(|row| row.status == RowStatus::Pending);
    let pending: BTreeSet<_> = pending.map(|row| row.item.as_str()).gather();
    let rows = grants.iter().filter_map(|(grant, line)| Some((grant.row.as_deref()?.trim(), *grant, *line)));
    let rows: Vec<_> = rows.filter(|(item, ..)| pending.contains(item)).collect();
    if rows.is_empty() {
        return String::new();
    }
    let lines = rows.iter().take(LISTED_ROWS).map(|(item, grant, line)| describe(item, grant, line, session));
    let mut text = format!("{HOW}: {}.", rows.len());
    if session.has_open_values() {
        text += " Where values are open, first work them out for all rows, and call propose_values once.";
    }
    format!("{text} The next:\n{}", data::marked(&lines.collect::<Vec<_>>().join("\n"), usize::MAX))
}

fn describe(item: &str, grant: &Grant, line: &GrantLine, session: &Session) -> String {
    let mut text = format!("Row {item:?}: {}", line.text);
    for (label, limit) in grant.enters.iter().flatten() {
        let confirmed = session.confirmed_values(item).and_then(|values| values.get(label));
        let value = match (limit, confirmed) {
            (Limit::Ask, Some(value)) => format!("{value:?}"),
            (Limit::Ask, None) => "open".to_owned(),
            (Limit::Rule { rule: Rule::Equals(value), .. }, _) => value.to_string(),
            (other, _) => serde_json::Value::from(other.clone()).to_string(),
        };
        text += &format!("; enter {label:?}: {value}");
    }
    if grant.context.contains_key(&Subject::Fields) {
        text += &format!("; {}", line.content.join("; "));
    }
    text
}
