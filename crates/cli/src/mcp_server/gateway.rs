//! The gateway: the user's MCP servers and the planning tools, with every call held to the plan.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use countersign_host::Countersign;
use countersign_host::controls::WaitsFor;
use countersign_host::driving::{Answer, Sighting};
use countersign_host::review::Phase;
use countersign_host::types::{Call, Outcome};
use rmcp::model::{CallToolResult, ContentBlock, JsonObject, Tool};
use serde_json::json;

use super::{Server, text_result, tool_of};
use crate::hosted::{Hosted, Open};
use crate::lock::locked;
use crate::settings::Settings;
use crate::store::RunLocation;
use crate::tools::{STARTED_AS_SERVER, Tools};
use crate::{files, terminal};

/// Many clients give up on a call after a minute.
const PATIENCE: Duration = Duration::from_secs(50);
const WAIT_TOOL: &str = "wait_for_person";
/// A client does not pass on what the person asked for.
const REQUEST: &str = "Work through the MCP gateway";

struct Gateway {
    hosted: Hosted,
    tools: Tools,
    /// Held while a finished session is exchanged for a new one.
    renewing: Mutex<()>,
}

pub(crate) fn serve_gateway(mut core: Countersign, workspace: Option<&Path>) -> Result<()> {
    ensure!(
        std::env::var_os(STARTED_AS_SERVER).is_none(),
        "the gateway cannot be one of Countersign's own servers; remove it from [mcpServers] in {}",
        files::settings_file()?.display()
    );
    let workspace = match workspace {
        Some(folder) => folder.canonicalize().with_context(|| format!("cannot find {}", folder.display()))?,
        None => files::workspace()?,
    };
    let settings = Settings::load(&workspace)?;
    let tools = Tools::start(workspace.clone(), &settings, settings.key_variables(&core.presets()?))?;
    tools.problems.iter().for_each(|problem| terminal::say(problem));
    let catalogue = tools.server_catalogue()?;
    ensure!(
        !catalogue.is_empty(),
        "there is no tool to serve; list your MCP servers under [mcpServers] in {}",
        files::settings_file()?.display()
    );
    let instructions = core.guidance()?;
    let place = RunLocation { workspace, host: Some("An MCP client".to_owned()), ..RunLocation::default() };
    let hosted = Hosted::start(core, place, catalogue, REQUEST, PATIENCE)?;
    let definitions = hosted.read(|open| Ok(open.core.tools(open.toolkit, open.session)?))?;
    let mut offered = definitions.into_iter().map(tool_of).collect::<Result<Vec<_>>>()?;
    let no_arguments: JsonObject = serde_json::from_value(json!({ "type": "object", "properties": {} }))?;
    offered.push(Tool::new(WAIT_TOOL, "Wait for the person's answer, and say where the plan stands", no_arguments));

    let gateway = Arc::new(Gateway { hosted, tools, renewing: Mutex::new(()) });
    let called = Arc::clone(&gateway);
    let call_tool = Arc::new(move |tool: &str, args| called.call(tool, &args));
    let served = Server { instructions, tools: offered, call_tool }.serve_until_closed();
    gateway.hosted.leave_session().and(served)
}

impl Gateway {
    fn call(&self, tool: &str, args: &JsonObject) -> Result<CallToolResult> {
        let args = serde_json::to_string(args)?;
        if tool == WAIT_TOOL {
            self.hosted.wait_for_person()?;
            let status = self.hosted.read(|open| Ok(open.core.status(open.session)?))?;
            return Ok(text_result(self.hosted.with_way_to_answer(status)?, false));
        }
        self.renew_finished_session()?;
        if self.hosted.has_tool(tool) {
            return self.call_server(tool, &args);
        }
        let begin = |open: Open| Ok(open.core.carry_out(open.toolkit, open.session, tool, &args)?);
        let reply = self.hosted.carry_out(&begin, &|_, _| bail!("the gateway runs no commands"))?;
        let is_waiting = self.hosted.way_to_answer()?.is_some();
        let text = if is_waiting { format!("{}\nThen call {WAIT_TOOL}.", reply.text) } else { reply.text };
        Ok(text_result(text, reply.refused))
    }

    /// The gateway is not told of a new request, so the first call after a plan's end begins one.
    fn renew_finished_session(&self) -> Result<()> {
        let _renewing = locked(&self.renewing);
        let waits_for = self.hosted.read(|open| Ok(open.core.waits_for(open.session)?))?;
        let is_over = matches!(waits_for, WaitsFor::Retry | WaitsFor::Nothing);
        // A client cannot be asked to bring a stale plan up to date.
        if is_over || self.hosted.phase()? == Phase::Stale { self.hosted.begin_session(REQUEST, None) } else { Ok(()) }
    }

    fn call_server(&self, tool: &str, args: &str) -> Result<CallToolResult> {
        let written = self.hosted.read(|open| Ok(open.core.read_call(tool, args)?))?;
        let call =
            match self.tools.observe(&Sighting { tool: tool.to_owned(), args: written.args.clone(), element: None }) {
                Answer::Observed(observed) => Call { args: observed.args, ..written },
                Answer::Unobservable(why) => return Ok(text_result(format!("Refused: {why}"), true)),
                _ => bail!("its paths could not be followed"),
            };
        let allowed = match self.hosted.admit(|open| Ok(open.core.call_tool(open.session, &call)))? {
            Ok(allowed) => allowed,
            Err(refused) => return Ok(text_result(refused.message, true)),
        };
        let (ran, whole) = match self.tools.call_server(&call) {
            Ok(called) => called,
            Err(error) => {
                self.hosted.report(&allowed, Outcome::Unknown, &format!("{error:#}"))?;
                return Err(error);
            }
        };
        self.hosted.report(&allowed, ran.outcome, &ran.output)?;
        let mut result = whole.unwrap_or_else(|| text_result(ran.output, true));
        result.content.extend(self.news()?.map(ContentBlock::text));
        Ok(result)
    }

    /// What the model has yet to be told of an approved plan, as when the person answered between its calls.
    fn news(&self) -> Result<Option<String>> {
        self.hosted.read(|Open { core, session, toolkit }| {
            if core.phase(session)? != Phase::Running {
                return Ok(None);
            }
            Ok(Some(core.news_for_model(toolkit, session)?).filter(|news| !news.is_empty()))
        })
    }
}
