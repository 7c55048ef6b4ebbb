//! Saving the plan as a file.

use countersign_messages::{Export, Format, Request};
use leptos::prelude::*;

use super::OpenSession;
use crate::bridge::{ask, download, t};
use crate::widgets::{Button, Fold, ListSection, Paragraph, Select};

const FORMATS: [(Format, &str); 6] = [
    (Format::Json, "JSON"),
    (Format::Markdown, "Markdown"),
    (Format::WebBrain, "WebBrain"),
    (Format::PiPlanner, "pi-planner"),
    (Format::Planroom, "Planroom"),
    (Format::ExecPlan, "Exec plan"),
];

#[component]
pub(super) fn ExportPlan(session: OpenSession) -> impl IntoView {
    view! {
        <Show when=move || session.screen.read().view.card.is_some()>
            <Fold summary=t("export")><ExportForm session /></Fold>
        </Show>
    }
    .into_any()
}

#[component]
fn ExportForm(session: OpenSession) -> impl IntoView {
    let format = RwSignal::new(Format::Json);
    let left_out = RwSignal::new(Vec::new());
    let options = FORMATS.map(|(format, name)| (format, name.to_owned())).to_vec();
    let save = move || {
        let request = Request::Export { session: session.id(), format: format.get_untracked() };
        session.panel.attempt(async move {
            let Export { file_name, text, warnings, .. } = ask(request).await?;
            download(&file_name, &text);
            left_out.try_set(warnings);
            Ok(())
        });
    };
    view! {
        <Select label=t("format") options selected=move || format.get() on_change=move |chosen| format.set(chosen) />
        <div class="spread">
            <Paragraph class="muted" text=t("export_note") />
            <Button label=t("download") on_click=save />
        </div>
        <div role="status">
            {move || view! { <ListSection class="callout warning" title=t("export_warnings") items=left_out.get() /> }}
        </div>
    }
    .into_any()
}
