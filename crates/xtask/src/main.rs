//! The chores behind `./dev`.

mod bench;
mod checks;
mod extension;
mod files;
mod fuzz;
mod hosts;
mod licences;
mod manifest;
mod package;
mod panel;
mod program;
mod project;
mod python;
mod setup;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Parser, Subcommand, ValueEnum};

use crate::project::Project;
use crate::setup::Browser;

/// Builds, tests and runs Countersign. Each command first sets up what is missing.
#[derive(Parser)]
#[command(name = "./dev", bin_name = "./dev")]
enum Chore {
    /// Open a browser with the extension and the practice site, or with no display run an example in the terminal
    Run {
        /// Open Firefox instead of Chromium
        #[arg(long)]
        firefox: bool,
    },
    /// Check format, lints and types, and run every test
    Test,
    /// Measure speed and size, each beside its baseline and its target
    Bench {
        #[command(subcommand)]
        other: Option<OtherBench>,
    },
    /// Leave the program's archive, both browsers' zips, the Python wheel and the two npm tarballs in dist/packages/
    Package,
    /// Run the fuzz targets, and leave what they find in dist/findings/
    Fuzz {
        /// Run only this one
        #[arg(value_parser = fuzz::TARGETS)]
        target: Option<String>,
        /// How long to run each
        #[arg(long, default_value_t = 600)]
        seconds: u32,
    },
    /// Make a module into a component, for the program's build script
    #[command(hide = true)]
    Wrap { module: PathBuf, component: PathBuf },
    /// Generate the panel's bindings, for the program's build script
    #[command(hide = true)]
    BindPanel { module: PathBuf, folder: PathBuf },
    /// Score a real model's plans. Try: ./dev eval --help
    #[command(disable_help_flag = true)]
    Eval {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Leave dist/countersign, dist/countersign.wasm, dist/chrome/ and dist/firefox/
    Build {
        /// Skip optimising our own code: larger and slower, but rebuilt in seconds
        #[arg(long)]
        quick: bool,
        /// Build only this part
        part: Option<Part>,
    },
}

#[derive(Subcommand)]
enum OtherBench {
    /// Have a model do everyday tasks on five real web apps. Try: ./dev bench tasks --help
    #[command(disable_help_flag = true)]
    Tasks {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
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
    if let Chore::Wrap { module, component } = &chore {
        return Ok(std::fs::write(component, program::wrap(module)?)?);
    }
    if let Chore::BindPanel { module, folder } = &chore {
        return panel::bind_for_program(module, folder);
    }
    let project = Project::here()?;
    if !matches!(chore, Chore::Run { .. }) {
        setup::node_packages(&project)?;
    }
    match chore {
        Chore::Run { firefox } => run(&project, firefox),
        Chore::Test => checks::all(&project),
        Chore::Package => package::all(&project),
        Chore::Bench { other: None } => bench::run(&project),
        Chore::Bench { other: Some(OtherBench::Tasks { arguments }) } => bench::tasks(&project, &arguments),
        Chore::Fuzz { target, seconds } => fuzz::run(&project, target.as_deref(), seconds),
        Chore::Wrap { .. } | Chore::BindPanel { .. } => Ok(()),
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

/// Builds only the part that it shows, and does not optimise it, so that a first look comes soon.
fn run(project: &Project, firefox: bool) -> Result<()> {
    let has_display = !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some());
    if has_display { run_in_browser(project, firefox) } else { run_in_terminal(project, firefox) }
}

fn run_in_browser(project: &Project, firefox: bool) -> Result<()> {
    setup::node_packages(project)?;
    setup::browser(project, if firefox { Browser::Firefox } else { Browser::Chromium })?;
    extension::build(project, true)?;
    let mut demo = project.command("npm");
    demo.args(["run", "--silent", "demo", "--"]);
    if firefox {
        demo.arg("--firefox");
    }
    project.run("Opening the browser", &mut demo)
}

fn run_in_terminal(project: &Project, firefox: bool) -> Result<()> {
    ensure!(!firefox, "Firefox needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set");
    // The example runs no command, so it does without.
    setup::sandbox(project).unwrap_or_else(|error| eprintln!("Commands will not be confined: {error:#}"));
    program::build_component(project, true)?;
    program::build_around_component(project, true)?;
    let folder = project.dist.join("demo");
    std::fs::create_dir_all(&folder)?;
    let mut example = project.command(project.dist.join("countersign"));
    example.current_dir(folder).args(["run", "--plan"]).arg(project.root.join("examples/notes.json"));
    project.run("There is no display, so here is an example plan in the terminal, in dist/demo", &mut example)
}
