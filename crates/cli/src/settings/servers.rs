//! One entry of `mcpServers`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use countersign_scope::secret_text::could_be_secret_name;
use serde::Deserialize;
use url::Url;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ServerSettings {
    #[serde(rename = "type")]
    transport: Option<Transport>,
    pub(crate) command: Option<String>,
    pub(crate) args: Vec<String>,
    pub(crate) env: BTreeMap<String, String>,
    pub(crate) cwd: Option<String>,
    pub(crate) url: Option<String>,
    pub(crate) headers: BTreeMap<String, String>,
    pub(crate) oauth: Option<OAuthSettings>,
    pub(crate) disabled: bool,
    pub(crate) trust_read_only_hints: bool,
    /// The arguments that name files of the workspace. Left out, they are told by their names.
    pub(crate) path_arguments: Option<Vec<String>>,
}

/// For a service that does not let clients register themselves, or that should grant other scopes than the server asks for.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct OAuthSettings {
    pub(crate) client_id: Option<String>,
    pub(crate) client_secret: Option<String>,
    pub(crate) scopes: Option<Vec<String>>,
    pub(crate) redirect_port: Option<u16>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Transport {
    Stdio,
    Http,
}

impl ServerSettings {
    pub(super) fn check(&self, name: &str) -> Result<()> {
        check_server_name(name)?;
        match (&self.command, &self.url, self.transport) {
            (Some(_), None, None | Some(Transport::Stdio)) => {
                ensure!(self.headers.is_empty(), "headers go with url; give a command its secrets in env");
            }
            (None, Some(_), None | Some(Transport::Http)) => ensure!(
                self.args.is_empty() && self.env.is_empty() && self.cwd.is_none(),
                "args, env and cwd go with command; give a url its secrets in headers"
            ),
            _ => bail!("it needs either command (type \"stdio\") or url (type \"http\")"),
        }
        if let Some(oauth) = &self.oauth {
            ensure!(self.can_sign_in(), "oauth goes with url, and takes the place of an Authorization header");
            ensure!(
                oauth.client_id.is_some() || oauth.client_secret.is_none(),
                "oauth.client_secret needs oauth.client_id"
            );
        }
        Ok(())
    }

    pub(crate) fn can_sign_in(&self) -> bool {
        self.url.is_some() && !self.headers.keys().any(|name| name.eq_ignore_ascii_case("authorization"))
    }

    /// What its errors must not show: the values of its variables, and values written out under a secret's name.
    pub(crate) fn secret_values(&self, workspace: &Path) -> Vec<String> {
        let variables = self.secret_variables().filter_map(|name| std::env::var(name).ok());
        let mut values: Vec<_> =
            variables.filter(|value| !(value.starts_with('/') && Path::new(value).exists())).collect();
        let named = self.env.iter().chain(&self.headers).filter(|(name, _)| could_be_secret_name(name));
        for value in
            named.map(|(_, value)| value).chain(self.client_secret()).flat_map(|value| expand(value, workspace))
        {
            // A server may quote a token without the `Bearer` before it.
            values.extend(value.split_once(' ').map(|(_, token)| token.to_owned()));
            values.push(value);
        }
        if let Some(url) = self.url.as_ref().and_then(|url| Url::parse(&expand(url, workspace).ok()?).ok()) {
            let named = url.query_pairs().filter(|(name, _)| could_be_secret_name(name));
            values.extend(named.map(|(_, value)| value.into_owned()).chain(url.password().map(str::to_owned)));
        }
        values
    }

    fn client_secret(&self) -> Option<&String> {
        self.oauth.as_ref()?.client_secret.as_ref()
    }

    /// The variables from which it takes secrets.
    pub(crate) fn secret_variables(&self) -> impl Iterator<Item = String> {
        let values = self.env.values().chain(self.headers.values()).chain(&self.url).chain(self.client_secret());
        let names = values.flat_map(|value| value.split("${").skip(1)).filter_map(|rest| Some(rest.split_once('}')?.0));
        // Commands need these, and they hold no secret.
        names.filter(|name| !matches!(*name, "HOME" | "PATH" | "USER" | "workspace")).map(str::to_owned)
    }
}

pub(crate) fn check_server_name(name: &str) -> Result<()> {
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
    ensure!(
        is_plain && (1..=24).contains(&name.len()) && !name.contains("__"),
        "a server's name starts its tools' names, so it must be 1 to 24 letters, digits, - or single _"
    );
    Ok(())
}

/// Fills in `${workspace}`, and `${NAME}` from the environment.
pub(crate) fn expand(text: &str, workspace: &Path) -> Result<String> {
    let mut pieces = text.split("${");
    let mut whole = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_once('}').context("a ${ in its settings has no closing }")?;
        whole += &match name {
            "workspace" => workspace.display().to_string(),
            _ => std::env::var(name).ok().with_context(|| format!("it needs the environment variable {name}"))?,
        };
        whole += rest;
    }
    Ok(whole)
}
