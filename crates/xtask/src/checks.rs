//! `./dev test`: the quickest checks first, and the browsers beside the rest.

use anyhow::{Result, anyhow, ensure};

use crate::project::Project;
use crate::setup::Browser;
use crate::{extension, hosts, program, setup};

/// The crates whose tests need neither a built component nor a browser.
const UNIT_TESTED: [&str; 10] = [
    "countersign-scope",
    "countersign-core",
    "countersign-formats",
    "countersign-models",
    "countersign-driver",
    "countersign-backup",
    "countersign-messages",
    "countersign-translations",
    "countersign-background",
    "countersign-panel",
];

pub(crate) fn all(project: &Project) -> Result<()> {
    setup::browser(project, Browser::Chromium)?;
    setup::browser(project, Browser::Firefox)?;
    setup::program(project, "shellcheck")?;
    setup::program(project, "python3")?;
    setup::program(project, "openssl")?;
    setup::sandbox(project)?;
    setup::sandbox_test_tools(project)?;
    setup::pi_test_tools(project)?;
    // Optimising WebAssembly keeps only one core busy, and so does a browser test.
    // The three lanes take about as long as each other.
    side_by_side(|| without_a_browser(project), || with_the_extension(project))
}

fn side_by_side(first: impl FnOnce() -> Result<()>, second: impl FnOnce() -> Result<()> + Send) -> Result<()> {
    std::thread::scope(|scope| {
        let second = scope.spawn(second);
        first().and(second.join().map_err(|_| anyhow!("a check crashed"))?)
    })
}

fn with_the_extension(project: &Project) -> Result<()> {
    extension::build(project, false)?;
    side_by_side(
        || {
            project.npm("Tests of the extension", "test:extension")?;
            project.npm("Held requests and records in Firefox", "test:page:firefox")
        },
        || {
            project.npm("Linting the Firefox extension", "lint:firefox")?;
            // The tests that wait leave their core idle.
            side_by_side(
                || project.npm("Browser tests that wait for real timers", "test:waiting"),
                || project.npm("Tests of the browser's tools", "test:page"),
            )?;
            project.npm("Browser tests on Django's admin and Gitea", "test:apps")
        },
    )
}

fn without_a_browser(project: &Project) -> Result<()> {
    project.run("Checking Rust format", project.cargo().args(["fmt", "--all", "--check"]))?;
    let scripts = ["dev", ".ci/run", "pi/check", "packages/typescript/check", "tests/support/node-packages.sh"];
    project.run("Linting shell", project.command("shellcheck").args(scripts))?;
    project.npm("Linting TypeScript", "lint")?;
    project.npm("Checking TypeScript types", "types")?;

    let mut unit = project.cargo();
    unit.args(["test", "--quiet", "--all-features"])
        .args(UNIT_TESTED.iter().flat_map(|package| ["--package", package]));
    project.run("Unit and property tests", &mut unit)?;
    project.npm("Tests of the worker that need no browser", "test:worker")?;
    let mut sandbox = project.cargo();
    sandbox.args(["test", "--quiet", "--package", "countersign-sandbox", "--package", "countersign-edits"]);
    project.run("Tests of the sandbox, and of applying changes", &mut sandbox)?;

    program::build(project, false)?;
    component_is_small_enough(project)?;
    let clippy = ["clippy", "--workspace", "--all-targets", "--all-features", "--", "--deny", "warnings"];
    project.run("Linting Rust", project.cargo().args(clippy))?;
    let mut program_tests = program::cargo(project, "test");
    program_tests.args(["--quiet", "--test", "component", "--bin", "countersign"]);
    project.run("Tests of the component, and unit tests of the program", &mut program_tests)?;
    hosts::check(project)?;
    project.npm("Terminal tests", "test:terminal")?;
    project.npm("Tests in Claude Code, Gemini CLI and Codex, and of the MCP gateway", "test:agents")?;
    let mut typescript = project.command(project.root.join("packages/typescript/check"));
    project.run("Tests of the TypeScript package", &mut typescript)?;
    project.run("Tests in the Pi coding agent", &mut project.command(project.root.join("pi/check")))?;
    acceptance_cases(project)
}

fn component_is_small_enough(project: &Project) -> Result<()> {
    let bytes = std::fs::metadata(project.component())?.len();
    ensure!(bytes < 3_000_000, "the component has {bytes} bytes and must stay under 3 MB; see docs/performance.md");
    Ok(())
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
