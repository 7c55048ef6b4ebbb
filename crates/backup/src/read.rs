//! Reading a file, of which nothing is trusted. No error quotes the settings, which may hold a key.

use std::collections::BTreeSet;

use countersign_core::text::{shorten, visible_line};
use countersign_core::{Environment, JournalHead, Replay, Session, Time, json};
use countersign_messages::{Attachment, MAX_ATTACHMENT_BYTES, Settings};
use serde::de::DeserializeOwned;

use crate::{Digest, FORMAT, Header, Line, MAX_BYTES};

const NOT_A_BACKUP: &str = "This is not a Countersign backup. Choose a file that Export everything made, unedited.";
const CUT_SHORT: &str = "its end is missing";

pub struct Backup {
    /// As the file has them. See [`crate::merge_settings`].
    pub settings: Option<Settings>,
    pub sessions: Vec<SavedSession>,
}

pub struct SavedSession {
    /// Whatever its journal claims, it does nothing until the person acts: see [`Session::import`].
    pub session: Session,
    /// The file's entries, and then those that importing added.
    pub journal: Vec<String>,
    pub updated: Time,
    pub attachments: Vec<Attachment>,
}

/// The lines that are not blank, with the digest of those that were taken.
struct Lines<'a> {
    rest: std::str::Lines<'a>,
    number: usize,
    digest: Digest,
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let line = self.rest.by_ref().inspect(|_| self.number += 1).map(str::trim).find(|line| !line.is_empty())?;
        self.digest.add(line);
        Some(line)
    }
}

/// Says so before a file of this size is read into memory.
pub fn check_size(bytes: u64) -> Result<(), String> {
    if bytes > MAX_BYTES {
        let most = MAX_BYTES >> 20;
        return Err(format!("This file is larger than {most} MiB, the most that a backup may hold. Choose another."));
    }
    Ok(())
}

/// Verifies the whole file and every journal in it.
pub fn read(bytes: &[u8], environment: &Environment, now: Time) -> Result<Backup, String> {
    check_size(bytes.len() as u64)?;
    let text = str::from_utf8(bytes).map_err(|_| {
        "This file is not UTF-8 text, as a Countersign backup is. Choose one that Export everything made, unedited."
    })?;
    let mut lines = Lines { rest: text.trim_start_matches('\u{FEFF}').lines(), number: 0, digest: Digest::default() };
    match lines.next().and_then(parse::<Header>).map(|header| header.countersign_backup) {
        Some(FORMAT) => {}
        Some(newer) if newer > FORMAT => {
            return Err(format!(
                "This backup has format {newer}, and this Countersign reads format {FORMAT}. Update Countersign."
            ));
        }
        _ => return Err(NOT_A_BACKUP.to_owned()),
    }
    read_body(&mut lines, environment, now).map_err(|why| {
        format!("This backup cannot be read at line {}: {why}. Use another copy, or export it again.", lines.number)
    })
}

fn read_body(lines: &mut Lines, environment: &Environment, now: Time) -> Result<Backup, String> {
    let (mut backup, mut ids) = (Backup { settings: None, sessions: Vec::new() }, BTreeSet::new());
    loop {
        let digest = lines.digest.so_far();
        match parse(lines.next().ok_or(CUT_SHORT)?).ok_or("it is damaged or cut short")? {
            Line::Settings(_) if backup.settings.is_some() => return Err("it has settings twice".to_owned()),
            Line::Settings(settings) => backup.settings = Some(*settings),
            Line::Session { head, updated, attachments } => {
                let (mut journal, replay) = read_journal(lines, head)?;
                let mut session = Session::import(replay, environment.clone(), now).map_err(|why| why.to_string())?;
                journal.extend(session.take_entries());
                check_session(&session, &attachments)?;
                if !ids.insert(session.opening().id.clone()) {
                    return Err("it has one session twice".to_owned());
                }
                backup.sessions.push(SavedSession { session, journal, updated: updated.min(now), attachments });
            }
            Line::End { sha256 } if sha256 != digest => {
                return Err("it does not match its digest, so it was edited or damaged".to_owned());
            }
            Line::End { .. } if lines.next().is_some() => return Err("something follows its end".to_owned()),
            Line::End { .. } => return Ok(backup),
        }
    }
}

fn read_journal(lines: &mut Lines, head: JournalHead) -> Result<(Vec<String>, Replay), String> {
    let (mut journal, mut replay) = (Vec::new(), Replay::new(Some(head.clone())));
    for _ in 0..head.entries {
        let entry = [lines.next().ok_or(CUT_SHORT)?.to_owned()];
        replay.add(&entry).map_err(|problem| {
            format!("a journal does not verify, at {}", visible_line(&shorten(&problem.to_string(), 300)))
        })?;
        journal.extend(entry);
    }
    Ok((journal, replay))
}

/// What the extension itself would never have stored.
fn check_session(session: &Session, attachments: &[Attachment]) -> Result<(), String> {
    let opening = session.opening();
    // An id becomes a key among the extension's other keys.
    if opening.id.len() != 36 || !opening.id.chars().all(|c| c.is_ascii_hexdigit() || c == '-') {
        return Err("a session was not made by the extension".to_owned());
    }
    if !attachments.iter().map(|file| &file.name).eq(&opening.attachments) {
        return Err("a session's files are not those that its journal names".to_owned());
    }
    if attachments.iter().map(Attachment::size).sum::<usize>() > MAX_ATTACHMENT_BYTES {
        return Err(format!("a session's files hold more than {} MiB", MAX_ATTACHMENT_BYTES >> 20));
    }
    Ok(())
}

fn parse<T: DeserializeOwned>(line: &str) -> Option<T> {
    json::decode(json::parse(line).ok()?).ok()
}
