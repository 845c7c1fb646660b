//! How a value is split among nodes.

use seedance_ir::{Module, Type, TypeKind};
use seedance_source::SideTable;

use super::Subject;

/// A struct with more fields than this, at all depths, is one node.
const MAX_LEAVES: usize = 32;

/// A part of a value that has a node of its own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leaf {
    pub(crate) ty: Type,
    /// The innermost tagged member that it is or is in.
    pub(super) subject: Option<Subject>,
}

#[derive(Debug, Default)]
pub(crate) struct Shapes {
    splits: SideTable<Type, Option<Vec<Leaf>>>,
}

impl Shapes {
    pub(super) fn of(module: &Module) -> Self {
        let mut shapes = Self::default();
        for ty in module.types.compound() {
            let TypeKind::Struct(id) = module.types.kind(ty) else { continue };
            let leaves = module.types[id].members.iter().flat_map(|member| {
                shapes.leaves(member.ty).map(|leaf| Leaf { subject: leaf.subject.or(tagged(member)), ..leaf })
            });
            let leaves: Vec<_> = leaves.take(MAX_LEAVES + 1).collect();
            shapes.splits[ty] = Some(leaves).filter(|leaves| leaves.len() <= MAX_LEAVES);
        }
        shapes
    }

    pub(crate) fn is_split(&self, ty: Type) -> bool {
        self.splits[ty].is_some()
    }

    /// The fields of a small struct, at all depths and in order. Any other type is its own leaf.
    pub(crate) fn leaves(&self, ty: Type) -> impl Iterator<Item = Leaf> + use<'_> {
        let whole = self.splits[ty].is_none().then_some(Leaf { ty, subject: None });
        self.splits[ty].iter().flatten().copied().chain(whole)
    }

    pub(super) fn leaf_type(&self, ty: Type, position: usize) -> Type {
        self.splits[ty].as_ref().map_or(ty, |leaves| leaves[position].ty)
    }

    pub(crate) fn count(&self, ty: Type) -> usize {
        self.splits[ty].as_ref().map_or(1, Vec::len)
    }

    /// Where a member is among the leaves of a struct that is split.
    pub(super) fn member(&self, module: &Module, ty: Type, position: u32) -> std::ops::Range<usize> {
        let members = &module.types.as_struct(ty).expect("a struct").members;
        let start = members[..position as usize].iter().map(|member| self.count(member.ty)).sum();
        start..start + self.count(members[position as usize].ty)
    }
}

pub(super) fn tagged(member: &seedance_ir::Member) -> Option<Subject> {
    member.decorations.tag.map(|tag| Subject::Tagged { tag, name: Some(member.name), span: member.span })
}
