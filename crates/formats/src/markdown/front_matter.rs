//! The part of YAML that plans use in their front matter: keys, scalars and lists.

/// A key, and everything written beneath it.
#[derive(Clone, Debug)]
pub(crate) struct Entry<'a> {
    pub(crate) key: &'a str,
    /// Counted from 1.
    pub(crate) line: u32,
    inline: &'a str,
    beneath: Vec<&'a str>,
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let is_key = key.starts_with(char::is_alphabetic) && key.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    (is_key && (value.is_empty() || value.starts_with([' ', '\t']))).then(|| (key, value.trim()))
}

/// The entries, and how many lines they take with both delimiters.
pub(crate) fn read<'a>(lines: &[&'a str]) -> Option<(Vec<Entry<'a>>, usize)> {
    let start = lines.iter().position(|line| !line.trim().is_empty())?;
    let (opening, rest) = lines.get(start..)?.split_first()?;
    if opening.trim_end() != "---" {
        return None;
    }
    let length = rest.iter().position(|line| line.trim_end() == "---")?;
    let body = rest.get(..length)?;
    key_and_value(body.iter().find(|line| !line.trim().is_empty() && !line.starts_with('#'))?)?;
    Some((entries(body, 0, u32::try_from(start).ok()? + 2), start + length + 2))
}

fn entries<'a>(lines: &[&'a str], margin: usize, first_line: u32) -> Vec<Entry<'a>> {
    let mut found: Vec<Entry> = Vec::new();
    for (line, &text) in (first_line..).zip(lines) {
        match (key_and_value(text.trim_start()).filter(|_| indent(text) <= margin), found.last_mut()) {
            (Some((key, inline)), _) => found.push(Entry { key, line, inline, beneath: Vec::new() }),
            (None, Some(last)) => last.beneath.push(text),
            (None, None) => {}
        }
    }
    found
}

impl<'a> Entry<'a> {
    pub(crate) fn is(&self, key: &str) -> bool {
        self.key.eq_ignore_ascii_case(key)
    }

    /// The entry as it was written.
    pub(crate) fn source(&self) -> String {
        let first = format!("{}: {}", self.key, self.inline);
        [first.trim_end()].iter().chain(&self.beneath).copied().collect::<Vec<_>>().join("\n")
    }

    pub(crate) fn text(&self) -> String {
        let beneath = self.beneath.iter().map(|line| line.trim());
        if matches!(self.inline, "|" | "|-" | "|+") {
            return beneath.collect::<Vec<_>>().join("\n").trim().to_owned();
        }
        let first = if matches!(self.inline, ">" | ">-" | ">+") { "" } else { self.inline };
        unquoted(&[first].into_iter().chain(beneath).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" "))
    }

    /// The items of a list, each with the key of this entry.
    pub(crate) fn items(&self) -> Vec<Self> {
        let item = |line, inline| Self { key: self.key, line, inline, beneath: Vec::new() };
        if let Some(inside) = self.inline.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            return list_items(inside).into_iter().map(|text| item(self.line, text)).collect();
        }
        let mut items: Vec<Self> = Vec::new();
        let mut margin = usize::MAX;
        for (line, &text) in (self.line + 1..).zip(&self.beneath) {
            let opening = text.trim_start().strip_prefix('-').filter(|rest| rest.is_empty() || rest.starts_with(' '));
            match (opening.filter(|_| indent(text) <= margin), items.last_mut()) {
                (Some(rest), _) => {
                    margin = indent(text);
                    items.push(item(line, rest.trim()));
                }
                (None, Some(last)) => last.beneath.push(text),
                (None, None) => {}
            }
        }
        items
    }

    /// The keys of a list item. An item that is plain text has none.
    pub(crate) fn fields(&self) -> Vec<Self> {
        if !self.inline.is_empty() && key_and_value(self.inline).is_none() {
            return Vec::new();
        }
        let written = self.beneath.iter().filter(|line| !line.trim().is_empty());
        let margin = written.map(|line| indent(line)).min().unwrap_or_default();
        let lines: Vec<_> = [self.inline].into_iter().chain(self.beneath.iter().copied()).collect();
        entries(&lines, margin, self.line)
    }
}

/// The items between a list's brackets. A comma inside a quoted item belongs to that item.
fn list_items(inside: &str) -> Vec<&str> {
    let mut items = Vec::new();
    let mut rest = inside.trim();
    while !rest.is_empty() {
        let quoted = quoted_length(rest);
        let end = rest.match_indices(',').map(|(at, _)| at).find(|at| *at >= quoted).unwrap_or(rest.len());
        let (item, after) = rest.split_at(end);
        if !item.trim().is_empty() {
            items.push(item.trim());
        }
        rest = after.strip_prefix(',').unwrap_or(after).trim_start();
    }
    items
}

/// How many bytes the quoted text at the start takes, or 0 if there is none.
fn quoted_length(text: &str) -> usize {
    let mut characters = text.char_indices().peekable();
    let Some((_, quote @ ('"' | '\''))) = characters.next() else { return 0 };
    while let Some((at, character)) = characters.next() {
        let is_escape = match quote {
            '"' => character == '\\',
            _ => character == quote && characters.peek().is_some_and(|(_, next)| *next == quote),
        };
        if is_escape {
            characters.next();
        } else if character == quote {
            return at + 1;
        }
    }
    0
}

fn unquoted(text: &str) -> String {
    let inside = |quote| text.strip_prefix(quote).and_then(|rest: &str| rest.strip_suffix(quote));
    match (inside('"'), inside('\'')) {
        (Some(inside), _) => serde_json::from_str(text).unwrap_or_else(|_| inside.to_owned()),
        (_, Some(inside)) => inside.replace("''", "'"),
        _ => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::list_items;

    #[test]
    fn a_comma_inside_quotes_stays_in_its_item() {
        assert_eq!(
            list_items(r#" "a, b", c,, 'it''s, so', "x\", y", don't, z, "#),
            [r#""a, b""#, "c", "'it''s, so'", r#""x\", y""#, "don't", "z"]
        );
    }
}
