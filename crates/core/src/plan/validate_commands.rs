//! Problems in what a plan lets commands change and reach.

use countersign_scope::{Scope, check_glob};

use super::{Grant, Plan};
use crate::text::shorten;
use crate::{Catalogue, Problem, Tool};

impl Plan {
    pub(super) fn command_problems(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        for (place, grant) in self.all_placed_grants() {
            problems.extend(problem_of(&grant).map(|message| Problem::new(place, message)));
        }
        problems
    }

    pub(super) fn command_problems_in(&self, tools: &Catalogue) -> Vec<Problem> {
        let mut problems = Vec::new();
        for (place, grant) in self.all_placed_grants() {
            let has_bounds = grant.changes.is_some() || !grant.reaches.is_empty();
            if grant.is_for_files() && !tools.iter().any(|tool| tool.is_shell() || tool.only_writes_files()) {
                problems.push(Problem::new(place, "this host has no tool that changes files"));
            } else if has_bounds && tools.get(&grant.tool).is_some_and(|tool| !Tool::is_shell(tool)) {
                let message = format!("only a command has changes or reaches, and {} runs none", grant.tool);
                problems.push(Problem::new(place, message));
            }
        }
        problems
    }

    /// Whether a step applies patches, which only a host with a sandbox does.
    pub(crate) fn has_patches(&self) -> bool {
        self.steps.iter().flat_map(|step| &step.calls).any(|call| !call.rehearsed.is_empty())
    }

    /// With the grants of those exact calls that say what they change or reach.
    fn all_placed_grants(&self) -> Vec<(String, Grant)> {
        let has_bounds = |grant: &Grant| grant.tool.is_empty() || grant.changes.is_some() || !grant.reaches.is_empty();
        let written = self.placed_grants().filter(|(_, grant)| has_bounds(grant));
        let mut grants: Vec<_> = written.map(|(place, grant)| (place, grant.clone())).collect();
        for (number, step) in self.steps.iter().enumerate() {
            for (index, call) in step.calls.iter().enumerate() {
                if call.changes.is_some() || !call.reaches.is_empty() || !call.rehearsed.is_empty() {
                    grants.push((format!("steps[{number}].calls[{index}]"), call.grant()));
                }
            }
        }
        grants
    }
}

fn problem_of(grant: &Grant) -> Option<String> {
    let only_files = Grant { changes: grant.changes.clone(), max_calls: grant.max_calls, ..Grant::default() };
    if grant.tool.is_empty() && (grant.changes.as_ref().is_none_or(Vec::is_empty) || *grant != only_files) {
        return Some("expected \"tool\", or else only the files in \"changes\" and perhaps \"max_calls\"".to_owned());
    }
    if let Some(place) = grant.reaches.iter().find(|place| !is_host(place) && !is_folder(place)) {
        return Some(format!(
            "expected each of reaches to be a host, such as github.com or localhost:5432, or a folder that starts with \
             / or ../, found {:?}",
            shorten(place, 80)
        ));
    }
    if grant.rehearsed.is_empty() {
        let objection = grant.changes.iter().flatten().find_map(|pattern| check_glob(pattern).err());
        return objection.map(|objection| format!("one of changes can never hold: {objection}"));
    }
    let anywhere = Scope::new(Some("/workspace"), &[], &[]);
    let is_plain = |path: &str| anywhere.inside(&format!("./{path}")).is_some_and(|inside| inside == path);
    let unfit = grant.rehearsed.iter().find(|file| file.patch.is_none() || !is_plain(&file.path))?;
    Some(format!(
        "a rehearsed file needs a patch and a plain path in the workspace, found {:?}",
        shorten(&unfit.path, 80)
    ))
}

fn is_host(place: &str) -> bool {
    let (name, port) = place.rsplit_once(':').unwrap_or((place, "443"));
    let is_name = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '_'));
    is_name && port.parse::<u16>().is_ok()
}

pub(crate) fn is_folder(place: &str) -> bool {
    let has_a_name = place.split('/').any(|name| !matches!(name, "" | "." | ".."));
    (place.starts_with('/') || place.starts_with("../")) && has_a_name && !place.contains(char::is_control)
}
