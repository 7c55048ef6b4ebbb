use super::{Fixture, message};
use crate::{FilePatch, MAX_PATCH_BYTES};

/// `changes` must be in the order of their paths.
fn patches(fixture: &Fixture, changes: &[(&str, &str)]) -> Vec<Option<FilePatch>> {
    let found = fixture.open().patches(&fixture.hold(changes)).unwrap();
    let named = |(patch, (path, text)): (Option<_>, &(&str, &str))| {
        Some(FilePatch { path: (*path).to_owned(), deletes: *text == "-", patch: patch? })
    };
    found.into_iter().zip(changes).map(named).collect()
}

#[test]
fn a_patch_gives_exactly_the_new_bytes() {
    let texts = ["", "a", "a\n", "a\r\nb\r\n", "\n\n", "-- a\n++ b\n@@ c\n", "\u{feff}é\n\\ x", "a\n\nb\n"];
    for (old, new) in texts.iter().flat_map(|old| texts.map(|new| (*old, new))).filter(|(old, new)| old != new) {
        let fixture = Fixture::new(&[("changed", old), ("gone", old)]);
        let found = patches(&fixture, &[("changed", new), ("gone", "-"), ("new", new)]);
        let found: Vec<_> = found.into_iter().map(|patch| patch.unwrap_or_else(|| panic!("{old:?} {new:?}"))).collect();
        let edits = fixture.open();
        edits.apply(&edits.hold_patches(&found).unwrap().unwrap().id).unwrap();
        fixture.assert_holds(&[("changed", new), ("new", new)]);
    }
}

#[test]
fn there_is_no_patch_where_it_would_not_be_the_whole_change() {
    let large = "x\n".repeat(MAX_PATCH_BYTES);
    let changes = [("binary", "a\0"), ("large", &large), ("link", "-> a"), ("mode", "#!"), ("new", "#!")];
    assert!(patches(&Fixture::new(&[("mode", "x")]), &changes).iter().all(Option::is_none));
}

#[test]
fn names_each_file_that_changed_after_the_patch_was_made() {
    let fixture = Fixture::new(&[("a", "1\n"), ("b", "1\n")]);
    let found: Vec<_> = patches(&fixture, &[("a", "2\n"), ("b", "2\n"), ("c", "2\n")]).into_iter().flatten().collect();
    assert_eq!(found[0].patch.diff, "@@ -1 +1 @@\n-1\n+2\n");
    fixture.write("b", "1\nmine\n");
    fixture.write("c", "");
    assert_eq!(message(fixture.open().hold_patches(&found)), "b, c changed after the plan was made");
}
