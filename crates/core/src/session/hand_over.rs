//! Pauses a run at what only the person can get past.

use super::Session;
use crate::observed::Traffic;
use crate::state::{Event, Phase};
use crate::{Time, Tool, ToolKind};

impl Session {
    pub const NEEDS_LOGIN: &str = "The site asks for a login. Log in, in the run's tab, and then continue.";
    pub const NEEDS_CAPTCHA: &str = "The site shows a CAPTCHA. Answer it in the run's tab, and then continue.";

    pub(super) fn hand_over_the_page(&mut self, traffic: &Traffic, now: Time) {
        let why = if traffic.captcha {
            Self::NEEDS_CAPTCHA
        } else if traffic.login_page && !self.may_log_in() {
            Self::NEEDS_LOGIN
        } else {
            return;
        };
        if self.state().phase() == Phase::Running && self.has_changes_left() {
            self.interrupt(Event::Paused { why: why.to_owned() }, why, now);
        }
    }

    /// Typing a password needs a grant, and other typing does not.
    fn may_log_in(&self) -> bool {
        let Some(granted) = self.granted_tools() else { return false };
        let types =
            |tool: &Tool| tool.kind() == Some(ToolKind::Fill) && tool.arguments().any(|(name, _)| name == "text");
        self.environment.tools.iter().any(|tool| types(tool) && granted.contains(tool))
    }

    /// A run whose last row has just ended needs no login to report that.
    fn has_changes_left(&self) -> bool {
        let has_table = self.granted_tools().is_some_and(|granted| granted.has_rows);
        !has_table || self.state().run.as_ref().is_some_and(|run| run.rows.resolved() < run.rows.iter().len())
    }
}
