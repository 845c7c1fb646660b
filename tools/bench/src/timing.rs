//! Taking and printing times.

use std::num::NonZero;
use std::time::{Duration, Instant};

use crate::Result;

pub(crate) fn time(work: impl FnOnce() -> Result) -> Result<Duration> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed())
}

/// The median time of each of two sides. They take turns, so that a busy spell slows both.
pub(crate) fn medians(runs: NonZero<usize>, sides: [&dyn Fn() -> Result<Duration>; 2]) -> Result<[Duration; 2]> {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..runs.get() {
        for (times, side) in times.iter_mut().zip(sides) {
            times.push(side()?);
        }
    }
    Ok(times.map(|mut times| {
        times.sort();
        times[times.len() / 2]
    }))
}

pub(crate) fn print(names: [&str; 2], times: [Duration; 2], files: usize) {
    let seconds = times.map(|time| time.as_secs_f64());
    for (name, seconds) in names.iter().zip(seconds) {
        println!("  {name:<9}{seconds:>10.4} s{:>10.3} ms a file", seconds * 1e3 / files as f64);
    }
    println!("  {} is {:.2} times as fast", names[0], seconds[1] / seconds[0]);
}
