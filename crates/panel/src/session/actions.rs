//! What the person can do next, at the foot of the panel. The core says which controls work, and this lays them out.

use countersign_core::review::{NoteKind, ScheduleView};
use countersign_core::{Control, Phase, Session};
use countersign_messages::{Command, Format, Request, Screen};
use leptos::prelude::*;

use super::conversation::{edit_request, follow_up};
use super::record::save_as;
use super::table::Edits;
use super::{Open, UnsentInput, feedback};
use crate::bridge::{ask, focus, is_web_review, t};
use crate::schedules::{revoke, run_now_label};
use crate::widgets::{button, consent, consent_unless, fresh, group, live, paragraph, parts};

/// What decides the buttons. When any of it changes, they are drawn anew.
#[derive(Clone, PartialEq)]
struct Choices {
    phase: Phase,
    revision: Option<String>,
    controls: Vec<Control>,
    /// Every row of the table is unticked.
    emptied: bool,
    /// The planner is at work.
    looking: bool,
    unscoped: bool,
    plan_only: bool,
    /// Advice that arrives moves the card, as a new revision would.
    critiqued: bool,
    schedule: Option<ScheduleView>,
    has_draft: bool,
    one_run: bool,
    /// The run waits for the person to log in or answer a CAPTCHA.
    handed_over: bool,
}

pub(super) fn actions(open: Open) -> AnyView {
    let (table, editable) = (open.table(), Memo::new(move |_| open.editable_revision()));
    let emptied = Memo::new(move |_| {
        let rows = &table.read().rows;
        !rows.is_empty()
            && editable.get().is_some_and(|revision| Edits::new(open.edits, revision).count_kept(rows) == 0)
    });
    let choices = Memo::new(move |_| {
        let (plan_only, emptied) = (open.is_plan_only(), emptied.get());
        open.screen.with(|Screen { view, last_error, controls, .. }| Choices {
            phase: view.phase,
            revision: view.card.as_ref().map(|card| card.revision.clone()),
            controls: controls.clone(),
            unscoped: view.card.iter().flat_map(|card| &card.lints).any(|lint| lint.kind == NoteKind::Unscoped),
            emptied,
            looking: view.phase == Phase::Planning && last_error.is_none(),
            plan_only,
            critiqued: view.critique.is_some(),
            schedule: view.schedule.clone(),
            has_draft: view.has_draft,
            one_run: view.approves_one_run,
            handed_over: [Session::NEEDS_LOGIN, Session::NEEDS_CAPTCHA].contains(&view.message.as_str()),
        })
    });
    let writing = Memo::new(move |_| feedback::is_begun(open) && open.offers(Control::AskForChanges));
    let content = live(move || {
        let choices = choices.get();
        if writing.get() { fresh(move || feedback::form(open)) } else { untrack(|| buttons(open, choices)).into_any() }
    });
    group("actions", vec![content])
}

fn buttons(open: Open, choices: Choices) -> Vec<AnyView> {
    let Choices {
        phase,
        revision,
        controls,
        emptied,
        looking,
        unscoped,
        plan_only,
        schedule,
        has_draft,
        one_run,
        handed_over,
        ..
    } = choices;
    let has = |control| controls.contains(&control);
    let sends = |control, label, kind, command| has(control).then(|| button(label, kind, open.sends(command)));
    let agrees = |control, label, command| has(control).then(|| consent(label, "primary", open.sends(command)));
    let links = |links| group("links", links);
    let write = |label| has(Control::AskForChanges).then(|| button(label, "link", move || feedback::begin(open)));
    let edit = || has(Control::Edit).then(|| button("edit", "", move || begin_edit(open)));
    let clone = |kind| {
        let start = move || open.panel.start(ask(Request::Clone { session: open.id.get_value() }));
        has(Control::Clone).then(|| button("clone", kind, start))
    };
    let review =
        |label, kind| has(Control::ReviewAgain).then(|| button(label, kind, move || feedback::review_again(open)));
    // Giving up a change to a scheduled plan must not end the schedule.
    let cancel = || {
        if has_draft {
            sends(Control::Reject, "keep_approved", "", Command::Reject(String::new()))
        } else {
            sends(Control::Cancel, "cancel", "", Command::Cancel)
        }
    };
    let pause = || sends(Control::Pause, "pause", "", Command::Pause);
    let takes_requests = !is_web_review();
    let new = || takes_requests.then(|| button("new_request", "link", move || open.panel.open(None)));
    let reword = |kind| {
        (takes_requests && !has(Control::Clone)).then(|| button("edit_request", kind, move || edit_request(open)))
    };
    let revoke = |kind| has(Control::Cancel).then(|| revoke(kind, Box::new(open.sends(Command::Cancel))));

    // Stopping one run of a schedule is not the same as ending the schedule.
    let stop = || match &schedule {
        _ if has(Control::StopRun) => sends(Control::StopRun, "stop_run", "danger", Command::StopRun),
        Some(schedule) if !schedule.running || schedule.suspended => revoke("danger"),
        _ => sends(Control::Cancel, "stop", "danger", Command::Cancel),
    };
    let end_schedule = || revoke("link danger").filter(|_| has(Control::StopRun));
    let advise = || {
        let scope = sends(Control::Advise, "scope", "link", Command::Scope).filter(|_| unscoped);
        parts![write("ask_or_reject"), sends(Control::Advise, "critique", "link", Command::Critique), scope]
    };
    match (phase, revision) {
        (Phase::Proposed, Some(_)) if plan_only => {
            let save = button("download_plan", "", move || save_as(open, Format::Markdown, None));
            let run = button("run_plan", "link", move || {
                open.means_to_run.set(true);
                focus("main");
            });
            parts![save, edit(), cancel(), links(parts![advise(), run])]
        }
        (Phase::Proposed, Some(revision)) => {
            let edits = Edits::new(open.edits, revision.clone());
            let (shown, blocked) = (revision.clone(), !has(Control::Approve) || emptied);
            let for_later_runs =
                move || open.command(Command::ApproveForLaterRuns { revision: shown.clone(), edits: edits.to_send() });
            let approve = move || {
                let (start, model) = (open.start.get_untracked(), open.model.get_untracked());
                open.command(Command::Approve { revision: revision.clone(), start, model, edits: edits.to_send() });
            };
            parts![
                paragraph("muted wide", t("nothing_ticked")).filter(|_| emptied),
                consent_unless(
                    if one_run { "approve_one_run" } else { "approve" },
                    "primary",
                    blocked,
                    Box::new(approve)
                ),
                one_run.then(|| consent_unless("approve_later_runs", "", blocked, Box::new(for_later_runs))),
                edit(),
                cancel(),
                links(advise())
            ]
        }
        (Phase::Planning, _) if looking && !has_draft => parts![reword(""), review("back_to_plan", ""), stop()],
        (Phase::Planning, _) => parts![reword(""), review("back_to_plan", "").or_else(edit), cancel()],
        (Phase::Proposed | Phase::Questions, _) => parts![edit(), cancel()],
        (Phase::Stale, _) => parts![clone(""), cancel(), links(parts![write("ask_or_reject")])],
        (Phase::Scheduled, _) => {
            let run =
                schedule.as_ref().and_then(|found| agrees(Control::RunNow, run_now_label(found), Command::RunNow));
            parts![run, pause(), edit(), stop(), links(parts![write("ask_changes"), end_schedule()])]
        }
        (Phase::Running | Phase::Waiting, _) => parts![pause(), stop(), links(parts![end_schedule()])],
        (Phase::Paused | Phase::Stalled, _) => parts![
            agrees(Control::Resume, if handed_over { "continue" } else { "resume" }, Command::Resume),
            review("review_again", "primary"),
            edit(),
            stop(),
            links(parts![write("ask_changes"), end_schedule()])
        ],
        (Phase::Failed, Some(_)) => parts![
            agrees(Control::Retry, "retry", Command::Retry),
            review("review_again", "primary"),
            edit(),
            clone(""),
            links(parts![write("ask_changes"), new()])
        ],
        _ if !takes_requests => Vec::new(),
        _ => parts![fresh(move || follow_up(open)), links(parts![new(), clone("link"), reword("link")])],
    }
}

fn begin_edit(open: Open) {
    let request = Request::Outline { session: open.id.get_value() };
    open.panel.attempt(async move {
        open.draft.try_set(UnsentInput::Form { outline: ask(request).await?, changed: false });
        Ok(())
    });
}
