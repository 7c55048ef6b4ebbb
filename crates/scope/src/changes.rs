//! Which changed files a grant's paths cover.

use crate::path::segments;
use crate::pattern::{alternatives, any_alternative};
use crate::secret::significant;
use crate::{Scope, glob};

/// Files and folders at the top of a workspace that an editor, an agent, git or a build server acts on by itself.
#[rustfmt::skip]
const RUN_FROM_THE_TOP: &[&str] = &[
    ".cargo", ".circleci", ".claude", ".codex", ".cursor", ".devcontainer", ".gemini", ".githooks", ".github/actions",
    ".github/workflows", ".gitlab-ci.yml", ".gitmodules", ".husky", ".idea", ".mcp.json", ".mise.toml", ".pi",
    ".pre-commit-config.yaml", ".vscode", ".zed", "lefthook.yml", "mise.toml",
    // The workspace may be a home folder.
    ".bash_profile", ".bashrc", ".config", ".gitconfig", ".profile", ".zprofile", ".zshenv", ".zshrc",
];

/// Inside `.git`, these name a program to run, or lead git to other settings.
const RUN_BY_GIT: &[&str] =
    &["alternates", "attributes", "commondir", "config", "config.worktree", "git-rebase-todo", "hooks"];

fn is_named(segment: &str, name: &str) -> bool {
    significant(segment).eq_ignore_ascii_case(name)
}

/// Whether a change to this file can make a program run later, outside any plan. Only its full name grants it.
pub fn runs_later(path: &str) -> bool {
    let mut from_git = segments(path).skip_while(|segment| !is_named(segment, ".git"));
    if from_git.next().is_some() {
        let inside: Vec<&str> = from_git.collect();
        return match inside.as_slice() {
            // A file of this name leads git to another folder.
            [] => true,
            // A branch may have any name.
            ["refs" | "logs", ..] => false,
            [.., "hooks", sample] if sample.ends_with(".sample") => false,
            _ => inside.iter().any(|segment| RUN_BY_GIT.iter().any(|name| is_named(segment, name))),
        };
    }
    let starts_with = |place: &&str| {
        let mut found = segments(path);
        segments(place).all(|name| found.next().is_some_and(|segment| is_named(segment, name)))
    };
    // Git takes a folder with a `HEAD` for a repository, and obeys the `config` beside it.
    segments(path).last() == Some("HEAD") || RUN_FROM_THE_TOP.iter().any(starts_with)
}

/// A pattern with each `{a,b}` written out.
pub fn each_alternative(pattern: &str) -> Vec<String> {
    alternatives(pattern).unwrap_or_default()
}

/// The parts of a pattern that come before any wildcard, such as `dist` for `dist/**`.
pub fn fixed_starts(pattern: &str) -> Vec<String> {
    let start =
        |one: &String| segments(one).take_while(|name| !name.contains(['*', '?'])).collect::<Vec<_>>().join("/");
    each_alternative(pattern).iter().map(start).filter(|start| !start.is_empty()).collect()
}

impl Scope {
    /// The path relative to the workspace and normalised, if it is inside.
    pub fn inside(&self, path: &str) -> Option<String> {
        self.locate("", path).ok().map(String::from)
    }
}

/// Whether one of a grant's `changes` covers a file, whose path is normalised and relative to the workspace. A pattern
/// is a glob, a file, or a folder with all that is in it.
pub fn covers_change(pattern: &str, path: &str, is_ignored: bool) -> bool {
    let mut is_in_folder = |one: &str| {
        let folder = one.strip_suffix("/**").unwrap_or(one).trim_end_matches('/');
        if folder.is_empty() || folder.contains(['*', '?']) {
            return false;
        }
        // Installed packages hold certificates and settings files that are no secrets of the user's.
        let is_package = segments(path).any(|name| matches!(name, "node_modules" | "site-packages"));
        let is_installed = is_ignored && is_package && path.starts_with(&format!("{folder}/")) && !runs_later(path);
        is_installed || glob::matches(&format!("{folder}/**"), path)
    };
    glob::matches(pattern, path) || any_alternative(pattern, false, &mut is_in_folder)
}
