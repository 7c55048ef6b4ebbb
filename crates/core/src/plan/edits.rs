//! What a person changes in the table of changes: rows unticked, and values typed in.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{ExactCall, Grant, Limit, Plan, Rule, Step, Subject};
use crate::{Catalogue, Problem, ToolKind};

/// What the person did to one row of a table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RowEdit {
    /// As the table gives it.
    pub id: String,
    pub keep: bool,
    /// New values, by the labels that the table gives.
    #[serde(default)]
    pub values: BTreeMap<String, String>,
}

/// Where a row of the table is written in its plan. As text, this is the row's id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RowPlace {
    /// `name` counts among the records that the grant lists.
    Grant {
        step: Option<usize>,
        index: usize,
        name: usize,
    },
    Call {
        step: usize,
        index: usize,
    },
}

impl fmt::Display for RowPlace {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Grant { step: None, index, name } => write!(f, "allow[{index}]/{name}"),
            Self::Grant { step: Some(step), index, name } => write!(f, "steps[{step}].allow[{index}]/{name}"),
            Self::Call { step, index } => write!(f, "steps[{step}].calls[{index}]"),
        }
    }
}

/// The edits that have yet to find their row.
struct Edits<'a>(HashMap<&'a str, &'a RowEdit>);

impl<'a> Edits<'a> {
    fn take(&mut self, place: RowPlace) -> Option<&'a RowEdit> {
        self.0.remove(place.to_string().as_str())
    }
}

impl Plan {
    pub(crate) fn with_edits(&self, edits: &[RowEdit], tools: &Catalogue) -> Result<Self, Problem> {
        let mut left = Edits(HashMap::new());
        for edit in edits {
            left.0.insert(&edit.id, edit);
        }
        let mut plan = self.clone();
        plan.allow = edit_grants(&self.allow, None, &mut left)?;
        for (at, (step, original)) in plan.steps.iter_mut().zip(&self.steps).enumerate() {
            step.allow = edit_grants(&original.allow, Some(at), &mut left)?;
            edit_calls(step, at, &mut left, tools)?;
        }
        if let Some(id) = left.0.keys().min() {
            return Err(Problem::new(*id, "the table has no such row"));
        }
        // With none of its exact calls left, a step would be the model's to carry out.
        let emptied =
            plan.steps.iter().zip(&self.steps).filter(|(new, old)| new.calls.is_empty() && !old.calls.is_empty());
        let emptied: Vec<_> = emptied.map(|(step, _)| step.id.clone()).collect();
        plan.steps.retain(|step| !emptied.contains(&step.id));
        for after in plan.steps.iter_mut().filter_map(|step| step.after.as_mut()) {
            after.retain(|id| !emptied.contains(id));
        }
        if let Some(ledger) = &mut plan.memory.ledger {
            ledger.steps.retain(|id| !emptied.contains(id));
        }
        if self.is_scoped() && !plan.is_scoped() {
            return Err(Problem::new("", "every row is unticked; tick one, or reject the plan"));
        }
        Ok(plan)
    }
}

fn edit_grants(grants: &[Grant], step: Option<usize>, edits: &mut Edits) -> Result<Vec<Grant>, Problem> {
    let mut kept = Vec::new();
    for (index, grant) in grants.iter().enumerate() {
        let names = grant.record_names();
        if names.len() < 2 {
            match edits.take(RowPlace::Grant { step, index, name: 0 }) {
                Some(edit) if !edit.keep => {}
                Some(edit) => kept.push(with_values(grant.clone(), edit)?),
                None => kept.push(grant.clone()),
            }
            continue;
        }
        // A record with values of its own gets a grant of its own.
        let mut untouched = Vec::new();
        for (name, record) in names.iter().enumerate() {
            match edits.take(RowPlace::Grant { step, index, name }) {
                Some(edit) if !edit.keep => {}
                Some(edit) if !edit.values.is_empty() => {
                    kept.push(with_values(for_records(grant, vec![record.clone()]), edit)?)
                }
                _ => untouched.push(record.clone()),
            }
        }
        if !untouched.is_empty() {
            kept.push(for_records(grant, untouched));
        }
    }
    Ok(kept)
}

/// The grant for some of its records, with one call fewer for each of the others.
fn for_records(grant: &Grant, names: Vec<String>) -> Grant {
    let others = u32::try_from(grant.record_names().len().saturating_sub(names.len())).unwrap_or(u32::MAX);
    let mut narrowed = grant.clone();
    narrowed.max_calls = grant.max_calls.map(|most| most.saturating_sub(others).max(1));
    narrowed.context.insert(Subject::Record, Rule::Named(names).into());
    narrowed
}

fn with_values(mut grant: Grant, edit: &RowEdit) -> Result<Grant, Problem> {
    for (label, value) in &edit.values {
        let limit = grant.enters.as_mut().and_then(|enters| enters.get_mut(label));
        *limit.ok_or_else(|| no_field(edit, label))? = Limit::from(Rule::Equals(value.as_str().into()));
    }
    Ok(grant)
}

fn edit_calls(step: &mut Step, at: usize, edits: &mut Edits, tools: &Catalogue) -> Result<(), Problem> {
    let mut kept = Vec::new();
    // The calls since the last row, which lead up to the next one.
    let mut leading: Vec<ExactCall> = Vec::new();
    for (index, mut call) in std::mem::take(&mut step.calls).into_iter().enumerate() {
        if !call.is_change() {
            leading.push(call);
            continue;
        }
        let edit = edits.take(RowPlace::Call { step: at, index });
        let (row, records) = (call.row.clone(), call.records().to_vec());
        let is_for_this_row = |grant: &Grant| match &grant.row {
            Some(_) => grant.row == row,
            None => grant.record_names().iter().any(|name| records.contains(name)),
        };
        if edit.is_some_and(|edit| !edit.keep) {
            leading.retain(|earlier| !prepares(earlier, &call, tools));
            step.allow.retain(|grant| !is_for_this_row(grant));
            kept.append(&mut leading);
            continue;
        }
        if let Some(edit) = edit {
            for grant in step.allow.iter_mut().filter(|grant| is_for_this_row(grant)) {
                *grant = with_values(grant.clone(), edit)?;
            }
            for (label, value) in &edit.values {
                let fill = leading.iter_mut().rfind(|earlier| earlier.filled_text(label, tools).is_some());
                let name = fill.as_ref().and_then(|fill| fill.filled_text(label, tools)).map(str::to_owned);
                let (fill, name) = fill.zip(name).ok_or_else(|| no_field(edit, label))?;
                fill.args.insert(name, value.as_str().into());
                call.set_value(label, value);
            }
        }
        kept.append(&mut leading);
        kept.push(call);
    }
    kept.append(&mut leading);
    step.calls = kept;
    Ok(())
}

/// Whether an earlier call fills in the form of this one, or works on its record.
fn prepares(earlier: &ExactCall, call: &ExactCall, tools: &Catalogue) -> bool {
    let fills = tools.get(&earlier.tool).is_some_and(|tool| tool.kind() == Some(ToolKind::Fill));
    fills || earlier.records().iter().any(|name| call.records().contains(name))
}

fn no_field(edit: &RowEdit, label: &str) -> Problem {
    Problem::new(&edit.id, format!("the field {label:?} of this row cannot be edited"))
}

impl ExactCall {
    /// Whether it says what it sends or whom it is for, and so is a row of the table.
    pub(crate) fn is_change(&self) -> bool {
        self.element.is_some() && (self.row.is_some() || self.enters.is_some() || self.fields.is_some())
    }

    pub(crate) fn records(&self) -> &[String] {
        self.element.as_ref().map_or(&[], |element| &element.record)
    }

    /// The argument that holds the text which this call puts in the field with this label.
    pub(crate) fn filled_text(&self, label: &str, tools: &Catalogue) -> Option<&str> {
        let field = &self.element.as_ref()?.name;
        let fills = tools.get(&self.tool)?.kind() == Some(ToolKind::Fill) && crate::text::same_label(field, label);
        self.args.iter().find(|(_, value)| fills && value.is_string()).map(|(name, _)| name.as_str())
    }

    fn set_value(&mut self, label: &str, value: &str) {
        if let Some(entered) = self.enters.as_mut().and_then(|enters| enters.get_mut(label)) {
            value.clone_into(entered);
        }
        if let Some(sent) = self.fields.as_mut().and_then(|fields| fields.get_mut(label)) {
            *sent = Value::from(value);
        }
    }
}
