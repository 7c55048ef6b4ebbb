//! `./dev fuzz`: runs the targets in fuzz/, from seeds that the tests already hold.

use std::fs;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::project::Project;

pub(crate) const TARGETS: [&str; 6] = ["plan_file", "model_reply", "stream", "shell", "journal", "gate"];

pub(crate) fn run(project: &Project, only: Option<&str>, seconds: u32) -> Result<()> {
    let tools = project.target.join("tools");
    let program = tools.join("bin/cargo-fuzz");
    if !program.exists() {
        let mut install = project.cargo();
        project
            .run("Installing cargo-fuzz", install.args(["install", "--debug", "cargo-fuzz", "--root"]).arg(&tools))?;
    }
    for target in TARGETS.into_iter().filter(|target| only.is_none_or(|only| only == *target)) {
        let (corpus, findings) = (project.target.join("corpus").join(target), project.dist.join("findings"));
        fs::create_dir_all(&corpus)?;
        fs::create_dir_all(&findings)?;
        for (number, seed) in seeds(project, target)?.iter().enumerate() {
            fs::write(corpus.join(format!("seed-{number}")), seed)?;
        }
        // No code here is unsafe, so no sanitizer is needed, and with that no nightly compiler.
        let mut fuzz = project.command(&program);
        fuzz.current_dir(&project.root).args(["run", "--sanitizer=none", "--codegen-units=16", target]).arg(corpus);
        fuzz.args([
            "--",
            "-timeout=30",
            "-rss_limit_mb=1024",
            "-max_len=8192",
            "-verbosity=0",
            "-print_funcs=0",
            "-print_final_stats=1",
        ]);
        fuzz.args([format!("-max_total_time={seconds}"), format!("-artifact_prefix={}/{target}-", findings.display())]);
        project.run(&format!("Fuzzing {target}"), &mut fuzz)?;
    }
    Ok(())
}

fn seeds(project: &Project, target: &str) -> Result<Vec<String>> {
    let read = |path: &str| fs::read_to_string(project.root.join(path)).with_context(|| path.to_owned());
    let lines = |path: &str| anyhow::Ok(read(path)?.lines().map(str::to_owned).collect::<Vec<_>>());
    let objects =
        |path: &str| anyhow::Ok(lines(path)?.iter().filter_map(|line| line.parse().ok()).collect::<Vec<Value>>());
    let part = |value: &Value, pointer: &str| value.pointer(pointer).cloned().unwrap_or_default();
    let replies = objects("crates/formats/tests/samples/replies.jsonl")?;
    let replies = replies.iter().filter_map(|case| Some(case.get("reply")?.as_str()?.to_owned()));
    let own = || {
        anyhow::Ok(read(&format!("fuzz/seeds/{target}.txt"))?.split("\n----\n").map(str::to_owned).collect::<Vec<_>>())
    };
    Ok(match target {
        "plan_file" => {
            let files = [
                "crates/formats/tests/samples/exec-plan.md",
                "crates/formats/tests/samples/native.md",
                "examples/notes.json",
            ];
            files.into_iter().map(read).chain(replies.map(Ok)).collect::<Result<_>>()?
        }
        "model_reply" => own()?.into_iter().chain(replies).collect(),
        "shell" => [lines("crates/scope/tests/lines/reads.txt")?, lines("crates/scope/tests/lines/own.txt")?].concat(),
        "journal" => {
            let events = |name: &str| {
                let entries = objects(&format!("tests/recorded/{name}.expected"))?;
                Ok(entries.iter().filter_map(|line| Some(line.pointer("/entry/event")?.to_string() + "\n")).collect())
            };
            ["follow-people", "mend-code", "pay-invoices"].into_iter().map(events).collect::<Result<_>>()?
        }
        "gate" => {
            let script = |case: &Value| {
                let calls = part(case, "/calls").as_array().cloned().unwrap_or_default();
                let line = |call: &Value| {
                    part(call, "/line/done").as_str().map_or(part(call, "/line").to_string(), str::to_owned)
                };
                calls.iter().fold(part(case, "/plan").to_string(), |text, call| text + "\n" + &line(call))
            };
            objects("crates/core/tests/cases/gate.jsonl")?.iter().map(script).collect()
        }
        _ => own()?,
    })
}
