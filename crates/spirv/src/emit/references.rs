//! References, which are pointers into physical storage buffers.
//!
//! A block may hold references to itself, so each pointer type is declared forward, and defined once the type that
//! first mentioned it is complete.

use seedance_ir::{Contents, GlobalId, Space, Type};
use spirv::{Capability, Decoration, Op, StorageClass};

use super::form::Form;
use super::types::Ids;
use super::{Id, Writer};

const CLASS: u32 = StorageClass::PhysicalStorageBuffer as u32;

#[derive(Default)]
pub(super) struct ForwardPointers {
    undefined: Vec<(Id, GlobalId)>,
    /// How many types are being declared, one inside the other.
    depth: u32,
}

impl Writer<'_> {
    pub(super) fn reference_type(&mut self, referent: GlobalId) -> Id {
        self.require(Capability::PhysicalStorageBufferAddresses);
        let id = self.new_id();
        self.declarations.section.inst(Op::TypeForwardPointer, &[id, CLASS], &[]);
        self.forward_pointers.undefined.push((id, referent));
        id
    }

    /// Runs `declare`, which declares a type and remembers its id.
    pub(super) fn completing_pointers(&mut self, declare: impl FnOnce(&mut Self) -> Id) -> Id {
        self.forward_pointers.depth += 1;
        let id = declare(self);
        while self.forward_pointers.depth == 1
            && let Some((pointer, referent)) = self.forward_pointers.undefined.pop()
        {
            let block = self.module.types.innermost(self.module.globals[referent].ty());
            self.require_narrow_storage(Space::Device, block);
            let block = self.type_in(block, Form::of_global(self.module, referent));
            self.declarations.section.inst(Op::TypePointer, &[pointer, CLASS, block], &[]);
        }
        self.forward_pointers.depth -= 1;
        id
    }

    /// SPIR-V wants to know of a variable or a parameter of type `ty` whether what it refers to may overlap.
    pub(super) fn allow_aliasing(&mut self, id: Id, ty: Type, decoration: Decoration) {
        let types = &self.module.types;
        if types.as_reference(types.innermost(ty)).is_some() {
            self.decorate(id, decoration, &[]);
        }
    }

    /// The zero of a type that holds references. Those have no null constant, and GLSL gives no way to ask for one.
    pub(super) fn zero_with_references(&mut self, ty: Type) -> Id {
        let (types, id) = (&self.module.types, self.ty(ty));
        let has_numbers = types.contents(ty).intersects(Contents::BOOL | Contents::INTEGER | Contents::FLOAT);
        let parts: Ids = match (types.as_struct(ty), types.as_array(ty)) {
            _ if !has_numbers || self.has_stopped() => return self.intern(Op::Undef, Some(id), &[]),
            (Some(definition), _) => definition.members.iter().map(|member| self.null(member.ty)).collect(),
            (_, Some((element, seedance_ir::ArrayLength::Fixed(count)))) if count < u16::MAX.into() => {
                Ids::from_elem(self.null(element), count as usize)
            }
            // No constructor makes such an array, so its zero stands for an undefined value.
            _ => return self.intern(Op::Undef, Some(id), &[]),
        };
        self.intern(Op::ConstantComposite, Some(id), &parts)
    }
}
