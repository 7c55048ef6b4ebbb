//! The form for a schedule. The background reads it as it is typed, and says when it would run.

mod advanced;
mod calendar;
mod inputs;

use countersign_messages::{Outline, Repeat, Request};
use leptos::prelude::*;
use leptos::task::spawn_local;

use self::advanced::AdvancedFields;
use self::calendar::{CalendarFields, NthWeekdayFields, WeekdayChoices};
use self::inputs::{DurationFields, ScheduleInput};
use crate::bridge::{ask, t, zones};
use crate::widgets::{Fieldset, InputKind, Keyed, ListSection, Paragraph, Select, Suggestions};

const ZONES_ID: &str = "zones";

#[component]
pub(super) fn ScheduleFields(outline: RwSignal<Outline>) -> impl IntoView {
    let repeat = Memo::new(move |_| outline.read().schedule.repeat);
    let options = vec![
        (Repeat::Now, t("repeat_now")),
        (Repeat::Once, t("repeat_once")),
        (Repeat::After, t("repeat_after")),
        (Repeat::Daily, t("repeat_daily")),
        (Repeat::Weekly, t("repeat_weekly")),
        (Repeat::Monthly, t("repeat_monthly")),
        (Repeat::MonthlyWeekday, t("repeat_monthly_weekday")),
        (Repeat::Every, t("repeat_every")),
        (Repeat::Cron, t("repeat_cron")),
        (Repeat::Wait, t("repeat_wait")),
    ];
    view! {
        <Fieldset legend=t("schedule")>
            <Select
                label=t("runs")
                options
                selected=move || repeat.get()
                on_change=move |repeat| outline.write().schedule.repeat = repeat
            />
            <Keyed value=move || repeat.get() let:repeat>
                {(repeat != Repeat::Now).then(|| view! {
                    <TimingFields outline repeat />
                    <ScheduleInput outline field=|form| &mut form.zone label=t("zone") suggestions=ZONES_ID />
                    <Suggestions id=ZONES_ID values=zones() />
                    <Preview outline />
                    <AdvancedFields outline />
                })}
            </Keyed>
        </Fieldset>
    }
    .into_any()
}

/// The fields that say when this kind of schedule runs.
#[component]
fn TimingFields(outline: RwSignal<Outline>, repeat: Repeat) -> impl IntoView {
    match repeat {
        Repeat::Now => ().into_any(),
        Repeat::Once => view! {
            <ScheduleInput outline field=|form| &mut form.at label=t("date_and_time") kind=InputKind::DateAndTime />
        }
        .into_any(),
        Repeat::After => view! { <DurationFields outline label=t("delay") /> }.into_any(),
        Repeat::Daily => view! { <CalendarFields outline stride_label=t("stride_days") /> }.into_any(),
        Repeat::Weekly => view! {
            <WeekdayChoices outline />
            <CalendarFields outline stride_label=t("stride_weeks") />
        }
        .into_any(),
        Repeat::Monthly => view! {
            <ScheduleInput
                outline
                field=|form| &mut form.day_of_month
                label=t("day_of_month")
                placeholder=t("day_of_month_hint")
            />
            <CalendarFields outline stride_label=t("stride_months") />
        }
        .into_any(),
        Repeat::MonthlyWeekday => view! {
            <NthWeekdayFields outline />
            <CalendarFields outline stride_label=t("stride_months") />
        }
        .into_any(),
        Repeat::Every => view! {
            <DurationFields outline label=t("every") />
            <ScheduleInput outline field=|form| &mut form.at label=t("first_run_at") kind=InputKind::DateAndTime />
        }
        .into_any(),
        Repeat::Cron => view! {
            <ScheduleInput outline field=|form| &mut form.cron label=t("cron") placeholder=t("cron_hint") />
        }
        .into_any(),
        Repeat::Wait => view! {
            <ScheduleInput outline field=|form| &mut form.waiting_for label=t("waiting_for") />
            <DurationFields outline label=t("delay") />
            <ScheduleInput outline field=|form| &mut form.max_runs label=t("most_waits") kind=InputKind::Number />
        }
        .into_any(),
    }
}

/// The schedule in words, or what to mend in it.
#[component]
fn Preview(outline: RwSignal<Outline>) -> impl IntoView {
    let form = Memo::new(move |_| outline.read().schedule.clone());
    let preview = RwSignal::new(Ok(Vec::new()));
    Effect::new(move || {
        let asked = form.get();
        spawn_local(async move {
            let answer = ask(Request::PreviewSchedule(Box::new(asked.clone()))).await;
            // A late answer is about a form that has changed since.
            if form.try_get_untracked() == Some(asked) {
                preview.try_set(answer);
            }
        });
    });
    view! {
        <div role="status" class="preview">
            {move || match preview.get() {
                Ok(items) => view! { <ListSection class="callout info" title=t("preview") items /> }.into_any(),
                Err(text) => view! { <Paragraph class="callout warning" text /> }.into_any(),
            }}
        </div>
    }
    .into_any()
}
