//! The Python package's wheel, and the tools that build and check it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::files::copy_folder;
use crate::project::{Project, WASM};
use crate::{licences, setup};

pub(crate) const PACKAGE: &str = "packages/python";
const REQUIREMENTS: [&str; 3] = [
    "packages/python/requirements-dev.txt",
    "tests/apps/django-shop/requirements-dev.txt",
    "tests/apps/django-shop/requirements.txt",
];
const QUIETLY: [&str; 2] = ["--quiet", "--disable-pip-version-check"];

/// Packs the built component with the package, by way of the empty folder `staging`.
pub(crate) fn wheel(project: &Project, staging: &Path, out: &Path) -> Result<PathBuf> {
    copy_folder(&project.root.join(PACKAGE), staging)?;
    fs::copy(project.dist.join("countersign.wasm"), staging.join("src/countersign/countersign.wasm"))?;
    licences::write(project, staging, licences::linked_into(project, "countersign-component", Some(WASM))?)?;
    let mut build = project.command(tools(project)?.join("python"));
    project.run("Packing the wheel", build.args(["-m", "flit_core.wheel", "--outdir"]).arg(out).arg(staging))?;
    let wheel = out.join(format!("countersign-{}-py3-none-any.whl", env!("CARGO_PKG_VERSION")));
    ensure!(wheel.exists(), "{} was not built; is the version in {PACKAGE}/pyproject.toml the same?", wheel.display());
    Ok(wheel)
}

/// Installs a fresh wheel in a new environment under `folder`, and gives that environment's Python.
pub(crate) fn install(project: &Project, folder: &Path) -> Result<PathBuf> {
    let (tools, environment) = (tools(project)?, folder.join("environment"));
    let wheel = wheel(project, &folder.join("staging"), folder)?;
    let mut make = project.command(tools.join("python"));
    project.run("Making an environment for the wheel", make.args(["-m", "venv", "--without-pip"]).arg(&environment))?;
    // What the wheel depends on is borrowed from the tools, so that it is downloaded only once.
    let python = environment.join("bin/python");
    let borrowed = libraries(project, &tools.join("python"))?;
    fs::write(libraries(project, &python)?.join("tools.pth"), borrowed.as_os_str().as_encoded_bytes())?;
    let mut install = project.command(&python);
    install.args(["-m", "pip", "install", "--no-index"]).args(QUIETLY);
    project.run("Installing the wheel", install.arg(format!("{}[openai-agents]", wheel.display())))?;
    Ok(python)
}

fn libraries(project: &Project, python: &Path) -> Result<PathBuf> {
    let asked =
        project.command(python).args(["-c", "import sysconfig; print(sysconfig.get_path('purelib'))"]).output()?;
    ensure!(asked.status.success(), "{} failed: {}", python.display(), String::from_utf8_lossy(&asked.stderr));
    Ok(String::from_utf8(asked.stdout)?.trim_end().into())
}

/// The programs of a virtual environment in the build cache, which is made anew when the requirements change.
pub(crate) fn tools(project: &Project) -> Result<PathBuf> {
    let mut wanted = Vec::new();
    for file in REQUIREMENTS {
        wanted.extend(fs::read(project.root.join(file))?);
    }
    let folder = project.target.join("python");
    let (tools, installed) = (folder.join("bin"), folder.join("installed.txt"));
    if tools.join("python").exists() && fs::read(&installed).is_ok_and(|earlier| earlier == wanted) {
        return Ok(tools);
    }
    setup::program(project, "python3")?;
    // Debian ships this part of Python as a package of its own.
    if !project.command("python3").args(["-c", "import ensurepip"]).output()?.status.success() {
        setup::system_package(project, "python3-venv")?;
    }
    project
        .run("Making a Python environment", project.command("python3").args(["-m", "venv", "--clear"]).arg(&folder))?;
    let mut install = project.command(tools.join("pip"));
    // Most of what is installed is never imported.
    install.args(["install", "--no-compile"]).args(QUIETLY);
    for file in REQUIREMENTS {
        install.args(["--requirement", file]);
    }
    project.run("Installing Python packages", &mut install)?;
    fs::write(installed, wanted)?;
    Ok(tools)
}
