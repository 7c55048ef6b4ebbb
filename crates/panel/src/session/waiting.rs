//! A confirmation, an amendment or a table of values that the run is waiting on.

use countersign_core::Control;
use countersign_core::review::{Table, Waiting, WaitingKind};
use countersign_messages::{Command, Screen, Start};
use leptos::prelude::*;

use super::Open;
use super::changes::changes;
use super::table::{Edits, table};
use crate::bridge::{reveal, t};
use crate::widgets::{button, consent, consent_unless, fresh, group, lines, live, paragraph, parts, section, sheet};

pub(super) fn waiting(open: Open) -> AnyView {
    let matter = open.part(|Screen { view, controls, .. }| {
        let waiting = view.waiting.clone().filter(|_| controls.contains(&Control::Decide))?;
        Some((
            waiting,
            view.changes.clone(),
            view.card.as_ref()?.revision.clone(),
            controls.contains(&Control::Approve),
            view.approves_one_run,
        ))
    });
    live(move || {
        let (Waiting { question, kind, subject, values, reason, table }, changed, revision, may_approve, one_run) =
            matter.get()?;
        reveal(".waiting");
        if let Some(table) = table {
            return Some(fresh(move || confirm_values(open, question, reason.clone(), table.clone())));
        }
        let (title, yes, no) = match kind {
            WaitingKind::Call => ("confirm_call", "allow_once", "refuse"),
            WaitingKind::Values => ("confirm_values", "confirm", "refuse"),
            WaitingKind::Step => ("confirm_step", "confirm", "no"),
            WaitingKind::Amendment => ("amendment", "allow_once", "refuse"),
        };
        let amending = kind == WaitingKind::Amendment;
        let why = if amending {
            let quoted = section("agent_reason", "", parts![paragraph("quoted", reason)]);
            parts![
                quoted,
                changes("amendment_changes", changed),
                one_run.then(|| paragraph("muted", t("one_run_note")))
            ]
        } else {
            parts![paragraph("muted", reason)]
        };
        let for_later_runs = open.sends(Command::ApproveForLaterRuns { revision: revision.clone(), edits: Vec::new() });
        let approve = open.sends(Command::Approve { revision, start: Start::Kept, model: None, edits: Vec::new() });
        let answers = parts![
            consent(yes, "primary", open.sends(Command::Allow { question })),
            may_approve.then(|| consent(if one_run { "approve_one_run" } else { "approve_amendment" }, "", approve)),
            (may_approve && one_run).then(|| consent("approve_later_runs", "", for_later_runs)),
            button(no, "", open.sends(Command::Decline { question })),
        ];
        let content = parts![paragraph("subject", subject), lines("values", values), why, group("buttons", answers)];
        Some(sheet("card waiting", t(title), content))
    })
}

fn confirm_values(open: Open, question: u64, reason: String, proposed: Table) -> AnyView {
    let (edits, proposed) = (Edits::new(open.value_edits, question.to_string()), Signal::stored(proposed));
    let emptied = Memo::new(move |_| edits.count_kept(&proposed.read().rows) == 0);
    let confirm = move || open.command(Command::ConfirmValues { question, edits: edits.to_send() });
    let answers = parts![
        live(move || paragraph("muted wide", t("no_values_ticked")).filter(|_| emptied.get())),
        live(move || consent_unless("confirm", "primary", emptied.get(), Box::new(confirm))),
        button("refuse", "", open.sends(Command::Decline { question })),
    ];
    let content = parts![paragraph("muted", reason), table(proposed, Some(edits)), group("buttons", answers)];
    sheet("card waiting values-question", t("confirm_values"), content)
}
