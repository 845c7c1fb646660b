//! Sharing a build out between machines.

use std::ops::Range;

use crate::project::Pipeline;
use crate::project::digest::Digest;

/// One of the parts into which a build is split.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    /// From 0.
    pub(super) index: u32,
    pub(super) count: u32,
}

impl Shard {
    /// Part `part` of `count`, if it is from 1 to `count`.
    pub fn new(part: u32, count: u32) -> Option<Self> {
        (1..=count).contains(&part).then(|| Self { index: part - 1, count })
    }

    /// A run of variants, since neighbours have most in common. Which run is whose depends on the pipeline's name, so
    /// that pipelines with few variants do not all fall to one shard.
    pub(super) fn share_of(self, pipeline: &Pipeline) -> Range<usize> {
        let [a, b, c, d, ..] = Digest::of([pipeline.name()]).0;
        let run = (u64::from(u32::from_le_bytes([a, b, c, d])) + u64::from(self.index)) % u64::from(self.count);
        let start = |run: u64| (run * pipeline.variants.len() as u64 / u64::from(self.count)) as usize;
        start(run)..start(run + 1)
    }
}
