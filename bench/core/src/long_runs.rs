//! What a whole run costs the real program, at one length and at ten times that. Each step or row writes a file.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context as _, Result, ensure};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike as _;
use serde_json::{Value, json};

use crate::scripted_model::{ScriptedModel, Turn};
use crate::table::{Unit, row};

const MOST: f64 = 12.0;
const ROUNDS: usize = 3;

/// A plan, and the model's turns that carry it out.
type Work = (Value, Vec<Turn>);

struct Cost {
    nanoseconds: f64,
    bytes_sent: f64,
}

pub(crate) fn measure(dist: &Path) -> Result<()> {
    let program = dist.canonicalize()?.join("countersign");
    // No run's files are removed until all are measured. On ext4, making a file takes longer for each that was just deleted.
    let folders = tempfile::tempdir()?;
    let run = |work: fn(usize) -> Work, count| run(&program, folders.path(), work(count), count);
    // This compiles the component.
    run(steps, 1)?;
    let compare = |what: &str, work: fn(usize) -> Work, count: usize| {
        let (mut short, mut long) = (Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            short.push(run(work, count / 10)?);
            long.push(run(work, count)?);
        }
        let (short, long) = (median(short)?, median(long)?);
        row(&format!("{what}: CPU time"), Unit::Time, long.nanoseconds, short.nanoseconds, MOST);
        if long.bytes_sent > 0.0 {
            row(&format!("{what}: sent to the model"), Unit::Bytes, long.bytes_sent, short.bytes_sent, MOST);
        }
        anyhow::Ok(())
    };
    compare("A run of 500 steps, against 50", steps, 500)?;
    compare("A run of 500 steps of exact calls, against 50", exact_steps, 500)?;
    compare("A table of 1,000 planned rows, against 100", planned_rows, 1_000)?;
    compare("A ledger of 1,000 rows, against 100", ledger, 1_000)?;
    compare("A ledger of 10,000 rows, against 1,000", ledger, 10_000)
}

fn median(mut costs: Vec<Cost>) -> Result<Cost> {
    costs.sort_by(|one, other| one.nanoseconds.total_cmp(&other.nanoseconds));
    costs.into_iter().nth(ROUNDS / 2).context("nothing was measured")
}

/// Only the approved run is measured, and not the proposal before it.
fn run(program: &Path, folders: &Path, (plan, turns): Work, files: usize) -> Result<Cost> {
    let (folder, cache) = (tempfile::tempdir_in(folders)?.keep(), folders.join("cache"));
    let [home, workspace, plan_file] = ["home", "work", "plan.json"].map(|name| folder.join(name));
    fs::create_dir(&workspace)?;
    fs::write(&plan_file, plan.to_string())?;
    let model = ScriptedModel::start(turns)?;
    let command = || {
        let mut command = Command::new(program);
        command.env_clear().env("PATH", "/usr/bin:/bin").env("HOME", &home).env("XDG_CACHE_HOME", &cache);
        command.current_dir(&workspace).stdin(Stdio::null());
        command
    };
    let proposal =
        command().args(["plan", "--json", "--model", "m", "--url", &model.url, "--plan"]).arg(&plan_file).output()?;
    let proposed: Value = serde_json::from_slice(&proposal.stdout)
        .with_context(|| String::from_utf8_lossy(&proposal.stderr).into_owned())?;
    let field =
        |name: &str| proposed.get(name).and_then(Value::as_str).with_context(|| format!("no {name} in {proposed}"));

    let before = cpu_of_children()?;
    let ran = command().args(["approve", field("id")?, field("revision")?]).output()?;
    let nanoseconds = cpu_of_children()? - before;
    ensure!(ran.status.success(), "the run did not complete: {}", String::from_utf8_lossy(&ran.stderr));
    ensure!(fs::read_dir(workspace.join("notes"))?.count() == files, "the run did not write every file");
    Ok(Cost { nanoseconds, bytes_sent: model.bytes_received() as f64 })
}

fn cpu_of_children() -> Result<f64> {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    Ok((usage.user_time() + usage.system_time()).num_nanoseconds() as f64)
}

fn path(at: usize) -> String {
    format!("notes/{at}.md")
}

fn note(at: usize) -> Value {
    json!({"path": path(at), "content": format!("The note on customer {at}.\n")})
}

fn grant(at: usize) -> Value {
    json!({"tool": "write_file", "args": {"path": {"equals": path(at)}}, "max_calls": 1})
}

fn done(step: usize) -> (&'static str, Value) {
    ("step_done", json!({"step": step.to_string(), "note": "Written"}))
}

fn finish() -> (&'static str, Value) {
    ("finish", json!({"summary": "All are written"}))
}

fn step(at: usize, key: &str, only: &Value) -> Value {
    json!({"id": at.to_string(), "action": format!("Write the note on customer {at}"), key: [only]})
}

fn steps(count: usize) -> Work {
    let steps: Vec<_> = (0..count).map(|at| step(at, "allow", &grant(at))).collect();
    let turns = (0..count).map(|at| vec![("write_file", note(at)), done(at)]);
    (json!({"title": "Notes", "steps": steps}), turns.chain([vec![finish()]]).collect())
}

fn exact_steps(count: usize) -> Work {
    let steps: Vec<_> =
        (0..count).map(|at| step(at, "calls", &json!({"tool": "write_file", "args": note(at)}))).collect();
    (json!({"title": "Notes", "steps": steps}), Vec::new())
}

fn per_item(allow: &[Value], ledger: &Value, turns: impl Iterator<Item = Turn>) -> Work {
    let steps = json!([{"id": "0", "action": "Write a note on each customer", "allow": allow}]);
    (
        json!({"title": "Notes", "steps": steps, "memory": {"ledger": ledger}}),
        turns.chain([vec![done(0), finish()]]).collect(),
    )
}

fn planned_rows(count: usize) -> Work {
    let planned =
        |at| json!({"tool": "write_file", "args": {"path": {"equals": path(at)}}, "max_calls": 1, "row": path(at)});
    let allow: Vec<_> = (0..count).map(planned).collect();
    per_item(&allow, &json!({"action": "write"}), (0..count).map(|at| vec![("write_file", note(at))]))
}

fn ledger(count: usize) -> Work {
    let allow = json!({"tool": "write_file", "args": {"path": {"path": "notes/*.md"}}, "max_calls": count});
    let turn = |at| {
        let write = json!({"path": path(at), "content": "A note.\n", "ledger_row": path(at)});
        vec![("write_file", write), ("update_ledger", json!({"status": "processed"}))]
    };
    let ledger = json!({"action": "write", "items": (0..count).map(path).collect::<Vec<_>>()});
    per_item(&[allow], &ledger, (0..count).map(turn))
}
