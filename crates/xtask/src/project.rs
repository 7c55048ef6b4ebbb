//! Where things are, and how to run a tool.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Context, Result, bail, ensure};

pub(crate) const WASM: &str = "wasm32-unknown-unknown";
/// These keep the component under its limit of 3 MB. Most of the saving is in the code that moves structs.
const SMALLER_CODE: [&str; 3] =
    ["-Ctarget-feature=+simd128", "-Cllvm-args=-max-store-memcpy=2", "-Cllvm-args=-inline-call-penalty=10"];

pub(crate) struct Project {
    pub(crate) root: PathBuf,
    pub(crate) dist: PathBuf,
    /// Cargo's build output.
    pub(crate) target: PathBuf,
    failure: OnceLock<String>,
}

impl Project {
    /// `./dev` starts this in the checkout's top folder.
    pub(crate) fn here() -> Result<Self> {
        let root = std::env::current_dir()?;
        ensure!(root.join("dev").is_file(), "run this through ./dev");
        let target =
            std::env::var_os("CARGO_TARGET_DIR").map_or_else(|| root.join("target"), |folder| root.join(folder));
        let dist = root.join("dist");
        std::fs::create_dir_all(&dist)?;
        std::fs::create_dir_all(&target)?;
        Ok(Self { root, dist, target, failure: OnceLock::new() })
    }

    pub(crate) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).env("COUNTERSIGN_COMPONENT", self.component());
        command.env("CARGO_TARGET_DIR", &self.target);
        // `cargo run` sets these for xtask itself. Build scripts that watch them would rerun, and rebuild their crates.
        let inherited = std::env::vars_os().map(|(name, _)| name);
        for name in inherited.filter(|name| {
            name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"))
        }) {
            command.env_remove(name);
        }
        command
    }

    pub(crate) fn cargo(&self) -> Command {
        self.command("cargo")
    }

    pub(crate) fn npm(&self, doing: &str, script: &str) -> Result<()> {
        self.run(doing, self.command("npm").args(["run", "--silent", script]))
    }

    /// Says what it is doing, and fails if the command does. After one failure, no thread starts another command.
    pub(crate) fn run(&self, doing: &str, command: &mut Command) -> Result<()> {
        if let Some(failure) = self.failure.get() {
            bail!("{failure}");
        }
        eprintln!("\n== {doing}");
        let program = command.get_program().display().to_string();
        let status =
            command.status().with_context(|| format!("cannot start {program}; install it and put it on PATH"))?;
        ensure!(status.success(), "{}", self.failure.get_or_init(|| format!("{doing}: {program} ended with {status}")));
        Ok(())
    }

    pub(crate) fn component(&self) -> PathBuf {
        self.target.join("countersign.wasm")
    }

    pub(crate) fn bindings(&self) -> PathBuf {
        self.target.join("bindings")
    }

    /// Builds one package as WebAssembly. Each gets a cargo call of its own, so that their features are not merged.
    pub(crate) fn build_wasm(&self, package: &str, quick: bool) -> Result<PathBuf> {
        let profile = if quick { "wasm-quick" } else { "wasm" };
        let mut cargo = self.cargo();
        cargo.args(["build", "--package", package, "--target", WASM, "--profile", profile]);
        if !quick {
            // Panic messages would otherwise carry the builder's home folder.
            let home = std::env::var("HOME").unwrap_or_else(|_| "/home".to_owned());
            let hide_home = format!("--remap-path-prefix={home}=~");
            cargo.env("CARGO_ENCODED_RUSTFLAGS", [&SMALLER_CODE[..], &[&hide_home]].concat().join("\x1f"));
        }
        self.run(&format!("Building {package}"), &mut cargo)?;
        Ok(self.target.join(WASM).join(profile).join(package.replace('-', "_")).with_extension("wasm"))
    }

    /// Shrinks a core module. It is slow, so the last result for each output name is kept.
    pub(crate) fn shrink_wasm(&self, input: &Path, output: &Path) -> Result<()> {
        let name = output.file_name().context("the output needs a file name")?;
        let kept = self.target.join("shrunk").join(name);
        let (before, after) = (kept.join("before.wasm"), kept.join("after.wasm"));
        let module = std::fs::read(input)?;
        if !after.exists() || std::fs::read(&before).ok().as_ref() != Some(&module) {
            std::fs::create_dir_all(&kept)?;
            std::fs::write(&before, [])?;
            let mut shrink = self.command(self.root.join("node_modules/.bin/wasm-opt"));
            // The lowest addresses are the far end of the stack, and memory starts as zeros.
            shrink
                .args([
                    "--low-memory-unused",
                    "--zero-filled-memory",
                    "-Oz",
                    "--flatten",
                    "--rereloop",
                    "-Oz",
                    "--reorder-functions",
                    "--strip-debug",
                    "--strip-producers",
                ])
                .arg(input)
                .arg("-o")
                .arg(&after);
            shrink.args(
                ["bulk-memory", "multivalue", "nontrapping-float-to-int", "reference-types", "sign-ext", "simd"]
                    .map(|feature| format!("--enable-{feature}")),
            );
            self.run(&format!("Shrinking {}", name.display()), &mut shrink)?;
            std::fs::write(&before, module)?;
        }
        std::fs::copy(after, output)?;
        Ok(())
    }
}
