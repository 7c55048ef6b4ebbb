//! The browser's tools, in the tab of one run.

use countersign_core::plan::{Element, Site};
use countersign_core::{Call, Outcome};
use countersign_driver::Answer;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use wasm_bindgen::JsValue;

use crate::Result;
use crate::bridge::{self, decode, describe, encode};

const NAVIGATE: &str = "navigate";
/// Tells the journal to mask a call's values. The page script does not know it as context.
const SECRET: &str = "secret";
const NO_TAB: &str = "This run has no tab.";

#[derive(Deserialize)]
struct Observation {
    error: Option<String>,
    #[serde(default)]
    args: Map<String, Value>,
    #[serde(default)]
    context: Map<String, Value>,
    #[serde(default)]
    secret: bool,
}

#[derive(Deserialize)]
struct Ran {
    outcome: Outcome,
    output: String,
}

#[derive(Deserialize)]
struct Page {
    url: String,
    text: String,
}

pub(crate) async fn observe(tab: Option<i32>, call: Call, element: Option<Element>) -> Answer {
    let observed = async {
        let tab = tab.ok_or(NO_TAB)?;
        if call.tool == NAVIGATE {
            address(&call)?;
            return Ok(Answer::Observed { args: call.args, context: Map::new() });
        }
        let request = encode(&json!({"tool": call.tool, "args": call.args, "element": element}))?;
        let Observation { error, args, mut context, secret } = read(bridge::observe(tab, request).await)?;
        context.extend(secret.then(|| (SECRET.to_owned(), true.into())));
        error.map_or(Ok(Answer::Observed { args, context }), Err)
    };
    observed.await.unwrap_or_else(Answer::Unobservable)
}

pub(crate) async fn run(tab: Option<i32>, mut call: Call) -> Answer {
    call.context.remove(SECRET);
    let started = async {
        let tab = tab.ok_or(NO_TAB)?;
        Ok(if call.tool == NAVIGATE {
            bridge::navigate(tab, address(&call)?).await
        } else {
            bridge::act(tab, encode(&json!({"tool": call.tool, "args": call.args, "context": call.context}))?).await
        })
    };
    let Ran { outcome, output } = match started.await {
        Ok(result) => read(result).unwrap_or_else(|output| Ran { outcome: Outcome::Unknown, output }),
        Err(output) => Ran { outcome: Outcome::NotRun, output },
    };
    Answer::Ran { outcome, output, file: None }
}

pub(crate) async fn look(tab: Option<i32>) -> Answer {
    let page = async { read(bridge::snapshot(tab.ok_or(NO_TAB)?).await) };
    page.await.map_or_else(Answer::Unobservable, |Page { url, text }| Answer::Page { url, text })
}

/// However wide its grant, a run opens only web pages: never a file, a script or the extension's own.
fn address(call: &Call) -> Result<&str> {
    let url = call.args.get("url").and_then(Value::as_str).filter(|url| is_plainly_web(url));
    url.ok_or_else(|| "The argument \"url\" must be a whole address that starts with http:// or https://.".to_owned())
}

fn is_plainly_web(url: &str) -> bool {
    (url.starts_with("http://") || url.starts_with("https://")) && Site::of(url).is_some()
}

fn read<T: DeserializeOwned>(result: Result<JsValue, JsValue>) -> Result<T> {
    decode(result.map_err(describe)?)
}
