//! Why a call was refused, for the person. The gate's own message tells the model what to do instead.

use countersign_host::types::Reason;

pub(super) fn why(reason: Reason) -> &'static str {
    match reason {
        Reason::Malformed | Reason::UnknownTool | Reason::RowNeeded => "The agent did not write this call correctly.",
        Reason::Protected => "No plan can allow a call on Countersign's own files or commands.",
        Reason::NotApproved => "No plan is approved yet.",
        Reason::NotRunning => "The run had stopped.",
        Reason::Waiting => "A question for you comes first.",
        Reason::OutsideScope => "It is outside the workspace or may hold secrets, and no approved plan allows it.",
        Reason::StepNotOpen => "It belongs to a step that is finished or not yet reached.",
        Reason::UnnamedArgument | Reason::MissingValue | Reason::OutsideLimit => "It goes beyond what the plan allows.",
        Reason::OutsideSites => "It is outside the plan's sites.",
        Reason::CallsUsed => "The plan's count for this is used up.",
        Reason::TotalExceeded => "It would go over the plan's total.",
        Reason::RowActed => "That item has had this done already, or may have.",
        _ => "The plan does not allow it.",
    }
}
