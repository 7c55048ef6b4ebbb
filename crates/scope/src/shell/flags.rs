//! Reads a command's arguments against the list of its known flags.
//!
//! A list is one or more strings of entries with spaces between them. The entry `-abc` names short switches. Any other
//! is a flag's name without dashes, and then a mark:
//!
//! | Mark | The flag |
//! |---|---|
//! | none | takes no value |
//! | `^` | takes no value, and changes what the operands mean (`git branch --list`) |
//! | `?` | takes a value only when it is attached |
//! | `=` | takes a value, which must be harmless as a path when it stands apart |
//! | `'` | takes any text, such as a delimiter |
//! | `:` | takes the pattern or script that would otherwise be the first operand |
//! | `<` | takes a file to read |
//! | `;` | takes a file of patterns, in place of the first operand |
//! | `*` | takes a pattern that selects files |
//! | `@` | takes a git revision or path |
//! | `%`, `$` | takes a name and then text, or a name and then a file |
//! | `>`, `&`, `+` | is refused: it writes, runs a program, or reads what cannot be checked |
//!
//! The refused marks only improve the message: a flag that is not listed is refused too.

use super::listed;
use super::parse::Word;
use super::place::{WorkingFolder, selector};
use crate::objection::{Checked, Objection, refuse};

pub(super) type Flags = &'static [&'static str];

/// The arguments, once every flag has been accepted.
#[derive(Default)]
pub(super) struct Arguments<'w> {
    pub(super) operands: Vec<&'w Word<'w>>,
    /// The values of `:` flags.
    pub(super) patterns: Vec<&'w str>,
    /// The name of each flag, without dashes, and its attached value or the empty text.
    pub(super) flags: Vec<(&'w str, &'w str)>,
    /// A `^`, `:` or `;` flag was given.
    pub(super) switched: bool,
    /// BSD programs take such a flag for one more operand.
    pub(super) flag_after_operand: bool,
}

impl Arguments<'_> {
    /// Whether any of the flags in `names`, which has spaces between them, was given.
    pub(super) fn has(&self, names: &str) -> bool {
        self.flags.iter().any(|(name, _)| listed(names, name))
    }
}

/// The mark of the flag `name`, or a space when it has none.
pub(super) fn mark(flags: Flags, name: &str, short: bool) -> Option<u8> {
    if name.is_empty() || short != (name.len() == 1) {
        return None;
    }
    let name = name.as_bytes();
    flags.iter().flat_map(|list| list.as_bytes().split(|byte| *byte == b' ')).find_map(|entry| match entry {
        [b'-', switches @ ..] => matches!(name, [letter] if switches.contains(letter)).then_some(b' '),
        _ if entry.first() != name.first() => None,
        _ if entry.last().is_some_and(u8::is_ascii_alphanumeric) => (entry == name).then_some(b' '),
        [listed @ .., mark] => (listed == name).then_some(*mark),
        [] => None,
    })
}

/// Why a flag with this mark is not a read, if it is not.
pub(super) fn refusal(mark: Option<u8>) -> Option<&'static str> {
    match mark {
        None => Some("is not a flag known to only read"),
        Some(b'>') => Some("writes a file"),
        Some(b'&') => Some("runs another program"),
        Some(b'+') => Some("reads files that cannot be checked"),
        Some(_) => None,
    }
}

pub(super) fn read<'w>(
    place: WorkingFolder<'_>,
    program: &str,
    flags: Flags,
    words: &'w [Word<'w>],
) -> Checked<Arguments<'w>> {
    let mut reader = Reader { place, program, flags, words: words.iter(), found: Arguments::default() };
    while let Some(word) = reader.words.next() {
        if !word.text.starts_with('-') || word.text == "-" {
            if could_expand_to_flag(word) && can_write_or_run(program, flags) {
                return refuse_glob(&word.text);
            }
            reader.found.operands.push(word);
            continue;
        }
        // The empty word in `sed -i '' -e …` is the value of `-i` to BSD sed.
        let values = usize::from(reader.follows_empty_suffix());
        reader.found.flag_after_operand |= reader.found.operands.len() > values;
        match word.text.strip_prefix("--") {
            Some("") => reader.found.operands.extend(reader.words.by_ref()),
            Some(long) => reader.long(long, word.expands)?,
            None if word.expands => return reader.refuse("", &word.text, "has an unquoted glob"),
            None => reader.shorts(&word.text)?,
        }
    }
    Ok(reader.found)
}

/// Whether the word is a glob that could match a file with a name such as `-i.md`.
pub(super) fn could_expand_to_flag(word: &Word<'_>) -> bool {
    word.expands && word.text.starts_with(['*', '?', '['])
}

pub(super) fn refuse_glob<T>(glob: &str) -> Checked<T> {
    refuse(glob, "could match a file that is named like a flag; put `./` before it, or quote it if it is a pattern")
}

/// A list shows this by its marks. But most of git's lists leave out the forms that change something, and the list for
/// a granted `sed` accepts `-i`.
fn can_write_or_run(program: &str, flags: Flags) -> bool {
    program == "sed"
        || flags.iter().any(|list| list.contains(['>', '&']))
        || program.starts_with("git ") && program != "git ls-files"
}

struct Reader<'p, 'w> {
    place: WorkingFolder<'p>,
    program: &'p str,
    flags: Flags,
    words: std::slice::Iter<'w, Word<'w>>,
    found: Arguments<'w>,
}

impl<'w> Reader<'_, 'w> {
    fn refuse<T>(&self, dashes: &str, name: &str, predicate: &str) -> Checked<T> {
        Err(Objection::about(&[self.program, &[dashes, name].concat()], predicate))
    }

    fn long(&mut self, flag: &'w str, expands: bool) -> Checked {
        let (name, attached) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
        let mark = mark(self.flags, name, false);
        if expands && matches!(mark, Some(b':' | b';' | b'<' | b'@')) {
            return self.refuse("--", flag, "has an unquoted glob");
        }
        self.flag("--", name, mark, attached)
    }

    fn shorts(&mut self, cluster: &'w str) -> Checked {
        for (at, letter) in cluster.char_indices().skip(1) {
            let name = cluster.get(at..at + letter.len_utf8()).unwrap_or_default();
            let mark = mark(self.flags, name, true);
            if !matches!(mark, Some(b' ' | b'^')) {
                return self.flag("-", name, mark, cluster.get(at + 1..).filter(|rest| !rest.is_empty()));
            }
            self.flag("-", name, mark, None)?;
        }
        Ok(())
    }

    fn flag(&mut self, dashes: &str, name: &'w str, mark: Option<u8>, attached: Option<&'w str>) -> Checked {
        if let Some(predicate) = refusal(mark) {
            return self.refuse(dashes, name, predicate);
        }
        self.found.flags.push((name, attached.unwrap_or_default()));
        self.found.switched |= matches!(mark, Some(b'^' | b':' | b';'));
        if matches!(mark, Some(b' ' | b'^' | b'?')) {
            return Ok(());
        }
        let value = match attached {
            Some(value) => value,
            None => self.next_value(dashes, name, mark == Some(b':'))?,
        };
        // ripgrep reads `-f=x` as `-f x`.
        let bare = value.trim_start_matches('=');
        match mark {
            Some(b':') => self.found.patterns.push(value),
            Some(b'=') if attached.is_none() => self.place.possible_path(value)?,
            Some(b'\'') if attached.is_none() && self.found.flag_after_operand && self.stops_at_operand() => {
                self.place.possible_path(value)?;
            }
            Some(b'<' | b';') => self.place.path(bare)?,
            Some(b'*') if !(self.program == "rg" && bare.starts_with('!')) => selector(bare)?,
            Some(b'@') => self.place.git_name(value)?,
            Some(b'%') => drop(self.next_value(dashes, name, true)?),
            Some(b'$') => self.place.path(self.next_value(dashes, name, false)?)?,
            _ => {}
        }
        Ok(())
    }

    fn follows_empty_suffix(&self) -> bool {
        self.program == "sed"
            && self.found.operands.first().is_some_and(|first| first.text.is_empty())
            && self.found.has("i")
    }

    fn stops_at_operand(&self) -> bool {
        !matches!(self.program, "rg" | "grep") && !self.program.starts_with("git ")
    }

    /// A value that looks like a flag is refused, because programs disagree on which of the two it is.
    fn next_value(&mut self, dashes: &str, name: &str, any_text: bool) -> Checked<&'w str> {
        match self.words.next() {
            None => self.refuse(dashes, name, "needs a value"),
            Some(word) if word.expands => self.refuse(dashes, name, "needs its value in quotes"),
            Some(word) if !any_text && looks_like_flag(&word.text) => {
                self.refuse(dashes, name, "needs a value that starts with `-` attached to it")
            }
            Some(word) => Ok(&word.text),
        }
    }
}

pub(super) fn looks_like_flag(text: &str) -> bool {
    text.strip_prefix('-').is_some_and(|rest| !rest.bytes().all(|byte| byte.is_ascii_digit()))
}
