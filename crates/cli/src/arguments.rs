//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, ValueEnum};
use serde::{Deserialize, Serialize};

/// Plan review for AI agents. Approve a plan once, and the agent can do that and nothing else.
#[derive(Parser)]
#[command(
    name = "countersign",
    version,
    after_help = "Exit status: 0 success, 1 bad input, 2 bad usage, 3 the run did not complete."
)]
pub(crate) enum Command {
    /// Plan a request, review the plan, and carry it out in the current folder
    Run(Run),
    /// Go on with a stored session: review it, answer it, resume it or retry it
    Resume(Stored),
    /// Propose a stored session's plan afresh, with no approval or progress
    Clone(Stored),
    /// List the stored sessions
    List,
    /// Show a stored session's card and report
    Show { id: String },
    /// Show how two revisions of a stored plan differ, and what was widened
    Diff {
        id: String,
        /// The earlier revision's number
        from: u32,
        /// The later one's [default: the current revision]
        to: Option<u32>,
    },
    /// Verify a stored session's journal, and print it
    Journal { id: String },
    /// Print a plan file of any supported format, or a model's reply, as native JSON
    Import {
        /// The file, or - for standard input
        file: PathBuf,
    },
    /// Write a plan file in another format
    Export(Export),
    /// Validate and lint plan files, or folders of them
    Check(Check),
    /// Print when a plan's schedule would run
    NextRuns {
        plan: PathBuf,
        /// The time of approval, such as 2027-03-14T07:00:00Z
        #[arg(long, value_name = "RFC3339")]
        now: String,
        /// The most runs to print
        #[arg(long, default_value_t = 3)]
        count: u32,
    },
    /// Print the gate's verdict on each of a list of calls, and run none of them
    Replay(Replay),
}

#[derive(Args)]
pub(crate) struct Run {
    /// What you want done
    #[arg(required_unless_present = "plan")]
    pub(crate) request: Option<String>,
    /// Review this plan file instead of asking a model for one
    #[arg(long, value_name = "FILE")]
    pub(crate) plan: Option<PathBuf>,
    /// Take the goal and scope from this brief
    #[arg(long, value_name = "FILE", conflicts_with = "plan")]
    pub(crate) brief: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) options: RunOptions,
}

#[derive(Args)]
pub(crate) struct Stored {
    /// The session's id, or enough of its start
    pub(crate) id: String,
    #[command(flatten)]
    pub(crate) options: RunOptions,
}

#[derive(Args)]
pub(crate) struct RunOptions {
    /// For a program of yours: approve the plan, if this is its revision
    #[arg(long, value_name = "REVISION")]
    pub(crate) approve: Option<String>,
    #[command(flatten)]
    pub(crate) model: ModelFlags,
}

/// These are stored with a session, so that it resumes with the same model.
#[derive(Args, Clone, Default, Serialize, Deserialize)]
pub(crate) struct ModelFlags {
    /// The model's name, in place of the settings'
    #[arg(long, value_name = "NAME")]
    pub(crate) model: Option<String>,
    /// The model server: openai, anthropic, gemini, openrouter, ollama, lmstudio or llamacpp
    #[arg(long, value_name = "NAME")]
    pub(crate) preset: Option<String>,
    /// The model server's address, such as http://127.0.0.1:8080/v1
    #[arg(long)]
    pub(crate) url: Option<String>,
    /// Shorter prompts and fewer tools, for a small model
    #[arg(long)]
    pub(crate) compact: bool,
}

impl ModelFlags {
    /// These flags, and where they are silent the earlier ones.
    pub(crate) fn over(self, earlier: &Self) -> Self {
        let server = if self.preset.is_some() || self.url.is_some() { &self } else { earlier };
        let (preset, url) = (server.preset.clone(), server.url.clone());
        Self {
            model: self.model.or_else(|| earlier.model.clone()),
            preset,
            url,
            compact: self.compact || earlier.compact,
        }
    }
}

#[derive(Args)]
pub(crate) struct Export {
    /// The plan, or - for standard input
    pub(crate) file: PathBuf,
    #[arg(long)]
    pub(crate) format: Format,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long, requires = "output")]
    pub(crate) force: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Format {
    Json,
    Markdown,
    Webbrain,
    PiPlanner,
    Planroom,
    ExecPlan,
}

#[derive(Args)]
pub(crate) struct Check {
    #[arg(required = true, value_name = "PATH")]
    pub(crate) paths: Vec<PathBuf>,
    /// Also check the plans against this tool catalogue
    #[arg(long, value_name = "FILE")]
    pub(crate) tools: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct Replay {
    /// The tool catalogue, a JSON array
    #[arg(long, value_name = "FILE")]
    pub(crate) tools: PathBuf,
    /// The plan, taken as approved. With none, the verdicts are those given while planning
    #[arg(long, value_name = "FILE")]
    pub(crate) plan: Option<PathBuf>,
    /// Let everything pass, and say what would have been refused
    #[arg(long)]
    pub(crate) log: bool,
    /// Guard only this tool. May be repeated
    #[arg(long, value_name = "TOOL", conflicts_with = "log")]
    pub(crate) guard: Vec<String>,
    /// One JSON object a line: a call, {"done": ID} or {"reopen": ID}. - is standard input
    pub(crate) calls: PathBuf,
}
