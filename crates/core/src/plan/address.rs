//! Sites and address prefixes.

use std::collections::BTreeSet;
use std::fmt;

use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use url::{Host, Url};

/// An http or https address. One with a user name is refused, since it reads as another site. So is one with a control
/// character, or a backslash before its query, which a browser and another client would read differently.
pub(crate) fn web_address(text: &str) -> Option<Url> {
    let mut before_query = text.bytes().take_while(|byte| !matches!(byte, b'?' | b'#'));
    if text.bytes().any(|byte| byte.is_ascii_control()) || before_query.any(|byte| byte == b'\\') {
        return None;
    }
    let plain = |url: &Url| url.username().is_empty() && url.password().is_none();
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https") && plain(url))
}

const WWW: &str = "www.";

/// A scheme, host and port, with or without the host's subdomains. A browser grants and blocks in these terms.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    host: String,
    secure: bool,
    /// `None` for the scheme's default.
    port: Option<u16>,
    subdomains: bool,
}

impl Origin {
    /// The origin of an address that a browser reports. Unlike one in a plan or a call, that may have a user name.
    pub fn of(address: &str) -> Option<Self> {
        Self::of_url(&Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?)
    }

    fn of_url(url: &Url) -> Option<Self> {
        let host = url.host_str()?.to_owned();
        Some(Self { host, secure: url.scheme() == "https", port: url.port(), subdomains: false })
    }

    /// Those that a plan's sites and address prefixes stand for.
    pub(crate) fn all_of(sites: &BTreeSet<Site>, prefixes: &BTreeSet<UrlPrefix>) -> Vec<Self> {
        let mut origins: Vec<_> = sites.iter().flat_map(Site::origins).collect();
        for origin in prefixes.iter().filter_map(|prefix| Self::of_url(prefix.url())) {
            // A browser would take a star in a host for a wildcard.
            if !origin.host.contains('*') && !origins.iter().any(|known| known.covers(&origin)) {
                origins.push(origin);
            }
        }
        origins
    }

    pub fn with_subdomains(self, subdomains: bool) -> Self {
        Self { subdomains, ..self }
    }

    pub fn scheme(&self) -> &'static str {
        if self.secure { "https" } else { "http" }
    }

    pub fn host(&self) -> &str {
        &self.host
    }

    /// `None` for the scheme's default.
    pub fn port(&self) -> Option<u16> {
        self.port
    }

    pub fn has_subdomains(&self) -> bool {
        self.subdomains
    }

    /// Whether an address that a browser reports is within it.
    pub fn contains(&self, address: &str) -> bool {
        Self::of(address).is_some_and(|other| self.covers(&other))
    }

    fn covers(&self, other: &Self) -> bool {
        self.reaches(other.secure, other.port, &other.host)
    }

    fn reaches(&self, secure: bool, port: Option<u16>, host: &str) -> bool {
        let front = host.strip_suffix(&self.host);
        (secure, port) == (self.secure, self.port)
            && front.is_some_and(|front| front.is_empty() || (self.subdomains && front.ends_with('.')))
    }
}

/// `shop.example`, `*.shop.example` or `http://localhost:8080`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "String", into = "String")]
pub struct Site(Origin);

impl Site {
    /// The site of a page.
    pub fn of(address: &str) -> Option<Self> {
        Self::of_url(&web_address(address)?)
    }

    pub(crate) fn of_url(url: &Url) -> Option<Self> {
        Origin::of_url(url).map(Self)
    }

    pub fn host(&self) -> &str {
        &self.0.host
    }

    /// Its own origin, and that of its `www.` if it can be expected to have one.
    pub fn origins(&self) -> Vec<Origin> {
        let Self(own) = self;
        let is_domain = matches!(Host::parse(&own.host), Ok(Host::Domain(_)));
        if own.host.contains('*') {
            // Only a page's own address can hold a star, and a browser would take it for a wildcard.
            Vec::new()
        } else if !is_domain {
            vec![own.clone().with_subdomains(false)]
        } else if own.subdomains || !own.host.contains('.') || own.host.starts_with(WWW) {
            vec![own.clone()]
        } else {
            vec![own.clone(), Origin { host: format!("{WWW}{}", own.host), ..own.clone() }]
        }
    }

    /// Whether some address is in both.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.reaches_host_of(other) || other.reaches_host_of(self)
    }

    pub(crate) fn contains(&self, url: &Url) -> bool {
        url.host_str().is_some_and(|host| self.reaches(url.scheme() == "https", url.port(), host))
    }

    /// Whether every address of `other` is in this site.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        if self.0.subdomains { self.reaches_host_of(other) } else { self == other }
    }

    fn reaches_host_of(&self, Self(other): &Self) -> bool {
        self.reaches(other.secure, other.port, &other.host)
    }

    fn reaches(&self, secure: bool, port: Option<u16>, host: &str) -> bool {
        [host].into_iter().chain(host.strip_prefix(WWW)).any(|host| self.0.reaches(secure, port, host))
    }
}

impl TryFrom<String> for Site {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (scheme, rest) = text.split_once("://").unwrap_or(("https", &text));
        let host = rest.strip_prefix("*.").unwrap_or(rest);
        web_address(&format!("{scheme}://{host}"))
            .filter(|url| url.path() == "/" && url.query().is_none() && url.fragment().is_none())
            .and_then(|url| Origin::of_url(&url))
            .filter(|origin| !origin.host.contains('*'))
            .map(|origin| Self(origin.with_subdomains(host != rest)))
            .ok_or_else(|| {
                format!("expected a site such as shop.example, *.shop.example or http://localhost:8080, found {text:?}")
            })
    }
}

/// International names show as punycode, so that a look-alike cannot pass for another site.
impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Origin { host, secure, port, subdomains } = &self.0;
        let scheme = match (secure, port) {
            (false, _) => "http://",
            (true, Some(_)) => "https://",
            (true, None) => "",
        };
        write!(f, "{scheme}{}{host}", if *subdomains { "*." } else { "" })?;
        port.map_or(Ok(()), |port| write!(f, ":{port}"))
    }
}

impl From<Site> for String {
    fn from(site: Site) -> Self {
        site.to_string()
    }
}

/// An address and everything under it. A query or fragment in it must be there too.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "String", into = "String")]
pub struct UrlPrefix(Url);

impl UrlPrefix {
    pub(crate) fn url(&self) -> &Url {
        &self.0
    }

    pub(crate) fn contains(&self, url: &Url) -> bool {
        let own = &self.0;
        let same_origin = (own.scheme(), own.host_str(), own.port()) == (url.scheme(), url.host_str(), url.port());
        let below = url.path().strip_prefix(own.path().trim_end_matches('/'));
        let values_match = |(key, value): (_, _)| {
            let mut found = url.query_pairs().filter(|(other, _)| *other == key).peekable();
            found.peek().is_some() && found.all(|(_, other)| other == value)
        };
        same_origin
            && below.is_some_and(|below| (below.is_empty() || below.starts_with('/')) && !may_climb(below))
            && (own.query() == url.query() || own.query_pairs().all(values_match))
            && own.fragment().is_none_or(|fragment| url.fragment() == Some(fragment))
    }
}

/// Some servers decode `%2F` or drop `;…` before they resolve `..`.
fn may_climb(path: &str) -> bool {
    percent_decode_str(path).decode_utf8_lossy().split(['/', '\\', ';']).any(|segment| segment == "..")
}

impl TryFrom<String> for UrlPrefix {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let expected = || format!("expected a full address such as https://shop.example/orders, found {text:?}");
        web_address(&text).map(Self).ok_or_else(expected)
    }
}

impl fmt::Display for UrlPrefix {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl From<UrlPrefix> for String {
    fn from(prefix: UrlPrefix) -> Self {
        prefix.0.into()
    }
}
