//! A turn of the executing model: its words, and each of its tool calls.

use countersign_core::{AgentCommand, Call, Session, Time};
use countersign_models::{Message, Reply, ToolCall};

use super::progress::LISTED_STEPS;
use super::{Executor, own, pages};
use crate::Settings;
use crate::work::{Task, Work};

impl Executor {
    pub(crate) fn take_turn(&mut self, reply: Reply, session: &Session) {
        let text = countersign_formats::without_reasoning(&reply.text).unwrap_or_default();
        let conversation = &mut self.memory.conversation;
        // Half a call is not made.
        let calls = if reply.cut_off { Vec::new() } else { reply.calls };
        let has_calls = !calls.is_empty();
        conversation.push(Message::Assistant {
            text: if text.is_empty() && !has_calls { "…".to_owned() } else { text.clone() },
            calls,
        });
        if has_calls {
            return;
        }
        let open: Vec<_> = session.open_steps().iter().take(LISTED_STEPS).map(|step| step.id.as_str()).collect();
        let nudge = match open.as_slice() {
            _ if reply.cut_off => {
                "That reply was cut off, so nothing in it was done. Make one smaller call.".to_owned()
            }
            [] => {
                return self.memory.work = Some(Work::new(Task::Finish { summary: text, rechecked: Vec::new() }, None));
            }
            open => format!("Saying it does not do it. Open steps: {open:?}. Call a tool, or step_done, or fail."),
        };
        conversation.setbacks += 2;
        conversation.push(Message::User(nudge));
    }

    /// Turns one of the model's tool calls into work, or answers it on the spot.
    pub(super) fn begin(&mut self, call: &ToolCall, settings: &Settings, session: &mut Session, now: Time) {
        let args = match Call::object_from_json("the arguments", &call.arguments) {
            Ok(args) => args,
            Err(why) => {
                return self.command(call, AgentCommand::Unreadable { tool: call.name.clone(), why }, session, now);
            }
        };
        if let Some(command) = own::command(&call.name, &args, session) {
            return self.command(call, command, session, now);
        }
        if let Some(page) = pages::read(&call.name, &args, session, settings.result_limit()) {
            return self.answer_at_once(call, page);
        }
        let text = |name| own::text(&args, name);
        let reaching = own::reaching_call(&args, session).filter(|_| call.name == "request_amendment");
        if let Some(command) = reaching {
            let task = Task::Reach { call: command, reason: text("reason") };
            return self.memory.work = Some(Work::new(task, Some(call.id.clone())));
        }
        let task = match (call.name.as_str(), self.memory.conversation.refused.clone()) {
            ("step_done", _) if self.doubts(&text("step"), session) => {
                let doubt = "Not yet: none of this step's granted calls has been made. Make them, or if none is needed, say so again.";
                return self.answer_at_once(call, doubt.to_owned());
            }
            ("request_amendment", Some((refused, call))) => Task::Amend { refused, call, reason: text("reason") },
            // No call has this id, so the session says what an amendment is for.
            ("request_amendment", None) => {
                return self.command(call, AgentCommand::Amend { call: Some(0), reason: text("reason") }, session, now);
            }
            (tool, _) => match own::task(tool, &args) {
                Some(Ok(task)) => task,
                Some(Err(why)) => {
                    return self.command(call, AgentCommand::Unreadable { tool: tool.to_owned(), why }, session, now);
                }
                None => Task::Call(own::call_with_row(tool, args)),
            },
        };
        self.memory.work = Some(Work::new(task, Some(call.id.clone())));
    }

    fn command(&mut self, call: &ToolCall, command: AgentCommand, session: &mut Session, now: Time) {
        let is_resolved = |item: &str, session: &Session| session.row(item).is_some_and(|row| row.status.is_resolved());
        let reopens = matches!(command, AgentCommand::Reopen { .. });
        let mut items = match &command {
            AgentCommand::UpdateRows(rows) => rows.iter().map(|row| row.item.clone()).collect(),
            _ => Vec::new(),
        };
        items.retain(|item| !is_resolved(item, session));
        let decision = session.agent(command, now);
        items.retain(|item| is_resolved(item, session));
        let conversation = &mut self.memory.conversation;
        conversation.reopenings += u32::from(reopens);
        conversation.setbacks += u32::from(reopens || !decision.is_allowed());
        // Work that only reads gets further by resolving rows, and waits have a count of their own.
        if conversation.headway.counts(&items, session) || session.is_suspended() {
            conversation.idle_calls = 0;
        }
        self.answer_at_once(call, decision.message.into_owned());
    }

    fn answer_at_once(&mut self, call: &ToolCall, text: String) {
        self.memory.conversation.idle_calls += 1;
        self.memory.conversation.push(Message::ToolResult { id: call.id.clone(), text });
    }

    /// A model that has just been refused often calls its step done all the same, so it is asked once to think again.
    fn doubts(&mut self, id: &str, session: &Session) -> bool {
        let conversation = &mut self.memory.conversation;
        let doubts = conversation.setbacks > 0
            && !conversation.doubted.iter().any(|step| step == id)
            && session.is_untouched(id);
        if doubts {
            conversation.doubted.push(id.to_owned());
        }
        doubts
    }
}
