//! The licence texts that must go with a package.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::project::Project;

/// A library's name, and its licence texts.
pub(crate) type Library = (String, Vec<String>);

/// Our two licences, and those of the libraries inside, each text once.
pub(crate) fn write(project: &Project, folder: &Path, libraries: Vec<Library>) -> Result<()> {
    for name in ["LICENSE-APACHE", "LICENSE-MIT"] {
        fs::copy(project.root.join(name), folder.join(name))?;
    }
    let mut users = BTreeMap::<_, Vec<_>>::new();
    for (library, texts) in &libraries {
        for text in texts {
            let names = users.entry(text.trim()).or_default();
            if !names.contains(&library.as_str()) {
                names.push(library.as_str());
            }
        }
    }
    let mut notices = "Countersign includes these libraries, under these terms.\n".to_owned();
    for (text, names) in users {
        write!(notices, "\n======== {}\n\n{text}\n", names.join(", "))?;
    }
    Ok(fs::write(folder.join("LICENSE-THIRD-PARTY"), notices)?)
}

/// Each library that is linked into a package, with its licence texts.
pub(crate) fn linked_into(project: &Project, package: &str, target: Option<&str>) -> Result<Vec<Library>> {
    let cargo = |arguments: &[&str]| {
        let output = project.cargo().args(arguments).output()?;
        ensure!(output.status.success(), "cargo failed: {}", String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8(output.stdout)?)
    };
    let mut tree = vec!["tree", "--edges=normal,no-proc-macro", "--prefix=none", "--package", package];
    tree.extend(target.into_iter().flat_map(|target| ["--target", target]));
    let (linked, all): (_, Value) = (cargo(&tree)?, cargo(&["metadata", "--format-version=1"])?.parse()?);
    let mut libraries = Vec::new();
    for library in all.get("packages").and_then(Value::as_array).into_iter().flatten() {
        let text = |key: &str| library.get(key).and_then(Value::as_str).unwrap_or_default();
        let name = format!("{} v{}", text("name"), text("version"));
        if text("source").is_empty() || !linked.lines().any(|line| line.trim_end_matches(" (*)") == name) {
            continue;
        }
        let mut texts = texts_in(Path::new(text("manifest_path")).parent().context("no folder")?)?;
        if texts.is_empty() {
            texts.push(format!("Licensed under {}.", text("license")));
        }
        libraries.push((name, texts));
    }
    Ok(libraries)
}

pub(crate) fn texts_in(folder: &Path) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
        if path.is_file() && ["LICENSE", "LICENCE", "COPYING", "NOTICE"].iter().any(|start| name.starts_with(start)) {
            texts.push(String::from_utf8_lossy(&fs::read(path)?).into_owned());
        }
    }
    Ok(texts)
}
