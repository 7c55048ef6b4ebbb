//! `countersign exec`: one command in the sandbox, for people and for other hosts. It never runs one unconfined.

mod allowed_call;
mod grant;
mod held;
mod printer;

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::thread::JoinHandle;

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, Args};
use countersign_host::Countersign;
use countersign_host::types::Outcome;
use countersign_sandbox::{Ending, Finished, Options, Permission, Sandbox, Stop};

use self::grant::Grant;
pub(crate) use self::held::HeldChanges;
use self::printer::Printer;
use crate::settings::Settings;
use crate::terminal::{self, say};
use crate::{files, interrupt, tools};

/// The last two are as `timeout` has them.
const NOT_APPLIED: u8 = 123;
const STOPPED: u8 = 124;
const NOT_RUN: u8 = 125;

const FOR_HOSTS: &str = "For hosts with a session of their own";

#[derive(Args, Default)]
#[command(
    group(ArgGroup::new("task").required(true).args(["line", "apply", "probe", "forget", "call"])),
    after_help = "Exit status: the command's own, or 123 its changes were not applied, 124 it was stopped, 125 there is \
                  no sandbox or it could not be run."
)]
pub(crate) struct Exec {
    /// What it may change: a file, a folder or a glob. If it changes anything else, nothing is applied
    #[arg(long, value_name = "GLOB", requires = "line")]
    changes: Vec<String>,
    /// A host that it may reach, as NAME or NAME:PORT, or a folder that starts with / or ../
    #[arg(long, value_name = "HOST_OR_FOLDER", requires = "line")]
    reach: Vec<String>,
    /// Keep its build output, home folder and /tmp for the next command that names this layer
    #[arg(long, value_name = "NAME")]
    layer: Option<String>,
    /// Remove the layer
    #[arg(long, requires = "layer")]
    forget: bool,
    /// Say whether there is a sandbox here
    #[arg(long)]
    probe: bool,
    /// Apply nothing, and hold its changes for --apply
    #[arg(long, requires_all = ["report", "layer", "line"], conflicts_with = "changes", help_heading = FOR_HOSTS)]
    hold: bool,
    /// Write its outcome and its changes here, as JSON
    #[arg(long, value_name = "FILE", requires = "hold", help_heading = FOR_HOSTS)]
    report: Option<PathBuf>,
    /// A grant names it, so it sees nothing that other commands left on the layer
    #[arg(long, requires = "hold", help_heading = FOR_HOSTS)]
    granted: bool,
    /// Report changes at or below this path although git ignores it
    #[arg(long, value_name = "PATH", requires = "hold", help_heading = FOR_HOSTS)]
    keep: Vec<String>,
    /// Hide this too, such as the host's own store
    #[arg(long, value_name = "PATH", help_heading = FOR_HOSTS)]
    hide: Vec<PathBuf>,
    /// Apply the held changes that a report named
    #[arg(long, value_name = "ID", requires = "layer", help_heading = FOR_HOSTS)]
    apply: Option<String>,
    /// Run the command that the gate of an agent's hooks has allowed under this name
    #[arg(long, value_name = "NAME", exclusive = true, help_heading = FOR_HOSTS)]
    call: Option<String>,
    /// A line for bash, or a program and its arguments
    #[arg(last = true, value_name = "LINE")]
    line: Vec<String>,
}

/// The component, loaded by the time it is first needed. A command that prints and changes nothing never waits for it.
struct Core {
    load: fn() -> Result<Countersign>,
    loading: Option<JoinHandle<Result<Countersign>>>,
    loaded: Option<Countersign>,
}

impl Core {
    /// If there can be no other thread, `get` loads it.
    fn load_meanwhile(&mut self) {
        if self.loaded.is_none() {
            self.loading = std::thread::Builder::new().spawn(self.load).ok();
        }
    }

    fn get(&mut self) -> Result<&mut Countersign> {
        let core = match self.loading.take() {
            Some(thread) => thread.join().ok().context("the component could not be loaded")??,
            None => self.loaded.take().map_or_else(self.load, Ok)?,
        };
        Ok(self.loaded.insert(core))
    }
}

pub(crate) fn run(exec: &Exec, load: fn() -> Result<Countersign>) -> ExitCode {
    let status = exec.carry_out(&mut Core { load, loading: None, loaded: None }).unwrap_or_else(|error| {
        terminal::say_error(&error);
        if exec.apply.is_some() { NOT_APPLIED } else { NOT_RUN }
    });
    ExitCode::from(status)
}

impl Exec {
    fn carry_out(&self, core: &mut Core) -> Result<u8> {
        if let Some(name) = &self.call {
            return allowed_call::run(name, core);
        }
        // Whatever fails from here on, the host must not read an earlier command's report.
        self.write_report(Outcome::NotRun, None)?;
        let workspace = files::workspace()?;
        let settings = Settings::load(&workspace)?;
        let options = self.options(core, &settings, &workspace)?;
        let layer = self.layer.as_deref().unwrap_or_default();
        if self.forget {
            return countersign_sandbox::forget_layer(&options, layer).map(|()| 0);
        }
        if let Some(id) = &self.apply {
            let folder = countersign_sandbox::caller_folder(&options, layer)?;
            return HeldChanges { workspace: &workspace, folder }.apply(id).context("nothing was applied").map(|()| 0);
        }
        ensure!(settings.sandbox.enabled, "the sandbox is turned off in {}", files::settings_file()?.display());
        if self.probe {
            Sandbox::open(options).context("there is no sandbox")?;
            return terminal::print("Commands run in a sandbox here.").map(|()| 0);
        }
        core.load_meanwhile();
        let sandbox = Sandbox::open_untried(options).context("there is no sandbox")?;
        let status = self.run_line(core, &sandbox, &workspace);
        sandbox.drop_in_background();
        status
    }

    fn options(&self, core: &mut Core, settings: &Settings, workspace: &Path) -> Result<Options> {
        // Only the user's own lists could let a preset's key through.
        let has_own = !settings.sandbox.variables.is_empty() || !settings.sandbox.network_variables.is_empty();
        let mut hidden = settings.key_variables(&if has_own { core.get()?.presets()? } else { Vec::new() });
        hidden.extend(settings.servers.values().flat_map(|server| server.secret_variables()));
        let mut options = settings.sandbox.options(workspace, hidden)?;
        options.layer.clone_from(&self.layer);
        options.hidden_places.extend(self.hide.iter().cloned());
        Ok(options)
    }

    fn run_line(&self, core: &mut Core, sandbox: &Sandbox, workspace: &Path) -> Result<u8> {
        let grant =
            (!self.changes.is_empty()).then(|| Grant::new(core.get()?, workspace, &self.changes)).transpose()?;
        let reaches_outside = !self.reach.is_empty();
        let permission = Permission {
            granted: self.granted || grant.is_some() || reaches_outside,
            reaches: self.reach.clone(),
            keeps: grant.as_ref().map_or(&self.keep, |grant| &grant.keeps).clone(),
        };
        // Only what reaches outside can have had an effect once its changes are dropped.
        let if_cut_short = if reaches_outside { Outcome::Unknown } else { Outcome::Failed };
        self.write_report(if reaches_outside { Outcome::Unknown } else { Outcome::NotRun }, None)?;
        let finished = self.run_printing(core, sandbox, &permission)?;
        finished.notes().lines().for_each(|note| say(&format!("countersign: {note}")));
        let status = match &finished.ending {
            Ending::Exited(status) => u8::try_from(*status).unwrap_or(1),
            // After `| head` that is no news, unless it was to change something.
            Ending::Stopped(Stop::OutputClosed) if !permission.granted && !self.hold => return Ok(STOPPED),
            Ending::Stopped(why) => {
                say(&format!("countersign: The command was stopped, because {why}. None of its changes were applied."));
                return self.write_report(if_cut_short, None).map(|()| STOPPED);
            }
        };
        let outcome = if status == 0 { Outcome::Succeeded } else { Outcome::Failed };
        let held = HeldChanges { workspace, folder: sandbox.caller_folder() };
        let settle = || {
            let Finished { files, changed_meanwhile, .. } = finished;
            ensure!(changed_meanwhile.is_empty(), "{} changed while it ran", tools::listed(&changed_meanwhile));
            // Only a command without a grant can be a planner's rehearsal.
            let changed = held.hold(files, self.hold && !permission.granted)?;
            if let Some(changed) = changed.as_ref().filter(|_| !self.hold) {
                grant::judge(grant, core, changed)?;
                held.apply(&changed.id)?;
            }
            Ok(changed)
        };
        match settle().context("none of the command's changes were applied") {
            Ok(changed) => self.write_report(outcome, changed).map(|()| status),
            Err(error) => {
                terminal::say_error(&error);
                self.write_report(if reaches_outside { outcome } else { Outcome::NotRun }, None).map(|()| NOT_APPLIED)
            }
        }
    }

    fn run_printing(&self, core: &mut Core, sandbox: &Sandbox, permission: &Permission) -> Result<Finished> {
        let line = match self.line.as_slice() {
            [line] => line.clone(),
            words => shlex::try_join(words.iter().map(String::as_str))?,
        };
        interrupt::watch(None, String::new())?;
        let mut printer = Printer::new(core);
        let has_failed = Cell::new(false);
        let should_stop = || has_failed.get() || interrupt::pending().is_some();
        let mut finished =
            sandbox.run(&line, permission, &mut |text| has_failed.set(!printer.add(text)), &should_stop)?;
        if printer.finish()? && finished.ending == Ending::Stopped(Stop::Interrupted) {
            finished.ending = Ending::Stopped(Stop::OutputClosed);
        }
        Ok(finished)
    }

    fn write_report(&self, outcome: Outcome, changed: Option<countersign_host::commands::Changed>) -> Result<()> {
        let Some(file) = &self.report else { return Ok(()) };
        let written = std::fs::write(file, held::report(outcome, changed).to_string() + "\n");
        written.with_context(|| format!("cannot write {}", file.display()))
    }
}
