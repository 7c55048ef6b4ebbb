//! Validating and linting plan files, with file and line.

mod links;

use std::collections::BTreeSet;

use countersign_core::review::{Card, Phrasebook};
use countersign_core::text::{shorten, visible_line};
use countersign_core::{Catalogue, Time};
use serde::Serialize;

use crate::import::{self, Source};
use crate::markdown::outline::{Outline, Tick};
use crate::markdown::vocabulary::words;
use crate::{ImportError, decode_text};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// Relative to the project's root, with forward slashes.
    pub path: String,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    pub path: String,
    /// Counted from 1. A fault in the file as a whole is on line 1.
    pub line: u32,
    pub severity: Severity,
    pub message: String,
}

/// What is wrong with these files, in their order and then by line.
///
/// `existing` makes it a check of a folder. It lists every path in the project, so that links can be judged; statuses
/// are compared with ticks, and a file that is not a plan is no error. With `tools`, plans must be able to run on them.
pub fn check(files: &[SourceFile], existing: Option<&[String]>, tools: Option<&Catalogue>, now: Time) -> Vec<Finding> {
    let existing =
        existing.map(|paths| paths.iter().filter_map(|path| links::resolve("", path)).collect::<BTreeSet<_>>());
    let mut findings = Vec::new();
    for file in files {
        let mut report = Report { file, findings: Vec::new() };
        report.check(existing.as_ref(), tools, now);
        report.findings.sort_by_key(|finding| finding.line);
        findings.append(&mut report.findings);
    }
    findings
}

struct Report<'a> {
    file: &'a SourceFile,
    findings: Vec<Finding>,
}

impl Report<'_> {
    fn add(&mut self, severity: Severity, line: Option<u32>, message: &str) {
        let (path, line) = (self.file.path.clone(), line.unwrap_or(1));
        self.findings.push(Finding { path, line, severity, message: visible_line(message) });
    }

    fn add_all(&mut self, severity: Severity, error: &ImportError) {
        error.faults().for_each(|(line, message)| self.add(severity, line, message));
    }

    fn check(&mut self, existing: Option<&BTreeSet<String>>, tools: Option<&Catalogue>, now: Time) {
        let path = format!("/{}", self.file.path.to_lowercase());
        let is_markdown = path.ends_with(".md") || path.ends_with(".markdown");
        let in_folder = existing.is_some();
        if in_folder && (!(is_markdown || path.ends_with(".json")) || path.ends_with("/readme.md")) {
            return;
        }
        let text = match decode_text(&self.file.bytes) {
            Ok(text) => text,
            Err(error)
                if !in_folder
                    || self.file.bytes.windows(7).any(|bytes| bytes == b"\"steps\"" || bytes == b"# Steps") =>
            {
                return self.add_all(Severity::Error, &error);
            }
            Err(error) if is_markdown => return self.add_all(Severity::Warning, &error),
            Err(_) => return,
        };
        let is_brief = path.contains("/briefs/") || path.ends_with("/brief.md");
        match import::read(&text) {
            Ok(source) if source.notes.is_empty() || !(in_folder && is_brief) => {
                self.lint(&source, tools, now);
                if in_folder {
                    self.compare_status(&source);
                }
            }
            Err(error) if !in_folder || !(is_brief || error.is_not_a_plan) => self.add_all(Severity::Error, &error),
            _ if is_brief => {}
            _ => return,
        }
        if let Some(existing) = existing.filter(|_| is_markdown) {
            let outline = match Outline::of(&text) {
                Ok(outline) => outline,
                Err(error) => {
                    return self.add(Severity::Warning, None, &format!("its links were not checked: {error}"));
                }
            };
            for link in links::dead(&outline, &self.file.path, existing) {
                let message =
                    format!("the link to {} leads to no file; correct it or remove it", shorten(&link.target, 200));
                self.add(link.severity, Some(link.line), &message);
            }
        }
    }

    fn lint(&mut self, Source { plan, places, .. }: &Source, tools: Option<&Catalogue>, now: Time) {
        let problems = match tools {
            Some(tools) => plan.problems_in(tools, now),
            None => plan.schedule.iter().filter_map(|schedule| schedule.next_runs(now, 1).err()).collect(),
        };
        for problem in problems {
            self.add(Severity::Error, places.line(&problem.place), &problem.to_string());
        }
        for lint in Card::of(plan, tools.unwrap_or(&Catalogue::default()), &Phrasebook::default(), now).lints {
            self.add(Severity::Warning, places.line(&lint.place), &lint.text);
        }
        for (at, question) in plan.questions.iter().enumerate() {
            let message =
                format!("an open question blocks approval: {}", shorten(&question.text.replace('\n', " "), 120));
            self.add(Severity::Warning, places.line(&format!("questions[{at}]")), &message);
        }
    }

    fn compare_status(&mut self, source: &Source) {
        let Some((line, status)) = &source.status else { return };
        let count = |wanted| source.ticks.iter().filter(|tick| **tick == wanted).count();
        let (done, open, all) = (count(Tick::Done), count(Tick::Open), source.ticks.len());
        let contradicts = match words(status).split(' ').next().unwrap_or_default() {
            "completed" | "complete" | "done" | "finished" | "implemented" | "terminé" => open > 0,
            "draft" | "proposed" | "planned" | "not" => done > 0,
            "active" | "executing" | "in" => done > 0 && done == all,
            _ => false,
        };
        if contradicts {
            let status = shorten(status, 60);
            let message = format!(
                "the status is {status:?}, but {done} of {all} steps are ticked; correct the status or the ticks"
            );
            self.add(Severity::Warning, Some(*line), &message);
        }
    }
}
