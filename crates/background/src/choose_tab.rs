//! Which tab a session goes on in, when the person sets it to work.

use countersign_messages::Tab;

use crate::Result;
use crate::bridge::{self, describe};
use crate::live::Live;
use crate::run_tab::{RunTab, give_back};
use crate::worker::Worker;

/// A session keeps its tab. If that is gone, it takes the one that the person is looking at.
pub(crate) async fn for_planning(worker: &Worker, live: &Live, showing: &Tab) -> Result<()> {
    match live.tab() {
        Some(tab) if bridge::tab_exists(tab).await.is_truthy() => worker.require_free(tab, Some(&live.id)).await,
        _ => take(worker, live, showing.id).await,
    }
}

/// A run keeps its tab while that is on the plan's sites. Otherwise it goes back to its last page, since whatever is
/// showing may be another record, or nothing.
pub(crate) async fn for_running(worker: &Worker, live: &Live, showing: &Tab) -> Result<()> {
    let address = match live.tab() {
        Some(tab) => bridge::tab_address(tab).await.as_string(),
        None => None,
    };
    let lost_page = live.with(|state, _| {
        let session = &state.session;
        let has_page = if session.was_approved() {
            address.is_some_and(|address| session.can_work_on(&address))
        } else {
            address.is_some() || session.can_work_on(&showing.url)
        };
        if has_page { None } else { session.page_to_reopen() }
    });
    match lost_page.await? {
        None => for_planning(worker, live, showing).await,
        Some(page) if page == showing.url => take(worker, live, showing.id).await,
        Some(page) => {
            let tab = bridge::open_tab_in_front(&page).await.map_err(describe)?;
            move_to(live, bridge::decode(tab)?).await
        }
    }
}

async fn take(worker: &Worker, live: &Live, tab: i32) -> Result<()> {
    worker.require_free(tab, Some(&live.id)).await?;
    move_to(live, tab).await
}

async fn move_to(live: &Live, tab: i32) -> Result<()> {
    // The tab that it leaves may still be watched. If it is gone, there is nothing to give back.
    drop(give_back(live.run_tab.get()).await);
    live.save_tab(RunTab::at(Some(tab))).await
}
