//! The page's files, which hold nothing of any session. Their paths are those under extension/, so their imports work.

const PANEL_MODULE: &[u8] = include_bytes!(concat!(env!("COUNTERSIGN_PANEL"), "/panel.wasm"));
const PANEL_SCRIPT: &[u8] = include_bytes!(concat!(env!("COUNTERSIGN_PANEL"), "/panel.js"));

macro_rules! from_extension {
    ($($path:literal)*) => { &[$(($path, include_bytes!(concat!("../../../../../extension/", $path)))),*] };
}

static SOURCES: &[(&str, &[u8])] = from_extension! {
    "review/index.html" "review/index.js" "review/bridge.js" "review/language.js" "review/server.js" "review/style.css"
    "panel/clicks.js" "panel/dom.js" "panel/wording.js"
    "panel/style/index.css" "panel/style/base.css" "panel/style/card.css" "panel/style/composer.css"
    "panel/style/controls.css" "panel/style/pages.css" "panel/style/runs.css" "panel/style/table.css"
    "static/icons/32.png"
};

/// False if the program was built from a component with no panel beside it.
pub(super) fn are_built_in() -> bool {
    !PANEL_MODULE.is_empty()
}

/// The file's media type and content.
pub(super) fn find(path: &str) -> Option<(&'static str, &'static [u8])> {
    let path = if path == "review/" { "review/index.html" } else { path };
    let content = match path {
        "review/panel.wasm" => PANEL_MODULE,
        "review/panel.js" => PANEL_SCRIPT,
        _ => SOURCES.iter().find(|(name, _)| *name == path)?.1,
    };
    let media_type = match path.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "wasm" => "application/wasm",
        "png" => "image/png",
        _ => "application/json",
    };
    Some((media_type, content))
}
