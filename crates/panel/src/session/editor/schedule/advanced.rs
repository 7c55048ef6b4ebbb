//! The folded part of the schedule's form: when it ends, and what happens to a missed run.

use countersign_messages::{Outline, Repeat, ScheduleForm};
use leptos::prelude::*;

use super::inputs::{ScheduleCheckbox, ScheduleInput};
use crate::bridge::t;
use crate::widgets::{Fold, InputKind};

/// Which of the fields a schedule has.
#[derive(Debug, PartialEq)]
struct AdvancedOptions {
    has_end: bool,
    has_run_limits: bool,
    can_skip_missed: bool,
}

impl AdvancedOptions {
    fn of(form: &ScheduleForm) -> Self {
        let repeats = form.repeat.repeats();
        Self {
            // An end that is filled in applies to any schedule, so it must stay in view.
            has_end: repeats || !form.until.is_empty() || !form.until_time.is_empty(),
            has_run_limits: repeats,
            can_skip_missed: form.repeat != Repeat::Wait,
        }
    }
}

#[component]
pub(super) fn AdvancedFields(outline: RwSignal<Outline>) -> impl IntoView {
    let AdvancedOptions { has_end, has_run_limits, can_skip_missed } =
        AdvancedOptions::of(&outline.read_untracked().schedule);
    if !has_end && !has_run_limits && !can_skip_missed {
        return ().into_any();
    }
    view! {
        <Fold summary=t("advanced")>
            {has_end.then(|| view! { <EndFields outline /> })}
            {has_run_limits.then(|| view! { <RunLimitFields outline /> })}
            {can_skip_missed.then(|| view! {
                <ScheduleCheckbox
                    outline
                    field=|form| &mut form.skip_missed
                    label=t("skip_missed")
                    note=t("skip_missed_note")
                />
            })}
        </Fold>
    }
    .into_any()
}

#[component]
fn EndFields(outline: RwSignal<Outline>) -> impl IntoView {
    view! {
        <div class="pair">
            <ScheduleInput outline field=|form| &mut form.until label=t("last_day") kind=InputKind::Date />
            <ScheduleInput outline field=|form| &mut form.until_time label=t("until_time") kind=InputKind::Time />
        </div>
    }
    .into_any()
}

#[component]
fn RunLimitFields(outline: RwSignal<Outline>) -> impl IntoView {
    view! {
        <ScheduleInput outline field=|form| &mut form.max_runs label=t("most_runs") kind=InputKind::Number />
        <ScheduleInput outline field=|form| &mut form.watch_for label=t("watch_for") placeholder=t("watch_for_hint") />
        <ScheduleCheckbox outline field=|form| &mut form.stop_when_met label=t("stop_when_met") />
    }
    .into_any()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn form(repeat: Repeat) -> ScheduleForm {
        ScheduleForm { repeat, ..ScheduleForm::default() }
    }

    #[test]
    fn a_repeating_schedule_has_every_option() {
        let all = AdvancedOptions { has_end: true, has_run_limits: true, can_skip_missed: true };
        assert_eq!(AdvancedOptions::of(&form(Repeat::Weekly)), all);
    }

    #[test]
    fn a_wait_has_none() {
        let none = AdvancedOptions { has_end: false, has_run_limits: false, can_skip_missed: false };
        assert_eq!(AdvancedOptions::of(&form(Repeat::Wait)), none);
    }

    #[test]
    fn a_single_run_shows_an_end_only_if_it_has_one() {
        assert!(!AdvancedOptions::of(&form(Repeat::Once)).has_end);
        assert!(AdvancedOptions::of(&ScheduleForm { until: "2030-01-01".into(), ..form(Repeat::Once) }).has_end);
        assert!(AdvancedOptions::of(&ScheduleForm { until_time: "12:00".into(), ..form(Repeat::Once) }).has_end);
    }
}
