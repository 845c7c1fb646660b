//! The table of built-in functions. Adding one is adding a row; its line of documentation is the doc comment.

/// Declares `FUNCTIONS`: for each name, its overloads.
macro_rules! functions {
    ($(#[doc = $doc:literal] $name:literal: $($overload:expr),+;)+) => {
        pub(super) const FUNCTIONS: &[super::BuiltInFunction] =
            &[$(super::BuiltInFunction { name: $name, summary: $doc.trim_ascii_start(), overloads: &[$($overload),+] }),+];
    };
}

mod amd;
mod atomics;
mod fragments;
mod hit_objects;
mod hit_objects_nv;
mod images;
mod integers;
mod invocations;
mod lighting;
mod matrices;
mod meshes;
mod numbers;
mod opengl;
mod quantized;
mod ray_queries;
mod rays;
mod sparse;
mod subgroups;
mod tuning;
mod vocabulary;
mod widths;

pub(super) use self::subgroups::narrow_ballot;
use super::Overload;

pub(crate) struct BuiltInFunction {
    pub(crate) name: &'static str,
    pub(crate) summary: &'static str,
    pub(crate) overloads: &'static [Overload],
}

static GROUPS: &[&[BuiltInFunction]] = &[
    numbers::FUNCTIONS,
    integers::FUNCTIONS,
    widths::FUNCTIONS,
    atomics::FUNCTIONS,
    images::FUNCTIONS,
    invocations::FUNCTIONS,
    subgroups::FUNCTIONS,
    sparse::FUNCTIONS,
    fragments::FUNCTIONS,
    tuning::FUNCTIONS,
    amd::FUNCTIONS,
    matrices::FUNCTIONS,
    quantized::FUNCTIONS,
    opengl::FUNCTIONS,
    lighting::FUNCTIONS,
    meshes::FUNCTIONS,
    rays::FUNCTIONS,
    ray_queries::FUNCTIONS,
    hit_objects::FUNCTIONS,
    hit_objects_nv::FUNCTIONS,
];

const BUCKETS: usize = 2048;

/// An open-addressed hash table of positions in [`GROUPS`], which rustc fills in.
static INDEX: [Option<(u8, u8)>; BUCKETS] = {
    let (mut index, mut group) = ([None; BUCKETS], 0);
    while group < GROUPS.len() {
        assert!(GROUPS[group].len() <= 256);
        let mut row = 0;
        while row < GROUPS[group].len() {
            let mut bucket = first_bucket(GROUPS[group][row].name);
            while index[bucket].is_some() {
                bucket = (bucket + 1) % BUCKETS;
            }
            index[bucket] = Some((group as u8, row as u8));
            row += 1;
        }
        group += 1;
    }
    index
};

/// FNV-1a.
const fn first_bucket(name: &str) -> usize {
    let (mut hash, mut rest) = (0x811c_9dc5_u32, name.as_bytes());
    while let [byte, after @ ..] = rest {
        (hash, rest) = ((hash ^ *byte as u32).wrapping_mul(0x0100_0193), after);
    }
    hash as usize % BUCKETS
}

pub(super) fn find(name: &str) -> Option<&'static BuiltInFunction> {
    let positions = (first_bucket(name)..).map_while(|bucket| INDEX[bucket % BUCKETS]);
    positions.map(|(group, row)| &GROUPS[usize::from(group)][usize::from(row)]).find(|function| function.name == name)
}

pub(crate) fn function_names<'a>() -> impl Iterator<Item = &'a str> {
    GROUPS.iter().flat_map(|group| group.iter().map(|function| function.name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_function_is_found_under_a_name_of_its_own() {
        for function in GROUPS.iter().flat_map(|group| group.iter()) {
            assert!(find(function.name).is_some_and(|found| std::ptr::eq(found, function)), "{}", function.name);
        }
        assert!(find("sine").is_none());
    }
}
