//! The `layout` interface.

use countersign_core::review::{Card, Layout, Line, LineKind, Phrasebook, ViewPart, diff};

use crate::bindings::countersign::planner::types::Tool;
use crate::bindings::exports::countersign::planner::layout as wit;
use crate::convert::{Convert, catalogue, enums, records};
use crate::plans::HeldPlan;
use crate::sessions::HeldSession;
use crate::{Component, now};

enums! {
    LineKind => wit::LineKind { Heading Text Warning Diff Value ChangesTable ValuesTable Preview };
    wit::ViewPart => ViewPart { Proposal Card Questions Waiting Report Record };
}

records! {
    Line => wit::Line { kind margin text }
}

impl wit::Guest for Component {
    fn session_lines(session: wit::SessionBorrow<'_>, part: wit::ViewPart) -> Vec<wit::Line> {
        let view = session.get::<HeldSession>().0.borrow().view(&Phrasebook::default(), now());
        Layout::of_view(&view, part.convert()).convert()
    }

    fn plan_lines(plan: wit::PlanBorrow<'_>, tools: Vec<Tool>) -> Result<Vec<wit::Line>, String> {
        let card = Card::of(&plan.get::<HeldPlan>().plan, &catalogue(tools)?, &Phrasebook::default(), now());
        Ok(Layout::of_card(&card).convert())
    }

    fn diff_lines(
        plan: wit::PlanBorrow<'_>,
        earlier: wit::PlanBorrow<'_>,
        tools: Vec<Tool>,
    ) -> Result<Vec<wit::Line>, String> {
        let (earlier, later) = (&earlier.get::<HeldPlan>().plan, &plan.get::<HeldPlan>().plan);
        Ok(Layout::of_changes(&diff(earlier, later, &catalogue(tools)?, &Phrasebook::default())).convert())
    }

    fn visible(text: String) -> String {
        countersign_core::text::visible(&text)
    }
}
