//! Checks the example hosts, which load the built component, and the project's other Python.

use anyhow::Result;

use crate::project::Project;
use crate::{program, python};

const PYTHON: &str = "examples/hosts/python";
const MLFLOW: &str = "tests/apps/mlflow";
const DJANGO_SHOP: &str = "tests/apps/django-shop";

pub(crate) fn check(project: &Project) -> Result<()> {
    let tools = python::tools(project)?;
    let tool = |name| project.command(tools.join(name));
    project.run(
        "Checking Python format",
        tool("ruff").args(["format", "--check", "--no-cache", python::PACKAGE, PYTHON, DJANGO_SHOP, MLFLOW]),
    )?;
    project.run(
        "Linting Python",
        tool("ruff").args(["check", "--no-cache", python::PACKAGE, PYTHON, DJANGO_SHOP, MLFLOW]),
    )?;
    let cache = project.target.join("mypy");
    let mut types = tool("mypy");
    types.args(["--strict", "--config-file", "packages/python/pyproject.toml", python::PACKAGE, PYTHON, "--cache-dir"]);
    project.run("Checking Python types", types.arg(&cache))?;
    let mut shop = tool("mypy");
    shop.current_dir(project.root.join(DJANGO_SHOP)).args(["--strict", "shop", "--cache-dir"]).arg(cache.join("shop"));
    // Django's plugin loads the settings, which want a database to name.
    shop.env("SHOP_DATABASE", ":memory:").env("PYTHONDONTWRITEBYTECODE", "1");
    project.run("Checking the types of the Django shop", &mut shop)?;

    let outside = tempfile::tempdir()?;
    let installed = python::install(project, outside.path())?;
    let mut package = project.command(&installed);
    package.args(["-W", "error", "-m", "unittest", "discover", "--quiet", "staging/tests"]).current_dir(&outside);
    // The same home as the hosts' tests have, so that the component is compiled once.
    package.env("HOME", project.root.join("node_modules/.cache/hosts")).env_remove("XDG_CACHE_HOME");
    package.env("COUNTERSIGN_PROGRAM", project.dist.join("countersign"));
    project.run("Tests of the Python package", &mut package)?;

    let examples = ["--example", "agent", "--example", "gate"];
    project.run("Building the Rust hosts", program::cargo(project, "build").args(examples))?;
    let mut tests = project.command("npm");
    tests.args(["run", "--silent", "test:hosts"]).env("COUNTERSIGN_PYTHON", installed);
    project.run("Tests of the example hosts", &mut tests)
}
