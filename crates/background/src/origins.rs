//! The site access that the browser must give for a plan to run.

use std::collections::BTreeSet;

use url::{Host, Url};

/// Match patterns for a card's sites and address prefixes. They name no port: the gate holds a run to its own.
pub(crate) fn origins(places: &[String]) -> Vec<String> {
    places.iter().filter_map(|place| patterns(place)).flatten().collect::<BTreeSet<_>>().into_iter().collect()
}

fn patterns(place: &str) -> Option<Vec<String>> {
    let (scheme, rest) = place.split_once("://").unwrap_or(("https", place));
    let named = rest.strip_prefix("*.").unwrap_or(rest);
    let url = Url::parse(&format!("{scheme}://{named}")).ok()?;
    let host = url.host().filter(|host| !host.to_string().contains('*'))?;
    let fronts: &[&str] = match host {
        Host::Domain(_) if named != rest => &["*."],
        // A site, unlike a prefix, includes its `www.`.
        Host::Domain(name) if name.contains('.') && !name.starts_with("www.") && !named.contains('/') => &["", "www."],
        _ => &[""],
    };
    Some(fronts.iter().map(|front| format!("{scheme}://{front}{host}/*")).collect())
}
