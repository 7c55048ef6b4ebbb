//! One plan, the same rules in Cedar, and the calls that both decide.

use std::fmt::Write as _;

use anyhow::{Result, anyhow};
use countersign_core::plan::Plan;
use countersign_core::{Catalogue, Environment, HumanCommand, Opening, Problem, Session, Time};
use serde_json::{Value, json};

pub(crate) const NOW: Time = Time(1_800_000_000_000);

pub(crate) const TOOLS: &str = r#"[{"name": "read_page", "effect": "read"},
    {"name": "click", "effect": "write", "free": ["ref"]},
    {"name": "navigate", "effect": "write", "roles": {"url": "url"}},
    {"name": "pay", "effect": "destructive", "free": ["memo"]}]"#;

/// With the first step open, eight are allowed and two are refused.
pub(crate) fn calls() -> Vec<String> {
    let page = "https://shop.example/orders/17";
    let click = |control: &str| json!({"tool": "click", "args": {"ref": "e12"}, "context": {"url": page, "role": "button", "control": control}});
    let pay = |amount: u32| json!({"tool": "pay", "args": {"to": "payee 0", "amount": amount, "memo": "Invoice 17"}});
    let read = json!({"tool": "read_page", "args": {}, "context": {"url": page}});
    let navigate = json!({"tool": "navigate", "args": {"url": page}});
    let calls = [read.clone(), click("Open0 ada"), navigate.clone(), pay(40), click("Delete all")];
    let more = [read, click("Open0 grace"), navigate, pay(99), pay(500)];
    calls.iter().chain(&more).map(Value::to_string).collect()
}

pub(crate) fn plan(steps: usize) -> String {
    let step = |at: usize| {
        json!({"id": at.to_string(), "action": format!("Settle order {at}"), "allow": [
            {"tool": "click", "max_calls": 1_000_000, "context": {"control": {"starts_with": format!("Open{at}")}}},
            {"tool": "pay", "max_calls": 1_000_000, "args": {"to": {"equals": format!("payee {at}")}, "amount": {"max": 100}}}]})
    };
    let navigate = json!({"tool": "navigate", "max_calls": 1_000_000, "args": {"url": {"site": "shop.example"}}});
    let steps: Vec<_> = (0..steps).map(step).collect();
    json!({"title": "Settle the orders", "sites": ["shop.example"], "allow": [navigate], "steps": steps}).to_string()
}

/// A policy for each grant. Cedar is told the open step and the count, and matches addresses as text.
pub(crate) fn cedar_policies(steps: usize) -> String {
    let on_site = r#"context.url like "https://shop.example/*""#;
    let mut text = String::new();
    let mut permit = |tool: &str, condition: &str| {
        let _ = writeln!(text, r#"permit(principal, action == Action::"{tool}", resource) when {{ {condition} }};"#);
    };
    permit("read_page", on_site);
    permit("navigate", &format!("context.used < 1000000 && {on_site}"));
    for at in 0..steps {
        let open = format!("context.step == {at} && context.used < 1000000");
        permit("click", &format!(r#"{open} && {on_site} && context.control like "Open{at} *""#));
        permit(
            "pay",
            &format!(r#"{open} && context.to == "payee {at}" && context.amount >= 0 && context.amount <= 100"#),
        );
    }
    text
}

pub(crate) fn environment() -> Result<Environment> {
    Ok(Environment { tools: Catalogue::from_json(TOOLS)?, ..Environment::default() })
}

pub(crate) fn approved(steps: usize) -> Result<Session> {
    let plan = Plan::from_json(&plan(steps)).map_err(|problems| anyhow!(Problem::list(&problems)))?;
    let (mut session, revision) = (Session::start(Opening::default(), environment()?, NOW), plan.revision());
    session.human(HumanCommand::Edit { plan: plan.into(), notes: Vec::new() }, NOW)?;
    session.human(HumanCommand::Approve { revision, by: "the benchmark".into(), files: Default::default() }, NOW)?;
    Ok(session)
}
