//! What every part of the panel shares.

use countersign_core::Mode;
use countersign_messages::{Attachment, Request};
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::de::DeserializeOwned;

use crate::bridge::{ask, is_web_review};
use crate::drafts::saved_signal;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Page {
    /// The open session, or the home page if none is open.
    Work,
    /// The report of the open session's run that has this number.
    PastRun(u32),
    Schedules,
    History,
    Settings,
}

#[derive(Clone, PartialEq)]
pub(crate) enum SessionId {
    /// A session that the extension stores.
    Stored(String),
    /// The only session of the web review.
    WebReview,
}

impl SessionId {
    /// For a request or a draft's name. The web review's server ignores the session that a request names.
    pub(crate) fn as_str(&self) -> &str {
        match self {
            Self::Stored(id) => id,
            Self::WebReview => "web-review",
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Panel {
    pub(crate) page: RwSignal<Page>,
    /// The text in the request box.
    pub(crate) request: RwSignal<String>,
    pub(crate) mode: RwSignal<Mode>,
    /// The files that go with the next request. They are too large to save as a draft.
    pub(crate) attachments: RwSignal<Vec<Attachment>>,
    /// What went wrong with the last thing that the person did.
    pub(crate) notice: RwSignal<Option<String>>,
    /// The id of the stored session that this window has open.
    open_id: RwSignal<Option<String>>,
    is_starting: RwSignal<bool>,
}

impl Panel {
    pub(crate) fn new(window_id: i32) -> Self {
        let notice = RwSignal::new(None);
        Self {
            page: RwSignal::new(Page::Work),
            request: saved_signal("request", notice),
            mode: saved_signal("mode", notice),
            attachments: RwSignal::new(Vec::new()),
            notice,
            open_id: saved_signal(&format!("window:{window_id}"), notice),
            is_starting: RwSignal::new(false),
        }
    }

    /// The session that is open.
    pub(crate) fn session(self) -> Option<SessionId> {
        if is_web_review() { Some(SessionId::WebReview) } else { self.open_id.get().map(SessionId::Stored) }
    }

    pub(crate) fn go(self, page: Page) {
        self.notice.set(None);
        self.page.set(page);
    }

    pub(crate) fn go_home(self) {
        self.open_id.set(None);
        self.go(Page::Work);
    }

    pub(crate) fn open(self, id: String) {
        self.open_id.set(Some(id));
        self.go(Page::Work);
    }

    pub(crate) fn open_past_run(self, session: SessionId, number: u32) {
        if let SessionId::Stored(id) = session {
            self.open_id.set(Some(id));
        }
        self.go(Page::PastRun(number));
    }

    pub(crate) fn close_if_open(self, id: &str) {
        if self.open_id.read_untracked().as_deref() == Some(id) {
            self.open_id.set(None);
        }
    }

    /// Runs `work`, and shows its error as the notice.
    pub(crate) fn spawn(self, work: impl Future<Output = Result<(), String>> + 'static) {
        spawn_local(async move {
            if let Err(message) = work.await {
                self.notice.set(Some(message));
            }
        });
    }

    /// Like [`Self::spawn`], for work that the person asked for. It clears the last notice first.
    pub(crate) fn attempt(self, work: impl Future<Output = Result<(), String>> + 'static) {
        self.notice.set(None);
        self.spawn(work);
    }

    /// Opens the session whose id `work` gives. A second click while it starts does nothing.
    pub(crate) fn start_session(self, work: impl Future<Output = Result<String, String>> + 'static) {
        if self.is_starting.get_untracked() {
            return;
        }
        self.is_starting.set(true);
        self.attempt(async move {
            let started = work.await;
            self.is_starting.set(false);
            self.open_id.set(Some(started?));
            Ok(())
        });
    }

    /// The background's answer, which is `None` until it comes.
    pub(crate) fn load<T: DeserializeOwned + Send + Sync + 'static>(self, request: Request) -> RwSignal<Option<T>> {
        let answer = RwSignal::new(None);
        self.spawn(async move {
            answer.try_set(Some(ask(request).await?));
            Ok(())
        });
        answer
    }
}
