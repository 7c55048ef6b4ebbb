//! The `countersign` program: the reference host. It reaches the planner only through the component's WIT interface.

mod agent;
mod arguments;
mod draw;
mod files;
mod history;
mod plan_files;
mod replay;
mod review;
mod settings;
mod store;
mod terminal;
mod tools;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use countersign_host::Countersign;

use crate::arguments::Command;

static COMPONENT: &[u8] = include_bytes!(env!("COUNTERSIGN_COMPONENT", "build the program with ./dev build"));

fn main() -> ExitCode {
    run(Command::parse()).unwrap_or_else(|error| {
        // A reader such as `head` that has seen enough is no fault.
        if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        terminal::say(&format!("countersign: {error:#}"));
        ExitCode::FAILURE
    })
}

fn run(command: Command) -> Result<ExitCode> {
    let mut core = Countersign::load(COMPONENT, files::cache_folder().as_deref())?;
    match command {
        Command::Run(run) => return agent::start(core, run),
        Command::Resume(stored) => return agent::resume(core, &stored),
        Command::Clone(stored) => return agent::clone(core, &stored),
        Command::Check(check) => return plan_files::check(&mut core, &check),
        Command::List => history::list(&mut core)?,
        Command::Show { id } => history::show(&mut core, &id)?,
        Command::Diff { id, from, to } => history::diff(&mut core, &id, from, to)?,
        Command::Journal { id } => history::journal(&mut core, &id)?,
        Command::Import { file } => plan_files::import(&mut core, &file)?,
        Command::Export(export) => plan_files::export(&mut core, &export)?,
        Command::NextRuns { plan, now, count } => plan_files::next_runs(&mut core, &plan, &now, count)?,
        Command::Replay(replay) => replay::run(&mut core, &replay)?,
    }
    Ok(ExitCode::SUCCESS)
}
