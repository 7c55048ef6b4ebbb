//! What a person is shown. It is all computed here, so that every host shows the same, and only draws it.
//!
//! Every string in these types has its hidden characters made visible. It is still untrusted text.

mod agenda;
mod answers;
mod card;
mod commands;
mod diff;
mod history;
mod lints;
mod memory;
mod news;
mod phrases;
mod provenance;
mod report;
mod schedule;
mod table;
mod timing;
mod view;
mod warnings;
mod words;

pub use self::agenda::{Agenda, StepProgress};
pub use self::card::{Card, GrantLine, Note, NoteKind, StepCard, StepState};
pub use self::diff::{Change, ChangeKind, diff};
pub use self::history::{JournalLine, describe_journal};
pub use self::memory::LedgerView;
pub use self::news::{EndedRow, LedgerCount, News, Watcher};
pub(crate) use self::phrases::Phrase;
pub use self::phrases::{PhraseValue, Phrasebook, PluralForms, Template, Templates, Translator};
pub(crate) use self::provenance::{UsersWords, named_sites};
pub use self::report::{Report, ReportLine};
pub use self::schedule::ScheduleView;
pub use self::table::{Cell, Table, TableRow};
pub use self::view::{Activity, RevisionLine, TokenUse, View, Waiting, WaitingKind};
pub(crate) use self::words::{Words, quote, quoted};
