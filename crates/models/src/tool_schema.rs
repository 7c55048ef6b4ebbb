//! A tool's schema in the form that every service takes: a plain object at its root.

use serde_json::{Map, Value, json};

use crate::raw::Fields as _;

/// An MCP server may offer a choice of forms. Their arguments are listed together, and the server still checks a call.
pub(crate) fn as_plain_object(schema: &Value) -> Value {
    let mut plain = schema.as_object().cloned().unwrap_or_default();
    let mut properties = schema.at("/properties").as_object().cloned().unwrap_or_default();
    let mut required = schema.items("/required").to_vec();
    for keyword in ["allOf", "anyOf", "oneOf"] {
        let Some(Value::Array(forms)) = plain.remove(keyword) else { continue };
        let forms: Vec<_> = forms.iter().map(|form| resolved(form, schema)).collect();
        for form in &forms {
            add_properties(&mut properties, form);
            for name in form.items("/required") {
                let is_always_needed =
                    keyword == "allOf" || forms.iter().all(|other| other.items("/required").contains(name));
                if is_always_needed && !required.contains(name) {
                    required.push(name.clone());
                }
            }
        }
    }
    plain.retain(|keyword, _| keyword != "enum" && keyword != "not");
    plain.insert("type".to_owned(), "object".into());
    plain.insert("properties".to_owned(), properties.into());
    if !required.is_empty() {
        plain.insert("required".to_owned(), required.into());
    }
    plain.into()
}

fn resolved<'a>(form: &'a Value, root: &'a Value) -> &'a Value {
    form.text("/$ref").strip_prefix('#').and_then(|pointer| root.pointer(pointer)).unwrap_or(form)
}

fn add_properties(properties: &mut Map<String, Value>, form: &Value) {
    for (name, schema) in form.at("/properties").as_object().into_iter().flatten() {
        let known = properties.entry(name).or_insert_with(|| schema.clone());
        if known != schema {
            let mut choices =
                known.get("anyOf").and_then(Value::as_array).cloned().unwrap_or_else(|| vec![known.clone()]);
            if !choices.contains(schema) {
                choices.push(schema.clone());
            }
            *known = json!({"anyOf": choices});
        }
    }
}
