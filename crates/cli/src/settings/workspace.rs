//! A workspace's `.countersign.toml`. Whoever wrote the repository wrote it, so it can only tighten.

use std::collections::BTreeMap;
use std::num::NonZeroU64;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::sandbox::SandboxTightening;
use super::{Class, PlanBeforeAct, Settings};

/// No key here can name a model, a server or a command to run.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Tightening {
    #[serde(rename = "format")]
    _format: i64,
    plan_before_act: Option<PlanBeforeAct>,
    readable_copy: Option<bool>,
    read_commands: Option<Vec<String>>,
    stale_after_days: Option<NonZeroU64>,
    stalled_after_minutes: Option<NonZeroU64>,
    sandbox: SandboxTightening,
    tools: BTreeMap<String, Floor>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Floor {
    effect: Class,
}

impl Settings {
    /// Of each pair of values, the stricter holds.
    pub(super) fn tighten_by(&mut self, path: &Path) -> Result<()> {
        let theirs: Tightening = super::read(path)
            .with_context(|| format!("cannot use {}, which may only tighten your own settings", path.display()))?;
        let least = |own: NonZeroU64, other: Option<NonZeroU64>| other.map_or(own, |other| own.min(other));
        self.plan_before_act = self.plan_before_act.max(theirs.plan_before_act.unwrap_or(PlanBeforeAct::Off));
        self.readable_copy &= theirs.readable_copy != Some(false);
        self.read_commands.retain(|command| theirs.read_commands.as_ref().is_none_or(|kept| kept.contains(command)));
        self.stale_after_days = least(self.stale_after_days, theirs.stale_after_days);
        self.stalled_after_minutes = least(self.stalled_after_minutes, theirs.stalled_after_minutes);
        self.sandbox.tighten_by(theirs.sandbox);
        for (name, Floor { effect }) in theirs.tools {
            self.floors.entry(name).and_modify(|floor| *floor = effect.max(*floor)).or_insert(effect);
        }
        Ok(())
    }
}
