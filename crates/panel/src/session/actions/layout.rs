//! Which buttons the action bar has. The core's controls say what works, and the phase says where each goes.

use countersign_core::review::{NoteKind, ScheduleView};
use countersign_core::{Control, Phase, Session};
use countersign_messages::Screen;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum BarItem {
    Approve,
    ApproveForLaterRuns,
    DownloadPlan,
    RunPlan,
    Edit,
    AskOrReject,
    AskForChanges,
    Critique,
    Scope,
    BackToPlan,
    ReviewAgain,
    Resume,
    Retry,
    RunNow,
    Pause,
    Cancel,
    KeepApproved,
    Stop,
    StopRun,
    Revoke,
    ClonePlan,
    EditRequest,
    NewRequest,
    FollowUp,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Layout {
    pub(super) buttons: Vec<BarItem>,
    /// The line of lesser actions below the buttons, in the phases that have one.
    pub(super) links: Option<Vec<BarItem>>,
}

/// All that the buttons depend on. When any of it changes, the consent buttons are created anew.
#[derive(Clone, Default, PartialEq)]
pub(super) struct BarState {
    phase: Phase,
    controls: Vec<Control>,
    pub(super) revision: Option<String>,
    schedule: Option<ScheduleView>,
    /// A change to a scheduled plan is being written or reviewed.
    has_draft: bool,
    pub(super) approves_one_run: bool,
    /// The run waits for the person to log in or answer a CAPTCHA.
    pub(super) is_handed_over: bool,
    has_error: bool,
    is_unscoped: bool,
    /// No button reads this, but a critique that arrives moves the card, as a new revision would.
    has_critique: bool,

    // The screen does not say these, so `of` leaves them false.
    pub(super) is_plan_only: bool,
    pub(super) is_nothing_ticked: bool,
    pub(super) is_web_review: bool,
}

impl BarState {
    pub(super) fn of(Screen { view, last_error, controls, .. }: &Screen) -> Self {
        Self {
            phase: view.phase,
            controls: controls.clone(),
            revision: view.card.as_ref().map(|card| card.revision.clone()),
            schedule: view.schedule.clone(),
            has_draft: view.has_draft,
            approves_one_run: view.approves_one_run,
            is_handed_over: [Session::NEEDS_LOGIN, Session::NEEDS_CAPTCHA].contains(&view.message.as_str()),
            has_error: last_error.is_some(),
            is_unscoped: view.card.iter().flat_map(|card| &card.lints).any(|lint| lint.kind == NoteKind::Unscoped),
            has_critique: view.critique.is_some(),
            ..Self::default()
        }
    }

    pub(super) fn can_approve(&self) -> bool {
        self.offers(Control::Approve) && !self.is_nothing_ticked
    }

    /// Whether a run of the schedule is waiting to go on.
    pub(super) fn is_suspended(&self) -> bool {
        self.schedule.as_ref().is_some_and(|schedule| schedule.suspended)
    }

    pub(super) fn layout(&self) -> Layout {
        let mut layout = self.places();
        layout.buttons.retain(|item| self.shows(*item));
        if let Some(links) = &mut layout.links {
            links.retain(|item| self.shows(*item));
            // Revoke is among the links only while the red button is taken by stopping one run.
            links.retain(|item| *item != BarItem::Revoke || self.offers(Control::StopRun));
        }
        layout
    }

    /// Where each item would go in this phase, whether or not it works now.
    fn places(&self) -> Layout {
        use BarItem::*;
        let buttons = |buttons: &[BarItem]| Layout { buttons: buttons.to_vec(), links: None };
        let with_links =
            |buttons: &[BarItem], links: &[BarItem]| Layout { buttons: buttons.to_vec(), links: Some(links.to_vec()) };
        // Giving up a change to a scheduled plan must not end the schedule.
        let cancel = if self.has_draft { KeepApproved } else { Cancel };
        let stop = self.stop_item();
        let has_plan = self.revision.is_some();

        match self.phase {
            Phase::Proposed if has_plan && self.is_plan_only => {
                with_links(&[DownloadPlan, Edit, cancel], &[AskOrReject, Critique, Scope, RunPlan])
            }
            Phase::Proposed if has_plan => {
                with_links(&[Approve, ApproveForLaterRuns, Edit, cancel], &[AskOrReject, Critique, Scope])
            }
            Phase::Proposed | Phase::Questions => buttons(&[Edit, cancel]),
            Phase::Planning if !self.has_error && !self.has_draft => buttons(&[EditRequest, BackToPlan, stop]),
            Phase::Planning if self.shows(BackToPlan) => buttons(&[EditRequest, BackToPlan, cancel]),
            Phase::Planning => buttons(&[EditRequest, Edit, cancel]),
            Phase::Stale => with_links(&[ClonePlan, Edit, cancel], &[AskOrReject]),
            Phase::Scheduled => with_links(&[RunNow, Pause, Edit, stop], &[AskForChanges, Revoke]),
            Phase::Running | Phase::Waiting => with_links(&[Pause, stop], &[Revoke]),
            Phase::Paused | Phase::Stalled => with_links(&[Resume, ReviewAgain, Edit, stop], &[AskForChanges, Revoke]),
            Phase::Failed if has_plan => {
                with_links(&[Retry, ReviewAgain, Edit, ClonePlan], &[AskForChanges, NewRequest])
            }
            _ if self.is_web_review => Layout::default(),
            Phase::Failed | Phase::Completed | Phase::Rejected | Phase::Cancelled | Phase::Answered => {
                with_links(&[FollowUp], &[NewRequest, ClonePlan, EditRequest])
            }
        }
    }

    /// Stopping one run of a schedule is not the same as ending the schedule.
    fn stop_item(&self) -> BarItem {
        if self.offers(Control::StopRun) {
            BarItem::StopRun
        } else if self.schedule.as_ref().is_some_and(|schedule| !schedule.running || schedule.suspended) {
            BarItem::Revoke
        } else {
            BarItem::Stop
        }
    }

    fn shows(&self, item: BarItem) -> bool {
        use BarItem::*;
        match item {
            // A plan that cannot be approved keeps the button, disabled: see `can_approve`.
            Approve => true,
            ApproveForLaterRuns => self.approves_one_run,
            Edit => self.offers(Control::Edit),
            AskOrReject | AskForChanges => self.offers(Control::AskForChanges),
            Critique => self.offers(Control::Advise),
            Scope => self.offers(Control::Advise) && self.is_unscoped,
            BackToPlan | ReviewAgain => self.offers(Control::ReviewAgain),
            Resume => self.offers(Control::Resume),
            Retry => self.offers(Control::Retry),
            RunNow => self.offers(Control::RunNow),
            Pause => self.offers(Control::Pause),
            Cancel | Stop | Revoke => self.offers(Control::Cancel),
            KeepApproved => self.offers(Control::Reject),
            StopRun => self.offers(Control::StopRun),
            ClonePlan => self.offers(Control::Clone),
            // The rest are the panel's own, and have no control. Once there is a plan, it is the plan that is edited.
            EditRequest => !self.is_web_review && !self.offers(Control::Clone),
            NewRequest | FollowUp => !self.is_web_review,
            DownloadPlan | RunPlan => true,
        }
    }

    fn offers(&self, control: Control) -> bool {
        self.controls.contains(&control)
    }
}

#[cfg(test)]
mod tests {
    use super::BarItem::*;
    use super::*;

    fn state(phase: Phase, controls: &[Control]) -> BarState {
        BarState { phase, controls: controls.to_vec(), revision: Some("abc".into()), ..BarState::default() }
    }

    #[test]
    fn with_no_controls_no_phase_offers_a_command() {
        use Phase::*;
        let phases =
            [Planning, Questions, Proposed, Stale, Scheduled, Running, Waiting, Paused, Stalled, Failed, Completed];
        for phase in phases {
            let state = state(phase, &[]);
            let Layout { buttons, links } = state.layout();
            for item in buttons.into_iter().chain(links.unwrap_or_default()) {
                assert!(matches!(item, Approve | EditRequest | NewRequest | FollowUp), "{item:?} in {phase:?}");
            }
            assert!(!state.can_approve());
        }
    }

    #[test]
    fn a_proposal_with_nothing_ticked_cannot_be_approved() {
        let proposal = state(Phase::Proposed, &[Control::Approve, Control::Edit, Control::Cancel]);
        assert_eq!(proposal.layout().buttons, [Approve, Edit, Cancel]);
        assert!(proposal.can_approve());
        assert!(!BarState { is_nothing_ticked: true, ..proposal }.can_approve());
    }

    #[test]
    fn a_stale_plan_can_be_edited() {
        let stale = state(Phase::Stale, &[Control::Edit, Control::Clone, Control::Cancel]);
        assert_eq!(stale.layout().buttons, [ClonePlan, Edit, Cancel]);
    }

    #[test]
    fn a_plan_that_is_only_to_be_read_has_no_approve() {
        let layout = BarState { is_plan_only: true, ..state(Phase::Proposed, &[Control::Approve]) }.layout();
        assert_eq!(layout, Layout { buttons: vec![DownloadPlan], links: Some(vec![RunPlan]) });
    }

    #[test]
    fn giving_up_a_draft_keeps_the_schedule() {
        let draft = BarState { has_draft: true, ..state(Phase::Proposed, &[Control::Reject, Control::Cancel]) };
        assert_eq!(draft.layout().buttons, [Approve, KeepApproved]);
    }

    #[test]
    fn stopping_one_run_is_apart_from_revoking_its_schedule() {
        let layout = |phase, running, controls: &[Control]| {
            let schedule = Some(ScheduleView { running, ..ScheduleView::default() });
            BarState { schedule, ..state(phase, controls) }.layout()
        };
        let during_a_run = layout(Phase::Running, true, &[Control::StopRun, Control::Cancel]);
        assert_eq!(during_a_run, Layout { buttons: vec![StopRun], links: Some(vec![Revoke]) });
        let between_runs = layout(Phase::Scheduled, false, &[Control::Cancel]);
        assert_eq!(between_runs, Layout { buttons: vec![Revoke], links: Some(Vec::new()) });
    }

    #[test]
    fn the_web_review_takes_no_further_request() {
        let ended = state(Phase::Completed, &[]);
        assert_eq!(ended.layout().buttons, [FollowUp]);
        assert_eq!(BarState { is_web_review: true, ..ended }.layout(), Layout::default());
    }
}
