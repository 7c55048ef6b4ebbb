//! Carrying an approved plan out: exact calls as they are written, and the rest through the model.

mod closing;
pub(crate) mod headway;
pub(crate) mod own;
pub(crate) mod pages;
pub(crate) mod progress;
pub(crate) mod prompt;
pub(crate) mod repeating;
mod rows;

use countersign_core::observed::Changed;
use countersign_core::review::{Agenda, Phrasebook};
use countersign_core::text::shorten;
use countersign_core::{AgentCommand, Call, Effect, Session, Time, Tool};
use countersign_models::{Message, Prompt, Reply, ToolCall};

use self::progress::{LISTED_STEPS, RunProgress};
use crate::consult::Purpose;
use crate::work::{Ending, Move, Task, Work};
use crate::{Action, Driver, Start, briefing, data};

/// A model that has this many refusals, failures or empty turns in a row is stuck.
const MAX_SETBACKS: u32 = 8;
/// So is one that makes this many calls and gets no further.
const MAX_IDLE_CALLS: u32 = 100;
/// Or one that goes back this often.
const MAX_REOPENINGS: u32 = 20;
const COMPACTED_START_CHARACTERS: usize = 2_000;

impl Driver {
    pub(crate) fn execute(&mut self, session: &mut Session, now: Time) -> Option<Action> {
        if let Some(mut work) = self.memory.work.take() {
            let next = work.advance(session, now);
            if let Move::Over(ending) = next {
                self.end(work, ending, session, now);
                return None;
            }
            self.memory.work = Some(work);
            return if let Move::Act(action) = next { Some(action) } else { None };
        }
        let conversation = &mut self.memory.conversation;
        if conversation.setbacks >= MAX_SETBACKS
            || conversation.idle_calls >= MAX_IDLE_CALLS
            || conversation.reopenings >= MAX_REOPENINGS
        {
            let reason = "The model kept trying without getting further. Retry, ask for changes to the plan, or choose a stronger model.";
            session.agent(AgentCommand::Fail { reason: reason.to_owned() }, now);
        } else if let Some(call) = conversation.unanswered().cloned() {
            self.begin(&call, session, now);
        } else if let Some(task) = own_task(session, now) {
            self.memory.work = task.map(|task| Work::new(task, None));
        } else {
            let book = Phrasebook::default();
            let Some(agenda) = session.agenda(&book) else { return Some(Action::AskPerson) };
            let read = self.settings.first_looks.first().filter(|_| conversation.is_new());
            self.repeating.begin(read, &agenda, &mut self.memory.places, session);
            if let Some(task) = self.repeating.next(&agenda, &self.memory.places, session) {
                self.memory.work = Some(Work::new(task, None));
                return None;
            }
            // A model that has gone back to a step has more in mind than its rows.
            let closing = closing::command(agenda.plan(), session).filter(|_| conversation.reopenings == 0);
            if !closing.is_some_and(|command| session.agent(command, now).is_allowed()) {
                let prompt = self.executing_prompt(session, &session.agenda(&book)?);
                self.consult(Purpose::Execute, prompt, session, now);
            }
        }
        None
    }

    fn executing_prompt(&mut self, session: &Session, agenda: &Agenda) -> Prompt {
        let (compact, window) = (self.settings.compact, self.settings.window_bytes());
        let mut prompt = Prompt {
            system: prompt::system(session, agenda, &self.settings),
            picture: self.picture.take(),
            tools: prompt::tools(session, agenda, compact),
            max_tokens: (if compact { 1_000 } else { 8_000 }).min(self.settings.window.map_or(u32::MAX, |all| all / 8)),
            ..Prompt::default()
        };
        if !self.memory.places.is_empty() {
            prompt.system += repeating::INSTRUCTIONS;
        }
        let progress = RunProgress::of(session, agenda);
        // An eighth is for the reply.
        let left = window.map(|window| (window - window / 8).saturating_sub(prompt.bytes() + progress.whole().len()));
        let room = left.unwrap_or(usize::MAX).min(if compact { 8_000 } else { 150_000 });
        if self.memory.conversation.is_new() {
            let before = self.before_the_approval(session, room / 2);
            (!before.is_empty()).then(|| self.memory.conversation.push(Message::User(before)));
        }
        if let Some(account) = self.repeating.take_account(self.settings.result_limit()) {
            self.memory.conversation.add_note(account);
        }
        prompt.messages = self.memory.conversation.messages(&progress, session.finished_items(), room);
        prompt
    }

    /// It is given once, since the page or the files will have changed by the time of a later start.
    fn before_the_approval(&mut self, session: &Session, room: usize) -> String {
        let mut findings = std::mem::take(&mut self.memory.findings);
        // A table of changes says what was found, and the ends of a page are only its menus.
        if self.memory.start == Start::Compacted && session.granted_tools().is_some_and(|granted| granted.has_rows) {
            findings.clear();
        }
        let share = match self.memory.start {
            // Earlier replies hold what pages said, and nobody is watching.
            _ if session.is_mid_run() && session.runs_started() > 0 => return String::new(),
            Start::Fresh => return String::new(),
            Start::Compacted => room.min(COMPACTED_START_CHARACTERS),
            Start::Kept => room,
        } / (findings.len() + 1);
        let mut text = briefing::earlier_turns(session, share);
        for (call, output) in &findings {
            text += &format!(
                "While planning, {call} gave this, which may have changed since:\n{}\n",
                data::marked(output, share)
            );
        }
        text
    }

    pub(crate) fn take_turn(&mut self, reply: Reply, session: &Session) {
        let text = countersign_formats::without_reasoning(&reply.text).unwrap_or_default();
        self.narration.end_reply(&text);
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
    fn begin(&mut self, call: &ToolCall, session: &mut Session, now: Time) {
        let args = match Call::object_from_json("the arguments", &call.arguments) {
            Ok(args) => args,
            Err(why) => {
                return self.command(call, AgentCommand::Unreadable { tool: call.name.clone(), why }, session, now);
            }
        };
        if let Some(command) = own::command(&call.name, &args, session) {
            return self.command(call, command, session, now);
        }
        if let Some(page) = pages::read(&call.name, &args, session, self.settings.result_limit()) {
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

    fn end(&mut self, work: Work, ending: Ending, session: &mut Session, now: Time) {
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
        let for_model = || ending.for_model(self.settings.result_limit());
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

/// What the host does next with no model. `Some(None)` means that the run has just stopped.
fn own_task(session: &mut Session, now: Time) -> Option<Option<Task>> {
    if session.open_steps().is_empty() && !session.plan()?.needs_model() {
        return Some(Some(Task::Finish { summary: String::new(), rechecked: Vec::new() }));
    }
    let step = session.scripted_step()?.to_owned();
    match session.next_exact_call(&step) {
        Ok(Some(exact)) => {
            let mut call =
                Call { tool: exact.tool.clone(), args: exact.args.clone(), row: exact.row.clone(), ..Call::default() };
            if !exact.rehearsed.is_empty() {
                call.context.changed = Some(Changed::of_patches(&exact.rehearsed));
            }
            Some(Some(Task::Exact { call, element: exact.element.clone(), step }))
        }
        Ok(None) => Some(Some(Task::Done { step, note: String::new() })),
        Err(refusal) => {
            if !session.ask_about_lost_call(&step, now) {
                session.agent(AgentCommand::Fail { reason: refusal.message }, now);
            }
            Some(None)
        }
    }
}
