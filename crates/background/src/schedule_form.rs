//! A schedule as a form, and the form back as a schedule.

use countersign_core::plan::{Days, Missed, Schedule, ScheduleKind, WhenMet};
use countersign_messages::{Repeat, ScheduleForm, Unit};

use crate::outline::{count, filled};
use crate::{Result, bridge};

const UNITS: [(Unit, &str, char); 6] = [
    (Unit::Seconds, "PT", 'S'),
    (Unit::Minutes, "PT", 'M'),
    (Unit::Hours, "PT", 'H'),
    (Unit::Days, "P", 'D'),
    (Unit::Weeks, "P", 'W'),
    (Unit::Months, "P", 'M'),
];

pub(crate) fn of(schedule: Option<&Schedule>) -> ScheduleForm {
    let usual = |text: &str| text.to_owned();
    let mut form = ScheduleForm {
        time: usual("09:00"),
        day_of_month: usual("1"),
        amount: usual("1"),
        zone: bridge::time_zone(),
        ..ScheduleForm::default()
    };
    let Some(schedule) = schedule.cloned() else { return form };
    form.repeat = match (schedule.kind, schedule.plain_calendar()) {
        (ScheduleKind::Once, _) if schedule.at.is_some() => Repeat::Once,
        (ScheduleKind::Once, _) => Repeat::After,
        (ScheduleKind::Interval, _) => Repeat::Every,
        (ScheduleKind::Resume, _) => Repeat::Wait,
        (ScheduleKind::Calendar, None) => Repeat::Cron,
        (ScheduleKind::Calendar, Some((days, time))) => {
            form.time = time;
            match days {
                Days::Every => Repeat::Daily,
                Days::OfWeek(days) => {
                    form.weekdays = days;
                    Repeat::Weekly
                }
                Days::OfMonth(day) => {
                    form.day_of_month = day.to_string();
                    Repeat::Monthly
                }
            }
        }
    };
    if let Some(duration) = schedule.every.or(schedule.delay).map(|duration| duration.to_ascii_uppercase()) {
        let single = UNITS.into_iter().find_map(|(unit, front, letter)| {
            Some((duration.strip_prefix(front)?.strip_suffix(letter)?.parse::<u32>().ok()?.to_string(), unit))
        });
        // One of mixed units is left blank, so that it is not changed unnoticed.
        (form.amount, form.unit) = single.unwrap_or_default();
    }
    ScheduleForm {
        at: schedule.at.or(schedule.start).unwrap_or_default().replacen(' ', "T", 1),
        cron: schedule.cron.unwrap_or_default(),
        waiting_for: schedule.waiting_for.unwrap_or_default(),
        zone: schedule.zone.unwrap_or(form.zone),
        until: schedule.until.unwrap_or_default().chars().take("2027-03-14".len()).collect(),
        max_runs: schedule.max_runs.map(|most| most.to_string()).unwrap_or_default(),
        skip_missed: schedule.missed == Some(Missed::Skip),
        watch_for: schedule.watch_for.unwrap_or_default(),
        stop_when_met: schedule.when_met == Some(WhenMet::Stop),
        ..form
    }
}

/// The form cannot hold every schedule, nor the time of day in `until`, so what the person left alone stays as written.
pub(crate) fn apply(form: &ScheduleForm, base: Option<&Schedule>) -> Result<Option<Schedule>> {
    let shown = of(base);
    if *form == shown {
        return Ok(base.cloned());
    }
    let mut edited = read(form)?;
    if let Some((edited, base)) = edited.as_mut().zip(base)
        && edited.until.is_some()
        && form.until == shown.until
    {
        edited.until.clone_from(&base.until);
    }
    Ok(edited)
}

pub(crate) fn read(form: &ScheduleForm) -> Result<Option<Schedule>> {
    let duration = || {
        let amount = count("The length of time", &form.amount)?.ok_or("Say how long, as a whole number from 1.")?;
        let written = UNITS.into_iter().find(|(unit, ..)| *unit == form.unit);
        Ok::<_, String>(written.map(|(_, front, letter)| format!("{front}{amount}{letter}")))
    };
    let at = || filled(&form.at).ok_or("Choose a date and a time.").map(Some);
    let calendar = |cron| Schedule { kind: ScheduleKind::Calendar, cron: Some(cron), ..Schedule::default() };
    let on = |days: Days| filled(&form.time).ok_or("Choose a time.").map(|time| calendar(days.cron(&time)));
    let mut schedule = match form.repeat {
        Repeat::Now => return Ok(None),
        Repeat::Once => Schedule { at: at()?, ..Schedule::default() },
        Repeat::After => Schedule { delay: duration()?, ..Schedule::default() },
        Repeat::Daily => on(Days::Every)?,
        Repeat::Weekly if !form.weekdays.contains(&true) => return Err("Choose at least one day.".to_owned()),
        Repeat::Weekly => on(Days::OfWeek(form.weekdays))?,
        Repeat::Monthly => {
            let day = form.day_of_month.trim().parse().ok().filter(|day| (1..=31).contains(day));
            on(Days::OfMonth(day.ok_or("A day of the month is from 1 to 31.")?))?
        }
        Repeat::Every => {
            Schedule { kind: ScheduleKind::Interval, start: at()?, every: duration()?, ..Schedule::default() }
        }
        Repeat::Cron => calendar(form.cron.trim().to_owned()),
        Repeat::Wait => Schedule {
            kind: ScheduleKind::Resume,
            waiting_for: Some(filled(&form.waiting_for).ok_or("Say what to wait for.")?),
            delay: duration()?,
            ..Schedule::default()
        },
    };
    schedule.zone = filled(&form.zone);
    schedule.missed = (form.skip_missed && form.repeat != Repeat::Wait).then_some(Missed::Skip);
    if form.repeat.repeats() || form.repeat == Repeat::Wait {
        schedule.max_runs = count("The most runs", &form.max_runs)?;
    }
    if form.repeat.repeats() {
        (schedule.until, schedule.watch_for) = (filled(&form.until), filled(&form.watch_for));
        schedule.when_met = (form.stop_when_met && schedule.watch_for.is_some()).then_some(WhenMet::Stop);
    }
    Ok(Some(schedule))
}
