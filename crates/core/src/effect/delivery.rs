//! The outcome of an action on a page is what the server answered.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

use crate::Outcome;
use crate::observed::{DialogKind, Ended, Exchange, Request, Traffic};
use crate::text::shorten;

/// How many requests of each sort, and how many messages, the journal keeps for one call.
const KEPT: usize = 10;
const MESSAGE_CHARACTERS: usize = 200;
const LOGIN_WORDS: [&str; 5] = ["login", "signin", "sign_in", "sign-in", "log_in"];

/// What the journal keeps of an action's requests. Addresses have no query, since that may hold a token.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Delivery {
    /// `None` if the action made no change.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub response: Option<Response>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    /// The site's own words for what is wrong, and the question that it was told yes to.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sent: Vec<Request>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub held: Vec<Request>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Response {
    Accepted,
    /// It went out in a way that has no response, such as a socket message.
    Sent,
    /// The page changed, and no request was seen.
    NoRequest,
    Rejected,
    LoginNeeded,
    Gone,
    ServerError,
    /// The connection was cut, or a gateway gave up waiting, or the answer never came.
    Lost,
    /// Of several requests, some were accepted and some were not.
    Mixed,
    /// The server answered with a page that asks whether to go on.
    Unconfirmed,
}

impl Response {
    fn outcome(self) -> Outcome {
        match self {
            Self::Accepted | Self::Sent | Self::NoRequest => Outcome::Succeeded,
            Self::Rejected | Self::LoginNeeded | Self::Gone | Self::ServerError => Outcome::Failed,
            Self::Lost | Self::Mixed | Self::Unconfirmed => Outcome::Unknown,
        }
    }
}

/// Judges an action that the host performed. `known_change` says that it was taken for a change beforehand.
pub(crate) fn judge(traffic: &Traffic, known_change: bool) -> (Outcome, Delivery) {
    let (outcome, mut delivery) = judge_requests(traffic, known_change);
    let accepted = traffic.dialogs.iter().filter(|dialog| dialog.kind == DialogKind::Accepted).take(KEPT);
    delivery.messages.extend(accepted.map(|dialog| format!("“{}”", shorten(&dialog.text, MESSAGE_CHARACTERS))));
    // A page that asks "Are you sure?" was about to make a change.
    let was_declined = traffic.dialogs.iter().any(|dialog| dialog.kind == DialogKind::Declined);
    (if was_declined && outcome == Outcome::NothingSent && !known_change { Outcome::Held } else { outcome }, delivery)
}

fn judge_requests(traffic: &Traffic, known_change: bool) -> (Outcome, Delivery) {
    let mut delivery = Delivery::default();
    for held in traffic.held.iter().map(|held| without_query(&held.method, &held.url)) {
        if delivery.held.len() < KEPT && !delivery.held.contains(&held) {
            delivery.held.push(held);
        }
    }
    let sent = |wanted: &dyn Fn(&Exchange) -> bool| traffic.sent.iter().filter(|one| wanted(one)).collect::<Vec<_>>();
    // What goes to another site is taken for the change only if nothing else explains it, since most of it is analytics.
    let mut changes = sent(&|one| one.change && !one.third_party);
    if changes.is_empty() && traffic.held.iter().any(|held| held.by_this_call && !held.third_party) {
        return (Outcome::Held, delivery);
    }
    if changes.is_empty() && !traffic.opened {
        changes = sent(&|one| one.change);
    }
    if changes.is_empty() {
        // Some sites change things by a plain GET.
        changes = sent(&|one| !one.third_party);
        let did_nothing = changes.is_empty() && (traffic.unchanged || !traffic.complaints.is_empty());
        if !known_change || traffic.opened || did_nothing {
            delivery.messages.clone_from(&traffic.complaints);
            return (Outcome::NothingSent, delivery);
        }
    }
    // An app that renews its login sends the same request again.
    let was_repeated = |one: &Exchange| {
        one.status == Some(401) && traffic.sent.iter().any(|other| other.url == one.url && other.status != one.status)
    };
    changes.retain(|one| !was_repeated(one));

    let responses: Vec<_> = changes.iter().map(|one| (response_to(one), one.status)).collect();
    let has = |outcome| responses.iter().find(|(response, _)| response.outcome() == outcome).copied();
    let (response, status) = match (has(Outcome::Unknown), has(Outcome::Failed), has(Outcome::Succeeded)) {
        (Some(lost), ..) => lost,
        (None, Some((_, status)), Some(_)) => (Response::Mixed, status),
        (None, Some(failure), None) => failure,
        (None, None, Some((_, status))) if traffic.login => (Response::LoginNeeded, status),
        (None, None, Some((_, status))) if !traffic.complaints.is_empty() => (Response::Rejected, status),
        (None, None, Some((_, status))) if traffic.confirming => (Response::Unconfirmed, status),
        (None, None, Some(success)) => success,
        (None, None, None) => (Response::NoRequest, None),
    };
    let replies = changes.iter().filter_map(|one| complaint_in(one));
    let messages = traffic.complaints.iter().cloned().chain(replies).filter(|message| !message.is_empty());
    delivery.messages = messages.take(KEPT).map(|message| shorten(&message, MESSAGE_CHARACTERS)).collect();
    delivery.sent = changes.iter().take(KEPT).map(|one| without_query(&one.method, &one.url)).collect();
    (response.outcome(), Delivery { response: Some(response), status, ..delivery })
}

/// Whether the site took a change, so that what its form held is now the site's own.
pub fn was_accepted(traffic: &Traffic) -> bool {
    traffic.sent.iter().any(|one| one.change && !one.third_party) && judge(traffic, false).0 == Outcome::Succeeded
}

fn response_to(exchange: &Exchange) -> Response {
    let is_login = |address: &str| {
        let path = Url::parse(address).map(|url| url.path().to_lowercase()).unwrap_or_default();
        path.split(['/', '.']).any(|segment| LOGIN_WORDS.contains(&segment.trim_start_matches("wp-")))
    };
    match (exchange.ended, exchange.status) {
        (Ended::Broken | Ended::Pending, _) | (_, Some(502 | 504)) => Response::Lost,
        (Ended::Unanswered, _) | (_, None | Some(0)) => Response::Sent,
        _ if exchange.redirected_to.as_deref().is_some_and(is_login) && !is_login(&exchange.url) => {
            Response::LoginNeeded
        }
        // The change was taken, and it is the page after it that failed.
        (_, Some(400..)) if exchange.redirected_to.is_some() => Response::Lost,
        (_, Some(401 | 419 | 440)) => Response::LoginNeeded,
        (_, Some(404 | 410)) => Response::Gone,
        (_, Some(400..500)) => Response::Rejected,
        (_, Some(500..)) => Response::ServerError,
        _ if complaint_in(exchange).is_some() => Response::Rejected,
        _ => Response::Accepted,
    }
}

/// The error that a JSON reply reports, as GraphQL and many other APIs do with the status 200. It may have no words.
fn complaint_in(exchange: &Exchange) -> Option<String> {
    let reply: Value = serde_json::from_str(exchange.reply.as_deref()?).ok()?;
    let is_set = |value: &&Value| match value {
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(members) => !members.is_empty(),
        other => **other == true,
    };
    let error = ["errors", "error", "errorMessage"].iter().find_map(|key| reply.get(key).filter(is_set));
    let denies = ["ok", "success"].iter().any(|key| reply.get(key).is_some_and(|flag| *flag == false));
    if error.is_none() && !denies && exchange.status.is_none_or(|status| status < 400) {
        return None;
    }
    let first = error.map(|error| error.get(0).unwrap_or(error));
    let words = [first, first.and_then(|first| first.get("message")), reply.get("message")];
    Some(words.into_iter().flatten().find_map(Value::as_str).unwrap_or_default().to_owned())
}

fn without_query(method: &str, url: &str) -> Request {
    let url = shorten(url.split(['?', '#']).next().unwrap_or_default(), 500);
    Request { method: shorten(method, 20), url, body: None }
}
