//! A small agent with its own loop, held to its plan by Countersign. See docs/hosts.md.

use std::fs::{self, File};
use std::io::Write as _;
use std::path::PathBuf;

use anyhow::{Context as _, Error, Result, bail};
use countersign_host::controls::WaitsFor;
use countersign_host::review::Phase;
use countersign_host::sessions::{Environment, Opening};
use countersign_host::tooling::{Answer, Definition, Progress};
use countersign_host::types::{Call, Outcome, Verdict};
use countersign_host::{Countersign, Session, Toolkit};
use serde_json::{Value, json};

const PERSON: &str = "the user";
const MAX_TURNS: usize = 50;

struct Host {
    gate: Countersign,
    session: Session,
    toolkit: Toolkit,
    /// Countersign's own tools.
    own: Vec<Definition>,
    folder: PathBuf,
    journal: File,
}

fn main() -> Result<()> {
    let Ok([url, model, folder, request]) = <[String; 4]>::try_from(std::env::args().skip(1).collect::<Vec<_>>())
    else {
        bail!("usage: agent MODEL_URL MODEL NEW_FOLDER REQUEST");
    };
    let mut host = Host::start(&model, folder.into(), &request)?;
    let mut messages = vec![json!({"role": "user", "content": request})];
    for _ in 0..MAX_TURNS {
        host.add_news(&mut messages)?;
        let message = host.ask_model(&url, &model, &messages)?;
        let calls = message.get("tool_calls").and_then(Value::as_array).cloned().unwrap_or_default();
        if calls.is_empty() {
            // A model's words could hold control characters, so they are printed quoted.
            println!("{:?}", message.get("content").and_then(Value::as_str).unwrap_or_default());
            return Ok(());
        }
        messages.push(message);
        for call in calls {
            let text = |place| call.pointer(place).and_then(Value::as_str).unwrap_or_default();
            let result = host.handle(text("/function/name"), text("/function/arguments"))?;
            messages.push(json!({"role": "tool", "tool_call_id": text("/id"), "content": result}));
        }
        let view = host.gate.view(host.session)?;
        if host.gate.waits_for(host.session)? != WaitsFor::Agent {
            println!("{}. {}", countersign_host::case_name(view.phase), view.message);
            return Ok(());
        }
    }
    bail!("the model was stopped after {MAX_TURNS} turns")
}

impl Host {
    fn start(model: &str, folder: PathBuf, request: &str) -> Result<Self> {
        let component = fs::read("dist/countersign.wasm").context("run ./dev build, then this from the top folder")?;
        let mut gate = Countersign::load(&component, Some("dist/compiled".as_ref()))?;
        let tools = gate.read_tools(&fs::read("examples/hosts/tools.json")?)?.map_err(Error::msg)?;
        // With no time zone, the model cannot propose a schedule.
        let toolkit = gate.create_toolkit(None)?;
        let own = gate.definitions(toolkit, &tools)?.map_err(Error::msg)?;
        let environment = Environment { model: Some(model.to_owned()), ..Environment::with_tools(tools) };
        let session = gate.start(&Opening::of(request), &environment)?.map_err(Error::msg)?;
        fs::create_dir(&folder).with_context(|| format!("cannot make the new folder {}", folder.display()))?;
        let journal = File::create_new(folder.join("journal.jsonl"))?;
        let mut host = Self { gate, session, toolkit, own, folder, journal };
        host.store().map(|()| host)
    }

    /// Nothing that was sent is ever changed, so that the model's server can reuse its work on it.
    fn add_news(&mut self, messages: &mut [Value]) -> Result<()> {
        let news = self.gate.news_for_model(self.toolkit, self.session)?;
        if let Some(Value::String(unsent)) = messages.last_mut().and_then(|last| last.get_mut("content"))
            && !news.is_empty()
        {
            *unsent += &format!("\n\n{news}");
        }
        Ok(())
    }

    fn ask_model(&mut self, url: &str, model: &str, messages: &[Value]) -> Result<Value> {
        let system = self.gate.guidance()?;
        let messages = [&[json!({"role": "system", "content": system})], messages].concat();
        let mut tools = Vec::new();
        for Definition { name, description, parameters } in self.gate.tools(self.toolkit, self.session)? {
            let parameters: Value = serde_json::from_str(&parameters)?;
            let function = json!({"name": name, "description": description, "parameters": parameters});
            tools.push(json!({"type": "function", "function": function}));
        }
        let body = ureq::post(format!("{url}/chat/completions"))
            .content_type("application/json")
            .send(json!({"model": model, "messages": messages, "tools": tools}).to_string())
            .and_then(|mut response| response.body_mut().read_to_string())
            .with_context(|| format!("no answer from the model at {url}"))?;
        let reply: Value = serde_json::from_str(&body)?;
        reply.pointer("/choices/0/message").cloned().context("the model's reply has no message")
    }

    /// Gives the text for the model.
    fn handle(&mut self, tool: &str, args: &str) -> Result<String> {
        if self.own.iter().any(|own| own.name == tool) {
            return self.carry_out(tool, args);
        }
        let call = self.gate.read_call(tool, args)?;
        let mut decision = self.gate.call_tool(self.session, &call);
        if let (Verdict::Ask, Some(id)) = (decision.verdict, decision.id) {
            self.ask_person()?;
            if let Some(text) = self.gate.declined(self.session, id)? {
                return Ok(text);
            }
            decision = self.gate.call_tool(self.session, &call);
        }
        self.store()?;
        let (Verdict::Allow, Some(id)) = (decision.verdict, decision.id) else {
            println!("Refused: {tool:?}");
            return Ok(format!("Refused: {}", decision.message));
        };
        let (outcome, output) = match self.run(&call) {
            Ok(output) => (Outcome::Succeeded, output),
            Err(error) => (Outcome::Failed, error.to_string()),
        };
        self.gate.report_outcome(self.session, id, outcome, &output)??;
        self.store().map(|()| output)
    }

    fn carry_out(&mut self, tool: &str, args: &str) -> Result<String> {
        let mut progress = self.gate.carry_out(self.toolkit, self.session, tool, args)?;
        loop {
            self.store()?;
            let answer = match progress {
                Progress::Reply(reply) => return Ok(reply.text),
                Progress::AskPerson => self.ask_person().map(|()| Answer::Person)?,
                Progress::RunCheck(_) | Progress::LookAtPage(_) => {
                    Answer::Unobservable("This host has no shell and no page.".to_owned())
                }
            };
            progress = self.gate.go_on(self.toolkit, self.session, &answer)?;
        }
    }

    /// The only code that speaks for the person. The end of input answers nothing.
    fn ask_person(&mut self) -> Result<()> {
        self.store()?;
        let (gate, session) = (&mut self.gate, self.session);
        let view = gate.view(session)?;
        print!("{}", gate.review_text(session)?);
        let settled = if let Some(waiting) = view.waiting {
            match read_line("Allow? [y/n]").as_deref() {
                Some("y") => gate.allow(session, waiting.question, PERSON)?,
                Some(_) => gate.decline(session, waiting.question)?,
                None => Ok(()),
            }
        } else if view.phase == Phase::Questions {
            let answers: Vec<_> = view.questions.iter().filter_map(|question| read_line(&question.text)).collect();
            gate.answer_questions(session, &answers)?
        } else {
            match (read_line("Approve? [y/n, or say what to change]").as_deref(), view.card) {
                (Some("y"), Some(card)) => gate.approve(session, &card.revision, PERSON, &[])?,
                (Some("n" | ""), _) => gate.reject(session, "")?,
                (Some(feedback), _) => gate.ask_for_changes(session, feedback)?,
                (None, _) => Ok(()),
            }
        };
        settled.unwrap_or_else(|refusal| println!("{}", refusal.message));
        self.store()
    }

    fn run(&self, call: &Call) -> std::io::Result<String> {
        if call.tool == "list_contacts" {
            return fs::read_to_string("examples/hosts/contacts.txt");
        }
        let mut outbox = File::options().create(true).append(true).open(self.folder.join("outbox.jsonl"))?;
        writeln!(outbox, "{}", call.args).map(|()| "Sent.".to_owned())
    }

    /// Nothing is done on the gate's word until that word is on the disk.
    fn store(&mut self) -> Result<()> {
        for entry in self.gate.take_entries(self.session)? {
            writeln!(self.journal, "{entry}")?;
        }
        Ok(self.journal.sync_data()?)
    }
}

fn read_line(question: &str) -> Option<String> {
    println!("{question}");
    std::io::stdin().lines().next()?.ok().map(|line| line.trim().to_owned())
}
