//! The pipeline cache and its file.

use std::path::Path;
use std::{fs, thread};

use seedance_vulkan::blob::{diff, patch};
use seedance_vulkan::{CacheStatistics, PipelineCache, Rejection};

use super::*;

/// Four variants that write 0 to 2 and then `last`.
fn source(last: u32) -> String {
    format!(
        "#version 450
        layout(binding = 0) buffer Out {{ uint value; }};
        void main() {{ value = N == 3 ? {last} : N; }}"
    )
}

const VARIANTS: &str = "variants.defines.N = [0, 1, 2, 3]";

fn build_all(device: &Device, blob: &Blob<'_>, cache: &PipelineCache) -> Outcome<Vec<u32>> {
    let value = Buffer::new(device, "value", 4, BufferUse::STORAGE_BUFFER, Placement::ReadBack)?;
    let run = |variant| {
        let (pipeline, mut commands) =
            (Pipeline::builder(blob).variant(variant).cache(cache).build(device)?, Commands::new(device)?);
        commands.bind_pipeline(&pipeline)?;
        commands.bind_group(&pipeline.group(0).bind("Out", &value).build()?, &[])?;
        commands.dispatch([1; 3])?;
        commands.submit()?;
        Ok(value.read::<u32>()?[0])
    };
    blob.variants().map(run).collect()
}

/// One run of a program. Returns how many pipelines it found and missed, and how many entries it saved.
fn start(device: &Device, blob: &Blob<'_>, path: &Path, last: u32) -> Outcome<[usize; 3]> {
    let cache = PipelineCache::open(device, path);
    assert_eq!(build_all(device, blob, &cache)?, [0, 1, 2, last]);
    cache.save()?;
    let CacheStatistics { found, missed, entries, driver_hits, .. } = cache.statistics();
    assert!(driver_hits <= found);
    Ok([found, missed, entries])
}

#[test]
fn after_a_delta_only_what_changed_is_compiled() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new] = [30, 31].map(|last| compute_bytes("values", &source(last), VARIANTS));
    let patched = patch(&old, &diff(&old, &new).unwrap()).unwrap();
    let (old, new, path) = (Blob::parse(&old).unwrap(), Blob::parse(&patched).unwrap(), folder.path().join("a/cache"));
    on_device(|device| {
        assert_eq!(start(device, &old, &path, 30)?, [0, 4, 4]);
        assert_eq!(start(device, &old, &path, 30)?, [4, 0, 4]);
        assert_eq!(start(device, &new, &path, 31)?, [3, 1, 4]);
        assert_eq!(start(device, &new, &path, 31)?, [4, 0, 4]);
        assert_eq!(start(device, &old, &path, 30)?, [3, 1, 4], "the stale entry was dropped");
        Ok(())
    });
}

#[test]
fn an_unfit_file_never_reaches_the_driver() {
    let (folder, blob) = (tempfile::tempdir().unwrap(), compute_blob("values", &source(3), VARIANTS));
    let path = folder.path().join("cache");
    let other = Device::builder().prefer(Preference::Lavapipe).robust(false).open().unwrap();
    start(&other, &blob, &path, 3).unwrap();
    let foreign = fs::read(&path).unwrap();
    on_device(|device| {
        start(device, &blob, &path, 3)?;
        let good = fs::read(&path).unwrap();
        let mut flipped = good.clone();
        flipped[good.len() - 5] ^= 4;
        let cases = [
            (&[][..], Rejection::Empty),
            (&good[..good.len() - 1], Rejection::Truncated),
            (&flipped, Rejection::Damaged),
            (&foreign, Rejection::OtherDevice),
        ];
        for (bytes, rejection) in cases {
            fs::write(&path, bytes).unwrap();
            assert_eq!(PipelineCache::open(device, &path).rejection(), Some(rejection));
            assert_eq!(start(device, &blob, &path, 3)?, [0, 4, 4]);
            assert_eq!(PipelineCache::open(device, &path).rejection(), None);
        }
        let in_the_way = PipelineCache::open(device, folder.path());
        assert_eq!(in_the_way.rejection(), Some(Rejection::Unreadable));
        assert!(matches!(PipelineCache::open(device, path.join("below")).save(), Err(Error::CacheFile { .. })));
        Ok(())
    });
}

/// Caches that are opened apart share nothing but the file, as those of processes do.
#[test]
fn savers_and_threads_merge() {
    let (folder, values) = (tempfile::tempdir().unwrap(), compute_blob("values", &source(3), VARIANTS));
    let path = folder.path().join("cache");
    on_device(|device| {
        let (caches, values) = ([(); 3].map(|()| PipelineCache::open(device, &path)), &values);
        thread::scope(|threads| {
            for (variant, cache) in values.variants().zip(caches.iter().cycle()) {
                threads.spawn(move || {
                    Pipeline::builder(values).variant(variant).cache(cache).build(device).unwrap();
                    cache.save().unwrap();
                });
            }
        });
        assert_eq!(start(device, values, &path, 3)?, [4, 0, 4]);

        let cache = PipelineCache::open(device, &path);
        for _ in 0..2 {
            quad_pipeline("flat").cache(&cache).build(device)?;
            Pipeline::builder(blob("flat")).cache(&cache).build(device)?;
        }
        cache.retain([blob("flat")]);
        cache.save()?;
        let statistics = cache.statistics();
        assert_eq!([statistics.found, statistics.missed, statistics.entries], [2; 3], "one for each vertex layout");
        Ok(())
    });
}
