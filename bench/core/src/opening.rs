//! Opening a schedule with 10,000 runs behind it, against one with 100, through the real program and the real store.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use anyhow::{Context as _, Result, anyhow, ensure};
use countersign_core::plan::Plan;
use countersign_core::{
    AgentCommand, Call, Catalogue, Environment, HumanCommand, Observation, Opening, Outcome, Problem, Session, Time,
};
use serde_json::json;

use crate::table::{Unit, beside, row};
use crate::timing::in_turn;

const ID: &str = "0123456789abcdef";
const CALL: &str = r#"{"tool": "write_file", "args": {"path": "tick.txt", "content": "tick"}}"#;
const HOUR: i64 = 60 * 60 * 1000;
/// The most runs of this plan that can follow a checkpoint before it is renewed.
const RUNS_AFTER_CHECKPOINT: i64 = 9;

pub(crate) fn measure(dist: &Path) -> Result<()> {
    let (folder, program) = (tempfile::tempdir()?, dist.canonicalize()?.join("countersign"));
    let [few, many] = [100, 10_000].map(|runs| Store::after(runs, &program, &folder.path().canonicalize()?));
    let (few, many) = (few?, many?);
    for command in [&["show", ID][..], &["list"], &["run-due"], &["resume", ID]] {
        let mut all_succeeded = true;
        let [short, long] = in_turn([&[&few], &[&many]], |store| all_succeeded &= store.open(command).is_ok());
        ensure!(all_succeeded, "{command:?} failed while it was timed");
        let name = command.first().unwrap_or(&"");
        row(&format!("`countersign {name}` on a schedule with 10,000 runs, against 100"), Unit::Time, long, short, 2.0);
    }
    fs::remove_file(many.session.join("checkpoint"))?;
    let began = std::time::Instant::now();
    many.open(&["show", ID])?;
    beside("Its first opening after an upgrade, which replays it all", Unit::Time, began.elapsed().as_secs_f64() * 1e9);
    Ok(())
}

pub(crate) fn in_the_browser() -> Result<()> {
    let printed =
        Command::new("node_modules/.bin/tsx").arg("bench/opening.ts").stderr(Stdio::inherit()).output()?.stdout;
    let [short, long] = serde_json::from_slice::<[f64; 2]>(&printed)?.map(|milliseconds| milliseconds * 1e6);
    row("Opening a schedule with 10,000 runs in the extension, against 100", Unit::Time, long, short, 2.0);
    Ok(())
}

/// A home folder with one hourly schedule.
struct Store {
    program: PathBuf,
    home: PathBuf,
    session: PathBuf,
    anchor: String,
}

impl Store {
    fn after(runs: i64, program: &Path, folder: &Path) -> Result<Self> {
        let home = folder.join(runs.to_string());
        let (session, program) = (home.join("data/countersign/sessions").join(ID), program.to_owned());
        let mut store = Self { program, home, session, anchor: String::new() };
        [&store.session, &store.workspace()].into_iter().try_for_each(fs::create_dir_all)?;
        let tools = store.run(&["tools", "--json"])?;
        fs::write(store.session.join("tools.json"), &tools)?;

        let last_hour = SystemTime::UNIX_EPOCH.elapsed()?.as_millis() as i64 / HOUR * HOUR;
        let workspace = Some(store.workspace().display().to_string());
        let environment = Environment { tools: Catalogue::from_json(&tools)?, workspace, ..Environment::default() };
        let (mut session, mut journal) = (approved(environment, Time(last_hour - runs * HOUR))?, String::new());
        for runs_left in (0..runs).rev() {
            make_run(&mut session, Time(last_hour - runs_left * HOUR))?;
            journal.extend(session.take_entries().into_iter().map(|entry| entry + "\n"));
            if [RUNS_AFTER_CHECKPOINT, 0].contains(&runs_left) {
                fs::write(store.session.join("journal.jsonl"), &journal)?;
                // With `due` in the past, `run-due` has to open the session.
                let (head, flags) = (session.head(), json!({"compact": false}));
                let anchor = json!({"format": 1, "workspace": store.workspace(), "flags": flags,
                    "entries": head.entries, "hash": head.hash, "due": 0, "bytes": journal.len()});
                store.anchor = anchor.to_string();
                ensure!(store.open(&["list"])?.contains("scheduled"), "the schedule does not stand");
            }
        }
        Ok(store)
    }

    fn workspace(&self) -> PathBuf {
        self.home.join("work")
    }

    fn open(&self, arguments: &[&str]) -> Result<String> {
        fs::write(self.session.join("session.json"), &self.anchor)?;
        self.run(arguments)
    }

    fn run(&self, arguments: &[&str]) -> Result<String> {
        let mut command = Command::new(&self.program);
        command.args(arguments).current_dir(self.workspace()).stdin(Stdio::null());
        command.env("XDG_DATA_HOME", self.home.join("data")).env("XDG_CONFIG_HOME", self.home.join("config"));
        let output = command.env("XDG_CACHE_HOME", self.home.with_file_name("cache")).output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
        Ok(String::from_utf8(output.stdout)?)
    }
}

fn approved(environment: Environment, now: Time) -> Result<Session> {
    let plan = format!(
        r#"{{"title": "Tick", "steps": [{{"id": "1", "action": "Tick", "calls": [{CALL}]}}],
            "schedule": {{"kind": "calendar", "cron": "0 * * * *", "zone": "UTC", "until": "2200-01-01T00:00"}}}}"#
    );
    let plan = Plan::from_json(&plan).map_err(|problems| anyhow!(Problem::list(&problems)))?;
    let mut session = Session::start(Opening { id: ID.to_owned(), ..Opening::default() }, environment, now);
    let revision = plan.revision();
    session.human(HumanCommand::Edit { plan: plan.into(), notes: Vec::new() }, now)?;
    session.human(HumanCommand::Approve { revision, by: "the benchmark".into(), files: Default::default() }, now)?;
    Ok(session)
}

fn make_run(session: &mut Session, now: Time) -> Result<()> {
    ensure!(session.start_due_run(now), "no run was due");
    let decision = session.begin_exact_call("1", &Call::from_json(CALL).map_err(anyhow::Error::msg)?, now)?;
    let call = decision.id.filter(|_| decision.is_allowed()).context(decision.message)?;
    session.observe(Observation::Outcome { call, outcome: Outcome::Succeeded, output: String::new() }, now)?;
    let done = AgentCommand::Done { step: "1".to_owned(), note: String::new() };
    for command in [done, AgentCommand::Finish { summary: "Ticked".to_owned() }] {
        let decision = session.agent(command, now);
        ensure!(decision.is_allowed(), decision.message);
    }
    Ok(())
}
