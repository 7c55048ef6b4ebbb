//! The hash chain, and what is kept out of it.

use countersign_core::review::describe_journal;
use countersign_core::{AgentCommand, JournalHead, Restart, Session, Time, verify_journal};
use sha2::{Digest, Sha256};

use crate::desk::{Desk, START, call, host};

fn synced() -> (Vec<String>, JournalHead) {
    let mut desk = Desk::granted(r#"{"tool": "sync"}"#);
    (desk.play("sync => allow granted").journal(), desk.session.head().clone())
}

fn fault(lines: &[String], known: Option<&JournalHead>) -> String {
    assert!(Session::open(lines, known, host(), Restart::Inspect, START).is_err());
    verify_journal(lines, known).unwrap_err().to_string()
}

/// The journal with one line edited and given the hash that fits.
fn forged(lines: &[String], at: usize, from: &str, to: &str) -> Vec<String> {
    let entry = lines[at].split_once(r#""entry":"#).unwrap().1.strip_suffix('}').unwrap().replace(from, to);
    let hash: String = Sha256::digest(&entry).iter().map(|byte| format!("{byte:02x}")).collect();
    let mut lines = lines.to_vec();
    lines[at] = format!(r#"{{"hash":"{hash}","entry":{entry}}}"#);
    lines
}

#[test]
fn an_edited_removed_or_moved_entry_is_found() {
    let (lines, head) = synced();
    assert_eq!(verify_journal(&lines, None).as_ref(), Ok(&head));
    let broken = "it does not follow the entry before it, so one was removed, moved or replaced";
    for at in 0..lines.len() - 1 {
        let [mut edited, mut removed, mut moved] = [(); 3].map(|()| lines.clone());
        edited[at] = edited[at].replace(r#""at":18"#, r#""at":19"#);
        removed.remove(at);
        moved.swap(at, at + 1);
        assert_eq!(fault(&edited, None), format!("entry {}: it does not match its hash, so it was edited", at + 1));
        assert_eq!(
            [fault(&removed, None), fault(&moved, None)],
            [(); 2].map(|()| format!("entry {}: {broken}", at + 1))
        );
    }
    assert_eq!(fault(&forged(&lines, 2, "Ada", "Eve"), None), format!("entry 4: {broken}"));
}

#[test]
fn a_kept_head_shows_a_cut_or_rewritten_end() {
    let (lines, head) = synced();
    assert_eq!(fault(&lines[..4], Some(&head)), "expected at least 5 entries, found 4: the end is missing");
    assert_eq!(fault(&[], None), "expected at least 1 entries, found 0: the end is missing");
    assert_eq!(
        fault(&forged(&lines, 4, "succeeded", "failed"), Some(&head)),
        "entry 5: its hash is not the one that was kept, so the journal was rewritten"
    );
    assert_eq!(verify_journal(&lines, Some(&verify_journal(&lines[..2], None).unwrap())), Ok(head));
}

#[test]
fn another_format_is_not_guessed_at() {
    let (lines, _) = synced();
    assert_eq!(fault(&["{".into()], None), "entry 1: it is not a journal entry");
    assert_eq!(
        fault(&forged(&lines, 0, r#""v":1"#, r#""v":0"#), None),
        "entry 1: it has format 0, which never existed"
    );
    assert!(fault(&forged(&lines, 0, r#""v":1"#, r#""v":2"#), None).ends_with("upgrade Countersign"));
    assert!(fault(&forged(&lines, 4, "ended", "undone"), None).ends_with("a newer Countersign may read it"));
}

#[test]
fn it_says_who_approved_and_how_each_call_ended() {
    let described = describe_journal(&synced().0).unwrap();
    let kinds: Vec<_> = described.iter().map(|line| line.kind.as_str()).collect();
    assert_eq!(kinds, ["started", "proposed", "approved", "called", "ended"]);
    assert!(described[2].text.contains(r#"by: {"person":"Ada"}"#) && described[3].text.contains(r#"verdict: "allow""#));
}

#[test]
fn secrets_stay_out_of_it() {
    let mut desk = Desk::granted(
        r#"{"tool": "type_text"}, {"tool": "bash", "args": {"command": "any"}}, {"tool": "sync", "args": {"password": {"equals": ""}}}"#,
    );
    desk.play(
        r#"begin type_text {"text": "hunter2"} @ {"secret": true} => allow granted
           end 1 succeeded typed hunter2
           begin bash {"command": "login --password hunter2"} => allow granted
           end 2 failed bad token=hunter2
           begin read_file {"path": "a"} => allow read
           end 3 succeeded hunter2
           sync {"password": "hunter2"} => deny outside-limit
           update_record {"fields": {"list": [{"API-Key": "hunter2"}]}} => deny no-grant
           amend It needs token=hunter2 => ask confirm-amendment
           approve
           update_record {"fields": {"list": [{"API-Key": "hunter2"}]}} => ask confirm-value
           decline
           fail secret: hunter2 => allow recorded"#,
    );
    for line in desk.journal() {
        assert!(!line.contains("hunter2"), "{line}");
    }
}

#[test]
fn whatever_is_recorded_reads_back_the_same() {
    let mut desk = Desk::granted(r#"{"tool": "click"}"#);
    let mut odd = call("click");
    odd.args.insert("ref".into(), serde_json::json!([u64::MAX, i64::MIN, 5.0, -0.0, 1e300, 5e-324, "\u{0}\u{2028}\n"]));
    assert!(desk.session.agent(AgentCommand::Call(odd), Time(0)).is_allowed());
    desk.play(&format!("fail {} => deny malformed: A command may hold 8 MiB. Shorten it.", "x".repeat(8 << 20)));
    let reopened = Session::open(&desk.journal(), None, host(), Restart::Inspect, START).unwrap();
    assert!(reopened.same_state_as(&desk.session));
    assert_eq!(desk.view().activity[0].at, START, "a clock set back does not reorder the journal");
}
