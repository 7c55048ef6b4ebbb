//! What a file's settings would make of the present ones. Only the person puts the result into effect.

use countersign_messages::{ModelSettings, Settings};

/// The file's choices, less nothing that is here and that the file lacks: no model, key, note or marked request is lost.
pub fn merge_settings(present: &Settings, saved: Settings) -> Settings {
    let with_key = |model: ModelSettings| {
        // A key that is here must never go to an address that only the file names.
        let models = [&present.model, &present.planner, &present.reviewer].into_iter().flatten();
        let here = models.filter(|here| (here.api, &here.url) == (model.api, &model.url));
        let key = std::iter::once(&model).chain(here).map(|model| &model.key).find(|key| !key.is_empty());
        ModelSettings { key: key.cloned().unwrap_or_default(), ..model }
    };
    let model =
        |saved: Option<ModelSettings>, here: &Option<ModelSettings>| saved.map(with_key).or_else(|| here.clone());
    Settings {
        model: model(saved.model, &present.model),
        planner: model(saved.planner, &present.planner),
        reviewer: model(saved.reviewer, &present.reviewer),
        notes: union(&present.notes, saved.notes),
        reads: union(&present.reads, saved.reads),
        ..saved
    }
}

fn union<T: Clone + PartialEq>(present: &[T], saved: Vec<T>) -> Vec<T> {
    present.iter().cloned().chain(saved.into_iter().filter(|item| !present.contains(item))).collect()
}
