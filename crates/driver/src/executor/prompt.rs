//! What the executing model is told, and the tools that it is offered.

use std::fmt::Write as _;

use countersign_core::review::Agenda;
use countersign_core::text::{visible, visible_line};
use countersign_core::{Effect, Session, Tool, ToolKind};
use countersign_models::ToolSpec;
use serde_json::{Value, json};

use super::own;
use super::progress::LISTED_STEPS;
use crate::{Settings, briefing, data};

/// OpenAI takes no more.
const MOST_TOOLS: usize = 128;

const INSTRUCTIONS: &str = "You carry out a plan that a person approved. Work on the open steps by calling \
tools. Reading is free. Any other call must fit a row or a \"may\" of the plan, or it is refused; do not repeat a refused call. Call \
step_done when a step's work is done, and finish when no step is left.";

const ON_A_PAGE: &str = "On the plan's sites it is also free to follow links, search, open menus and fill in forms. Only \
what sends a change needs a grant. A result shows what changed on the page. Make several calls in one \
turn when you can, as to type and save.";

const IN_A_SANDBOX: &str = "Commands run in a sandbox with no network, and running one is free at any step, the tests \
too. Its changes are applied if the plan covers them all, and otherwise none is. Ignored build output and /tmp stay in the \
sandbox for later commands. A command that a \"may\" names, such as git commit, needs a line with no other work in it.";

const SHELL_IN_A_SANDBOX: &str = "Run a command line in the workspace, in a sandbox with no network";

const LEDGER: &str = "Name the item in ledger_row when a call acts on one. Then mark it with update_ledger.";

const LEDGER_ON_A_PAGE: &str = "An item's change marks its row. Mark any other with update_ledger.";

const ROWS: &str = "The rows that you are given are what the person approved, and they overrule the request. For each, open its \
record, enter just its values, and press its control. On a list, one press can cover several ticked records. Each row is \
marked by the server's answer. If a row cannot be done, mark it as failed with update_ledger and the reason, and go on.";

const OPEN_VALUES: &str = "Where values are open, first work them out for all rows, and call propose_values once.";

const OPEN_RECORDS: &str = "Where the person confirms the records, first find them all, and call propose_values once. \
Give each record's name as its row, with the values that are open, if any.";

const LONG_RUN: &str =
    "Turns about finished steps and rows are dropped as you go, so keep what you will need in notes or fields.";

/// The read tools, those that the plan grants, and Countersign's own. They stay the same for a run, except that a small
/// model is offered only what the open steps grant.
pub(super) fn tools(session: &Session, agenda: &Agenda, compact: bool) -> Vec<ToolSpec> {
    let open_tools = compact.then(|| agenda.open_tools());
    let granted = open_tools.as_ref().or(session.granted_tools());
    let is_granted = |tool: &Tool| granted.is_some_and(|granted| granted.contains(tool));
    let is_wanted = |tool: &&Tool| {
        let can_read = tool.effect == Effect::Read || (!compact && tool.is_shell()) || offers_looks(tool, compact);
        can_read || agenda.confirms_each() || is_granted(tool)
    };
    let mut offered: Vec<_> = session.environment().tools.iter().filter(is_wanted).collect();
    let own = own::tools(session, compact);
    // The last go first, since a host lists its own tools before its servers'.
    while offered.len() + own.len() > MOST_TOOLS
        && let Some(last) = offered.iter().rposition(|tool| !is_granted(tool))
    {
        offered.remove(last);
    }
    with_rows(offered.into_iter(), session).chain(own).collect()
}

/// A shell's own description is bound by approvals, so it cannot follow the sandbox.
pub(crate) fn description(tool: &Tool, is_confined: bool) -> &str {
    if is_confined && tool.is_shell() { SHELL_IN_A_SANDBOX } else { &tool.description }
}

/// A small model does better with fewer tools.
fn offers_looks(tool: &Tool, compact: bool) -> bool {
    tool.can_look() && (!compact || (tool.kind != Some(ToolKind::Point) && !is_rarely_needed(tool)))
}

/// In compact mode the planner is told only its name. The executor gets it only if it is granted or only reads.
pub(crate) fn is_rarely_needed(tool: &Tool) -> bool {
    matches!(tool.name.as_str(), "double_click" | "right_click" | "drag")
}

/// The host's tools, with the argument that names a row where the plan needs it.
pub(crate) fn with_rows<'a>(
    tools: impl Iterator<Item = &'a Tool>,
    session: &'a Session,
) -> impl Iterator<Item = ToolSpec> {
    tools.map(move |tool| {
        let names_a_row = session.granted_tools().is_some_and(|granted| granted.is_per_item(tool));
        spec(tool, session.environment().confines_commands, names_a_row)
    })
}

pub(crate) fn spec(tool: &Tool, is_confined: bool, names_a_row: bool) -> ToolSpec {
    let mut parameters = tool.parameters.clone();
    if names_a_row && let Some(Value::Object(properties)) = parameters.get_mut("properties") {
        properties.insert(own::ROW.to_owned(), json!({"type": "string"}));
    }
    ToolSpec { name: tool.name.clone(), description: description(tool, is_confined).to_owned(), parameters }
}

/// The instructions, the request and what the plan is for. Nothing in it changes during a run.
pub(crate) fn system(session: &Session, agenda: &Agenda, settings: &Settings) -> String {
    let plan = agenda.plan();
    let on_a_page = session.environment().tools.iter().any(Tool::can_look);
    let instructions = if on_a_page { format!("{INSTRUCTIONS} {ON_A_PAGE}") } else { INSTRUCTIONS.to_owned() };
    let sandbox = if session.environment().confines_commands { format!(" {IN_A_SANDBOX}") } else { String::new() };
    let mut text = format!("{instructions}{sandbox}\n{}{}", data::RULE, briefing::instructions(settings));
    let _ = write!(text, "\n\nRequest: {}\nPlan: {}\n", visible(&session.opening().request), visible_line(&plan.title));
    text += &(briefing::attachments(session) + &briefing::site_notes(settings, session));
    let mut line = |label: &str, value: &str| {
        if !value.is_empty() {
            let _ = writeln!(text, "{label}: {value}");
        }
    };
    if session.environment().workspace.is_some() {
        line("Paths", "relative to the workspace, never starting with /");
    }
    line("Goal", &visible(&plan.goal));
    if let Some(schedule) = &plan.schedule {
        line("Call suspend until this has happened", schedule.waiting_for().unwrap_or_default());
        line("Call condition_met if", schedule.watch_for().unwrap_or_default());
        line("Schedule", if schedule.is_resume() { "" } else { "this is one of its runs, and its time has come" });
    }
    if !plan.context.is_empty() {
        line("Context", &data::marked(&visible(&plan.context), settings.result_limit().max(4_000)));
    }
    for remark in session.remarks() {
        line("Decided", &crate::planner::remark(remark));
    }
    let carried: Vec<_> =
        plan.memory.carry.iter().map(|(name, kind)| format!("{name:?}, {}", kind.expected())).collect();
    line("These notes start with what the last run left. Compare, then remember each anew", &carried.join("; "));
    if let Some(ledger) = &plan.memory.ledger {
        let how = if on_a_page { LEDGER_ON_A_PAGE } else { LEDGER };
        line("The ledger's work", &format!("{}. {how}", visible_line(&ledger.action)));
    }
    if let Some(granted) = session.granted_tools().filter(|granted| granted.has_rows) {
        line("Changes", ROWS);
        line("Values", if granted.leaves_values { OPEN_VALUES } else { "" });
    }
    if session.granted_tools().is_some_and(|granted| granted.leaves_records) {
        line("Records", OPEN_RECORDS);
    }
    if plan.memory.ledger.is_some() || plan.steps.len() > LISTED_STEPS {
        line("Memory", LONG_RUN);
    }
    text
}
