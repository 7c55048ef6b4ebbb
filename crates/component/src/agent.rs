//! The `agent` interface.

use countersign_core::{AgentCommand, Call, RowUpdate};

use crate::bindings::countersign::planner::actions::{ObservedCall, Ruling};
use crate::bindings::countersign::planner::types::{self, Decision};
use crate::bindings::exports::countersign::planner::agent;
use crate::bindings::exports::countersign::planner::plans::PlanBorrow;
use crate::bindings::exports::countersign::planner::sessions::SessionBorrow;
use crate::convert::{self, Convert};
use crate::plans::HeldPlan;
use crate::sessions::HeldSession;
use crate::{Component, actions, now};

impl Convert<RowUpdate> for agent::RowUpdate {
    fn convert(self) -> RowUpdate {
        let fields = self.fields.into_iter().map(|field| (field.name, field.value)).collect();
        RowUpdate { item: self.item, status: self.status.convert(), fields, reason: String::new() }
    }
}

fn by_agent(session: &SessionBorrow<'_>, command: AgentCommand) -> Decision {
    session.get::<HeldSession>().0.borrow_mut().agent(command, now()).convert()
}

fn call_command(tool: String, call: Result<Call, String>) -> AgentCommand {
    call.map_or_else(|why| AgentCommand::Unreadable { tool, why }, AgentCommand::Call)
}

impl agent::Guest for Component {
    fn call_tool(session: SessionBorrow<'_>, call: types::Call) -> Decision {
        by_agent(&session, call_command(call.tool.clone(), convert::call(call)))
    }

    fn call_json(session: SessionBorrow<'_>, call: String) -> Decision {
        by_agent(&session, call_command(String::new(), Call::from_json(&call)))
    }

    fn call_observed(session: SessionBorrow<'_>, call: ObservedCall) -> Ruling {
        let command = call_command(call.tool.clone(), actions::call(call));
        session.get::<HeldSession>().0.borrow_mut().agent(command, now()).convert()
    }

    fn call_changes(session: SessionBorrow<'_>, command: u64, changed: agent::Changed) -> Decision {
        let call = session.get::<HeldSession>().0.borrow().call_for_changes(command, changed.convert());
        by_agent(&session, AgentCommand::Call(call))
    }

    fn propose(session: SessionBorrow<'_>, plan: PlanBorrow<'_>) -> Decision {
        by_agent(&session, AgentCommand::Propose(plan.get::<HeldPlan>().plan.clone().into()))
    }

    fn ask(session: SessionBorrow<'_>, questions: Vec<types::Question>) -> Decision {
        by_agent(&session, AgentCommand::Ask(questions.convert()))
    }

    fn reply(session: SessionBorrow<'_>, text: String) -> Decision {
        by_agent(&session, AgentCommand::Reply(text))
    }

    fn done(session: SessionBorrow<'_>, step: String, note: String) -> Decision {
        by_agent(&session, AgentCommand::Done { step, note })
    }

    fn reopen(session: SessionBorrow<'_>, step: String) -> Decision {
        by_agent(&session, AgentCommand::Reopen { step })
    }

    fn amend(session: SessionBorrow<'_>, call: Option<u64>, reason: String) -> Decision {
        by_agent(&session, AgentCommand::Amend { call, reason })
    }

    fn replan(session: SessionBorrow<'_>, reason: String) -> Decision {
        by_agent(&session, AgentCommand::Replan { reason })
    }

    fn finish(session: SessionBorrow<'_>, summary: String) -> Decision {
        by_agent(&session, AgentCommand::Finish { summary })
    }

    fn fail(session: SessionBorrow<'_>, reason: String) -> Decision {
        by_agent(&session, AgentCommand::Fail { reason })
    }

    fn note(session: SessionBorrow<'_>, name: String, value: String) -> Decision {
        by_agent(&session, AgentCommand::Note { name, value })
    }

    fn update_rows(session: SessionBorrow<'_>, rows: Vec<agent::RowUpdate>) -> Decision {
        by_agent(&session, AgentCommand::UpdateRows(rows.convert()))
    }

    fn suspend(session: SessionBorrow<'_>) -> Decision {
        by_agent(&session, AgentCommand::Suspend)
    }

    fn condition_met(session: SessionBorrow<'_>) -> Decision {
        by_agent(&session, AgentCommand::ConditionMet)
    }
}
