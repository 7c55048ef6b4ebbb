//! The hosts and folders beyond the sandbox that one command may reach.

use std::net::Ipv6Addr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::mounts::{Mount, Mounts};
use super::places::SandboxFolders;
use super::repository::Repositories;
use super::{disk, view};

/// HTTP, HTTPS, ssh and git's own protocol.
const USUAL_PORTS: [u16; 4] = [80, 443, 22, 9418];
/// These hold the system's programs, or sockets through which a command could do anything.
const SYSTEM: [&str; 9] = ["/proc", "/sys", "/dev", "/run", "/etc", "/usr", "/boot", "/nix", view::GIVEN];

#[derive(Default)]
pub(super) struct Reaches {
    pub(super) hosts: Vec<Host>,
    /// Each as it was named, and where it really is.
    folders: Vec<(PathBuf, PathBuf)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Host {
    /// In lower case. An IPv6 address has no brackets.
    pub(super) name: String,
    pub(super) port: u16,
}

impl Reaches {
    pub(super) fn parse(reaches: &[String], places: &SandboxFolders) -> Result<Self> {
        let mut parsed = Self::default();
        for text in reaches {
            if text.starts_with('/') || text.starts_with("../") || text == ".." {
                let named = places.expand(Path::new(text));
                let real =
                    checked_folder(&named, places).with_context(|| format!("a command cannot reach {text:?}"))?;
                parsed.folders.push((named, real));
            } else {
                let hosts: Option<Vec<_>> = USUAL_PORTS.iter().map(|port| Host::parse(text, *port)).collect();
                let mut hosts = hosts.with_context(|| {
                    format!(
                        "{text:?} is neither a host, as `name` or `name:port`, nor a folder that starts with / or ../"
                    )
                })?;
                hosts.dedup();
                parsed.hosts.extend(hosts);
            }
        }
        Ok(parsed)
    }

    pub(super) fn has_folders(&self) -> bool {
        !self.folders.is_empty()
    }

    /// From a subfolder, git would commit the deletion of every file that it cannot see.
    pub(super) fn check_against(&self, repositories: &Repositories, places: &SandboxFolders) -> Result<()> {
        let Some(around) = repositories.holding(&places.workspace).filter(|found| found.top != places.workspace) else {
            return Ok(());
        };
        for (_, real) in &self.folders {
            ensure!(
                !real.starts_with(&around.common) && !around.common.starts_with(real),
                "a command cannot change git's data from a subfolder; start Countersign in {}",
                around.top.display()
            );
        }
        Ok(())
    }

    pub(super) fn show_folders(&self, mounts: &mut Mounts) {
        for (named, real) in &self.folders {
            mounts.add(real, Mount::Writable(real.clone()));
            mounts.link(named, real);
            view::cover_secrets(mounts, real);
            // Git would later run what these name, outside any sandbox.
            for git in [real.clone(), real.join(".git")]
                .into_iter()
                .filter(|git| disk::is_folder(git) && git.join("HEAD").is_file())
            {
                // A mount point cannot be moved aside.
                mounts.add(&git, Mount::Writable(git.clone()));
                let _ = std::fs::create_dir(git.join("hooks"));
                for part in [git.join("hooks"), git.join("config")]
                    .into_iter()
                    .filter(|part| part.exists() && !part.is_symlink())
                {
                    mounts.add(&part, Mount::ReadOnly(part.clone()));
                }
            }
        }
    }
}

impl Host {
    /// `name`, `name:port` or `[address]:port`.
    pub(super) fn parse(text: &str, default_port: u16) -> Option<Self> {
        let (name, port) = match text.rsplit_once(':') {
            Some((name, port)) if !text.ends_with(']') => (name, port.parse().ok().filter(|port| *port != 0)?),
            _ => (text, default_port),
        };
        let name = match name.strip_prefix('[') {
            Some(address) => address.strip_suffix(']')?.parse::<Ipv6Addr>().ok()?.to_string(),
            None if name.contains(':') => return None,
            None => name.trim_end_matches('.').to_ascii_lowercase(),
        };
        let is_plain = |character: char| character.is_ascii_alphanumeric() || "-_.:".contains(character);
        (!name.is_empty() && name.len() < 256 && name.chars().all(is_plain)).then_some(Self { name, port })
    }

    pub(super) fn is_loopback(&self) -> bool {
        crate::is_loopback(&self.name)
    }
}

impl std::fmt::Display for Host {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { name, port } = self;
        if name.contains(':') { write!(out, "[{name}]:{port}") } else { write!(out, "{name}:{port}") }
    }
}

fn checked_folder(named: &Path, places: &SandboxFolders) -> Result<PathBuf> {
    let real = named.canonicalize().context("there is no such folder")?;
    ensure!(real.is_dir(), "it is not a folder");
    let overlaps = |other: &Path| real.starts_with(other) || other.starts_with(&real);
    if overlaps(&places.workspace) {
        bail!("it holds the workspace or is part of it, and changes there are granted by path");
    }
    ensure!(!places.home.starts_with(&real), "it holds the home folder");
    ensure!(!places.hidden.iter().any(|place| overlaps(place)), "it holds Countersign's own files or is one of them");
    ensure!(
        ![named, &real].iter().any(|path| countersign_scope::is_secret(&path.to_string_lossy())),
        "it may hold secrets"
    );
    ensure!(
        !SYSTEM.iter().any(|folder| overlaps(Path::new(folder))) && real != Path::new("/tmp"),
        "it belongs to the system"
    );
    Ok(real)
}
