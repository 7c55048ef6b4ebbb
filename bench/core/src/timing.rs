//! How everything here is timed, the baselines too.

use std::hint::black_box;
use std::time::{Duration, Instant};

const SAMPLES: usize = 21;
const SAMPLE_LENGTH: Duration = Duration::from_millis(20);

/// The nanoseconds that one input takes: the median of samples that each go through all of them.
pub(crate) fn each<I, T>(inputs: &[I], mut work: impl FnMut(&I) -> T) -> f64 {
    let mut sample = || {
        let (start, mut rounds) = (Instant::now(), 0_u32);
        while start.elapsed() < SAMPLE_LENGTH {
            inputs.iter().for_each(|input| drop(black_box(work(black_box(input)))));
            rounds += 1;
        }
        start.elapsed().as_secs_f64() * 1e9 / f64::from(rounds) / inputs.len() as f64
    };
    let mut samples: Vec<_> = (0..SAMPLES).map(|_| sample()).collect();
    samples.sort_by(f64::total_cmp);
    samples.get(SAMPLES / 2).copied().unwrap_or(f64::NAN)
}
