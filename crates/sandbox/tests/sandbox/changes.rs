//! What a command changed, and what stays on the layer.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use countersign_sandbox::{Ending, NewContent, Permission, Stop};

use crate::fixture::{Fixture, attempt, changes, granted, run, run_with};

#[test]
fn changes_are_reported_and_reach_neither_the_workspace_nor_the_next_command() {
    let fixture = Fixture::new("echo 1 > a; echo 2 > b; echo 3 > same; echo 4 > mode; mkdir -p d/e; echo 5 > d/e/f");
    let sandbox = fixture.open();
    let line = "sed -i s/1/one/ a; rm b; touch same; chmod +x mode; mv d moved; ln -s a link; mkfifo pipe";
    for permission in [Permission::default(), granted()] {
        let finished = run_with(&sandbox, line, &permission);
        assert_eq!(changes(&finished), ["-b", "-d/e/f", "a=one", "link->a", "mode=4", "moved/e/f=5"]);
        let next = run_with(&sandbox, "ls; cat a", &permission);
        assert_eq!((next.output.as_str(), next.files.len()), ("a\nb\nd\nmode\nsame\n1\n", 0));
    }
    assert_eq!(fixture.outside("ls; cat a"), "a\nb\nd\nmode\nsame\n1\n");
}

#[test]
fn a_folder_that_is_replaced_loses_each_file() {
    let fixture = Fixture::new(
        "mkdir -p d/e to-file to-link; touch d/gone d/e/gone to-file/x to-link/y to-folder; echo 1 > d/back",
    );
    let sandbox = fixture.open();
    let line = "rm -r d to-*; mkdir -p d/e d/__pycache__ to-folder; echo 1 > d/back; touch d/__pycache__/c to-file to-folder/z; ln -s d to-link";
    let finished = run(&sandbox, line);
    let expected =
        ["-d/e/gone", "-d/gone", "-to-file/x", "-to-folder", "-to-link/y", "to-file=", "to-folder/z=", "to-link->d"];
    assert_eq!(changes(&finished), expected);
    assert_eq!(run(&sandbox, "ls d").output, "__pycache__\nback\ne\ngone\n");
    fixture.apply(run(&sandbox, line));
    assert_eq!(fixture.outside("find . ! -type d | sort"), "./d/back\n./to-file\n./to-folder/z\n./to-link\n");
}

#[test]
fn a_link_in_the_workspace_is_not_followed_to_find_deletions() {
    let fixture = Fixture::new("mkdir ../private; touch ../private/diary; ln -s ../private link");
    assert_eq!(changes(&run(&fixture.open(), "rm link; mkdir link; touch link/new")), ["-link", "link/new="]);
}

#[test]
fn a_held_file_has_no_special_mode_and_no_other_name() {
    let fixture = Fixture::new("");
    let sandbox = fixture.open();
    let line = "mkdir node_modules shut; touch a shut/b; ln a node_modules/a; chmod 6755 a; chmod 0 shut/b shut .";
    let finished = run(&sandbox, line);
    assert_eq!(changes(&finished), ["a=", "shut/b="]);
    let NewContent::File(held) = &finished.files[0].content else { panic!() };
    assert_eq!((held.metadata().unwrap().mode() & 0o7777, held.metadata().unwrap().nlink()), (0o755, 1));
    assert_eq!(run(&sandbox, "ls").output, "node_modules\n");
}

#[test]
fn a_name_that_is_not_text_drops_the_changes() {
    let fixture = Fixture::new("");
    let finished = attempt(&fixture.open(), r"touch fine $'bad\xff'", &granted());
    assert!(
        matches!(&finished.ending, Ending::Stopped(stop @ Stop::Name(_)) if stop.to_string().contains("not UTF-8"))
    );
    assert!(finished.files.is_empty());
}

#[test]
fn build_output_stays_by_the_real_ignore_files() {
    let fixture = Fixture::committed(
        "mkdir src; touch src/a; printf 'dist/\\n*.log\\n' > .gitignore; echo '!kept.log' > src/.gitignore",
    );
    let sandbox = fixture.open();
    let line = "mkdir dist cache; touch dist/app src/x.log src/kept.log cache/{CACHEDIR.TAG,c} src/CACHEDIR.TAG new; echo new > .gitignore";
    let finished = run(&sandbox, line);
    assert_eq!(changes(&finished), [".gitignore=new", "new=", "src/CACHEDIR.TAG=", "src/kept.log="]);
    assert_eq!(
        finished.stayed_note().unwrap(),
        "Build output stays in the sandbox, for later commands: cache, dist, src/x.log.\n"
    );
    assert!(run(&sandbox, "cat dist/app src/x.log cache/c").files.is_empty());
}

#[test]
fn keeps_names_only_paths_that_are_themselves_ignored() {
    let fixture = Fixture::new("printf 'dist\\n*.log\\n' > .gitignore");
    let keeping = |keeps: &[&str]| {
        let permission = Permission { keeps: keeps.iter().map(|&path| path.into()).collect(), ..granted() };
        changes(&run_with(&fixture.open(), "mkdir -p dist/js src; touch dist/a dist/js/b src/x.log", &permission))
    };
    assert_eq!(keeping(&["dist", "src"]), ["!dist/a=", "!dist/js/b="]);
    assert_eq!(keeping(&["dist/js/"]), ["!dist/js/b="]);
    assert_eq!(keeping(&[""]), ["!dist/a=", "!dist/js/b=", "!src/x.log="]);
}

#[test]
fn a_tracked_file_is_a_change_although_a_pattern_ignores_it() {
    for init in ["git init -q", "git init -q --object-format=sha256", "git init -q; git config index.version 4"] {
        let fixture =
            Fixture::new(&format!("{init}; mkdir dist; touch dist/app dist/apple; git add .; echo dist > .gitignore"));
        assert_eq!(changes(&run(&fixture.open(), "echo 1 | tee dist/apple dist/other")), ["dist/apple=1"], "{init}");
    }
}

#[test]
fn the_index_alone_is_no_change_but_a_granted_commit_is() {
    let fixture = Fixture::committed("echo 1 > a; echo 'objects\nlogs' > .gitignore");
    let sandbox = fixture.open();
    assert!(run(&sandbox, "touch a; git update-index --refresh; git status; git log").files.is_empty());
    fixture.apply(run_with(&sandbox, "echo 2 > a; git commit -qam second", &granted()));
    assert_eq!(fixture.outside("git fsck; git status --short; git log -1 --format='%an %s'"), "Ada second\n");
}

#[test]
fn a_granted_command_sees_nothing_that_an_ungranted_one_wrote() {
    let fixture = Fixture::new("mkdir -p ~/.cargo/registry");
    let sandbox = fixture.open();
    let places = "~ /tmp node_modules ~/.cargo/registry";
    let write = |name: &str| format!("mkdir -p node_modules; for p in {places}; do touch $p/{name}; done");
    let count = |name: &str| format!("for p in {places}; do ls $p; done 2>&1 | grep -x {name} | wc -l");
    run(&sandbox, &write("ungranted"));
    run_with(&sandbox, &write("granted"), &granted());
    assert_eq!(run_with(&sandbox, &count("ungranted"), &granted()).output, "0\n");
    assert_eq!(run(&sandbox, &format!("{}; {}", count("granted"), count("ungranted"))).output, "4\n4\n");
    assert_eq!(fixture.outside("ls ~/.cargo/registry"), "");
}

#[test]
fn the_layer_never_hides_a_later_change() {
    let fixture = Fixture::new("echo out > .gitignore; mkdir -p out/d; touch out/a out/b out/d/c");
    let sandbox = fixture.open();
    run(&sandbox, "echo stale | tee out/a out/new out/download ~/setting out/own; rm -r out/b out/d");
    fixture.outside("sleep 0.02; echo fresh | tee out/a out/b out/d/c out/new");
    run_with(&sandbox, "echo fresh | tee out/download ~/setting", &granted());
    let seen = run(&sandbox, "cat out/{a,b,d/c,new,download} ~/setting out/own").output;
    assert_eq!(seen, "fresh\n".repeat(6) + "stale\n");
}

#[test]
fn a_build_from_a_dropped_edit_is_not_taken_for_fresh() {
    let fixture = Fixture::new(
        "echo out > .gitignore; echo real > source; printf 'out: source\\n\\tcp source out\\n' > Makefile",
    );
    let sandbox = fixture.open();
    for edit in ["echo edited > source; make -s", "echo edited > source; make -s; echo real > source"] {
        assert_eq!(run(&sandbox, &format!("{edit}; cat out")).output, "edited\n");
        assert_eq!(run(&sandbox, "make -s; cat out").output, "real\n");
        assert!(run(&sandbox, "make --question").files.is_empty());
    }
    fixture.outside("echo later > source");
    assert_eq!(run(&sandbox, "make -s; cat out").output, "later\n");
    fixture.outside("rm source");
    run(&sandbox, "test ! -e source");
}

#[test]
fn files_that_the_person_changed_meanwhile_are_named() {
    let fixture = Fixture::new("touch edited deleted other untouched");
    let mut person = |_: &str| drop(fixture.outside("sleep 0.02; echo mine | tee edited created other; rm deleted"));
    let line = "for f in edited deleted created untouched new; do echo theirs > $f; done; echo written";
    let finished = fixture.open().run(line, &granted(), &mut person, &|| false).unwrap();
    assert_eq!(finished.changed_meanwhile, ["created", "deleted", "edited"].map(Path::new));
}

#[test]
fn a_layer_goes_with_its_sandbox_unless_it_has_a_name() {
    let mut fixture = Fixture::new("");
    let layers = fixture.options.cache_folder.join("layers");
    run(&fixture.open(), "mkdir -p ~/go/shut; touch ~/go/shut/a; chmod 500 ~/go/shut");
    assert_eq!(fs::read_dir(&layers).unwrap().count(), 0);

    let sandbox = fixture.open();
    run(&sandbox, "touch ~/a; chmod 500 ~");
    sandbox.drop_in_background();
    fixture.outside("for try in {1..600}; do [ -z $(ls ~/.cache/sandbox/layers) ] && exit; sleep 0.05; done; exit 1");

    fixture.outside("cd ~/.cache/sandbox/layers; mkdir session-killed named-unused; touch -d '8 days ago' *");
    fixture.options.layer = Some("mine".into());
    run(&fixture.open(), "touch /tmp/kept");
    run(&fixture.open(), "test -e /tmp/kept");
    countersign_sandbox::forget_layer(&fixture.options, "mine").unwrap();
    assert_eq!(fs::read_dir(&layers).unwrap().count(), 0);
    assert!(countersign_sandbox::forget_layer(&fixture.options, "../other").is_err());
}

#[test]
fn folders_without_end_are_dropped() {
    let fixture = Fixture::new("");
    let sandbox = fixture.open();
    let finished = attempt(&sandbox, "mkdir -p $(printf 'd/%.0s' {1..300})", &granted());
    assert_eq!(finished.ending, Ending::Stopped(Stop::Depth(128)));
    assert_eq!(run(&sandbox, "ls").output, "");
}

#[test]
fn after_very_many_dropped_edits_nothing_built_is_kept() {
    let fixture = Fixture::new("touch {0..2000}");
    let sandbox = fixture.open();
    assert_eq!(run(&sandbox, "rm *; touch /tmp/built").files.len(), 2001);
    run(&sandbox, "test -e 2000 -a ! -e /tmp/built");
}

#[test]
fn a_move_to_an_ignored_name_is_not_just_a_deletion() {
    let fixture = Fixture::committed(
        "mkdir data; echo rows > data/a; printf '*.bak\\nlocal\\n' > .gitignore; echo 1 > data/local",
    );
    let sandbox = fixture.open();
    run(&sandbox, "touch earlier.bak; sleep 0.02");
    assert_eq!(changes(&run(&sandbox, "mv data/a data/a.bak")), ["!data/a.bak=rows", "-data/a"]);

    let in_data = Permission { keeps: vec!["data".into()], ..Permission::default() };
    assert_eq!(changes(&run_with(&sandbox, "echo 2 > data/local; touch data/new.bak", &in_data)), ["!data/local=2"]);
}

#[test]
fn an_empty_folder_is_a_change_where_it_is_granted() {
    let fixture = Fixture::new("mkdir -p data/old; touch data/a");
    let in_data = Permission { keeps: vec!["data".into()], ..Permission::default() };
    let finished = run_with(&fixture.open(), "mkdir -p data/new/inner scratch; rmdir data/old", &in_data);
    assert_eq!(changes(&finished), ["-data/old/", "data/new/inner/"]);
    fixture.apply(finished);
    assert_eq!(fixture.outside("find . -type d | sort"), ".\n./data\n./data/new\n./data/new/inner\n");
}

#[test]
fn deleting_an_ignored_path_says_that_the_workspace_still_has_it() {
    let fixture = Fixture::committed("echo build > .gitignore; mkdir build; touch build/o");
    let finished = run(&fixture.open(), "rm -r build");
    assert!(finished.files.is_empty());
    assert!(finished.notes().starts_with("The workspace still has build:"));
}
