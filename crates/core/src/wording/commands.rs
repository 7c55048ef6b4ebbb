//! What a grant lets a command change and reach, in plain words.

use super::{Phrase, Words, quote};
use crate::Tool;
use crate::observed::{Changed, ChangedFile, FileChange};
use crate::plan::{GIT_DATA, Grant, Rule, is_folder};
use crate::text::{visible, visible_line};

/// How many files a call's line names.
const NAMED_FILES: usize = 5;
/// How much of a rehearsed command is shown.
const SHOWN_CHARACTERS: usize = 80;

impl Words<'_> {
    /// Such as: change “src/**”, “README.md”.
    pub(crate) fn file_grant(&self, grant: &Grant) -> String {
        let text = self.say(Phrase::ChangeFiles, &[&self.paths(grant.changes.as_deref().unwrap_or_default())]);
        match grant.max_calls {
            None => text,
            Some(1) => self.say(Phrase::Once, &[&text]),
            Some(most) => self.say(Phrase::Times, &[&text, &most]),
        }
    }

    /// The command is not run again, so its start is enough to know it by.
    pub(crate) fn rehearsed_grant(&self, grant: &Grant) -> String {
        let mut lines = grant.args.values().filter_map(|limit| match limit.rule()? {
            Rule::Equals(value) => value.as_str(),
            _ => None,
        });
        let line = lines.next().unwrap_or_default();
        let start: String = line.chars().take_while(|c| *c != '\n').take(SHOWN_CHARACTERS).collect();
        self.say(Phrase::ApplyRehearsed, &[&quote(&if start == line { start } else { start + " …" })])
    }

    pub(crate) fn changed_files(&self, changed: &Changed) -> String {
        let (names, more) = changed.names(NAMED_FILES);
        let names = names.into_iter().map(quote).collect::<Vec<_>>().join(", ");
        let names = if more == 0 { names } else { self.say(Phrase::AndMore, &[&names, &more]) };
        self.say(Phrase::ChangeFiles, &[&names])
    }

    /// The lines under a grant for a command.
    pub(crate) fn command_bounds(&self, grant: &Grant) -> Vec<String> {
        if !grant.rehearsed.is_empty() {
            return grant.rehearsed.iter().map(|file| self.patch(file)).collect();
        }
        let mut lines = Vec::new();
        if self.confined && self.tools.get(&grant.tool).is_some_and(Tool::is_shell) {
            if grant.args.values().any(|limit| matches!(limit.rule(), Some(Rule::Command(_)))) {
                lines.push(self.say(Phrase::AnyArguments, &[]));
            }
            match grant.changes.as_deref() {
                None if grant.reaches.is_empty() => lines.push(self.say(Phrase::ChangesWorkspace, &[])),
                None => lines.push(self.say(Phrase::ChangesPaths, &[&quote("**")])),
                Some([]) => {}
                Some(paths) => lines.push(self.say(Phrase::ChangesPaths, &[&self.paths(paths)])),
            }
        }
        lines.extend(self.reaches(&grant.reaches));
        lines
    }

    pub(crate) fn reaches(&self, places: &[String]) -> Vec<String> {
        let (folders, hosts): (Vec<_>, Vec<_>) = places.iter().partition(|place| is_folder(place));
        let mut lines = Vec::new();
        for (phrase, places) in [(Phrase::Reaches, hosts), (Phrase::ReachesFolder, folders)] {
            if !places.is_empty() {
                lines.push(
                    self.say(phrase, &[&places.into_iter().map(|place| quote(place)).collect::<Vec<_>>().join(", ")]),
                );
            }
        }
        lines
    }

    pub(crate) fn file_name(&self, file: &ChangedFile) -> String {
        let path = visible_line(&file.path);
        match file.change {
            FileChange::Added => self.say(Phrase::FileAdded, &[&path]),
            FileChange::Deleted => self.say(Phrase::FileDeleted, &[&path]),
            FileChange::Modified => path,
        }
    }

    fn patch(&self, file: &ChangedFile) -> String {
        let diff = file.patch.as_ref().map(|patch| visible(&patch.diff.replace("\r\n", "\n"))).unwrap_or_default();
        format!("{}\n{}", self.file_name(file), diff.trim_end_matches('\n'))
    }

    fn paths(&self, patterns: &[String]) -> String {
        let named =
            |pattern: &String| if pattern == GIT_DATA { self.say(Phrase::GitData, &[]) } else { quote(pattern) };
        patterns.iter().map(named).collect::<Vec<_>>().join(", ")
    }
}
