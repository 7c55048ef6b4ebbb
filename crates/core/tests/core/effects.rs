//! What is a look and what is a change, before a call and by what it sends.

use countersign_core::effect::is_change;
use countersign_core::observed::Request;
use countersign_core::{HumanCommand, Review};
use serde_json::{Value, json};

use crate::desk::Desk;
use crate::shop::{PAGE, answered, browser, button, edited, held, press_row, with};

fn request(method: &str, url: &str, body: &str) -> Request {
    Request { method: method.into(), url: format!("https://shop.example{url}"), body: Some(body.into()) }
}

fn link(name: &str, address: &str) -> Value {
    json!({"url": PAGE, "control": name, "role": "link", "link": address, "signs": {"element": "link"}})
}

fn field(element: &str) -> Value {
    json!({"url": PAGE, "control": "Motto", "role": "textbox", "inputs": [edited("Motto", "", "x")], "signs": {"element": element}})
}

#[test]
fn a_request_is_judged_by_its_method_address_and_body() {
    let graphql = |query: &str| request("POST", "/graphql", &json!({"query": query}).to_string());
    for (request, expected) in [
        (request("GET", "/items?page_token=2", ""), false),
        (request("GET", "/items/3/star?csrf_token=a", ""), true),
        (request("GET", "/items/3?_method=DELETE", ""), true),
        (request("GET", "/graphql?query=mutation%7Ba%7D", ""), true),
        (request("POST", "/items", "a=1"), true),
        (request("DELETE", "/items/3", ""), true),
        (request("SOCKET", "/live", r#"{"type":"ping"}"#), false),
        (request("SOCKET", "/live", r#"{"type":"archive"}"#), true),
        (graphql("{ note { id } }"), false),
        (graphql("query Q { note(text: \"mutation { a }\") { id } }"), false),
        (graphql("# query\nmutation M { shelve }"), true),
        (graphql("query Q { a } mutation M { b }"), true),
        (graphql("DELETE FROM notes"), true),
        (request("POST", "/graphql", r#"[{"query":"{ a }"},{"query":"mutation { b }"}]"#), true),
        (request("POST", "/saved-searches", r#"{"query":"{ a }","title":"Mine"}"#), true),
    ] {
        assert_eq!(is_change(&request, &[]), expected, "{request:?}");
    }
}

#[test]
fn a_look_needs_no_grant_and_may_not_send() {
    let mut desk = Desk::shop(&[press_row("Pin", "Ada")]);
    assert_eq!(desk.click(&link("Ada", "https://shop.example/ada"), json!({})), "look holds succeeded");
    assert_eq!(desk.click(&button("More", &["Ada"]), json!({"opened": true})), "look holds succeeded");
    assert_eq!(desk.operate(r#"type_text {"text": "x"}"#, &field("text-field"), json!({})), "look holds succeeded");
    assert_eq!(desk.click(&button("Tidy up", &["Ada"]), held()), "look holds held");
    assert_eq!(desk.click(&link("Ada", "https://other.example/"), json!({})), "outside-limit");
    assert_eq!(desk.click(&link("Star", "https://shop.example/3/star?_token=a"), json!({})), "outside-limit");
    assert_eq!(desk.click(&link("Open", "https://shop.example/?action=delete&id=3"), json!({})), "outside-limit");
    assert_eq!(
        desk.operate(r#"navigate {"url": "https://shop.example/3?csrf=a"}"#, &json!({"signs": {}}), json!({})),
        "no-grant"
    );
    assert_eq!(desk.operate("download {}", &link("Invoice", "https://shop.example/a.pdf"), json!({})), "no-grant");
    // A host that gives no signs holds nothing back.
    desk.play(r#"click {} @ {"url": "https://shop.example/", "control": "More"} => deny outside-limit"#);
    desk.play("fail stop => allow recorded");
    let report = desk.view().report.unwrap();
    assert_eq!((report.changes.len(), report.refused), (0, 7));
}

#[test]
fn a_route_in_the_fragment_can_say_that_it_deletes() {
    let mut desk = Desk::shop(&[press_row("Pin", "Bo")]);
    let go = |route: &str| format!(r#"navigate {{"url": "https://shop.example/#/{route}"}} @ {{"signs": {{}}}}"#);
    desk.play(&format!("{} => allow look", go("items/3")));
    desk.play(&format!("{} => deny no-grant", go("items/3/delete")));
}

#[test]
fn a_grant_that_names_no_control_lets_nothing_leave() {
    let mut desk = Desk::shop(&[json!({"tool": "click"})]);
    assert_eq!(desk.click(&button("Tidy up", &[]), held()), "look holds held");
    assert_eq!(desk.click(&button("Delete", &[]), json!({})), "unnamed-control");
}

#[test]
fn what_was_held_or_sent_nothing_spends_nothing() {
    let mut desk = Desk::shop(&[press_row("Remove", "Ada")]);
    let remove = button("Remove", &["Ada"]);
    assert_eq!(desk.click(&remove, held()), "granted sends held");
    assert_eq!(desk.click(&remove, json!({"opened": true})), "granted sends nothing-sent");
    let signs = json!({"element": "button", "dialog": "Remove Ada?", "opener": "Remove"});
    assert_eq!(
        desk.click(&with(button("Yes", &["Ada"]), json!({"signs": signs})), answered(200)),
        "granted sends succeeded"
    );
    assert_eq!(desk.click(&remove, answered(200)), "calls-used");
}

#[test]
fn a_held_look_can_be_allowed_once_or_amended() {
    let tidy = button("Tidy up", &["Ada"]);
    let mut desk = Desk::shop(&[press_row("Pin", "Bo")]);
    desk.click(&tidy, held());
    desk.play("amend needed => ask confirm-amendment\nallow");
    assert_eq!(desk.click(&tidy, answered(200)), "confirmed sends succeeded");
    assert_eq!(desk.click(&tidy, held()), "look holds held");
    desk.play("amend needed => ask confirm-amendment\napprove");
    assert_eq!(desk.click(&button("Tidy up", &["Cy"]), answered(200)), "other-record");
    assert_eq!(desk.click(&tidy, answered(200)), "granted sends succeeded");
}

#[test]
fn the_person_can_mark_a_request_as_a_read() {
    let signs = json!({"element": "button", "request": {"method": "POST", "url": format!("{PAGE}?a=1")}, "form": {"searches": true}});
    let search = with(button("Go", &[]), json!({"signs": signs}));
    let mut desk = Desk::shop(&[]);
    assert_eq!(desk.click(&search, json!({})), "no-grant");
    let marks = desk.view().held;
    assert_eq!(marks, [Request { method: "POST".into(), url: PAGE.into(), body: None }]);
    desk.change_host(&|host| host.policy.read_requests.clone_from(&marks));
    assert_eq!(desk.click(&search, json!({})), "look holds succeeded");
    assert_eq!(desk.click(&with(search, json!({"control": "Delete"})), json!({})), "no-grant");
    assert!(desk.view().held.is_empty());
    assert!(is_change(&request("POST", "/products", r#"{"query":"mutation { a }"}"#), &marks));
}

#[test]
fn the_planner_only_moves_searches_and_opens_on_the_users_sites() {
    let mut desk = Desk::in_shop();
    let go = |desk: &mut Desk, address: &str| {
        desk.operate(&format!(r#"navigate {{"url": "{address}"}}"#), &json!({"signs": {}}), json!({}))
    };
    assert_eq!(go(&mut desk, "https://shop.example/3"), "look holds succeeded");
    assert_eq!(go(&mut desk, "https://help.example/"), "look holds succeeded");
    assert_eq!(go(&mut desk, "https://notes.md/"), "outside-scope");
    assert_eq!(go(&mut desk, "https://shop.example/3/delete?id=3"), "not-approved");
    assert_eq!(desk.operate(r#"type_text {"text": "x"}"#, &field("search-field"), json!({})), "look holds succeeded");
    assert_eq!(desk.operate(r#"type_text {"text": "x"}"#, &field("text-field"), json!({})), "not-approved");
    let delete = |query: &str| {
        let signs = json!({"signs": {"element": "link", "site_uses_tokens": true}});
        with(link("Delete", &format!("https://shop.example/3/delete/{query}")), signs)
    };
    assert_eq!(desk.click(&delete("?_changelist_filters=q%3Dmug"), json!({})), "look holds succeeded");
    assert_eq!(desk.click(&delete("?sure=1"), json!({})), "not-approved");
    assert_eq!(desk.click(&button("Edit title", &[]), json!({})), "look holds succeeded");
    assert_eq!(desk.click(&button("Tidy up", &[]), json!({})), "not-approved");
}

#[test]
fn with_no_plan_an_unclear_press_is_put_to_the_person() {
    let mut host = browser();
    host.policy.review = Review::Off;
    let mut desk = Desk::start(host, "Tidy up", Some(PAGE));
    desk.session.human(HumanCommand::ApproveByRule, desk.now).unwrap();
    assert_eq!(desk.click(&link("Ada", "https://shop.example/ada"), json!({})), "look holds succeeded");
    assert_eq!(desk.click(&button("Tidy up", &[]), answered(200)), "confirm-change");
    desk.play("allow");
    assert_eq!(desk.click(&button("Tidy up", &[]), answered(200)), "confirmed sends succeeded");
}

#[test]
fn a_run_that_a_rule_approved_may_do_only_what_the_planner_could() {
    let mut host = browser();
    host.policy.review = Review::WhenChanging;
    let mut desk = Desk::start(host, "Read on", Some(PAGE));
    desk.play(r#"propose "sites": ["shop.example"], "steps": [{"id": "1", "action": "Read"}] => allow recorded"#);
    desk.play("rule");
    assert_eq!(desk.click(&link("Ada", "https://shop.example/ada"), json!({})), "look holds succeeded");
    assert_eq!(desk.click(&button("Tidy up", &[]), json!({})), "no-grant");
}
