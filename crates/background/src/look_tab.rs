//! The tab in which the planner looks about, so that the person's own stays where it is.

use countersign_core::observed::Request;
use countersign_core::{Call, Effect, effect};

use crate::Result;
use crate::bridge::{self, describe, encode};
use crate::live::Live;
use crate::origins;
use crate::run_tab::RunTab;

impl Live {
    /// The planner reads the person's tab until it first moves, and goes on in its own. Returns the person's tab once
    /// there are two, since the planner may use a ref that it read there.
    pub(crate) async fn prepare_to_look(&self, call: &Call) -> Result<Option<i32>> {
        let wanted = self.with(|state, _| {
            let (session, bounds) = (&state.session, state.session.planning_bounds());
            let only_reads = session.environment().tools.get(&call.tool).is_none_or(|tool| tool.effect == Effect::Read);
            (only_reads, session.opening().page.clone(), origins::guard_settings(&bounds, session), bounds)
        });
        let ((only_reads, page, settings, bounds), run_tab) = (wanted.await?, self.run_tab.get());
        let tab = match (run_tab.look_tab, run_tab.tab) {
            (Some(tab), _) if bridge::tab_exists(tab).await.is_truthy() => tab,
            (None, Some(tab)) if only_reads => {
                self.save_tab(RunTab { guarded: true, ..run_tab }).await?;
                // Without this the run only knows less of what the page sends by itself, and so holds more.
                drop(bridge::watch(tab, encode(&settings)?).await);
                return Ok(None);
            }
            (None, None) if only_reads => return Ok(None),
            _ => {
                let address = page.filter(|address| is_safe_to_open_again(address));
                let opened = bridge::open_tab(address.as_deref().unwrap_or("about:blank")).await.map_err(describe)?;
                let tab = bridge::decode(opened)?;
                self.save_tab(RunTab { look_tab: Some(tab), ..run_tab }).await?;
                tab
            }
        };
        bridge::confine(tab, encode(&origins::fence(&bounds))?).await.map_err(describe)?;
        bridge::guard(tab, encode(&settings)?).await.map_err(describe)?;
        Ok(run_tab.tab)
    }

    pub(crate) async fn close_look_tab(&self) -> Result<()> {
        let run_tab = self.run_tab.get();
        let Some(tab) = run_tab.look_tab else { return Ok(()) };
        self.save_tab(RunTab { look_tab: None, ..run_tab }).await?;
        bridge::close_run_tabs(tab).await;
        Ok(())
    }
}

fn is_safe_to_open_again(address: &str) -> bool {
    let request = Request { method: "GET".to_owned(), url: address.to_owned(), body: None };
    address.starts_with("http") && !effect::is_change(&request, &[])
}
