//! What the model is told of the calls that code made since its last turn.

use countersign_core::text::shorten;

use crate::data;

const LISTED_ROWS: usize = 10;
const REASON_CHARACTERS: usize = 400;

#[derive(Default)]
pub(super) struct Account {
    /// The page that was read for the model's first turn.
    pub(super) page: Option<String>,
    pub(super) done: usize,
    /// A line for each row that was tried and is not done.
    not_done: Vec<String>,
    pub(super) has_stopped: bool,
}

impl Account {
    pub(super) fn add_not_done(&mut self, row: &str, state: &str, why: &str) {
        self.not_done.push(format!("{row:?} {state}: {}", shorten(why.trim(), REASON_CHARACTERS)));
    }

    /// `limit` is how many characters of a page the model is given.
    pub(super) fn text(&self, limit: usize) -> Option<String> {
        if self.done == 0 && self.not_done.is_empty() {
            return self.page.as_ref().map(|page| format!("The tab now shows:\n{}", data::marked(page, limit)));
        }
        let mut text = format!(
            "Countersign repeated your calls for other rows, so your refs are out of date. Rows that it made: {}.",
            self.done
        );
        if !self.not_done.is_empty() {
            let latest: Vec<_> = self.not_done.iter().rev().take(LISTED_ROWS).rev().map(String::as_str).collect();
            text += &format!(
                " Rows that it did not: {}. Those that are still pending are yours to do or to mark.\n{}",
                self.not_done.len(),
                data::marked(&latest.join("\n"), limit)
            );
        }
        if self.has_stopped {
            text += "\nIt then stopped, since several rows in a row went differently.";
        }
        Some(text)
    }
}
