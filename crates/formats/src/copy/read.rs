//! A readable copy, split into the lines of a native plan and the session's record.

use countersign_core::json::digest;
use countersign_core::text::squeeze;

use super::{BLOCKS, IN_SCOPE, JSON_FIELDS, LOG, SECTIONS};
use crate::import::Source;
use crate::markdown::outline::Tick;
use crate::native::{self, field};
use crate::{ImportError, decode_text};

const CHECKSUM_CHARACTERS: usize = 16;

/// How a copy differs from what was written. Encoding, line ends, blank lines and spaces at the ends of lines do not count.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CopyState {
    /// The revision that it was written for.
    pub written_for: String,
    /// The revision that it holds now.
    pub revision: String,
    /// Something was changed that is no part of the plan.
    pub record_changed: bool,
}

pub fn read_copy(bytes: &[u8]) -> Result<CopyState, ImportError> {
    let text = decode_text(bytes)?;
    let parts = Parts::of(&text)?;
    if !is_copy(&text) {
        return Err(ImportError::at(1, "the front matter has lost its revision or its checksum; put that line back"));
    }
    let value = |key| value_of(&text, key).map(|(_, value)| value).unwrap_or_default();
    let (written_for, record_changed) = (value("revision"), value("checksum") != parts.checksum());
    Ok(CopyState { written_for, revision: parts.plan()?.plan.revision(), record_changed })
}

pub(crate) fn is_copy(text: &str) -> bool {
    ["revision", "checksum"].iter().all(|key| value_of(text, key).is_some())
}

pub(crate) fn read(text: &str) -> Result<Source, ImportError> {
    Ok(Source { status: value_of(text, "status"), ..Parts::of(text)?.plan()? })
}

pub(super) fn checksum(text: &str) -> Result<String, ImportError> {
    Ok(Parts::of(text)?.checksum())
}

/// The lines that are not blank, with their numbers.
fn filled(text: &str) -> impl Iterator<Item = (u32, &str)> {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// A value of the front matter, with its line.
fn value_of(text: &str, key: &str) -> Option<(u32, String)> {
    let mut lines = filled(text);
    lines.next().filter(|(_, line)| *line == "---")?;
    lines.take_while(|(_, line)| *line != "---").find_map(|(number, line)| {
        Some((number, line.strip_prefix(key)?.strip_prefix(':')?.trim().trim_matches(['"', '\'']).to_owned()))
    })
}

#[derive(Default)]
struct Parts<'a> {
    /// Each with the number of its line in the copy.
    native: Vec<(u32, String)>,
    record: Vec<&'a str>,
    ticks: Vec<Tick>,
    heading: &'static str,
    /// The line of the latest block, while that has no id.
    needs_id: Option<u32>,
}

impl<'a> Parts<'a> {
    fn of(text: &'a str) -> Result<Self, ImportError> {
        let is_conflict = |line: &str| ["<<<<<<< ", ">>>>>>> "].iter().any(|mark| line.starts_with(mark));
        if let Some((number, _)) = filled(text).find(|(_, line)| is_conflict(line)) {
            return Err(ImportError::at(number, "this is a conflict of git's; keep one side, and remove the marks"));
        }
        let mut fences = filled(text).enumerate().filter(|(_, (_, line))| *line == "---");
        let (Some((0, _)), Some((_, (front_end, _)))) = (fences.next(), fences.next()) else {
            return Err(ImportError::at(1, "expected the front matter, between two lines of ---; put it back"));
        };
        let (mut parts, mut last) = (Self::default(), 1);
        for (number, line) in (1..).zip(text.lines()) {
            last = number;
            if number > front_end {
                parts.line(number, line.trim_end(), text).map_err(|message| ImportError::at(number, message))?;
            } else if !line.starts_with("checksum:") {
                parts.record.push(line);
            }
        }
        if !filled(text).any(|(_, line)| line.starts_with("##") && squeeze(line).eq_ignore_ascii_case(LOG)) {
            return Err(ImportError::at(
                last,
                format!("the file has no \"{LOG}\", so it may be cut short; put it back"),
            ));
        }
        Ok(parts)
    }

    fn line(&mut self, number: u32, line: &'a str, text: &str) -> Result<(), String> {
        let trimmed = line.trim_start();
        let is_summary = trimmed.starts_with('>') && matches!(self.heading, "" | IN_SCOPE);
        if trimmed.starts_with("##") {
            self.end_block(text);
            let mut known = SECTIONS.into_iter().chain([(LOG, "")]);
            let (heading, section) =
                known.find(|(heading, _)| heading.eq_ignore_ascii_case(&squeeze(trimmed))).ok_or_else(|| {
                    let names = SECTIONS.map(|(heading, _)| heading).join(", ");
                    format!("there is no such section; use one of {names}. A step starts with \"- [ ] \"")
                })?;
            self.heading = heading;
            self.native.push((number, section.to_owned()));
        } else if self.heading == LOG || is_summary || (trimmed.starts_with("<!--") && trimmed.ends_with("-->")) {
            self.record.push(trimmed);
        } else if self.heading == "## Scope" && !trimmed.is_empty() {
            return Err(format!("put this line under \"{IN_SCOPE}\" or \"### Out of scope\""));
        } else if self.heading == BLOCKS {
            self.block_line(number, trimmed, text);
        } else {
            self.native.push((number, without_code_span(line)));
        }
        Ok(())
    }

    fn block_line(&mut self, number: u32, line: &'a str, text: &str) {
        let item = line.strip_prefix(['-', '*', '+']).unwrap_or_default().trim_start();
        let boxes = [("[ ]", Tick::Open), ("[x]", Tick::Done), ("[X]", Tick::Done)];
        if let Some((rest, tick)) = boxes.into_iter().find_map(|(mark, tick)| Some((item.strip_prefix(mark)?, tick))) {
            self.end_block(text);
            let numbered = rest.trim_start().strip_prefix("Block ").and_then(|rest| rest.split_once(':'));
            let (label, action) =
                numbered.filter(|(label, _)| label.parse::<u32>().is_ok()).unwrap_or(("ticked", rest));
            self.native.push((number, format!("### {action}")));
            if tick == Tick::Done {
                self.record.push(label);
            }
            self.ticks.push(tick);
            self.needs_id = Some(number);
            return;
        }
        let line =
            item.strip_prefix("Depends on:").map_or_else(|| without_code_span(line), |ids| format!("- After:{ids}"));
        match field(&line) {
            Some(("id", _)) => self.needs_id = None,
            Some(("done when" | "after", _)) => self.end_block(text),
            _ => {}
        }
        self.native.push((number, line));
    }

    /// A new block is given an id, unless its fields start with a grant, which could be another block's.
    fn end_block(&mut self, text: &str) {
        if let Some(number) = self.needs_id.take() {
            let mut id = format!("line-{number}");
            while text.contains(&id) {
                id.push('a');
            }
            self.native.push((number, format!("- Id: {id}")));
        }
    }

    fn checksum(&self) -> String {
        // Formatters change quotation marks, bullets and escapes.
        let words = self.record.iter().flat_map(|line| line.split(|c: char| !c.is_alphanumeric()));
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        digest(&words.join(" ")).chars().take(CHECKSUM_CHARACTERS).collect()
    }

    fn plan(self) -> Result<Source, ImportError> {
        let source = native::read_lines(&self.native).map_err(|error| error.reworded(in_a_copys_words))?;
        Ok(Source { ticks: self.ticks, ..source })
    }
}

fn without_code_span(line: &str) -> String {
    let inside = |(name, value): (&'static str, &str)| {
        let json = value.strip_prefix('`')?.strip_suffix('`')?;
        JSON_FIELDS.contains(&name).then(|| format!("- {name}: {json}"))
    };
    field(line).and_then(inside).unwrap_or_else(|| line.to_owned())
}

fn in_a_copys_words(message: &str) -> String {
    let sections = SECTIONS.into_iter().filter(|(_, section)| !section.is_empty());
    let others = [("- [ ] Block N: action", "### Action"), ("then Depends on,", "then After,")];
    sections.chain(others).fold(message.to_owned(), |message, (own, native)| message.replace(native, own))
}
