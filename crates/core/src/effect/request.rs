//! Whether one request changes something.

use serde_json::Value;
use url::Url;

use super::words::sounds_deleting;
use crate::observed::Request;

/// A parameter is a form token if its name holds one of these.
pub const TOKEN_PARTS: [&str; 9] =
    ["csrf", "xsrf", "nonce", "authenticity", "sesskey", "sectok", "formkey", "form_key", "verificationtoken"];
/// Or is one of these. Names such as `page_token` are not.
pub const TOKEN_NAMES: [&str; 4] = ["token", "_token", "form_token", "formtoken"];
/// Parameters by which an address says what to do.
const COMMAND_NAMES: [&str; 6] = ["action", "do", "op", "cmd", "task", "act"];
const KEEP_ALIVES: [&str; 5] = ["ping", "pong", "heartbeat", "keepalive", "ka"];
const SOCKET: &str = "SOCKET";

/// `reads` are the requests that the person marked as only reading.
pub fn is_change(request: &Request, reads: &[Request]) -> bool {
    let parameters: Vec<(String, String)> =
        Url::parse(&request.url).map(|url| url.query_pairs().into_owned().collect()).unwrap_or_default();
    let body = request.body.as_deref().unwrap_or_default();
    let json: Option<Value> = serde_json::from_str(body).ok();
    let operations = json.as_ref().map(graphql_operations).unwrap_or_default();
    let in_the_address = parameters.iter().filter(|(name, _)| name == "query").map(|(_, query)| operation_of(query));
    if operations.iter().copied().chain(in_the_address).any(|operation| operation == Operation::Mutation) {
        return true;
    }
    let only_queries = !operations.is_empty() && operations.iter().all(|operation| *operation == Operation::Query);
    match request.method.as_str() {
        SOCKET => !only_queries && !keeps_alive(body, json.as_ref()),
        _ if is_marked(request, reads) => false,
        "GET" | "HEAD" | "OPTIONS" => parameters.iter().any(|(name, value)| {
            (is_token(name) && !value.is_empty()) || (name == "_method" && !value.eq_ignore_ascii_case("get"))
        }),
        "POST" => !only_queries,
        _ => true,
    }
}

/// A regular expression that matches the query of every GET which [`is_change`] may hold for one.
pub fn doubtful_query() -> String {
    [&TOKEN_PARTS[..], &TOKEN_NAMES, &["_method", "mutation"]].concat().join("|")
}

pub(super) fn is_token(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    TOKEN_NAMES.contains(&name.as_str()) || TOKEN_PARTS.iter().any(|part| name.contains(part))
}

pub(super) fn is_marked(request: &Request, reads: &[Request]) -> bool {
    !reads.is_empty() && request.as_mark().is_some_and(|mark| reads.contains(&mark))
}

/// Whether it has no query, or one that only says where to go back to.
pub(super) fn only_says_where_from(address: &str) -> bool {
    const RETURN_PARTS: [&str; 6] = ["filter", "next", "redirect", "return", "refer", "destination"];
    let is_return = |name: &str| RETURN_PARTS.iter().any(|part| name.to_ascii_lowercase().contains(part));
    Url::parse(address).is_ok_and(|url| url.query_pairs().all(|(name, _)| is_return(&name)))
}

/// As `/items/3/delete` and `?action=trash` do.
pub(super) fn says_it_deletes(address: &str) -> bool {
    let Ok(url) = Url::parse(address) else { return false };
    let is_command = |word: &str| word.chars().all(char::is_alphabetic) && sounds_deleting(word);
    // The last segments, since an id may follow the verb. A list such as `/trash` has nothing before it.
    let route = url.fragment().filter(|fragment| fragment.starts_with(['/', '!'])).unwrap_or_default();
    let path = format!("{}/{}", url.path(), route.split('?').next().unwrap_or_default());
    let segments: Vec<_> = path.split('/').filter(|segment| !segment.is_empty()).collect();
    let has_id = url.query().is_some() || segments.iter().any(|segment| segment.contains(|c: char| c.is_ascii_digit()));
    (has_id && segments.iter().rev().take(2).any(|segment| is_command(segment.trim_end_matches(".php"))))
        || url.query_pairs().any(|(name, value)| COMMAND_NAMES.contains(&&*name) && sounds_deleting(&value))
}

impl Request {
    /// Its method and its address without the query, by which the person marks it as only reading. One socket
    /// carries looks and changes alike, so it cannot be marked.
    pub fn as_mark(&self) -> Option<Self> {
        let url = Url::parse(&self.url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
        let url = format!("{}{}", url.origin().ascii_serialization(), url.path());
        (self.method != SOCKET).then(|| Self { method: self.method.clone(), url, body: None })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Query,
    Mutation,
    /// Not GraphQL, or stored on the server under a hash.
    Unknown,
}

/// A body holds one operation or a batch. On a socket, each is the `payload` of a message.
fn graphql_operations(body: &Value) -> Vec<Operation> {
    const MEMBERS: [&str; 5] = ["query", "variables", "operationName", "extensions", "id"];
    let one = |value: &Value| {
        let value = value.get("payload").filter(|_| value.get("type").is_some()).unwrap_or(value);
        let is_graphql = value.as_object().is_some_and(|all| all.keys().all(|key| MEMBERS.contains(&key.as_str())));
        match value.get("query").and_then(Value::as_str).map(operation_of) {
            Some(Operation::Mutation) => Operation::Mutation,
            Some(Operation::Query) if is_graphql => Operation::Query,
            _ => Operation::Unknown,
        }
    };
    body.as_array().map_or(std::slice::from_ref(body), Vec::as_slice).iter().map(one).collect()
}

/// A document that defines any mutation counts as one, whichever operation the request picks.
fn operation_of(document: &str) -> Operation {
    let outline = outside_brackets(document);
    let mut definitions = outline.split_terminator('}').map(str::trim).filter(|head| !head.is_empty()).peekable();
    if definitions.peek().is_none() {
        return Operation::Unknown;
    }
    let mut found = Operation::Query;
    for head in definitions {
        let keyword = head.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        match keyword {
            "mutation" if head.ends_with('{') => return Operation::Mutation,
            "query" | "subscription" | "fragment" if head.ends_with('{') => {}
            _ if head == "{" => {}
            _ => found = Operation::Unknown,
        }
    }
    found
}

/// The text less its comments, its strings and all that is inside brackets: `query Q($a: Int) { b }` is `query Q() {}`.
fn outside_brackets(document: &str) -> String {
    let (mut outline, mut depth) = (String::new(), 0_usize);
    let mut rest = document;
    while let Some(c) = rest.chars().next() {
        let after = rest.get(c.len_utf8()..).unwrap_or_default();
        rest = match c {
            '#' => after.split_once(['\n', '\r']).map_or("", |(_, rest)| rest),
            '"' => after_string(after),
            _ => after,
        };
        if matches!(c, '}' | ')') {
            depth = depth.saturating_sub(1);
        }
        if depth == 0 {
            outline.push(if matches!(c, '#' | '"' | ',' | '\u{FEFF}') { ' ' } else { c });
        }
        if matches!(c, '{' | '(') {
            depth += 1;
        }
    }
    outline
}

/// `text` follows a string's first quotation mark.
fn after_string(text: &str) -> &str {
    let (mut rest, end) = text.strip_prefix("\"\"").map_or((text, "\""), |block| (block, "\"\"\""));
    loop {
        if let Some(after) = rest.strip_prefix(end) {
            return after;
        }
        let mut chars = rest.chars();
        match chars.next() {
            None => return "",
            Some('\\') if end.len() == 1 || chars.as_str().starts_with(end) => drop(chars.next()),
            Some(_) => {}
        }
        rest = chars.as_str();
    }
}

/// The frames by which socket libraries say that they are still there. Engine.IO's are `2` and `3`.
fn keeps_alive(body: &str, json: Option<&Value>) -> bool {
    let is_word = |text: &str| KEEP_ALIVES.contains(&text.to_ascii_lowercase().as_str());
    let says_so = |key: &&str| json.and_then(|json| json.get(key)?.as_str()).is_some_and(is_word);
    let is_phoenix = json.and_then(|json| json.get(3)?.as_str()) == Some("heartbeat");
    matches!(body, "2" | "3") || is_word(body) || ["type", "event", "op"].iter().any(says_so) || is_phoenix
}
