//! The globs of `path` limits.

use crate::changes::runs_later;
use crate::objection::{Checked, Objection, refuse};
use crate::path::segments;
use crate::pattern::{alternatives, any_alternative};
use crate::secret::{is_secret_name, significant};

const MAX_GLOB_BYTES: usize = 512;
const MAX_SEGMENTS: usize = 62;

/// Checks that `glob` is usable as a `path` limit: relative, without `..`, at most 512 bytes and 62 segments.
pub fn check_glob(glob: &str) -> Result<(), Objection> {
    if glob.len() > MAX_GLOB_BYTES {
        return refuse(glob, "is longer than 512 bytes");
    }
    if glob.contains(|character: char| character == '\\' || character.is_control()) {
        return refuse(glob, "contains a backslash or a control character; separate folders with `/`");
    }
    alternatives(glob)?.iter().try_for_each(|one| check_alternative(one))
}

fn check_alternative(glob: &str) -> Checked {
    if glob.is_empty() {
        Err(Objection::new("the glob is empty; name a file, or use a form such as `src/**`"))
    } else if glob.starts_with(['/', '~']) {
        refuse(glob, "must be relative to the workspace")
    } else if segments(glob).any(|segment| segment == "..") {
        refuse(glob, "must not contain `..`")
    } else if segments(glob).any(|segment| segment != "**" && segment.contains("**")) {
        refuse(glob, "must have `**` as a whole segment, as in `src/**/*.rs`")
    } else if segments(glob).count() > MAX_SEGMENTS {
        refuse(glob, "has more than 62 segments")
    } else {
        Ok(())
    }
}

/// True only if every path that `narrow` matches is matched by `wide`. It may be false although that holds.
pub fn glob_covers(wide: &str, narrow: &str) -> bool {
    let mut uncovered =
        |narrow: &str| !any_alternative(wide, false, &mut |wide| covers(wide, narrow, true) && may_name(wide, narrow));
    check_glob(wide).is_ok() && check_glob(narrow).is_ok() && !any_alternative(narrow, true, &mut uncovered)
}

/// Whether `glob` matches a normalised path that is relative to the workspace.
pub(crate) fn matches(glob: &str, path: &str) -> bool {
    let mut holds = |glob: &str| !glob.starts_with(['/', '~']) && covers(glob, path, false) && may_name(glob, path);
    glob.len() <= MAX_GLOB_BYTES && any_alternative(glob, false, &mut holds)
}

fn may_name(glob: &str, path: &str) -> bool {
    !glob.contains(['*', '?']) || !runs_later(path)
}

/// Follows every way through `glob` at once. `subject` is a path, or with `symbolic` another glob.
fn covers(glob: &str, subject: &str, symbolic: bool) -> bool {
    let length = segments(glob).count();
    if length > MAX_SEGMENTS {
        return false;
    }
    let skip_empty_runs = |mut reached: u64| {
        for (at, segment) in segments(glob).enumerate() {
            if segment == "**" && at + 1 < length && reached >> at & 1 == 1 {
                reached |= 2 << at;
            }
        }
        reached
    };
    // Bit n is set when the subject so far can have used up n segments of the glob.
    let mut reached = skip_empty_runs(1);
    let mut in_secret = false;
    for name in segments(subject) {
        in_secret = in_secret || is_secret_name(name);
        let literal_only = in_secret || significant(name).eq_ignore_ascii_case(".git");
        let mut next = 0;
        for (at, segment) in segments(glob).enumerate().filter(|(at, _)| reached >> at & 1 == 1) {
            if !segment.contains(['*', '?']) {
                next |= u64::from(segment == name) << (at + 1);
            } else if literal_only {
                continue;
            } else if segment == "**" {
                next |= 0b11 << at;
            } else if !(symbolic && name == "**") && segment_covers(segment, name, symbolic) {
                next |= 2 << at;
            }
        }
        reached = skip_empty_runs(next);
    }
    reached >> length & 1 == 1
}

/// Only the latest `*` is ever retried, so the work is at most the product of the two lengths.
fn segment_covers(segment: &str, name: &str, symbolic: bool) -> bool {
    let (mut wanted, mut found) = (segment.chars(), name.chars());
    let mut retry = None;
    loop {
        let want = wanted.next();
        if want == Some('*') {
            retry = Some((wanted.clone(), found.clone()));
            continue;
        }
        match (want, found.next()) {
            (None, None) => return true,
            (Some('?'), Some(character)) if !(symbolic && character == '*') => {}
            (Some(want), Some(character)) if want == character => {}
            _ => {
                let Some((after_star, skipped)) = &mut retry else { return false };
                if skipped.next().is_none() {
                    return false;
                }
                (wanted, found) = (after_star.clone(), skipped.clone());
            }
        }
    }
}
