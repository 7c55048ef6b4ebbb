//! The person's notes for the planner and the agent, by site.

use countersign_messages::SiteNote;
use leptos::prelude::*;

use crate::bridge::{focus, t};
use crate::widgets::{Field, button, fieldset, fresh, group, list, live, paragraph, parts};

#[derive(Clone, Copy)]
pub(super) struct Notes(RwSignal<Vec<SiteNote>>);

impl Notes {
    pub(super) fn new(saved: Vec<SiteNote>) -> Self {
        Self(RwSignal::new(saved))
    }

    /// Less those that were left blank.
    pub(super) fn read(self) -> Vec<SiteNote> {
        let mut notes = self.0.get_untracked();
        notes.retain(|note| !note.site.trim().is_empty() || !note.text.trim().is_empty());
        notes
    }

    pub(super) fn draw(self) -> AnyView {
        let count = Memo::new(move |_| self.0.read().len());
        let forms = live(move || {
            let forms: Vec<_> = (0..count.get()).map(|at| fresh(move || self.note(at))).collect();
            (!forms.is_empty()).then(|| list("notes", forms))
        });
        let add = button("add_note", "add", move || {
            self.0.write().push(SiteNote::default());
            focus(".notes > :last-child input");
        });
        fieldset(t("site_notes"), parts![paragraph("muted", t("site_notes_note")), forms, add])
    }

    fn note(self, at: usize) -> AnyView {
        let field = move |field: Field, part: fn(&mut SiteNote) -> &mut String| {
            let value = part(&mut self.0.read_untracked().get(at).cloned().unwrap_or_default()).clone();
            field.starting(value, move |text| self.0.write().get_mut(at).map_or((), |note| *part(note) = text))
        };
        let remove = move || {
            self.0.update(|notes| drop((at < notes.len()).then(|| notes.remove(at))));
            focus("button.add");
        };
        let content = parts![
            field(Field::new("note_site").hint("site_hint"), |note| &mut note.site),
            field(Field::new("note_text").kind("lines"), |note| &mut note.text),
            button("remove_note", "link danger", remove),
        ];
        group("stack", content)
    }
}
