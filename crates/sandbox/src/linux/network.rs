//! What a command that reaches hosts gets: a proxy, and the settings that lead its tools there.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::FileTypeExt;
use std::path::Path;

use anyhow::{Context, Result};

use super::mounts::Mount;
use super::proxy::Proxy;
use super::reaches::Reaches;
use super::view::{GIVEN, View};
use super::{Sandbox, disk};

/// Inside the sandbox, ports below this need a capability.
const FIRST_OPEN_PORT: u16 = 1024;

pub(super) struct Network(Proxy);

impl Network {
    /// None if the command reaches no host.
    pub(super) fn start(sandbox: &Sandbox, reaches: &Reaches, view: &mut View) -> Result<Option<Self>> {
        if reaches.hosts.is_empty() {
            return Ok(None);
        }
        let Sandbox { options, places, layer, .. } = sandbox;
        let forwarder =
            options.forwarder.as_ref().context("this program has no forwarder, so no command can reach a host")?;
        let given = layer.given();
        let mut show = |name: &str, real: &Path| {
            view.mounts.add(format!("{GIVEN}/{name}"), Mount::ReadOnly(real.to_owned()));
            fs::write(given.join(name), "")
        };
        show("forwarder", &forwarder.program)?;
        let agent = options.variable("SSH_AUTH_SOCK").map(Path::new);
        let agent = agent.filter(|socket| socket.metadata().is_ok_and(|found| found.file_type().is_socket()));
        if let Some(agent) = agent.filter(|_| !options.hidden_variables.iter().any(|name| name == "SSH_AUTH_SOCK")) {
            show("ssh-agent", agent)?;
            view.variables.insert("SSH_AUTH_SOCK".into(), format!("{GIVEN}/ssh-agent").into());
        }

        view.wrapper = [format!("{GIVEN}/forwarder")].into_iter().chain(forwarder.arguments.iter().cloned()).collect();
        let quoted: Vec<_> = view.wrapper.iter().map(|word| format!("'{}'", word.replace('\'', r"'\''"))).collect();
        write_script(&given.join("connect"), &format!("{} connect", quoted.join(" ")))?;
        write_script(&given.join("ssh"), &format!("ssh -F {GIVEN}/ssh_config"))?;
        fs::write(
            given.join("known_hosts"),
            disk::read_text(&places.home.join(".ssh/known_hosts")).unwrap_or_default(),
        )?;
        // The user's own config is there only if their settings show it.
        let ssh_config = format!(
            "ProxyCommand {GIVEN}/connect %h %p\nUserKnownHostsFile {GIVEN}/known_hosts\nBatchMode yes\nUpdateHostKeys no\n\
             Include ~/.ssh/config\n"
        );
        fs::write(given.join("ssh_config"), ssh_config)?;
        view.variables.insert("GIT_SSH_COMMAND".into(), format!("{GIVEN}/ssh").into());
        view.variables.insert("GIT_PROXY_COMMAND".into(), format!("{GIVEN}/connect").into());
        view.variables.insert("NODE_USE_ENV_PROXY".into(), "1".into());

        let local: Vec<_> = reaches.hosts.iter().filter(|host| host.is_loopback()).collect();
        // A test's own server is inside the sandbox, so loopback goes past the proxy unless only the proxy can serve it.
        if local.iter().all(|host| host.port >= FIRST_OPEN_PORT) {
            view.variables.extend(["NO_PROXY", "no_proxy"].map(|name| (name.into(), "localhost,127.0.0.1,::1".into())));
        }
        view.wrapper.push("serve".into());
        view.wrapper.extend(
            local.iter().filter(|host| host.port >= FIRST_OPEN_PORT).map(ToString::to_string).collect::<BTreeSet<_>>(),
        );
        view.wrapper.push("run".into());
        Ok(Some(Self(
            Proxy::start(&given, reaches.hosts.clone(), options).context("cannot start the sandbox's proxy")?,
        )))
    }

    /// Returns what was refused.
    pub(super) fn stop(self) -> Vec<String> {
        self.0.refused()
    }
}

fn write_script(file: &Path, command: &str) -> std::io::Result<()> {
    fs::write(file, format!("#!/bin/sh\nexec {command} \"$@\"\n"))?;
    disk::set_mode(file, 0o700)
}
