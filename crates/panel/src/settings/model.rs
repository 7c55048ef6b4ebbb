//! One model's address, name and key.

use countersign_messages::{Api, ModelSettings, Preset, Request};
use leptos::prelude::*;

use crate::bridge::{ask, origin_of, request_access, t, t_with};
use crate::state::Panel;
use crate::widgets::{Button, Choose, Field};

/// `role` is the legend's key, and the id of the list of names.
#[component]
pub fn ModelForm(
    panel: Panel,
    role: &'static str,
    model: RwSignal<Option<ModelSettings>>,
    presets: StoredValue<Vec<Preset>>,
) -> impl IntoView {
    let custom = |api, label| Preset { label: t(label), api, url: String::new(), local: false };
    let mut choices = vec![custom(Api::OpenAi, "custom_openai"), custom(Api::Anthropic, "custom_anthropic")];
    choices.extend(presets.get_value());
    let options = choices.iter().map(|preset| preset.label.clone()).collect();
    let choices = StoredValue::new(choices);
    let names = RwSignal::new(None::<Vec<String>>);

    let chosen = Signal::derive(move || {
        let (model, choices) = (model.get().unwrap_or_default(), choices.read_value());
        let at = |url: &str| choices.iter().position(|preset| preset.api == model.api && preset.url == url);
        at(&model.url).or_else(|| at("")).unwrap_or_default()
    });
    // One provider's key must not go to another.
    let choose = move |at: usize| {
        let preset = choices.read_value().get(at).cloned();
        model.set(preset.map(|Preset { api, url, .. }| ModelSettings { api, url, ..ModelSettings::default() }));
        names.set(None);
    };
    let field = move |label, kind, part: fn(&mut ModelSettings) -> &mut String| {
        let value = Signal::derive(move || part(&mut model.get().unwrap_or_default()).clone());
        let set = move |text| model.update(|model| *part(model.get_or_insert_default()) = text);
        view! { <Field label kind value set list=if label == "model_name" { role } else { "" } /> }
    };
    let list_models = move || {
        let model = model.get_untracked().unwrap_or_default();
        names.set(None);
        panel.attempt(async move {
            if !request_access(origin_of(&model.url).into_iter().collect()).await? {
                return Err(t("declined_model"));
            }
            names.try_set(Some(ask(Request::ListModels(model)).await?));
            Ok(())
        });
    };
    let suggestions =
        move || names.get().into_iter().flatten().map(|name| view! { <option value=name /> }).collect_view();
    let found = move || names.get().map(|names| t_with("models_found", names.len()));
    view! {
        <fieldset>
            <legend>{t(role)}</legend>
            <Choose label="preset" options chosen set=choose />
            {field("model_address", "url", |model| &mut model.url)}
            {field("model_key", "password", |model| &mut model.key)}
            {field("model_name", "text", |model| &mut model.name)}
            <datalist id=role>{suggestions}</datalist>
            <div class="spread">
                <p class="muted" role="status">{found}</p>
                <Button label="list_models" act=list_models />
            </div>
        </fieldset>
    }
    .into_any()
}
