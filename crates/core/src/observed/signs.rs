//! The facts about a control from which [`crate::effect`] tells a look from a change.

use serde::{Deserialize, Serialize};

use super::is_false;

/// What the page shows about how a control works.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Signs {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub element: Option<ElementKind>,
    /// The control's visible text. For `navigate`, the name of a link on the present page to that address.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// Its markup says that it opens, folds or switches to something: a menu, dialog, tab or section.
    #[serde(default, skip_serializing_if = "is_false")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>"))]
    pub opens: bool,
    /// What its markup says that it sends: its form's action, or an attribute such as `data-method` or `hx-post`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<Request>,
    /// The form that the call submits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub form: Option<FormSigns>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<KeyKind>,
    /// The start of the text of the dialog that holds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dialog: Option<String>,
    /// The name of the control that opened that dialog.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opener: Option<String>,
    /// A field beside it is filled in.
    #[serde(default, skip_serializing_if = "is_false")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>"))]
    pub beside_filled: bool,
    /// The page has a POST form with a form token, or a token in a `meta` element.
    #[serde(default, skip_serializing_if = "is_false")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>"))]
    pub site_uses_tokens: bool,
}

/// `link` is a plain link to another address. One with a role, `#` or `javascript:` is a `button`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum ElementKind {
    Link,
    Button,
    TextField,
    SearchField,
    List,
    Tick,
    Other,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct FormSigns {
    /// It has a search or filter field.
    #[serde(default, skip_serializing_if = "is_false")]
    pub searches: bool,
    /// It has a password, card, mail address, file or text area.
    #[serde(default, skip_serializing_if = "is_false")]
    pub personal: bool,
    /// The names of its hidden fields.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hidden: Vec<String>,
}

/// `character` takes in Backspace and Delete. Space on a control that it presses is `enter`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum KeyKind {
    Enter,
    Shortcut,
    Character,
    Other,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Request {
    /// In capitals. A socket message has "SOCKET".
    pub method: String,
    pub url: String,
    /// The body, if it is text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
}
