//! The operations that extensions add, which the passes know only by their [`Row`].
//!
//! A family is a file of rows and a line in `families!`. The text form, the verifier, the passes and the back end all
//! read the row, so adding an operation is adding one.

/// Declares a family: its word in the text form, what messages call one of its operations, and its rows.
macro_rules! family {
    ($family:ident, $word:literal, $noun:literal; $($(#[$doc:meta])* $name:ident: $row:expr;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $family { $($(#[$doc])* $name,)+ }

        impl $family {
            pub(super) const WORD: &str = $word;
            pub(super) const NOUN: &str = $noun;
            pub(super) const ALL: &[Self] = &[$(Self::$name),+];
            pub(super) const NAMES: &[&str] = &[$(stringify!($name)),+];
            pub(super) const ROWS: &[super::Row] = &[$($row),+];

            pub const fn op(self) -> crate::Op {
                crate::Op::Intrinsic(super::Intrinsic::$family(self))
            }
        }
    };
}

macro_rules! families {
    ($($module:ident::$family:ident;)+) => {
        $(pub use $module::$family;)+

        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Intrinsic { $($family($family),)+ }

        impl Intrinsic {
            pub fn all() -> impl Iterator<Item = Self> {
                std::iter::empty()$(.chain($family::ALL.iter().map(|&it| Self::$family(it))))+
            }

            pub const fn row(self) -> &'static Row {
                match self { $(Self::$family(it) => &$family::ROWS[it as usize],)+ }
            }

            /// What messages call any operation of its family, with the article.
            pub const fn noun(self) -> &'static str {
                match self { $(Self::$family(_) => $family::NOUN,)+ }
            }

            /// The family's word, and the variant's name.
            const fn words(self) -> (&'static str, &'static str) {
                match self { $(Self::$family(it) => ($family::WORD, $family::NAMES[it as usize]),)+ }
            }
        }
    };
}

mod amd;
mod barrier;
mod clock;
mod cooperative;
mod fragment;
mod hint;
mod hit_object;
mod mesh;
mod quantized;
mod ray;
mod ray_query;
mod reference;
mod row;
mod subgroup;
mod tensor;
mod texel;
mod verbatim;

use std::fmt;

pub use row::{Fit, Opcode, Operand, Row, Use};

families! {
    amd::Amd;
    clock::Clock;
    cooperative::Cooperative;
    fragment::Fragment;
    quantized::Quantized;
    hit_object::HitObject;
    mesh::Mesh;
    ray::Ray;
    ray_query::RayQuery;
    hint::Hint;
    texel::Texel;
    reference::Reference;
    barrier::Barrier;
    subgroup::Subgroup;
    tensor::Tensor;
    verbatim::Verbatim;
}

impl Intrinsic {
    /// The operation that prints as `family<name>`.
    pub fn from_words(family: &str, name: &str) -> Option<Self> {
        Self::all().find(|it| it.words().0 == family && snake_case(it.words().1) == name)
    }
}

impl fmt::Display for Intrinsic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}<{}>", self.words().0, snake_case(self.words().1))
    }
}

fn snake_case(name: &str) -> String {
    let mut spelt = String::new();
    for letter in name.chars() {
        spelt.extend((letter.is_ascii_uppercase() && !spelt.is_empty()).then_some('_'));
        spelt.push(letter.to_ascii_lowercase());
    }
    spelt
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Effects;

    #[test]
    fn every_operation_has_a_spelling_of_its_own() {
        for intrinsic in Intrinsic::all() {
            let spelt = intrinsic.to_string();
            let (family, name) = spelt.trim_end_matches('>').split_once('<').unwrap();
            assert_eq!(Intrinsic::from_words(family, name), Some(intrinsic));
        }
    }

    #[test]
    fn the_effects_of_a_row_agree_with_its_pointers() {
        for intrinsic in Intrinsic::all() {
            let row = intrinsic.row();
            for (_, usage) in row.pointers() {
                assert!(!row.effects.contains(Effects::SPECULATABLE), "{intrinsic} is pure, but takes a pointer");
                assert!(!usage.writes() || !row.effects.contains(Effects::REMOVABLE), "{intrinsic} is removable");
            }
        }
    }
}
