//! A plan that another agent wrote in its own words. A block at its end says what it needs.

use countersign_core::plan::Plan;
use countersign_core::text::shorten;
use countersign_core::{Problem, Session, Time, json};
use serde_json::{Map, Value, json};

use super::tools;

const OPENING_FENCE: &str = "```countersign";
const ONLY_STEP: &str = "Carry out the plan";
const LONGEST_TITLE: usize = 100;
const NEEDS: [&str; 3] = ["files", "uses", "sites"];

/// What the model is told, so that its plan can be given grants.
pub fn guidance(session: &Session) -> String {
    let environment = session.environment();
    let shell = environment.tools.shell().map_or("", |(tool, _)| &tool.name);
    let commands = if environment.confines_commands {
        "Commands run in a sandbox with no network, and need no entry unless they change git's data or need the network."
    } else {
        "Each command that does more than read needs an entry, with its whole line."
    };
    format!(
        "When you present a plan in plan mode, end it with a block that says all that it needs:\n{OPENING_FENCE}\n\
         {{\"files\":[\"src/app.py\",\"tests/**\"],\"uses\":[{{\"tool\":\"{shell}\",\"target\":\"git push origin main\",\
         \"times\":1,\"reaches\":[\"github.com\"]}}]}}\n```\n\
         \"files\" has every file, folder or glob that may change. \"uses\" is as in {}. {commands}",
        tools::PROPOSE
    )
}

/// Its grants hold for the whole run, since the text does not say which step needs which.
pub(crate) fn plan(text: &str, session: &Session, now: Time) -> Result<Plan, String> {
    let missing = || format!("The plan does not say what it needs. {}", guidance(session));
    let (before, rest) = text.rsplit_once(OPENING_FENCE).ok_or_else(missing)?;
    let (block, after) = rest.split_once("\n```").ok_or_else(missing)?;
    let needs = needs_in(block, session, now).map_err(|why| format!("The countersign block cannot be used: {why}"))?;
    let text = format!("{before}{after}");
    let mut plan = match countersign_formats::import(text.as_bytes()) {
        Ok(imported) => imported.plan,
        Err(_) => as_one_step(&text)?,
    };
    plan.allow.extend(needs.allow);
    plan.allow.extend(needs.steps.into_iter().flat_map(|step| step.allow));
    plan.sites.extend(needs.sites);
    Ok(plan)
}

/// A plan in prose has no steps to find, and the person reads it whole.
fn as_one_step(text: &str) -> Result<Plan, String> {
    let first_line = text.lines().map(|line| line.trim_start_matches('#').trim()).find(|line| !line.is_empty());
    let title = shorten(first_line.ok_or("The plan is empty. Say what you will do, before the block.")?, LONGEST_TITLE);
    let plan = json!({"title": title, "context": text.trim(), "steps": [{"id": "1", "action": ONLY_STEP}]});
    Plan::from_value(plan).map_err(|problems| Problem::list(&problems))
}

/// A plan of one step that has the block's grants.
fn needs_in(block: &str, session: &Session, now: Time) -> Result<Plan, String> {
    let mut draft: Map<String, Value> = json::decode(json::parse(block)?).map_err(|problem| problem.to_string())?;
    if let Some(other) = draft.keys().find(|key| !NEEDS.contains(&key.as_str())) {
        return Err(format!("expected only {NEEDS:?}, found {other:?}"));
    }
    let step = json!({"action": ONLY_STEP, "uses": draft.remove("uses")});
    draft.extend([("title".to_owned(), "Needs".into()), ("steps".to_owned(), json!([step]))]);
    tools::expanded(draft, session, None, now)
}
