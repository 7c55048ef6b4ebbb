//! "Your data": exporting everything to one file, and importing such a file.

use countersign_core::text::{visible, visible_line};
use countersign_messages::{ExportedAll, ImportedAll, ModelSettings, Request, Settings};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::File;

use super::{REVIEWS, require_access_for};
use crate::bridge::{ask, describe, reveal, t, t_with};
use crate::session::request_line;
use crate::state::{Page, Panel};
use crate::widgets::{
    announced, button, button_unless, consent, fieldset, file_picker, group, listed, live, pairs, paragraph, parts,
    section, tick,
};

#[wasm_bindgen(module = "countersign-panel-bridge")]
extern "C" {
    #[wasm_bindgen(js_name = offerFile)]
    fn offer_file(file: &File) -> String;
    #[wasm_bindgen(catch, js_name = downloadBackup)]
    async fn download_backup(file: &str) -> Result<JsValue, JsValue>;
}

#[derive(Clone, Default)]
enum Status {
    #[default]
    Idle,
    Working,
    Exported(ExportedAll),
    Imported(ImportedAll),
    Failed(String),
}

pub(super) fn your_data(panel: Panel) -> AnyView {
    let (with_keys, status) = (RwSignal::new(false), RwSignal::new(Status::Idle));
    let is_working = Signal::derive(move || matches!(*status.read(), Status::Working));
    let export = move || {
        work(panel, status, async move {
            let exported: ExportedAll = ask(Request::ExportAll { with_keys: with_keys.get_untracked() }).await?;
            download_backup(&exported.file).await.map_err(describe)?;
            Ok(Status::Exported(exported))
        });
    };
    let import = move |mut files: Vec<File>| {
        if let Some(file) = files.pop().filter(|_| !is_working.get_untracked()) {
            let request = Request::ImportAll { file: offer_file(&file) };
            work(panel, status, async move { ask(request).await.map(Status::Imported) });
        }
    };
    let buttons = parts![
        button_unless("export_all", "", is_working, export),
        file_picker("import_all", "button import", false, Box::new(import)),
    ];
    let content = parts![
        paragraph("muted", t("your_data_note")),
        tick(t("export_keys"), Some(t("export_keys_note")), with_keys.into(), move |on| with_keys.set(on)),
        group("buttons", buttons),
        announced("status", "stack data-status", live(move || outcome(panel, status))),
    ];
    fieldset(t("your_data"), content)
}

fn work(panel: Panel, status: RwSignal<Status>, task: impl Future<Output = Result<Status, String>> + 'static) {
    status.set(Status::Working);
    panel.attempt(async move {
        match status.try_set(task.await.unwrap_or_else(Status::Failed)) {
            // The person has left the page, and must still learn of it.
            Some(Status::Failed(why)) => return Err(why),
            _ => reveal(".data-status"),
        }
        Ok(())
    });
}

fn outcome(panel: Panel, status: RwSignal<Status>) -> Vec<AnyView> {
    let count = |key, count: usize| paragraph("", t_with(key, &[&count]));
    match status.get() {
        Status::Idle => Vec::new(),
        Status::Working => parts![paragraph("muted", t("data_working"))],
        Status::Failed(why) => parts![paragraph("callout danger", why)],
        Status::Exported(ExportedAll { sessions, left_out, .. }) => {
            parts![count("exported_count", sessions), listed("export_left_out", "callout danger", left_out)]
        }
        Status::Imported(imported) => {
            let ImportedAll { added, paused, already_here, settings } = imported.clone();
            let keep = move || status.set(Status::Imported(ImportedAll { settings: None, ..imported.clone() }));
            parts![
                count("imported_count", added),
                count("imported_paused", paused).filter(|_| paused > 0),
                count("imported_here", already_here).filter(|_| already_here > 0),
                settings.map(|both| offer_settings(panel, *both, button("keep_settings", "", keep))),
            ]
        }
    }
}

/// Every setting that would change is listed, so that a file can loosen none unseen.
fn offer_settings(panel: Panel, [present, proposed]: [Settings; 2], keep: AnyView) -> AnyView {
    let shown = pairs(changes(&present, &proposed));
    let take = move || {
        let (access, chosen) = (require_access_for(&proposed), Box::new(proposed.clone()));
        panel.attempt(async move {
            access.await?;
            ask::<()>(Request::SaveSettings(chosen)).await?;
            panel.go(Page::Work);
            Ok(())
        });
    };
    let buttons = group("buttons", parts![consent("use_settings", "", take), keep]);
    section("settings_differ", "callout warning", parts![shown, buttons])
}

/// The name and new value of each setting that differs.
fn changes(present: &Settings, proposed: &Settings) -> Vec<(String, String)> {
    // With no `..`, a new setting cannot be forgotten here.
    let Settings { model, planner, reviewer, compact, review, stale_days, stalled_minutes, screenshots, notes, reads } =
        proposed;
    let mut changes = Vec::new();
    let mut add = |differs: bool, name, value: String| {
        if differs {
            changes.push((t(name), value));
        }
    };
    for (role, chosen, here) in [
        ("role_model", model, &present.model),
        ("role_planner", planner, &present.planner),
        ("role_reviewer", reviewer, &present.reviewer),
    ] {
        add(chosen != here, role, chosen.as_ref().map(model_line).unwrap_or_default());
    }
    let rule =
        REVIEWS.iter().find(|(value, ..)| value == review).map(|(_, name, note)| format!("{}: {}", t(name), t(note)));
    add(*review != present.review, "plan_before_act", rule.unwrap_or_default());
    let switch = |on: &bool| t(if *on { "switched_on" } else { "review_off" });
    add(*screenshots != present.screenshots, "screenshots", switch(screenshots));
    add(*compact != present.compact, "compact", switch(compact));
    for (name, usual, count, here) in [
        ("stale_days", "stale_days_hint", stale_days, &present.stale_days),
        ("stalled_minutes", "stalled_minutes_hint", stalled_minutes, &present.stalled_minutes),
    ] {
        add(count != here, name, count.map_or_else(|| t(usual), |count| count.to_string()));
    }
    for note in notes {
        add(!present.notes.contains(note), "site_notes", visible(&format!("{}: {}", note.site, note.text)));
    }
    for request in reads {
        add(!present.reads.contains(request), "read_requests", request_line(request));
    }
    changes
}

fn model_line(model: &ModelSettings) -> String {
    let key = t(if model.key.is_empty() { "without_key" } else { "with_key" });
    visible_line(&format!("{} · {} · {key}", model.name, model.url))
}
