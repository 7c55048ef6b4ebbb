//! What another loop adds to its conversation, so that nothing which was sent before has to change.

use countersign_core::review::Phrasebook;
use countersign_core::{Phase, Session, Time};

use super::prompt::standing;
use crate::executor::progress::RunProgress;
use crate::planner::{self, Round};
use crate::{Settings, executor};

/// What the model has been told in its present conversation.
#[derive(Default)]
pub(super) struct Told {
    /// The session's id, its run and its round of planning. The model is told everything again when any of them changes.
    about: (String, u32, Round),
    standing: String,
    /// `None` until the approved plan has been given whole.
    progress: Option<Vec<String>>,
}

impl Told {
    /// What the model has yet to be told, which counts as told from now on.
    pub(super) fn news(&mut self, session: &Session, zone: Option<&str>, now: Time) -> String {
        let about = (session.opening().id.clone(), session.runs_started(), Round::of(session));
        if about != self.about {
            *self = Self { about, ..Self::default() };
        }
        let mut parts = Vec::new();
        let mut standing = standing(session, now);
        if let Some(zone) = zone
            && session.phase(now) == Phase::Planning
        {
            standing = format!("{} {standing}", planner::tools::today(zone, now));
        }
        if standing != self.standing {
            parts.push(standing.clone());
            self.standing = standing;
        }
        if session.phase(now) == Phase::Running {
            parts.extend(self.about_the_run(session));
        }
        parts.join("\n").trim_end().to_owned()
    }

    fn about_the_run(&mut self, session: &Session) -> Option<String> {
        let book = Phrasebook::default();
        let agenda = session.agenda(&book)?;
        let progress = RunProgress::of(session, &agenda);
        let Some(told) = self.progress.replace(progress.lines()) else {
            return Some(executor::prompt::system(session, &agenda, &Settings::default()) + progress.whole());
        };
        let news = progress.since(&told);
        (!news.is_empty()).then(|| format!("Progress:\n{news}"))
    }
}
