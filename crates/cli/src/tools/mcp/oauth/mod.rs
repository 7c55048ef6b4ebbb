//! Signing in to a remote server with OAuth, and out again.

mod browser;
mod requests;
mod stored;
mod tokens;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use rmcp::transport::auth::{AuthorizationCallback, AuthorizationManager, AuthorizationMetadata, OAuthClientConfig};
use serde_json::Value;
use url::Url;

use self::browser::Redirect;
use self::requests::Requests;
use self::stored::{Client, SignIn, SignInFile};
pub(super) use self::tokens::Tokens;
use super::secrets::Secrets;
use super::{http, waiting};
use crate::settings::{self, OAuthSettings, ServerSettings, Settings, expand};
use crate::{files, terminal};

/// Without it, some services give no refresh token.
const OFFLINE_SCOPE: &str = "offline_access";

pub(crate) fn sign_in(name: &str) -> Result<()> {
    let workspace = files::workspace()?;
    let settings = Settings::load(&workspace)?;
    let place = files::settings_file()?;
    let server = settings.servers.get(name);
    let server = server.with_context(|| format!("there is no [mcpServers.{name}] in {}", place.display()))?;
    ensure!(
        server.can_sign_in(),
        "sign-in is for a server that has a url and no Authorization header; {name} is not one"
    );
    let file = SignInFile::of(name)?;
    // One that is damaged or newer is left as it is.
    file.read()?;
    let secrets = Secrets::of(server, &workspace);
    let sign_in = waiting::runtime()?.block_on(authorize(name, server, &workspace, &secrets));
    let sign_in =
        sign_in.map_err(|error| anyhow!("cannot sign in to {name}: {}", secrets.one_line(&format!("{error:#}"))))?;
    let _lock = file.lock()?;
    file.write(&sign_in)?;
    terminal::say(&format!("Signed in to {name}."));
    if sign_in.refresh_token.is_none() && sign_in.renew_at.is_some() {
        terminal::say("The service gave no way to renew this sign-in, so you must sign in again when it expires.");
    }
    Ok(())
}

/// It needs no settings, since the server may have been taken out of them.
pub(crate) fn sign_out(name: &str) -> Result<()> {
    settings::check_server_name(name)?;
    let file = SignInFile::of(name)?;
    let _lock = file.lock()?;
    let stored = file.read();
    file.remove()?;
    let Some(stored) = stored.transpose() else {
        terminal::say(&format!("You were not signed in to {name}."));
        return Ok(());
    };
    let revoked = stored.map_err(|_| anyhow!("its file could not be read")).and_then(|stored| tokens::revoke(&stored));
    terminal::say(&match revoked {
        Ok(()) => format!("Signed out of {name}."),
        Err(why) => format!(
            "Signed out of {name} on this computer, but the sign-in was not revoked: {why:#}. You can revoke it in the \
             service's own settings."
        ),
    });
    Ok(())
}

async fn authorize(name: &str, server: &ServerSettings, workspace: &Path, secrets: &Secrets) -> Result<SignIn> {
    let url = expand(server.url.as_deref().unwrap_or_default(), workspace)?;
    let requests = Requests::for_server(&url)?;
    let challenge = http::Client::new(name, server, workspace, secrets)?.challenge().await?;
    let mut manager = AuthorizationManager::new_with_oauth_http_client(url.as_str(), Arc::new(requests)).await?;
    let found = manager.resolve_metadata_from_challenge(challenge.as_deref()).await?;
    ensure!(challenge.is_some() || found.source.is_discovered(), "it neither asks for a sign-in nor offers one");
    let metadata = found.metadata;
    requests.check(&metadata.authorization_endpoint)?;
    requests.check(&metadata.token_endpoint)?;
    manager.set_metadata(metadata.clone());

    let own = server.oauth.clone().unwrap_or_default();
    let scopes = choose_scopes(&manager, &metadata, &own).await;
    let scopes: Vec<_> = scopes.iter().map(String::as_str).collect();
    let redirect = Redirect::listen(own.redirect_port)?;
    let client = match own.client_id {
        Some(id) => {
            let mut client = OAuthClientConfig::new(expand(&id, workspace)?, redirect.url.as_str());
            client.client_secret = own.client_secret.map(|secret| expand(&secret, workspace)).transpose()?;
            manager.configure_client(client.clone())?;
            client
        }
        None => manager.register_client("Countersign", redirect.url.as_str(), &scopes).await.with_context(|| {
            format!("it did not register Countersign as a client, so register one yourself and set oauth.client_id in [mcpServers.{name}]")
        })?,
    };
    client.client_secret.iter().for_each(|secret| secrets.add_token(secret));

    let page = Url::parse(&manager.get_authorization_url(&scopes).await?)?;
    let returned = AuthorizationCallback::from_redirect_url(redirect.visit(name, &page)?.as_str())?;
    let (code, state) = (&returned.code, &returned.csrf_token);
    let issued = manager.exchange_code_for_token_with_issuer(code, state, returned.issuer.as_deref()).await?;

    let resource = browser::parameter(&page, "resource").unwrap_or_else(|| url.clone());
    let mut sign_in = SignIn::new(url, resource, stored_client(client, metadata));
    tokens::accept(&mut sign_in, &serde_json::to_vec(&issued)?)?;
    Ok(sign_in)
}

/// The user's, or else those that the server asks for.
async fn choose_scopes(
    manager: &AuthorizationManager,
    metadata: &AuthorizationMetadata,
    own: &OAuthSettings,
) -> Vec<String> {
    let Some(mut scopes) = own.scopes.clone() else { return manager.select_initial_scopes(&[]).await };
    let has_offline = |scopes: &[String]| scopes.iter().any(|scope| scope == OFFLINE_SCOPE);
    if !scopes.is_empty() && !has_offline(&scopes) && metadata.scopes_supported.as_deref().is_some_and(has_offline) {
        scopes.push(OFFLINE_SCOPE.to_owned());
    }
    scopes
}

fn stored_client(client: OAuthClientConfig, metadata: AuthorizationMetadata) -> Client {
    let field = |name: &str| metadata.additional_fields.get(name);
    let methods = field("token_endpoint_auth_methods_supported").and_then(Value::as_array);
    let has = |method: &str| methods.is_some_and(|methods| methods.iter().any(|found| found == method));
    Client {
        id: client.client_id,
        secret: client.client_secret,
        // As the client library chose for the first token.
        secret_in_body: has("client_secret_post") && !has("client_secret_basic"),
        revocation_endpoint: field("revocation_endpoint").and_then(Value::as_str).map(str::to_owned),
        token_endpoint: metadata.token_endpoint,
    }
}
