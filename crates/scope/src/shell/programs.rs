//! Decides one program's arguments.

use super::flags::{self, Arguments};
use super::parse::Word;
use super::place::WorkingFolder;
use super::table::{self, Operands};
use super::{builtins, find, git, jq, listed, search, sed};
use crate::objection::{Checked, Objection, refuse};

/// Programs that print their version without reading the folder that they are in. `cargo`, `rustc`, `go`, `yarn` and
/// `pnpm` are left out, because a file there can make them fetch or run another toolchain first.
const HAVE_VERSION: &str = "node python python3 ruby perl php java javac gcc g++ cc clang make cmake ninja bash zsh \
    curl tar";

fn asks_version(program: &str, words: &[Word<'_>]) -> bool {
    let [flag] = words else { return false };
    match &*flag.text {
        "--version" => listed(HAVE_VERSION, program),
        "-v" => listed("node ruby perl php", program),
        "-V" => listed("python python3", program),
        "-version" => listed("java javac", program),
        _ => false,
    }
}

/// `None` when the program is not known at all.
pub(super) fn check(place: WorkingFolder<'_>, program: &str, words: &[Word<'_>]) -> Option<Checked> {
    Some(match program {
        "git" => git::check(place, words),
        "find" => find::check(place, words),
        "echo" | "true" | "false" | ":" => Ok(()),
        "printf" => builtins::printf(words),
        "test" | "[" => builtins::test(place, words),
        "type" | "command" => builtins::describe(program, words),
        "env" | "printenv" => refuse(program, "prints the environment, which may hold secrets, or runs a program"),
        _ if asks_version(program, words) => Ok(()),
        _ => {
            let (operands, flags) = table::lookup(program)?;
            if matches!(words, [only] if only.text == "--help" || only.text == "--version") {
                return Some(Ok(()));
            }
            quirks(program, words)
                .and_then(|()| flags::read(place, program, flags, words))
                .and_then(|arguments| check_operands(place, program, operands, &arguments))
        }
    })
}

/// Programs that read their flags in a way of their own.
fn quirks(program: &str, words: &[Word<'_>]) -> Checked {
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    for text in words.iter().map(|word| &*word.text) {
        let cluster = text.strip_prefix('-').filter(|rest| !rest.starts_with('-')).unwrap_or_default();
        let unclear = match program {
            // In `-Lo 2 x` each letter takes its value from the words that follow.
            "tree" => cluster.split_once(['L', 'I', 'P']).is_some_and(|(_, attached)| !is_number(attached)),
            // `-ps` is one flag.
            "xxd" => !cluster.get(1..).is_none_or(is_number),
            // `@file` holds more arguments.
            "strings" => text.starts_with('@'),
            _ => false,
        };
        if unclear {
            return Err(Objection::about(&[program, text], "is not understood; give each flag and value apart"));
        }
    }
    Ok(())
}

pub(super) fn check_operands(
    place: WorkingFolder<'_>,
    program: &str,
    kind: Operands,
    arguments: &Arguments<'_>,
) -> Checked {
    let all = arguments.operands.as_slice();
    let files = |files: &[&Word<'_>]| files.iter().try_for_each(|file| place.path(&file.text));
    let each = |accepted: fn(&str) -> bool, predicate: &str| match all.iter().find(|word| !accepted(&word.text)) {
        Some(word) => Err(Objection::about(&[program, &word.text], predicate)),
        None => Ok(()),
    };
    let (first, rest) = match all.split_first() {
        Some((first, rest)) if !arguments.switched => (Some(*first), rest),
        _ => (None, all),
    };
    match kind {
        Operands::Files => files(all),
        Operands::OneFile if all.len() > 1 || arguments.flag_after_operand || all.iter().any(|word| word.expands) => {
            refuse(program, "writes to a second file name; give its flags and then one file")
        }
        Operands::OneFile => files(all),
        Operands::PatternThenFiles => {
            files(rest)?;
            if program == "rg" {
                search::check_ripgrep(arguments)
            } else {
                search::check_grep(place, arguments, first, rest)
            }
        }
        Operands::JqFilterThenFiles if first.is_some_and(|filter| jq::is_field_path(&filter.text)) => files(rest),
        Operands::SedScriptThenFiles | Operands::JqFilterThenFiles if first.is_some_and(|script| script.expands) => {
            refuse(program, "needs its script in quotes")
        }
        Operands::SedScriptThenFiles if arguments.switched && arguments.flag_after_operand => {
            refuse("sed -e", "must come before the files")
        }
        Operands::SedScriptThenFiles => {
            let operand = first.map(|script| &*script.text);
            arguments.patterns.iter().copied().chain(operand).try_for_each(sed::check_script)?;
            files(rest)
        }
        Operands::JqFilterThenFiles => {
            first.map_or(Ok(()), |filter| jq::check_filter(&filter.text))?;
            files(rest)
        }
        Operands::Text => Ok(()),
        Operands::ProgramNames => each(builtins::is_program_name, "names a path instead of a program"),
        Operands::DateFormat => each(|text| text.starts_with('+'), "sets the clock"),
        Operands::Nothing => each(|_| false, "has an operand that is not understood"),
    }
}
