//! A readable copy of a plan under docs/exec-plans/, with ticks and a decision log. It is never read back.

use std::path::Path;

use anyhow::{Context, Error, Result, ensure};
use countersign_host::plans::Format;
use countersign_host::review::{Card, Phase, StepState, View};
use countersign_host::{Countersign, Session};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::settings::Settings;
use crate::store::{self, Record};
use crate::terminal::{inert, say};
use crate::{checkpoint, clock, files, tools};

const FOLDER: &str = "docs/exec-plans";
/// Beside a journal that is long enough to have a checkpoint: the log so far.
const DECISIONS: &str = "decisions.json";
const NAME_WORDS: usize = 6;
const NOTICE: &str =
    "<!-- Countersign rewrites this copy from its journal. Editing it changes and approves nothing. -->";

pub(crate) struct ReadableCopy {
    is_kept: bool,
    /// The phase, the number of revisions and the steps' states, as last written.
    written: Option<(Phase, usize, Vec<StepState>)>,
    log: DecisionLog,
}

/// What the copy says of the journal's first `bytes`.
#[derive(Default, Serialize, Deserialize)]
struct DecisionLog {
    bytes: u64,
    created: String,
    updated: String,
    lines: String,
}

impl DecisionLog {
    /// Reads only the entries that are new to it.
    fn catch_up(&mut self, record: &Record) -> Result<()> {
        if self.bytes == 0 {
            let kept =
                store::kept(&record.folder, DECISIONS)?.and_then(|kept| serde_json::from_slice::<Self>(&kept).ok());
            *self = kept.filter(|kept| record.journal.has_entry_ending_at(kept.bytes)).unwrap_or_default();
        }
        let mut unread = record.journal.read_from(self.bytes)?;
        while let Some(lines) = unread.next_part()? {
            for line in lines {
                let entry: Value = serde_json::from_str(&line)?;
                self.lines.extend(decision(&entry).map(|decision| format!("- {}: {decision}\n", time_of(&entry))));
                self.updated = time_of(&entry).chars().take(10).collect();
                if self.created.is_empty() {
                    self.created.clone_from(&self.updated);
                }
            }
        }
        self.bytes = record.journal.length;
        if checkpoint::exists(&record.folder) {
            files::replace_private(&record.folder.join(DECISIONS), &serde_json::to_vec(self)?)?;
        }
        Ok(())
    }
}

impl ReadableCopy {
    pub(crate) fn new(settings: &Settings) -> Self {
        Self { is_kept: settings.readable_copy, written: None, log: DecisionLog::default() }
    }

    pub(crate) fn is_kept(&self) -> bool {
        self.is_kept
    }

    /// The journal in `folder` is the record, so a copy that cannot be written is only reported.
    pub(crate) fn update(&mut self, core: &mut Countersign, session: Session, view: &View, folder: &Path) {
        let Some(card) = view.card.as_ref().filter(|_| self.is_kept) else { return };
        let state = Some((view.phase, view.revisions.len(), card.steps.iter().map(|step| step.state).collect()));
        if std::mem::replace(&mut self.written, state) != self.written
            && let Err(error) = write(core, session, view, card, folder, &mut self.log)
        {
            say(&format!("The readable copy in {FOLDER} is not kept up: {error:#}"));
            self.is_kept = false;
        }
    }
}

fn write(
    core: &mut Countersign,
    session: Session,
    view: &View,
    card: &Card,
    folder: &Path,
    log: &mut DecisionLog,
) -> Result<()> {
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
    log.catch_up(&record)?;
    let (DecisionLog { lines: log, created, updated, .. }, status) = (&*log, status(view));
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
