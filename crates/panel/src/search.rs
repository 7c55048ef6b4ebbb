//! How every search box matches.

/// Whether `text` has every word of `query`, in any order and any case.
pub(crate) fn has_all_words(text: &str, query: &str) -> bool {
    let text = text.to_lowercase();
    query.to_lowercase().split_whitespace().all(|word| text.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_must_be_there_in_any_order_or_case() {
        assert!(has_all_words("Émile Zola", "ZOLA émi"));
        assert!(!has_all_words("Émile Zola", "zola hugo"));
    }

    #[test]
    fn a_blank_query_matches_everything() {
        assert!(has_all_words("", "  "));
    }
}
