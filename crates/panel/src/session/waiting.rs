//! A confirmation or an amendment that the run is waiting on.

use countersign_core::review::{Waiting, WaitingKind};
use countersign_messages::{Command, Screen, Start};
use leptos::prelude::*;

use super::Open;
use super::changes::changes;
use crate::bridge::{reveal, t};
use crate::widgets::{button, consent, group, lines, live, paragraph, parts, section, sheet};

pub(super) fn waiting(open: Open) -> AnyView {
    let matter = open.part(|Screen { view, .. }| {
        Some((view.waiting.clone()?, view.changes.clone(), view.card.as_ref()?.revision.clone()))
    });
    live(move || {
        let (Waiting { question, kind, subject, values, reason, .. }, changed, revision) = matter.get()?;
        let (title, yes, no) = match kind {
            WaitingKind::Call | WaitingKind::Values => ("confirm_call", "allow_once", "refuse"),
            WaitingKind::Step => ("confirm_step", "confirm", "no"),
            WaitingKind::Amendment => ("amendment", "allow_once", "refuse"),
        };
        let amending = kind == WaitingKind::Amendment;
        let why = if amending {
            let quoted = section("agent_reason", "", parts![paragraph("quoted", reason)]);
            parts![quoted, changes("amendment_changes", changed)]
        } else {
            parts![paragraph("muted", reason)]
        };
        let approve = open.sends(Command::Approve { revision, start: Start::Kept, model: None, edits: Vec::new() });
        let answers = parts![
            consent(yes, "primary", open.sends(Command::Allow { question })),
            amending.then(|| consent("approve_amendment", "", approve)),
            button(no, "", open.sends(Command::Decline { question })),
        ];
        reveal(".waiting");
        let content = parts![paragraph("subject", subject), lines("values", values), why, group("buttons", answers)];
        Some(sheet("card waiting", t(title), content))
    })
}
