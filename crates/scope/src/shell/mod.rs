//! Whether a shell line only reads, or only runs a granted command.

mod builtins;
mod find;
mod flags;
mod git;
mod git_flags;
mod jq;
mod parse;
mod place;
mod programs;
mod sed;
mod table;

pub(crate) use parse::MAX_LINE_BYTES;
use parse::{Command, Link, Word};
use place::Place;

use crate::Scope;
use crate::objection::{Checked, Objection, refuse};

const MAX_FOLDERS: usize = 16;

/// Checks that every command in `line` is a read or starts with the `granted` words.
pub(crate) fn check(scope: &Scope, granted: Option<&str>, line: &str) -> Checked {
    Line { scope, granted }.list(&parse::parse(line)?, vec![String::new()])
}

/// Whether `name` is a program that treats its arguments as data, never as a command.
pub(crate) fn is_reader(name: &str) -> bool {
    table::lookup(name).is_some() || matches!(name, "echo" | "printf" | "test" | "[" | "cd" | "type")
}

struct Line<'a> {
    scope: &'a Scope,
    granted: Option<&'a str>,
}

fn merge(into: &mut Vec<String>, folders: Vec<String>) {
    for folder in folders {
        if !into.contains(&folder) {
            into.push(folder);
        }
    }
}

/// The arguments after `prefix`, when the command starts with those whole words.
fn after_prefix<'w, 'a>(prefix: &str, words: &'w [Word<'a>]) -> Option<&'w [Word<'a>]> {
    prefix.split_ascii_whitespace().try_fold(words, |words, wanted| {
        words.split_first().filter(|(word, _)| !word.expands && word.text == wanted).map(|(_, rest)| rest)
    })
}

impl Line<'_> {
    /// A `cd` can fail or be skipped, so each command is checked in every folder that the shell could be in.
    fn list(&self, commands: &[Command<'_>], start: Vec<String>) -> Checked {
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
            let mut reached = Vec::new();
            for folder in &folders {
                let place = Place { scope: self.scope, folder };
                let mut moved = None;
                for command in pipeline {
                    moved = self.command(place, command, pipeline.len() > 1)?;
                }
                reached.push(moved.unwrap_or_else(|| folder.clone()));
            }
            merge(&mut succeeded, reached);
            merge(&mut failed, folders);
        }
        Ok(())
    }

    /// Gives the new folder when the command is a `cd`.
    fn command(&self, place: Place<'_>, command: &Command<'_>, piped: bool) -> Checked<Option<String>> {
        command.inputs.iter().try_for_each(|input| place.file(input))?;
        match command.words.split_first() {
            None => self.list(&command.group, vec![place.folder.to_owned()])?,
            Some((program, _)) if program.text == "cd" && piped => return refuse("cd", "in a pipe is not understood"),
            Some((program, arguments)) if program.text == "cd" => return builtins::cd(place, arguments).map(Some),
            Some(_) if self.granted.is_some_and(|words| after_prefix(words, &command.words).is_some()) => {}
            Some((program, arguments)) => self.read(place, program, arguments, &command.words)?,
        }
        Ok(None)
    }

    fn read(&self, place: Place<'_>, program: &Word<'_>, arguments: &[Word<'_>], words: &[Word<'_>]) -> Checked {
        if self.scope.root.is_none() {
            return refuse(&program.text, "has no workspace to read, because this session has none");
        }
        if program.text.contains('=') {
            return refuse(&program.text, "sets a variable");
        }
        for argument in arguments.iter().filter(|argument| argument.expands) {
            place.expansion(argument)?;
        }
        let built_in = if program.expands { None } else { programs::check(place, &program.text, arguments) };
        if built_in == Some(Ok(())) {
            return Ok(());
        }
        match self.scope.read_commands.iter().find_map(|prefix| after_prefix(prefix, words)) {
            Some(arguments) => arguments.iter().try_for_each(|argument| place.unknown_argument(&argument.text)),
            None => built_in.unwrap_or_else(|| Err(self.unknown(words))),
        }
    }

    fn unknown(&self, words: &[Word<'_>]) -> Objection {
        let shown = self.granted.map_or(1, |granted| granted.split_ascii_whitespace().count());
        let subject: Vec<&str> = words.iter().take(shown).map(|word| &*word.text).collect();
        match self.granted {
            Some(granted) => Objection::about(&subject, &["is neither `", granted, "` nor a known read"].concat()),
            None => Objection::about(&subject, "is not a known read command"),
        }
    }
}
