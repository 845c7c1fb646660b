//! The driver's compiled code, kept between runs.
//!
//! A `VkPipelineCache` cannot forget, so each pipeline has one of its own for the moment of its creation. Their data
//! are the entries of one file, which can be merged and dropped without the driver.

mod file;

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use ash::vk;
use seedance_blob::{Blob, CacheKey, ContentKey, DeviceFingerprint};

use self::file::{Entries, Entry, Key};
use super::{Scope, lock};
use crate::Device;
use crate::driver::scope::create;
use crate::error::{Error, Result, ensure};

/// A file of compiled pipelines for one device and driver. Threads may share it, and processes may share the file.
pub struct PipelineCache {
    path: PathBuf,
    fingerprint: DeviceFingerprint,
    rejection: Option<Rejection>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    entries: Entries,
    /// The pipelines that were built since the cache was opened, with their slots.
    used: BTreeSet<(Key, u64)>,
    /// From [`PipelineCache::retain`].
    wanted: Option<HashSet<CacheKey>>,
    statistics: CacheStatistics,
}

/// Why nothing of a cache file was given to the driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rejection {
    /// It exists, and cannot be read.
    Unreadable,
    /// It has no bytes.
    Empty,
    /// It is shorter than its header says.
    Truncated,
    /// It is no cache of this release, or its checksum is wrong.
    Damaged,
    /// It was made with another device, driver or robustness.
    OtherDevice,
}

/// What has become of the pipelines that were built with a cache.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CacheStatistics {
    /// Those that had an entry, which the driver was given.
    pub found: usize,
    /// Those that had none.
    pub missed: usize,
    /// Those found for which the driver's creation feedback says that it compiled nothing.
    pub driver_hits: usize,
    /// How many entries the cache has now.
    pub entries: usize,
}

impl PipelineCache {
    /// Reads the file at `path`. If it is missing or unfit the cache starts empty, and the file is replaced on saving.
    pub fn open(device: &Device, path: impl Into<PathBuf>) -> Self {
        let (path, fingerprint) = (path.into(), device.fingerprint());
        let read = read(&path, &fingerprint);
        let rejection = read.as_ref().err().copied();
        let state = Mutex::new(State { entries: read.unwrap_or_default(), ..State::default() });
        Self { path, fingerprint, rejection, state }
    }

    /// Why the file was not used, if there was one.
    pub fn rejection(&self) -> Option<Rejection> {
        self.rejection
    }

    /// The counts since it was opened.
    pub fn statistics(&self) -> CacheStatistics {
        let state = lock(&self.state);
        CacheStatistics { entries: state.entries.len(), ..state.statistics }
    }

    /// Has [`save`](Self::save) drop every entry that is not for a variant of these blobs.
    pub fn retain<'a>(&self, blobs: impl IntoIterator<Item = &'a Blob<'a>>) {
        let keys = blobs.into_iter().flat_map(Blob::variants).map(|it| self.fingerprint.cache_key(&it.content_key()));
        lock(&self.state).wanted = Some(keys.collect());
    }

    /// Merges with what others have saved meanwhile, and replaces the file in one step if that changes it.
    ///
    /// An entry is dropped if its pipeline and variant have been built with other code since the cache was opened, and
    /// not with its own. Savers take turns through a file of the same name with `.lock` added.
    pub fn save(&self) -> Result<()> {
        self.merge_and_write().map_err(|source| Error::CacheFile { path: self.path.clone(), source })
    }

    fn merge_and_write(&self) -> io::Result<()> {
        let folder = self.path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut lock_path = self.path.clone().into_os_string();
        lock_path.push(".lock");
        let mut turn = fd_lock::RwLock::new(fs::File::options().create(true).append(true).read(true).open(lock_path)?);
        let _turn = turn.write()?;

        let old = fs::read(&self.path).unwrap_or_default();
        let saved = file::decode(&self.fingerprint, &old).unwrap_or_default();
        let entries = lock(&self.state).merge(saved);
        let new = file::encode(&self.fingerprint, &entries);
        if new != old {
            // There is no flush to disk: the checksum catches what a power cut leaves.
            let mut temporary = tempfile::NamedTempFile::new_in(folder)?;
            temporary.write_all(&new)?;
            temporary.persist(&self.path)?;
        }
        Ok(())
    }

    /// Calls `create`, which says whether the driver reported a hit, with the pipeline's own `VkPipelineCache`.
    pub(super) fn create<T>(
        &self,
        device: &Device,
        (content, additions): (ContentKey, u64),
        slot: u64,
        create: impl FnOnce(vk::PipelineCache) -> Result<(T, bool)>,
    ) -> Result<T> {
        ensure!(device.fingerprint() == self.fingerprint, Misuse, "`{}` is another device's", self.path.display());
        let key = (self.fingerprint.cache_key(&content), additions);
        let found = lock(&self.state).entries.get(&key).map(|entry| entry.data.clone());
        let mut scope = Scope::without_commands(&device.0);
        let mut with = |info: vk::PipelineCacheCreateInfo<'_>| {
            // SAFETY: there are no data, or they came from this device and driver and have passed their checksum.
            unsafe { create!(scope, create_pipeline_cache, destroy_pipeline_cache, &info) }
        };
        let empty = vk::PipelineCacheCreateInfo::default();
        let filled = found.as_ref().and_then(|data| with(empty.initial_data(data)).ok());
        let raw = filled.map_or_else(|| with(empty), Ok)?;
        let (made, is_hit) = create(raw)?;
        let is_hit = is_hit && filled.is_some();
        // SAFETY: the cache is alive, and no other thread has it.
        let data = (!is_hit).then(|| unsafe { scope.device.get_pipeline_cache_data(raw) }.ok()).flatten();

        let mut state = lock(&self.state);
        if let Some(data) = data.filter(|data| file::is_from(&self.fingerprint, data)) {
            state.entries.insert(key, Entry { slot, data: data.into() });
        }
        state.used.insert((key, slot));
        state.statistics.found += usize::from(found.is_some());
        state.statistics.missed += usize::from(found.is_none());
        state.statistics.driver_hits += usize::from(is_hit);
        Ok(made)
    }
}

impl State {
    /// What was only read here is left to the file, so that an entry that another process dropped stays dropped.
    fn merge(&mut self, mut saved: Entries) -> Entries {
        let (keys, slots): (HashSet<Key>, HashSet<u64>) = self.used.iter().copied().unzip();
        saved.retain(|_, entry| !slots.contains(&entry.slot));
        saved.extend(self.entries.iter().filter(|(key, _)| keys.contains(key)).map(|(key, it)| (*key, it.clone())));
        saved.retain(|key, _| self.wanted.as_ref().is_none_or(|wanted| wanted.contains(&key.0)));
        self.entries = saved.clone();
        saved
    }
}

fn read(path: &Path, fingerprint: &DeviceFingerprint) -> std::result::Result<Entries, Rejection> {
    match fs::read(path) {
        Ok(bytes) => file::decode(fingerprint, &bytes),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Entries::new()),
        Err(_) => Err(Rejection::Unreadable),
    }
}
