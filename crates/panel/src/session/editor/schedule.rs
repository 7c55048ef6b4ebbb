//! The form for a schedule. The background reads it as it is typed, and says when it would run.

use countersign_messages::{Outline, Repeat, Request, ScheduleForm, Unit};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::bridge::{ask, t, weekdays, zones};
use crate::widgets::{
    Field, announced, choose, fieldset, fold, fresh, group, listed, live, paragraph, parts, suggestions, tick,
};

const REPEATS: [(Repeat, &str); 9] = [
    (Repeat::Now, "repeat_now"),
    (Repeat::Once, "repeat_once"),
    (Repeat::After, "repeat_after"),
    (Repeat::Daily, "repeat_daily"),
    (Repeat::Weekly, "repeat_weekly"),
    (Repeat::Monthly, "repeat_monthly"),
    (Repeat::Every, "repeat_every"),
    (Repeat::Cron, "repeat_cron"),
    (Repeat::Wait, "repeat_wait"),
];
const UNITS: [(Unit, &str); 6] = [
    (Unit::Seconds, "unit_seconds"),
    (Unit::Minutes, "unit_minutes"),
    (Unit::Hours, "unit_hours"),
    (Unit::Days, "unit_days"),
    (Unit::Weeks, "unit_weeks"),
    (Unit::Months, "unit_months"),
];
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
        let time = || self.text(Field::new("time_of_day").kind("time"), |form| &mut form.time);
        let length = |label| {
            let amount = self.text(Field::new(label).kind("count"), |form| &mut form.amount);
            group("pair", parts![amount, self.select("unit", &UNITS, |form| &mut form.unit)])
        };
        let own = match repeat {
            Repeat::Now => Vec::new(),
            Repeat::Once => parts![at("date_and_time")],
            Repeat::After => parts![length("delay")],
            Repeat::Daily => parts![time()],
            Repeat::Weekly => parts![self.days(), time()],
            Repeat::Monthly => {
                let day = self.text(Field::new("day_of_month").kind("count"), |form| &mut form.day_of_month);
                parts![group("pair", parts![day, time()])]
            }
            Repeat::Every => parts![length("every"), at("first_run_at")],
            Repeat::Cron => parts![self.text(Field::new("cron").hint("cron_hint"), |form| &mut form.cron)],
            Repeat::Wait => parts![
                self.text(Field::new("waiting_for"), |form| &mut form.waiting_for),
                length("delay"),
                self.text(Field::new("most_waits").kind("count"), |form| &mut form.max_runs),
            ],
        };
        let ending = repeat.repeats().then(|| {
            let until = self.text(Field::new("last_day").kind("date"), |form| &mut form.until);
            let most = self.text(Field::new("most_runs").kind("count"), |form| &mut form.max_runs);
            parts![
                group("pair", parts![until, most]),
                self.text(Field::new("watch_for").hint("watch_for_hint"), |form| &mut form.watch_for),
                self.flag(t("stop_when_met"), None, |form| Some(&mut form.stop_when_met)),
            ]
        });
        let more = (repeat != Repeat::Wait).then(|| {
            let skip = self.flag(t("skip_missed"), Some(t("skip_missed_note")), |form| Some(&mut form.skip_missed));
            fold(t("advanced"), parts![ending.unwrap_or_default(), skip])
        });
        parts![
            own,
            self.text(Field::new("zone").list(ZONES), |form| &mut form.zone),
            suggestions(ZONES, zones()),
            self.preview(),
            more,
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
                let answer = ask(Request::PreviewSchedule(asked.clone())).await;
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
