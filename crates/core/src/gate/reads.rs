//! Which calls need no grant.

use serde_json::Value;
use url::Url;

use super::{Attempt, Gate};
use crate::plan::web_address;
use crate::state::{Run, named_sites};
use crate::text::shorten;
use crate::{Effect, Role};

pub(super) enum Reading {
    /// A read inside the read scope.
    Inside,
    /// A read of something else, and what.
    Outside(String),
    /// Not a read; for a command line, why not.
    No(Option<String>),
}

impl Gate<'_> {
    pub(super) fn reading(&self, attempt: &Attempt, lease: Option<&Run>) -> Reading {
        if let Err(why) = self.only_reads(attempt) {
            return Reading::No(why);
        }
        let outside = attempt.with_roles().find_map(|(role, value)| self.beyond_scope(role, value, lease));
        match (outside, attempt.call.context.url.as_deref()) {
            (Some(what), _) => Reading::Outside(what),
            (None, Some(address)) if !attempt.page().is_some_and(|page| self.may_read_page(page, lease)) => {
                Reading::Outside(format!("the page {} is outside the sites that may be read", shorten(address, 200)))
            }
            (None, _) => Reading::Inside,
        }
    }

    fn only_reads(&self, attempt: &Attempt) -> Result<(), Option<String>> {
        let mut lines = attempt.with_roles().filter(|(role, _)| *role == Role::Shell).peekable();
        if lines.peek().is_none() {
            return if attempt.effect == Effect::Read { Ok(()) } else { Err(None) };
        }
        // Another argument, such as an environment, could change what the line does.
        let understood = attempt.targets().all(|(name, _)| attempt.tool.roles.contains_key(name));
        if attempt.observed_destructive || !understood {
            return Err(None);
        }
        lines.try_for_each(|(_, line)| {
            self.scope.reads_only(line.as_str().ok_or(None)?).map_err(|objection| Some(objection.to_string()))
        })
    }

    fn beyond_scope(&self, role: Role, value: &Value, lease: Option<&Run>) -> Option<String> {
        match (role, value.as_str(), lease) {
            (Role::Shell, ..) => None,
            (_, None, _) => Some("a path or address must be text".to_owned()),
            (Role::Path, Some(path), _) => self.scope.readable(path).err().map(|objection| objection.to_string()),
            (Role::Url, Some(_), None) => Some("no address can be fetched before a plan is approved".to_owned()),
            (Role::Url, Some(address), Some(run)) => (!web_address(address).is_some_and(|url| run.reaches(&url)))
                .then(|| format!("{} is outside the plan's sites", shorten(address, 200))),
        }
    }

    fn may_read_page(&self, page: &Url, lease: Option<&Run>) -> bool {
        if let Some(run) = lease {
            return run.reaches(page);
        }
        // A host that named no page at the start vouches for the one in the call.
        self.state.opening.page.is_none() || self.may_visit_unapproved(page)
    }

    /// Before approval: the site that the person is on, those that they named, and those of an earlier approval.
    pub(super) fn may_visit_unapproved(&self, page: &Url) -> bool {
        let users_page = self.state.opening.page.as_deref().and_then(web_address);
        users_page.is_some_and(|url| url.origin() == page.origin())
            || self.state.run.as_ref().is_some_and(|earlier| earlier.reaches(page))
            || named_sites(self.state).iter().any(|site| site.contains(page))
    }
}
