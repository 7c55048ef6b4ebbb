//! "Your data": exporting everything to one file, and importing such a file.

use countersign_messages::{ExportedAll, ImportedAll, Request};
use leptos::prelude::*;
use web_sys::File;

use super::imported::ImportedSettings;
use crate::bridge::{ask, describe, download_backup, offer_file, reveal, t, t_with};
use crate::state::Panel;
use crate::widgets::{Button, Checkbox, Fieldset, FilePicker, ListSection, Paragraph};

#[derive(Clone)]
enum BackupStatus {
    Idle,
    Working,
    Exported(ExportedAll),
    Imported(ImportedAll),
    Failed(String),
}

#[component]
pub(super) fn YourData(panel: Panel) -> impl IntoView {
    let with_keys = RwSignal::new(false);
    let status = RwSignal::new(BackupStatus::Idle);
    let is_working = move || matches!(*status.read(), BackupStatus::Working);
    let export = move || {
        run(panel, status, async move {
            let exported: ExportedAll = ask(Request::ExportAll { with_keys: with_keys.get_untracked() }).await?;
            download_backup(&exported.file).await.map_err(describe)?;
            Ok(BackupStatus::Exported(exported))
        });
    };
    let import = move |files: Vec<File>| {
        if let Some(file) = files.last()
            && !is_working()
        {
            let request = Request::ImportAll { file: offer_file(file) };
            run(panel, status, async move { ask(request).await.map(BackupStatus::Imported) });
        }
    };
    view! {
        <Fieldset legend=t("your_data")>
            <Paragraph class="muted" text=t("your_data_note") />
            <Checkbox
                label=t("export_keys")
                note=t("export_keys_note")
                checked=with_keys
                on_change=move |checked| with_keys.set(checked)
            />
            <div class="buttons">
                <Button label=t("export_all") disabled=is_working on_click=export />
                <FilePicker class="button import" label=t("import_all") on_pick=import />
            </div>
            <div role="status" class="stack data-status"><BackupOutcome panel status /></div>
        </Fieldset>
    }
    .into_any()
}

fn run(
    panel: Panel,
    status: RwSignal<BackupStatus>,
    work: impl Future<Output = Result<BackupStatus, String>> + 'static,
) {
    status.set(BackupStatus::Working);
    panel.attempt(async move {
        let outcome = work.await.unwrap_or_else(BackupStatus::Failed);
        // `try_set` hands the value back if the person has left the page. They must still learn of a failure.
        if let Some(BackupStatus::Failed(message)) = status.try_set(outcome) {
            return Err(message);
        }
        reveal(".data-status");
        Ok(())
    });
}

#[component]
fn BackupOutcome(panel: Panel, status: RwSignal<BackupStatus>) -> impl IntoView {
    let keep_settings = move || {
        if let BackupStatus::Imported(imported) = &mut *status.write() {
            imported.settings = None;
        }
    };
    move || match status.get() {
        BackupStatus::Idle => ().into_any(),
        BackupStatus::Working => view! { <Paragraph class="muted" text=t("data_working") /> }.into_any(),
        BackupStatus::Failed(text) => view! { <Paragraph class="callout danger" text /> }.into_any(),
        BackupStatus::Exported(ExportedAll { sessions, left_out, .. }) => view! {
            <Paragraph text=t_with("exported_count", &[&sessions]) />
            <ListSection class="callout danger" title=t("export_left_out") items=left_out />
        }
        .into_any(),
        BackupStatus::Imported(ImportedAll { added, paused, already_here, settings }) => view! {
            <Paragraph text=t_with("imported_count", &[&added]) />
            {(paused > 0).then(|| view! { <Paragraph text=t_with("imported_paused", &[&paused]) /> })}
            {(already_here > 0).then(|| view! { <Paragraph text=t_with("imported_here", &[&already_here]) /> })}
            {settings.map(|both| {
                let [current, imported] = *both;
                view! { <ImportedSettings panel current imported on_keep=keep_settings /> }
            })}
        }
        .into_any(),
    }
}
