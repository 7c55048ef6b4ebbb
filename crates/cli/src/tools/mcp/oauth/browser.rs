//! Sending the person to a sign-in page, and waiting for their browser to come back to a port on this computer.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use url::Url;

use crate::browser::Browser;
use crate::terminal;

const WAIT_MINUTES: u64 = 10;
const READ_LIMIT: Duration = Duration::from_secs(10);
/// Browsers send every cookie that any other local server has set.
const MAX_REQUEST_BYTES: u64 = 256 << 10;

pub(super) struct Redirect {
    listener: TcpListener,
    pub(super) url: Url,
}

/// What the browser must come back with, and where that is reported.
#[derive(Clone)]
struct Expected {
    url: Url,
    state: String,
    returns: Sender<Url>,
}

impl Redirect {
    pub(super) fn listen(port: Option<u16>) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port.unwrap_or(0))).context(
            "cannot listen for the browser; stop the program that has the port, or change oauth.redirect_port",
        )?;
        let url = Url::parse(&format!("http://{}/callback", listener.local_addr()?))?;
        Ok(Self { listener, url })
    }

    /// Returns the address at which the person came back. The threads that wait for it end with the program.
    pub(super) fn visit(self, server: &str, page: &Url) -> Result<Url> {
        let (returns, returned) = mpsc::channel();
        let state = parameter(page, "state").context("the sign-in page's address has no state")?;
        let expected = Expected { url: self.url, state, returns };
        terminal::say(&format!("To sign in to {server}, open this address in a browser:\n\n{page}\n"));
        if terminal::has_person() {
            terminal::say(
                "If that browser is on another computer, it will end at a page that does not load. Paste that page's address here.",
            );
            let expected = expected.clone();
            thread::Builder::new().spawn(move || expected.read_pasted())?;
        }
        thread::Builder::new().spawn(move || {
            // A browser may open a connection and send nothing on it, which must not hold up the next.
            for stream in self.listener.incoming().map_while(Result::ok) {
                let expected = expected.clone();
                let _ = thread::Builder::new().spawn(move || expected.answer(&stream).is_ok());
            }
        })?;
        open(page);
        let address = returned.recv_timeout(Duration::from_secs(WAIT_MINUTES * 60)).ok();
        let address = address.with_context(|| format!("the browser did not come back in {WAIT_MINUTES} minutes"))?;
        if let Some(error) = parameter(&address, "error") {
            bail!("the service said: {}", parameter(&address, "error_description").unwrap_or(error));
        }
        Ok(address)
    }
}

impl Expected {
    /// Any page or program can reach the port, but only the service was told the state.
    fn recognise(&self, address: &str) -> Option<Url> {
        let url = self.url.join(address).ok()?;
        (url.path() == self.url.path() && parameter(&url, "state")? == self.state).then_some(url)
    }

    fn answer(&self, mut stream: &TcpStream) -> Result<()> {
        stream.set_read_timeout(Some(READ_LIMIT))?;
        // The whole head is read, since closing with some unread would reset the connection.
        let lines = BufReader::new(stream.take(MAX_REQUEST_BYTES)).lines().map_while(Result::ok);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let address = head.first().and_then(|line| self.recognise(line.strip_prefix("GET ")?.split(' ').next()?));
        let (status, text) = match address {
            Some(_) => ("200 OK", "You can close this tab. Countersign shows the result in your terminal."),
            None => ("400 Bad Request", "This is not the sign-in that Countersign is waiting for."),
        };
        let headers = format!("content-type: text/plain\r\ncontent-length: {}\r\nconnection: close", text.len());
        // The sign-in counts even if the tab has been closed.
        let _ = stream.write_all(format!("HTTP/1.1 {status}\r\n{headers}\r\n\r\n{text}").as_bytes());
        Ok(address.map_or(Ok(()), |address| self.returns.send(address))?)
    }

    fn read_pasted(&self) {
        for line in std::io::stdin().lines().map_while(Result::ok) {
            match self.recognise(line.trim()) {
                Some(address) => return drop(self.returns.send(address)),
                None => terminal::say(&format!("That is not this sign-in's address, which starts with {}.", self.url)),
            }
        }
    }
}

pub(super) fn parameter(url: &Url, name: &str) -> Option<String> {
    url.query_pairs().find(|(found, _)| found == name).map(|(_, value)| value.into_owned())
}

/// The address has been printed, so it does no harm if this fails.
fn open(page: &Url) {
    let browser = Browser::chosen().or_else(|| Browser::usual().filter(|_| terminal::has_person()));
    let _ = browser.map(|browser| browser.open(page.as_str()));
}
