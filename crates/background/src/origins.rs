//! A plan's origins in the browser's terms: the access to ask for, and the fence around a run's tab.

use countersign_core::plan::Origin;
use countersign_core::{Session, effect};
use countersign_messages::page::GuardSettings;
use serde::{Deserialize, Serialize};

/// `Place` in extension/background/fence.ts.
#[derive(Serialize, Deserialize)]
pub(crate) struct Place {
    origin: String,
    subdomains: bool,
}

/// Match patterns. They name no port: the gate holds a run to its own.
pub(crate) fn patterns(origins: &[Origin]) -> Vec<String> {
    let mut patterns = Vec::new();
    for origin in origins {
        let wildcard = if origin.has_subdomains() { "*." } else { "" };
        let pattern = format!("{}://{wildcard}{}/*", origin.scheme(), origin.host());
        if !patterns.contains(&pattern) {
            patterns.push(pattern);
        }
    }
    patterns
}

pub(crate) fn guard_settings(origins: &[Origin], session: &Session) -> GuardSettings {
    let reads = session.environment().policy.read_requests.clone();
    GuardSettings { matches: patterns(origins), doubtful_query: effect::doubtful_query(), reads }
}

pub(crate) fn fence(origins: &[Origin]) -> Vec<Place> {
    let place = |origin: &Origin| {
        let port = origin.port().map(|port| format!(":{port}")).unwrap_or_default();
        Place { origin: format!("{}://{}{port}", origin.scheme(), origin.host()), subdomains: origin.has_subdomains() }
    };
    origins.iter().map(place).collect()
}

pub(crate) fn is_within(fence: &[Place], address: &str) -> bool {
    let origin = |place: &Place| Some(Origin::of(&place.origin)?.with_subdomains(place.subdomains));
    fence.iter().filter_map(origin).any(|origin| origin.contains(address))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::testing::proposed;

    fn origins(sites: &[&str], prefixes: &[&str]) -> Vec<Origin> {
        let grant = |prefix| json!({"tool": "navigate", "args": {"url": {"url_prefix": prefix}}});
        proposed(json!({"sites": sites, "allow": Value::from_iter(prefixes.iter().map(grant))})).card_origins()
    }

    #[test]
    fn a_site_brings_its_www_and_a_prefix_does_not() {
        assert_eq!(
            patterns(&origins(&["shop.example"], &["https://docs.example/a", "https://www.shop.example/cart"])),
            ["https://shop.example/*", "https://www.shop.example/*", "https://docs.example/*"]
        );
    }

    #[test]
    fn no_www_is_asked_for_where_there_can_be_none() {
        for (site, pattern) in [
            ("*.mail.example", "https://*.mail.example/*"),
            ("www.shop.example", "https://www.shop.example/*"),
            ("http://localhost:8080", "http://localhost/*"),
            ("http://127.0.0.1:8080", "http://127.0.0.1/*"),
            ("http://[::1]:8080", "http://[::1]/*"),
        ] {
            assert_eq!(patterns(&origins(&[site], &[])), [pattern]);
        }
    }

    #[test]
    fn a_star_in_a_prefix_is_no_wildcard() {
        assert!(origins(&[], &["https://*.example/a"]).is_empty());
    }

    #[test]
    fn ports_share_a_pattern_but_not_a_fence() {
        let origins = origins(&["http://localhost:1", "http://localhost:2"], &[]);
        assert_eq!(patterns(&origins), ["http://localhost/*"]);
        let place = |origin| json!({"origin": origin, "subdomains": false});
        assert_eq!(json!(fence(&origins)), json!([place("http://localhost:1"), place("http://localhost:2")]));
    }

    #[test]
    fn an_address_is_within_a_fence_by_scheme_host_and_port() {
        let fence = fence(&origins(&["shop.example", "*.mail.example"], &["https://docs.example/a"]));
        for (address, expected) in [
            ("https://shop.example/cart?a#b", true),
            ("https://www.shop.example/", true),
            ("https://user@shop.example/", true),
            ("https://mail.example/", true),
            ("https://a.b.mail.example/", true),
            ("https://docs.example/elsewhere", true),
            ("https://www.docs.example/a", false),
            ("https://a.shop.example/", false),
            ("https://gmail.example/", false),
            ("https://shop.example@other.example/", false),
            ("https://shop.example:8443/", false),
            ("http://shop.example/", false),
            ("blob:https://shop.example/1", false),
            ("", false),
        ] {
            assert_eq!(is_within(&fence, address), expected, "{address}");
        }
    }
}
