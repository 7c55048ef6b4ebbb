//! Asking a server which models it has.

use serde_json::Value;

use crate::ModelErrorKind::{BadSettings, UnknownModel};
use crate::http::Server;
use crate::raw::Fields as _;
use crate::rejection::Rejection;
use crate::service::Service;
use crate::{Api, HttpRequest, Model, ModelError};

const MAX_LIST_MIB: usize = 8;
const TIMEOUT_SECONDS: u32 = 15;

/// The model's name may still be empty.
pub fn list_models_request(model: &Model) -> Result<HttpRequest, ModelError> {
    let server = Server::new(model)?;
    let path = if server.service == Service::Ollama { "v1/models" } else { "models" };
    let mut request = server.request(path, String::new(), TIMEOUT_SECONDS);
    if model.api == Api::Anthropic {
        // A page holds 20 models unless told otherwise.
        request.url.push_str(if request.url.contains('?') { "&limit=1000" } else { "?limit=1000" });
    }
    Ok(request)
}

/// The names in the server's order, without any that could not be used as a setting.
pub fn read_model_list(model: &Model, status: u16, body: &[u8]) -> Result<Vec<String>, ModelError> {
    let server = Server::new(model)?;
    let unusable = |problem: &str| {
        BadSettings.because(format!(
            "The answer from {} is {problem}. Check the address, which usually ends in /v1.",
            server.origin()
        ))
    };
    if body.len() > MAX_LIST_MIB << 20 {
        return Err(unusable(&format!("larger than {MAX_LIST_MIB} MiB")));
    }
    if !(200..300).contains(&status) {
        let error = Rejection::new(status, body).explain(&server);
        // No model was named here, so what is missing is the list itself.
        return Err(if error.kind == UnknownModel { unusable("not a list of models") } else { error });
    }
    let list: Value = serde_json::from_str(&String::from_utf8_lossy(body)).unwrap_or_default();
    let entries = match list.get("data").unwrap_or(&list) {
        Value::Array(entries) => entries.as_slice(),
        // Ollama, before any model is downloaded.
        Value::Null if list.is_object() => &[],
        _ => return Err(unusable("not a list of models")),
    };
    let names = entries.iter().map(|entry| entry.text("/id"));
    Ok(names.filter(|name| !name.is_empty() && !name.contains(char::is_control)).map(str::to_owned).collect())
}
