//! The terminal agent: does what the driver asks, and stores each entry first.

use std::path::Path;
use std::time::Duration;

use anyhow::{Error, Result};
use countersign_edits::Edits;
use countersign_host::driving::{Action, Answer, Errand, HttpRequest, Start};
use countersign_host::review::{Phase, Schedule};
use countersign_host::{Countersign, Driver, Session};

use crate::arguments::Conversation;
use crate::exec_plan::ReadableCopy;
use crate::interrupt::{self, Cause};
use crate::progress::ProgressPrinter;
use crate::review::{OpenCopy, Page};
use crate::setup::Setup;
use crate::store::{self, RunLocation, Writer};
use crate::terminal::StreamedWords;
use crate::{changes, known_models};

/// Who the agent turns to when it cannot go on alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Attendance {
    /// The person, if there is a terminal.
    Review,
    /// The same, but Ctrl-C or a failure ends the drive, since the conversation has its own prompt.
    Conversation,
    /// The same, but only until there is a plan.
    PlanOnly,
    /// Nobody, terminal or not.
    Unattended,
}

pub(crate) struct Agent<'a> {
    pub(crate) core: &'a mut Countersign,
    pub(crate) session: Session,
    pub(crate) driver: Driver,
    pub(crate) setup: &'a mut Setup,
    pub(crate) edits: Edits,
    /// The revision that a program passed, until it is used.
    pub(crate) approved_revision: Option<String>,
    /// That revision is to hold for the later runs of a schedule too.
    pub(crate) approves_later_runs: bool,
    /// Opening it here voided its approval. That is not stored unless the person goes on with it here.
    pub(crate) is_tentative: bool,
    /// It was found waiting for a time, and the person has not yet said what they came for.
    pub(crate) offers_schedule: bool,
    /// A run was under way at some point in this process.
    pub(crate) has_run: bool,
    pub(crate) attendance: Attendance,
    pub(crate) progress: ProgressPrinter,
    pub(crate) open_copy: Option<OpenCopy>,
    /// The person is asked in this page, and not at a prompt.
    pub(crate) page: Option<Page>,
    has_schedule: bool,
    is_between_runs: bool,
    is_planning: bool,
    writer: Writer,
    /// What session.json says, once this process has written it.
    stored_place: Option<RunLocation>,
    copy: ReadableCopy,
}

impl<'a> Agent<'a> {
    pub(crate) fn new(
        core: &'a mut Countersign,
        session: Session,
        setup: &'a mut Setup,
        writer: Writer,
        attendance: Attendance,
    ) -> Result<Self> {
        let snapshot = store::kept(writer.folder(), store::CONVERSATION)?;
        let snapshot = snapshot.as_deref().map(String::from_utf8_lossy);
        let driver = core.create_driver(&setup.driving, session, snapshot.as_deref())?.map_err(Error::msg)?;
        core.set_known_models(driver, &known_models::read())?;
        // Coming back to a session is asking to try again.
        core.start_errand(driver, session, Errand::TryAgain)?.map_err(Error::msg)?;
        let (past, phase) = (core.news(session, 0)?, core.phase(session)?);
        let mut agent = Self {
            core,
            session,
            driver,
            approved_revision: None,
            approves_later_runs: false,
            is_tentative: false,
            offers_schedule: false,
            has_run: false,
            open_copy: None,
            page: None,
            attendance,
            has_schedule: past.schedule.is_some(),
            is_between_runs: is_between_runs(past.schedule.as_ref()),
            is_planning: phase == Phase::Planning,
            edits: changes::open(&setup.place.workspace, writer.folder())?,
            writer,
            stored_place: None,
            progress: ProgressPrinter::default(),
            copy: ReadableCopy::new(&setup.settings),
            setup,
        };
        agent.progress.pass_over(&past);
        agent.read_instructions()?;
        agent.start_with(agent.setup.place.conversation)?;
        interrupt::watch(Some(agent.writer.request()), agent.farewell()?)?;
        Ok(agent)
    }

    pub(crate) fn folder(&self) -> &Path {
        self.writer.folder()
    }

    pub(crate) fn farewell(&mut self) -> Result<String> {
        let here = if self.attendance == Attendance::Conversation { "/resume, or later " } else { "" };
        Ok(format!("Nothing is lost. To go on: {here}countersign resume {}", self.core.id(self.session)?))
    }

    pub(crate) fn start_with(&mut self, conversation: Conversation) -> Result<()> {
        self.setup.place.conversation = conversation;
        let start = match conversation {
            Conversation::Kept => Start::Kept,
            Conversation::Compacted => Start::Compacted,
            Conversation::Fresh => Start::Fresh,
        };
        Ok(self.core.set_start(self.driver, start)?)
    }

    /// Goes on until the session ends, waits for a time, or waits for a person who is not there or has left.
    pub(crate) fn drive(&mut self) -> Result<()> {
        let driven = self.do_actions();
        // What a command changed may be large, and can be made again.
        let _ = self.edits.drop_held();
        driven
    }

    fn do_actions(&mut self) -> Result<()> {
        let (driver, session) = (self.driver, self.session);
        loop {
            self.answer_page()?;
            if !self.heed_interrupt()? {
                return self.rest();
            }
            let phase = self.core.phase(session)?;
            self.has_run |= phase == Phase::Running;
            if !std::mem::replace(&mut self.is_planning, phase == Phase::Planning) && self.is_planning {
                self.read_instructions()?;
            }
            let action = self.core.next_action(driver, session)?;
            self.save()?;
            self.show_progress()?;
            self.update_page()?;
            let answer = match action {
                Action::CallModel(request) => {
                    self.call_model(request)?;
                    continue;
                }
                Action::Observe(sighting) => self.setup.tools.observe(&sighting),
                Action::RunTool(call) => {
                    self.make_call(&call)?;
                    continue;
                }
                Action::LookAtPage => Answer::Unobservable("The terminal has no page.".to_owned()),
                Action::Sleep(milliseconds) => {
                    std::thread::sleep(Duration::from_millis(milliseconds.min(200)));
                    continue;
                }
                Action::Finished if self.core.phase(session)? != Phase::Failed => {
                    return self.writer.forget(store::CONVERSATION);
                }
                Action::AskPerson | Action::Finished => {
                    self.rest()?;
                    if self.attendance != Attendance::Unattended && self.ask_person()? {
                        continue;
                    }
                    return self.save();
                }
            };
            self.core.answer(driver, session, &answer)?;
        }
    }

    pub(crate) fn save(&mut self) -> Result<()> {
        if self.is_tentative {
            return Ok(());
        }
        let entries = self.core.take_entries(self.session)?;
        let place = &self.setup.place;
        if entries.is_empty() && self.stored_place.as_ref().is_none_or(|stored| stored == place) {
            return Ok(());
        }
        if self.stored_place.is_none() {
            self.writer.keep(store::TOOLS, self.setup.tools.catalogue()?.to_string().as_bytes())?;
            self.setup.driving.brief.iter().try_for_each(|brief| self.writer.keep(store::BRIEF, brief))?;
        }
        self.stored_place = Some(place.clone());
        // If this process dies in a scheduled run, the next `run-due` should say so.
        let is_mid_run = self.has_schedule && self.core.phase(self.session)? == Phase::Running;
        let due = if is_mid_run { Some(0) } else { self.core.next_due(self.session)? };
        self.writer.append(&entries, self.core.head(self.session)?, place, due)
    }

    fn show_progress(&mut self) -> Result<()> {
        let news = self.core.news(self.session, self.progress.last_call())?;
        self.has_schedule = news.schedule.is_some();
        // Diffs and undo are of a schedule's latest run.
        let was_between_runs = std::mem::replace(&mut self.is_between_runs, is_between_runs(news.schedule.as_ref()));
        if was_between_runs && self.core.phase(self.session)? == Phase::Running {
            self.edits.forget()?;
        }
        if self.attendance == Attendance::Unattended {
            self.progress.pass_over(&news);
        } else {
            self.progress.show(&news);
            self.progress.show_notice(self.core.notice(self.driver)?);
        }
        if !self.is_tentative && self.copy.is_kept() {
            let view = self.core.view(self.session)?;
            self.copy.update(self.core, self.session, &view, self.writer.folder());
        }
        Ok(())
    }

    /// Stores all that a later process needs to go on from here.
    fn rest(&mut self) -> Result<()> {
        self.save()?;
        self.show_progress()?;
        if self.is_tentative {
            return Ok(());
        }
        self.writer.keep(store::CONVERSATION, self.core.snapshot(self.driver, self.session)?.as_bytes())
    }

    /// Returns whether to go on, which after Ctrl-C leads to the prompt of a paused run.
    fn heed_interrupt(&mut self) -> Result<bool> {
        let Some(cause) = interrupt::pending().filter(|cause| *cause != Cause::Page) else { return Ok(true) };
        if cause == Cause::Signal && self.attendance == Attendance::Unattended {
            // A shutdown costs a repeating schedule this run, and not those after it.
            let _ = self.core.interrupt(self.session, "Countersign was told to stop, as at a shutdown.")?;
            return Ok(false);
        }
        interrupt::forget_signal();
        Ok(self.core.pause(self.session)?.is_ok()
            && cause == Cause::Signal
            && self.attendance != Attendance::Conversation
            && self.page.is_none())
    }

    fn call_model(&mut self, request: HttpRequest) -> Result<()> {
        let is_watched = self.attendance != Attendance::Unattended;
        let phase = self.core.phase(self.session)?;
        let mut words =
            if is_watched { StreamedWords::awaited(phase != Phase::Running) } else { StreamedWords::default() };
        let on_words = |text: &str| words.push(if is_watched { text } else { "" });
        let is_interrupted =
            || interrupt::pending().is_some() || self.page.as_ref().is_some_and(Page::has_unanswered_command);
        let called = self.core.call_model_showing(self.driver, self.session, request, is_interrupted, on_words);
        words.finish();
        called?;
        if let Some(known) = self.core.take_known_models(self.driver)? {
            known_models::write(&known);
        }
        Ok(())
    }
}

pub(crate) fn is_between_runs(schedule: Option<&Schedule>) -> bool {
    schedule.is_some_and(|schedule| !schedule.running)
}
