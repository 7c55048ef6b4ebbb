//! What the driver asks of its host, and how the host answers.

use countersign_core::observed::{Changed, Context, Traffic};
use countersign_core::plan::{Element, Site};
use countersign_core::{Call, Outcome, Time};
use countersign_models::{HttpRequest, Model, Response};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Carries plans out, and fills the other roles where they are not set. With none, only exact calls run.
    pub model: Option<Model>,
    pub planner: Option<Model>,
    pub reviewer: Option<Model>,
    /// The user's time zone, as an IANA name.
    pub zone: String,
    /// Shorter prompts, fewer tools and less of each page or file, for small models.
    pub compact: bool,
    /// Reads that the planner is given before it starts, such as the page or `AGENTS.md`. One that fails is left out.
    pub first_looks: Vec<Call>,
    /// A brief that the user chose as the source of the goal and scope.
    pub brief: Option<String>,
    /// What the user wants known by whoever works on these sites.
    pub notes: Vec<(Site, String)>,
    /// The project's own instructions, such as `AGENTS.md`: each file's name and its whole text.
    pub instructions: Vec<(String, String)>,
    /// How many tokens the executing model's context holds. Left out, its errors tell.
    pub window: Option<u32>,
}

/// How much of the conversation before the approval the executing model is given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Start {
    /// Earlier requests and all that the planner read.
    Kept,
    /// The two ends of each.
    #[default]
    Compacted,
    /// Only the plan and its findings.
    Fresh,
}

/// The next thing for the host to do, once it has stored the session's new entries.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Send this, and answer with [`Answer::Model`] for each part of the response.
    CallModel(HttpRequest),
    /// Work out a call's context, and change nothing: find the element, resolve links in paths.
    /// Answer with [`Answer::Observed`] or [`Answer::Unobservable`].
    Observe { call: Call, element: Option<Element> },
    /// The gate allowed this call. Make it once, and answer with [`Answer::Ran`] or [`Answer::Acted`].
    /// Unless `may_send` is set, a host that gives `signs` holds back every change that the call would send.
    /// A call with `context.changed` applies those changes, and runs nothing.
    RunTool { call: Call, may_send: bool },
    /// Answer with [`Answer::Page`] or [`Answer::Unobservable`].
    LookAtPage,
    /// Ask again at this time.
    WakeAt(Time),
    /// Show the session's view and the driver's last error. Ask again once the person has acted, or a due run has started.
    AskPerson,
    /// The session is over.
    Finished,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Model(Response),
    Observed {
        args: Map<String, Value>,
        context: Box<Context>,
    },
    /// Why not, for the model.
    Unobservable(String),
    /// `file` is the path and digest of a file that the call read.
    Ran {
        outcome: Outcome,
        output: String,
        file: Option<(String, String)>,
    },
    /// In place of [`Self::Ran`], from a host that sees a page's requests.
    Acted {
        outcome: Outcome,
        output: String,
        traffic: Traffic,
    },
    /// In place of [`Self::Ran`], for a command in a sandbox. Its changes have not reached the workspace.
    Command {
        outcome: Outcome,
        output: String,
        changed: Option<Changed>,
    },
    /// Before [`Self::Ran`]: a picture that the call took, as a `data:` address. The model sees it for one turn.
    Picture(String),
    /// The page's address and visible text.
    Page {
        url: String,
        text: String,
    },
}

/// Work that the person asks of a model, beside the main loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SideTask {
    /// Go on after an error, such as an unreachable model.
    TryAgain,
    /// Have the reviewer comment on the proposal.
    Critique,
    /// Have the planner add limits to a plan that names none, as a new revision.
    Scope,
}
