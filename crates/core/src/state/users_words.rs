//! What came from the user, as against a page, a file or a model.

use std::collections::HashSet;

use super::{Author, Remark, State};
use crate::json;
use crate::plan::Site;

/// Everything that the user wrote in a session, in lower case, and the site that they were on.
pub(crate) struct UsersWords {
    text: String,
    page: Option<Site>,
}

impl UsersWords {
    pub(crate) fn of(state: &State) -> Self {
        let mut text = state.opening.request.clone();
        for remark in &state.remarks {
            if let Remark::Answer { answer: said, .. } | Remark::Feedback(said) = remark {
                text.extend(["\n", said]);
            }
        }
        // In a plan that they opened or edited, only what the parent did not already hold is theirs.
        let pieces = |at: Option<usize>| -> Vec<String> {
            let plan = at
                .and_then(|at| state.revisions.get(at))
                .map(|revision| json::canonical(&json::encode(&revision.plan)));
            plan.iter().flat_map(|plan| plan.split(['"', '{', '}', '[', ']', ','])).map(str::to_owned).collect()
        };
        for (at, revision) in
            state.revisions.iter().enumerate().filter(|(_, revision)| revision.author == Author::Person)
        {
            let inherited: HashSet<_> = pieces(revision.parent).into_iter().collect();
            for piece in pieces(Some(at)).iter().filter(|piece| !inherited.contains(*piece)) {
                text.extend(["\n", piece]);
            }
        }
        Self { text: text.to_lowercase(), page: state.opening.page.as_deref().and_then(Site::of) }
    }

    /// Whether the value stands in their words whole: `50` is not in `150`, nor `a.example` in `a.example.org`.
    pub(crate) fn mention(&self, value: &str) -> bool {
        let value = value.to_lowercase();
        let joins = |mut neighbours: std::str::Chars, backwards: bool| {
            let mut next = || if backwards { neighbours.next_back() } else { neighbours.next() };
            match next() {
                Some('.' | '-' | '@' | '_') => next().is_some_and(char::is_alphanumeric),
                other => other.is_some_and(char::is_alphanumeric),
            }
        };
        self.text.match_indices(&value).any(|(start, _)| {
            let around = self.text.get(..start).zip(self.text.get(start + value.len()..));
            around.is_some_and(|(before, after)| !joins(before.chars(), true) && !joins(after.chars(), false))
        })
    }

    pub(crate) fn name_site(&self, site: &Site) -> bool {
        let written = site.to_string();
        let bare = written.split_once("://").map_or(written.as_str(), |(_, rest)| rest);
        let is_page = |page: &Site| page == site || page.to_string().strip_prefix("www.") == Some(bare);
        self.page.as_ref().is_some_and(is_page) || self.mention(bare) || self.mention(&format!("www.{bare}"))
    }
}

/// The sites whose address the user wrote out. "ada@shop.example" and "notes.md" name none.
pub(crate) fn named_sites(state: &State) -> Vec<Site> {
    /// Top-level domains that are likelier to be the end of a file's name, and other common endings.
    const FILE_ENDINGS: [&str; 28] = [
        "md", "py", "rs", "sh", "pl", "ps", "so", "cc", "zip", "mov", "txt", "csv", "json", "pdf", "html", "js", "ts",
        "png", "jpg", "doc", "docx", "xls", "xlsx", "xml", "yml", "yaml", "toml", "log",
    ];
    let remarks = state.remarks.iter().filter_map(|remark| match remark {
        Remark::Answer { answer: said, .. } | Remark::Feedback(said) => Some(said),
        Remark::Stuck(_) => None,
    });
    let site = |word: &str| {
        let word = word.trim_matches(|c: char| !c.is_alphanumeric());
        if word.contains("://") {
            return Site::of(word);
        }
        let host = word.split(['/', ':']).next()?.to_lowercase();
        if host == "localhost" || host.parse::<std::net::Ipv4Addr>().is_ok() {
            return Site::of(&format!("http://{word}"));
        }
        let (_, ending) = host.rsplit_once('.')?;
        let is_domain = ending.len() > 1 && ending.chars().all(char::is_alphabetic);
        let is_file = FILE_ENDINGS.contains(&ending) && !host.starts_with("www.");
        Site::of(&format!("https://{word}")).filter(|_| is_domain && !is_file)
    };
    let said = [&state.opening.request].into_iter().chain(remarks);
    said.flat_map(|text| text.split_whitespace()).filter_map(site).collect()
}
