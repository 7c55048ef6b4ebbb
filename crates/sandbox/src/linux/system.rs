//! The system's own folders, which every command may read.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use super::disk;
use super::mounts::{Mount, Mounts};

#[rustfmt::skip]
const FOLDERS: &[&str] = &[
    "/usr", "/etc", "/opt", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/snap", "/gnu/store",
    // Programs count the processors here. The rest of /sys has many mounts, and each takes time to show.
    "/sys/devices/system",
    // Not all of /nix, where the daemon's socket would build and fetch for anyone.
    "/nix/store", "/nix/var/nix/profiles", "/run/current-system",
];

/// These often hold a token although everyone may read them.
const HIDDEN: &[&str] = &["/etc/environment", "/etc/apt/auth.conf", "/etc/apt/auth.conf.d", "/etc/ssl/private"];

/// How many levels of /etc are searched for what only some users may read.
const PRIVATE_DEPTH: usize = 2;

pub(super) fn show(mounts: &mut Mounts) {
    for folder in FOLDERS.iter().map(Path::new) {
        match folder.canonicalize() {
            Ok(real) => mounts.show(folder, &real),
            Err(_) => continue,
        }
    }
    // Root may write to these with no capability at all, and some of them name a program for the kernel to run.
    for settings in ["/proc/sys", "/proc/sysrq-trigger"].map(Path::new).into_iter().filter(|path| path.exists()) {
        mounts.add(settings, Mount::ReadOnly(settings.to_owned()));
    }
}

pub(super) fn hide_private(mounts: &mut Mounts) {
    HIDDEN.iter().for_each(|path| mounts.cover(Path::new(path)));
    hide_private_in(mounts, Path::new("/etc"), PRIVATE_DEPTH);
    hide_private_in(mounts, Path::new("/etc/pki/tls/private"), 1);
}

/// Such as /etc/shadow and ssh's host keys, which root could read as their owner.
fn hide_private_in(mounts: &mut Mounts, folder: &Path, depth: usize) {
    for entry in disk::entries(folder).filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink())) {
        let (Ok(found), path) = (entry.metadata(), entry.path()) else { continue };
        let for_others = if found.is_dir() { 0o001 } else { 0o004 };
        if found.mode() & for_others == 0 {
            let has_content = !found.is_dir() || disk::entries(&path).next().is_some();
            if has_content && rustix::fs::access(&path, rustix::fs::Access::READ_OK).is_ok() {
                mounts.cover(&path);
            }
        } else if found.is_dir() && depth > 1 {
            hide_private_in(mounts, &path, depth - 1);
        }
    }
}
