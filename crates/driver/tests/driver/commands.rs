//! A coding agent whose commands run in a sandbox.

use countersign_core::observed::{Changed, ChangedFile, Patch};
use countersign_core::{Call, Catalogue, Opening, Outcome, Phase, Session};
use countersign_driver::{Answer, Start};
use serde_json::{Value, json};

use crate::{Bench, calls, says};

impl Bench {
    pub(crate) fn run_command(&mut self, call: Call) -> Answer {
        let line = call.args["command"].as_str().unwrap().to_owned();
        self.ran.push(call);
        let file = |path: &str| ChangedFile {
            path: path.to_owned(),
            patch: (!path.ends_with(".png")).then(|| Patch { before: None, diff: "@@ -0,0 +1 @@\n+new\n".to_owned() }),
            ..ChangedFile::default()
        };
        let files = self.changes.iter().find(|(known, _)| *known == line).map(|(_, files)| files.split(' ').map(file));
        let changed =
            files.map(|files| Changed { id: "held".to_owned(), files: files.collect(), ..Changed::default() });
        Answer::Command { outcome: Outcome::Succeeded, output: self.page_text.clone(), changed }
    }

    /// Each command that ran, and `apply` for each set of changes that reached the workspace.
    fn commands(&self) -> Vec<&str> {
        let shown = self.ran.iter().filter_map(|call| match call.context.changed {
            Some(_) => Some("apply"),
            None => call.args.get("command")?.as_str(),
        });
        shown.collect()
    }
}

fn workspace(is_confined: bool, changes: &[(&'static str, &'static str)]) -> Bench {
    let mut bench = Bench::new(|_, environment| {
        environment.tools = Catalogue::from_json(include_str!("../../../cli/src/tools/catalogue.json")).unwrap();
        (environment.workspace, environment.confines_commands) = (Some("/project".to_owned()), is_confined);
    });
    bench.changes = changes.to_vec();
    bench
}

fn draft(files: Value, steps: Value) -> Value {
    says(json!({"kind": "act", "title": "Mend it", "files": files, "steps": steps}))
}

fn look(line: &str) -> Value {
    says(json!({"kind": "look", "calls": [{"tool": "shell", "args": {"command": line}}]}))
}

fn shell(line: &str) -> Value {
    calls(&[("shell", json!({"command": line}))])
}

fn ending() -> Value {
    calls(&[("step_done", json!({"step": "1"})), ("finish", json!({"summary": "Done"}))])
}

#[test]
fn a_drafts_commands_get_the_narrowest_grant_with_the_count_that_was_asked_for() {
    let uses = json!([
        {"tool": "shell", "target": "CI=1 sh test.sh", "times": 3},
        {"tool": "shell", "target": "git status", "times": 1},
        {"tool": "shell", "target": "git commit", "times": 2},
        {"tool": "shell", "target": "git push origin main", "times": 1, "reaches": ["git@git.example:a/b.git"]},
        {"tool": "write_file", "target": "src", "times": 4},
    ]);
    let lines = |is_confined| {
        let card = workspace(is_confined, &[])
            .play([draft(json!([]), json!([{"action": "Ship", "uses": uses}]))])
            .card
            .unwrap();
        assert_eq!(card.grants[0].text, "write file “src”, up to 4 times");
        let line = |grant: &countersign_core::review::GrantLine| {
            [vec![grant.text.clone()], grant.content.clone()].concat().join(". ")
        };
        card.steps[0].grants.iter().map(line).collect::<Vec<_>>()
    };
    assert_eq!(
        lines(true),
        [
            "run “git commit …”, up to 2 times. Any arguments may follow these words. It may change git's history and index",
            "run “git push origin main”, once. It may change git's history and index. It reaches outside the sandbox, to “git.example”",
        ]
    );
    assert_eq!(lines(false)[..2], ["run “CI=1 sh test.sh”, up to 3 times", "run “git commit”, up to 2 times"]);
}

#[test]
fn a_fresh_conversation_has_the_approach_the_findings_and_the_whole_instructions() {
    let mut bench = workspace(true, &[]);
    let instructions = format!("{}Always use tabs.", "Be brief. ".repeat(3_000));
    bench.driver.set_instructions(vec![("AGENTS.md".to_owned(), instructions.clone())]);
    let plan = json!({"kind": "act", "title": "Mend it", "approach": "Round last.", "findings": ["src/sum.py rounds early"],
        "files": ["src"], "out_of_scope": ["docs/"], "steps": [{"action": "Mend"}]});
    let card = bench.play([says(plan)]).card.unwrap();
    assert_eq!(card.context, "## Approach\n\nRound last.\n\n## Findings\n\n- src/sum.py rounds early");
    assert!(bench.sent()[0].contains(&instructions));
    bench.driver.set_start(Start::Fresh);
    bench.approve();
    bench.play([ending()]);
    for expected in [&instructions, "Round last.", "src/sum.py rounds early", "docs/ (enforced"] {
        assert!(bench.sent()[..2].concat().contains(expected));
    }
}

#[test]
fn a_rehearsed_diff_is_on_the_card_and_is_applied_with_no_model() {
    let mut bench = workspace(true, &[("./rename", "a.rs b.rs"), ("./draw", "a.png")]);
    let applying =
        |line: &str| draft(json!([]), json!([{"action": "Rename", "apply": line, "check": {"command": "./test"}}]));
    let view =
        bench.play([look("./rename"), look("./draw"), applying("./other"), applying("./draw"), applying("./ren")]);
    let told = bench.sent().join("\n");
    for expected in
        ["are dropped: \"a.rs\", \"b.rs\"", "+new", "a command line that you ran", "cannot be shown as a diff"]
    {
        assert!(told.contains(expected), "{expected}");
    }
    assert_eq!(view.card.unwrap().steps[0].grants[0].content[1], "b.rs\n@@ -0,0 +1 @@\n+new");
    bench.approve();
    assert_eq!(bench.play([]).phase, Phase::Completed);
    assert_eq!(bench.commands(), ["./rename", "./draw", "apply", "./test"]);
}

#[test]
fn refused_changes_are_applied_after_an_amendment_without_a_second_run() {
    let mut bench = workspace(true, &[("fmt", "src/a.rs"), ("gen", "src/a.rs b.rs")]);
    bench.page_text = "API_TOKEN=abc123".to_owned();
    bench.play([draft(json!(["src"]), json!([{"action": "Mend"}]))]);
    bench.approve();
    let view = bench.play([shell("fmt"), shell("gen"), calls(&[("request_amendment", json!({"reason": "Needed"}))])]);
    assert_eq!(view.waiting.unwrap().subject, "change “src/a.rs”, “b.rs”");
    let told = bench.sent().join("\n");
    assert!(told.contains("It changed \"src/a.rs\".") && told.contains("no grant covers \"b.rs\""), "{told}");
    assert!(told.contains("API_TOKEN=[masked]") && !told.contains("abc123"));
    bench.approve();
    assert_eq!(bench.play([ending()]).report.unwrap().changes.len(), 2);
    assert_eq!(bench.commands(), ["fmt", "apply", "gen", "apply"]);
    assert!(bench.sent().last().unwrap().contains("\"b.rs\". Do not run it again.\n\nProgress:"));
}

#[test]
fn the_model_can_ask_for_the_network_for_one_line() {
    let mut bench = workspace(true, &[]);
    bench.play([draft(json!(["src"]), json!([{"action": "Mend"}]))]);
    bench.approve();
    let asked = json!({"reason": "To fetch it", "command": "cargo fetch", "reaches": ["https://crates.example/index"]});
    let view = bench.play([calls(&[("request_amendment", asked)])]);
    assert_eq!(view.waiting.unwrap().values, ["It reaches outside the sandbox, to “crates.example”"]);
    assert_eq!(bench.commands(), [] as [&str; 0]);
    bench.approve();
    bench.play([shell("cargo fetch"), ending()]);
    assert_eq!(bench.commands(), ["cargo fetch"]);
}

#[test]
fn a_checks_changes_are_dropped() {
    let mut bench = workspace(true, &[("./test", "src/a.rs")]);
    bench.play([draft(json!(["src"]), json!([{"action": "Test", "check": {"command": "./test"}}]))]);
    bench.approve();
    assert_eq!(bench.play([ending()]).phase, Phase::Completed);
    assert_eq!(bench.commands(), ["./test"]);
}

#[test]
fn the_executors_words_are_passed_on_without_its_reasoning() {
    let mut bench = workspace(true, &[]);
    bench.play([draft(json!(["src"]), json!([{"action": "Mend"}]))]);
    assert_eq!(bench.driver.take_words(), "");
    bench.approve();
    let mut reply = ending();
    reply["content"] = "<think>Hm.</think>It is mended.".into();
    bench.play([reply]);
    assert_eq!(bench.driver.take_words(), "It is mended.\n");
}

#[test]
fn work_on_files_gets_a_ledger_only_when_the_planner_asks_for_one() {
    for (items, has_ledger) in [(json!(1), false), (json!("all"), true)] {
        let mut bench = workspace(true, &[]);
        let opening = Opening { request: "Update toml and check that all tests pass".into(), ..Opening::default() };
        bench.session = Session::start(opening, bench.session.environment().clone(), bench.now);
        let plan =
            json!({"kind": "act", "items": items, "title": "Update", "files": ["Cargo.toml"], "steps": ["Update"]});
        assert_eq!(!bench.play([says(plan)]).card.unwrap().memory.is_empty(), has_ledger);
    }
}
