//! The planner's questions. Answering never approves.

use countersign_core::Phase;
use countersign_core::plan::Question;
use countersign_messages::{Command, Screen};
use leptos::prelude::*;

use super::Open;
use crate::bridge::t;
use crate::widgets::{Field, button_unless, fieldset, live, parts, radio, sheet};

pub(super) fn questions(open: Open) -> AnyView {
    let questions = open.part(|Screen { view, .. }| (view.phase == Phase::Questions).then(|| view.questions.clone()));
    live(move || {
        let questions = questions.get()?;
        let answers: Vec<_> = questions.iter().map(|question| kept_answer(open, question.text.clone())).collect();
        let forms = questions.into_iter().zip(&answers).enumerate();
        let forms: Vec<_> = forms.map(|(at, (asked, answer))| question(at, asked, *answer)).collect();
        let answers = Signal::derive(move || answers.iter().map(|answer| answer.get()).collect::<Vec<_>>());
        let incomplete = Signal::derive(move || answers.get().iter().any(|answer| answer.trim().is_empty()));
        let send = move || open.command(Command::Answer(answers.get_untracked()));
        Some(sheet(
            "card waiting",
            t("questions"),
            parts![forms, button_unless("send_answers", "primary", incomplete, send)],
        ))
    })
}

/// An answer that outlives the panel until it is sent.
fn kept_answer(open: Open, question: String) -> RwSignal<String> {
    let earlier = open.answers.read_untracked().iter().find(|(asked, _)| *asked == question).cloned();
    let answer = RwSignal::new(earlier.map(|(_, answer)| answer).unwrap_or_default());
    let keep = move |answer: &String, _: Option<&String>, _: Option<()>| {
        let mut answers = open.answers.write();
        answers.retain(|(asked, _)| *asked != question);
        answers.push((question.clone(), answer.clone()));
    };
    Effect::watch(move || answer.get(), keep, false);
    answer
}

fn question(at: usize, Question { text, options, recommended }: Question, answer: RwSignal<String>) -> AnyView {
    let option = |option: String| {
        let note = (recommended.as_ref() == Some(&option)).then(|| t("recommended"));
        let value = StoredValue::new(option.clone());
        let on = Signal::derive(move || answer.get() == value.get_value());
        radio(&format!("question-{at}"), option, note, on, move || answer.set(value.get_value()))
    };
    let unlisted = recommended.clone().filter(|recommended| !options.contains(recommended));
    let options: Vec<_> = options.into_iter().chain(unlisted).map(option).collect();
    fieldset(text, parts![options, Field::new("your_answer").bind(answer)])
}
