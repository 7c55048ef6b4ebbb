//! Which paths git ignores, by the workspace's real ignore files and never by those that a command wrote.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::disk;
use super::repository::Repositories;

const NAMES: [&str; 5] = ["__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", "node_modules"];

/// Whether the name is that of build output in any project.
pub(super) fn is_usual(name: &str) -> bool {
    NAMES.contains(&name) || name.ends_with(".egg-info")
}

pub(super) struct IgnoreRules<'a> {
    workspace: &'a Path,
    repositories: &'a Repositories,
    user_excludes: &'a str,
    /// Each folder's rules, read when they are first needed.
    by_folder: HashMap<PathBuf, Gitignore>,
}

impl<'a> IgnoreRules<'a> {
    pub(super) fn new(workspace: &'a Path, repositories: &'a Repositories, user_excludes: &'a str) -> Self {
        Self { workspace, repositories, user_excludes, by_folder: HashMap::new() }
    }

    /// What the rules say of this path itself, whatever they say of the folders above it.
    pub(super) fn verdict(&mut self, path: &Path, is_folder: bool) -> Match<()> {
        let path = self.workspace.join(path);
        let repository = path.parent().and_then(|parent| self.repositories.holding(parent));
        let top = repository.map_or(self.workspace, |repository| &repository.top);
        for folder in path.ancestors().skip(1).take_while(|folder| folder.starts_with(top)) {
            let rules = self.by_folder.entry(folder.to_owned()).or_insert_with(|| {
                let mut texts = Vec::new();
                if folder == top {
                    texts.push(self.user_excludes.to_owned());
                    texts.extend(repository.and_then(|found| disk::read_text(&found.common.join("info/exclude"))));
                }
                texts.extend(disk::read_text(&folder.join(".gitignore")));
                compile(folder, &texts)
            });
            let verdict = rules.matched(&path, is_folder).map(drop);
            if !verdict.is_none() {
                return verdict;
            }
        }
        Match::None
    }
}

/// Later lines win. Git passes over a line that it cannot parse, too.
fn compile(folder: &Path, texts: &[String]) -> Gitignore {
    let mut builder = GitignoreBuilder::new(folder);
    for line in texts.iter().flat_map(|text| text.trim_start_matches('\u{feff}').lines()) {
        let _ = builder.add_line(None, line);
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}
