//! A shop's pages, as the browser's tools would observe them.

use countersign_core::review::TableRow;
use countersign_core::{AgentCommand, Catalogue, Environment, Observation, Outcome, RowStatus};
use serde_json::{Value, json};

use crate::desk::{Desk, call, name};

pub(crate) const PAGE: &str = "https://shop.example/products";

pub(crate) fn browser() -> Environment {
    let tools = Catalogue::from_json(include_str!("../../../../extension/tools.json")).unwrap();
    Environment { tools, model: Some("small".to_owned()), ..Default::default() }
}

/// The grant for one row that sets a price of 9 to 12.50.
pub(crate) fn price_row(record: &str) -> Value {
    json!({"tool": "click", "max_calls": 1, "row": record, "from": {"Price": "9"},
           "context": {"control": {"named": "Save"}, "record": {"named": record}},
           "enters": {"Price": {"equals": "12.50"}}})
}

pub(crate) fn press_row(control: &str, record: &str) -> Value {
    json!({"tool": "click", "max_calls": 1, "row": record, "enters": {},
           "context": {"control": {"named": control}, "record": {"named": record}}})
}

/// `base` with the members of `more`.
pub(crate) fn with(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

pub(crate) fn edited(label: &str, given: &str, value: &str) -> Value {
    json!({"label": label, "value": value, "given": given, "edited": true})
}

/// The context of the Save button of a record's form.
pub(crate) fn form(record: &str, inputs: Value) -> Value {
    json!({"url": PAGE, "control": "Save", "role": "button", "record": [{"names": [record], "whole_page": true}],
           "inputs": inputs, "fields": {"Name": record},
           "signs": {"element": "button", "request": {"method": "POST", "url": PAGE}, "form": {}}})
}

pub(crate) fn priced(record: &str, price: &str) -> Value {
    form(record, json!([edited("Price", "9", price), {"label": "Stock", "value": "4"}]))
}

/// The context of a scripted button in these rows of a list.
pub(crate) fn button(control: &str, records: &[&str]) -> Value {
    let records: Vec<_> = records.iter().map(|record| json!({"names": [record, "In stock"]})).collect();
    json!({"url": PAGE, "control": control, "role": "button", "record": records, "signs": {"element": "button"}})
}

pub(crate) fn answered(status: u16) -> Value {
    json!({"sent": [{"method": "POST", "url": format!("{PAGE}?csrf=x"), "change": true, "ended": "answered", "status": status}]})
}

pub(crate) fn cut() -> Value {
    json!({"sent": [{"method": "POST", "url": PAGE, "change": true, "ended": "broken"}]})
}

pub(crate) fn held() -> Value {
    json!({"held": [{"method": "POST", "url": PAGE, "by_this_call": true}]})
}

impl Desk {
    pub(crate) fn in_shop() -> Self {
        Self::start(browser(), "Mind the shop, and see help.example or notes.md", Some(PAGE))
    }

    pub(crate) fn shop_proposal(grants: &[Value]) -> Self {
        let mut desk = Self::in_shop();
        let steps = json!([{"id": "1", "action": "Act", "allow": grants}]);
        let memory = r#""memory": {"ledger": {"action": "Change"}}"#;
        desk.play(&format!(r#"propose "sites": ["shop.example"], {memory}, "steps": {steps} => allow recorded"#));
        desk
    }

    pub(crate) fn shop(grants: &[Value]) -> Self {
        let mut desk = Self::shop_proposal(grants);
        desk.play("approve");
        desk
    }

    pub(crate) fn click(&mut self, context: &Value, traffic: Value) -> String {
        self.operate("click {}", context, traffic)
    }

    /// Answers with the gate's reason, whether the call may send, and its outcome, such as `granted sends failed`.
    pub(crate) fn operate(&mut self, tool: &str, context: &Value, traffic: Value) -> String {
        let decision = self.session.agent(AgentCommand::Call(call(&format!("{tool} @ {context}"))), self.now);
        let Some(id) = decision.id.filter(|_| decision.is_allowed()) else { return name(decision.reason) };
        let traffic = serde_json::from_value(traffic).unwrap();
        let acted = Observation::Acted { call: id, outcome: Outcome::Succeeded, output: String::new(), traffic };
        self.session.observe(acted, self.now).unwrap();
        let leave = if decision.may_send { "sends" } else { "holds" };
        format!("{} {leave} {}", name(decision.reason), name(self.session.outcome_of(id).unwrap()))
    }

    pub(crate) fn table(&self) -> Vec<TableRow> {
        self.card().table.unwrap().rows
    }

    pub(crate) fn statuses(&self) -> Vec<RowStatus> {
        self.table().iter().map(|row| row.status.unwrap()).collect()
    }
}
