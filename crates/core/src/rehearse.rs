//! Replays a recorded session, so that builds for different targets can be compared byte for byte.

use serde::Deserialize;

use crate::{
    AgentCommand, Catalogue, Environment, HumanCommand, Observation, Opening, Problem, Session, Time, Tool, json,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Script {
    tools: Vec<Tool>,
    workspace: Option<String>,
    model: Option<String>,
    opening: Opening,
    commands: Vec<Cue>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Cue {
    at: Time,
    agent: Option<AgentCommand>,
    human: Option<HumanCommand>,
    observe: Option<Observation>,
}

/// Runs `{tools, workspace, model, opening, commands: [{at, agent | human | observe}]}` in a session that starts at
/// the first command's time.
///
/// Each command gives a line: `{"verdict":…,"reason":…,"message":…}` for the agent's, and otherwise `ok` or
/// `{"reason":…,"message":…}`. The journal's lines follow. A script that cannot be read gives `error: ` and why.
pub fn rehearse(script: &str) -> String {
    let lines = run(script).unwrap_or_else(|problem| vec![format!("error: {problem}")]);
    lines.join("\n") + "\n"
}

fn run(script: &str) -> Result<Vec<String>, Problem> {
    let Script { tools, workspace, model, opening, commands } =
        json::decode(json::parse(script).map_err(|error| Problem::new("", error))?)?;
    let start = commands.first().ok_or_else(|| Problem::new("commands", "expected at least one command"))?.at;
    let environment = Environment { tools: Catalogue::new(tools)?, workspace, model, ..Environment::default() };
    let mut session = Session::start(opening, environment, start);
    let mut lines = Vec::new();
    for (index, cue) in commands.into_iter().enumerate() {
        let place = || format!("commands[{index}]");
        let outcome = |result: Result<(), _>| {
            result.map_or_else(|refusal| serde_json::to_string(&refusal), |()| Ok("ok".to_owned()))
        };
        let line = match (cue.agent, cue.human, cue.observe) {
            (Some(command), None, None) => serde_json::to_string(&session.agent(command, cue.at)),
            (None, Some(command), None) => outcome(session.human(command, cue.at)),
            (None, None, Some(observation)) => outcome(session.observe(observation, cue.at)),
            _ => return Err(Problem::new(place(), "expected one of agent, human and observe")),
        };
        lines.push(line.map_err(|error| Problem::new(place(), error.to_string()))?);
    }
    lines.extend(session.take_entries());
    Ok(lines)
}
