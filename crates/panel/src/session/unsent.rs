//! What the person has begun and not yet sent. These types are saved as drafts, so their JSON must not change.

use countersign_messages::Outline;
use serde::{Deserialize, Serialize};

/// An edit or a request for changes. While there is one, Approve is not offered.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum UnsentInput {
    #[default]
    None,
    Form {
        outline: Box<Outline>,
        changed: bool,
    },
    Text {
        revision: String,
        text: String,
    },
    Feedback(String),
}

/// The text of each of the planner's questions, with its answer.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct UnsentAnswers(Vec<(String, String)>);

impl UnsentAnswers {
    pub(super) fn answer_to(&self, question: &str) -> Option<&str> {
        self.0.iter().find(|(asked, _)| asked == question).map(|(_, answer)| answer.as_str())
    }

    pub(super) fn insert(&mut self, question: &str, answer: &str) {
        self.0.retain(|(asked, _)| asked != question);
        self.0.push((question.to_owned(), answer.to_owned()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_question_keeps_its_latest_answer() {
        let mut answers = UnsentAnswers::default();
        answers.insert("Who?", "Ada");
        answers.insert("When?", "Now");
        answers.insert("Who?", "Grace");
        assert_eq!(answers.answer_to("Who?"), Some("Grace"));
        assert_eq!(answers.answer_to("When?"), Some("Now"));
        assert_eq!(answers.answer_to("Why?"), None);
    }
}
