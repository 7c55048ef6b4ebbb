//! A whole session, ready to draw.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::card::shown_question;
use super::memory::shown_facts;
use super::{Card, Change, LedgerView, Report, ScheduleView, Table, diff};
use crate::observed::Request;
use crate::plan::Question;
use crate::state::{Approver, CallRecord, PendingQuestion, Run};
use crate::text::{visible, visible_line};
use crate::wording::{Phrase, Phrasebook, Words};
use crate::{Author, Fact, Mode, ModelRole, Outcome, Phase, Reason, Session, Time, Turn, Usage, Verdict};

/// How many of the latest calls a view lists. The journal has them all.
pub(super) const LISTED_CALLS: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub id: String,
    pub request: String,
    pub phase: Phase,
    /// Markdown: the reply, the agent's summary, or why the session paused, failed or went stale.
    pub message: String,
    /// Of the amendment that is waiting, or else of the current revision.
    pub card: Option<Card>,
    /// How that revision differs from the approved one, or before any approval from its parent.
    pub changes: Vec<Change>,
    /// What was guessed in reading that revision from a file.
    pub notes: Vec<String>,
    /// A reviewer model's advice on that revision.
    pub critique: Option<String>,
    pub questions: Vec<Question>,
    pub waiting: Option<Waiting>,
    /// Who or what approved.
    pub approval: Option<String>,
    /// The latest calls, oldest first.
    pub activity: Vec<Activity>,
    /// How many calls came before those.
    pub earlier_calls: u32,
    /// Once a run has ended or stopped.
    pub report: Option<Report>,
    pub revisions: Vec<RevisionLine>,
    pub tokens: Vec<TokenUse>,
    pub mode: Mode,
    /// The conversation before this request, oldest first.
    pub earlier: Vec<Turn>,
    pub attachments: Vec<String>,
    pub scratchpad: Vec<Fact>,
    pub ledger: Option<LedgerView>,
    pub schedule: Option<ScheduleView>,
    /// See [`Session::has_draft`].
    pub has_draft: bool,
    /// See [`Session::approves_one_run`].
    pub approves_one_run: bool,
    /// Requests that were stopped, and that the person may mark as only reading.
    pub held: Vec<Request>,
}

/// What the run needs the person for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Waiting {
    /// What the answer must name.
    pub question: u64,
    pub kind: WaitingKind,
    /// The call, or the step's check.
    pub subject: String,
    /// The call's real values, as `label: value`.
    pub values: Vec<String>,
    /// For an amendment, the agent's own words. Otherwise the gate's.
    pub reason: String,
    /// The values to confirm, when that is the question.
    pub table: Option<Table>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum WaitingKind {
    /// Allow the call, or decline.
    Call,
    /// Confirm the step, or that its lost call took effect, or decline.
    Step,
    /// Allow the call once, approve the card's revision, or decline.
    Amendment,
    /// Confirm the table's values, edited or not, or decline.
    Values,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Activity {
    pub id: u64,
    pub at: Time,
    pub text: String,
    pub verdict: Verdict,
    pub reason: Reason,
    /// Why it was refused or put to the person, or how it failed.
    pub message: String,
    pub outcome: Option<Outcome>,
    /// For an action on a page, whether it was taken for a look or a change, and why.
    pub effect: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RevisionLine {
    /// Counted from 1.
    pub number: u32,
    pub revision: String,
    pub parent: Option<u32>,
    pub author: Author,
    pub at: Time,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TokenUse {
    pub role: ModelRole,
    pub usage: Usage,
}

impl Session {
    pub fn view(&self, book: &Phrasebook, now: Time) -> View {
        let (state, tools) = (self.state(), &self.environment.tools);
        let words = Words::new(book, tools);
        let phase = self.phase(now);
        let shown = state.under_review();
        let revision = shown.and_then(|at| state.revisions.get(at));
        // Against what later runs have, so that approving for them brings in nothing unseen.
        let base = state.standing_revision().or(revision.and_then(|revision| revision.parent));
        let message = match phase {
            // The schedule behind a stale draft may have a word of its own.
            Phase::Stale if state.phase() == Phase::Stale && !state.phase_message.is_empty() => {
                format!("{} {}", state.phase_message, self.stale().message)
            }
            Phase::Stale => self.stale().message,
            _ => state.phase_message.clone(),
        };
        let message = self.draft_note(&words).filter(|_| message.is_empty()).unwrap_or(message);
        let base = base.filter(|base| Some(*base) != shown).and_then(|base| state.revisions.get(base));
        let earlier_calls = state.calls.len().saturating_sub(LISTED_CALLS);
        let latest = state.calls.iter().rev().take(LISTED_CALLS).collect::<Vec<_>>().into_iter().rev();
        let number = |at: usize| u32::try_from(at + 1).unwrap_or(u32::MAX);
        let has_run =
            state.runs_started > 0 || state.standing.as_ref().is_none_or(|standing| standing.schedule.is_resume());
        let stopped =
            has_run && (phase.is_over() || matches!(phase, Phase::Paused | Phase::Stalled | Phase::Scheduled));
        let turn = |turn: &Turn| Turn {
            session: turn.session.clone(),
            request: visible(&turn.request),
            reply: visible(&turn.reply),
        };
        View {
            id: state.opening.id.clone(),
            request: visible(&state.opening.request),
            phase,
            message: visible(&message),
            card: shown.and_then(|at| Card::in_session(self, at, book, now)),
            changes: base
                .zip(revision)
                .map(|(base, revision)| diff(&base.plan, &revision.plan, tools, book))
                .unwrap_or_default(),
            notes: revision.iter().flat_map(|revision| &revision.notes).map(|note| visible_line(note)).collect(),
            critique: revision.and_then(|revision| revision.critique.as_deref()).map(visible),
            questions: state.questions.iter().map(shown_question).collect(),
            waiting: self.waiting(&words),
            approval: state.run.as_ref().map(|run| approval(run, state.lasting.is_some(), &words)),
            activity: latest.map(|(id, record)| activity(*id, record, &words)).collect(),
            earlier_calls: u32::try_from(earlier_calls).unwrap_or(u32::MAX),
            report: state.run.as_ref().filter(|_| stopped).map(|run| Report::of(state, run, &BTreeSet::new(), &words)),
            revisions: (state.revisions.iter().enumerate())
                .map(|(at, found)| RevisionLine {
                    number: number(at),
                    revision: found.hash.clone(),
                    parent: found.parent.map(number),
                    author: found.author,
                    at: found.at,
                })
                .collect(),
            tokens: state.tokens.iter().map(|(&role, &usage)| TokenUse { role, usage }).collect(),
            mode: state.opening.mode,
            earlier: state.opening.earlier.iter().map(turn).collect(),
            attachments: state.opening.attachments.iter().map(|name| visible_line(name)).collect(),
            scratchpad: shown_facts(self.scratchpad()),
            ledger: self.ledger_view(),
            schedule: self.schedule_view(book),
            has_draft: self.has_draft(),
            approves_one_run: self.approves_one_run(now),
            held: self.markable_requests(),
        }
    }

    fn waiting(&self, words: &Words) -> Option<Waiting> {
        let (question, pending_question) = self.state().pending_question.as_ref()?;
        let scripted = self.scripted_step().is_some();
        let lost = words.say(if scripted { Phrase::AskLost } else { Phrase::AskLostRow }, &[]);
        let (kind, call, reason) = match pending_question {
            PendingQuestion::Call(call) => (WaitingKind::Call, call, None),
            PendingQuestion::Amendment { call, reason, .. } => (WaitingKind::Amendment, call, Some(reason)),
            PendingQuestion::Lost(call) => (WaitingKind::Step, call, Some(&lost)),
            PendingQuestion::Values(rows) => {
                let table = Table::of_values(rows, self.state().run.as_ref()?, words);
                let mut values = Vec::new();
                for row in &table.rows {
                    if row.cells.iter().all(|cell| !cell.editable) {
                        values.push(format!("{}: {}", row.record, row.action));
                    }
                    for cell in &row.cells {
                        values.push(format!("{}, {}: {}", row.record, cell.field, cell.to.replace('\n', "\n    ")));
                    }
                }
                let has_only_records = rows.iter().all(|row| row.values.is_empty());
                let reason = if has_only_records { Phrase::AskRecords } else { Phrase::AskValues };
                return Some(Waiting {
                    question: *question,
                    kind: WaitingKind::Values,
                    subject: visible_line(&self.plan()?.title),
                    values,
                    reason: words.say(reason, &[]),
                    table: Some(table),
                });
            }
            PendingQuestion::Step(id) => {
                let step = self.plan()?.steps.iter().find(|step| step.id == *id)?;
                let subject = words.check(step.check.as_ref()?);
                return Some(Waiting {
                    question: *question,
                    kind: WaitingKind::Step,
                    subject,
                    values: Vec::new(),
                    reason: visible(&step.action),
                    table: None,
                });
            }
        };
        let called = &self.state().calls.get(call)?.called;
        let is_unseen = kind != WaitingKind::Step && self.is_unseen(*call);
        let call = self.fullest_call(*call)?;
        let reason = match (reason, called.reason) {
            _ if is_unseen => words.say(Phrase::AskUnseen, &[]),
            (Some(reason), _) => visible(reason),
            (None, Reason::ConfirmValue) => words.say(Phrase::AskValue, &[]),
            (None, Reason::ConfirmFields) => words.say(Phrase::AskFields, &[]),
            (None, Reason::ConfirmRepeat) => words.say(Phrase::AskRepeat, &[]),
            (None, Reason::ConfirmAlso) => words.say(Phrase::AskAlso, &[]),
            (None, _) => words.say(Phrase::AskChange, &[]),
        };
        Some(Waiting {
            question: *question,
            kind,
            subject: words.call(call),
            values: words.call_values(call),
            reason,
            table: None,
        })
    }
}

fn approval(run: &Run, for_one_run: bool, words: &Words) -> String {
    let number = run.revision + 1;
    match &run.approver {
        Approver::Person(name) => {
            let phrase = if for_one_run { Phrase::ApprovedForRun } else { Phrase::ApprovedBy };
            words.say(phrase, &[&number, &visible_line(name), &run.approved_at])
        }
        Approver::OnlyReads => words.say(Phrase::ApprovedByRule, &[&number, &run.approved_at]),
        Approver::ReviewOff => words.say(Phrase::ApprovedOff, &[]),
    }
}

pub(super) fn activity(id: u64, record: &CallRecord, words: &Words) -> Activity {
    let called = &record.called;
    let message = match &record.outcome {
        Some((outcome, _)) if *outcome != Outcome::Succeeded => words.answer(record),
        _ => visible(&called.message),
    };
    Activity {
        id,
        at: record.at,
        text: crate::text::shorten(&words.call(&called.call), 300),
        verdict: called.verdict,
        reason: called.reason,
        message,
        effect: called.on_page.map(|effect| words.effect(effect)),
        outcome: match record.vouched_by {
            Some(_) => Some(Outcome::Succeeded),
            None => record.outcome.as_ref().map(|(outcome, _)| *outcome),
        },
    }
}
