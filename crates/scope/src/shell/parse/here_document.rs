//! Here-documents whose text the shell passes on unchanged.

use super::{Parser, ends_word};
use crate::objection::{Checked, Objection, refuse};

const MAX_OPEN_PARENTHESES: usize = 8;

/// A here-document whose text has not been read yet.
pub(super) struct Opened<'a> {
    delimiter: &'a str,
    quoted: bool,
    strips_tabs: bool,
}

impl<'a> Parser<'a> {
    /// What follows `<<`.
    pub(super) fn open_document(&mut self) -> Checked<Opened<'a>> {
        let strips_tabs = self.eat("-");
        while self.eat(" ") || self.eat("\t") {}
        let written = self.take_until(ends_word);
        let inside = |quote: char| written.strip_prefix(quote)?.strip_suffix(quote);
        let unquoted = inside('\'').or_else(|| inside('"')).or_else(|| written.strip_prefix('\\'));
        let delimiter = unquoted.unwrap_or(written);
        if delimiter.is_empty() || !delimiter.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            return Err(Objection::about(&["<<", written], "needs a plain word to end it, as in `<<'EOF'`"));
        }
        Ok(Opened { delimiter, quoted: unquoted.is_some(), strips_tabs })
    }

    /// Reads the text of every here-document that the line before opened.
    pub(super) fn read_documents(&mut self) -> Checked {
        for opened in std::mem::take(&mut self.opened) {
            let text = self.document(&opened)?;
            self.documents.push(text);
        }
        Ok(())
    }

    fn document(&mut self, opened: &Opened<'_>) -> Checked<String> {
        let mut text = String::new();
        while !self.rest.is_empty() {
            let line = self.take_until(|next| next == '\n');
            self.eat("\n");
            let line = if opened.strips_tabs { line.trim_start_matches('\t') } else { line };
            if line == opened.delimiter {
                return Ok(text);
            }
            if !opened.quoted && !self.lenient && line.contains(['$', '`', '\\']) {
                return refuse(line, "is expanded in a here-document; put the delimiter in quotes, as in `<<'EOF'`");
            }
            text.extend([line, "\n"]);
        }
        refuse(opened.delimiter, "never ends its here-document; put it on a line of its own")
    }

    /// The text of `$(cat <<'EOF' … EOF )` inside double quotes, if that comes next.
    pub(super) fn printed_document(&mut self) -> Checked<Option<String>> {
        let start = self.rest;
        if !(self.eat("$(cat <<") || self.eat("$(cat<<")) {
            return Ok(None);
        }
        let opened = self.open_document()?;
        self.take_until(|next| next != ' ');
        if !self.opened.is_empty() || !self.eat("\n") {
            return refuse(start, "substitutes a command");
        }
        let text = self.document(&opened)?;
        self.take_until(|next| !matches!(next, ' ' | '\t' | '\n'));
        if !self.eat(")") {
            return refuse(start, "substitutes a command");
        }
        // Here bash also ends the document at a line such as `EOF)`.
        let ends_early = text.lines().any(|line| line.starts_with(opened.delimiter));
        let could_close_late = text.contains(['\'', '"', '`', '(']) && self.rest.contains(')');
        if !self.lenient && (ends_early || could_close_late || could_close_early(&text)) {
            return refuse("$(cat <<", "holds text that shells read differently; use input, as in `-F - <<'EOF'`");
        }
        Ok(Some(text.trim_end_matches('\n').to_owned()))
    }
}

/// bash 3, which macOS ships, finds the end of `$(` by matching quotes and parentheses, even in a here-document. This
/// says whether it could stop at a `)` in `text` and then expand or run what follows.
fn could_close_early(text: &str) -> bool {
    let has_comment = text.contains('#');
    let is_pair = |inside: &str| {
        let mut quotes = inside.bytes().filter(|byte| b"'\"`".contains(byte));
        let first = quotes.clone().next();
        quotes.clone().count() % 2 == 0
            && quotes.all(|quote| Some(quote) == first)
            && !inside.contains('\\')
            && !(has_comment && inside.contains('\n'))
    };
    let mut open = Vec::new();
    for (at, byte) in text.bytes().enumerate() {
        if byte == b'(' && open.len() < MAX_OPEN_PARENTHESES && !text.get(..at).unwrap_or_default().ends_with('\\') {
            open.push(at);
        } else if byte == b')' && !open.pop().and_then(|from| text.get(from..at)).is_some_and(is_pair) {
            return text.get(at..).is_none_or(|after| after.contains(['"', '$', '`']));
        }
    }
    false
}
