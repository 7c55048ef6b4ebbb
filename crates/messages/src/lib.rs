//! What the extension's panel and background say to each other. Types only: both ship in one build.

mod outline;
mod settings;

use countersign_core::review::{Card, Change, View};
use countersign_core::{Phase, Time};
use serde::{Deserialize, Serialize};

pub use self::outline::{Outline, OutlineGrant, OutlineStep};
pub use self::settings::{Api, LocalServer, ModelSettings, Preset, Settings};

/// The panel asks, and the background answers with the type named here, or with a message for the person.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request {
    /// The titles of the example plans: `Vec<String>`.
    Examples,
    /// Starts a session, and answers with its id.
    Ask { request: String, tab: Tab },
    /// Starts a session that proposes this plan, and answers with its id.
    Open { request: String, source: Source, tab: Tab },
    /// `()`. The session's watchers get its new [`Screen`].
    Do { session: String, command: Command, tab: Tab },
    /// The id of a new session with the same plan.
    Clone { session: String },
    /// [`Export`].
    Export { session: String, format: Format },
    /// [`Outline`].
    Outline { session: String },
    /// [`PastRevision`].
    Revision { session: String, number: usize },
    /// `Vec<JournalLine>`.
    Journal { session: String },
    /// `Vec<Summary>`, newest first.
    History,
    /// [`Settings`].
    Settings,
    /// `()`.
    SaveSettings(Box<Settings>),
    /// `Vec<Preset>`.
    Presets,
    /// `Vec<LocalServer>`.
    Discover,
    /// The names of the models at this address: `Vec<String>`.
    ListModels(ModelSettings),
}

/// The tab that the person is looking at.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tab {
    pub id: i32,
    pub url: String,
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
    Approve { revision: String },
    EditOutline(Outline),
    EditText { revision: String, text: String },
    AskForChanges(String),
    Answer(Vec<String>),
    Reject(String),
    Cancel,
    Pause,
    Resume,
    Retry,
    Allow { question: u64 },
    Decline { question: u64 },
    TryAgain,
    Critique,
    Scope,
}

/// A session, ready to draw. The background pushes one to each watcher whenever it changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Screen {
    pub view: View,
    /// Why a model could not do its part, with the fix.
    pub trouble: Option<String>,
    /// A model is at work.
    pub busy: bool,
    /// The match patterns that the browser must allow for the card's plan to run.
    pub origins: Vec<String>,
    /// The plan takes a model to carry out, and none is set.
    pub lacks_model: bool,
    /// The person asked for a plan, and not for it to be carried out.
    pub plan_only: bool,
    /// Plan before Act is off, so the plan only repeats the request.
    pub unplanned: bool,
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Summary {
    pub id: String,
    pub title: String,
    /// None when the stored session cannot be read. `title` then says why.
    pub phase: Option<Phase>,
    pub updated: Time,
}
