//! Runs inside the sandbox, and carries connections from its loopback to the proxy's socket. It decides nothing.

use std::ffi::OsString;
use std::io;
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitCode};
use std::thread;

use anyhow::{Context, Result, bail};

use super::reaches::Host;
use super::view::GIVEN;
use super::{proxy, relay};

const PROXY_VARIABLES: [&str; 6] = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"];

/// The whole of the program that [`Forwarder`](crate::Forwarder) names. The sandbox gives it one of:
///
/// - `serve HOST:PORT... run COMMAND...`, which runs the command with a proxy, and with these loopback ports forwarded.
/// - `connect HOST PORT`, which joins its input and output to that host, for ssh and git.
pub fn forward(arguments: &[OsString]) -> Result<ExitCode> {
    match arguments {
        [mode, host, port] if mode == "connect" => connect(&host.to_string_lossy(), &port.to_string_lossy()),
        [mode, rest @ ..] if mode == "serve" => {
            let mut parts = rest.splitn(2, |word| word == "run");
            let (hosts, command) = parts.next().zip(parts.next()).context("there is no command to run")?;
            serve(hosts, command)
        }
        _ => bail!("this is run only by the sandbox"),
    }
}

fn connect(name: &str, port: &str) -> Result<ExitCode> {
    let target = Host { name: name.to_owned(), port: port.parse().context("the port is not a number")? }.to_string();
    let proxy = open(Some(&target)).with_context(|| format!("cannot reach {target} from the sandbox"))?;
    let sending = proxy.try_clone()?;
    thread::Builder::new().spawn(move || {
        let _ = relay::copy(io::stdin(), &sending);
        sending.shutdown(Shutdown::Write)
    })?;
    relay::copy(&proxy, io::stdout())?;
    Ok(ExitCode::SUCCESS)
}

fn serve(hosts: &[OsString], command: &[OsString]) -> Result<ExitCode> {
    for host in hosts.iter().filter_map(|host| Host::parse(host.to_str()?, 80)) {
        let names = if host.name == "localhost" { vec!["127.0.0.1", "::1"] } else { vec![host.name.as_str()] };
        // Two names may share an address, and there may be no IPv6.
        for listener in names.into_iter().filter_map(|name| TcpListener::bind((name, host.port)).ok()) {
            carry(listener, Some(host.to_string()))?;
        }
    }
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let address = format!("http://{}", listener.local_addr()?);
    carry(listener, None)?;
    let (program, arguments) = command.split_first().context("there is no command to run")?;
    let status = Command::new(program).args(arguments).envs(PROXY_VARIABLES.map(|name| (name, &address))).status()?;
    let code = status.code().or(status.signal().map(|signal| 128 + signal));
    Ok(code.and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from))
}

/// With no `target`, clients speak to the proxy themselves.
fn carry(listener: TcpListener, target: Option<String>) -> io::Result<()> {
    let carry_one = |client: TcpStream, target: Option<String>| relay::join(&open(target.as_deref())?, &client);
    let accept = move || {
        for client in listener.incoming().flatten() {
            let target = target.clone();
            // Without a thread the connection closes, which the client reports.
            let _ = thread::Builder::new().spawn(move || carry_one(client, target));
        }
    };
    thread::Builder::new().spawn(accept).map(drop)
}

fn open(target: Option<&str>) -> io::Result<UnixStream> {
    let proxy = UnixStream::connect(format!("{GIVEN}/{}", proxy::SOCKET))?;
    target.map_or(Ok(()), |target| relay::open_tunnel(&proxy, target, ""))?;
    Ok(proxy)
}
