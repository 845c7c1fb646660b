//! Building again when a file changes.
//!
//! The files are polled. A build knows every path that it depends on, also those where an include was not found, so
//! this needs no thread, and works however an editor saves and on any file system.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use seedance_blob::Blob;

use super::snapshot::{Input, Snapshot};
use super::{Build, Builder, Manifest};

/// Some file systems keep times no finer than this, so a file that is younger may change again and keep its time.
const TIME_RESOLUTION: Duration = Duration::from_secs(2);

/// Keeps the blobs of a manifest up to date, for hot reload. While a pipeline is broken, its last good blob stays.
///
/// ```no_run
/// use seedance::project::{Builder, Watcher};
///
/// let mut watcher = Watcher::new(Builder::new(), "Seedance.toml");
/// loop {
///     if let Some(build) = watcher.poll() {
///         build.diagnostics().iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
///         for output in build.outputs() {
///             let blob = watcher.blob(output.name()).unwrap();
///             println!("{} now has {} variants", blob.name(), blob.variants().len());
///         }
///     }
///     std::thread::sleep(std::time::Duration::from_millis(100));
/// }
/// ```
#[derive(Debug)]
pub struct Watcher {
    builder: Builder,
    manifest: PathBuf,
    /// Empty until the first build.
    files: Vec<Watched>,
    /// The latest outcome of each pipeline.
    outcomes: super::build::Outcomes,
    blobs: HashMap<String, Blob<'static>>,
}

impl Watcher {
    /// Nothing is read until the first [`poll`](Self::poll).
    pub fn new(builder: Builder, manifest: impl Into<PathBuf>) -> Self {
        let (files, outcomes, blobs) = Default::default();
        Self { builder, manifest: manifest.into(), files, outcomes, blobs }
    }

    /// Builds the pipelines that have changed since the last call, and at the first call all of them. If nothing has,
    /// it gives `None`, at the cost of asking for the time of each file.
    ///
    /// The result has every diagnostic that stands now, but only those outputs that differ from the last good ones.
    pub fn poll(&mut self) -> Option<Build> {
        if !self.files.is_empty() && self.files.iter_mut().all(Watched::is_unchanged) {
            return None;
        }
        // It is looked at before it is read, so that a change between the two is seen by the next call.
        let manifest = Snapshot::new("".as_ref()).input(&self.manifest);
        let mut build = match Manifest::read(&self.manifest) {
            Ok(manifest) => self.builder.build_again(&manifest, &mut self.outcomes),
            Err(error) => Build::failed(error.diagnostics().to_vec()),
        };
        let inputs = build.inputs.iter().chain([&manifest]).map(|input| (&input.path, input));
        self.files = BTreeMap::from_iter(inputs).into_values().cloned().map(Watched::new).collect();
        self.blobs.retain(|name, _| self.outcomes.contains_key(name));
        build.outputs.retain(|output| {
            // Only a shard is no blob.
            let Ok(blob) = Blob::parse(output.bytes()) else { return true };
            let hash = *blob.hash();
            self.blobs.insert(output.name().to_owned(), blob.into_owned()).is_none_or(|old| *old.hash() != hash)
        });
        Some(build)
    }

    /// The latest blob of the pipeline `name` that had no error.
    pub fn blob(&self, name: &str) -> Option<&Blob<'static>> {
        self.blobs.get(name)
    }
}

#[derive(Debug)]
struct Watched {
    input: Input,
    /// With this time and length, the file need not be read to know that it is still `input`.
    trusted: Option<(SystemTime, u64)>,
}

impl Watched {
    fn new(input: Input) -> Self {
        Self { input, trusted: None }
    }

    fn is_unchanged(&mut self) -> bool {
        let stamp = fs::metadata(&self.input.path).and_then(|metadata| Ok((metadata.modified()?, metadata.len()))).ok();
        if stamp.is_some() && stamp == self.trusted {
            return true;
        }
        let is_settled = |(time, _): &(SystemTime, u64)| time.elapsed().is_ok_and(|age| age > TIME_RESOLUTION);
        self.trusted = stamp.filter(|stamp| self.input.exists && is_settled(stamp));
        self.input.is_current()
    }
}
