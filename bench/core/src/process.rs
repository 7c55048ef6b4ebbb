//! What takes a process of its own to measure: starting the program, and peak memory.

use std::ffi::OsString;
use std::fmt::Write as _;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context as _, Result, anyhow, ensure};
use countersign_core::{Restart, Session};
use nix::sys::resource::{UsageWho, getrusage};

use crate::table::{Unit, row, within};
use crate::timing::{each, in_turn};
use crate::{gate, workload};

type Reader = fn(&Path) -> Result<()>;

pub(crate) fn replay(dist: &Path, folder: &Path) -> Result<()> {
    let file = |name: &str, text: &str| fs::write(folder.join(name), text).map(|()| folder.join(name));
    let call = workload::calls().into_iter().nth(1).unwrap_or_default();
    let mut replay = Command::new(dist.join("countersign"));
    replay.arg("replay").arg("--tools").arg(file("tools.json", workload::TOOLS)?);
    replay.arg("--plan").arg(file("plan.json", &workload::plan(20))?).arg(file("call.jsonl", &call)?);
    // This first run also warms the cache.
    ensure!(String::from_utf8(replay.output()?.stdout)?.contains("\"allow\""), "replay did not allow the call");
    let time = |command: &mut Command| each(&[()], |()| command.stdout(Stdio::null()).status());
    let node = time(Command::new("node").args(["-e", "0"]));
    row("`countersign replay` of one call, against `node -e 0`", Unit::Time, time(&mut replay), node, 0.2);
    within("Its peak memory", Unit::Bytes, peak_of(&replay)?, 40e6);
    Ok(())
}

pub(crate) fn scaling(folder: &Path) -> Result<()> {
    let journal = |entries| anyhow::Ok(gate::journal(&mut workload::approved(20)?, entries)?.join("\n"));
    let inputs: [(&str, &str, Reader, [String; 2]); 2] = [
        ("Importing 500 Markdown steps, against 50", "import", import, [markdown(50), markdown(500)]),
        ("Opening 100,000 entries, against 10,000", "open", open, [journal(10_000)?, journal(100_000)?]),
    ];
    let own = |arguments: [&std::ffi::OsStr; 2]| peak_of(Command::new(std::env::current_exe()?).args(arguments));
    for (what, task, read, texts) in inputs {
        let [small, large] = ["small", "large"].map(|name| folder.join(name));
        for (path, text) in [&small, &large].into_iter().zip(texts) {
            fs::write(path, text)?;
            read(path)?;
        }
        let [small_time, large_time] = in_turn([&[&small], &[&large]], |path| read(path));
        row(&format!("{what}: time"), Unit::Time, large_time, small_time, 12.0);
        let memory = |path: &Path| anyhow::Ok(own([task.as_ref(), path.as_ref()])? - own(["idle".as_ref(); 2])?);
        row(&format!("{what}: memory"), Unit::Bytes, memory(&large)?, memory(&small)?, 12.0);
    }
    Ok(())
}

pub(crate) fn import(path: &Path) -> Result<()> {
    countersign_formats::import(&fs::read(path)?).map(drop).map_err(|error| anyhow!("{error}"))
}

pub(crate) fn open(path: &Path) -> Result<()> {
    let lines: Vec<_> = fs::read_to_string(path)?.lines().map(str::to_owned).collect();
    Ok(Session::open(&lines, None, workload::environment()?, Restart::Inspect, workload::NOW).map(drop)?)
}

/// Runs a command, and prints the most memory that it held, in bytes.
pub(crate) fn print_peak(command: &[OsString]) -> Result<()> {
    let (program, arguments) = command.split_first().context("name a program")?;
    ensure!(Command::new(program).args(arguments).stdout(Stdio::null()).status()?.success(), "{program:?} failed");
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    println!("{}", getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss() * unit);
    Ok(())
}

/// A child starts out with its parent's peak, so a small process stands between.
fn peak_of(command: &Command) -> Result<f64> {
    let mut peak = Command::new(std::env::current_exe()?);
    peak.arg("peak").arg(command.get_program()).args(command.get_args()).stderr(Stdio::inherit());
    Ok(String::from_utf8(peak.output()?.stdout)?.trim().parse()?)
}

fn markdown(steps: usize) -> String {
    let detail = "Read the old table, map each column to its new name, and write the rows in batches. ".repeat(16);
    (1..=steps).fold("# Move the data\n\n## Steps\n\n".to_owned(), |mut text, at| {
        let _ =
            write!(text, "### Step {at}: Move table {at}\n\n{detail}\n\n- Done when: `cargo test t{at}` passes\n\n");
        text
    })
}
