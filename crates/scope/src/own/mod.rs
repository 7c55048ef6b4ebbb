//! Whether something names Countersign's own store, settings or program. Doubt counts as yes.

mod line;
mod scan;

pub(crate) use line::names_own as line_names_own;

use crate::Scope;
use crate::path::{below, normalise, segments};
use crate::pattern::{expands_to, has_wildcard};
use crate::secret::significant;

const NAME: &str = "countersign";

/// Countersign's own at any depth.
const PLACES: &[&str] = &[
    ".countersign",
    ".countersign.toml",
    ".config/countersign",
    ".local/share/countersign",
    "library/application support/countersign",
];

/// The protected places, in lower case and normalised.
#[derive(Clone, Debug, Default)]
pub(crate) struct Protected {
    absolute: Vec<String>,
    /// Below a home folder, whose own path is not known.
    in_home: Vec<String>,
}

impl Protected {
    pub(crate) fn new(paths: &[String]) -> Self {
        let mut protected = Self::default();
        for path in paths.iter().map(|path| fold(path)).filter(|path| !path.is_empty()) {
            if path.starts_with('/') {
                protected.absolute.push(normalise(&[&path]));
            } else {
                let rest = normalise(&[path.strip_prefix('~').unwrap_or(&path)]);
                protected.in_home.push(rest.trim_start_matches('/').to_owned());
            }
        }
        protected
    }

    fn at_any_depth(&self) -> impl Iterator<Item = &str> {
        PLACES.iter().copied().chain(self.in_home.iter().map(String::as_str))
    }
}

fn fold(text: &str) -> String {
    // A long s is the one other letter that file systems fold into a letter of these names.
    text.chars()
        .map(|character| match character {
            '\\' => '/',
            'ſ' => 's',
            other => other.to_ascii_lowercase(),
        })
        .collect()
}

fn starts_with_place(names: &[&str], place: &str, wild: bool) -> bool {
    let mut names = names.iter();
    segments(place).all(|wanted| {
        names
            .next()
            .is_some_and(|name| significant(name) == wanted || wild && has_wildcard(name) && expands_to(name, wanted))
    })
}

/// The part of an absolute path below its home folder, where the path shows which folder that is.
fn below_home(path: &str) -> Option<&str> {
    let user = ["/home/", "/users/", "/var/home/"].iter().find_map(|homes| path.strip_prefix(homes));
    user.and_then(|rest| Some(rest.split_once('/')?.1)).or_else(|| path.strip_prefix("/root/"))
}

/// `path` starts at the file system's root, at `~`, at a `$` that stands for some unknown folder, or in the workspace.
/// With `wild`, it is a glob.
pub(crate) fn path_names_own(scope: &Scope, path: &str, wild: bool) -> bool {
    let path = fold(path);
    let root = fold(scope.root.as_deref().unwrap_or_default());
    let anchor = path.chars().next().filter(|first| matches!(first, '~' | '$'));
    let full = match anchor {
        Some(_) => normalise(&[path.split_once('/').map_or("", |(_, rest)| rest)]),
        None if path.starts_with('/') => normalise(&[&path]),
        None => normalise(&[&root, &path]),
    };
    let names: Vec<&str> = segments(&full).collect();
    let in_workspace = anchor.is_none() && below(&root, &full).is_some();
    let anywhere = (0..names.len()).filter_map(|start| names.get(start..)).any(|tail| {
        // `*/*/*` in a project is not a way to spell a folder of the home.
        let wild = wild && !(in_workspace && tail.first().is_some_and(|name| name.starts_with('*')));
        scope.protected.at_any_depth().any(|place| starts_with_place(tail, place, wild))
    });
    let from_any_folder = |place: &str| {
        place.match_indices('/').filter_map(|(at, _)| place.get(at..)).any(|tail| starts_with_place(&names, tail, wild))
    };
    let is_protected = |place: &String| match (anchor, below_home(place)) {
        (None, _) => starts_with_place(&names, place, wild),
        (Some('~'), Some(rest)) if !path.contains("..") => starts_with_place(&names, rest, wild),
        _ => from_any_folder(place),
    };
    anywhere
        || scope.protected.absolute.iter().any(is_protected)
        || anchor == Some('$') && scope.protected.at_any_depth().any(from_any_folder)
}

pub(crate) fn text_names_own(scope: &Scope, text: &str) -> bool {
    let text = fold(text);
    let continues = |character: char| character.is_alphanumeric() || matches!(character, '_' | '-');
    let contains = |place: &str| {
        text.match_indices(place).any(|(at, _)| {
            let (before, after) =
                (text.get(..at).unwrap_or_default(), text.get(at + place.len()..).unwrap_or_default());
            (place.starts_with('/') || !before.ends_with(continues)) && !after.starts_with(continues)
        })
    };
    scope.protected.at_any_depth().any(contains)
        || scope.protected.absolute.iter().any(|place| {
            contains(place)
                || below_home(place).is_some_and(|rest| text.contains('~') && contains(&["~/", rest].concat()))
        })
}
