//! What a `command` limit does not cover, because a person who reads its words would not expect it.

use super::flags::{self, Flags};
use super::parse::Word;
use super::place::WorkingFolder;
use super::table::Operands;
use super::{file_name, listed, programs};
use crate::objection::{Checked, Objection, refuse};
use crate::pattern::expands_to;

/// Programs that run the command after them.
const WRAPPERS: &str = "env sudo doas nice nohup time timeout command";
/// Programs that change the files that their arguments name.
const FILE_PROGRAMS: &str = "rm rmdir mv cp ln mkdir touch tee truncate chmod chown chgrp install unlink shred";

const SED: Flags = &["-nErsuzb e: expression: i? I? in-place? quiet silent regexp-extended separate unbuffered \
    null-data binary posix sandbox follow-symlinks f+ file+"];

/// `words` is the whole command, and `added` is its end, after the granted words.
pub(super) fn check(place: WorkingFolder<'_>, words: &[Word<'_>], added: &[Word<'_>]) -> Checked {
    let is_wrapped = words.first().is_some_and(|first| listed(WRAPPERS, file_name(&first.text)));
    let candidates = if is_wrapped { words.len() - added.len() } else { 1 };
    for (at, word) in words.iter().enumerate().take(candidates) {
        let arguments = words.get(at + 1..).unwrap_or_default();
        match file_name(&word.text) {
            "git" => return git(arguments, added),
            "sed" | "gsed" => return sed(place, arguments),
            name if listed(FILE_PROGRAMS, name) && place.scope.root.is_some() => {
                return added.iter().try_for_each(|argument| file_argument(place, argument));
            }
            _ => {}
        }
    }
    Ok(())
}

fn file_argument(place: WorkingFolder<'_>, word: &Word<'_>) -> Checked {
    let attached = match word.text.strip_prefix('-') {
        Some(long) if long.starts_with('-') => long.split_once('=').map(|(_, value)| value),
        Some(cluster) => cluster.split_once('t').map(|(_, value)| value),
        None => None,
    };
    place.inside(&word.text, word.expands)?;
    attached.map_or(Ok(()), |value| place.inside(value, word.expands))
}

fn sed(place: WorkingFolder<'_>, words: &[Word<'_>]) -> Checked {
    let mut arguments = flags::read(place, "sed", SED, words)?;
    for (name, suffix) in &arguments.flags {
        if listed("i I in-place", name) && suffix.contains(['/', '*', '?', '[']) {
            return refuse(suffix, "could put sed's backup in another folder");
        }
    }
    // On macOS, `-i ''` means no backup. GNU sed takes the next word for a file, which `-n` would empty.
    if arguments.operands.first().is_some_and(|first| first.text.is_empty()) {
        arguments.operands.remove(0);
        if let Some(script) = arguments.operands.first().filter(|_| arguments.has("n quiet silent")) {
            place.possible_path(&script.text)?;
        }
    }
    for file in arguments.operands.iter().skip(usize::from(!arguments.switched)) {
        place.file(file)?;
        let inside = place.scope.locate(place.folder, &file.text).unwrap_or_default();
        if inside.split('/').any(|name| expands_to(name, ".git")) {
            return refuse(&file.text, "is in `.git`, whose files can make git run a program");
        }
    }
    programs::check_operands(place, "sed", Operands::SedScriptThenFiles, &arguments)
}

/// Something that `git push` does only when it is asked to.
struct Risk {
    flag: &'static str,
    letter: Option<char>,
    /// The flags among the granted words that cover it.
    covered_by: &'static [&'static str],
    effect: &'static str,
}

const OVERWRITES: &str = "can overwrite the remote's commits";
const DELETES: &str = "can delete the remote's branches";
const RUNS: &str = "runs another program";

const RISKS: &[Risk] = &[
    Risk { flag: "force", letter: Some('f'), covered_by: &["force"], effect: OVERWRITES },
    Risk { flag: "force-with-lease", letter: None, covered_by: &["force", "force-with-lease"], effect: OVERWRITES },
    Risk { flag: "delete", letter: Some('d'), covered_by: &["delete"], effect: DELETES },
    Risk { flag: "mirror", letter: None, covered_by: &["mirror"], effect: DELETES },
    Risk { flag: "prune", letter: None, covered_by: &["prune"], effect: DELETES },
    Risk { flag: "receive-pack", letter: None, covered_by: &[], effect: RUNS },
    Risk { flag: "exec", letter: None, covered_by: &[], effect: RUNS },
];

impl Risk {
    fn is_asked_by(&self, argument: &str) -> bool {
        if let Some(long) = argument.strip_prefix("--") {
            // git accepts any start of a flag's name.
            long.split('=').next().is_some_and(|name| !name.is_empty() && self.flag.starts_with(name))
        } else if let Some(cluster) = argument.strip_prefix('-') {
            // What follows `o` is its value.
            cluster.chars().take_while(|letter| *letter != 'o').any(|letter| Some(letter) == self.letter)
        } else {
            self.flag == "force" && argument.starts_with('+')
                || self.flag == "delete" && argument.trim_start_matches('+').starts_with(':')
        }
    }
}

fn git(words: &[Word<'_>], added: &[Word<'_>]) -> Checked {
    let mut rest = words.iter();
    while let Some(word) = rest.next() {
        match &*word.text {
            _ if word.expands => return refuse(&word.text, "has an unquoted glob before git's subcommand is known"),
            "push" => return push(words.get(..words.len() - added.len()).unwrap_or_default(), added, rest.len()),
            "-C" | "-c" | "--git-dir" | "--work-tree" | "--namespace" | "--config-env" | "--attr-source" => {
                rest.next();
            }
            option if option.starts_with('-') => {}
            _ => break,
        }
    }
    Ok(())
}

/// The last `own` words of the command follow `push`.
fn push(granted: &[Word<'_>], added: &[Word<'_>], own: usize) -> Checked {
    let (options, arguments) = added.split_at(added.len().saturating_sub(own));
    if let Some(option) = options.iter().find(|word| word.text == "-c" || word.text.starts_with("--config-env")) {
        return Err(Objection::about(&["git", &option.text], "can change what a push overwrites or runs"));
    }
    // A granted refspec such as `:old` speaks for that one branch only.
    let is_granted =
        |risk: &Risk| granted.iter().any(|word| word.text.starts_with('-') && risk.is_asked_by(&word.text));
    let is_covered = |risk: &Risk| RISKS.iter().any(|named| risk.covered_by.contains(&named.flag) && is_granted(named));
    for word in arguments {
        if word.expands {
            return Err(Objection::about(&["git push", &word.text], "has an unquoted glob"));
        }
        if let Some(risk) = RISKS.iter().find(|risk| risk.is_asked_by(&word.text) && !is_covered(risk)) {
            let predicate = [risk.effect, ", which the granted words do not name"].concat();
            return Err(Objection::about(&["git push", &word.text], &predicate));
        }
    }
    Ok(())
}
