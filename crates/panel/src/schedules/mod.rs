//! The plans that have a standing approval, and what their runs came to.

mod results;

use std::time::Duration;

use countersign_core::review::ScheduleView;
use countersign_core::{Control, Phase, Session};
use countersign_messages::{Command, Request, Scheduled};
use leptos::prelude::*;

pub(crate) use self::results::{RunResults, RunSummary};
use crate::bridge::{self, ask, t, zoned_time};
use crate::state::{Panel, SessionId};
use crate::widgets::{Button, Confirm, ConsentButton, Definitions, Heading, Paragraph, PhaseBadge, RowButton, Span};

/// The background pushes only the session that is open, so this page asks again.
const REFRESH_INTERVAL: Duration = Duration::from_secs(2);

#[component]
pub(crate) fn SchedulesPage(panel: Panel) -> impl IntoView {
    let answer = panel.load::<Vec<Scheduled>>(Request::Schedules);
    let refresh = move || async move {
        answer.try_set(Some(ask(Request::Schedules).await?));
        Ok(())
    };
    if let Ok(timer) = set_interval_with_handle(move || panel.spawn(refresh()), REFRESH_INTERVAL) {
        on_cleanup(move || timer.clear());
    }
    let on_command = Callback::new(move |(id, command)| {
        panel.attempt(async move {
            bridge::command(id, command).await?;
            refresh().await
        });
    });
    let plans = Memo::new(move |_| answer.get());
    // Not a `<For>`: any change can move the rows under the pointer, so every consent button must start afresh.
    let list = move |plans: Vec<Scheduled>| {
        if plans.is_empty() {
            return view! { <Paragraph class="empty" text=t("schedules_empty") /> }.into_any();
        }
        let rows = plans.into_iter().map(|plan| view! { <li><ScheduledPlan panel plan on_command /></li> });
        view! { <ul class="rows">{rows.collect_view()}</ul> }.into_any()
    };
    view! {
        <Heading text=t("schedules") />
        {move || plans.get().map(list)}
    }
    .into_any()
}

#[component]
fn ScheduledPlan(panel: Panel, plan: Scheduled, on_command: Callback<(String, Command)>) -> impl IntoView {
    let Scheduled { id, title, phase, message, schedule, controls } = plan;
    let session = SessionId::Stored(id.clone());
    let id = StoredValue::new(id);
    let send = move |command| on_command.run((id.get_value(), command));
    let is_halted = matches!(phase, Phase::Paused | Phase::Stalled);
    // Nobody here has seen an imported plan's card, so it is resumed from there.
    let may_resume = controls.contains(&Control::Resume) && message != Session::IMPORTED;
    view! {
        <div class="card scheduled">
            <RowButton on_click=move || panel.open(id.get_value())>
                <Span class="title" text=title />
                <PhaseBadge phase />
            </RowButton>
            {is_halted.then(|| view! { <Paragraph class="callout warning" text=message /> })}
            <ScheduleTimes schedule=schedule.clone() />
            <RunResults panel session runs=schedule.results.clone() shown_count=1 />
            <div class="buttons">
                {controls.contains(&Control::RunNow).then(|| view! {
                    <ConsentButton label=run_now_label(schedule.suspended) on_click=move || send(Command::RunNow) />
                })}
                {may_resume.then(|| view! {
                    <ConsentButton label=t("resume") on_click=move || send(Command::Resume) />
                })}
                {controls.contains(&Control::Pause).then(|| view! {
                    <Button label=t("pause") on_click=move || send(Command::Pause) />
                })}
                {controls.contains(&Control::Cancel).then(|| view! {
                    <RevokeButton class="danger" on_revoke=move || send(Command::Cancel) />
                })}
            </div>
        </div>
    }
    .into_any()
}

pub(crate) fn run_now_label(is_suspended: bool) -> String {
    if is_suspended { t("go_on_now") } else { t("run_now") }
}

#[component]
pub(crate) fn RevokeButton(class: &'static str, #[prop(into)] on_revoke: Callback<()>) -> impl IntoView {
    view! {
        <Confirm question=t("revoke_question") confirm_label=t("revoke_for_good") on_confirm=on_revoke let:ask_first>
            <Button class label=t("revoke") on_click=ask_first />
        </Confirm>
    }
    .into_any()
}

/// When it runs, and until when it may.
#[component]
pub(crate) fn ScheduleTimes(schedule: ScheduleView) -> impl IntoView {
    let next_label = if schedule.suspended { t("goes_on_at") } else { t("next_run") };
    let pairs = vec![
        (t("when"), schedule.words),
        (next_label, schedule.next.map_or_else(|| t("no_next_run"), zoned_time)),
        (t("approved_until"), zoned_time(schedule.expires)),
    ];
    view! { <Definitions pairs /> }
}
