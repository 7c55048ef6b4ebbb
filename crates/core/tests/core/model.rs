//! The rules, written again for a small world. It shares no code with the core.

pub(crate) const TOOLS: [&str; 3] = ["write_file", "pay", "click"];
pub(crate) const TARGETS: usize = 3;

#[derive(Clone, Debug)]
pub(crate) struct Grant {
    /// The step that holds it, or `None` for the whole run.
    pub(crate) step: Option<usize>,
    pub(crate) tool: &'static str,
    /// `None` asks the person.
    pub(crate) targets: Option<Vec<usize>>,
    pub(crate) max_calls: Option<usize>,
    /// For `pay`, in tenths.
    pub(crate) max: usize,
    pub(crate) total: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub(crate) after: Vec<usize>,
    /// By `make`, followed by the step's number.
    pub(crate) checked: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub(crate) grants: Vec<Grant>,
    pub(crate) steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Change {
    pub(crate) tool: &'static str,
    pub(crate) target: usize,
    /// For `pay`, in tenths. A `click` of 0 is destructive.
    pub(crate) amount: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Move {
    Read,
    Change(Change),
    Check { step: usize, passes: bool },
    Done(usize),
    Reopen(usize),
    Finish,
    Approve,
    Pause,
    Resume,
    Allow,
    Decline,
}

impl Grant {
    fn to_json(&self) -> String {
        let listed = |targets: &Vec<usize>| targets.iter().map(|target| format!("t{target}")).collect::<Vec<_>>();
        let limit =
            self.targets.as_ref().map_or(r#""ask""#.to_owned(), |all| format!(r#"{{"one_of": {:?}}}"#, listed(all)));
        let limits = match self.tool {
            "write_file" => format!(r#""args": {{"path": {limit}}}"#),
            "click" => format!(r#""context": {{"control": {limit}}}"#),
            _ => format!(
                r#""args": {{"account": {limit}, "amount": {{"max": 0.{}, "total": 0.{}}}}}"#,
                self.max, self.total
            ),
        };
        let most = self.max_calls.map(|most| format!(r#", "max_calls": {most}"#)).unwrap_or_default();
        format!(r#"{{"tool": "{}", {limits}{most}}}"#, self.tool)
    }
}

impl Plan {
    pub(crate) fn members(&self) -> String {
        let held = |step| {
            self.grants.iter().filter(|grant| grant.step == step).map(Grant::to_json).collect::<Vec<_>>().join(",")
        };
        let steps = self.steps.iter().enumerate().map(|(id, step)| {
            let after: Vec<_> = step.after.iter().map(usize::to_string).collect();
            let check = if step.checked { format!(r#", "check": {{"command": "make {id}"}}"#) } else { String::new() };
            format!(r#"{{"id": "{id}", "action": "A", "after": {after:?}, "allow": [{}]{check}}}"#, held(Some(id)))
        });
        format!(r#""allow": [{}], "steps": [{}]"#, held(None), steps.collect::<Vec<_>>().join(","))
    }
}

impl Change {
    pub(crate) fn new(tool: usize, target: usize, amount: usize) -> Self {
        let tool = TOOLS[tool];
        Self { tool, target, amount: if tool == "write_file" { 0 } else { amount } }
    }

    fn is_destructive(self) -> bool {
        self.tool == "pay" || (self.tool == "click" && self.amount == 0)
    }
}

impl Move {
    /// As the desk takes it.
    pub(crate) fn command(self) -> String {
        match self {
            Self::Read => r#"read_file {"path": "a"}"#.to_owned(),
            Self::Change(change @ Change { tool, target, amount }) => match tool {
                "write_file" => format!(r#"write_file {{"path": "t{target}"}}"#),
                "pay" => format!(r#"pay {{"account": "t{target}", "amount": 0.{amount}}}"#),
                _ if change.is_destructive() => {
                    format!(r#"click @ {{"control": "t{target}", "effect": "destructive"}}"#)
                }
                _ => format!(r#"click {{"ref": {amount}}} @ {{"control": "t{target}"}}"#),
            },
            Self::Check { step, passes } => {
                format!(r#"{}bash {{"command": "make {step}"}}"#, if passes { "" } else { "failing " })
            }
            Self::Done(step) => format!("done {step}"),
            Self::Reopen(step) => format!("reopen {step}"),
            other => format!("{other:?}").to_lowercase(),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Proposed,
    Running,
    Paused,
    Completed,
}

pub(crate) struct Model {
    plan: Plan,
    phase: Phase,
    done: Vec<bool>,
    passed: Vec<bool>,
    made: Vec<Vec<Change>>,
    pub(crate) asked: Option<Change>,
    pub(crate) allowed: Option<Change>,
}

impl Model {
    pub(crate) fn proposed(plan: Plan) -> Self {
        let (none, made) = (vec![false; plan.steps.len()], vec![Vec::new(); plan.grants.len()]);
        Self { plan, phase: Phase::Proposed, done: none.clone(), passed: none, made, asked: None, allowed: None }
    }

    /// The verdict. A person's command that is carried out counts as `allow`.
    pub(crate) fn play(&mut self, next: Move) -> &'static str {
        let acting = self.phase == Phase::Running && self.asked.is_none();
        match next {
            Move::Read if matches!(self.phase, Phase::Proposed | Phase::Running) => {}
            Move::Change(change) if acting => return self.change(change),
            Move::Check { step, passes } if acting && self.is_open(step) && self.plan.steps[step].checked => {
                self.passed[step] = passes
            }
            Move::Done(step) if acting && self.is_open(step) && self.holds(step) => self.done[step] = true,
            Move::Reopen(step) if acting && self.done[step] => self.undo(step),
            Move::Finish if acting && (0..self.done.len()).all(|step| self.done[step] && self.holds(step)) => {
                self.phase = Phase::Completed
            }
            Move::Approve if self.phase == Phase::Proposed => self.phase = Phase::Running,
            Move::Pause if self.phase == Phase::Running => (self.phase, self.allowed) = (Phase::Paused, None),
            Move::Resume if self.phase == Phase::Paused => self.phase = Phase::Running,
            Move::Allow if self.asked.is_some() => self.allowed = self.asked.take(),
            Move::Decline if self.asked.is_some() => self.asked = None,
            _ => return "deny",
        }
        "allow"
    }

    fn is_open(&self, step: usize) -> bool {
        !self.done[step] && self.plan.steps[step].after.iter().all(|earlier| self.done[*earlier])
    }

    fn holds(&self, step: usize) -> bool {
        self.passed[step] || !self.plan.steps[step].checked
    }

    fn undo(&mut self, step: usize) {
        (self.done[step], self.passed[step]) = (false, false);
        for later in step..self.done.len() {
            if self.plan.steps[later].after.contains(&step) {
                self.undo(later);
            }
        }
    }

    fn change(&mut self, change: Change) -> &'static str {
        let fits = |(at, grant): &(usize, &Grant)| {
            let after = [&self.made[*at][..], &[change]].concat();
            let (sum, destructive) =
                (after.iter().map(|call| call.amount), after.iter().filter(|call| call.is_destructive()));
            grant.tool == change.tool
                && grant.step.is_none_or(|step| self.is_open(step))
                && grant.targets.as_ref().is_none_or(|targets| targets.contains(&change.target))
                && (grant.tool != "pay" || (change.amount <= grant.max && sum.sum::<usize>() <= grant.total))
                && grant.max_calls.map_or(after.len() <= 25 && destructive.count() <= 1, |most| after.len() <= most)
        };
        let fitting = self.plan.grants.iter().enumerate().filter(fits);
        let Some((at, grant)) =
            fitting.min_by_key(|(_, grant)| (grant.targets.is_none(), grant.step.is_none(), grant.step))
        else {
            return "deny";
        };
        if grant.targets.is_none() && self.allowed.take_if(|allowed| *allowed == change).is_none() {
            self.asked = Some(change);
            return "ask";
        }
        self.made[at].push(change);
        for step in 0..self.done.len() {
            self.passed[step] &= self.done[step] && change.tool != "write_file";
        }
        "allow"
    }
}
