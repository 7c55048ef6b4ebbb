//! The form for a plan's steps.

use countersign_messages::{Outline, OutlineStep};
use leptos::prelude::*;

use super::grants::GrantForms;
use crate::bridge::{focus, t, t_with};
use crate::widgets::{Button, TextArea};

/// A plan with more steps than this starts with each one folded.
const MOST_UNFOLDED: usize = 6;

#[derive(Clone, Copy)]
enum Direction {
    Up,
    Down,
}

#[component]
pub(super) fn StepForms(outline: RwSignal<Outline>) -> impl IntoView {
    let keys = Memo::new(move |_| outline.read().steps.iter().map(|step| step.key).collect::<Vec<_>>());
    let is_short = keys.read_untracked().len() <= MOST_UNFOLDED;
    let starts_open = move |key| is_short || key >= Outline::FIRST_NEW_KEY;
    let add = move || {
        let key = add_step(&mut outline.write().steps);
        focus(&format!("#step-{key} textarea"));
    };
    view! {
        <div class="stack">
            <ForEnumerate each=move || keys.get() key=|key| *key let(index, key)>
                <StepForm outline key index starts_open=starts_open(key) />
            </ForEnumerate>
            <Button class="add" label=t("add_step") on_click=add />
        </div>
    }
    .into_any()
}

#[component]
fn StepForm(outline: RwSignal<Outline>, key: usize, index: ReadSignal<usize>, starts_open: bool) -> impl IntoView {
    let step = outline.read_untracked().steps.iter().find(|step| step.key == key).cloned().unwrap_or_default();
    let action = RwSignal::new(step.action);
    let set_action = move |text: String| {
        action.set(text.clone());
        if let Some(step) = outline.write().step_mut(key) {
            step.action = text;
        }
    };
    let set_done_when = move |text| {
        if let Some(step) = outline.write().step_mut(key) {
            step.done_when = text;
        }
    };
    let shift = move |direction| {
        move_step(&mut outline.write().steps, key, direction);
        // An element that moves loses the focus.
        let button = match direction {
            Direction::Up => ".up",
            Direction::Down => ".down",
        };
        focus(&format!("#step-{key} {button}:enabled, #step-{key} summary"));
    };
    let remove = move || {
        outline.write().steps.retain(|step| step.key != key);
        focus("button.add");
    };
    let is_first = move || index.get() == 0;
    let is_last = move || index.get() + 1 == outline.read().steps.len();
    view! {
        <details class="step-form" id=format!("step-{key}") open=starts_open>
            <summary>
                {move || t_with("step_number", &[&(index.get() + 1)])}
                <span class="gist"><bdi>{action}</bdi></span>
            </summary>
            <TextArea label=t("step_action") value=action on_input=set_action />
            <TextArea label=t("done_when") value=step.done_when on_input=set_done_when />
            <GrantForms outline step_key=key grants=step.grants />
            <div class="links">
                <Button class="link up" label=t("move_up") disabled=is_first on_click=move || shift(Direction::Up) />
                <Button
                    class="link down"
                    label=t("move_down")
                    disabled=is_last
                    on_click=move || shift(Direction::Down)
                />
                <Button class="link danger" label=t("remove_step") on_click=remove />
            </div>
        </details>
    }
    .into_any()
}

/// Adds a blank step at the end, and gives its key.
fn add_step(steps: &mut Vec<OutlineStep>) -> usize {
    let key = steps.iter().map(|step| step.key.saturating_add(1)).fold(Outline::FIRST_NEW_KEY, usize::max);
    steps.push(OutlineStep { key, ..OutlineStep::default() });
    key
}

fn move_step(steps: &mut [OutlineStep], key: usize, direction: Direction) {
    let Some(index) = steps.iter().position(|step| step.key == key) else { return };
    match direction {
        Direction::Up if index > 0 => steps.swap(index, index - 1),
        Direction::Down if index + 1 < steps.len() => steps.swap(index, index + 1),
        Direction::Up | Direction::Down => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn three_steps() -> Vec<OutlineStep> {
        (0..3).map(|key| OutlineStep { key, ..OutlineStep::default() }).collect()
    }

    #[test]
    fn a_new_step_never_takes_the_key_of_one_in_the_revision() {
        let mut steps = three_steps();
        steps.pop();
        assert_eq!(add_step(&mut steps), Outline::FIRST_NEW_KEY);
        assert_eq!(add_step(&mut steps), Outline::FIRST_NEW_KEY + 1);
    }

    #[test]
    fn a_step_moves_one_place_and_stops_at_either_end() {
        let order_after = |key, direction| {
            let mut steps = three_steps();
            move_step(&mut steps, key, direction);
            steps.iter().map(|step| step.key).collect::<Vec<_>>()
        };
        assert_eq!(order_after(1, Direction::Up), [1, 0, 2]);
        assert_eq!(order_after(1, Direction::Down), [0, 2, 1]);
        assert_eq!(order_after(0, Direction::Up), [0, 1, 2]);
        assert_eq!(order_after(2, Direction::Down), [0, 1, 2]);
        assert_eq!(order_after(7, Direction::Up), [0, 1, 2]);
    }
}
