//! A confirmation, an amendment or a table of values that the run is waiting on.

use countersign_core::Control;
use countersign_core::review::{Change, Table, Waiting, WaitingKind};
use countersign_messages::{Command, Screen, Start};
use leptos::prelude::*;

use super::OpenSession;
use super::changes::ChangesSection;
use super::table::{ChangeTable, EditsSignal};
use crate::bridge::{reveal, t};
use crate::widgets::{Button, ConsentButton, Keyed, Paragraph, Section, Sheet, TextList};

/// All that the person is asked to agree to. When any of it changes, the buttons are created anew.
#[derive(Clone, PartialEq)]
struct Decision {
    waiting: Waiting,
    /// For an amendment: its revision, and what that changes.
    revision: String,
    changes: Vec<Change>,
    can_approve: bool,
    approves_one_run: bool,
}

impl Decision {
    fn of(Screen { view, controls, .. }: &Screen) -> Option<Self> {
        if !controls.contains(&Control::Decide) {
            return None;
        }
        Some(Self {
            waiting: view.waiting.clone()?,
            revision: view.card.as_ref()?.revision.clone(),
            changes: view.changes.clone(),
            can_approve: controls.contains(&Control::Approve),
            approves_one_run: view.approves_one_run,
        })
    }
}

#[component]
pub(super) fn PendingDecision(session: OpenSession) -> impl IntoView {
    view! {
        <Keyed value=move || session.screen.with(Decision::of) let:decision>
            {decision.map(|decision| view! { <DecisionSheet session decision /> })}
        </Keyed>
    }
    .into_any()
}

#[component]
fn DecisionSheet(session: OpenSession, decision: Decision) -> impl IntoView {
    reveal(".waiting");
    let Decision { waiting, revision, changes, can_approve, approves_one_run } = decision;
    let Waiting { question, kind, subject, values, reason, table } = waiting;
    if let Some(table) = table {
        return view! { <ConfirmValues session question reason table /> }.into_any();
    }
    let (title, yes, no) = match kind {
        WaitingKind::Call => (t("confirm_call"), t("allow_once"), t("refuse")),
        WaitingKind::Values => (t("confirm_values"), t("confirm"), t("refuse")),
        WaitingKind::Step => (t("confirm_step"), t("confirm"), t("no")),
        WaitingKind::Amendment => (t("amendment"), t("allow_once"), t("refuse")),
    };
    let explanation = if kind == WaitingKind::Amendment {
        view! {
            <Section title=t("agent_reason")><Paragraph class="quoted" text=reason /></Section>
            <ChangesSection title=t("amendment_changes") changes />
            {approves_one_run.then(|| view! { <Paragraph class="muted" text=t("one_run_note") /> })}
        }
        .into_any()
    } else {
        view! { <Paragraph class="muted" text=reason /> }.into_any()
    };
    view! {
        <Sheet class="card waiting" title>
            <Paragraph class="subject" text=subject />
            <TextList class="values" items=values />
            {explanation}
            <div class="buttons">
                <ConsentButton class="primary" label=yes on_click=move || session.send(Command::Allow { question }) />
                {can_approve.then(|| view! { <ApproveAmendment session revision approves_one_run /> })}
                <Button label=no on_click=move || session.send(Command::Decline { question }) />
            </div>
        </Sheet>
    }
    .into_any()
}

#[component]
fn ApproveAmendment(session: OpenSession, revision: String, approves_one_run: bool) -> impl IntoView {
    let label = if approves_one_run { t("approve_one_run") } else { t("approve_amendment") };
    let approve = Command::Approve { revision: revision.clone(), start: Start::Kept, model: None, edits: Vec::new() };
    let for_later_runs = Command::ApproveForLaterRuns { revision, edits: Vec::new() };
    view! {
        <ConsentButton label on_click=move || session.send(approve.clone()) />
        {approves_one_run.then(|| view! {
            <ConsentButton label=t("approve_later_runs") on_click=move || session.send(for_later_runs.clone()) />
        })}
    }
}

#[component]
fn ConfirmValues(session: OpenSession, question: u64, reason: String, table: Table) -> impl IntoView {
    let edits = EditsSignal::new(session.value_edits, question.to_string());
    let has_open_values = table.rows.iter().flat_map(|row| &row.cells).any(|cell| cell.editable);
    let title = if has_open_values { t("confirm_values") } else { t("confirm_records") };
    let table = Signal::stored(table);
    let is_nothing_ticked = Memo::new(move |_| edits.with(|edits| edits.count_ticked(&table.read().rows) == 0));
    let confirm = move || session.send(Command::ConfirmValues { question, edits: edits.with(|edits| edits.to_send()) });
    view! {
        <Sheet class="card waiting values-question" title>
            <Paragraph class="muted" text=reason />
            <ChangeTable table edits=Some(edits) />
            <div class="buttons">
                <Show when=move || is_nothing_ticked.get()>
                    <Paragraph class="muted wide" text=t("no_values_ticked") />
                </Show>
                {move || view! {
                    <ConsentButton
                        class="primary"
                        label=t("confirm")
                        disabled=is_nothing_ticked.get()
                        on_click=confirm
                    />
                }}
                <Button label=t("refuse") on_click=move || session.send(Command::Decline { question }) />
            </div>
        </Sheet>
    }
    .into_any()
}
