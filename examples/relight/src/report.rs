//! Sums up the frames.

use std::time::Duration;

use relight_demo::Measurement;
use serde_json::{Value, json};

/// The errors are those of the worst frame. A time is the median of the frames unless its name says otherwise.
pub(crate) fn summary(frames: &[Measurement]) -> Value {
    let percentile = |percent: usize, value: &dyn Fn(&Measurement) -> f32| {
        let mut values: Vec<_> = frames.iter().map(value).collect();
        values.sort_by(f32::total_cmp);
        rounded(values[(values.len() * percent).div_ceil(100) - 1])
    };
    let time = |percent, time: fn(&Measurement) -> Duration| percentile(percent, &|it| time(it).as_secs_f32() * 1e3);
    let incremental = |frame: &Measurement| frame.steps.iter().sum();
    json!({
        "shaded_fraction": rounded(frames.iter().map(|it| it.shaded_fraction).sum::<f32>() / frames.len() as f32),
        "max_shaded_fraction": percentile(100, &|it| it.shaded_fraction),
        "max_error": percentile(100, &|it| it.errors.max),
        "p99_error": percentile(100, &|it| it.errors.p99),
        "full_ms": time(50, |it| it.full),
        "incremental_ms": time(50, incremental),
        "incremental_p99_ms": time(99, incremental),
        "mask_ms": time(50, |it| it.steps[0]),
        "trace_ms": time(50, |it| it.steps[1]),
        "blend_ms": time(50, |it| it.steps[2]),
        "host_ms": time(50, |it| it.recording),
    })
}

fn rounded(value: f32) -> f64 {
    (f64::from(value) * 1e4).round() / 1e4
}
