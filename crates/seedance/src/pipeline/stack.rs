//! Room for recursion.
//!
//! The checker, the passes and the back end recurse as deeply as the shader nests, and the limits allow more of that
//! than a caller's thread may have room for. Starting a thread costs as much as compiling a small shader, so only a
//! shader that may need it gets one.

use std::{io, panic, thread};

/// Within these, even an unoptimized build of the compiler fits well inside a stack of 2 MiB.
const MAX_SHALLOW_DEPTH: u32 = 48;
const MAX_SHALLOW_TOKENS: usize = 4096;

/// Room for the deepest nesting that the limits allow.
const BASE_BYTES: usize = 32 << 20;

/// Room for chains of calls and of constants, which only the size of the shader bounds.
const BYTES_PER_TOKEN: usize = 256;
const MAX_BYTES: usize = 512 << 20;

/// What bounds the recursion for one shader. Its size matters because inlining nests one function in another.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Demand {
    pub(super) depth: u32,
    pub(super) tokens: usize,
}

impl Demand {
    /// Enough for either shader.
    pub(super) fn max(self, other: Self) -> Self {
        Self { depth: self.depth.max(other.depth), tokens: self.tokens.max(other.tokens) }
    }

    /// Runs `work` on this thread or another. Either way, its panic is the caller's.
    pub(super) fn run<T: Send>(self, work: impl FnOnce() -> T + Send) -> io::Result<T> {
        if self.depth <= MAX_SHALLOW_DEPTH && self.tokens <= MAX_SHALLOW_TOKENS {
            return Ok(work());
        }
        let bytes = self.tokens.saturating_mul(BYTES_PER_TOKEN).saturating_add(BASE_BYTES).min(MAX_BYTES);
        thread::scope(|scope| {
            let worker = thread::Builder::new().name("seedance".into()).stack_size(bytes).spawn_scoped(scope, work)?;
            Ok(worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload)))
        })
    }
}
