//! SPIR-V's universal limits (section 2.17 of its specification).

use super::Writer;
use crate::codes;

#[derive(Clone, Copy)]
pub(super) struct Limit {
    most: usize,
    what: &'static str,
}

impl Limit {
    pub(super) const WORDS: Self = Self { most: 65_535, what: "words in one instruction" };
    pub(super) const IDS: Self = Self { most: 4_194_303, what: "ids in one module" };
    pub(super) const NESTING: Self = Self { most: 1023, what: "levels of nested control flow" };
    pub(super) const GLOBALS: Self = Self { most: 65_535, what: "global variables" };
    pub(super) const VARIABLES: Self = Self { most: 524_287, what: "variables in one function" };
    pub(super) const INDICES: Self = Self { most: 255, what: "indices in one access" };
    pub(super) const PARAMETERS: Self = Self { most: 255, what: "parameters of one function" };
    pub(super) const CASES: Self = Self { most: 16_383, what: "cases in one switch" };
    pub(super) const MEMBERS: Self = Self { most: 16_383, what: "members in one struct" };
    pub(super) const STRUCT_NESTING: Self = Self { most: 255, what: "levels of nesting in a struct" };
    pub(super) const BYTES: Self = Self { most: u32::MAX as usize, what: "bytes in an offset or a stride" };
}

impl Writer<'_> {
    #[inline]
    pub(super) fn check(&mut self, limit: Limit, count: usize) {
        if count > limit.most {
            self.exceed(limit, count);
        }
    }

    /// Whether to give up on writing something part by part: a type can have exponentially many.
    pub(super) fn has_stopped(&mut self) -> bool {
        self.check(Limit::IDS, self.bound as usize);
        self.error.is_some()
    }

    /// An offset or a stride as a literal.
    pub(super) fn bytes(&mut self, bytes: u64) -> u32 {
        self.check(Limit::BYTES, usize::try_from(bytes).unwrap_or(usize::MAX));
        bytes as u32
    }

    #[cold]
    fn exceed(&mut self, Limit { most, what }: Limit, count: usize) {
        self.fail(codes::SPIRV_LIMIT.at(self.span, format!("SPIR-V allows {most} {what}, and this needs {count}")));
    }
}
