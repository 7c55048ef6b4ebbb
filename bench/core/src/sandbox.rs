//! What the sandbox adds to a command. Each `countersign exec` is a fresh process.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::table::{Unit, beside, more_than, row};
use crate::timing::in_turn;

const FILES_IN_A_FOLDER: usize = 20;
const MOST_ADDED: f64 = 30e6;
/// This project's own, which has no dependencies to download.
const CRATE: &str = "crates/scope";

pub(crate) fn measure(dist: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let runner = Runner { program: &dist.canonicalize()?.join("countersign"), cache: &folder.path().join("cache") };
    let [empty, large, rust] = ["empty", "large", "rust"].map(|name| folder.path().join(name));
    [&empty, &large, &rust].into_iter().try_for_each(fs::create_dir)?;
    if let Err(error) = succeed(runner.program(&empty).args(["exec", "--probe"])) {
        eprintln!("The sandbox is not measured: {error}");
        return Ok(());
    }

    let [confined, bare] = runner.compare(&empty, &[], "true")?;
    more_than("`countersign exec -- true`, against `bash -c true`", confined, bare, MOST_ADDED);
    let [confined, bare] = runner.compare(&empty, &[], "echo a")?;
    more_than("The same for `echo a`, whose output the core masks", confined, bare, MOST_ADDED);

    fill(&large)?;
    let began = std::time::Instant::now();
    succeed(runner.program(&large).args(["exec", "--", "true"]))?;
    let first = began.elapsed().as_secs_f64() * 1e9;
    let [confined, bare] = runner.compare(&large, &[], "true")?;
    more_than("`exec -- true` in a repository of 100,000 files in 5,000 folders", confined, bare, MOST_ADDED);
    beside("The first command there, which makes the index", Unit::Time, first);

    succeed(Command::new("cp").arg("-r").arg(format!("{CRATE}/.")).arg(&rust))?;
    fs::write(rust.join("Cargo.toml"), "[package]\nname = \"countersign-scope\"\nedition = \"2024\"\n[workspace]\n")?;
    succeed(Command::new("cargo").args(["generate-lockfile", "--offline"]).current_dir(&rust))?;
    let [confined, bare] = runner.compare(&rust, &["--layer", "bench"], "cargo test --offline")?;
    row(&format!("A warm `cargo test` of `{CRATE}` in the sandbox, against bare"), Unit::Time, confined, bare, 1.2);
    Ok(())
}

struct Runner<'a> {
    program: &'a Path,
    cache: &'a Path,
}

impl Runner<'_> {
    fn program(&self, workspace: &Path) -> Command {
        let mut command = command_in(workspace, self.program);
        // With none of the user's own settings.
        command.envs(["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| (name, self.cache.join(name))));
        command
    }

    /// The time in the sandbox, and the bare time.
    fn compare(&self, workspace: &Path, flags: &[&str], line: &str) -> Result<[f64; 2]> {
        let run = |is_confined: &bool| match is_confined {
            true => succeed(self.program(workspace).arg("exec").args(flags).args(["--", line])),
            false => succeed(command_in(workspace, "bash".as_ref()).args(["-c", line])),
        };
        [false, true].iter().try_for_each(run)?;
        // Otherwise the first samples would wait for what was made just now to be written.
        succeed(&mut Command::new("sync"))?;
        let mut all_succeeded = true;
        let times = in_turn([&[true], &[false]], |is_confined| all_succeeded &= run(is_confined).is_ok());
        ensure!(all_succeeded, "`{line}` failed while it was timed");
        Ok(times)
    }
}

fn command_in(workspace: &Path, program: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(workspace).env_remove("CARGO_TARGET_DIR");
    command
}

/// With a secret file, so that git's index has to be read too.
fn fill(workspace: &Path) -> Result<()> {
    for number in 0..100_000 / FILES_IN_A_FOLDER {
        let folder = workspace.join(format!("package-{}/module-{}", number / 50, number % 50));
        fs::create_dir_all(&folder)?;
        (0..FILES_IN_A_FOLDER).try_for_each(|file| fs::write(folder.join(format!("source-{file}.txt")), ""))?;
    }
    succeed(command_in(workspace, "bash".as_ref()).args(["-c", "git init && git add . && echo KEY=hunter2 > .env"]))
}

fn succeed(command: &mut Command) -> Result<()> {
    let output = command.output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).trim());
    Ok(())
}
