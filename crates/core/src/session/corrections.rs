//! A person may correct a form by hand before they confirm it. A routine then enters what was sent.

use serde_json::Value;

use crate::mask::MASK;
use crate::observed::{Context, InputKind};
use crate::plan::{ExactCall, Step};
use crate::text::same_label;
use crate::{Catalogue, ToolKind};

/// Mends the calls that filled in the form which was `sent`. They are the last ones of `steps`.
pub(super) fn correct_fills(steps: &mut [Step], sent: &Context, tools: &Catalogue) {
    let calls = steps.iter_mut().rev().flat_map(|step| step.calls.iter_mut().rev());
    let is_fill = |call: &ExactCall| tools.get(&call.tool).is_some_and(|tool| tool.kind() == Some(ToolKind::Fill));
    let mut fills: Vec<_> = calls.take_while(|call| !call.is_change()).filter(|call| is_fill(call)).collect();
    while !fills.is_empty() {
        let element = fills.first().and_then(|fill| fill.element.clone());
        let (of_one_field, rest): (Vec<_>, _) = fills.into_iter().partition(|fill| fill.element == element);
        fills = rest;
        let Some(element) = element else { continue };
        let record = element.record.first().map(String::as_str);
        if record.is_some_and(|name| !sent.record.is_empty() && !sent.record.iter().any(|own| own.is_named(name))) {
            continue;
        }
        if let Some(value) = sent_value(sent, record, &element.name) {
            correct_field(of_one_field, &value);
        }
    }
}

fn sent_value(sent: &Context, record: Option<&str>, label: &str) -> Option<Value> {
    let in_fields = || sent.fields.as_ref()?.as_object()?.iter().find(|(name, _)| same_label(name, label));
    let value = match sent.input_of(record, label).filter(|input| input.has_label(label)) {
        // It may be another field of that name, such as a filter on the page before.
        Some(input) if !input.edited && record.is_none() => return None,
        Some(input) if input.kind == InputKind::Tick => (input.value == "checked").into(),
        Some(input) => input.value.as_str().into(),
        None => in_fields()?.1.clone(),
    };
    (!value.to_string().contains(MASK)).then_some(value)
}

/// `fills` are the calls that filled in one field, the latest first.
fn correct_field(fills: Vec<&mut ExactCall>, sent: &Value) {
    let is_like_sent =
        |value: &&mut Value| value.is_string() == sent.is_string() && value.is_boolean() == sent.is_boolean();
    let mut entered: Vec<_> = fills.into_iter().filter_map(|fill| fill.args.values_mut().find(is_like_sent)).collect();
    // A list of recipients or options is entered one at a time.
    let listed: Vec<Value> = sent.as_str().iter().flat_map(|text| text.split(", ")).map(Value::from).collect();
    if entered.len() > 1 && listed.len() == entered.len() {
        let mut new: Vec<_> = listed.iter().filter(|one| !entered.iter().any(|old| **old == **one)).collect();
        for old in entered.iter_mut().filter(|old| !listed.contains(old)) {
            if let Some(new) = new.pop() {
                old.clone_from(new);
            }
        }
    } else if let Some(last) = entered.first_mut().filter(|last| !shows_the_same(last, sent)) {
        last.clone_from(sent);
    }
}

/// A site may show a recipient with their name, and beside those that were there before.
fn shows_the_same(entered: &Value, sent: &Value) -> bool {
    let Some((entered, sent)) = entered.as_str().zip(sent.as_str()) else { return entered == sent };
    entered.trim() == sent.trim() || sent.contains(&format!("<{}>", entered.trim()))
}
