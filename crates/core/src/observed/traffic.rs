//! What the host saw of an action's requests.

use serde::{Deserialize, Serialize};

use super::is_false;

/// What an action sent, and what came of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Traffic {
    /// The requests that left the browser under the action's grant.
    #[serde(default)]
    pub sent: Vec<Exchange>,
    /// The requests that were kept from leaving since the last call ended.
    #[serde(default)]
    pub held: Vec<HeldRequest>,
    /// A dialog, a menu or a page that asks for confirmation has appeared.
    #[serde(default, skip_serializing_if = "is_false")]
    pub opened: bool,
    /// The action led to another page, which asks for confirmation.
    #[serde(default, skip_serializing_if = "is_false")]
    pub confirming: bool,
    /// Nothing in the page changed.
    #[serde(default, skip_serializing_if = "is_false")]
    pub unchanged: bool,
    /// Error messages that the page shows now and did not show before.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub complaints: Vec<String>,
    /// The page now asks for a login, and did not before.
    #[serde(default, skip_serializing_if = "is_false")]
    pub login: bool,
    /// The action led to a page that is there only for logging in.
    #[serde(default, skip_serializing_if = "is_false")]
    pub login_page: bool,
    /// A CAPTCHA stands in the way.
    #[serde(default, skip_serializing_if = "is_false")]
    pub captcha: bool,
    /// The browser's own dialogs that the page has called for since the last call ended.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dialogs: Vec<PageDialog>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PageDialog {
    pub kind: DialogKind,
    pub text: String,
}

/// A `confirm` is `accepted` or `declined`. A `prompt` is always cancelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum DialogKind {
    Alert,
    Accepted,
    Declined,
    Prompt,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Exchange {
    pub method: String,
    pub url: String,
    /// It is a change, and not a look.
    pub change: bool,
    /// It went to another site than the page's.
    #[serde(default, skip_serializing_if = "is_false")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>"))]
    pub third_party: bool,
    pub ended: Ended,
    /// The status of the last response, after redirects.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    /// Where a redirect led.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub redirected_to: Option<String>,
    /// The response, if it is JSON of at most 20,000 characters.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply: Option<String>,
}

/// `unanswered` is for what has no response that can be seen, such as a socket message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Ended {
    Answered,
    Broken,
    Pending,
    Unanswered,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct HeldRequest {
    pub method: String,
    pub url: String,
    #[serde(default, skip_serializing_if = "is_false")]
    pub third_party: bool,
    /// This action caused it, and not an earlier one.
    #[serde(default, skip_serializing_if = "is_false")]
    pub by_this_call: bool,
}
