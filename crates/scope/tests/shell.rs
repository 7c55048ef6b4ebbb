//! Shell lines are classified, never run. The tables in `lines/` are model-labelled; `␤` stands for a newline.

use countersign_scope::{Scope, check_words};

fn scope() -> Scope {
    let protected = ["/srv/plans", "~/vault/store", "/home/ada/state/plans"].map(String::from);
    Scope::new(Some("/project"), &protected, &["cargo tree".to_owned(), String::new()])
}

const READS: &str = include_str!("lines/reads.txt");
const NOT_READS: &str = include_str!("lines/not_reads.txt");
const OWN: &str = include_str!("lines/own.txt");

#[track_caller]
fn assert_all(table: &str, holds: impl Fn(&str) -> bool) {
    let wrong: Vec<&str> = table.lines().filter(|line| !holds(&line.replace('␤', "\n"))).collect();
    assert!(wrong.is_empty(), "wrong answer for:\n{}", wrong.join("\n"));
}

#[test]
fn reads_pass() {
    assert_all(READS, |line| scope().reads_only(line).is_ok() && scope().runs_only("make", line).is_ok());
}

#[test]
fn everything_else_is_refused() {
    assert_all(NOT_READS, |line| scope().reads_only(line).is_err() && scope().runs_only("make", line).is_err());
}

#[test]
fn nothing_is_a_read_without_a_workspace() {
    let scope = Scope::new(None, &[], &[]);
    assert!(scope.reads_only("ls").is_err());
    assert!(scope.runs_only("make", "make all").is_ok());
}

#[test]
fn objections_name_the_cause() {
    for (line, clause) in [
        ("sort -uo x a", "`sort -o` writes a file"),
        ("git show HEAD:.env", "`HEAD:.env` may hold secrets"),
        ("cat ../a", "`../a` is outside the workspace"),
        ("ls > x", "`> x` writes a file"),
        ("echo $HOME", "`$HOME` expands a variable"),
        ("git branch topic", "`git branch topic` is not a listing form"),
        ("ls --frob", "`ls --frob` is not a flag known to only read"),
        (
            "sed -n 2p *.md",
            "`*.md` could match a file that is named like a flag; put `./` before it, or quote it if it is a pattern",
        ),
        ("a\u{202e}b", "`a\\u{202e}b` is not a known read command"),
    ] {
        assert_eq!(scope().reads_only(line).unwrap_err().to_string(), clause);
    }
}

#[test]
fn a_command_limit_holds_for_every_command() {
    let runs = |line: &str| scope().runs_only("cargo test", line).is_ok();
    assert_all(
        "cargo test\ncargo  'test' -p core -- --nocapture\ncargo test 2>&1 | tail -20\ncd src && cargo test\n\
         cargo test >/dev/null; cargo test a::b\ncargo test < input.txt",
        runs,
    );
    assert_all(
        "cargo\ncargo publish\ncargo testx\ncargo test; rm -rf docs\ncargo test $(touch x)\ncargo test $A\n\
         cargo test > notes.txt\nA=1 cargo test\ncd .. && cargo test\ncargo test | tee x\ncargo test &\n\
         cargo test < .env\n./cargo test\n'cargo test'\ncargo tes?",
        |line| !runs(line),
    );
    assert!(scope().runs_only("", "touch x").is_err());
}

/// Each line of the tables is a limit's words, ` => ` and a line.
#[test]
fn a_command_limit_covers_only_what_its_words_suggest() {
    let covers = |case: &str| {
        let (words, line) = case.split_once(" => ").unwrap();
        scope().runs_only(words, line).is_ok()
    };
    assert_all(include_str!("lines/covered.txt"), covers);
    assert_all(include_str!("lines/not_covered.txt"), |case| !covers(case));
    assert_eq!(
        scope().runs_only("git push", "git push -uf").unwrap_err().to_string(),
        "`git push -uf` can overwrite the remote's commits, which the granted words do not name"
    );
}

#[test]
fn a_read_lists_the_paths_that_it_names() {
    let paths = scope().paths_read("cd src && grep -flist -e word a/../b *.rs < /project/c");
    assert_eq!(paths, ["src", "/project/c", "src/*.rs", "src/list", "src/a/../b", "src/*.rs"]);
    assert!(scope().paths_read("cat a; touch b").is_empty());
}

#[test]
fn command_limits_are_plain_words() {
    assert_all("cargo test\n./dev test\nnpm run test:unit\nmake V=1", |words| check_words(words).is_ok());
    assert_all(" \nA=1 make\nmake; ls\nmake *\nmake $A\n'make'\nmake␤ls", |words| check_words(words).is_err());
}

#[test]
fn own_paths_variables_and_program_are_found() {
    assert_all(OWN, |line| scope().line_names_own(line));
}

#[test]
fn mentions_are_not_hits() {
    assert_all(include_str!("lines/not_own.txt"), |line| !scope().line_names_own(line));
    assert_all(READS, |line| !scope().line_names_own(line));
    assert_all(READS, |line| !Scope::new(Some("/work/countersign"), &[], &[]).line_names_own(line));
}

#[test]
fn input_past_a_limit_fails_closed() {
    let long = format!("echo {}", "a".repeat(70_000));
    assert!(scope().line_names_own(&long));
    let deep = format!("{}ls{}", "( ".repeat(9), " )".repeat(9));
    let folders: String = (0..6).map(|number| format!("cd d{number}; ")).collect();
    for line in ["", "ls\r", "ls\0", &long, &deep, &folders, &format!("ls {}", "{a,b}".repeat(40))] {
        assert!(scope().reads_only(line).is_err(), "{line:.40}");
    }
}

#[test]
fn no_cut_of_a_line_hides_a_command_after_it() {
    let scope = scope();
    for line in [READS, NOT_READS, OWN].iter().flat_map(|table| table.lines()) {
        for (at, _) in line.char_indices() {
            let cut = line.split_at(at).0;
            assert!(scope.reads_only(&format!("{cut}\n\ntouch x")).is_err(), "{cut}");
            assert!(scope.line_names_own(&format!("{cut}\n\ncat .countersign.toml")), "{cut}");
        }
    }
}
