//! The tab that a session works in, and the fence that keeps it on the plan's sites.

use countersign_core::Phase;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::bridge::{self, describe, encode};
use crate::live::Live;
use crate::origins;

/// It outlives the worker, but not the browser.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Seat {
    pub(crate) tab: Option<i32>,
    /// The tab was opened for a scheduled run, and is closed after it.
    pub(crate) own: bool,
    pub(crate) fenced: bool,
    /// Its requests are held or watched.
    #[serde(default)]
    pub(crate) guarded: bool,
    /// The planner's own tab.
    #[serde(default)]
    pub(crate) look_tab: Option<i32>,
}

impl Seat {
    pub(crate) fn at(tab: Option<i32>) -> Self {
        Self { tab, ..Self::default() }
    }

    /// The seat of a session that was open earlier in this run of the browser. `None` after a restart.
    pub(crate) async fn recall(id: &str) -> Result<Option<Self>> {
        bridge::decode(bridge::recall(id).await.map_err(describe)?)
    }
}

impl Live {
    pub(crate) fn tab(&self) -> Option<i32> {
        self.seat.get().tab
    }

    pub(crate) async fn sit(&self, seat: Seat) -> Result<()> {
        bridge::remember(&self.id, encode(&seat)?).await.map_err(describe)?;
        self.seat.set(seat);
        Ok(())
    }

    /// The run has itself gone on to another tab.
    pub(crate) async fn follow(&self, tab: i32) -> Result<()> {
        match self.seat.get() {
            seat @ Seat { look_tab: Some(_), .. } => self.sit(Seat { look_tab: Some(tab), ..seat }).await,
            seat => self.sit(Seat { tab: Some(tab), ..seat }).await,
        }
    }

    /// Whether it is using this tab, or may at any moment.
    pub(crate) fn holds(&self, tab: i32) -> bool {
        let at_work = match self.phase() {
            Some(Phase::Running | Phase::Waiting) => true,
            Some(Phase::Planning) => self.pumping.get(),
            _ => false,
        };
        at_work && (self.tab() == Some(tab) || self.seat.get().look_tab == Some(tab))
    }

    /// Before a run looks at its page: a scheduled one gets a tab of its own, and any one its fence and guard.
    pub(crate) async fn settle_in(&self) -> Result<()> {
        if self.phase() != Some(Phase::Running) {
            return Ok(());
        }
        self.close_look_tab().await?;
        self.wake_tab().await?;
        let wanted = self.with(|state, _| {
            let sites = state.session.bounds().unwrap_or_else(|| state.session.planning_bounds());
            let scheduled = state.session.plan().is_some_and(|plan| plan.schedule.is_some());
            (
                scheduled.then(|| state.session.starting_page()),
                state.session.bounds().map(|sites| origins::fence(&sites)),
                origins::guard_settings(&sites, &state.session),
            )
        });
        let ((page, fence, settings), mut seat) = (wanted.await?, self.seat.get());
        if let Some(page) = page {
            let has_one = match seat.tab {
                Some(tab) if seat.own => bridge::tab_exists(tab).await.is_truthy(),
                _ => false,
            };
            if !has_one {
                // The planner of a draft may have been watching the person's tab.
                if !seat.own {
                    give_back(seat).await?;
                }
                let tab = bridge::open_tab(page.as_deref().unwrap_or("about:blank")).await.map_err(describe)?;
                seat = Seat { tab: bridge::decode(tab)?, own: true, ..Seat::default() };
            }
        }
        (seat.fenced, seat.guarded) = (fence.is_some(), true);
        if seat != self.seat.get() {
            self.sit(seat).await?;
        }
        let Some(tab) = seat.tab else { return Ok(()) };
        if let Some(fence) = fence {
            bridge::confine(tab, encode(&fence)?).await.map_err(describe)?;
        }
        bridge::guard(tab, encode(&settings)?).await.map(drop).map_err(describe)
    }

    /// A tab that the browser discarded may come back under another id, with no fence or guard yet.
    async fn wake_tab(&self) -> Result<()> {
        let seat = self.seat.get();
        let Some(tab) = seat.tab else { return Ok(()) };
        let awake: i32 = bridge::decode(bridge::wake_tab(tab).await.map_err(describe)?)?;
        if awake == tab {
            return Ok(());
        }
        give_back(seat).await?;
        self.sit(Seat { tab: Some(awake), fenced: false, guarded: false, ..seat }).await
    }

    /// A session that could not be stored has forgotten its seat, so nothing later would lift its fence.
    pub(crate) async fn abandon_tab(&self) {
        if self.phase().is_some() {
            return;
        }
        let seat = self.seat.take();
        if let Some(tab) = seat.look_tab {
            bridge::close_run_tabs(tab).await;
        }
        drop(give_back(seat).await);
    }

    /// Once the lease is gone the tab is the person's again. A run's own stays open only while it may be wanted.
    pub(crate) async fn leave(&self) -> Result<()> {
        let Some(phase) = self.phase() else { return Ok(()) };
        self.close_look_tab().await?;
        let seat = self.seat.get();
        let Some(tab) = seat.tab.filter(|_| seat.own || seat.fenced || seat.guarded) else { return Ok(()) };
        // While the person reads the card, the tab goes on noting what its page sends by itself.
        let is_watched = !seat.fenced && !seat.own && phase == Phase::Proposed;
        if matches!(phase, Phase::Running | Phase::Waiting) || is_watched {
            return Ok(());
        }
        let unfinished = self.with(|state, _| state.session.is_mid_run()).await? || phase == Phase::Failed;
        if seat.own && !unfinished {
            self.sit(Seat::default()).await?;
            bridge::close_tab(tab).await;
        } else {
            self.sit(Seat { fenced: false, guarded: false, ..seat }).await?;
        }
        give_back(seat).await
    }
}

pub(crate) async fn give_back(seat: Seat) -> Result<()> {
    let Some(tab) = seat.tab else { return Ok(()) };
    if seat.fenced {
        bridge::confine(tab, wasm_bindgen::JsValue::NULL).await.map_err(describe)?;
    }
    if seat.guarded {
        bridge::release(tab).await.map_err(describe)?;
    }
    Ok(())
}
