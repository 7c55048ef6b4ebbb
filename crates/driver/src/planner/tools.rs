//! Planning as two tools, for a model that another loop drives.

use countersign_core::plan::Plan;
use countersign_core::{AgentCommand, Catalogue, Problem, Session, Time, json};
use countersign_models::ToolSpec;
use serde_json::{Map, Value};

use super::draft::{self, Surroundings};
pub(crate) use super::when::prompt::today;
use super::{prompt, schema};

pub(crate) const PROPOSE: &str = "propose_plan";
pub(crate) const ASK: &str = "ask_questions";

/// The definitions for a model that is about to plan, and so is told the date.
pub(crate) fn offered(session: &Session, zone: Option<&str>, now: Time) -> [ToolSpec; 2] {
    let environment = session.environment();
    let [mut propose, ask] = definitions(&environment.tools, zone.is_some(), environment.confines_commands);
    propose.description.extend(zone.map(|zone| format!("\n{}", today(zone, now))));
    [propose, ask]
}

pub(crate) fn definitions(tools: &Catalogue, schedules: bool, is_confined: bool) -> [ToolSpec; 2] {
    let spec = |name: &str, description: String, schema: String| ToolSpec {
        name: name.to_owned(),
        description,
        parameters: json::parse(&schema).unwrap_or_default(),
    };
    let propose = "Put a plan before the person. Once they approve it, you can do only what its steps use.";
    let ask = "Ask the person what only they can settle, and only if no plan is possible without the answer";
    [
        spec(
            PROPOSE,
            format!("{propose}\n{}", prompt::how_to_write(tools, false, schedules, is_confined)),
            schema::proposal_schema(tools, schedules),
        ),
        spec(ASK, ask.to_owned(), schema::questions_after(&[])),
    ]
}

/// With no `zone`, the host runs no schedules.
pub(crate) fn expanded(
    draft: Map<String, Value>,
    session: &Session,
    zone: Option<&str>,
    now: Time,
) -> Result<Plan, String> {
    let surroundings = Surroundings {
        tools: &session.environment().tools,
        request: &session.opening().request,
        page: session.opening().page.as_deref(),
        attachments: &session.opening().attachments,
        seen: None,
        sightings: Vec::new(),
        rehearsals: Vec::new(),
        is_confined: session.environment().confines_commands,
        revised: session.plan(),
        zone: zone.unwrap_or("UTC"),
        now,
    };
    let plan = draft::expand(draft, &surroundings).map_err(|problems| Problem::list(&problems))?;
    if plan.schedule.is_some() && zone.is_none() {
        return Err("This host cannot run a plan later. Plan the work for now, or tell the person so.".to_owned());
    }
    Ok(plan)
}

pub(crate) fn questions(mut args: Map<String, Value>) -> Result<AgentCommand, String> {
    let questions = args.remove("questions").unwrap_or_default();
    json::decode(questions).map(AgentCommand::Ask).map_err(|problem| format!("questions: {problem}"))
}
