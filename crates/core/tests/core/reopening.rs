//! The page that a host opens when it has lost a run's tab.

use serde_json::json;

use crate::desk::Desk;
use crate::shop::{answered, button, press_row};

#[test]
fn a_run_goes_on_from_the_last_page_that_it_reached() {
    let mut desk = Desk::shop(&[press_row("Archive", "Mug")]);
    let page = |desk: &Desk| desk.session.page_to_reopen().unwrap();
    let first = desk.session.opening().page.clone().unwrap();
    assert_eq!(page(&desk), first);

    let next = "https://shop.example/products?page=2";
    let link = json!({"url": first, "control": "Next", "role": "link", "link": next, "signs": {"element": "link"}});
    assert_eq!(desk.click(&link, json!({})), "look holds succeeded");
    assert_eq!(page(&desk), next);

    desk.operate(r#"navigate {"url": "https://shop.example/orders"}"#, &json!({"signs": {}}), json!({}));
    assert_eq!(page(&desk), "https://shop.example/orders");

    desk.click(&button("Archive", &["Mug"]), answered(200));
    desk.operate(r#"navigate {"url": "https://elsewhere.example/"}"#, &json!({"signs": {}}), json!({}));
    assert_eq!(page(&desk), first);
    assert!(!desk.session.can_work_on("about:blank") && !desk.session.can_work_on("https://elsewhere.example/"));
}

#[test]
fn an_address_that_changes_something_is_never_loaded_again() {
    let mut desk = Desk::shop(&[press_row("Archive", "Mug")]);
    let mut context = button("Archive", &["Mug"]);
    context["url"] = "https://shop.example/products/3?action=delete&csrf_token=abcdef0123456789".into();
    desk.click(&context, answered(200));
    assert_eq!(desk.session.page_to_reopen(), desk.session.opening().page);
}
