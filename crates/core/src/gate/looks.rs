//! Which actions on a page need no grant. The host makes them with their requests held.

use url::Url;

use super::{Attempt, Closest, Gate, Miss, Ruling, explain};
use crate::effect::{Look, PageEffect};
use crate::plan::web_address;
use crate::state::{Approver, Run};
use crate::text::shorten;
use crate::{Reason, Refusal, Role};

impl Gate<'_> {
    /// `None` if the call is no look at all.
    pub(super) fn look_before_approval(&self, attempt: &Attempt) -> Option<Result<Ruling, Refusal>> {
        let effect = attempt.on_page.filter(|_| is_look(attempt))?;
        if !effect.is_plain_look() {
            return Some(Err(explain::not_plain_look()));
        }
        Some(match address_outside(attempt, &|url| self.may_visit_unapproved(url)) {
            None => Ok(Ruling::look()),
            Some(address) => {
                let message = format!(
                    "{} is not on the user's site, nor on one that they named. Put it in the plan, or ask them.",
                    shorten(address, 200)
                );
                Err(Refusal::new(Reason::OutsideScope, message))
            }
        })
    }
}

/// Whether the call can pass as a look in this run.
pub(super) fn is_look_within(attempt: &Attempt, run: &Run) -> bool {
    // With no plan there is no grant that could let it send, so the person is asked.
    let is_asked = run.confirms_each && is_unclear(attempt);
    // No person has seen such a plan, so it may do only what the planner could.
    let goes_too_far = run.approver == Approver::OnlyReads && !attempt.on_page.is_some_and(PageEffect::is_plain_look);
    is_look(attempt) && !is_asked && !goes_too_far && address_outside(attempt, &|url| run.reaches(url)).is_none()
}

pub(super) fn is_unclear(attempt: &Attempt) -> bool {
    attempt.on_page == Some(PageEffect::Look(Look::Unclear))
}

/// A control that the plan names is meant to send. Pressed on the wrong record, it would leave the page showing a
/// change that was not made. Where the plan's fields are not there yet, it may be what opens their form.
pub(super) fn is_misuse_of_grant(attempt: &Attempt, closest: &Closest) -> bool {
    is_unclear(attempt) && closest.aim.control && !matches!(closest.miss, Miss::MissingField(_))
}

fn is_look(attempt: &Attempt) -> bool {
    let takes_only_addresses = attempt.targets().all(|(name, _)| attempt.tool.roles.get(name) == Some(&Role::Url));
    attempt.tool.can_look() && attempt.on_page.is_some() && !attempt.is_destructive() && takes_only_addresses
}

fn address_outside<'a>(attempt: &Attempt<'a>, reaches: &dyn Fn(&Url) -> bool) -> Option<&'a str> {
    let given = attempt.with_roles().map(|(_, value)| value.as_str().unwrap_or_default());
    let mut addresses = given.chain(attempt.call.context.url.as_deref()).chain(attempt.web_link());
    addresses.find(|address| !web_address(address).is_some_and(|url| reaches(&url)))
}
