//! Puts together one request to the executing model, within the room that it has.

use countersign_core::Session;
use countersign_core::review::Agenda;
use countersign_models::{Message, Prompt};

use super::progress::RunProgress;
use super::{Executor, prompt, repeating};
use crate::{Settings, Start, briefing, data};

const COMPACTED_START_CHARACTERS: usize = 2_000;

impl Executor {
    pub(super) fn executing_prompt(&mut self, settings: &Settings, session: &Session, agenda: &Agenda) -> Prompt {
        let (compact, window) = (settings.compact, settings.window_bytes());
        let mut prompt = Prompt {
            system: prompt::system(session, agenda, settings),
            picture: self.picture.take(),
            tools: prompt::tools(session, agenda, compact),
            max_tokens: (if compact { 1_000 } else { 8_000 }).min(settings.window.map_or(u32::MAX, |all| all / 8)),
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
            if !before.is_empty() {
                self.memory.conversation.push(Message::User(before));
            }
        }
        if let Some(account) = self.repeating.take_account(settings.result_limit()) {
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
}
