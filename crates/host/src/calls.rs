//! Each export of the component, as a method.

use crate::actions::{Acted, Judged, ObservedCall, Ruling, ToolKind};
use crate::agent::RowUpdate;
use crate::commands::{Changed, CommandResult, Permission};
use crate::controls::{Control, WaitsFor};
use crate::driving::{Action, Answer, Errand, Preset, Settings, Start};
use crate::handles::Cast as _;
use crate::layout::{Line, ViewPart};
use crate::plans::{CopyFacts, CopyState, Exported, Finding, Format, SourceFile};
use crate::review::{Card, Change, JournalLine, Phase, Row, View};
use crate::sessions::{Environment, JournalHead, Opening, Restart};
use crate::tables::{News, RowEdit, TableCard, TableRow, TableView};
use crate::tooling::{self, Definition, Progress, ReviewerPrompt};
use crate::types::{Call, Decision, ModelRole, Outcome, Question, Refusal, Tool};
use crate::usage::ModelUse;
use crate::{Countersign, Driver, Error, Plan, Replay, Session, Toolkit, web_review};

/// `method = export(arguments) -> result`, grouped by the interface and resource that export it.
/// A method that `decides` always answers.
macro_rules! calls {
    ($(#[$doc:meta] $path:tt { $($method:ident = $export:ident $arguments:tt $($decides:ident)? $(-> $result:ty)?;)* })*) => { $(
        #[$doc]
        impl Countersign { $(method! { $path $method $export $arguments $($decides)? $(-> $result)? })* }
    )* };
}

macro_rules! method {
    ([$($part:ident)*] $method:ident $export:ident ($($argument:ident: $kind:ty),*) -> $result:ty) => {
        /// As in `wit/`.
        pub fn $method(&mut self, $($argument: $kind),*) -> Result<$result, Error> {
            Ok(self.enter(|exports, store| exports$(.$part())*.$export(store, $($argument.cast()),*))?.cast())
        }
    };
    ([$($part:ident)*] $method:ident $export:ident ($($argument:ident: $kind:ty),*) decides) => {
        /// As in `wit/`. If the component gives no answer, the verdict is `deny`.
        #[must_use = "it may be a refusal"]
        pub fn $method(&mut self, $($argument: $kind),*) -> Decision {
            self.enter(|exports, store| exports$(.$part())*.$export(store, $($argument.cast()),*)).unwrap_or_else(Error::refusal)
        }
    };
}

type Settled = Result<(), Refusal>;

calls! {
    /// The `plans` interface.
    [countersign_planner_plans] {
        read_copy = call_read_copy(file: &[u8]) -> Result<CopyState, String>;
        read_tools = call_read_tools(file: &[u8]) -> Result<Vec<Tool>, String>;
        read_kinds = call_read_kinds(file: &[u8]) -> Result<Vec<(String, ToolKind)>, String>;
        table_csv = call_table_csv(rows: &[TableRow]) -> String;
        check = call_check(files: &[SourceFile], existing: Option<&[String]>, tools: Option<&[Tool]>) -> Result<Vec<Finding>, String>;
    }
    /// The `plan` resource.
    [countersign_planner_plans plan] {
        read_plan = call_read(file: &[u8]) -> Result<Plan, String>;
        notes = call_notes(plan: Plan) -> Vec<String>;
        revision = call_revision(plan: Plan) -> String;
        write_plan = call_write(plan: Plan, format: Format) -> Result<Exported, String>;
        write_copy = call_write_copy(plan: Plan, facts: &CopyFacts) -> Result<String, String>;
        card = call_card(plan: Plan, tools: &[Tool]) -> Result<Card, String>;
        table_card = call_table_card(plan: Plan, tools: &[Tool]) -> Result<TableCard, String>;
        diff = call_diff(plan: Plan, earlier: Plan, tools: &[Tool]) -> Result<Vec<Change>, String>;
        next_runs = call_next_runs(plan: Plan, now: &str, count: u32) -> Result<Vec<String>, String>;
        without_schedule = call_without_schedule(plan: Plan) -> Plan;
    }
    /// The `sessions` interface.
    [countersign_planner_sessions] {
        read_journal = call_read_journal(entries: &[String], known: Option<&JournalHead>) -> Result<Vec<JournalLine>, String>;
    }
    /// The `replay` resource.
    [countersign_planner_sessions replay] {
        start_replay = call_start(known: Option<&JournalHead>) -> Replay;
        replay_of_run = call_of_run(known: Option<&JournalHead>, number: u32) -> Replay;
        replay_from_checkpoint = call_from_checkpoint(checkpoint: &str, entry: &str, known: Option<&JournalHead>) -> Option<Replay>;
        add_entries = call_add(replay: Replay, entries: &[String]) -> Result<(), String>;
        add_and_describe = call_add_and_describe(replay: Replay, entries: &[String]) -> Result<Vec<JournalLine>, String>;
        replay_end = call_end(replay: Replay) -> Result<JournalHead, String>;
        new_checkpoint = call_new_checkpoint(replay: Replay) -> Option<String>;
    }
    /// The `session` resource. Store [`Self::take_entries`] before acting on any answer.
    [countersign_planner_sessions session] {
        start = call_start(opening: &Opening, environment: &Environment) -> Result<Session, String>;
        open = call_open(entries: &[String], known: Option<&JournalHead>, environment: &Environment, restart: Restart) -> Result<Session, String>;
        start_with = call_start_with(opening: &Opening, environment: &Environment, confined: bool, earlier: Option<Session>) -> Result<Session, String>;
        open_with = call_open_with(entries: &[String], known: Option<&JournalHead>, environment: &Environment, restart: Restart, confined: bool) -> Result<Session, String>;
        open_replayed = call_open_replayed(replay: Replay, environment: &Environment, restart: Restart, confined: bool) -> Result<Session, String>;
        permission_for = call_permission_for(session: Session, call: u64) -> Option<Permission>;
        call_in_question = call_call_in_question(session: Session) -> Option<Call>;
        changes_in_question = call_changes_in_question(session: Session) -> Option<Changed>;
        take_entries = call_take_entries(session: Session) -> Vec<String>;
        head = call_head(session: Session) -> JournalHead;
        id = call_id(session: Session) -> String;
        phase = call_phase(session: Session) -> Phase;
        view = call_view(session: Session) -> View;
        table_view = call_table_view(session: Session) -> TableView;
        news = call_news(session: Session, after_call: u64) -> News;
        review_text = call_review_text(session: Session) -> String;
        controls = call_controls(session: Session) -> Vec<Control>;
        needs_person = call_needs_person(session: Session) -> bool;
        waits_for = call_waits_for(session: Session) -> WaitsFor;
        rows = call_rows(session: Session, skip: u32, count: u32) -> Vec<Row>;
        ledger_csv = call_ledger_csv(session: Session) -> Option<String>;
        approved_model = call_approved_model(session: Session) -> Option<String>;
        is_repeatable = call_is_repeatable(session: Session) -> bool;
        plan = call_plan(session: Session, number: Option<u32>) -> Option<Plan>;
        relied_on = call_relied_on(session: Session) -> Vec<String>;
        set_environment = call_set_environment(session: Session, environment: &Environment) -> Result<(), String>;
        declare_kinds = call_declare_kinds(session: Session, kinds: &[(String, ToolKind)]) -> Result<(), String>;
        decide = call_decide(session: Session, call: &Call) decides;
        report_outcome = call_report_outcome(session: Session, call: u64, outcome: Outcome, output: &str) -> Settled;
        is_change = call_is_change(session: Session, method: &str, url: &str, body: Option<&str>) -> bool;
        report_action = call_report_action(session: Session, call: u64, acted: &Acted) -> Result<Judged, Refusal>;
        report_page = call_report_page(session: Session, step: &str, url: &str, text: &str) -> Settled;
        report_file = call_report_file(session: Session, path: &str, digest: &str) -> Settled;
        report_tokens = call_report_tokens(session: Session, role: ModelRole, input: u64, output: u64) -> Settled;
        report_model_use = call_report_model_use(session: Session, used: ModelUse) -> Settled;
        begin_check = call_begin_check(session: Session, step: &str) -> Result<(Call, Decision), Refusal>;
        voided_steps = call_voided_steps(session: Session) -> Vec<String>;
        hand_over = call_hand_over(session: Session, step: &str) -> Settled;
        interrupt = call_interrupt(session: Session, why: &str) -> Settled;
        next_due = call_next_due(session: Session) -> Option<i64>;
        start_due_run = call_start_due_run(session: Session) -> bool;
        runs_started = call_runs_started(session: Session) -> u32;
        runs_ended = call_runs_ended(session: Session) -> u32;
        approves_one_run = call_approves_one_run(session: Session) -> bool;
        phase_under_draft = call_phase_under_draft(session: Session) -> Option<Phase>;
    }
    /// The `agent` interface: what a model may ask for. Nothing here approves.
    [countersign_planner_agent] {
        call_tool = call_call_tool(session: Session, call: &Call) decides;
        call_changes = call_call_changes(session: Session, command: u64, changed: &Changed) decides;
        propose = call_propose(session: Session, plan: Plan) decides;
        ask = call_ask(session: Session, questions: &[Question]) decides;
        reply = call_reply(session: Session, text: &str) decides;
        done = call_done(session: Session, step: &str, note: &str) decides;
        reopen = call_reopen(session: Session, step: &str) decides;
        amend = call_amend(session: Session, call: Option<u64>, reason: &str) decides;
        replan = call_replan(session: Session, reason: &str) decides;
        finish = call_finish(session: Session, summary: &str) decides;
        fail = call_fail(session: Session, reason: &str) decides;
        note = call_note(session: Session, name: &str, value: &str) decides;
        update_rows = call_update_rows(session: Session, rows: &[RowUpdate]) decides;
        suspend = call_suspend(session: Session) decides;
        condition_met = call_condition_met(session: Session) decides;
    }
    /// The `person` interface. Call these only on that person's own input, and never for a model.
    [countersign_planner_person] {
        approve = call_approve(session: Session, revision: &str, by: &str, files: &[(String, String)]) -> Settled;
        approve_edited = call_approve_edited(session: Session, revision: &str, by: &str, files: &[(String, String)], edits: &[RowEdit]) -> Settled;
        approve_for_later_runs = call_approve_for_later_runs(session: Session, revision: &str, by: &str, files: &[(String, String)], edits: &[RowEdit]) -> Settled;
        approve_by_rule = call_approve_by_rule(session: Session) -> Settled;
        edit = call_edit(session: Session, plan: Plan) -> Settled;
        take_copy = call_take_copy(session: Session, plan: Plan) -> Settled;
        ask_for_changes = call_ask_for_changes(session: Session, feedback: &str) -> Settled;
        answer_questions = call_answer(session: Session, answers: &[String]) -> Settled;
        reject = call_reject(session: Session, feedback: &str) -> Settled;
        cancel = call_cancel(session: Session) -> Settled;
        pause = call_pause(session: Session) -> Settled;
        resume = call_resume(session: Session, by: &str) -> Settled;
        review_again = call_review_again(session: Session) -> Settled;
        run_now = call_run_now(session: Session, by: &str) -> Settled;
        stop_run = call_stop_run(session: Session) -> Settled;
        retry = call_retry(session: Session, by: &str) -> Settled;
        allow = call_allow(session: Session, question: u64, by: &str) -> Settled;
        confirm_values = call_confirm_values(session: Session, question: u64, by: &str, edits: &[RowEdit]) -> Settled;
        decline = call_decline(session: Session, question: u64) -> Settled;
        confirm_step = call_confirm_step(session: Session, step: &str, by: &str) -> Settled;
        clone_session = call_clone_session(session: Session) -> Result<Session, Refusal>;
        save_routine = call_save_routine(session: Session, fallback: bool) -> Result<Session, Refusal>;
    }
    /// The `tooling` interface.
    [countersign_planner_tooling] {
        guidance = call_guidance() -> String;
        written_plan_guidance = call_written_plan_guidance(session: Session) -> String;
        mask_output = call_mask_output(text: &str) -> String;
        pinned = call_pinned(session: Session) -> String;
        status = call_status(session: Session) -> String;
        declined = call_declined(session: Session, call: u64) -> Option<String>;
        critique_prompt = call_critique_prompt(session: Session) -> Result<ReviewerPrompt, String>;
        report_critique = call_report_critique(session: Session, revision: &str, reply: &str, cut_off: bool) -> Result<(), String>;
    }
    /// The `toolkit` resource.
    [countersign_planner_tooling toolkit] {
        create_toolkit = call_constructor(zone: Option<&str>) -> Toolkit;
        definitions = call_definitions(toolkit: Toolkit, tools: &[Tool]) -> Result<Vec<Definition>, String>;
        tools = call_tools(toolkit: Toolkit, session: Session) -> Vec<Definition>;
        news_for_model = call_news(toolkit: Toolkit, session: Session) -> String;
        start_conversation = call_start_conversation(toolkit: Toolkit) -> ();
        offered = call_offered(toolkit: Toolkit, session: Session) -> Vec<Definition>;
        propose_written = call_propose_written(toolkit: Toolkit, session: Session, text: &str) -> Progress;
        go_on = call_go_on(toolkit: Toolkit, session: Session, answer: &tooling::Answer) -> Progress;
    }
    /// The `driving` interface.
    [countersign_planner_driving] {
        presets = call_presets() -> Vec<Preset>;
    }
    /// The `driver` resource.
    [countersign_planner_driving driver] {
        create_driver = call_create(settings: &Settings, session: Session, snapshot: Option<&str>) -> Result<Driver, String>;
        next_action = call_next(driver: Driver, session: Session) -> Action;
        answer = call_answer(driver: Driver, session: Session, answer: &Answer) -> ();
        element_records = call_element_records(driver: Driver) -> Vec<String>;
        may_send = call_may_send(driver: Driver) -> bool;
        answer_acted = call_answer_acted(driver: Driver, session: Session, acted: &Acted) -> Result<(), String>;
        permission = call_permission(driver: Driver) -> Option<Permission>;
        changes_to_apply = call_changes_to_apply(driver: Driver) -> Option<Changed>;
        answer_command = call_answer_command(driver: Driver, session: Session, ended: &CommandResult) -> ();
        take_words = call_take_words(driver: Driver) -> String;
        set_instructions = call_set_instructions(driver: Driver, instructions: &[(String, String)]) -> ();
        start_errand = call_start_errand(driver: Driver, session: Session, errand: Errand) -> Result<(), String>;
        set_start = call_set_start(driver: Driver, start: Start) -> ();
        set_settings = call_set_settings(driver: Driver, settings: &Settings) -> Result<(), String>;
        set_known_models = call_set_known_models(driver: Driver, stored: &str) -> ();
        take_known_models = call_take_known_models(driver: Driver) -> Option<String>;
        notice = call_notice(driver: Driver) -> Option<String>;
        trouble = call_trouble(driver: Driver) -> Option<String>;
        is_plan_only = call_is_plan_only(driver: Driver) -> bool;
        awaits_model = call_awaits_model(driver: Driver) -> bool;
        snapshot = call_snapshot(driver: Driver, session: Session) -> String;
    }
    /// The `layout` interface.
    [countersign_planner_layout] {
        session_lines = call_session_lines(session: Session, part: ViewPart) -> Vec<Line>;
        plan_lines = call_plan_lines(plan: Plan, tools: &[Tool]) -> Result<Vec<Line>, String>;
        diff_lines = call_diff_lines(plan: Plan, earlier: Plan, tools: &[Tool]) -> Result<Vec<Line>, String>;
        visible = call_visible(text: &str) -> String;
    }
    /// The `web-review` interface. Call it only with the page's own requests, and never for a model.
    [countersign_planner_web_review] {
        answer_page = call_answer(session: Session, driver: Option<Driver>, request: &str, by: &str, files: Option<&[(String, String)]>, journal: Option<&[String]>) -> web_review::Reply;
    }
}

impl Countersign {
    /// `agent.call-observed` in `wit/`. If the component gives no answer, the verdict is `deny`.
    #[must_use = "it may be a refusal"]
    pub fn call_observed(&mut self, session: Session, call: &ObservedCall) -> Ruling {
        self.enter(|exports, store| exports.countersign_planner_agent().call_call_observed(store, session.cast(), call))
            .unwrap_or_else(|error| Ruling { decision: error.refusal(), reason: "other".to_owned(), may_send: false })
    }
}

// The bindings take JSON as `&String`.
impl Countersign {
    /// `agent.call-json` in `wit/`. If the component gives no answer, the verdict is `deny`.
    #[must_use = "it may be a refusal"]
    pub fn call_json(&mut self, session: Session, call: &str) -> Decision {
        self.enter(|exports, store| {
            exports.countersign_planner_agent().call_call_json(store, session.cast(), &call.into())
        })
        .unwrap_or_else(Error::refusal)
    }

    /// `tooling.read-call` in `wit/`.
    pub fn read_call(&mut self, tool: &str, args: &str) -> Result<Call, Error> {
        self.enter(|exports, store| exports.countersign_planner_tooling().call_read_call(store, tool, &args.into()))
    }

    /// `driver.answer-observed` in `wit/`.
    pub fn answer_observed(
        &mut self,
        driver: Driver,
        session: Session,
        args: &str,
        context: &str,
    ) -> Result<(), Error> {
        self.enter(|exports, store| {
            let driving = exports.countersign_planner_driving().driver();
            driving.call_answer_observed(store, driver.cast(), session.cast(), &args.into(), &context.into())
        })
    }

    /// `toolkit.carry-out` in `wit/`.
    pub fn carry_out(&mut self, toolkit: Toolkit, session: Session, tool: &str, args: &str) -> Result<Progress, Error> {
        self.enter(|exports, store| {
            let kit = exports.countersign_planner_tooling().toolkit();
            kit.call_carry_out(store, toolkit.cast(), session.cast(), tool, &args.into())
        })
    }
}
