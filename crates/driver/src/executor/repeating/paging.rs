//! Turns the pages of a list until it shows a record. If none does, the row's next call fails and says so.

use countersign_core::Catalogue;
use countersign_core::text::{key, same_name};

use super::Move;
use crate::records::{self, outline};

const MAX_PAGES: u32 = 20;

/// What is looked for next. Pages are counted from 1.
pub(super) enum Search {
    /// The record, on the page that once listed it. It moves up as the records before it leave the list.
    WhereSeen {
        first_page: String,
    },
    Record {
        page: u32,
    },
    NextLink {
        page: u32,
    },
    NumberLink {
        page: u32,
    },
}

impl Search {
    pub(super) fn from_start(first_page: &str, tools: &Catalogue) -> Vec<Move> {
        let opening = records::navigate(first_page, tools).map(Move::call);
        opening.into_iter().chain([Move::Search(Self::Record { page: 1 })]).collect()
    }

    /// What to find on the page.
    pub(super) fn words(&self, record: &str) -> String {
        match self {
            Self::WhereSeen { .. } | Self::Record { .. } => record.to_owned(),
            Self::NextLink { .. } => "link next".to_owned(),
            Self::NumberLink { page } => format!("link \"{}\"", page + 1),
        }
    }

    /// The moves that follow from what was found.
    pub(super) fn then(self, found: &str, record: &str, tools: &Catalogue) -> Vec<Move> {
        let is_listed = || outline::texts(found).iter().any(|text| same_name(text, record));
        let turn = |page: u32, is_it: &dyn Fn(&str) -> bool| {
            let link = outline::links(found).filter(|link| !link.is_disabled && is_it(&link.name)).last()?;
            Some(vec![
                Move::call(records::click(link.reference, tools)?),
                Move::Search(Self::Record { page: page + 1 }),
            ])
        };
        match self {
            Self::WhereSeen { .. } | Self::Record { .. } if is_listed() => Vec::new(),
            Self::WhereSeen { first_page } => Self::from_start(&first_page, tools),
            Self::Record { page: MAX_PAGES.. } => Vec::new(),
            Self::Record { page } => vec![Move::Search(Self::NextLink { page })],
            Self::NextLink { page } => {
                turn(page, &says_next).unwrap_or_else(|| vec![Move::Search(Self::NumberLink { page })])
            }
            Self::NumberLink { page } => turn(page, &|name| name == (page + 1).to_string()).unwrap_or_default(),
        }
    }
}

/// Whether a control with this name leads to another page of its list.
pub(super) fn turns_page(name: &str) -> bool {
    says_next(name) || name.parse::<u32>().is_ok()
}

fn says_next(name: &str) -> bool {
    matches!(key(name.trim_matches(|c: char| !c.is_alphanumeric())).as_str(), "next" | "next page")
}
