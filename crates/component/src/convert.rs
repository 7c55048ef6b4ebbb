//! The core's types as WIT's, and back. Most are alike field for field, which the macros spell out.

use countersign_core::observed::Context;
use countersign_core::{self as core, Call, Catalogue, Time, json, plan, review};
use serde_json::{Map, Value};

use crate::bindings::countersign::planner::{review as shown, types};

pub(crate) trait Convert<T> {
    fn convert(self) -> T;
}

impl<A: Convert<B>, B> Convert<Vec<B>> for Vec<A> {
    fn convert(self) -> Vec<B> {
        self.into_iter().map(A::convert).collect()
    }
}

impl<A: Convert<B>, B> Convert<Option<B>> for Option<A> {
    fn convert(self) -> Option<B> {
        self.map(A::convert)
    }
}

impl Convert<i64> for Time {
    fn convert(self) -> i64 {
        self.0
    }
}

impl Convert<shown::TokenUse> for review::TokenUse {
    fn convert(self) -> shown::TokenUse {
        shown::TokenUse { role: self.role.convert(), input: self.usage.input, output: self.usage.output }
    }
}

macro_rules! same {
    ($($kind:ty),*) => { $(impl Convert<$kind> for $kind { fn convert(self) -> Self { self } })* };
}

macro_rules! records {
    ($($from:path => $to:path { $($field:ident)* })*) => { $(
        impl $crate::convert::Convert<$to> for $from {
            fn convert(self) -> $to {
                use $to as Target;
                Target { $($field: self.$field.convert()),* }
            }
        }
    )* };
}

macro_rules! enums {
    ($($from:ty => $to:ty { $($case:ident)* } $(else $other:ident)?;)*) => { $(
        impl $crate::convert::Convert<$to> for $from {
            fn convert(self) -> $to {
                match self { $(Self::$case => <$to>::$case,)* $(_ => <$to>::$other)? }
            }
        }
    )* };
}

pub(crate) use {enums, records};

same!(String, bool, u32, u64, (String, String));

enums! {
    types::Effect => core::Effect { Read Write Destructive };
    core::Effect => types::Effect { Read Write Destructive };
    types::Role => core::Role { Url Path Shell };
    core::Role => types::Role { Url Path Shell };
    types::Outcome => core::Outcome { Succeeded Failed NotRun Unknown };
    types::ModelRole => core::ModelRole { Planner Executor Reviewer };
    core::ModelRole => types::ModelRole { Planner Executor Reviewer };
    types::Mode => core::Mode { Act Ask Plan };
    core::Mode => types::Mode { Act Ask Plan };
    types::RowStatus => core::RowStatus { Pending Acted Processed Skipped Failed Unknown };
    core::RowStatus => types::RowStatus { Pending Acted Processed Skipped Failed Unknown };
    core::RunResult => shown::RunOutcome { Succeeded Partial Failed Stopped Missed };
    core::Verdict => types::Verdict { Allow Ask Deny };
    core::Reason => types::Reason {
        Read Granted Confirmed Unguarded Recorded
        ConfirmValue ConfirmFields ConfirmRepeat ConfirmChange ConfirmStep ConfirmAmendment ConfirmRow
        Malformed UnknownTool Protected NotApproved NotRunning Waiting OutsideScope NoGrant StepNotOpen UnnamedArgument
        MissingValue OutsideLimit OutsideSites UnnamedControl CallsUsed TotalExceeded RowNeeded RowActed MemoryFull
        UnknownStep CheckNotPassed Unfinished InvalidPlan OpenQuestions NotAmendable AmendmentsUsed WrongPhase NotCurrent Stale NoRule
    } else Other;
    core::Phase => shown::Phase {
        Planning Questions Proposed Stale Running Waiting Paused Stalled Completed Failed Rejected Cancelled Answered Scheduled
    };
    core::Author => shown::Author { Model Person Amendment };
    review::StepState => shown::StepState { Ahead Open Done };
    review::ChangeKind => shown::ChangeKind { Added Removed Changed };
    review::NoteKind => shown::NoteKind {
        NotEnforced Destructive Unlimited WriteAndRun BeyondWorkspace NotFromUser
        VagueDoneWhen NoLedger NoSchedule TooLong DeadLimit Unscoped
    } else Other;
}

records! {
    types::Question => plan::Question { text options recommended }
    plan::Question => types::Question { text options recommended }
    core::Refusal => types::Refusal { reason message }
    review::Card => shown::Card {
        revision title goal sites irreversible warnings lints obstacles grants steps memory schedule risks out_of_scope
        questions context size
    }
    review::StepCard => shown::StepCard { id action details after tools grants done_when check state vouchable }
    review::GrantLine => shown::GrantLine { text content used }
    review::Note => shown::Note { kind place text }
    review::Change => shown::Change { kind subject before after widened }
    review::View => shown::View {
        id request phase message card changes notes critique questions waiting approval activity earlier_calls report
        revisions tokens mode scratchpad ledger schedule
    }
    core::Fact => types::Fact { name value }
    core::Row => shown::Row { item status calls fields }
    review::LedgerView => shown::Ledger { action expected total resolved columns rows }
    review::ScheduleView => shown::Schedule { words next expires repeats running suspended results }
    review::Waiting => shown::Waiting { question kind subject values reason }
    review::Activity => shown::Activity { id at text verdict reason message outcome }
    review::Report => shown::Report { done not_done changes failures unknown refused partial }
    review::ReportLine => shown::ReportLine { step evidence claim }
    review::RevisionLine => shown::RevisionLine { number revision parent author at }
    review::JournalLine => shown::JournalLine { entry at kind text }
}

impl Convert<types::Outcome> for core::Outcome {
    fn convert(self) -> types::Outcome {
        match self {
            Self::Succeeded | Self::NothingSent => types::Outcome::Succeeded,
            Self::Failed => types::Outcome::Failed,
            Self::NotRun | Self::Held => types::Outcome::NotRun,
            Self::Unknown => types::Outcome::Unknown,
        }
    }
}

impl Convert<shown::WaitingKind> for review::WaitingKind {
    fn convert(self) -> shown::WaitingKind {
        match self {
            Self::Call | Self::Values => shown::WaitingKind::Call,
            Self::Step => shown::WaitingKind::Step,
            Self::Amendment => shown::WaitingKind::Amendment,
        }
    }
}

impl Convert<shown::PastRun> for core::PastRun {
    fn convert(self) -> shown::PastRun {
        let Self { at, result, count, late, manual, condition_met, summary, number: _ } = self;
        shown::PastRun { at: at.0, outcome: result.convert(), count, late, manual, condition_met, summary }
    }
}

impl Convert<types::Decision> for core::Decision {
    fn convert(self) -> types::Decision {
        types::Decision {
            verdict: self.verdict.convert(),
            reason: self.reason.convert(),
            message: self.message.into_owned(),
            id: self.id,
        }
    }
}

impl Convert<types::Tool> for core::Tool {
    fn convert(self) -> types::Tool {
        let Self { name, description, effect, parameters, free, roles, kind: _ } = self;
        let roles = roles.into_iter().map(|(argument, role)| (argument, role.convert())).collect();
        types::Tool { name, description, effect: effect.convert(), parameters: parameters.to_string(), free, roles }
    }
}

pub(crate) fn catalogue(tools: Vec<types::Tool>) -> Result<Catalogue, String> {
    let tool = |types::Tool { name, description, effect, parameters, free, roles }| {
        let parameters = json::parse(&parameters)
            .map_err(|error| format!("the parameters of {name:?} are not valid JSON: {error}"))?;
        let mut tool = core::Tool {
            name,
            description,
            effect: effect.convert(),
            parameters,
            free,
            roles: Default::default(),
            kind: None,
        };
        for (argument, role) in roles {
            tool.roles.insert(argument, role.convert());
        }
        Ok(tool)
    };
    Catalogue::new(tools.into_iter().map(tool).collect::<Result<_, String>>()?).map_err(|problem| problem.to_string())
}

pub(crate) fn call(call: types::Call) -> Result<Call, String> {
    let (args, context) = (arguments(&call.args)?, context(call.context)?.into());
    Ok(Call { tool: call.tool, args, context, row: call.row, reaches: Vec::new() })
}

/// How long it is until then.
pub(crate) fn milliseconds(from: Time, until: Time) -> u64 {
    u64::try_from(until.0.saturating_sub(from.0)).unwrap_or_default()
}

pub(crate) fn arguments(text: &str) -> Result<Map<String, Value>, String> {
    Call::object_from_json("the arguments", text)
}

pub(crate) fn context(context: types::Context) -> Result<Context, String> {
    let types::Context { url, control, role, link, destructive, fields, secret } = context;
    let mut by_label = Map::new();
    for (label, value) in fields {
        if by_label.insert(label, Value::from(value)).is_some() {
            return Err("two fields have the same label, so one would be hidden".to_owned());
        }
    }
    let effect = destructive.then_some(core::Effect::Destructive);
    let fields = (!by_label.is_empty()).then(|| by_label.into());
    Ok(Context { url, control, role, link, effect, fields, secret, ..Context::default() })
}

/// For calls that the driver hands back. The host has the rest of what it observed.
impl Convert<types::Call> for Call {
    fn convert(self) -> types::Call {
        let Context { url, control, role, link, effect, fields, secret, .. } = *self.context;
        let fields = fields.as_ref().and_then(Value::as_object).into_iter().flatten();
        let fields = fields.map(|(label, value)| (label.clone(), value.as_str().unwrap_or_default().to_owned()));
        let destructive = effect == Some(core::Effect::Destructive);
        let context = types::Context { url, control, role, link, destructive, fields: fields.collect(), secret };
        types::Call { tool: self.tool, args: Value::from(self.args).to_string(), context, row: self.row }
    }
}
