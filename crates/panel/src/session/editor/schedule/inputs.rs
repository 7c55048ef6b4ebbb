//! Inputs that are each tied to one field of the schedule's form.

use countersign_messages::{Outline, ScheduleForm, Unit};
use leptos::prelude::*;

use crate::bridge::t;
use crate::widgets::{Checkbox, InputKind, Select, TextField};

#[component]
pub(super) fn ScheduleInput(
    outline: RwSignal<Outline>,
    field: fn(&mut ScheduleForm) -> &mut String,
    label: String,
    #[prop(optional)] kind: InputKind,
    #[prop(optional)] placeholder: Option<String>,
    #[prop(optional)] suggestions: Option<&'static str>,
) -> impl IntoView {
    let value = field(&mut outline.read_untracked().schedule.clone()).clone();
    let on_input = move |text| *field(&mut outline.write().schedule) = text;
    view! { <TextField label kind nostrip:placeholder=placeholder nostrip:suggestions=suggestions value on_input /> }
}

#[component]
pub(super) fn ScheduleCheckbox(
    outline: RwSignal<Outline>,
    field: fn(&mut ScheduleForm) -> &mut bool,
    label: String,
    #[prop(optional)] note: Option<String>,
) -> impl IntoView {
    let checked = *field(&mut outline.read_untracked().schedule.clone());
    let on_change = move |checked| *field(&mut outline.write().schedule) = checked;
    view! { <Checkbox label nostrip:note=note checked on_change /> }
}

/// An amount and its unit.
#[component]
pub(super) fn DurationFields(outline: RwSignal<Outline>, label: String) -> impl IntoView {
    let options = vec![
        (Unit::Seconds, t("unit_seconds")),
        (Unit::Minutes, t("unit_minutes")),
        (Unit::Hours, t("unit_hours")),
        (Unit::Days, t("unit_days")),
        (Unit::Weeks, t("unit_weeks")),
        (Unit::Months, t("unit_months")),
        (Unit::Mixed, t("unit_mixed")),
    ];
    view! {
        <div class="pair">
            <ScheduleInput outline field=|form| &mut form.amount label kind=InputKind::Number />
            <Select
                label=t("unit")
                options
                selected=move || outline.read().schedule.unit
                on_change=move |unit| outline.write().schedule.unit = unit
            />
        </div>
    }
    .into_any()
}
