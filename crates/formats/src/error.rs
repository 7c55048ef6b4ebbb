//! Why a file could not be read or written.

use std::fmt;

use countersign_core::text;

/// Why an input is not a plan, a brief or an answer, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImportError {
    /// The line of the fault, counted from 1, if it has one.
    pub line: Option<u32>,
    message: String,
    /// Further faults, each with its line.
    others: Vec<(Option<u32>, String)>,
    /// The input is something else altogether, and not a plan with a fault.
    pub(crate) is_not_a_plan: bool,
}

impl ImportError {
    pub(crate) fn located(line: Option<u32>, message: impl AsRef<str>) -> Self {
        Self { line, message: text::visible_line(message.as_ref()), others: Vec::new(), is_not_a_plan: false }
    }

    pub(crate) fn new(message: impl AsRef<str>) -> Self {
        Self::located(None, message)
    }

    pub(crate) fn at(line: u32, message: impl AsRef<str>) -> Self {
        Self::located(Some(line), message)
    }

    pub(crate) fn not_a_plan(because: &str) -> Self {
        let fix = "a plan lists its steps, as in \"## Steps\" and then \"1. First step\"";
        Self::new(format!("this is not a plan: {because}; {fix}")).unless(false)
    }

    pub(crate) fn several(mut faults: impl Iterator<Item = (Option<u32>, String)>) -> Self {
        let (line, message) = faults.next().unwrap_or_default();
        let others = faults.map(|(line, message)| (line, text::visible_line(&message))).collect();
        Self { others, ..Self::located(line, message) }
    }

    /// Counts the input as something else altogether, unless it shows that it means to be a plan.
    pub(crate) fn unless(self, means_to_be_a_plan: bool) -> Self {
        Self { is_not_a_plan: !means_to_be_a_plan, ..self }
    }

    pub(crate) fn without_lines(mut self) -> Self {
        self.others.iter_mut().for_each(|(line, _)| *line = None);
        Self { line: None, ..self }
    }

    pub(crate) fn reworded(mut self, reword: fn(&str) -> String) -> Self {
        self.others.iter_mut().for_each(|(_, message)| *message = reword(message));
        Self { message: reword(&self.message), ..self }
    }

    pub(crate) fn message(&self) -> String {
        self.message.clone()
    }

    pub(crate) fn faults(&self) -> impl Iterator<Item = (Option<u32>, &str)> {
        let others = self.others.iter().map(|(line, message)| (*line, message.as_str()));
        [(self.line, self.message.as_str())].into_iter().chain(others)
    }
}

/// One fault a line, each after "line N: " if it has one.
impl fmt::Display for ImportError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (at, (line, message)) in self.faults().enumerate() {
            f.write_str(if at == 0 { "" } else { "\n" })?;
            line.map_or(Ok(()), |line| write!(f, "line {line}: "))?;
            f.write_str(message)?;
        }
        Ok(())
    }
}

impl std::error::Error for ImportError {}

/// Why a format cannot hold a plan at all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExportError(pub(crate) String);

impl fmt::Display for ExportError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ExportError {}
