//! The results, as rows of a Markdown table.

pub(crate) const HEAD: &str = "| What | Measured | Baseline | Target | Holds |\n|---|---|---|---|---|";

#[derive(Clone, Copy)]
pub(crate) enum Unit {
    /// Nanoseconds.
    Time,
    Bytes,
}

/// The target is a multiple of the baseline.
pub(crate) fn row(what: &str, unit: Unit, measured: f64, baseline: f64, most: f64) {
    let (shown, base, ratio) = (unit.show(measured), unit.show(baseline), measured / baseline);
    println!("| {what} | {shown}, {ratio:.2} × | {base} | {most} × | {} |", holds(ratio <= most));
}

/// The target is a time on top of the baseline.
pub(crate) fn more_than(what: &str, measured: f64, baseline: f64, most: f64) {
    let [shown, added, base, target] =
        [measured, measured - baseline, baseline, most].map(|time| Unit::Time.show(time));
    println!("| {what} | {shown}, {added} more | {base} | {target} more | {} |", holds(measured - baseline <= most));
}

pub(crate) fn within(what: &str, unit: Unit, measured: f64, most: f64) {
    println!("| {what} | {} | | {} | {} |", unit.show(measured), unit.show(most), holds(measured <= most));
}

/// A figure with no target.
pub(crate) fn beside(what: &str, unit: Unit, measured: f64) {
    println!("| {what} | {} | | | |", unit.show(measured));
}

fn holds(it_does: bool) -> &'static str {
    if it_does { "yes" } else { "**no**" }
}

impl Unit {
    fn show(self, value: f64) -> String {
        match self {
            Self::Time if value < 1e6 => format!("{:.2} µs", value / 1e3),
            Self::Time => format!("{:.1} ms", value / 1e6),
            Self::Bytes => format!("{:.2} MB", value / 1e6),
        }
    }
}
