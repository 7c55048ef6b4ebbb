//! `countersign mcp`: an MCP server on standard input and output.

mod gateway;
mod planning_tools;

use std::sync::Arc;

use anyhow::Result;
use countersign_host::tooling::Definition;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, JsonObject, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt as _};
use serde_json::Value;

pub(crate) use self::gateway::serve_gateway;
pub(crate) use self::planning_tools::serve_planning_tools;
use crate::hooks::SERVER_NAME;

/// It may block, and may be called from several threads at once.
type CallTool = dyn Fn(&str, JsonObject) -> Result<CallToolResult> + Send + Sync;

struct Server {
    instructions: String,
    tools: Vec<Tool>,
    call_tool: Arc<CallTool>,
}

impl Server {
    /// Returns when the client closes the connection.
    fn serve_until_closed(self) -> Result<()> {
        // The last use of an upstream server must not end inside this runtime, since it has one of its own.
        let call_tool = Arc::clone(&self.call_tool);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let served =
            runtime.block_on(async { anyhow::Ok(self.serve(rmcp::transport::stdio()).await?.waiting().await?) });
        runtime.shutdown_background();
        drop(call_tool);
        served.map(drop)
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(SERVER_NAME, env!("CARGO_PKG_VERSION")))
            .with_instructions(&self.instructions)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.clone()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let call_tool = Arc::clone(&self.call_tool);
        let called =
            tokio::task::spawn_blocking(move || call_tool(&request.name, request.arguments.unwrap_or_default()));
        let result = called.await.map_err(anyhow::Error::from).flatten();
        Ok(result
            .unwrap_or_else(|error| text_result(format!("Countersign could not carry this out: {error:#}"), true))
            .into())
    }
}

fn text_result(text: String, is_error: bool) -> CallToolResult {
    let content = vec![ContentBlock::text(text)];
    if is_error { CallToolResult::error(content) } else { CallToolResult::success(content) }
}

fn tool_of(Definition { name, mut description, parameters }: Definition) -> Result<Tool> {
    let mut schema: JsonObject = serde_json::from_str(&parameters)?;
    // Clients cut a long description short, and leave a schema whole.
    if name == "propose_plan"
        && let Some((first_line, rest)) = description.clone().split_once('\n')
        && let Some(Value::Object(steps)) = schema.get_mut("properties").and_then(|all| all.get_mut("steps"))
    {
        steps.insert("description".to_owned(), rest.into());
        first_line.clone_into(&mut description);
    }
    Ok(Tool::new(name, description, schema))
}
