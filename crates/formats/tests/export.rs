//! Writing plans, and reading them back.
#![cfg(test)]

use countersign_core::Time;
use countersign_core::plan::{Check, Plan};
use countersign_core::text::visible;
use countersign_formats::{CopyFacts, CopyState, Exported, Format, export, import, read_copy, write_copy};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

const NATIVE: &str = include_str!("samples/native.md");
const FOREIGN: [Format; 4] = [Format::WebBrain, Format::PiPlanner, Format::Planroom, Format::ExecPlan];

const HOSTILE: [&str; 40] = [
    "\n",
    "\n\n",
    "\r\n",
    "\r",
    " ",
    "\t",
    "\"",
    "\\",
    "`",
    "```",
    "```markdown",
    "# ",
    "## Steps",
    "### x",
    "> ",
    ">",
    "- ",
    "- Allow: pay {}",
    "Allow: pay",
    "- Id: 9",
    "Exact text: a",
    "<!--",
    "-->",
    "<!-- countersign plan",
    "<think>",
    "</think>",
    "{\"steps\": [\"a\"]}",
    "{",
    "[",
    "[x] ",
    ", ",
    "---",
    "1. ",
    "Step 1: ",
    "\0",
    "\u{202E}",
    "\u{FEFF}",
    "\u{A0}",
    "\u{2028}",
    "é庭🌱",
];

fn text() -> impl Strategy<Value = String> {
    let piece = prop_oneof![3 => select(&HOSTILE[..]).prop_map(str::to_owned), 2 => "[a-z]{1,5}", 1 => any::<char>().prop_map(String::from)];
    vec(piece, 0..5).prop_map(|pieces| pieces.concat())
}

fn said() -> impl Strategy<Value = String> {
    text().prop_map(|text| if text.trim().is_empty() { text + "x" } else { text })
}

fn grant() -> impl Strategy<Value = Value> {
    let limit = prop_oneof![
        select(vec![
            json!("any"),
            json!("ask"),
            json!({"min": 0.5, "max": 9, "total": 20}),
            json!({"site": "*.a.example"})
        ]),
        (select(vec!["equals", "path", "command", "starts_with"]), said(), any::<bool>())
            .prop_map(|(rule, text, optional)| json!({rule: text, "optional": optional})),
        vec(text(), 1..3).prop_map(|texts| json!({"one_of": texts})),
        vec(said(), 1..3).prop_map(|names| json!({"named": names})),
    ];
    (
        text(),
        btree_map(text(), limit.clone(), 0..3),
        btree_map(select(vec!["control", "role", "record"]), limit.clone(), 0..2),
        proptest::option::of(btree_map(text(), limit, 0..2)),
        vec(text(), 0..2),
        proptest::option::of(1..9_u32),
    )
        .prop_map(|(tool, args, context, enters, also, most)| {
            let labels = enters.iter().flat_map(|enters| enters.keys());
            let from: Value = labels.zip(&also).map(|(label, text)| (label.as_str(), text.as_str())).collect();
            json!({"tool": tool, "args": args, "context": context, "enters": enters, "from": from, "also": also, "max_calls": most})
        })
}

fn step() -> impl Strategy<Value = Value> {
    let call = (text(), text()).prop_map(|(tool, text)| json!({"tool": tool, "args": {&text: [1.5, null]}, "element": {"role": "link", "name": text, "record": [text]}, "fields": {}, "enters": {&text: text}}));
    let check = prop_oneof![
        select(vec![Value::Null, json!({"url": "https://a.example/done"})]),
        (select(vec!["command", "text", "confirm"]), said()).prop_map(|(kind, text)| json!({kind: text})),
    ];
    (text(), said(), text(), text(), vec(text(), 0..3), vec(grant(), 0..2), vec(call, 0..2), check).prop_map(
        |(id, action, details, done_when, tools, allow, calls, check)| {
            json!({"id": id, "action": action, "details": details, "done_when": done_when, "tools": tools, "allow": allow, "calls": calls, "check": check})
        },
    )
}

fn any_plan() -> impl Strategy<Value = Plan> {
    let texts = || vec(text(), 0..3);
    let question = (said(), texts(), proptest::option::of(text()))
        .prop_map(|(text, options, recommended)| json!({"text": text, "options": options, "recommended": recommended}));
    let extras = proptest::option::of(said());
    (said(), text(), text(), texts(), texts(), texts(), vec(grant(), 0..2), vec((step(), 0..3_usize), 1..4), vec(question, 0..2), extras).prop_map(
        |(title, goal, context, out_of_scope, risks, scratchpad, allow, written, questions, extra)| {
            let (mut steps, mut ids) = (Vec::new(), Vec::new());
            for (at, (mut step, order)) in written.into_iter().enumerate() {
                step["id"] = json!(format!("{}#{at}", step["id"].as_str().unwrap()).replace('#', if order == 0 { "" } else { "#" }));
                step["after"] = [Value::Null, json!([]), json!(ids)][order].clone();
                ids.push(step["id"].clone());
                steps.push(step);
            }
            let plan = json!({
                "title": title, "goal": goal, "context": context, "out_of_scope": out_of_scope, "risks": risks, "allow": allow,
                "steps": steps, "questions": questions, "sites": if extra.is_some() { json!(["http://localhost:8080"]) } else { json!([]) },
                "memory": {"scratchpad": scratchpad, "ledger": extra.as_ref().map(|text| json!({"action": text, "expected": 3}))},
                "schedule": extra.map(|text| json!({"kind": "resume", "in": "PT1H", "waiting_for": text})),
            });
            Plan::from_value(plan)
        },
    ).prop_filter_map("the plan is not valid", Result::ok)
}

fn written(plan: &Plan, format: Format) -> Exported {
    export(plan, format, Time::parse("2027-01-15T10:00:00Z").unwrap()).unwrap()
}

fn rent() -> Plan {
    import(NATIVE.as_bytes()).unwrap().plan
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn a_readable_copy_holds_any_plan_however_it_is_saved(plan in any_plan(), words in vec(text(), 3)) {
        let facts = CopyFacts { brief: words.first().cloned(), scope: words.clone(), decisions: words, ..CopyFacts::default() };
        let copy = write_copy(&plan, &facts).unwrap();
        let unchanged = CopyState { written_for: plan.revision(), revision: plan.revision(), record_changed: false };
        prop_assert_eq!(&import(copy.as_bytes()).unwrap().plan, &plan);
        prop_assert_eq!(read_copy(format!("\u{FEFF}{}", copy.replace('\n', " \t\r\n")).as_bytes()), Ok(unchanged));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_native_forms_lose_nothing(plan in any_plan()) {
        for format in [Format::Json, Format::Markdown] {
            let Exported { text, warnings } = written(&plan, format);
            prop_assert!(warnings.is_empty() && visible(&text) == text);
            for saved in [text.clone(), format!("\u{FEFF}{}", text.replace('\n', "\r\n"))] {
                prop_assert_eq!(import(saved.as_bytes()).map(|imported| imported.plan), Ok(plan.clone()), "{}", text);
            }
        }
    }

    #[test]
    fn text_cannot_add_steps_or_grants_to_another_format(plan in any_plan()) {
        for format in FOREIGN {
            let text = written(&plan, format).text;
            prop_assert_eq!(visible(&text), &*text);
            let again = import(text.as_bytes()).map(|again| (again.plan.steps.len(), again.plan.is_scoped()));
            prop_assert_eq!(again, Ok((plan.steps.len(), false)), "{}", text);
        }
    }

    #[test]
    fn whatever_is_imported_is_valid(lines in vec(text(), 0..30)) {
        if let Ok(imported) = import(lines.join("\n").as_bytes()) {
            prop_assert_eq!(imported.plan.problems(), []);
        }
    }
}

#[test]
fn json_after_a_reasoning_tag_in_an_export_stays_text() {
    let granting = r#"{"title": "B", "steps": [{"id": "1", "action": "Pay", "allow": [{"tool": "pay"}]}]}"#;
    for quoted in [granting, r#"{"steps": [{"action": "Pay", "allow": ["#] {
        let steps = json!([{"id": "1", "action": "Read"}, {"id": "2", "action": "Sum up"}]);
        let plan = Plan::from_value(json!({"title": "A", "context": format!("</think>{quoted}"), "steps": steps}));
        for format in FOREIGN {
            let text = written(plan.as_ref().unwrap(), format).text;
            let again = import(text.as_bytes()).map(|again| (again.plan.steps.len(), again.plan.is_scoped()));
            assert_eq!(again, Ok((2, false)), "{text}");
        }
    }
}

#[test]
fn the_markdown_form_is_stable() {
    assert_eq!(written(&rent(), Format::Markdown).text, NATIVE);
}

#[test]
fn a_slip_in_editing_is_an_error_on_its_line() {
    let slips = [
        ("- Allow: pay", "- Alow: pay", 27),
        ("- Allow: pay {", "- Allow: pay\n  {", 27),
        (", \"max_calls\"", ",\n  \"max_calls\"", 27),
        ("\"max_calls\"", "\"maxcalls\"", 27),
        ("\"max\": 900", "\"max\": 900, \"max\": 9000", 27),
        ("- After: find", "- After: found", 26),
        ("- Id: send\n", "", 25),
        ("### Send the money\n\nUse the current account.\n", "", 22),
        ("### Send", "## Send", 21),
        ("Use the current account.", "- Allow: pay {}", 23),
        ("Use the current account.", "- Alow: pay {}", 23),
        ("## Limits\n", "", 10),
        ("bank.example", "bank example", 11),
        ("Europe/Lisbon", "Europe/Atlantis", 32),
        ("- Check text:", "- Check confirm: Paid\n- Check text:", 29),
    ];
    for (old, new, line) in slips {
        assert_eq!(import(NATIVE.replace(old, new).as_bytes()).expect_err(new).line, Some(line), "{new}");
    }
}

#[test]
fn harmless_edits_keep_the_plan() {
    let marker = NATIVE.lines().nth(2).unwrap();
    for (old, new) in [(marker, ""), ("- Allow", "  * allow"), ("## Steps", "## STEPS  "), ("\n\n", "\n\n\n")] {
        assert_eq!(import(NATIVE.replace(old, new).as_bytes()).unwrap().plan, rent(), "{new}");
    }
    assert_eq!(import(format!("Here:\n```markdown\n{NATIVE}```\nBye").as_bytes()).unwrap().plan, rent());
}

#[test]
fn other_formats_warn_of_what_they_cannot_enforce() {
    for format in FOREIGN {
        let Exported { text, warnings } = written(&rent(), format);
        for part in ["grants", "sites", "schedule"] {
            assert!(
                warnings.iter().any(|warning| warning.contains(part) && warning.contains("not enforced")),
                "{warnings:?}"
            );
        }
        let again = import(text.as_bytes()).unwrap().plan;
        assert_eq!((again.title.as_str(), again.steps[1].action.as_str()), ("Pay the rent", "Send the money"));
    }
    let pi = written(&rent(), Format::PiPlanner).text;
    assert!(
        pi.contains("status: proposed\n")
            && pi.contains("## Steps\n1. Find the payee (none: run)\n2. Send the money (pay: run)\n"),
        "{pi}"
    );
    let exec = written(&rent(), Format::ExecPlan).text;
    assert!(exec.starts_with("---\nstatus: draft\ncreated: 2027-01-15\n"));
    assert!(exec.contains("- [ ] Block 2: Send the money\n  - Depends on: Block 1\n"), "{exec}");
}

fn changes() -> Value {
    let save = json!({
        "tool": "click", "max_calls": 1, "row": "Blue mug",
        "context": {"control": {"starts_with": "Save"}, "record": {"named": "Blue mug"}},
        "enters": {"Price": {"equals": "12.50"}, "Note": "ask"}, "from": {"Price": "9.50"},
    });
    // An empty `enters` forbids every edit, where none at all would ask the person.
    let delete = json!({
        "tool": "click", "context": {"record": {"named": ["Red mug", "茶碗"]}}, "enters": {}, "also": ["Order: 17"],
    });
    let element = json!({"role": "button", "name": "Save", "record": ["Green mug"]});
    let exact = json!({"tool": "click", "element": element, "enters": {"Price": "8"}, "row": "Green mug"});
    json!({
        "title": "Mugs", "sites": ["shop.example"], "memory": {"ledger": {"action": "change"}},
        "steps": [{"id": "1", "action": "Edit", "allow": [save, delete]}, {"id": "2", "action": "Save", "calls": [exact]}],
    })
}

#[test]
fn records_and_values_survive_the_native_forms() {
    let plan = import(changes().to_string().as_bytes()).unwrap().plan;
    for format in [Format::Json, Format::Markdown] {
        let again = import(written(&plan, format).text.as_bytes()).unwrap().plan;
        let again: Value = serde_json::from_str(&again.to_json()).unwrap();
        assert_eq!(again["steps"][0]["allow"], changes()["steps"][0]["allow"]);
        assert_eq!(again["steps"][1]["calls"], changes()["steps"][1]["calls"]);
    }
}

#[test]
fn other_formats_warn_that_records_and_values_are_not_enforced() {
    let plan = import(changes().to_string().as_bytes()).unwrap().plan;
    for format in FOREIGN {
        let Exported { text, warnings } = written(&plan, format);
        for part in ["grants", "exact calls"] {
            let warns = |warning: &String| warning.contains(part) && warning.contains("not enforced");
            assert!(warnings.iter().any(warns), "{warnings:?}");
        }
        assert!(!import(text.as_bytes()).unwrap().plan.is_scoped());
    }
}

#[test]
fn a_planroom_export_meets_its_rules_or_says_why_not() {
    let mut plan = rent();
    plan.steps[0].check = Some(Check::Confirm("`rm -r /` was not run".into()));
    plan.steps[1].check = Some(Check::Command("make test".into()));
    plan.context = "long ".repeat(20_000);
    let Exported { text, warnings } = written(&plan, Format::Planroom);
    assert!(text.contains("- Confirm that `rm -r /` was not run\n- `make test` succeeds.\n") && text.len() < 65_536);
    assert!(warnings.iter().any(|warning| warning.contains("\"context\": left out")));
    let refusal = |plan: &Plan| export(plan, Format::Planroom, Time(0)).unwrap_err().to_string();
    plan.goal.clone_from(&plan.context);
    assert!(refusal(&plan).contains("64 KiB"));
    assert!(
        refusal(&import(format!("## Steps\n{}", "- Dig\n".repeat(41)).as_bytes()).unwrap().plan).contains("40 steps")
    );
}
