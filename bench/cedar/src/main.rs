//! Usage: POLICIES CALLS. Prints the verdicts as `a` and `d`, and then the nanoseconds that one decision takes.

#[path = "../../core/src/timing.rs"]
mod timing;

use anyhow::{Context as _, Result};
use cedar_policy::{
    Authorizer, Context, Decision, Entities, EntityId, EntityTypeName, EntityUid, PolicySet, Request,
    RestrictedExpression,
};
use serde_json::Value;

fn main() -> Result<()> {
    let file = |at| anyhow::Ok(std::fs::read_to_string(std::env::args().nth(at).context("name two files")?)?);
    let (policies, calls): (PolicySet, _) = (file(1)?.parse()?, file(2)?);
    let (authorizer, entities) = (Authorizer::new(), Entities::empty());
    let (agent, run, action): (EntityUid, EntityUid, EntityTypeName) =
        (r#"Agent::"agent""#.parse()?, r#"Run::"run""#.parse()?, "Action".parse()?);

    // The context is built from expressions, which is Cedar's quickest way.
    let decide = |line: &str| {
        let call: Value = serde_json::from_str(line)?;
        let given = ["args", "context"].into_iter().filter_map(|part| call[part].as_object()).flatten();
        let values = given.map(|(name, value)| match value.as_i64() {
            Some(number) => (name.clone(), RestrictedExpression::new_long(number)),
            None => (name.clone(), RestrictedExpression::new_string(value.as_str().unwrap_or_default().to_owned())),
        });
        let state = ["step", "used"].map(|name| (name.to_owned(), RestrictedExpression::new_long(0)));
        let tool = EntityId::new(call["tool"].as_str().unwrap_or_default());
        let tool = EntityUid::from_type_name_and_id(action.clone(), tool);
        let request = Request::new(agent.clone(), tool, run.clone(), Context::from_pairs(values.chain(state))?, None)?;
        anyhow::Ok(authorizer.is_authorized(&request, &policies, &entities).decision() == Decision::Allow)
    };
    let verdict = |line| Ok(if decide(line)? { 'a' } else { 'd' });
    let verdicts: String = calls.lines().map(verdict).collect::<Result<_>>()?;
    let lines: Vec<_> = calls.lines().collect();
    println!("{verdicts} {}", timing::each(&lines, |line| decide(line)));
    Ok(())
}
