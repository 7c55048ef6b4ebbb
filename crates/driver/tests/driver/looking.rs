//! The planner looks at records and writes rows, and the executing model carries them out.

use countersign_core::{Call, HumanCommand, Outcome, Phase, RowStatus};
use countersign_driver::{Action, Answer};
use serde_json::{Value, json};

use crate::{Bench, calls, says};

/// A shop with a page for each mug, at `/mugs/<name>`. A `ref` is its control's name.
#[derive(Default)]
pub(crate) struct Site {
    mug: String,
    typed: Option<String>,
    saved: Vec<String>,
}

impl Site {
    pub(crate) fn answer(&mut self, action: &Action) -> Option<Answer> {
        match action {
            Action::Observe { call, .. } if call.args.get("ref").is_some_and(|name| name == "Gone") => {
                Some(Answer::Unobservable("It is gone.".into()))
            }
            Action::Observe { call, .. } => Some(Answer::Observed {
                args: call.args.clone(),
                context: serde_json::from_value(self.context(call)).unwrap(),
            }),
            Action::RunTool { call, may_send } => Some(self.run(call, *may_send)),
            _ => None,
        }
    }

    fn context(&self, call: &Call) -> Value {
        let price = match &self.typed {
            Some(typed) => json!({"label": "Price", "value": typed, "given": "9", "edited": true}),
            None => json!({"label": "Price", "value": "9"}),
        };
        let inputs = json!([price, {"label": "API token", "value": "old-secret"},
                            {"label": "Note", "value": "Paid with 4111 1111 1111 1111"}]);
        let mut context = json!({"url": format!("https://shop.example/mugs/{}", self.mug), "inputs": inputs,
                                 "record": [{"names": [self.mug], "whole_page": true}], "control": call.args.get("ref")});
        match call.tool.as_str() {
            "navigate" => return json!({"signs": {}}),
            "read_page" => context["also"] = json!([format!("Mug: {}", self.mug), format!("Order of {}", self.mug)]),
            _ => context["signs"] = json!({"element": if call.tool == "click" { "button" } else { "text-field" }}),
        }
        context
    }

    fn run(&mut self, call: &Call, may_send: bool) -> Answer {
        let text = |name: &str| call.args[name].as_str().unwrap().to_owned();
        let request = json!([{"method": "POST", "url": "https://shop.example/save", "change": true, "ended": "answered",
                              "status": if self.mug == "Broken" { 500 } else { 200 }, "by_this_call": true}]);
        let mut traffic = json!({});
        match call.tool.as_str() {
            "navigate" => (self.mug, self.typed) = (text("url").rsplit('/').next().unwrap().to_owned(), None),
            "type_text" => self.typed = Some(text("text")),
            "click" if may_send => {
                self.saved.push(format!("{} {}", self.mug, self.typed.as_deref().unwrap_or("9")));
                traffic["sent"] = request;
            }
            "click" => traffic["held"] = request,
            _ => {}
        }
        let output = if call.tool == "read_page" { format!("heading \"{}\"", self.mug) } else { "Done".to_owned() };
        Answer::Acted { outcome: Outcome::Succeeded, output, traffic: serde_json::from_value(traffic).unwrap() }
    }
}

fn shop() -> Bench {
    let mut bench =
        Bench::new(|settings, _| settings.first_looks = vec![Call { tool: "read_page".into(), ..Call::default() }]);
    bench.site = Some(Site::default());
    bench
}

fn address(mug: &str) -> Value {
    json!({"url": format!("https://shop.example/mugs/{mug}")})
}

fn look(mugs: &[&str]) -> Value {
    let calls: Vec<_> = mugs.iter().map(|mug| json!({"tool": "navigate", "args": address(mug)})).collect();
    says(json!({"kind": "look", "calls": calls}))
}

fn plan(when: impl Into<Value>, changes: Value) -> Value {
    says(
        json!({"kind": "act", "when": when.into(), "title": "Reprice", "steps": [{"action": "Reprice", "changes": changes}]}),
    )
}

fn reprice(mug: &str, price: &str) -> Value {
    let typing = json!({"ref": "Price", "text": price});
    calls(&[("navigate", address(mug)), ("type_text", typing), ("click", json!({"ref": "Save"}))])
}

fn wrap_up() -> Value {
    calls(&[("step_done", json!({"step": 1})), ("finish", json!({"summary": "Done"}))])
}

fn saved(bench: &Bench) -> &[String] {
    &bench.site.as_ref().unwrap().saved
}

#[test]
fn rows_take_their_earlier_values_and_side_effects_from_the_pages() {
    let changes = json!([
        {"record": ["Blue", "Red"], "sets": {"Price:": "12.50"}, "from": {"Price:": "1"}, "press": "Save"},
        {"record": "Red", "at": "/mugs/Red?next=1", "press": "Delete…"},
    ]);
    let card = shop().play([look(&["Blue", "Red"]), plan("now", changes.clone())]).card.unwrap();
    let rows = card.table.unwrap().rows;
    assert_eq!(rows.iter().map(|row| row.record.as_str()).collect::<Vec<_>>(), ["Blue", "Red", "Red"]);
    assert_eq!((rows[1].cells[0].from.as_deref(), rows[1].also.len()), (Some("9"), 0));
    assert_eq!((rows[2].action.as_str(), &rows[2].also[..]), ("“Delete…”", &["Order of Red".to_owned()][..]));

    let daily = shop()
        .play([
            look(&["Blue", "Red"]),
            plan(json!({"type": "repeat", "every": {"days": 1}, "times": ["09:00"]}), changes),
        ])
        .card
        .unwrap();
    assert_eq!(daily.table.unwrap().rows[0].cells[0].from, None);
}

#[test]
fn a_secret_is_left_out_of_a_rows_earlier_values() {
    let sets = json!({"Price ：": "12.50", "API token": null, "Note": "Paid"});
    let changes = json!([{"record": "Blue", "sets": sets, "press": "Save"}]);
    let card = shop().play([look(&["Blue"]), plan("now", changes)]).card.unwrap();
    let row = &card.table.unwrap().rows[0];
    let earlier: Vec<_> = row.cells.iter().map(|cell| (cell.field.as_str(), cell.from.as_deref())).collect();
    assert_eq!(earlier, [("API token", None), ("Note", None), ("Price", Some("9"))]);
}

#[test]
fn a_record_or_field_that_was_only_guessed_is_sent_back() {
    let mut bench = shop();
    let guess = plan(
        "now",
        json!([{"record": "Green", "press": "Save"}, {"record": "Blue", "sets": {"Cost": 1}, "press": "Save"}]),
    );
    bench.play([look(&["Blue"]), guess, plan("now", json!([{"record": "Blue", "press": "Save"}]))]);
    let told = bench.sent().join("\n");
    assert!(told.contains("changes[0]: no page that you read shows the record \"Green\""), "{told}");
    assert!(told.contains("changes[1]: no page that you read has the field \"Cost\""));
}

#[test]
fn a_model_that_strays_changes_nothing_and_a_failed_row_stops_no_other() {
    let mut bench = shop();
    let changes = json!([{"record": ["Broken", "Blue"], "sets": {"Price": "12.50"}, "press": "Save"}]);
    bench.play([look(&["Broken", "Blue"]), plan("now", changes)]);
    bench.approve();
    let tidy = calls(&[("click", json!({"ref": "Tidy up"}))]);
    let (broken, blue) = (reprice("Broken", "12.50"), reprice("Blue", "12.50"));
    let view =
        bench.play([reprice("Red", "12.50"), reprice("Blue", "1"), tidy, broken.clone(), broken, blue, wrap_up()]);
    assert_eq!(saved(&bench), ["Broken 12.50", "Blue 12.50"]);
    let statuses: Vec<_> = bench.session.rows().map(|row| row.status).collect();
    assert_eq!((view.phase, statuses), (Phase::Completed, vec![RowStatus::Failed, RowStatus::Processed]));
    let told = bench.sent().join("\n");
    assert!(told.contains("Held: the page tried to send a change") && told.contains("The server failed (HTTP 500)"));
}

#[test]
fn the_model_is_given_the_values_that_the_person_confirmed() {
    let mut bench = shop();
    bench.play([look(&["Blue"]), plan("now", json!([{"record": "Blue", "sets": {"Price": null}, "press": "Save"}]))]);
    bench.approve();
    let rows = json!({"rows": [{"row": "Blue", "values": {"Price": "11"}}]});
    let question = bench.play([calls(&[("propose_values", rows)])]).waiting.unwrap().question;
    let edits = serde_json::from_value(json!([{"id": "Blue", "keep": true, "values": {"Price": "14"}}])).unwrap();
    bench.person(HumanCommand::ConfirmValues { question, by: "Ada".into(), edits });
    assert_eq!(bench.play([reprice("Blue", "11"), reprice("Blue", "14")]).phase, Phase::Completed);
    assert_eq!(saved(&bench), ["Blue 14"]);
    assert!(bench.sent().join("\n").contains(r#""Blue": {"Price": "14"}"#));
}

#[test]
fn a_model_that_only_ever_looks_is_stopped() {
    let mut bench = shop();
    bench.play([look(&["Blue"]), plan("now", json!([{"record": "Blue", "press": "Save"}]))]);
    bench.approve();
    let view = bench.play([calls(&vec![("navigate", address("Blue")); 120])]);
    assert_eq!(view.phase, Phase::Failed);
}

#[test]
fn a_ref_that_is_out_of_date_ends_its_turn() {
    let mut bench = shop();
    bench.play([look(&["Blue"]), plan("now", json!([{"record": "Blue", "press": "Save"}]))]);
    bench.approve();
    let turn = calls(&[("type_text", json!({"ref": "Gone", "text": "1"})), ("click", json!({"ref": "Save"}))]);
    bench.play([turn, calls(&[("fail", json!({"reason": "Stuck"}))])]);
    assert_eq!(saved(&bench), [] as [&str; 0]);
    assert!(bench.sent().last().unwrap().starts_with("Not made"));
}
