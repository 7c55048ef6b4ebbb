//! The card: everything in a revision, in plain words.

use std::borrow::Cow;
use std::sync::Arc;

use countersign_scope::Scope;
use serde::{Deserialize, Serialize};

use super::{Table, lints, table, warnings};
use crate::contract::{Contract, IndexedGrant, Source};
use crate::plan::{DEFAULT_CALLS, DESTRUCTIVE_CALLS, ExcludedPath, Plan, Question, Rule, Subject};
use crate::state::{Run, Standing, UsersWords};
use crate::text::{visible, visible_line};
use crate::wording::{Phrase, Phrasebook, Words, quote};
use crate::{Catalogue, Effect, Enforcement, Session, Time, Tool};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Card {
    /// What an approval must name.
    pub revision: String,
    pub title: String,
    pub goal: String,
    /// The changes that it names record by record. A host draws this first.
    pub table: Option<Table>,
    /// Where it may read and act.
    pub sites: Vec<String>,
    /// The grants that may do what cannot be undone.
    pub irreversible: Vec<String>,
    /// Those of them that the table does not say all of.
    pub irreversible_beyond_table: Vec<String>,
    pub warnings: Vec<Note>,
    pub lints: Vec<Note>,
    /// Why it cannot be approved here and now. Empty when it can.
    pub obstacles: Vec<String>,
    /// The grants that hold for the whole run.
    pub grants: Vec<GrantLine>,
    pub steps: Vec<StepCard>,
    pub memory: Vec<String>,
    /// Empty when it runs once, on approval.
    pub schedule: Vec<String>,
    /// As the plan's author lists them.
    pub risks: Vec<String>,
    pub out_of_scope: Vec<String>,
    pub questions: Vec<Question>,
    /// Markdown.
    pub context: String,
    pub size: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepCard {
    pub id: String,
    pub action: String,
    /// Markdown.
    pub details: String,
    /// The steps that it waits for, when the plan lists them.
    pub after: Option<Vec<String>>,
    pub tools: Vec<String>,
    pub grants: Vec<GrantLine>,
    pub done_when: String,
    pub check: Option<String>,
    pub state: StepState,
    /// It is open and its check does not hold, so the person may vouch for it.
    pub vouchable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StepState {
    Ahead,
    Open,
    Done,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GrantLine {
    pub text: String,
    /// Fixed content, such as the text to type, as `label: value`.
    pub content: Vec<String>,
    /// Such as "3 of 10 used", once any is.
    pub used: Option<String>,
    /// The table says all of this, so a host that draws the table leaves it out.
    pub in_table: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub kind: NoteKind,
    /// As in [`crate::Problem`].
    pub place: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum NoteKind {
    NotEnforced,
    Destructive,
    Unlimited,
    WriteAndRun,
    BeyondWorkspace,
    NotFromUser,
    VagueDoneWhen,
    NoLedger,
    NoSchedule,
    TooLong,
    DeadLimit,
    Unscoped,
}

impl Card {
    /// The card of a plan outside any session. It has no obstacles, and no warning about where values came from.
    pub fn of(plan: &Plan, tools: &Catalogue, book: &Phrasebook, now: Time) -> Self {
        let contract = Contract::of(Arc::new(plan.clone()));
        let words = Words::new(book, tools).at(contract.places());
        Self {
            warnings: warnings::warnings(&contract, &words, &Scope::new(Some("/workspace"), &[], &[]), None),
            lints: lints::lints(plan, "", &words),
            table: Table::of(&contract, None, &words),
            ..Self::bare(&contract, None, &words, plan.revision(), now)
        }
    }

    /// The card for a host that draws the table: it loses the sentences that the table repeats.
    pub fn without_table_rows(mut self) -> Self {
        self.irreversible = std::mem::take(&mut self.irreversible_beyond_table);
        for grants in self.steps.iter_mut().map(|step| &mut step.grants).chain([&mut self.grants]) {
            grants.retain(|grant| !grant.in_table);
        }
        self
    }

    pub(super) fn in_session(session: &Session, at: usize, book: &Phrasebook, now: Time) -> Option<Self> {
        let (state, environment) = (session.state(), &session.environment);
        let revision = state.revisions.get(at)?;
        // A revision that is not the approved one shows the progress that it would inherit.
        let in_force = session.standing_in_force().is_some() && state.current == Some(at);
        let stands = in_force || session.keeps_standing(&revision.plan, now);
        let starts_afresh = revision.plan.schedule.as_ref().filter(|schedule| schedule.repeats() && !stands);
        let run =
            if in_force { state.run.as_ref() } else { state.unfinished_run().filter(|_| starts_afresh.is_none()) };
        let run = run.map(|run| run.preview(at, &revision.plan));
        let contract = match &run {
            Some(run) => Cow::Borrowed(&run.contract),
            None => Cow::Owned(Contract::of(revision.plan.clone())),
        };
        let words = Words::new(book, &environment.tools).at(contract.places()).confining(session.shows_sandbox());
        let mut card = Self::bare(&contract, run.as_deref(), &words, revision.hash.clone(), now);
        card.table = match state.run.as_ref().filter(|_| in_force && state.pending_question.is_none()) {
            // It is the last run's report too, and that run may have had a revision of its own.
            Some(last) => Table::of(&last.contract, Some((state, last)), &words),
            None => Table::of(&contract, run.as_deref().map(|run| (state, run)), &words),
        };
        card.warnings = warnings::warnings(&contract, &words, &session.scope, Some(&UsersWords::of(state)));
        let note = |kind, phrase| Note { kind, place: String::new(), text: words.say(phrase, &[]) };
        if environment.policy.enforcement != Enforcement::Enforce {
            card.warnings.insert(0, note(NoteKind::NotEnforced, Phrase::WarnNotEnforced));
        }
        if !words.confined && warnings::runs_commands(&contract, &words, &session.scope) {
            card.warnings.insert(0, note(NoteKind::NotEnforced, Phrase::WarnNotConfined));
        }
        card.lints = lints::lints(&revision.plan, &state.opening.request, &words);
        if revision.author == crate::Author::Person
            && !revision.plan.is_scoped()
            && !run.as_ref().is_some_and(|run| run.confirms_each)
        {
            card.lints.insert(0, note(NoteKind::Unscoped, Phrase::LintUnscoped));
        }
        // A schedule that is approved again keeps its count of runs.
        let renewed = starts_afresh.and_then(|schedule| {
            Some(Standing::begin(schedule.clone(), now, schedule.expiry(now).ok()?, state.standing.clone()))
        });
        match renewed.as_ref().or(state.standing.as_ref().filter(|_| stands)) {
            Some(standing) if state.phase().is_over() => card.schedule = words.schedule(&standing.schedule),
            Some(standing) => card.schedule = words.standing(standing),
            None => {}
        }
        if session.approves_one_run(now) {
            card.schedule.insert(0, words.say(Phrase::ScheduleOneRun, &[]));
        }
        let obstacles = if in_force { Vec::new() } else { session.obstacles(&revision.plan, now) };
        card.obstacles = obstacles.iter().map(|problem| visible_line(&problem.in_words())).collect();
        Some(card)
    }

    fn bare(contract: &Contract, run: Option<&Run>, words: &Words, revision: String, now: Time) -> Self {
        let plan = &contract.plan;
        let lines = |texts: &[String]| texts.iter().map(|text| visible_line(text)).collect::<Vec<_>>();
        let text = |indexed: &IndexedGrant| grant_text(indexed, plan, words);
        let grants = |step| {
            let shown = contract.grants_of(step).filter(|(_, indexed)| !matches!(indexed.source, Source::Check(_)));
            shown.map(|(at, indexed)| grant_line(at, indexed, contract, run, words)).collect::<Vec<_>>()
        };
        let steps = plan.steps.iter().enumerate().map(|(at, step)| StepCard {
            id: visible_line(&step.id),
            action: visible(&step.action),
            details: visible(&step.details),
            after: step.after.as_deref().map(lines),
            tools: lines(&step.tools),
            grants: grants(Some(at)),
            done_when: visible(&step.done_when),
            check: step.check.as_ref().map(|check| words.check(check)),
            state: run.map_or(StepState::Ahead, |run| step_state(run, at)),
            vouchable: run.is_some_and(|run| step_state(run, at) == StepState::Open && !run.check_holds(at)),
        });
        let changing = |indexed: &&IndexedGrant| {
            !matches!(indexed.source, Source::Check(_))
                && !is_uncounted(indexed)
                && words.tools.get(&indexed.grant.tool).is_none_or(|tool| tool.effect != Effect::Read)
        };
        let actions: u64 =
            contract.grants.iter().filter(changing).map(|indexed| u64::from(most_calls(indexed, words))).sum();
        let checks = contract.grants.iter().filter(|indexed| matches!(indexed.source, Source::Check(_))).count();
        let size = match (actions, checks) {
            _ if contract.grants.iter().any(is_uncounted) => Phrase::SizeFiles,
            (0, 0) => Phrase::SizeReads,
            (_, 0) => Phrase::SizeChanges,
            _ => Phrase::SizeChecks,
        };
        let size = words.say(size, &[&plan.steps.len(), &actions, &checks]);
        let irreversible = || contract.grants.iter().filter(|indexed| may_be_irreversible(indexed, words));
        Self {
            revision,
            title: visible_line(&plan.title),
            goal: visible(&plan.goal),
            sites: contract.places(),
            irreversible: irreversible().map(text).collect(),
            irreversible_beyond_table: irreversible()
                .filter(|indexed| !table::says_all_of(indexed, contract))
                .map(text)
                .collect(),
            grants: grants(None),
            steps: steps.collect(),
            memory: words.memory(plan),
            schedule: plan.schedule.iter().flat_map(|schedule| words.schedule_from(schedule, now)).collect(),
            risks: lines(&plan.risks),
            out_of_scope: out_of_scope(contract, words),
            questions: plan.questions.iter().map(shown_question).collect(),
            context: visible(&plan.context),
            size: if words.confined { words.say(Phrase::SizeSandbox, &[&size]) } else { size },
            ..Self::default()
        }
    }
}

pub(super) fn step_state(run: &Run, step: usize) -> StepState {
    if run.is_done(step) {
        StepState::Done
    } else if run.open.binary_search(&step).is_ok() {
        StepState::Open
    } else {
        StepState::Ahead
    }
}

pub(super) fn grant_line(
    at: usize,
    indexed: &IndexedGrant,
    contract: &Contract,
    run: Option<&Run>,
    words: &Words,
) -> GrantLine {
    let used = run.map(|run| run.usage(at).calls).filter(|used| *used > 0 && !is_uncounted(indexed));
    GrantLine {
        text: grant_text(indexed, &contract.plan, words),
        content: words.content(&indexed.grant),
        in_table: table::says_all_of(indexed, contract) || table::fills_a_cell(indexed, contract, words),
        used: used.map(|used| words.say(Phrase::Used, &[&used, &most_calls(indexed, words)])),
    }
}

fn grant_text(indexed: &IndexedGrant, plan: &Plan, words: &Words) -> String {
    let beside_calls = indexed.step.and_then(|step| plan.steps.get(step)).is_some_and(|step| !step.calls.is_empty());
    match indexed.source {
        Source::Written(_) if beside_calls => words.say(Phrase::Fallback, &[&words.grant(indexed)]),
        _ => words.grant(indexed),
    }
}

pub(super) fn shown_question(question: &Question) -> Question {
    Question {
        text: visible(&question.text),
        options: question.options.iter().map(|option| visible_line(option)).collect(),
        recommended: question.recommended.as_deref().map(visible_line),
    }
}

/// Each entry, with the paths in it that the gate enforces.
pub(super) fn out_of_scope(contract: &Contract, words: &Words) -> Vec<String> {
    let changes_files = words.tools.iter().any(Tool::only_writes_files) || words.confined;
    let line = |(entry, text): (usize, &String)| {
        let excluded = contract.excluded.iter().filter(|excluded| excluded.entry == entry && changes_files);
        let name = |excluded: &ExcludedPath| {
            let exceptions: Vec<_> = excluded.exceptions.iter().map(|path| quote(path)).collect();
            let name = quote(&excluded.name);
            if exceptions.is_empty() { name } else { words.say(Phrase::Except, &[&name, &exceptions.join(", ")]) }
        };
        let names: Vec<_> = excluded.map(name).collect();
        if names.is_empty() {
            visible_line(text)
        } else {
            words.say(Phrase::Excluded, &[&visible_line(text), &names.join("; ")])
        }
    };
    contract.plan.out_of_scope.iter().enumerate().map(line).collect()
}

fn is_uncounted(indexed: &IndexedGrant) -> bool {
    indexed.grant.is_for_files() && indexed.grant.max_calls.is_none()
}

fn is_destructive(indexed: &IndexedGrant, words: &Words) -> bool {
    let grant = &indexed.grant;
    let has_a_tool = !matches!(indexed.source, Source::Check(_)) && !grant.is_for_files();
    !grant.reaches.is_empty()
        || (has_a_tool && words.tools.get(&grant.tool).is_none_or(|tool| tool.effect == Effect::Destructive))
}

fn most_calls(indexed: &IndexedGrant, words: &Words) -> u32 {
    indexed.grant.max_calls.unwrap_or(if is_destructive(indexed, words) { DESTRUCTIVE_CALLS } else { DEFAULT_CALLS })
}

/// A named control may turn out to send, pay or delete, unless it is a field. Only the live page can tell.
fn may_be_irreversible(indexed: &IndexedGrant, words: &Words) -> bool {
    let is_field = |rule: &Rule| matches!(rule, Rule::Equals(role) if matches!(role.as_str(), Some("textbox" | "searchbox" | "combobox")));
    let fills_a_field = indexed.grant.context.get(&Subject::Role).and_then(|limit| limit.rule()).is_some_and(is_field)
        && !indexed.grant.context.contains_key(&Subject::Fields);
    is_destructive(indexed, words) || (indexed.grant.names_control() && !fills_a_field)
}
