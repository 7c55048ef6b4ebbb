//! Commands on plan files. They store and approve nothing.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Error, Result, anyhow, ensure};
use countersign_host::plans::{Format, Severity, SourceFile};
use countersign_host::{Countersign, case_name};

use crate::arguments::{self, Check, Export};
use crate::terminal::{print, print_document, print_json_text, say};
use crate::{files, tools};

/// The most files that a check looks through.
const MAX_PATHS: usize = 200_000;
/// The most that it reads of them.
const MAX_SOURCE_BYTES: usize = 128 << 20;
const UNSEARCHED: [&str; 4] = [".git", "node_modules", "target", ".venv"];

pub(crate) fn import(core: &mut Countersign, file: &Path) -> Result<()> {
    print_json_text(&convert(core, file, Format::Json)?)
}

pub(crate) fn export(core: &mut Countersign, export: &Export) -> Result<()> {
    let format = match export.format {
        arguments::Format::Json => Format::Json,
        arguments::Format::Markdown => Format::Markdown,
        arguments::Format::Webbrain => Format::Webbrain,
        arguments::Format::PiPlanner => Format::PiPlanner,
        arguments::Format::Planroom => Format::Planroom,
        arguments::Format::ExecPlan => Format::ExecPlan,
    };
    let text = convert(core, &export.file, format)?;
    let Some(output) = &export.output else { return print_document(&text) };
    ensure!(export.force || !output.exists(), "{} exists; add --force to replace it", output.display());
    write_whole(output, &text, export.force).with_context(|| format!("cannot write {}", output.display()))
}

/// A write that fails leaves what was there, which may be the plan's only copy.
fn write_whole(path: &Path, text: &str, replaces: bool) -> Result<()> {
    if replaces && path.is_file() {
        return tools::write(&path.canonicalize()?, text);
    }
    let is_new = !replaces || !path.exists() && !path.is_symlink();
    let mut file = fs::OpenOptions::new().write(true).create(true).truncate(true).create_new(is_new).open(path)?;
    let written = file.write_all(text.as_bytes());
    if written.is_err() && is_new {
        files::remove(path)?;
    }
    Ok(written?)
}

fn convert(core: &mut Countersign, file: &Path, format: Format) -> Result<String> {
    let plan = files::read_plan(core, file)?;
    let exported = core.write_plan(plan, format)?.map_err(Error::msg)?;
    core.notes(plan)?.iter().for_each(|note| say(&format!("note: {note}")));
    exported.warnings.iter().for_each(|warning| say(&format!("warning: {warning}")));
    Ok(exported.text)
}

pub(crate) fn next_runs(core: &mut Countersign, file: &Path, now: &str, count: u32) -> Result<()> {
    let plan = files::read_plan(core, file)?;
    let runs = core.next_runs(plan, now, count)?.map_err(|message| anyhow!("{}: {message}", file.display()))?;
    runs.iter().try_for_each(|run| print(run))
}

pub(crate) fn check(core: &mut Countersign, check: &Check) -> Result<ExitCode> {
    let tools = check.tools.as_deref().map(|path| files::read_tools(core, path)).transpose()?;
    let (mut errors, mut warnings) = (0, 0);
    for path in &check.paths {
        // Links are judged from the current folder, or from the checked one if it lies elsewhere.
        let inside = path.canonicalize().ok().zip(std::env::current_dir()?.canonicalize().ok());
        let inside = inside.and_then(|(path, here)| Some(path.strip_prefix(here).ok()?.to_owned()));
        let (root, folder) = inside.map_or_else(|| (path.clone(), PathBuf::new()), |folder| (PathBuf::new(), folder));
        let (root, sources, existing) = if path.is_dir() {
            let existing = paths_under(&root)?;
            let may_be_plan = |name: &&String| {
                let file = Path::new(name);
                file.starts_with(&folder)
                    && root.join(file).is_file()
                    && file.extension().is_some_and(|ending| ending == "md" || ending == "json")
            };
            let sources = sources(&root, existing.iter().filter(may_be_plan))?;
            (root, sources, Some(existing))
        } else {
            (PathBuf::new(), vec![source(Path::new(""), &path.to_string_lossy())?], None)
        };
        for finding in core.check(&sources, existing.as_deref(), tools.as_deref())?.map_err(Error::msg)? {
            *if finding.severity == Severity::Error { &mut errors } else { &mut warnings } += 1;
            print(&format!(
                "{}:{}: {}: {}",
                root.join(&finding.path).display(),
                finding.line,
                case_name(finding.severity),
                finding.message
            ))?;
        }
    }
    say(&format!("Errors: {errors}. Warnings: {warnings}."));
    Ok(if errors == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn sources<'a>(root: &Path, names: impl Iterator<Item = &'a String>) -> Result<Vec<SourceFile>> {
    let (mut sources, mut bytes) = (Vec::new(), 0);
    for name in names {
        let source = source(root, name)?;
        bytes += source.bytes.len();
        ensure!(
            bytes <= MAX_SOURCE_BYTES,
            "there is more than 128 MiB of Markdown and JSON here; check a smaller folder"
        );
        sources.push(source);
    }
    Ok(sources)
}

/// Of a file that is too large its start will do: the check refuses a plan, and passes over other data in a folder.
fn source(root: &Path, name: &str) -> Result<SourceFile> {
    Ok(SourceFile { path: name.to_owned(), bytes: files::read_start(&root.join(name))? })
}

/// Every file and folder, relative to `root`. Links to folders are not followed.
fn paths_under(root: &Path) -> Result<Vec<String>> {
    let (mut found, mut folders) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(folder) = folders.pop() {
        let place = Path::new(".").join(root).join(&folder);
        for entry in fs::read_dir(&place).with_context(|| format!("cannot list {}", place.display()))? {
            let entry = entry?;
            let path = folder.join(entry.file_name());
            found.push(path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"));
            if entry.file_type()?.is_dir() && !UNSEARCHED.iter().any(|name| entry.file_name() == *name) {
                folders.push(path);
            }
        }
        ensure!(
            found.len() <= MAX_PATHS,
            "there are more than {MAX_PATHS} files here; run the check from the project's own folder"
        );
    }
    found.sort();
    Ok(found)
}
