//! Calls that would reach Countersign's own store, settings or approval.

use countersign_scope::Scope;
use percent_encoding::percent_decode_str;
use serde_json::Value;
use url::Url;

use crate::{Call, Role, Tool};

/// Without the call's `tool`, nothing says what an argument is, so each is read in every way.
pub(super) fn names_own(call: &Call, tool: Option<&Tool>, scope: &Scope) -> bool {
    let named_as = |role, text: &str| match role {
        Role::Path => scope.path_names_own(text),
        Role::Shell => scope.line_names_own(text),
        Role::Url => address_names_own(text, scope),
    };
    let by_argument = |(name, value): (&String, &Value)| match tool.map(|tool| (tool, tool.roles.get(name))) {
        Some((_, Some(role))) => any_text(value, &|text| named_as(*role, text)),
        Some((tool, None)) => !tool.is_free(name) && any_text(value, &|text| scope.text_names_own(text)),
        None => any_text(value, &|text| [Role::Path, Role::Shell, Role::Url].iter().any(|role| named_as(*role, text))),
    };
    let mut addresses = call.context.url.iter().chain(&call.context.link);
    call.args.iter().any(by_argument) || addresses.any(|address| named_as(Role::Url, address))
}

/// The review page, a page of a browser extension, or a file of the store.
fn address_names_own(text: &str, scope: &Scope) -> bool {
    if text.starts_with("https://") || text.starts_with("http://") {
        return Url::parse(text).is_ok_and(|url| url.path().starts_with("/.countersign/"));
    }
    let Ok(url) = Url::parse(text) else { return scope.text_names_own(text) };
    let decoded = percent_decode_str(url.as_str()).decode_utf8_lossy();
    decoded.to_ascii_lowercase().contains("-extension:") || scope.text_names_own(&decoded)
}

fn any_text(value: &Value, test: &dyn Fn(&str) -> bool) -> bool {
    match value {
        Value::String(text) => test(text),
        Value::Array(items) => items.iter().any(|item| any_text(item, test)),
        Value::Object(members) => members.values().any(|member| any_text(member, test)),
        _ => false,
    }
}
