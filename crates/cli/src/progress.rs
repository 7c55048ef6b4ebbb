//! What a run has done since the last look, as it happens.

use countersign_edits::FileDiff;
use countersign_host::tables::{EndedRow, News};

use crate::draw;
use crate::terminal::show;

const DIFF_LINES: usize = 200;

#[derive(Default)]
pub(crate) struct ProgressPrinter {
    call: u64,
    /// The call that was under way at the last look.
    under_way: Option<u64>,
    /// Shown in place of its line, once its result is stored.
    result: Option<String>,
    last_notice: Option<String>,
}

impl ProgressPrinter {
    /// Goes on from after these calls, without showing them.
    pub(crate) fn pass_over(&mut self, news: &News) {
        self.call = news.activity.last().map_or(self.call, |call| call.id);
    }

    /// The last call that has been shown.
    pub(crate) fn last_call(&self) -> u64 {
        self.call
    }

    /// How the call under way ended.
    pub(crate) fn set_result(&mut self, result: String) {
        self.call = self.call.max(self.under_way.unwrap_or(0));
        self.result = Some(result);
    }

    /// What the call under way changed.
    pub(crate) fn set_diffs(&mut self, diffs: &[FileDiff]) {
        if !diffs.is_empty() {
            self.set_result(draw::file_diffs(diffs, Some(DIFF_LINES)));
        }
    }

    pub(crate) fn show_notice(&mut self, notice: Option<String>) {
        if notice.is_some() && notice != self.last_notice {
            show(&draw::notices(&notice));
            self.last_notice = notice;
        }
    }

    pub(crate) fn show(&mut self, news: &News) {
        self.result.take().iter().for_each(|result| show(result));
        for call in &news.activity {
            if let Some(line) = draw::activity(call) {
                show(&line);
                self.call = call.id;
            }
            self.under_way = Some(call.id);
        }
        for EndedRow { number, total, row } in &news.rows_ended {
            show(&draw::row_ended(*number, *total, row));
        }
        if let Some(ledger) = news.ledger.as_ref().filter(|_| news.rows_ended.is_empty()) {
            show(&format!("  ledger   {} of {}", ledger.resolved, ledger.total));
        }
        news.steps_done.iter().for_each(|action| show(&draw::step_done(action)));
    }
}
