//! Checks the example hosts, which load the built component, and the project's other Python.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use crate::project::Project;
use crate::{program, setup};

const PYTHON: &str = "examples/hosts/python";
const MLFLOW: &str = "tests/apps/mlflow";
const DJANGO_SHOP: &str = "tests/apps/django-shop";

pub(crate) fn check(project: &Project) -> Result<()> {
    let tools = python_tools(project)?;
    let tool = |name| project.command(tools.join(name));
    project.run(
        "Checking Python format",
        tool("ruff").args(["format", "--check", "--no-cache", PYTHON, DJANGO_SHOP, MLFLOW]),
    )?;
    project.run("Linting Python", tool("ruff").args(["check", "--no-cache", PYTHON, DJANGO_SHOP, MLFLOW]))?;
    let cache = project.target.join("mypy");
    project.run("Checking Python types", tool("mypy").args(["--strict", PYTHON, "--cache-dir"]).arg(&cache))?;
    let mut shop = tool("mypy");
    shop.current_dir(project.root.join(DJANGO_SHOP)).args(["--strict", "shop", "--cache-dir"]).arg(cache.join("shop"));
    // Django's plugin loads the settings, which want a database to name.
    shop.env("SHOP_DATABASE", ":memory:").env("PYTHONDONTWRITEBYTECODE", "1");
    project.run("Checking the types of the Django shop", &mut shop)?;

    let examples = ["--example", "agent", "--example", "gate"];
    project.run("Building the Rust hosts", program::cargo(project, "build").args(examples))?;
    let mut tests = project.command("npm");
    tests.args(["run", "--silent", "test:hosts"]).env("COUNTERSIGN_PYTHON", tools.join("python"));
    project.run("Tests of the example hosts", &mut tests)
}

/// The programs of a virtual environment in the build cache, which is made anew when the requirements change.
fn python_tools(project: &Project) -> Result<PathBuf> {
    let folders = [PYTHON, DJANGO_SHOP].map(|folder| project.root.join(folder));
    let mut wanted = Vec::new();
    for folder in &folders {
        wanted.extend(fs::read(folder.join("requirements.txt"))?);
        wanted.extend(fs::read(folder.join("requirements-dev.txt"))?);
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
    install.args(["install", "--quiet", "--disable-pip-version-check"]);
    for folder in &folders {
        install.arg("--requirement").arg(folder.join("requirements-dev.txt"));
    }
    project.run("Installing Python packages", &mut install)?;
    fs::write(installed, wanted)?;
    Ok(tools)
}
