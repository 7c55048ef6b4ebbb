//! The person's side of a run. This module is the only code in the program that says yes.

mod commands;
mod document;
mod options;
mod preview;
mod questions;
mod standing;
mod table;

use anyhow::{Result, bail};
use countersign_host::controls::Control;
use countersign_host::driving::Errand;
use countersign_host::review::{Phase, View, WaitingKind};
use countersign_host::tables::{RowEdit, TableView};
use countersign_host::types::Refusal;

pub(crate) use self::document::{OpenCopy, markdown};
pub(crate) use self::questions::offer_brief;
use crate::agent::{Agent, Attendance};
use crate::terminal::{self, ask_text, say};
use crate::{draw, tools};

impl Agent<'_> {
    /// Shows where the session stands and takes one decision. Returns false when the person leaves, or there is none.
    pub(crate) fn ask_person(&mut self) -> Result<bool> {
        let shown = self.core.table_view(self.session)?;
        let view = &shown.view;
        match view.phase {
            Phase::Proposed if self.attendance == Attendance::PlanOnly => return Ok(false),
            Phase::Failed if self.attendance == Attendance::Conversation && self.has_run => return Ok(false),
            Phase::Scheduled if !std::mem::take(&mut self.offers_schedule) => return Ok(false),
            Phase::Questions if view.card.is_none() => return self.answer_questions(&view.questions),
            _ => {}
        }
        let mut choices = choices(&shown, &self.core.controls(self.session)?);
        self.adapt_to_schedule(&mut choices)?;
        self.present(&shown)?;
        if let Some(revision) =
            self.approved_revision.take_if(|_| view.phase == Phase::Proposed || choices.contains(&"approve"))
        {
            self.is_tentative &= view.card.as_ref().is_none_or(|card| card.revision != revision);
            let approved = if std::mem::take(&mut self.approves_later_runs) {
                self.approve_for_later_runs(&revision, &person(true))
            } else {
                self.approve(&revision, &person(true), &[])
            };
            return match approved? {
                Ok(()) => Ok(true),
                Err(refusal) => {
                    self.save()?;
                    bail!("it was not approved: {}", refusal.message)
                }
            };
        }
        if choices.contains(&"approve") && !terminal::has_person() {
            say(&format!("\nApproval needs a person at a terminal, or: countersign approve {} REVISION", view.id));
        } else if choices.contains(&"approve") && choices.contains(&"allow") && !choices.contains(&"always") {
            say("\n\"allow\" lets this one call through. \"approve\" makes the change part of the plan.");
        }
        self.explain_schedule_choices(&choices, view)?;
        loop {
            match self.choose_or_give_way(&choices)? {
                None | Some("leave") => return Ok(false),
                Some("view") => self.page()?,
                Some(choice) => {
                    self.is_tentative = false;
                    return self.carry_out(choice, &shown);
                }
            }
        }
    }

    fn present(&mut self, shown: &TableView) -> Result<()> {
        let view = &shown.view;
        let trouble = self.core.trouble(self.driver)?;
        let notices = draw::notices(trouble.iter().chain((view.phase == Phase::Proposed).then_some(&view.message)));
        let parts = match view.phase {
            // A model can have written a notice, so none comes between the card and its prompt.
            Phase::Proposed => vec![notices, draw::proposal(shown), self.terms()],
            Phase::Planning => vec![format!("\nYour request: {}", view.request), notices],
            Phase::Questions => vec![draw::proposal(shown), notices],
            Phase::Waiting => vec![self.question(shown)?, notices],
            _ => vec![draw::title(view), draw::outcome(shown), notices],
        };
        parts.iter().filter(|part| !part.is_empty()).for_each(|part| terminal::show(part));
        Ok(())
    }

    fn carry_out(&mut self, choice: &str, shown: &TableView) -> Result<bool> {
        let (view, session, by) = (&shown.view, self.session, person(false));
        let question = view.waiting.as_ref().map_or(0, |waiting| waiting.question);
        let result = match choice {
            "approve" => self.approve(view.card.as_ref().map_or("", |card| &card.revision), &by, &[])?,
            "always" => self.approve_for_later_runs(view.card.as_ref().map_or("", |card| &card.revision), &by)?,
            "allow" | "confirm" => self.core.allow(session, question, &by)?,
            "refuse" => self.core.decline(session, question)?,
            "resume" => self.core.resume(session, &by)?,
            "retry" => self.core.retry(session, &by)?,
            "review" => self.core.review_again(session)?,
            "run" => self.core.run_now(session, &by)?,
            "pause" => return Ok(self.core.pause(session)?.is_err()),
            "skip" => self.core.stop_run(session)?,
            "cancel" => self.core.cancel(session)?,
            "answer" => return self.answer_questions(&view.questions),
            "edit" => return self.edit().map(|()| true),
            "untick" | "set" => return self.edit_table(choice, shown),
            "options" => return self.choose_options(),
            "changes" | "reject" | "vouch" => {
                let prompt = match choice {
                    "changes" => "What should change?".to_owned(),
                    "reject" => "Why?".to_owned(),
                    _ => format!("The id of the step whose check you vouch for ({}):", vouchable(view).join(", ")),
                };
                let Some(text) = ask_text(&prompt)? else { return Ok(false) };
                match choice {
                    "changes" if text.is_empty() && view.phase != Phase::Stale => Ok(()),
                    "changes" => self.core.ask_for_changes(session, &text)?,
                    "reject" => self.core.reject(session, &text)?,
                    _ => self.core.confirm_step(session, &text, &by)?,
                }
            }
            _ => {
                let errand = match choice {
                    "scope" => Errand::Scope,
                    "critique" => Errand::Critique,
                    _ => Errand::TryAgain,
                };
                self.core.start_errand(self.driver, session, errand)?.unwrap_or_else(|message| say(&message));
                Ok(())
            }
        };
        result.unwrap_or_else(|refusal| say(&refusal.message));
        Ok(true)
    }

    fn approve(&mut self, revision: &str, by: &str, edits: &[RowEdit]) -> Result<Result<(), Refusal>> {
        let files = self.present_digests()?;
        Ok(self.core.approve_edited(self.session, revision, by, &files, edits)?)
    }

    fn present_digests(&mut self) -> Result<Vec<(String, String)>> {
        let workspace = &self.setup.place.workspace;
        let present = |path: String| Some((path.clone(), tools::digest(&workspace.join(path)).ok()?));
        Ok(self.core.relied_on(self.session)?.into_iter().filter_map(present).collect())
    }
}

/// The words for what the core lets the person do.
fn choices(shown: &TableView, controls: &[Control]) -> Vec<&'static str> {
    let (view, rows) = (&shown.view, table::editable_rows(shown));
    let has = |control| controls.contains(&control);
    // A run that is paused shows its question once it is resumed.
    let question = view.waiting.as_ref().filter(|_| view.phase == Phase::Waiting && has(Control::Decide));
    let confirms = question.is_some_and(|question| question.kind == WaitingKind::Step || !rows.is_empty());
    let approves_plan = view.phase == Phase::Proposed && has(Control::Approve);
    let edits_table = approves_plan || question.is_some();
    let words = [
        ("again", view.phase == Phase::Planning),
        ("answer", has(Control::Answer)),
        ("allow", question.is_some() && !confirms),
        ("confirm", confirms),
        ("approve", has(Control::Approve) && edits_table),
        ("resume", has(Control::Resume)),
        ("retry", has(Control::Retry)),
        ("review", has(Control::ReviewAgain)),
        ("run", has(Control::RunNow)),
        ("pause", has(Control::Pause) && question.is_none()),
        ("untick", edits_table && !rows.is_empty()),
        ("set", edits_table && table::has_editable_value(rows)),
        ("refuse", question.is_some()),
        ("view", has(Control::Edit)),
        ("edit", has(Control::Edit)),
        ("changes", has(Control::AskForChanges)),
        ("scope", has(Control::Advise)),
        ("critique", has(Control::Advise) && approves_plan),
        ("options", approves_plan),
        ("vouch", has(Control::Vouch) && question.is_none()),
        ("reject", has(Control::Reject)),
        ("skip", has(Control::StopRun)),
        ("cancel", has(Control::Cancel)),
        ("leave", true),
    ];
    words.into_iter().filter_map(|(word, applies)| applies.then_some(word)).collect()
}

fn vouchable(view: &View) -> Vec<&str> {
    view.card.iter().flat_map(|card| &card.steps).filter(|step| step.vouchable).map(|step| step.id.as_str()).collect()
}

/// Who said yes, for the journal.
fn person(passed_revision: bool) -> String {
    let name = std::env::var("USER").or_else(|_| std::env::var("LOGNAME")).unwrap_or_else(|_| "the user".to_owned());
    if passed_revision { format!("{name} (by the revision's hash)") } else { name }
}
