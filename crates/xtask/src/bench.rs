//! `./dev bench`: builds what is measured and its baselines, then prints the table. `tasks` is the benchmark on real apps.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use crate::project::Project;
use crate::setup::Browser;
use crate::{extension, program, setup};

pub(crate) fn run(project: &Project) -> Result<()> {
    setup::browser(project, Browser::Chromium)?;
    setup::sandbox(project)?;
    program::build(project, false)?;
    extension::build(project, false)?;
    let trivial_panel = trivial_panel(project)?;

    let cedar = project.target.join("cedar");
    for (doing, task) in
        [("Linting", &["clippy", "--", "--deny", "warnings"][..]), ("Building", &["build", "--release"])]
    {
        let mut cargo = project.cargo();
        cargo.current_dir(project.root.join("bench/cedar")).env("CARGO_TARGET_DIR", &cedar).args(task);
        project.run(&format!("{doing} the Cedar baseline"), &mut cargo)?;
    }
    // As optimised as a host that embeds the core would make it, and as Cedar is.
    let mut build = project.cargo();
    build.args(["build", "--release", "--package", "countersign-bench"]);
    project.run("Building the benchmarks", &mut build)?;

    let mut bench = project.command(project.target.join("release/countersign-bench"));
    bench.arg("all").arg(&project.dist).arg(cedar.join("release/countersign-cedar-baseline")).arg(trivial_panel);
    project.run("Measuring", &mut bench)
}

pub(crate) fn tasks(project: &Project, arguments: &[String]) -> Result<()> {
    let has = |words: &[&str]| arguments.iter().any(|argument| words.contains(&argument.as_str()));
    if !arguments.is_empty() && !has(&["--help", "-h", "--summary"]) {
        let wants_firefox = has(&["firefox", "--browser=firefox"]);
        setup::browser(project, if wants_firefox { Browser::Firefox } else { Browser::Chromium })?;
        extension::build(project, false)?;
    }
    let mut play = project.command(project.root.join("node_modules/.bin/tsx"));
    project.run("Tasks on real apps", play.arg("tests/apps/run.ts").args(arguments))
}

/// The files that turn Countersign's extension into the trivial one. It is built as the real panel is.
fn trivial_panel(project: &Project) -> Result<PathBuf> {
    let folder = project.target.join("trivial-panel");
    fs::create_dir_all(&folder)?;
    let (script, module) =
        extension::bind(&project.bindings(), &project.build_wasm("countersign-trivial-panel", false)?, "trivial")?;
    project.shrink_wasm(&module, &folder.join("trivial.wasm"))?;
    fs::copy(script, folder.join("trivial.js"))?;
    let start =
        "import load, { mount } from './trivial.js';\nawait load({ module_or_path: 'trivial.wasm' });\nmount();\n";
    fs::write(folder.join("panel.js"), start)?;
    fs::write(folder.join("panel.css"), "")?;
    fs::write(folder.join("worker.js"), "chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });\n")?;
    Ok(folder)
}
