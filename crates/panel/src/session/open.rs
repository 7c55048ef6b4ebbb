//! The state of the session that is showing, and the way to send it commands.

use std::mem::{Discriminant, discriminant};

use countersign_core::review::Table;
use countersign_core::{Control, Phase};
use countersign_messages::{Command, Comment, Export, Request, Screen, Start};
use leptos::prelude::*;

use super::table::EditsByTable;
use super::unsent::{UnsentAnswers, UnsentInput};
use crate::bridge::{self, ask, download, require_access, t};
use crate::drafts::{saved_signal, session_draft_name};
use crate::state::{Panel, SessionId};

#[derive(Clone, Copy)]
pub(super) struct OpenSession {
    pub(super) panel: Panel,
    pub(super) id: StoredValue<SessionId>,
    /// The number of the run that `screen` shows, if it is not the session as it is now.
    pub(super) past_run: Option<u32>,
    pub(super) screen: RwSignal<Screen>,
    controls: Memo<Vec<Control>>,
    /// The kinds of command that the background has yet to answer.
    pending_commands: StoredValue<Vec<Discriminant<Command>>>,

    pub(super) unsent: RwSignal<UnsentInput>,
    /// They are sent with [`UnsentInput::Feedback`].
    pub(super) comments: RwSignal<Vec<Comment>>,
    /// Feedback that the planner never answered. The next request for changes starts from it.
    pub(super) withdrawn_feedback: RwSignal<String>,
    pub(super) answers: RwSignal<UnsentAnswers>,
    /// Edits to the card's table, by revision.
    pub(super) plan_edits: RwSignal<EditsByTable>,
    /// Edits to a table of values to confirm, by question.
    pub(super) value_edits: RwSignal<EditsByTable>,

    /// How the run starts if it is approved, and with which model if not the first.
    pub(super) start: RwSignal<Start>,
    pub(super) model: RwSignal<Option<String>>,
    /// The person asked for a plan only, and has since chosen to run it.
    pub(super) wants_to_run: RwSignal<bool>,
}

impl OpenSession {
    pub(super) fn new(panel: Panel, id: SessionId, past_run: Option<u32>, screen: Screen) -> Self {
        let name = |kind| session_draft_name(kind, id.as_str());
        let screen = RwSignal::new(screen);
        Self {
            panel,
            past_run,
            screen,
            controls: Memo::new(move |_| screen.read().controls.clone()),
            pending_commands: StoredValue::default(),
            unsent: saved_signal(&name("draft"), panel.notice),
            comments: saved_signal(&name("comments"), panel.notice),
            withdrawn_feedback: saved_signal(&name("withdrawn"), panel.notice),
            answers: saved_signal(&name("answers"), panel.notice),
            plan_edits: saved_signal(&name("table"), panel.notice),
            value_edits: saved_signal(&name("values"), panel.notice),
            start: RwSignal::default(),
            model: RwSignal::default(),
            wants_to_run: RwSignal::default(),
            id: StoredValue::new(id),
        }
    }

    /// As a request names it.
    pub(super) fn id(self) -> String {
        self.id.read_value().as_str().to_owned()
    }

    /// A part of the screen. The whole screen arrives at every change, but this notifies only when its part differs.
    pub(super) fn select<T: PartialEq + Send + Sync + 'static>(self, part: fn(&Screen) -> T) -> Memo<T> {
        Memo::new(move |_| self.screen.with(part))
    }

    /// The card's table, which is empty if it has none.
    pub(super) fn select_table(self) -> Memo<Table> {
        self.select(|screen| screen.view.card.as_ref().and_then(|card| card.table.clone()).unwrap_or_default())
    }

    /// Whether the core would accept it now.
    pub(super) fn offers(self, control: Control) -> bool {
        self.controls.read().contains(&control)
    }

    /// Whether the plan on the card can be approved. With [`Control::Decide`], Approve is for an amendment instead.
    pub(super) fn offers_plan_approval(self) -> bool {
        self.offers(Control::Approve) && !self.offers(Control::Decide)
    }

    /// Whether the plan is only to be looked at.
    pub(super) fn is_plan_only(self) -> bool {
        self.screen.with(|screen| screen.plan_only && screen.view.phase == Phase::Proposed) && !self.wants_to_run.get()
    }

    /// The revision on the card.
    pub(super) fn revision(self) -> Option<String> {
        self.screen.read().view.card.as_ref().map(|card| card.revision.clone())
    }

    /// The revision on the card, if Approve would take edits to its table.
    pub(super) fn editable_revision(self) -> Option<String> {
        if self.offers_plan_approval() && !self.is_plan_only() { self.revision() } else { None }
    }

    /// Does nothing while a command of the same kind is on its way. Call it in the click itself, since it may ask the
    /// browser for access to the plan's sites.
    pub(super) fn send(self, command: Command) {
        let kind = discriminant(&command);
        if self.pending_commands.read_value().contains(&kind) {
            return;
        }
        self.pending_commands.write_value().push(kind);
        let origins = if acts_on_sites(&command) { self.screen.read_untracked().origins.clone() } else { Vec::new() };
        let access = require_access(origins, t("declined_sites"));
        let id = self.id();
        self.panel.attempt(async move {
            let result = match access.await {
                Ok(()) => bridge::command(id, command.clone()).await,
                Err(declined) => Err(declined),
            };
            self.pending_commands.try_update_value(|kinds| kinds.retain(|other| *other != kind));
            result?;
            self.clear_input_for(&command);
            Ok(())
        });
    }

    /// Drops what the person typed for this command, now that the session holds it.
    fn clear_input_for(self, command: &Command) {
        match command {
            Command::Approve { .. } | Command::ApproveForLaterRuns { .. } => {
                self.plan_edits.try_set(EditsByTable::default());
            }
            Command::ConfirmValues { .. } => {
                self.value_edits.try_set(EditsByTable::default());
            }
            Command::Answer(_) => {
                self.answers.try_set(UnsentAnswers::default());
            }
            Command::EditOutline(_) | Command::EditText { .. } => self.close_editor(),
            Command::AskForChanges { .. } | Command::Reject(_) => self.discard_feedback(),
            _ => {}
        }
    }

    pub(super) fn close_editor(self) {
        self.unsent.try_set(UnsentInput::None);
    }

    pub(super) fn discard_feedback(self) {
        self.unsent.try_set(UnsentInput::None);
        self.comments.try_set(Vec::new());
    }

    /// Saves the file that `request` is answered with.
    pub(super) fn download(self, request: Request) {
        self.panel.attempt(async move {
            let file: Export = ask(request).await?;
            download(&file.file_name, &file.text);
            Ok(())
        });
    }
}

fn acts_on_sites(command: &Command) -> bool {
    use Command::{Allow, Approve, ApproveForLaterRuns, ConfirmValues, Resume, Retry, RunNow};
    matches!(
        command,
        Approve { .. } | ApproveForLaterRuns { .. } | Allow { .. } | ConfirmValues { .. } | Resume | Retry | RunNow
    )
}
