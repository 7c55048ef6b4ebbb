//! One session, from its request to its report.

mod actions;
mod activity;
mod card;
mod changes;
mod editor;
mod questions;
mod record;
mod status;
mod waiting;

use countersign_core::Phase;
use countersign_messages::{Command, Outline, Request, Screen};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use self::actions::Actions;
use self::activity::{activity, refusals, report};
use self::card::card;
use self::changes::changes;
use self::editor::{OutlineEditor, TextEditor};
use self::questions::Questions;
use self::record::Record;
use self::status::Status;
pub(crate) use self::status::phase_badge;
use self::waiting::Waiting;
use crate::bridge::{ask, current_tab, request_access, start_at_top, t, unwatch, watch};
use crate::markdown::markdown;
use crate::state::{Panel, kept};
use crate::widgets::{listed, paragraph, section};

/// What the person has begun and not yet sent. While there is one, Approve is not offered.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
enum Draft {
    #[default]
    None,
    Outline(Outline),
    Text {
        revision: String,
        text: String,
    },
    Feedback(String),
}

/// The session that is open.
#[derive(Clone, Copy)]
struct Open {
    panel: Panel,
    id: StoredValue<String>,
    screen: RwSignal<Screen>,
    draft: RwSignal<Draft>,
}

impl Open {
    /// A part of the screen, which redraws only when that part changes.
    fn part<T: PartialEq + Send + Sync + 'static>(self, pick: fn(&Screen) -> T) -> Memo<T> {
        Memo::new(move |_| self.screen.with(pick))
    }

    fn command(self, command: Command) {
        let acts_on_sites =
            matches!(command, Command::Approve { .. } | Command::Allow { .. } | Command::Resume | Command::Retry);
        let sends_draft = matches!(
            command,
            Command::EditOutline(_) | Command::EditText { .. } | Command::AskForChanges(_) | Command::Reject(_)
        );
        let origins = if acts_on_sites { self.screen.read_untracked().origins.clone() } else { Vec::new() };
        let session = self.id.get_value();
        self.panel.attempt(async move {
            if !request_access(origins).await? {
                return Err(t("declined_sites"));
            }
            ask::<()>(Request::Do { session, command, tab: current_tab().await? }).await?;
            if sends_draft {
                self.draft.try_set(Draft::None);
            }
            Ok(())
        });
    }
}

#[component]
pub fn SessionPage(panel: Panel, id: String) -> impl IntoView {
    let draft = kept(&format!("draft:{id}"), panel.notice);
    let open = Open { panel, id: StoredValue::new(id.clone()), screen: RwSignal::default(), draft };
    let arrived = RwSignal::new(None::<Result<(), String>>);
    watch(&id, move |screen| drop(arrived.try_set(Some(screen.map(|screen| drop(open.screen.try_set(screen)))))));
    on_cleanup(unwatch);

    let arrived = Memo::new(move |_| arrived.get());
    let editor = Memo::new(move |_| {
        draft.with(|draft| {
            matches!(draft, Draft::Outline(_) | Draft::Text { .. }).then(|| std::mem::discriminant(draft))
        })
    });
    // A new revision is read from its start.
    let revision = open.part(|screen| screen.view.revisions.len());
    Effect::new(move || {
        editor.track();
        revision.track();
        start_at_top();
    });
    move || {
        editor.track();
        match (arrived.get(), draft.get_untracked()) {
            (None, _) => ().into_any(),
            (Some(Err(message)), _) => paragraph("callout danger", message).into_any(),
            (_, Draft::Outline(outline)) => view! { <OutlineEditor open outline /> }.into_any(),
            (_, Draft::Text { revision, text }) => view! { <TextEditor open revision text /> }.into_any(),
            (_, Draft::None | Draft::Feedback(_)) => view! { <Overview open /> }.into_any(),
        }
    }
}

#[component]
fn Overview(open: Open) -> impl IntoView {
    let plan = open.part(|screen| (screen.view.card.clone().filter(|_| !screen.unplanned), screen.view.phase));
    let outcome = open.part(|screen| screen.view.report.clone());
    let calls = open.part(|screen| (screen.view.activity.clone(), screen.view.earlier_calls));
    let review = open.part(|Screen { view, .. }| {
        matches!(view.phase, Phase::Proposed | Phase::Stale)
            .then(|| (view.changes.clone(), view.notes.clone(), view.critique.clone()))
    });
    let plan = move || {
        let (shown, phase) = plan.get();
        Some(card(shown?, matches!(phase, Phase::Proposed | Phase::Stale | Phase::Questions)))
    };
    let review = move || {
        let (changed, notes, critique) = review.get()?;
        let critique = critique.map(|text| {
            section(
                "critique_title",
                "callout info",
                (markdown(&text), paragraph("muted", t("critique_note"))).into_any(),
            )
        });
        Some((changes("changes", changed), listed("import_notes", "callout info", notes), critique))
    };
    view! {
        <Status open />
        <Waiting open />
        <Questions open />
        {move || refusals(&calls.read().0)}
        {move || outcome.get().map(report)}
        {review}
        {plan}
        <div class="folds">{move || activity(calls.get())}<Record open /></div>
        <Actions open />
    }
    .into_any()
}
