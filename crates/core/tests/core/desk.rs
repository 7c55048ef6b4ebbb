//! A session with its host, clock and person, played from lines of `command => expected answer`.

use std::collections::BTreeMap;

use countersign_core::observed::{Changed, ChangedFile};
use countersign_core::plan::Plan;
use countersign_core::review::{Card, Phrasebook, View};
use countersign_core::{
    AgentCommand, Call, Catalogue, Decision, Environment, HumanCommand, Observation, Opening, Outcome, Refusal,
    Restart, Session, Time, json,
};
use serde::Serialize;

/// 2027-01-15T08:00:00Z.
pub(crate) const START: Time = Time(1_800_000_000_000);

const MORE_TOOLS: &str = r#"
    {"name": "delete_files", "parameters": {"properties": {"paths": {"type": "array"}, "backup": {"type": "string"}},
     "required": ["paths"]}, "roles": {"paths": "path", "backup": "path"}},
    {"name": "terminal", "roles": {"line": "shell"}, "free": ["why"]}"#;

#[derive(Clone)]
pub(crate) struct Desk {
    pub(crate) session: Session,
    pub(crate) now: Time,
    /// The digests that the person's approval brings.
    pub(crate) files: BTreeMap<String, String>,
    stored: Vec<String>,
    begun: Vec<u64>,
}

pub(crate) fn tools() -> Catalogue {
    let general = include_str!("../cases/tools.json").trim_end().trim_end_matches(']');
    Catalogue::from_json(&format!("{general}, {MORE_TOOLS}]")).unwrap()
}

pub(crate) fn host() -> Environment {
    let (workspace, model) = (Some("/project".to_owned()), Some("small".to_owned()));
    Environment { tools: tools(), workspace, model, protected: vec!["/data/store".to_owned()], ..Default::default() }
}

/// A plan from its members other than the title.
pub(crate) fn plan(members: &str) -> Plan {
    Plan::from_json(&format!(r#"{{"title": "Errand", {members}}}"#)).unwrap()
}

/// The members of a plan on shop.example whose one step has these grants.
pub(crate) fn granting(grants: &str) -> String {
    format!(r#""sites": ["shop.example"], "steps": [{{"id": "1", "action": "Act", "allow": [{grants}]}}]"#)
}

/// Reads `tool {args} @ {context} # row`, where all but the tool may be left out.
pub(crate) fn call(text: &str) -> Call {
    let (text, row) = text
        .rsplit_once("} # ")
        .map_or((text.to_owned(), None), |(call, row)| (format!("{call}}}"), Some(row.to_owned())));
    let (text, context) = text.split_once(" @ ").unwrap_or((&text, ""));
    let (tool, args) = text.split_once(' ').unwrap_or((text, ""));
    let [args, context] = [args, context].map(|part| Call::object_from_json("a part", part).unwrap());
    Call { tool: tool.to_owned(), args, context: Box::new(context.into()), row, reaches: Vec::new() }
}

pub(crate) fn command(line: &str) -> Call {
    let args = [("command".to_owned(), line.replace("\\n", "\n").into())].into_iter().collect();
    Call { tool: "bash".to_owned(), args, ..Call::default() }
}

/// A name that ends in `!` is of a file that git ignores.
pub(crate) fn changed(files: &str) -> Changed {
    let file = |name: &str| ChangedFile {
        path: name.trim_end_matches('!').to_owned(),
        ignored: name.ends_with('!'),
        ..ChangedFile::default()
    };
    Changed { id: "held".to_owned(), files: files.split(' ').map(file).collect(), ..Changed::default() }
}

/// The name that a value has in JSON.
pub(crate) fn name(value: impl Serialize) -> String {
    serde_json::to_value(value).unwrap().as_str().unwrap().to_owned()
}

impl Desk {
    pub(crate) fn start(environment: Environment, request: &str, page: Option<&str>) -> Self {
        let opening =
            Opening { id: "s1".into(), request: request.into(), page: page.map(Into::into), ..Default::default() };
        Self::of(Session::start(opening, environment, START))
    }

    pub(crate) fn of(session: Session) -> Self {
        Self { session, now: START, files: BTreeMap::new(), stored: Vec::new(), begun: Vec::new() }
    }

    pub(crate) fn planning() -> Self {
        Self::start(host(), "Run an errand", Some("https://shop.example/cart"))
    }

    pub(crate) fn proposed(members: &str) -> Self {
        let mut desk = Self::planning();
        desk.play(&format!("propose {} => allow recorded", members.replace('\n', " ")));
        desk
    }

    pub(crate) fn running(members: &str) -> Self {
        let mut desk = Self::proposed(members);
        desk.play("approve => ok");
        desk
    }

    pub(crate) fn granted(grants: &str) -> Self {
        Self::running(&granting(grants))
    }

    pub(crate) fn change_host(&mut self, change: &dyn Fn(&mut Environment)) -> &mut Self {
        let mut environment = self.session.environment().clone();
        change(&mut environment);
        self.session.set_environment(environment, self.now);
        self
    }

    pub(crate) fn view(&self) -> View {
        self.session.view(&Phrasebook::default(), self.now)
    }

    pub(crate) fn card(&self) -> Card {
        self.view().card.unwrap()
    }

    pub(crate) fn journal(&mut self) -> Vec<String> {
        self.stored.extend(self.session.take_entries());
        self.stored.clone()
    }

    /// An expected answer without `: ` leaves the message unchecked.
    #[track_caller]
    pub(crate) fn play(&mut self, script: &str) -> &mut Self {
        for line in script.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let (command, expected) = line.rsplit_once(" => ").unwrap_or((line, "ok"));
            let answer = self.answer(command);
            let short = answer.split(": ").next().unwrap();
            assert!(expected == short || expected == answer, "{line}\n   found: {answer}");
        }
        self
    }

    /// Anything that is not a command is a call, which succeeds if it is allowed.
    pub(crate) fn answer(&mut self, command: &str) -> String {
        let (word, rest) = command.split_once(' ').unwrap_or((command, ""));
        if let Some(command) = agent_command(word, rest) {
            return decided(&self.session.agent(command, self.now));
        }
        if let Some(command) = self.human_command(word, rest) {
            return settled(self.session.human(command, self.now));
        }
        if let Some(observation) = self.observation(word, rest) {
            return settled(self.session.observe(observation, self.now));
        }
        match word {
            "phase" => name(self.session.phase(self.now)),
            "wait" => {
                self.now = self.now.plus_seconds(rest.parse().unwrap());
                "ok".to_owned()
            }
            "at" => {
                self.now = Time::parse(rest).unwrap();
                "ok".to_owned()
            }
            "due" => {
                self.session.start_due_run(self.now);
                name(self.session.phase(self.now))
            }
            "hand-over" => settled(self.session.hand_over(rest, self.now)),
            "restart" => self.restart(rest),
            "check" => {
                let begun = self.session.begin_check(rest, self.now).map(|(_, decision)| decision);
                self.follow(begun, Some(Outcome::Succeeded))
            }
            "exact" => {
                let (step, text) = rest.split_once(' ').unwrap();
                let begun = self.session.begin_exact_call(step, &call(text), self.now);
                self.follow(begun, None)
            }
            "run" => self.run_command(rest),
            "begin" => self.make(rest, None),
            "failing" => self.make(rest, Some(Outcome::Failed)),
            _ => self.make(command, Some(Outcome::Succeeded)),
        }
    }

    fn human_command(&self, word: &str, rest: &str) -> Option<HumanCommand> {
        let (by, text) = ("Ada".to_owned(), rest.to_owned());
        let question = || rest.parse().unwrap_or_else(|_| self.view().waiting.map_or(0, |waiting| waiting.question));
        Some(match word {
            "approve" => {
                let shown = || self.view().card.map(|card| card.revision).unwrap_or_default();
                let revision = rest.parse().map_or_else(|_| shown(), |at| self.session.plan_at(at).unwrap().revision());
                HumanCommand::Approve { revision, by, files: self.files.clone() }
            }
            "approve-later" => HumanCommand::ApproveForLaterRuns {
                revision: self.card().revision,
                by,
                files: self.files.clone(),
                edits: Vec::new(),
            },
            "rule" => HumanCommand::ApproveByRule,
            "edit" => HumanCommand::Edit { plan: plan(rest).into(), notes: Vec::new() },
            "feedback" => HumanCommand::AskForChanges { feedback: text },
            "answer" => HumanCommand::Answer { answers: serde_json::from_str(rest).unwrap() },
            "reject" => HumanCommand::Reject { feedback: text },
            "cancel" => HumanCommand::Cancel,
            "pause" => HumanCommand::Pause,
            "resume" => HumanCommand::Resume { by },
            "review" => HumanCommand::ReviewAgain,
            "run-now" => HumanCommand::RunNow { by },
            "stop-run" => HumanCommand::StopRun,
            "retry" => HumanCommand::Retry { by },
            "allow" => HumanCommand::Allow { question: question(), by },
            "decline" => HumanCommand::Decline { question: question() },
            "confirm" => HumanCommand::ConfirmStep { step: text, by },
            _ => return None,
        })
    }

    fn observation(&self, word: &str, rest: &str) -> Option<Observation> {
        let mut parts = rest.splitn(3, ' ').map(str::to_owned);
        let mut next = || parts.next().unwrap_or_default();
        Some(match word {
            // Begun calls are counted from 1.
            "end" => {
                let call = self.begun.get(next().parse::<usize>().unwrap() - 1).copied().unwrap_or_default();
                Observation::Outcome { call, outcome: json::decode(next().into()).unwrap(), output: next() }
            }
            "page" => Observation::Page { step: next(), url: next(), text: next() },
            "relied" => Observation::FileRead { path: next(), digest: next() },
            "interrupt" => Observation::Interrupted { why: rest.to_owned() },
            _ => return None,
        })
    }

    fn restart(&mut self, how: &str) -> String {
        let restart = match how {
            "worker" => Restart::Worker,
            "process" => Restart::Process,
            _ => Restart::Inspect,
        };
        let (lines, environment) = (self.journal(), self.session.environment().clone());
        self.session = Session::open(&lines, Some(self.session.head()), environment, restart, self.now).unwrap();
        name(self.session.phase(self.now))
    }

    /// Reads `line -> files`. With files, the answer is the one for applying them.
    fn run_command(&mut self, text: &str) -> String {
        let (line, files) = text.split_once(" -> ").unwrap_or((text, ""));
        let started = self.session.agent(AgentCommand::Call(command(line)), self.now);
        let mut answer = decided(&started);
        if let Some(id) = started.id.filter(|_| started.is_allowed() && !files.is_empty()) {
            let applying = self.session.call_for_changes(id, changed(files));
            let decision = self.session.agent(AgentCommand::Call(applying), self.now);
            answer = self.follow(Ok(decision), Some(Outcome::Succeeded));
        }
        self.follow(Ok(started), Some(Outcome::Succeeded));
        answer
    }

    fn make(&mut self, text: &str, outcome: Option<Outcome>) -> String {
        let decision = self.session.agent(AgentCommand::Call(call(text)), self.now);
        self.follow(Ok(decision), outcome)
    }

    fn follow(&mut self, begun: Result<Decision, Refusal>, outcome: Option<Outcome>) -> String {
        let Ok(decision) = begun else { return settled(begun.map(drop)) };
        match (decision.id.filter(|_| decision.is_allowed()), outcome) {
            (Some(call), Some(outcome)) => {
                self.session.observe(Observation::Outcome { call, outcome, output: name(outcome) }, self.now).unwrap();
            }
            (id, _) => self.begun.extend(id),
        }
        decided(&decision)
    }
}

fn agent_command(word: &str, rest: &str) -> Option<AgentCommand> {
    let text = rest.to_owned();
    Some(match word {
        "propose" => AgentCommand::Propose(plan(rest).into()),
        "ask" => AgentCommand::Ask(serde_json::from_str(rest).unwrap()),
        "reply" => AgentCommand::Reply(text),
        "unreadable" => AgentCommand::Unreadable { tool: "pay".to_owned(), why: text },
        "done" => AgentCommand::Done { step: text, note: "I did it".to_owned() },
        "reopen" => AgentCommand::Reopen { step: text },
        "amend" => AgentCommand::Amend { call: rest.parse().ok(), reason: text },
        "replan" => AgentCommand::Replan { reason: text },
        "finish" => AgentCommand::Finish { summary: text },
        "fail" => AgentCommand::Fail { reason: text },
        "note" => {
            rest.split_once('=').map(|(name, value)| AgentCommand::Note { name: name.into(), value: value.into() })?
        }
        "rows" => AgentCommand::UpdateRows(serde_json::from_str(rest).unwrap()),
        "suspend" => AgentCommand::Suspend,
        "met" => AgentCommand::ConditionMet,
        _ => return None,
    })
}

fn decided(decision: &Decision) -> String {
    format!("{} {}: {}", name(decision.verdict), name(decision.reason), decision.message)
}

fn settled(result: Result<(), Refusal>) -> String {
    result.map_or_else(|refusal| format!("{}: {refusal}", name(refusal.reason)), |()| "ok".to_owned())
}
