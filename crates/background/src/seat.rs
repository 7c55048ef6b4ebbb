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
    own: bool,
    fenced: bool,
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
        self.sit(Seat { tab: Some(tab), ..self.seat.get() }).await
    }

    /// Whether it is using this tab, or may at any moment.
    pub(crate) fn holds(&self, tab: i32) -> bool {
        let at_work = match self.phase() {
            Some(Phase::Running | Phase::Waiting) => true,
            Some(Phase::Planning) => self.pumping.get(),
            _ => false,
        };
        at_work && self.tab() == Some(tab)
    }

    /// Before a run looks at its page: a scheduled one gets a tab of its own, and any one its fence.
    pub(crate) async fn settle_in(&self) -> Result<()> {
        if self.phase() != Some(Phase::Running) {
            return Ok(());
        }
        let wanted = self.with(|state, _| {
            let scheduled = state.session.plan().is_some_and(|plan| plan.schedule.is_some());
            (
                scheduled.then(|| state.session.starting_page()),
                state.session.bounds().map(|sites| origins::fence(&sites)),
            )
        });
        let ((page, fence), mut seat) = (wanted.await?, self.seat.get());
        if let Some(page) = page {
            let has_one = match seat.tab {
                Some(tab) if seat.own => bridge::tab_exists(tab).await.is_truthy(),
                _ => false,
            };
            if !has_one {
                let tab = bridge::open_tab(page.as_deref().unwrap_or("about:blank")).await.map_err(describe)?;
                seat = Seat { tab: bridge::decode(tab)?, own: true, fenced: false };
            }
        }
        seat.fenced = fence.is_some();
        if seat != self.seat.get() {
            self.sit(seat).await?;
        }
        match seat.tab.zip(fence) {
            Some((tab, fence)) => bridge::confine(tab, encode(&fence)?).await.map(drop).map_err(describe),
            None => Ok(()),
        }
    }

    /// A session that could not be stored has forgotten its seat, so nothing later would lift its fence.
    pub(crate) async fn abandon_tab(&self) {
        if let (Seat { tab: Some(tab), fenced: true, .. }, None) = (self.seat.get(), self.phase()) {
            self.seat.take();
            drop(bridge::confine(tab, wasm_bindgen::JsValue::NULL).await);
        }
    }

    /// Once the lease is gone the tab is the person's again. A run's own stays open only while it may be wanted.
    pub(crate) async fn leave(&self) -> Result<()> {
        let (Seat { tab: Some(tab), own, fenced }, Some(phase)) = (self.seat.get(), self.phase()) else {
            return Ok(());
        };
        if matches!(phase, Phase::Running | Phase::Waiting) || !(own || fenced) {
            return Ok(());
        }
        let unfinished = self.with(|state, _| state.session.is_mid_run()).await? || phase == Phase::Failed;
        if own && !unfinished {
            self.sit(Seat::default()).await?;
            bridge::close_tab(tab).await;
        } else {
            self.sit(Seat { tab: Some(tab), own, fenced: false }).await?;
        }
        if fenced {
            bridge::confine(tab, wasm_bindgen::JsValue::NULL).await.map(drop).map_err(describe)
        } else {
            Ok(())
        }
    }
}
