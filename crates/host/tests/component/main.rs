//! The built component, through its typed interface.
#![allow(clippy::indexing_slicing, clippy::panic, clippy::unwrap_used)]

mod changes;
mod limits;
mod standing;
mod toolkit;

use std::path::{Path, PathBuf};
use std::time::Duration;

use countersign_host::agent::RowUpdate;
use countersign_host::review::Phase;
use countersign_host::sessions::{Environment, Opening, Restart};
use countersign_host::types::{Call, Context, Decision, Outcome, Reason, Refusal, RowStatus, Verdict};
use countersign_host::{Countersign, Plan, Session, case_name};
use serde_json::{Value, json};

const COMPONENT: &[u8] = include_bytes!(env!("COUNTERSIGN_COMPONENT"));

fn cache() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("compiled")
}

fn load() -> Countersign {
    // One at a time, so that the first compiles and the rest find its result.
    static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = TURN.lock();
    Countersign::load(COMPONENT, Some(&cache())).unwrap()
}

fn plan(core: &mut Countersign, written: &Value) -> Plan {
    core.read_plan(written.to_string().as_bytes()).unwrap().unwrap()
}

fn environment(core: &mut Countersign, tools: &Value) -> Environment {
    Environment::with_tools(core.read_tools(tools.to_string().as_bytes()).unwrap().unwrap())
}

/// A session whose plan the person wrote, and approved.
fn approved(core: &mut Countersign, environment: &Environment, written: &Value) -> Session {
    let session = core.start(&Opening::of("Do it"), environment).unwrap().unwrap();
    let plan = plan(core, written);
    core.edit(session, plan).unwrap().unwrap();
    approve(core, session);
    session
}

fn approve(core: &mut Countersign, session: Session) {
    let revision = core.view(session).unwrap().card.unwrap().revision;
    core.approve(session, &revision, "Ada", &[]).unwrap().unwrap();
}

/// A model's call to one of the host's tools, which ends so if it is allowed.
fn make(core: &mut Countersign, session: Session, tool: &str, args: Value, outcome: Outcome) -> Reason {
    let call = core.read_call(tool, &args.to_string()).unwrap();
    let decision = core.call_tool(session, &call);
    if decision.verdict == Verdict::Allow {
        core.report_outcome(session, decision.id.unwrap(), outcome, "").unwrap().unwrap();
    }
    decision.reason
}

fn decided(decision: Decision) -> String {
    let (verdict, reason) = (case_name(decision.verdict), case_name(decision.reason));
    format!(r#"{{"verdict":"{verdict}","reason":"{reason}","message":{}}}"#, json!(decision.message))
}

fn settled(result: Result<(), Refusal>) -> String {
    let refused = |refusal: Refusal| {
        format!(r#"{{"reason":"{}","message":{}}}"#, case_name(refusal.reason), json!(refusal.message))
    };
    result.map_or_else(refused, |()| "ok".to_owned())
}

fn row(written: &Value) -> RowUpdate {
    let statuses = [RowStatus::Pending, RowStatus::Processed, RowStatus::Skipped, RowStatus::Failed];
    let status = statuses.into_iter().find(|status| written["status"] == case_name(status));
    RowUpdate { item: written["item"].as_str().unwrap().to_owned(), status, fields: Vec::new() }
}

/// Carries out one command of a recorded session, and words its result as the recording does.
fn carry_out(core: &mut Countersign, session: Session, cue: &Value) -> anyhow::Result<String> {
    let command = ["agent", "human", "observe"].iter().find_map(|side| cue.get(side)).unwrap();
    let (name, fields) = command.as_object().map_or((command.as_str().unwrap_or_default(), command), |tagged| {
        tagged.iter().next().map(|(name, fields)| (name.as_str(), fields)).unwrap()
    });
    let text = |key: &str| fields[key].as_str().unwrap();
    let number = |key: &str| fields[key].as_u64().unwrap();
    Ok(match name {
        "propose" => {
            let plan = plan(core, fields);
            decided(core.propose(session, plan))
        }
        "call" => decided(core.call_json(session, &fields.to_string())),
        "done" => decided(core.done(session, text("step"), text("note"))),
        "reopen" => decided(core.reopen(session, text("step"))),
        "amend" => decided(core.amend(session, fields["call"].as_u64(), text("reason"))),
        "finish" => decided(core.finish(session, text("summary"))),
        "fail" => decided(core.fail(session, text("reason"))),
        "note" => decided(core.note(session, text("name"), text("value"))),
        "update-rows" => {
            decided(core.update_rows(session, &fields.as_array().unwrap().iter().map(row).collect::<Vec<_>>()))
        }
        "run-now" => settled(core.run_now(session, text("by"))?),
        "stop-run" => settled(core.stop_run(session)?),
        "ask-for-changes" => settled(core.ask_for_changes(session, text("feedback"))?),
        "approve" => settled(core.approve(session, text("revision"), text("by"), &[])?),
        "edit" => {
            let plan = plan(core, &fields["plan"]);
            settled(core.edit(session, plan)?)
        }
        "allow" => settled(core.allow(session, number("question"), text("by"))?),
        "decline" => settled(core.decline(session, number("question"))?),
        "pause" => settled(core.pause(session)?),
        "resume" => settled(core.resume(session, text("by"))?),
        "retry" => settled(core.retry(session, text("by"))?),
        "outcome" => {
            let outcomes = [Outcome::Succeeded, Outcome::Failed, Outcome::NotRun, Outcome::Unknown];
            let outcome = outcomes.into_iter().find(|outcome| case_name(outcome) == text("outcome")).unwrap();
            settled(core.report_outcome(session, number("call"), outcome, text("output"))?)
        }
        "page" => settled(core.report_page(session, text("step"), text("url"), text("text"))?),
        other => panic!("a recorded session cannot use {other}"),
    })
}

#[test]
fn recorded_sessions_give_the_same_bytes_as_natively() {
    let folder = std::fs::read_dir("../../tests/recorded").unwrap();
    let scripts: Vec<PathBuf> =
        folder.map(|entry| entry.unwrap().path()).filter(|path| path.extension().unwrap() == "json").collect();
    assert!(scripts.len() >= 3);
    let core = &mut load();
    for path in scripts {
        let script: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        let text = |value: &Value| value.as_str().map(str::to_owned);
        let time = |cue: &Value| Duration::from_millis(cue["at"].as_u64().unwrap());
        let environment = Environment {
            workspace: text(&script["workspace"]),
            model: text(&script["model"]),
            ..environment(core, &script["tools"])
        };
        let opening = &script["opening"];
        let opening = Opening {
            id: text(&opening["id"]),
            page: text(&opening["page"]),
            ..Opening::of(text(&opening["request"]).unwrap())
        };
        core.set_clock(time(&script["commands"][0]));
        let session = core.start(&opening, &environment).unwrap().unwrap();
        let mut lines = Vec::new();
        for cue in script["commands"].as_array().unwrap() {
            core.set_clock(time(cue));
            lines.push(carry_out(core, session, cue).unwrap());
        }
        lines.extend(core.take_entries(session).unwrap());
        let expected = std::fs::read_to_string(path.with_extension("expected")).unwrap();
        lines.iter().zip(expected.lines()).for_each(|(found, expected)| assert_eq!(found, expected, "{path:?}"));
        assert_eq!(lines.join("\n") + "\n", expected, "{path:?}");
    }
}

#[test]
fn a_host_with_its_own_loop_gates_a_typed_call() {
    let core = &mut load();
    let environment = environment(core, &json!([{"name": "click", "effect": "write", "free": ["ref"]}]));
    let opening = Opening::of("Send it");
    let session = core.start(&opening, &environment).unwrap().unwrap();
    let grant = json!({"tool": "click", "context": {"control": {"equals": "Send"}}});
    let plan = plan(
        core,
        &json!({"title": "Send", "sites": ["mail.example"], "steps": [{"id": "1", "action": "Send", "allow": [grant]}]}),
    );
    let context = Context {
        url: Some("https://mail.example/".into()),
        control: Some("Send".into()),
        destructive: true,
        fields: vec![("To".into(), "bo@example.org".into())],
        ..Context::none()
    };
    let call = Call { tool: "click".into(), args: r#"{"ref": "e1"}"#.into(), context, row: None };

    assert_eq!(core.propose(session, plan).verdict, Verdict::Allow);
    assert_eq!(core.call_tool(session, &call).reason, Reason::NotApproved);
    let card = core.view(session).unwrap().card.unwrap();
    assert_eq!(card.revision, core.revision(plan).unwrap());
    core.approve(session, &card.revision, "Ada", &[]).unwrap().unwrap();

    let twice = Call { args: r#"{"ref": "e1", "ref": "e2"}"#.into(), ..call.clone() };
    assert_eq!(core.call_tool(session, &twice).reason, Reason::Malformed);
    assert_eq!(core.call_tool(session, &call).verdict, Verdict::Ask);
    let waiting = core.view(session).unwrap().waiting.unwrap();
    assert_eq!(waiting.values, ["To: bo@example.org"]);
    core.allow(session, waiting.question, "Ada").unwrap().unwrap();
    assert_eq!(core.call_tool(session, &call).reason, Reason::Confirmed);
    assert_eq!(core.call_tool(session, &call).reason, Reason::CallsUsed);

    let (entries, head) = (core.take_entries(session).unwrap(), core.head(session).unwrap());
    let reopened = core.open(&entries, Some(&head), &environment, Restart::Process).unwrap().unwrap();
    let view = core.view(reopened).unwrap();
    assert_eq!((view.phase, view.report.unwrap().unknown.len()), (Phase::Paused, 1));
    let cut_short = core.open(&entries[..entries.len() - 1], Some(&head), &environment, Restart::Process).unwrap();
    assert!(cut_short.unwrap_err().contains("the end is missing"));
}

#[test]
fn the_component_imports_only_the_clock_and_randomness() {
    let engine = wasmtime::Engine::default();
    let component = wasmtime::component::Component::new(&engine, COMPONENT).unwrap();
    let kind = component.component_type();
    // The package's own imports hold only types.
    let imports: Vec<_> =
        kind.imports(&engine).map(|(name, _)| name).filter(|name| !name.starts_with("countersign:")).collect();
    assert_eq!(imports, ["wasi:clocks/wall-clock@0.2.0", "wasi:random/random@0.2.0"]);
}
