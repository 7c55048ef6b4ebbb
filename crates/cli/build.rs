//! Builds the component that the program embeds, unless `./dev` has. This is what makes `cargo install` work.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

const WASM: &str = "wasm32-unknown-unknown";
const VARIABLE: &str = "COUNTERSIGN_COMPONENT";

fn main() {
    println!("cargo::rerun-if-env-changed={VARIABLE}");
    if env::var_os(VARIABLE).is_some() {
        return;
    }
    println!("cargo::rerun-if-changed=..\ncargo::rerun-if-changed=../../wit");
    match build() {
        Ok(component) => println!("cargo::rustc-env={VARIABLE}={}", component.display()),
        Err(why) => println!("cargo::error={why}"),
    }
}

fn build() -> Result<PathBuf, String> {
    let variable = |name: &str| env::var_os(name).ok_or(format!("{name} is not set. Run this through cargo."));
    let library = Command::new(variable("RUSTC")?).args(["--print", "target-libdir", "--target", WASM]).output();
    if !library.is_ok_and(|library| Path::new(String::from_utf8_lossy(&library.stdout).trim()).is_dir()) {
        return Err(format!(
            "Countersign needs Rust's WebAssembly target. Run `rustup target add {WASM}`, and try again."
        ));
    }
    let out = PathBuf::from(variable("OUT_DIR")?);
    let (module, component) = (out.join(WASM).join("wasm/countersign_component.wasm"), out.join("countersign.wasm"));
    let cargo = |arguments: &[&str], paths: &[&Path]| {
        let mut cargo = Command::new(variable("CARGO")?);
        // The outer cargo holds the lock on its own folder, and its flags are for another target.
        cargo.current_dir("../..").env("CARGO_TARGET_DIR", &out).env_remove("CARGO_ENCODED_RUSTFLAGS");
        let built = cargo.args(arguments).args(paths).status().is_ok_and(|status| status.success());
        built.then_some(()).ok_or("The component did not build. `./dev build` in a checkout shows why.".to_owned())
    };
    cargo(&["build", "--locked", "--package=countersign-component", "--profile=wasm", "--target", WASM], &[])?;
    cargo(&["run", "--locked", "--package=xtask", "--", "wrap"], &[&module, &component])?;
    Ok(component)
}
