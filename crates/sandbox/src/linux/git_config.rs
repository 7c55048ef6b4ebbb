//! The little that commands get of the user's own git settings. The rest may name tokens and programs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ignore::gitignore::GitignoreBuilder;

use super::disk;
use super::places::SandboxFolders;
use crate::Options;

const PASSED_ON: [&str; 5] = ["user.name", "user.email", "init.defaultbranch", "core.autocrlf", "pull.rebase"];
/// As in git.
const MOST_INCLUDES: usize = 10;

#[derive(Default)]
pub(super) struct UserGit {
    /// By `section.name` in lower case, as they are written.
    settings: BTreeMap<String, String>,
    /// The text of the user's global ignore file.
    pub(super) excludes: String,
}

impl UserGit {
    pub(super) fn read(options: &Options, places: &SandboxFolders, git_folder: Option<&Path>) -> Self {
        let folder =
            options.variable("XDG_CONFIG_HOME").map_or_else(|| places.home.join(".config"), PathBuf::from).join("git");
        let files = match options.variable("GIT_CONFIG_GLOBAL") {
            Some(file) => vec![file.into()],
            None => vec![folder.join("config"), places.home.join(".gitconfig")],
        };
        let mut user = Self::default();
        files.iter().for_each(|file| user.add_file(file, places, git_folder, MOST_INCLUDES));
        let named = user.settings.get("core.excludesfile").map(|path| places.expand(Path::new(path.trim_matches('"'))));
        user.excludes = disk::read_text(&named.unwrap_or_else(|| folder.join("ignore"))).unwrap_or_default();
        user
    }

    /// A config that takes the place of the system's, and includes it.
    pub(super) fn config(&self, excludes_file: &str) -> String {
        let mut config = format!("[include]\npath = /etc/gitconfig\n[core]\nexcludesFile = {excludes_file}\n");
        // Work that git starts by itself would be killed half done, or would count among the command's changes.
        config += "[gc]\nauto = 0\n[maintenance]\nauto = false\n";
        for (key, value) in PASSED_ON.iter().filter_map(|key| key.split_once('.').zip(self.settings.get(*key))) {
            config += &format!("[{}]\n{} = {value}\n", key.0, key.1);
        }
        config
    }

    fn add_file(&mut self, file: &Path, places: &SandboxFolders, git_folder: Option<&Path>, includes_left: usize) {
        let mut section = String::new();
        let mut includes = false;
        for mut line in disk::read_text(file).unwrap_or_default().lines().map(str::trim) {
            if let Some((header, rest)) = line.strip_prefix('[').and_then(|line| line.split_once(']')) {
                section = header.to_ascii_lowercase();
                includes =
                    section == "include" || git_folder.is_some_and(|folder| includes_for(header, folder, places));
                line = rest;
            }
            let Some((name, value)) = line.split_once('=') else { continue };
            let (name, value) = (name.trim().to_ascii_lowercase(), value.trim().trim_end_matches('\\'));
            if includes && name == "path" && includes_left > 0 {
                let named = Path::new(value.trim_matches('"'));
                let included =
                    if named.starts_with("~") { places.expand(named) } else { file.with_file_name("").join(named) };
                self.add_file(&included, places, git_folder, includes_left - 1);
            } else {
                self.settings.insert(format!("{section}.{name}"), value.to_owned());
            }
        }
    }
}

/// Whether a header such as `includeIf "gitdir:~/work/"` applies. Many people choose their email address so.
fn includes_for(header: &str, git_folder: &Path, places: &SandboxFolders) -> bool {
    let matches = || {
        let (kind, pattern) = header.split_once('"')?.1.trim_end_matches('"').split_once(':')?;
        let pattern = match pattern.strip_prefix("~/") {
            Some(rest) => format!("{}/{rest}", places.home.display()),
            None if pattern.starts_with('/') => pattern.to_owned(),
            None => format!("**/{pattern}"),
        };
        let mut builder = GitignoreBuilder::new("/");
        builder.case_insensitive(kind == "gitdir/i").ok()?.add_line(None, &pattern).ok()?;
        let found = builder.build().ok()?.matched_path_or_any_parents(git_folder, true).is_ignore();
        Some(kind.starts_with("gitdir") && found)
    };
    header.to_ascii_lowercase().starts_with("includeif ") && matches() == Some(true)
}
