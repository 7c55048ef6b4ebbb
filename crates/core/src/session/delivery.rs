//! How an action on a page ended, by what it sent and what the server answered.

use super::Session;
use crate::effect::{self, Delivery, PageEffect, Response};
use crate::gate::Attempt;
use crate::observed::{Request, Traffic};
use crate::state::{CallRecord, Outcome};
use crate::{Reason, Time, ToolKind, mask};

impl Session {
    /// `reported` is the outcome as far as the host could tell from the page.
    pub(super) fn judge_traffic(
        &self,
        record: &CallRecord,
        reported: Outcome,
        traffic: &Traffic,
    ) -> (Outcome, Delivery) {
        let called = &record.called;
        let kind = self.environment.tools.get(&called.call.tool).and_then(|tool| tool.kind());
        let is_change = called.on_page.is_some_and(PageEffect::is_change);
        let is_meant_to_send = matches!(kind, Some(ToolKind::Press | ToolKind::Navigate));
        let (judged, mut delivery) = effect::judge(traffic, is_change && is_meant_to_send);
        let something_left = !delivery.sent.is_empty();
        let outcome = match (judged, reported) {
            _ if something_left => judged,
            (_, Outcome::NotRun | Outcome::Unknown) => reported,
            (Outcome::Held, _) => judged,
            (_, Outcome::Failed) => reported,
            _ if called.reason == Reason::Look || called.reason == Reason::Read => reported,
            (Outcome::NothingSent, _) if kind == Some(ToolKind::Navigate) && !is_change => reported,
            // Typing a password or choosing a file is what was granted, though it is sent later.
            (Outcome::NothingSent, _) if !is_meant_to_send && (is_change || kind == Some(ToolKind::Transfer)) => {
                reported
            }
            _ => judged,
        };
        if outcome != judged {
            delivery.response = None;
        }
        delivery.messages = delivery.messages.iter().map(|message| mask::text(message)).collect();
        for request in delivery.sent.iter_mut().chain(&mut delivery.held) {
            request.url = mask::text(&request.url);
        }
        (outcome, delivery)
    }

    /// How a call ended, as the journal has it.
    pub fn outcome_of(&self, call: u64) -> Option<Outcome> {
        self.state().calls.get(&call)?.outcome.as_ref().map(|(outcome, _)| *outcome)
    }

    /// What the model should know of a call's requests. It holds no text from the page.
    pub fn account_of(&self, call: u64, now: Time) -> Option<String> {
        let record = self.state().calls.get(&call)?;
        let (delivery, outcome) = (record.delivery.as_ref()?, self.outcome_of(call)?);
        let status = delivery.status.map(|status| format!(" (HTTP {status})")).unwrap_or_default();
        let no_repeat = "Do not send it again. Go on with the rest.";
        Some(match (outcome, delivery.response) {
            (Outcome::Held, _) => {
                let attempt = Attempt::new(&record.called.call, &self.environment).ok()?;
                let why = match self.lease() {
                    Ok(_) if record.called.reason != Reason::Look => {
                        "It repeats a request that was sent or refused.".to_owned()
                    }
                    Ok(run) => self.gate(now, None).explain_held(&attempt, run),
                    Err(_) => "It is a change, so put it in the plan.".to_owned(),
                };
                format!(
                    "Held: the page tried to send a change, and nothing left the browser, whatever the page now shows. {why}"
                )
            }
            (Outcome::NothingSent, _) => "Nothing was sent to the server, so the grant is unused.".to_owned(),
            (_, Some(Response::Accepted)) => format!("The server accepted the change{status}."),
            (_, Some(Response::Sent)) => "The change was sent.".to_owned(),
            (_, Some(Response::NoRequest)) => format!("The page changed, but no request was seen. {no_repeat}"),
            (_, Some(Response::Rejected)) => format!("The server rejected the change{status}. {no_repeat}"),
            (_, Some(Response::LoginNeeded)) => {
                format!("The login has expired{status}, so the change failed. {no_repeat}")
            }
            (_, Some(Response::Gone)) => format!("The record is gone{status}. {no_repeat}"),
            (_, Some(Response::ServerError)) => format!("The server failed{status}. {no_repeat}"),
            (_, Some(Response::Lost | Response::Mixed)) => {
                format!("It is not known whether the change was made{status}. {no_repeat}")
            }
            (_, Some(Response::Unconfirmed)) => {
                "The site asks for a confirmation, so the change is not made yet. Confirming needs a grant too."
                    .to_owned()
            }
            (_, None) => return None,
        })
    }

    /// Requests that were held, or searches that were refused, which the person could mark as only reading.
    pub(crate) fn markable_requests(&self) -> Vec<Request> {
        const LISTED: usize = 5;
        let mut marks = Vec::new();
        for record in self.state().calls.values().rev().filter(|record| record.was_stopped()) {
            let signs = record.called.call.context.signs.as_ref();
            let search = signs.filter(|signs| signs.form.as_ref().is_some_and(|form| form.searches));
            let held = record.delivery.iter().flat_map(|delivery| &delivery.held);
            for mark in held.chain(search.and_then(|signs| signs.request.as_ref())).filter_map(Request::as_mark) {
                let is_new = !marks.contains(&mark) && !self.environment.policy.read_requests.contains(&mark);
                if is_new && mark.method == "POST" && marks.len() < LISTED {
                    marks.push(mark);
                }
            }
        }
        marks
    }
}
