//! The `driving` interface.

use std::cell::{Cell, RefCell};

use countersign_core::observed::{Changed, Context};
use countersign_core::{Call, Permission, Time, plan};
use countersign_driver::{Action, Answer, Driver, Settings, SideTask, Start};
use countersign_models::{Api, HttpRequest, Model, Response};
use serde_json::Value;

use crate::bindings::countersign::planner::actions::Acted;
use crate::bindings::exports::countersign::planner::driving as wit;
use crate::bindings::exports::countersign::planner::sessions::SessionBorrow;
use crate::convert::{self, Convert, enums, records};
use crate::sessions::HeldSession;
use crate::{Component, actions, now};

pub(crate) struct HeldDriver {
    pub(crate) driver: RefCell<Driver>,
    /// These are the parts of the last action that WIT's `action` does not hold.
    may_send: Cell<bool>,
    element_records: RefCell<Vec<String>>,
    permission: RefCell<Option<Permission>>,
    changes: RefCell<Option<Changed>>,
}

enums! {
    wit::Errand => SideTask { TryAgain Critique Scope };
    wit::Start => Start { Kept Compacted Fresh };
}

records! {
    wit::Model => Model { api url name key }
    HttpRequest => wit::HttpRequest { method url headers body timeout_seconds }
    plan::Element => wit::Element { role name }
}

impl Convert<Api> for wit::Api {
    fn convert(self) -> Api {
        match self {
            Self::Openai => Api::OpenAi,
            Self::Anthropic => Api::Anthropic,
        }
    }
}

impl Convert<Answer> for wit::Answer {
    fn convert(self) -> Answer {
        match self {
            Self::Model(wit::Response::Head(head)) => {
                Answer::Model(Response::Head { status: head.status, retry_after: head.retry_after })
            }
            Self::Model(wit::Response::Chunk(bytes)) => Answer::Model(Response::Chunk(bytes)),
            Self::Model(wit::Response::End) => Answer::Model(Response::End),
            Self::Model(wit::Response::Unreachable(why)) => Answer::Model(Response::Unreachable(why)),
            Self::Model(wit::Response::TimedOut) => Answer::Model(Response::TimedOut),
            Self::Observed(seen) => observed(&seen.args, convert::context(seen.context)),
            Self::Unobservable(why) => Answer::Unobservable(why),
            Self::Ran(ran) => Answer::Ran { outcome: ran.outcome.convert(), output: ran.output, file: ran.file },
            Self::Page(page) => Answer::Page { url: page.url, text: page.text },
        }
    }
}

fn observed(args: &str, context: Result<Context, String>) -> Answer {
    convert::arguments(args)
        .and_then(|args| Ok(Answer::Observed { args, context: context?.into() }))
        .unwrap_or_else(Answer::Unobservable)
}

fn action(action: Action, now: Time) -> wit::Action {
    match action {
        Action::CallModel(request) => wit::Action::CallModel(request.convert()),
        Action::Observe { call, element } => wit::Action::Observe(wit::Sighting {
            tool: call.tool,
            args: Value::from(call.args).to_string(),
            element: element.convert(),
        }),
        Action::RunTool { call, .. } => wit::Action::RunTool(call.convert()),
        Action::LookAtPage => wit::Action::LookAtPage,
        Action::WakeAt(time) => wit::Action::Sleep(convert::milliseconds(now, time)),
        Action::AskPerson => wit::Action::AskPerson,
        Action::Finished => wit::Action::Finished,
    }
}

fn settings(given: wit::Settings) -> Result<Settings, String> {
    let look = |(tool, args): (String, String)| Ok(Call { tool, args: convert::arguments(&args)?, ..Call::default() });
    let brief =
        given.brief.map(|bytes| countersign_formats::read_brief(&bytes).map_err(|error| format!("the brief: {error}")));
    Ok(Settings {
        model: given.model.convert(),
        planner: given.planner.convert(),
        reviewer: given.reviewer.convert(),
        zone: given.zone,
        compact: given.compact,
        first_looks: given.first_looks.into_iter().map(look).collect::<Result<_, String>>()?,
        brief: brief.transpose()?.map(|brief| brief.text),
        window: given.window,
        ..Settings::default()
    })
}

impl wit::Guest for Component {
    type Driver = HeldDriver;

    fn presets() -> Vec<wit::Preset> {
        let preset = |preset: &countersign_models::Preset| wit::Preset {
            id: preset.id.to_owned(),
            label: preset.label.to_owned(),
            api: if preset.api == Api::Anthropic { wit::Api::Anthropic } else { wit::Api::Openai },
            url: preset.url.to_owned(),
            key_variable: preset.key_variable.to_owned(),
        };
        countersign_models::presets().iter().map(preset).collect()
    }
}

impl HeldDriver {
    fn give(&self, session: &SessionBorrow<'_>, answer: Answer) {
        self.driver.borrow_mut().answer(&mut session.get::<HeldSession>().0.borrow_mut(), answer, now());
    }
}

impl wit::GuestDriver for HeldDriver {
    fn create(
        given: wit::Settings,
        session: SessionBorrow<'_>,
        snapshot: Option<String>,
    ) -> Result<wit::Driver, String> {
        let driver = match snapshot {
            Some(snapshot) => Driver::restore(settings(given)?, &snapshot, &session.get::<HeldSession>().0.borrow()),
            None => Driver::new(settings(given)?),
        };
        Ok(wit::Driver::new(Self {
            driver: RefCell::new(driver),
            may_send: Cell::default(),
            element_records: RefCell::default(),
            permission: RefCell::default(),
            changes: RefCell::default(),
        }))
    }

    fn next(&self, session: SessionBorrow<'_>) -> wit::Action {
        let now = now();
        let next = self.driver.borrow_mut().next(&mut session.get::<HeldSession>().0.borrow_mut(), now);
        self.may_send.set(matches!(next, Action::RunTool { may_send: true, .. }));
        self.element_records.replace(match &next {
            Action::Observe { element: Some(element), .. } => element.record.clone(),
            _ => Vec::new(),
        });
        let session = session.get::<HeldSession>().0.borrow();
        let call = if let Action::RunTool { call, .. } = &next { Some(call) } else { None };
        self.permission.replace(call.and(session.last_call()).and_then(|id| session.permission_for(id)));
        self.changes.replace(call.and_then(|call| call.context.changed.clone()));
        action(next, now)
    }

    fn answer(&self, session: SessionBorrow<'_>, answer: wit::Answer) {
        self.give(&session, answer.convert());
    }

    fn element_records(&self) -> Vec<String> {
        self.element_records.borrow().clone()
    }

    fn answer_observed(&self, session: SessionBorrow<'_>, args: String, context: String) {
        self.give(&session, observed(&args, actions::context(&context)));
    }

    fn may_send(&self) -> bool {
        self.may_send.get()
    }

    fn answer_acted(&self, session: SessionBorrow<'_>, acted: Acted) -> Result<(), String> {
        let (outcome, output) = (acted.outcome.convert(), acted.output);
        let answer = match acted.traffic {
            Some(text) => Answer::Acted { outcome, output, traffic: actions::traffic(&text)? },
            None => Answer::Ran { outcome, output, file: None },
        };
        self.give(&session, answer);
        Ok(())
    }

    fn permission(&self) -> Option<wit::Permission> {
        self.permission.borrow().clone().convert()
    }

    fn changes_to_apply(&self) -> Option<wit::Changed> {
        self.changes.borrow().clone().convert()
    }

    fn answer_command(&self, session: SessionBorrow<'_>, ended: wit::CommandResult) {
        let (outcome, changed) = (ended.outcome.convert(), ended.changed.convert());
        self.give(&session, Answer::Command { outcome, output: ended.output, changed });
    }

    fn take_words(&self) -> String {
        self.driver.borrow_mut().take_words()
    }

    fn set_instructions(&self, instructions: Vec<(String, String)>) {
        self.driver.borrow_mut().set_instructions(instructions);
    }

    fn start_errand(&self, session: SessionBorrow<'_>, errand: wit::Errand) -> Result<(), String> {
        self.driver.borrow_mut().start(errand.convert(), &session.get::<HeldSession>().0.borrow())
    }

    fn set_start(&self, start: wit::Start) {
        self.driver.borrow_mut().set_start(start.convert());
    }

    fn set_settings(&self, given: wit::Settings) -> Result<(), String> {
        let mut driver = self.driver.borrow_mut();
        let instructions = driver.instructions().to_vec();
        driver.set_settings(Settings { instructions, ..settings(given)? });
        Ok(())
    }

    fn awaits_model(&self) -> bool {
        self.driver.borrow().is_busy()
    }

    fn notice(&self) -> Option<String> {
        self.driver.borrow().notice().map(str::to_owned)
    }

    fn take_known_models(&self) -> Option<String> {
        self.driver.borrow_mut().take_known_models()
    }

    fn set_known_models(&self, stored: String) {
        self.driver.borrow_mut().set_known_models(&stored);
    }

    fn trouble(&self) -> Option<String> {
        self.driver.borrow().last_error().map(str::to_owned)
    }

    fn is_plan_only(&self) -> bool {
        self.driver.borrow().is_plan_only()
    }

    fn snapshot(&self, session: SessionBorrow<'_>) -> String {
        self.driver.borrow().snapshot(&session.get::<HeldSession>().0.borrow())
    }
}
