//! A simulated year of a schedule, with a host that is switched off and crashes at random moments.

use countersign_core::Time;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::Value;

use crate::desk::{Desk, START};

/// Their clock changes differ in date, direction and size.
const ZONES: [&str; 5] =
    ["America/New_York", "Europe/Lisbon", "Australia/Lord_Howe", "America/Santiago", "Asia/Kolkata"];
const TIMINGS: [&str; 3] = [
    r#""kind": "calendar", "cron": "30 2 * * *""#,
    r#""kind": "interval", "start": "2027-01-16T01:30", "every": "P1D", "missed": "skip""#,
    r#""kind": "interval", "start": "2027-01-16T00:00", "every": "PT19H""#,
];
const DAY: u64 = 24 * 60 * 60;

#[test]
fn every_run_of_a_year_fires_at_most_once_or_is_recorded_as_missed() {
    for (seed, (zone, timing)) in (0..).zip(ZONES.iter().cycle().zip(TIMINGS.iter().cycle()).take(8)) {
        let mut desk = Desk::running(&format!(
            r#""steps": [{{"id": "1", "action": "Look"}}], "schedule": {{{timing}, "zone": "{zone}", "until": "2028-01-14"}}"#
        ));
        let promised = desk.session.plan().unwrap().schedule.as_ref().unwrap().next_runs(START, 1000).unwrap();
        live_through(&mut desk, &mut TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]));

        let (mut ahead, mut fired, mut missed) = (promised.iter(), 0, 0);
        for line in desk.journal() {
            let entry = serde_json::from_str::<Value>(&line).unwrap()["entry"].take();
            let (started, passed) = (&entry["event"]["run-started"], &entry["event"]["missed"]);
            if let Some(due) = started["due"].as_i64() {
                let delay = entry["at"].as_i64().unwrap() - due;
                assert_eq!(ahead.next(), Some(&Time(due)), "{zone} {timing}");
                assert!(
                    delay >= 0 && started["late"] == (delay > 900_000) && !(timing.contains("skip") && delay > 900_000)
                );
                fired += 1;
            } else if let Some(count) = passed["count"].as_u64() {
                assert_eq!(
                    ahead.nth(count as usize - 1).map(|last| last.0),
                    passed["last"].as_i64(),
                    "{zone} {timing}"
                );
                missed += count;
            }
        }
        assert!(
            ahead.next().is_none() && fired > 200 && missed > 10,
            "{zone} {timing}: {fired} fired, {missed} missed"
        );
    }
}

fn live_through(desk: &mut Desk, random: &mut TestRng) {
    let mut roll = |sides: u64| random.next_u64() % sides;
    while !desk.session.phase(desk.now).is_over() {
        if desk.answer("phase") == "paused" {
            desk.play("resume");
        }
        desk.now = desk.now.max(desk.session.next_due().unwrap());
        match roll(60) {
            0 => desk.play(&format!("wait {}", roll(9 * DAY))).answer("restart process"),
            // The clock is set back, and the alarm goes off early.
            1 => {
                desk.now = Time(desk.now.0 - 1000 * roll(2 * DAY) as i64);
                desk.answer("run-now")
            }
            _ => desk.answer(&format!("wait {}", roll(90))),
        };
        if roll(100) == 0 {
            // It starts a run, and dies before that is stored.
            desk.session.clone().start_due_run(desk.now);
            desk.answer("restart process");
        }
        if desk.answer("due") == "running" {
            assert!(!desk.session.start_due_run(desk.now));
            match roll(80) {
                0 => drop(desk.answer("restart process")),
                1 => drop(desk.play("restart worker => running \n fail no => allow recorded")),
                _ => drop(desk.play("done 1 => allow recorded \n finish => allow recorded")),
            }
        }
    }
}
