//! The chores behind `./dev`.

mod checks;
mod extension;
mod program;
mod project;
mod setup;

use anyhow::Result;
use clap::{Parser, ValueEnum};

use crate::project::Project;

/// Builds, tests and runs Countersign. Each command first sets up what is missing.
#[derive(Parser)]
#[command(name = "./dev", bin_name = "./dev")]
enum Chore {
    /// Open a browser with the extension and the practice site, or with no display run an example in the terminal
    Run,
    /// Check format, lints and types, and run every test
    Test,
    /// Score a real model's plans. Try: ./dev eval --help
    #[command(disable_help_flag = true)]
    Eval {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Leave dist/countersign, dist/countersign.wasm and dist/chrome/
    Build {
        /// Skip optimising the WebAssembly: larger and slower, but rebuilt in seconds
        #[arg(long)]
        quick: bool,
        /// Build only this part
        part: Option<Part>,
    },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// The component and the program that embeds it
    Program,
    Extension,
}

fn main() -> Result<()> {
    let chore = Chore::parse();
    let project = Project::here()?;
    setup::node_packages(&project)?;
    match chore {
        Chore::Run => run(&project),
        Chore::Test => checks::all(&project),
        Chore::Eval { arguments } => eval(&project, &arguments),
        Chore::Build { quick, part } => {
            if part != Some(Part::Extension) {
                program::build(&project, quick)?;
            }
            if part != Some(Part::Program) {
                extension::build(&project, quick)?;
            }
            Ok(())
        }
    }
}

fn eval(project: &Project, arguments: &[String]) -> Result<()> {
    program::build(project, false)?;
    project.run("Building the evaluation", program::cargo(project, "build").args(["--example", "eval"]))?;
    project.run("Planning each request", project.command(project.target.join("release/examples/eval")).args(arguments))
}

fn run(project: &Project) -> Result<()> {
    let has_display = !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some());
    if has_display {
        setup::chromium(project)?;
        extension::build(project, false)?;
        return project.run("Opening the browser", project.command("npm").args(["run", "--silent", "demo"]));
    }
    program::build(project, false)?;
    let folder = project.dist.join("demo");
    std::fs::create_dir_all(&folder)?;
    let mut example = project.command(project.dist.join("countersign"));
    example.current_dir(folder).args(["run", "--plan"]).arg(project.root.join("examples/notes.json"));
    project.run("There is no display, so here is an example plan in the terminal, in dist/demo", &mut example)
}
