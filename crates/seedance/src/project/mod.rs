//! Whole projects: the pipelines of a `Seedance.toml`, built into blobs.
//!
//! ```no_run
//! use seedance::project::{Builder, Cache, Manifest};
//!
//! let manifest = Manifest::read("Seedance.toml")?;
//! let build = Builder::new().cache(Cache::new("target/shader-cache")).build(&manifest);
//! build.diagnostics().iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
//! for output in build.outputs() {
//!     std::fs::write(format!("{}.seedblob", output.name()), output.bytes())?;
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod build;
mod cache;
pub(crate) mod codes;
mod digest;
mod discover;
mod manifest;
mod parallel;
mod pipeline;
mod snapshot;
mod verdicts;
mod watch;

pub use self::build::{Build, Builder, Output, Progress, Shard, Statistics};
pub use self::cache::Cache;
pub use self::discover::find_shaders;
pub use self::manifest::Manifest;
pub use self::pipeline::{Pipeline, Variant};
pub(crate) use self::snapshot::Snapshot;
pub(crate) use self::verdicts::Verdicts;
pub use self::watch::Watcher;
