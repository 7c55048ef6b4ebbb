//! What the executing model is told, and the tools that it is offered.

use std::fmt::Write as _;

use countersign_core::plan::Plan;
use countersign_core::review::{GrantLine, LedgerView, Phrasebook, StepState};
use countersign_core::{Effect, Outcome, Reason, RowStatus, Session, Time, Tool, ToolKind, Verdict};
use countersign_models::ToolSpec;
use serde_json::{Value, json};

use super::{own, rows};
use crate::{Settings, briefing, data};

/// How many of the latest changes the pinned block lists.
const LISTED_CHANGES: usize = 15;
/// How many rows it lists of those to do, and of those done last.
const LISTED_ROWS: usize = 8;

const INSTRUCTIONS: &str = "You carry out a plan that a person approved. Work on the open steps by calling \
tools. Reading is free. Any other call must fit a row or a \"may\" below, or it is refused; do not repeat a refused call. Call \
step_done when a step's work is done, and finish when no step is left.";

const ON_A_PAGE: &str = "On the plan's sites it is also free to follow links, search, open menus and fill in forms. Only \
what sends a change needs a grant. Make several calls in one turn when you know them all, such as typing, saving and \
reading the page again.";

const IN_A_SANDBOX: &str = "Commands run in a sandbox with no network, and running one is free at any step, the tests \
too. Its changes are applied if the plan covers them all, and otherwise none is. Ignored build output and /tmp stay in the \
sandbox for later commands. A command that a \"may\" names, such as git commit, needs a line with no other work in it.";

const SHELL_IN_A_SANDBOX: &str = "Run a command line in the workspace, in a sandbox with no network";

const LEDGER: &str = "Name the item in ledger_row when a call acts on one. Then mark it with update_ledger.";

const LEDGER_ON_A_PAGE: &str = "An item's change marks its row. Mark any other with update_ledger.";

/// The read tools, those that open steps grant, and Countersign's own.
pub(super) fn tools(session: &Session, compact: bool) -> Vec<ToolSpec> {
    let granted = session.granted_tools();
    let offered = session.environment().tools.iter().filter(|tool| {
        let can_read = tool.effect == Effect::Read || (!compact && tool.is_shell()) || offers_looks(tool, compact);
        can_read || granted.contains(&tool.name.as_str())
    });
    with_rows(offered, session).chain(own::tools(session, compact)).collect()
}

/// A shell's own description is bound by approvals, so it cannot follow the sandbox.
pub(crate) fn description(tool: &Tool, is_confined: bool) -> &str {
    if is_confined && tool.is_shell() { SHELL_IN_A_SANDBOX } else { &tool.description }
}

/// A small model does better with fewer tools.
fn offers_looks(tool: &Tool, compact: bool) -> bool {
    tool.can_look() && (!compact || tool.kind != Some(ToolKind::Point))
}

/// The host's tools, with the argument that names a row where the plan needs it.
pub(crate) fn with_rows<'a>(
    tools: impl Iterator<Item = &'a Tool>,
    session: &'a Session,
) -> impl Iterator<Item = ToolSpec> {
    let per_item = session.per_item_tools();
    tools.map(move |tool| {
        let mut parameters = tool.parameters.clone();
        if let Some(Value::Object(properties)) = parameters.get_mut("properties")
            && per_item.contains(&tool.name.as_str())
        {
            properties.insert(own::ROW.to_owned(), json!({"type": "string"}));
        }
        let description = description(tool, session.environment().confines_commands).to_owned();
        ToolSpec { name: tool.name.clone(), description, parameters }
    })
}

/// The instructions, then the plan and its progress. It is rebuilt from the journal for every turn, so the model can
/// neither overwrite it nor push it out.
pub(crate) fn system(session: &Session, settings: &Settings, now: Time) -> String {
    let view = session.view(&Phrasebook::default(), now);
    let card = view.card.unwrap_or_default();
    let on_a_page = session.environment().tools.iter().any(Tool::can_look);
    let instructions = if on_a_page { format!("{INSTRUCTIONS} {ON_A_PAGE}") } else { INSTRUCTIONS.to_owned() };
    let sandbox = if session.environment().confines_commands { format!(" {IN_A_SANDBOX}") } else { String::new() };
    let mut text = format!("{instructions}{sandbox}\n{}{}", data::RULE, briefing::instructions(settings));
    let _ = write!(text, "\n\nRequest: {}\nPlan: {}\n", view.request, card.title);
    text += &(briefing::attachments(session) + &briefing::site_notes(settings, session));
    let mut line = |label: &str, value: &str| {
        if !value.is_empty() {
            let _ = writeln!(text, "{label}: {value}");
        }
    };
    let grant = |grant: &GrantLine| {
        [vec![grant.text.clone()], grant.content.clone(), grant.used.iter().cloned().collect()].concat().join("; ")
    };
    if session.environment().workspace.is_some() {
        line("Paths", "relative to the workspace, never starting with /");
    }
    line("Goal", &card.goal);
    line("Sites", &card.sites.join(", "));
    line("Out of scope", &card.out_of_scope.join("; "));
    if let Some(schedule) = session.plan().and_then(|plan| plan.schedule.as_ref()) {
        line("Call suspend until this has happened", schedule.waiting_for().unwrap_or_default());
        line("Call condition_met if", schedule.watch_for().unwrap_or_default());
        line("Schedule", if schedule.is_resume() { "" } else { "this is one of its runs, and its time has come" });
    }
    line(
        "Context",
        &if card.context.is_empty() {
            String::new()
        } else {
            data::marked(&card.context, settings.result_limit().max(4_000))
        },
    );
    for remark in session.remarks() {
        line("Decided", &crate::planner::remark(remark));
    }
    let no_plan = Plan::default();
    let plan = session.plan().unwrap_or(&no_plan);
    let mut open_grants: Vec<_> = plan.allow.iter().zip(&card.grants).collect();
    for (_, found) in open_grants.iter().filter(|(written, _)| written.row.is_none()) {
        line("At any step you may", &grant(found));
    }
    for (step, written) in card.steps.iter().zip(&plan.steps) {
        let state = match step.state {
            StepState::Ahead => "later",
            StepState::Open => "OPEN",
            StepState::Done => "done",
        };
        line(&format!("Step {:?} ({state})", step.id), &step.action);
        if step.state == StepState::Open {
            line("  Details", &step.details);
            // A card lists a step's exact calls, then its grants.
            let (calls, grants) = step.grants.split_at_checked(written.calls.len()).unwrap_or_default();
            let grants = written.allow.iter().zip(grants);
            let others = grants.clone().filter(|(written, _)| written.row.is_none()).map(|(_, found)| found);
            calls.iter().chain(others).for_each(|found| line("  You may", &grant(found)));
            open_grants.extend(grants);
            line("  Done when", &step.done_when);
            line("  Check", step.check.as_deref().unwrap_or_default());
        }
    }
    let facts: Vec<_> = session.scratchpad().iter().map(|fact| format!("{}: {}", fact.name, fact.value)).collect();
    line("Scratchpad", &if facts.is_empty() { String::new() } else { data::marked(&facts.join("\n"), usize::MAX) });
    line("Changes", &rows::to_do(&open_grants, session));
    let ledger = view.ledger.filter(|ledger| !ledger.in_table || ledger.resolved > 0);
    line("Ledger", &ledger.map(|ledger| ledger_state(&ledger, on_a_page, session)).unwrap_or_default());
    let changes = view
        .activity
        .iter()
        .filter(|call| call.verdict == Verdict::Allow && !matches!(call.reason, Reason::Read | Reason::Look));
    let changes: Vec<_> = changes
        .filter_map(|call| match call.outcome? {
            Outcome::Succeeded => Some(call.text.clone()),
            Outcome::Unknown => Some(format!("{} (outcome unknown)", call.text)),
            Outcome::Failed | Outcome::NotRun | Outcome::Held | Outcome::NothingSent => None,
        })
        .collect();
    let latest = changes.get(changes.len().saturating_sub(LISTED_CHANGES)..).unwrap_or_default();
    line(
        "Latest calls made",
        &if latest.is_empty() { String::new() } else { data::marked(&latest.join("\n"), usize::MAX) },
    );
    text
}

/// A fixed size however many rows there are.
fn ledger_state(
    LedgerView { action, expected, total, resolved, columns, in_table, .. }: &LedgerView,
    on_a_page: bool,
    session: &Session,
) -> String {
    let how = if on_a_page { LEDGER_ON_A_PAGE } else { LEDGER };
    let mut text = format!("{action}. {how} Rows: {total}, of which resolved: {resolved}.");
    text.extend(expected.map(|expected| format!(" Expected: {expected}.")));
    text.extend((!columns.is_empty()).then(|| format!(" Fields: {columns:?}.")));
    let to_do = |status| matches!(status, RowStatus::Pending | RowStatus::Acted);
    let last: Vec<_> = session.rows().rev().filter(|row| !to_do(row.status)).take(LISTED_ROWS).collect();
    let next = session.rows().filter(|row| to_do(row.status) && !in_table).take(LISTED_ROWS);
    text.extend((*total > 0).then(|| {
        let which = if *in_table { "The last done" } else { "The last done, and the next to do" };
        format!(" {which}:\n{}", own::listed(last.into_iter().rev().chain(next)))
    }));
    text
}
