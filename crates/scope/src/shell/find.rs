//! `find`: starting folders, and then an expression.

use super::flags::{Flags, mark, refusal, refuse_glob};
use super::parse::Word;
use super::place::WorkingFolder;
use crate::objection::{Checked, Objection};
use crate::pattern::expands_to;

const PRIMARIES: Flags = &["-ao and or not true false print print0 ls prune quit empty readable writable executable \
    depth xdev mount daystart noleaf nouser nogroup follow name' iname' path' ipath' wholename' iwholename' regex' \
    iregex' regextype' lname' ilname' type' xtype' maxdepth' mindepth' size' perm' user' group' uid' gid' links' \
    inum' mtime' mmin' atime' amin' ctime' cmin' newermt' newerat' newerct' fstype' printf' newer< anewer< cnewer< \
    samefile< delete> fprint> fprint0> fprintf> fls> exec& execdir& ok& okdir& files0-from+"];

pub(super) fn check(place: WorkingFolder<'_>, words: &[Word<'_>]) -> Checked {
    if matches!(words, [only] if only.text == "--help" || only.text == "--version") {
        return Ok(());
    }
    let mut primaries = PRIMARIES.iter().flat_map(|list| list.split(' '));
    primaries.try_for_each(|entry| {
        let Some(name) = entry.strip_suffix(['>', '&', '+']) else { return Ok(()) };
        let glob = words.iter().find(|word| word.expands && expands_to(&word.text, &["-", name].concat()));
        glob.map_or(Ok(()), |glob| refuse_glob(&glob.text))
    })?;
    let mut words = words.iter().map(|word| &*word.text).peekable();
    while words.next_if(|word| matches!(*word, "-H" | "-L" | "-P" | "-E")).is_some() {}
    while let Some(start) = words.next_if(|word| !word.starts_with('-') && !matches!(*word, "(" | "!")) {
        place.path(start)?;
    }
    while let Some(word) = words.next() {
        if matches!(word, "(" | ")" | "!" | ",") {
            continue;
        }
        let mark = word.strip_prefix('-').and_then(|name| mark(PRIMARIES, name, name.len() == 1));
        if let Some(predicate) = refusal(mark) {
            return Err(Objection::about(&["find", word], if word == "-delete" { "deletes files" } else { predicate }));
        }
        if mark != Some(b' ') {
            let value = words.next().ok_or_else(|| Objection::about(&["find", word], "needs a value"))?;
            if mark == Some(b'<') {
                place.path(value)?;
            }
        }
    }
    Ok(())
}
