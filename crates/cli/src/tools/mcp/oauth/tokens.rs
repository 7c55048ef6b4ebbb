//! Using, renewing and revoking a stored sign-in's tokens.
//!
//! The client library cannot revoke, and renews only in a future that an interrupt would drop with the new token unstored.

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rmcp::transport::WWWAuthenticateParams;
use serde::Deserialize;
use ureq::http::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE};
use ureq::http::{Request, Response};
use url::{Url, form_urlencoded};

use super::requests::Requests;
use super::stored::{SignIn, SignInFile};
use crate::clock;
use crate::tools::mcp::failure::message_in;
use crate::tools::mcp::secrets::Secrets;

/// So that a token does not expire on its way to the server.
const RENEW_EARLY_SECONDS: i64 = 60;

/// The file is read for every request, so that a sign-in, renewal or sign-out in another process counts at once.
#[derive(Clone)]
pub(crate) struct Tokens {
    server: String,
    url: String,
    secrets: Secrets,
}

#[derive(Deserialize)]
struct Issued {
    access_token: String,
    refresh_token: Option<String>,
    expires_in: Option<i64>,
}

impl Tokens {
    pub(crate) fn new(server: &str, url: &str, secrets: &Secrets) -> Self {
        Self { server: server.to_owned(), url: url.to_owned(), secrets: secrets.clone() }
    }

    /// The access token, if there is a sign-in. It is renewed first if it is due, or is the `rejected` one.
    pub(crate) fn fresh(&self, rejected: Option<&str>) -> Result<Option<String>> {
        let needs_renewal = |sign_in: &SignIn| {
            let is_due = sign_in.renew_at.is_some_and(|time| time <= clock::now());
            sign_in.refresh_token.is_some() && (is_due || rejected == Some(&sign_in.access_token))
        };
        let file = SignInFile::of(&self.server)?;
        let mut sign_in = self.read(&file)?;
        if sign_in.as_ref().is_some_and(needs_renewal) {
            let _lock = file.lock()?;
            // Another process may have renewed it while we waited.
            sign_in = self.read(&file)?;
            if let Some(sign_in) = sign_in.as_mut().filter(|sign_in| needs_renewal(sign_in)) {
                self.renew(sign_in)?;
                file.write(sign_in)?;
            }
        }
        Ok(sign_in.map(|sign_in| sign_in.access_token))
    }

    /// The access token as it is, however old.
    pub(crate) fn stored(&self) -> Option<String> {
        Some(self.read(&SignInFile::of(&self.server).ok()?).ok()??.access_token)
    }

    /// For status 401.
    pub(crate) fn advice_when_unknown(&self) -> String {
        let command = self.command();
        match SignInFile::of(&self.server).and_then(|file| file.read()) {
            Ok(Some(sign_in)) if sign_in.url != self.url => {
                format!("its url has changed since you signed in, so run {command}")
            }
            Ok(Some(_)) => format!("it no longer accepts your sign-in, so run {command}"),
            _ => format!("run {command}, or give it a key in its headers"),
        }
    }

    /// For status 403, with its `WWW-Authenticate` header.
    pub(crate) fn advice_when_forbidden(&self, challenge: &str) -> String {
        let command = self.command();
        match Url::parse(&self.url).ok().and_then(|url| WWWAuthenticateParams::parse(challenge, &url).scope) {
            Some(scopes) => {
                format!("it needs the scopes {scopes:?}, so add them to its oauth.scopes and run {command}")
            }
            None => format!("check its headers, or run {command} with an account that has access"),
        }
    }

    fn command(&self) -> String {
        format!("`countersign sign-in {}`", self.server)
    }

    /// A sign-in that was made for another address counts as none.
    fn read(&self, file: &SignInFile) -> Result<Option<SignIn>> {
        let sign_in = file.read()?.filter(|sign_in| sign_in.url == self.url);
        sign_in.iter().flat_map(SignIn::secrets).for_each(|secret| self.secrets.add_token(secret));
        Ok(sign_in)
    }

    fn renew(&self, sign_in: &mut SignIn) -> Result<()> {
        let token = sign_in.refresh_token.as_deref().unwrap_or_default();
        let form = [("grant_type", "refresh_token"), ("refresh_token", token), ("resource", &sign_in.resource)];
        let for_now = "its sign-in cannot be renewed just now, so try again later";
        let response = post(sign_in, &sign_in.client.token_endpoint, &form).context(for_now)?;
        let ended = || format!("its sign-in has ended, so run {} ({})", self.command(), complaint(&response));
        match response.status().as_u16() {
            // Some services give their errors with status 200.
            200..300 => accept(sign_in, response.body()).map_err(|_| anyhow!(ended()))?,
            408 | 429 | 500.. => bail!("{for_now} ({})", complaint(&response)),
            _ => bail!(ended()),
        }
        sign_in.secrets().for_each(|secret| self.secrets.add_token(secret));
        Ok(())
    }
}

/// Takes the tokens from a service's answer. One that gives no new refresh token means the old one to be used again.
pub(super) fn accept(sign_in: &mut SignIn, answer: &[u8]) -> Result<()> {
    let issued: Issued = serde_json::from_slice(answer).ok().context("the service gave no token")?;
    let is_usable = !issued.access_token.is_empty() && issued.access_token.bytes().all(|byte| byte.is_ascii_graphic());
    ensure!(is_usable, "the service gave a token that cannot be sent in a header");
    let renew_in = issued.expires_in.map(|seconds| seconds - RENEW_EARLY_SECONDS.min(seconds / 2));
    sign_in.renew_at = renew_in.map(|seconds| clock::now().saturating_add(seconds.saturating_mul(1000)));
    sign_in.refresh_token = issued.refresh_token.or(sign_in.refresh_token.take());
    sign_in.access_token = issued.access_token;
    Ok(())
}

/// Revoking a refresh token ends its access tokens too.
pub(super) fn revoke(sign_in: &SignIn) -> Result<()> {
    let endpoint = sign_in.client.revocation_endpoint.as_deref().context("the service offers no way to do that")?;
    let token = sign_in.refresh_token.as_ref().unwrap_or(&sign_in.access_token);
    let response = post(sign_in, endpoint, &[("token", token)])?;
    let secrets = Secrets::default();
    sign_in.secrets().for_each(|secret| secrets.add_token(secret));
    ensure!(response.status().is_success(), secrets.one_line(&complaint(&response)));
    Ok(())
}

/// Sends a form as the client that signed in, in the way of RFC 6749, section 2.3.1.
fn post(sign_in: &SignIn, endpoint: &str, fields: &[(&str, &str)]) -> Result<Response<Vec<u8>>> {
    let mut request = Request::post(endpoint).header(ACCEPT, "application/json");
    request = request.header(CONTENT_TYPE, "application/x-www-form-urlencoded");
    let mut form = form_urlencoded::Serializer::new(String::new());
    form.extend_pairs(fields);
    let client = &sign_in.client;
    match &client.secret {
        Some(secret) if !client.secret_in_body => {
            let encoded = |text: &str| form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>();
            let pair = BASE64_STANDARD.encode(format!("{}:{}", encoded(&client.id), encoded(secret)));
            request = request.header(AUTHORIZATION, format!("Basic {pair}"));
        }
        secret => {
            form.append_pair("client_id", &client.id);
            form.extend_pairs(secret.iter().map(|secret| ("client_secret", secret)));
        }
    }
    Requests::for_server(&sign_in.url)?.send(request.body(form.finish().into_bytes())?)
}

fn complaint(response: &Response<Vec<u8>>) -> String {
    let status = response.status().as_u16();
    // A success that we cannot read may still hold tokens, so it is not quoted.
    match message_in(response.body()).filter(|_| !response.status().is_success()) {
        Some(message) => format!("the service answered {status}: {message}"),
        None => format!("the service answered {status}"),
    }
}
