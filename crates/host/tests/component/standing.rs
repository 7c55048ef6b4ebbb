//! Memory, schedules and routines, through the typed interface.

use std::time::Duration;

use countersign_host::agent::RowUpdate;
use countersign_host::review::{Phase, RunOutcome};
use countersign_host::sessions::{Environment, Opening};
use countersign_host::types::{Fact, Mode, Outcome, Reason, RowStatus};
use serde_json::json;

use super::{approve, approved, environment, load, make, plan};

/// 2027-01-15T08:00:00Z.
const START: Duration = Duration::from_secs(1_800_000_000);

#[test]
fn a_schedule_runs_with_its_memory_and_becomes_a_routine() {
    let core = &mut load();
    core.set_clock(START);
    let tools = json!([{"name": "post", "effect": "write", "parameters": {"properties": {"to": {}}}}]);
    let environment = Environment { model: Some("doer".into()), ..environment(core, &tools) };
    let written = json!({
        "title": "Post", "memory": {"ledger": {"action": "post", "expected": 2, "steps": ["1"]}},
        "steps": [{"id": "1", "action": "Post", "allow": [{"tool": "post", "args": {"to": "any"}}]}],
        "schedule": {"kind": "calendar", "cron": "0 9 * * *", "zone": "UTC", "watch_for": "a reply"},
    });
    let session = approved(core, &environment, &written);
    let due = START + Duration::from_secs(3_600);
    assert_eq!(core.next_due(session).unwrap(), i64::try_from(due.as_millis()).ok());
    assert!(!core.start_due_run(session).unwrap() && !core.needs_person(session).unwrap());
    assert_eq!(core.approved_model(session).unwrap().as_deref(), Some("doer"));

    core.set_clock(due);
    assert!(core.start_due_run(session).unwrap());
    let named = json!({"to": "a", "ledger_row": "=a"});
    let reasons =
        [json!({"to": "a"}), named.clone(), named].map(|args| make(core, session, "post", args, Outcome::Succeeded));
    assert_eq!(reasons, [Reason::RowNeeded, Reason::Granted, Reason::RowActed]);
    assert_eq!(core.note(session, "all", &"a ".repeat(50_000)).reason, Reason::MemoryFull);
    let row = |item: &str, status| RowUpdate {
        item: item.into(),
        status: Some(status),
        fields: vec![Fact { name: "city".into(), value: "Évora".into() }],
    };
    let decisions = [
        core.note(session, "count", "1"),
        core.update_rows(session, &[row("=a", RowStatus::Processed), row("b", RowStatus::Skipped)]),
        core.condition_met(session),
        core.suspend(session),
        core.done(session, "1", ""),
        core.finish(session, "One of two"),
    ];
    let recorded = Reason::Recorded;
    assert_eq!(
        decisions.map(|decision| decision.reason),
        [recorded, recorded, recorded, Reason::NoGrant, recorded, recorded]
    );

    let view = core.view(session).unwrap();
    let (ledger, last) = (view.ledger.unwrap(), &view.schedule.unwrap().results[0]);
    assert_eq!((view.phase, view.report.unwrap().partial), (Phase::Scheduled, true));
    assert_eq!((last.outcome, last.condition_met, last.manual), (RunOutcome::Partial, true, false));
    assert_eq!((ledger.resolved, ledger.rows[0].calls, view.scratchpad[0].value.as_str()), (2, 1, "1"));
    assert_eq!(core.rows(session, 1, u32::MAX).unwrap()[0].status, RowStatus::Skipped);
    assert!(core.ledger_csv(session).unwrap().unwrap().contains("\"'=a\",\"processed\",\"1\",\"Évora\""));

    assert!(core.is_repeatable(session).unwrap());
    let routine = core.save_routine(session, true).unwrap().unwrap();
    approve(core, routine);
    let other = json!({"to": "c", "ledger_row": "c"});
    assert_eq!(make(core, routine, "post", other.clone(), Outcome::Succeeded), Reason::OutsideLimit);
    core.hand_over(routine, "1").unwrap().unwrap();
    assert_eq!(make(core, routine, "post", other, Outcome::Succeeded), Reason::Granted);
    core.interrupt(routine, "The disk is full.").unwrap().unwrap();
    assert!(core.needs_person(routine).unwrap());

    core.run_now(session, "Ada").unwrap().unwrap();
    core.stop_run(session).unwrap().unwrap();
    let last = &core.view(session).unwrap().schedule.unwrap().results[0];
    assert_eq!((last.outcome, last.manual, core.runs_started(session).unwrap()), (RunOutcome::Stopped, true, 2));

    let asking = core.start(&Opening { mode: Mode::Ask, ..Opening::of("Why?") }, &environment).unwrap().unwrap();
    let plan = plan(core, &written);
    assert_eq!(core.propose(asking, plan).reason, Reason::WrongPhase);
}
