//! What is wrong with an input, and where.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One exact fault, worded so that a person or a model can mend it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    /// Where, as a path such as `steps[2].allow[0].tool`. Empty for the input as a whole.
    pub place: String,
    pub message: String,
}

impl Problem {
    pub fn new(place: impl Into<String>, message: impl Into<String>) -> Self {
        Self { place: place.into(), message: message.into() }
    }

    /// For a person who has a plan's card, and not its source. The place becomes the number of its step.
    pub fn in_words(&self) -> String {
        let step = self.place.strip_prefix("steps[").and_then(|rest| rest.split(']').next()?.parse::<usize>().ok());
        match step {
            Some(at) => format!("In step {}, {}.", at.saturating_add(1), self.message),
            None if self.place.starts_with("schedule") => format!("In the schedule, {}.", self.message),
            None => format!("In this plan, {}.", self.message),
        }
    }

    /// One problem a line.
    pub fn list(problems: &[Self]) -> String {
        problems.iter().map(Self::to_string).collect::<Vec<_>>().join("\n")
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.place.is_empty() { f.write_str(&self.message) } else { write!(f, "{}: {}", self.place, self.message) }
    }
}

impl std::error::Error for Problem {}
