//! Which names hold secrets.

use crate::pattern::{expands_to, overlaps};

/// Hidden files and folders, as shapes for [`overlaps`].
#[rustfmt::skip]
const HIDDEN: &[&str] = &[
    ".env", ".env.*", ".env-*", ".env_*", ".env~", ".envrc", ".envrc.*", ".dev.vars", ".flaskenv", ".secrets", ".ssh",
    ".aws", ".azure", ".gnupg", ".kube", ".password-store", ".netrc", ".npmrc", ".pypirc", ".git-credentials",
    ".pgpass", ".my.cnf", ".htpasswd", ".dockercfg", ".s3cfg", ".boto", ".vault-token", ".terraformrc",
    ".credentials", ".credentials.json",
];

/// Files that a plain `*` would match too.
#[rustfmt::skip]
const VISIBLE: &[&str] = &[
    "*.pem", "*.key", "*.p12", "*.pfx", "*.p8", "*.ppk", "*.jks", "*.keystore", "*.kdbx", "*.env", "*.tfstate",
    "id_rsa%", "id_dsa%", "id_ecdsa%", "id_ed25519%", "ssh_host_%_key", "_netrc",
];

/// Endings of a file that shows the form of a secret without its values.
const TEMPLATES: &[&str] = &[".example", ".sample", ".template"];

/// Endings of a copy, which is as secret as its original.
const COPIES: &[&str] = &[".bak", ".old", ".orig", ".backup", "~"];

/// Usual members of the open-ended `.env.*`, for patterns whose wildcards match a leading dot.
#[rustfmt::skip]
const USUAL: &[&str] = &[
    ".env.local", ".env.dev", ".env.development", ".env.prod", ".env.production", ".env.staging", ".env.test",
];

/// Whether any segment of `path` is the name of a secret, in any letter case.
pub fn is_secret(path: &str) -> bool {
    path.split(['/', '\\']).any(is_secret_name)
}

fn strip_ending<'a>(name: &'a str, endings: &[&str]) -> Option<&'a str> {
    endings.iter().find_map(|ending| {
        let (stem, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        end.eq_ignore_ascii_case(ending).then_some(stem)
    })
}

/// Some file systems ignore dots and spaces at the end of a name.
pub(crate) fn significant(name: &str) -> &str {
    name.trim_end_matches(['.', ' '])
}

pub(crate) fn is_secret_name(name: &str) -> bool {
    let name = significant(name);
    let name = strip_ending(name, COPIES).unwrap_or(name);
    let fits = |shape: &&str| match shape.strip_prefix('*') {
        Some(ending) => strip_ending(name, &[ending]).is_some(),
        None => overlaps(name, false, shape),
    };
    (VISIBLE.iter().any(fits) || name.starts_with('.') && HIDDEN.iter().any(fits))
        && strip_ending(name, TEMPLATES).is_none()
}

/// Whether the shell could expand `glob` to a secret or to something in a secret folder.
pub(crate) fn glob_could_name_secret(glob: &str) -> bool {
    let could_be = |name: &str, shapes: &[&str]| shapes.iter().any(|shape| expands_to(name, shape));
    let wild = crate::pattern::has_wildcard;
    is_secret(glob)
        || glob.split('/').any(|name| wild(name) && could_be(name, HIDDEN))
        || glob.rsplit('/').next().is_some_and(|name| wild(name) && could_be(name, VISIBLE))
}

/// Whether a program's own file pattern (`--include`, a git pathspec) could pick a secret.
pub(crate) fn pattern_could_pick_secret(pattern: &str) -> bool {
    let name = pattern.rsplit('/').next().unwrap_or(pattern);
    // Every ending fits `.env.*`, and `.json` is far too common to give up for one hidden file.
    let mut hidden = HIDDEN.iter().chain(USUAL).filter(|shape| !shape.ends_with('*') && !shape.ends_with(".json"));
    glob_could_name_secret(pattern) || hidden.any(|shape| overlaps(name, true, shape))
}
