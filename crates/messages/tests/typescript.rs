//! The page script's message types are generated from Rust. `UPDATE_SNAPSHOTS=1` writes them afresh.

use std::path::Path;

use countersign_core::Outcome;
use countersign_core::effect::{TOKEN_NAMES, TOKEN_PARTS};
use countersign_core::observed::{
    Context, DialogKind, ElementKind, Ended, Exchange, FormSigns, HeldRequest, Input, InputKind, KeyKind, PageDialog,
    PageRecord, Request, Signs, Traffic,
};
use countersign_core::plan::Element;
use countersign_messages::Attachment;
use countersign_messages::page::{ActRequest, GuardSettings, ObserveRequest, Ran};
use ts_rs::TS;

const HEADING: &str =
    "// Generated from the Rust types. To change it, change those, and run their test with UPDATE_SNAPSHOTS=1.\n";

fn declaration<T: TS>() -> String {
    let text = format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl());
    text.lines().map(|line| format!("{}\n", line.trim_end())).collect()
}

#[test]
fn the_page_scripts_types_are_current() {
    let declarations = [
        declaration::<Context>(),
        declaration::<PageRecord>(),
        declaration::<Input>(),
        declaration::<InputKind>(),
        declaration::<Signs>(),
        declaration::<ElementKind>(),
        declaration::<FormSigns>(),
        declaration::<KeyKind>(),
        declaration::<Request>(),
        declaration::<Traffic>(),
        declaration::<Exchange>(),
        declaration::<Ended>(),
        declaration::<HeldRequest>(),
        declaration::<Element>(),
        declaration::<ObserveRequest>(),
        declaration::<Attachment>(),
        declaration::<ActRequest>(),
        declaration::<PageDialog>(),
        declaration::<DialogKind>(),
        declaration::<Outcome>(),
        declaration::<Ran>(),
        declaration::<GuardSettings>(),
    ];
    let lists =
        format!("\nexport const TOKEN_PARTS = {TOKEN_PARTS:?};\n\nexport const TOKEN_NAMES = {TOKEN_NAMES:?};\n");
    let made = HEADING.to_owned() + &declarations.concat() + &lists;
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../extension/page/messages.ts");
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(&path, &made).unwrap();
    }
    assert_eq!(std::fs::read_to_string(&path).unwrap(), made, "run again with UPDATE_SNAPSHOTS=1");
}
