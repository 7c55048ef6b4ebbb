//! The only code that opens a lease.

use std::collections::{BTreeMap, BTreeSet};

use super::{Control, Session, invalid};
use crate::contract::{Contract, IndexedGrant};
use crate::plan::{Check, Key, Limit, Plan, Rule, Schedule, Site, Step, Subject, web_address};
use crate::state::{Approver, Author, Binding, Event, Mode, PendingQuestion, Phase, UsersWords};
use crate::{Effect, Problem, Reason, Refusal, Review, Role, Time, Tool, json};

impl Session {
    /// Whether what is before the person is a change that a run of a repeating schedule asked for. Approving it then
    /// holds for that run only, unless they approve it for later runs.
    pub fn approves_one_run(&self, now: Time) -> bool {
        let state = self.state();
        // An edit of what a run was given for itself still holds all of that.
        let builds_on_one_run = state.lasting.is_some() && state.under_draft.is_some();
        let is_asked_for = matches!(state.pending_question, Some((_, PendingQuestion::Amendment { .. })))
            || (state.is_replanning() || builds_on_one_run) && state.phase() == Phase::Proposed;
        let shown = state.under_review().and_then(|at| state.revisions.get(at));
        is_asked_for && self.in_repeating_run() && shown.is_some_and(|shown| self.keeps_standing(&shown.plan, now))
    }

    pub(super) fn approve(
        &mut self,
        revision: &str,
        by: Approver,
        files: &BTreeMap<String, String>,
        now: Time,
    ) -> Result<(), Refusal> {
        self.approve_for(revision, by, files, self.approves_one_run(now), now)
    }

    pub(super) fn approve_for(
        &mut self,
        revision: &str,
        by: Approver,
        files: &BTreeMap<String, String>,
        one_run: bool,
        now: Time,
    ) -> Result<(), Refusal> {
        let phase = self.state().phase();
        match phase {
            Phase::Questions => return Err(Refusal::new(Reason::OpenQuestions, "Answer the open questions first.")),
            Phase::Stale => return Err(self.stale()),
            _ => self.require(Control::Approve, "approve")?,
        }
        // An amendment answers a question. It neither ends a pause nor renews an approval that is void.
        let pause = matches!(phase, Phase::Paused | Phase::Stalled).then(|| self.state().phase_message.clone());
        if let Some(why) = self.approval_void_reason().filter(|_| pause.is_some()) {
            return Err(Refusal::new(Reason::NotCurrent, why));
        }
        let current = self.state().under_review().and_then(|at| self.state().revisions.get(at));
        let Some(current) = current.filter(|current| current.hash == revision) else {
            return Err(Refusal::new(
                Reason::NotCurrent,
                "That is not the current revision. Review the plan as it is now.",
            ));
        };
        let obstacles = self.obstacles(&current.plan, now);
        if !obstacles.is_empty() {
            let said: Vec<_> = obstacles.iter().map(Problem::in_words).collect();
            return Err(Refusal::new(Reason::InvalidPlan, said.join("\n")));
        }
        let changed = self.state().relied_on.iter().filter(|(path, digest)| files.get(*path) != Some(digest));
        let changed: Vec<_> = changed.map(|(path, _)| path.clone()).collect();
        if !changed.is_empty() {
            self.record(Event::WentStale { files: changed }, now);
            return Err(self.stale());
        }
        let binding = self.binding(&current.plan);
        let schedule = current.plan.schedule.as_ref().filter(|_| !self.keeps_standing(&current.plan, now));
        let expires =
            schedule.map(|schedule| schedule.expiry(now)).transpose().map_err(|problem| invalid(&[problem]))?;
        let revision = revision.to_owned();
        let event = if one_run {
            Event::ApprovedForRun { revision, by, binding }
        } else {
            Event::Approved { revision, by, binding, expires }
        };
        self.record(event, now);
        if let Some(why) = pause {
            self.record(Event::Paused { why }, now);
        }
        Ok(())
    }

    /// Approves the current revision if the user's Plan before Act setting says so.
    pub(super) fn approve_by_rule(&mut self, now: Time) -> Result<(), Refusal> {
        let no_rule = || Refusal::new(Reason::NoRule, "No rule approves this, so a person must.");
        match (self.environment.policy.review, self.state().revision()) {
            _ if self.state().opening.mode != Mode::Act => Err(no_rule()),
            (Review::WhenChanging, Some(current))
                if self.state().run.is_none()
                    && current.plan.schedule.is_none()
                    && self.changes_nothing(&Contract::of(current.plan.clone())) =>
            {
                // Nothing can be harmed by a file that changed, so the planner's own digests serve.
                let (revision, files) = (current.hash.clone(), self.state().relied_on.clone());
                self.approve(&revision, Approver::OnlyReads, &files, now)
            }
            (Review::Off, None) => {
                self.require_phase(&[Phase::Planning], "start")?;
                let opening = &self.state().opening;
                let plan = Plan {
                    title: opening.request.clone(),
                    sites: opening.page.iter().filter_map(|page| Site::of(page)).collect(),
                    steps: vec![Step { id: "task".to_owned(), action: opening.request.clone(), ..Step::default() }],
                    ..Plan::default()
                };
                self.revise(&plan, Author::Person, Vec::new(), now)?;
                self.approve(&plan.revision(), Approver::ReviewOff, &self.state().relied_on.clone(), now)
            }
            _ => Err(no_rule()),
        }
    }

    /// Gives a paused, stalled or failed run its lease again, if its approval still stands.
    pub(super) fn renew_lease(&mut self, event: Event, now: Time) -> Result<(), Refusal> {
        if let Some(why) = self.approval_void_reason() {
            self.record(Event::Voided { why: why.clone() }, now);
            return Err(Refusal::new(Reason::NotCurrent, why));
        }
        self.record(event, now);
        Ok(())
    }

    pub(super) fn void_outdated_approval(&mut self, now: Time) {
        let phase = self.state().schedule_phase();
        if let Some(why) = self.approval_void_reason().filter(|_| phase.has_lease() || phase == Phase::Scheduled) {
            self.record(Event::Voided { why }, now);
        }
    }

    /// What keeps this plan from being approved here and now.
    pub(crate) fn obstacles(&self, plan: &Plan, now: Time) -> Vec<Problem> {
        let mut obstacles = plan.problems_in(&self.environment.tools, now);
        if plan.has_patches() && !self.environment.confines_commands {
            let message = "only a host with a sandbox applies rehearsed changes; ask for changes, to plan it here";
            obstacles.push(Problem::new("steps", message));
        }
        if self.keeps_standing(plan, now) {
            // The run that is under way may be the schedule's last.
            let used_up = plan.schedule.as_ref().and_then(|schedule| schedule.problem_from(now));
            obstacles.retain(|problem| Some(problem) != used_up.as_ref());
        } else if plan.schedule.is_some() && self.state().last_at > now.plus_seconds(Schedule::ON_TIME_SECONDS) {
            // The journal's time never goes back, so the runs until then would not start.
            let message = format!(
                "the clock is behind this session's record, which has reached {}; set it right, or clone the plan",
                self.state().last_at
            );
            obstacles.push(Problem::new("schedule", message));
        }
        obstacles
    }

    /// A change in the middle of a run leaves the same schedule's times and expiry as they are.
    pub(crate) fn keeps_standing(&self, plan: &Plan, now: Time) -> bool {
        self.state().standing.as_ref().is_some_and(|standing| {
            let lasts = standing.is_at_work() || now <= standing.expires;
            standing.current.is_some() && lasts && Some(&standing.schedule) == plan.schedule.as_ref()
        })
    }

    pub(crate) fn stale(&self) -> Refusal {
        let message = match self.state().changed_files.as_slice() {
            [] => "The proposal is too old to approve. Ask for changes, or clone it.".to_owned(),
            files => format!(
                "Files that the plan relied on have changed: {}. Ask for changes to plan again.",
                files.join(", ")
            ),
        };
        Refusal::new(Reason::Stale, message)
    }

    fn binding(&self, plan: &Plan) -> Binding {
        let environment = &self.environment;
        let mut names: BTreeSet<&str> = plan.placed_grants().map(|(_, grant)| grant.tool.as_str()).collect();
        names.extend(plan.steps.iter().flat_map(|step| &step.calls).map(|call| call.tool.as_str()));
        if plan.steps.iter().any(|step| matches!(step.check, Some(Check::Command(_)))) {
            let shells = environment.tools.iter().filter(|tool| tool.is_shell());
            names.extend(shells.map(|tool| tool.name.as_str()));
        }
        if plan.placed_grants().any(|(_, grant)| grant.is_for_files()) {
            let writers = environment.tools.iter().filter(|tool| tool.only_writes_files());
            names.extend(writers.map(|tool| tool.name.as_str()));
        }
        let runs_commands = names.iter().any(|name| environment.tools.get(name).is_some_and(Tool::is_shell));
        let definitions: Vec<_> = names.into_iter().map(|name| environment.tools.get(name)).collect();
        Binding {
            tools: json::digest(&json::canonical(&json::encode(&definitions))),
            workspace: environment.workspace.clone(),
            model: environment.model.clone().filter(|_| plan.may_use_model()),
            confined: runs_commands && environment.confines_commands,
        }
    }

    /// Why the approval no longer stands, if something that it named has changed.
    pub(super) fn approval_void_reason(&self) -> Option<String> {
        let (revision, then) = self.state().approval_in_force()?;
        let now = self.binding(&self.state().revisions.get(revision)?.plan);
        if then.confined && !now.confined {
            return Some("Commands no longer run in a sandbox here, so the plan must be approved again.".to_owned());
        }
        let changes = [
            (then.tools != now.tools, "A tool that the plan grants"),
            (then.workspace != now.workspace, "The workspace"),
            (then.model != now.model, "The model"),
        ];
        let (_, what) = changes.into_iter().find(|(changed, _)| *changed)?;
        Some(format!("{what} has changed since the approval, so the plan must be approved again."))
    }

    /// Whether the plan only reads, and visits only sites that the user named.
    fn changes_nothing(&self, contract: &Contract) -> bool {
        let said = UsersWords::of(self.state());
        let named = |address: &str| {
            web_address(address).as_ref().and_then(Site::of_url).is_some_and(|site| said.name_site(&site))
        };
        let harmless = |indexed: &IndexedGrant| {
            let Some(tool) = self.environment.tools.get(&indexed.grant.tool) else { return false };
            let is_address = |name: &str| tool.roles.get(name) == Some(&Role::Url);
            let visits = tool.effect == Effect::Write
                && !tool.roles.is_empty()
                // A switch, such as for a new tab, can carry nothing to the site.
                && tool.arguments().all(|(name, schema)| is_address(name) || schema.get("type").is_some_and(|kind| kind == "boolean"));
            let stays = |(key, limit): (Key, &Limit)| {
                let on_an_address = match key {
                    Key::Argument(name) => is_address(name),
                    Key::Context(subject) => *subject == Subject::Url,
                    Key::Field(_) => false,
                };
                match limit.rule().filter(|_| on_an_address) {
                    // The sites and prefixes of the whole plan are checked below.
                    Some(Rule::Site(_) | Rule::UrlPrefix(_)) => true,
                    // On a page, a whole address lets through a GET that changes something.
                    Some(Rule::Equals(value)) => value.as_str().is_some_and(named) && !tool.can_look(),
                    _ => false,
                }
            };
            (tool.effect == Effect::Read || visits) && indexed.grant.limits().all(stays)
        };
        contract.grants.iter().all(harmless)
            && contract.sites.iter().all(|site| said.name_site(site))
            && contract.prefixes.iter().all(|prefix| named(prefix.url().as_str()))
    }
}
