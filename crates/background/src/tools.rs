//! The browser's tools, in the tab of one run.

use countersign_core::observed::Context;
use countersign_core::plan::Element;
use countersign_core::{Call, Outcome, Phase};
use countersign_driver::Answer;
use countersign_messages::Attachment;
use countersign_messages::page::{ActRequest, ObserveRequest, Ran};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use wasm_bindgen::JsValue;

use crate::bridge::{self, decode, describe, encode};
use crate::live::Live;
use crate::{Error, Result};

const UPLOAD: &str = "upload";

#[derive(Deserialize)]
struct Observation {
    error: Option<String>,
    #[serde(default)]
    args: Map<String, Value>,
    #[serde(default)]
    context: Context,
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
            let mut read_in = None;
            if self.phase() == Some(Phase::Planning) {
                read_in = self.prepare_to_look(&call).await?;
            }
            let request = encode(&ObserveRequest { tool: call.tool, args: call.args, element, read_in })?;
            let Observation { error, args, context } = read(bridge::observe(self.ready_tab().await?, request).await)?;
            error.map_or(Ok(Answer::Observed { args, context: context.into() }), |why| Err(Error::Text(why)))
        };
        observed.await.unwrap_or_else(unobservable)
    }

    pub(crate) async fn run(&self, call: Call, may_send: bool) -> Result<Vec<Answer>> {
        let started = async {
            let attachment = self.attachment(&call).await?;
            // The planner is given the whole page after each move.
            let describes = self.phase() != Some(Phase::Planning);
            let (tool, args, context) = (call.tool, call.args, *call.context);
            let request = ActRequest { tool, args, context, attachment, may_send, describes };
            Ok(bridge::act(self.present_tab()?, encode(&request)?).await)
        };
        let ended =
            |outcome, error: Error| Ran { outcome, output: error.for_model(), tab: None, image: None, traffic: None };
        let Ran { outcome, output, tab, image, traffic } = match started.await {
            Ok(result) => read(result).unwrap_or_else(|error| ended(Outcome::Unknown, error)),
            Err(error) => ended(Outcome::NotRun, error),
        };
        if let Some(tab) = tab {
            self.follow(tab).await?;
        }
        let answer = match traffic {
            Some(traffic) => Answer::Acted { outcome, output, traffic },
            None => Answer::Ran { outcome, output, file: None },
        };
        Ok(image.map(Answer::Picture).into_iter().chain([answer]).collect())
    }

    pub(crate) async fn look(&self) -> Answer {
        let page = async { read(bridge::snapshot(self.ready_tab().await?).await) };
        page.await.map_or_else(unobservable, |Page { url, text }| Answer::Page { url, text })
    }

    async fn ready_tab(&self) -> Result<i32> {
        self.prepare_tab().await.and_then(|()| self.present_tab())
    }

    fn present_tab(&self) -> Result<i32> {
        self.run_tab.get().look_tab.or(self.tab()).ok_or_else(|| Error::Text("This run has no tab.".to_owned()))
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
            .ok_or_else(|| format!("The argument \"file\" must name a file that the user attached: {names:?}.").into())
    }
}

fn unobservable(error: Error) -> Answer {
    Answer::Unobservable(error.for_model())
}

fn read<T: DeserializeOwned>(result: Result<JsValue, JsValue>) -> Result<T> {
    decode(result.map_err(describe)?)
}
