//! A schedule as JSON has it: one flat object, of whose fields each kind takes a few.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use super::{
    Calendar, Clock, Cron, Day, Days, Duration, End, LocalTime, Missed, Monitor, Pattern, RunRules, Schedule, Start,
    TimeOfDay, Times, WhenMet, Window, Zone,
};

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum ScheduleKind {
    /// `at` with `zone`, or `in`.
    #[default]
    Once,
    /// `start`, `zone` and `every`.
    Interval,
    /// `zone`, and either `cron`, or `days` with `times` or a `window`.
    Calendar,
    /// `waiting_for` and `in`.
    Resume,
}

#[derive(Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct Fields {
    kind: ScheduleKind,
    /// A local date and time, such as `2027-03-14T07:00`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    at: Option<LocalTime>,
    /// An ISO 8601 duration, counted from approval.
    #[serde(default, rename = "in", skip_serializing_if = "Option::is_none")]
    delay: Option<Duration>,
    /// The local date and time of the first run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    start: Option<LocalTime>,
    /// An ISO 8601 duration. Days, weeks and months keep the wall-clock time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    every: Option<Duration>,
    /// Five fields, with names, `L` and `#`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    cron: Option<Cron>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    days: Option<Days>,
    /// Times of day, such as `09:00`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    times: Option<Vec<TimeOfDay>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    window: Option<Window>,
    /// With `days`: the date before which it does not run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    from: Option<Day>,
    /// With `from`: 2 is every other day, week or month, counted from the first of `days` that is not before `from`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    stride: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    waiting_for: Option<String>,
    /// An IANA name, such as `Europe/Lisbon`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    zone: Option<Zone>,
    /// The last local time at which it may run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    until: Option<End>,
    /// Missed runs count too. For `resume`, how often the run may wait: 6 if left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    max_runs: Option<u32>,
    /// Left out, it is `run`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    missed: Option<Missed>,
    /// Makes the plan a monitor: the condition that each run looks for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    watch_for: Option<String>,
    /// Left out, it is `notify`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    when_met: Option<WhenMet>,
}

impl TryFrom<Fields> for Schedule {
    type Error = String;

    /// Takes the fields that the kind uses, and refuses any that are left.
    fn try_from(mut fields: Fields) -> Result<Self, String> {
        let misfit = format!("this kind takes {}, found {:?}", fields.kind.takes(), fields.given());
        let max_runs = fields.max_runs.map(|most| NonZeroU32::new(most).ok_or("max_runs must be at least 1"));
        let rules = RunRules { max_runs: max_runs.transpose()?, missed: fields.missed };
        let clock = match (fields.zone.take(), fields.until.take()) {
            (None, Some(_)) => return Err("until needs a zone, such as Europe/Lisbon".to_owned()),
            (zone, until) => zone.map(|zone| Clock { zone, until }),
        };
        let zoned = clock.clone().ok_or("this kind needs a zone, such as Europe/Lisbon");
        let schedule = match fields.kind {
            ScheduleKind::Once => match fields.at.take() {
                Some(at) => Self::Once { at, clock: zoned?, rules },
                None => Self::Delayed { delay: fields.delay.take().ok_or(&misfit)?, clock, rules },
            },
            ScheduleKind::Interval => {
                let (start, every) = fields.start.take().zip(fields.every.take()).ok_or(&misfit)?;
                let pattern = Pattern::Interval { start, every };
                Self::Repeating { pattern, monitor: fields.take_monitor()?, clock: zoned?, rules }
            }
            ScheduleKind::Calendar => {
                let pattern = match fields.cron.take() {
                    Some(cron) => Pattern::Cron(cron),
                    None => Pattern::Calendar(fields.take_calendar(&misfit)?),
                };
                Self::Repeating { pattern, monitor: fields.take_monitor()?, clock: zoned?, rules }
            }
            ScheduleKind::Resume => {
                let (waiting_for, delay) = fields.waiting_for.take().zip(fields.delay.take()).ok_or(&misfit)?;
                Self::Resume { waiting_for, delay, clock, rules }
            }
        };
        if fields.watch_for.is_some() || fields.when_met.is_some() {
            return Err("watch_for and when_met are only for an interval or a calendar".to_owned());
        }
        if fields.given().is_empty() { Ok(schedule) } else { Err(misfit) }
    }
}

impl From<Schedule> for Fields {
    fn from(schedule: Schedule) -> Self {
        let shared = Self {
            zone: schedule.zone().cloned(),
            until: schedule.until().cloned(),
            max_runs: schedule.max_runs(),
            missed: schedule.rules().missed,
            watch_for: schedule.watch_for().map(str::to_owned),
            when_met: schedule.monitor().and_then(|monitor| monitor.when_met),
            ..Self::default()
        };
        match schedule {
            Schedule::Once { at, .. } => Self { at: Some(at), ..shared },
            Schedule::Delayed { delay, .. } => Self { delay: Some(delay), ..shared },
            Schedule::Resume { waiting_for, delay, .. } => {
                Self { kind: ScheduleKind::Resume, waiting_for: Some(waiting_for), delay: Some(delay), ..shared }
            }
            Schedule::Repeating { pattern: Pattern::Interval { start, every }, .. } => {
                Self { kind: ScheduleKind::Interval, start: Some(start), every: Some(every), ..shared }
            }
            Schedule::Repeating { pattern: Pattern::Cron(cron), .. } => {
                Self { kind: ScheduleKind::Calendar, cron: Some(cron), ..shared }
            }
            Schedule::Repeating { pattern: Pattern::Calendar(calendar), .. } => {
                let (times, window) = match calendar.times().clone() {
                    Times::At(times) => (Some(times), None),
                    Times::Window(window) => (None, Some(window)),
                };
                let (days, from) = (Some(calendar.days().clone()), calendar.start().map(|start| start.from.clone()));
                let stride = Some(calendar.stride()).filter(|stride| *stride > 1);
                Self { kind: ScheduleKind::Calendar, days, times, window, from, stride, ..shared }
            }
        }
    }
}

impl Fields {
    /// Those of the fields that belong to one kind or another.
    fn given(&self) -> Vec<&'static str> {
        let fields = [
            ("at", self.at.is_some()),
            ("in", self.delay.is_some()),
            ("start", self.start.is_some()),
            ("every", self.every.is_some()),
            ("cron", self.cron.is_some()),
            ("days", self.days.is_some()),
            ("times", self.times.is_some()),
            ("window", self.window.is_some()),
            ("from", self.from.is_some()),
            ("stride", self.stride.is_some()),
            ("waiting_for", self.waiting_for.is_some()),
        ];
        fields.into_iter().filter_map(|(name, is_given)| is_given.then_some(name)).collect()
    }

    fn take_calendar(&mut self, misfit: &str) -> Result<Calendar, String> {
        let days = self.days.take().ok_or(misfit)?;
        let times = self.times.take().map(Times::At).or_else(|| self.window.take().map(Times::Window)).ok_or(misfit)?;
        let start = match (self.from.take(), self.stride.take()) {
            (None, Some(_)) => return Err("stride needs from, the date that it is counted from".to_owned()),
            (from, stride) => from.map(|from| Start { from, stride: stride.unwrap_or(1) }),
        };
        Calendar::new(days, times, start)
    }

    fn take_monitor(&mut self) -> Result<Option<Monitor>, String> {
        match (self.watch_for.take(), self.when_met.take()) {
            (None, None) => Ok(None),
            (Some(watch_for), when_met) if !watch_for.trim().is_empty() => Ok(Some(Monitor { watch_for, when_met })),
            _ => Err("a monitor needs its condition in watch_for".to_owned()),
        }
    }
}

impl ScheduleKind {
    fn takes(self) -> &'static str {
        match self {
            Self::Once => "either at or in",
            Self::Interval => "start and every",
            Self::Calendar => "either cron, or days with times or a window",
            Self::Resume => "waiting_for and in",
        }
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Schedule {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Schedule".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        Fields::json_schema(generator)
    }
}
