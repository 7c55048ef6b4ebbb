//! Telling this machine's own addresses from others.

use std::net::IpAddr;

/// Whether a host, in lower case, is this machine whatever DNS says. An IPv6 address may be in brackets.
pub fn is_loopback(host: &str) -> bool {
    host == "localhost" || host.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback())
}
