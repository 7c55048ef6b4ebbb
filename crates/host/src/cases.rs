//! The names that `wit/` gives the cases of its enums. Programs rely on them, as in the output of `--json`.

use crate::{actions, commands, controls, driving, layout, plans, review, sessions, types};

/// One of the enums of `wit/`.
pub trait Case {
    /// Such as `no-grant`.
    fn name(&self) -> &'static str;
}

impl<T: Case> Case for &T {
    fn name(&self) -> &'static str {
        T::name(self)
    }
}

/// The name that `wit/` gives a case of one of its enums, such as `no-grant`.
pub fn case_name(case: impl Case) -> String {
    case.name().to_owned()
}

macro_rules! cases {
    ($($kind:ty { $($case:ident $name:literal),* $(,)? })*) => { $(
        impl Case for $kind {
            fn name(&self) -> &'static str {
                match self { $(Self::$case => $name),* }
            }
        }
    )* };
}

cases! {
    actions::ToolKind { Navigate "navigate", Press "press", Fill "fill", Point "point", Transfer "transfer" }
    actions::ActionOutcome {
        Succeeded "succeeded", Failed "failed", NotRun "not-run", Unknown "unknown", Held "held",
        NothingSent "nothing-sent",
    }
    commands::FileChange { Added "added", Modified "modified", Deleted "deleted" }
    controls::Control {
        Approve "approve", Edit "edit", AskForChanges "ask-for-changes", Advise "advise", Answer "answer",
        Reject "reject", Cancel "cancel", Pause "pause", Resume "resume", Retry "retry", ReviewAgain "review-again",
        RunNow "run-now", StopRun "stop-run", Decide "decide", Vouch "vouch", CloneSession "clone-session",
        SaveRoutine "save-routine", Other "other",
    }
    controls::WaitsFor { Agent "agent", Person "person", Clock "clock", Retry "retry", Nothing "nothing" }
    driving::Api { Openai "openai", Anthropic "anthropic" }
    driving::Start { Kept "kept", Compacted "compacted", Fresh "fresh" }
    driving::Errand { TryAgain "try-again", Critique "critique", Scope "scope" }
    layout::LineKind {
        Heading "heading", Text "text", Warning "warning", Diff "diff", Value "value", ChangesTable "changes-table",
        ValuesTable "values-table", Preview "preview",
    }
    layout::ViewPart {
        Proposal "proposal", Card "card", Questions "questions", Waiting "waiting", Report "report", Record "record",
    }
    plans::Format {
        Json "json", Markdown "markdown", Webbrain "webbrain", PiPlanner "pi-planner", Planroom "planroom",
        ExecPlan "exec-plan",
    }
    plans::Severity { Error "error", Warning "warning" }
    review::StepState { Ahead "ahead", Open "open", Done "done" }
    review::NoteKind {
        NotEnforced "not-enforced", Destructive "destructive", Unlimited "unlimited", WriteAndRun "write-and-run",
        BeyondWorkspace "beyond-workspace", NotFromUser "not-from-user", VagueDoneWhen "vague-done-when",
        NoLedger "no-ledger", NoSchedule "no-schedule", TooLong "too-long", DeadLimit "dead-limit", Unscoped "unscoped",
        Other "other",
    }
    review::ChangeKind { Added "added", Removed "removed", Changed "changed" }
    review::Phase {
        Planning "planning", Questions "questions", Proposed "proposed", Stale "stale", Running "running",
        Waiting "waiting", Paused "paused", Stalled "stalled", Completed "completed", Failed "failed",
        Rejected "rejected", Cancelled "cancelled", Answered "answered", Scheduled "scheduled",
    }
    review::RunOutcome { Succeeded "succeeded", Partial "partial", Failed "failed", Stopped "stopped", Missed "missed" }
    review::WaitingKind { Call "call", Step "step", Amendment "amendment" }
    review::Author { Model "model", Person "person", Amendment "amendment" }
    sessions::ReviewRule { Always "always", WhenChanging "when-changing", Off "off" }
    sessions::Restart { Worker "worker", Process "process", Inspect "inspect" }
    types::Effect { Read "read", Write "write", Destructive "destructive" }
    types::Role { Url "url", Path "path", Shell "shell" }
    types::Verdict { Allow "allow", Ask "ask", Deny "deny" }
    types::Reason {
        Read "read", Granted "granted", Confirmed "confirmed", Unguarded "unguarded", Recorded "recorded",
        ConfirmValue "confirm-value", ConfirmFields "confirm-fields", ConfirmRepeat "confirm-repeat",
        ConfirmChange "confirm-change", ConfirmStep "confirm-step", ConfirmAmendment "confirm-amendment",
        ConfirmRow "confirm-row", Malformed "malformed", UnknownTool "unknown-tool", Protected "protected",
        NotApproved "not-approved", NotRunning "not-running", Waiting "waiting", OutsideScope "outside-scope",
        NoGrant "no-grant", StepNotOpen "step-not-open", UnnamedArgument "unnamed-argument",
        MissingValue "missing-value", OutsideLimit "outside-limit", OutsideSites "outside-sites",
        UnnamedControl "unnamed-control", CallsUsed "calls-used", TotalExceeded "total-exceeded",
        RowNeeded "row-needed", RowActed "row-acted", MemoryFull "memory-full", UnknownStep "unknown-step",
        CheckNotPassed "check-not-passed", Unfinished "unfinished", InvalidPlan "invalid-plan",
        OpenQuestions "open-questions", NotAmendable "not-amendable", AmendmentsUsed "amendments-used",
        WrongPhase "wrong-phase", NotCurrent "not-current", Stale "stale", NoRule "no-rule", Other "other",
    }
    types::Outcome { Succeeded "succeeded", Failed "failed", NotRun "not-run", Unknown "unknown" }
    types::ModelRole { Planner "planner", Executor "executor", Reviewer "reviewer" }
    types::Mode { Act "act", Ask "ask", Plan "plan" }
    types::RowStatus {
        Pending "pending", Acted "acted", Processed "processed", Skipped "skipped", Failed "failed", Unknown "unknown",
    }
}
