//! The language server. It runs the compiler's own front end, with the options of the project's manifest.
//!
//! A whole shader is checked in a few milliseconds, so nothing is incremental: a change throws away what depends on the
//! file. One thread reads messages and one answers them. Diagnostics wait until no message does.
//!
//! Internal to Seedance; run `seedc lsp`.

mod context;
mod cursor;
mod features;
mod inbox;
mod index;
mod protocol;
mod server;
mod text;
pub mod transport;
mod uri;
mod workspace;

pub use server::serve;
