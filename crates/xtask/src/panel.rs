//! Builds the panel's module, which the extension ships and the program serves for its web review.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Result, anyhow, ensure};

use crate::extension::bind;
use crate::files::{copy_folder, write_if_changed};
use crate::project::Project;

/// Beside the component, where the program's build script looks for it.
const FOLDER: &str = "panel";
const BRIDGE: &str = "countersign-panel-bridge";

/// `./dev test` builds the program and the extension side by side.
static BUILT: Mutex<Option<Panel>> = Mutex::new(None);

#[derive(Clone)]
pub(crate) struct Panel {
    /// Its bindings, for a bundler.
    pub(crate) script: PathBuf,
    pub(crate) module: PathBuf,
}

pub(crate) fn build(project: &Project, quick: bool) -> Result<Panel> {
    let mut built = BUILT.lock().map_err(|_| anyhow!("the panel's build crashed"))?;
    if let Some(panel) = &*built {
        return Ok(panel.clone());
    }
    let (script, mut module) = bind(&project.bindings(), &project.build_wasm("countersign-panel", quick)?, "panel")?;
    if !quick {
        let shrunk = project.bindings().join("panel.wasm");
        project.shrink_wasm(&module, &shrunk)?;
        module = shrunk;
    }
    let (panel, folder) = (Panel { script, module }, project.target.join(FOLDER));
    panel.write_for_program(&folder)?;
    copy_folder(&folder, &project.dist.join(FOLDER))?;
    Ok(built.insert(panel).clone())
}

/// For the program's build script, which has no Node and so cannot shrink the module.
pub(crate) fn bind_for_program(module: &Path, folder: &Path) -> Result<()> {
    let (script, module) = bind(&folder.join("bindings"), module, "panel")?;
    Panel { script, module }.write_for_program(folder)
}

impl Panel {
    /// The web review has no bundler, so its script names the bridge by its path.
    fn write_for_program(&self, folder: &Path) -> Result<()> {
        let import = |quote| format!("from {quote}{BRIDGE}{quote}");
        let script = fs::read_to_string(&self.script)?;
        let served =
            ['"', '\''].iter().fold(script.clone(), |text, quote| text.replace(&import(quote), "from './bridge.js'"));
        ensure!(served != script, "{} no longer imports {BRIDGE} as expected", self.script.display());
        fs::create_dir_all(folder)?;
        write_if_changed(&folder.join("panel.js"), served.as_bytes())?;
        write_if_changed(&folder.join("panel.wasm"), &fs::read(&self.module)?)
    }
}
