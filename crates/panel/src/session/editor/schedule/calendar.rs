//! The fields of the schedules that run on certain days: daily, weekly and monthly.

use countersign_core::plan::schedule::Weekday;
use countersign_messages::{Outline, ScheduleForm};
use leptos::prelude::*;

use super::inputs::{DurationFields, ScheduleCheckbox, ScheduleInput};
use crate::bridge::{t, weekdays};
use crate::widgets::{Checkbox, InputKind, Select};

/// What every calendar has besides its days.
#[component]
pub(super) fn CalendarFields(outline: RwSignal<Outline>, stride_label: String) -> impl IntoView {
    view! {
        <ScheduleCheckbox outline field=|form| &mut form.in_window label=t("in_window") />
        <Show when=move || outline.read().schedule.in_window fallback=move || view! { <TimesOfDay outline /> }>
            <TimeWindow outline />
        </Show>
        <div class="pair">
            <ScheduleInput
                outline
                field=|form| &mut form.stride
                label=stride_label
                kind=InputKind::Number
                placeholder=t("stride_hint")
            />
            <ScheduleInput outline field=|form| &mut form.from label=t("first_day") kind=InputKind::Date />
        </div>
    }
    .into_any()
}

#[component]
fn TimesOfDay(outline: RwSignal<Outline>) -> impl IntoView {
    view! {
        <div class="pair">
            <ScheduleInput outline field=|form| &mut form.time label=t("time_of_day") kind=InputKind::Time />
            <ScheduleInput
                outline
                field=|form| &mut form.more_times
                label=t("more_times")
                placeholder=t("more_times_hint")
            />
        </div>
    }
    .into_any()
}

#[component]
fn TimeWindow(outline: RwSignal<Outline>) -> impl IntoView {
    view! {
        <div class="pair">
            <ScheduleInput outline field=|form| &mut form.time label=t("window_from") kind=InputKind::Time />
            <ScheduleInput outline field=|form| &mut form.window_end label=t("window_to") kind=InputKind::Time />
        </div>
        <DurationFields outline label=t("every") />
    }
    .into_any()
}

#[component]
pub(super) fn WeekdayChoices(outline: RwSignal<Outline>) -> impl IntoView {
    view! { <DayCheckboxes outline field=|form| &mut form.weekdays label=t("weekdays") names=weekdays() /> }
}

/// Such as the first and third Monday.
#[component]
pub(super) fn NthWeekdayFields(outline: RwSignal<Outline>) -> impl IntoView {
    let names = vec![t("nth_first"), t("nth_second"), t("nth_third"), t("nth_fourth"), t("nth_last")];
    let mut options: Vec<_> = Weekday::ALL.into_iter().map(Some).zip(weekdays()).collect();
    options.push((None, t("workday")));
    view! {
        <DayCheckboxes outline field=|form| &mut form.nth label=t("nth") names />
        <Select
            label=t("nth_weekday")
            options
            selected=move || outline.read().schedule.nth_weekday
            on_change=move |day| outline.write().schedule.nth_weekday = day
        />
    }
    .into_any()
}

/// One checkbox for each flag of `field`.
#[component]
fn DayCheckboxes(
    outline: RwSignal<Outline>,
    field: fn(&mut ScheduleForm) -> &mut [bool],
    label: String,
    names: Vec<String>,
) -> impl IntoView {
    let flags = field(&mut outline.read_untracked().schedule.clone()).to_vec();
    let checkboxes = names.into_iter().zip(flags).enumerate().map(|(index, (label, checked))| {
        let on_change = move |checked| {
            if let Some(flag) = field(&mut outline.write().schedule).get_mut(index) {
                *flag = checked;
            }
        };
        view! { <Checkbox label checked on_change /> }
    });
    view! { <div class="switch days" role="group" aria-label=label>{checkboxes.collect_view()}</div> }
}
