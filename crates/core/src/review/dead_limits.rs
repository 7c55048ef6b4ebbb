//! Limits that no call can satisfy.

use countersign_scope::{check_glob, check_words};
use serde_json::Value;

use crate::contract::Contract;
use crate::plan::{Grant, Plan, Rule, Subject};
use crate::{Catalogue, Problem, Tool};

impl Plan {
    /// Grants that no call can satisfy. They are harmless, but the run would stop at them.
    pub fn dead_limits(&self, tools: &Catalogue) -> Vec<Problem> {
        let contract = Contract::of(self.clone().into());
        let has_sites = !contract.places().is_empty();
        let mut problems = Vec::new();
        for (place, grant) in self.placed_grants() {
            let mut report = |message: String| problems.push(Problem::new(&place, message));
            for (key, limit) in grant.limits() {
                let name = key.name();
                let objection = match limit.rule() {
                    Some(Rule::Path(glob)) => check_glob(glob).err().map(|objection| objection.to_string()),
                    Some(Rule::Command(start)) => check_words(start).err().map(|objection| objection.to_string()),
                    Some(rule) if rule.is_loose() && tools.get(&grant.tool).is_some_and(|tool| key.is_place(tool)) => {
                        Some(
                            "it is too loose for an address, a path or a command; use url_prefix, path or command"
                                .to_owned(),
                        )
                    }
                    Some(Rule::OneOf(values)) if values.is_empty() => Some("one_of lists nothing".to_owned()),
                    Some(Rule::Range(range)) if range.max.is_some_and(|max| max < range.min.unwrap_or_default()) => {
                        Some("max is below min, which is 0 when left out".to_owned())
                    }
                    Some(Rule::Range(range))
                        if range.total.is_some_and(|total| total < range.min.unwrap_or_default()) =>
                    {
                        Some("total is below min, which is 0 when left out".to_owned())
                    }
                    _ => None,
                };
                if let Some(objection) = objection {
                    report(format!("the limit on {name} can never hold: {objection}"));
                }
            }
            let named = grant.changes.iter().flatten().map(|path| path.trim_end_matches(['*', '/']));
            for path in named.filter(|path| contract.excluded.iter().any(|excluded| excluded.covers(path))) {
                report(format!("{path:?} is out of scope too, so it can never change"));
            }
            if grant.max_calls == Some(0) {
                report("max_calls is 0, so it allows no call".to_owned());
            }
            if let Some(tool) = tools.get(&grant.tool) {
                misfits(grant, tool, has_sites).into_iter().for_each(report);
            }
        }
        problems
    }
}

fn misfits(grant: &Grant, tool: &Tool, has_sites: bool) -> Vec<String> {
    let declared: Vec<_> = tool.arguments().map(|(name, _)| name.as_str()).collect();
    let unknown = grant.args.keys().filter(|name| !declared.is_empty() && !declared.contains(&name.as_str()));
    let mut found: Vec<_> =
        unknown.map(|name| format!("{} has no argument {name:?}; it has {}", tool.name, declared.join(", "))).collect();
    let required =
        tool.parameters.get("required").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
    let unnamed = required.filter(|name| !tool.is_free(name) && !grant.args.contains_key(*name));
    found.extend(unnamed.map(|name| format!("{} needs the argument {name:?}, so the grant must limit it", tool.name)));
    if tool.operates_controls() && !has_sites && !grant.context.contains_key(&Subject::Url) {
        found.push(format!("{} acts on a page, but the plan names no site", tool.name));
    }
    found
}
