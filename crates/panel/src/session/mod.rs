//! One session, from its request to its report.

mod actions;
mod activity;
mod card;
mod changes;
mod conversation;
mod editor;
mod feedback;
mod held;
mod memory;
mod options;
pub(crate) mod past_run;
mod questions;
mod record;
mod report;
mod status;
mod table;
mod terms;
mod usage;
mod waiting;

use std::mem::{Discriminant, discriminant};

use countersign_core::review::{ScheduleView, StepCard, Table};
use countersign_core::{Control, Phase};
use countersign_messages::{Command, Comment, Export, Outline, Request, Screen, Start};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use self::activity::{activity, looking, refusals};
use self::card::card;
pub(crate) use self::held::request_line;
pub(crate) use self::status::{partial_badge, phase_badge};
use self::table::EditStore;
use crate::bridge::{self, ask, download, is_web_review, require_access, start_at_top, t, t_with, unwatch, watch};
use crate::drafts::kept;
use crate::markdown::markdown;
use crate::schedules::{results, times};
use crate::state::Panel;
use crate::widgets::{consent, fresh, group, listed, live, paragraph, parts, section, sheet};

/// How many of a schedule's results are in view.
const SHOWN_RESULTS: usize = 3;

/// What the person has begun and not yet sent. While there is one, Approve is not offered.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
enum UnsentInput {
    #[default]
    None,
    Form {
        outline: Box<Outline>,
        changed: bool,
    },
    Text {
        revision: String,
        text: String,
    },
    Feedback(String),
}

/// The session that is open.
#[derive(Clone, Copy)]
pub(crate) struct Open {
    panel: Panel,
    id: StoredValue<String>,
    /// The number of the past run that `screen` shows, if it is not the session as it is now.
    run: Option<u32>,
    screen: RwSignal<Screen>,
    draft: RwSignal<UnsentInput>,
    /// They go with [`UnsentInput::Feedback`].
    comments: RwSignal<Vec<Comment>>,
    /// Feedback that the planner never answered. The next request for changes starts from it.
    withdrawn: RwSignal<String>,
    /// Each question, with its unsent answer.
    answers: RwSignal<Vec<(String, String)>>,
    /// The kinds of command that the background has yet to answer.
    sending: StoredValue<Vec<Discriminant<Command>>>,
    /// What the person changed in the card's table.
    edits: EditStore,
    /// And in the table of values to confirm.
    value_edits: EditStore,
    start: RwSignal<Start>,
    model: RwSignal<Option<String>>,
    /// The person has chosen to run what they asked for as a plan only.
    means_to_run: RwSignal<bool>,
}

impl Open {
    fn new(panel: Panel, id: &str) -> Self {
        Self {
            panel,
            id: StoredValue::new(id.to_owned()),
            run: None,
            screen: RwSignal::default(),
            draft: kept(&format!("draft:{id}"), panel.notice),
            comments: kept(&format!("comments:{id}"), panel.notice),
            withdrawn: kept(&format!("withdrawn:{id}"), panel.notice),
            answers: kept(&format!("answers:{id}"), panel.notice),
            sending: StoredValue::default(),
            edits: kept(&format!("table:{id}"), panel.notice),
            value_edits: kept(&format!("values:{id}"), panel.notice),
            start: RwSignal::default(),
            model: RwSignal::default(),
            means_to_run: RwSignal::default(),
        }
    }

    /// A part of the screen, which redraws only when that part changes.
    fn part<T: PartialEq + Send + Sync + 'static>(self, pick: fn(&Screen) -> T) -> Memo<T> {
        Memo::new(move |_| self.screen.with(pick))
    }

    /// Whether it is a plan that is only to be looked at.
    fn is_plan_only(self) -> bool {
        self.screen.with(|screen| screen.plan_only && screen.view.phase == Phase::Proposed) && !self.means_to_run.get()
    }

    /// The card's table, which is empty if it has none.
    fn table(self) -> Memo<Table> {
        self.part(|screen| screen.view.card.as_ref().and_then(|card| card.table.clone()).unwrap_or_default())
    }

    /// The revision that is shown, if Approve would take edits to its table.
    fn editable_revision(self) -> Option<String> {
        let is_proposed = self.screen.read().view.phase == Phase::Proposed && !self.is_plan_only();
        self.screen.read().view.card.as_ref().filter(|_| is_proposed).map(|card| card.revision.clone())
    }

    /// Whether the core would accept it now. A draft waits out of sight until it would, so that Stop is never hidden.
    fn offers(self, control: Control) -> bool {
        self.screen.read().controls.contains(&control)
    }

    fn sends(self, command: Command) -> impl Fn() + Send + Sync + 'static {
        move || self.command(command.clone())
    }

    fn command(self, command: Command) {
        use Command::{Allow, Approve, ApproveForLaterRuns, ConfirmValues, Resume, Retry, RunNow};
        let kind = discriminant(&command);
        if self.sending.read_value().contains(&kind) {
            return;
        }
        self.sending.write_value().push(kind);
        let acts_on_sites = matches!(
            command,
            Approve { .. } | ApproveForLaterRuns { .. } | Allow { .. } | ConfirmValues { .. } | Resume | Retry | RunNow
        );
        let origins = if acts_on_sites { self.screen.read_untracked().origins.clone() } else { Vec::new() };
        let (access, session) = (require_access(origins, "declined_sites"), self.id.get_value());
        self.panel.attempt(async move {
            let sent = async {
                access.await?;
                bridge::command(session, command.clone()).await
            };
            let sent = sent.await;
            self.sending.try_update_value(|kinds| kinds.retain(|other| *other != kind));
            sent.map(|()| self.forget_sent(&command))
        });
    }

    /// Drops what the person typed for this command, now that the session holds it.
    fn forget_sent(self, command: &Command) {
        match command {
            Command::Approve { .. } | Command::ApproveForLaterRuns { .. } => {
                drop(self.edits.try_set(Default::default()))
            }
            Command::ConfirmValues { .. } => drop(self.value_edits.try_set(Default::default())),
            Command::Answer(_) => drop(self.answers.try_set(Vec::new())),
            Command::EditOutline(_) | Command::EditText { .. } => self.close_editor(),
            Command::AskForChanges { .. } | Command::Reject(_) => self.discard_feedback(),
            _ => {}
        }
    }

    /// Saves the file that `request` is answered with.
    fn download(self, request: Request) {
        self.panel.attempt(async { ask(request).await.map(|file: Export| download(&file.file_name, &file.text)) });
    }

    fn close_editor(self) {
        self.draft.try_set(UnsentInput::None);
    }

    fn discard_feedback(self) {
        self.draft.try_set(UnsentInput::None);
        self.comments.try_set(Vec::new());
    }
}

pub(crate) fn page(panel: Panel, id: String) -> AnyView {
    let open = Open::new(panel, &id);
    let arrived = RwSignal::new(None::<Result<(), String>>);
    watch(&id, move |screen| drop(arrived.try_set(Some(screen.map(|screen| drop(open.screen.try_set(screen)))))));
    on_cleanup(unwatch);

    let showing = Memo::new(move |_| {
        let draft = open.draft.read();
        let editing =
            matches!(*draft, UnsentInput::Form { .. } | UnsentInput::Text { .. }) && open.offers(Control::Edit);
        (arrived.get(), editing.then(|| discriminant(&*draft)))
    });
    // A new revision is read from its start, and so is the news that a run has begun or stopped.
    let stage = open.part(|Screen { view, .. }| {
        (view.revisions.len(), if view.phase == Phase::Waiting { Phase::Running } else { view.phase })
    });
    Effect::new(move || {
        showing.track();
        stage.track();
        start_at_top();
    });
    live(move || match showing.get() {
        (None, _) => None,
        (Some(Err(message)), _) => paragraph("callout danger", message),
        (_, Some(_)) => Some(fresh(move || editor::editor(open))),
        (_, None) => Some(fresh(move || overview(open))),
    })
}

fn overview(open: Open) -> AnyView {
    let schedule = open.part(|screen| screen.view.schedule.clone().filter(|_| !screen.view.phase.is_over()));
    let past_runs = open.part(|Screen { view, .. }| view.schedule.clone().filter(|_| view.phase.is_over()));
    let calls = open.part(|screen| (screen.view.activity.clone(), screen.view.earlier_calls));
    let advice = open.part(|Screen { view, .. }| {
        matches!(view.phase, Phase::Proposed | Phase::Stale).then(|| (view.notes.clone(), view.critique.clone()))
    });
    let advice = move || {
        let (notes, critique) = advice.get()?;
        let critique = critique.map(|text| {
            section("critique_title", "callout info", parts![markdown(&text), paragraph("muted", t("critique_note"))])
        });
        Some(parts![listed("import_notes", "callout info", notes), critique].into_any())
    };
    let standing = move |schedule: ScheduleView| {
        sheet(
            "card standing",
            t("schedule"),
            parts![times(&schedule), results(open.panel, open.id, schedule.results, SHOWN_RESULTS)],
        )
    };
    parts![
        conversation::so_far(open),
        status::status(open),
        waiting::waiting(open),
        questions::questions(open),
        live(move || schedule.get().map(standing)),
        looking(open),
        refusals(open),
        report::report(open),
        (!is_web_review()).then(|| held::held(open)),
        live(move || results(open.panel, open.id, past_runs.get()?.results, SHOWN_RESULTS)),
        options::routine(open),
        table::leftovers(open),
        changes::since_earlier(open),
        live(advice),
        memory::ledger(open),
        memory::scratchpad(open),
        card(open),
        terms::terms(open),
        group("folds", parts![options::start(open), live(move || activity(calls.get())), record::record(open)]),
        usage::without_report(open),
        actions::actions(open),
    ]
    .into_any()
}

fn step_controls(open: Open, phase: Phase, step: &StepCard) -> AnyView {
    let vouch =
        step.check.as_ref().filter(|_| step.vouchable && untrack(|| open.offers(Control::Vouch))).map(|check| {
            // While the run goes on, the check may yet hold by itself.
            let class = if matches!(phase, Phase::Running | Phase::Waiting) { "vouch when-open" } else { "vouch" };
            let vouch = consent("vouch", "", open.sends(Command::Vouch { step: step.id.clone() }));
            group(class, parts![paragraph("muted", t_with("not_seen", &[check])), vouch])
        });
    parts![vouch, untrack(|| open.offers(Control::AskForChanges)).then(|| feedback::comment(open, step.id.clone()))]
        .into_any()
}
