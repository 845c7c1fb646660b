//! Types and constants of two modules, each of which has tables of its own.

use rustc_hash::{FxHashMap, FxHashSet};
use seedance_ir::{ArrayLength, Constant, ConstantKind, Member, Module, StructType, Type, TypeKind};
use seedance_source::{Name, Span};

/// Whether two types are built alike, whatever they and their members are called.
pub(super) fn same_type((first, a): (&Module, Type), (second, b): (&Module, Type)) -> bool {
    let (mut pending, mut seen) = (vec![(a, b)], FxHashSet::default());
    while let Some((a, b)) = pending.pop() {
        match (first.types.kind(a), second.types.kind(b)) {
            _ if !seen.insert((a, b)) => {}
            (TypeKind::Array(a, m), TypeKind::Array(b, n)) if m.default_count() == n.default_count() => {
                pending.push((a, b));
            }
            (TypeKind::Struct(a), TypeKind::Struct(b)) => {
                let (a, b) = (&first.types[a].members, &second.types[b].members);
                if a.len() != b.len() {
                    return false;
                }
                pending.extend(a.iter().zip(b).map(|(a, b)| (a.ty, b.ty)));
            }
            (a, b) if a == b && !matches!(a, TypeKind::Array(..)) => {}
            _ => return false,
        }
    }
    true
}

/// Copies from one module into another. What the host can specialize arrives as its default.
pub(crate) struct Importer<'a> {
    from: &'a Module,
    types: FxHashMap<Type, Type>,
}

impl<'a> Importer<'a> {
    pub(crate) fn new(from: &'a Module) -> Self {
        Self { from, types: FxHashMap::default() }
    }

    /// The copy has no place in the source, and no tag.
    pub(super) fn member(&mut self, into: &mut Module, member: &Member) -> Member {
        let mut copy = Member::new(self.name(into, member.name), self.ty(into, member.ty), Span::NONE);
        (copy.row_major, copy.decorations.qualities) = (member.row_major, member.decorations.qualities);
        copy.initial_value = member.initial_value.map(|value| self.constant(into, value, copy.ty));
        copy
    }

    /// `constant` as one of `ty`, a type of `into` that is built like its own.
    pub(crate) fn constant(&self, into: &mut Module, constant: Constant, ty: Type) -> Constant {
        match self.from.constants.kind(self.from.constants.default_of(constant)) {
            ConstantKind::Scalar(bits) => into.constants.intern(ty, ConstantKind::Scalar(bits)),
            ConstantKind::Composite(parts) => {
                let copy = |(&part, at)| {
                    let ty = into.types.part(ty, at).expect("a part for each of the constant's");
                    self.constant(into, part, ty)
                };
                let parts: Vec<_> = parts.iter().zip(0..).map(copy).collect();
                into.constants.composite(ty, &parts)
            }
            _ => into.constants.zero(ty),
        }
    }

    fn name(&self, into: &mut Module, name: Name) -> Name {
        into.names.intern(&self.from.names[name])
    }

    fn ty(&mut self, into: &mut Module, ty: Type) -> Type {
        if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        let copy = match self.from.types.kind(ty) {
            TypeKind::Array(element, length) => {
                let element = self.ty(into, element);
                into.types.array(element, length.default_count().map_or(ArrayLength::Runtime, ArrayLength::Fixed))
            }
            TypeKind::Struct(id) => {
                let StructType { name, members, is_block } = &self.from.types[id];
                let members = members.iter().map(|member| self.member(into, member)).collect();
                let name = name.map(|name| self.name(into, name));
                into.types.add_struct(StructType { name, members, is_block: *is_block })
            }
            kind => into.types.intern(kind),
        };
        self.types.insert(ty, copy);
        copy
    }
}
