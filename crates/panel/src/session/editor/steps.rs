//! The form for a plan's steps and grants.

use countersign_messages::{LimitKind, Outline, OutlineGrant, OutlineLimit, OutlineStep};
use leptos::prelude::*;

use crate::bridge::{focus, t, t_with};
use crate::widgets::{Field, button, button_unless, fieldset, group, live, parts, span, tick};

/// A plan with more steps than this starts with each one folded.
const MOST_UNFOLDED: usize = 6;

pub(super) fn steps(outline: RwSignal<Outline>) -> AnyView {
    let keys = Memo::new(move |_| outline.read().steps.iter().map(|step| step.key).collect::<Vec<_>>());
    let few = keys.read_untracked().len() <= MOST_UNFOLDED;
    let add = move || {
        let key = keys.read_untracked().iter().map(|key| key + 1).fold(Outline::FIRST_NEW_KEY, usize::max);
        outline.write().steps.push(OutlineStep { key, ..OutlineStep::default() });
        focus(&format!("#step-{key} textarea"));
    };
    let form = move |key| step(outline, keys, key, few || key >= Outline::FIRST_NEW_KEY);
    let forms = view! { <For each=move || keys.get() key=|key| *key children=form /> };
    group("stack", parts![forms, button("add_step", "add", add)])
}

pub(super) fn whole_run(outline: RwSignal<Outline>) -> Option<AnyView> {
    let grants = outline.read_untracked().grants.clone();
    (!grants.is_empty()).then(|| fieldset(t("whole_run"), grant_forms(outline, None, grants)))
}

fn step(outline: RwSignal<Outline>, keys: Memo<Vec<usize>>, key: usize, unfolded: bool) -> AnyView {
    let position = Memo::new(move |_| keys.read().iter().position(|found| *found == key).unwrap_or_default());
    let step = outline.read_untracked().steps.iter().find(|step| step.key == key).cloned().unwrap_or_default();
    let action = RwSignal::new(step.action.clone());
    let reword = move |text: String| {
        action.set(text.clone());
        if let Some(step) = outline.write().step_mut(key) {
            step.action = text;
        }
    };
    let set_done_when = move |text| outline.write().step_mut(key).map_or((), |step| step.done_when = text);
    let shift = move |by: isize| {
        let at = position.get_untracked();
        if let Some(other) = at.checked_add_signed(by).filter(|other| *other < keys.read_untracked().len()) {
            outline.write().steps.swap(at, other);
        }
        // An element that moves loses the focus.
        focus(&format!("#step-{key} {}:enabled, #step-{key} summary", if by < 0 { ".up" } else { ".down" }));
    };
    let remove = move || {
        outline.write().steps.retain(|step| step.key != key);
        focus("button.add");
    };
    let is_first = Signal::derive(move || position.get() == 0);
    let is_last = Signal::derive(move || position.get() + 1 == keys.read().len());
    let order = parts![
        button_unless("move_up", "link up", is_first, move || shift(-1)),
        button_unless("move_down", "link down", is_last, move || shift(1)),
        button("remove_step", "link danger", remove),
    ];
    let content = parts![
        Field::new("step_action").kind("lines").starting(step.action, reword),
        Field::new("done_when").kind("lines").starting(step.done_when, set_done_when),
        grant_forms(outline, Some(key), step.grants),
        group("links", order),
    ];
    let name = live(move || parts![t_with("step_number", &[&(position.get() + 1)]), span("gist", action.get())]);
    view! { <details class="step-form" id=format!("step-{key}") open=unfolded><summary>{name}</summary>{content}</details> }
        .into_any()
}

/// The grants of one step, or with `None` those of the whole run.
fn grant_forms(outline: RwSignal<Outline>, step: Option<usize>, grants: Vec<OutlineGrant>) -> Vec<AnyView> {
    let form = |(at, OutlineGrant { text, keep, count, limits })| {
        let change = move |change: &dyn Fn(&mut OutlineGrant)| outline.write().grant_mut(step, at).map_or((), change);
        let count = count.map(|count| {
            let field = Field::new("at_most").kind("count").hint("default_count");
            field.starting(count, move |text| change(&|grant| grant.count = Some(text.clone())))
        });
        let limit = |(which, OutlineLimit { kind, name, value }): (usize, OutlineLimit)| {
            let field = match kind {
                LimitKind::Place => Field::new("limit_place"),
                LimitKind::Most => Field::named(t_with("limit_most", &[&name])).kind("count").hint("no_bound"),
                LimitKind::Total => Field::named(t_with("limit_total", &[&name])).kind("count").hint("no_bound"),
            };
            field.starting(value, move |text| {
                change(&|grant| grant.limits.get_mut(which).map_or((), |limit| limit.value.clone_from(&text)));
            })
        };
        let limits: Vec<_> = limits.into_iter().enumerate().map(limit).collect();
        let kept =
            tick(t_with("may", &[&text]), None, Signal::stored(keep), move |on| change(&|grant| grant.keep = on));
        group("grant-form", parts![kept, count, limits])
    };
    grants.into_iter().enumerate().map(form).collect()
}
