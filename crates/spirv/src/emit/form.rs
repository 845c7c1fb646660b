//! The forms that one logical type takes in SPIR-V, where layout and interface decorations belong to types.

use seedance_ir::{Contents, GlobalId, Layout, Module, Packing, Scalar, Space, Type, TypeKind, Types};

/// Values, and all memory that the host does not see, have the default form.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Form {
    /// With a layout there are offsets and strides, and a bool is a `uint`.
    pub(super) layout: Option<Layout>,
    /// The type is this global's interface block, or an array of it.
    pub(super) block: Option<GlobalId>,
}

impl Form {
    pub(super) const PLAIN: Self = Self { layout: None, block: None };

    pub(super) fn of_global(module: &Module, id: GlobalId) -> Self {
        let global = &module.globals[id];
        let Some(definition) = module.types.as_struct(module.types.innermost(global.ty())) else { return Self::PLAIN };
        match global.space {
            _ if global.packing.is_some() => Self { layout: global.packing.map(Layout::new), block: Some(id) },
            Space::Input | Space::Output if definition.is_block => Self { layout: None, block: Some(id) },
            _ => Self::PLAIN,
        }
    }

    /// The type and the form of part `index` of a composite in this form.
    pub(super) fn part(self, types: &Types, composite: Type, index: u32) -> (Type, Form) {
        let ty = types.part(composite, index).expect("an index into a composite");
        let form = match types.kind(composite) {
            _ if self == Self::PLAIN => return (ty, self),
            TypeKind::Struct(id) => {
                let member = &types[id].members[index as usize];
                Self { layout: self.layout.map(|layout| layout.of_member(member)), block: None }
            }
            _ => self,
        };
        (ty, form.reduced(types, ty))
    }

    /// Without what makes no difference to `ty`, so that equal types mostly have equal forms.
    fn reduced(self, types: &Types, ty: Type) -> Self {
        let layout = self.layout.and_then(|layout| match ty.component() {
            Some(Scalar::Bool) => Some(Layout::new(Packing::Std140)),
            Some(_) => None,
            None if types.as_reference(ty).is_some() => None,
            None if types.contents(ty).contains(Contents::MATRIX) => Some(layout),
            None => Some(Layout::new(layout.packing)),
        });
        Self { layout, ..self }
    }
}
