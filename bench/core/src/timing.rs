//! How everything here is timed, the baselines too.

use std::hint::black_box;
use std::time::{Duration, Instant};

const SAMPLES: usize = 21;
const SAMPLE_LENGTH: Duration = Duration::from_millis(20);

/// The nanoseconds that one input takes: the median of samples that each go through all of them.
pub(crate) fn each<I, T>(inputs: &[I], work: impl FnMut(&I) -> T) -> f64 {
    let [time] = in_turn([inputs], work);
    time
}

/// The same for sets that are compared. Their samples alternate, so that a slow spell of the machine hits all alike.
pub(crate) fn in_turn<I, T, const SETS: usize>(sets: [&[I]; SETS], mut work: impl FnMut(&I) -> T) -> [f64; SETS] {
    let mut sample = |inputs: &[I]| {
        let (start, mut rounds) = (Instant::now(), 0_u32);
        while start.elapsed() < SAMPLE_LENGTH {
            inputs.iter().for_each(|input| drop(black_box(work(black_box(input)))));
            rounds += 1;
        }
        start.elapsed().as_secs_f64() * 1e9 / f64::from(rounds) / inputs.len() as f64
    };
    let mut samples = sets.map(|_| Vec::new());
    for _ in 0..SAMPLES {
        samples.iter_mut().zip(sets).for_each(|(taken, inputs)| taken.push(sample(inputs)));
    }
    samples.map(|mut taken| {
        taken.sort_by(f64::total_cmp);
        taken.get(SAMPLES / 2).copied().unwrap_or(f64::NAN)
    })
}
