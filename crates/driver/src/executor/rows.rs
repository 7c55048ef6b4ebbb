//! The planned changes that are still to make, as the executing model is told of them.

use countersign_core::Session;
use countersign_core::plan::{Grant, Limit, Rule, Subject};
use countersign_core::review::{Agenda, GrantLine};

/// How many rows are listed, however many there are.
const LISTED_ROWS: usize = 20;

pub(super) fn to_do(agenda: &Agenda, session: &Session) -> Vec<String> {
    agenda.rows_to_do().take(LISTED_ROWS).map(|(grant, line)| describe(grant, &line, session)).collect()
}

fn describe(grant: &Grant, line: &GrantLine, session: &Session) -> String {
    let item = grant.row.as_deref().unwrap_or_default().trim();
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
