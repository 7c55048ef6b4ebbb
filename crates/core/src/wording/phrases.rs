//! The wording of cards and reports, by key, so that a host can translate it.

use std::fmt::{Display, Write as _};

use serde::{Deserialize, Serialize};

use crate::Time;
use crate::plan::schedule::Written;
use crate::plan::{Amount, Site, UrlPrefix};

/// Says the card's phrases in another language.
pub trait Translator {
    /// `key` is one of [`Phrasebook::english`], or `tool_` and a tool's name. `None` leaves it in English.
    fn translate(&self, key: &str, values: &[&dyn PhraseValue]) -> Option<String>;
}

/// A value in a phrase. Only a count can select a plural form, whatever a text may look like.
pub trait PhraseValue: Display {
    fn count(&self) -> Option<u64> {
        None
    }
}

impl PhraseValue for str {}
impl PhraseValue for String {}
impl PhraseValue for Amount {}
impl PhraseValue for Time {}
impl PhraseValue for jiff::civil::Date {}
impl PhraseValue for Site {}
impl PhraseValue for UrlPrefix {}
impl<T> PhraseValue for Written<T> {}

impl<T: PhraseValue + ?Sized> PhraseValue for &T {
    fn count(&self) -> Option<u64> {
        T::count(self)
    }
}

macro_rules! counts {
    ($($number:ty),*) => {$(
        impl PhraseValue for $number {
            fn count(&self) -> Option<u64> {
                u64::try_from(*self).ok()
            }
        }
    )*};
}

counts!(u8, u16, u32, u64, usize, i64);

/// What its translator lacks is said in English, as is everything by default.
#[derive(Default)]
pub struct Phrasebook(Option<Box<dyn Translator>>);

impl Phrasebook {
    pub fn new(translator: impl Translator + 'static) -> Self {
        Self(Some(Box::new(translator)))
    }

    /// Every key, with its English text. `{0}` to `{9}` stand for values.
    pub fn english() -> &'static [(&'static str, &'static str)] {
        ENGLISH
    }

    pub(crate) fn say(&self, phrase: Phrase, values: &[&dyn PhraseValue]) -> String {
        let (key, english) = ENGLISH.get(phrase as usize).copied().unwrap_or_default();
        self.translate(key, values).unwrap_or_else(|| {
            let is_one = values.first().and_then(|value| value.count()) == Some(1);
            fill(phrase.singular().filter(|_| is_one).unwrap_or(english), values)
        })
    }

    fn translate(&self, key: &str, values: &[&dyn PhraseValue]) -> Option<String> {
        self.0.as_ref()?.translate(key, values)
    }

    /// Such as: a, b or c.
    pub(crate) fn either(&self, mut choices: Vec<String>) -> String {
        match choices.pop() {
            None => self.say(Phrase::Nothing, &[]),
            Some(only) if choices.is_empty() => only,
            Some(last) => self.say(Phrase::Or, &[&choices.join(", "), &last]),
        }
    }

    /// What a tool does, as a verb. The key is `tool_` and its name.
    pub(crate) fn verb(&self, tool: &str) -> String {
        self.translate(&format!("tool_{tool}"), &[]).unwrap_or_else(|| tool.replace("__", ": ").replace('_', " "))
    }
}

/// Translations as plain data, for a translator that is in another process: the web review's page.
#[derive(Default, Serialize, Deserialize)]
pub struct Templates(pub Vec<Template>);

#[derive(Serialize, Deserialize)]
pub struct Template {
    pub key: String,
    /// `{0}` to `{9}` stand for values.
    pub text: String,
    pub plural: Option<PluralForms>,
}

/// The texts that replace a template's own, by a count among its values.
#[derive(Serialize, Deserialize)]
pub struct PluralForms {
    /// Which value is the count.
    pub position: usize,
    pub forms: Vec<String>,
    /// An index into `forms` for each count below [`Self::COUNTS`].
    pub form_by_count: Vec<usize>,
}

impl PluralForms {
    /// From 100 up, only the last two digits of a count decide its form.
    pub const COUNTS: u64 = 200;

    fn select(&self, values: &[&dyn PhraseValue]) -> Option<&String> {
        let count = values.get(self.position)?.count()?;
        let listed = if count < Self::COUNTS { count } else { 100 + count % 100 };
        self.forms.get(*self.form_by_count.get(listed as usize)?)
    }
}

impl Translator for Templates {
    fn translate(&self, key: &str, values: &[&dyn PhraseValue]) -> Option<String> {
        let Template { text, plural, .. } = self.0.iter().find(|template| template.key == key)?;
        Some(fill(plural.as_ref().and_then(|plural| plural.select(values)).unwrap_or(text), values))
    }
}

/// Fills the template in one pass, so that a value that holds `{1}` stays as it is.
fn fill(template: &str, values: &[&dyn PhraseValue]) -> String {
    let mut pieces = template.split('{');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let slot = piece.split_once('}').and_then(|(at, rest)| Some((values.get(at.parse::<usize>().ok()?)?, rest)));
        let _ = match slot {
            Some((value, rest)) => write!(text, "{value}{rest}"),
            None => write!(text, "{{{piece}"),
        };
    }
    text
}

macro_rules! phrases {
    ($($name:ident = $english:literal $(| $singular:literal)?,)*) => {
        #[derive(Clone, Copy)]
        pub(crate) enum Phrase { $($name),* }
        const ENGLISH: &[(&str, &str)] = &[$((concat!("card_", stringify!($name)), $english)),*];

        impl Phrase {
            /// The English for when the first value is a count of one.
            fn singular(self) -> Option<&'static str> {
                match self {
                    $($(Self::$name => Some($singular),)?)*
                    _ => None,
                }
            }
        }
    };
}

phrases! {
    Or = "{0} or {1}",
    Nothing = "nothing",
    Anything = "anything (unlimited)",
    AskedValue = "a value that you confirm",
    StartingWith = "text starting with {0}",
    Containing = "text containing {0}",
    AddressOn = "an address on {0}",
    AddressUnder = "an address under {0}",
    PathMatching = "a path matching {0}",
    CommandStarting = "a command starting with {0}",
    NumberBetween = "a number from {0} to {1}",
    NumberFrom = "a number from {0} up",
    InTotal = "{0}, {1} in total",
    Optional = "{0} (optional)",

    Run = "run",
    Acting = "{0} {1}",
    Within = "{0} within {1}",
    Under = "{0} under {1}",
    To = "{0} to {1}",
    Matching = "{0} matching {1}",
    On = "{0} on {1}",
    With = "{0} with {1}",
    ForRecord = "{0} for {1}",
    AnySite = "any site (unlimited)",
    AnyControl = "any ordinary control",
    AnyRole = "any ordinary {0}",
    NamedRole = "the {0} {1}",
    Once = "{0}, once",
    Times = "{0}, up to {1} times",
    TimesOrOnce = "{0}, up to {1} times (once if it cannot be undone)",
    AsCheck = "run {0} as the check",
    Used = "{0} of {1} used",

    ChangeFiles = "change {0}",
    AndMore = "{0} and {1} more",
    GitData = "git's history and index",
    AnyArguments = "Any arguments may follow these words",
    ChangesWorkspace = "It may change any file in the workspace, and nothing beyond it",
    ChangesPaths = "It may change {0}",
    Reaches = "It reaches outside the sandbox, to {0}",
    ReachesFolder = "It may read and change anything in {0}, outside the workspace",
    ApplyRehearsed = "apply these changes, which {0} made while planning",
    FileAdded = "{0} (new)",
    FileDeleted = "{0} (deleted)",
    Excluded = "{0} (enforced for {1})",
    Except = "{0}, except {1}",

    EntersNothing = "No field is changed",
    EnteredFrom = "{0}: {1}, from {2}",
    GoesWithIt = "Goes with it: {0}",
    AnyRecord = "Any record",
    AnyRecordUnder = "Any record under {0}",
    RecordShowing = "{0}, only if the record shows {1}",
    RecordsToConfirm = "Records that you confirm during the run",
    UpTo = "{0} (up to {1} times)",

    AnswerAccepted = "Accepted",
    AnswerSent = "Sent. This kind of request has no answer",
    AnswerNoRequest = "The page changed, but no request was seen. Check the record",
    AnswerRejected = "The server rejected it",
    AnswerLoginNeeded = "Your login has expired. Log in again",
    AnswerGone = "The record is gone",
    AnswerServerError = "The server failed",
    AnswerLost = "No answer came, so it may or may not have been made. Check the record",
    AnswerMixed = "Some of its requests were accepted and some were not. Check the record",
    AnswerUnconfirmed = "The site then asked for a confirmation. Check the record",
    AnswerHeld = "It tried to send a change that the plan does not grant. Nothing left the browser",
    AnswerNothingSent = "Nothing was sent",
    AnswerStatus = "{0} (HTTP {1})",
    AnswerValueChanged = "Left alone: {0} has changed to {1} since the plan was made",
    AnswerNotConfirmed = "Left out by you",
    AnswerAgent = "The agent says: {0}",

    LookMoves = "A look: it moves about",
    LookSearches = "A look: it searches",
    LookOpens = "A look: it opens something",
    LookFills = "A look: it fills in a field",
    LookUnclear = "Nothing on the page says whether it sends a change",
    ChangeForm = "A change: it submits a form",
    ChangeName = "A change, by its name",
    ChangeAddress = "A change, by its address",
    ChangeKey = "A change: this key may send",
    ChangeSecret = "A change: it types a password or card value",

    CheckCommand = "{0} succeeds",
    CheckUrl = "The page's address starts with {0}",
    CheckText = "The page shows {0}",
    CheckConfirm = "You confirm: {0}",

    Scratchpad = "Keeps a note of: {0}",
    ScratchpadOneRun = "Keeps a note, until each run ends, of: {0}",
    CarryNumber = "Hands to the next run: {0}, a number",
    CarryDate = "Hands to the next run: {0}, a date",
    CarryChoice = "Hands to the next run: {0}, one of {1}",
    CarryText = "Hands to the next run: {0}, any text of up to {1} characters",
    Ledger = "Keeps a ledger, one row an item: {0}",
    LedgerExpected = "Keeps a ledger of {1} items: {0}",
    LedgerItems = "Items: {0}",
    LedgerFields = "Records for each: {0}",
    LedgerSteps = "Item by item in step {0}",
    ForItem = "For the item: {0}",
    Fallback = "if the page has changed, the model may {0}",
    ScheduleAt = "Once, at {0}",
    ScheduleIn = "Once, {0} after approval",
    ScheduleEvery = "Every {0}, from {1}",
    ScheduleAtTimes = "{0} at {1}",
    ScheduleWindow = "{0}, every {1} from {2} to {3}",
    ScheduleDaily = "Every day",
    ScheduleWeekly = "Every {0}",
    ScheduleMonthly = "On {0} of each month",
    ScheduleDayStride = "Every {0} days",
    ScheduleWeekStride = "Every {0} weeks, on {1}",
    ScheduleMonthStride = "Every {0} months, on {1}",
    ScheduleDayOfMonth = "day {0}",
    ScheduleLastDay = "the last day",
    ScheduleFirst = "the first {0}",
    ScheduleSecond = "the second {0}",
    ScheduleThird = "the third {0}",
    ScheduleFourth = "the fourth {0}",
    ScheduleLast = "the last {0}",
    ScheduleFirstWorkday = "the first weekday (Mon to Fri)",
    ScheduleLastWorkday = "the last weekday (Mon to Fri)",
    ScheduleShortMonths = "In a month that is too short, it runs on the last day",
    ScheduleSkipsMonths = "It does not run in a month that is too short",
    ScheduleFrom = "From {0}",
    ScheduleCron = "{0} ({1})",
    ScheduleResume = "Starts now, and may wait {1} at a time for: {0}",
    ScheduleZone = "Time zone: {0}",
    ScheduleUntil = "Until {0}",
    ScheduleMaxRuns = "At most {0} runs" | "At most {0} run",
    ScheduleNext = "Next: {0}",
    ScheduleMaxWaits = "Waits at most {0} times" | "Waits at most {0} time",
    ScheduleMakesUp = "If its time is missed, it runs once, late",
    ScheduleSkips = "If its time is missed, it is skipped",
    ScheduleTellsWhen = "Tells you when: {0}",
    ScheduleStopsWhen = "Tells you, and stops, when: {0}",
    ScheduleExpires = "Runs without asking again until {0}, unless you revoke it",
    Mon = "Mon",
    Tue = "Tue",
    Wed = "Wed",
    Thu = "Thu",
    Fri = "Fri",
    Sat = "Sat",
    Sun = "Sun",
    Seconds = "{0} seconds" | "{0} second",
    Minutes = "{0} minutes" | "{0} minute",
    Hours = "{0} hours" | "{0} hour",
    Days = "{0} days" | "{0} day",
    Weeks = "{0} weeks" | "{0} week",
    Months = "{0} months" | "{0} month",
    Years = "{0} years" | "{0} year",

    SizeReads = "Steps: {0}. It only reads.",
    SizeChanges = "Steps: {0}. Actions: at most {1}.",
    SizeChecks = "Steps: {0}. Actions: at most {1}. Commands run as checks: {2}.",
    SizeFiles = "Steps: {0}. Edits: any number, in the files named. Other actions: at most {1}.",
    SizeSandbox = "{0} Any command may run in a sandbox. It changes files or uses the network only as granted here.",

    WarnDestructive = "It uses {0}, which cannot be undone.",
    WarnUnlimited = "{0} is granted with no limit on {1}.",
    WarnWriteAndRun = "It may both write code and run it, so it can do whatever that code does.",
    WarnBeyondWorkspace = "It may use {0}, which is outside the workspace or may hold secrets.",
    WarnForeign = "{0} is not from you. It came from a page, a file or the model, so check it.",
    WarnNotEnforced = "This host does not enforce the plan on every tool.",
    WarnNotConfined = "Commands are not confined here. One that the plan grants can change any file that you can, and use the network.",
    WarnWriteAndReach = "It may change files and then run a command that reaches outside, so what it wrote can leave or run there.",
    WarnRunsLater = "It may change {0}, which can make a program run later, outside the plan.",
    LintVague = "Step {0} has a vague \"done when\": {1}. Name something that can be seen.",
    LintNoLedger = "Step {0} repeats work with no ledger, so an item could be missed or done twice.",
    LintNoSchedule = "The request mentions a time ({0}), but the plan has no schedule and would run now.",
    LintTooLong = "This plan is long for a small model. Split it, or switch on compact mode.",
    LintUnscoped = "This plan grants nothing, so the agent can only read. Scope it or edit it to let it act.",

    DiffTitle = "Title",
    DiffGoal = "Goal",
    DiffOutOfScope = "Out of scope",
    DiffSite = "Site",
    DiffGrant = "Whole run",
    DiffStep = "Step {0}",
    DiffStepPart = "Step {0}: {1}",
    DiffDetails = "details",
    DiffAfter = "comes after",
    DiffTools = "tools",
    DiffDoneWhen = "done when",
    DiffCheck = "check",
    DiffMay = "may",
    DiffCallOrder = "order of calls",
    DiffOrder = "Order of steps",
    DiffMemory = "Memory",
    DiffSchedule = "Schedule",
    DiffRisk = "Risk",
    DiffQuestion = "Question",
    DiffContext = "Context",

    ApprovedBy = "Revision {0} was approved by {1} at {2}.",
    ApprovedForRun = "Revision {0} was approved by {1} at {2}, for one run only.",
    ScheduleOneRun = "This change holds for this run only, unless you approve it for all later runs",
    DraftStands = "Revision {0} stays approved, and runs on its schedule until you approve another.",
    DraftPaused = "Revision {0} stays approved, and its schedule is paused.",
    DraftOver = "Revision {0} has had its last run. This edit is not approved.",
    DraftKept = "Your edit is kept, and comes back when this run ends.",
    ApprovedByRule = "Revision {0} was approved at {1} by your rule for plans that only read.",
    ApprovedOff = "Plan before Act was off, so each change was confirmed singly.",
    EvidenceObserved = "Observed: {0}",
    EvidenceConfirmed = "Confirmed by {0}",
    EvidenceCalls = "Observed: its exact calls succeeded",
    EvidenceRows = "Observed: each of its changes was made",
    EvidenceRowsLeft = "Observed: not all of its changes are known to be made",
    EvidenceClaimed = "Reported by the agent, not observed",
    EvidenceUnused = "Reported by the agent, not observed. None of its granted calls was made",
    AskLost = "The result of this call was lost. Look, and confirm only if it took effect. Otherwise the run stops, and you can retry it.",
    AskUnseen = "This call held a secret, which is never stored, so it cannot be allowed as it is shown. Go on with the run, and you will be asked with its real values.",
    AskLostRow = "The result of this call was lost. Look, and confirm only if it took effect. Otherwise the agent may make it again.",
    AskValue = "The plan left a value open for you to confirm.",
    AskFields = "This sends values that the plan does not fix. Check them before they go.",
    AskRepeat = "The same call was made before, and may have had its effect.",
    AskAlso = "The site says that more goes with this change than the plan lists.",
    AskRecords = "The plan could not name its records, so the agent has picked these. Check them before they are changed.",
    AskValues = "These values could not be known when planning. Check them before they go.",
    AskChange = "Plan before Act is off, so you confirm each change.",
    EvidenceVoid = "No longer holds: {0}",
    EvidenceFailed = "Did not pass: {0}",
}
