//! Builds the component, and the program that embeds it.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use wit_component::ComponentEncoder;

use crate::files::write_if_changed;
use crate::panel;
use crate::project::Project;

/// Always the same packages and profile, so that wasmtime is compiled once.
pub(crate) fn cargo(project: &Project, subcommand: &str) -> Command {
    let mut cargo = project.cargo();
    cargo.args([subcommand, "--release", "--package", "countersign", "--package", "countersign-host"]);
    cargo
}

pub(crate) fn wrap(module: &Path) -> Result<Vec<u8>> {
    ComponentEncoder::default().module(&std::fs::read(module)?)?.validate(true).encode()
}

pub(crate) fn build(project: &Project, quick: bool) -> Result<()> {
    build_component(project, quick)?;
    panel::build(project, quick)?;
    build_around_component(project, quick)
}

pub(crate) fn build_component(project: &Project, quick: bool) -> Result<()> {
    let mut module = project.build_wasm("countersign-component", quick)?;
    if !quick {
        let shrunk = project.target.join("component-core.wasm");
        project.shrink_wasm(&module, &shrunk)?;
        module = shrunk;
    }
    let component = wrap(&module)?;
    write_if_changed(&project.component(), &component)?;
    Ok(std::fs::write(project.dist.join("countersign.wasm"), component)?)
}

/// It embeds the panel too, if that has been built. Only the web review needs it.
pub(crate) fn build_around_component(project: &Project, quick: bool) -> Result<()> {
    let mut build = cargo(project, "build");
    if quick {
        // Only our own two packages, so that wasmtime is still compiled once.
        for package in ["countersign", "countersign-host"] {
            for setting in ["opt-level=0", "incremental=true"] {
                build.args(["--config", &format!("profile.release.package.{package}.{setting}")]);
            }
        }
    }
    project.run("Building the program", &mut build)?;
    // Renaming, unlike copying over it, works while the old program is running.
    let fresh = project.dist.join("countersign.new");
    std::fs::copy(project.target.join("release/countersign"), &fresh)?;
    Ok(std::fs::rename(fresh, project.dist.join("countersign"))?)
}
