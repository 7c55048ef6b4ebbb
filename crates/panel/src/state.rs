//! What every part of the panel shares.

use std::pin::Pin;

use countersign_core::Mode;
use countersign_messages::{Attachment, Request};
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::de::DeserializeOwned;

use crate::bridge::ask;
use crate::drafts::kept;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Page {
    /// The open session, or else the request box.
    Work,
    /// The report of the run of the open session that has this number.
    Run(u32),
    Schedules,
    History,
    Settings,
}

#[derive(Clone, Copy)]
pub(crate) struct Panel {
    pub(crate) place: RwSignal<Page>,
    /// The session that this window has open.
    pub(crate) session: RwSignal<Option<String>>,
    /// The text in the request box.
    pub(crate) request: RwSignal<String>,
    pub(crate) mode: RwSignal<Mode>,
    /// The files that go with the next request. They are too large to outlive the panel.
    pub(crate) attachments: RwSignal<Vec<Attachment>>,
    /// What went wrong with the last thing that the person did.
    pub(crate) notice: RwSignal<Option<String>>,
    starting: RwSignal<bool>,
}

impl Panel {
    pub(crate) fn new(window: i32) -> Self {
        let notice = RwSignal::new(None);
        Self {
            place: RwSignal::new(Page::Work),
            session: kept(&format!("window:{window}"), notice),
            request: kept("request", notice),
            mode: kept("mode", notice),
            attachments: RwSignal::new(Vec::new()),
            notice,
            starting: RwSignal::new(false),
        }
    }

    pub(crate) fn go(self, place: Page) {
        self.notice.set(None);
        self.place.set(place);
    }

    pub(crate) fn open(self, session: Option<String>) {
        self.session.set(session);
        self.go(Page::Work);
    }

    pub(crate) fn open_run(self, session: String, number: u32) {
        self.session.set(Some(session));
        self.go(Page::Run(number));
    }

    /// Does what the person asked for, and tells them if it fails.
    pub(crate) fn attempt(self, work: impl Future<Output = Result<(), String>> + 'static) {
        self.notice.set(None);
        self.report(Box::pin(work));
    }

    /// Opens the session that `work` starts. A second click while it starts does nothing.
    pub(crate) fn start(self, work: impl Future<Output = Result<String, String>> + 'static) {
        if self.starting.get_untracked() {
            return;
        }
        self.starting.set(true);
        self.attempt(async move {
            let started = work.await;
            self.starting.set(false);
            self.session.set(Some(started?));
            Ok(())
        });
    }

    /// The background's answer, once it comes.
    pub(crate) fn load<T: DeserializeOwned + Send + Sync + 'static>(self, request: Request) -> RwSignal<Option<T>> {
        let answer = RwSignal::new(None);
        self.report(Box::pin(async move { ask(request).await.map(|value| drop(answer.try_set(Some(value)))) }));
        answer
    }

    /// Works without clearing the notice, since the person did not ask for it.
    pub(crate) fn report(self, work: Pin<Box<dyn Future<Output = Result<(), String>>>>) {
        spawn_local(async move {
            if let Err(message) = work.await {
                self.notice.set(Some(message));
            }
        });
    }
}
