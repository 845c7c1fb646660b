//! Joins shards by giving their variants to one builder, so the result is the blob that builder would have made.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::Hash;

use super::table::{ShardEntry, Table};
use crate::{Blob, BlobBuilder, BuildError, MergeError};

/// The blob that all the shards of one build make, given in any order.
pub fn merge(shards: &[impl AsRef<[u8]>]) -> Result<Vec<u8>, MergeError> {
    let shards = shards.iter().enumerate().map(|(input, bytes)| {
        let (blob, _) = Blob::open_blob_or_shard(bytes.as_ref()).map_err(|error| MergeError::Read(input, error))?;
        let entry = blob.table.shard.clone().ok_or(MergeError::NotAShard(input))?;
        Ok((blob, entry))
    });
    let shards = shards.collect::<Result<Vec<_>, MergeError>>()?;
    let (first, entry) = shards.first().ok_or(BuildError::NoVariants)?;
    check_complete(&shards)?;

    let mut builder = BlobBuilder::new(first.name());
    builder.state(first.state().clone());
    for axis in first.axes() {
        builder.axis(&axis.name, &axis.values);
    }
    for name in &entry.dynamic {
        builder.dynamic(name);
    }
    for (shard, _) in &shards {
        add_variants(&mut builder, shard)?;
    }
    Ok(builder.finish()?)
}

/// Checks that the shards, of which there is at least one, are those of one build, each once.
fn check_complete(shards: &[(Blob<'_>, ShardEntry)]) -> Result<(), MergeError> {
    let (mut indices, mut variants) = (HashMap::new(), HashMap::new());
    for (input, shard) in shards.iter().enumerate() {
        if build_of(shard) != build_of(&shards[0]) {
            return Err(MergeError::Foreign(input));
        }
        claim(&mut indices, shard.1.index, input)?;
        shard.0.variants().try_for_each(|variant| claim(&mut variants, variant.choices(), input))?;
    }
    let count = shards[0].1.count;
    (0..count)
        .find(|index| !indices.contains_key(index))
        .map_or(Ok(()), |index| Err(MergeError::Missing { index, count }))
}

/// What all shards of a build have in common.
fn build_of<'a>((blob, entry): &'a (Blob<'a>, ShardEntry)) -> impl PartialEq + 'a {
    let Table { name, axes, state, variants: _, layout: _, shard: _ } = &blob.table;
    let ShardEntry { count, origin, dynamic, index: _ } = entry;
    (name, axes, state, count, origin, dynamic)
}

fn claim<K: Eq + Hash>(owners: &mut HashMap<K, usize>, key: K, input: usize) -> Result<(), MergeError> {
    owners.insert(key, input).map_or(Ok(()), |earlier| Err(MergeError::Overlap(earlier, input)))
}

fn add_variants(builder: &mut BlobBuilder, shard: &Blob<'_>) -> Result<(), BuildError> {
    let mut ids = HashMap::new();
    for variant in shard.variants() {
        let stages = variant.shaders().map(|shader| match ids.entry(shader.entry) {
            Entry::Occupied(known) => Ok(*known.get()),
            Entry::Vacant(new) => Ok(*new.insert(builder.add_stage(shader.spirv(), shader.reflection())?)),
        });
        let stages = stages.collect::<Result<Vec<_>, BuildError>>()?;
        builder.add_variant(variant.choices(), &stages, variant.specialization());
    }
    Ok(())
}
