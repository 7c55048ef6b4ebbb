//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use serde::{Deserialize, Serialize};

use crate::hooks::OtherAgent;

/// Plan review for AI agents. Approve a plan once, and the agent can do that and nothing else.
///
/// With no command, in a terminal, it opens a conversation in the current folder.
#[derive(Parser)]
#[command(
    name = "countersign",
    version,
    args_conflicts_with_subcommands = true,
    after_help = "Exit status: 0 success, 1 bad input, 2 bad usage, 3 the run did not complete or waits for you."
)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    #[command(flatten)]
    pub(crate) model: ModelFlags,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Plan a request, review the plan, and carry it out in the current folder
    Run {
        #[command(flatten)]
        request: Request,
        #[command(flatten)]
        options: RunOptions,
    },
    /// Plan a request and store the plan, with nothing run
    Plan {
        #[command(flatten)]
        request: Request,
        #[command(flatten)]
        model: ModelFlags,
        #[command(flatten)]
        output: Output,
    },
    /// Decide on the plan or question that waits for you, whichever agent it is from
    Review(crate::review::Review),
    /// Approve a stored plan, and carry it out or schedule it
    Approve(Approve),
    /// Turn a stored plan down, or a change to a scheduled one
    Reject {
        #[command(flatten)]
        session: Named,
        /// Why, for the journal
        #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
        reason: String,
    },
    /// Go on with a stored session: review it, answer it, or lift its pause
    Resume(Stored),
    /// Go on with a failed run, from the step that failed
    Retry(Stored),
    /// End a paused or failed run as completed, on your word that its other steps are done
    Complete(Stored),
    /// Pause a run or a schedule
    Pause(Named),
    /// End a session for good, and revoke its schedule's approval
    Cancel(Named),
    /// Propose a stored plan afresh in the current folder, with no approval or progress
    Clone(Stored),
    /// Store the calls of a finished run as a new plan that needs no model
    Routine {
        #[command(flatten)]
        session: Named,
        /// Hand a step whose calls no longer fit to the model, within the same grants, rather than stopping
        #[arg(long)]
        fallback: bool,
    },
    /// Start every scheduled run that is due. For cron or a systemd timer
    RunDue(Output),
    /// Start a scheduled run at once, or wake a suspended one
    RunNow(Stored),
    /// List the schedules, with their next runs and last results
    Schedules(Output),
    /// List the stored sessions, and count those that wait for you
    List(Output),
    /// Show a stored session's card, memory and report
    Show {
        #[command(flatten)]
        session: Named,
        /// Print only the plan, as a Markdown file that `run --plan` reads
        #[arg(long, conflicts_with = "json")]
        markdown: bool,
        /// Show this run of its schedule, counted from 1
        #[arg(long, value_name = "NUMBER")]
        run: Option<u32>,
    },
    /// Show how two revisions of a stored plan differ, and what was widened
    Diff {
        #[command(flatten)]
        session: Named,
        /// The earlier revision's number [default: the later one's parent]
        from: Option<u32>,
        /// The later one's [default: the newest]
        to: Option<u32>,
    },
    /// Show all that a run changed in files, as a diff
    Changes(Latest),
    /// Put back the files that a run changed
    Undo(Latest),
    /// Run one command in the sandbox, and apply its changes only if --changes covers them all
    Exec(crate::exec::Exec),
    /// Print the table of changes of a stored session or a plan file
    Table(Table),
    /// Print a stored session's ledger as CSV
    Ledger {
        /// The session's id, or enough of its start
        id: String,
        /// The ledger of this run of its schedule, counted from 1
        #[arg(long, value_name = "NUMBER")]
        run: Option<u32>,
    },
    /// Verify a stored session's journal, and print it
    Journal {
        #[command(flatten)]
        session: Named,
        /// Only verify it
        #[arg(long)]
        verify: bool,
    },
    /// List the tools that a plan in the current folder can use, and what each counts as
    Tools(Output),
    /// Hold Claude Code, Gemini CLI or Codex to a plan, by adding hooks and tools to its settings
    Install { agent: OtherAgent },
    /// Take all that `install` added out of an agent's settings
    Uninstall { agent: OtherAgent },
    /// Serve the tools of your MCP servers to any MCP client, and hold each call to a plan
    Mcp {
        /// The folder that paths are judged against [default: the current one]
        #[arg(long, value_name = "FOLDER")]
        workspace: Option<PathBuf>,
        /// Serve only the planning tools, for an agent whose hooks do the rest
        #[arg(long, value_name = "AGENT", hide = true, conflicts_with = "workspace")]
        beside_hooks_of: Option<OtherAgent>,
    },
    /// Sign in to a remote MCP server, in your browser
    SignIn {
        /// Its name in your settings
        server: String,
    },
    /// Forget the sign-in to a remote MCP server, and revoke it
    SignOut {
        /// Its name in your settings
        server: String,
    },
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
    /// Print a script that completes commands and flags in a shell
    Completions { shell: clap_complete::Shell },
    /// An agent starts this at each of its events
    #[command(hide = true)]
    Hook { agent: OtherAgent },
    /// A hook starts this, to keep one conversation's session open
    #[command(hide = true)]
    Gate { agent: OtherAgent, conversation: String },
    /// Countersign starts this itself, so that changes to files are completed even if it is killed
    #[command(hide = true)]
    FinishApply { intent: PathBuf },
    /// The sandbox starts this itself, to carry a command's connections to its proxy
    #[command(hide = true, disable_help_flag = true)]
    Forward {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
}

#[derive(Args)]
pub(crate) struct Request {
    /// What you want done
    #[arg(required_unless_present = "plan")]
    pub(crate) request: Option<String>,
    /// Review this plan file instead of asking a model for one
    #[arg(long, value_name = "FILE")]
    pub(crate) plan: Option<PathBuf>,
    /// Take the goal and scope from this brief
    #[arg(long, value_name = "FILE", conflicts_with = "plan")]
    pub(crate) brief: Option<PathBuf>,
}

#[derive(Args, Clone, Copy)]
pub(crate) struct Output {
    /// Print the result as JSON
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct Named {
    /// The session's id, or enough of its start
    pub(crate) id: String,
    #[command(flatten)]
    pub(crate) output: Output,
}

#[derive(Args)]
pub(crate) struct Latest {
    /// The session's id, or enough of its start [default: the latest with changes in this folder]
    pub(crate) id: Option<String>,
}

#[derive(Args)]
pub(crate) struct Approve {
    /// The session's id, or enough of its start
    id: String,
    /// For a program of yours: the hash on the card. Without it, you are shown the card and asked
    revision: Option<String>,
    /// Keep an amendment that one run of a schedule asked for in all later runs too
    #[arg(long, requires = "revision")]
    pub(crate) later_runs: bool,
    #[command(flatten)]
    running: Running,
}

impl From<Approve> for Stored {
    fn from(Approve { id, revision, running, .. }: Approve) -> Self {
        Self { id, options: RunOptions { approve: revision, running } }
    }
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
    /// For a program of yours: say yes without a terminal, if this is the hash on the card
    #[arg(long, value_name = "REVISION")]
    pub(crate) approve: Option<String>,
    #[command(flatten)]
    pub(crate) running: Running,
}

#[derive(Args)]
pub(crate) struct Running {
    /// How much of what the planner read the run starts with [default: compacted]
    #[arg(long, value_name = "HOW")]
    pub(crate) conversation: Option<Conversation>,
    #[command(flatten)]
    pub(crate) model: ModelFlags,
    #[command(flatten)]
    pub(crate) output: Output,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Conversation {
    Kept,
    #[default]
    Compacted,
    Fresh,
}

impl Conversation {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Kept => "kept",
            Self::Compacted => "compacted",
            Self::Fresh => "fresh",
        }
    }
}

/// These are stored with a session, so that it resumes with the same model.
#[derive(Args, Clone, Default, PartialEq, Serialize, Deserialize)]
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
pub(crate) struct Table {
    /// The session's id, or enough of its start
    #[arg(required_unless_present = "plan")]
    pub(crate) id: Option<String>,
    /// Print the table of this plan file instead
    #[arg(long, value_name = "FILE", conflicts_with = "id")]
    pub(crate) plan: Option<PathBuf>,
    /// Print it as CSV
    #[arg(long)]
    pub(crate) csv: bool,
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

#[cfg(test)]
mod tests {
    use clap::CommandFactory;
    use clap::error::ErrorKind;

    use super::*;

    fn parse(line: &str) -> Result<Arguments, ErrorKind> {
        Arguments::try_parse_from(["countersign"].into_iter().chain(line.split_whitespace()))
            .map_err(|error| error.kind())
    }

    #[test]
    fn the_commands_are_declared_consistently() {
        Arguments::command().debug_assert();
    }

    #[test]
    fn flags_that_do_not_go_together_are_bad_usage() {
        for (line, expected) in [
            ("run", ErrorKind::MissingRequiredArgument),
            ("run --plan a.md --brief b.md", ErrorKind::ArgumentConflict),
            ("approve 1a2b --later-runs", ErrorKind::MissingRequiredArgument),
            ("show 1a2b --markdown --json", ErrorKind::ArgumentConflict),
            ("review --stdio", ErrorKind::MissingRequiredArgument),
            ("export a.md --format json --force", ErrorKind::MissingRequiredArgument),
            ("install pi", ErrorKind::InvalidValue),
        ] {
            assert_eq!(parse(line).err(), Some(expected), "{line}");
        }
    }

    #[test]
    fn approve_passes_a_revision_only_if_one_is_typed() {
        for (line, revision) in [("approve 1a2b", None), ("approve 1a2b ffff", Some("ffff"))] {
            let Some(Command::Approve(approve)) = parse(line).unwrap().command else { panic!("{line}") };
            assert_eq!(Stored::from(approve).options.approve.as_deref(), revision);
        }
    }

    #[test]
    fn a_new_server_replaces_both_the_preset_and_the_address() {
        let earlier = parse("--model small --url http://127.0.0.1:1 --compact").unwrap().model;
        let merged = parse("--preset ollama").unwrap().model.over(&earlier);
        assert!(merged == parse("--model small --preset ollama --compact").unwrap().model);
        assert!(ModelFlags::default().over(&earlier) == earlier);
    }

    #[test]
    fn a_conversation_is_named_as_it_is_typed() {
        for conversation in Conversation::value_variants() {
            assert_eq!(Conversation::from_str(conversation.name(), false), Ok(*conversation));
        }
    }
}
