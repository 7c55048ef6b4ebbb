//! What the person can do next, at the foot of the panel.

mod layout;

use countersign_core::Control;
use countersign_messages::{Command, Format, Request};
use leptos::prelude::*;

use self::layout::{BarItem, BarState};
use super::OpenSession;
use super::conversation::{FollowUpBox, edit_request};
use super::editor::open_editor;
use super::feedback::{FeedbackForm, begin_feedback, has_begun_feedback, review_again};
use crate::bridge::{ask, focus, is_web_review, t};
use crate::schedules::{RevokeButton, run_now_label};
use crate::widgets::{Button, ConsentButton, Keyed, Paragraph};

#[component]
pub(super) fn ActionBar(session: OpenSession) -> impl IntoView {
    let is_writing_feedback = move || has_begun_feedback(session) && session.offers(Control::AskForChanges);
    view! {
        <div class="actions">
            <Show when=is_writing_feedback fallback=move || view! { <BarItems session /> }>
                <FeedbackForm session />
            </Show>
        </div>
    }
    .into_any()
}

#[component]
fn BarItems(session: OpenSession) -> impl IntoView {
    let table = session.select_table();
    let is_nothing_ticked = Memo::new(move |_| {
        let Some(revision) = session.editable_revision() else { return false };
        let rows = &table.read().rows;
        !rows.is_empty() && session.plan_edits.read().of(&revision).count_ticked(rows) == 0
    });
    let state = Memo::new(move |_| {
        let mut state = session.screen.with(BarState::of);
        state.is_plan_only = session.is_plan_only();
        state.is_nothing_ticked = is_nothing_ticked.get();
        state.is_web_review = is_web_review();
        state
    });
    let layout = Memo::new(move |_| state.read().layout());
    view! {
        <Show when=move || is_nothing_ticked.get()>
            <Paragraph class="muted wide" text=t("nothing_ticked") />
        </Show>
        <For each=move || layout.get().buttons key=|item| *item let:item>
            <Item session state item />
        </For>
        <Show when=move || layout.read().links.is_some()>
            <div class="links">
                <For each=move || layout.get().links.unwrap_or_default() key=|item| *item let:item>
                    <Item session state item is_link=true />
                </For>
            </div>
        </Show>
    }
    .into_any()
}

#[component]
fn Item(session: OpenSession, state: Memo<BarState>, item: BarItem, #[prop(optional)] is_link: bool) -> impl IntoView {
    let send = move |command: Command| Callback::new(move |()| session.send(command.clone()));
    let call = move |action: fn(OpenSession)| Callback::new(move |()| action(session));
    let button = move |label, class, on_click: Callback<()>| {
        let class = if is_link { "link" } else { class };
        view! { <Button class label on_click /> }.into_any()
    };
    let consent = move |label: fn(&BarState) -> String, on_click: Callback<()>| {
        view! {
            <Keyed value=move || state.get() let:state>
                <ConsentButton class="primary" label=label(&state) on_click />
            </Keyed>
        }
        .into_any()
    };
    match item {
        BarItem::Approve | BarItem::ApproveForLaterRuns => view! {
            <Keyed value=move || state.get() let:state>
                <ApproveButton session state for_later_runs={item == BarItem::ApproveForLaterRuns} />
            </Keyed>
        }
        .into_any(),
        BarItem::Resume => {
            consent(|state| if state.is_handed_over { t("continue") } else { t("resume") }, send(Command::Resume))
        }
        BarItem::Retry => consent(|_| t("retry"), send(Command::Retry)),
        BarItem::RunNow => consent(|state| run_now_label(state.is_suspended()), send(Command::RunNow)),
        BarItem::DownloadPlan => button(t("download_plan"), "", call(download_plan)),
        BarItem::RunPlan => button(t("run_plan"), "", call(offer_approval)),
        BarItem::Edit => button(t("edit"), "", call(open_editor)),
        BarItem::AskOrReject => button(t("ask_or_reject"), "", call(begin_feedback)),
        BarItem::AskForChanges => button(t("ask_changes"), "", call(begin_feedback)),
        BarItem::Critique => button(t("critique"), "", send(Command::Critique)),
        BarItem::Scope => button(t("scope"), "", send(Command::Scope)),
        BarItem::BackToPlan => button(t("back_to_plan"), "", call(review_again)),
        BarItem::ReviewAgain => button(t("review_again"), "primary", call(review_again)),
        BarItem::Pause => button(t("pause"), "", send(Command::Pause)),
        BarItem::Cancel => button(t("cancel"), "", send(Command::Cancel)),
        BarItem::KeepApproved => button(t("keep_approved"), "", send(Command::Reject(String::new()))),
        BarItem::Stop => button(t("stop"), "danger", send(Command::Cancel)),
        BarItem::StopRun => button(t("stop_run"), "danger", send(Command::StopRun)),
        BarItem::Revoke => {
            let class = if is_link { "link danger" } else { "danger" };
            view! { <RevokeButton class on_revoke=send(Command::Cancel) /> }.into_any()
        }
        BarItem::ClonePlan => button(t("clone"), "", call(clone_plan)),
        BarItem::EditRequest => button(t("edit_request"), "", call(edit_request)),
        BarItem::NewRequest => button(t("new_request"), "", call(|session| session.panel.go_home())),
        BarItem::FollowUp => view! { <FollowUpBox session /> }.into_any(),
    }
}

/// It is created for one `state`, so a click approves the revision that was showing when its delay began.
#[component]
fn ApproveButton(session: OpenSession, state: BarState, for_later_runs: bool) -> impl IntoView {
    let (class, label) = if for_later_runs {
        ("", t("approve_later_runs"))
    } else if state.approves_one_run {
        ("primary", t("approve_one_run"))
    } else {
        ("primary", t("approve"))
    };
    let disabled = !state.can_approve();
    let approve = move || {
        let Some(revision) = state.revision.clone() else { return };
        let edits = session.plan_edits.read_untracked().of(&revision).to_send();
        if for_later_runs {
            session.send(Command::ApproveForLaterRuns { revision, edits });
        } else {
            let (start, model) = (session.start.get_untracked(), session.model.get_untracked());
            session.send(Command::Approve { revision, start, model, edits });
        }
    };
    view! { <ConsentButton class label disabled on_click=approve /> }
}

fn download_plan(session: OpenSession) {
    session.download(Request::Export { session: session.id(), format: Format::Markdown });
}

fn offer_approval(session: OpenSession) {
    session.wants_to_run.set(true);
    focus("main");
}

fn clone_plan(session: OpenSession) {
    session.panel.start_session(ask(Request::Clone { session: session.id() }));
}
