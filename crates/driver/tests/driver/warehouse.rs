//! A site with a list of 20 items a page at `/items`, and a form for each at `/items/<id>`. A `ref` is its control's
//! name, and in the list it is followed by `@` and the item's name.

use std::collections::BTreeMap;

use countersign_core::{Call, Outcome};
use countersign_driver::{Action, Answer};
use serde_json::{Value, json};

const ORIGIN: &str = "https://shop.example";
const PAGE_ITEMS: usize = 20;

#[derive(Default)]
pub(crate) struct Warehouse {
    pub(crate) items: usize,
    /// The items whose Save is called Update.
    pub(crate) odd: Vec<usize>,
    /// The items for which the server answers with this status.
    pub(crate) statuses: BTreeMap<usize, u16>,
    /// The prices that are not the item's number.
    pub(crate) prices: BTreeMap<usize, &'static str>,
    /// The items whose deletion says that an order goes too.
    pub(crate) ordered: Vec<usize>,
    /// The outline gives no addresses.
    pub(crate) hides_links: bool,
    /// Each change that reached the server: the control, the item and what was typed.
    pub(crate) sent: Vec<String>,
    pub(crate) path: String,
    typed: Option<String>,
    ticked: Vec<usize>,
    /// The item whose Delete has opened its dialog.
    deleting: Option<usize>,
}

/// No part of the name is in the item's address.
pub(crate) fn name(item: usize) -> String {
    format!("Item {item} in stock")
}

pub(crate) fn form(item: usize) -> String {
    format!("{ORIGIN}/items/{}", 100 + item)
}

pub(crate) fn list(page: usize) -> String {
    format!("{ORIGIN}/items?page={page}")
}

fn number(name: &str) -> Option<usize> {
    name.split(' ').nth(1)?.parse().ok()
}

impl Warehouse {
    pub(crate) fn of(items: usize) -> Self {
        Self { items, path: "/items?page=1".into(), ..Self::default() }
    }

    pub(crate) fn answer(&mut self, action: &Action) -> Option<Answer> {
        match action {
            Action::Observe { call, element } => {
                let mut args = call.args.clone();
                if let Some(element) = element {
                    let is_it = |reference: &&String| {
                        let records = self.records(reference);
                        reference.split('@').next() == Some(&element.name)
                            && element
                                .record
                                .iter()
                                .all(|name| records.iter().all(|record| record["names"][0] == **name))
                    };
                    let Some(reference) = self.controls().iter().find(is_it).cloned() else {
                        return Some(Answer::Unobservable(format!("No element has the name {:?}.", element.name)));
                    };
                    args.insert("ref".into(), reference.into());
                }
                let context = self.context(&call.tool, args.get("ref").and_then(Value::as_str));
                Some(Answer::Observed { args, context: serde_json::from_value(context).unwrap() })
            }
            Action::RunTool { call, may_send } => Some(self.run(call, *may_send)),
            _ => None,
        }
    }

    fn open_item(&self) -> Option<usize> {
        Some(self.path.strip_prefix("/items/")?.parse::<usize>().ok()? - 100)
    }

    fn page(&self) -> usize {
        self.path.rsplit('=').next().unwrap().parse().unwrap_or(1)
    }

    fn listed(&self) -> impl Iterator<Item = usize> {
        (1..=self.items).skip((self.page() - 1) * PAGE_ITEMS).take(PAGE_ITEMS)
    }

    fn controls(&self) -> Vec<String> {
        if let Some(item) = self.open_item() {
            let save = if self.odd.contains(&item) { "Update" } else { "Save" };
            return ["Price", save, "Close"].map(str::to_owned).into();
        }
        let row = |item| {
            [name(item), format!("Select {}", name(item)), "Delete".into()].map(|it| format!("{it}@{}", name(item)))
        };
        let next = (self.page() * PAGE_ITEMS < self.items).then(|| (self.page() + 1).to_string());
        let yes = self.deleting.map(|item| format!("Yes@{}", name(item)));
        self.listed().flat_map(row).chain(next).chain(yes).chain(["Archive".into()]).collect()
    }

    fn records(&self, reference: &str) -> Vec<Value> {
        match reference.split_once('@') {
            Some((_, name)) => vec![json!({"names": [name]})],
            None if reference == "Archive" => self.ticked.iter().map(|item| json!({"names": [name(*item)]})).collect(),
            None => vec![json!({"names": [self.open_item().map_or("Items".into(), name)], "whole_page": true})],
        }
    }

    fn context(&self, tool: &str, reference: Option<&str>) -> Value {
        if tool == "navigate" {
            return json!({"signs": {}});
        }
        let url = format!("{ORIGIN}{}", self.path);
        let mut context = json!({"url": url, "record": self.records(reference.unwrap_or_default())});
        if let Some(item) = self.open_item() {
            let given = self.prices.get(&item).map_or(item.to_string(), |price| (*price).to_owned());
            context["inputs"] = match &self.typed {
                Some(typed) => json!([{"label": "Price", "value": typed, "given": given, "edited": true}]),
                None => json!([{"label": "Price", "value": given}]),
            };
        }
        let Some(control) = reference.and_then(|reference| reference.split('@').next()) else { return context };
        let (role, signs) = match control {
            "Price" => ("textbox", json!({"element": "text-field"})),
            "Yes" => ("button", json!({"element": "button", "dialog": "Delete it?", "opener": "Delete"})),
            _ if control.starts_with("Select") => ("checkbox", json!({"element": "tick"})),
            _ if self.target(control).is_some() => ("link", json!({"element": "link"})),
            _ => ("button", json!({"element": "button"})),
        };
        (context["control"], context["role"], context["signs"]) = (control.into(), role.into(), signs);
        if control == "Yes" && self.deleting.is_some_and(|item| self.ordered.contains(&item)) {
            context["also"] = json!(["An order"]);
        }
        context["link"] = self.target(control).into();
        context
    }

    fn target(&self, control: &str) -> Option<String> {
        control.parse().ok().map(list).or(number(control).map(form))
    }

    fn outline(&self) -> Vec<String> {
        let line = |reference: &String| {
            let control = reference.split('@').next().unwrap();
            match self.target(control) {
                Some(address) if !self.hides_links => format!("link {control:?} [{reference}] href={address:?}"),
                Some(_) => format!("link {control:?} [{reference}]"),
                None => format!("button {control:?} [{reference}]"),
            }
        };
        self.controls().iter().map(line).collect()
    }

    fn go_to(&mut self, address: &str) {
        (self.path, self.typed, self.ticked, self.deleting) = (address.replace(ORIGIN, ""), None, Vec::new(), None);
    }

    fn run(&mut self, call: &Call, may_send: bool) -> Answer {
        let text = |name: &str| call.args.get(name).and_then(Value::as_str).unwrap_or_default().to_owned();
        let control = call.context.control.clone().unwrap_or_default();
        let items: Vec<_> = call.context.record.iter().filter_map(|record| number(record.name())).collect();
        let (mut output, mut traffic) = ("Done".to_owned(), json!({}));
        match (call.tool.as_str(), &call.context.link) {
            ("read_page" | "find", _) => {
                let words = text("text");
                let matches = |line: &String| words.split_whitespace().all(|word| line.contains(word));
                output = self.outline().into_iter().filter(matches).collect::<Vec<_>>().join("\n");
            }
            ("navigate", _) => self.go_to(&text("url")),
            (_, Some(link)) => self.go_to(link),
            ("type_text", _) => self.typed = Some(text("text")),
            ("set_checked", _) => self.ticked.extend(items),
            _ if control == "Delete" => (self.deleting, traffic) = (Some(items[0]), json!({"opened": true})),
            _ => {
                let status = self.statuses.get(&items[0]).unwrap_or(&200);
                traffic[if may_send { "sent" } else { "held" }] = json!([{"method": "POST", "url": form(items[0]),
                    "change": true, "ended": "answered", "status": status, "by_this_call": true}]);
                let typed = self.typed.take().map(|typed| format!(" {typed}")).unwrap_or_default();
                self.sent.extend(items.iter().filter(|_| may_send).map(|item| format!("{control} {item}{typed}")));
            }
        }
        Answer::Acted { outcome: Outcome::Succeeded, output, traffic: serde_json::from_value(traffic).unwrap() }
    }
}
