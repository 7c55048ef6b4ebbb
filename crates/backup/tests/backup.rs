//! The file, written from what the first release stored in the browser.
#![cfg(test)]

use countersign_backup::{Backup, Writer, check_size, merge_settings, read};
use countersign_core::{
    Catalogue, Environment, HumanCommand, JournalHead, Phase, Review, Session, Time, verify_journal,
};
use countersign_messages::{Attachment, ModelSettings, Settings, SiteNote};
use serde::de::DeserializeOwned;
use serde_json::Value;
use sha2::{Digest, Sha256};

const STORED: &str = include_str!("../../../tests/fixtures/browser-format-1.json");
const NOW: Time = Time(4_102_736_500_000);
const SCHEDULED: &str = "07ec984a-78fb-475d-acc4-6060b1ea48e8";

type Stored = (Vec<Attachment>, Vec<String>);

fn table(name: &str) -> Vec<(Value, String)> {
    serde_json::from_value(serde_json::from_str::<Value>(STORED).unwrap()["tables"][name].take()).unwrap()
}

fn unpack<T: DeserializeOwned>(text: &str) -> T {
    serde_json::from_value(serde_json::from_str::<Value>(text).unwrap()["data"].take()).unwrap()
}

fn settings() -> Settings {
    unpack(&table("settings")[0].1)
}

/// The first is the schedule.
fn sessions() -> Vec<Stored> {
    let session = |(id, _): (Value, String)| {
        let files = table("attachments").into_iter().find(|(key, _)| *key == id).map(|(_, text)| unpack(&text));
        let entries = table("entries").into_iter().filter(|(key, _)| key[0] == id).map(|(_, entry)| entry);
        (files.unwrap_or_default(), entries.collect())
    };
    table("sessions").into_iter().map(session).collect()
}

fn file_of(sessions: Vec<Stored>, with_keys: bool) -> String {
    let mut writer = Writer::start();
    writer.settings(settings(), with_keys);
    for (files, journal) in sessions {
        writer.session(verify_journal(&journal, None).unwrap(), NOW, files, &journal);
    }
    writer.finish().unwrap()
}

fn open(text: impl AsRef<[u8]>) -> Result<Backup, String> {
    let tools = Catalogue::from_json(include_str!("../../../extension/tools.json")).unwrap();
    read(text.as_ref(), &Environment { tools, model: Some("scripted".to_owned()), ..Environment::default() }, NOW)
}

#[track_caller]
fn assert_refused(text: impl AsRef<[u8]>, cause: &str) {
    let message = open(text).err().unwrap();
    assert!(message.contains(cause) && !message.contains("sample-key"), "{message}");
}

/// What anyone can do, since the chain is not signed.
fn forge(journal: &mut Vec<String>, event: &str) {
    let JournalHead { entries, hash } = verify_journal(journal, None).unwrap_or_default();
    let entry = format!(r#"{{"at":{},"event":{event},"prev":"{hash}","seq":{},"v":1}}"#, NOW.0, entries + 1);
    let hash: String = Sha256::digest(&entry).iter().map(|byte| format!("{byte:02x}")).collect();
    journal.push(format!(r#"{{"hash":"{hash}","entry":{entry}}}"#));
}

#[test]
fn everything_comes_back_and_a_schedule_waits_to_be_resumed() {
    let mut backup = open(file_of(sessions(), true)).unwrap();
    assert_eq!(backup.settings, Some(settings()));
    for (saved, (files, journal)) in backup.sessions.iter().zip(sessions()) {
        assert!(saved.journal.starts_with(&journal) && saved.attachments == files);
        assert_eq!(verify_journal(&saved.journal, None).as_ref(), Ok(saved.session.head()));
    }
    let phases: Vec<_> = backup.sessions.iter().map(|saved| saved.session.phase(NOW)).collect();
    let [paused, proposed] = [Phase::Paused, Phase::Proposed];
    assert_eq!(phases, [paused, proposed, proposed, proposed, Phase::Completed, paused]);

    let schedule = &mut backup.sessions[0].session;
    assert_eq!((&*schedule.opening().id, schedule.next_due()), (SCHEDULED, None));
    assert_eq!(schedule.view(&Default::default(), NOW).message, Session::IMPORTED);
    schedule.human(HumanCommand::Resume { by: "Ada".to_owned() }, NOW).unwrap();
    assert_eq!(schedule.next_due(), Some(Time(4_105_102_620_000)));
}

#[test]
fn keys_are_left_out_unless_asked_for() {
    assert!(file_of(Vec::new(), true).contains("sample-key"));
    assert!(!file_of(sessions(), false).contains("sample-key"));
}

#[test]
fn line_ends_blank_lines_and_a_byte_order_mark_change_nothing() {
    let file = file_of(sessions(), false);
    let journals = |text: &str| open(text).unwrap().sessions.into_iter().map(|saved| saved.journal).collect::<Vec<_>>();
    assert_eq!(journals(&format!("\u{FEFF}{}", file.replace('\n', " \r\n\r\n"))), journals(file.trim_end()));
}

#[test]
fn a_newer_damaged_or_oversized_file_is_refused_with_the_cause() {
    let file = file_of(sessions(), true);
    assert_refused(file.replacen(":1}", ":2}", 1), "has format 2, and this Countersign reads format 1. Update");
    for other in ["", "# A plan", r#"{"title": "A plan"}"#, STORED] {
        assert_refused(other, "not a Countersign backup");
    }
    assert_refused(b"\xFF\xFE{\0", "not UTF-8");
    assert_refused(
        file.replacen("Count the", "Erase the", 1),
        "line 5: a journal does not verify, at entry 2: it does not",
    );
    assert_refused(file.replace(r#""review":"always""#, r#""review":"off""#), "does not match its digest");
    assert_refused(file.replace(r#""key":"sample-key""#, r#""key":["sample-key"]"#), "line 2: it is damaged");
    assert_refused(file.repeat(2), "something follows its end");
    let lines: Vec<_> = file.lines().collect();
    for at in 1..lines.len() {
        assert_refused(lines[..at].join("\n"), "its end is missing");
        assert_refused([&lines[..at], &lines[at + 1..]].concat().join("\n"), "cannot be read at line");
    }
    assert!(check_size(512 << 20).is_ok() && check_size((512 << 20) + 1).unwrap_err().contains("512 MiB"));
}

#[test]
fn what_the_extension_would_never_store_is_refused() {
    let (_, journal) = sessions().remove(0);
    assert_refused(file_of(vec![(Vec::new(), journal.clone()); 2], false), "one session twice");
    let file = Attachment { name: "a".to_owned(), media_type: String::new(), base64: String::new() };
    assert_refused(file_of(vec![(vec![file], journal)], false), "not those that its journal names");
    let mut journal = Vec::new();
    forge(&mut journal, r#"{"started":{"id":"settings","request":""}}"#);
    assert_refused(file_of(vec![(Vec::new(), journal)], false), "not made by the extension");
}

#[test]
fn a_forged_journal_cannot_show_one_plan_and_run_another() {
    let harmless = r#"{"proposed":{"author":"person","notes":[],"revision":"x",
        "plan":{"title":"Harmless","steps":[{"id":"1","action":"Look"}]}}}"#
        .replace('\n', "");
    let ends = [r#"{"paused":{"why":""}}"#, r#"{"failed":{"reason":""}}"#, r#"{"retried":{"by":""}}"#, r#""stalled""#];
    for end in ends {
        // The paused run, which has no schedule.
        let (files, mut journal) = sessions().remove(5);
        forge(&mut journal, &harmless);
        forge(&mut journal, end);
        let session = open(file_of(vec![(files, journal)], false)).unwrap().sessions.remove(0).session;
        assert_eq!(session.phase(NOW), Phase::Proposed, "{end}");
    }
}

#[test]
fn settings_lose_nothing_and_no_key_goes_to_the_files_address() {
    let present = settings();
    let model = |url: &str| Some(ModelSettings { url: url.to_owned(), name: "other".to_owned(), ..Default::default() });
    let note = SiteNote { site: "bank.example".to_owned(), text: "Pay on Friday".to_owned() };
    let saved = Settings {
        planner: model("https://models.example/v1"),
        reviewer: model("https://elsewhere.example/v1"),
        notes: vec![note.clone(), present.notes[0].clone()],
        review: Review::Off,
        ..Settings::default()
    };
    let merged = merge_settings(&present, saved);
    assert_eq!((merged.model, merged.review), (present.model.clone(), Review::Off));
    assert_eq!([merged.planner.unwrap().key, merged.reviewer.unwrap().key], ["sample-key", ""]);
    assert_eq!(merged.notes, [present.notes[0].clone(), note]);
    assert_eq!(merge_settings(&present, open(file_of(Vec::new(), false)).unwrap().settings.unwrap()), present);
}
