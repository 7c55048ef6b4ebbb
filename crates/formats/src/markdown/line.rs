//! What one line of Markdown is.
//!
//! This is looser than CommonMark, because people and models write `**Step 1**` for a heading, start a list in the
//! middle of a paragraph and indent by eye.

use super::label::{Unit, label, names_a_group, unemphasised};
use super::vocabulary::{Role, role};

/// The level of a line such as "Step 1: …" that is not marked as a heading.
const LABELLED_LEVEL: u8 = 7;
/// The level of a line that is all bold, or a few words and a colon.
const CAPTION_LEVEL: u8 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Also a rule, and front matter.
    Blank,
    /// Also a comment.
    Code,
    Heading(u8),
    Bullet,
    Numbered,
    Row,
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tick {
    Open,
    Done,
    Skipped,
    Optional,
}

#[derive(Clone, Debug)]
pub(crate) struct Line<'a> {
    pub(crate) raw: &'a str,
    /// Without its markers.
    pub(crate) text: &'a str,
    pub(crate) kind: Kind,
    pub(crate) indent: usize,
    pub(crate) tick: Option<Tick>,
    pub(crate) role: Role,
    /// What its label, if it has one, says that it is.
    pub(crate) unit: Option<Unit>,
    /// The heading that it is under.
    pub(crate) section: Option<usize>,
    /// The list item that it is in.
    pub(crate) item: Option<usize>,
    /// Where the lines that belong to it end.
    pub(crate) end: usize,
}

impl Line<'_> {
    pub(crate) fn is_item(&self) -> bool {
        matches!(self.kind, Kind::Bullet | Kind::Numbered)
    }

    pub(crate) fn is_heading(&self) -> bool {
        matches!(self.kind, Kind::Heading(_))
    }

    /// A heading that is written as one.
    pub(crate) fn is_marked_heading(&self) -> bool {
        matches!(self.kind, Kind::Heading(level) if level < LABELLED_LEVEL)
    }
}

pub(super) fn classify<'a>(raw: &[&'a str], skipped: usize) -> Vec<Line<'a>> {
    let mut lines: Vec<Line> = Vec::with_capacity(raw.len());
    let mut fence: Option<&str> = None;
    let (mut in_comment, mut in_list) = (false, false);
    for (at, &source) in raw.iter().enumerate() {
        let text = source.trim();
        let indent = source.chars().take_while(|c| c.is_whitespace()).map(|c| if c == '\t' { 4 } else { 1 }).sum();
        let mut line = Line {
            raw: source,
            text,
            kind: Kind::Code,
            indent,
            tick: None,
            role: Role::Unknown,
            unit: None,
            section: None,
            item: None,
            end: at,
        };
        if at < skipped {
            (line.raw, line.text, line.kind) = ("", "", Kind::Blank);
        } else if let Some(opening) = fence {
            fence = fence.filter(|_| !(text.starts_with(opening) && fence_of(text) == Some(text)));
        } else if in_comment || text.starts_with("<!--") {
            in_comment = !text.contains("-->");
        } else if let Some(opening) = fence_of(text) {
            fence = Some(opening);
        } else if text.is_empty() || is_rule(text) {
            line.kind = Kind::Blank;
            underline(&mut lines, text);
        } else if indent < 4
            || in_list
            || lines.last().is_some_and(|last| last.kind != Kind::Blank && last.kind != Kind::Code)
        {
            read_markers(&mut line);
            line.unit = label(line.text).map(|label| label.unit);
            in_list = line.is_item()
                || (in_list
                    && !line.is_heading()
                    && (indent > 0 || lines.last().is_some_and(|last| last.kind != Kind::Blank)));
        }
        lines.push(line);
    }
    for line in lines.iter_mut().filter(|line| line.is_heading()) {
        line.role = match label(line.text) {
            Some(label) if label.unit == Unit::Number && !names_a_group(line.text) => role(label.rest),
            Some(label) if label.unit == Unit::Other => Role::Notes,
            Some(_) => Role::Unknown,
            None => role(line.text),
        };
    }
    lines
}

/// The run of backticks or tildes that makes this line a fence.
pub(crate) fn fence_of(text: &str) -> Option<&str> {
    let mark = text.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let info = text.trim_start_matches(mark);
    text.strip_suffix(info).filter(|run| run.len() >= 3 && !info.contains('`'))
}

fn is_rule(text: &str) -> bool {
    text.len() >= 3 && ['-', '*', '_', '='].iter().any(|&mark| text.chars().all(|c| c == mark || c == ' '))
}

/// A short line that stands alone over a rule is a heading.
fn underline(lines: &mut [Line], rule: &str) {
    let stands_alone = lines.iter().rev().nth(1).is_none_or(|before| before.kind == Kind::Blank);
    if let Some(last) = lines.last_mut()
        && rule.starts_with(['=', '-'])
        && stands_alone
        && matches!(last.kind, Kind::Text | Kind::Heading(LABELLED_LEVEL))
        && last.text.len() < 80
        && !last.text.ends_with('.')
    {
        last.kind = Kind::Heading(if rule.starts_with('=') { 1 } else { 2 });
    }
}

fn read_markers(line: &mut Line) {
    let text = line.text;
    fn spaced(rest: &str) -> Option<&str> {
        (rest.is_empty() || rest.starts_with(char::is_whitespace)).then(|| rest.trim_start())
    }
    let after_hashes = text.trim_start_matches('#');
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let numbered =
        after_digits.strip_prefix(['.', ')']).and_then(spaced).or(after_digits.strip_prefix(['、', '．', '）']));
    (line.kind, line.text) =
        if let (level @ 1..=6, Some(rest)) = (text.len() - after_hashes.len(), spaced(after_hashes)) {
            let unclosed = rest.trim_end_matches('#');
            (
                Kind::Heading(u8::try_from(level).unwrap_or(6)),
                if unclosed.ends_with(' ') { unclosed.trim_end() } else { rest },
            )
        } else if let Some(rest) = text.strip_prefix(['-', '*', '+', '•', '–']).and_then(spaced) {
            (Kind::Bullet, rest)
        } else if let (1..=3, Some(rest)) = (text.len() - after_digits.len(), numbered) {
            (Kind::Numbered, rest.trim_start())
        } else if tick(text).is_some() || text.strip_prefix('-').and_then(tick).is_some() {
            (Kind::Bullet, text.trim_start_matches('-'))
        } else if text.starts_with('|') {
            (Kind::Row, text)
        } else {
            (
                if line.indent == 0 && !text.starts_with('>') {
                    unmarked_level(text).map_or(Kind::Text, Kind::Heading)
                } else {
                    Kind::Text
                },
                text,
            )
        };
    if let Some((mark, rest)) = tick(line.text).filter(|_| line.kind != Kind::Text) {
        (line.tick, line.text) = (Some(mark), rest);
    }
}

fn tick(text: &str) -> Option<(Tick, &str)> {
    let mut chars = text.chars();
    let (mark, rest) = match chars.next()? {
        '☐' => (Tick::Open, chars.as_str()),
        '☑' | '☒' => (Tick::Done, chars.as_str()),
        '[' => {
            let mark = match chars.next()? {
                ' ' | '/' | '>' | '!' | '?' => Tick::Open,
                'x' | 'X' | '✓' | '✔' | '✅' => Tick::Done,
                '~' | '-' => Tick::Skipped,
                ']' => return Some((Tick::Open, chars.as_str().strip_prefix(' ')?)),
                _ => return None,
            };
            (mark, chars.as_str().strip_prefix(']').filter(|rest| !rest.starts_with('('))?)
        }
        _ => return None,
    };
    match rest.strip_prefix("* ").or(rest.strip_prefix("\\* ")) {
        Some(rest) => Some((if mark == Tick::Open { Tick::Optional } else { mark }, rest.trim_start())),
        None => Some((mark, rest.trim_start())),
    }
}

fn unmarked_level(text: &str) -> Option<u8> {
    let plain = unemphasised(text);
    let is_bold = text.starts_with("**");
    let is_labelled = label(&plain).is_some_and(|label| {
        let gap = plain.strip_suffix(label.rest).unwrap_or_default().trim_end();
        let is_set_off = is_bold || !gap.ends_with(char::is_alphanumeric);
        (matches!(label.unit, Unit::Step | Unit::Phase) && is_set_off)
            || (is_bold && plain.starts_with(|c: char| c.is_ascii_digit()))
    });
    let is_all_bold = is_bold && text.trim_end_matches([':', '：']).ends_with("**") && text.matches("**").count() == 2;
    let is_caption = text.ends_with([':', '：']) && text.len() < 40 && text.split(' ').count() <= 3;
    if is_labelled { Some(LABELLED_LEVEL) } else { (is_all_bold || is_caption).then_some(CAPTION_LEVEL) }
}
