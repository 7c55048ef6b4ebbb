//! Keeping a server's own credentials out of what it says, since that reaches the screen, the journal and the model.

use std::collections::BTreeSet;
use std::io::Cursor;
use std::path::Path;
use std::sync::{Arc, Mutex};

use countersign_scope::secret_text::{self, MASK, Reading};

use crate::lock::locked;
use crate::settings::ServerSettings;
use crate::tools::process;

/// Masking a shorter value would hide nothing and would spoil the rest.
const SHORTEST_SECRET: usize = 4;
/// How much is kept of each end of an error.
const KEPT_BYTES: u64 = 500;

/// Clones share their tokens.
#[derive(Clone, Default)]
pub(crate) struct Secrets {
    configured: Vec<String>,
    /// Those of a sign-in, which change while the server is in use.
    tokens: Arc<Mutex<BTreeSet<String>>>,
}

impl Secrets {
    pub(super) fn of(settings: &ServerSettings, workspace: &Path) -> Self {
        Self { configured: settings.secret_values(workspace), tokens: Arc::default() }
    }

    pub(super) fn add_token(&self, token: &str) {
        locked(&self.tokens).insert(token.to_owned());
    }

    /// For a result, which may rightly hold a value from the settings, such as a project's name.
    pub(super) fn mask_tokens(&self, text: &str) -> String {
        self.mask_with(&[], text)
    }

    pub(super) fn mask(&self, text: &str) -> String {
        self.mask_with(&self.configured, text)
    }

    /// Masked first and shortened after, so that no secret is cut in two.
    pub(super) fn excerpt(&self, text: &str) -> String {
        let masked = secret_text::mask(&self.mask(text), Reading::Code);
        process::both_ends(&mut Cursor::new(masked), KEPT_BYTES).unwrap_or_default()
    }

    /// On one line, so that a server's words cannot pass for a message of ours.
    pub(super) fn one_line(&self, text: &str) -> String {
        self.excerpt(text).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn mask_with(&self, configured: &[String], text: &str) -> String {
        let tokens = locked(&self.tokens);
        let secrets = configured.iter().chain(tokens.iter()).filter(|secret| secret.len() >= SHORTEST_SECRET);
        let in_a_url = |secret: &str| url::form_urlencoded::byte_serialize(secret.as_bytes()).collect::<String>();
        let mut spellings: Vec<_> = secrets.flat_map(|secret| [secret.clone(), in_a_url(secret)]).collect();
        // One secret may be part of another.
        spellings.sort_by_key(|spelling| std::cmp::Reverse(spelling.len()));
        spellings.iter().fold(text.to_owned(), |text, spelling| text.replace(spelling, MASK))
    }
}
