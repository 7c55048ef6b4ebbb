//! How every request leaves this machine.

use std::net::IpAddr;
use std::time::Duration;

use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};

const CONNECT_LIMIT: Duration = Duration::from_secs(30);

/// A client for requests to `url`, with the system's certificates and the proxy that the environment names.
/// The program shares it with its MCP client. It is not part of this crate's supported API.
#[doc(hidden)]
pub fn http_agent(url: &str) -> ureq::Agent {
    let mut config = ureq::Agent::config_builder()
        .http_status_as_error(false)
        // A redirect would take the key elsewhere.
        .max_redirects(0)
        .timeout_connect(Some(CONNECT_LIMIT))
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build());
    // A proxy cannot reach this machine's own servers, and must not see what is sent to them.
    if is_this_machine(url) {
        config = config.proxy(None);
    }
    config.build().new_agent()
}

fn is_this_machine(url: &str) -> bool {
    let Ok(uri) = url.parse::<Uri>() else { return false };
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']).to_ascii_lowercase();
    match host.parse::<IpAddr>() {
        Ok(address) => address.is_loopback() || address.is_unspecified(),
        Err(_) => host == "localhost" || host.ends_with(".localhost"),
    }
}
