//! The table of changes: on the card, edited, as the one question of values, and as a file.

use countersign_core::RowStatus::{Pending, Processed, Skipped};
use countersign_core::plan::RowEdit;
use countersign_core::review::{Phrasebook, WaitingKind, Watcher};
use countersign_core::{AgentCommand, HumanCommand, Reason, Refusal};
use serde_json::{Value, json};

use crate::desk::{Desk, granting};
use crate::shop::{PAGE, answered, button, edited, form, press_row, price_row, priced, with};

const SENT: &str = "granted sends succeeded";

fn edit(id: &str, keep: bool, values: Value) -> RowEdit {
    RowEdit { id: id.into(), keep, values: serde_json::from_value(values).unwrap() }
}

impl Desk {
    /// Each edit names its row by its place in the table.
    fn approve_edited(&mut self, edits: &[(usize, bool, Value)]) -> Result<(), Refusal> {
        let rows = self.table();
        let edits = edits.iter().map(|(at, keep, values)| edit(&rows[*at].id, *keep, values.clone())).collect();
        let (revision, by) = (self.card().revision, "Ada".to_owned());
        self.session.human(HumanCommand::ApproveEdited { revision, by, files: Default::default(), edits }, self.now)
    }

    fn propose_values(&mut self, rows: Value) -> Reason {
        self.session.agent(AgentCommand::ProposeValues(serde_json::from_value(rows).unwrap()), self.now).reason
    }
}

#[test]
fn the_card_leads_with_record_field_from_and_to() {
    let delete = with(press_row("Delete", "Old\u{202E}jug"), json!({"also": ["Order: 7"]}));
    let desk = Desk::shop_proposal(&[price_row("Blue mug"), delete, json!({"tool": "download"})]);
    let rows = desk.table();
    let cell = &rows[0].cells[0];
    assert_eq!(
        (&*rows[0].record, &*cell.field, cell.from.as_deref(), &*cell.to),
        ("Blue mug", "Price", Some("9"), "12.50")
    );
    assert_eq!((&*rows[1].record, &*rows[1].action, &*rows[1].also[0]), ("Old<U+202E>jug", "“Delete”", "Order: 7"));
    assert_eq!((rows.len(), rows[0].status), (2, None));
    assert_eq!(desk.card().steps[0].grants[0].content, ["Price: “12.50”, from “9”"]);
    let rest = desk.card().without_table_rows();
    assert_eq!((rest.steps[0].grants.len(), rest.irreversible.len()), (1, 0));
}

#[test]
fn what_is_approved_is_the_table_as_the_person_left_it() {
    let mut desk = Desk::shop_proposal(&["Blue mug", "Red mug", "Green mug"].map(price_row));
    let none = json!({});
    let all = [0, 1, 2].map(|at| (at, false, none.clone()));
    assert!(desk.approve_edited(&all).unwrap_err().message.contains("every row is unticked"));
    assert!(desk.approve_edited(&[(0, true, json!({"Stock": "0"}))]).unwrap_err().message.contains("cannot be edited"));
    desk.approve_edited(&[(0, false, none), (1, true, json!({"Price": "14"}))]).unwrap();
    assert_eq!(desk.click(&priced("Blue mug", "12.50"), answered(200)), "other-record");
    assert_eq!(desk.click(&priced("Red mug", "12.50"), answered(200)), "outside-limit");
    assert_eq!(desk.click(&priced("Red mug", "14"), answered(200)), SENT);
    assert_eq!(desk.statuses(), [Processed, Pending]);
}

#[test]
fn a_grant_for_several_records_has_a_row_for_each() {
    let context = json!({"control": {"named": "Archive"}, "record": {"named": ["Ada", "Bo", "Cy"]}});
    let mut desk = Desk::shop_proposal(&[json!({"tool": "click", "max_calls": 3, "context": context})]);
    desk.approve_edited(&[(1, false, json!({}))]).unwrap();
    assert_eq!(desk.click(&button("Archive", &["Bo"]), answered(200)), "other-record");
    assert_eq!(desk.click(&button("Archive", &["Cy"]), answered(200)), SENT);
    assert_eq!(desk.statuses(), [Pending, Processed]);
}

#[test]
fn editing_an_exact_call_also_edits_what_is_typed() {
    let calls = |record: &str| {
        let element = |role: &str, name: &str| json!({"role": role, "name": name, "record": [record]});
        [
            json!({"tool": "type_text", "element": element("textbox", "Price:"), "args": {"text": "12.50"}}),
            json!({"tool": "click", "element": element("button", "Save"), "enters": {"Price": "12.50"}, "row": record}),
        ]
    };
    let steps = json!([{"id": "1", "action": "Act", "calls": ([calls("Blue mug"), calls("Red mug")].concat())}]);
    let mut desk = Desk::in_shop();
    desk.play(&format!(r#"edit "sites": ["{}"], "steps": {steps}"#, PAGE.trim_end_matches("/products")));
    desk.approve_edited(&[(0, false, json!({})), (1, true, json!({"Price": "14"}))]).unwrap();
    let left = serde_json::to_value(&desk.session.plan().unwrap().steps[0].calls).unwrap();
    assert_eq!(left.to_string(), json!(calls("Red mug")).to_string().replace("12.50", "14"));
}

#[test]
fn values_that_could_not_be_known_are_confirmed_once_as_a_table() {
    let open = |name: &str| with(press_row("Save", name), json!({"enters": {"Reply": "ask"}}));
    let reply = |name: &str, text: &str| form(name, json!([edited("Reply", "", text)]));
    let values = |name: &str| json!({"row": name, "values": {"Reply": format!("Hello {name}")}});
    let mut desk = Desk::shop(&["Ada", "Bo", "Cy"].map(open));
    assert_eq!(desk.click(&reply("Ada", "Hello Ada"), answered(200)), "values-needed");
    assert_eq!(desk.propose_values(json!([values("Ada")])), Reason::Malformed);
    assert_eq!(desk.propose_values(json!((["Ada", "Bo", "Cy", "Di"].map(values)))), Reason::Malformed);
    assert_eq!(desk.propose_values(json!((["Ada", "Bo", "Cy"].map(values)))), Reason::ConfirmValues);

    let waiting = desk.view().waiting.unwrap();
    let rows = waiting.table.unwrap().rows;
    assert_eq!((waiting.kind, &*rows[1].record, &*rows[1].cells[0].to), (WaitingKind::Values, "Bo", "Hello Bo"));
    let edits = vec![edit(&rows[1].id, true, json!({"Reply": "Hi"})), edit(&rows[2].id, false, json!({}))];
    let confirm = HumanCommand::ConfirmValues { question: waiting.question, by: "Ada".into(), edits };
    desk.session.human(confirm, desk.now).unwrap();
    desk.play("restart worker => running");

    assert_eq!(desk.click(&reply("Ada", "Hello Ada"), answered(200)), SENT);
    assert_eq!(desk.click(&reply("Bo", "Hello Bo"), answered(200)), "outside-limit");
    assert_eq!(desk.click(&reply("Bo", "Hi"), answered(200)), SENT);
    assert_eq!(desk.click(&reply("Cy", "Hello Cy"), answered(200)), "values-needed");
    assert_eq!(desk.propose_values(json!([values("Cy")])), Reason::Malformed);
    assert_eq!(desk.statuses(), [Processed, Processed, Skipped]);
}

#[test]
fn a_confirmed_value_is_sent_once_under_a_grant_for_many_records() {
    let grant =
        json!({"tool": "click", "max_calls": 5, "context": {"control": {"named": "Save"}}, "enters": {"Reply": "ask"}});
    let mut desk = Desk::in_shop();
    desk.play(&format!("propose {} => allow recorded\napprove", granting(&grant.to_string())));
    desk.propose_values(json!([{"row": "Ada", "values": {"Reply": "Hi"}}]));
    desk.play("allow");
    let reply = form("Ada", json!([edited("Reply", "", "Hi")]));
    assert_eq!(desk.click(&reply, answered(200)), SENT);
    assert_eq!(desk.click(&reply, answered(200)), "confirm-value");
}

#[test]
fn the_file_has_a_line_for_each_field_and_runs_no_formula() {
    let mut desk = Desk::shop(&[price_row("=Mug"), press_row("Delete", "Jug")]);
    desk.click(&priced("=Mug", "12.50"), answered(200));
    let csv = desk.card().table.unwrap().to_csv();
    let lines: Vec<_> = csv.split("\r\n").collect();
    assert_eq!(
        lines[1],
        format!(r#""'=Mug","“Save”","Price","9","12.50","","done","POST {PAGE}","Accepted (HTTP 200)""#)
    );
    assert_eq!(lines[2], r#""Jug","“Delete”","","","","","pending","","""#);
}

#[test]
fn a_watching_host_hears_of_each_ended_row_once() {
    let mut desk = Desk::shop(&["Blue mug", "Red mug", "Green mug"].map(price_row));
    let mut watcher = Watcher::default();
    let mut ended = |desk: &Desk| {
        let news = watcher.news(&desk.session, 0, &Phrasebook::default());
        for row in &news.rows_ended {
            assert_eq!((&row.row, row.total), (&desk.table()[row.number as usize - 1], 3));
        }
        news.rows_ended.iter().map(|row| row.number).collect::<Vec<_>>()
    };
    assert_eq!(desk.click(&priced("Green mug", "12.50"), answered(200)), SENT);
    assert_eq!((ended(&desk), ended(&desk)), (vec![3], vec![]));
    desk.click(&priced("Red mug", "12.50"), answered(500));
    assert_eq!(ended(&desk), [2]);
    let skip = serde_json::from_value(json!([{"item": "Blue mug", "status": "skipped"}])).unwrap();
    assert!(desk.session.agent(AgentCommand::UpdateRows(skip), desk.now).is_allowed());
    assert_eq!((ended(&desk), ended(&desk)), (vec![1], vec![]));
}

#[test]
fn a_row_with_a_count_and_no_names_says_that_it_is_for_any_record() {
    let context = json!({"control": {"named": "Close"}, "url": {"url_prefix": "https://shop.example/issues/"}});
    let desk = Desk::shop_proposal(&[json!({"tool": "click", "context": context, "enters": {}, "max_calls": 25})]);
    assert_eq!(desk.table()[0].record, "Any record under https://shop.example/issues/");
}
