//! What a person is shown. It is all computed here, so that every host shows the same, and only draws it.
//!
//! Every string in these types has its hidden characters made visible. It is still untrusted text.

mod agenda;
mod answers;
mod card;
mod dead_limits;
mod diff;
mod english;
mod history;
mod layout;
mod lints;
mod memory;
mod news;
mod report;
mod schedule;
mod table;
mod timing;
mod view;
mod warnings;

pub use self::agenda::{Agenda, StepProgress};
pub use self::card::{Card, GrantLine, Note, NoteKind, StepCard, StepState};
pub use self::diff::{Change, ChangeKind, diff};
pub use self::history::{JournalLine, describe_journal};
pub use self::layout::{Layout, Line, LineKind, ViewPart};
pub use self::memory::LedgerView;
pub use self::news::{EndedRow, LedgerCount, News, Watcher};
pub use self::report::{Report, ReportLine};
pub use self::schedule::ScheduleView;
pub use self::table::{Cell, Table, TableRow};
pub use self::view::{Activity, RevisionLine, TokenUse, View, Waiting, WaitingKind};
pub use crate::wording::{PhraseValue, Phrasebook, PluralForms, Template, Templates, Translator};
