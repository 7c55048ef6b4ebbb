//! Checks on a command's arguments as paths, from the folder that it runs in.

use std::cell::RefCell;

use super::parse::Word;
use crate::Scope;
use crate::objection::{Checked, refuse};
use crate::pattern::{any_alternative, expands_to, has_wildcard};
use crate::secret::{glob_could_name_secret, pattern_could_pick_secret};

#[derive(Clone, Copy)]
pub(super) struct WorkingFolder<'a> {
    pub(super) scope: &'a Scope,
    /// Relative to the workspace.
    pub(super) folder: &'a str,
    /// Collects the paths that were accepted, when the caller wants them.
    pub(super) paths: Option<&'a RefCell<Vec<String>>>,
}

impl WorkingFolder<'_> {
    pub(super) fn path(self, path: &str) -> Checked {
        if path != "/dev/null" {
            self.scope.locate_readable(self.folder, path)?;
            self.note(path);
        }
        Ok(())
    }

    /// `..` is kept, because after a link it does not lead where the text suggests.
    pub(super) fn note(self, path: &str) {
        if let Some(paths) = self.paths {
            let as_written = self.folder.is_empty() || path.starts_with('/');
            paths.borrow_mut().push(if as_written { path.to_owned() } else { [self.folder, "/", path].concat() });
        }
    }

    /// Like [`WorkingFolder::file`], but the file may be a secret.
    pub(super) fn inside(self, path: &str, is_glob: bool) -> Checked {
        if !matches!(path, "" | "/dev/null") {
            self.scope.locate(self.folder, path)?;
        }
        if is_glob { stays_inside(path) } else { Ok(()) }
    }

    pub(super) fn file(self, word: &Word<'_>) -> Checked {
        if word.expands { self.expansion(word) } else { self.path(&word.text) }
    }

    /// The shell lists folders to expand a glob, so it is checked wherever it stands.
    pub(super) fn expansion(self, word: &Word<'_>) -> Checked {
        let glob = &*word.text;
        // An exclusion is no path, and only a file whose name starts with that very flag could match it.
        if glob.starts_with("--exclude") && !glob.contains('/') {
            return Ok(());
        }
        self.path(glob)?;
        if glob_could_name_secret(glob) {
            return refuse(glob, "could name a secret; name the files, or give an ending as in `*.rs`");
        }
        stays_inside(glob)
    }

    /// A glob for `ls`, which prints only names. Without a hidden name it shows no more than `ls -R` does.
    pub(super) fn listing(self, word: &Word<'_>) -> Checked {
        if word.text.split('/').any(|name| has_wildcard(name) && name.starts_with(['.', '['])) {
            return self.expansion(word);
        }
        self.path(&word.text)?;
        stays_inside(&word.text)
    }

    /// For text that is not meant as a path, but that some version of the program might open.
    pub(super) fn possible_path(self, text: &str) -> Checked {
        match text {
            "" => Ok(()),
            _ if text.contains('\\') => self.path(&text.replace('\\', "_")),
            _ => self.path(text),
        }
    }

    /// An argument of one of the user's read commands: any part of it may be a path.
    pub(super) fn unknown_argument(self, text: &str) -> Checked {
        if text.contains("://") {
            return refuse(text, "is an address outside the workspace");
        }
        self.possible_path(text)?;
        if text.starts_with('-') && !text.starts_with("--") {
            self.possible_path(text.get(2..).unwrap_or_default())?;
            if !text.contains('=') {
                self.possible_path(text.trim_start_matches(|letter: char| letter == '-' || letter.is_alphanumeric()))?;
            }
        }
        text.split(['=', ':', ',', '@']).try_for_each(|part| self.possible_path(part))
    }

    /// A git revision, a pathspec, or both as in `HEAD:src/main.rs`.
    pub(super) fn git_name(self, name: &str) -> Checked {
        if [":!", ":^", ":(exclude)"].iter().any(|magic| name.starts_with(magic)) {
            return Ok(());
        }
        if name.starts_with(":(") {
            return refuse(name, "is a pathspec form that is not understood");
        }
        self.path(name)?;
        name.split(':').skip(1).filter(|path| !path.is_empty()).try_for_each(|path| self.path(path))?;
        if has_wildcard(name) { selector(name.rsplit(':').next().unwrap_or(name)) } else { Ok(()) }
    }
}

fn stays_inside(glob: &str) -> Checked {
    // `**` may stand for no folder at all.
    let climbs = |name: &str| has_wildcard(name) && expands_to(name, "..") || name == ".." && glob.contains("**");
    if glob.split('/').any(climbs) { refuse(glob, "could lead outside the workspace") } else { Ok(()) }
}

/// A pattern with which a program chooses the files that it prints from.
pub(super) fn selector(pattern: &str) -> Checked {
    let mut picks_secret = |one: &str| one.contains(['\\', '{']) || pattern_could_pick_secret(one);
    if pattern.len() > 512 || any_alternative(pattern, true, &mut picks_secret) {
        return refuse(pattern, "could select a secret; give an ending as in `*.rs`");
    }
    Ok(())
}
