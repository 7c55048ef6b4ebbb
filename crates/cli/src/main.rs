//! The `countersign` program: the reference host. It reaches the planner only through the component's WIT interface.

mod agent;
mod arguments;
mod browser;
mod calls;
mod changes;
mod checkpoint;
mod clock;
mod conversation;
mod draw;
mod due;
mod exec;
mod exec_plan;
mod files;
mod history;
mod hooks;
mod hosted;
mod install;
mod instructions;
mod interrupt;
mod journal_file;
mod json;
mod known_models;
mod lock;
mod mcp_server;
mod plan_files;
mod progress;
mod replay;
mod review;
mod runs;
mod settings;
mod setup;
mod shared_session;
mod store;
mod stored;
mod table;
mod terminal;
mod tools;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};
use countersign_host::Countersign;

use crate::arguments::{Arguments, Command};
use crate::runs::Purpose;
use crate::stored::Halt;

const BAD_USAGE: u8 = 2;

static COMPONENT: &[u8] = include_bytes!(env!("COUNTERSIGN_COMPONENT", "build the program with ./dev build"));

fn main() -> ExitCode {
    // At a limit on file size the write should fail, as on a full disk, and not end the program without a word.
    #[cfg(unix)]
    let _ = nix::sys::signal::SigSet::from(nix::sys::signal::SIGXFSZ).thread_block();
    run(Arguments::parse()).unwrap_or_else(|error| {
        // A reader such as `head` that has seen enough is no fault.
        if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        terminal::say_error(&error);
        ExitCode::FAILURE
    })
}

fn run(Arguments { command, model }: Arguments) -> Result<ExitCode> {
    // Completions are made as a shell starts, which must not wait for the component to compile.
    let core = || anyhow::Ok(Countersign::load(COMPONENT, files::cache_folder().as_deref())?);
    // One of these holds the lock that recovery waits for, and the other runs inside the sandbox.
    // A hook leaves it to its gate.
    if !matches!(command, Some(Command::FinishApply { .. } | Command::Forward { .. } | Command::Hook { .. })) {
        files::workspace().iter().for_each(|folder| changes::recover(folder));
    }
    let Some(command) = command else {
        if terminal::has_person() {
            return conversation::run(&mut core()?, model);
        }
        terminal::say(&Arguments::command().render_help().to_string());
        return Ok(ExitCode::from(BAD_USAGE));
    };
    match command {
        Command::Run { request, options } => return runs::run(&mut core()?, request, options),
        Command::Plan { request, model, output } => return runs::plan(&mut core()?, request, model, output),
        Command::Review(asked) => return review::run(asked, core),
        Command::Approve(approve) => {
            let purpose = Purpose::Approve { later_runs: approve.later_runs };
            return runs::go_on(&mut core()?, approve.into(), purpose);
        }
        Command::Resume(stored) => return runs::go_on(&mut core()?, stored, Purpose::Resume),
        Command::Retry(stored) => return runs::go_on(&mut core()?, stored, Purpose::Retry),
        Command::Complete(stored) => return runs::go_on(&mut core()?, stored, Purpose::Complete),
        Command::RunNow(stored) => return runs::go_on(&mut core()?, stored, Purpose::RunNow),
        Command::Clone(stored) => return runs::clone(&mut core()?, stored),
        Command::Routine { session, fallback } => return runs::routine(&mut core()?, &session, fallback),
        Command::RunDue(output) => return due::run(&mut core()?, output),
        Command::Exec(command) => return Ok(exec::run(&command, core)),
        Command::Check(check) => return plan_files::check(&mut core()?, &check),
        Command::Reject { session, reason } => stored::halt(&mut core()?, &session, &Halt::Reject(&reason))?,
        Command::Pause(session) => stored::halt(&mut core()?, &session, &Halt::Pause)?,
        Command::Cancel(session) => stored::halt(&mut core()?, &session, &Halt::Cancel)?,
        Command::List(output) => history::list(&mut core()?, output)?,
        Command::Schedules(output) => history::schedules(&mut core()?, output)?,
        Command::Show { session, markdown, run } => history::show(&mut core()?, &session, markdown, run)?,
        Command::Diff { session, from, to } => history::diff(&mut core()?, &session, from, to)?,
        Command::Changes(latest) => changes::show(latest.id.as_deref())?,
        Command::Undo(latest) => changes::undo(latest.id.as_deref()).map(drop)?,
        Command::FinishApply { intent } => {
            // The process that started this one reports the error as its own.
            countersign_edits::run_intent(&intent).unwrap_or_else(|error| terminal::say(&format!("{error:#}")));
        }
        Command::Forward { arguments } => return countersign_sandbox::forward(&arguments),
        Command::Table(table) => table::run(&mut core()?, &table)?,
        Command::Ledger { id, run } => history::ledger(&mut core()?, &id, run)?,
        Command::Journal { session, verify } => history::journal(&mut core()?, &session, verify)?,
        Command::Tools(output) => return setup::list_tools(&mut core()?, output),
        Command::Install { agent } => install::install(agent, core)?,
        Command::Uninstall { agent } => install::uninstall(agent)?,
        Command::Mcp { beside_hooks_of: Some(agent), .. } => mcp_server::serve_planning_tools(core()?, agent)?,
        Command::Mcp { workspace, .. } => mcp_server::serve_gateway(core()?, workspace.as_deref())?,
        Command::Hook { agent } => return Ok(hooks::answer_event(agent)),
        Command::Gate { agent, conversation } => hooks::serve(agent, &conversation, core)?,
        Command::SignIn { server } => tools::sign_in(&server)?,
        Command::SignOut { server } => tools::sign_out(&server)?,
        Command::Import { file } => plan_files::import(&mut core()?, &file)?,
        Command::Export(export) => plan_files::export(&mut core()?, &export)?,
        Command::NextRuns { plan, now, count } => plan_files::next_runs(&mut core()?, &plan, &now, count)?,
        Command::Replay(replay) => replay::run(&mut core()?, &replay)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "countersign", &mut script);
            terminal::print(&String::from_utf8_lossy(&script))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
