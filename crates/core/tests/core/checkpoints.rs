//! Opening a journal in parts, and from a checkpoint.

use countersign_core::{JournalHead, Replay, Restart, Session, verify_journal};

use crate::desk::{Desk, START, host};

pub(crate) const HOURLY: &str = r#""schedule": {"kind": "calendar", "cron": "0 * * * *", "zone": "UTC"}"#;
const STEPS: &str = r#""steps": [{"id": "1", "action": "Sync", "allow": [{"tool": "sync"}]}]"#;
const RUN: &str =
    "wait 3600 \n due => running \n sync => allow granted \n done 1 => allow recorded \n finish ok => allow recorded";

fn after_runs(count: usize) -> Desk {
    let mut desk = Desk::running(&format!("{STEPS}, {HOURLY}"));
    (0..count).for_each(|_| _ = desk.play(RUN));
    desk
}

fn replayed(lines: &[String]) -> Replay {
    let mut replay = Replay::new(None);
    replay.add(lines).unwrap();
    replay
}

/// Makes a checkpoint at every entry in turn, and opens the rest of the journal from it.
pub(crate) fn assert_every_checkpoint_fits(lines: &[String]) {
    let whole = Session::open(lines, None, host(), Restart::Inspect, START).unwrap();
    let mut so_far = Replay::new(None);
    for (at, line) in lines.iter().enumerate() {
        so_far.add(&lines[at..=at]).unwrap();
        let checkpoint = so_far.checkpoint().unwrap_or_else(|| panic!("the state does not read back after {line}"));
        let mut replay = Replay::from_checkpoint(&checkpoint, line, Some(whole.head().clone())).unwrap();
        replay.add(&lines[at + 1..]).unwrap();
        assert!(
            Session::open_replayed(replay, host(), Restart::Inspect, START).unwrap().same_state_as(&whole),
            "{line}"
        );
    }
}

#[test]
fn the_released_journal_opens_from_any_entry() {
    let journal = include_str!("../../../../tests/recorded/format-1.journal");
    assert_every_checkpoint_fits(&journal.lines().map(str::to_owned).collect::<Vec<_>>());
}

#[test]
fn a_checkpoint_that_does_not_fit_is_not_used() {
    let lines = after_runs(2).journal();
    let head = |entries: usize| verify_journal(&lines[..entries], None).unwrap();
    let (checkpoint, entry) = (replayed(&lines[..8]).checkpoint().unwrap(), &lines[7]);
    let fits = |checkpoint: &str, entry: &str, known| Replay::from_checkpoint(checkpoint, entry, Some(known)).is_some();
    assert!(fits(&checkpoint, entry, head(8)) && fits(&checkpoint, entry, head(9)));

    assert!(!fits(&checkpoint.replace("Ada", "Eve"), entry, head(9)), "it was edited");
    assert!(!fits(checkpoint.trim_end_matches('}'), entry, head(9)) && !fits("", entry, head(9)), "it was cut");
    assert!(!fits(&checkpoint, &lines[6], head(9)), "it was made at another entry");
    assert!(!fits(&checkpoint, &entry.replace("succeeded", "failed"), head(9)), "its entry was edited");
    assert!(!fits(&checkpoint, entry, head(7)), "it is past the kept head, which would go unchecked");
    assert!(!fits(&checkpoint, entry, JournalHead { hash: head(7).hash, ..head(8) }), "the journal was rewritten");
}

#[test]
fn the_entries_after_a_checkpoint_are_verified() {
    let mut desk = after_runs(2);
    let (lines, known) = (desk.journal(), desk.session.head().clone());
    let checkpoint = replayed(&lines[..8]).checkpoint().unwrap();
    let mut replay = Replay::from_checkpoint(&checkpoint, &lines[7], Some(known)).unwrap();
    assert!(replay.add(&lines[9..]).unwrap_err().to_string().starts_with("entry 9: it does not follow"));
    let opened = Session::open_replayed(replay, host(), Restart::Process, START);
    assert_eq!(opened.unwrap_err().to_string(), "expected at least 13 entries, found 8: the end is missing");
}

#[test]
fn only_a_long_schedule_gets_checkpoints_and_they_do_not_grow() {
    let lines = after_runs(300).journal();
    assert!(!replayed(&lines[..499]).needs_checkpoint());
    let early = replayed(&lines[..503]);
    assert!(early.needs_checkpoint());
    let checkpoint = early.checkpoint().unwrap();

    let mut replay = Replay::from_checkpoint(&checkpoint, &lines[502], None).unwrap();
    replay.add(&lines[503..552]).unwrap();
    assert!(!replay.needs_checkpoint());
    replay.add(&lines[552..]).unwrap();
    assert!(replay.needs_checkpoint());
    // Only its numbers have more digits.
    assert!(replay.checkpoint().unwrap().len() < checkpoint.len() + 50);

    let mut one_run = Desk::running(STEPS);
    (0..300).for_each(|_| _ = one_run.play(r#"read_file {"path": "a"} => allow read"#));
    assert!(!replayed(&one_run.journal()).needs_checkpoint());
}
