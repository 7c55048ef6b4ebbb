//! What a run did, did not do, and may have done.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use super::table;
use crate::contract::Source;
use crate::effect::Response;
use crate::state::{CallRecord, Impact, Run, State};
use crate::text::{visible, visible_line};
use crate::wording::{Phrase, Phrasebook, Words};
use crate::{Outcome, RowStatus, Session, Verdict};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub done: Vec<ReportLine>,
    pub not_done: Vec<ReportLine>,
    /// Calls that the host saw succeed, other than reads and checks, and lost ones that a person confirmed.
    pub changes: Vec<String>,
    /// Calls that the host saw fail.
    pub failures: Vec<String>,
    /// Calls that may or may not have had their effect.
    pub unknown: Vec<String>,
    /// How many calls were refused.
    pub refused: u32,
    /// Items of the ledger were skipped, failed or never found.
    pub partial: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReportLine {
    pub step: String,
    /// What the host observed or a person confirmed, or that neither did.
    pub evidence: String,
    /// What the agent said of it.
    pub claim: String,
}

impl Session {
    /// The report for a host that draws the table: it does not list the calls whose outcome a row gives.
    pub fn report_beyond_table(&self, book: &Phrasebook) -> Option<Report> {
        let run = self.state().run.as_ref()?;
        Some(Report::of(self.state(), run, &table::shown_calls(run), &Words::new(book, &self.environment.tools)))
    }
}

impl Report {
    /// `unlisted` are the ids of the calls to leave out of its lists.
    pub(super) fn of(state: &State, run: &Run, unlisted: &BTreeSet<u64>, words: &Words) -> Self {
        let mut report = Self { partial: run.ended_partly(), ..Self::default() };
        let mut succeeded = vec![false; run.contract.grants.len()];
        let mut vouched = HashMap::new();
        for (id, record) in state.calls.iter() {
            let called = &record.called;
            let changes = matches!(called.impact, Impact::Workspace | Impact::World);
            let outcome = record.outcome.as_ref().map(|(outcome, _)| *outcome);
            match (called.verdict, outcome) {
                _ if record.was_stopped() && record.allowed == Some(true) => {}
                _ if record.was_stopped() => report.refused = report.refused.saturating_add(1),
                _ if unlisted.contains(id) => {}
                _ if record.vouched_by.is_some() => report.changes.push(with_answer(record, words)),
                // Its row says the same.
                (Verdict::Allow, Some(Outcome::Succeeded)) if changes && is_unseen(record, run) => {
                    report.unknown.push(words.call(&called.call))
                }
                (Verdict::Allow, Some(Outcome::Succeeded)) if changes => report.changes.push(words.call(&called.call)),
                (Verdict::Allow, Some(Outcome::Failed)) if changes => report.failures.push(with_answer(record, words)),
                (Verdict::Allow, Some(Outcome::Unknown) | None) if changes => {
                    report.unknown.push(words.call(&called.call))
                }
                _ => {}
            }
            // Only exact calls are looked up here, and numbering a call's grant anew takes time.
            let is_exact =
                |id: &String| run.contract.plan.steps.iter().any(|step| step.id == *id && !step.calls.is_empty());
            let shares =
                if record.step.as_ref().is_some_and(is_exact) { state.present_shares(record) } else { Vec::new() };
            let grant_index = shares.first().and_then(|share| share.charge.as_ref()).map(|charge| charge.grant_index);
            if let Some(mark) = grant_index.and_then(|grant_index| succeeded.get_mut(grant_index)) {
                *mark = matches!(outcome, Some(Outcome::Succeeded | Outcome::NothingSent));
                vouched.extend(record.step.as_ref().zip(record.vouched_by.as_ref()));
            }
        }
        for (at, (step, progress)) in run.contract.plan.steps.iter().zip(&run.steps).enumerate() {
            let mut exact = run
                .contract
                .grants_of(Some(at))
                .filter(|(_, grant_index)| matches!(grant_index.source, Source::Exact(_)));
            let calls_seen =
                !step.calls.is_empty() && exact.all(|(grant_index, _)| succeeded.get(grant_index) == Some(&true));
            let check = step.check.as_ref().map(|check| words.check(check));
            let evidence = match (&progress.evidence, check) {
                (Some(seen), Some(check)) if !seen.passed => words.say(Phrase::EvidenceFailed, &[&check]),
                (Some(_), Some(check)) if !run.check_holds(at) => words.say(Phrase::EvidenceVoid, &[&check]),
                (Some(seen), check) => match &seen.person {
                    Some(person) => words.say(Phrase::EvidenceConfirmed, &[&visible_line(person)]),
                    None => words.say(Phrase::EvidenceObserved, &[&check.unwrap_or_default()]),
                },
                (None, _) if !progress.done => String::new(),
                (None, _) if are_rows_done(run, at) => words.say(Phrase::EvidenceRows, &[]),
                (None, _) if has_rows(run, at) => words.say(Phrase::EvidenceRowsLeft, &[]),
                (None, _) if run.is_untouched(at) => words.say(Phrase::EvidenceUnused, &[]),
                (None, _) => match vouched.get(&step.id) {
                    Some(person) => words.say(Phrase::EvidenceConfirmed, &[&visible_line(person)]),
                    None => words.say(if calls_seen { Phrase::EvidenceCalls } else { Phrase::EvidenceClaimed }, &[]),
                },
            };
            let line = ReportLine { step: visible(&step.action), evidence, claim: visible(&progress.note) };
            if progress.done && run.check_holds(at) && (are_rows_done(run, at) || !has_rows(run, at)) {
                report.done.push(line)
            } else {
                report.not_done.push(line)
            }
        }
        report
    }
}

fn has_rows(run: &Run, step: usize) -> bool {
    run.planned_rows(step).next().is_some()
}

fn are_rows_done(run: &Run, step: usize) -> bool {
    has_rows(run, step) && run.planned_rows(step).all(|row| row.status == RowStatus::Processed)
}

fn is_unseen(record: &CallRecord, run: &Run) -> bool {
    let sent_nothing = record.delivery.as_ref().is_some_and(|delivery| delivery.response == Some(Response::NoRequest));
    sent_nothing && record.called.call.row.as_ref().is_some_and(|item| run.rows.is_planned(item))
}

fn with_answer(record: &CallRecord, words: &Words) -> String {
    format!("{}: {}", words.call(&record.called.call), words.answer(record))
}
