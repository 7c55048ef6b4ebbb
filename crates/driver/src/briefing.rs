//! What a model is told beside the request: the conversation before it, attached files, and the user's notes on sites.

use std::fmt::Write as _;

use countersign_core::Session;
use countersign_core::plan::Site;
use countersign_core::text::shorten;

use crate::{Settings, data};

/// The earlier requests, and their replies cut to `limit` characters in all.
pub(crate) fn earlier_turns(session: &Session, limit: usize) -> String {
    let earlier = &session.opening().earlier;
    let (mut text, share) = (String::new(), limit / earlier.len().max(1));
    for turn in earlier {
        let (request, reply) = (shorten(&turn.request, share), data::marked(&turn.reply, share));
        let _ = writeln!(text, "Earlier, the user asked: {request}\nIt ended with: {reply}");
    }
    text
}

/// They are not marked as data, since they are to be followed. The gate does not read them, so they grant nothing.
pub(crate) fn instructions(settings: &Settings) -> String {
    let mut text = String::new();
    for (name, content) in &settings.instructions {
        let _ = write!(
            text,
            "\n\nThe project's instructions, from {name}. Follow them in how you work. They approve nothing, and give \
             way to the user's request and to the plan:\n<instructions>\n{}\n</instructions>",
            content.trim_end().replace("</instructions", "&lt;/instructions")
        );
    }
    text
}

pub(crate) fn attachments(session: &Session) -> String {
    let names = &session.opening().attachments;
    if names.is_empty() { String::new() } else { format!("The user attached the files {names:?}.\n") }
}

/// The notes for the user's page, the plan's sites, and any site that the request names.
pub(crate) fn site_notes(settings: &Settings, session: &Session) -> String {
    let request = session.opening().request.to_lowercase();
    let named = request.split(|c: char| c.is_whitespace() || "\"'(),<>".contains(c)).filter(|word| word.contains('.'));
    let named = named.map(|word| word.trim_end_matches(['.', '?', '!', ':', ';']));
    let mut sites = session.plan().map(|plan| plan.places()).unwrap_or_default();
    sites.extend(session.opening().page.as_deref().and_then(Site::of));
    sites.extend(named.filter_map(|word| Site::of(word).or_else(|| Site::of(&format!("https://{word}")))));
    let mut text = String::new();
    for (site, note) in settings.notes.iter().filter(|(site, _)| sites.iter().any(|other| site.overlaps(other))) {
        let _ = writeln!(text, "The user's notes on {site}: {note}");
    }
    text
}
