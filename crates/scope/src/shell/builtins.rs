//! The shell's own commands, some forms of which assign variables or evaluate their arguments.

use super::flags::looks_like_flag;
use super::parse::Word;
use super::place::WorkingFolder;
use crate::objection::{Checked, Objection, refuse};

/// The folder that `cd` leads to.
pub(super) fn cd(place: WorkingFolder<'_>, words: &[Word<'_>]) -> Checked<String> {
    let words = match words {
        [dashes, rest @ ..] if dashes.text == "--" => rest,
        _ => words,
    };
    match words {
        [folder] if !folder.expands && !folder.text.starts_with(['-', '+']) => {
            place.path(&folder.text)?;
            Ok(place.scope.locate_readable(place.folder, &folder.text)?.into_owned())
        }
        _ => refuse("cd", "needs exactly one folder of the workspace, written out"),
    }
}

pub(super) fn printf(words: &[Word<'_>]) -> Checked {
    let (format, values) = match words {
        [dashes, format, values @ ..] if dashes.text == "--" => (format, values),
        [flag, ..] if flag.text.starts_with("-v") => return refuse("printf -v", "sets a variable"),
        [format, values @ ..] => (format, values),
        [] => return Ok(()),
    };
    if format.expands {
        return refuse("printf", "needs its format in quotes");
    }
    // zsh evaluates the value of a numeric conversion as arithmetic, which can assign.
    let evaluates = values.iter().any(|value| value.expands || value.text.contains(['=', '[']));
    for conversion in format.text.split("%%").flat_map(|part| part.split('%').skip(1)) {
        let letter = conversion.chars().find(|letter| letter.is_alphabetic() && !"hjlLtz".contains(*letter));
        if letter == Some('n') || evaluates && (letter != Some('s') || conversion.contains('*')) {
            return Err(Objection::about(&["printf", &format.text], "could set a variable"));
        }
    }
    Ok(())
}

pub(super) fn test(place: WorkingFolder<'_>, words: &[Word<'_>]) -> Checked {
    const OPERATORS: &str =
        "-a -b -c -d -e -f -g -h -k -L -n -o -p -r -s -S -u -w -x -z -eq -ne -lt -le -gt -ge -nt -ot -ef";
    words.iter().try_for_each(|word| match &*word.text {
        text if word.expands || text.contains('$') => refuse(text, "is not understood in a test"),
        text if looks_like_flag(text) && !OPERATORS.split(' ').any(|known| known == text) => {
            Err(Objection::about(&["test", text], "is not a test known to only read"))
        }
        text => place.possible_path(text),
    })
}

pub(super) fn is_program_name(text: &str) -> bool {
    !text.contains('/') && !text.starts_with(['-', '~'])
}

/// `type` and `command -v`, which say what a name would run.
pub(super) fn describe(program: &str, words: &[Word<'_>]) -> Checked {
    let names = match (program, words) {
        ("command", [flag, names @ ..]) if matches!(&*flag.text, "-v" | "-V") => names,
        ("command", _) => return refuse("command", "runs another program"),
        (_, [flag, names @ ..]) if matches!(&*flag.text, "-a" | "-p" | "-P" | "-t") => names,
        _ => words,
    };
    match names.iter().find(|name| !is_program_name(&name.text)) {
        Some(name) => refuse(&name.text, "is not the name of a program"),
        None => Ok(()),
    }
}
