//! A plan and its session's record, as a readable copy.

use countersign_core::plan::Plan;
use countersign_core::text::{squeeze, visible_line};

use super::read::checksum;
use super::{BLOCKS, IN_SCOPE, JSON_FIELDS, LOG, SECTIONS};
use crate::ExportError;
use crate::native::{self, field, inline_json};

/// The newest decisions that fit are kept, so that a long schedule's copy can still be read back.
const MAX_LOG_BYTES: usize = 128 << 10;
/// These are written even when empty, to show where an edit goes.
const ALWAYS: [&str; 5] = ["## Goal", "## Scope", IN_SCOPE, "### Out of scope", "## Notes"];
const NOTICE: &str = "An edit approves nothing. The front matter, the ticks, the quoted scope and the log are written \
from the journal.";

/// What the host knows beside the plan. All of it is written as text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CopyFacts {
    pub session: String,
    pub status: String,
    pub created: String,
    pub updated: String,
    /// The brief's path from the top of the workspace. The copy is two folders down.
    pub brief: Option<String>,
    /// What the grants allow, in sentences.
    pub scope: Vec<String>,
    /// The ids of the steps to tick.
    pub done: Vec<String>,
    /// Oldest first.
    pub decisions: Vec<String>,
}

pub fn write_copy(plan: &Plan, facts: &CopyFacts) -> Result<String, ExportError> {
    let native = native::write_for_copy(plan);
    let mut head = format!(
        "---\nstatus: {}\ncreated: {}\nupdated: {}\nsession: {}\n",
        text(&facts.status),
        text(&facts.created),
        text(&facts.updated),
        inline_json(&facts.session)
    );
    head.extend(facts.brief.iter().map(|brief| format!("brief: {}\n", inline_json(brief))));
    head += &format!("revision: \"{}\"\n", plan.revision());

    let command = format!("`countersign review {}`", address(&facts.session));
    let notice = format!("<!-- Edit the plan here, then run {command} to make that a new revision. {NOTICE} -->");
    let mut body = format!("---\n\n{notice}\n\n{}\n", native.lines().next().unwrap_or_default());
    body.extend(facts.brief.iter().map(|brief| format!("\n> Brief: [{}](../../{})\n", text(brief), address(brief))));
    for (heading, section) in SECTIONS {
        let lines = native.lines().skip_while(|line| section.is_empty() || *line != section).skip(1);
        let lines: Vec<_> = lines.take_while(|line| !line.starts_with("## ")).collect();
        let content = match heading {
            BLOCKS => blocks(plan, &lines, &facts.done),
            IN_SCOPE => summary(&facts.scope) + &fields(&lines),
            _ => fields(&lines),
        };
        match content.trim_matches('\n') {
            "" if ALWAYS.contains(&heading) => body += &format!("\n{heading}\n"),
            "" => {}
            content => body += &format!("\n{heading}\n\n{content}\n"),
        }
    }
    body += &format!("\n{LOG}\n\n{}", log(&facts.decisions));

    let sum = checksum(&format!("{head}{body}")).map_err(|error| ExportError(error.to_string()))?;
    let whole = format!("{head}checksum: \"{sum}\"\n{body}");
    if whole.len() > Plan::MAX_BYTES {
        return Err(ExportError("its copy is larger than the 1 MiB that can be read back".to_owned()));
    }
    Ok(whole)
}

fn blocks(plan: &Plan, lines: &[&str], done: &[String]) -> String {
    let mut steps = (1..).zip(&plan.steps);
    let mut out = String::new();
    for line in lines {
        match line.strip_prefix("### ").and_then(|action| Some((action, steps.next()?))) {
            Some((action, (number, step))) => {
                out += &format!("- [{}] Block {number}: {action}\n", if done.contains(&step.id) { 'x' } else { ' ' });
            }
            None if line.is_empty() => out.push('\n'),
            None => match line.strip_prefix("- After: ") {
                Some(ids) => out += &format!("  - Depends on: {ids}\n"),
                None => out += &format!("  {}", fields(&[line])),
            },
        }
    }
    out.replace("\n\n  - Id: ", "\n  - Id: ")
}

fn fields(lines: &[&str]) -> String {
    let written = |line: &&str| match (field(line), line.split_once(": ")) {
        (Some((name, _)), Some((start, value))) if JSON_FIELDS.contains(&name) => {
            format!("{start}: `{}`\n", value.replace('`', "\\u0060"))
        }
        _ => format!("{line}\n"),
    };
    lines.iter().map(written).collect()
}

fn summary(scope: &[String]) -> String {
    if scope.is_empty() {
        return "> The plan grants nothing, so the agent may only read.\n".to_owned();
    }
    let lines: String = scope.iter().map(|line| format!("> - {}\n", text(line))).collect();
    format!("> By its Site, Allow, Call and Check lines, the agent may:\n>\n{lines}")
}

fn log(decisions: &[String]) -> String {
    let mut room = MAX_LOG_BYTES;
    let lines = decisions.iter().rev().map(|decision| format!("- {}\n", text(decision)));
    let mut kept: Vec<_> =
        lines.take_while(|line| room.checked_sub(line.len()).map(|left| room = left).is_some()).collect();
    if kept.len() < decisions.len() {
        kept.push("- The journal has the earlier decisions.\n".to_owned());
    }
    kept.into_iter().rev().collect()
}

/// What a model wrote must not become a link, an image, emphasis or HTML.
fn text(words: &str) -> String {
    let mut out = String::new();
    for c in visible_line(&squeeze(words)).chars() {
        if matches!(c, '\\' | '<' | '[' | '*' | '`') {
            out.push('\\');
        }
        out.push(c);
    }
    out
}

fn address(path: &str) -> String {
    let encoded = |byte: u8| match byte {
        b'/' | b'.' | b'-' | b'_' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    path.bytes().map(encoded).collect()
}
