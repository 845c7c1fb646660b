//! Room for recursion.
//!
//! The checker, the passes and the back end recurse as deeply as the shader nests, and the limits allow more of that
//! than a caller's thread may have room for. Starting a thread costs as much as compiling a small shader, so only a
//! shader that may need it gets one, and whoever compiles many does so on threads from [`spawn`].

use std::cell::Cell;
use std::thread::{Scope, ScopedJoinHandle};
use std::{io, panic, thread};

/// Within these, even an unoptimized build of the compiler fits well inside a stack of 2 MiB.
const MAX_SHALLOW_DEPTH: u32 = 48;
const MAX_SHALLOW_TOKENS: usize = 4096;

/// Room for the deepest nesting that the limits allow.
const BASE_BYTES: usize = 32 << 20;

/// Room for chains of calls and of constants, which only the size of the shader bounds.
const BYTES_PER_TOKEN: usize = 256;
const MAX_BYTES: usize = 512 << 20;

/// Enough for all but the largest shaders. Only the pages that are touched take memory.
const WORKER_BYTES: usize = 96 << 20;

thread_local! {
    /// The size of this thread's stack, if it was started here.
    static ROOM: Cell<usize> = const { Cell::new(0) };
}

/// Starts a thread on which compiling seldom needs another.
pub fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> io::Result<ScopedJoinHandle<'scope, T>> {
    spawn_with(WORKER_BYTES, scope, work)
}

/// Runs `work` on a thread from [`spawn`], or on this one if none can be started. Its panic is the caller's.
pub fn on_worker<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    both(|| (), work).1
}

/// Runs `aside` on a thread from [`spawn`] while `here` runs on this one, or after it if none can be started.
pub fn both<A, B: Send>(here: impl FnOnce() -> A, aside: impl FnOnce() -> B + Send) -> (A, B) {
    let mut aside = Some(aside);
    let (first, second) = thread::scope(|scope| {
        let worker = spawn(scope, || aside.take().map(|work| work()));
        (here(), worker.ok().and_then(join))
    });
    (first, second.or_else(|| aside.map(|work| work())).expect("one of the two threads has done the work"))
}

fn spawn_with<'scope, T: Send + 'scope>(
    bytes: usize,
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> io::Result<ScopedJoinHandle<'scope, T>> {
    thread::Builder::new().name("seedance".into()).stack_size(bytes).spawn_scoped(scope, move || {
        ROOM.set(bytes);
        work()
    })
}

fn join<T>(worker: ScopedJoinHandle<'_, T>) -> T {
    worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
}

/// What bounds the recursion for one shader. Its size matters because inlining nests one function in another.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Demand {
    pub(super) depth: u32,
    pub(super) tokens: usize,
}

impl Demand {
    /// naga recurses too, in frames that are many times the size of ours.
    #[cfg(feature = "translate")]
    pub(super) const TRANSLATION: Self = Self { depth: u32::MAX, tokens: (96 << 20) / BYTES_PER_TOKEN };

    /// Enough for either shader.
    pub(super) fn max(self, other: Self) -> Self {
        Self { depth: self.depth.max(other.depth), tokens: self.tokens.max(other.tokens) }
    }

    /// Runs `work` on this thread or another. Either way, its panic is the caller's.
    pub(super) fn run<T: Send>(self, work: impl FnOnce() -> T + Send) -> io::Result<T> {
        let bytes = self.tokens.saturating_mul(BYTES_PER_TOKEN).saturating_add(BASE_BYTES).min(MAX_BYTES);
        if (self.depth <= MAX_SHALLOW_DEPTH && self.tokens <= MAX_SHALLOW_TOKENS) || bytes <= ROOM.get() {
            return Ok(work());
        }
        thread::scope(|scope| spawn_with(bytes, scope, work).map(join))
    }
}
