//! The values that one run of a schedule hands to the next. Nobody watches that run, so each has a type that leaves a
//! page little room to plant an instruction in it.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{Amount, Ledger, Memory};
use crate::text::{key, shorten, visible_line};
use crate::{Problem, json};

const MAX_VALUES: usize = 20;
const MAX_OPTIONS: usize = 50;
const MAX_TEXT_CHARACTERS: u32 = 100;

/// What a value must be to reach a later run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Carried {
    /// Such as `19.9`, with no unit.
    Number,
    /// Such as `2027-03-14`.
    Date,
    OneOf(Vec<String>),
    /// One line of at most this many characters: 1 to 100.
    Text(u32),
}

impl Carried {
    /// The value in its plain form, if it is of this type.
    pub(crate) fn read(&self, value: &str) -> Option<String> {
        match self {
            Self::Number => Amount::from_json(&json::parse(value).ok()?).map(String::from),
            Self::Date => value.parse::<Date>().ok().map(|date| date.to_string()).filter(|date| date == value),
            Self::OneOf(options) => options.iter().find(|option| key(option) == key(value)).cloned(),
            Self::Text(most) => {
                (value.chars().count() <= *most as usize && visible_line(value) == value).then(|| value.to_owned())
            }
        }
    }

    /// For a model.
    pub fn expected(&self) -> String {
        match self {
            Self::Number => "a number such as 1299.5, with no unit".to_owned(),
            Self::Date => "a date such as 2027-03-14".to_owned(),
            Self::OneOf(options) => format!("one of {options:?}"),
            Self::Text(most) => format!("one line of at most {most} characters"),
        }
    }
}

impl Memory {
    /// The declared name and type of the value that goes by this name.
    pub(crate) fn carried(&self, name: &str) -> Option<(&String, &Carried)> {
        self.carry.iter().find(|(declared, _)| key(declared) == key(name))
    }

    /// The notes that the plan asks for.
    pub(crate) fn note_names(&self) -> impl Iterator<Item = &String> {
        self.scratchpad.iter().filter(|name| self.carried(name).is_none()).chain(self.carry.keys())
    }

    pub(super) fn carry_problem(&self) -> Option<Problem> {
        let most = Ledger::MAX_ITEM_CHARACTERS;
        let is_unfit = |text: &String| text.trim().is_empty() || text.chars().count() > most;
        let problem = |(name, carried): (&String, &Carried)| {
            let message = match carried {
                _ if is_unfit(name) => format!("a name has 1 to {most} characters"),
                _ if self.carried(name).is_some_and(|(first, _)| first != name) => {
                    "another value has this name too; give each its own".to_owned()
                }
                Carried::OneOf(options)
                    if !(1..=MAX_OPTIONS).contains(&options.len()) || options.iter().any(is_unfit) =>
                {
                    format!("a choice has 1 to {MAX_OPTIONS} options, each of 1 to {most} characters")
                }
                Carried::Text(found) if !(1..=MAX_TEXT_CHARACTERS).contains(found) => {
                    format!("a text may hold 1 to {MAX_TEXT_CHARACTERS} characters, found {found}")
                }
                _ => return None,
            };
            Some(Problem::new(format!("memory.carry.{}", shorten(name, 40)), message))
        };
        if self.carry.len() > MAX_VALUES {
            let message = format!("a plan carries at most {MAX_VALUES} values, found {}", self.carry.len());
            return Some(Problem::new("memory.carry", message));
        }
        self.carry.iter().find_map(problem)
    }
}
