//! One model's address, name and key.

use countersign_messages::{Api, ModelSettings, Preset, Request};
use leptos::prelude::*;

use super::count::{count_text, parse_count};
use crate::bridge::{ask, origin_of, require_access, t, t_with};
use crate::state::Panel;
use crate::widgets::{Button, Checkbox, Fieldset, InputKind, Paragraph, Select, Suggestions, TextField};

#[derive(Clone, Copy)]
pub(super) struct ModelForm {
    panel: Panel,
    presets: StoredValue<Vec<Preset>>,
    model: RwSignal<Option<ModelSettings>>,
    context_window: RwSignal<String>,
    /// The names that the model's server listed, and the id of their element.
    names: RwSignal<Vec<String>>,
    names_id: &'static str,
    test: RwSignal<Option<ConnectionTest>>,
}

#[derive(Clone)]
enum ConnectionTest {
    Running,
    Passed(String),
    Failed(String),
}

#[derive(Clone, Debug, PartialEq)]
enum Provider {
    /// The person types the address.
    Custom(Api),
    Preset(Preset),
}

impl Provider {
    fn of(model: &ModelSettings, presets: &[Preset]) -> Self {
        let preset = presets.iter().find(|preset| preset.api == model.api && preset.url == model.url);
        preset.cloned().map_or(Self::Custom(model.api), Self::Preset)
    }

    /// It has no key, because one provider's key must not go to another.
    fn blank_model(self) -> ModelSettings {
        match self {
            Self::Custom(api) => ModelSettings { api, ..ModelSettings::default() },
            Self::Preset(Preset { api, url, .. }) => ModelSettings { api, url, ..ModelSettings::default() },
        }
    }
}

impl ModelForm {
    pub(super) fn new(
        panel: Panel,
        names_id: &'static str,
        saved: Option<ModelSettings>,
        presets: StoredValue<Vec<Preset>>,
    ) -> Self {
        Self {
            panel,
            presets,
            context_window: RwSignal::new(count_text(saved.as_ref().and_then(|model| model.window))),
            model: RwSignal::new(saved),
            names: RwSignal::default(),
            names_id,
            test: RwSignal::default(),
        }
    }

    /// `None` if it was left blank.
    pub(super) fn read(self) -> Result<Option<ModelSettings>, String> {
        let Some(model) = self.model.get_untracked().filter(|model| !is_blank(model)) else { return Ok(None) };
        let window = parse_count(&self.context_window.read_untracked()).map_err(|_| t("bad_window"))?;
        Ok(Some(ModelSettings { window, ..model }))
    }

    fn current(self) -> ModelSettings {
        self.model.get().unwrap_or_default()
    }

    fn edit(self, change: impl FnOnce(&mut ModelSettings)) {
        change(self.model.write().get_or_insert_default());
        self.test.set(None);
    }

    fn set_provider(self, provider: Provider) {
        self.model.set(Some(provider.blank_model()));
        self.context_window.set(String::new());
        self.names.set(Vec::new());
        self.test.set(None);
    }

    fn test_model(self) {
        let request = Request::TestModel(self.current());
        self.run_test(async move { ask::<()>(request).await.map(|()| t("model_works")) });
    }

    fn list_models(self) {
        let request = Request::ListModels(self.current());
        self.run_test(async move {
            let names: Vec<String> = ask(request).await?;
            let message = t_with("models_found", &[&names.len()]);
            self.names.try_set(names);
            Ok(message)
        });
    }

    fn run_test(self, test: impl Future<Output = Result<String, String>> + 'static) {
        let tested = self.model.get_untracked();
        let access = require_access(origin_of(&self.current().url).into_iter().collect(), t("declined_model"));
        self.test.set(Some(ConnectionTest::Running));
        self.panel.attempt(async move {
            let result = match access.await {
                Ok(()) => test.await,
                Err(declined) => Err(declined),
            };
            // The result says nothing about a form that has changed since.
            if self.model.try_get_untracked() == Some(tested) {
                self.test.set(Some(result.map_or_else(ConnectionTest::Failed, ConnectionTest::Passed)));
            }
            Ok(())
        });
    }
}

fn is_blank(model: &ModelSettings) -> bool {
    [&model.url, &model.name, &model.key].iter().all(|text| text.trim().is_empty())
}

/// The fields, behind a checkbox.
#[component]
pub(super) fn OptionalModel(form: ModelForm, label: String, legend: String) -> impl IntoView {
    let is_used = move || form.model.read().is_some();
    let set_used = move |is_used: bool| form.model.set(is_used.then(ModelSettings::default));
    view! {
        <Checkbox label checked=is_used on_change=set_used />
        <Show when=is_used><ModelFields form legend=legend.clone() /></Show>
    }
    .into_any()
}

#[component]
pub(super) fn ModelFields(form: ModelForm, legend: String) -> impl IntoView {
    view! {
        <Fieldset legend>
            <ProviderSelect form />
            <TextField
                label=t("model_address")
                kind=InputKind::Url
                value=move || form.current().url
                on_input=move |url| form.edit(|model| model.url = url)
            />
            <TextField
                label=t("model_key")
                kind=InputKind::Password
                value=move || form.current().key
                on_input=move |key| form.edit(|model| model.key = key)
            />
            <TextField
                label=t("model_name")
                suggestions=form.names_id
                value=move || form.current().name
                on_input=move |name| form.edit(|model| model.name = name)
            />
            {move || view! { <Suggestions id=form.names_id values=form.names.get() /> }}
            <TextField
                label=t("window")
                kind=InputKind::Number
                placeholder=t("window_hint")
                value=form.context_window
                on_input=move |typed| form.context_window.set(typed)
            />
            <div class="buttons">
                <Button label=t("list_models") on_click=move || form.list_models() />
                <Button label=t("test_model") on_click=move || form.test_model() />
            </div>
            <div role="status" class="finding">
                <ShowLet some=form.test let:test><TestResult test /></ShowLet>
            </div>
        </Fieldset>
    }
    .into_any()
}

#[component]
fn ProviderSelect(form: ModelForm) -> impl IntoView {
    let mut options = vec![
        (Provider::Custom(Api::OpenAi), t("custom_openai")),
        (Provider::Custom(Api::Anthropic), t("custom_anthropic")),
    ];
    for preset in form.presets.get_value() {
        options.push((Provider::Preset(preset.clone()), preset.label));
    }
    let selected = move || Provider::of(&form.current(), &form.presets.read_value());
    view! { <Select label=t("preset") options selected on_change=move |provider| form.set_provider(provider) /> }
}

#[component]
fn TestResult(test: ConnectionTest) -> impl IntoView {
    let (class, text) = match test {
        ConnectionTest::Running => ("busy", t("connecting")),
        ConnectionTest::Passed(message) => ("callout good", message),
        ConnectionTest::Failed(message) => ("callout danger", message),
    };
    view! { <Paragraph class text /> }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_has_a_preset_until_its_address_is_changed() {
        let preset =
            Preset { label: "Here".into(), api: Api::Anthropic, url: "http://127.0.0.1:1".into(), local: true };
        let presets = [preset.clone()];
        let mut model = Provider::Preset(preset.clone()).blank_model();
        assert_eq!(Provider::of(&model, &presets), Provider::Preset(preset));
        model.url.push('0');
        assert_eq!(Provider::of(&model, &presets), Provider::Custom(Api::Anthropic));
    }

    #[test]
    fn choosing_a_custom_provider_leaves_the_form_blank() {
        assert!(is_blank(&Provider::Custom(Api::Anthropic).blank_model()));
        assert!(!is_blank(&ModelSettings { key: "k".into(), ..ModelSettings::default() }));
    }
}
