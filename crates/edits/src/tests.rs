//! A kill is simulated by unwinding, which is faithful because nothing in this crate cleans up when dropped.

mod history;
mod kills;
mod patches;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::{ChangeKind, Edits, Held, NewContent, NewFile, disk};

thread_local!(static STEPS_LEFT: Cell<Option<usize>> = const { Cell::new(None) });

pub(crate) fn count_step() {
    match STEPS_LEFT.get() {
        Some(0) => resume_unwind(Box::new("killed")),
        left => STEPS_LEFT.set(left.map(|left| left - 1)),
    }
}

/// Returns whether the work was killed before it ended.
fn kill_after(steps: usize, work: impl FnOnce()) -> bool {
    STEPS_LEFT.set(Some(steps));
    let result = catch_unwind(AssertUnwindSafe(work));
    STEPS_LEFT.set(None);
    result.map_err(|cause| assert_eq!(cause.downcast_ref(), Some(&"killed"))).is_err()
}

/// Files are written as text. `-> x` stands for a link, a leading `#!` for an executable, `/` for an empty folder, and
/// `-` for a deletion.
struct Fixture {
    root: tempfile::TempDir,
    workspace: PathBuf,
}

impl Fixture {
    fn new(files: &[(&str, &str)]) -> Self {
        let root = tempfile::tempdir().unwrap();
        let workspace = root.path().canonicalize().unwrap().join("work");
        fs::create_dir(&workspace).unwrap();
        files.iter().for_each(|(path, text)| write(&workspace.join(path), text));
        Self { root, workspace }
    }

    fn open(&self) -> Edits {
        Edits::open(&self.workspace, &self.root.path().join("record"), &self.root.path().join("state")).unwrap()
    }

    fn try_hold(&self, files: &[(&str, &str)]) -> anyhow::Result<Option<Held>> {
        let new_file = |(number, (path, text)): (usize, &(&str, &str))| {
            let content = match text.strip_prefix("-> ") {
                Some(target) => NewContent::Link(target.into()),
                None if *text == "-" => NewContent::Deleted,
                None if *text == "/" => NewContent::EmptyFolder,
                None => {
                    let source = self.root.path().join(format!("layer/{number}"));
                    write(&source, text);
                    fs::File::open(&source).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
                    NewContent::File(source)
                }
            };
            NewFile { path: path.into(), content, ignored: false }
        };
        self.open().hold(files.iter().enumerate().map(new_file).collect())
    }

    fn hold(&self, files: &[(&str, &str)]) -> String {
        self.try_hold(files).unwrap().unwrap().id
    }

    fn apply(&self, files: &[(&str, &str)]) {
        self.open().apply(&self.hold(files)).unwrap();
    }

    fn write(&self, path: &str, text: &str) {
        write(&self.workspace.join(path), text);
    }

    /// Every file, link and folder, with its mode and content.
    fn tree(&self) -> BTreeMap<String, String> {
        let (mut tree, mut folders) = (BTreeMap::new(), vec![self.workspace.clone()]);
        while let Some(folder) = folders.pop() {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                let (name, found) = (path.strip_prefix(&self.workspace).unwrap(), path.symlink_metadata().unwrap());
                let text = if found.is_symlink() {
                    format!("-> {}", path.read_link().unwrap().display())
                } else if found.is_dir() {
                    folders.push(path.clone());
                    "folder".to_owned()
                } else {
                    format!("{:o} {}", disk::mode(&found), fs::read_to_string(&path).unwrap())
                };
                tree.insert(name.display().to_string(), text);
            }
        }
        tree
    }

    fn assert_holds(&self, files: &[(&str, &str)]) {
        assert_eq!(self.tree(), Self::new(files).tree());
    }
}

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    match text.strip_prefix("-> ") {
        Some(target) => disk::make_link(Path::new(target), path).unwrap(),
        None if text == "folder" => fs::create_dir(path).unwrap(),
        None => {
            fs::write(path, text).unwrap();
            if text.starts_with("#!") {
                disk::set_mode(path, 0o755).unwrap();
            }
        }
    }
}

fn message<T: std::fmt::Debug>(result: anyhow::Result<T>) -> String {
    format!("{:#}", result.unwrap_err())
}

#[test]
fn holding_lists_real_changes_and_touches_nothing() {
    let files = [("same", "x"), ("changed", "x"), ("gone", "x")];
    let fixture = Fixture::new(&files);
    let held = fixture.try_hold(&[("same", "x"), ("changed", "y"), ("gone", "-"), ("never", "-"), ("new", "z")]);
    let listed: Vec<_> = held.unwrap().unwrap().files.into_iter().map(|file| (file.path, file.kind)).collect();
    let expected = [("changed", ChangeKind::Modified), ("gone", ChangeKind::Deleted), ("new", ChangeKind::Added)];
    assert_eq!(listed, expected.map(|(path, kind)| (path.to_owned(), kind)));
    fixture.assert_holds(&files);
    assert!(fixture.try_hold(&[("same", "x")]).unwrap().is_none());
    assert_eq!(disk::mode(&fixture.root.path().join("record").metadata().unwrap()), 0o700);
}

#[test]
fn refuses_if_the_person_changed_a_file() {
    let fixture = Fixture::new(&[("a", "1"), ("b", "1")]);
    let id = fixture.hold(&[("a", "2"), ("b", "-"), ("c", "2")]);
    fixture.write("b", "mine");
    fixture.write("c", "mine");
    assert_eq!(message(fixture.open().apply(&id)), "b, c changed in the meantime");
    fixture.assert_holds(&[("a", "1"), ("b", "mine"), ("c", "mine")]);
}

#[test]
fn never_goes_through_a_link() {
    let fixture = Fixture::new(&[("../outside/a", "1"), ("link", "-> ../outside")]);
    assert!(message(fixture.try_hold(&[("link/a", "2")])).contains("link is a file or a link"));
    assert!(fixture.try_hold(&[("link/a", "-")]).unwrap().is_none());
    let id = fixture.hold(&[("later/a", "2")]);
    fixture.write("later", "-> ../outside");
    assert!(message(fixture.open().apply(&id)).contains("later is a file or a link"));
    for path in ["../outside/a", "/a", "x/../../outside/a"] {
        assert!(message(fixture.try_hold(&[(path, "2")])).contains("not a path inside"));
    }
    assert_eq!(fs::read_to_string(fixture.root.path().join("outside/a")).unwrap(), "1");
}

#[test]
fn a_file_does_not_replace_a_folder_that_still_holds_something() {
    let fixture = Fixture::new(&[("d/a", "1"), ("d/e/b", "1")]);
    assert_eq!(message(fixture.try_hold(&[("d", "x"), ("d/a", "-")])), "d is a folder: it still holds d/e/b");
}

#[test]
fn an_applied_file_is_newer_than_what_was_built_before() {
    let fixture = Fixture::new(&[("a.c", "1"), ("a.py", "1")]);
    let modified = |path: &str| fixture.workspace.join(path).metadata().unwrap().modified().unwrap();
    let whole_seconds = |path: &str| modified(path).duration_since(SystemTime::UNIX_EPOCH).unwrap().as_secs();
    let (built, compiled) = (SystemTime::now() - Duration::from_micros(1), whole_seconds("a.py"));
    fixture.apply(&[("a.c", "2"), ("a.py", "2")]);
    assert!(modified("a.c") > built);
    assert!(whole_seconds("a.py") > compiled);
}

#[test]
fn git_keeps_the_empty_folders_that_it_needs() {
    let fixture = Fixture::new(&[]);
    fixture.apply(&[(".git/HEAD", "x"), (".git/refs/heads/a/b", "x"), (".git/rebase-merge/onto", "x")]);
    fixture.apply(&[(".git/refs/heads/a/b", "-"), (".git/rebase-merge/onto", "-")]);
    let folders = [".git/objects/info", ".git/objects/pack", ".git/refs/heads", ".git/refs/tags"];
    let expected: Vec<_> = folders.map(|path| (path, "folder")).into_iter().chain([(".git/HEAD", "x")]).collect();
    fixture.assert_holds(&expected);
}

#[test]
fn changes_apply_once_and_not_after_they_are_dropped() {
    let fixture = Fixture::new(&[]);
    let (applied, dropped) = (fixture.hold(&[("a", "1")]), fixture.hold(&[("b", "1")]));
    let edits = fixture.open();
    edits.apply(&applied).unwrap();
    edits.drop_held().unwrap();
    assert!(message(edits.apply(&applied)).contains("already"));
    assert!(message(edits.apply(&dropped)).contains("no longer held"));
    assert!(message(edits.apply("../record")).contains("no longer held"));
}
