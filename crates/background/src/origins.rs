//! A plan's sites in the browser's terms: the access to ask for, and the fence around a run's tab.

use countersign_core::{Session, effect};
use countersign_messages::page::GuardSettings;
use serde::Serialize;
use url::{Host, Url};

#[derive(Serialize)]
pub(crate) struct Origin {
    origin: String,
    subdomains: bool,
}

/// Match patterns for a card's sites and address prefixes. They name no port: the gate holds a run to its own.
pub(crate) fn patterns(places: &[String]) -> Vec<String> {
    let mut patterns = Vec::new();
    for (url, subdomains) in places.iter().filter_map(|place| hosts(place)).flatten() {
        let pattern = format!(
            "{}://{}{}/*",
            url.scheme(),
            if subdomains { "*." } else { "" },
            url.host_str().unwrap_or_default()
        );
        patterns.extend((!patterns.contains(&pattern)).then_some(pattern));
    }
    patterns
}

pub(crate) fn guard_settings(places: &[String], session: &Session) -> GuardSettings {
    let reads = session.environment().policy.read_requests.clone();
    GuardSettings { matches: patterns(places), doubtful_query: effect::doubtful_query(), reads }
}

pub(crate) fn fence(places: &[String]) -> Vec<Origin> {
    let origin = |(url, subdomains): (Url, bool)| Origin { origin: url.origin().ascii_serialization(), subdomains };
    places.iter().filter_map(|place| hosts(place)).flatten().map(origin).collect()
}

/// Each host of a place, and whether its subdomains go with it.
fn hosts(place: &str) -> Option<Vec<(Url, bool)>> {
    let (scheme, rest) = place.split_once("://").unwrap_or(("https", place));
    let named = rest.strip_prefix("*.").unwrap_or(rest);
    let url = Url::parse(&format!("{scheme}://{named}")).ok()?;
    Some(match url.host().filter(|host| !host.to_string().contains('*'))? {
        Host::Domain(_) if named != rest => vec![(url, true)],
        // A site, unlike a prefix, includes its `www.`.
        Host::Domain(name) if name.contains('.') && !name.starts_with("www.") && !named.contains('/') => {
            vec![(url, false), (Url::parse(&format!("{scheme}://www.{named}")).ok()?, false)]
        }
        _ => vec![(url, false)],
    })
}
