//! `git`: its own options, and then a subcommand that only inspects.

use super::flags::{self, could_expand_to_flag, looks_like_flag, refuse_glob};
use super::git_flags::{Operands, lookup};
use super::parse::Word;
use super::place::WorkingFolder;
use crate::objection::{Checked, Objection, refuse};

/// Parts of the names of settings that hold a login. Such a value is printed bare, so it cannot be masked later.
const LOGIN_SETTINGS: &[&str] = &["token", "pass", "secret", "apikey", "api-key", "extraheader", "cookie", "oauth"];

pub(super) fn check(place: WorkingFolder<'_>, mut words: &[Word<'_>]) -> Checked {
    let mut moved: Option<String> = None;
    loop {
        let folder = moved.as_deref().unwrap_or(place.folder);
        match words {
            [flag, rest @ ..] if matches!(&*flag.text, "--no-pager" | "-P" | "--no-optional-locks") => words = rest,
            [flag, target, rest @ ..] if flag.text == "-C" && !target.expands => {
                moved = Some(place.scope.locate_readable(folder, &target.text)?.into_owned());
                words = rest;
            }
            [name, rest @ ..] => return subcommand(WorkingFolder { folder, ..place }, &name.text, rest),
            [] => return refuse("git", "needs a subcommand"),
        }
    }
}

fn subcommand(place: WorkingFolder<'_>, name: &str, words: &[Word<'_>]) -> Checked {
    if place.folder.split('/').any(|name| name.to_ascii_lowercase().ends_with(".git")) {
        return refuse(place.folder, "may be a bare repository, whose settings can make git run a program");
    }
    place.note(".");
    let known = |shown: String| Some((lookup(shown.strip_prefix("git ")?).filter(|_| !name.contains(' '))?, shown));
    let nested = words.split_first().and_then(|(verb, rest)| Some((known(["git", name, &verb.text].join(" "))?, rest)));
    let Some((((kind, flags), shown), words)) = nested.or_else(|| Some((known(["git ", name].concat())?, words)))
    else {
        return Err(Objection::about(&["git", name], "is not known to only read"));
    };
    let arguments = flags::read(place, &shown, flags, words)?;
    let operands = arguments.operands.as_slice();
    for operand in operands.iter().filter(|_| name == "config") {
        if LOGIN_SETTINGS.iter().any(|part| operand.text.to_ascii_lowercase().contains(part)) {
            return refuse(&operand.text, "is a setting that may hold secrets");
        }
    }
    let changes = |operand: &Word<'_>| Err(Objection::about(&[&shown, &operand.text], "is not a listing form"));
    let names = |names: &[&Word<'_>]| {
        names.iter().try_for_each(|word| match &*word.text {
            "expire" | "delete" | "drop" | "write" if name == "reflog" => changes(word),
            _ if word.expands && name == "reflog" => changes(word),
            // Subcommands that pass their arguments on to another may drop the `--` before this.
            text if looks_like_flag(text) => refuse(text, "looks like a flag; write it as `./-name`"),
            text if could_expand_to_flag(word) && matches!(name, "stash" | "range-diff") => refuse_glob(text),
            text => place.git_name(text),
        })
    };
    match (kind, operands) {
        (_, []) | (Operands::Text, _) => Ok(()),
        (Operands::PatternThenNames, [pattern, rest @ ..]) if !arguments.switched && !pattern.expands => names(rest),
        (Operands::Names | Operands::PatternThenNames, _) => names(operands),
        (Operands::TextWhenListing, _) if arguments.switched => Ok(()),
        // `git config user.name --get` stores the text `--get`.
        (_, [first, ..]) if arguments.flag_after_operand || first.expands => changes(first),
        (Operands::ConfigKey, _) if arguments.switched => Ok(()),
        (Operands::ConfigKey, [key]) if key.text.contains('.') => Ok(()),
        (Operands::OneReference, [_]) => Ok(()),
        (_, [first, ..]) => changes(first),
    }
}
