//! The person's notes for the planner and the agent, by site.

use std::collections::BTreeMap;

use countersign_messages::SiteNote;
use leptos::prelude::*;

use crate::bridge::{focus, t};
use crate::widgets::{Button, Fieldset, Paragraph, TextArea, TextField};

/// The notes in order, each under a key that stays the same when another is removed.
pub(super) struct NoteRows(BTreeMap<usize, SiteNote>);

impl NoteRows {
    pub(super) fn new(saved: Vec<SiteNote>) -> Self {
        Self(saved.into_iter().enumerate().collect())
    }

    pub(super) fn filled_in(&self) -> Vec<SiteNote> {
        self.0.values().filter(|note| !note.site.trim().is_empty() || !note.text.trim().is_empty()).cloned().collect()
    }

    fn add(&mut self) {
        let key = self.0.last_key_value().map_or(0, |(last, _)| last + 1);
        self.0.insert(key, SiteNote::default());
    }

    fn edit(&mut self, key: usize, change: impl FnOnce(&mut SiteNote)) {
        if let Some(note) = self.0.get_mut(&key) {
            change(note);
        }
    }
}

#[component]
pub(super) fn SiteNotes(notes: RwSignal<NoteRows>) -> impl IntoView {
    let add = move || {
        notes.write().add();
        focus(".notes > :last-child input");
    };
    view! {
        <Fieldset legend=t("site_notes")>
            <Paragraph class="muted" text=t("site_notes_note") />
            <Show when=move || !notes.read().0.is_empty()>
                <ul class="notes">
                    <For each=move || notes.read().0.clone() key=|(key, _)| *key let((key, note))>
                        <li><NoteFields notes key note /></li>
                    </For>
                </ul>
            </Show>
            <Button class="add" label=t("add_note") on_click=add />
        </Fieldset>
    }
    .into_any()
}

#[component]
fn NoteFields(notes: RwSignal<NoteRows>, key: usize, note: SiteNote) -> impl IntoView {
    let set_site = move |site| notes.write().edit(key, |note| note.site = site);
    let set_text = move |text| notes.write().edit(key, |note| note.text = text);
    let remove = move || {
        notes.write().0.remove(&key);
        focus("button.add");
    };
    view! {
        <div class="stack">
            <TextField label=t("note_site") placeholder=t("site_hint") value=note.site on_input=set_site />
            <TextArea label=t("note_text") value=note.text on_input=set_text />
            <Button class="link danger" label=t("remove_note") on_click=remove />
        </div>
    }
    .into_any()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notes_keep_their_order_and_blank_ones_are_dropped() {
        let note = |site: &str| SiteNote { site: site.into(), text: String::new() };
        let mut rows = NoteRows::new(vec![note("a"), note("b")]);
        rows.0.remove(&0);
        rows.add();
        rows.add();
        rows.edit(3, |note| note.site = "c".into());
        assert_eq!(rows.filled_in(), [note("b"), note("c")]);
    }
}
