//! Commands: each one in a line counts, and in a sandbox they are judged by the files that they change.

use countersign_core::observed::Changed;
use countersign_core::plan::{Grant, Plan};
use countersign_core::review::NoteKind;
use countersign_core::{
    AgentCommand, Call, Environment, Observation, Outcome, Permission, Reason, Restart, Review, Session,
};

use crate::desk::{Desk, changed, command, granting, host};

const FILES: &str = r#"{"changes": ["src", "docs/*.md"]}"#;
const PUSH: &str = r#"{"tool": "bash", "args": {"command": {"equals": "git push origin main"}},
    "changes": [".git/**"], "reaches": ["git.example"]}"#;
const COMMIT: &str =
    r#"{"tool": "bash", "args": {"command": {"command": "git commit"}}, "changes": [".git/**"], "max_calls": 1}"#;

fn sandbox() -> Environment {
    Environment { confines_commands: true, ..host() }
}

fn confined(members: &str) -> Desk {
    let mut desk = Desk::start(sandbox(), "Mend it", None);
    desk.play(&format!("propose {} => allow recorded\napprove => ok", members.replace('\n', " ")));
    desk
}

fn permission(desk: &mut Desk, call: Call) -> Permission {
    let id = desk.session.agent(AgentCommand::Call(call), desk.now).id.unwrap();
    desk.session.permission_for(id).unwrap()
}

#[test]
fn any_command_runs_before_approval_and_changes_nothing() {
    let mut desk = Desk::start(sandbox(), "Mend it", None);
    desk.play(
        "run for f in *; do awk 1 $f; done => allow read
         run python -c 'open(1)' -> src/a.py => deny not-approved",
    );
    assert_eq!(permission(&mut desk, command("cargo test")), Permission::default());
    Desk::planning().play("run cargo test => deny not-approved");
}

#[test]
fn a_commands_changes_are_applied_only_if_all_are_granted() {
    confined(&granting(FILES)).play(
        r#"run sed -i s/a/b/ src/*.rs -> src/a.rs src/deep/b.rs docs/x.md => allow granted
           run sed -i s/a/b/ * -> src/a.rs README.md => deny outside-limit
           run cp a src -> src/.env => deny outside-limit
           run cp a src -> src/../../outside => deny outside-limit
           run git init src -> src/.git/config => deny outside-limit
           run cp a . -> .countersign.toml => deny protected
           write_file {"path": "src/c.rs"} => allow granted
           write_file {"path": "docs/deep/c.md"} => deny outside-limit
           delete_files {"paths": ["src/a.rs"]} => deny no-grant"#,
    );
}

#[test]
fn a_grant_of_files_has_no_count_unless_it_names_one() {
    let mut desk = confined(&granting(FILES));
    for _ in 0..40 {
        desk.play(r#"write_file {"path": "src/a.rs"} => allow granted"#);
    }
    confined(&granting(r#"{"changes": ["src"], "max_calls": 1}"#))
        .play("run fmt -> src/a src/b => allow granted\nrun fmt -> src/a => deny outside-limit");
}

#[test]
fn no_glob_covers_a_file_that_runs_code_later() {
    let later = [".git/config", ".git/hooks/pre-commit", ".git/modules/m/config", "m/.git", ".husky/pre-push"];
    let more = [".github/workflows/ci.yml", ".vscode/tasks.json", "docs/r/HEAD", ".GIT/Config"];
    let any_paths = r#"{"tool": "bash", "args": {"command": {"command": "make"}}}"#;
    let globs = r#"{"changes": ["**", ".git/**", ".husky", ".github/workflows/*"]}"#;
    for path in later.into_iter().chain(more) {
        confined(&granting(&format!("{any_paths}, {globs}"))).play(&format!(
            r#"run make -> a {path} => deny outside-limit
               write_file {{"path": "{path}"}} => deny outside-limit"#
        ));
        let mut desk = confined(&granting(&format!(r#"{{"changes": ["{{a,{path}}}"]}}"#)));
        desk.play(&format!("run make -> {path} => allow granted"));
        assert!(desk.card().warnings.iter().any(|note| note.text.contains("run later")), "{path}");
    }
    confined(&granting(any_paths))
        .play("run make -> .git/index .git/refs/heads/config .git/hooks/a.sample target/x! => allow granted");
}

#[test]
fn a_grant_with_no_paths_changes_the_workspace_and_has_no_network() {
    let mut desk = confined(&granting(r#"{"tool": "bash", "args": {"command": {"command": "npm install"}}}"#));
    let whole = Permission { granted: true, reaches: Vec::new(), keeps: vec![String::new()] };
    assert_eq!(permission(&mut desk, command("npm install left-pad")), whole);
    desk.play("run npm install; touch x -> x => deny outside-limit");
    assert_eq!(
        desk.card().steps[0].grants[0].content,
        ["Any arguments may follow these words", "It may change any file in the workspace, and nothing beyond it"]
    );
}

#[test]
fn named_build_output_is_kept_whole() {
    let mut desk = confined(&granting(r#"{"changes": ["{.venv,dist}/**", "**/*.py"]}"#));
    assert_eq!(permission(&mut desk, command("make")).keeps, [".venv", "dist"]);
    desk.play(
        "run make -> .venv/site-packages/cacert.pem! => allow granted\nrun make -> dist/site.pem! => deny outside-limit",
    );
}

#[test]
fn the_network_is_for_one_exact_line_once() {
    let mut desk = confined(&granting(&format!("{COMMIT}, {PUSH}")));
    assert_eq!(desk.card().irreversible, ["run “git push origin main”, once"]);
    desk.play(
        "run git push --force origin main :release => deny outside-limit
         run git commit -m x && git push origin main => deny malformed
         run git push origin main; git config --list | rev => deny malformed
         run git push origin main && git -C vendor/r status => deny malformed
         run echo x | git push origin main => deny outside-limit
         run git push origin main; git push origin main => deny calls-used",
    );
    assert_eq!(permission(&mut desk, command("curl git.example")), Permission::default());
    assert_eq!(permission(&mut desk, command("git  'push' origin main 2>&1 | tail -3")).reaches, ["git.example"]);
    desk.play("run git push origin main => deny calls-used");
}

#[test]
fn refused_changes_give_the_count_back_unless_the_command_reached_outside() {
    confined(&granting(&format!("{COMMIT}, {PUSH}"))).play(
        "run git commit -m x -> .git/index notes.txt => deny outside-limit
         run git commit -m x -> .git/index => allow granted
         run git commit -m y => deny calls-used
         run git push origin main -> .git/config => deny outside-limit
         run git push origin main => deny calls-used",
    );
}

#[test]
fn each_command_in_a_line_counts_with_or_without_a_sandbox() {
    let grants = granting(&format!(
        r#"{COMMIT}, {{"tool": "bash", "args": {{"command": {{"command": "git add"}}}}}},
           {{"tool": "bash", "args": {{"command": {{"command": "./pay.sh"}}}}, "max_calls": 2}}"#
    ));
    for mut desk in [confined(&grants), Desk::running(&grants)] {
        desk.play(
            r"run ./pay.sh a; ./pay.sh b; ./pay.sh c => deny calls-used
              run ./pay.sh a && ./pay.sh b => allow granted
              run ./pay.sh c => deny calls-used
              run git add -A && git commit -F - <<'END'\nMend it\nEND => allow granted
              run git commit -m again => deny calls-used",
        );
    }
}

#[test]
fn another_spelling_is_the_same_command_for_a_row_and_for_a_lost_call() {
    let pay = granting(r#"{"tool": "bash", "args": {"command": {"command": "./pay.sh"}}}"#);
    Desk::running(&format!(r#"{pay}, "memory": {{"ledger": {{"action": "pay"}}}}"#)).play(
        r#"bash {"command": "./pay.sh ada"} # ada => allow granted
           bash {"command": "./pay.sh  'ada' 2>&1"} # ada => deny row-acted
           bash {"command": "./pay.sh ada; ./pay.sh bo"} # ada => deny row-needed"#,
    );
    for again in [r#"\"./pay.sh\" ada 2>&1"#, "./pay.sh bo && ./pay.sh ada"] {
        Desk::running(&pay).play(&format!(
            r#"begin bash {{"command": "./pay.sh ada"}} => allow granted
               end 1 unknown
               bash {{"command": "./pay.sh bo"}} => allow granted
               bash {{"command": "{again}"}} => ask confirm-repeat"#
        ));
    }
}

#[test]
fn a_check_behind_a_pipe_counts_only_with_pipefail() {
    let mut desk =
        Desk::running(r#""steps": [{"id": "1", "action": "Test", "check": {"command": "./t.sh | tail -5"}}]"#);
    desk.play("run ./t.sh | tail -5 => allow granted\ndone 1 => deny check-not-passed");
    let (call, _) = desk.clone().session.begin_check("1", desk.now).unwrap();
    assert_eq!(call.args["command"], "set -o pipefail; ./t.sh | tail -5");
    desk.play("check 1 => allow granted\ndone 1 => allow recorded");
}

#[test]
fn tests_run_at_any_step_and_a_change_voids_their_evidence() {
    let mut desk = confined(&format!(
        r#""allow": [{FILES}], "steps": [{{"id": "1", "action": "Mend"}},
           {{"id": "2", "action": "Test", "check": {{"command": "cargo test"}}}}]"#
    ));
    for _ in 0..30 {
        desk.play("run cargo test => allow read");
    }
    desk.play(
        "done 1 => allow recorded
         run cargo test => allow read
         run cargo fmt -> src/a.rs => allow granted
         done 2 => deny check-not-passed
         run cargo test -> Cargo.lock => deny outside-limit
         done 2 => allow recorded",
    );
}

#[test]
fn an_amendment_puts_the_file_in_the_plan() {
    let mut desk = confined(&granting(FILES));
    desk.play(
        r#"write_file {"path": "./README.md"} => deny outside-limit
           amend It is out of date => ask confirm-amendment
           approve => ok
           done 1 => allow recorded
           write_file {"path": "README.md"} => allow granted
           run sed -i s/a/b/ README.md -> README.md => allow granted
           run make -> README.md Cargo.lock => deny outside-limit
           amend It is needed => ask confirm-amendment
           approve => ok
           run make -> Cargo.lock => allow granted
           run touch * -> a*b => deny outside-limit
           amend It is needed => deny not-amendable"#,
    );
    assert_eq!(desk.card().grants[0].text, "change “README.md”, “Cargo.lock”");
}

#[test]
fn held_changes_pass_after_an_amendment_once_and_use_the_commands_count() {
    let mut desk = confined(&granting(COMMIT));
    desk.play("run git commit -m x -> .git/index a.txt => deny outside-limit");
    let refused = desk.session.last_call().unwrap();
    let held = desk.session.call_for_changes(refused - 1, changed(".git/index a.txt"));
    desk.play("amend A hook wrote it => ask confirm-amendment\napprove => ok");
    assert_eq!(desk.session.agent(AgentCommand::Call(held.clone()), desk.now).reason, Reason::Granted);
    assert_eq!(desk.session.agent(AgentCommand::Call(held), desk.now).reason, Reason::NotCurrent);
    desk.play("run git commit -m y => deny calls-used");
}

#[test]
fn an_amendment_grants_gits_data_and_the_network_only_with_the_exact_line() {
    let mut desk = confined(&granting(FILES));
    desk.play(
        "run git commit -am x -> .git/index => deny outside-limit
         amend To commit => ask confirm-amendment
         approve => ok
         run rm -r .git -> .git/index => deny outside-limit
         run git commit -am x -> .git/index => allow granted",
    );
    let fetch = Call { reaches: vec!["pypi.example".to_owned()], ..command("pip download six") };
    assert!(!desk.session.agent(AgentCommand::Call(fetch), desk.now).is_allowed());
    desk.play("amend To fetch it => ask confirm-amendment");
    assert!(desk.view().changes.iter().any(|change| change.widened && change.after.contains("“pypi.example”")));
    desk.play("approve => ok");
    assert_eq!(permission(&mut desk, command("pip download six")).reaches, ["pypi.example"]);
    desk.play("run pip download six => deny calls-used");
}

#[test]
fn out_of_scope_is_enforced_where_it_names_paths() {
    let mut desk = confined(&format!(
        r#""out_of_scope": ["src/legacy/", "Anything in `vendor`, or setup.py.", "Other tests in tests/", "Speed and/or style"], {}"#,
        granting(r#"{"changes": ["**", "tests/test_a.py"]}"#)
    ));
    desk.play(
        r#"write_file {"path": "src/./legacy/a.py"} => deny out-of-scope
           amend Please => deny not-amendable
           run black . -> src/a.py lib/vendor/b.py => deny out-of-scope
           run black . -> setup.py => deny out-of-scope
           run black . -> tests/test_b.py => deny out-of-scope
           run black . -> src/legacy_new.py tests/test_a.py => allow granted
           read_file {"path": "src/legacy/a.py"} => allow read"#,
    );
    let shown = desk.card().out_of_scope;
    assert_eq!(shown[1], "Anything in `vendor`, or setup.py. (enforced for “vendor”; “setup.py”)");
    assert_eq!(shown[2], "Other tests in tests/ (enforced for “tests/”, except “tests/test_a.py”)");
    assert_eq!(shown[3], "Speed and/or style");
}

#[test]
fn only_the_patches_on_the_card_are_applied() {
    let members = r#""steps": [{"id": "1", "action": "Rename", "calls": [{"tool": "bash", "args": {"command": "./rename"},
        "rehearsed": [{"path": "a.rs", "patch": {"before": "00", "diff": "@@ -1 +1 @@\n-old\n+new\n"}}]}]}]"#;
    let mut desk = confined(members);
    assert_eq!(desk.card().steps[0].grants[0].content, ["a.rs\n@@ -1 +1 @@\n-old\n+new"]);
    let shown = Changed::of_patches(&desk.session.plan().unwrap().steps[0].calls[0].rehearsed);
    let mut other = shown.clone();
    other.files[0].patch.as_mut().unwrap().diff += "+more\n";
    for (changes, is_allowed) in [(None, false), (Some(other), false), (Some(shown), true)] {
        let mut call = command("./rename");
        call.context.changed = changes;
        assert_eq!(desk.session.begin_exact_call("1", &call, desk.now).unwrap().is_allowed(), is_allowed);
    }
    let call = desk.session.last_call().unwrap();
    desk.session
        .observe(Observation::Outcome { call, outcome: Outcome::Succeeded, output: String::new() }, desk.now)
        .unwrap();
    desk.play(
        r#"done 1 => allow recorded
           write_file {"path": "b.rs"} => deny no-grant
           amend It is needed => ask confirm-amendment
           approve => ok
           finish Done => allow recorded"#,
    );
    assert_eq!(desk.view().report.unwrap().done[0].evidence, "Observed: its exact calls succeeded");
    Desk::planning().play(&format!("propose {} => deny invalid-plan", members.replace('\n', " ")));
}

#[test]
fn without_a_sandbox_the_card_says_so_and_a_confined_approval_is_void() {
    let warns = |desk: &Desk| desk.card().warnings.iter().any(|note| note.kind == NoteKind::NotEnforced);
    let mut unconfined = Desk::granted(&format!("{FILES}, {COMMIT}"));
    assert!(warns(&unconfined));
    unconfined.play(
        r#"run cargo fmt => deny outside-limit
           bash {"command": "x"} @ {"changed": {"files": [{"path": "src/a"}]}} => deny malformed
           write_file {"path": "src/a"} => allow granted"#,
    );
    unconfined.change_host(&|host| host.confines_commands = true).play("phase => running");

    let mut desk = confined(&granting(COMMIT));
    assert!(!warns(&desk));
    let looked_at = Session::open(&desk.journal(), None, host(), Restart::Inspect, desk.now).unwrap();
    assert!(!warns(&Desk::of(looked_at)));
    desk.change_host(&|host| host.confines_commands = false).play("phase => proposed");
    assert!(warns(&desk));
}

#[test]
fn with_no_plan_the_person_confirms_the_files_and_not_each_command() {
    let mut environment = sandbox();
    environment.policy.review = Review::Off;
    let mut desk = Desk::start(environment, "Mend it", None);
    desk.play("rule => ok\nrun cargo test => allow read\nrun cargo fmt -> src/a.rs => ask confirm-change");
    assert_eq!(desk.view().waiting.unwrap().subject, "change “src/a.rs”");
}

#[test]
fn a_routine_keeps_what_each_command_may_change_and_reach() {
    let mut desk = confined(&granting(&format!("{FILES}, {PUSH}")));
    desk.play(
        "run cargo test => allow read
         run cargo fmt -> src/a.rs => allow granted
         run git push origin main -> .git/refs/remotes/origin/main => allow granted
         done 1 => allow recorded
         finish Done => allow recorded",
    );
    let routine = desk.session.routine_as("r".to_owned(), false, desk.now).unwrap();
    let calls = &routine.plan().unwrap().steps[0].calls;
    let bounds: Vec<_> =
        calls.iter().map(|call| (call.changes.clone().unwrap().join(" "), call.reaches.join(" "))).collect();
    let expected = [("src docs/*.md", ""), (".git/** src docs/*.md", "git.example")];
    assert_eq!(bounds, expected.map(|(changes, reaches)| (changes.to_owned(), reaches.to_owned())));
}

#[test]
fn bounds_that_cannot_hold_are_refused_with_their_place() {
    for (grant, expected) in [
        (r#"{"max_calls": 2}"#, "expected \"tool\""),
        (r#"{"changes": ["src"], "reaches": ["a.example"]}"#, "expected \"tool\""),
        (r#"{"changes": ["../x"]}"#, "must not contain `..`"),
        (r#"{"tool": "bash", "reaches": ["https://a.example/x"]}"#, "expected each of reaches to be a host"),
        (r#"{"tool": "bash", "reaches": ["*"]}"#, "expected each of reaches to be a host"),
        (r#"{"tool": "bash", "reaches": ["/"]}"#, "expected each of reaches to be a host"),
    ] {
        let problems = Plan::from_json(&format!(r#"{{"title": "T", {}}}"#, granting(grant))).unwrap_err();
        assert!(problems[0].place == "steps[0].allow[0]" && problems[0].message.contains(expected), "{problems:?}");
    }
}

#[test]
fn the_journal_lists_a_bounded_number_of_files_with_the_refused_ones_first() {
    let many: Vec<_> = (0..5_000).map(|number| format!("src/{number}.rs")).collect();
    let mut desk = confined(&granting(FILES));
    desk.play(&format!("run gen -> {} last.txt => deny outside-limit", many.join(" ")));
    assert!(desk.journal().concat().len() < 20_000);
    desk.play("restart worker => running\namend It is needed => ask confirm-amendment\napprove => ok");
    assert_eq!(desk.card().grants[0].text, "change “last.txt”");
}

#[test]
fn a_command_that_fails_and_changes_nothing_keeps_its_count() {
    confined(&granting(&format!("{COMMIT}, {PUSH}"))).play(
        r#"failing bash {"command": "git commit -m x"} => allow granted
           run git commit -m x -> .git/index => allow granted
           failing bash {"command": "git push origin main"} => allow granted
           run git push origin main => deny calls-used"#,
    );
}

#[test]
fn a_network_grant_does_not_keep_the_tests_from_running_without_it() {
    let reaching = |line: &str| {
        format!(r#"{{"tool": "bash", "args": {{"command": {{"equals": "{line}"}}}}, "reaches": ["../registry"]}}"#)
    };
    let mut desk = confined(&granting(&reaching("cargo update && cargo test")));
    desk.play("run cargo test --lib => allow read\nrun cargo update --breaking => deny outside-limit");
    let bounds = &desk.card().steps[0].grants[0].content;
    assert_eq!(bounds[1], "It may read and change anything in “../registry”, outside the workspace");
    let checked = format!(
        r#""steps": [{{"id": "1", "action": "Test", "check": {{"command": "tox"}}, "allow": [{}]}}]"#,
        reaching("tox")
    );
    confined(&checked).play("run tox => allow granted\nrun tox => allow read");
}

#[test]
fn an_amendment_for_gits_settings_is_for_that_command_alone() {
    confined(&granting(&format!("{FILES}, {COMMIT}"))).play(
        r#"run git commit -m x -> .git/index .git/config => deny outside-limit
           amend It sets an upstream => ask confirm-amendment
           approve => ok
           write_file {"path": ".git/config"} => deny outside-limit
           run git config core.fsmonitor x -> .git/config => deny outside-limit
           run git commit -m x -> .git/index .git/config => allow granted"#,
    );
}

#[test]
fn the_network_can_be_allowed_once_for_one_line() {
    let mut desk = confined(&granting(FILES));
    let fetch = Call { reaches: vec!["pypi.example".to_owned()], ..command("pip download six") };
    desk.session.agent(AgentCommand::Call(fetch), desk.now);
    desk.play("amend To fetch it => ask confirm-amendment\nallow => ok");
    assert!(permission(&mut desk, command("pip download ten")).reaches.is_empty());
    assert_eq!(permission(&mut desk, command("pip download six")).reaches, ["pypi.example"]);
    assert!(permission(&mut desk, command("pip download six")).reaches.is_empty());
}

#[test]
fn a_crash_leaves_only_a_command_that_reached_outside_in_doubt() {
    confined(&granting(&format!("{COMMIT}, {PUSH}"))).play(
        r#"begin bash {"command": "git commit -m x"} => allow granted
           begin bash {"command": "git push origin main"} => allow granted
           restart worker => running
           run git commit -m x -> .git/index => allow granted
           run git push origin main => deny calls-used"#,
    );
}

#[test]
fn a_commit_does_not_void_a_check_that_has_passed() {
    let mut desk = confined(&format!(
        r#""allow": [{FILES}, {COMMIT}], "steps": [{{"id": "1", "action": "Test", "check": {{"command": "tox"}}}}]"#
    ));
    desk.play("check 1 => allow granted\ndone 1 => allow recorded\nrun git commit -m x -> .git/index => allow granted");
    assert!(desk.session.voided_steps().is_empty());
    desk.play("run fmt -> src/a => allow granted");
    assert_eq!(desk.session.voided_steps(), ["1"]);
}

#[test]
fn only_a_push_that_sets_an_upstream_is_given_gits_settings() {
    assert_eq!(Grant::usual_changes("git push -u origin fix"), [".git/**", ".git/config"]);
    assert_eq!(Grant::usual_changes("git add -u && git push"), [".git/**"]);
    assert!(Grant::usual_changes("make -u push").is_empty());
}
