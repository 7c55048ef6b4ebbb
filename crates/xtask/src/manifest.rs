//! Each browser's manifest, from the one manifest.json.

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

type Manifest = Map<String, Value>;

pub(crate) fn for_chrome(mut manifest: Manifest) -> Manifest {
    manifest.remove("browser_specific_settings");
    manifest
}

/// Firefox has a sidebar for the side panel, and an event page for the service worker.
pub(crate) fn for_firefox(mut manifest: Manifest) -> Result<Manifest> {
    let source = Value::Object(manifest.clone());
    let read = |path| source.pointer(path).with_context(|| format!("manifest.json has no {path}"));
    let sidebar = json!({
        "default_panel": read("/side_panel/default_path")?,
        "default_title": read("/action/default_title")?,
        "default_icon": read("/icons")?,
        "open_at_install": false,
    });
    let background = json!({ "scripts": [read("/background/service_worker")?], "type": read("/background/type")? });
    manifest.insert("sidebar_action".to_owned(), sidebar);
    manifest.insert("background".to_owned(), background);
    if let Some(Value::Object(action)) = manifest.get_mut("action") {
        // Under the puzzle piece, its badge would not be seen.
        action.insert("default_area".to_owned(), json!("navbar"));
    }
    if let Some(Value::Array(permissions)) = manifest.get_mut("permissions") {
        permissions.retain(|permission| permission != "sidePanel");
    }
    for chrome_only in ["side_panel", "minimum_chrome_version", "externally_connectable"] {
        manifest.remove(chrome_only);
    }
    Ok(manifest)
}
