//! Whether a shell line only reads, or only runs a granted command.

mod builtins;
mod find;
mod flags;
mod git;
mod git_flags;
mod granted;
mod jq;
mod parse;
mod place;
mod programs;
mod search;
mod sed;
mod spelling;
mod table;
mod walk;

use std::cell::RefCell;

pub(crate) use parse::MAX_LINE_BYTES;
use parse::Word;
use place::WorkingFolder;
pub use spelling::{command_names, has_pipe, same_line};
use walk::{Found, walk};

use crate::Scope;
use crate::objection::{Checked, Objection, refuse};

/// A command in a line that is not a provable read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShellCommand {
    /// The command as a line of its own, in one fixed spelling and without redirections. It starts with `cd` if it may
    /// run elsewhere than at the top of the workspace.
    pub text: String,
    /// It is fed by a pipe, a file, a here-string or a here-document.
    pub has_input: bool,
}

/// Checks that every command in `line` is a read or starts with the `granted` words.
pub(crate) fn check(scope: &Scope, granted: Option<&str>, line: &str) -> Checked {
    let reader = Line { scope, granted };
    walk(scope, line, None, &mut |found| match granted.and_then(|words| after_prefix(words, found.words)) {
        Some(added) => found
            .places()
            .try_for_each(|place| granted::check(place, found.words, added))
            .or_else(|objection| reader.reads(found).map_err(|_| objection)),
        None => reader.reads(found),
    })
}

pub(crate) fn acting_commands(scope: &Scope, line: &str) -> Checked<Vec<ShellCommand>> {
    let reader = Line { scope, granted: None };
    let mut commands = Vec::new();
    walk(scope, line, None, &mut |found| {
        spelling::check_program(found.words)?;
        if reader.reads(found).is_err() {
            let text = spelling::in_folders(found.folders, found.words);
            commands.push(ShellCommand { text, has_input: found.has_input });
        }
        Ok(())
    })?;
    Ok(commands)
}

pub(crate) fn has_other_reads(scope: &Scope, line: &str) -> bool {
    let reader = Line { scope, granted: None };
    let only_trims = |found: &Found<'_>| {
        let is_count =
            |word: &Word<'_>| word.text.trim_start_matches(['-', 'n']).bytes().all(|byte| byte.is_ascii_digit());
        let mut words = found.words.iter();
        words.next().is_none_or(|program| listed("head tail", &program.text)) && words.all(is_count)
    };
    let refuse_reads = &mut |found: &Found<'_>| {
        if reader.reads(found).is_ok() && !only_trims(found) { refuse(line, "reads something else") } else { Ok(()) }
    };
    walk(scope, line, None, refuse_reads).is_err()
}

pub(crate) fn paths_read(scope: &Scope, line: &str) -> Vec<String> {
    let reader = Line { scope, granted: None };
    let paths = RefCell::default();
    let is_read = walk(scope, line, Some(&paths), &mut |found| reader.reads(found)).is_ok();
    let mut paths = if is_read { paths.into_inner() } else { Vec::new() };
    paths.dedup();
    paths
}

/// Whether `word` is in `list`, which has spaces between its entries.
pub(crate) fn listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| entry == word)
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Whether `name` is a program that treats its arguments as data, never as a command.
pub(crate) fn is_reader(name: &str) -> bool {
    table::lookup(name).is_some() || matches!(name, "echo" | "printf" | "test" | "[" | "cd" | "type")
}

struct Line<'a> {
    scope: &'a Scope,
    granted: Option<&'a str>,
}

/// The arguments after `prefix`, when the command starts with those whole words.
fn after_prefix<'w, 'a>(prefix: &str, words: &'w [Word<'a>]) -> Option<&'w [Word<'a>]> {
    prefix.split_ascii_whitespace().try_fold(words, |words, wanted| {
        words.split_first().filter(|(word, _)| !word.expands && word.text == wanted).map(|(_, rest)| rest)
    })
}

impl Line<'_> {
    fn reads(&self, found: &Found<'_>) -> Checked {
        found.places().try_for_each(|place| self.read(place, found.words))
    }

    fn read(&self, place: WorkingFolder<'_>, words: &[Word<'_>]) -> Checked {
        let Some((program, arguments)) = words.split_first() else { return Ok(()) };
        if self.scope.root.is_none() {
            return refuse(&program.text, "has no workspace to read, because this session has none");
        }
        if program.text.contains('=') {
            return refuse(&program.text, "sets a variable");
        }
        for argument in arguments.iter().filter(|argument| argument.expands) {
            if program.text == "ls" { place.listing(argument) } else { place.expansion(argument) }?;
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
