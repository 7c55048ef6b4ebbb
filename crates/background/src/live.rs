//! A session in memory. Every change to it is stored before anything else can see it.

use std::cell::Cell;
use std::rc::Rc;

use countersign_core::plan::Plan;
use countersign_core::{Phase, Review, Session, Time};
use countersign_driver::Driver;
use countersign_messages::Screen;
use futures_util::lock::Mutex;
use wasm_bindgen::JsValue;
use web_sys::AbortController;

use crate::Result;
use crate::bridge::{self, describe, now};
use crate::origins::origins;
use crate::store::Store;

pub(crate) struct Live {
    pub(crate) id: String,
    store: Store,
    /// An error once storing has failed: what is in memory is then ahead of the record, and must not be used.
    state: Mutex<Result<State>>,
    /// The phase as last stored, or `None` after such a failure.
    phase: Cell<Option<Phase>>,
    tab: Cell<Option<i32>>,
    pub(crate) pumping: Cell<bool>,
    /// Something has changed since the driver was last asked.
    pub(crate) stirred: Cell<bool>,
}

pub(crate) struct State {
    pub(crate) session: Session,
    pub(crate) driver: Driver,
    /// Ends the model request or the wait that is under way.
    pub(crate) interrupt: Option<AbortController>,
    stored_snapshot: String,
}

impl State {
    pub(crate) fn interrupt(&mut self) {
        self.interrupt.take().inspect(|interrupt| interrupt.abort());
    }

    fn screen(&self, now: Time) -> Screen {
        let view = self.session.view(&bridge::phrasebook(&self.session.environment().tools), now);
        let only_the_request = |plan: &Plan| !plan.is_scoped() && plan.title == self.session.opening().request;
        Screen {
            trouble: self.driver.trouble().map(str::to_owned),
            busy: self.driver.is_busy(),
            origins: view.card.as_ref().map(|card| origins(&card.sites)).unwrap_or_default(),
            lacks_model: self.session.environment().model.is_none()
                && self.session.plan().is_some_and(Plan::needs_model),
            plan_only: self.driver.is_plan_only(),
            unplanned: self.session.environment().policy.review == Review::Off
                && view.approval.is_some()
                && view.phase != Phase::Proposed
                && self.session.plan().is_some_and(only_the_request),
            view,
        }
    }
}

impl Live {
    /// Stores what the session has recorded so far, and starts its driver.
    pub(crate) async fn begin(store: Store, session: Session, driver: Driver, tab: Option<i32>) -> Result<Rc<Self>> {
        let (id, stored_snapshot) = (session.opening().id.clone(), driver.snapshot(&session));
        let state = Mutex::new(Ok(State { session, driver, interrupt: None, stored_snapshot }));
        let (phase, pumping, stirred) = Default::default();
        let live = Rc::new(Self { id, store, state, phase, tab: Cell::new(None), pumping, stirred });
        live.change(|_, _| ()).await?;
        // Only now, with any pause for a restart on disk, may the next worker take the lease as live.
        live.bind(tab).await?;
        live.wake();
        Ok(live)
    }

    /// The tab of a session that was open earlier in this run of the browser. `None` after a restart.
    pub(crate) async fn recall(id: &str) -> Result<Option<Binding>> {
        bridge::decode(bridge::recall(id).await.map_err(describe)?)
    }

    pub(crate) async fn bind(&self, tab: Option<i32>) -> Result<()> {
        bridge::remember(&self.id, bridge::encode(&Binding { tab })?).await.map_err(describe)?;
        self.tab.set(tab);
        Ok(())
    }

    pub(crate) fn tab(&self) -> Option<i32> {
        self.tab.get()
    }

    pub(crate) fn is_broken(&self) -> bool {
        self.phase.get().is_none()
    }

    /// Whether it is using this tab, or may at any moment.
    pub(crate) fn holds(&self, tab: i32) -> bool {
        let at_work = match self.phase.get() {
            Some(Phase::Running | Phase::Waiting) => true,
            Some(Phase::Planning) => self.pumping.get(),
            _ => false,
        };
        at_work && self.tab() == Some(tab)
    }

    /// Makes a change, stores it, and shows it.
    pub(crate) async fn change<T>(&self, change: impl FnOnce(&mut State, Time) -> T) -> Result<T> {
        let mut guard = self.state.lock().await;
        let result = change(guard.as_mut().map_err(|message| message.clone())?, now());
        self.commit(&mut guard).await.map(|()| result)
    }

    /// For what records nothing, or is followed by a [`Self::change`] before anything is done on its word.
    pub(crate) async fn with<T>(&self, work: impl FnOnce(&mut State, Time) -> T) -> Result<T> {
        Ok(work(self.state.lock().await.as_mut().map_err(|message| message.clone())?, now()))
    }

    pub(crate) async fn show(&self) -> Result<()> {
        self.change(|_, _| ()).await
    }

    async fn commit(&self, slot: &mut Result<State>) -> Result<()> {
        let (state, now) = (slot.as_mut().map_err(|message| message.clone())?, now());
        let (entries, snapshot) = (state.session.take_entries(), state.driver.snapshot(&state.session));
        if !entries.is_empty() || snapshot != state.stored_snapshot {
            if let Err(message) = self.store.save(&state.session, &entries, &snapshot, now).await {
                state.interrupt();
                self.phase.set(None);
                *slot = Err(message.clone());
                bridge::publish(&self.id, &Err(message.clone()));
                // The next worker must not take the lease as live either. If this fails too, nothing is left to try.
                drop(bridge::remember(&self.id, JsValue::NULL).await);
                return Err(message);
            }
            state.stored_snapshot = snapshot;
        }
        self.phase.set(Some(state.session.phase(now)));
        if bridge::is_watched(&self.id) {
            bridge::publish(&self.id, &Ok(state.screen(now)));
        }
        Ok(())
    }
}

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub(crate) struct Binding {
    pub(crate) tab: Option<i32>,
}
