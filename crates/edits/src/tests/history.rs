use super::{Fixture, message};

fn whole_diff(fixture: &Fixture) -> Vec<String> {
    let diffs = fixture.open().whole_diff().unwrap();
    diffs.into_iter().map(|diff| format!("{} {}{}", diff.path, diff.note.unwrap_or_default(), diff.hunks)).collect()
}

#[test]
fn the_whole_diff_and_undo_span_all_changes() {
    let before = [("a", "1\n"), ("d/gone", "#!\n")];
    let fixture = Fixture::new(&before);
    fixture.apply(&[("a", "2\n"), ("passing", "x"), ("n/link", "-> a")]);
    fixture.apply(&[("a", "3\n"), ("passing", "-"), ("d/gone", "-")]);
    assert_eq!(whole_diff(&fixture), ["a @@ -1 +1 @@\n-1\n+3\n", "d/gone @@ -1 +0,0 @@\n-#!\n", "n/link a link to a"]);
    assert_eq!(fixture.open().undo().unwrap().paths, ["a", "d/gone", "n/link"]);
    fixture.assert_holds(&before);
    assert!(whole_diff(&fixture).is_empty() && fixture.open().undo().unwrap().paths.is_empty());
}

#[test]
fn undo_refuses_to_lose_an_edit_made_after_or_between_its_changes() {
    let fixture = Fixture::new(&[("after", "1"), ("between", "1"), ("other", "1")]);
    fixture.apply(&[("after", "2"), ("between", "2"), ("other", "2")]);
    fixture.write("after", "mine");
    fixture.write("between", "mine");
    fixture.apply(&[("between", "mine and more")]);
    assert_eq!(message(fixture.open().undo()), "after, between changed after the run wrote there");
    fixture.assert_holds(&[("after", "mine"), ("between", "mine and more"), ("other", "2")]);
}

#[test]
fn undo_leaves_the_repository_alone() {
    let fixture = Fixture::new(&[("a", "1"), (".git/HEAD", "1")]);
    fixture.apply(&[("a", "2"), (".git/HEAD", "2")]);
    assert!(fixture.open().undo().unwrap().left_git_folder);
    fixture.assert_holds(&[("a", "1"), (".git/HEAD", "2")]);
}

#[test]
fn an_empty_folder_is_made_and_undone() {
    let fixture = Fixture::new(&[]);
    let held = fixture.try_hold(&[("logs/today", "/")]).unwrap().unwrap();
    fixture.open().apply(&held.id).unwrap();
    assert!(fixture.workspace.join("logs/today").is_dir());
    assert!(fixture.try_hold(&[("logs/today", "/")]).unwrap().is_none());
    assert_eq!(fixture.open().undo().unwrap().paths, ["logs/today"]);
    assert!(!fixture.workspace.join("logs").exists());
}
