//! Where the paths in an agent's calls lead, and which of them are the agent's own working files.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::OtherAgent;
use super::conversation::Conversation;
use super::messages::Event;
use crate::tools;

const READING_TOOLS: [&str; 2] = ["Read", "read_file"];
const WRITING_TOOLS: [&str; 4] = ["Write", "Edit", "write_file", "replace"];

impl Conversation {
    /// Where a path leads. The agents each rewrite some spellings before they open a file, so those are refused.
    pub(super) fn real_path(&self, event: &Event, written: &str) -> Result<PathBuf> {
        let has_escape =
            written.split('%').skip(1).any(|rest| rest.chars().take(2).filter(char::is_ascii_hexdigit).count() == 2);
        let is_plain = written == written.trim() && !written.starts_with(['~', '@']) && !written.starts_with("file:");
        ensure!(
            is_plain && !has_escape && !written.contains(['\\', '\0']),
            "{written:?} could be taken for another path; write it in full, with no escapes"
        );
        let workspace = &self.place.workspace;
        let whole = event.cwd.join(written);
        let real = |path: &Path| {
            anyhow::Ok(tools::normalised(&workspace.join(tools::resolve(workspace, &path.to_string_lossy())?)))
        };
        let by_the_system = real(&whole)?;
        ensure!(
            by_the_system == real(&tools::normalised(&whole))?,
            "{written:?} has \"..\" after a link; write it without"
        );
        Ok(by_the_system)
    }

    pub(super) fn for_gate(&self, path: &Path) -> String {
        match path.strip_prefix(&self.place.workspace) {
            Ok(inside) if inside.as_os_str().is_empty() => ".".to_owned(),
            Ok(inside) => inside.display().to_string(),
            Err(_) => path.display().to_string(),
        }
    }

    pub(super) fn plans_folder(&self, event: &Event) -> Result<Option<PathBuf>> {
        Ok(match self.agent {
            OtherAgent::Claude => Some(self.agent.folder()?.join("plans")),
            OtherAgent::Gemini => gemini_project(event).map(|project| project.join(&event.session_id).join("plans")),
            OtherAgent::Codex => None,
        })
    }

    /// Whether the call writes the agent's plan file, or reads that, a skill, its memory or output that it saved. These
    /// are among its settings, which no call may name otherwise.
    pub(super) fn is_own_working_file(&self, event: &Event) -> Result<bool> {
        let tool = event.tool_name.as_str();
        let Some(Ok(path)) = event.text("file_path").map(|written| self.real_path(event, written)) else {
            return Ok(false);
        };
        let mut folders = Vec::from_iter(self.plans_folder(event)?);
        if READING_TOOLS.contains(&tool) {
            folders.extend(self.folders_to_read(event)?);
        } else if !WRITING_TOOLS.contains(&tool) || path.extension().is_none_or(|extension| extension != "md") {
            return Ok(false);
        }
        // A link in the workspace could lead anywhere, so only the user's own folders are followed.
        let real = |folder: &PathBuf| {
            if folder.starts_with(&self.place.workspace) {
                return Some(folder.clone());
            }
            self.real_path(event, &folder.to_string_lossy()).ok()
        };
        let is_secret = path.file_name().is_some_and(|name| countersign_scope::is_secret(&name.to_string_lossy()));
        Ok(!is_secret && folders.iter().filter_map(real).any(|folder| path.starts_with(folder)))
    }

    fn folders_to_read(&self, event: &Event) -> Result<Vec<PathBuf>> {
        let in_workspace = self.place.workspace.join(format!(".{}", self.agent.name()));
        let mut folders = vec![self.agent.folder()?.join("skills"), in_workspace.join("skills")];
        match (self.agent, &event.transcript_path) {
            (OtherAgent::Claude, Some(transcript)) => {
                folders.push(transcript.with_extension("").join("tool-results"));
                folders.push(transcript.with_file_name("memory"));
            }
            (OtherAgent::Gemini, _) => {
                folders.extend(gemini_project(event).map(|project| project.join("tool-outputs")))
            }
            _ => {}
        }
        Ok(folders)
    }
}

/// The folder in which Gemini CLI keeps its files for this workspace.
fn gemini_project(event: &Event) -> Option<&Path> {
    event.transcript_path.as_deref()?.parent()?.parent()
}
