//! Times commands by the device's own clock.

use std::time::Duration;

use ash::vk;

use super::Context;
use super::scope::{Scope, create};
use crate::error::{Result, ensure, failed};

pub(super) struct Timestamps {
    pool: vk::QueryPool,
    capacity: u32,
    written: u32,
}

impl Timestamps {
    /// Room for `intervals` calls of [`Self::around`]; at least one.
    pub(super) fn new(scope: &mut Scope<'_>, intervals: u16) -> Result<Self> {
        let capacity = 2 * u32::from(intervals);
        let pool = pool(scope, capacity)?;
        // SAFETY: the reset covers the pool.
        unsafe { scope.device.cmd_reset_query_pool(scope.commands, pool, 0, capacity) };
        Ok(Self { pool, capacity, written: 0 })
    }

    pub(super) fn around(&mut self, scope: &Scope<'_>, record: impl FnOnce()) {
        self.write(scope);
        record();
        self.write(scope);
    }

    /// Notes the time at which all earlier commands have finished.
    fn write(&mut self, scope: &Scope<'_>) {
        assert!(self.written < self.capacity, "more intervals than were asked for");
        let end = vk::PipelineStageFlags::BOTTOM_OF_PIPE;
        // SAFETY: the query is in the pool, reset and unused.
        unsafe { scope.device.cmd_write_timestamp(scope.commands, end, self.pool, self.written) };
        self.written += 1;
    }

    /// The length of each interval, once the commands have run.
    pub(super) fn durations(&self, scope: &Scope<'_>) -> Result<Vec<Duration>> {
        let ticks = ticks(scope.context, self.pool, self.written)?;
        let ticks = ticks.ok_or_else(|| failed("vkGetQueryPoolResults")(vk::Result::NOT_READY))?;
        Ok(ticks.chunks(2).map(|pair| between(scope.context, pair)).collect())
    }
}

pub(super) fn pool(scope: &mut Scope<'_>, capacity: u32) -> Result<vk::QueryPool> {
    ensure!(scope.context.adapter.timestamp_bits > 0, Unsupported, "timestamps");
    let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(capacity);
    // SAFETY: the queue has timestamps.
    unsafe { create!(scope, create_query_pool, destroy_query_pool, &info) }
}

/// The first `count` timestamps, if there are any and all are ready.
pub(super) fn ticks(context: &Context, pool: vk::QueryPool, count: u32) -> Result<Option<Vec<u64>>> {
    let mut ticks = vec![0u64; count as usize];
    // SAFETY: the queries are in the pool, and nothing waits for them.
    let read = (count > 0)
        .then(|| unsafe { context.device.get_query_pool_results(pool, 0, &mut ticks, vk::QueryResultFlags::TYPE_64) });
    match read {
        None | Some(Err(vk::Result::NOT_READY)) => Ok(None),
        Some(read) => read.map(|()| Some(ticks)).map_err(failed("vkGetQueryPoolResults")),
    }
}

/// The time between two timestamps, whose counter wraps at its valid bits.
pub(super) fn between(context: &Context, pair: &[u64]) -> Duration {
    let ticks = pair[1].wrapping_sub(pair[0]) & u64::MAX >> (64 - context.adapter.timestamp_bits);
    Duration::from_nanos((ticks as f64 * f64::from(context.adapter.limits.timestamp_period)) as u64)
}
