//! A missing key or variable would be shown in English, or not at all, with no error.
#![allow(clippy::panic, clippy::unwrap_used)]

use std::collections::{BTreeMap, BTreeSet};

use countersign_core::review::{PhraseValue, Phrasebook, Translator};
use countersign_translations::{LANGUAGES, Translations, templates};
use fluent_syntax::ast::{Entry, Expression, InlineExpression, Message, Pattern, PatternElement, VariantKey};

fn messages(source: &str) -> Vec<Message<&str>> {
    let entries = fluent_syntax::parser::parse(source).unwrap().body.into_iter();
    entries.filter_map(|entry| if let Entry::Message(message) = entry { Some(message) } else { None }).collect()
}

fn expressions<'a>(pattern: &'a Pattern<&'a str>) -> impl Iterator<Item = &'a Expression<&'a str>> {
    pattern.elements.iter().filter_map(|element| match element {
        PatternElement::Placeable { expression } => Some(expression),
        PatternElement::TextElement { .. } => None,
    })
}

fn variable(expression: &InlineExpression<&str>) -> String {
    match expression {
        InlineExpression::VariableReference { id } => id.name.to_owned(),
        InlineExpression::FunctionReference { arguments, .. } => variable(arguments.positional.first().unwrap()),
        other => panic!("expected a variable, found {other:?}"),
    }
}

/// A form may say its count in a word, but it must show every other value.
fn variables(pattern: &Pattern<&str>) -> BTreeSet<String> {
    let of_expression = |expression: &Expression<&str>| match expression {
        Expression::Inline(inline) => BTreeSet::from([variable(inline)]),
        Expression::Select { selector, variants } => {
            let count = BTreeSet::from([variable(selector)]);
            let mut forms: BTreeSet<_> = variants.iter().map(|form| &variables(&form.value) | &count).collect();
            assert_eq!(forms.len(), 1, "the forms show different values: {variants:?}");
            forms.pop_first().unwrap()
        }
    };
    expressions(pattern).flat_map(of_expression).collect()
}

fn variables_by_key(source: &str) -> BTreeMap<String, BTreeSet<String>> {
    let mut found = BTreeMap::new();
    for Message { id, value, .. } in messages(source) {
        assert!(found.insert(id.name.to_owned(), variables(&value.unwrap())).is_none(), "{} is there twice", id.name);
    }
    found
}

fn without_marks(text: &str) -> String {
    text.replace(['\u{2068}', '\u{2069}', '\u{200f}'], "")
}

fn phrase(language: &str, key: &str, values: &[&dyn PhraseValue]) -> String {
    without_marks(&Translations::new(&[language]).translate(key, values).unwrap())
}

#[test]
fn every_language_has_every_key_with_the_same_variables() {
    let mut expected = variables_by_key(include_str!("../locales/en.ftl"));
    for (key, english) in Phrasebook::english() {
        let slots = (0..10).filter(|position| english.contains(&format!("{{{position}}}")));
        expected.insert((*key).to_owned(), slots.map(|position| format!("arg{position}")).collect());
    }
    for (code, source) in LANGUAGES.iter().filter(|(code, _)| *code != "en") {
        let found = variables_by_key(source);
        let keys: BTreeSet<_> = expected.keys().chain(found.keys()).collect();
        let differing: Vec<_> = keys.into_iter().filter(|key| expected.get(*key) != found.get(*key)).collect();
        assert!(differing.is_empty(), "in {code}.ftl these are missing, extra or have other variables: {differing:?}");
        assert!(source.contains("translated from English by a model"), "{code}");
        assert_eq!(Translations::new(&[code]).text("language", &[]), *code);
    }
}

#[test]
fn every_arabic_selector_has_all_six_forms() {
    for Message { id, value, .. } in messages(include_str!("../locales/ar.ftl")) {
        for expression in expressions(&value.unwrap()) {
            let Expression::Select { selector, variants } = expression else { continue };
            let forms = variants.iter().map(|form| match form.key {
                VariantKey::Identifier { name } | VariantKey::NumberLiteral { value: name } => name,
            });
            assert_eq!(forms.collect::<Vec<_>>(), ["zero", "one", "two", "few", "many", "other"], "{}", id.name);
            let uses_plural = matches!(selector, InlineExpression::FunctionReference { id, .. } if id.name == "PLURAL");
            assert!(uses_plural, "{} must select with PLURAL()", id.name);
        }
    }
}

#[test]
fn counts_choose_their_plural_form() {
    for (language, count, expected) in [
        ("ar", 0_u32, "0 يوم"),
        ("ar", 1, "يوم واحد"),
        ("ar", 2, "يومين"),
        ("ar", 3, "3 أيام"),
        ("ar", 10, "10 أيام"),
        ("ar", 11, "11 يومًا"),
        ("ar", 99, "99 يومًا"),
        ("ar", 100, "100 يوم"),
        ("ar", 102, "102 يوم"),
        ("ar", 103, "103 أيام"),
        ("ar", 365, "365 يومًا"),
        ("de", 1, "1 Tag"),
        ("de", 101, "101 Tage"),
        ("es", 1, "1 día"),
        ("es", 0, "0 días"),
        ("ja", 1, "1 日"),
    ] {
        assert_eq!(phrase(language, "card_Days", &[&count]), expected);
    }
    assert_eq!(phrase("es", "card_Times", &[&"pagar", &1_u32]), "pagar, hasta 1 vez");
    assert_eq!(without_marks(&Translations::new(&["ar"]).text("more_lines", &[&2])), "وعنصران آخران");
    assert_eq!(Translations::new(&["es"]).text("table_done", &[&0, &1]), "0 de 1 hecho");
}

#[test]
fn values_are_shown_as_they_are_written() {
    let english = Translations::new(&["en"]);
    for value in ["007", "+1", "1.50", "1e3", "12345678901234567890", "4294967295", "{ $arg0 }", "{0}", "$1", "<b>"] {
        assert_eq!(english.text("remove_named", &[&value]), format!("Remove {value}"));
    }
}

#[test]
fn only_right_to_left_text_isolates_its_values() {
    for (code, _) in LANGUAGES {
        let text = Translations::new(&[code]).text("remove_named", &[&"a.txt"]);
        assert_eq!(text.contains("\u{2068}a.txt\u{2069}"), *code == "ar", "{text:?}");
    }
    let of_values_alone = Translations::new(&["ar"]).translate("card_Acting", &[&"a", &"b"]);
    assert_eq!(of_values_alone.unwrap(), "\u{200f}\u{2068}a\u{2069} \u{2068}b\u{2069}");
}

#[test]
fn the_first_available_language_is_chosen() {
    assert_eq!(Translations::new(&["fr-CA", "de-AT", "es"]).text("language", &[]), "de");
    assert_eq!(Translations::new(&["fr"]).text("language", &[]), "en");
}

#[test]
fn templates_say_what_fluent_says() {
    for (code, _) in LANGUAGES {
        let (fluent, templates) = (Translations::new(&[code]), templates(&[code]));
        for (key, _) in Phrasebook::english() {
            for count in [0_u32, 1, 2, 3, 11, 100, 101, 103, 199, 200, 202, 1011] {
                let orders: [[&dyn PhraseValue; 4]; 2] =
                    [[&count, &7_u32, &"{0}", &"d"], [&"{1}", &count, &1_u32, &"d"]];
                for values in orders {
                    assert_eq!(templates.translate(key, &values), fluent.translate(key, &values), "{code} {key}");
                }
            }
        }
    }
}
