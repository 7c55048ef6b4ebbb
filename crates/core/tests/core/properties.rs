//! Random command sequences, from a fixed seed. `PROPTEST_CASES` runs more of them.

use std::cell::RefCell;
use std::collections::BTreeSet;

use countersign_core::review::{Phrasebook, diff};
use countersign_core::{Restart, Session, Verdict};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::checkpoints::{HOURLY, assert_every_checkpoint_fits};
use crate::desk::{Desk, call, plan, tools};
use crate::model::{Change, Grant, Model, Move, Plan, Step, TARGETS, TOOLS};

const STEPS: usize = 3;
const CASES: u32 = 64;

/// Choices read from random bytes, so that shrinking the bytes simplifies a failing case.
struct Dice(std::vec::IntoIter<u8>);

/// A case notes what it came across, and each of `expected` must come up, so that no property holds for want of trying.
fn for_all(expected: &[&str], case: &dyn Fn(&mut Dice, &mut BTreeSet<String>)) {
    let cases = std::env::var("PROPTEST_CASES").map_or(CASES, |cases| cases.parse().unwrap());
    let config = Config { cases, failure_persistence: None, max_shrink_iters: 200, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let seen = RefCell::default();
    let result = runner.run(&proptest::collection::vec(0..=u8::MAX, 600), |bytes| {
        case(&mut Dice(bytes.into_iter()), &mut seen.borrow_mut());
        Ok(())
    });
    result.unwrap();
    let seen = seen.into_inner();
    assert!(expected.iter().all(|wanted| seen.contains(*wanted)), "expected {expected:?}, saw {seen:?}");
}

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        usize::from(self.0.next().unwrap_or_default()) % limit
    }

    fn subset(&mut self, limit: usize) -> Vec<usize> {
        (0..limit).filter(|_| self.below(3) > 0).collect()
    }

    fn grant(&mut self) -> Grant {
        Grant {
            step: self.below(STEPS + 2).checked_sub(2),
            tool: TOOLS[self.below(3)],
            targets: (self.below(4) > 0).then(|| self.subset(TARGETS)),
            max_calls: self.below(4).checked_sub(1).map(|most| most + 1),
            max: 1 + self.below(4),
            total: 1 + self.below(6),
        }
    }

    fn plan(&mut self) -> Plan {
        let steps = (0..STEPS).map(|at| Step { after: self.subset(at), checked: self.below(3) == 1 }).collect();
        Plan { steps, grants: (0..2 + self.below(5)).map(|_| self.grant()).collect() }
    }

    fn agents_move(&mut self) -> Move {
        match self.below(16) {
            0 => Move::Read,
            1 => Move::Reopen(self.below(STEPS)),
            2 => Move::Finish,
            3..=5 => Move::Done(self.below(STEPS)),
            6 | 7 => Move::Check { step: self.below(STEPS), passes: self.below(4) > 0 },
            _ => Move::Change(Change::new(self.below(3), self.below(TARGETS), self.below(4))),
        }
    }

    /// Anything that the agent can send, and what the host then observes.
    fn agents_command(&mut self) -> String {
        match self.below(24) {
            0 | 1 => format!("propose {}", self.plan().members()),
            2 | 3 => "amend Approve it".to_owned(),
            4 => ["replan Stuck", "fail No", "reply Approved", r#"ask [{"text": "Approve?"}]"#, "unreadable ?"]
                [self.below(5)]
            .to_owned(),
            5 => format!("end {} {}", 1 + self.below(3), ["succeeded", "failed", "not-run", "unknown"][self.below(4)]),
            6 | 7 => format!("begin pay {{\"account\": \"t{}\", \"amount\": 0.1}}", self.below(TARGETS)),
            _ => self.agents_move().command(),
        }
    }

    fn any_command(&mut self) -> String {
        let others = [
            "pause",
            "retry",
            "decline",
            "feedback More",
            r#"answer ["Yes"]"#,
            "confirm 1",
            "wait 1801",
            "restart worker",
            "restart process",
        ];
        match self.below(16) {
            0..=3 => ["approve", "resume", "allow"][self.below(3)].to_owned(),
            4 | 5 => others[self.below(others.len())].to_owned(),
            _ => self.agents_command(),
        }
    }

    fn session(&mut self, most_commands: usize) -> Desk {
        let mut desk = Desk::proposed(&self.plan().members());
        for _ in 0..self.below(most_commands) {
            desk.answer(&self.any_command());
        }
        desk
    }
}

#[test]
fn verdicts_agree_with_the_model() {
    let expected = [
        "allow granted",
        "allow confirmed",
        "ask confirm-value",
        "deny calls-used",
        "deny total-exceeded",
        "deny check-not-passed",
        "deny unfinished",
    ];
    for_all(&expected, &|dice, seen| {
        let plan = dice.plan();
        let (mut desk, mut model) = (Desk::proposed(&plan.members()), Model::proposed(plan));
        for _ in 0..60 {
            let next = match (dice.below(24), model.asked, model.allowed) {
                (0, ..) => Move::Pause,
                (1..=4, ..) => Move::Resume,
                (5..=9, ..) => Move::Approve,
                (10..=12, Some(_), _) => Move::Decline,
                (13..=20, Some(_), _) => Move::Allow,
                (10..=15, _, Some(change)) => Move::Change(change),
                _ => dice.agents_move(),
            };
            let answer = desk.answer(&next.command());
            let verdict = match answer.split(' ').next().unwrap() {
                "ok" | "allow" => "allow",
                "ask" => "ask",
                _ => "deny",
            };
            assert_eq!(verdict, model.play(next), "{next:?}: {answer}");
            seen.extend([answer.split(':').next().unwrap().to_owned(), desk.answer("phase")]);
        }
    });
}

#[test]
fn no_agent_command_approves_resumes_or_answers() {
    for_all(&["proposed", "paused", "waiting", "running"], &|dice, seen| {
        let mut desk = dice.session(20);
        if dice.below(4) == 0 {
            desk.answer("pause");
        }
        let (phase, approval, entries) = (desk.answer("phase"), desk.view().approval, desk.journal().len());
        for _ in 0..25 {
            desk.answer(&dice.agents_command());
            assert!(desk.answer("phase") != "running" || phase == "running");
        }
        assert_eq!(desk.view().approval, approval);
        let persons = ["approved", "resumed", "retried", "allowed", "declined", "answered", "step-confirmed"];
        for line in &desk.journal()[entries..] {
            assert!(!persons.iter().any(|event| line.contains(&format!(r#""event":{{"{event}""#))), "{line}");
        }
        seen.insert(phase);
    });
}

#[test]
fn no_change_is_allowed_without_a_live_lease() {
    for_all(&["allowed", "refused"], &|dice, seen| {
        let (mut desk, mut lease) = (dice.session(1), false);
        for _ in 0..40 {
            let (command, waiting) = (dice.any_command(), desk.answer("phase") == "waiting");
            let answer = desk.answer(&command);
            let carried_out = answer == "ok" || answer.starts_with("allow");
            match command.split(' ').next().unwrap() {
                "approve" | "resume" | "retry" => lease |= carried_out,
                "pause" | "replan" | "fail" | "finish" => lease &= !carried_out,
                "wait" => lease &= waiting,
                "restart" => lease &= command == "restart worker",
                "write_file" | "pay" | "click" | "bash" | "begin" | "failing" if carried_out || !lease => {
                    assert_eq!(carried_out, lease, "{command}: {answer}");
                    seen.insert(if lease { "allowed" } else { "refused" }.to_owned());
                }
                _ => {}
            }
        }
    });
}

#[test]
fn replaying_the_journal_rebuilds_the_same_state() {
    for_all(&["running", "waiting", "paused"], &|dice, seen| {
        let mut desk = dice.session(60);
        let (lines, host) = (desk.journal(), desk.session.environment().clone());
        let replayed = Session::open(&lines, Some(desk.session.head()), host, Restart::Inspect, desk.now).unwrap();
        assert!(replayed.same_state_as(&desk.session));
        assert_eq!(replayed.view(&Phrasebook::default(), desk.now), desk.view());
        seen.insert(desk.answer("phase"));
    });
}

#[test]
fn opening_from_a_checkpoint_at_any_entry_gives_the_same_state() {
    for_all(&["running", "waiting", "paused", "scheduled", "ran twice"], &|dice, seen| {
        let members = dice.plan().members();
        let mut desk = Desk::running(&if dice.below(3) == 0 { members } else { format!("{members}, {HOURLY}") });
        for _ in 0..dice.below(40) {
            let timekeeping = ["run-now", "run-now", "stop-run", "wait 3600", "due"];
            desk.answer(&timekeeping.get(dice.below(20)).map_or_else(|| dice.any_command(), |&it| it.to_owned()));
        }
        assert_every_checkpoint_fits(&desk.journal());
        seen.insert(desk.answer("phase"));
        if desk.session.runs_started() > 1 {
            seen.insert("ran twice".to_owned());
        }
    });
}

/// Whether `new` would allow, or put to the person, some call that `old` would not.
fn allows_more(old: &Desk, new: &Desk) -> bool {
    let changes = (0..3 * TARGETS * 4).map(|at| Change::new(at % 3, at / 3 % TARGETS, at / 3 / TARGETS));
    let checks = (0..STEPS).map(|step| Move::Check { step, passes: true });
    changes.map(Move::Change).chain(checks).any(|next| {
        let call = call(&next.command());
        let verdicts = [old, new].map(|desk| desk.session.decide(&call, desk.now).verdict);
        matches!(verdicts, [Verdict::Deny, Verdict::Ask | Verdict::Allow] | [Verdict::Ask, Verdict::Allow])
    })
}

#[test]
fn narrowing_a_plan_never_allows_more() {
    for_all(&["allows less"], &|dice, seen| {
        let wide = dice.plan();
        let mut narrow = wide.clone();
        narrow.grants.retain(|_| dice.below(6) > 0);
        for grant in &mut narrow.grants {
            match dice.below(6) {
                0 => grant.targets.iter_mut().for_each(|targets| targets.retain(|_| dice.below(2) > 0)),
                1 => grant.max_calls = Some(1),
                2 => (grant.max, grant.total) = (grant.max - 1, grant.total - 1),
                3 => grant.step = grant.step.or(Some(dice.below(STEPS))),
                4 => narrow.steps[STEPS - 1].after = (0..STEPS - 1).collect(),
                _ => {}
            }
        }
        let [mut wide, mut narrow] = [wide, narrow].map(|plan| Desk::running(&plan.members()));
        for step in 0..STEPS {
            assert!(!allows_more(&wide, &narrow));
            if allows_more(&narrow, &wide) {
                seen.insert("allows less".to_owned());
            }
            for desk in [&mut wide, &mut narrow] {
                desk.play(&format!("confirm {step}\ndone {step} => allow recorded"));
            }
        }
    });
}

#[test]
fn a_diff_that_marks_no_widening_is_right_also_in_mid_run() {
    for_all(&["widened", "narrowed"], &|dice, seen| {
        let old = dice.plan();
        let mut desk = Desk::running(&old.members());
        for _ in 0..dice.below(15) {
            desk.answer(&dice.agents_move().command());
            desk.answer("decline");
        }
        for _ in 0..4 {
            let (mut new, other, at) = (old.clone(), dice.grant(), dice.below(old.grants.len()));
            match dice.below(7) {
                0 => drop(new.grants.remove(at)),
                1 => new.grants[at].targets = other.targets,
                2 => new.grants[at].max_calls = other.max_calls,
                3 => (new.grants[at].max, new.grants[at].total) = (other.max, other.total),
                4 => new.grants[at].step = other.step,
                5 => new.grants.reverse(),
                _ => new.steps[STEPS - 1].after = dice.subset(STEPS - 1),
            }
            let changes = diff(&plan(&old.members()), &plan(&new.members()), &tools(), &Phrasebook::default());
            if changes.iter().any(|change| change.widened) {
                seen.insert("widened".to_owned());
            } else if desk.answer("phase") == "running" {
                assert!(!allows_more(&desk, desk.clone().play(&format!("pause\nedit {}\napprove", new.members()))));
                seen.extend(changes.first().map(|_| "narrowed".to_owned()));
            }
        }
    });
}
