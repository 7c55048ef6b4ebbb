//! What a call was taken for, and what the server answered, in words.

use crate::Outcome;
use crate::effect::{Change, Look, PageEffect, Response};
use crate::state::CallRecord;
use crate::text::{visible, visible_line};
use crate::wording::{Phrase, Words};

impl Words<'_> {
    pub(super) fn effect(&self, effect: PageEffect) -> String {
        let phrase = match effect {
            PageEffect::Look(Look::Moves) => Phrase::LookMoves,
            PageEffect::Look(Look::Searches) => Phrase::LookSearches,
            PageEffect::Look(Look::Opens) => Phrase::LookOpens,
            PageEffect::Look(Look::Fills) => Phrase::LookFills,
            PageEffect::Look(Look::Unclear) => Phrase::LookUnclear,
            PageEffect::Change(Change::Form) => Phrase::ChangeForm,
            PageEffect::Change(Change::Name) => Phrase::ChangeName,
            PageEffect::Change(Change::Address) => Phrase::ChangeAddress,
            PageEffect::Change(Change::Key) => Phrase::ChangeKey,
            PageEffect::Change(Change::Secret) => Phrase::ChangeSecret,
        };
        self.say(phrase, &[])
    }

    /// The server's answer with the site's own messages, or else the host's account of a failure. May be empty.
    pub(super) fn answer(&self, record: &CallRecord) -> String {
        let Some((outcome, summary)) = &record.outcome else { return String::new() };
        if let Some(person) = &record.vouched_by {
            return self.say(Phrase::EvidenceConfirmed, &[&visible_line(person)]);
        }
        let delivery = record.delivery.as_ref();
        let phrase = match (outcome, delivery.and_then(|delivery| delivery.response)) {
            (Outcome::Held, _) => Phrase::AnswerHeld,
            (Outcome::NothingSent, _) => Phrase::AnswerNothingSent,
            (_, Some(Response::Accepted)) => Phrase::AnswerAccepted,
            (_, Some(Response::Sent)) => Phrase::AnswerSent,
            (_, Some(Response::NoRequest)) => Phrase::AnswerNoRequest,
            (_, Some(Response::Rejected)) => Phrase::AnswerRejected,
            (_, Some(Response::LoginNeeded)) => Phrase::AnswerLoginNeeded,
            (_, Some(Response::Gone)) => Phrase::AnswerGone,
            (_, Some(Response::ServerError)) => Phrase::AnswerServerError,
            (_, Some(Response::Lost)) => Phrase::AnswerLost,
            (_, Some(Response::Mixed)) => Phrase::AnswerMixed,
            (_, Some(Response::Unconfirmed)) => Phrase::AnswerUnconfirmed,
            (Outcome::Succeeded, None) => return String::new(),
            (_, None) => return visible(summary),
        };
        let mut text = self.say(phrase, &[]);
        // A form that comes back with errors has the status 200, which would read as a success.
        let status = delivery.and_then(|delivery| delivery.status);
        if let Some(status) = status.filter(|status| *status >= 400 || (*status > 0 && *outcome == Outcome::Succeeded))
        {
            text = self.say(Phrase::AnswerStatus, &[&text, &status]);
        }
        match delivery.map(|delivery| delivery.messages.join(" ")) {
            Some(messages) if !messages.is_empty() => format!("{text}: {}", visible_line(&messages)),
            _ => text,
        }
    }
}
