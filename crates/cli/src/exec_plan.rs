//! A readable copy of a plan under docs/exec-plans/, with ticks and a decision log. It is never read back.

use std::path::Path;

use anyhow::{Context, Error, Result, ensure};
use countersign_host::plans::Format;
use countersign_host::review::{Card, Phase, StepState, View};
use countersign_host::{Countersign, Session};
use serde_json::Value;

use crate::settings::Settings;
use crate::store::Record;
use crate::terminal::{inert, say};
use crate::{clock, tools};

const FOLDER: &str = "docs/exec-plans";
const NAME_WORDS: usize = 6;
const NOTICE: &str =
    "<!-- Countersign rewrites this copy from its journal. Editing it changes and approves nothing. -->";

pub(crate) struct ReadableCopy {
    is_kept: bool,
    /// The phase, the number of revisions and the steps' states, as last written.
    written: Option<(Phase, usize, Vec<StepState>)>,
}

impl ReadableCopy {
    pub(crate) fn new(settings: &Settings) -> Self {
        Self { is_kept: settings.readable_copy, written: None }
    }

    pub(crate) fn is_kept(&self) -> bool {
        self.is_kept
    }

    /// The journal in `folder` is the record, so a copy that cannot be written is only reported.
    pub(crate) fn update(&mut self, core: &mut Countersign, session: Session, view: &View, folder: &Path) {
        let Some(card) = view.card.as_ref().filter(|_| self.is_kept) else { return };
        let state = Some((view.phase, view.revisions.len(), card.steps.iter().map(|step| step.state).collect()));
        if std::mem::replace(&mut self.written, state) != self.written
            && let Err(error) = write(core, session, view, card, folder)
        {
            say(&format!("The readable copy in {FOLDER} is not kept up: {error:#}"));
            self.is_kept = false;
        }
    }
}

fn write(core: &mut Countersign, session: Session, view: &View, card: &Card, folder: &Path) -> Result<()> {
    let record = Record::read(folder)?;
    let path = format!("{FOLDER}/{}.md", name(view));
    ensure!(tools::resolve(&record.place.workspace, &path)? == path, "{path} goes through a link");
    let plan = core.plan(session, None)?.context("there is no plan")?;
    let draft = core.write_plan(plan, Format::ExecPlan)?.map_err(Error::msg)?.text;
    let mut body = draft.split_once("\n---\n").map_or(draft.as_str(), |(_, body)| body).to_owned();
    // Between the runs of a schedule, every step lies ahead again.
    let starts_over =
        view.phase != Phase::Completed && view.schedule.as_ref().is_some_and(|found| found.repeats && !found.running);
    for (number, _) in (1..).zip(&card.steps).filter(|(_, step)| step.state == StepState::Done && !starts_over) {
        body = body.replacen(&format!("\n- [ ] Block {number}: "), &format!("\n- [x] Block {number}: "), 1);
    }
    let entries = record.entries.iter().map(|line| serde_json::from_str(line)).collect::<Result<Vec<Value>, _>>()?;
    let day = |entry: Option<&Value>| entry.map(time_of).unwrap_or_default().chars().take(10).collect::<String>();
    let log: String =
        entries.iter().filter_map(|entry| Some(format!("- {}: {}\n", time_of(entry), decision(entry)?))).collect();
    let (status, created, updated) = (status(view), day(entries.first()), day(entries.last()));
    let head = format!("status: {status}\ncreated: {created}\nupdated: {updated}\nsession: \"{}\"", view.id);
    let text = format!("---\n{head}\n---\n\n{NOTICE}\n{body}\n{log}");
    tools::write(&record.place.workspace.join(path), &inert(&text))
}

/// From the request, which unlike the title never changes.
fn name(view: &View) -> String {
    let request = view.request.to_lowercase();
    let words = request.split(|c: char| !c.is_alphanumeric()).filter(|word| (1..=24).contains(&word.len()));
    let id: String = view.id.chars().take(8).collect();
    words.take(NAME_WORDS).chain([id.as_str()]).collect::<Vec<_>>().join("-")
}

fn status(view: &View) -> &'static str {
    match view.phase {
        Phase::Completed => "completed",
        Phase::Rejected | Phase::Cancelled => "abandoned",
        _ if view.approval.is_none() => "draft",
        _ => "active",
    }
}

fn time_of(entry: &Value) -> String {
    clock::utc(entry.pointer("/entry/at").and_then(Value::as_i64).unwrap_or_default())
}

/// One line for an entry that records a decision. Calls and their output stay out of git.
fn decision(entry: &Value) -> Option<String> {
    let event = entry.pointer("/entry/event")?;
    let (kind, fields) = match event.as_object() {
        Some(tagged) => tagged.iter().next().map(|(kind, fields)| (kind.as_str(), fields))?,
        None => (event.as_str()?, event),
    };
    let text = |pointer: &str| fields.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
    let revision: String = text("/revision").chars().take(12).collect();
    let line = match kind {
        "proposed" => format!("revision {revision} proposed by the {}", text("/author")),
        "approved" if text("/by/person").is_empty() => format!("revision {revision} approved by the user's rule"),
        "approved" => format!("revision {revision} approved by {}", text("/by/person")),
        "answered" => {
            let answers: Vec<_> = fields.get("answers")?.as_array()?.iter().filter_map(Value::as_str).collect();
            format!("questions answered: {}", answers.join("; "))
        }
        "changes-asked" => format!("changes asked for: {}", text("/feedback")),
        "amendment-asked" => format!("amendment {revision} asked for by the agent: {}", text("/reason")),
        "replan-asked" => format!("a new plan asked for by the agent: {}", text("/reason")),
        "allowed" => format!("one call allowed by {}", text("/by")),
        "step-confirmed" => format!("step {} confirmed by {}", text("/step"), text("/by")),
        "resumed" | "retried" => format!("{kind} by {}", text("/by")),
        "voided" => format!("approval void: {}", text("/why")),
        "rejected" => format!("rejected: {}", text("/feedback")),
        "failed" => format!("failed: {}", text("/reason")),
        "declined" | "paused" | "cancelled" | "completed" => kind.to_owned(),
        _ => return None,
    };
    let words = line.trim_end_matches([':', ' ']).split_whitespace().collect::<Vec<_>>().join(" ");
    // What a model wrote must not become a link, an image or HTML.
    Some(words.replace('\\', r"\\").replace('<', r"\<").replace('[', r"\["))
}
