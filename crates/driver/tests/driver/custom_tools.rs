//! Uses of tools with ordinary arguments, as a host with its own loop passes them on.

use countersign_core::{Call, Catalogue};
use countersign_driver::toolkit::{Progress, Toolkit};
use serde_json::{Value, json};

use crate::Bench;

fn tool(name: &str, types: Value, required: &[&str], more: Value) -> Value {
    let mut tool = more;
    tool["name"] = name.into();
    tool["parameters"] = json!({"type": "object", "properties": {}, "required": required});
    for (argument, kind) in types.as_object().unwrap() {
        tool["parameters"]["properties"][argument] = if required.contains(&argument.as_str()) {
            json!({"type": kind})
        } else {
            json!({"anyOf": [{"type": kind}, {"type": "null"}]})
        };
    }
    tool
}

fn plain_tools() -> Vec<Value> {
    vec![
        tool(
            "send",
            json!({"to": "string", "cc": "array", "text": "string"}),
            &["to", "text"],
            json!({"free": ["text"]}),
        ),
        tool("pay", json!({"to": "string", "amount": "number"}), &["to", "amount"], json!({})),
        tool("close", json!({"id": "integer"}), &["id"], json!({"effect": "write"})),
        tool("restart", json!({}), &[], json!({})),
        tool("find", json!({"name": "string"}), &["name"], json!({"effect": "read"})),
    ]
}

fn all_tools() -> Vec<Value> {
    let roles = json!({"roles": {"from": "path", "to": "path"}});
    let with_paths = [
        tool("move", json!({"from": "string", "to": "string"}), &["from", "to"], roles),
        tool("mail", json!({"to": "string", "file": "string"}), &["to"], json!({"roles": {"file": "path"}})),
    ];
    [plain_tools(), with_paths.into()].concat()
}

fn host(tools: Vec<Value>) -> Bench {
    Bench::new(|_, environment| {
        environment.tools = Catalogue::from_json(&json!(tools).to_string()).unwrap();
        environment.workspace = Some("/project".to_owned());
    })
}

/// The card's line, or what the model is told.
fn propose(bench: &mut Bench, usage: &Value) -> String {
    let draft = json!({"title": "Do it", "steps": [{"action": "Do it", "uses": [usage]}]}).to_string();
    match Toolkit::new(None).carry_out(&mut bench.session, "propose_plan", &draft, bench.now) {
        Progress::Reply(reply) => reply.text,
        _ => bench.session.view(&Default::default(), bench.now).card.unwrap().steps[0].grants[0].text.clone(),
    }
}

#[test]
fn a_use_limits_exactly_the_arguments_that_it_names() {
    for (usage, line, allowed, refused) in [
        (
            json!({"tool": "send", "target": "ada"}),
            "send with to: “ada”, once",
            json!({"to": "ada", "text": "Hi"}),
            json!({"to": "ada", "cc": ["eve"]}),
        ),
        (
            json!({"tool": "send", "target": "ada", "limits": {"to": ["ada", "bo"], "cc": "cy"}, "times": "2"}),
            "send with cc: “cy”; to: “ada” or “bo”, up to 2 times",
            json!({"to": "bo", "cc": ["cy"]}),
            json!({"to": "bo", "cc": ["cy", "eve"]}),
        ),
        (
            json!({"tool": "pay", "target": "ada", "limits": {"amount": {"max": 50}}}),
            "pay with amount: a number from 0 to 50; to: “ada”, once",
            json!({"to": "ada", "amount": 50}),
            json!({"to": "eve", "amount": 50}),
        ),
        (
            json!({"tool": "close", "target": "7", "times": 1}),
            "close with id: 7, once",
            json!({"id": 7}),
            json!({"id": 8}),
        ),
        (
            json!({"tool": "move", "limits": {"from": "a.md", "to": "old/"}}),
            "move with from: a path matching “a.md”; to: a path matching “old/**”, once",
            json!({"from": "a.md", "to": "old/a.md"}),
            json!({"from": "old/a.md", "to": "a.md"}),
        ),
        (
            json!({"tool": "mail", "target": "ada"}),
            "mail with to: “ada”, once",
            json!({"to": "ada"}),
            json!({"to": "ada", "file": "ada"}),
        ),
        (
            json!({"tool": "mail", "target": "a.pdf", "limits": {"to": "ada"}}),
            "mail “a.pdf” with to: “ada”, once",
            json!({"to": "ada", "file": "a.pdf"}),
            json!({"to": "ada", "file": "b.pdf"}),
        ),
    ] {
        let mut bench = host(all_tools());
        assert_eq!(propose(&mut bench, &usage), line);
        bench.approve();
        let passes = |args: &Value| {
            let call = Call::from_json(&json!({"tool": usage["tool"], "args": args}).to_string()).unwrap();
            bench.session.decide(&call, bench.now).is_allowed()
        };
        assert_eq!((passes(&allowed), passes(&refused)), (true, false), "{usage}");
    }
}

#[test]
fn no_part_of_a_use_is_passed_over() {
    for (usage, expected) in [
        (json!({"tool": "pay", "target": "ada"}), "the target \"ada\" limits no one argument of pay"),
        (json!({"tool": "send", "target": "eve", "limits": {"to": "ada"}}), "the target \"eve\" limits no one"),
        (json!({"tool": "move", "target": "c", "limits": {"from": "a", "to": "b"}}), "the target \"c\" limits no one"),
        (json!({"tool": "restart", "target": "web"}), "the target \"web\" limits no one"),
        (json!({"tool": "close", "target": "the first"}), "the target is taken for id: expected the type integer"),
        (json!({"tool": "send", "target": ["ada"]}), "expected target to be text"),
        (json!({"tool": "pay", "limits": {"to": "ada"}}), "pay needs \"limits\" for amount"),
        (json!({"tool": "pay", "limits": {"to": "ada", "amount": "5"}}), "limits.amount: expected the type number"),
        (json!({"tool": "pay", "limits": {"amount": {"most": 5}}}), "limits.amount: expected \"any\", \"ask\""),
        (json!({"tool": "send", "limits": {"cc": {"equals": "bo"}}}), "limits.cc: it takes a list"),
        (json!({"tool": "send", "limits": {"too": "ada"}}), "send has no argument \"too\"; it has cc, text, to"),
        (json!({"tool": "send", "limits": "ada"}), "expected limits to be an object"),
        (json!({"tool": "send", "to": "ada"}), "a use of send has no \"to\"; its arguments go in \"limits\""),
        (json!({"tool": "restart", "reaches": ["a.example"]}), "a use of restart has no \"reaches\""),
        (json!({"tool": "close", "target": "7", "times": 0}), "expected times to be a whole number from 1, found 0"),
        (json!({"tool": "find", "limits": {"name": "ada"}}), "find needs no grant, so its calls cannot be limited"),
        (json!({"tool": "find", "target": "ada"}), "find needs no grant, so its calls cannot be limited"),
    ] {
        let told = propose(&mut host(all_tools()), &usage);
        assert!(told.starts_with(&format!("Refused: steps[0].uses[0]: {expected}")), "{usage}: {told}");
    }
}

#[test]
fn a_target_is_offered_only_where_a_tool_has_one_and_is_never_demanded_of_a_custom_tool() {
    for (tools, has_target) in [(plain_tools(), false), (all_tools(), true)] {
        let offered = Toolkit::new(None).tools(&host(tools).session);
        let propose = offered.iter().find(|tool| tool.name == "propose_plan").unwrap();
        let usage = &propose.parameters["properties"]["steps"]["items"]["properties"]["uses"]["items"];
        assert_eq!(usage["required"], json!(["tool", "times"]));
        assert_eq!(usage["properties"].get("target").is_some(), has_target);
        assert_eq!(propose.description.contains("target"), has_target);
        assert!(propose.description.contains("\nsend(cc?, to)") && propose.description.len() < 2_000);
    }
}
