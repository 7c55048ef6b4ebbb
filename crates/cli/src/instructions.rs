//! The project's instructions for models, from AGENTS.md and CLAUDE.md.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use countersign_host::review::Phase;

use crate::agent::Agent;
use crate::terminal::say;
use crate::tools;

const NAMES: [&str; 2] = ["AGENTS.md", "CLAUDE.md"];
/// For all files together, as UTF-8. They are sent with every request.
const MAX_BYTES: usize = 64 << 10;
/// Enough to show that a file is over the limit, in any encoding.
const MAX_READ_BYTES: u64 = 5 * MAX_BYTES as u64;

impl Agent<'_> {
    pub(crate) fn read_instructions(&mut self) -> Result<()> {
        if self.setup.driving.model.is_none() {
            return Ok(());
        }
        let workspace = &self.setup.place.workspace;
        let instructions = read(workspace)?;
        self.core.set_instructions(self.driver, &instructions)?;
        // A plan relies on them, as on any file that the planner read.
        if self.core.phase(self.session)? == Phase::Planning {
            for (name, _) in &instructions {
                if let Ok(digest) = tools::digest(&workspace.join(name)) {
                    self.core.report_file(self.session, name, &digest)??;
                }
            }
        }
        Ok(())
    }
}

/// Each file's name and text, from the top of the repository down to the workspace.
fn read(workspace: &Path) -> Result<Vec<(String, String)>> {
    let levels = workspace.ancestors().position(|folder| folder.join(".git").exists()).unwrap_or(0);
    let top = workspace.ancestors().nth(levels).unwrap_or(workspace);
    let folders: Vec<_> = workspace.ancestors().take(levels + 1).enumerate().collect();
    let mut found: Vec<(String, String)> = Vec::new();
    for (level, folder) in folders.into_iter().rev() {
        for name in NAMES {
            let (path, name) = (folder.join(name), format!("{}{name}", "../".repeat(level)));
            if !path.is_file() {
                continue;
            }
            if tools::leads_out_of_bounds(top, &path) {
                say(&format!("{name} is not read, because it is a link to a secret or to a file outside the project."));
                continue;
            }
            let text = text_of(&path).with_context(|| format!("cannot read the instructions in {name}"))?;
            if !text.trim().is_empty() && found.iter().all(|(_, other)| other.trim() != text.trim()) {
                found.push((name, text));
            }
        }
    }
    ensure!(
        found.iter().map(|(_, text)| text.len()).sum::<usize>() <= MAX_BYTES,
        "the instructions in {} are larger than the limit of 64 KiB, and are never cut; move details to files that \
         they name, which the model can read when it needs them",
        found.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(" and ")
    );
    Ok(found)
}

fn text_of(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_READ_BYTES).read_to_end(&mut bytes)?;
    // This follows a byte-order mark, for UTF-16 too.
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(&bytes);
    // A file that was cut off here is refused for its size.
    let is_whole = (bytes.len() as u64) < MAX_READ_BYTES;
    ensure!(!(text.contains('\0') || has_errors && is_whole), "it is not UTF-8 or UTF-16 text; save it as UTF-8");
    Ok(text.replace("\r\n", "\n"))
}
