//! Lexical paths: no link is followed and no folder is read.

use std::borrow::Cow;

use crate::Scope;
use crate::objection::{Checked, Objection, refuse};
use crate::secret::is_secret;

const MAX_PATH_BYTES: usize = 4096;

/// The segments of `path` that lead somewhere.
pub(crate) fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|segment| !matches!(*segment, "" | "."))
}

/// Joins `parts` from the file system's root, as `/a/b`. The root itself is the empty text.
pub(crate) fn normalise(parts: &[&str]) -> String {
    let mut path = String::with_capacity(parts.iter().map(|part| part.len() + 1).sum());
    for segment in parts.iter().flat_map(|part| segments(part)) {
        if segment == ".." {
            path.truncate(path.rfind('/').unwrap_or(0));
        } else {
            path.push('/');
            path.push_str(segment);
        }
    }
    path
}

/// What is left of the normalised `path` below `folder`.
pub(crate) fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

impl Scope {
    /// Where `path` leads from the workspace's `folder`, relative to the workspace, whose root is the empty text.
    pub(crate) fn locate<'a>(&self, folder: &str, path: &'a str) -> Checked<Cow<'a, str>> {
        if path.is_empty() {
            return Err(Objection::new("the path is empty"));
        }
        if path.len() > MAX_PATH_BYTES {
            return refuse(path, "is longer than 4096 bytes");
        }
        if path.contains(['\0', '\\']) {
            return refuse(path, "contains a backslash or a NUL");
        }
        let Some(root) = &self.root else {
            return refuse(path, "is not in a workspace, because this session has none");
        };
        let has_drive = matches!(path.as_bytes(), [letter, b':', b'/', ..] if letter.is_ascii_alphabetic());
        if path.starts_with('~') || has_drive {
            return refuse(path, "is outside the workspace");
        }
        if folder.is_empty() && path.split('/').all(|segment| !matches!(segment, "" | "." | "..")) {
            return Ok(Cow::Borrowed(path));
        }
        let full = if path.starts_with('/') { normalise(&[path]) } else { normalise(&[root, folder, path]) };
        match below(root, &full) {
            Some(inside) => Ok(Cow::Owned(inside.to_owned())),
            None => refuse(path, "is outside the workspace"),
        }
    }

    /// [`Scope::locate`], for a path that may be read.
    pub(crate) fn locate_readable<'a>(&self, folder: &str, path: &'a str) -> Checked<Cow<'a, str>> {
        let inside = self.locate(folder, path)?;
        // A remote's address may hold a token.
        let is_git_settings = inside.rsplit('/').map(str::to_ascii_lowercase).take(2).eq(["config", ".git"]);
        if is_secret(&inside) || is_git_settings { refuse(path, "may hold secrets") } else { Ok(inside) }
    }
}
