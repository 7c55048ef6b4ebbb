//! The planning tools alone, for an agent with hooks. Each call goes to its conversation's gate.

use std::sync::Arc;

use anyhow::{Context, Error, Result};
use countersign_host::Countersign;
use countersign_host::sessions::Opening;
use rmcp::model::{CallToolResult, JsonObject, Tool};
use serde_json::{Value, json};

use super::{Server, text_result, tool_of};
use crate::hooks::{self, CONVERSATION_ARGUMENT, OtherAgent, Request};
use crate::{files, setup};

pub(crate) fn serve_planning_tools(mut core: Countersign, agent: OtherAgent) -> Result<()> {
    let tools = definitions(&mut core, agent)?;
    drop(core);
    let call_tool = Arc::new(move |tool: &str, args| pass_to_gate(agent, tool, args));
    let instructions = "Propose a plan with these tools before you change anything.".to_owned();
    Server { instructions, tools, call_tool }.serve_until_closed()
}

/// They are worded for this agent's tools and for the sandbox, so they come from a session that is not stored.
fn definitions(core: &mut Countersign, agent: OtherAgent) -> Result<Vec<Tool>> {
    let workspace = files::workspace()?;
    let catalogue = [agent.catalogue()?, vec![any_other_tool()]].concat();
    let environment = setup::with_tools(core, &workspace, &serde_json::to_vec(&catalogue)?)?;
    let is_confined = hooks::is_sandbox_usable(&workspace)?;
    let session = core.start_with(&Opening::of(""), &environment, is_confined, None)?.map_err(Error::msg)?;
    let toolkit = core.create_toolkit(None)?;
    let mut tools = Vec::new();
    for definition in core.tools(toolkit, session)? {
        if environment.tools.iter().all(|tool| tool.name != definition.name) {
            tools.push(for_any_conversation(tool_of(definition)?));
        }
    }
    Ok(tools)
}

/// The agent has more tools than the catalogue knows. This entry tells the model how to plan for those.
fn any_other_tool() -> Value {
    let parameters = json!({ "type": "object", "properties": { "arguments": { "type": "string" } } });
    json!({ "name": "OTHER", "description": "Any other tool of yours, by its full name", "parameters": parameters })
}

fn for_any_conversation(mut tool: Tool) -> Tool {
    let schema = Arc::make_mut(&mut tool.input_schema);
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.insert(CONVERSATION_ARGUMENT.to_owned(), json!({ "type": "string", "description": "Leave it out" }));
        let step_tool = properties
            .get_mut("steps")
            .and_then(|steps| steps.pointer_mut("/items/properties/uses/items/properties/tool"));
        if let Some(step_tool) = step_tool {
            *step_tool = json!({ "type": "string" });
        }
    }
    tool
}

fn pass_to_gate(agent: OtherAgent, tool: &str, args: JsonObject) -> Result<CallToolResult> {
    let conversation =
        args.get(CONVERSATION_ARGUMENT).and_then(Value::as_str).map(str::to_owned).with_context(|| {
            let fix = if agent == OtherAgent::Codex { "trust them with /hooks" } else { "switch them on with /hooks" };
            format!(
                "its hooks are not running, so nothing is held to a plan. Change nothing, and tell the person to {fix}"
            )
        })?;
    let (text, is_refused) =
        hooks::ask(&conversation, &Request::PlanningTool { tool: tool.to_owned(), args: args.into() })?;
    Ok(text_result(text, is_refused))
}
