//! Leave to search a folder is no leave to read its secrets, and an agent's own search would print them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use countersign_host::types::{Call, Context as CallContext, Verdict};
use serde_json::json;

use super::conversation::Conversation;
use super::messages::Event;
use crate::tools;

/// Each tool with its argument for the folder, and that which narrows the files.
const SEARCHES: [(&str, &str, &str); 2] = [("Grep", "path", "glob"), ("grep_search", "dir_path", "include_pattern")];
/// They are large, and hold nothing of the user's own.
const DEPENDENCY_FOLDERS: [&str; 4] = [".git", ".venv", "node_modules", "target"];
const MAX_ENTRIES: usize = 50_000;

impl Conversation {
    /// The result of the search, if the agent's own could have met a secret.
    pub(super) fn search_without_secrets(&self, event: &Event, folder: &Path) -> Result<Option<String>> {
        let Some((tool, folder_argument, narrowing)) = SEARCHES.iter().find(|(name, ..)| *name == event.tool_name)
        else {
            return Ok(None);
        };
        let endings = event.text(narrowing).and_then(endings_of);
        let is_searched =
            |name: &str| endings.as_ref().is_none_or(|all| all.iter().any(|ending| name.ends_with(ending)));
        let is_private = |path: &Path| {
            let name = path.strip_prefix(&self.place.workspace).unwrap_or(path).to_string_lossy();
            is_searched(&name)
                && (countersign_scope::is_secret(&name) || name.starts_with(".git/") || name.contains("/.git/"))
        };
        let enters_every_folder = event.tool_input.get("no_ignore").is_some_and(|flag| flag == true);
        if !folder.is_dir() || !(enters_every_folder || may_hold(folder, &is_private)) {
            return Ok(None);
        }
        let pattern = format!("(?i){}", event.text("pattern").unwrap_or_default());
        let found = self.hosted.read(|open| {
            let may_read = |file: &str| {
                let args = json!({ *folder_argument: file }).to_string();
                let call = Call { tool: (*tool).to_owned(), args, context: CallContext::none(), row: None };
                is_searched(file) && open.core.decide(open.session, &call).verdict == Verdict::Allow
            };
            Ok(tools::search(&self.place.workspace, folder, &pattern, may_read)
                .unwrap_or_else(|why| format!("{why:#}")))
        })?;
        Ok(Some(format!(
            "This folder holds secret files, so Countersign searched the others for you, in any letter case and without \
             your other options:\n{found}"
        )))
    }
}

/// The endings that a glob such as `**/*.{ts,tsx}` allows. `None` if it is not of that simple kind.
fn endings_of(glob: &str) -> Option<Vec<String>> {
    let (start, endings) = glob.rsplit_once("*.")?;
    let listed = endings.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    let endings: Vec<&str> = listed.map_or(vec![endings], |listed| listed.split(',').collect());
    let is_plain = |ending: &&str| !ending.is_empty() && ending.chars().all(|c| c.is_ascii_alphanumeric());
    let is_one_glob = !start.contains(|c: char| c.is_whitespace() || ",!{".contains(c));
    (is_one_glob && endings.iter().all(is_plain)).then(|| endings.iter().map(|ending| format!(".{ending}")).collect())
}

/// A folder that is too large to go through may hold anything.
fn may_hold(top: &Path, is_wanted: &dyn Fn(&Path) -> bool) -> bool {
    let (mut folders, mut seen): (Vec<PathBuf>, usize) = (vec![top.to_owned()], 0);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            seen += 1;
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                if seen > MAX_ENTRIES || is_wanted(&entry.path()) {
                    return true;
                }
            } else if !DEPENDENCY_FOLDERS.iter().any(|name| entry.file_name() == *name) {
                folders.push(entry.path());
            }
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_simple_glob_narrows_a_search() {
        assert_eq!(endings_of("**/*.{ts,tsx}").unwrap(), [".ts", ".tsx"]);
        for glob in ["*", "!*.ts", ".env,*.ts", "{.env,*.ts}", "*.t?"] {
            assert_eq!(endings_of(glob), None, "{glob}");
        }
    }
}
