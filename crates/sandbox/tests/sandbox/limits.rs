//! Commands that would not end by themselves. Each is bounded all the same, in case the limit fails.

use std::cell::Cell;
use std::time::Duration;

use countersign_sandbox::{Ending, Limits};

use crate::fixture::{Fixture, granted, run, run_with};

/// Why it was stopped, and whether earlier build output is still on the layer.
fn stopped(limits: Limits, line: &str) -> (String, bool) {
    let mut fixture = Fixture::new("");
    fixture.options.layer = Some("test".into());
    run(&fixture.open(), "touch /tmp/warm");
    fixture.options.limits = limits;
    let finished = fixture.open().run(&format!("touch changed; {line}"), &granted(), &mut |_| {}, &|| false).unwrap();
    let Ending::Stopped(why) = finished.ending else { panic!("{finished:?}") };
    assert!(finished.files.is_empty());
    fixture.options.limits = Limits::default();
    (why.to_string(), run(&fixture.open(), "ls; ls /tmp | grep warm; :").output == "warm\n")
}

#[test]
fn time() {
    let limits = Limits { time: Duration::from_millis(200), ..Limits::default() };
    assert_eq!(stopped(limits, "trap '' TERM; exec >&- 2>&-; sleep 60"), ("it ran for 0.2 s".into(), true));
}

#[test]
fn output() {
    let limits = Limits { output_bytes: 100 << 10, ..Limits::default() };
    assert_eq!(stopped(limits, "yes | head -c 10M"), ("it printed more than 100 KiB".into(), true));
}

#[test]
fn writing_clears_the_layer() {
    let limits = Limits { written_bytes: 1 << 20, ..Limits::default() };
    for line in ["head -c 4M /dev/zero > /tmp/big; sleep 60", "truncate -s 1G sparse"] {
        assert_eq!(stopped(limits, line), ("it wrote more than 1 MiB to the disk".into(), false));
    }
}

#[test]
fn a_full_disk_stops_only_a_command_that_writes() {
    let limits = Limits { free_bytes: 1 << 60, ..Limits::default() };
    assert!(stopped(limits, "head -c 4M /dev/zero > big").0.starts_with("it was filling the disk"));
    let mut fixture = Fixture::new("");
    fixture.options.limits = limits;
    run(&fixture.open(), "touch small");
}

#[test]
fn processes() {
    let limits = Limits { processes: 10, ..Limits::default() };
    let line = "grow() { (($1)) && { grow $(($1 - 1)) & grow $(($1 - 1)) & }; sleep 60; }; grow 4";
    assert_eq!(stopped(limits, line), ("it had more than 10 processes at once".into(), true));
}

#[test]
fn output_streams_and_the_caller_can_stop_it() {
    let fixture = Fixture::new("");
    let has_spoken = Cell::new(false);
    let finished =
        fixture.open().run("echo begun; sleep 60", &granted(), &mut |_| has_spoken.set(true), &|| has_spoken.get());
    assert_eq!(finished.unwrap().ending, Ending::Stopped(countersign_sandbox::Stop::Interrupted));
}

#[test]
fn no_background_process_survives() {
    let fixture = Fixture::new("");
    let marker = format!("60.{}", std::process::id());
    run_with(
        &fixture.open(),
        &format!("setsid sleep {marker} & nohup sleep {marker} >&- 2>&- & sleep 0.05"),
        &granted(),
    );
    let commands = std::fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|entry| std::fs::read(entry.path().join("cmdline")).ok());
    assert!(!commands.into_iter().any(|command| command == format!("sleep\0{marker}\0").as_bytes()));
}
