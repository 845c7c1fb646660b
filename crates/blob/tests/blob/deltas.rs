//! Deltas are exact and small.

use seedance_blob::*;

use crate::samples::*;

/// The size of the delta as a percentage of the new blob's.
fn round_trip(old: &[u8], new: &[u8]) -> f64 {
    let delta = diff(old, new).unwrap();
    assert!(patch(old, &delta).unwrap() == new);
    100.0 * delta.len() as f64 / new.len() as f64
}

const LONG: Code = Code { length: 200, ..CODE };

#[test]
fn any_blob_patches_into_any_other() {
    let blobs = [
        lit(LIT).finish().unwrap(),
        lit([LIT[4]]).finish().unwrap(),
        lit_edited(),
        blob_of([LONG, CODE]),
        blob_of([CODE, LONG]),
    ];
    for old in &blobs {
        for new in &blobs {
            round_trip(old, new);
        }
    }
}

#[test]
fn one_changed_module_among_many_makes_a_small_delta() {
    // Each variant with a module of its own, and all sharing four.
    for distinct in [64_u32, 4] {
        let code = |index: u32| Code { constant: index % distinct, ..LONG };
        let old = blob_of((0..64).map(code));
        for changed in [0, 30, 63] {
            let edited = |index| Code { extra: (index == changed).then_some(9), ..code(index) };
            let percent = round_trip(&old, &blob_of((0..64).map(edited)));
            assert!(percent < 2.0, "{percent}");
        }
    }
}

#[test]
fn a_small_change_to_a_lone_module_makes_a_small_delta() {
    let old = blob_of([LONG]);
    for code in [Code { constant: 8, ..LONG }, Code { extra: Some(5), ..LONG }, Code { extra: Some(150), ..LONG }] {
        let new = blob_of([code]);
        let percent = round_trip(&old, &new).max(round_trip(&new, &old));
        assert!(percent < 4.0, "{percent}");
    }
}

#[test]
fn a_blob_may_grow_past_what_a_delta_may_copy() {
    let code = |constant| Code { constant, length: 5_000, ..CODE };
    let percent = round_trip(&blob_of([code(0)]), &blob_of((0..16).map(code)));
    assert!((5.0..50.0).contains(&percent), "{percent}");
}

#[test]
fn a_delta_applies_only_to_its_own_blob() {
    let (old, new) = (lit(LIT).finish().unwrap(), lit_edited());
    let delta = diff(&old, &new).unwrap();
    assert_eq!(patch(&new, &delta), Err(ReadError::WrongBase));
    assert_eq!(patch(&delta, &old), Err(ReadError::WrongMagic("delta")));
    assert_eq!(diff(&old, &delta), Err(ReadError::WrongMagic("blob")));
}
