//! `./dev bench` runs this with the dist folder and the Cedar baseline, once it has built both.

mod gate;
mod hooks;
mod long_runs;
mod opening;
mod process;
mod sandbox;
mod scripted_model;
mod table;
mod timing;
mod workload;

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, bail};

use crate::table::Unit;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let Some((task, rest)) = arguments.split_first() else { bail!("run this through ./dev bench") };
    match (task.to_str(), rest) {
        (Some("all"), [dist, cedar, trivial_panel]) => all(dist.as_ref(), cedar.as_ref(), trivial_panel.as_ref()),
        (Some("sandbox"), [dist]) => sandbox::measure(dist.as_ref()),
        (Some("hooks"), [dist]) => hooks::measure(dist.as_ref()),
        (Some("long-runs"), [dist]) => long_runs::measure(dist.as_ref()),
        (Some("opening"), [dist]) => opening::measure(dist.as_ref()),
        (Some("peak"), command) => process::print_peak(command),
        (Some("import"), [file]) => process::import(file.as_ref()),
        (Some("open"), [file]) => process::open(file.as_ref()),
        (Some("idle"), _) => Ok(()),
        _ => bail!("run this through ./dev bench"),
    }
}

fn all(dist: &Path, cedar: &Path, trivial_panel: &Path) -> Result<()> {
    let folder = tempfile::tempdir_in(dist)?;
    println!("{}", table::HEAD);
    gate::measure(dist, cedar, folder.path())?;
    process::replay(dist, folder.path())?;
    process::scaling(folder.path())?;
    long_runs::measure(dist)?;
    opening::measure(dist)?;
    opening::in_the_browser()?;
    sandbox::measure(dist)?;
    hooks::measure(dist)?;
    panel(trivial_panel)?;
    table::within("`dist/countersign.wasm`", Unit::Bytes, size(&dist.join("countersign.wasm"))?, 3e6);
    table::within("`dist/chrome/`", Unit::Bytes, size(&dist.join("chrome"))?, 6e6);
    Ok(())
}

fn panel(trivial: &Path) -> Result<()> {
    let mut browser = Command::new("node_modules/.bin/tsx");
    let printed = browser.arg("bench/panel.ts").arg(trivial).stderr(Stdio::inherit()).output()?.stdout;
    let [trivial, awake, asleep] = serde_json::from_slice::<[f64; 3]>(&printed)?.map(|milliseconds| milliseconds * 1e6);
    table::row(
        "Opening the panel to a card, with 1,000 plans stored, against a trivial panel",
        Unit::Time,
        awake,
        trivial,
        2.0,
    );
    table::row("The same when the worker has to start", Unit::Time, asleep, trivial, 2.0);
    Ok(())
}

fn size(path: &Path) -> Result<f64> {
    if path.is_dir() {
        std::fs::read_dir(path)?.map(|entry| size(&entry?.path())).sum()
    } else {
        Ok(path.metadata()?.len() as f64)
    }
}
