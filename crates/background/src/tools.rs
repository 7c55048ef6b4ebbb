//! The browser's tools, in the tab of one run.

use countersign_core::plan::Element;
use countersign_core::{Call, Outcome};
use countersign_driver::Answer;
use countersign_messages::Attachment;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use wasm_bindgen::JsValue;

use crate::Result;
use crate::bridge::{self, decode, describe, encode};
use crate::live::Live;

const UPLOAD: &str = "upload";
/// Tells the journal to mask a call's values. The page script does not know it as context.
const SECRET: &str = "secret";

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
    /// The tab that the run has gone on to.
    tab: Option<i32>,
    image: Option<String>,
}

#[derive(Deserialize)]
struct Page {
    url: String,
    text: String,
}

impl Live {
    pub(crate) async fn observe(&self, call: Call, element: Option<Element>) -> Answer {
        let observed = async {
            self.attachment(&call).await?;
            let request = encode(&json!({"tool": call.tool, "args": call.args, "element": element}))?;
            let Observation { error, args, mut context, secret } =
                read(bridge::observe(self.ready_tab().await?, request).await)?;
            context.extend(secret.then(|| (SECRET.to_owned(), true.into())));
            error.map_or(Ok(Answer::Observed { args, context }), Err)
        };
        observed.await.unwrap_or_else(Answer::Unobservable)
    }

    pub(crate) async fn run(&self, mut call: Call) -> Result<Vec<Answer>> {
        call.context.remove(SECRET);
        let started = async {
            let attachment = self.attachment(&call).await?;
            let request =
                json!({"tool": call.tool, "args": call.args, "context": call.context, "attachment": attachment});
            Ok(bridge::act(self.present_tab()?, encode(&request)?).await)
        };
        let ended = |outcome, output| Ran { outcome, output, tab: None, image: None };
        let Ran { outcome, output, tab, image } = match started.await {
            Ok(result) => read(result).unwrap_or_else(|output| ended(Outcome::Unknown, output)),
            Err(output) => ended(Outcome::NotRun, output),
        };
        if let Some(tab) = tab {
            self.follow(tab).await?;
        }
        Ok(image.map(Answer::Picture).into_iter().chain([Answer::Ran { outcome, output, file: None }]).collect())
    }

    pub(crate) async fn look(&self) -> Answer {
        let page = async { read(bridge::snapshot(self.ready_tab().await?).await) };
        page.await.map_or_else(Answer::Unobservable, |Page { url, text }| Answer::Page { url, text })
    }

    async fn ready_tab(&self) -> Result<i32> {
        self.settle_in().await.and_then(|()| self.present_tab())
    }

    fn present_tab(&self) -> Result<i32> {
        self.tab().ok_or_else(|| "This run has no tab.".to_owned())
    }

    /// Only a file that the person attached to this request can be uploaded.
    async fn attachment(&self, call: &Call) -> Result<Option<Attachment>> {
        if call.tool != UPLOAD {
            return Ok(None);
        }
        let files = self.store.attachments(&self.id).await?;
        let names: Vec<_> = files.iter().map(|file| file.name.clone()).collect();
        let named = files.into_iter().find(|file| call.args.get("file").is_some_and(|name| *name == file.name));
        named
            .map(Some)
            .ok_or_else(|| format!("The argument \"file\" must name a file that the user attached: {names:?}."))
    }
}

fn read<T: DeserializeOwned>(result: Result<JsValue, JsValue>) -> Result<T> {
    decode(result.map_err(describe)?)
}
