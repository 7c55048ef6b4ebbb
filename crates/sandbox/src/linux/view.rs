//! All that one command sees: its mounts and its variables.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::environment::{self, Variables};
use super::layer::Side;
use super::mounts::{Mount, Mounts};
use super::places::SandboxFolders;
use super::reaches::Reaches;
use super::secrets::Secrets;
use super::toolchains::Toolchains;
use super::{Sandbox, credentials, disk, system};

/// Where a command finds the files that were made for it.
pub(super) const GIVEN: &str = "/.countersign";

pub(super) struct View {
    pub(super) mounts: Mounts,
    pub(super) variables: Variables,
    pub(super) start_in: PathBuf,
    /// Each upper layer's name, and the real folder under it if there is one.
    pub(super) overlays: Vec<(String, Option<PathBuf>)>,
    /// The command that starts bash, if any.
    pub(super) wrapper: Vec<String>,
}

impl View {
    pub(super) fn build(sandbox: &Sandbox, side: Side, reaches: &Reaches, secrets: &Secrets) -> Result<Self> {
        let Sandbox { options, places, layer, .. } = sandbox;
        let reaches_hosts = !reaches.hosts.is_empty();
        let mut view = Self::of_system(sandbox, reaches_hosts, &places.workspace);
        let private = [("tmp", Path::new("/tmp")), ("home", &places.home)];
        for (name, at) in private {
            view.add_overlay(sandbox, side, name, at, false)?;
        }
        view.add_overlay(sandbox, side, "workspace", &places.workspace, true)?;
        for (named, real) in
            [(options.variable("HOME").map(Path::new), &places.home), (Some(&options.workspace), &places.workspace)]
        {
            named.filter(|named| named.is_absolute()).inspect(|named| view.mounts.link(&disk::normalise(named), real));
        }

        view.add_toolchains(sandbox, side)?;
        view.add_git(sandbox, secrets)?;
        reaches.show_folders(&mut view.mounts);
        system::hide_private(&mut view.mounts);
        // The user's own word comes after everything that hides, except for Countersign's places.
        for path in options.reads.iter().chain(options.network_reads.iter().filter(|_| reaches_hosts)) {
            if let Some(real) = real_outside(&places.expand(path), places).filter(|real| *real != places.home) {
                view.mounts.add(&real, Mount::ReadOnly(real.clone()));
                view.mounts.link(&places.expand(path), &real);
            }
        }
        places
            .hidden
            .iter()
            .filter(|place| !place.starts_with(&places.workspace))
            .for_each(|place| view.mounts.cover(place));

        view.mounts.link(Path::new("/var/tmp"), Path::new("/tmp"));
        view.mounts.add(GIVEN, Mount::ReadOnly(layer.given()));
        for (name, at) in private {
            for side in [Side::Granted, Side::Ungranted] {
                view.mounts.clear_way(at, &layer.side(side).join(name))?;
            }
        }
        Ok(view)
    }

    /// Enough for git to read an object.
    pub(super) fn of_git_data(sandbox: &Sandbox, folder: &Path) -> Self {
        let mut view = Self::of_system(sandbox, false, folder);
        view.mounts.show(folder, folder);
        view
    }

    fn of_system(sandbox: &Sandbox, reaches_hosts: bool, start_in: &Path) -> Self {
        let mut mounts = Mounts::default();
        system::show(&mut mounts);
        let variables = environment::variables(&sandbox.options, &sandbox.places, reaches_hosts);
        Self { mounts, variables, start_in: start_in.to_owned(), overlays: Vec::new(), wrapper: Vec::new() }
    }

    /// `shows_real` is false for a folder that starts empty.
    fn add_overlay(&mut self, sandbox: &Sandbox, side: Side, name: &str, at: &Path, shows_real: bool) -> Result<()> {
        let layer = &sandbox.layer;
        let (granted, upper, work) =
            (layer.side(Side::Granted).join(name), layer.side(side).join(name), layer.work().join(name));
        disk::make_private_folder(&upper)?;
        // A command may have taken away its own right to enter.
        disk::look(&granted).map_or(Ok(()), |found| disk::open_up(&granted, &found))?;
        disk::set_mode(&upper, if shows_real { at.metadata()?.mode() | 0o700 } else { 0o700 })?;

        let mut between: Vec<_> = (side == Side::Ungranted).then_some(granted).into_iter().collect();
        if at == sandbox.places.workspace {
            between.extend([layer.touched(), layer.masks()]);
        }
        // An overlay takes much longer to mount than a plain folder.
        between.retain(|lower| disk::entries(lower).next().is_some());
        let real = shows_real.then(|| at.to_owned());
        let lowers: Vec<_> = real.iter().cloned().chain(between).collect();
        if lowers.is_empty() {
            self.mounts.add(at, Mount::Writable(upper));
        } else {
            disk::make_private_folder(&work)?;
            self.mounts.add(at, Mount::Overlay { lowers, upper, work });
        }
        self.overlays.push((name.to_owned(), real));
        Ok(())
    }

    fn add_toolchains(&mut self, sandbox: &Sandbox, side: Side) -> Result<()> {
        let Sandbox { options, places, .. } = sandbox;
        let toolchains = Toolchains::find(options, places);
        let usable = |named: &Path| {
            let is_secret = |real: &Path| real.is_dir() && countersign_scope::is_secret(&real.to_string_lossy());
            let is_shared =
                |real: &Path| ["/tmp", "/var", "/var/tmp", "/run"].iter().any(|shared| real == Path::new(shared));
            real_outside(named, places).filter(|real| !places.is_too_wide(real) && !is_secret(real) && !is_shared(real))
        };
        let mut shown = Vec::new();
        for named in &toolchains.programs {
            let Some(real) = usable(named) else { continue };
            if !self.mounts.shows(&real) {
                shown.push(real.clone());
            }
            self.mounts.show(named, &real);
        }
        let mut caches: Vec<PathBuf> = Vec::new();
        for named in &toolchains.caches {
            let Some(real) = usable(named).filter(|real| real.is_dir() && !places.cache.starts_with(real)) else {
                continue;
            };
            if !caches.iter().any(|cache| real.starts_with(cache)) {
                self.add_overlay(sandbox, side, &disk::name_for(&real), &real, true)?;
                caches.push(real.clone());
            }
            self.mounts.link(named, &real);
        }
        for named in &toolchains.settings {
            let Some((real, text)) = usable(named).and_then(|real| disk::read_text(&real).map(|text| (real, text)))
            else {
                continue;
            };
            let masked = credentials::mask_settings(&text);
            if masked != text {
                self.show_instead(sandbox, &real, &masked)?;
                self.mounts.link(named, &real);
            } else {
                self.mounts.show(named, &real);
            }
        }
        shown.iter().for_each(|folder| cover_secrets(&mut self.mounts, folder));
        toolchains
            .credentials
            .iter()
            .filter_map(|named| real_outside(named, places))
            .for_each(|real| self.mounts.cover(&real));
        Ok(())
    }

    fn add_git(&mut self, sandbox: &Sandbox, secrets: &Secrets) -> Result<()> {
        let Sandbox { places, layer, .. } = sandbox;
        fs::write(layer.given().join("gitignore"), format!("{}\n{}", secrets.user_git.excludes, secrets.excludes))?;
        fs::write(layer.given().join("gitconfig"), secrets.user_git.config(&format!("{GIVEN}/gitignore")))?;
        self.variables.insert("GIT_CONFIG_SYSTEM".into(), format!("{GIVEN}/gitconfig").into());

        let around = secrets.repositories.holding(&places.workspace);
        if let Some(repository) = around.filter(|found| real_outside(&found.common, places).is_some()) {
            self.mounts.show(&repository.common, &repository.common);
            let entry = repository.top.join(".git");
            self.mounts.show(&entry, &entry);
            self.variables.insert("GIT_DISCOVERY_ACROSS_FILESYSTEM".into(), "1".into());
        }
        for (config, text) in &secrets.masked_configs {
            if !config.starts_with(&places.workspace) && self.mounts.shows(config) {
                self.show_instead(sandbox, config, &credentials::mask_settings(text))?;
            }
        }
        Ok(())
    }

    fn show_instead(&mut self, sandbox: &Sandbox, file: &Path, text: &str) -> Result<()> {
        let copy = sandbox.layer.given().join(disk::name_for(file));
        fs::write(&copy, text)?;
        self.mounts.add(file, Mount::ReadOnly(copy));
        Ok(())
    }
}

/// Such as the `.npmrc` that nvm keeps beside its versions.
pub(super) fn cover_secrets(mounts: &mut Mounts, folder: &Path) {
    for entry in disk::entries(folder) {
        let name = entry.file_name().to_string_lossy().into_owned();
        // A folder of certificates is full of `.pem` files.
        if countersign_scope::is_secret(&name) && !name.ends_with(".pem") || name == ".condarc" {
            mounts.cover(&entry.path());
        }
    }
}

/// Where `named` really is, if it exists and is neither in the workspace nor one of Countersign's places.
fn real_outside(named: &Path, places: &SandboxFolders) -> Option<PathBuf> {
    // A link in the workspace is not the user's word on what to show.
    if named.starts_with(&places.workspace) || !named.exists() {
        return None;
    }
    named.canonicalize().ok().filter(|real| !real.starts_with(&places.workspace) && !places.is_hidden(real))
}
