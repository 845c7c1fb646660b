//! Times commands by the device's own clock.

use std::time::Duration;

use ash::vk;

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
        ensure!(scope.context.adapter.timestamp_bits > 0, Unsupported, "timestamps");
        let capacity = 2 * u32::from(intervals);
        let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(capacity);
        // SAFETY: the queue has timestamps, and the reset covers the pool.
        unsafe {
            let pool = create!(scope, create_query_pool, destroy_query_pool, &info)?;
            scope.device.cmd_reset_query_pool(scope.commands, pool, 0, capacity);
            Ok(Self { pool, capacity, written: 0 })
        }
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
        let mut ticks = vec![0u64; self.written as usize];
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        // SAFETY: each of these queries was written, so the wait ends.
        unsafe { scope.device.get_query_pool_results(self.pool, 0, &mut ticks, flags) }
            .map_err(failed("vkGetQueryPoolResults"))?;
        // The counter wraps at its valid bits.
        let mask = u64::MAX >> (64 - scope.context.adapter.timestamp_bits);
        let nanoseconds = |ticks: u64| (ticks & mask) as f64 * f64::from(scope.limits().timestamp_period);
        Ok(ticks
            .chunks(2)
            .map(|pair| Duration::from_nanos(nanoseconds(pair[1].wrapping_sub(pair[0])) as u64))
            .collect())
    }
}
