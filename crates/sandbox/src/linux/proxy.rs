//! The only way from a sandbox to the network: an HTTP proxy on a Unix socket, which allows the named hosts.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Write};
use std::net::{IpAddr, Shutdown, TcpStream, ToSocketAddrs};
use std::os::fd::AsRawFd;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;

use super::reaches::Host;
use super::relay;
use crate::Options;

pub(super) const SOCKET: &str = "proxy";
const TIME_TO_CONNECT: Duration = Duration::from_secs(20);
/// Each takes three of the process's files, of which it may have only 1,024.
const MOST_CONNECTIONS: usize = 200;
const MOST_REFUSALS: usize = 100;

pub(super) struct Proxy {
    shared: Arc<Shared>,
    listener: UnixListener,
}

struct Shared {
    allowed: Vec<Host>,
    /// The user's own proxies, for tunnels and for plain requests.
    next_for_tunnels: Option<String>,
    next_for_requests: Option<String>,
    not_proxied: String,
    state: Mutex<ProxyState>,
}

#[derive(Default)]
struct ProxyState {
    is_stopped: bool,
    refused: BTreeSet<String>,
    /// By the client's number, so that none outlives the command.
    connections: BTreeMap<usize, Option<TcpStream>>,
}

impl Proxy {
    pub(super) fn start(folder: &Path, allowed: Vec<Host>, options: &Options) -> Result<Self> {
        // A socket's path may have only 107 bytes.
        let folder = File::open(folder)?;
        let listener = UnixListener::bind(format!("/proc/self/fd/{}/{SOCKET}", folder.as_raw_fd()))?;
        let variable =
            |name: &str| options.variable(name).or(options.variable(&name.to_uppercase())).map(str::to_owned);
        let shared = Arc::new(Shared {
            allowed,
            next_for_tunnels: variable("https_proxy"),
            next_for_requests: variable("http_proxy"),
            not_proxied: variable("no_proxy").unwrap_or_default(),
            state: Mutex::default(),
        });
        let (accepting, serving) = (listener.try_clone()?, shared.clone());
        thread::Builder::new().spawn(move || accept(&accepting, &serving))?;
        Ok(Self { shared, listener })
    }

    pub(super) fn refused(&self) -> Vec<String> {
        self.shared.state().refused.iter().cloned().collect()
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        let mut state = self.shared.state();
        state.is_stopped = true;
        for server in state.connections.values().flatten() {
            let _ = server.shutdown(Shutdown::Both);
        }
        // This wakes the thread that accepts.
        let _ = nix::sys::socket::shutdown(self.listener.as_raw_fd(), nix::sys::socket::Shutdown::Both);
    }
}

fn accept(listener: &UnixListener, shared: &Arc<Shared>) {
    for (number, client) in listener.incoming().map_while(Result::ok).enumerate() {
        while shared.state().connections.len() >= MOST_CONNECTIONS {
            thread::sleep(Duration::from_millis(10));
        }
        shared.state().connections.insert(number, None);
        let serving = shared.clone();
        let started = thread::Builder::new().spawn(move || {
            match serving.open(number, &client) {
                Ok(server) => drop(relay::join(&client, &server)),
                Err(error) => refuse(&client, &error),
            }
            serving.state().connections.remove(&number);
        });
        if started.is_err() {
            shared.state().connections.remove(&number);
        }
    }
}

fn refuse(mut client: &UnixStream, error: &anyhow::Error) {
    let status = if error.is::<io::Error>() { "502 Bad Gateway" } else { "403 Forbidden" };
    let body = format!("Countersign's sandbox: {error:#}\n");
    let _ = write!(client, "HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}", body.len());
}

impl Shared {
    /// Reads one request and connects for it. Whatever follows on the connection goes to the same host.
    fn open(&self, number: usize, mut client: &UnixStream) -> Result<TcpStream> {
        let head = relay::read_head(client)?;
        let mut headers = [httparse::EMPTY_HEADER; 200];
        let mut request = httparse::Request::new(&mut headers);
        ensure!(request.parse(&head).is_ok_and(|status| status.is_complete()), "the request is not HTTP");
        let (method, target) = request.method.zip(request.path).context("the request is not HTTP")?;
        if method == "CONNECT" {
            let host = Host::parse(target, 443).context("the request names no host")?;
            let server = self.connect(number, &host, self.next_for_tunnels.as_deref())?;
            client.write_all(b"HTTP/1.1 200 Connected\r\n\r\n")?;
            return Ok(server);
        }
        let rest = target.strip_prefix("http://").context("the request has no whole http:// address")?;
        let (authority, path) = rest.split_at_checked(rest.find(['/', '?']).unwrap_or(rest.len())).unwrap_or_default();
        let host = Host::parse(authority, 80).context("the request names no host")?;
        let slash = if path.starts_with('/') { "" } else { "/" };
        let mut passed_on = format!("{method} {slash}{path} HTTP/1.{}\r\n", request.version.unwrap_or(1)).into_bytes();
        passed_on.extend(format!("Host: {authority}\r\nConnection: close\r\n").bytes());
        for header in request.headers.iter() {
            let name = header.name.to_ascii_lowercase();
            if name != "host" && name != "connection" && !name.starts_with("proxy-") {
                passed_on.extend([header.name.as_bytes(), b": ", header.value, b"\r\n"].concat());
            }
        }
        // Through a tunnel too, since the next proxy would take a second request on the connection to any host.
        let mut server = self.connect(number, &host, self.next_for_requests.as_deref())?;
        server.write_all(&[&passed_on, &b"\r\n"[..]].concat())?;
        Ok(server)
    }

    fn connect(&self, number: usize, host: &Host, next: Option<&str>) -> Result<TcpStream> {
        if !self.allowed.contains(host) {
            self.note_refusal(host);
            bail!("this command may not reach {host}");
        }
        let server = match next.filter(|_| !host.is_loopback() && !is_listed(&self.not_proxied, host)) {
            Some(next) => tunnel_through(next, host)?,
            None => {
                let addresses: Vec<_> = (host.name.as_str(), host.port).to_socket_addrs()?.collect();
                let is_named_so = host.is_loopback() || host.name.parse::<IpAddr>().is_ok();
                if !is_named_so && addresses.iter().any(|address| is_local(address.ip())) {
                    self.note_refusal(host);
                    bail!("{host} leads to this machine or to a link-local address, which must be named as such");
                }
                connect_to_any(addresses.as_slice())?
            }
        };
        let mut state = self.state();
        ensure!(!state.is_stopped, "the command has ended");
        state.connections.insert(number, Some(server.try_clone()?));
        Ok(server)
    }

    fn note_refusal(&self, host: &Host) {
        let mut state = self.state();
        if state.refused.len() < MOST_REFUSALS {
            state.refused.insert(host.to_string());
        }
    }

    fn state(&self) -> MutexGuard<'_, ProxyState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn is_local(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => address.is_loopback() || address.is_link_local() || address.is_unspecified(),
        IpAddr::V6(address) => address.is_loopback() || address.is_unicast_link_local() || address.is_unspecified(),
    }
}

/// By the usual reading of `NO_PROXY`.
fn is_listed(list: &str, host: &Host) -> bool {
    list.split(',').map(|entry| entry.trim().to_ascii_lowercase()).any(|entry| {
        let domain = entry.trim_start_matches(['*', '.']);
        entry == "*" || host.name == domain || host.to_string() == domain || host.name.ends_with(&format!(".{domain}"))
    })
}

fn connect_to_any(addresses: impl ToSocketAddrs) -> io::Result<TcpStream> {
    let mut last = Err(io::Error::other("the name has no address"));
    for address in addresses.to_socket_addrs()? {
        last = last.or_else(|_| TcpStream::connect_timeout(&address, TIME_TO_CONNECT));
    }
    last
}

fn tunnel_through(proxy: &str, host: &Host) -> Result<TcpStream> {
    let address = proxy.strip_prefix("http://").unwrap_or(proxy).trim_end_matches('/');
    let (login, address) = address.rsplit_once('@').unwrap_or(("", address));
    let next = Host::parse(address, 80).filter(|_| !login.contains("://"));
    let next = next.context("the user's own proxy must have an address like http://name:port")?;
    let mut headers = String::new();
    if !login.is_empty() {
        let login: Vec<u8> = percent_encoding::percent_decode_str(login).collect();
        headers = format!("Proxy-Authorization: Basic {}\r\n", base64::engine::general_purpose::STANDARD.encode(login));
    }
    let server = connect_to_any((next.name.as_str(), next.port))?;
    server.set_read_timeout(Some(TIME_TO_CONNECT))?;
    relay::open_tunnel(&server, &host.to_string(), &headers)?;
    server.set_read_timeout(None)?;
    Ok(server)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_may_not_lead_to_this_machine_or_its_link() {
        for local in ["127.0.0.2", "0.0.0.0", "169.254.1.1", "::1", "::", "fe80::1", "::ffff:127.0.0.1"] {
            assert!(super::is_local(local.parse().unwrap()), "{local}");
        }
        for other in ["192.0.2.1", "10.0.0.1", "2001:db8::1"] {
            assert!(!super::is_local(other.parse().unwrap()), "{other}");
        }
    }
}
