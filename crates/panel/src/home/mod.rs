//! Where a session starts: a request, an example or a plan file.

mod first_run;
mod own_plan;

use countersign_core::{Mode, Phase, Review};
use countersign_messages::{HistoryRow, Request, Settings, Source, Summary};
use leptos::ev::DragEvent;
use leptos::prelude::*;

use self::first_run::FirstRun;
use self::own_plan::{OwnPlan, open_plan, open_plan_file};
use crate::bridge::t;
use crate::composer::Composer;
use crate::history::SessionRow;
use crate::state::Panel;
use crate::widgets::{Heading, Paragraph, RowButton, Section, Span, dropped_files};

#[component]
pub(crate) fn HomePage(panel: Panel) -> impl IntoView {
    let settings = panel.load::<Settings>(Request::Settings);
    let sessions = panel.load::<Vec<HistoryRow>>(Request::History);
    let examples = panel.load::<Vec<String>>(Request::Examples);
    let is_loaded = move || settings.read().is_some() && sessions.read().is_some() && examples.read().is_some();
    let lacks_model = move || settings.read().as_ref().is_some_and(|settings| settings.model.is_none());
    let sessions_where = move |is_wanted: fn(&Summary) -> bool| -> Vec<HistoryRow> {
        sessions.read_untracked().iter().flatten().filter(|row| is_wanted(&row.summary)).cloned().collect()
    };
    let on_drop = move |event: DragEvent| {
        let files = dropped_files(&event);
        if !files.is_empty() {
            event.prevent_default();
            open_plan_file(panel, files);
        }
    };

    view! {
        <div class="page" on:dragover=|event| event.prevent_default() on:drop=on_drop>
            <div class="request-box">
                <Heading text=t("home_title") />
                <Composer panel label=t("request") placeholder=t("request_hint") text=panel.request />
                <WhatSendingDoes panel settings />
            </div>
            // Drawn together, so that nothing moves under the pointer as the answers come in.
            <Show when=is_loaded>
                <SessionList panel title=t("monitors_met") rows=sessions_where(|summary| summary.unseen) />
                <Show when=lacks_model><FirstRun panel settings /></Show>
                <SessionList panel title=t("unfinished") rows=sessions_where(is_unfinished) />
                <Examples panel titles=examples.get_untracked().unwrap_or_default() />
                <OwnPlan panel />
            </Show>
        </div>
    }
    .into_any()
}

/// Schedules have their own page, and monitors whose condition was met have their own list.
fn is_unfinished(summary: &Summary) -> bool {
    !summary.unseen && summary.phase.is_some_and(|phase| !phase.is_over() && phase != Phase::Scheduled)
}

#[component]
fn WhatSendingDoes(panel: Panel, settings: RwSignal<Option<Settings>>) -> impl IntoView {
    let text = move || {
        if panel.request.read().split_whitespace().next() == Some("/plan") {
            return Some(t("promise_plan"));
        }
        if panel.mode.get() == Mode::Ask {
            return Some(t("promise_ask"));
        }
        Some(match settings.read().as_ref()?.review {
            Review::Always => t("promise_act"),
            Review::WhenChanging => t("promise_when_changing"),
            Review::Off => t("promise_unplanned"),
        })
    };
    view! { <ShowLet some=text let:text><Paragraph class="muted promise" text /></ShowLet> }
}

#[component]
fn SessionList(panel: Panel, title: String, rows: Vec<HistoryRow>) -> impl IntoView {
    if rows.is_empty() {
        return ().into_any();
    }
    let rows = rows.into_iter().map(|row| view! { <li><SessionRow panel row /></li> }).collect_view();
    view! { <Section title><ul class="rows">{rows}</ul></Section> }.into_any()
}

#[component]
fn Examples(panel: Panel, titles: Vec<String>) -> impl IntoView {
    let example = move |(index, title)| {
        let open = move || panel.start_session(open_plan(Source::Example(index)));
        view! { <li><RowButton on_click=open><Span class="title" text=title /></RowButton></li> }
    };
    view! {
        <Section title=t("examples")>
            <Paragraph class="muted" text=t("examples_note") />
            <ul class="rows">{titles.into_iter().enumerate().map(example).collect_view()}</ul>
        </Section>
    }
    .into_any()
}
