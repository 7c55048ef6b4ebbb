//! Secret files, and their values in output.

use crate::fixture::{Fixture, changes, granted, reaching, run, run_with};

#[test]
fn secret_files_look_empty_and_git_leaves_them_alone() {
    let fixture = Fixture::committed("echo '!wanted.key' > .gitignore");
    fixture.outside("mkdir -p a/.aws 'b c'; echo KEY=1 | tee .env a/.aws/config 'b c/[x].pem' wanted.key; ln -s .env link; git add link; git commit -qm link");
    let sandbox = fixture.open();
    let finished =
        run_with(&sandbox, "grep -r KEY .; cat link; . ./.env && git add -A && git status --short", &granted());
    assert_eq!(finished.output, "");
}

#[test]
fn a_new_secret_is_hidden_from_the_very_next_command() {
    let fixture = Fixture::new("mkdir -p a/b old; sleep 0.03");
    let sandbox = fixture.open();
    run(&sandbox, "true");
    for script in [
        "echo KEY=1 > a/b/.env",
        "mkdir -p c/d; echo KEY=1 > c/d/id_rsa",
        "rmdir old; mv a old",
        "mv c moved; ln -s moved c",
    ] {
        fixture.outside(script);
        run(&sandbox, "! grep -r KEY .");
        run(&fixture.open(), "! grep -r KEY .");
    }
    assert_eq!(run(&sandbox, "find . -type f | sort").output, "./moved/d/id_rsa\n./old/b/.env\n");
    fixture.outside("for f in ~/.cache/sandbox/indexes/*; do echo damaged > $f; done");
    run(&fixture.open(), "! grep -r KEY .");
}

#[test]
fn a_virtual_environment_named_like_a_secret_is_seen() {
    let fixture = Fixture::new("mkdir -p .env/lib; touch .env/pyvenv.cfg; echo certificates > .env/lib/cacert.pem");
    assert_eq!(run(&fixture.open(), "cat .env/lib/cacert.pem").output, "certificates\n");
}

#[test]
fn a_change_to_a_hidden_file_is_dropped() {
    let fixture = Fixture::new("mkdir d; echo KEY=1 | tee .env d/.env d/a");
    let finished = run_with(&fixture.open(), "echo MORE=2 >> .env; rm -r d", &granted());
    assert_eq!(changes(&finished), ["-d/a"]);
    assert_eq!(
        finished.notes(),
        "Its changes to .env, d/.env were dropped, because commands do not see secret files.\n"
    );
}

#[test]
fn a_tracked_secret_shows_only_what_git_has_and_that_is_masked() {
    let fixture = Fixture::committed(
        "printf -- '-----BEGIN PRIVATE KEY-----\\nMC4CAQAwBQYDK2VwBCIEIExampleExample\\n-----END PRIVATE KEY-----\\n' > test.key
        echo TOKEN=committed > .env",
    );
    fixture.outside("echo TOKEN=much-newer-value > .env");
    let line = "git add -A; git status --short; sed -n 2p test.key; wc -c < .env; git show HEAD:.env";
    assert_eq!(run_with(&fixture.open(), line, &granted()).output, "[hidden]\n16\nTOKEN=[hidden]\n");
}

#[test]
fn values_are_masked_and_common_words_are_not() {
    let fixture = Fixture::new(
        r#"cat > .env <<'END'
export API_KEY="hunter2" # mine
DEBUG=true
HOST=localhost
DB_PASSWORD=postgres
APP_NAME=my-project
DATABASE_URL=mysql://ada:letmein@db/app
ACCOUNT=ac81f3d9e2
END
cp .env copy; echo 'machine h login ada password opensesame' > .netrc"#,
    );
    let line = "echo hunter2 true localhost postgres my-project letmein ac81f3d9e2 opensesame; grep APP copy; printf hunt; sleep 0.05; printf er2";
    let mut streamed = Vec::new();
    let finished = fixture.open().run(line, &granted(), &mut |text| streamed.push(text.to_owned()), &|| false).unwrap();
    let expected =
        "[hidden] true localhost postgres my-project [hidden] [hidden] [hidden]\nAPP_NAME=[hidden]\n[hidden]";
    assert_eq!((finished.output.as_str(), streamed.concat().as_str()), (expected, expected));
}

#[test]
fn a_very_long_line_is_masked_where_it_is_cut() {
    let fixture = Fixture::new("echo KEY=hunter2 > .env");
    let mut streamed = String::new();
    let line = "yes éhunter2 | head -n 130000 | tr -d '\\n'";
    let finished = fixture.open().run(line, &granted(), &mut |text| streamed += text, &|| false).unwrap();
    assert!(streamed == "é[hidden]".repeat(130_000));
    assert!(finished.output.contains("… 1284000 bytes left out …"));
}

#[test]
fn a_token_in_gits_config_is_masked_and_survives_an_edit() {
    let fixture = Fixture::committed("touch a");
    fixture.outside(
        "git remote add origin https://ada:s3cr3t@example.com/r; git config http.extraHeader 'Authorization: s3cr3t'",
    );
    let sandbox = fixture.open();
    let line = "grep -c s3cr3t .git/config; git remote get-url origin";
    assert_eq!(run(&sandbox, line).output, "0\nhttps://ada:hidden-7@example.com/r\n");
    assert_eq!(
        run_with(&sandbox, line, &reaching(&["127.0.0.1:2000"])).output,
        "2\nhttps://ada:[hidden]@example.com/r\n"
    );
    assert!(run(&sandbox, "touch .git/config").files.is_empty());
    fixture.apply(run_with(&sandbox, "git config pull.rebase true", &granted()));
    assert_eq!(fixture.outside("grep -c s3cr3t .git/config; git config pull.rebase"), "2\ntrue\n");
}

#[test]
fn credentials_that_the_user_passes_in_are_masked() {
    let mut fixture = Fixture::new("echo https://ada:opensesame@example.com > ~/.git-credentials");
    fixture.set("GH_TOKEN", "hunter2");
    fixture.options.network_variables = vec!["GH_TOKEN".into()];
    fixture.options.network_reads = vec!["~/.git-credentials".into()];
    let finished = run_with(&fixture.open(), "echo $GH_TOKEN; cat ~/.git-credentials", &reaching(&["127.0.0.1:2000"]));
    assert_eq!(finished.output, "[hidden]\nhttps://ada:[hidden]@example.com\n");
}

#[test]
fn a_secret_is_seen_only_while_git_tracks_it() {
    let fixture = Fixture::committed("echo A=1 > .env");
    let sandbox = fixture.open();
    for (script, seen) in [("", "A=1\n"), ("git rm -q --cached .env", ""), ("", ""), ("git add .env", "A=1\n")] {
        fixture.outside(script);
        assert_eq!(run(&sandbox, "cat .env").output, seen, "{script}");
    }
}

#[test]
fn marking_a_folder_as_a_cache_uncovers_no_secret() {
    let fixture =
        Fixture::new("mkdir -p app/lib; echo KEY=1 | tee app/.env app/lib/.env; touch app/{CACHEDIR.TAG,pyvenv.cfg}");
    run(&fixture.open(), "test ! -s app/.env -a ! -s app/lib/.env");
}

#[test]
fn a_hidden_folder_with_tracked_files_does_not_look_deleted() {
    let mut fixture = Fixture::committed("mkdir -p own/plans; echo plan > own/plans/a");
    fixture.outside("echo private > own/auth");
    fixture.options.hidden_places = vec!["own".into()];
    let finished = run(&fixture.open(), "git status --short; cat own/auth; echo more >> own/plans/a");
    assert_eq!(finished.output, "");
    assert!(finished.files.is_empty());
}

#[test]
fn colours_are_taken_out_before_values_are_masked() {
    let fixture = Fixture::committed("echo API_TOKEN=s3cr3tvalue99 > .env");
    assert_eq!(run(&fixture.open(), "grep --color=always cr3t .env").output, "API_TOKEN=[hidden]\n");
}
