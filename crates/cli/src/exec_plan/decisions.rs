//! The decisions in a journal, each with its reason. Calls and their output stay out of git.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::store::{self, Record};
use crate::{checkpoint, clock, files};

/// Beside a journal that is long enough to have a checkpoint: the log so far. It is only a cache.
const CACHE: &str = "decisions.json";

/// What the copy says of the journal's first `bytes`.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct DecisionLog {
    bytes: u64,
    pub(super) created: String,
    pub(super) updated: String,
    pub(super) decisions: Vec<String>,
    /// Those that the next answers are for.
    questions: Vec<String>,
    /// Why the agent asked for the amendment that is waiting.
    amendment: Option<String>,
    approach: String,
}

impl DecisionLog {
    /// Reads only the entries that are new to it.
    pub(super) fn catch_up(&mut self, record: &Record) -> Result<()> {
        if self.bytes == 0 {
            let kept = store::kept(&record.folder, CACHE)?.and_then(|kept| serde_json::from_slice::<Self>(&kept).ok());
            *self = kept.filter(|kept| record.journal.has_entry_ending_at(kept.bytes)).unwrap_or_default();
        }
        let mut unread = record.journal.read_from(self.bytes)?;
        while let Some(lines) = unread.next_part()? {
            for line in lines {
                self.add(&serde_json::from_str(&line)?);
            }
        }
        self.bytes = record.journal.length;
        if checkpoint::exists(&record.folder) {
            files::replace_private(&record.folder.join(CACHE), &serde_json::to_vec(self)?)?;
        }
        Ok(())
    }

    fn add(&mut self, entry: &Value) {
        let time = clock::utc(entry.pointer("/entry/at").and_then(Value::as_i64).unwrap_or_default());
        if let Some(decision) = entry.pointer("/entry/event").and_then(|event| self.decision(event)) {
            self.decisions.push(format!("{time}: {}", decision.trim_end_matches([':', ' '])));
        }
        self.updated = time.chars().take(10).collect();
        if self.created.is_empty() {
            self.created.clone_from(&self.updated);
        }
    }

    fn decision(&mut self, event: &Value) -> Option<String> {
        let (kind, fields) = match event.as_object() {
            Some(tagged) => tagged.iter().next().map(|(kind, fields)| (kind.as_str(), fields))?,
            None => (event.as_str()?, event),
        };
        let text = |pointer: &str| fields.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
        let list = |pointer: &str| fields.pointer(pointer).and_then(Value::as_array).into_iter().flatten();
        let texts = |pointer| list(pointer).filter_map(Value::as_str).collect::<Vec<_>>();
        let questions = |pointer| list(pointer).filter_map(|it| Some(it.get("text")?.as_str()?.to_owned())).collect();
        let revision: String = text("/revision").chars().take(12).collect();
        let settles_amendment = matches!(kind, "approved" | "approved-for-run" | "allowed" | "declined" | "proposed");
        let asked = self.amendment.take_if(|_| settles_amendment);
        let asked = asked.map(|reason| format!("; the agent's reason was: {reason}")).unwrap_or_default();
        Some(match kind {
            "asked" => {
                self.questions = questions("/questions");
                return None;
            }
            "proposed" => {
                self.questions = questions("/plan/questions");
                // A model's own proposal has no notes.
                let source = match text("/author") {
                    "model" if !texts("/notes").is_empty() => "taken from a change to this file".to_owned(),
                    author => format!("proposed by the {author}"),
                };
                let approach = approach_in(text("/plan/context"));
                let is_new = std::mem::replace(&mut self.approach, approach.to_owned()) != approach;
                let why = if is_new && !approach.is_empty() {
                    format!(", with this approach: {approach}")
                } else {
                    String::new()
                };
                format!("revision {revision} {source}{why}")
            }
            "approved" | "approved-for-run" => {
                let by = match text("/by") {
                    "only-reads" => "the user's rule, since it only reads",
                    "review-off" => "the user's rule, since review is off",
                    _ => text("/by/person"),
                };
                let extent = if kind == "approved" { "" } else { " for one run" };
                format!("revision {revision} approved{extent} by {by}{asked}")
            }
            "answered" => {
                let answered = self.questions.iter().zip(texts("/answers"));
                let pairs: Vec<_> = answered.map(|(question, answer)| format!("“{question}” {answer}")).collect();
                format!("questions answered: {}", pairs.join("; "))
            }
            "changes-asked" => format!("changes asked for: {}", text("/feedback")),
            "feedback-withdrawn" => "the request for changes was taken back".to_owned(),
            "went-stale" => format!("the proposal went stale: {}", texts("/files").join(", ")),
            "amendment-asked" => {
                self.amendment = Some(text("/reason").to_owned());
                format!("amendment {revision} asked for by the agent: {}", text("/reason"))
            }
            "replan-asked" => format!("a new plan asked for by the agent: {}", text("/reason")),
            "allowed" => format!("one call allowed by {}{asked}", text("/by")),
            "declined" => format!("declined{asked}"),
            "values-confirmed" => format!("values confirmed by {}", text("/by")),
            "step-confirmed" => format!("step {} confirmed by {}", text("/step"), text("/by")),
            "resumed" | "retried" => format!("{kind} by {}", text("/by")),
            "voided" => format!("approval void: {}", text("/why")),
            "rejected" => format!("rejected: {}", text("/feedback")),
            "draft-dropped" => {
                format!("the change was rejected, and the approved revision stands: {}", text("/feedback"))
            }
            "failed" => format!("failed: {}", text("/reason")),
            "paused" => format!("paused: {}", text("/why")),
            "cancelled" | "completed" => kind.to_owned(),
            _ => return None,
        })
    }
}

/// The planner says under this heading how it will do the work, and why.
fn approach_in(context: &str) -> &str {
    context.strip_prefix("## Approach\n").and_then(|rest| rest.split("\n## ").next()).unwrap_or_default().trim()
}
