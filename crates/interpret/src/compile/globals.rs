//! Gives each global its memory and its pointer, and lists the stage's inputs and outputs.

use seedance_ir::{Decorations, FunctionId, Global, Layout, Space, Type};

use super::pointers::View;
use super::{Compiler, MAX_LANES};
use crate::Slot;
use crate::error::{Error, Result, unsupported};
use crate::memory::pointer_to;
use crate::program::{Port, PortName};
use crate::step::Register;

impl Compiler<'_> {
    pub(super) fn globals(&mut self, functions: &[FunctionId]) -> Result<()> {
        let module = self.module;
        let mut pointers = Vec::new();
        for id in module.used_globals(functions) {
            let global = &module.globals[id];
            let slot = Slot::new(global.decorations.set.unwrap_or(0), global.decorations.binding.unwrap_or(0));
            pointers.push((id, pointer_to(slot, self.global_memory(global)?)));
            self.views.insert(id.into(), View::whole(global.packing.map(Layout::new)));
        }
        self.program.globals = Register { start: 0, len: self.program.lanes.len() as u32 };
        for (id, pointer) in pointers {
            let register = self.fixed(&pointer)?;
            self.registers.insert(id.into(), register);
        }
        Ok(())
    }

    /// Returns its offset.
    fn global_memory(&mut self, global: &Global) -> Result<u64> {
        let len = self.shapes.lanes(global.ty());
        match global.space {
            Space::Private | Space::Input | Space::Output => {
                let register = self.allocate(len)?;
                if let Some(initializer) = global.initializer {
                    self.shapes.write_constant(initializer, &mut self.program.lanes[register.range()]);
                }
                if global.space != Space::Private {
                    self.ports(global.space, global.ty(), register, global.decorations, &mut 0)?;
                }
                Ok(register.start.into())
            }
            Space::Shared if len > MAX_LANES - self.program.shared_lanes as u32 => Err(Error::TooLarge),
            Space::Shared => {
                self.program.shared_lanes += len as usize;
                Ok(self.program.shared_lanes as u64 - u64::from(len))
            }
            _ => Ok(0),
        }
    }

    /// Lists the scalars and vectors of an input or an output. Those without a location of their own take `next`.
    fn ports(&mut self, space: Space, ty: Type, register: Register, marks: Decorations, next: &mut u32) -> Result<()> {
        if marks.index.is_some_and(|index| index > 0) {
            return unsupported("dual-source blending");
        }
        *next = marks.location.unwrap_or(*next);
        if let Some(numeric) = ty.as_numeric().filter(|numeric| !numeric.is_matrix()) {
            let location = PortName::Location { location: *next, component: marks.component.unwrap_or(0) };
            let port =
                Port { name: marks.built_in.map_or(location, PortName::BuiltIn), scalar: numeric.scalar, register };
            if space == Space::Input { &mut self.program.inputs } else { &mut self.program.outputs }.push(port);
            *next = next.saturating_add(self.module.types.locations(ty));
            return Ok(());
        }
        let members = self.module.types.as_struct(ty).map(|definition| &definition.members);
        self.shapes.parts(ty).try_for_each(|(index, part)| {
            let inherited = Decorations { location: None, ..marks };
            let marks = members.map_or(inherited, |members| members[index as usize].decorations);
            self.ports(space, part, register.part(self.shapes.offset(ty, index), self.shapes.lanes(part)), marks, next)
        })
    }
}
