//! Which steps wait for which.

use std::collections::HashMap;

use super::Step;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Order {
    positions: HashMap<String, usize>,
    after: Vec<Vec<usize>>,
}

impl Order {
    /// Unknown ids are left out here; validation reports them.
    pub(crate) fn of(steps: &[Step]) -> Self {
        let mut positions = HashMap::new();
        for (at, step) in steps.iter().enumerate() {
            positions.insert(step.id.clone(), at);
        }
        let after = steps.iter().enumerate().map(|(at, step)| match &step.after {
            Some(ids) => ids.iter().filter_map(|id| positions.get(id).copied()).collect(),
            None => at.checked_sub(1).into_iter().collect(),
        });
        Self { after: after.collect(), positions }
    }

    pub(crate) fn position(&self, id: &str) -> Option<usize> {
        self.positions.get(id).copied()
    }

    pub(crate) fn after(&self, step: usize) -> &[usize] {
        self.after.get(step).map_or(&[], Vec::as_slice)
    }

    /// For each step, whether it is `first` or waits for it, however indirectly.
    pub(crate) fn downstream_of(&self, first: usize) -> Vec<bool> {
        self.spread(|step, reached| step == first || self.after(step).iter().any(|&earlier| is_set(reached, earlier)))
    }

    /// Steps that wait for each other in a circle, if any do.
    pub(crate) fn cycle(&self) -> Option<Vec<usize>> {
        let can_open = self.spread(|step, reached| self.after(step).iter().all(|&earlier| is_set(reached, earlier)));
        let mut path = vec![can_open.iter().position(|opens| !opens)?];
        loop {
            let next = *self.after(*path.last()?).iter().find(|&&earlier| !is_set(&can_open, earlier))?;
            if let Some(start) = path.iter().position(|&seen| seen == next) {
                return Some(path.split_off(start));
            }
            path.push(next);
        }
    }

    /// Marks steps for as long as `joins` accepts another.
    fn spread(&self, joins: impl Fn(usize, &[bool]) -> bool) -> Vec<bool> {
        let mut reached = vec![false; self.after.len()];
        let mut grew = true;
        while std::mem::take(&mut grew) {
            for step in 0..reached.len() {
                if !is_set(&reached, step)
                    && joins(step, &reached)
                    && let Some(mark) = reached.get_mut(step)
                {
                    (*mark, grew) = (true, true);
                }
            }
        }
        reached
    }
}

fn is_set(marks: &[bool], step: usize) -> bool {
    marks.get(step) == Some(&true)
}
