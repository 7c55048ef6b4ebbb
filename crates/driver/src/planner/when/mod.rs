//! The form in which a model says when to do the work. The model understands the request, in whatever language, and
//! this code does the arithmetic. Nothing is guessed: a form that is incomplete or contradictory goes back.

mod moment;
pub(super) mod prompt;
mod repeat;

use std::num::NonZeroU32;

use countersign_core::plan::schedule::{Clock, RunRules, Zone};
use countersign_core::plan::{Plan, Schedule};
use countersign_core::{Problem, Time, json};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use self::moment::{Length, Moment, Now};
use self::repeat::Repeat;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wait {
    #[serde(rename = "for")]
    event: String,
    every: Length,
    max_runs: Option<u32>,
}

/// `None` for now. `revised` is the plan that the draft replaces.
pub(super) fn schedule(
    when: Value,
    revised: Option<&Plan>,
    user_zone: &str,
    now: Time,
) -> Result<Option<Schedule>, Problem> {
    let schedule = match when {
        Value::Object(form) => read(form, user_zone, now).map(Some),
        Value::String(word) if word == "now" => Ok(None),
        Value::String(word) if word == "unchanged" => {
            revised.map(|plan| plan.schedule.clone()).ok_or_else(|| Problem::new("", "there is no earlier plan"))
        }
        other => Err(Problem::new("", format!("expected \"now\", or {}; found {other}", prompt::SHAPES))),
    };
    schedule.map_err(|problem| within("when", problem))
}

fn read(mut form: Map<String, Value>, user_zone: &str, now: Time) -> Result<Schedule, Problem> {
    // Models write these for a field that they have no use for.
    form.retain(|_, value| !value.is_null() && value != "" && value.as_array().is_none_or(|list| !list.is_empty()));
    let user_zone: Zone = user_zone.parse().map_err(|_| {
        let advice = "the user must set an IANA name such as Europe/Lisbon";
        Problem::new("", format!("the time zone {user_zone:?} is unknown; {advice}"))
    })?;
    let zone = form.remove("zone").map_or_else(|| Ok(user_zone.clone()), |name| named_zone(&name, &user_zone))?;
    let now = Now::new(now, zone, &user_zone);
    match form.remove("type").as_ref().and_then(Value::as_str) {
        Some("once") => once(&decode(form)?, &now),
        Some("repeat") => decode::<Repeat>(form)?.schedule(&now),
        Some("wait") => wait(decode(form)?, &now),
        _ => Err(Problem::new("type", "expected \"once\", \"repeat\" or \"wait\"")),
    }
}

/// The database has "EST" and a few more like it, but they ignore summer time, which people who say them do not.
fn named_zone(name: &Value, user_zone: &Zone) -> Result<Zone, Problem> {
    let is_a_place = |name: &&str| name.contains('/') || *name == "UTC" || *name == user_zone.as_str();
    name.as_str().filter(is_a_place).and_then(|name| name.parse().ok()).ok_or_else(|| {
        Problem::new("zone", format!("expected UTC or an IANA name such as America/Los_Angeles, found {name}"))
    })
}

fn once(moment: &Moment, now: &Now) -> Result<Schedule, Problem> {
    let (clock, rules) = (Clock { zone: now.zone.clone(), until: None }, RunRules::default());
    if let Some(length) = moment.length_alone() {
        return Ok(Schedule::Delayed { delay: length.duration("in")?, clock: Some(clock), rules });
    }
    let (day, time) = moment.resolve(now.local, now)?;
    let at = day.to_datetime(time.ok_or_else(|| Problem::new("time", "give the time of day, as HH:MM"))?);
    if at <= now.local {
        let advice = "The midnight that ends a day is 24:00, and with no day it is the next such time. \
                      If the user named a time that has passed, ask them";
        return Err(Problem::new("", format!("that is {}, and it is {now} already. {advice}", moment::said(at))));
    }
    Ok(Schedule::Once { at: at.into(), clock, rules })
}

fn wait(Wait { event, every, max_runs }: Wait, now: &Now) -> Result<Schedule, Problem> {
    let clock = Some(Clock { zone: now.zone.clone(), until: None });
    Ok(Schedule::Resume { waiting_for: event, delay: every.duration("every")?, clock, rules: rules(max_runs)? })
}

fn rules(max_runs: Option<u32>) -> Result<RunRules, Problem> {
    let zero = || Problem::new("max_runs", "expected at least 1; leave it out for no limit");
    Ok(RunRules { max_runs: max_runs.map(|most| NonZeroU32::new(most).ok_or_else(zero)).transpose()?, missed: None })
}

fn decode<T: DeserializeOwned>(form: Map<String, Value>) -> Result<T, Problem> {
    json::decode(form.into())
}

fn within(field: &str, problem: Problem) -> Problem {
    let place = if problem.place.is_empty() { field.to_owned() } else { format!("{field}.{}", problem.place) };
    Problem { place, ..problem }
}
