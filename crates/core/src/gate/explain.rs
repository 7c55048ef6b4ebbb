//! Refusals that tell the model what it may do instead.

use super::reads::Reading;
use super::{Attempt, Closest, Gate, Miss};
use crate::contract::IndexedGrant;
use crate::plan::{Key, Limit, Rule, Subject};
use crate::state::{Phase, Run};
use crate::text::shorten;
use crate::wording::{Phrasebook, Words};
use crate::{Effect, Reason, Refusal, json, mask};

/// How many grants a refusal lists.
const LISTED_GRANTS: usize = 4;
const LISTED_RECORDS: usize = 10;

pub(crate) fn not_running(phase: Phase) -> Refusal {
    let message = match phase {
        Phase::Planning | Phase::Questions | Phase::Proposed => {
            return Refusal::new(Reason::NotApproved, "No plan is approved yet. Propose one, and wait for the person.");
        }
        Phase::Waiting => return waiting(),
        Phase::Paused | Phase::Stalled => "The run is paused. Stop here; only the person can resume it.",
        Phase::Scheduled => "The plan is waiting for its time. Stop here.",
        Phase::Stale => "The proposal is stale. Stop here; the person can ask for a new one.",
        _ => "This session is over. Stop here; more work needs a new plan.",
    };
    Refusal::new(Reason::NotRunning, message)
}

pub(crate) fn unreadable(why: &str) -> Refusal {
    Refusal::new(Reason::Malformed, format!("The call cannot be read: {}. Write it again.", shorten(why, 500)))
}

pub(super) fn waiting() -> Refusal {
    Refusal::new(Reason::Waiting, "The person has a question to answer first. Until then you may only read.")
}

pub(super) fn not_plain_look() -> Refusal {
    let message = "Until a plan is approved you may only follow links, search, and open menus, tabs and dialogs. This \
                   might change something, so put it in the plan.";
    Refusal::new(Reason::NotApproved, message)
}

pub(super) fn not_approved(attempt: &Attempt, reading: &Reading) -> Refusal {
    if attempt.on_page.is_some() {
        return not_plain_look();
    }
    let instead = "Until a plan is approved you may only read the workspace and the user's page. Put this in the plan.";
    match reading {
        Reading::Outside(what) => Refusal::new(Reason::OutsideScope, format!("Not readable: {what}. {instead}")),
        Reading::No(Some(why)) => Refusal::new(Reason::NotApproved, format!("Not a read: {why}. {instead}")),
        Reading::No(None) | Reading::Inside => Refusal::new(Reason::NotApproved, format!("Not a read. {instead}")),
    }
}

pub(super) fn question(reason: Reason) -> &'static str {
    match reason {
        Reason::ConfirmValue => "The plan leaves a value open, so the person confirms it.",
        Reason::ConfirmFields => "This sends values that the plan does not fix, so the person confirms them.",
        Reason::ConfirmRepeat => "The same call was made before and may have had its effect, so the person decides.",
        Reason::ConfirmAlso => {
            "The site says that more goes with this change than the plan lists, so the person decides."
        }
        _ => "There is no plan, so the person confirms each change.",
    }
}

impl Gate<'_> {
    pub(super) fn explain(&self, attempt: &Attempt, reading: &Reading, run: &Run, closest: Closest) -> Refusal {
        let (reason, cause) = match (closest.miss, reading) {
            (Miss::OtherTool, Reading::Outside(what)) => (Reason::OutsideScope, format!("Not readable: {what}.")),
            (Miss::Total(_) | Miss::CallsUsed, _) if !closest.aim.record => self.cause(attempt, reading, run, closest),
            _ => match self.closed_step_granting(attempt, run) {
                Some(cause) => (Reason::StepNotOpen, cause),
                None => self.cause(attempt, reading, run, closest),
            },
        };
        if !reason.is_amendable() {
            return Refusal::new(reason, cause);
        }
        Refusal::new(reason, format!("{cause} {}", self.what_remains(run)))
    }

    /// Why a look that turned out to send something had no leave to.
    pub(crate) fn explain_held(&self, attempt: &Attempt, run: &Run) -> String {
        let cause = match self.best_grants(&attempt.as_change(), run, &|_| true) {
            Err(closest) if closest.aim.control && !matches!(closest.miss, Miss::MissingField(_)) => {
                self.cause(attempt, &Reading::No(None), run, closest).1
            }
            _ => "No grant names this control with these values.".to_owned(),
        };
        format!("{cause} {}", self.what_remains(run))
    }

    pub(super) fn what_remains(&self, run: &Run) -> String {
        let book = Phrasebook::default();
        let words = Words::new(&book, &self.environment.tools);
        let always_destructive = |indexed: &IndexedGrant| {
            let tool = self.environment.tools.get(&indexed.grant.tool);
            tool.is_some_and(|tool| tool.effect == Effect::Destructive) || !indexed.grant.reaches.is_empty()
        };
        let mut usable = run
            .live_grants()
            .filter(|(at, indexed)| run.usage(*at).has_room(&indexed.grant, always_destructive(indexed)));
        let listed: Vec<_> =
            usable.by_ref().take(LISTED_GRANTS).map(|(_, indexed)| shorten(&words.grant(indexed), 300)).collect();
        let more = if usable.next().is_some() { "; and more, as the plan says" } else { "" };
        let free = if self.environment.confines_commands { "read, run commands that change nothing" } else { "read" };
        let instead = if listed.is_empty() {
            format!("only {free}")
        } else {
            format!("{free}, and: {}{more}", listed.join("; "))
        };
        format!("For now you may {instead}. If the task needs this call, ask for an amendment.")
    }

    /// Only neighbours of the open steps are searched, so that a refusal costs the same in a plan of any length.
    pub(super) fn closed_step_granting(&self, attempt: &Attempt, run: &Run) -> Option<String> {
        let around = run.open.first().copied().unwrap_or(run.steps.len());
        let grants = |&step: &usize| {
            run.contract.grants_of(Some(step)).any(|(at, indexed)| self.fit(attempt, run, at, indexed).is_ok())
        };
        let step = (around.saturating_sub(3)..around + 4).filter(|step| !run.open.contains(step)).find(grants)?;
        let state = if run.is_done(step) {
            "is done; reopen it first"
        } else {
            "is not open until the steps before it are done"
        };
        Some(format!("That belongs to step {:?}, which {state}.", run.contract.step_id(step)))
    }

    fn cause(&self, attempt: &Attempt, reading: &Reading, run: &Run, closest: Closest) -> (Reason, String) {
        let (call, Closest { miss, grant_index: at, .. }) = (attempt.call, closest);
        let control = Key::Context(&Subject::Control);
        let grant = run.contract.grants.get(at).map(|indexed| &indexed.grant);
        let limit = |key: Key| grant?.limits().find(|(found, _)| *found == key).map(|(_, limit)| limit);
        let book = Phrasebook::default();
        let expected = |key| limit(key).map(|limit| shorten(&limit.describe(&book), 300)).unwrap_or_default();
        // The message goes into the journal, where a value cut off from its name could no longer be told for a secret.
        let found = |key: Key| {
            let masked = match key {
                Key::Argument(name) => attempt.value(key).map(|value| mask::argument(call, name, &value)),
                Key::Context(subject) => attempt.value(key).map(|value| mask::member(subject.name(), &value)),
                Key::Field(label) => call.context.input(label).map(|input| mask::input(call, input).value.into()),
            };
            masked.map_or_else(|| "(unnamed)".to_owned(), |value| shorten(&json::canonical(&value), 200))
        };
        match miss {
            Miss::OtherTool => {
                let why = if let (Reading::No(Some(why)), false) = (reading, self.environment.confines_commands) {
                    format!(", and it is not a read: {why}")
                } else {
                    String::new()
                };
                (Reason::NoGrant, format!("No open step grants this {} call{why}.", call.tool))
            }
            Miss::OtherFile(path) => (
                Reason::OutsideLimit,
                format!("{:?} is not among the files that the plan may change.", shorten(path, 200)),
            ),
            Miss::Unreached(place) => {
                (Reason::OutsideLimit, format!("The grant for this command does not reach {:?}.", shorten(place, 200)))
            }
            Miss::NotAlone => (
                Reason::Malformed,
                "A command that reaches outside the sandbox needs a line of its own, with at most `| tail` after it."
                    .to_owned(),
            ),
            Miss::Missing(key) => {
                (Reason::MissingValue, format!("Expected {} to be {}, found none.", key.name(), expected(key)))
            }
            Miss::Outside(key) => {
                let value = attempt.value(key);
                let objection =
                    match (limit(key).and_then(Limit::rule), value.as_ref().and_then(|value| value.as_str())) {
                        (Some(Rule::Command(start)), Some(line)) => self.scope.runs_only(start, line).err(),
                        _ => None,
                    };
                let why = objection.map(|objection| format!(": {objection}")).unwrap_or_default();
                (
                    Reason::OutsideLimit,
                    format!("Expected {} to be {}, found {}{why}.", key.name(), expected(key), found(key)),
                )
            }
            Miss::Unnamed(name) => (
                Reason::UnnamedArgument,
                format!("The grant does not name the argument {:?}; leave it out.", shorten(name, 80)),
            ),
            Miss::OutsideSites(address) => {
                (Reason::OutsideSites, format!("{} is outside the plan's sites.", shorten(address, 200)))
            }
            Miss::UnnamedControl => (
                Reason::UnnamedControl,
                format!("The control {} cannot be undone, so a grant must name it.", found(control)),
            ),
            Miss::OtherRecord => {
                let names: Vec<_> = attempt.records.iter().take(LISTED_RECORDS).map(|record| &record.names).collect();
                let names = shorten(&mask::text(&json::canonical(&json::encode(&names))), 400);
                let message = format!("No open grant for this control covers its records, which are named {names}.");
                (Reason::OtherRecord, message)
            }
            Miss::NotShown(name) => {
                let wanted = expected(Key::Context(&Subject::RecordShows));
                let found = match name {
                    Some(name) => format!("{:?} does not show it here", shorten(&mask::name(name), 200)),
                    None => "this call has no record".to_owned(),
                };
                let message = format!("The grant is only for records that show {wanted}, and {found}.");
                (Reason::OtherRecord, message)
            }
            Miss::MissingField(label) => {
                let labels: Vec<_> = call.context.inputs.iter().map(|input| &input.label).collect();
                let labels = shorten(&format!("{labels:?}"), 400);
                (Reason::MissingValue, format!("The grant enters {label:?}, but this control's fields are {labels}."))
            }
            Miss::SetByAddress(label) => {
                (Reason::OutsideLimit, format!("Open the form without a value for {label:?} in its address."))
            }
            Miss::ValueChanged(label) => {
                let earlier = grant.and_then(|grant| grant.from.get(label)).map(|value| shorten(value, 200));
                let message = format!(
                    "The field {label:?} no longer holds {:?}, as it did when the plan was made. This record is left \
                     alone, and the person is told. Go on to the next.",
                    earlier.unwrap_or_default()
                );
                (Reason::ValueChanged, message)
            }
            Miss::ValuesNeeded => {
                let message = "The person has not confirmed this row's open values. Prepare those of all rows, and \
                               propose them together.";
                (Reason::ValuesNeeded, message.to_owned())
            }
            Miss::OtherValue(label) => {
                let confirmed = grant.and_then(|grant| run.confirmed_value(grant, attempt.records, label));
                let expected = confirmed.map_or_else(|| expected(Key::Field(label)), |value| format!("{value:?}"));
                let found = found(Key::Field(label));
                (Reason::OutsideLimit, format!("Expected the field {label:?} to be {expected}, found {found}."))
            }
            Miss::UnnamedEdit(label) => {
                let message = format!(
                    "You changed the field {:?}, or gave it a value in the address, and the grant does not name it. Put \
                     it back, or open the form afresh by its link.",
                    shorten(label, 80)
                );
                (Reason::UnnamedField, message)
            }
            Miss::Total(key) => {
                let (name, so_far) = (key.name(), run.usage(at).total(&key.tally()));
                (
                    Reason::TotalExceeded,
                    format!("{name} must be {}; {so_far} is used, so {} is too much.", expected(key), found(key)),
                )
            }
            Miss::CallsUsed => (Reason::CallsUsed, format!("The grant for this {} call is used up.", call.tool)),
        }
    }
}
