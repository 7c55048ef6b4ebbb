//! Builds the component, and the program that embeds it.

use std::process::Command;

use anyhow::Result;
use wit_component::ComponentEncoder;

use crate::project::Project;

/// Always the same packages and profile, so that wasmtime is compiled once.
pub(crate) fn cargo(project: &Project, subcommand: &str) -> Command {
    let mut cargo = project.command("cargo");
    cargo.args([subcommand, "--release", "--package", "countersign", "--package", "countersign-host"]);
    cargo
}

pub(crate) fn build(project: &Project, quick: bool) -> Result<()> {
    let mut module = project.build_wasm("countersign-component", quick)?;
    if !quick {
        let shrunk = project.target.join("component-core.wasm");
        project.shrink_wasm(&module, &shrunk)?;
        module = shrunk;
    }
    let component = ComponentEncoder::default().module(&std::fs::read(module)?)?.validate(true).encode()?;
    // An unchanged file keeps its time, and so does not rebuild the program.
    if std::fs::read(project.component()).ok().as_ref() != Some(&component) {
        std::fs::write(project.component(), component)?;
    }
    project.run("Building the program", &mut cargo(project, "build"))?;
    // Renaming, unlike copying over it, works while the old program is running.
    let fresh = project.dist.join("countersign.new");
    std::fs::copy(project.target.join("release/countersign"), &fresh)?;
    Ok(std::fs::rename(fresh, project.dist.join("countersign"))?)
}
