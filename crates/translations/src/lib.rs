//! The text of the panel and the worker, from one Fluent file for each language in `locales/`.
//!
//! The component must not depend on this crate. When it writes a translated card, it is given [`templates`].

mod templates;

use std::cell::OnceCell;
use std::fmt::Display;
use std::rc::Rc;

use countersign_core::review::{PhraseValue, Translator};
use fluent_bundle::{FluentArgs, FluentBundle, FluentResource, FluentValue};

pub use self::templates::templates;

/// Each language's code, and its Fluent file.
pub const LANGUAGES: &[(&str, &str)] = &[
    ENGLISH,
    ("ar", include_str!("../locales/ar.ftl")),
    ("de", include_str!("../locales/de.ftl")),
    ("es", include_str!("../locales/es.ftl")),
    ("ja", include_str!("../locales/ja.ftl")),
];
const ENGLISH: (&str, &str) = ("en", include_str!("../locales/en.ftl"));

/// A message's variables are this and a position: `$arg0`, `$arg1` and so on.
const VARIABLE_PREFIX: &str = "arg";
const FIRST_STRONG_ISOLATE: char = '\u{2068}';
const RIGHT_TO_LEFT_MARK: char = '\u{200f}';

type Bundle = FluentBundle<FluentResource>;

/// The messages of one language. What it lacks is said in English.
#[derive(Clone)]
pub struct Translations {
    chosen: Rc<Bundle>,
    english: Rc<OnceCell<Bundle>>,
}

impl Translations {
    /// In the first of these languages that there is a file for, or else in English. They are tags such as `de-AT`.
    pub fn new(preferred: &[impl AsRef<str>]) -> Self {
        Self { chosen: Rc::new(bundle(choose(preferred))), english: Rc::default() }
    }

    /// A value that is written as a plain whole number can select a plural form. Every value is shown as it is written.
    /// An unknown key is shown as itself.
    pub fn text(&self, key: &str, values: &[&dyn Display]) -> String {
        let arguments = arguments(values.iter().map(|value| number_or_text(value.to_string())));
        format(&self.chosen, key, &arguments)
            .or_else(|| format(self.english.get_or_init(|| bundle(ENGLISH)), key, &arguments))
            .unwrap_or_else(|| key.to_owned())
    }
}

impl Translator for Translations {
    fn translate(&self, key: &str, values: &[&dyn PhraseValue]) -> Option<String> {
        let values = values.iter().map(|value| match value.count().and_then(|count| u32::try_from(count).ok()) {
            Some(count) => count.into(),
            None => value.to_string().into(),
        });
        format(&self.chosen, key, &arguments(values))
    }
}

fn choose(preferred: &[impl AsRef<str>]) -> (&'static str, &'static str) {
    let available = |tag: &str| LANGUAGES.iter().find(|(code, _)| tag.split('-').next() == Some(code)).copied();
    preferred.iter().find_map(|tag| available(tag.as_ref())).unwrap_or(ENGLISH)
}

/// The tests check that every file parses, so errors are not reported here.
fn bundle((code, source): (&str, &str)) -> Bundle {
    let mut bundle = Bundle::new(code.parse().into_iter().collect());
    bundle.add_resource_overriding(FluentResource::try_new(source.to_owned()).unwrap_or_else(|(partial, _)| partial));
    drop(bundle.add_function("PLURAL", arabic_plural));
    // Without isolation, an address or an English name would reorder the right-to-left words around it.
    let is_right_to_left = format(&bundle, "direction", &FluentArgs::new()).as_deref() == Some("rtl");
    bundle.set_use_isolating(is_right_to_left);
    bundle
}

/// Arabic counts 103 as it does 3, and 111 as 11. Fluent's own rules, from `intl_pluralrules` 7, leave that out.
fn arabic_plural<'a>(positional: &[FluentValue<'a>], _named: &FluentArgs) -> FluentValue<'a> {
    match positional.first() {
        Some(FluentValue::Number(count)) if count.value % 100.0 >= 3.0 => (count.value % 100.0).into(),
        Some(other) => other.clone(),
        None => FluentValue::Error,
    }
}

/// Fluent would show `007` as `7` and round a long number, so those stay text.
fn number_or_text(text: String) -> FluentValue<'static> {
    match text.parse::<u32>() {
        Ok(number) if number.to_string() == text => number.into(),
        _ => text.into(),
    }
}

fn arguments(values: impl Iterator<Item = FluentValue<'static>>) -> FluentArgs<'static> {
    values.enumerate().map(|(position, value)| (format!("{VARIABLE_PREFIX}{position}"), value)).collect()
}

fn format(bundle: &Bundle, key: &str, arguments: &FluentArgs) -> Option<String> {
    let pattern = bundle.get_message(key)?.value()?;
    let text = bundle.format_pattern(pattern, Some(arguments), &mut Vec::new());
    // A phrase is often a value of another. One that is made of isolated values alone would there run left to right.
    Some(if text.starts_with(FIRST_STRONG_ISOLATE) { format!("{RIGHT_TO_LEFT_MARK}{text}") } else { text.into_owned() })
}
