//! What the worker's Rust and the scripts that operate a tab say to each other.
//!
//! `extension/page/messages.ts` is generated from these types.

use countersign_core::Outcome;
use countersign_core::observed::{Context, Request, Traffic};
use countersign_core::plan::Element;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Attachment;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct ObserveRequest {
    pub tool: String,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    #[cfg_attr(feature = "typescript", ts(type = "Record<string, unknown>"))]
    pub args: Map<String, Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub element: Option<Element>,
    /// The tab in which a ref may have been read, when the call is made in another tab at the same address.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub read_in: Option<i32>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct ActRequest {
    pub tool: String,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    #[cfg_attr(feature = "typescript", ts(type = "Record<string, unknown>"))]
    pub args: Map<String, Value>,
    pub context: Context,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attachment: Option<Attachment>,
    /// The gate has let this action send a change.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>"))]
    pub may_send: bool,
    /// The result is to list what the action changed on the page.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>"))]
    pub describes: bool,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Ran {
    pub outcome: Outcome,
    pub output: String,
    /// The tab that the run has gone on to.
    pub tab: Option<i32>,
    pub image: Option<String>,
    pub traffic: Option<Traffic>,
}

/// What the worker needs to hold a tab's requests.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct GuardSettings {
    /// Match patterns for the sites that the run may be on.
    pub matches: Vec<String>,
    /// A regular expression for the query of a GET that may be a change. Letter case does not count.
    pub doubtful_query: String,
    /// The requests that the person marked as reads. They are handed back with each request to judge.
    pub reads: Vec<Request>,
}
