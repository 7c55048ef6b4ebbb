use std::fs;

use super::{Fixture, kill_after};

const BEFORE: &[(&str, &str)] = &[
    ("a", "1"),
    ("empty", "folder"),
    ("file", "becomes a folder"),
    ("folder/deep/x", "becomes a file"),
    ("link", "-> a"),
    ("old/x", "goes"),
    ("script", "plain"),
];
const CHANGES: &[(&str, &str)] = &[
    ("a", "2"),
    ("file", "-"),
    ("file/x", "new"),
    ("folder", "new"),
    ("folder/deep/x", "-"),
    ("link", "-"),
    ("link/x", "new"),
    ("new/deep/link", "-> ../../a"),
    ("old/x", "-"),
    ("script", "#!"),
];
const AFTER: &[(&str, &str)] = &[
    ("a", "2"),
    ("empty", "folder"),
    ("file/x", "new"),
    ("folder", "new"),
    ("link/x", "new"),
    ("new/deep/link", "-> ../../a"),
    ("script", "#!"),
];

/// One workspace for each point at which an apply can be killed.
fn killed<'a>(before: &'a [(&str, &str)], changes: &'a [(&str, &str)]) -> impl Iterator<Item = Fixture> + 'a {
    (0..).map_while(|steps| {
        let fixture = Fixture::new(before);
        let (id, edits) = (fixture.hold(changes), fixture.open());
        kill_after(steps, || edits.apply(&id).unwrap()).then_some(fixture)
    })
}

#[test]
fn is_whole_or_absent_after_a_kill_at_any_step_and_at_any_step_of_recovery() {
    let (before, after) = (Fixture::new(BEFORE).tree(), Fixture::new(AFTER).tree());
    let mut endings = Vec::new();
    for (number, fixture) in killed(BEFORE, CHANGES).enumerate() {
        let mut steps = number % 3;
        while kill_after(steps, || drop(fixture.open())) {
            steps += 1;
        }
        let is_applied = !fixture.open().whole_diff().unwrap().is_empty();
        assert_eq!(&fixture.tree(), if is_applied { &after } else { &before }, "killed at step {number}");
        endings.push(is_applied);
    }
    assert!(endings.is_sorted() && endings.contains(&true) && endings.contains(&false));
}

#[test]
fn recovery_keeps_what_the_person_wrote_after_the_kill() {
    let (before, after) = ([("a", "1"), ("b", "1"), ("c", "1")], [("a", "2"), ("b", "2"), ("c", "2")]);
    for edited in 0..3 {
        for fixture in killed(&before, &after) {
            fixture.write(before[edited].0, "mine");
            let is_applied = !fixture.open().whole_diff().unwrap().is_empty();
            let mut expected = if is_applied { after } else { before };
            expected[edited].1 = "mine";
            fixture.assert_holds(&expected);
        }
    }
}

#[test]
fn a_roll_back_restores_swapped_files_and_folders() {
    let mut rolled_back = 0;
    for fixture in killed(BEFORE, CHANGES).filter(|fixture| fixture.workspace.join("old/x").exists()) {
        fixture.write("old/x", "mine");
        let mut steps = 0;
        while kill_after(steps, || drop(fixture.open())) {
            steps += 1;
        }
        fixture.write("old/x", "goes");
        fixture.assert_holds(BEFORE);
        rolled_back += 1;
    }
    assert!(rolled_back > CHANGES.len());
}

#[test]
fn recovery_does_not_trust_staged_files() {
    for fixture in killed(&[("a", "1"), ("b", "1")], &[("a", "2"), ("b", "2")]) {
        for staged in fixture.tree().keys().filter(|path| path.starts_with(".countersign") && path.contains('/')) {
            fixture.write(staged, "planted");
        }
        let text = if fixture.open().whole_diff().unwrap().is_empty() { "1" } else { "2" };
        fixture.assert_holds(&[("a", text), ("b", text)]);
    }
}

#[test]
fn a_reference_never_names_a_missing_object() {
    let before = [(".git/HEAD", "old"), (".git/objects/old", "x")];
    let changes = [(".git/HEAD", "new"), (".git/objects/new", "x"), (".git/objects/old", "-")];
    for fixture in killed(&before, &changes) {
        let named = fs::read_to_string(fixture.workspace.join(".git/HEAD")).unwrap();
        assert!(fixture.workspace.join(".git/objects").join(named).exists());
    }
}
