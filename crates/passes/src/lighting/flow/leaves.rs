//! The parts of a type that are followed separately.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use seedance_ir::{Type, TypeKind, Types};
use smallvec::SmallVec;

/// A struct with more leaves than this is followed as a whole: nesting can make their number exponential.
const MAX_LEAVES: usize = 64;

/// The indices that lead to a part. `None` stands for any index.
pub(super) type Path = SmallVec<[Option<u32>; 4]>;

#[derive(Default)]
pub(super) struct Leaves {
    paths: FxHashMap<Type, Rc<[Path]>>,
}

impl Leaves {
    /// The path to each leaf of `ty`, in order.
    pub(super) fn of(&mut self, types: &Types, ty: Type) -> Rc<[Path]> {
        if let Some(paths) = self.paths.get(&ty) {
            return paths.clone();
        }
        let parts = match types.kind(ty) {
            TypeKind::Array(element, _) => vec![(None, element)],
            TypeKind::Struct(id) => (0..).map(Some).zip(types[id].members.iter().map(|member| member.ty)).collect(),
            _ => Vec::new(),
        };
        let mut paths = Vec::new();
        for (index, part) in parts {
            paths.extend(self.of(types, part).iter().map(|rest| [index].into_iter().chain(rest.clone()).collect()));
        }
        if !(2..=MAX_LEAVES).contains(&paths.len()) {
            paths = vec![Path::new()];
        }
        self.paths.entry(ty).or_insert(paths.into()).clone()
    }

    /// The leaves of `ty` that belong to member `index` alone, if it is a struct whose members are told apart.
    pub(super) fn of_member(&mut self, types: &Types, ty: Type, index: u32) -> Option<Range<usize>> {
        let paths = self.of(types, ty);
        let is_inside = |path: &Path| path.first() == Some(&Some(index));
        Some(paths.iter().position(is_inside)?..paths.iter().rposition(is_inside)? + 1)
    }
}
