//! A session in memory. Every change to it is stored before anything else can see it.

use std::cell::Cell;
use std::rc::Rc;

use countersign_core::plan::Plan;
use countersign_core::{Control, Phase, Session, Time};
use countersign_driver::Driver;
use countersign_messages::{Screen, Settings};
use countersign_requests::screen;
use futures_util::lock::Mutex;
use wasm_bindgen::JsValue;
use web_sys::AbortController;

use crate::attention::{self, Outlook};
use crate::bridge::{self, now};
use crate::run_tab::RunTab;
use crate::store::{Record, Store};
use crate::{Error, Result, origins, settings};

pub(crate) struct Live {
    pub(crate) id: String,
    pub(crate) store: Store,
    /// An error once storing has failed: what is in memory is then ahead of the record, and must not be used.
    state: Mutex<Result<State>>,
    /// As last stored, or `None` after such a failure.
    outlook: Cell<Option<Outlook>>,
    pub(crate) run_tab: Cell<RunTab>,
    pub(crate) pumping: Cell<bool>,
    /// Something has changed since the driver was last asked.
    pub(crate) dirty: Cell<bool>,
}

pub(crate) struct State {
    pub(crate) session: Session,
    pub(crate) driver: Driver,
    /// Ends the model request or the wait that is under way.
    pub(crate) interrupt: Option<AbortController>,
    stored_snapshot: String,
    /// The names of the models that are set.
    models: Vec<String>,
}

impl State {
    pub(crate) fn new(session: Session, driver: Driver, chosen: &Settings) -> Self {
        let (stored_snapshot, models) = (driver.snapshot(&session), settings::model_names(chosen));
        Self { session, driver, interrupt: None, stored_snapshot, models }
    }

    /// `model` is the one to carry the plan out, if it is still set.
    pub(crate) fn configure(&mut self, chosen: &Settings, model: Option<&str>, now: Time) -> Result<()> {
        self.session.set_environment(settings::environment(chosen, model)?, now);
        self.driver.set_settings(settings::for_driver(chosen, model));
        self.models = settings::model_names(chosen);
        Ok(())
    }

    pub(crate) fn interrupt(&mut self) {
        self.interrupt.take().inspect(|interrupt| interrupt.abort());
    }

    fn screen(&self, now: Time) -> Screen {
        let environment = self.session.environment();
        let mut screen = screen::present(&self.session, Some(&self.driver), &bridge::phrasebook(), now);
        let present = environment.model.iter();
        let others = self.models.iter().filter(|name| !present.clone().any(|present| present == *name));
        let may_choose = screen.view.phase == Phase::Proposed && self.session.plan().is_some_and(Plan::may_use_model);
        screen.models = present.clone().chain(others).filter(|_| may_choose).cloned().collect();
        screen.controls.retain(|control| *control != Control::Advise || !self.models.is_empty());
        screen.origins = origins::patterns(&self.session.card_origins());
        screen
    }
}

impl Live {
    /// Stores what the session has recorded so far, and starts its driver. `outlook` is the one that was stored last.
    pub(crate) async fn begin(store: Store, mut state: State, outlook: Outlook, run_tab: RunTab) -> Result<Rc<Self>> {
        state.driver.set_known_models(&store.known_models().await);
        let (id, state) = (state.session.opening().id.clone(), Mutex::new(Ok(state)));
        let (outlook, (pumping, dirty)) = (Cell::new(Some(outlook)), Default::default());
        let live = Rc::new(Self { id, store, state, outlook, run_tab: Cell::default(), pumping, dirty });
        live.change(|_, _| ()).await?;
        // Only now, with any pause for a restart on disk, may the next worker take the lease as live.
        live.save_tab(run_tab).await?;
        live.wake();
        Ok(live)
    }

    /// `None` if it could not be stored.
    pub(crate) fn phase(&self) -> Option<Phase> {
        self.outlook.get().map(|outlook| outlook.phase)
    }

    /// Makes sure that nothing more of it is stored.
    pub(crate) async fn close(&self, why: Error) {
        let mut slot = self.state.lock().await;
        slot.iter_mut().for_each(State::interrupt);
        bridge::set_holding(&self.id, false);
        self.outlook.set(None);
        *slot = Err(why);
    }

    /// Makes a change, stores it, and shows it.
    pub(crate) async fn change<T>(&self, change: impl FnOnce(&mut State, Time) -> T) -> Result<T> {
        let mut guard = self.state.lock().await;
        let result = change(guard.as_mut().map_err(|error| error.clone())?, now());
        self.commit(&mut guard).await.map(|()| result)
    }

    /// For what records nothing, or is followed by a [`Self::change`] before the extension acts on its result.
    pub(crate) async fn with<T>(&self, work: impl FnOnce(&mut State, Time) -> T) -> Result<T> {
        Ok(work(self.state.lock().await.as_mut().map_err(|error| error.clone())?, now()))
    }

    pub(crate) async fn show(&self) -> Result<()> {
        self.change(|_, _| ()).await
    }

    async fn commit(&self, slot: &mut Result<State>) -> Result<()> {
        let (state, now) = (slot.as_mut().map_err(|error| error.clone())?, now());
        let (entries, snapshot) = (state.session.take_entries(), state.driver.snapshot(&state.session));
        let (before, after) = (
            self.outlook.get().unwrap_or_default(),
            Outlook::of(&state.session, state.driver.last_error().is_some(), now),
        );
        let after = after.following(before, bridge::is_watched(&self.id));
        if !entries.is_empty() || snapshot != state.stored_snapshot || before != after {
            let record = Record::of(&state.session, after, now);
            if let Err(error) = self.store.save(&record, &entries, &snapshot).await {
                state.interrupt();
                self.outlook.set(None);
                *slot = Err(error.clone());
                bridge::publish(&self.id, Err(&error));
                if before.is_at_work() && !bridge::is_watched(&self.id) {
                    bridge::notify(&self.id, &record.title, &error.for_person());
                }
                // A loop may have a call under way, and does this itself when it ends.
                if !self.pumping.get() {
                    self.abandon_tab().await;
                }
                // The next worker must not take the lease as live either. If this fails too, nothing is left to try.
                drop(bridge::remember(&self.id, JsValue::NULL).await);
                return Err(error);
            }
            state.stored_snapshot = snapshot;
            self.outlook.set(Some(after));
            attention::changed(&self.store, &self.id, &record.title, before, after).await?;
        }
        if let Some(known) = state.driver.take_known_models() {
            self.store.save_known_models(&known).await;
        }
        bridge::set_holding(&self.id, state.session.has_unstored_question());
        if bridge::is_watched(&self.id) {
            bridge::publish(&self.id, Ok(&state.screen(now)));
        }
        Ok(())
    }
}
