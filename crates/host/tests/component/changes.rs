//! Actions on a page that are judged by what they send, and the table of changes.

use countersign_host::actions::{Acted, ActionOutcome, ObservedCall, Ruling, ToolKind};
use countersign_host::driving::{Action, Settings};
use countersign_host::review::{Phase, WaitingKind};
use countersign_host::sessions::{Environment, Opening};
use countersign_host::tables::RowEdit;
use countersign_host::tooling::Progress;
use countersign_host::types::{Call, Context, Outcome, Reason, RowStatus, Verdict};
use countersign_host::{Countersign, Session};
use serde_json::{Value, json};

use super::{approved, environment, load, plan};

const PAGE: &str = "https://shop.example/products";

fn browser(core: &mut Countersign) -> Environment {
    environment(core, &tools())
}

fn tools() -> Value {
    json!([{"name": "click", "effect": "write", "free": ["ref"], "kind": "press"}])
}

fn declare_kinds(core: &mut Countersign, session: Session) {
    let kinds = core.read_kinds(tools().to_string().as_bytes()).unwrap().unwrap();
    core.declare_kinds(session, &kinds).unwrap().unwrap();
}

fn mugs(price: &Value) -> Value {
    let grant = |name: &str| {
        json!({
            "tool": "click", "max_calls": 1, "row": name, "enters": {"Price": price}, "from": {"Price": "9.50"},
            "context": {"control": {"equals": "Save"}, "record": {"named": name}},
        })
    };
    json!({
        "title": "Prices", "sites": ["shop.example"], "memory": {"ledger": {"action": "set the price"}},
        "steps": [{"id": "1", "action": "Set the prices", "allow": [grant("Blue mug"), grant("Red mug")]}],
    })
}

fn saving(record: &str, price: &str) -> Value {
    json!({
        "url": PAGE, "control": "Save", "role": "button", "record": [{"names": [record]}],
        "inputs": [{"label": "Price", "value": price, "edited": true, "given": "9.50"}],
        "signs": {"element": "button", "request": {"method": "POST", "url": PAGE}, "form": {}},
    })
}

fn click(core: &mut Countersign, session: Session, context: &Value) -> Ruling {
    let call = ObservedCall { tool: "click".into(), args: "{}".into(), context: context.to_string(), row: None };
    core.call_observed(session, &call)
}

fn acted(traffic: &Value) -> Acted {
    Acted { outcome: ActionOutcome::Succeeded, output: String::new(), traffic: Some(traffic.to_string()) }
}

fn answered(status: u16) -> Acted {
    acted(&json!({"sent": [{"method": "POST", "url": PAGE, "change": true, "ended": "answered", "status": status}]}))
}

#[test]
fn a_look_takes_a_declared_kind_and_signs_and_may_not_send() {
    let core = &mut load();
    let environment = browser(core);
    let session = approved(core, &environment, &mugs(&json!({"equals": "12.50"})));
    let menu = json!({"url": PAGE, "control": "More", "signs": {"element": "button", "opens": true}});
    assert_eq!(click(core, session, &menu).decision.verdict, Verdict::Deny);
    assert!(core.declare_kinds(session, &[("tap".into(), ToolKind::Press)]).unwrap().is_err());
    declare_kinds(core, session);
    core.set_environment(session, &environment).unwrap().unwrap();

    let context = Context { url: Some(PAGE.into()), control: Some("More".into()), ..Context::none() };
    let without_signs = Call { tool: "click".into(), args: "{}".into(), context, row: None };
    assert_eq!(core.call_tool(session, &without_signs).verdict, Verdict::Deny);
    let look = click(core, session, &menu);
    assert_eq!((look.reason.as_str(), look.decision.reason, look.may_send), ("look", Reason::Other, false));

    assert_eq!(["GET", "POST"].map(|method| core.is_change(session, method, PAGE, None).unwrap()), [false, true]);

    let call = look.decision.id.unwrap();
    let unreadable = core.report_action(session, call, &acted(&json!({"held": 1}))).unwrap();
    assert_eq!(unreadable.unwrap_err().reason, Reason::Malformed);
    let held = acted(&json!({"held": [{"method": "POST", "url": PAGE, "by_this_call": true}]}));
    let judged = core.report_action(session, call, &held).unwrap().unwrap();
    assert_eq!((judged.outcome, judged.message.is_some()), (ActionOutcome::Held, true));
    assert_eq!(core.view(session).unwrap().activity.last().unwrap().outcome, Some(Outcome::NotRun));
    assert_eq!(click(core, session, &json!([])).reason, "malformed");
}

#[test]
fn an_edited_table_is_what_is_enforced_and_reported() {
    let core = &mut load();
    let environment = browser(core);
    let session = core.start(&Opening::of("Do it"), &environment).unwrap().unwrap();
    declare_kinds(core, session);
    let plan = plan(core, &mugs(&json!({"equals": "12.50"})));
    core.edit(session, plan).unwrap().unwrap();
    let of_plan = core.table_card(plan, &environment.tools).unwrap().unwrap();
    assert_eq!((of_plan.changes.len(), of_plan.card.steps[0].grants.len()), (2, 0));
    let whole = core.view(session).unwrap().card.unwrap();
    assert_eq!(whole.steps[0].grants.len(), 2);

    let rows = core.table_view(session).unwrap().changes;
    let edits = [
        RowEdit { id: rows[0].id.clone(), keep: true, values: vec![(rows[0].cells[0].id.clone(), "13".into())] },
        RowEdit { id: rows[1].id.clone(), keep: false, values: Vec::new() },
    ];
    core.approve_edited(session, &whole.revision, "Ada", &[], &edits).unwrap().unwrap();
    assert_eq!(click(core, session, &saving("Red mug", "13")).reason, "other-record");
    assert_eq!(click(core, session, &saving("Blue mug", "12.50")).decision.verdict, Verdict::Deny);

    let opened_a_dialog = (acted(&json!({"opened": true})), ActionOutcome::NothingSent, Outcome::Succeeded);
    for (acted, judged, listed) in [opened_a_dialog, (answered(500), ActionOutcome::Failed, Outcome::Failed)] {
        let ruling = click(core, session, &saving("Blue mug", "13"));
        assert!(ruling.may_send, "{ruling:?}");
        assert_eq!(core.report_action(session, ruling.decision.id.unwrap(), &acted).unwrap().unwrap().outcome, judged);
        assert_eq!(core.view(session).unwrap().activity.last().unwrap().outcome, Some(listed));
    }
    let rows = core.table_view(session).unwrap().changes;
    assert_eq!((rows.len(), rows[0].status), (1, Some(RowStatus::Failed)));
    let csv = core.table_csv(&rows).unwrap();
    assert!(csv.contains(&format!(r#""Price","9.50","13","","failed","POST {PAGE}""#)), "{csv}");
}

#[test]
fn a_question_of_values_is_confirmed_with_edits_or_as_it_stands() {
    let core = &mut load();
    let environment = browser(core);
    for typed in [Some("11"), None] {
        let session = approved(core, &environment, &mugs(&json!("ask")));
        let toolkit = core.create_toolkit(None).unwrap();
        let rows = ["Blue mug", "Red mug"].map(|row| json!({"row": row, "values": {"Price": "10"}}));
        let progress = core.carry_out(toolkit, session, "propose_values", &json!({"rows": rows}).to_string()).unwrap();
        assert!(matches!(progress, Progress::AskPerson), "{progress:?}");
        let shown = core.table_view(session).unwrap();
        let waiting = shown.view.waiting.unwrap();
        assert_eq!((waiting.kind, waiting.values.len(), shown.values.len()), (WaitingKind::Call, 2, 2));
        let edit = |value: &str| RowEdit {
            id: shown.values[0].id.clone(),
            keep: true,
            values: vec![("Price".into(), value.into())],
        };
        let confirmed = match typed {
            Some(value) => core.confirm_values(session, waiting.question, "Ada", &[edit(value)]),
            None => core.allow(session, waiting.question, "Ada"),
        };
        confirmed.unwrap().unwrap();
        assert_eq!(click(core, session, &saving("Blue mug", typed.unwrap_or("10"))).reason, "granted");
    }
}

#[test]
fn the_driver_names_the_record_and_takes_the_traffic() {
    let core = &mut load();
    let environment = browser(core);
    let element = json!({"role": "button", "name": "Save", "record": ["Blue mug"]});
    let steps = [
        json!({"id": "1", "action": "Save", "calls": [{"tool": "click", "element": element, "enters": {"Price": "12"}}]}),
    ];
    let session = approved(core, &environment, &json!({"title": "Save", "sites": ["shop.example"], "steps": steps}));
    declare_kinds(core, session);
    let settings = Settings {
        model: None,
        planner: None,
        reviewer: None,
        zone: "UTC".into(),
        compact: false,
        first_looks: Vec::new(),
        brief: None,
        window: None,
    };
    let driver = core.create_driver(&settings, session, None).unwrap().unwrap();

    assert!(matches!(core.next_action(driver, session).unwrap(), Action::Observe(_)));
    assert_eq!(core.element_records(driver).unwrap(), ["Blue mug"]);
    assert!(!core.may_send(driver).unwrap());
    core.answer_observed(driver, session, "{}", &saving("Blue mug", "12").to_string()).unwrap();
    assert!(matches!(core.next_action(driver, session).unwrap(), Action::RunTool(_)));
    assert!(core.may_send(driver).unwrap());
    assert!(core.answer_acted(driver, session, &acted(&json!("sent"))).unwrap().is_err());
    core.answer_acted(driver, session, &answered(200)).unwrap().unwrap();
    assert!(matches!(core.next_action(driver, session).unwrap(), Action::Finished));
    let shown = core.table_view(session).unwrap();
    assert_eq!((shown.view.phase, shown.changes[0].status), (Phase::Completed, Some(RowStatus::Processed)));
}
