//! Follows a line from command to command, and keeps track of the folders that the shell could be in.

use std::cell::RefCell;

use super::builtins;
use super::parse::{Command, Link, Redirected, Word, parse};
use super::place::WorkingFolder;
use crate::Scope;
use crate::objection::{Checked, refuse};

const MAX_FOLDERS: usize = 16;

/// One occurrence of a command other than `cd`.
pub(super) struct Found<'a> {
    pub(super) words: &'a [Word<'a>],
    /// Every folder that it could run in, sorted and relative to the workspace.
    pub(super) folders: &'a [String],
    pub(super) has_input: bool,
    top: WorkingFolder<'a>,
}

impl Found<'_> {
    pub(super) fn places(&self) -> impl Iterator<Item = WorkingFolder<'_>> {
        self.folders.iter().map(|folder| WorkingFolder { folder, ..self.top })
    }
}

/// Calls `visit` for each command in order, having checked every `cd` and every file after `<`.
pub(super) fn walk(
    scope: &Scope,
    line: &str,
    paths: Option<&RefCell<Vec<String>>>,
    visit: &mut dyn FnMut(&Found<'_>) -> Checked,
) -> Checked {
    Walk { top: WorkingFolder { scope, folder: "", paths }, visit }.list(
        &parse(line)?.commands,
        vec![String::new()],
        false,
    )
}

struct Walk<'a> {
    top: WorkingFolder<'a>,
    visit: &'a mut dyn FnMut(&Found<'_>) -> Checked,
}

fn merge(into: &mut Vec<String>, folders: Vec<String>) {
    for folder in folders {
        if let Err(at) = into.binary_search(&folder) {
            into.insert(at, folder);
        }
    }
}

impl Walk<'_> {
    /// A `cd` can fail or be skipped, so a command may have more than one folder.
    fn list(&mut self, commands: &[Command<'_>], start: Vec<String>, has_input: bool) -> Checked {
        // Where the shell may be if the latest pipeline succeeded, and if it failed.
        let (mut succeeded, mut failed) = (start, Vec::new());
        for pipeline in commands.chunk_by(|_, next| next.link == Link::Pipe) {
            let link = pipeline.first().map(|command| command.link);
            let mut folders = Vec::new();
            if link != Some(Link::OnFailure) {
                folders = std::mem::take(&mut succeeded);
            }
            if link != Some(Link::OnSuccess) {
                merge(&mut folders, std::mem::take(&mut failed));
            }
            if folders.len() > MAX_FOLDERS {
                return refuse("cd", "leaves more than 16 possible folders; join the commands with `&&`");
            }
            let mut moved = None;
            for command in pipeline {
                moved = self.command(command, &folders, pipeline.len() > 1, has_input)?;
            }
            merge(&mut succeeded, moved.unwrap_or_else(|| folders.clone()));
            merge(&mut failed, folders);
        }
        Ok(())
    }

    /// Gives the new folders when the command is a `cd`.
    fn command(
        &mut self,
        command: &Command<'_>,
        folders: &[String],
        piped: bool,
        has_input: bool,
    ) -> Checked<Option<Vec<String>>> {
        let top = self.top;
        let places = folders.iter().map(|folder| WorkingFolder { folder, ..top });
        for place in places.clone() {
            command.input_files.iter().try_for_each(|input| place.file(input))?;
        }
        let has_input = has_input || command.link == Link::Pipe || command.has(Redirected::Input);
        match command.words.split_first() {
            None => self.list(&command.group, folders.to_vec(), has_input)?,
            Some((program, _)) if program.text == "cd" && piped => return refuse("cd", "in a pipe is not understood"),
            Some((program, arguments)) if program.text == "cd" => {
                return places.map(|place| builtins::cd(place, arguments)).collect::<Checked<_>>().map(Some);
            }
            Some(_) => (self.visit)(&Found { words: &command.words, folders, has_input, top })?,
        }
        Ok(None)
    }
}
