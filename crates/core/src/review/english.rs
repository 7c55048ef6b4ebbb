//! What the lints look for in English text.

/// A "done when" made only of these words names nothing that can be seen.
const VAGUE_WORDS: &str = "a all and are as be been being complete completed correct correctly done everything expected fine \
    finished good has have implemented is it look looks ok okay properly ready step success successful successfully task \
    tbd the this todo well when work working works";
const LATER: [&str; 14] = [
    "tomorrow",
    "tonight",
    "hourly",
    "daily",
    "nightly",
    "weekly",
    "monthly",
    "every hour",
    "every day",
    "every morning",
    "every evening",
    "every weekday",
    "next week",
    "each day",
];
const UNITS: &str = "minute minutes hour hours day days week weeks month months monday tuesday wednesday thursday friday saturday sunday";

fn lower_words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '\'' && c != '’').filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

pub(super) fn is_vague(done_when: &str) -> bool {
    !done_when.is_empty() && lower_words(done_when).iter().all(|word| is_among(word, VAGUE_WORDS))
}

/// As "each issue" does, and "every Monday" does not.
pub(super) fn speaks_of_each_item(text: &str) -> bool {
    let words = lower_words(text);
    words
        .windows(2)
        .any(|pair| matches!(pair, [first, next] if is_among(first, "each every") && !is_among(next, UNITS)))
}

/// The words in an English request that put the work later, such as "every Monday" or "in 20 minutes".
pub(super) fn time_in(request: &str) -> Option<String> {
    let words = lower_words(request);
    let phrases = (1..=3).flat_map(|length| words.windows(length));
    let later = |phrase: &&[String]| match phrase {
        [first, unit] if matches!(first.as_str(), "every" | "next") && is_among(unit, UNITS) => true,
        [first, number, unit] => {
            matches!(first.as_str(), "in" | "every") && number.parse::<u32>().is_ok() && is_among(unit, UNITS)
        }
        _ => LATER.contains(&phrase.join(" ").as_str()),
    };
    phrases.into_iter().find(later).map(|phrase| phrase.join(" "))
}
