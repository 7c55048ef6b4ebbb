//! What a control's name says that it does. The page script reads the same lists.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use icu_normalizer::DecomposingNormalizer;
use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};
use serde::Deserialize;

use crate::json;
use crate::text::{hides, squeeze};

type ByLanguage = BTreeMap<String, Vec<String>>;

#[derive(Default, Deserialize)]
struct Lists {
    consequential: Vocabulary,
    deleting: Vocabulary,
    agreeing: Vocabulary,
    opening: Vocabulary,
    searching: Vocabulary,
    declining: ByLanguage,
}

/// Words as they are found in a folded name that has a space at each end.
#[derive(Default, Deserialize)]
#[serde(from = "Written")]
struct Vocabulary(Vec<String>);

#[derive(Deserialize)]
struct Written {
    whole: ByLanguage,
    /// For languages that are written without spaces.
    anywhere: ByLanguage,
}

impl From<Written> for Vocabulary {
    fn from(Written { whole, anywhere }: Written) -> Self {
        let whole = whole.values().flatten().map(|word| format!(" {} ", fold(word)));
        Self(whole.chain(anywhere.values().flatten().map(|word| fold(word))).collect())
    }
}

impl Vocabulary {
    fn is_in(&self, text: &str) -> bool {
        let text = format!(" {} ", fold(text));
        self.0.iter().any(|word| text.contains(word))
    }
}

/// The file is part of the build, and a test reads it.
static LISTS: LazyLock<Lists> = LazyLock::new(|| {
    json::parse(include_str!("words.json")).ok().and_then(|lists| json::decode(lists).ok()).unwrap_or_default()
});

/// Letter case, accents, vowel marks and invisible characters must not hide a word.
fn fold(text: &str) -> String {
    const ARABIC_STRETCH: char = '\u{640}';
    let is_mark = |c: char| GeneralCategoryGroup::Mark.contains(CodePointMapData::<GeneralCategory>::new().get(c));
    let is_dropped = |c: char| is_mark(c) || c == ARABIC_STRETCH || (hides(c) && !c.is_whitespace());
    let letters = DecomposingNormalizer::new_nfkd()
        .normalize_iter(text.chars())
        .filter(|c| !is_dropped(*c))
        .flat_map(char::to_lowercase);
    squeeze(&letters.map(|c| if c.is_alphanumeric() { c } else { ' ' }).collect::<String>())
}

/// Whether it speaks of sending, paying, deleting or their kin.
pub(super) fn sounds_consequential(text: &str) -> bool {
    LISTS.consequential.is_in(text)
}

pub(super) fn sounds_deleting(text: &str) -> bool {
    LISTS.deleting.is_in(text)
}

/// Whether it is a mild way to say yes, as "OK" and "Save" are.
pub(super) fn sounds_agreeing(text: &str) -> bool {
    LISTS.agreeing.is_in(text)
}

/// Whether its first word speaks of showing something, as in "Edit title". "Mark as new" does not.
pub(super) fn sounds_opening(text: &str) -> bool {
    // "Open" alone may reopen an issue, but not in "Open the account menu".
    let opens_a_menu = fold(text).starts_with("open ") && fold(text).ends_with(" menu");
    opens_a_menu || text.split_whitespace().next().is_some_and(|word| LISTS.opening.is_in(word))
}

pub(super) fn sounds_searching(text: &str) -> bool {
    LISTS.searching.is_in(text)
}

/// Whether the whole name backs out: "Cancel", but not "Save and close".
pub(super) fn sounds_declining(name: &str) -> bool {
    let name = fold(name);
    LISTS.declining.values().flatten().any(|word| fold(word) == name)
}

/// Whether the whole name only says yes to a question: "Yes, I'm sure", "OK" or "Confirm".
pub(super) fn only_confirms(name: &str) -> bool {
    const CONFIRMING: [&str; 14] = [
        "ok",
        "okay",
        "yes",
        "confirm",
        "continue",
        "proceed",
        "si",
        "confirmar",
        "oui",
        "confirmer",
        "ja",
        "bestatigen",
        "はい",
        "نعم",
    ];
    let name = fold(name);
    let name = name.strip_suffix(" i m sure").or(name.strip_suffix(" i am sure")).unwrap_or(&name);
    CONFIRMING.contains(&name)
}
