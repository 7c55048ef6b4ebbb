//! What follows when a piece of work has ended: the model is told, or the step is handed to it, or the run stops.

use countersign_core::text::shorten;
use countersign_core::{AgentCommand, Call, Effect, Session, Time, Tool};
use countersign_models::Message;

use super::Executor;
use crate::Settings;
use crate::work::{Ending, Task, Work};

impl Executor {
    /// Notes where the call showed records to be, and what it says about the way to make a row.
    fn learn_from(&mut self, work: &Work, ending: &Ending, session: &Session) {
        let (Task::Call(call) | Task::Repeat { call, .. }, Some(context)) = (&work.task, &work.observed) else {
            return;
        };
        if let Some(output) = ending.output.as_deref().filter(|_| ending.succeeded) {
            self.memory.places.note(call, context, output, &session.environment().tools);
        }
        if !self.memory.places.is_empty() {
            self.repeating.watch(&work.task, context, ending, session);
        }
    }

    pub(super) fn end(&mut self, work: Work, ending: Ending, settings: &Settings, session: &mut Session, now: Time) {
        self.learn_from(&work, &ending, session);
        if let Task::Repeat { call, .. } = &work.task {
            return self.repeating.end_call(call, ending, session);
        }
        let conversation = &mut self.memory.conversation;
        let output = ending.output.as_deref();
        output.inspect(|output| conversation.headway.note_result(output));
        // After its first line, the output of an action on a page lists what the page shows, which is not stored.
        let acts_on_a_page =
            |call: &Call| session.environment().tools.get(&call.tool).is_some_and(|tool| tool.kind().is_some());
        let output = match &work.task {
            Task::Exact { call, .. } if acts_on_a_page(call) => output.and_then(|output| output.lines().next()),
            _ => output,
        };
        let for_model = || ending.for_model(settings.result_limit());
        match (work.answers, &work.task) {
            (Some(id), _) => conversation.push(Message::ToolResult { id, text: for_model() }),
            (None, _) if ending.succeeded => {}
            // The session has marked its row, and the other rows go on.
            (None, Task::Exact { step, .. }) if ending.undelivered && session.next_exact_call(step).is_ok() => {}
            // The model's last words did not finish the run, and it may yet mend that.
            (None, Task::Finish { .. }) if session.plan().is_some_and(|plan| plan.needs_model()) => {
                conversation.push(Message::User(for_model()))
            }
            (None, Task::Exact { step, .. } | Task::Done { step, .. })
                if !ending.declined && session.hand_over(step, now).is_ok() =>
            {
                let why = for_model();
                conversation.push(Message::User(format!(
                    "The saved calls of step {step:?} no longer fit. Finish it yourself. {why}"
                )));
            }
            (None, Task::Exact { step, .. })
                if !ending.declined && session.leave_exact_row(step, output.unwrap_or(&ending.message), now) =>
            {
                return;
            }
            (None, task) => {
                let place = match task {
                    Task::Exact { step, .. } | Task::Done { step, .. } => format!("Step {step:?} stopped. "),
                    _ => String::new(),
                };
                let reason = format!("{place}{} {}", ending.message, shorten(output.unwrap_or_default(), 600));
                session.agent(AgentCommand::Fail { reason: reason.trim().to_owned() }, now);
            }
        }
        let is_on_a_page = |call: &Call| session.environment().tools.get(&call.tool).is_some_and(Tool::can_look);
        if ending.out_of_date && matches!(&work.task, Task::Call(call) if is_on_a_page(call)) {
            conversation.skip_rest_of_turn();
        }
        let mut moved_on = ending.succeeded && !ending.changed_nothing;
        if let Task::Call(call) = work.task {
            // A shell call may be a read, and reads have no count that would end a loop.
            moved_on &= session
                .environment()
                .tools
                .get(&call.tool)
                .is_some_and(|tool| tool.effect != Effect::Read && !tool.is_shell());
            let call = ending.refused_changes.unwrap_or(call);
            conversation.refused = ending.refused.map(|id| (id, call)).or(conversation.refused.take());
        }
        conversation.setbacks = if ending.succeeded { 0 } else { conversation.setbacks + 1 };
        conversation.idle_calls = if moved_on || ending.changed_files { 0 } else { conversation.idle_calls + 1 };
    }
}
