//! The driver, with a scripted model and a host that only takes notes.
#![allow(clippy::indexing_slicing, clippy::panic, clippy::unwrap_used)]

mod between_runs;
mod commands;
mod custom_tools;
mod executing;
mod known_models;
mod long_runs;
mod looking;
mod planning;
mod remembering;
mod repeating;
mod scheduling;
mod secrets;
mod services;
mod warehouse;

use std::collections::VecDeque;

use countersign_core::review::View;
use countersign_core::{Call, Catalogue, Environment, HumanCommand, Opening, Outcome, Session, Time};
use countersign_driver::{Action, Answer, Driver, Settings};
use countersign_models::{Model, Response};
use serde_json::{Value, json};

const PAGE: &str = "https://shop.example/basket";

struct Bench {
    session: Session,
    driver: Driver,
    settings: Settings,
    now: Time,
    /// The model's messages to come, or for an error the whole body.
    script: VecDeque<Value>,
    requests: Vec<Value>,
    ran: Vec<Call>,
    /// With this, the script is spoken as one service would.
    stand_in: Option<services::StandIn>,
    /// What every read returns.
    page_text: String,
    /// With this, calls go to a site that has records and forms.
    site: Option<looking::Site>,
    /// With this, they go to one that has a list of several pages.
    warehouse: Option<warehouse::Warehouse>,
    /// The files that each command line changes, in a host with a sandbox.
    changes: Vec<(&'static str, &'static str)>,
}

fn says(reply: Value) -> Value {
    json!({"content": reply.to_string()})
}

fn calls(list: &[(&str, Value)]) -> Value {
    let call = |(name, args): &(&str, Value)| json!({"type": "function", "function": {"name": name, "arguments": args.to_string()}});
    json!({"tool_calls": list.iter().map(call).collect::<Vec<_>>()})
}

fn plain_answer(message: Value) -> (u16, String) {
    if message.get("error").is_some() {
        return (400, message.to_string());
    }
    let reason = message.get("finish_reason").cloned().unwrap_or("stop".into());
    (200, json!({"choices": [{"message": message, "finish_reason": reason}]}).to_string())
}

impl Bench {
    fn new(change: impl FnOnce(&mut Settings, &mut Environment)) -> Self {
        let model =
            Model { url: "http://127.0.0.1:1/v1".into(), name: "doer".into(), key: "hush".into(), ..Model::default() };
        let mut settings = Settings { model: Some(model), zone: "Asia/Tokyo".into(), ..Settings::default() };
        let tools = Catalogue::from_json(include_str!("../../../../extension/tools.json")).unwrap();
        let mut environment = Environment { tools, ..Environment::default() };
        change(&mut settings, &mut environment);
        let now = Time::parse("2027-05-03T01:00:00Z").unwrap();
        let opening = Opening {
            id: "s".into(),
            request: "Empty my basket".into(),
            page: Some(PAGE.into()),
            ..Default::default()
        };
        let (session, driver) = (Session::start(opening, environment, now), Driver::new(settings.clone()));
        Self {
            session,
            driver,
            settings,
            now,
            script: VecDeque::new(),
            requests: Vec::new(),
            ran: Vec::new(),
            page_text: String::new(),
            stand_in: None,
            site: None,
            warehouse: None,
            changes: Vec::new(),
        }
    }

    fn plain() -> Self {
        Self::new(|_, _| {})
    }

    /// Runs until the person is needed or the session is over, which must use up the script.
    fn play(&mut self, script: impl IntoIterator<Item = Value>) -> View {
        self.script.extend(script);
        while !matches!(self.step(), Action::AskPerson | Action::Finished) {}
        assert_eq!(self.script, [] as [Value; 0]);
        self.session.view(&Default::default(), self.now)
    }

    /// Does one action. A `ref` is its control's name, and "Remove" controls are destructive.
    fn step(&mut self) -> Action {
        let action = self.driver.next(&mut self.session, self.now);
        let from_site = self.site.as_mut().and_then(|site| site.answer(&action));
        let from_site = from_site.or_else(|| self.warehouse.as_mut()?.answer(&action));
        let answers = match action.clone() {
            _ if from_site.is_some() => from_site.into_iter().collect(),
            Action::CallModel(request) => {
                self.requests.push(serde_json::from_str(&request.body).unwrap());
                let mut next = || self.script.pop_front().unwrap();
                let (status, body) = match self.stand_in {
                    Some(stand_in) => (200, stand_in(&request, self.requests.last().unwrap(), &mut next)),
                    None => plain_answer(next()),
                };
                let parts =
                    [Response::Head { status, retry_after: None }, Response::Chunk(body.into_bytes()), Response::End];
                parts.map(Answer::Model).into()
            }
            Action::Observe { call, .. } if self.session.environment().workspace.is_some() => {
                vec![Answer::Observed { context: Box::default(), args: call.args }]
            }
            Action::RunTool { call, .. }
                if self.session.last_call().and_then(|id| self.session.permission_for(id)).is_some() =>
            {
                vec![self.run_command(call)]
            }
            Action::Observe { call, element } => {
                let control = element
                    .as_ref()
                    .map(|element| element.name.as_str())
                    .or(call.args.get("ref").and_then(Value::as_str));
                let effect = control.filter(|name| name.starts_with("Remove")).map(|_| "destructive");
                let context = json!({"url": PAGE, "control": control, "role": "button", "effect": effect});
                vec![Answer::Observed { context: serde_json::from_value(context).unwrap(), args: call.args }]
            }
            Action::RunTool { call, .. } => {
                self.ran.push(call);
                vec![Answer::Ran { outcome: Outcome::Succeeded, output: self.page_text.clone(), file: None }]
            }
            Action::LookAtPage => vec![Answer::Page { url: PAGE.into(), text: self.page_text.clone() }],
            Action::WakeAt(time) => {
                self.now = time;
                Vec::new()
            }
            Action::AskPerson | Action::Finished => Vec::new(),
        };
        answers.into_iter().for_each(|answer| self.driver.answer(&mut self.session, answer, self.now));
        action
    }

    fn person(&mut self, command: HumanCommand) {
        self.session.human(command, self.now).unwrap();
    }

    fn approve(&mut self) {
        let revision = self.session.view(&Default::default(), self.now).card.unwrap().revision;
        self.person(HumanCommand::Approve { revision, by: "Ada".into(), files: Default::default() });
    }

    fn clicked(&self) -> Vec<&str> {
        self.ran
            .iter()
            .filter(|call| call.tool == "click")
            .map(|call| call.context.control.as_deref().unwrap())
            .collect()
    }

    /// The text of each message in the latest request.
    fn sent(&self) -> Vec<&str> {
        let messages = self.requests.last().unwrap()["messages"].as_array().unwrap();
        messages.iter().map(|message| message["content"].as_str().unwrap_or_default()).collect()
    }
}
