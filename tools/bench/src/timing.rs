//! Taking times.

use std::num::NonZero;
use std::time::{Duration, Instant};

use crate::Result;

pub(crate) fn time(work: impl FnOnce() -> Result) -> Result<Duration> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed())
}

pub(crate) fn medians(runs: NonZero<usize>, sides: [&dyn Fn() -> Result<Duration>; 2]) -> Result<[Duration; 2]> {
    medians_by(runs, sides, |&time| time)
}

/// The median run of each side. They take turns, so that a busy spell slows all.
pub(crate) fn medians_by<T, const N: usize>(
    runs: NonZero<usize>,
    sides: [&dyn Fn() -> Result<T>; N],
    time_of: fn(&T) -> Duration,
) -> Result<[T; N]> {
    let mut results = [const { Vec::new() }; N];
    for _ in 0..runs.get() {
        for (results, side) in results.iter_mut().zip(sides) {
            results.push(side()?);
        }
    }
    Ok(results.map(|mut results| {
        results.sort_by_key(time_of);
        results.swap_remove(results.len() / 2)
    }))
}
