//! Installs what is missing, or names the command that does.

use std::path::Path;

use anyhow::{Result, bail};

use crate::project::Project;

pub(crate) fn node_packages(project: &Project) -> Result<()> {
    let lock = std::fs::read(project.root.join("package-lock.json"))?;
    let installed = project.root.join("node_modules/.installed-lock");
    if std::fs::read(&installed).is_ok_and(|earlier| earlier == lock) {
        return Ok(());
    }
    if !on_path("npm") {
        bail!("Node.js 20.19 or later is needed, with npm. Install it from https://nodejs.org");
    }
    project.run("Installing Node packages", project.command("npm").args(["ci", "--no-audit", "--no-fund"]))?;
    Ok(std::fs::write(installed, lock)?)
}

#[derive(Clone, Copy)]
pub(crate) enum Browser {
    Chromium,
    Firefox,
}

pub(crate) fn browser(project: &Project, browser: Browser) -> Result<()> {
    let (variable, package, others): (_, _, &[&str]) = match browser {
        Browser::Chromium => {
            ("COUNTERSIGN_CHROMIUM", "chromium", &["chromium-browser", "google-chrome", "google-chrome-stable"])
        }
        Browser::Firefox => ("COUNTERSIGN_FIREFOX", "firefox-esr", &["firefox"]),
    };
    if others.iter().copied().any(on_path) || std::env::var_os(variable).is_some() {
        return Ok(());
    }
    program(project, package).map_err(|error| error.context(format!("no {package} found; {variable} can name one")))
}

/// Bubblewrap, which confines commands on Linux. Other systems have no sandbox.
pub(crate) fn sandbox(project: &Project) -> Result<()> {
    if !cfg!(target_os = "linux") {
        return Ok(());
    }
    if !on_path("bwrap") {
        system_package(project, "bubblewrap")?;
    }
    if !String::from_utf8_lossy(&project.command("bwrap").arg("--help").output()?.stdout).contains("--overlay") {
        bail!("bubblewrap 0.10 or later is needed. Build it from https://github.com/containers/bubblewrap");
    }
    Ok(())
}

/// What the sandbox's tests run inside it.
pub(crate) fn sandbox_test_tools(project: &Project) -> Result<()> {
    let tools = [("git", "git"), ("make", "make"), ("curl", "curl"), ("ssh", "openssh-client")];
    let mut missing = tools.into_iter().filter(|(name, _)| cfg!(target_os = "linux") && !on_path(name));
    missing.try_for_each(|(_, package)| system_package(project, package))
}

/// What Pi's `grep` and `find` run. Pi would download them, and its tests are offline.
pub(crate) fn pi_test_tools(project: &Project) -> Result<()> {
    if !on_path("rg") {
        system_package(project, "ripgrep")?;
    }
    if on_path("fd") || on_path("fdfind") {
        return Ok(());
    }
    system_package(project, if cfg!(target_os = "macos") { "fd" } else { "fd-find" })
}

/// A program whose package has the same name.
pub(crate) fn program(project: &Project, name: &str) -> Result<()> {
    if on_path(name) { Ok(()) } else { system_package(project, name) }
}

pub(crate) fn system_package(project: &Project, name: &str) -> Result<()> {
    let is_root = project.command("id").arg("-u").output().is_ok_and(|output| output.stdout.trim_ascii() == b"0");
    if !on_path("apt-get") || !is_root {
        let install = if cfg!(target_os = "macos") { "brew install" } else { "sudo apt-get install" };
        bail!("{name} is needed. Install it with: {install} {name}");
    }
    project.run("Listing system packages", project.command("apt-get").args(["update", "-q"]))?;
    let mut install = project.command("apt-get");
    install.args(["install", "-y", "-q", name]).env("DEBIAN_FRONTEND", "noninteractive");
    project.run(&format!("Installing {name}"), &mut install)
}

fn on_path(name: &str) -> bool {
    std::env::var_os("PATH")
        .is_some_and(|path| std::env::split_paths(&path).any(|folder| Path::is_file(&folder.join(name))))
}
