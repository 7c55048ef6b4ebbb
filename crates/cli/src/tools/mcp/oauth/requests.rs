//! Requests to the service that signs people in, whose addresses are the server's choice.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use countersign_sandbox::is_loopback;
use rmcp::transport::{OAuthAddressPolicy, OAuthHttpClient, OAuthHttpClientFuture, OAuthHttpRequest};
use ureq::http::{Request, Response};
use url::Url;

use crate::tools::mcp::waiting::on_thread;

const TIME_LIMIT: Duration = Duration::from_secs(30);
const MAX_BODY_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy)]
pub(super) struct Requests {
    policy: OAuthAddressPolicy,
    server_is_local: bool,
}

impl Requests {
    pub(super) fn for_server(url: &str) -> Result<Self> {
        let server = Url::parse(url).context("its url is not valid")?;
        let requests = Self {
            policy: OAuthAddressPolicy::new(&server),
            server_is_local: server.host_str().is_some_and(is_loopback),
        };
        requests.check(url).map(|()| requests)
    }

    pub(super) fn check(self, address: &str) -> Result<()> {
        let url = Url::parse(address).with_context(|| format!("{address} is not a valid address"))?;
        let is_local = url.host_str().is_some_and(is_loopback);
        let place = format!("{}://{}", url.scheme(), url.host_str().unwrap_or_default());
        ensure!(
            url.scheme() == "https" || url.scheme() == "http" && is_local,
            "a sign-in needs https, except on this computer, so it cannot use {place}"
        );
        ensure!(
            self.policy.allows_url(&url) && (self.server_is_local || !is_local),
            "the server may not send a sign-in to the internal address {place}"
        );
        Ok(())
    }

    /// No redirect is followed here. The client library follows those of discovery, within one site.
    pub(super) fn send(self, request: Request<Vec<u8>>) -> Result<Response<Vec<u8>>> {
        let address = request.uri().to_string();
        self.check(&address)?;
        let agent = countersign_host::http_agent(&address);
        let request = agent.configure_request(request).timeout_global(Some(TIME_LIMIT)).build();
        // ureq takes even an empty list of bytes for a body, which a GET may not have.
        let response = if request.body().is_empty() { agent.run(request.map(drop)) } else { agent.run(request) };
        let (head, mut body) = response.with_context(|| format!("cannot reach {address}"))?.into_parts();
        let body = body.with_config().limit(MAX_BODY_BYTES).read_to_vec();
        Ok(Response::from_parts(head, body.with_context(|| format!("cannot read the answer from {address}"))?))
    }
}

impl OAuthHttpClient for Requests {
    fn execute(&self, request: OAuthHttpRequest) -> OAuthHttpClientFuture<'_> {
        let requests = *self;
        Box::pin(async move {
            let response = on_thread(move || requests.send(request.request)).await.flatten();
            response.map_err(|error| format!("{error:#}").into())
        })
    }
}
