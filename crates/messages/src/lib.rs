//! What the extension's panel and background say to each other. Both ship in one build.

mod backup;
mod outline;
pub mod page;
mod schedule_form;
mod settings;

use countersign_core::observed;
use countersign_core::plan::RowEdit;
use countersign_core::review::{Card, Change, ScheduleView, View};
use countersign_core::{Control, Derived, Mode, Phase, Time};
use serde::{Deserialize, Serialize};

pub use self::backup::{ExportedAll, ImportedAll};
pub use self::outline::{LimitKind, Outline, OutlineGrant, OutlineLimit, OutlineStep};
pub use self::schedule_form::{Repeat, ScheduleForm, Unit, cannot_be_scheduled};
pub use self::settings::{Api, LocalServer, ModelSettings, Preset, Settings, SiteNote};

/// The most that the files attached to one request may hold.
pub const MAX_ATTACHMENT_BYTES: usize = 20 << 20;

/// The panel asks, and the background answers with the type named here, or with a message for the person.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request {
    /// The titles of the example plans: `Vec<String>`.
    Examples,
    /// Starts a session, and answers with its id. A request that begins `/plan` has the mode [`Mode::Plan`].
    /// `follows` is the session that this one continues the conversation of.
    Ask { request: String, mode: Mode, follows: Option<String>, attachments: Vec<Attachment>, tab: Tab },
    /// Starts a session that proposes this plan, and answers with its id.
    Open { request: String, source: Source, tab: Tab },
    /// `()`. The session's watchers get its new [`Screen`].
    Do { session: String, command: Command, tab: Tab },
    /// The id of a new session with the same plan.
    Clone { session: String },
    /// The id of a new session that proposes the exact calls of this completed run. With `fallback`, a step whose page
    /// no longer matches is handed to the model.
    Routine { session: String, fallback: bool },
    /// `()`. Removes the session, its journal and its files for good. One that is running or scheduled is refused.
    Delete { session: String },
    /// [`Export`].
    Export { session: String, format: Format },
    /// The whole ledger as CSV: [`Export`].
    ExportLedger { session: String, run: Option<u32> },
    /// The table of changes as CSV: [`Export`].
    ExportTable { session: String, run: Option<u32> },
    /// Up to `count` rows, after skipping `from`: `Vec<Row>`.
    Rows { session: String, run: Option<u32>, from: usize, count: usize },
    /// The session as the run of its schedule with this number left it, and the number of the latest: `(Screen, u32)`.
    /// Other requests take such a number as `run`.
    PastRun { session: String, number: u32 },
    /// [`Outline`].
    Outline { session: String },
    /// The schedule in words, with its next runs: `Vec<String>`. The error says what to mend.
    PreviewSchedule(Box<ScheduleForm>),
    /// [`PastRevision`].
    Revision { session: String, number: usize },
    /// `Vec<JournalLine>`.
    Journal { session: String },
    /// `Vec<HistoryRow>`, newest first.
    History,
    /// `Vec<Scheduled>`: those that are due soonest first.
    Schedules,
    /// [`Settings`].
    Settings,
    /// `()`.
    SaveSettings(Box<Settings>),
    /// `()`. Adds one of [`View::held`] to [`Settings::reads`].
    MarkAsRead(observed::Request),
    /// [`ExportedAll`].
    ExportAll { with_keys: bool },
    /// [`ImportedAll`]. `file` is the name under which the panel offers it: see extension/handover.ts.
    ImportAll { file: String },
    /// `Vec<Preset>`.
    Presets,
    /// `Vec<LocalServer>`.
    Discover,
    /// The names of the models at this address: `Vec<String>`.
    ListModels(ModelSettings),
    /// Asks this model for a word. `()` once it has answered.
    TestModel(ModelSettings),
}

/// The tab that the person is looking at.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tab {
    pub id: i32,
    pub url: String,
}

/// A file that the person lets the agent upload.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Attachment {
    pub name: String,
    /// Such as `image/png`. May be empty.
    pub media_type: String,
    pub base64: String,
}

impl Attachment {
    /// In bytes.
    pub fn size(&self) -> usize {
        self.base64.trim_end_matches('=').len() * 3 / 4
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Source {
    File(Vec<u8>),
    Text(String),
    Example(usize),
}

/// What the person did. An edit names the revision that it started from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Command {
    /// `model` is one of [`Screen::models`], or `None` for the first. `edits` are the person's changes to the table.
    Approve {
        revision: String,
        start: Start,
        model: Option<String>,
        #[serde(default)]
        edits: Vec<RowEdit>,
    },
    /// Approves a change that one run of a schedule asked for, for all later runs too.
    ApproveForLaterRuns {
        revision: String,
        edits: Vec<RowEdit>,
    },
    EditOutline(Box<Outline>),
    EditText {
        revision: String,
        text: String,
    },
    AskForChanges {
        feedback: String,
        comments: Vec<Comment>,
    },
    Answer(Vec<String>),
    Reject(String),
    /// Ends the session, and so revokes a standing approval.
    Cancel,
    /// Pauses the run, or between runs the schedule.
    Pause,
    Resume,
    Retry,
    ReviewAgain,
    /// Starts a run of a schedule, and leaves its times as they are. Ends the wait of a suspended run.
    RunNow,
    /// Ends the present run of a repeating schedule, and keeps the schedule.
    StopRun,
    Allow {
        question: u64,
    },
    ConfirmValues {
        question: u64,
        edits: Vec<RowEdit>,
    },
    Decline {
        question: u64,
    },
    /// Vouch for the check of the step with this id.
    Vouch {
        step: String,
    },
    TryAgain,
    Critique,
    Scope,
}

/// How much of the conversation so far the executing model is given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Start {
    Kept,
    #[default]
    Compacted,
    /// Only the plan and its findings.
    Fresh,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Comment {
    /// The step's id.
    pub step: String,
    pub text: String,
}

/// A session, ready to draw. The background pushes one to each watcher whenever it changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Screen {
    pub view: View,
    /// Why a model could not do its part, with the fix.
    pub last_error: Option<String>,
    /// A wait before a retry, or that the model has no tools.
    pub notice: Option<String>,
    /// A model is at work.
    pub busy: bool,
    /// The match patterns that the browser must allow for the card's plan to run.
    pub origins: Vec<String>,
    /// The plan takes a model to carry out, and none is set.
    pub lacks_model: bool,
    /// The models that could carry it out, the present choice first. Empty if it needs none.
    pub models: Vec<String>,
    /// The person asked for a plan, and not for it to be carried out.
    pub plan_only: bool,
    /// Plan before Act is off, so the plan only repeats the request.
    pub unplanned: bool,
    /// What the person may do now.
    pub controls: Vec<Control>,
    /// What they asked to have changed, while the planner has not answered.
    pub feedback: Option<String>,
    /// The folder and the model that an approval names. Only the web review has these.
    pub workspace: Option<String>,
    pub model: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    Json,
    Markdown,
    WebBrain,
    PiPlanner,
    Planroom,
    ExecPlan,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Export {
    pub revision: String,
    pub file_name: String,
    pub text: String,
    /// What the format cannot hold.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PastRevision {
    pub card: Card,
    /// From this revision to the current one.
    pub changes: Vec<Change>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub id: String,
    pub title: String,
    /// The start of what the person asked for.
    pub request: String,
    /// None when the stored session cannot be read. `title` then says why.
    pub phase: Option<Phase>,
    /// It ended with work left undone, or not known to be done.
    pub partial: bool,
    /// A monitor's condition was met, and the person has not opened it since.
    pub unseen: bool,
    pub updated: Time,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HistoryRow {
    pub summary: Summary,
    /// For a clone or a routine, its number among those of its kind with this title, from 1.
    pub derived: Option<(Derived, usize)>,
}

/// A plan that has a standing approval.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scheduled {
    pub id: String,
    pub title: String,
    pub phase: Phase,
    /// Why it is paused, if it is.
    pub message: String,
    pub schedule: ScheduleView,
    pub controls: Vec<Control>,
}
