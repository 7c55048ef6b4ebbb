//! Finding bubblewrap, and saying why it does not work.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::disk;
use super::places::SandboxFolders;
use crate::{Options, Unavailable};

/// The first that can mount an overlay.
const LEAST_VERSION: (u32, u32) = (0, 10);
const INSTALL: &str = "Install bubblewrap 0.10 or later: `sudo apt install bubblewrap`, `sudo dnf install bubblewrap` or \
    `sudo pacman -S bubblewrap`. Where the system's is older, build it from https://github.com/containers/bubblewrap.";
const APPARMOR: &str = "AppArmor keeps it from making user namespaces. Allow that for bwrap alone: `sudo apt install \
    apparmor-profiles && sudo ln -s /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ && sudo \
    systemctl reload apparmor`.";
const NAMESPACES: &str = "It needs user namespaces. Allow them with `sudo sysctl user.max_user_namespaces=15000`, and on \
    Debian `sudo sysctl kernel.unprivileged_userns_clone=1`. A container needs `--security-opt seccomp=unconfined \
    --security-opt apparmor=unconfined --security-opt systempaths=unconfined`.";
const OVERLAYS: &str = "Layers need Linux 5.11 or later, a workspace with no other file system mounted inside it, and a \
    cache folder on a local file system that is not itself an overlay. In a container, set XDG_CACHE_HOME to a volume.";

pub(super) struct Bubblewrap {
    pub(super) program: PathBuf,
}

impl Bubblewrap {
    /// A `bwrap` in the workspace is passed over, since it would run unconfined.
    pub(super) fn find(options: &Options, places: &SandboxFolders) -> Result<Self, Unavailable> {
        let folders = options.variable("PATH").unwrap_or("/usr/local/bin:/usr/bin:/bin").split(':').map(Path::new);
        let folders = folders.filter(|folder| folder.is_absolute() && !folder.starts_with(&places.workspace));
        let mut programs = folders.filter_map(|folder| folder.join("bwrap").canonicalize().ok());
        let program = programs.find(|program| program.is_file() && !program.starts_with(&places.workspace));
        program.map(|program| Self { program }).ok_or_else(|| Unavailable::new("bwrap is not on PATH", Some(INSTALL)))
    }

    /// `said` is what it printed when it failed to start a sandbox.
    pub(super) fn explain(&self, said: &str) -> Unavailable {
        if let Some((major, minor)) = self.version().filter(|version| *version < LEAST_VERSION) {
            return Unavailable::new(format!("bubblewrap {major}.{minor} cannot mount an overlay"), Some(INSTALL));
        }
        let restricted = disk::read_text(Path::new("/proc/sys/kernel/apparmor_restrict_unprivileged_userns"));
        let mentions = |words: &[&str]| words.iter().any(|word| said.contains(word));
        let remedy = if mentions(&["overlay"]) {
            Some(OVERLAYS)
        } else if !mentions(&["namespace", "uid map", "RTM_NEW", "mount proc", "slave", "pivot_root"]) {
            None
        } else if restricted.is_some_and(|setting| setting.trim() == "1") {
            Some(APPARMOR)
        } else {
            Some(NAMESPACES)
        };
        let said = said.trim().trim_end_matches('.').replace(char::is_control, " ");
        Unavailable::new(format!("the sandbox did not start: {said}"), remedy)
    }

    fn version(&self) -> Option<(u32, u32)> {
        let printed = String::from_utf8(Command::new(&self.program).arg("--version").output().ok()?.stdout).ok()?;
        let mut numbers = printed.trim().strip_prefix("bubblewrap ")?.split('.').map(|number| number.parse().ok());
        numbers.next()?.zip(numbers.next()?)
    }
}
