//! Finds the overloads that a call could mean without looking at the others: generated code has thousands of one name.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use seedance_ir::{Contents, Scalar, Type, Types};
use seedance_source::{Name, SideTable};
use smallvec::SmallVec;

use super::SignatureId;
use super::function::Param;

/// A name, and of some types what no implicit conversion changes. A call has the same as each overload that it fits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Family {
    name: Name,
    shapes: u64,
}

impl Family {
    fn new(name: Name, params: impl Iterator<Item = Type>, types: &Types) -> Self {
        let mut hasher = FxHasher::default();
        for ty in params {
            let shape = match ty.as_numeric() {
                Some(numeric) => Some(numeric.with_scalar(Scalar::F32).into()),
                // An image fits whatever its format is.
                None => Some(ty).filter(|&ty| !types.contents(ty).contains(Contents::OPAQUE)),
            };
            shape.hash(&mut hasher);
        }
        Self { name, shapes: hasher.finish() }
    }
}

#[derive(Default)]
pub(crate) struct OverloadIndex {
    by_types: FxHashMap<(Name, SmallVec<[Type; 4]>), SignatureId>,
    latest: FxHashMap<Family, SignatureId>,
    previous: SideTable<SignatureId, Option<SignatureId>>,
    /// By name, number of parameters and position.
    copied_in: FxHashSet<(Name, usize, usize)>,
}

impl OverloadIndex {
    pub(super) fn add(&mut self, name: Name, id: SignatureId, params: &[Param], types: &Types) {
        let param_types = params.iter().map(|param| param.ty);
        self.by_types.insert((name, param_types.clone().collect()), id);
        self.previous[id] = self.latest.insert(Family::new(name, param_types, types), id);
        let copied_in = params.iter().enumerate().filter(|(_, param)| param.passing.copies_in());
        self.copied_in.extend(copied_in.map(|(position, _)| (name, params.len(), position)));
    }

    /// The overload whose parameters have just these types.
    pub(crate) fn exact(&self, name: Name, params: impl Iterator<Item = Type>) -> Option<SignatureId> {
        self.by_types.get(&(name, params.collect())).copied()
    }

    /// All that `args` might be converted for, the latest first.
    pub(crate) fn similar<'s, Args: Iterator<Item = Type>>(
        &'s self,
        name: Name,
        args: Args,
        types: &Types,
    ) -> impl Iterator<Item = SignatureId> + use<'s, Args> {
        std::iter::successors(self.latest.get(&Family::new(name, args, types)).copied(), |&id| self.previous[id])
    }

    /// Whether some overload with `count` parameters copies in the one at `position`.
    pub(crate) fn copies_in(&self, name: Name, count: usize, position: usize) -> bool {
        self.copied_in.contains(&(name, count, position))
    }
}
