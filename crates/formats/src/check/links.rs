//! Links from a plan or a brief to other documents.

use std::collections::BTreeSet;

use super::Severity;
use crate::markdown::outline::{Kind, Outline, line_number};

/// Keys of the front matter that hold a path.
const LINK_KEYS: [&str; 6] = ["brief", "plan", "plans", "exec_plan", "exec-plan", "exec_plans"];

pub(super) struct Link {
    pub(super) line: u32,
    pub(super) target: String,
    pub(super) severity: Severity,
}

/// The links that lead to nothing, either from the file's folder or from the root.
pub(super) fn dead(outline: &Outline, path: &str, existing: &BTreeSet<String>) -> Vec<Link> {
    let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
    let mut links = links(outline);
    links.retain(|link| {
        let target = percent_decoded(link.target.split(['#', '?']).next().unwrap_or_default());
        let is_document = [".md", ".markdown", ".json"].iter().any(|ending| target.ends_with(ending));
        let is_local = !target.contains(':') && !target.starts_with("//") && !target.starts_with('~');
        // What lies outside the project is not listed, so it cannot be judged.
        let Some(beside) = resolve(folder, &target).filter(|_| is_document && is_local) else { return false };
        !existing.contains(&beside) && !resolve("", &target).is_some_and(|from_root| existing.contains(&from_root))
    });
    links
}

fn links(outline: &Outline) -> Vec<Link> {
    let mut links = Vec::new();
    for entry in outline.front_matter.iter().filter(|entry| LINK_KEYS.iter().any(|key| entry.is(key))) {
        let items = entry.items_or_itself();
        links.extend(items.iter().map(|item| Link { line: item.line, target: item.text(), severity: Severity::Error }));
    }
    for (at, line) in outline.all().filter(|(_, line)| line.kind != Kind::Code) {
        let outside_code = line.text.split('`').step_by(2);
        let inline =
            outside_code.flat_map(|text| text.split("](").skip(1)).filter_map(|rest| Some(rest.split_once(')')?.0));
        let defined = line.text.strip_prefix('[').and_then(|rest| Some(rest.split_once("]: ")?.1));
        for written in inline.chain(defined).map(str::trim) {
            let bracketed = written.strip_prefix('<').and_then(|rest| rest.split('>').next());
            let target = bracketed.or(written.split(' ').next()).unwrap_or_default().to_owned();
            let joins_plans = ["plan", "brief"].iter().any(|word| target.to_lowercase().contains(word));
            links.push(Link {
                line: line_number(at),
                target,
                severity: if joins_plans { Severity::Error } else { Severity::Warning },
            });
        }
    }
    links
}

/// The path with no `.` or `..` in it, unless it leaves the root.
pub(super) fn resolve(folder: &str, target: &str) -> Option<String> {
    let folder = if target.starts_with('/') { "" } else { folder };
    let mut segments = Vec::new();
    for segment in folder.split('/').chain(target.split(['/', '\\'])) {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop()?),
            name => segments.push(name),
        }
    }
    Some(segments.join("/"))
}

fn percent_decoded(text: &str) -> String {
    let mut parts = text.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        let code =
            part.split_at_checked(2).and_then(|(digits, rest)| Some((u8::from_str_radix(digits, 16).ok()?, rest)));
        let (byte, rest) = code.unwrap_or((b'%', part));
        bytes.push(byte);
        bytes.extend(rest.bytes());
    }
    String::from_utf8(bytes).unwrap_or_else(|_| text.to_owned())
}
