//! The sessions that this worker has open.

use std::collections::BTreeMap;
use std::rc::Rc;

use countersign_core::{Environment, Phase, Restart, Session};
use countersign_driver::{Driver, Errand};
use countersign_messages::Settings;
use futures_util::lock::Mutex;

use crate::bridge::{self, now};
use crate::live::Live;
use crate::store::Store;
use crate::{Result, pump, settings};

pub(crate) struct Worker {
    pub(crate) store: Store,
    /// Held while a session opens or the settings change, so that none opens twice or with old settings.
    open: Mutex<BTreeMap<String, Rc<Live>>>,
}

thread_local! {
    static WORKER: Rc<Mutex<Option<Rc<Worker>>>> = Rc::default();
}

impl Worker {
    pub(crate) async fn get() -> Result<Rc<Self>> {
        let slot = WORKER.with(Rc::clone);
        let mut slot = slot.lock().await;
        if let Some(worker) = &*slot {
            return Ok(Rc::clone(worker));
        }
        Ok(Rc::clone(slot.insert(Rc::new(Self { store: Store::open().await?, open: Mutex::default() }))))
    }

    /// Opens every session that was at work. After a restart of the browser, that pauses its run.
    pub(crate) async fn revive(&self) -> Result<()> {
        for summary in self.store.summaries().await? {
            let at_work = match summary.phase {
                Some(Phase::Running | Phase::Waiting) => true,
                Some(Phase::Planning) => Live::recall(&summary.id).await?.is_some(),
                _ => false,
            };
            if at_work && let Err(message) = self.session(&summary.id).await {
                bridge::publish(&summary.id, &Err(message));
            }
        }
        pump::report_work();
        Ok(())
    }

    /// Starts the session that `make` builds from a new id, and returns the id.
    pub(crate) async fn start(
        &self,
        tab: Option<i32>,
        make: impl FnOnce(String, Environment) -> Result<Session>,
    ) -> Result<String> {
        let mut open = self.open.lock().await;
        let (id, chosen) = (bridge::new_id()?, self.store.settings().await?);
        let session = make(id.clone(), settings::environment(&chosen)?)?;
        let live = Live::begin(self.store.clone(), session, Driver::new(settings::for_driver(&chosen)), tab).await?;
        open.insert(id.clone(), live);
        Ok(id)
    }

    pub(crate) async fn session(&self, id: &str) -> Result<Rc<Live>> {
        let mut open = self.open.lock().await;
        if let Some(live) = open.get(id).filter(|live| !live.is_broken()) {
            return Ok(Rc::clone(live));
        }
        let (stored, chosen, binding) =
            (self.store.load(id).await?, self.store.settings().await?, Live::recall(id).await?);
        // A session that could not be stored may have lost a Pause or a Stop, so its lease is not trusted.
        let restart = if binding.is_some() && !open.contains_key(id) { Restart::Worker } else { Restart::Process };
        let session = Session::open(&stored.lines, Some(&stored.head), settings::environment(&chosen)?, restart, now())
            .map_err(|problem| format!("This journal cannot be trusted, and was left alone: {problem}. Choose New."))?;
        let driver = Driver::restore(settings::for_driver(&chosen), &stored.snapshot, &session);
        let live = Live::begin(self.store.clone(), session, driver, binding.and_then(|binding| binding.tab)).await?;
        open.insert(id.to_owned(), Rc::clone(&live));
        Ok(live)
    }

    /// Two runs in one tab would each change the page under the other.
    pub(crate) async fn require_free(&self, tab: i32, session: Option<&str>) -> Result<()> {
        if self.open.lock().await.values().any(|live| live.holds(tab) && Some(live.id.as_str()) != session) {
            return Err("Another run is using this tab. Pause or stop it from History, or use another tab.".to_owned());
        }
        Ok(())
    }

    pub(crate) async fn save_settings(&self, chosen: &Settings) -> Result<()> {
        settings::check(chosen)?;
        let open = self.open.lock().await;
        self.store.save_settings(chosen).await?;
        let environment = settings::environment(chosen)?;
        for live in open.values().filter(|live| !live.is_broken()) {
            let changed = live.change(|state, now| {
                let before = state.session.phase(now);
                state.session.set_environment(environment.clone(), now);
                state.driver.set_settings(settings::for_driver(chosen));
                // The planner may be waiting on the very server that the person has just replaced.
                let replans = before == Phase::Planning
                    && state.driver.is_busy()
                    && state.driver.start(Errand::TryAgain, &state.session).is_ok();
                if replans || state.session.phase(now) != before {
                    state.interrupt();
                }
            });
            changed.await?;
            live.wake();
        }
        Ok(())
    }
}
