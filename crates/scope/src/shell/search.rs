//! Searches through folders, which print from files that the line does not name.

use super::flags::Arguments;
use super::parse::Word;
use super::place::WorkingFolder;
use crate::objection::{Checked, refuse};

/// Parts of the names that environment files give to secrets.
const SECRET_NAMES: &[&str] = &["KEY", "TOKEN", "SECRET", "PASS", "CREDENTIAL"];

/// ripgrep skips hidden files such as `.env` unless it is told otherwise.
pub(super) fn check_ripgrep(arguments: &Arguments<'_>) -> Checked {
    let unrestricted = arguments.flags.iter().filter(|(name, _)| matches!(*name, "u" | "unrestricted")).count();
    if (unrestricted > 1 || arguments.has(". hidden")) && !arguments.has("files") {
        return refuse("rg --hidden", "and `rg -uu` search hidden files, which may hold secrets");
    }
    Ok(())
}

/// `grep -r` reads `.env` too. Refusing it always would refuse the most common search of all, so this refuses only a
/// search of the whole workspace that is likely to print a secret.
pub(super) fn check_grep(
    place: WorkingFolder<'_>,
    arguments: &Arguments<'_>,
    pattern: Option<&Word<'_>>,
    files: &[&Word<'_>],
) -> Checked {
    let is_top = |path: &str| place.scope.locate(place.folder, path).is_ok_and(|inside| inside.is_empty());
    let searches_all = arguments.has("r R recursive dereference-recursive d directories")
        && (files.is_empty() && is_top(".") || files.iter().any(|file| is_top(&file.text)));
    let prints_lines = !arguments.has("l L c q files-with-matches files-without-match count quiet silent");
    let skips_secrets = arguments.has("include")
        || arguments.flags.iter().any(|(name, value)| *name == "exclude" && matches!(*value, ".env*" | ".*"));
    let ignores_case = arguments.has("i y ignore-case");
    let finds_secrets = |pattern: &str| {
        let pattern = if ignores_case { pattern.to_ascii_uppercase() } else { pattern.to_owned() };
        SECRET_NAMES.iter().any(|name| pattern.contains(name)) || pattern.bytes().all(|byte| b".*+^$=".contains(&byte))
    };
    let mut patterns = arguments.patterns.iter().copied().chain(pattern.map(|word| &*word.text));
    if searches_all
        && prints_lines
        && !skips_secrets
        && (arguments.has("v invert-match") || patterns.any(finds_secrets))
    {
        return refuse("grep -r", "could print secrets from `.env`; name a folder, add `--include`, or use `rg`");
    }
    Ok(())
}
