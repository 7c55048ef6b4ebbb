//! The host's side of the driver's loop: ask, store, act, answer.

use std::cell::Cell;
use std::rc::Rc;

use countersign_core::Time;
use countersign_driver::{Action, Answer};
use countersign_models::HttpRequest;
use wasm_bindgen_futures::spawn_local;
use web_sys::AbortController;

use crate::Result;
use crate::bridge::{self, describe, now};
use crate::http::Fetch;
use crate::live::Live;

/// How soon a wait notices that it was interrupted.
const NAP_MILLISECONDS: u32 = 200;

thread_local! {
    static PUMPS: Cell<usize> = const { Cell::new(0) };
}

/// Keeps the worker alive, and its watchdog set, for just as long as a loop runs.
pub(crate) fn report_work() {
    bridge::set_working(PUMPS.get() > 0);
}

impl Live {
    /// Runs the driver until it needs the person. A session has one loop at most.
    pub(crate) fn wake(self: &Rc<Self>) {
        self.dirty.set(true);
        if self.pumping.replace(true) {
            return;
        }
        PUMPS.set(PUMPS.get() + 1);
        report_work();
        let live = Rc::clone(self);
        spawn_local(async move {
            if let Err(error) = live.pump().await {
                bridge::publish(&live.id, Err(&error));
                live.abandon_tab().await;
            }
            live.pumping.set(false);
            PUMPS.set(PUMPS.get() - 1);
            report_work();
        });
    }

    async fn pump(&self) -> Result<()> {
        let mut answers = Vec::new();
        loop {
            self.dirty.set(false);
            let interrupt = AbortController::new().map_err(describe)?;
            let asking = self.change(|state, now| {
                for answer in answers.drain(..) {
                    state.driver.answer(&mut state.session, answer, now);
                }
                state.interrupt = Some(interrupt.clone());
                state.driver.next(&mut state.session, now)
            });
            match asking.await? {
                Action::CallModel(request) => self.call_model(&request, interrupt).await?,
                Action::Observe { call, element } => answers.push(self.observe(call, element).await),
                Action::RunTool { call, may_send } => answers = self.run(call, may_send).await?,
                Action::LookAtPage => answers.push(self.look().await),
                Action::WakeAt(time) => wait_until(time, &interrupt).await,
                Action::AskPerson | Action::Finished => {
                    self.leave().await?;
                    if !self.dirty.get() {
                        return Ok(());
                    }
                }
            }
        }
    }

    async fn call_model(&self, request: &HttpRequest, interrupt: AbortController) -> Result<()> {
        let signal = interrupt.signal();
        let mut fetch = Fetch::new(request, interrupt);
        while let Some(part) = fetch.next_part().await {
            let wants_more = self.with(|state, now| {
                // An aborted request fails, which is no fault of the model's.
                if !signal.aborted() {
                    state.driver.answer(&mut state.session, Answer::Model(part), now);
                }
                !signal.aborted() && state.driver.is_busy()
            });
            if !wants_more.await? {
                break;
            }
        }
        Ok(())
    }
}

/// Also ends if the clock is set back, so that the driver can think again.
async fn wait_until(time: Time, interrupt: &AbortController) {
    let wait = now()..time;
    while wait.contains(&now()) && !interrupt.signal().aborted() {
        bridge::sleep(NAP_MILLISECONDS).await;
    }
}
