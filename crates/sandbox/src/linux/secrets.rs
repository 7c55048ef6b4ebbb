//! Hiding the workspace's secret files, by putting something else in their place on a lower layer.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::build_output::IgnoreRules;
use super::git_config::UserGit;
use super::index::Findings;
use super::launch::Launch;
use super::reaches::Reaches;
use super::repository::Repositories;
use super::secret_values::SecretValues;
use super::staged::Staged;
use super::view::View;
use super::{Sandbox, credentials, disk, git_index};
use crate::{Ending, Limits};

/// A larger file is hidden, and is not searched for values.
const MOST_BYTES: u64 = 1 << 20;

#[derive(Default)]
pub(super) struct Secrets {
    /// Paths in the workspace whose real content commands do not see.
    pub(super) hidden: BTreeSet<PathBuf>,
    /// Git's config files that are shown masked, by absolute path, with their real text.
    pub(super) masked_configs: BTreeMap<PathBuf, String>,
    pub(super) values: SecretValues,
    /// Lines for git's global ignore file, so that it does not stage the empty files.
    pub(super) excludes: String,
    pub(super) repositories: Repositories,
    pub(super) user_git: UserGit,
}

impl Secrets {
    pub(super) fn hide(sandbox: &Sandbox, findings: &Findings, reaches: &Reaches) -> Result<Self> {
        let Sandbox { options, places, layer, .. } = sandbox;
        let repositories = Repositories::find(places, findings.repositories.iter().map(PathBuf::as_path));
        let user_git =
            UserGit::read(options, places, repositories.holding(&places.workspace).map(|found| found.own.as_path()));
        let mut secrets = Self::default();
        let mut rules = IgnoreRules::new(&places.workspace, &repositories, &user_git.excludes);
        let mut staged = Staged::load(places, &repositories);
        for path in findings.secrets.iter().filter(|path| !places.is_hidden(&places.workspace.join(path))) {
            let hash = staged.hash(&places.workspace.join(path));
            secrets.hide_file(sandbox, path, hash.as_deref(), &repositories, &mut rules)?;
        }
        for config in repositories.all().iter().flat_map(|repository| repository.config_files()) {
            secrets.mask_config(sandbox, config, reaches)?;
        }
        secrets.mask_users_extras(sandbox);
        // A folder comes before those inside it, which it then hides too.
        for place in places.hidden.iter().collect::<BTreeSet<_>>() {
            if let Ok(path) = place.strip_prefix(&places.workspace)
                && !secrets.is_hidden(path)
            {
                // Settings in a repository of dotfiles must not look deleted.
                if staged.hash(place).is_some() || (disk::is_folder(place) && repositories.tracks_below(place)) {
                    for file in files_at(&places.workspace, path) {
                        let hash = staged.hash(&places.workspace.join(&file));
                        secrets.hide_file(sandbox, &file, hash.as_deref(), &repositories, &mut rules)?;
                    }
                } else if disk::look(place).is_some() {
                    disk::make_parents(&layer.masks(), &places.workspace, path)?;
                    disk::remove(&layer.masks().join(path))?;
                    disk::make_whiteout(&layer.masks().join(path))?;
                }
                secrets.hidden.insert(path.to_owned());
            }
        }
        staged.save()?;
        Ok(Self { repositories, user_git, ..secrets })
    }

    pub(super) fn is_hidden(&self, path: &Path) -> bool {
        path.ancestors().any(|path| self.hidden.contains(path))
    }

    fn hide_file(
        &mut self,
        sandbox: &Sandbox,
        path: &Path,
        staged_hash: Option<&[u8]>,
        repositories: &Repositories,
        rules: &mut IgnoreRules,
    ) -> Result<()> {
        let (workspace, masks) = (&sandbox.places.workspace, sandbox.layer.masks());
        let real = workspace.join(path);
        let Some(found) = disk::look(&real) else { return Ok(()) };
        let name = path.to_string_lossy();
        let content = disk::read(&real, MOST_BYTES);
        self.values.add_file(&name, &String::from_utf8_lossy(content.as_deref().unwrap_or_default()));

        let stand_in = if let Some(hash) = staged_hash {
            let link = fs::read_link(&real).ok().map(|target| target.into_os_string().into_encoded_bytes());
            if link.or(content).is_some_and(|content| git_index::is_hash_of(hash, &content)) {
                return Ok(());
            }
            // It looks unchanged, so git has nothing to stage, and it shows nothing that `.git` does not.
            let staged = staged_content(sandbox, repositories, &real, hash)?;
            self.values.add_file(&name, &String::from_utf8_lossy(&staged));
            Some(staged)
        } else if name.contains(['\n', '\u{fffd}']) || rules.verdict(path, false).is_whitelist() {
            // Git would stage an empty file that no line can name, or that a `!` line names.
            None
        } else {
            let top = repositories.holding(&real).map_or(workspace, |repository| &repository.top);
            self.excludes += &exclude_line(real.strip_prefix(top)?);
            Some(Vec::new())
        };
        disk::make_parents(&masks, workspace, path)?;
        match stand_in {
            Some(content) => {
                fs::write(masks.join(path), content)?;
                disk::set_mode(&masks.join(path), if found.is_file() { found.mode() } else { 0o600 })?;
            }
            None => disk::make_whiteout(&masks.join(path))?,
        }
        self.hidden.insert(path.to_owned());
        Ok(())
    }

    /// The user lets commands use these credentials, which does not mean that a model should read them.
    fn mask_users_extras(&mut self, sandbox: &Sandbox) {
        let Sandbox { options, places, .. } = sandbox;
        for name in options.variables.iter().chain(&options.network_variables) {
            let value = options.variable(name).unwrap_or_default();
            if credentials::is_secret_name(name) {
                self.values.add_secret(value);
            }
            credentials::in_urls(value)
                .into_iter()
                .filter_map(|at| value.get(at))
                .for_each(|found| self.values.add_secret(found));
        }
        for named in options.network_reads.iter().map(|path| places.expand(path)) {
            for file in disk::entries(&named).map(|entry| entry.path()).chain([named.clone()]) {
                self.values.add_file(&file.to_string_lossy(), &disk::read_text(&file).unwrap_or_default());
            }
        }
    }

    fn mask_config(&mut self, sandbox: &Sandbox, config: PathBuf, reaches: &Reaches) -> Result<()> {
        let Some(text) = disk::read_text(&config) else { return Ok(()) };
        let found: Vec<_> = text.lines().flat_map(credentials::in_setting).collect();
        found.iter().for_each(|value| self.values.add_secret(value));
        if found.is_empty() || !reaches.hosts.is_empty() {
            return Ok(());
        }
        let (workspace, masks) = (&sandbox.places.workspace, sandbox.layer.masks());
        if let Ok(path) = config.strip_prefix(workspace) {
            disk::make_parents(&masks, workspace, path)?;
            fs::write(masks.join(path), credentials::mask_settings(&text))?;
            disk::set_mode(&masks.join(path), config.metadata()?.mode())?;
        }
        self.masked_configs.insert(config, text);
        Ok(())
    }
}

/// The file itself, or every file in the folder. The paths are relative to the workspace.
fn files_at(workspace: &Path, path: &Path) -> Vec<PathBuf> {
    if !disk::is_folder(&workspace.join(path)) {
        return vec![path.to_owned()];
    }
    let inside = disk::entries(&workspace.join(path));
    inside.flat_map(|entry| files_at(workspace, &path.join(entry.file_name()))).collect()
}

fn exclude_line(path: &Path) -> String {
    let mut line = String::from("/");
    for character in path.to_string_lossy().chars() {
        if "\\*?[ ".contains(character) {
            line.push('\\');
        }
        line.push(character);
    }
    line + "\n"
}

/// Asks git, in a sandbox of its own, once for each hash. Empty if git cannot say.
fn staged_content(sandbox: &Sandbox, repositories: &Repositories, file: &Path, hash: &[u8]) -> Result<Vec<u8>> {
    let Sandbox { bubblewrap, layer, .. } = sandbox;
    let name = disk::hexadecimal(hash);
    let kept = layer.folder().join(format!("staged-{name}"));
    if let Some(content) = disk::read(&kept, MOST_BYTES) {
        return Ok(content);
    }
    let Some(repository) = repositories.holding(file) else { return Ok(Vec::new()) };
    let view = View::of_git_data(sandbox, &repository.common);
    let launch = Launch {
        bubblewrap,
        layer,
        view: &view,
        limits: Limits { output_bytes: MOST_BYTES, time: std::time::Duration::from_secs(10), ..Limits::default() },
    };
    let mut content = Vec::new();
    let mut keep = |bytes: &[u8]| {
        content.extend_from_slice(bytes);
        Ok(())
    };
    if launch.run(&format!("git --git-dir=. cat-file blob {name} 2>/dev/null"), &mut keep, &|| false)?
        != Ending::Exited(0)
    {
        content.clear();
    }
    fs::write(kept, &content)?;
    Ok(content)
}
