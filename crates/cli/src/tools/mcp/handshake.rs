//! Agreeing on a protocol with a server, and listing its tools.

use anyhow::{Result, ensure};
use rmcp::model::{ClientConfig, Implementation, PaginatedRequestParams, ProtocolVersion, Tool};
use rmcp::service::{RoleClient, RunningService};
use rmcp::transport::IntoTransport;
use rmcp::{ClientLifecycleMode, ClientServiceExt};

use super::failure::Failure;
use super::flood::Bounded;

/// Of all the pages of one server's tools.
const MAX_LIST_BYTES: usize = 16 << 20;
const MAX_TOOLS: usize = 2_000;

pub(super) type Service = RunningService<RoleClient, ClientConfig>;

#[derive(Clone, Copy)]
pub(super) enum Protocol {
    /// 2025-11-25 and earlier, which start with `initialize`.
    WithHandshake,
    /// 2026-07-28, in which every request stands alone.
    Stateless,
}

pub(super) async fn greet<E: std::error::Error + Send + Sync + 'static, A>(
    transport: impl IntoTransport<RoleClient, E, A>,
    protocol: Protocol,
) -> Result<(Service, Vec<Tool>), Failure> {
    let mut client = ClientConfig::default();
    client.client_info = Implementation::new("countersign", env!("CARGO_PKG_VERSION"));
    client.protocol_version = ProtocolVersion::LATEST_WITH_INITIALIZE;
    let lifecycle = match protocol {
        Protocol::WithHandshake => ClientLifecycleMode::Initialize,
        Protocol::Stateless => {
            ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::V_2026_07_28] }
        }
    };
    let service = client.serve_with_lifecycle(Bounded::new(transport.into_transport()), lifecycle).await?;
    let tools = list_tools(&service).await?;
    Ok((service, tools))
}

/// Its errors have no kind, since the protocol is agreed by now and trying the other would not help.
async fn list_tools(service: &Service) -> Result<Vec<Tool>> {
    let (mut tools, mut bytes, mut cursor) = (Vec::new(), 0, None);
    loop {
        let request = PaginatedRequestParams::default().with_cursor(cursor);
        let page = service.list_tools(Some(request)).await.map_err(Failure::from)?;
        bytes += serde_json::to_vec(&page)?.len();
        ensure!(bytes <= MAX_LIST_BYTES, "its list of tools is larger than the limit of 16 MiB");
        tools.extend(page.tools);
        ensure!(tools.len() <= MAX_TOOLS, "it has more than the limit of {MAX_TOOLS} tools");
        cursor = page.next_cursor;
        if cursor.is_none() {
            return Ok(tools);
        }
    }
}
