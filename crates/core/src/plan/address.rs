//! Sites and address prefixes.

use std::fmt;

use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use url::Url;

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

/// `shop.example`, `*.shop.example` or `http://localhost:8080`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "String", into = "String")]
pub struct Site {
    host: String,
    secure: bool,
    /// `None` for the scheme's default.
    port: Option<u16>,
    subdomains: bool,
}

impl Site {
    /// The site of a page.
    pub fn of(address: &str) -> Option<Self> {
        Self::of_url(&web_address(address)?)
    }

    pub(crate) fn of_url(url: &Url) -> Option<Self> {
        let host = url.host_str()?.to_owned();
        Some(Self { host, secure: url.scheme() == "https", port: url.port(), subdomains: false })
    }

    pub fn host(&self) -> &str {
        &self.host
    }

    /// Whether some address is in both.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.reaches(other.secure, other.port, &other.host) || other.reaches(self.secure, self.port, &self.host)
    }

    pub(crate) fn contains(&self, url: &Url) -> bool {
        url.host_str().is_some_and(|host| self.reaches(url.scheme() == "https", url.port(), host))
    }

    /// Whether every address of `other` is in this site.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        if self.subdomains { self.reaches(other.secure, other.port, &other.host) } else { self == other }
    }

    fn reaches(&self, secure: bool, port: Option<u16>, host: &str) -> bool {
        let front = host.strip_suffix(&self.host);
        (secure, port) == (self.secure, self.port)
            && front.is_some_and(|front| matches!(front, "" | "www.") || (self.subdomains && front.ends_with('.')))
    }
}

impl TryFrom<String> for Site {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (scheme, rest) = text.split_once("://").unwrap_or(("https", &text));
        let host = rest.strip_prefix("*.").unwrap_or(rest);
        web_address(&format!("{scheme}://{host}"))
            .filter(|url| url.path() == "/" && url.query().is_none() && url.fragment().is_none())
            .and_then(|url| Self::of_url(&url))
            .filter(|site| !site.host.contains('*'))
            .map(|site| Self { subdomains: host != rest, ..site })
            .ok_or_else(|| {
                format!("expected a site such as shop.example, *.shop.example or http://localhost:8080, found {text:?}")
            })
    }
}

/// International names show as punycode, so that a look-alike cannot pass for another site.
impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let scheme = match (self.secure, self.port) {
            (false, _) => "http://",
            (true, Some(_)) => "https://",
            (true, None) => "",
        };
        write!(f, "{scheme}{}{}", if self.subdomains { "*." } else { "" }, self.host)?;
        self.port.map_or(Ok(()), |port| write!(f, ":{port}"))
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
