//! The planner's questions. Answering never approves.

use countersign_core::Phase;
use countersign_core::plan::Question;
use countersign_messages::{Command, Screen};
use leptos::prelude::*;

use super::Open;
use crate::bridge::t;
use crate::widgets::{Button, Field};

#[component]
pub(super) fn Questions(open: Open) -> impl IntoView {
    let questions = open.part(|Screen { view, .. }| (view.phase == Phase::Questions).then(|| view.questions.clone()));
    move || {
        let questions = questions.get()?;
        let answers: Vec<_> = questions.iter().map(|_| RwSignal::new(String::new())).collect();
        let forms = questions
            .into_iter()
            .zip(answers.clone())
            .enumerate()
            .map(|(at, (asked, answer))| question(at, asked, answer));
        let forms = forms.collect_view();
        let answers = Signal::derive(move || answers.iter().map(|answer| answer.get()).collect::<Vec<_>>());
        let incomplete = Signal::derive(move || answers.get().iter().any(|answer| answer.trim().is_empty()));
        Some(view! {
            <section class="card waiting">
                <h2>{t("questions")}</h2>
                {forms}
                <Button
                    label="send_answers"
                    kind="primary"
                    disabled=incomplete
                    act=move || open.command(Command::Answer(answers.get_untracked()))
                />
            </section>
        })
    }
}

fn question(at: usize, Question { text, options, recommended }: Question, answer: RwSignal<String>) -> AnyView {
    let option = |option: String| {
        let badge = (recommended.as_ref() == Some(&option))
            .then(|| view! { <span class="badge good">{t("recommended")}</span> });
        let (shown, value) = (option.clone(), option.clone());
        view! {
            <label class="choice">
                <input
                    type="radio"
                    name=format!("question-{at}")
                    prop:checked=move || *answer.read() == option
                    on:change=move |_| answer.set(value.clone())
                />
                <span>{shown}" "{badge}</span>
            </label>
        }
    };
    let unlisted = recommended.clone().filter(|recommended| !options.contains(recommended));
    view! {
        <fieldset>
            <legend>{text}</legend>
            {options.into_iter().chain(unlisted).map(option).collect_view()}
            <Field label="your_answer" value=answer set=move |text| answer.set(text) />
        </fieldset>
    }
    .into_any()
}
