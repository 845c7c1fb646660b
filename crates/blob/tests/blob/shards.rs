//! Merging shards.

use seedance_blob::*;

use crate::samples::*;

fn shards(count: u32) -> Vec<Vec<u8>> {
    let variants = |index| LIT.into_iter().skip(index as usize).step_by(count as usize);
    (0..count).map(|index| lit(variants(index)).finish_shard(index, count, b"sources").unwrap()).collect()
}

#[test]
fn merged_shards_are_the_whole_blob() {
    // From six on, some shards are empty.
    for count in 1..=7 {
        let mut shards = shards(count);
        shards.rotate_left(count as usize / 2);
        assert_eq!(merge(&shards).unwrap(), lit(LIT).finish().unwrap());
    }
}

#[test]
fn a_shard_is_not_a_blob() {
    assert_eq!(Blob::parse(&shards(1)[0]).unwrap_err(), ReadError::Shard);
    assert_eq!(merge(&[lit(LIT).finish().unwrap()]), Err(MergeError::NotAShard(0)));
    assert_eq!(lit(LIT).finish_shard(2, 2, b""), Err(BuildError::ShardIndex));
}

#[test]
fn missing_overlapping_and_foreign_shards_are_refused() {
    let [first, second] = &shards(2)[..] else { panic!("two shards were made") };
    assert_eq!(merge(&[first]).unwrap_err().to_string(), "shard 2/2 is missing");
    assert_eq!(merge(&[first, second, first]), Err(MergeError::Overlap(0, 2)));
    assert!(matches!(merge(&[first, &second[1..]]), Err(MergeError::Read(1, _))));

    let with_first = |builder: &mut BlobBuilder, count, origin: &[u8]| {
        merge(&[first, &builder.clone().finish_shard(1, count, origin).unwrap()])
    };
    assert_eq!(with_first(&mut lit([LIT[0]]), 2, b"sources"), Err(MergeError::Overlap(0, 1)));
    let foreign = Err(MergeError::Foreign(1));
    assert_eq!(with_first(&mut lit([]), 2, b"edited sources"), foreign);
    assert_eq!(with_first(&mut lit([]), 3, b"sources"), foreign);
    assert_eq!(with_first(lit([]).state(State::default()), 2, b"sources"), foreign);
    assert_eq!(with_first(lit([]).dynamic("more"), 2, b"sources"), foreign);
    assert_eq!(with_first(lit([]).axis("FOG", ["0"]), 2, b"sources"), foreign);
}

#[test]
fn a_conflict_between_shards_shows_when_they_are_merged() {
    let mut second = lit([]);
    let other = stage(Stage::Fragment, &[binding("noise", 0, 0, DescriptorType::Sampler)]);
    let stage = second.add_stage(&CODE.words(), &other).unwrap();
    second.add_variant(&[1, 2], &[stage], &[]);
    let merged = merge(&[shards(2).remove(0), second.finish_shard(1, 2, b"sources").unwrap()]);
    let Err(MergeError::Build(BuildError::Layout(LayoutError::Conflict(conflict)))) = merged else {
        panic!("{merged:?}")
    };
    assert_eq!(conflict.declarations.map(|it| it.variant), [[0, 0], [1, 2]]);
}
