//! Grants that name records and values, and rows that end as the server answered.

use countersign_core::RowStatus::{Failed, Pending, Processed, Skipped, Unknown};
use countersign_core::plan::Plan;
use countersign_core::review::{Phrasebook, diff};
use countersign_core::{Phase, Session};
use serde_json::{Value, json};

use crate::desk::{Desk, call};
use crate::shop::{PAGE, answered, browser, button, cut, edited, form, held, press_row, price_row, priced, with};

const SENT: &str = "granted sends succeeded";

#[test]
fn only_the_named_record_with_the_named_values_is_sent() {
    let mut desk = Desk::shop(&[price_row("Blue mug")]);
    let two_edits = json!([edited("Price", "9", "12.50"), edited("Stock", "4", "0")]);
    let from_address = json!([{"label": "Price", "value": "12.50", "edited": true}]);
    for (context, expected) in [
        (priced("Blue mug XL", "12.50"), "other-record"),
        (with(priced("Blue mug", "12.50"), json!({"record": []})), "other-record"),
        (priced("Blue mug", "1.25"), "outside-limit"),
        (form("Blue mug", json!([{"label": "Price", "value": "9"}])), "outside-limit"),
        (form("Blue mug", json!([])), "missing-value"),
        (form("Blue mug", two_edits), "unnamed-field"),
        (form("Blue mug", from_address), "outside-limit"),
        (with(priced("Blue mug", "12.50"), json!({"control": "Save as new"})), "outside-limit"),
        (priced("blue  MUG", "12.50"), SENT),
        (priced("Blue mug", "12.50"), "calls-used"),
    ] {
        assert_eq!(desk.click(&context, answered(200)), expected, "{context}");
    }
}

#[test]
fn fields_hold_as_people_write_them() {
    let tick = |value: &str| with(edited("Public", "", value), json!({"kind": "tick"}));
    let choice = with(edited("Shipping", "Post", "Express"), json!({"kind": "choice"}));
    for (enters, inputs, holds) in [
        (json!({"Public": {"equals": true}}), json!([tick("checked")]), true),
        (json!({"Public": {"equals": "checked"}}), json!([tick("unchecked")]), false),
        (json!({"Shipping": {"equals": "Express"}}), json!([choice]), true),
        (json!({"Express": {"equals": "checked"}}), json!([choice]), true),
        (json!({"Price": {"max": 20}}), json!([edited("Price *", "", "12.5")]), true),
        (json!({"Price": {"max": 20}}), json!([edited("Price", "", "21")]), false),
        // A site that stops reading at the `e` would take these for 1999 and 1500.
        (json!({"Price": {"max": 20}}), json!([edited("Price", "", "1999e-2")]), false),
        (json!({"Price": {"equals": 15}}), json!([edited("Price", "", "1500e-2")]), false),
        (json!({"Price": {"equals": 15}}), json!([edited("Price", "", " 15.00")]), true),
        (json!({"Price": {"max": 20}}), json!([edited("Price", "", "1"), edited("Price", "", "21")]), false),
        (json!({"Note": {"equals": "a\nb"}}), json!([edited("Note", "", "a\r\nb ")]), true),
        (json!({"Note": {"equals": "a", "optional": true}}), json!([{"label": "Note", "value": ""}]), true),
    ] {
        let mut desk = Desk::shop(&[with(press_row("Save", "Mug"), json!({"enters": enters}))]);
        assert_eq!(desk.click(&form("Mug", inputs.clone()), answered(200)) == SENT, holds, "{enters} {inputs}");
    }
}

#[test]
fn without_enters_the_person_confirms_what_the_page_shows() {
    let mut desk = Desk::shop(&[json!({"tool": "click", "max_calls": 5, "context": {"control": {"named": "Save"}}})]);
    desk.play(&format!("click {{}} @ {} # Blue mug => ask confirm-fields", priced("Red mug", "1")));
    let waiting = desk.view().waiting.unwrap();
    assert_eq!(waiting.subject, "click “Save” for “Red mug” on shop.example");
    assert_eq!(waiting.values, ["Price: “1”, from “9”", "Name: Red mug"]);
}

#[test]
fn a_bulk_action_spends_a_row_for_each_record() {
    let mut desk = Desk::shop(&["Ada", "Bo", "Cy"].map(|name| press_row("Archive", name)));
    assert_eq!(desk.click(&button("Archive", &["Ada", "Di"]), answered(200)), "other-record");
    assert_eq!(desk.click(&button("Archive", &["Ada", "Ada"]), answered(200)), "other-record");
    assert_eq!(desk.click(&button("Archive", &["Ada", "Cy"]), answered(200)), SENT);
    assert_eq!(desk.statuses(), [Processed, Pending, Processed]);
    assert_eq!(desk.click(&button("Archive", &["Bo", "Cy"]), answered(200)), "calls-used");
}

#[test]
fn the_host_names_the_row_so_no_item_is_acted_on_twice() {
    let grant = json!({"tool": "click", "max_calls": 5, "context": {"control": {"starts_with": "Send"}}});
    let mut desk = Desk::shop(&[grant]);
    desk.play(&format!("click {{}} @ {} # ada => allow granted", button("Send", &["Ada"])));
    desk.play(&format!("click {{}} @ {} # Ms Lovelace => deny row-acted", button("Send now", &["Ada"])));
    assert_eq!(desk.click(&button("Send", &["Bo"]), answered(200)), SENT);
    assert_eq!(desk.session.rows().map(|row| row.item.as_str()).collect::<Vec<_>>(), ["Ada", "Bo"]);
}

#[test]
fn each_row_ends_as_the_server_answered_and_the_others_go_on() {
    let login = json!({"sent": [{"method": "POST", "url": PAGE, "change": true, "ended": "answered", "status": 200,
                                 "redirected_to": "https://shop.example/login/?next=/"}]});
    let reply = json!({"sent": [{"method": "POST", "url": PAGE, "change": true, "ended": "answered", "status": 200,
                                 "reply": r#"{"errors": [{"message": "Locked"}]}"#}]});
    let endings = [
        (answered(200), Processed, "Accepted (HTTP 200)"),
        (answered(500), Failed, "The server failed (HTTP 500)"),
        (answered(403), Failed, "The server rejected it (HTTP 403)"),
        (answered(404), Failed, "The record is gone (HTTP 404)"),
        (with(answered(200), json!({"complaints": ["Too low."]})), Failed, "The server rejected it: Too low."),
        (reply, Failed, "The server rejected it: Locked"),
        (login, Failed, "Your login has expired. Log in again"),
        (cut(), Unknown, "No answer came, so it may or may not have been made. Check the record"),
        (answered(200), Processed, "Accepted (HTTP 200)"),
    ];
    let names: Vec<_> = (0..endings.len()).map(|at| format!("Mug {at}")).collect();
    let mut desk = Desk::shop(&names.iter().map(|name| price_row(name)).collect::<Vec<_>>());
    for (name, (traffic, ..)) in names.iter().zip(&endings) {
        assert!(desk.click(&priced(name, "12.50"), traffic.clone()).starts_with("granted sends"), "{name}");
        assert_eq!(desk.click(&priced(name, "12.50"), answered(200)), "calls-used");
    }
    desk.play(r#"rows [{"item": "Mug 1", "status": "processed"}] => allow recorded"#);
    desk.play("done 1 => allow recorded\nfinish all done => allow recorded\nrestart process => completed");
    for (row, (_, status, answer)) in desk.table().iter().zip(&endings) {
        assert_eq!(
            (row.status, row.answer.as_str(), &row.sent[..]),
            (Some(*status), *answer, &[format!("POST {PAGE}")][..])
        );
    }
    assert_eq!(desk.session.rows().map(|row| row.status).collect::<Vec<_>>(), desk.statuses());
    let report = desk.view().report.unwrap();
    assert_eq!([report.changes.len(), report.failures.len(), report.unknown.len(), report.done.len()], [2, 6, 1, 0]);
    assert!(report.partial && desk.session.is_partial());
}

#[test]
fn a_value_that_changed_since_planning_leaves_its_row_alone() {
    let mut desk = Desk::shop(&[price_row("Blue mug"), price_row("Red mug")]);
    assert_eq!(desk.click(&form("Blue mug", json!([edited("Price", "11", "12.50")])), answered(200)), "value-changed");
    desk.play("amend please => deny not-amendable\ndone 1 => deny unfinished");
    desk.play(r#"rows [{"item": "Red mug", "status": "processed"}] => deny malformed"#);
    assert_eq!(desk.click(&form("Red mug", json!([edited("Price", "9.00", "12.50")])), answered(200)), SENT);
    assert_eq!(desk.statuses(), [Skipped, Processed]);
    assert_eq!(desk.table()[0].answer, "Left alone: Price has changed to “11” since the plan was made");
}

#[test]
fn a_run_whose_changes_all_failed_has_failed_and_can_be_retried() {
    let mut desk = Desk::shop(&[price_row("Blue mug"), price_row("Red mug")]);
    desk.click(&priced("Blue mug", "12.50"), answered(401));
    desk.play(r#"rows [{"item": "Red mug", "status": "failed", "reason": "Logged out"}] => allow recorded"#);
    desk.play("done 1 => allow recorded\nfinish done => allow recorded\nphase => failed");
    assert_eq!(desk.table()[1].answer, "The agent says: Logged out");
    desk.play("retry");
    assert_eq!(desk.statuses(), [Pending, Pending]);
    assert_eq!(desk.click(&priced("Blue mug", "12.50"), answered(200)), SENT);
}

#[test]
fn more_going_with_a_delete_than_the_card_listed_is_put_to_the_person() {
    let mut desk =
        Desk::shop(&["Mug", "Jug"].map(|name| with(press_row("Delete", name), json!({"also": ["Order: 1"]}))));
    let delete = |name: &str, also: Value| with(button("Delete", &[name]), json!({"also": also}));
    assert_eq!(desk.click(&delete("Mug", json!(["Product: Mug", "Order: 1"])), answered(200)), SENT);
    assert_eq!(desk.click(&delete("Jug", json!(["Order: 1", "Order: 2"])), answered(200)), "confirm-also");
}

#[test]
fn an_amendment_for_another_value_takes_the_rows_place() {
    let mut desk = Desk::shop(&[price_row("Blue mug"), price_row("Red mug")]);
    desk.click(&priced("Red mug", "12.50"), answered(200));
    desk.click(&priced("Blue mug", "13"), answered(200));
    desk.play("amend the form wants a whole number => ask confirm-amendment\napprove");
    assert_eq!(desk.click(&priced("Blue mug", "12.50"), answered(200)), "outside-limit");
    assert_eq!(desk.click(&priced("Red mug", "13"), answered(200)), "calls-used");
    assert_eq!(desk.click(&priced("Blue mug", "13"), answered(200)), SENT);
    assert_eq!(desk.statuses(), [Processed, Processed]);
}

#[test]
fn a_change_that_is_allowed_once_completes_the_row_that_it_replaces() {
    let mut desk = Desk::shop(&[price_row("Blue mug"), price_row("Red mug")]);
    let mut allow_once = |context: Value| {
        desk.click(&context, answered(200));
        desk.play("amend the form wants it so => ask confirm-amendment\nallow");
        assert_eq!(desk.click(&context, answered(200)), "confirmed sends succeeded");
    };
    allow_once(form("Blue mug", json!([edited("Price", "9", "13"), edited("Stock", "4", "5")])));
    allow_once(form("Red mug", json!([{"label": "Price", "value": "9"}, edited("Stock", "4", "5")])));
    desk.play("restart worker => running");
    assert_eq!(desk.statuses(), [Processed, Pending]);
    let cells: Vec<_> = desk.table()[0].cells.iter().map(|cell| format!("{}: {}", cell.field, cell.to)).collect();
    assert_eq!(cells, ["Price: 13", "Stock: 5"]);
    assert_eq!(desk.click(&priced("Blue mug", "12.50"), answered(200)), "calls-used");
    assert_eq!(desk.click(&priced("Red mug", "12.50"), answered(200)), SENT);
}

#[test]
fn a_bulk_action_replaces_the_row_of_each_of_its_records() {
    for answer in ["allow", "approve"] {
        let mut desk = Desk::shop(&["Mug", "Jug", "Cup"].map(price_row));
        let bulk = with(button("Apply", &["Mug", "Jug"]), json!({"inputs": [edited("Price", "9", "12.50")]}));
        desk.click(&bulk, held());
        desk.play(&format!("amend it is quicker => ask confirm-amendment\n{answer}"));
        assert!(desk.click(&bulk, answered(200)).ends_with("sends succeeded"), "{answer}");
        assert_eq!(desk.statuses(), [Processed, Processed, Pending], "{answer}");
    }
}

#[test]
fn a_dialogs_only_field_goes_by_the_dialogs_words_if_it_has_no_label() {
    let mut desk = Desk::shop(&[price_row("Mug")]);
    let dialog = |about: &str| form("Mug", json!([with(edited("input-7", "9", "12.50"), json!({"about": about}))]));
    assert_eq!(desk.click(&dialog("Rename this priceless mug"), answered(200)), "missing-value");
    assert_eq!(desk.click(&dialog("Set a new price, in euros"), answered(200)), SENT);
}

#[test]
fn the_diff_marks_other_records_values_and_fields_as_wider() {
    let plan = |more: Value| {
        let grant = with(with(price_row("Mug"), json!({"row": null})), more);
        Plan::from_value(json!({"title": "T", "steps": [{"id": "1", "action": "A", "allow": [grant]}]})).unwrap()
    };
    let control = json!({"named": "Save"});
    for (more, widened) in [
        (json!({"context": {"control": control, "record": {"named": ["Mug", "Jug"]}}}), true),
        (json!({"context": {"control": control}}), true),
        (json!({"enters": {"Price": {"equals": "1"}}}), true),
        (json!({"enters": {"Price": {"equals": "12.50"}, "Stock": "any"}}), true),
        (json!({"from": {}}), true),
        (json!({"also": ["Order: 1"]}), true),
        (json!({"context": {"control": control, "record": {"named": "Mug"}, "role": {"equals": "button"}}}), false),
    ] {
        let changes = diff(&plan(json!({})), &plan(more.clone()), &browser().tools, &Phrasebook::default());
        assert_eq!(changes.iter().map(|change| change.widened).collect::<Vec<_>>(), [widened], "{more}");
    }
}

#[test]
fn a_routine_is_bound_to_its_records_and_values() {
    let mut desk = Desk::shop(&[price_row("Blue mug"), press_row("Remove", "Bo")]);
    let field = with(
        priced("Blue mug", "12.50"),
        json!({"control": "Price", "role": "textbox", "signs": {"element": "text-field"}}),
    );
    desk.operate(r#"type_text {"text": "12.50"}"#, &field, json!({}));
    desk.click(&priced("Blue mug", "12.50"), answered(200));
    desk.click(&button("Remove", &["Bo"]), answered(200));
    desk.play("done 1 => allow recorded\nfinish => allow recorded");

    let mut routine = Desk::of(desk.session.routine_as("s2".into(), false, desk.now).unwrap());
    assert_eq!(routine.table().iter().map(|row| row.record.as_str()).collect::<Vec<_>>(), ["Blue mug", "Bo"]);
    routine.play(&format!("approve\nexact 1 navigate {{\"url\": \"{PAGE}\"}} => allow granted\nend 1 succeeded"));
    let elsewhere = with(field, json!({"record": [{"names": ["Red mug"]}]}));
    routine.play(&format!(r#"exact 1 type_text {{"text": "12.50"}} @ {elsewhere} => deny other-record"#));
    assert!(routine.session.leave_exact_row("1", "It is gone.", routine.now));
    let remove = |name| call(&format!("click {{}} @ {}", button("Remove", &[name])));
    assert!(!routine.session.begin_exact_call("1", &remove("Ada"), routine.now).unwrap().is_allowed());
    assert!(routine.session.begin_exact_call("1", &remove("Bo"), routine.now).unwrap().may_send);
    assert_eq!((routine.statuses()[0], routine.table()[0].answer.as_str()), (Skipped, "It is gone."));
}

#[test]
fn a_row_that_cannot_be_one_is_refused_with_its_fix() {
    let problem = |grants: Value, memory: Value| {
        let plan = json!({"title": "T", "memory": memory, "steps": [{"id": "1", "action": "A", "allow": grants}]});
        Plan::from_value(plan).unwrap_err()[0].to_string()
    };
    let (row, ledger) = (price_row("Mug"), json!({"ledger": {"action": "A"}}));
    assert!(problem(json!([row]), json!({})).contains("add memory.ledger"));
    assert!(problem(json!([row, row]), ledger.clone()).contains("give each its own"));
    assert!(
        problem(json!([with(row.clone(), json!({"max_calls": 2}))]), ledger.clone()).contains("set max_calls to 1")
    );
    assert!(problem(json!([with(row, json!({"from": {"Cost": "1"}}))]), ledger).contains("no field \"Cost\""));
}

#[test]
fn a_secret_in_a_form_stays_out_of_the_journal() {
    let mut desk = Desk::shop(&[price_row("Mug")]);
    desk.click(
        &form("Mug", json!([edited("Price", "9", "12.50"), edited("API token", "old-1", "new-2")])),
        answered(200),
    );
    let journal = desk.journal().join("\n");
    assert!(journal.contains("API token") && !journal.contains("old-1") && !journal.contains("new-2"));
}

#[test]
fn each_record_of_an_editable_list_is_held_to_its_own_fields() {
    let cell = |record: &str, given: &str, value: &str| with(edited("Price", given, value), json!({"record": record}));
    let save = |inputs: Value| with(form("", inputs), json!({"record": [{"names": ["A"]}, {"names": ["B"]}]}));
    let rows = [price_row("A"), with(price_row("B"), json!({"enters": {"Price": {"equals": "14"}}}))];
    for (inputs, expected) in [
        (json!([cell("A", "9", "12.50"), cell("B", "9", "14")]), SENT),
        (json!([cell("A", "9", "14"), cell("B", "9", "12.50")]), "outside-limit"),
        (json!([cell("A", "9", "12.50"), cell("B", "11", "14")]), "value-changed"),
        (json!([cell("A", "9", "12.50")]), "missing-value"),
    ] {
        assert_eq!(Desk::shop(&rows).click(&save(inputs), answered(200)), expected);
    }
}

#[test]
fn a_change_that_was_held_or_awaits_a_confirmation_is_not_done() {
    let mut desk = Desk::shop(&[press_row("Go", "Ada")]);
    let counter = json!({"method": "POST", "url": "https://count.example/", "change": true, "third_party": true,
                         "ended": "answered", "status": 204});
    assert_eq!(desk.click(&button("Go", &["Ada"]), with(held(), json!({"sent": [counter]}))), "granted sends held");
    desk.click(&button("Go", &["Ada"]), with(answered(200), json!({"opened": true, "confirming": true})));
    assert_eq!(desk.statuses(), [Unknown]);
}

#[test]
fn a_new_revision_keeps_a_row_done_only_if_it_is_the_same_change() {
    let mut desk = Desk::shop(&[price_row("A"), price_row("B")]);
    desk.click(&priced("A", "12.50"), answered(200));
    desk.click(&priced("B", "12.50"), answered(200));
    let rows = json!([price_row("A"), with(press_row("Save", "B"), json!({"enters": {"Stock": {"equals": "5"}}}))]);
    let rest = r#""sites": ["shop.example"], "memory": {"ledger": {"action": "Change"}}"#;
    desk.play(&format!(
        r#"done 1 => allow recorded
        pause
        edit {rest}, "steps": [{{"id": "1", "action": "Act", "allow": {rows}}}]
        approve"#
    ));
    assert_eq!(desk.statuses(), [Processed, Pending]);
    assert_eq!(desk.click(&priced("A", "12.50"), answered(200)), "calls-used");
    assert_eq!(desk.click(&form("B", json!([edited("Stock", "4", "5")])), answered(200)), SENT);
}

#[test]
fn a_bulk_action_in_a_routine_is_one_row_and_is_not_made_again_by_the_model() {
    let mut desk = Desk::shop(&["Ada", "Bo"].map(|name| press_row("Archive", name)));
    let both = button("Archive", &["Ada", "Bo"]);
    desk.click(&both, answered(200));
    desk.play("done 1 => allow recorded\nfinish => allow recorded");
    let mut routine = Desk::of(desk.session.routine_as("s2".into(), true, desk.now).unwrap());
    routine.play(&format!(
        r#"approve
        exact 1 navigate {{"url": "{PAGE}"}} => allow granted
        end 1 succeeded
        exact 1 click {{}} @ {both} => allow granted
        end 2 succeeded
        hand-over 1"#
    ));
    assert_eq!(routine.click(&button("Archive", &["Bo"]), answered(200)), "calls-used");
    routine.play("done 1 => allow recorded\nfinish => allow recorded\nphase => completed");
}

#[test]
fn a_form_is_the_sites_own_only_once_the_site_has_taken_it() {
    let elsewhere = json!({"sent": [{"method": "POST", "url": "https://count.example/", "change": true,
                                     "third_party": true, "ended": "answered", "status": 204}]});
    let complained = with(answered(200), json!({"complaints": ["Too low."]}));
    let accepted = [answered(200), answered(500), cut(), held(), elsewhere, complained]
        .map(|traffic| countersign_core::effect::was_accepted(&serde_json::from_value(traffic).unwrap()));
    assert_eq!(accepted, [true, false, false, false, false, false]);
}

#[test]
fn a_dialogs_words_are_kept_and_a_declined_one_holds_its_action() {
    let asked = |kind: &str| json!({"dialogs": [{"kind": kind, "text": "Are you sure?"}]});
    let mut desk = Desk::shop(&[price_row("Blue mug")]);
    assert_eq!(desk.click(&button("Tidy up", &["Blue mug"]), asked("declined")), "look holds held");
    assert_eq!(desk.click(&priced("Blue mug", "12.50"), with(answered(200), asked("accepted"))), SENT);
    assert_eq!(desk.table()[0].answer, "Accepted (HTTP 200): “Are you sure?”");
}

#[test]
fn a_login_page_or_a_captcha_pauses_a_run_that_has_more_to_do() {
    let login = json!({"login": true, "login_page": true});
    for (stop, why) in [(login, Session::NEEDS_LOGIN), (json!({"captcha": true}), Session::NEEDS_CAPTCHA)] {
        let mut desk = Desk::shop(&[price_row("Blue mug"), price_row("Red mug")]);
        desk.click(&priced("Blue mug", "12.50"), with(answered(200), stop.clone()));
        assert_eq!((desk.view().phase, desk.view().message.as_str()), (Phase::Paused, why));
        desk.play("resume => ok");
        desk.click(&priced("Red mug", "12.50"), with(answered(200), stop));
        assert_eq!(desk.view().phase, Phase::Running);
    }
}

#[test]
fn a_plan_that_may_type_a_password_is_left_to_log_in() {
    let typing = json!({"tool": "type_text", "context": {"control": {"named": "Password"}}});
    let mut desk = Desk::shop(&[typing, price_row("Blue mug")]);
    desk.click(&button("Account", &["Shop"]), json!({"login": true, "login_page": true}));
    assert_eq!(desk.view().phase, Phase::Running);
}

#[test]
fn an_upload_asks_nothing_only_if_its_grant_names_the_file() {
    let context = json!({"url": PAGE, "control": "Contract", "fields": {"Contract": "deal.pdf"}});
    let upload =
        |file: &str, ending: &str| format!(r#"upload {{"ref": "e1", "file": "{file}"}} @ {context} => {ending}"#);
    let any_file = json!({"tool": "upload", "max_calls": 1, "context": {"control": {"named": "Contract"}}});
    let mut desk = Desk::shop(&[with(any_file.clone(), json!({"args": {"file": {"equals": "deal.pdf"}}}))]);
    desk.play(&upload("other.pdf", "deny outside-limit"));
    desk.play(&upload("deal.pdf", "allow granted"));
    let mut desk = Desk::shop(&[with(any_file.clone(), json!({"args": {"file": {"equals": "deal.pdf"}}}))]);
    let with_an_edit = with(context.clone(), json!({"inputs": [edited("Visibility", "Private", "Public")]}));
    desk.play(&format!(r#"upload {{"ref": "e1", "file": "deal.pdf"}} @ {with_an_edit} => ask confirm-fields"#));
    Desk::shop(&[any_file]).play(&upload("deal.pdf", "ask confirm-fields"));
}
