//! Builds the component and the panel that the program embeds, unless `./dev` has. This is what makes `cargo install` work.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const WASM: &str = "wasm32-unknown-unknown";
const COMPONENT: &str = "COUNTERSIGN_COMPONENT";
/// The folder beside the component, and the files in it.
const PANEL: &str = "panel";
const PANEL_FILES: [&str; 2] = ["panel.js", "panel.wasm"];

fn main() {
    println!("cargo::rerun-if-env-changed={COMPONENT}");
    let component = env::var_os(COMPONENT).map_or_else(build, |given| Ok(given.into()));
    match component.and_then(|component| find_panel(&component)) {
        Ok(panel) => println!("cargo::rustc-env=COUNTERSIGN_PANEL={}", panel.display()),
        Err(why) => println!("cargo::error={why}"),
    }
}

fn variable(name: &str) -> Result<PathBuf, String> {
    env::var_os(name).map(PathBuf::from).ok_or(format!("{name} is not set. Run this through cargo."))
}

/// A component with no panel beside it still makes a program, whose `review --web` says what is missing.
fn find_panel(component: &Path) -> Result<PathBuf, String> {
    let folder = component.with_file_name(PANEL);
    if PANEL_FILES.iter().all(|name| folder.join(name).exists()) {
        return Ok(folder);
    }
    println!("cargo::rerun-if-changed={}", folder.display());
    println!(
        "cargo::warning={} is missing, so `review --web` will not work. `./dev build` makes it.",
        folder.display()
    );
    let out = variable("OUT_DIR")?;
    PANEL_FILES.iter().try_for_each(|name| fs::write(out.join(name), [])).map_err(|error| error.to_string())?;
    Ok(out)
}

fn build() -> Result<PathBuf, String> {
    println!("cargo::rerun-if-changed=..\ncargo::rerun-if-changed=../../wit");
    let library = Command::new(variable("RUSTC")?).args(["--print", "target-libdir", "--target", WASM]).output();
    if !library.is_ok_and(|library| Path::new(String::from_utf8_lossy(&library.stdout).trim()).is_dir()) {
        return Err(format!(
            "Countersign needs Rust's WebAssembly target. Run `rustup target add {WASM}`, and try again."
        ));
    }
    let out = variable("OUT_DIR")?;
    let component = out.join("countersign.wasm");
    let cargo = |part: &str, arguments: &[&str], paths: &[&Path]| {
        let mut cargo = Command::new(variable("CARGO")?);
        // The outer cargo holds the lock on its own folder, and its flags are for another target.
        cargo.current_dir("../..").env("CARGO_TARGET_DIR", &out).env_remove("CARGO_ENCODED_RUSTFLAGS");
        let built = cargo.args(arguments).args(paths).status().is_ok_and(|status| status.success());
        built.then_some(()).ok_or(format!("The {part} did not build. `./dev build` in a checkout shows why."))
    };
    for (part, chore, result) in [("component", "wrap", &component), ("panel", "bind-panel", &out.join(PANEL))] {
        let package = format!("--package=countersign-{part}");
        let module = out.join(WASM).join(format!("wasm/countersign_{part}.wasm"));
        cargo(part, &["build", "--locked", &package, "--profile=wasm", "--target", WASM], &[])?;
        cargo(part, &["run", "--locked", "--package=xtask", "--", chore], &[&module, result])?;
    }
    println!("cargo::rustc-env={COMPONENT}={}", component.display());
    Ok(component)
}
