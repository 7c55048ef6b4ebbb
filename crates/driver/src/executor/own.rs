//! Countersign's own tools, by which a model reports progress and keeps its memory. None of them approves.

use std::collections::BTreeMap;

use countersign_core::{AgentCommand, Call, Row, RowStatus, RowUpdate, Session, json};
use countersign_models::ToolSpec;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::progress::LISTED_STEPS;
use crate::planner;
use crate::work::Task;

/// The argument by which a call names its row.
pub(super) const ROW: &str = "ledger_row";

type Args = Map<String, Value>;

/// What the session's plan has a use for. Compact mode leaves out those that a small model can do without.
pub(crate) fn tools(session: &Session, compact: bool) -> Vec<ToolSpec> {
    let Some(plan) = session.plan() else { return Vec::new() };
    let schedule = plan.schedule.as_ref();
    let (waits, watches) =
        schedule.map_or((false, false), |schedule| (schedule.is_resume(), schedule.watch_for().is_some()));
    let notes = !compact || !plan.memory.scratchpad.is_empty() || schedule.is_some();
    chosen(Wanted {
        waits,
        watches,
        notes,
        ledger: plan.memory.ledger.is_some(),
        going_back: !compact,
        values: session.granted_tools().is_some_and(|granted| granted.leaves_values || granted.leaves_records),
        long_plan: plan.steps.len() > LISTED_STEPS,
        sandbox: session.environment().confines_commands,
    })
}

/// Every tool that some plan has a use for.
pub(crate) fn all_tools(schedules: bool, sandbox: bool) -> Vec<ToolSpec> {
    chosen(Wanted {
        waits: schedules,
        watches: schedules,
        notes: true,
        ledger: true,
        going_back: true,
        values: true,
        long_plan: true,
        sandbox,
    })
}

struct Wanted {
    waits: bool,
    watches: bool,
    notes: bool,
    ledger: bool,
    going_back: bool,
    values: bool,
    long_plan: bool,
    sandbox: bool,
}

fn chosen(Wanted { waits, watches, notes, ledger, going_back, values, long_plan, sandbox }: Wanted) -> Vec<ToolSpec> {
    let of_text: [(bool, &str, &str, &[&str]); 9] = [
        (true, "step_done", "Report an open step as done, with a note of what you found or did", &["step", "note"]),
        (true, "finish", "End the run when every step is done, with the result for the person", &["summary"]),
        (true, "fail", "End the run because it cannot be done", &["reason"]),
        (
            true,
            "request_amendment",
            "Ask the person to allow the last refused call, only if the task needs it",
            &["reason"],
        ),
        (going_back, "reopen_step", "Go back to a done step, to mend what a check found", &["step"]),
        (going_back, "replan", "Ask for a new plan, when this one cannot work", &["reason"]),
        (
            notes,
            "remember",
            "Keep a fact in the scratchpad, since old turns are dropped. An empty value clears it",
            &["name", "value"],
        ),
        (waits, "suspend", "Sleep, because what the plan waits for has not happened yet", &[]),
        (watches, "condition_met", "Tell the person that what the plan watches for has happened", &[]),
    ];
    let mut tools = Vec::new();
    for (_, name, description, arguments) in of_text.into_iter().filter(|(offered, ..)| *offered) {
        let mut properties = Args::new();
        for argument in arguments {
            properties.insert((*argument).to_owned(), json!({"type": "string"}));
        }
        if sandbox && name == "request_amendment" {
            let command = "To ask instead for a command that needs the network: its exact line";
            let reaches = "With command: each host that it contacts, or the folder of a remote on disk";
            properties.insert("command".to_owned(), json!({"type": "string", "description": command}));
            properties.insert(
                "reaches".to_owned(),
                json!({"type": "array", "items": {"type": "string"}, "description": reaches}),
            );
        }
        tools.push(spec(name, description, properties.into(), arguments));
    }
    if ledger {
        let properties = json!({
            "items": {"type": "array", "items": {"type": "string"}},
            "status": {"type": "string", "enum": ["pending", "processed", "skipped", "failed"]},
            "fields": {"type": "object", "additionalProperties": {"type": "string"}},
            "reason": {"type": "string", "description": "Why they are skipped or failed"},
        });
        let description = "Add items to the ledger, or set their status and fields. With no items: every acted row";
        tools.push(spec("update_ledger", description, properties, &["status"]));
        tools.push(spec("read_ledger", "List the ledger's rows", json!({"page": {"type": "integer"}}), &[]));
    }
    if long_plan {
        let description = "List the plan's steps, with your notes on those that are done";
        tools.push(spec("read_plan", description, json!({"page": {"type": "integer"}}), &[]));
    }
    if values {
        let row = json!({
            "type": "object",
            "properties": {"row": {"type": "string"}, "values": {"type": "object", "additionalProperties": {"type": "string"}}},
            "required": ["row", "values"],
        });
        let description = "Have the person confirm the values that the plan left open, by field, for all rows at once";
        tools.push(spec("propose_values", description, json!({"rows": {"type": "array", "items": row}}), &["rows"]));
    }
    tools
}

fn spec(name: &str, description: &str, properties: Value, required: &[&str]) -> ToolSpec {
    let parameters = json!({"type": "object", "properties": properties, "required": required});
    ToolSpec { name: name.to_owned(), description: description.to_owned(), parameters }
}

pub(crate) fn text(args: &Args, name: &str) -> String {
    args.get(name).map(plain).unwrap_or_default()
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// The command for a tool that the session answers on the spot.
pub(crate) fn command(tool: &str, args: &Args, session: &Session) -> Option<AgentCommand> {
    Some(match tool {
        "reopen_step" => AgentCommand::Reopen { step: text(args, "step") },
        "replan" => AgentCommand::Replan { reason: text(args, "reason") },
        "fail" => AgentCommand::Fail { reason: text(args, "reason") },
        "remember" => AgentCommand::Note { name: text(args, "name"), value: text(args, "value") },
        "suspend" => AgentCommand::Suspend,
        "condition_met" => AgentCommand::ConditionMet,
        "update_ledger" => row_updates(args, session)
            .map_or_else(|why| AgentCommand::Unreadable { tool: tool.to_owned(), why }, AgentCommand::UpdateRows),
        _ => return None,
    })
}

/// The work for a tool that the host or the person may have to answer first.
pub(crate) fn task(tool: &str, args: &Args) -> Option<Result<Task, String>> {
    Some(match tool {
        "step_done" => Ok(Task::Done { step: text(args, "step"), note: text(args, "note") }),
        "finish" => Ok(Task::Finish { summary: text(args, "summary"), rechecked: Vec::new() }),
        "propose_values" => json::decode(args.get("rows").cloned().unwrap_or_default())
            .map(Task::Values)
            .map_err(|problem| format!("rows: {problem}")),
        _ => return None,
    })
}

/// The command that an amendment asks for, if it names one with what it must reach.
pub(crate) fn reaching_call(args: &Args, session: &Session) -> Option<Call> {
    let places = args.get("reaches")?.as_array()?.iter().filter_map(Value::as_str);
    let reaches: Vec<_> = places.map(planner::place).collect();
    let line = args.get("command")?.as_str().filter(|line| !line.trim().is_empty() && !reaches.is_empty())?;
    let (tool, argument) = session.environment().tools.shell()?;
    Some(Call { reaches, ..Call::with_argument(&tool.name, argument, line) })
}

/// A call to one of the host's tools, which knows nothing of rows.
pub(crate) fn call_with_row(tool: &str, mut args: Args) -> Call {
    let row = Some(text(&args, ROW)).filter(|row| !row.trim().is_empty());
    args.remove(ROW);
    Call { tool: tool.to_owned(), args, row, ..Call::default() }
}

fn row_updates(args: &Args, session: &Session) -> Result<Vec<RowUpdate>, String> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Written {
        items: Option<Vec<Value>>,
        status: Option<RowStatus>,
        fields: Option<Args>,
        reason: Option<String>,
    }
    let Written { items, status, fields, reason } =
        json::decode(args.clone().into()).map_err(|problem| problem.to_string())?;
    let mut items: Vec<_> = items.iter().flatten().map(plain).collect();
    if items.is_empty() {
        let acted = session.ledger().map(|rows| rows.first(&[RowStatus::Acted], usize::MAX)).unwrap_or_default();
        items.extend(acted.into_iter().map(|row| row.item.clone()));
    }
    let mut values = BTreeMap::new();
    for (name, value) in fields.unwrap_or_default() {
        values.insert(name, plain(&value));
    }
    // Listing a page's items again must not undo the work done on some of them.
    let status = status.filter(|status| *status != RowStatus::Pending);
    let reason = reason.unwrap_or_default();
    Ok(items
        .into_iter()
        .map(|item| RowUpdate { item, status, fields: values.clone(), reason: reason.clone() })
        .collect())
}

pub(super) fn row_heading(row: &Row) -> String {
    format!("{:?} {}", row.item, row.status.name())
}
