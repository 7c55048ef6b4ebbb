//! `./dev test`: the quickest checks first.

use anyhow::{Result, anyhow};

use crate::project::Project;
use crate::{extension, program, setup};

/// The crates with no I/O, whose tests need no built component.
const PURE: [&str; 5] =
    ["countersign-scope", "countersign-core", "countersign-formats", "countersign-models", "countersign-driver"];

pub(crate) fn all(project: &Project) -> Result<()> {
    setup::chromium(project)?;
    setup::program(project, "shellcheck")?;
    setup::program(project, "python3")?;
    // Optimising WebAssembly keeps only one core busy.
    std::thread::scope(|scope| {
        let extension = scope.spawn(|| extension::build(project, false));
        without_a_browser(project)?;
        extension.join().map_err(|_| anyhow!("building the extension crashed"))?
    })?;
    project.run("Browser tests", project.command("npm").args(["run", "--silent", "test:browser"]))
}

fn without_a_browser(project: &Project) -> Result<()> {
    let cargo = |doing, arguments: &[&str]| project.run(doing, project.command("cargo").args(arguments));
    let npm = |doing, script| project.run(doing, project.command("npm").args(["run", "--silent", script]));

    cargo("Checking Rust format", &["fmt", "--all", "--check"])?;
    project.run("Linting shell", project.command("shellcheck").args(["dev", ".ci/run"]))?;
    npm("Linting TypeScript", "lint")?;
    npm("Checking TypeScript types", "types")?;

    let mut unit = project.command("cargo");
    unit.args(["test", "--quiet", "--all-features"]).args(PURE.iter().flat_map(|package| ["--package", package]));
    project.run("Unit and property tests", &mut unit)?;

    program::build(project, false)?;
    cargo("Linting Rust", &["clippy", "--workspace", "--all-targets", "--all-features", "--", "--deny", "warnings"])?;
    project.run("Component tests", program::cargo(project, "test").args(["--quiet", "--test", "component"]))?;
    npm("Terminal tests", "test:terminal")?;
    acceptance_cases(project)
}

/// These hold other people's files, so they live beside the checkout and may be absent.
fn acceptance_cases(project: &Project) -> Result<()> {
    let runner = project.root.join("../shared/tools/run_cases.py");
    if !runner.exists() {
        eprintln!("\n== Skipping the acceptance cases: ../shared is not there");
        return Ok(());
    }
    project.run("Acceptance cases", project.command("python3").arg(runner).arg("dist/countersign"))
}
