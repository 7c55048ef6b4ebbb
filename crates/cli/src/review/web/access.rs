//! Who may use the page: whoever first shows the ticket from its address, and nobody after them.

use std::io::Write;

use anyhow::Result;
use subtle::ConstantTimeEq;
use tempfile::NamedTempFile;

use crate::files;

pub(super) enum Access {
    Offered {
        ticket: String,
        /// Removed once the ticket is used.
        redirect: Option<NamedTempFile>,
    },
    /// The page keeps the key in its tab's storage. A cookie would be sent to every other port of loopback too.
    Taken { key: String },
}

impl Access {
    /// Exchanges the ticket for a key.
    pub(super) fn take(&mut self, shown: &[u8]) -> Option<String> {
        let Self::Offered { ticket, .. } = self else { return None };
        let key = secret().ok().filter(|_| is_same(ticket, shown))?;
        *self = Self::Taken { key: key.clone() };
        Some(key)
    }

    pub(super) fn admits(&self, shown: &[u8]) -> bool {
        matches!(self, Self::Taken { key } if is_same(key, shown))
    }

    /// The server's thread may outlive the page, and a program that is ending drops nothing in other threads.
    pub(super) fn remove_redirect(&mut self) {
        if let Self::Offered { redirect, .. } = self {
            *redirect = None;
        }
    }
}

pub(super) fn secret() -> Result<String> {
    let mut bytes = [0_u8; 32];
    getrandom::fill(&mut bytes).map_err(|error| anyhow::anyhow!("the system gave no random bytes: {error}"))?;
    Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
}

/// An owner-only page that leads to `address`. The browser is started with this, since any program can see its arguments.
pub(super) fn redirect_to(address: &str) -> Result<NamedTempFile> {
    // Every host's gate protects a folder of this name, also one that does not know where the store is.
    let folder = files::data_folder()?.join(".countersign");
    files::make_private_folder(&folder)?;
    let mut file = tempfile::Builder::new().prefix("review-").suffix(".html").tempfile_in(folder)?;
    writeln!(
        file,
        r#"<!doctype html><title>Countersign</title><meta http-equiv="refresh" content="0;url={address}">"#
    )?;
    Ok(file)
}

fn is_same(secret: &str, shown: &[u8]) -> bool {
    secret.as_bytes().ct_eq(shown).into()
}
