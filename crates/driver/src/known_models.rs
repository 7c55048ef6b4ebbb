//! What was learnt about models' servers, for later sessions to start from. It is only a cache.

use std::collections::HashMap;

use countersign_core::{Time, json};
use countersign_models::Quirks;
use serde::{Deserialize, Serialize};

/// A server may be updated, or given another model under the same name, so a fallback must not last for ever.
const TRUSTED_SECONDS: u64 = 24 * 60 * 60;

#[derive(Default)]
pub(crate) struct KnownModels {
    /// By the digest of the address and the model's name, since an address can hold a secret.
    learnt: HashMap<String, Learnt>,
    has_changed: bool,
}

#[derive(Serialize, Deserialize)]
struct Learnt {
    at: Time,
    quirks: Quirks,
}

impl Learnt {
    fn is_trusted(&self, now: Time) -> bool {
        (self.at..self.at.plus_seconds(TRUSTED_SECONDS)).contains(&now)
    }
}

impl KnownModels {
    pub(crate) fn read(stored: &str) -> Self {
        let learnt = json::parse(stored).ok().and_then(|value| json::decode(value).ok());
        Self { learnt: learnt.unwrap_or_default(), has_changed: false }
    }

    pub(crate) fn take_if_changed(&mut self) -> Option<String> {
        if !std::mem::take(&mut self.has_changed) {
            return None;
        }
        Some(json::encode(&self.learnt).to_string())
    }

    pub(crate) fn get(&self, server: &str, now: Time) -> Option<&Quirks> {
        let learnt = self.learnt.get(&json::digest(server))?;
        learnt.is_trusted(now).then_some(&learnt.quirks)
    }

    pub(crate) fn learn(&mut self, server: &str, quirks: Quirks, now: Time) {
        if self.get(server, now) == Some(&quirks) {
            return;
        }
        self.learnt.retain(|_, learnt| learnt.is_trusted(now));
        self.learnt.insert(json::digest(server), Learnt { at: now, quirks });
        self.has_changed = true;
    }
}
