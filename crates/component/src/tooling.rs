//! The `tooling` interface.

use std::cell::RefCell;

use countersign_core::{Call, Time};
use countersign_driver::Answer;
use countersign_driver::toolkit::{self, Progress, Toolkit};
use countersign_models::ToolSpec;

use crate::bindings::countersign::planner::types;
use crate::bindings::exports::countersign::planner::sessions::SessionBorrow;
use crate::bindings::exports::countersign::planner::tooling as wit;
use crate::convert::{self, Convert, records};
use crate::sessions::HeldSession;
use crate::{Component, now};

pub(crate) struct HeldToolkit(RefCell<Toolkit>);

records! {
    toolkit::Reply => wit::Reply { text refused ends_turn }
    toolkit::CritiquePrompt => wit::ReviewerPrompt { revision system message }
}

impl Convert<wit::Definition> for ToolSpec {
    fn convert(self) -> wit::Definition {
        wit::Definition { name: self.name, description: self.description, parameters: self.parameters.to_string() }
    }
}

fn progress(progress: Progress, now: Time) -> wit::Progress {
    match progress {
        Progress::Reply(reply) => wit::Progress::Reply(reply.convert()),
        Progress::AskPerson => wit::Progress::AskPerson,
        Progress::RunCheck(call) => wit::Progress::RunCheck(call.convert()),
        Progress::LookAtPage(time) => wit::Progress::LookAtPage(convert::milliseconds(now, time)),
    }
}

impl wit::Guest for Component {
    type Toolkit = HeldToolkit;

    fn guidance() -> String {
        toolkit::GUIDANCE.to_owned()
    }

    fn written_plan_guidance(session: SessionBorrow<'_>) -> String {
        toolkit::written_plan_guidance(&session.get::<HeldSession>().0.borrow())
    }

    fn mask_output(text: String) -> String {
        countersign_core::mask_output(&text)
    }

    fn pinned(session: SessionBorrow<'_>) -> String {
        toolkit::pinned(&session.get::<HeldSession>().0.borrow(), now())
    }

    fn status(session: SessionBorrow<'_>) -> String {
        toolkit::status(&session.get::<HeldSession>().0.borrow(), now())
    }

    fn declined(session: SessionBorrow<'_>, call: u64) -> Option<String> {
        toolkit::declined(&session.get::<HeldSession>().0.borrow(), call, now())
    }

    fn critique_prompt(session: SessionBorrow<'_>) -> Result<wit::ReviewerPrompt, String> {
        toolkit::critique_prompt(&session.get::<HeldSession>().0.borrow(), now()).map(Convert::convert)
    }

    fn report_critique(
        session: SessionBorrow<'_>,
        revision: String,
        reply: String,
        cut_off: bool,
    ) -> Result<(), String> {
        let session = &mut session.get::<HeldSession>().0.borrow_mut();
        toolkit::report_critique(session, &revision, &reply, cut_off, now())
    }

    fn read_call(tool: String, args: String) -> types::Call {
        match toolkit::read_call(&tool, &args) {
            Ok(call) => call.convert(),
            Err(_) => types::Call { args, ..Call { tool, ..Call::default() }.convert() },
        }
    }
}

impl wit::GuestToolkit for HeldToolkit {
    fn new(zone: Option<String>) -> Self {
        Self(RefCell::new(Toolkit::new(zone)))
    }

    fn definitions(&self, tools: Vec<types::Tool>) -> Result<Vec<wit::Definition>, String> {
        self.0.borrow().definitions(&convert::catalogue(tools)?).map(Convert::convert)
    }

    fn tools(&self, session: SessionBorrow<'_>) -> Vec<wit::Definition> {
        self.0.borrow().tools(&session.get::<HeldSession>().0.borrow()).convert()
    }

    fn news(&self, session: SessionBorrow<'_>) -> String {
        self.0.borrow_mut().news(&session.get::<HeldSession>().0.borrow(), now())
    }

    fn start_conversation(&self) {
        self.0.borrow_mut().start_conversation();
    }

    fn offered(&self, session: SessionBorrow<'_>) -> Vec<wit::Definition> {
        self.0.borrow().offered(&session.get::<HeldSession>().0.borrow(), now()).convert()
    }

    fn carry_out(&self, session: SessionBorrow<'_>, tool: String, args: String) -> wit::Progress {
        let (session, now) = (&mut session.get::<HeldSession>().0.borrow_mut(), now());
        progress(self.0.borrow_mut().carry_out(session, &tool, &args, now), now)
    }

    fn propose_written(&self, session: SessionBorrow<'_>, text: String) -> wit::Progress {
        let (session, now) = (&mut session.get::<HeldSession>().0.borrow_mut(), now());
        progress(self.0.borrow_mut().propose_written(session, &text, now), now)
    }

    fn go_on(&self, session: SessionBorrow<'_>, answer: wit::Answer) -> wit::Progress {
        let answer = match answer {
            wit::Answer::Person => None,
            wit::Answer::Ran(ran) => {
                Some(Answer::Ran { outcome: ran.outcome.convert(), output: ran.output, file: None })
            }
            wit::Answer::Page(page) => Some(Answer::Page { url: page.url, text: page.text }),
            wit::Answer::Unobservable(why) => Some(Answer::Unobservable(why)),
        };
        let (session, now) = (&mut session.get::<HeldSession>().0.borrow_mut(), now());
        progress(self.0.borrow_mut().go_on(session, answer, now), now)
    }
}
