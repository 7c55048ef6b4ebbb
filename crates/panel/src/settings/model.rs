//! One model's address, name and key.

use countersign_messages::{Api, ModelSettings, Preset, Request};
use leptos::prelude::*;

use super::{read_count, typed_count};
use crate::bridge::{ask, origin_of, require_access, t, t_with};
use crate::state::Panel;
use crate::widgets::{Field, announced, button, choose, fieldset, group, live, paragraph, parts, suggestions, tick};

#[derive(Clone, Copy)]
pub(super) struct ModelForm {
    panel: Panel,
    /// The legend's key, and the id of the list of names.
    role: &'static str,
    model: RwSignal<Option<ModelSettings>>,
    window: RwSignal<String>,
    presets: StoredValue<Vec<Preset>>,
    names: RwSignal<Vec<String>>,
    /// The class and the words of the latest test.
    finding: RwSignal<Option<(&'static str, String)>>,
}

impl ModelForm {
    pub(super) fn new(
        panel: Panel,
        role: &'static str,
        saved: Option<ModelSettings>,
        presets: StoredValue<Vec<Preset>>,
    ) -> Self {
        let window = typed_count(saved.as_ref().and_then(|model| model.window));
        let (names, finding) = (RwSignal::default(), RwSignal::default());
        Self { panel, role, model: RwSignal::new(saved), window, presets, names, finding }
    }

    /// `None` if it was left blank.
    pub(super) fn read(self) -> Result<Option<ModelSettings>, String> {
        let is_blank =
            |model: &ModelSettings| [&model.url, &model.name, &model.key].iter().all(|text| text.trim().is_empty());
        let Some(model) = self.model.get_untracked().filter(|model| !is_blank(model)) else { return Ok(None) };
        Ok(Some(ModelSettings { window: read_count(self.window, "bad_window")?, ..model }))
    }

    /// The form, behind a tick.
    pub(super) fn optional(self, label: &'static str) -> AnyView {
        let on = Memo::new(move |_| self.model.read().is_some());
        let set = move |on: bool| self.model.set(on.then(ModelSettings::default));
        parts![tick(t(label), None, on.into(), set), live(move || on.get().then(|| self.draw()))].into_any()
    }

    pub(super) fn draw(self) -> AnyView {
        let Self { role, model, names, finding, .. } = self;
        let field = move |field: Field, part: fn(&mut ModelSettings) -> &mut String| {
            let value = Signal::derive(move || part(&mut model.get().unwrap_or_default()).clone());
            let set = move |text| {
                model.update(|model| *part(model.get_or_insert_default()) = text);
                finding.set(None);
            };
            field.draw(value, Box::new(set))
        };
        let tests = parts![
            button("list_models", "", move || self.try_out(false)),
            button("test_model", "", move || self.try_out(true)),
        ];
        let content = parts![
            self.provider(),
            field(Field::new("model_address").kind("url"), |model| &mut model.url),
            field(Field::new("model_key").kind("password"), |model| &mut model.key),
            field(Field::new("model_name").list(role), |model| &mut model.name),
            live(move || suggestions(role, names.get())),
            Field::new("window").kind("count").hint("window_hint").bind(self.window),
            group("buttons", tests),
            announced(
                "status",
                "finding",
                live(move || finding.get().and_then(|(class, text)| paragraph(class, text)))
            ),
        ];
        fieldset(t(role), content)
    }

    fn provider(self) -> AnyView {
        let custom = |api, label| Preset { label: t(label), api, url: String::new(), local: false };
        let mut choices = vec![custom(Api::OpenAi, "custom_openai"), custom(Api::Anthropic, "custom_anthropic")];
        choices.extend(self.presets.get_value());
        let options = choices.iter().map(|preset| preset.label.clone()).collect();
        let choices = StoredValue::new(choices);
        let chosen = Signal::derive(move || {
            let (model, choices) = (self.model.get().unwrap_or_default(), choices.read_value());
            let at = |url: &str| choices.iter().position(|preset| preset.api == model.api && preset.url == url);
            at(&model.url).or_else(|| at("")).unwrap_or_default()
        });
        // One provider's key must not go to another.
        let set = move |at: usize| {
            let preset = choices.read_value().get(at).cloned();
            self.model.set(preset.map(|Preset { api, url, .. }| ModelSettings {
                api,
                url,
                ..ModelSettings::default()
            }));
            self.window.set(String::new());
            self.names.set(Vec::new());
            self.finding.set(None);
        };
        choose("preset", options, chosen, Box::new(set))
    }

    /// Asks the model for a word if it is to `speak`, and otherwise asks its server for names.
    fn try_out(self, speak: bool) {
        let tried = self.model.get_untracked();
        let model = tried.clone().unwrap_or_default();
        let access = require_access(origin_of(&model.url).into_iter().collect(), "declined_model");
        let work = async move {
            access.await?;
            if speak {
                return ask::<()>(Request::TestModel(model)).await.map(|()| t("model_works"));
            }
            let names: Vec<String> = ask(Request::ListModels(model)).await?;
            let found = t_with("models_found", &[&names.len()]);
            self.names.try_set(names);
            Ok(found)
        };
        self.finding.set(Some(("busy", t("connecting"))));
        self.panel.attempt(async move {
            let finding = work.await.map_or_else(|fault| ("callout danger", fault), |text| ("callout good", text));
            // What was found says nothing of a form that has changed since.
            if self.model.try_get_untracked() == Some(tried) {
                self.finding.set(Some(finding));
            }
            Ok(())
        });
    }
}
