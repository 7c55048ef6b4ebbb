//! Whether a form holds what its grant says, and nothing else that the agent put there.

use serde_json::Value;

use super::{Attempt, Fit, Gate, Miss};
use crate::observed::{Input, InputKind};
use crate::plan::{Amount, Grant, Key, Limit, Rule};
use crate::state::Run;
use crate::text::same_name;
use crate::{Reason, mask};

impl Gate<'_> {
    pub(super) fn check_entered<'a>(
        &self,
        attempt: &Attempt<'a>,
        run: &Run,
        grant: &'a Grant,
        fit: &mut Fit,
    ) -> Result<(), Miss<'a>> {
        let Some(enters) = &grant.enters else { return Ok(()) };
        if attempt.records.len() > 1 && attempt.call.context.inputs.iter().any(|input| input.record.is_some()) {
            let mut records = attempt.records.iter();
            return records.try_for_each(|record| self.check_entered(&attempt.for_record(record), run, grant, fit));
        }
        let inputs = &attempt.inputs();
        let is_there = |label: &str| inputs.iter().any(|input| input.goes_by(label));
        if let Some((label, _)) = enters.iter().find(|(label, limit)| !limit.may_be_absent() && !is_there(label)) {
            return Err(Miss::MissingField(label));
        }
        for (label, earlier) in &grant.from {
            check_unchanged(inputs, label, earlier)?;
        }
        // A secret cannot be stored for a table of values, so the person confirms the call itself.
        let enters_secret = || {
            let open = enters.iter().filter(|(_, limit)| **limit == Limit::Ask);
            open.flat_map(|(label, _)| inputs.iter().filter(|input| input.goes_by(label)))
                .any(|input| mask::is_secret(&input.label, &input.value))
        };
        for (label, limit) in enters {
            let confirmed = run.confirmed_value(grant, attempt.records, label).map(|value| Rule::Equals(value.into()));
            match (limit, confirmed) {
                (Limit::Any, _) => {}
                (Limit::Ask, Some(rule)) => self.check_field(inputs, label, &rule, fit)?,
                (Limit::Ask, None) if grant.row.is_some() && !enters_secret() => return Err(Miss::ValuesNeeded),
                (Limit::Ask, None) => fit.question = Some(Reason::ConfirmValue),
                (Limit::Rule { optional: true, .. }, _)
                    if !inputs.iter().any(|input| input.edited && input.goes_by(label)) => {}
                (Limit::Rule { rule, .. }, _) => self.check_field(inputs, label, rule, fit)?,
            }
        }
        match inputs.iter().copied().find(|input| input.edited && !enters.keys().any(|label| input.goes_by(label))) {
            Some(input) => Err(Miss::UnnamedEdit(&input.label)),
            None => Ok(()),
        }
    }

    /// Of several fields with one label, each that the agent changed must hold. If it changed none, one must.
    fn check_field<'a>(&self, inputs: &[&Input], label: &'a str, rule: &Rule, fit: &mut Fit) -> Result<(), Miss<'a>> {
        let labelled = || inputs.iter().copied().filter(|input| input.goes_by(label));
        let holds = |input: &&Input| readings(input, label).iter().any(|value| self.holds_as_entered(rule, value));
        let mut judged: Vec<_> = labelled().filter(|input| input.edited).collect();
        if judged.is_empty() {
            judged.extend(labelled().find(holds));
        }
        if judged.is_empty() || !judged.iter().all(holds) {
            return Err(Miss::OtherValue(label));
        }
        if rule.is_for_numbers() {
            let amounts = judged.iter().filter_map(|input| Amount::from_text(&input.value));
            let sum = fit.charge.amounts.entry(Key::Field(label).tally()).or_default();
            *sum = amounts.fold(*sum, Amount::plus);
        }
        Ok(())
    }

    /// Browsers change line ends, and sites trim what is entered.
    fn holds_as_entered(&self, rule: &Rule, value: &Value) -> bool {
        let tidy = |text: &str| text.trim().replace("\r\n", "\n");
        match (rule, value) {
            (Rule::Equals(Value::String(expected)), Value::String(found)) => tidy(expected) == tidy(found),
            _ => rule.holds(value, self.scope),
        }
    }
}

fn check_unchanged<'a>(inputs: &[&Input], label: &'a str, earlier: &str) -> Result<(), Miss<'a>> {
    let mut labelled: Vec<_> = inputs.iter().copied().filter(|input| input.has_label(label)).collect();
    if labelled.iter().any(|input| input.edited) {
        labelled.retain(|input| input.edited);
    }
    if labelled.iter().any(|input| input.original().is_none()) {
        return Err(Miss::SetByAddress(label));
    }
    let still_holds = |input: &&Input| input.original().is_some_and(|now| same_value(now, earlier));
    if labelled.is_empty() || labelled.iter().any(still_holds) { Ok(()) } else { Err(Miss::ValueChanged(label)) }
}

/// A list shows "$9.50" where the form has "9.5".
pub(crate) fn same_value(one: &str, other: &str) -> bool {
    let amount = |text: &str| Amount::from_text(text.trim_matches(|c| "$€£¥ ".contains(c)));
    same_name(one, other) || amount(one).is_some_and(|one| Some(one) == amount(other))
}

/// The ways in which a limit may write this field's value.
fn readings(input: &Input, label: &str) -> Vec<Value> {
    let mut values = vec![Value::from(input.value.as_str())];
    match input.kind {
        // The label is that of the chosen button.
        InputKind::Choice if !input.has_label(label) => return vec!["checked".into(), true.into()],
        InputKind::Tick if input.value == "checked" => values.push(true.into()),
        InputKind::Tick => values.extend([false.into(), "".into()]),
        InputKind::Text | InputKind::Choice => values.extend(Amount::from_text(&input.value).and_then(Amount::to_json)),
    }
    values
}
