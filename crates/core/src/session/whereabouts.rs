//! The sites that a session may work on, and the page where its work was last seen.

use super::Session;
use crate::contract::Contract;
use crate::effect::{self, Look, PageEffect};
use crate::observed::Request;
use crate::plan::{Origin, Site, web_address};
use crate::state::{Author, CallRecord, Outcome, named_sites};
use crate::{Role, ToolKind, mask};

impl Session {
    /// Whether any revision has been approved.
    pub fn was_approved(&self) -> bool {
        self.state().run.is_some()
    }

    /// The origins of the approved plan. `None` if there is none to hold the run to.
    pub fn bounds(&self) -> Option<Vec<Origin>> {
        self.state().run.as_ref().filter(|run| !run.confirms_each).map(|run| origins(&run.contract))
    }

    /// The origins of the plan on the card, which a browser must be allowed to reach before it is approved.
    pub fn card_origins(&self) -> Vec<Origin> {
        let shown = self.state().under_review().and_then(|at| self.state().revisions.get(at));
        shown.map(|revision| origins(&Contract::of(revision.plan.clone()))).unwrap_or_default()
    }

    /// The sites that the planner may look at: the one that the person is on, those that they named, and those of an
    /// earlier approval.
    pub fn planning_bounds(&self) -> Vec<Origin> {
        let sites =
            self.state().opening.page.as_deref().and_then(Site::of).into_iter().chain(named_sites(self.state()));
        let approved = self.state().run.iter().flat_map(|run| origins(&run.contract));
        sites.flat_map(|site| site.origins()).chain(approved).collect()
    }

    /// Where a run that has no page yet should open one: where it last was, or where it was asked for, or its first site.
    pub fn starting_page(&self) -> Option<String> {
        let run = self.state().run.as_ref()?;
        let last = self
            .state()
            .calls
            .values()
            .rev()
            .filter(|record| record.in_run)
            .find_map(|record| record.called.call.context.url.as_deref());
        let known = last.into_iter().chain(self.state().opening.page.as_deref()).map(str::to_owned);
        let first = run.contract.places().into_iter().map(|place| place.replacen("*.", "", 1));
        let first = first.map(|place| if place.contains("://") { place } else { format!("https://{place}") });
        known
            .chain(first)
            .find(|page| !page.contains(mask::MASK) && web_address(page).is_some_and(|url| run.reaches(&url)))
    }

    /// Whether the run may work on this page. With no run yet, any web page will do.
    pub fn can_work_on(&self, address: &str) -> bool {
        web_address(address).is_some_and(|url| self.state().run.as_ref().is_none_or(|run| run.reaches(&url)))
    }

    /// The latest page of the run that can be loaded again without changing anything. Before a run, it is the page
    /// that the planner was asked about.
    pub fn page_to_reopen(&self) -> Option<String> {
        let state = self.state();
        let was_planned_there = state.opening.cloned_from.is_none()
            && state.revisions.first().is_none_or(|first| first.author == Author::Model);
        let asked_on = state.opening.page.clone().filter(|_| state.run.is_some() || was_planned_there);
        let calls = state.calls.values().rev().filter(|record| record.in_run);
        let visited = calls.flat_map(|record| [self.destination(record), record.called.call.context.url.clone()]);
        let is_usable = |page: &String| {
            let request = Request { method: "GET".to_owned(), url: page.clone(), body: None };
            self.can_work_on(page) && !page.contains(mask::MASK) && !effect::is_change(&request, &[])
        };
        visited.chain([asked_on, self.starting_page()]).flatten().find(is_usable)
    }

    /// Where a call that only followed a link or went to an address has led.
    fn destination(&self, record: &CallRecord) -> Option<String> {
        let call = &record.called.call;
        let has_moved = record.called.on_page == Some(PageEffect::Look(Look::Moves))
            && matches!(record.outcome, Some((Outcome::Succeeded, _)));
        let tool = self.environment.tools.get(&call.tool).filter(|_| has_moved)?;
        match tool.kind()? {
            ToolKind::Navigate => call.args.get(tool.argument_with(Role::Url)?)?.as_str().map(str::to_owned),
            ToolKind::Press => call.context.link.clone(),
            _ => None,
        }
    }
}

fn origins(contract: &Contract) -> Vec<Origin> {
    Origin::all_of(&contract.sites, &contract.prefixes)
}
