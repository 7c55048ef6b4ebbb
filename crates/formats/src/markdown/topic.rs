//! What a line is about, so that two wordings of one piece of work can be matched.

use std::collections::BTreeSet;

use super::vocabulary::words;

const FILLER: &str = "a an the and or of for to in on with from it its is new add create make update write use fix \
    implement implementation step steps task tasks phase change changes plan work \
    detail details detailed sketch design note notes outline breakdown";

/// The words that tell this text from others, cut short so that "parser" matches "parsers".
pub(super) fn topic(text: &str) -> BTreeSet<String> {
    let said = words(text);
    let telling = said.split(' ').take(40).filter(|word| word.contains(char::is_alphabetic) && !is_in(FILLER, word));
    telling.map(|word| word.trim_end_matches('s').chars().take(5).collect()).collect()
}

pub(super) fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

pub(super) fn has_any(text: &str, list: &str) -> bool {
    words(text).split(' ').any(|word| is_in(list, word))
}
