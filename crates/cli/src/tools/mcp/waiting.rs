//! Crossing between the client library, which is asynchronous, and the rest of the program, which blocks.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use tokio::runtime::Runtime;

use crate::interrupt;

pub(super) fn runtime() -> Result<Runtime> {
    Ok(tokio::runtime::Builder::new_current_thread().enable_all().build()?)
}

/// Runs the work until it ends, the time is up or the person interrupts.
pub(super) fn wait<T>(runtime: &Runtime, limit: Duration, work: impl Future<Output = T>) -> Result<T> {
    let started = Instant::now();
    runtime.block_on(async {
        let mut work = std::pin::pin!(work);
        loop {
            match tokio::time::timeout(Duration::from_millis(100), &mut work).await {
                Ok(result) => return Ok(result),
                Err(_) if interrupt::pending().is_some() => bail!("the person interrupted it"),
                Err(_) if started.elapsed() > limit => bail!("it did not answer in {} seconds", limit.as_secs()),
                Err(_) => {}
            }
        }
    })
}

/// Nothing waits for the thread once its result is given up.
pub(super) async fn on_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let (sender, result) = tokio::sync::oneshot::channel();
    std::thread::Builder::new().spawn(move || sender.send(work()).is_ok())?;
    Ok(result.await?)
}
