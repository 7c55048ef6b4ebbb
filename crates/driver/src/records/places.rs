//! Where each record of a plan has been seen.

use std::collections::BTreeMap;

use countersign_core::mask::MASK;
use countersign_core::observed::Context;
use countersign_core::plan::Plan;
use countersign_core::text::key;
use countersign_core::{Call, Catalogue, Effect, Role};
use serde::{Deserialize, Serialize};
use url::Url;

use super::{Change, address, outline};

/// How many addresses of each kind are kept for a record.
const KEPT_ADDRESSES: usize = 3;

/// By the key of the record's name.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Places(BTreeMap<String, RecordLocation>);

/// The latest address of each kind comes first.
#[derive(Default, Serialize, Deserialize)]
struct RecordLocation {
    /// Where the links with its name lead.
    links: Vec<String>,
    /// The pages that are about it.
    pages: Vec<String>,
    /// The other pages that name it.
    lists: Vec<String>,
}

impl Places {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// From now on, the places of this plan's records are noted.
    pub(crate) fn watch(&mut self, plan: &Plan) {
        let grants = plan.steps.iter().flat_map(|step| &step.allow).chain(&plan.allow);
        for change in grants.filter_map(Change::of) {
            self.0.entry(key(change.record)).or_default();
        }
    }

    /// Takes in the output of a call that succeeded.
    pub(crate) fn note(&mut self, call: &Call, context: &Context, output: &str, tools: &Catalogue) {
        let Some(tool) = tools.get(&call.tool).filter(|_| !self.is_empty()) else { return };
        let opened = tool.argument_with(Role::Url).and_then(|name| call.args.get(name)?.as_str());
        let Some(page) = opened.or(context.url.as_deref()).and_then(|page| Url::parse(page).ok()) else { return };
        for link in outline::links(output) {
            if let Some(place) = self.0.get_mut(&key(&link.name))
                && let Some(address) = link.address.and_then(|address| page.join(&address).ok())
            {
                keep(&mut place.links, &address);
            }
        }
        // After an action, the output may be of another page than the context.
        if tool.effect != Effect::Read {
            return;
        }
        let own = context.record.iter().filter(|record| record.whole_page).flat_map(|record| &record.names);
        let own: Vec<_> = own.map(|name| key(name)).collect();
        for name in outline::texts(output).iter().map(|text| key(text)).chain(own.clone()) {
            if let Some(place) = self.0.get_mut(&name) {
                keep(if own.contains(&name) { &mut place.pages } else { &mut place.lists }, &page);
            }
        }
    }

    /// Where the change is most likely made.
    pub(crate) fn page_for(&self, change: &Change) -> Option<&str> {
        let place = self.of(change)?;
        place.pages.iter().chain(&place.lists).map(String::as_str).find(|page| change.may_be_made_at(page))
    }

    /// The pages that list its record.
    pub(crate) fn lists(&self, change: &Change) -> &[String] {
        self.of(change).map_or(&[], |place| &place.lists)
    }

    pub(crate) fn has_link(&self, change: &Change) -> bool {
        self.of(change).is_some_and(|place| !place.links.is_empty())
    }

    /// The page that is to one change's record what `page` is to another's.
    pub(crate) fn same_page(&self, page: &str, from: &Change, to: &Change) -> Option<String> {
        let (old, new) = (self.of(from)?, self.of(to)?);
        by_examples(page, from.at().as_slice(), to.at().as_slice())
            .or_else(|| by_examples(page, &old.links, &new.links))
            .or_else(|| by_examples(page, &old.pages, &new.pages))
    }

    fn of(&self, change: &Change) -> Option<&RecordLocation> {
        self.0.get(&key(change.record))
    }
}

/// Where the examples disagree, two records may share a name, and there is no answer.
fn by_examples(page: &str, old: &[String], new: &[String]) -> Option<String> {
    let mut found = old.iter().flat_map(|from| new.iter().filter_map(|to| address::by_example(page, from, to)));
    let (address, identifier) = found.next()?;
    (found.all(|(_, other)| other == identifier) && !address.contains(MASK)).then_some(address)
}

fn keep(addresses: &mut Vec<String>, address: &Url) {
    addresses.retain(|known| known != address.as_str());
    addresses.insert(0, address.to_string());
    addresses.truncate(KEPT_ADDRESSES);
}
