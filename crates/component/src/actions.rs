//! The types of the `actions` interface.

use countersign_core::observed::{Context, Traffic};
use countersign_core::{Call, Catalogue, Decision, Outcome, Tool, ToolKind, json};

use crate::bindings::countersign::planner::actions as wit;
use crate::convert::{self, Convert, enums};

enums! {
    wit::ToolKind => ToolKind { Navigate Press Fill Point Transfer };
    ToolKind => wit::ToolKind { Navigate Press Fill Point Transfer };
    wit::ActionOutcome => Outcome { Succeeded Failed NotRun Unknown Held NothingSent };
    Outcome => wit::ActionOutcome { Succeeded Failed NotRun Unknown Held NothingSent };
}

impl Convert<wit::Ruling> for Decision {
    fn convert(self) -> wit::Ruling {
        let reason = serde_json::json!(self.reason).as_str().unwrap_or_default().to_owned();
        wit::Ruling { reason, may_send: self.may_send, decision: self.convert() }
    }
}

pub(crate) fn call(call: wit::ObservedCall) -> Result<Call, String> {
    Ok(Call {
        args: convert::arguments(&call.args)?,
        tool: call.tool,
        context: context(&call.context)?.into(),
        row: call.row,
        reaches: Vec::new(),
    })
}

pub(crate) fn context(text: &str) -> Result<Context, String> {
    Call::object_from_json("the context", text).map(Context::from)
}

pub(crate) fn traffic(text: &str) -> Result<Traffic, String> {
    let members = Call::object_from_json("the traffic", text)?;
    json::decode(members.into()).map_err(|problem| format!("the traffic cannot be read: {problem}"))
}

pub(crate) fn with_kinds(tools: &Catalogue, kind_of: impl Fn(&str) -> Option<ToolKind>) -> Result<Catalogue, String> {
    let tools = tools.iter().map(|tool| Tool { kind: kind_of(&tool.name), ..tool.clone() });
    Catalogue::new(tools.collect()).map_err(|problem| problem.to_string())
}
