//! The planner's questions. Answering never approves.

use countersign_core::Control;
use countersign_core::plan::Question;
use countersign_messages::{Command, Screen};
use leptos::prelude::*;

use super::OpenSession;
use crate::bridge::t;
use crate::widgets::{Button, Fieldset, Radio, Sheet, TextField};

#[component]
pub(super) fn Questions(session: OpenSession) -> impl IntoView {
    let questions = session
        .select(|Screen { view, controls, .. }| controls.contains(&Control::Answer).then(|| view.questions.clone()));
    view! { <ShowLet some=questions let:questions><QuestionsForm session questions /></ShowLet> }
}

#[component]
fn QuestionsForm(session: OpenSession, questions: Vec<Question>) -> impl IntoView {
    let mut answers = Vec::new();
    let mut fields = Vec::new();
    for (index, question) in questions.into_iter().enumerate() {
        let answer = saved_answer(session, question.text.clone());
        answers.push(answer);
        fields.push(view! { <QuestionFields index question answer /> });
    }
    let answers = Signal::derive(move || answers.iter().map(|answer| answer.get()).collect::<Vec<_>>());
    let is_incomplete = move || answers.read().iter().any(|answer| answer.trim().is_empty());
    let send = move || session.send(Command::Answer(answers.get_untracked()));
    view! {
        <Sheet class="card waiting" title=t("questions")>
            {fields}
            <Button class="primary" label=t("send_answers") disabled=is_incomplete on_click=send />
        </Sheet>
    }
    .into_any()
}

/// An answer that outlives the panel until it is sent.
fn saved_answer(session: OpenSession, question: String) -> RwSignal<String> {
    let answer = RwSignal::new(session.answers.read_untracked().answer_to(&question).unwrap_or_default().to_owned());
    Effect::watch(move || answer.get(), move |answer, _, _| session.answers.write().insert(&question, answer), false);
    answer
}

#[component]
fn QuestionFields(index: usize, question: Question, answer: RwSignal<String>) -> impl IntoView {
    let Question { text, mut options, recommended } = question;
    if let Some(recommended) = &recommended
        && !options.contains(recommended)
    {
        options.push(recommended.clone());
    }
    let radio = move |label: String| {
        let note = (recommended.as_ref() == Some(&label)).then(|| t("recommended"));
        let value = StoredValue::new(label.clone());
        view! {
            <Radio
                group=format!("question-{index}")
                label
                nostrip:note=note
                checked=move || answer.get() == value.get_value()
                on_pick=move || answer.set(value.get_value())
            />
        }
    };
    view! {
        <Fieldset legend=text>
            {options.into_iter().map(radio).collect_view()}
            <TextField label=t("your_answer") value=answer on_input=move |typed| answer.set(typed) />
        </Fieldset>
    }
    .into_any()
}
