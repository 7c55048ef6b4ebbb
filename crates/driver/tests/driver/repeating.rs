//! The model makes one row of a table, and code makes the others.

use std::ops::RangeInclusive;

use countersign_core::{Call, HumanCommand, Phase, RowStatus};
use countersign_driver::{Action, Driver};
use serde_json::{Value, json};

use crate::warehouse::{Warehouse, form, list, name};
use crate::{Bench, calls, says};

fn open(address: String) -> (&'static str, Value) {
    ("navigate", json!({"url": address}))
}

fn click(reference: &str) -> (&'static str, Value) {
    ("click", json!({"ref": reference}))
}

fn in_row(control: &str, item: usize) -> String {
    format!("{control}@{}", name(item))
}

fn enter_price(item: usize) -> (&'static str, Value) {
    ("type_text", json!({"ref": "Price", "text": format!("{item}.50")}))
}

fn reprice(item: usize) -> Value {
    calls(&[open(form(item)), enter_price(item), click("Save")])
}

fn give_up(items: &[usize]) -> Value {
    let items: Vec<_> = items.iter().map(|item| name(*item)).collect();
    let skip = ("update_ledger", json!({"items": items, "status": "skipped", "reason": "It differs"}));
    calls(&[skip, ("step_done", json!({"step": 1})), ("finish", json!({"summary": "Partly"}))])
}

fn prices(items: RangeInclusive<usize>) -> Vec<Value> {
    items.map(|item| json!({"record": name(item), "sets": {"Price": format!("{item}.50")}, "press": "Save"})).collect()
}

fn pressing(control: &str, items: &[usize]) -> Value {
    json!({"record": items.iter().map(|item| name(*item)).collect::<Vec<_>>(), "press": control})
}

fn saves(items: impl IntoIterator<Item = usize>) -> Vec<String> {
    items.into_iter().map(|item| format!("Save {item} {item}.50")).collect()
}

/// The planner reads the list's pages and the first form.
fn proposed(site: Warehouse, steps: Value) -> Bench {
    let mut bench =
        Bench::new(|settings, _| settings.first_looks = vec![Call { tool: "read_page".into(), ..Call::default() }]);
    let addresses = (2..=site.items.div_ceil(20)).map(list).chain([form(1)]);
    let looks: Vec<_> = addresses.map(|url| json!({"tool": "navigate", "args": {"url": url}})).collect();
    bench.warehouse = Some(site);
    let plan = json!({"kind": "act", "when": "now", "title": "Tidy", "steps": steps});
    bench.play([says(json!({"kind": "look", "calls": looks})), says(plan)]);
    bench
}

fn approved(site: Warehouse, changes: Vec<Value>) -> Bench {
    let mut bench = proposed(site, json!([{"action": "Change them", "changes": changes}]));
    bench.approve();
    bench
}

impl Bench {
    fn site(&mut self) -> &mut Warehouse {
        self.warehouse.as_mut().unwrap()
    }

    fn restart(&mut self) {
        self.driver = Driver::restore(self.settings.clone(), &self.driver.snapshot(&self.session), &self.session);
    }

    fn told(&self) -> String {
        self.sent().join("\n")
    }
}

#[test]
fn fifty_rows_take_as_many_requests_as_one() {
    for rows in [1, 50] {
        let mut bench = approved(Warehouse::of(50), prices(1..=rows));
        // The worker does not outlive the reading of a card.
        bench.restart();
        let view = bench.play([calls(&[enter_price(1), click("Save")])]);
        assert_eq!((view.phase, bench.requests.len()), (Phase::Completed, 3));
        assert_eq!(bench.site().sent, saves(1..=rows));
        assert!(bench.told().contains("The tab now shows:\n<data>\nbutton \"Price\""), "{}", bench.told());
    }
}

#[test]
fn code_opens_the_other_records_for_their_earlier_values() {
    let mut bench = proposed(Warehouse::of(50), json!([{"action": "Reprice", "changes": prices(1..=50)}]));
    let rows = bench.play([]).card.unwrap().table.unwrap().rows;
    let earlier: Vec<_> = rows.iter().map(|row| row.cells[0].from.clone().unwrap()).collect();
    assert_eq!(earlier, (1..=50).map(|item| item.to_string()).collect::<Vec<_>>());
}

#[test]
fn a_record_with_no_address_is_reached_by_its_link_on_any_page() {
    let mut site = Warehouse::of(50);
    site.hides_links = true;
    let mut bench = approved(site, [1, 45, 22].into_iter().flat_map(|item| prices(item..=item)).collect());
    // Without its memory, code must turn the pages.
    bench.driver = Driver::new(bench.settings.clone());
    let view = bench.play([calls(&[open(list(1)), click(&in_row(&name(1), 1)), enter_price(1), click("Save")])]);
    assert_eq!((view.phase, &bench.site().sent), (Phase::Completed, &saves([1, 45, 22])));
}

#[test]
fn a_row_of_a_list_is_changed_in_place_and_confirmed() {
    let mut bench = approved(Warehouse::of(50), vec![pressing("Delete", &[21, 2, 50])]);
    let view = bench.play([calls(&[click(&in_row("Delete", 21)), click(&in_row("Yes", 21))])]);
    assert_eq!(view.phase, Phase::Completed);
    assert_eq!(bench.site().sent, ["Yes 21", "Yes 2", "Yes 50"]);
}

#[test]
fn the_person_is_asked_as_usual_and_a_no_is_not_asked_again() {
    let mut bench = approved(Warehouse::of(4), vec![pressing("Delete", &[1, 2, 3, 4])]);
    bench.site().ordered = vec![1, 3];
    let delete = |item| calls(&[open(list(1)), click(&in_row("Delete", item)), click(&in_row("Yes", item))]);
    for item in [1, 2] {
        let question = bench.play([delete(item)]).waiting.unwrap().question;
        bench.person(HumanCommand::Decline { question });
    }
    assert_eq!(bench.play([give_up(&[1, 3])]).phase, Phase::Completed);
    assert_eq!(bench.site().sent, ["Yes 2", "Yes 4"]);
}

#[test]
fn a_bulk_action_is_repeated_for_the_rows_on_other_pages() {
    let mut bench = approved(Warehouse::of(50), vec![pressing("Archive", &[2, 3, 30, 41])]);
    let tick = |item| ("set_checked", json!({"ref": in_row(&format!("Select {}", name(item)), item), "checked": true}));
    assert_eq!(bench.play([calls(&[tick(2), tick(3), click("Archive")])]).phase, Phase::Completed);
    assert_eq!(bench.site().sent, ["Archive 2", "Archive 3", "Archive 30", "Archive 41"]);
}

#[test]
fn a_page_that_differs_is_handed_back_and_nothing_is_sent_twice() {
    let mut bench = approved(Warehouse::of(8), prices(1..=8));
    let site = bench.site();
    (site.odd, site.statuses, site.prices) = (vec![2], [(4, 500), (6, 504)].into(), [(5, "99")].into());
    bench.play([reprice(1), give_up(&[2])]);
    assert_eq!(bench.site().sent, saves([1, 3, 4, 6, 7, 8]));
    use RowStatus::{Failed, Processed, Skipped, Unknown};
    let statuses: Vec<_> = bench.session.rows().map(|row| row.status).collect();
    assert_eq!(statuses, [Processed, Skipped, Processed, Failed, Skipped, Unknown, Processed, Processed]);
    let told = bench.told();
    assert!(told.contains("Rows that it made: 3. Rows that it did not: 4."), "{told}");
    assert!(told.contains("\"Item 2 in stock\" pending: click It failed. No element has the name \"Save\""), "{told}");
    let [.., before, after] = bench.requests.as_slice() else { panic!() };
    assert!(after["messages"].as_array().unwrap().starts_with(before["messages"].as_array().unwrap()));
}

#[test]
fn three_misses_in_a_row_stop_it_and_the_second_stop_is_for_good() {
    let mut bench = approved(Warehouse::of(12), prices(1..=12));
    bench.site().statuses = [2, 3, 4, 6, 7, 8].map(|item| (item, 500)).into();
    bench.play([reprice(1), reprice(5), reprice(9), give_up(&[10, 11, 12])]);
    assert_eq!(bench.site().sent, saves(1..=9));
    assert_eq!(bench.told().matches("It then stopped").count(), 2);
}

#[test]
fn a_records_changes_keep_their_order_and_stop_at_one_that_fails() {
    let mut bench = approved(
        Warehouse::of(3),
        [vec![pressing("Close", &[1])], prices(1..=3), vec![pressing("Close", &[2, 3])]].concat(),
    );
    bench.site().statuses = [(2, 500)].into();
    let skip = ("update_ledger", json!({"items": [format!("{} (2)", name(2))], "status": "skipped"}));
    let end = calls(&[skip, ("step_done", json!({"step": 1})), ("finish", json!({"summary": "Partly"}))]);
    bench.play([calls(&[click("Close"), enter_price(1), click("Save")]), end]);
    assert_eq!(bench.site().sent, ["Close 1", "Save 1 1.50", "Save 2 2.50", "Save 3 3.50", "Close 3"]);
}

#[test]
fn open_values_are_those_that_the_person_confirmed() {
    let mut bench = approved(
        Warehouse::of(2),
        vec![json!({"record": [name(1), name(2)], "sets": {"Price": null}, "press": "Save"})],
    );
    let rows = [1, 2].map(|item| json!({"row": name(item), "values": {"Price": "1.50"}}));
    let question = bench.play([calls(&[("propose_values", json!({"rows": rows}))])]).waiting.unwrap().question;
    let edits = serde_json::from_value(json!([{"id": name(2), "keep": true, "values": {"Price": "2.50"}}])).unwrap();
    bench.person(HumanCommand::ConfirmValues { question, by: "Ada".into(), edits });
    bench.play([reprice(1)]);
    assert_eq!(bench.site().sent, saves(1..=2));
}

#[test]
fn a_pause_loses_nothing_and_a_restart_only_the_way() {
    let mut bench = approved(Warehouse::of(6), prices(1..=6));
    bench.script.push_back(reprice(1));
    while bench.site().sent.len() < 2 {
        bench.step();
    }
    bench.person(HumanCommand::Pause);
    assert_eq!((bench.step(), bench.site().sent.len()), (Action::AskPerson, 2));
    bench.person(HumanCommand::Resume { by: "Ada".into() });
    while bench.site().sent.len() < 3 {
        bench.step();
    }
    bench.restart();
    assert_eq!(bench.play([reprice(4)]).phase, Phase::Completed);
    assert_eq!(bench.site().sent, saves(1..=6));
}

#[test]
fn a_step_that_only_reads_is_left_to_the_model() {
    let steps = json!([{"action": "Reprice", "changes": prices(1..=2)}, {"action": "Say how many items there are"}]);
    let mut bench = proposed(Warehouse::of(2), steps);
    bench.approve();
    bench.play([
        reprice(1),
        calls(&[("step_done", json!({"step": 2}))]),
        calls(&[("finish", json!({"summary": "Two"}))]),
    ]);
    assert_eq!(bench.site().sent, saves(1..=2));
    assert!(bench.told().contains("Step \"1\" (done)"));
}
