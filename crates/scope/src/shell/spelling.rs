//! One fixed spelling for commands and lines, so that quotes, spaces and redirections make no new command.

use super::parse::{Command, Link, Redirected, Word, parse, parse_leniently, quote};
use crate::objection::{Checked, refuse};

/// Words of the shell's own grammar that a command follows.
const BEFORE_COMMAND: &str = "! { if then else elif while until do coproc";
const OTHER_KEYWORDS: &str = "} fi for select done case esac function [[ ]]";
/// Programs that only move, filter or print.
const FILTERS: &str = "cd pwd echo printf true false : sleep cat head tail grep egrep fgrep rg wc cut tr nl tac rev \
    column fold fmt jq less more";
/// Filters that can also write a file.
const WRITING_FILTERS: &str = "tee sort uniq";

fn listed(list: &str, word: &Word<'_>) -> bool {
    super::listed(list, &word.text)
}

/// Refuses a command whose first word is not simply a program.
pub(super) fn check_program(words: &[Word<'_>]) -> Checked {
    match words.first() {
        Some(first) if first.text.contains('=') => refuse(&first.text, "sets a variable"),
        Some(first) if listed(BEFORE_COMMAND, first) || listed(OTHER_KEYWORDS, first) => {
            refuse(&first.text, "is shell syntax that is not understood")
        }
        _ => Ok(()),
    }
}

fn spell(words: &[Word<'_>]) -> String {
    let mut text = String::new();
    for spelling in words.iter().map(Word::spelling).filter(|spelling| !spelling.is_empty()) {
        text.extend([if text.is_empty() { "" } else { " " }, &spelling]);
    }
    text
}

/// A line that runs `words` in one of exactly these folders, such as `cd . || cd src && make`.
pub(super) fn in_folders(folders: &[String], words: &[Word<'_>]) -> String {
    let mut text = String::new();
    if folders.iter().any(|folder| !folder.is_empty()) {
        for folder in folders {
            let dot = match folder.as_str() {
                "" => ".",
                name if name.starts_with(['-', '+', '~']) || name.contains(':') => "./",
                _ => "",
            };
            text.extend([if text.is_empty() { "cd " } else { " || cd " }, &quote(&[dot, folder].concat())]);
        }
        text += " && ";
    }
    text + &spell(words)
}

/// Every command and group in `commands`, at any depth.
fn flatten<'c, 'a>(commands: &'c [Command<'a>]) -> Vec<&'c Command<'a>> {
    let mut all = Vec::new();
    for command in commands {
        all.push(command);
        all.append(&mut flatten(&command.group));
    }
    all
}

/// With `keeps_output`, something reads what these commands print, so their redirections matter.
fn spell_list(commands: &[Command<'_>], keeps_output: bool, nested: bool) -> String {
    let mut text = String::new();
    let mut pipelines = commands.chunk_by(|_, next| next.link == Link::Pipe).peekable();
    while let Some(pipeline) = pipelines.next() {
        let next_link = pipelines.peek().and_then(|next| next.first()).map(|command| command.link);
        let status_is_used = nested || matches!(next_link, Some(Link::OnSuccess | Link::OnFailure));
        let only_shows = |command: &Command<'_>| {
            let shows = |program| listed("cat head tail", program) || !status_is_used && listed("grep wc", program);
            command.words.first().is_some_and(shows) && !command.has(Redirected::Other)
        };
        let last_reader = pipeline.iter().rposition(|command| !only_shows(command)).unwrap_or(0);
        for (at, command) in pipeline.iter().enumerate() {
            let keeps_output = keeps_output || at < last_reader || command.has(Redirected::Other);
            text += match command.link {
                Link::Always if text.is_empty() => "",
                Link::Always => "; ",
                Link::OnSuccess => " && ",
                Link::OnFailure => " || ",
                Link::Pipe => " | ",
            };
            text += &spell(&command.words);
            if !command.group.is_empty() {
                text.extend(["( ", &spell_list(&command.group, keeps_output, true), " )"]);
            }
            for redirection in &command.redirections {
                if keeps_output || redirection.kind != Redirected::Output {
                    text.extend([" ", &redirection.text]);
                }
            }
        }
    }
    text
}

/// Whether two lines have the same commands, operators and input, and so cannot do different things.
///
/// Quotes and spaces do not count. Nor do `2>&1` and `>/dev/null`, unless they change what a pipe feeds to a command
/// that acts on it. A line that cannot be parsed is the same only as its own text.
pub fn same_line(one: &str, other: &str) -> bool {
    fn trimmed(line: &str) -> &str {
        let start = line.trim_start_matches([' ', '\t', '\n']);
        let both = start.trim_end_matches([' ', '\t', '\n']);
        // A space means something after a backslash, and after the delimiter of a here-document.
        match both {
            _ if both.ends_with('\\') => start,
            _ if both.contains("<<") => start.trim_end_matches('\n'),
            _ => both,
        }
    }
    let meaning = |line: &str| {
        let parsed = parse(line).ok()?;
        // Quotes turn a keyword or an assignment into the name of a program.
        let is_plain = |command: &&Command<'_>| {
            check_program(&command.words).is_ok() && command.words.first().is_none_or(|first| first.text != "time")
        };
        let all_plain = flatten(&parsed.commands).iter().all(is_plain);
        all_plain.then(|| (spell_list(&parsed.commands, false, false), parsed.documents))
    };
    trimmed(one) == trimmed(other) || meaning(one).is_some_and(|one| Some(one) == meaning(other))
}

/// A name for each command in the line, for telling whether it is being run again. It must never allow anything.
///
/// Redirections and commands that only filter or print are left out. A line that has nothing else but may write a file,
/// such as `echo a >> log`, is one name. So is a line that cannot be split.
pub fn command_names(line: &str) -> Vec<String> {
    let Ok(parsed) = parse_leniently(line) else {
        let squeezed = line.split_whitespace().collect::<Vec<_>>().join(" ");
        return if squeezed.is_empty() { Vec::new() } else { vec![squeezed] };
    };
    let (mut names, mut may_write) = (Vec::new(), false);
    for command in flatten(&parsed.commands) {
        let keywords = command.words.iter().take_while(|word| listed(BEFORE_COMMAND, word) || word.text == "time");
        let words = command.words.get(keywords.count()..).unwrap_or_default();
        may_write |= command.has(Redirected::Other);
        match words.iter().find(|word| !word.text.contains('=')) {
            Some(program) if listed(WRITING_FILTERS, program) => may_write = true,
            Some(program) if listed(FILTERS, program) || listed(OTHER_KEYWORDS, program) => {}
            _ if words.is_empty() => {}
            _ => names.push(spell(words)),
        }
    }
    if names.is_empty() && may_write {
        let mut name = spell_list(&parsed.commands, false, false);
        name.extend(parsed.documents.iter().flat_map(|document| ["\n", document]));
        names.push(name);
    }
    names
}

/// Whether one command in the line feeds another. For a line that cannot be split, any `|` counts.
pub fn has_pipe(line: &str) -> bool {
    match parse_leniently(line) {
        Ok(parsed) => flatten(&parsed.commands).iter().any(|command| command.link == Link::Pipe),
        Err(_) => line.contains('|'),
    }
}
