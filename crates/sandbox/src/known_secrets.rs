//! Masking the output of a command that runs without the sandbox, and so can read the secrets themselves.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use aho_corasick::{AhoCorasick, MatchKind};

use crate::credentials::{self, MASK};
use crate::secret_values::SecretValues;

const MOST_NAMES: usize = 20_000;
const MOST_BYTES: u64 = 1 << 20;
const SKIPPED_FOLDERS: [&str; 5] = [".git", "node_modules", "target", ".venv", "__pycache__"];

/// The values in a workspace's secret files, in git's settings, and in this process's secret variables.
pub struct KnownSecrets {
    finder: Option<AhoCorasick>,
    masks: Vec<String>,
}

impl KnownSecrets {
    pub fn find(workspace: &Path) -> Self {
        let mut values = SecretValues::default();
        add_files(&mut values, workspace);
        let repositories = workspace.ancestors().map(|folder| folder.join(".git/config"));
        for text in repositories.chain(std::env::home_dir().map(|home| home.join(".gitconfig"))).map(|file| read(&file))
        {
            text.lines().flat_map(credentials::in_setting).for_each(|value| values.add_secret(value));
        }
        for (name, value) in std::env::vars_os() {
            let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
            // `PWD` and `SSH_AUTH_SOCK` only sound secret.
            if credentials::is_secret_name(&name) && !value.starts_with('/') && !name.starts_with("GIT_CONFIG_KEY") {
                values.add_secret(&value);
            }
        }
        let finder = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(values.0.keys()).ok();
        Self { finder, masks: values.0.into_values().collect() }
    }

    /// If there were too many secrets to search for, all of the text is masked.
    pub fn mask(&self, text: &str) -> String {
        let masked = self.finder.as_ref().and_then(|finder| finder.try_replace_all(text, &self.masks).ok());
        masked.unwrap_or_else(|| MASK.to_owned())
    }
}

/// Those nearest the top come first.
fn add_files(values: &mut SecretValues, workspace: &Path) {
    let (mut folders, mut room) = (VecDeque::from([workspace.to_owned()]), MOST_NAMES);
    while let Some(folder) = folders.pop_front().filter(|_| room > 0) {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten().take(room) {
            room -= 1;
            let path = entry.path();
            let name = path.strip_prefix(workspace).unwrap_or(&path).to_string_lossy();
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                if SKIPPED_FOLDERS.iter().all(|skipped| entry.file_name() != *skipped) {
                    folders.push_back(path);
                }
            } else if countersign_scope::is_secret(&name) {
                values.add_file(&name, &read(&path));
            }
        }
    }
}

/// Empty if it is not a file that can be read.
fn read(path: &Path) -> String {
    let mut bytes = Vec::new();
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes));
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
