//! The file that keeps one server's sign-in.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::files;

const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct SignIn {
    format: u64,
    /// The only address that is sent the access token.
    pub(super) url: String,
    /// The name by which the service knows the server.
    pub(super) resource: String,
    pub(super) client: Client,
    pub(super) access_token: String,
    pub(super) refresh_token: Option<String>,
    /// In milliseconds since 1970, a little before the access token expires.
    pub(super) renew_at: Option<i64>,
}

/// The endpoints are kept and never discovered again, so a server cannot later send the refresh token elsewhere.
#[derive(Serialize, Deserialize)]
pub(super) struct Client {
    pub(super) id: String,
    pub(super) secret: Option<String>,
    pub(super) secret_in_body: bool,
    pub(super) token_endpoint: String,
    pub(super) revocation_endpoint: Option<String>,
}

impl SignIn {
    /// It has no tokens yet.
    pub(super) fn new(url: String, resource: String, client: Client) -> Self {
        Self { format: FORMAT, url, resource, client, access_token: String::new(), refresh_token: None, renew_at: None }
    }

    pub(super) fn secrets(&self) -> impl Iterator<Item = &String> {
        [&self.access_token].into_iter().chain(&self.refresh_token).chain(&self.client.secret)
    }
}

pub(super) struct SignInFile {
    server: String,
    path: PathBuf,
}

impl SignInFile {
    /// No call may name the data folder, and the sandbox hides it. The ending makes a copy elsewhere count as a secret.
    pub(super) fn of(server: &str) -> Result<Self> {
        Ok(Self { server: server.to_owned(), path: files::data_folder()?.join(format!("sign-ins/{server}.key")) })
    }

    pub(super) fn read(&self) -> Result<Option<SignIn>> {
        let path = self.path.display();
        let bytes = match fs::read(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            other => other.with_context(|| format!("cannot read {path}"))?,
        };
        // The parser's own error is left out, since it could quote a token.
        let damaged = || format!("{path} is damaged; run `countersign sign-out {}`, and sign in again", self.server);
        let json: Value = serde_json::from_slice(&bytes).ok().with_context(damaged)?;
        let format = json.get("format").and_then(Value::as_u64).with_context(damaged)?;
        ensure!(
            format <= FORMAT,
            "{path} has format {format}, and this Countersign reads format {FORMAT}; upgrade Countersign"
        );
        serde_json::from_value(json).ok().map(Some).with_context(damaged)
    }

    /// Hold the result while changing the file. A refresh token may be good for one use, and a service that sees it twice
    /// ends the sign-in.
    pub(super) fn lock(&self) -> Result<File> {
        self.path.parent().map(files::make_private_folder).transpose()?;
        let path = self.path.with_extension("lock");
        let locked = File::create(&path).and_then(|file| file.lock().map(|()| file));
        locked.with_context(|| format!("cannot lock {}", path.display()))
    }

    pub(super) fn write(&self, sign_in: &SignIn) -> Result<()> {
        files::replace_private(&self.path, &serde_json::to_vec_pretty(sign_in)?)
    }

    pub(super) fn remove(&self) -> Result<()> {
        files::remove(&self.path)
    }
}
