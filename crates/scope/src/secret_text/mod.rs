//! The one detector of secrets in text. It goes by names and by well-known shapes, so it cannot find them all.

mod cards;
mod keys;
mod names;
mod settings;

use std::ops::Range;

pub use self::keys::in_urls;
pub use self::names::{could_be_secret_name, is_secret_name};

pub const MASK: &str = "[masked]";

/// What a text is, which decides what counts as a secret in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// Anything that is to be stored.
    Stored,
    /// The name of a row or a record, which is stored too. `Token: deploy` is an ordinary one.
    Name,
    /// What a command printed, for a model. Source code must stay as it is to be edited, so `token = other` is no
    /// secret here, while `API_TOKEN=abc123` is.
    Code,
    /// A page, for a model, which needs its links as they are. Only card numbers count.
    Page,
}

impl Reading {
    fn is_stored(self) -> bool {
        matches!(self, Self::Stored | Self::Name)
    }
}

pub fn mask(text: &str, reading: Reading) -> String {
    let places = match reading {
        Reading::Stored | Reading::Name => [cards::with_details(text), credentials(text, reading)].concat(),
        Reading::Code => credentials(text, reading),
        Reading::Page => {
            let is_in_a_path =
                |place: &Range<usize>| text.get(..place.start).is_some_and(|before| before.ends_with('/'));
            cards::with_details(text).into_iter().filter(|place| !is_in_a_path(place)).collect()
        }
    };
    replace(text, places)
}

/// Masks the name of an item, and keeps items apart: a card or a key keeps its first six and last four characters, as
/// it would on a receipt.
pub fn mask_name(name: &str) -> String {
    let shaped = cards::numbers(name).into_iter().chain(keys::api_keys(name));
    let middles = shaped.filter_map(|place| {
        let mut characters = name.get(place.clone())?.match_indices(|c: char| c.is_ascii_alphanumeric());
        Some(place.start + characters.nth(5)?.0 + 1..place.start + characters.nth_back(3)?.0)
    });
    mask(&replace(name, middles.collect()), Reading::Name)
}

fn credentials(text: &str, reading: Reading) -> Vec<Range<usize>> {
    [keys::private_keys(text), keys::api_keys(text), in_urls(text), settings::values(text, reading)].concat()
}

fn replace(text: &str, mut places: Vec<Range<usize>>) -> String {
    places.sort_unstable_by_key(|place| place.start);
    let (mut masked, mut done) = (String::with_capacity(text.len()), 0);
    for place in places {
        // A place that overlaps the one before it shares its mask.
        if let Some(between) = text.get(done..place.start) {
            masked += between;
            masked += MASK;
        }
        done = done.max(place.end);
    }
    masked + after(text, done)
}

fn after(text: &str, at: usize) -> &str {
    text.get(at..).unwrap_or_default()
}

/// How many bytes at the start of the text are characters that fit.
fn span(text: &str, fits: impl Fn(char) -> bool) -> usize {
    text.find(|c| !fits(c)).unwrap_or(text.len())
}

/// Each longest run of ASCII characters that fit.
fn runs(text: &str, fits: impl Fn(u8) -> bool) -> impl Iterator<Item = (Range<usize>, &str)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + after(text, at).bytes().position(&fits)?;
        at = start + after(text, start).bytes().take_while(|byte| fits(*byte)).count();
        Some((start..at, text.get(start..at)?))
    })
}
