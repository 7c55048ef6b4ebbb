//! The tab that a session works in, and the fence that keeps it on the plan's sites.

use countersign_core::Phase;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::bridge::{self, describe, encode};
use crate::live::Live;
use crate::origins;

/// It outlives the worker, but not the browser.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct RunTab {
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

impl RunTab {
    pub(crate) fn at(tab: Option<i32>) -> Self {
        Self { tab, ..Self::default() }
    }

    /// The tab of a session that was open earlier in this run of the browser. `None` after a restart.
    pub(crate) async fn recall(id: &str) -> Result<Option<Self>> {
        bridge::decode(bridge::recall(id).await.map_err(describe)?)
    }
}

impl Live {
    pub(crate) fn tab(&self) -> Option<i32> {
        self.run_tab.get().tab
    }

    pub(crate) async fn save_tab(&self, run_tab: RunTab) -> Result<()> {
        bridge::remember(&self.id, encode(&run_tab)?).await.map_err(describe)?;
        self.run_tab.set(run_tab);
        Ok(())
    }

    /// The run has itself gone on to another tab.
    pub(crate) async fn follow(&self, tab: i32) -> Result<()> {
        match self.run_tab.get() {
            run_tab @ RunTab { look_tab: Some(_), .. } => {
                self.save_tab(RunTab { look_tab: Some(tab), ..run_tab }).await
            }
            run_tab => self.save_tab(RunTab { tab: Some(tab), ..run_tab }).await,
        }
    }

    /// Whether it is using this tab, or may at any moment.
    pub(crate) fn holds(&self, tab: i32) -> bool {
        let at_work = match self.phase() {
            Some(Phase::Running | Phase::Waiting) => true,
            Some(Phase::Planning) => self.pumping.get(),
            _ => false,
        };
        at_work && (self.tab() == Some(tab) || self.run_tab.get().look_tab == Some(tab))
    }

    /// Before a run looks at its page: a scheduled one gets a tab of its own, and any one its fence and guard.
    pub(crate) async fn prepare_tab(&self) -> Result<()> {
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
        let ((page, fence, settings), mut run_tab) = (wanted.await?, self.run_tab.get());
        if let Some(page) = page {
            let has_one = match run_tab.tab {
                Some(tab) if run_tab.own => bridge::tab_exists(tab).await.is_truthy(),
                _ => false,
            };
            if !has_one {
                // The planner of a draft may have been watching the person's tab.
                if !run_tab.own {
                    give_back(run_tab).await?;
                }
                let tab = bridge::open_tab(page.as_deref().unwrap_or("about:blank")).await.map_err(describe)?;
                run_tab = RunTab { tab: bridge::decode(tab)?, own: true, ..RunTab::default() };
            }
        }
        (run_tab.fenced, run_tab.guarded) = (fence.is_some(), true);
        if run_tab != self.run_tab.get() {
            self.save_tab(run_tab).await?;
        }
        let Some(tab) = run_tab.tab else { return Ok(()) };
        if let Some(fence) = fence {
            bridge::confine(tab, encode(&fence)?).await.map_err(describe)?;
        }
        bridge::guard(tab, encode(&settings)?).await.map(drop).map_err(describe)
    }

    /// A tab that the browser discarded may come back under another id, with no fence or guard yet.
    async fn wake_tab(&self) -> Result<()> {
        let run_tab = self.run_tab.get();
        let Some(tab) = run_tab.tab else { return Ok(()) };
        let awake: i32 = bridge::decode(bridge::wake_tab(tab).await.map_err(describe)?)?;
        if awake == tab {
            return Ok(());
        }
        give_back(run_tab).await?;
        self.save_tab(RunTab { tab: Some(awake), fenced: false, guarded: false, ..run_tab }).await
    }

    /// A session that could not be stored has forgotten its tab, so nothing later would lift its fence.
    pub(crate) async fn abandon_tab(&self) {
        if self.phase().is_some() {
            return;
        }
        let run_tab = self.run_tab.take();
        if let Some(tab) = run_tab.look_tab {
            bridge::close_run_tabs(tab).await;
        }
        drop(give_back(run_tab).await);
    }

    /// Once the lease is gone the tab is the person's again. A run's own stays open only while it may be wanted.
    pub(crate) async fn leave(&self) -> Result<()> {
        let Some(phase) = self.phase() else { return Ok(()) };
        self.close_look_tab().await?;
        let run_tab = self.run_tab.get();
        let Some(tab) = run_tab.tab.filter(|_| run_tab.own || run_tab.fenced || run_tab.guarded) else { return Ok(()) };
        // While the person reads the card, the tab goes on noting what its page sends by itself.
        let is_watched = !run_tab.fenced && !run_tab.own && phase == Phase::Proposed;
        if matches!(phase, Phase::Running | Phase::Waiting) || is_watched {
            return Ok(());
        }
        let unfinished = self.with(|state, _| state.session.is_mid_run()).await? || phase == Phase::Failed;
        if run_tab.own && !unfinished {
            self.save_tab(RunTab::default()).await?;
            bridge::close_tab(tab).await;
        } else {
            self.save_tab(RunTab { fenced: false, guarded: false, ..run_tab }).await?;
        }
        give_back(run_tab).await
    }
}

pub(crate) async fn give_back(run_tab: RunTab) -> Result<()> {
    let Some(tab) = run_tab.tab else { return Ok(()) };
    if run_tab.fenced {
        bridge::confine(tab, wasm_bindgen::JsValue::NULL).await.map_err(describe)?;
    }
    if run_tab.guarded {
        bridge::release(tab).await.map_err(describe)?;
    }
    Ok(())
}
