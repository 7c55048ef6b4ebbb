//! The controls that were operated since the tab last went to an address, or last sent something.

use countersign_core::observed::{Context, ElementKind, PageRecord};
use countersign_core::{Call, Tool, ToolKind};

/// A longer trail is a model that lost its way, or a bulk action, and its start is dropped.
const MAX_OPERATIONS: usize = 200;

#[derive(Default)]
pub(super) struct Trail(Vec<Operation>);

pub(super) struct Operation {
    /// Without its ref.
    pub(super) call: Call,
    /// The role and name of what the ref stood for.
    pub(super) control: Option<(String, String)>,
    pub(super) page: String,
    pub(super) records: Vec<PageRecord>,
    pub(super) fills: bool,
    pub(super) follows_link: bool,
}

impl Trail {
    /// After a call that is no operation, the trail starts afresh.
    pub(super) fn add(&mut self, operation: Option<Operation>) {
        let Some(operation) = operation else { return self.0.clear() };
        // What was typed first and then mended is no part of the way.
        self.0.retain(|earlier| !operation.overwrites(earlier));
        self.0.drain(..self.0.len().saturating_sub(MAX_OPERATIONS));
        self.0.push(operation);
    }

    pub(super) fn take(&mut self) -> Vec<Operation> {
        std::mem::take(&mut self.0)
    }
}

impl Operation {
    /// `None` for a call that goes to an address, or cannot be made again.
    pub(super) fn of(call: &Call, names_control: bool, tool: &Tool, context: &Context) -> Option<Self> {
        // A drag names its target by a ref, which means nothing on the next page.
        if context.secret || !tool.can_look() || call.args.contains_key("onto") {
            return None;
        }
        let mut call = Call { tool: call.tool.clone(), args: call.args.clone(), ..Call::default() };
        call.args.remove("ref");
        let control = context.role.clone().map(|role| (role, context.control.clone().unwrap_or_default()));
        Some(Self {
            call,
            control: if names_control { Some(control?) } else { None },
            page: context.url.clone().filter(|_| tool.operates_controls())?,
            records: context.clone().without_shown_texts().record,
            fills: tool.kind == Some(ToolKind::Fill),
            follows_link: context.signs.as_ref().is_some_and(|signs| signs.element == Some(ElementKind::Link)),
        })
    }

    pub(super) fn name(&self) -> &str {
        self.control.as_ref().map_or("", |(_, name)| name)
    }

    pub(super) fn belongs_to(&self, record: &str) -> bool {
        self.records.iter().any(|own| own.is_named(record))
    }

    fn overwrites(&self, earlier: &Self) -> bool {
        let types = |operation: &Self| operation.fills && operation.call.args.contains_key("text");
        types(self)
            && types(earlier)
            && (&self.control, &self.page, &self.records) == (&earlier.control, &earlier.page, &earlier.records)
    }
}
