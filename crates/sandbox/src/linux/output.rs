//! A command's output: cut into lines, masked, passed on, and kept at both ends.

use std::collections::VecDeque;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use anyhow::Result;

use super::secret_values::SecretValues;

/// How much is kept of each end.
const KEPT_BYTES: usize = 8_000;
/// A line that is longer is passed on in parts.
const LONGEST_LINE: usize = 1 << 20;

pub(super) struct Output<'a> {
    values: &'a SecretValues,
    /// Made when there is first something to search.
    finder: Option<AhoCorasick>,
    on_output: &'a mut dyn FnMut(&str),
    unfinished: Vec<u8>,
    start: Vec<u8>,
    end: VecDeque<u8>,
    left_out: usize,
}

impl<'a> Output<'a> {
    pub(super) fn new(values: &'a SecretValues, on_output: &'a mut dyn FnMut(&str)) -> Self {
        Self {
            values,
            finder: None,
            on_output,
            unfinished: Vec::new(),
            start: Vec::new(),
            end: VecDeque::new(),
            left_out: 0,
        }
    }

    pub(super) fn add(&mut self, bytes: &[u8]) -> Result<()> {
        let before = self.unfinished.len();
        self.unfinished.extend_from_slice(bytes);
        match bytes.iter().rposition(|byte| *byte == b'\n') {
            Some(last) => self.pass_on(before + last + 1),
            None if self.unfinished.len() > LONGEST_LINE => {
                let length = self.safe_length()?;
                self.pass_on(length)
            }
            None => Ok(()),
        }
    }

    pub(super) fn finish(mut self) -> Result<String> {
        self.pass_on(self.unfinished.len())?;
        if self.left_out > 0 {
            self.start.extend(format!("\n… {} bytes left out …\n", self.left_out).bytes());
        }
        self.start.extend(self.end);
        Ok(String::from_utf8_lossy(&self.start).into_owned())
    }

    /// How much of a long line can go without cutting a character or a secret in two.
    fn safe_length(&mut self) -> Result<usize> {
        let finder = self.finder()?;
        let most = self.unfinished.len().saturating_sub(finder.max_pattern_len().max(4));
        let starts_character = |at: &usize| self.unfinished.get(*at).is_some_and(|byte| byte & 0xc0 != 0x80);
        let cut = (most.saturating_sub(3)..=most).rev().find(starts_character).unwrap_or(most);
        let across = finder.find_iter(&self.unfinished).find(|found| found.range().contains(&cut));
        Ok(across.map_or(cut, |found| found.start()))
    }

    fn pass_on(&mut self, length: usize) -> Result<()> {
        if length == 0 {
            return Ok(());
        }
        let bytes: Vec<u8> = self.unfinished.drain(..length).collect();
        let masks: Vec<_> = self.values.0.values().collect();
        let text = self.finder()?.try_replace_all(&without_colours(&String::from_utf8_lossy(&bytes)), &masks)?;
        (self.on_output)(&text);

        let (first, rest) = text.as_bytes().split_at(text.len().min(KEPT_BYTES - self.start.len()));
        self.start.extend_from_slice(first);
        self.end.extend(rest);
        let excess = self.end.len().saturating_sub(KEPT_BYTES);
        self.end.drain(..excess);
        self.left_out += excess;
        Ok(())
    }

    fn finder(&mut self) -> Result<AhoCorasick> {
        if let Some(finder) = &self.finder {
            return Ok(finder.clone());
        }
        let mut builder = AhoCorasick::builder();
        // The default kind searches a little faster, and takes much longer to make.
        builder.match_kind(MatchKind::LeftmostLongest).kind(Some(AhoCorasickKind::ContiguousNFA));
        Ok(self.finder.insert(builder.build(self.values.0.keys())?).clone())
    }
}

/// Some tools colour their output even with no terminal. That is noise to a model, and could split a secret in two.
fn without_colours(text: &str) -> String {
    let mut pieces = text.split("\x1b[");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let after_numbers = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        match after_numbers.strip_prefix(['m', 'K']) {
            Some(rest) => plain += rest,
            None => plain.extend(["\x1b[", piece]),
        }
    }
    plain
}
