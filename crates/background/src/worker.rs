//! The sessions that this worker has open.

use std::collections::BTreeMap;
use std::rc::Rc;

use countersign_core::{Environment, Phase, Restart, Session, Time};
use countersign_driver::{Driver, SideTask};
use countersign_messages::{Attachment, Scheduled, Settings, Summary};
use futures_util::lock::Mutex;

use crate::bridge::{self, now};
use crate::live::{Live, State};
use crate::run_tab::RunTab;
use crate::store::Store;
use crate::{Error, Result, attention, checkpoint, pump, settings};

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
        for record in self.store.records().await? {
            let at_work = match record.outlook.phase {
                Phase::Running | Phase::Waiting => true,
                // A run that was replanning has no alarm, and may be holding its schedule up.
                Phase::Planning => record.model.is_some() || RunTab::recall(&record.id).await?.is_some(),
                _ => false,
            };
            if at_work && let Err(error) = self.session(&record.id).await {
                bridge::publish(&record.id, Err(&error));
            }
        }
        pump::report_work();
        self.fire().await
    }

    /// If one session cannot be opened, the others still run. It is tried again at the next start.
    pub(crate) async fn fire(&self) -> Result<()> {
        let is_due = |due: Time| due <= now();
        for record in self.store.records().await?.iter().filter(|record| record.outlook.due.is_some_and(is_due)) {
            let started = async {
                let live = self.session(&record.id).await?;
                // The planner may be at work on a draft, which must make way.
                let start = |state: &mut State, now| {
                    let was_running = state.session.phase(now) == Phase::Running;
                    if state.session.start_due_run(now) && !was_running {
                        state.interrupt();
                    }
                };
                live.change(start).await.map(|()| live.wake())
            };
            if let Err(error) = started.await {
                attention::give_up_on(&record.id, &record.title, &error);
            }
        }
        attention::refresh(&self.store).await
    }

    /// Starts the session that `make` builds from a new id, and returns the id.
    pub(crate) async fn start(
        &self,
        tab: Option<i32>,
        attachments: &[Attachment],
        make: impl FnOnce(String, Environment) -> Result<Session>,
    ) -> Result<String> {
        let mut open = self.open.lock().await;
        let (id, chosen) = (bridge::new_id()?, self.store.settings().await?);
        let session = make(id.clone(), settings::environment(&chosen, None)?)?;
        self.store.attach(&id, attachments).await?;
        // The person is looking at what they have just started, so it is no news.
        let outlook = attention::Outlook::of(&session, false, now());
        let state = State::new(session, Driver::new(settings::for_driver(&chosen, None)), &chosen);
        open.insert(id.clone(), Live::begin(self.store.clone(), state, outlook, RunTab::at(tab)).await?);
        attention::refresh(&self.store).await.map(|()| id)
    }

    pub(crate) async fn session(&self, id: &str) -> Result<Rc<Live>> {
        let mut open = self.open.lock().await;
        if let Some(live) = open.get(id).filter(|live| live.phase().is_some()) {
            return Ok(Rc::clone(live));
        }
        let (stored, chosen, run_tab) =
            (self.store.load(id).await?, self.store.settings().await?, RunTab::recall(id).await?);
        // A session that could not be stored may have lost a Pause or a Stop, so its lease is not trusted.
        let restart = if run_tab.is_some() && !open.contains_key(id) { Restart::Worker } else { Restart::Process };
        let (record, model) = (&stored.record, stored.record.model.as_deref());
        let session = Session::open_replayed(stored.replay, settings::environment(&chosen, model)?, restart, now())
            .map_err(checkpoint::untrusted)?;
        let driver = Driver::restore(settings::for_driver(&chosen, model), &stored.snapshot, &session);
        let state = State::new(session, driver, &chosen);
        let live = Live::begin(self.store.clone(), state, record.outlook, run_tab.unwrap_or_default()).await?;
        open.insert(id.to_owned(), Rc::clone(&live));
        Ok(live)
    }

    pub(crate) async fn delete(&self, id: &str) -> Result<()> {
        // One whose journal cannot be trusted cannot be stopped either, and must still be removable.
        let readable = self.session(id).await.is_ok();
        let mut open = self.open.lock().await;
        let outlook = self.store.record(id).await?.outlook;
        if readable && (outlook.standing || outlook.is_at_work()) {
            return Err(Error::new("error_stop_first"));
        }
        if let Some(live) = open.remove(id) {
            live.close(Error::new("error_session_deleted")).await;
        }
        self.store.delete(id).await?;
        bridge::dismiss(id);
        attention::refresh(&self.store).await
    }

    /// A run that could not be stored has stopped, whatever its record says.
    pub(crate) async fn history(&self) -> Result<Vec<Summary>> {
        let (mut summaries, open) = (self.store.summaries().await?, self.open.lock().await);
        for summary in &mut summaries {
            let stopped = open.get(&summary.id).is_some_and(|live| live.phase().is_none());
            if stopped && matches!(summary.phase, Some(Phase::Running | Phase::Waiting)) {
                summary.phase = Some(Phase::Paused);
            }
        }
        Ok(summaries)
    }

    /// Those that are due soonest first.
    pub(crate) async fn schedules(&self) -> Result<Vec<Scheduled>> {
        let mut found = Vec::new();
        for record in self.store.records().await?.into_iter().filter(|record| record.outlook.standing) {
            // History says what is wrong with one that cannot be opened.
            let Ok(live) = self.session(&record.id).await else { continue };
            let view = live.with(|state, now| state.session.view(&bridge::phrasebook(), now)).await?;
            let controls = live.with(|state, now| state.session.controls(now)).await?;
            let phase = view.schedule.as_ref().filter(|_| view.has_draft).map_or(view.phase, |found| found.phase);
            let message = if phase == Phase::Paused { view.message } else { String::new() };
            let (id, title) = (record.id.clone(), record.title.clone());
            if let Some(schedule) = view.schedule {
                found.push(Scheduled { id, title, phase, message, schedule, controls });
            }
        }
        found.sort_by_key(|scheduled| (scheduled.schedule.next.is_none(), scheduled.schedule.next));
        Ok(found)
    }

    /// Two runs in one tab would each change the page under the other.
    pub(crate) async fn require_free(&self, tab: i32, session: Option<&str>) -> Result<()> {
        if self.open.lock().await.values().any(|live| live.holds(tab) && Some(live.id.as_str()) != session) {
            return Err(Error::new("error_tab_in_use"));
        }
        Ok(())
    }

    pub(crate) async fn save_settings(&self, chosen: &Settings) -> Result<()> {
        settings::check(chosen)?;
        // The person learns now, and not at its next run, that a schedule's approval is void.
        self.schedules().await?;
        let open = self.open.lock().await;
        self.store.save_settings(chosen).await?;
        for live in open.values().filter(|live| live.phase().is_some()) {
            let changed = live.change(|state, now| {
                let before = state.session.phase(now);
                let approved = state.session.approved_model().map(str::to_owned);
                state.configure(chosen, approved.as_deref(), now)?;
                // The planner may be waiting on the very server that the person has just replaced.
                let replans = before == Phase::Planning
                    && state.driver.is_busy()
                    && state.driver.start(SideTask::TryAgain, &state.session).is_ok();
                if replans || state.session.phase(now) != before {
                    state.interrupt();
                }
                Ok::<_, Error>(())
            });
            changed.await??;
            live.wake();
        }
        Ok(())
    }
}
