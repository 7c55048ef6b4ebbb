//! The form for a schedule. The background reads it as it is typed, and says when it would run.

use countersign_core::plan::schedule::Weekday;
use countersign_messages::{Outline, Repeat, Request, ScheduleForm, Unit};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::bridge::{ask, t, weekdays, zones};
use crate::widgets::{
    Field, announced, choose, fieldset, fold, fresh, group, listed, live, paragraph, parts, suggestions, tick,
};

const REPEATS: [(Repeat, &str); 10] = [
    (Repeat::Now, "repeat_now"),
    (Repeat::Once, "repeat_once"),
    (Repeat::After, "repeat_after"),
    (Repeat::Daily, "repeat_daily"),
    (Repeat::Weekly, "repeat_weekly"),
    (Repeat::Monthly, "repeat_monthly"),
    (Repeat::MonthlyWeekday, "repeat_monthly_weekday"),
    (Repeat::Every, "repeat_every"),
    (Repeat::Cron, "repeat_cron"),
    (Repeat::Wait, "repeat_wait"),
];
const UNITS: [(Unit, &str); 7] = [
    (Unit::Seconds, "unit_seconds"),
    (Unit::Minutes, "unit_minutes"),
    (Unit::Hours, "unit_hours"),
    (Unit::Days, "unit_days"),
    (Unit::Weeks, "unit_weeks"),
    (Unit::Months, "unit_months"),
    (Unit::Mixed, "unit_mixed"),
];
const NTH: [&str; 5] = ["nth_first", "nth_second", "nth_third", "nth_fourth", "nth_last"];
const ZONES: &str = "zones";

#[derive(Clone, Copy)]
struct Form {
    outline: RwSignal<Outline>,
    value: Memo<ScheduleForm>,
}

pub(super) fn schedule(outline: RwSignal<Outline>) -> AnyView {
    let form = Form { outline, value: Memo::new(move |_| outline.read().schedule.clone()) };
    let repeat = Memo::new(move |_| form.value.read().repeat);
    let fields = live(move || {
        let repeat = repeat.get();
        (repeat != Repeat::Now).then(|| fresh(move || form.fields(repeat)))
    });
    fieldset(t("schedule"), parts![form.select("runs", &REPEATS, |form| &mut form.repeat), fields])
}

impl Form {
    fn fields(self, repeat: Repeat) -> AnyView {
        let at = |label| self.text(Field::new(label).kind("datetime-local"), |form| &mut form.at);
        let own = match repeat {
            Repeat::Now => Vec::new(),
            Repeat::Once => parts![at("date_and_time")],
            Repeat::After => parts![self.length("delay")],
            Repeat::Daily => self.calendar("stride_days"),
            Repeat::Weekly => parts![self.days(), self.calendar("stride_weeks")],
            Repeat::Monthly => {
                let field = Field::new("day_of_month").hint("day_of_month_hint");
                parts![self.text(field, |form| &mut form.day_of_month), self.calendar("stride_months")]
            }
            Repeat::MonthlyWeekday => parts![self.nth_weekday(), self.calendar("stride_months")],
            Repeat::Every => parts![self.length("every"), at("first_run_at")],
            Repeat::Cron => parts![self.text(Field::new("cron").hint("cron_hint"), |form| &mut form.cron)],
            Repeat::Wait => parts![
                self.text(Field::new("waiting_for"), |form| &mut form.waiting_for),
                self.length("delay"),
                self.text(Field::new("most_waits").kind("count"), |form| &mut form.max_runs),
            ],
        };
        let has_end =
            repeat.repeats() || self.value.with_untracked(|form| !form.until.is_empty() || !form.until_time.is_empty());
        let end = has_end.then(|| {
            let day = self.text(Field::new("last_day").kind("date"), |form| &mut form.until);
            let time = self.text(Field::new("until_time").kind("time"), |form| &mut form.until_time);
            group("pair", parts![day, time])
        });
        let limits = repeat.repeats().then(|| {
            parts![
                self.text(Field::new("most_runs").kind("count"), |form| &mut form.max_runs),
                self.text(Field::new("watch_for").hint("watch_for_hint"), |form| &mut form.watch_for),
                self.flag(t("stop_when_met"), None, |form| Some(&mut form.stop_when_met)),
            ]
        });
        let skip = (repeat != Repeat::Wait)
            .then(|| self.flag(t("skip_missed"), Some(t("skip_missed_note")), |form| Some(&mut form.skip_missed)));
        let more =
            (has_end || skip.is_some()).then(|| fold(t("advanced"), parts![end, limits.unwrap_or_default(), skip]));
        parts![
            own,
            self.text(Field::new("zone").list(ZONES), |form| &mut form.zone),
            suggestions(ZONES, zones()),
            self.preview(),
            more,
        ]
        .into_any()
    }

    /// What every calendar has besides its days.
    fn calendar(self, stride_label: &'static str) -> Vec<AnyView> {
        let in_window = Memo::new(move |_| self.value.read().in_window);
        let times = live(move || {
            let in_window = in_window.get();
            fresh(move || self.times(in_window))
        });
        let stride = self.text(Field::new(stride_label).kind("count").hint("stride_hint"), |form| &mut form.stride);
        let from = self.text(Field::new("first_day").kind("date"), |form| &mut form.from);
        parts![
            self.flag(t("in_window"), None, |form| Some(&mut form.in_window)),
            times,
            group("pair", parts![stride, from])
        ]
    }

    fn times(self, in_window: bool) -> AnyView {
        let time = |label| self.text(Field::new(label).kind("time"), |form| &mut form.time);
        if in_window {
            let end = self.text(Field::new("window_to").kind("time"), |form| &mut form.window_end);
            parts![group("pair", parts![time("window_from"), end]), self.length("every")].into_any()
        } else {
            let more = self.text(Field::new("more_times").hint("more_times_hint"), |form| &mut form.more_times);
            group("pair", parts![time("time_of_day"), more])
        }
    }

    fn length(self, label: &'static str) -> AnyView {
        let amount = self.text(Field::new(label).kind("count"), |form| &mut form.amount);
        group("pair", parts![amount, self.select("unit", &UNITS, |form| &mut form.unit)])
    }

    fn nth_weekday(self) -> AnyView {
        let nth = |(at, name)| self.flag(t(name), None, move |form| form.nth.get_mut::<usize>(at));
        let nth: Vec<_> = NTH.into_iter().enumerate().map(nth).collect();
        let mut names = weekdays();
        names.push(t("workday"));
        let chosen = self.value.get_untracked().nth_weekday.map_or(Weekday::ALL.len(), |day| day as usize);
        let set = move |at: usize| self.outline.write().schedule.nth_weekday = Weekday::ALL.get(at).copied();
        parts![
            view! { <div class="switch days" role="group" aria-label=t("nth")>{nth}</div> },
            choose("nth_weekday", names, Signal::stored(chosen), Box::new(set)),
        ]
        .into_any()
    }

    fn text(self, field: Field, part: fn(&mut ScheduleForm) -> &mut String) -> AnyView {
        let value = part(&mut self.value.get_untracked()).clone();
        field.starting(value, move |text| *part(&mut self.outline.write().schedule) = text)
    }

    fn flag(
        self,
        text: String,
        note: Option<String>,
        part: impl Fn(&mut ScheduleForm) -> Option<&mut bool> + 'static,
    ) -> AnyView {
        let on = part(&mut self.value.get_untracked()).is_some_and(|on| *on);
        tick(text, note, Signal::stored(on), move |on| {
            part(&mut self.outline.write().schedule).map_or((), |flag| *flag = on)
        })
    }

    fn select<T: Copy + PartialEq>(
        self,
        label: &'static str,
        options: &'static [(T, &str)],
        part: fn(&mut ScheduleForm) -> &mut T,
    ) -> AnyView {
        let value = *part(&mut self.value.get_untracked());
        let chosen = options.iter().position(|(option, _)| *option == value).unwrap_or_default();
        let set = move |at: usize| {
            if let Some((option, _)) = options.get(at) {
                *part(&mut self.outline.write().schedule) = *option;
            }
        };
        choose(label, options.iter().map(|(_, name)| t(name)).collect(), Signal::stored(chosen), Box::new(set))
    }

    fn days(self) -> AnyView {
        let day = |(at, name): (usize, String)| self.flag(name, None, move |form| form.weekdays.get_mut(at));
        let days: Vec<_> = weekdays().into_iter().enumerate().map(day).collect();
        view! { <div class="switch days" role="group" aria-label=t("weekdays")>{days}</div> }.into_any()
    }

    fn preview(self) -> AnyView {
        let said = RwSignal::new(Ok(Vec::new()));
        Effect::new(move || {
            let asked = self.value.get();
            spawn_local(async move {
                let answer = ask(Request::PreviewSchedule(Box::new(asked.clone()))).await;
                if self.value.try_get_untracked() == Some(asked) {
                    said.try_set(answer);
                }
            });
        });
        let shown = live(move || match said.get() {
            Ok(lines) => listed("preview", "callout info", lines),
            Err(fault) => paragraph("callout warning", fault),
        });
        announced("status", "preview", shown)
    }
}
