//! Times stretches of commands by the device's own clock.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use ash::vk;

use super::Owned;
use crate::Device;
use crate::driver::timestamps;
use crate::error::Result;

/// Timestamps that [`Commands::start`](super::Commands::start) and [`lap`](super::Commands::lap) write. Frames that
/// are in flight together need one each.
#[derive(Clone)]
pub struct Stopwatch(pub(super) Arc<Inner>);

pub(super) struct Inner {
    pub owned: Owned,
    pub pool: vk::QueryPool,
    pub capacity: u32,
    /// By the last commands that were finished or submitted.
    pub written: AtomicU32,
}

impl Stopwatch {
    /// A stopwatch with room for so many laps.
    pub fn new(device: &Device, laps: u16) -> Result<Self> {
        let capacity = u32::from(laps) + 1;
        let (owned, pool) = Owned::make(device, |scope| timestamps::pool(scope, capacity))?;
        Ok(Self(Arc::new(Inner { owned, pool, capacity, written: AtomicU32::new(0) })))
    }

    /// The length of each lap, once the commands have run, and `None` if there are no times yet. It never waits.
    pub fn laps(&self) -> Result<Option<Vec<Duration>>> {
        let (context, written) = (self.0.owned.context(), self.0.written.load(Ordering::Acquire));
        let ticks = timestamps::ticks(context, self.0.pool, written)?;
        Ok(ticks.map(|ticks| ticks.windows(2).map(|pair| timestamps::between(context, pair)).collect()))
    }
}
