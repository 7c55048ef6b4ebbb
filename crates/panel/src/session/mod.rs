//! One session, from its request to its report.

mod actions;
mod activity;
mod card;
mod changes;
mod conversation;
mod editor;
mod export;
mod feedback;
mod held;
mod journal;
mod ledger;
mod open;
mod overview;
mod past_run;
mod questions;
mod report;
mod revisions;
mod routine;
mod scratchpad;
mod start_options;
mod status;
mod table;
mod unsent;
mod usage;
mod waiting;

use countersign_core::{Control, Phase};
use countersign_messages::Screen;
use leptos::prelude::*;

use self::editor::{FormEditor, MarkdownEditor};
pub(crate) use self::held::request_line;
use self::open::OpenSession;
use self::overview::Overview;
pub(crate) use self::past_run::PastRunPage;
use self::unsent::UnsentInput;
use crate::bridge::{start_at_top, unwatch, watch};
use crate::state::{Panel, SessionId};
use crate::widgets::{Keyed, Paragraph};

#[derive(Clone, PartialEq)]
enum Connection {
    Loading,
    Failed(String),
    Ready,
}

#[derive(Clone, PartialEq)]
enum Content {
    Nothing,
    Error(String),
    Overview,
    FormEditor,
    MarkdownEditor,
}

#[component]
pub(crate) fn SessionPage(panel: Panel, id: SessionId) -> impl IntoView {
    let session = OpenSession::new(panel, id, None, Screen::default());
    let connection = RwSignal::new(Connection::Loading);
    watch(&session.id(), move |update| match update {
        Ok(screen) => {
            session.screen.try_set(screen);
            connection.try_set(Connection::Ready);
        }
        Err(message) => {
            connection.try_set(Connection::Failed(message));
        }
    });
    on_cleanup(unwatch);

    let content = Memo::new(move |_| match connection.get() {
        Connection::Loading => Content::Nothing,
        Connection::Failed(message) => Content::Error(message),
        // An edit waits out of sight while the core would refuse it, so that it never hides Stop.
        Connection::Ready if !session.offers(Control::Edit) => Content::Overview,
        Connection::Ready => match *session.unsent.read() {
            UnsentInput::Form { .. } => Content::FormEditor,
            UnsentInput::Text { .. } => Content::MarkdownEditor,
            UnsentInput::None | UnsentInput::Feedback(_) => Content::Overview,
        },
    });
    // A new revision is read from its start, and so is the news that a run has begun or stopped.
    let stage = session.select(|Screen { view, .. }| {
        (view.revisions.len(), if view.phase == Phase::Waiting { Phase::Running } else { view.phase })
    });
    Effect::new(move || {
        content.track();
        stage.track();
        start_at_top();
    });

    view! {
        <Keyed value=move || content.get() let:content>
            {match content {
                Content::Nothing => ().into_any(),
                Content::Error(text) => view! { <Paragraph class="callout danger" text /> }.into_any(),
                Content::Overview => view! { <Overview session /> }.into_any(),
                Content::FormEditor => view! { <FormEditor session /> }.into_any(),
                Content::MarkdownEditor => view! { <MarkdownEditor session /> }.into_any(),
            }}
        </Keyed>
    }
    .into_any()
}
