//! `./dev package`: what a release ships, in dist/packages/.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::files::copy_folder;
use crate::project::{Project, WASM};
use crate::{extension, licences, program, python};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub(crate) fn all(project: &Project) -> Result<()> {
    program::build(project, false)?;
    extension::build(project, false)?;
    let (out, staging) = (project.dist.join("packages"), project.target.join("packages"));
    for folder in [&out, &staging] {
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
        fs::create_dir_all(folder)?;
    }
    archive(project, &staging, &out)?;
    zips(project, &staging, &out)?;
    python::wheel(project, &staging.join("python"), &out)?;
    tarballs(project, &staging, &out)
}

fn archive(project: &Project, staging: &Path, out: &Path) -> Result<()> {
    let name = format!("countersign-{VERSION}-{}-{}", std::env::consts::ARCH, std::env::consts::OS);
    let folder = staging.join(&name);
    for part in ["wit", "docs"] {
        copy_folder(&project.root.join(part), &folder.join(part))?;
    }
    fs::create_dir(folder.join("examples"))?;
    for (from, file) in [
        (&project.dist, "countersign"),
        (&project.dist, "countersign.wasm"),
        (&project.root, "README.md"),
        (&project.root, "ARCHITECTURE.md"),
        (&project.root, "examples/notes.json"),
    ] {
        fs::copy(from.join(file), folder.join(file))?;
    }
    let mut libraries = licences::linked_into(project, "countersign", None)?;
    for embedded in ["countersign-component", "countersign-panel"] {
        libraries.extend(licences::linked_into(project, embedded, Some(WASM))?);
    }
    licences::write(project, &folder, libraries)?;
    let mut tar = project.command("tar");
    tar.arg("-czf").arg(out.join(format!("{name}.tar.gz"))).arg("-C").arg(staging).arg(name);
    project.run("Packing the program", &mut tar)
}

fn zips(project: &Project, staging: &Path, out: &Path) -> Result<()> {
    let in_the_page = "dom-accessibility-api";
    let mut libraries =
        vec![(in_the_page.to_owned(), licences::texts_in(&project.root.join("node_modules").join(in_the_page))?)];
    for package in ["countersign-background", "countersign-panel"] {
        libraries.extend(licences::linked_into(project, package, Some(WASM))?);
    }
    for browser in ["chrome", "firefox"] {
        let folder = staging.join(browser);
        copy_folder(&project.dist.join(browser), &folder)?;
        licences::write(project, &folder, libraries.clone())?;
        let mut zip = project.command(project.root.join("node_modules/.bin/web-ext"));
        zip.args(["build", "--no-config-discovery", "--filename", &format!("countersign-{VERSION}-{browser}.zip")]);
        zip.arg("--source-dir").arg(folder).arg("--artifacts-dir").arg(out).env("NO_UPDATE_NOTIFIER", "1");
        project.run(&format!("Packing the extension for {browser}"), &mut zip)?;
    }
    Ok(())
}

/// Pi's build makes the TypeScript package too, and takes a copy of it.
fn tarballs(project: &Project, staging: &Path, out: &Path) -> Result<()> {
    project.run(
        "Building the TypeScript package",
        project.command(project.root.join("node_modules/.bin/tsx")).arg("pi/build.ts"),
    )?;
    let libraries = licences::linked_into(project, "countersign-component", Some(WASM))?;
    for package in ["packages/typescript", "pi"] {
        let folder = staging.join(package);
        copy_folder(&project.root.join(package), &folder)?;
        licences::write(project, &folder, libraries.clone())?;
        let mut pack = project.command("npm");
        pack.current_dir(folder).args(["pack", "--ignore-scripts", "--silent", "--pack-destination"]).arg(out);
        project.run(&format!("Packing {package}"), &mut pack)?;
    }
    Ok(())
}
