//! Paths, secrets and the globs of `path` limits.

use countersign_scope::{Scope, check_glob, glob_covers, is_secret};

fn scope() -> Scope {
    Scope::new(Some("/project/"), &["/project/state".to_owned(), "~/vault".to_owned()], &[])
}

#[track_caller]
fn assert_split(yes: &str, no: &str, test: impl Fn(&str) -> bool) {
    yes.split('|').for_each(|case| assert!(test(case), "{case:?} should hold"));
    no.split('|').for_each(|case| assert!(!test(case), "{case:?} should not hold"));
}

#[test]
fn reads_stay_in_the_workspace() {
    assert_split(
        ".|a|./a//b/|a/../b|/project|/project/a|../project/a|.git/HEAD|..a",
        "|..|a/../..|/|/project2/a|~|~/a|a\\b|a\0|C:/a|.env|a/.ssh/config",
        |path| scope().readable(path).is_ok(),
    );
    assert!(scope().matches("a/c", "/project/a/./b/../c"));
    assert!(scope().readable("a/..").is_ok() && !scope().matches("a", "a/.."));
    assert!(scope().readable("../a").is_err());
    assert!(Scope::new(None, &[], &[]).readable("a").is_err());
    assert!(Scope::new(Some("/"), &[], &[]).matches("a", "/a"));
}

#[test]
fn secrets_are_known_by_name() {
    assert_split(
        ".env|.ENV|a/.env.local|.env.|prod.env|.envrc|a.pem|a.KEY|a.key.bak|id_rsa|id_ed25519_work|.ssh/a.pub|.aws/config",
        ".env.example|.env.local.sample|id_rsa.pub|env|src/env.rs|.environment|key|keys.rs|monkey|.gitignore|é",
        is_secret,
    );
}

#[test]
fn globs_match() {
    assert_split(
        "src/** src/a|src/** ./src/a/b.rs|** .gitignore|**/*.rs a.rs|a/**/b a/b|a/**/b a/x/y/b|?.rs é.rs|\
         *.{rs,md} a.md|.env .env|.git/config .git/config|**/.env a/.env|[id]/* [id]/a|./a /project/a",
        "src/** src|src/** src2/a|src/** src/../a|src/** /src/a|* a/b|** .|** .git/config|** a/.GIT/x|** .env|\
         .e* .env|.ssh/* .ssh/config|.ssh/** .ssh/a/b|*/config .git/config|** ../a|/a a|a A",
        |case| case.split_once(' ').is_some_and(|(glob, path)| scope().matches(glob, path)),
    );
    assert!(!scope().matches(&format!("{}b", "*a".repeat(100)), &"a".repeat(4000)));
    assert!(!scope().matches(&format!("{}b", "**/a/".repeat(30)), &"a/".repeat(2000)));
}

#[test]
fn unusable_globs_are_refused() {
    assert_split("**|src/**/*.rs|a.txt|{a,b}/*", "|/a|~/a|../a|a/../b|{..,a}/b|a\\b|a**|a\n", |glob| {
        check_glob(glob).is_ok()
    });
}

/// Every text of one to three of `names` with `/` between them.
fn combinations(names: &[&str]) -> Vec<String> {
    let extend = |paths: &[String]| -> Vec<String> {
        paths.iter().flat_map(|path| names.iter().map(move |name| format!("{path}/{name}"))).collect()
    };
    let one: Vec<String> = names.iter().map(|name| (*name).to_owned()).collect();
    let two = extend(&one);
    [extend(&two), two, one].concat()
}

#[test]
fn covering_is_sound() {
    assert_split(
        "** src/**|src/** src/*.rs|src/** src/a/**|**/*.rs src/**/*.rs|*.{a,b} x.a|.env .env",
        "src/** **|src/* src/**|** .env|** .git/**|? *|*.a *.{a,b}|src/** src",
        |case| case.split_once(' ').is_some_and(|(wide, narrow)| glob_covers(wide, narrow)),
    );
    let (scope, paths) = (scope(), combinations(&["a", "ab", ".git", ".ssh"]));
    let globs = combinations(&["a", "*", "?", "**", ".ssh", ".git"]);
    let matched: Vec<Vec<bool>> =
        globs.iter().map(|glob| paths.iter().map(|path| scope.matches(glob, path)).collect()).collect();
    for (wide, by_wide) in globs.iter().zip(&matched) {
        for (narrow, by_narrow) in globs.iter().zip(&matched) {
            if by_wide.iter().zip(by_narrow).any(|(wide, narrow)| *narrow && !wide) {
                assert!(!glob_covers(wide, narrow), "{wide} does not cover {narrow}");
            }
        }
    }
}

#[test]
fn own_places_are_found() {
    assert_split(
        ".countersign.toml|a/.COUNTERSIGN/b|state|a/../state/b|/project/state|~/vault/a|/home/ada/vault|\
         ~/.config/countersign|/home/ada/.local/share/./countersign/a|/Users/a/Library/Application Support/countersign",
        "countersign|crates/countersign/a|states|src/state|.config/other|.countersigned|~/countersign",
        |path| scope().path_names_own(path),
    );
    assert_split(
        "see .countersign.toml.|file:///project/state/a|C:\\Users\\a\\.config\\Countersign",
        "use countersign|/project/statement|plan.countersign()",
        |text| scope().text_names_own(text),
    );
}
