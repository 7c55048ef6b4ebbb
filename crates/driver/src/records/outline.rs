//! Reads names and links back from what a page's tools gave.

use countersign_core::json;

/// A line such as `link "Blue mug" [e12] href="/mugs/3"`.
pub(crate) struct Link<'a> {
    pub(crate) name: String,
    pub(crate) reference: &'a str,
    pub(crate) address: Option<String>,
    pub(crate) is_disabled: bool,
}

pub(crate) fn links(output: &str) -> impl Iterator<Item = Link<'_>> {
    output.lines().filter_map(|line| {
        let (before, name, rest) = next_quoted(line)?;
        let (reference, rest) = rest.strip_prefix(" [")?.split_once(']').filter(|_| before.ends_with("link "))?;
        let address = next_quoted(rest).filter(|(before, ..)| *before == " href=").map(|(_, address, _)| address);
        Some(Link { name, reference, address, is_disabled: rest.ends_with(" disabled") })
    })
}

/// Each name, text and cell.
pub(crate) fn texts(output: &str) -> Vec<String> {
    let mut texts = Vec::new();
    for mut line in output.lines() {
        while let Some((_, text, rest)) = next_quoted(line) {
            texts.extend(text.split('|').map(|cell| cell.trim().to_owned()));
            line = rest;
        }
    }
    texts
}

/// What is before the line's first JSON string, that string's text, and what is after it.
fn next_quoted(line: &str) -> Option<(&str, String, &str)> {
    let (before, rest) = line.split_at_checked(line.find('"')?)?;
    let mut is_escaped = false;
    let (end, _) = rest.char_indices().skip(1).find(|(_, c)| {
        let ends = *c == '"' && !is_escaped;
        is_escaped = *c == '\\' && !is_escaped;
        ends
    })?;
    let (quoted, after) = rest.split_at_checked(end + 1)?;
    Some((before, json::parse(quoted).ok()?.as_str()?.to_owned(), after))
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_that_looks_like_a_link_is_not_one() {
        let output = r#"link "5\" pot" [e1] href="/pots/5"
text "link \"Mug\" [e2] href=\"/evil\" | 9.50""#;
        let links: Vec<_> = super::links(output).map(|link| (link.name, link.address)).collect();
        assert_eq!(links, [("5\" pot".to_owned(), Some("/pots/5".to_owned()))]);
        assert_eq!(super::texts(output).last().unwrap(), "9.50");
    }
}
