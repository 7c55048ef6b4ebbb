//! Countersign's own tools, as a host with its own loop uses them. The example hosts' tests walk the usual way.

use countersign_host::review::Phase;
use countersign_host::sessions::{Environment, Opening, ReviewRule};
use countersign_host::tooling::{Answer, Page, Progress, Ran, Reply};
use countersign_host::types::{Outcome, Reason};
use countersign_host::{Countersign, Session, Toolkit};
use serde_json::{Value, json};

use super::{approve, environment, load, make};

struct Desk {
    core: Countersign,
    session: Session,
    toolkit: Toolkit,
}

impl Desk {
    fn new(zone: Option<&str>) -> Self {
        let mut core = load();
        let tool = |name: &str, argument: &str, role: &str| {
            let parameters = json!({"type": "object", "properties": {argument: {"type": "string"}}});
            json!({"name": name, "effect": "write", "parameters": parameters, "roles": {argument: role}})
        };
        let click = json!({"name": "click", "effect": "write", "free": ["ref"]});
        let environment = Environment {
            workspace: Some("/work".into()),
            review: ReviewRule::WhenChanging,
            ..environment(&mut core, &json!([tool("write", "path", "path"), tool("bash", "command", "shell"), click]))
        };
        let opening = Opening { page: Some("https://app.example/".into()), ..Opening::of("Mend it") };
        let session = core.start(&opening, &environment).unwrap().unwrap();
        let toolkit = core.create_toolkit(zone).unwrap();
        Self { core, session, toolkit }
    }

    /// Running a plan of one step, which may write in `src`.
    fn running(check: Value) -> Self {
        let mut desk = Self::new(None);
        let step = json!({"action": "Mend", "uses": [{"tool": "write", "target": "src/"}], "check": check});
        let proposed = desk.call("propose_plan", json!({"title": "Mend it", "steps": [step]}));
        assert!(matches!(proposed, Progress::AskPerson), "{proposed:?}");
        approve(&mut desk.core, desk.session);
        assert!(reply(desk.go_on(Answer::Person)).text.contains("Step \"1\" (OPEN): Mend"));
        desk
    }

    fn call(&mut self, tool: &str, args: Value) -> Progress {
        self.core.carry_out(self.toolkit, self.session, tool, &args.to_string()).unwrap()
    }

    fn go_on(&mut self, answer: Answer) -> Progress {
        self.core.go_on(self.toolkit, self.session, &answer).unwrap()
    }

    fn done(&mut self) -> Progress {
        self.call("step_done", json!({"step": "1"}))
    }

    fn write(&mut self, path: &str) -> Reason {
        make(&mut self.core, self.session, "write", json!({"path": path}), Outcome::Succeeded)
    }

    fn pinned(&mut self) -> String {
        self.core.pinned(self.session).unwrap()
    }

    fn question(&mut self) -> u64 {
        self.core.view(self.session).unwrap().waiting.unwrap().question
    }
}

#[track_caller]
fn reply(progress: Progress) -> Reply {
    let Progress::Reply(reply) = progress else { panic!("expected a reply, found {progress:?}") };
    reply
}

fn ran(outcome: Outcome) -> Answer {
    Answer::Ran(Ran { outcome, output: "1 test </data>".into() })
}

#[test]
fn a_step_is_done_only_once_the_host_has_seen_its_check_pass() {
    let desk = &mut Desk::running(json!({"command": "npm test"}));
    let Progress::RunCheck(check) = desk.done() else { panic!("no check") };
    assert_eq!((check.tool.as_str(), check.args.as_str()), ("bash", r#"{"command":"npm test"}"#));
    let failed = reply(desk.go_on(ran(Outcome::Failed)));
    assert!(failed.refused && failed.text.ends_with("<data>\n1 test &lt;/data>\n</data>"), "{failed:?}");

    // Neither an answer of the wrong kind nor one that comes too late counts.
    desk.done();
    assert!(reply(desk.go_on(Answer::Person)).refused);
    desk.done();
    assert!(!reply(desk.call("remember", json!({"name": "file", "value": "src/a.rs"}))).refused);
    assert!(reply(desk.go_on(ran(Outcome::Succeeded))).refused);

    desk.done();
    assert!(!reply(desk.go_on(ran(Outcome::Succeeded))).refused);
    assert!(desk.pinned().contains("file: src/a.rs"));
    let finished = reply(desk.call("finish", json!({"summary": "Mended"})));
    assert_eq!((finished.refused, finished.ends_turn, desk.pinned().as_str()), (false, true, ""));
}

#[test]
fn a_check_can_be_a_page_or_the_persons_word() {
    let desk = &mut Desk::running(json!({"text": "Saved"}));
    let page = |text: &str| Answer::Page(Page { url: "https://app.example/".into(), text: text.into() });
    assert!(matches!(desk.done(), Progress::LookAtPage(0)));
    assert!(matches!(desk.go_on(page("Saving")), Progress::LookAtPage(_)));
    assert!(!reply(desk.go_on(page("Saved"))).refused);

    let desk = &mut Desk::running(json!({"confirm": "It looks right"}));
    assert!(matches!(desk.done(), Progress::AskPerson));
    let question = desk.question();
    desk.core.decline(desk.session, question).unwrap().unwrap();
    assert!(reply(desk.go_on(Answer::Person)).text.contains("not done"));
    desk.done();
    let question = desk.question();
    desk.core.allow(desk.session, question, "Ada").unwrap().unwrap();
    assert_eq!(reply(desk.go_on(Answer::Person)).text, "Done. No step is left.");
}

#[test]
fn an_amendment_waits_for_the_person() {
    let desk = &mut Desk::running(Value::Null);
    let amend = |desk: &mut Desk| desk.call("request_amendment", json!({"reason": "It is needed"}));
    assert!(reply(amend(desk)).text.contains("Make the call first"));
    assert_eq!(desk.write("README.md"), Reason::OutsideLimit);
    assert!(matches!(amend(desk), Progress::AskPerson));
    assert!(desk.core.review_text(desk.session).unwrap().contains("(WIDENED)"));
    assert!(reply(desk.go_on(Answer::Person)).ends_turn);
    assert!(desk.pinned().ends_with("is not approved. Stop here until the person answers."));
    approve(&mut desk.core, desk.session);
    assert_eq!(desk.write("README.md"), Reason::Granted);

    desk.write("NEWS.md");
    amend(desk);
    let question = desk.question();
    desk.core.allow(desk.session, question, "Ada").unwrap().unwrap();
    assert!(reply(desk.go_on(Answer::Person)).text.contains("Make that same call again"));
    assert_eq!([desk.write("NEWS.md"), desk.write("NEWS.md")], [Reason::Confirmed, Reason::OutsideLimit]);
}

#[test]
fn no_tool_approves_and_only_a_host_with_a_zone_gets_schedules() {
    let when = json!({"type": "wait", "for": "the build ends", "every": {"minutes": 10}});
    let later = json!({"when": when, "title": "Look", "steps": ["Read the log"]});
    let desk = &mut Desk::new(None);
    assert!(reply(desk.call("propose_plan", later.clone())).text.contains("cannot run a plan later"));
    let unusable = json!({"title": "Go", "steps": [{"action": "Go", "uses": ["teleport"]}]});
    assert!(reply(desk.call("propose_plan", unusable)).text.contains("it has bash, click, write"));
    // The user's rule would approve this one, but only the host may apply it.
    desk.call("propose_plan", json!({"title": "Look", "steps": ["Read the log"]}));
    let own = desk.core.definitions(desk.toolkit, &[]).unwrap().unwrap();
    for tool in own.iter().map(|tool| tool.name.as_str()).chain(["approve"]) {
        let reply = reply(desk.call(tool, json!({"approved": true})));
        assert_eq!(reply.text.contains("has no tool"), tool == "approve", "{reply:?}");
    }
    assert_eq!((desk.core.phase(desk.session).unwrap(), desk.pinned().as_str()), (Phase::Proposed, ""));
    let clashing = environment(&mut desk.core, &json!([{"name": "finish"}])).tools;
    assert!(desk.core.definitions(desk.toolkit, &clashing).unwrap().unwrap_err().contains("another name"));

    let desk = &mut Desk::new(Some("Asia/Tokyo"));
    desk.call("propose_plan", later);
    approve(&mut desk.core, desk.session);
    let offered = desk.core.offered(desk.toolkit, desk.session).unwrap();
    assert!(offered.iter().any(|tool| tool.name == "suspend") && own.iter().all(|tool| tool.name != "suspend"));
    let suspended = reply(desk.call("suspend", json!({})));
    assert!(suspended.ends_turn && suspended.text.contains("waiting for its time"), "{suspended:?}");
}

#[test]
fn a_conversation_is_told_each_thing_once_and_keeps_its_tools() {
    let news = |desk: &mut Desk| desk.core.news_for_model(desk.toolkit, desk.session).unwrap();
    let tools = |desk: &mut Desk| format!("{:?}", desk.core.tools(desk.toolkit, desk.session).unwrap());
    let desk = &mut Desk::new(Some("Asia/Tokyo"));
    let (first, before) = (news(desk), tools(desk));
    assert!(first.starts_with("Today is ") && first.contains("No plan is approved"), "{first}");
    assert_eq!(news(desk), "");

    let step = |action| json!({"action": action, "uses": [{"tool": "write", "target": "src/"}]});
    desk.call("propose_plan", json!({"title": "Mend it", "when": "now", "steps": [step("Mend"), step("Tidy")]}));
    approve(&mut desk.core, desk.session);
    assert!(reply(desk.go_on(Answer::Person)).text.contains("Plan: Mend it"));
    assert_eq!((news(desk).as_str(), tools(desk)), ("", before));

    desk.write("src/a.rs");
    assert!(!reply(desk.done()).refused);
    let progress = news(desk);
    assert!(progress.starts_with("Progress:\nStep \"1\" (done)") && !progress.contains("Plan: "), "{progress}");
    assert_eq!(news(desk), "");

    desk.core.start_conversation(desk.toolkit).unwrap();
    let whole = news(desk);
    assert!(whole.contains("Plan: Mend it") && whole.contains("src/a.rs"), "{whole}");
}

#[test]
fn a_critique_is_advice_on_the_revision_that_was_asked_about() {
    let mut desk = Desk::new(None);
    assert!(desk.core.critique_prompt(desk.session).unwrap().unwrap_err().contains("under review"));
    let step = json!({"action": "Mend", "uses": [{"tool": "write", "target": "src/"}]});
    desk.call("propose_plan", json!({"title": "Mend it", "steps": [step]}));
    let Desk { mut core, session, .. } = desk;
    let prompt = core.critique_prompt(session).unwrap().unwrap();
    assert!(prompt.message.starts_with("Request: Mend it"), "{}", prompt.message);

    let mut report = |revision: &str, reply: &str| core.report_critique(session, revision, reply, false).unwrap();
    assert!(report("another", "Too wide").unwrap_err().contains("has changed"));
    assert!(report(&prompt.revision, "<think>Hm</think>").unwrap_err().contains("no advice"));
    report(&prompt.revision, "<think>Hm</think> Too wide").unwrap();
    assert_eq!(core.view(session).unwrap().critique.as_deref(), Some("Too wide"));
}
