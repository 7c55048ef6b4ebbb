//! Builds dist/chrome/ and dist/firefox/, which differ only in their manifests.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;
use wasm_bindgen_cli_support::Bindgen;

use crate::files::copy_folder;
use crate::project::Project;
use crate::{manifest, panel};

pub(crate) fn build(project: &Project, quick: bool) -> Result<()> {
    let staged = project.target.join("extension");
    copy_folder(&project.root.join("extension/static"), &staged)?;
    fs::write(staged.join("examples.json"), examples(project)?)?;

    let mut bundle = project.command(project.root.join("node_modules/.bin/esbuild"));
    bundle.args(["worker=extension/background/index.ts", "panel=extension/panel/index.ts", "--format=esm"]);
    // wasm-bindgen lists an imported module once for each function that comes from it.
    bundle.arg("--log-override:duplicate-object-key=silent");
    let (script, module) =
        bind(&project.bindings(), &project.build_wasm("countersign-background", quick)?, "background")?;
    let shipped = staged.join("background.wasm");
    if quick {
        fs::copy(&module, &shipped)?;
    } else {
        project.shrink_wasm(&module, &shipped)?;
    }
    let panel = panel::build(project, quick)?;
    fs::copy(panel.module, staged.join("panel.wasm"))?;
    for (part, script) in [("background", script), ("panel", panel.script)] {
        bundle.arg(format!("--alias:countersign-{part}={}", script.display()));
        bundle.arg(format!("--alias:countersign-{part}-bridge=./extension/{part}/bridge.ts"));
    }
    // `executeScript` takes a classic script, not a module.
    let mut page = project.command(project.root.join("node_modules/.bin/esbuild"));
    page.args(["page=extension/page/index.ts", "panel=extension/panel/style/index.css", "--format=iife"]);
    page.args(["hook=extension/hook/index.ts", "relay=extension/hook/relay.ts", "editors=extension/editors/index.ts"]);
    for (doing, command) in
        [("Bundling the worker and the panel", &mut bundle), ("Bundling the page script", &mut page)]
    {
        command.args(["--bundle", "--target=chrome120,firefox140", "--log-level=warning"]);
        if !quick {
            command.arg("--minify");
        }
        project.run(doing, command.arg(format!("--outdir={}", staged.display())))?;
    }
    let source = fs::read(project.root.join("manifest.json"))?;
    let read = || serde_json::from_slice(&source).context("manifest.json is not a JSON object");
    for (browser, manifest) in [("chrome", manifest::for_chrome(read()?)), ("firefox", manifest::for_firefox(read()?)?)]
    {
        fs::write(staged.join("manifest.json"), serde_json::to_vec_pretty(&manifest)?)?;
        copy_folder(&staged, &project.dist.join(browser))?;
    }
    Ok(())
}

/// Generates a module's JavaScript bindings. Returns their path, and that of the module that they load.
pub(crate) fn bind(folder: &Path, module: &Path, name: &str) -> Result<(PathBuf, PathBuf)> {
    Bindgen::new()
        .input_path(module)
        .out_name(name)
        .web(true)?
        .omit_default_module_path(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(folder)
        .with_context(|| format!("cannot generate the bindings of {}", module.display()))?;
    Ok((folder.join(format!("{name}.js")), folder.join(format!("{name}_bg.wasm"))))
}

fn read_json(path: &Path) -> Result<Value> {
    serde_json::from_slice(&fs::read(path)?).with_context(|| path.display().to_string())
}

/// The example plans that work on a site, as one JSON array. The others are for the terminal.
fn examples(project: &Project) -> Result<String> {
    let mut paths: Vec<_> =
        fs::read_dir(project.root.join("examples"))?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    paths.sort();
    let mut plans = Vec::new();
    for path in paths.iter().filter(|path| path.extension().is_some_and(|extension| extension == "json")) {
        let plan = read_json(path)?;
        if plan.get("sites").is_some() {
            plans.push(plan);
        }
    }
    Ok(serde_json::to_string(&plans)?)
}
