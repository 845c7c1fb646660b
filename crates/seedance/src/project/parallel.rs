//! Work on many items at once.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

use crate::threads;

/// The results of `work`, in the order of `items`. This thread is one of the `threads`, so the work gets done even if no
/// other can be started.
pub(super) fn map<'a, T: Sync, R: Send>(threads: usize, items: &'a [T], work: impl Fn(&'a T) -> R + Sync) -> Vec<R> {
    let claimed = AtomicUsize::new(0);
    let share = || {
        let indices = std::iter::repeat_with(|| claimed.fetch_add(1, Ordering::Relaxed));
        Vec::from_iter(indices.map_while(|index| Some((index, work(items.get(index)?)))))
    };
    let mut results = thread::scope(|scope| {
        let spawn = |_| threads::spawn(scope, share).ok();
        let helpers = Vec::from_iter((1..threads.min(items.len())).map_while(spawn));
        let mut results = share();
        results
            .extend(helpers.into_iter().flat_map(|it| it.join().unwrap_or_else(|cause| panic::resume_unwind(cause))));
        results
    });
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
