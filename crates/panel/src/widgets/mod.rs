//! Small components that know nothing of the panel's state.
//!
//! They put text from a person, a model or a site inside `<bdi>`, so that it cannot reorder the words around it.

mod badges;
mod buttons;
mod fields;
mod keyed;
mod lists;
mod pager;
mod text;

pub(crate) use self::badges::{Badge, PhaseBadge, RowStatusBadge, Tone};
pub(crate) use self::buttons::{Button, Confirm, ConsentButton, IconButton, RowButton};
pub(crate) use self::fields::{
    Checkbox, FilePicker, InputKind, Radio, Select, Suggestions, TextArea, TextField, dropped_files, is_plain_enter,
};
pub(crate) use self::keyed::Keyed;
pub(crate) use self::lists::{Definitions, FoldedList, ListSection, TextList, split_after};
pub(crate) use self::pager::Pager;
pub(crate) use self::text::{Fieldset, Fold, Heading, LazyFold, Paragraph, ProgressBar, Section, Sheet, Span};
