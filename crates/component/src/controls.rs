//! The types of the `controls` interface.

use countersign_core::{Control, WaitsFor};

use crate::bindings::countersign::planner::controls as wit;
use crate::convert::{Convert, enums};

enums! {
    WaitsFor => wit::WaitsFor { Agent Person Clock Retry Nothing };
}

impl Convert<wit::Control> for Control {
    fn convert(self) -> wit::Control {
        match self {
            Self::Approve => wit::Control::Approve,
            Self::Edit => wit::Control::Edit,
            Self::AskForChanges => wit::Control::AskForChanges,
            Self::Advise => wit::Control::Advise,
            Self::Answer => wit::Control::Answer,
            Self::Reject => wit::Control::Reject,
            Self::Cancel => wit::Control::Cancel,
            Self::Pause => wit::Control::Pause,
            Self::Resume => wit::Control::Resume,
            Self::Retry => wit::Control::Retry,
            Self::ReviewAgain => wit::Control::ReviewAgain,
            Self::RunNow => wit::Control::RunNow,
            Self::StopRun => wit::Control::StopRun,
            Self::Decide => wit::Control::Decide,
            Self::Vouch => wit::Control::Vouch,
            Self::Clone => wit::Control::CloneSession,
            Self::SaveRoutine => wit::Control::SaveRoutine,
        }
    }
}
