//! What the host saw for itself, which is kept apart from what the model says.

use serde::{Deserialize, Serialize};

use super::steps::position;
use super::{Session, check_size};
use crate::observed::Traffic;
use crate::plan::{Check, web_address};
use crate::state::{CallRecord, Event, Impact, ModelRole, Outcome, Phase, Usage};
use crate::text::{shorten, squeeze};
use crate::{Reason, Refusal, Time, mask};

/// How much of a tool's output the journal keeps.
const SUMMARY_CHARACTERS: usize = 400;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Observation {
    /// How an allowed call ended.
    Outcome {
        call: u64,
        outcome: Outcome,
        output: String,
    },
    /// How an action on a page ended, with its requests. Where one left, the server's answer is the outcome.
    Acted {
        call: u64,
        outcome: Outcome,
        output: String,
        traffic: Traffic,
    },
    /// The page as it is now, for a step's check.
    Page {
        step: String,
        url: String,
        text: String,
    },
    /// The planner read this file. If its digest changes, the plan cannot be approved.
    FileRead {
        path: String,
        digest: String,
    },
    /// A reviewer model's advice on a revision. It changes nothing.
    Critique {
        revision: String,
        text: String,
    },
    Tokens {
        role: ModelRole,
        usage: Usage,
    },
    /// The host cannot go on, for this reason. A person resumes the run, except that a repeating one fails.
    Interrupted {
        why: String,
    },
}

impl Session {
    pub fn observe(&mut self, observation: Observation, now: Time) -> Result<(), Refusal> {
        self.notice_time(now);
        let event = match observation {
            Observation::Outcome { call, outcome, output } => self.ended(call, outcome, &output, None)?,
            Observation::Acted { call, outcome, output, traffic } => {
                let ended = self.ended(call, outcome, &output, Some(&traffic))?;
                check_size(&ended)?;
                self.record(ended, now);
                self.hand_over_the_page(&traffic, now);
                return Ok(());
            }
            Observation::Page { step, url, text } => {
                let run = self.lease()?;
                let page = web_address(&url);
                let fold = |text: &str| squeeze(text).to_lowercase();
                let passed = match run.check(position(run, &step)?) {
                    Some(Check::Url(prefix)) => page.is_some_and(|page| prefix.contains(&page)),
                    Some(Check::Text(wanted)) => {
                        page.is_some_and(|page| run.reaches(&page)) && fold(&text).contains(&fold(wanted))
                    }
                    _ => return Err(Refusal::new(Reason::Malformed, format!("Step {step:?} has no check on a page."))),
                };
                Event::PageChecked { step, passed, url: mask::text(&url) }
            }
            Observation::FileRead { path, digest } if self.state().phase() == Phase::Planning => {
                Event::FileRead { path, digest }
            }
            Observation::FileRead { .. } => return Ok(()),
            Observation::Critique { revision, text } => Event::Critiqued { revision, text: mask::text(&text) },
            Observation::Tokens { role, usage: Usage { requests, input, cached, output } } => {
                Event::TokensUsed { role, input, output, cached, more_requests: requests.saturating_sub(1) }
            }
            Observation::Interrupted { why } => {
                self.require_phase(&[Phase::Running, Phase::Waiting], "interrupt the run")?;
                let paused = Event::Paused { why: mask::text(&why) };
                return check_size(&paused).map(|()| self.interrupt(paused, &why, now));
            }
        };
        check_size(&event)?;
        self.record(event, now);
        Ok(())
    }

    fn ended(&self, call: u64, reported: Outcome, output: &str, traffic: Option<&Traffic>) -> Result<Event, Refusal> {
        let record = self.state().calls.get(&call).filter(|record| CallRecord::is_pending(record));
        let record =
            record.ok_or_else(|| Refusal::new(Reason::NotCurrent, format!("Call {call} awaits no outcome.")))?;
        let (outcome, delivery) = match traffic.map(|traffic| self.judge_traffic(record, reported, traffic)) {
            Some((outcome, delivery)) => (outcome, Some(delivery)),
            None => (self.outcome_of_command(call, record, reported), None),
        };
        // What a read returned is the page's or the file's, and may be a secret of any shape.
        let kept = outcome != Outcome::Succeeded || record.called.impact != Impact::None;
        let kept = kept && !record.called.call.context.secret;
        // After its first line, the output of an action on a page lists what the page now shows.
        let output = if traffic.is_some() { output.lines().next().unwrap_or_default() } else { output };
        let summary = if kept { shorten(&mask::text(output), SUMMARY_CHARACTERS) } else { String::new() };
        Ok(Event::Ended { call, outcome, summary, delivery })
    }
}
