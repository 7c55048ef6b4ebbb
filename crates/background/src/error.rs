//! Errors, which are put into words only once it is known who reads them: the person or the model.

use std::fmt::Display;

use countersign_translations::Translations;
use wasm_bindgen::JsValue;

use crate::bridge;

/// It gives the cause, and the fix.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Error {
    /// A message from crates/translations, and its values.
    Message { key: String, values: Vec<Error> },
    /// Text that has no translation, such as the core's or the browser's.
    Text(String),
}

impl Error {
    pub(crate) fn new(key: &str) -> Self {
        Self::Message { key: key.to_owned(), values: Vec::new() }
    }

    pub(crate) fn with(key: &str, values: &[&dyn Display]) -> Self {
        Self::Message { key: key.to_owned(), values: values.iter().map(|value| value.to_string().into()).collect() }
    }

    /// The message with this key, which has this error as its value.
    pub(crate) fn within(self, key: &str) -> Self {
        Self::Message { key: key.to_owned(), values: vec![self] }
    }

    pub(crate) fn for_person(&self) -> String {
        self.in_language(&bridge::translations())
    }

    /// In English, like the rest of a prompt and of the journal.
    pub(crate) fn for_model(&self) -> String {
        self.in_language(&Translations::new(&["en"]))
    }

    fn in_language(&self, translations: &Translations) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Message { key, values } => {
                let texts: Vec<_> = values.iter().map(|value| value.in_language(translations)).collect();
                translations.text(key, &texts.iter().map(|text| text as &dyn Display).collect::<Vec<_>>())
            }
        }
    }
}

impl From<String> for Error {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

/// What an exported function rejects with goes to the panel.
impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        error.for_person().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_and_its_cause_are_said_in_the_readers_language() {
        let error = Error::with("error_untrusted_journal", &[&"entry 3"]).within("error_choose_new");
        assert_eq!(error.for_model(), "This journal cannot be trusted, and was left alone: entry 3. Choose New.");
        assert_eq!(
            error.in_language(&Translations::new(&["es"])),
            "Este diario no es de fiar y se ha dejado intacto: entry 3. Elige «Nuevo»."
        );
    }

    #[test]
    fn text_is_never_taken_for_a_key() {
        assert_eq!(Error::from("error_no_plan".to_owned()).for_model(), "error_no_plan");
    }
}
