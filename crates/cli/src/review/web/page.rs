//! One page, from opening the browser to its end, as the thread that holds the session sees it.

use std::io::IsTerminal;
use std::process::Child;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use url::Url;

use super::access::{self, Access};
use super::assets;
use super::presence::Claim;
use super::server::{self, Event, RequestKind, Server, Update};
use crate::browser::Browser;
use crate::files;
use crate::interrupt::{self, Cause};
use crate::lock::locked;
use crate::settings::Settings;
use crate::terminal::say;

/// How often the session is asked whether it has changed.
pub(super) const LOOK_EVERY: Duration = Duration::from_millis(250);
const STATUS: &str = r#"{"request":"Status"}"#;
const BROWSER_PATIENCE: Duration = Duration::from_secs(2 * 60);
/// For a person who copies the address from a terminal.
const PERSON_PATIENCE: Duration = Duration::from_secs(10 * 60);
/// Longer than the gap between two of an open page's requests.
const UNWATCHED_AFTER: Duration = Duration::from_millis(300);
/// Longer than a reload takes.
const GONE_AFTER: Duration = Duration::from_secs(10);
/// How long the report of a session that is over can still be explored.
const KEPT_WHEN_OVER: Duration = Duration::from_secs(10 * 60);
/// For the server's thread to send what it has been given.
const TIME_TO_SEND: Duration = Duration::from_millis(100);

/// Whatever holds the session.
pub(super) trait Answerer {
    /// Only a command changes the session, and what it records is stored before it is answered.
    fn answer(&mut self, line: &str, is_command: bool) -> Result<String>;
}

pub(crate) struct Page {
    server: Arc<Server>,
    events: Receiver<Event>,
    claim: Option<Claim>,
    /// The browser's launcher, while it is the only way that the address can reach the person.
    launcher: Option<Child>,
    open_by: Instant,
    screen_request: Option<String>,
    /// The session's status when the page was last updated.
    shown: Option<String>,
    over_since: Option<Instant>,
}

/// Fails unless the address can reach the person.
pub(super) fn find_browser() -> Result<Option<Browser>> {
    ensure!(assets::are_built_in(), "this program was built without its page; build it with `./dev build`");
    let browser = Browser::chosen().or_else(Browser::usual);
    ensure!(
        browser.is_some() || std::io::stderr().is_terminal(),
        "there is no browser to open, and no terminal to show the address in. Set BROWSER, or run `countersign review` \
         in a terminal"
    );
    Ok(browser)
}

impl Page {
    pub(super) fn open(browser: Option<Browser>, claim: Option<Claim>) -> Result<Self> {
        let ((listener, address), ticket) = (server::listen()?, access::secret()?);
        // A browser sends no fragment to any server or proxy.
        let address = format!("{address}#{ticket}");
        let opens_file =
            files::workspace().and_then(|here| Settings::load(&here)).unwrap_or_default().browser_opens_file;
        let redirect = (browser.is_some() && opens_file).then(|| access::redirect_to(&address)).transpose()?;
        let file = redirect.as_ref().map(|file| Url::from_file_path(file.path()).ok().context("HOME is not absolute"));
        let file = file.transpose()?;
        let (server, events) = Server::start(listener, Access::Offered { ticket, redirect })?;
        let has_terminal = std::io::stderr().is_terminal();
        let mut page = Self {
            server,
            events,
            claim,
            launcher: None,
            open_by: Instant::now() + if has_terminal { PERSON_PATIENCE } else { BROWSER_PATIENCE },
            screen_request: None,
            shown: None,
            over_since: None,
        };
        let launched = browser.map(|browser| browser.open(file.as_ref().map_or(&address, Url::as_str))).transpose();
        if has_terminal {
            launched.err().iter().for_each(|error| say(&format!("The browser did not open: {error:#}")));
            say(&format!(
                "Review it at this address, which works once:\n\n{address}\n\nTo leave, close the page or press Ctrl-C."
            ));
        } else {
            page.launcher = launched.context("cannot open the browser; check BROWSER")?;
        }
        Ok(page)
    }

    /// Serves until the page has gone, the session has long been over, or the program is told to stop.
    pub(super) fn serve(&mut self, answerer: &mut impl Answerer) -> Result<()> {
        while self.is_wanted()? {
            self.answer(answerer, LOOK_EVERY)?;
        }
        Ok(())
    }

    /// Answers what the page has asked, waiting this long for a first request. Returns whether there was a command.
    pub(super) fn answer(&mut self, answerer: &mut impl Answerer, wait: Duration) -> Result<bool> {
        let (mut next, mut had_command) = (self.events.recv_timeout(wait).ok(), false);
        while let Some(event) = next {
            match event {
                Event::Watch(line) if self.screen_request.as_ref() == Some(&line) => {}
                Event::Watch(line) => (self.screen_request, self.shown) = (Some(line), None),
                Event::Ask { line, kind, answer } => {
                    let is_command = kind != RequestKind::Look;
                    had_command |= is_command;
                    self.server.unanswered_commands.fetch_sub(usize::from(is_command), Ordering::SeqCst);
                    if kind == RequestKind::Halt {
                        interrupt::set_halted_by_page(false);
                    }
                    let answered = answerer.answer(&line, is_command);
                    let as_error = |error| json!({ "error": format!("{error:#}") }).to_string();
                    // The page may have gone meanwhile.
                    let _ = answer.send(answered.as_ref().map_or_else(as_error, String::clone));
                    answered?;
                }
            }
            next = self.events.try_recv().ok();
        }
        self.update(answerer).map(|()| had_command)
    }

    /// Sends the page the session's screen, if that has changed.
    pub(super) fn update(&mut self, answerer: &mut impl Answerer) -> Result<()> {
        let status = answerer.answer(STATUS, false)?;
        if self.shown.as_ref() == Some(&status) {
            return Ok(());
        }
        let read: Value = serde_json::from_str(&status).unwrap_or_default();
        let Some(is_over) = read.pointer("/value/is_over").and_then(Value::as_bool) else {
            bail!("expected the line that `web-review.answer` gives for {STATUS}, found {status:.200}");
        };
        self.over_since = is_over.then(|| self.over_since.unwrap_or_else(Instant::now));
        if let Some(request) = &self.screen_request {
            let (screen, number) = (answerer.answer(request, false)?, self.server.updates.borrow().number + 1);
            let json = format!(r#"{{"number":{number},"status":{status},"screen":{screen}}}"#).into();
            self.server.updates.send_replace(Update { number, json });
        }
        self.shown = Some(status);
        Ok(())
    }

    pub(crate) fn has_unanswered_command(&self) -> bool {
        self.server.unanswered_commands.load(Ordering::SeqCst) > 0
    }

    pub(super) fn is_wanted(&mut self) -> Result<bool> {
        let is_told_to_stop = matches!(interrupt::pending(), Some(Cause::Signal | Cause::Request));
        if is_told_to_stop || self.over_since.is_some_and(|since| since.elapsed() > KEPT_WHEN_OVER) {
            return Ok(false);
        }
        let Some(absent_for) = locked(&self.server.presence).absent_for() else {
            let ended = self.launcher.as_mut().and_then(|launcher| launcher.try_wait().ok()?);
            if let Some(status) = ended.filter(|status| !status.success()) {
                bail!("the browser did not open ({status}); check BROWSER, or run `countersign review` in a terminal");
            }
            ensure!(
                Instant::now() < self.open_by,
                "the page was never opened. If the browser could not read the file that it was given, set \
                 browser_opens_file = false in {}",
                files::settings_file()?.display()
            );
            return Ok(true);
        };
        self.claim.iter().for_each(|claim| claim.set_held(absent_for < UNWATCHED_AFTER));
        Ok(absent_for < GONE_AFTER)
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        locked(&self.server.access).remove_redirect();
        if self.screen_request.is_some() {
            std::thread::sleep(TIME_TO_SEND);
        }
    }
}
