//! Runs a compute dispatch, one workgroup at a time. Each invocation runs to the next barrier, and then the next does.

use seedance_ir::{BuiltIn, Stage};

use crate::compile::MAX_LANES;
use crate::error::{Error, Result, unsupported};
use crate::invocation::{Invocation, Stop};
use crate::memory::World;
use crate::program::PortName;
use crate::step::Label;
use crate::{Program, Resources};

/// The most lanes of all the invocations that wait at a barrier.
const MAX_WAITING_LANES: usize = 8 * MAX_LANES as usize;

/// The points of a grid, with x changing fastest.
pub(crate) fn grid([width, height, depth]: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    (0..depth).flat_map(move |z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z])))
}

struct Dispatch<'p> {
    program: &'p Program,
    start: Label,
    groups: [u32; 3],
    /// Invocations that have ended, whose lanes can be used again.
    idle: Vec<Invocation<'p>>,
}

impl Program {
    /// Runs `groups` workgroups of a compute shader.
    pub fn dispatch(&self, groups: [u32; 3], resources: &mut Resources) -> Result<()> {
        let mut dispatch = Dispatch { program: self, start: self.start_of(Stage::Compute)?, groups, idle: Vec::new() };
        grid(groups).try_for_each(|group| dispatch.workgroup(group, &mut self.world(resources)))
    }
}

impl<'p> Dispatch<'p> {
    fn workgroup(&mut self, group: [u32; 3], world: &mut World<'_>) -> Result<()> {
        let mut waiting = Vec::new();
        for (index, local) in grid(self.program.workgroup_size).enumerate() {
            let invocation = self.invocation(group, local, index)?;
            self.advance(invocation, world, &mut waiting)?;
            if waiting.len() * self.program.lanes.len() > MAX_WAITING_LANES {
                return Err(Error::TooLarge);
            }
        }
        while !waiting.is_empty() {
            for invocation in std::mem::take(&mut waiting) {
                self.advance(invocation, world, &mut waiting)?;
            }
        }
        Ok(())
    }

    fn advance(
        &mut self,
        mut invocation: Invocation<'p>,
        world: &mut World<'_>,
        waiting: &mut Vec<Invocation<'p>>,
    ) -> Result<()> {
        match invocation.run(world)? {
            Stop::Ended => self.idle.push(invocation),
            Stop::Barrier => waiting.push(invocation),
            Stop::Derivatives(_) => return unsupported("derivatives in a compute shader"),
        }
        Ok(())
    }

    fn invocation(&mut self, group: [u32; 3], local: [u32; 3], index: usize) -> Result<Invocation<'p>> {
        let (program, size) = (self.program, self.program.workgroup_size);
        let mut invocation = self.idle.pop().unwrap_or_else(|| Invocation::new(program));
        invocation.restart(self.start);
        for port in &program.inputs {
            let value = match port.name {
                PortName::BuiltIn(BuiltIn::NumWorkgroups) => self.groups,
                PortName::BuiltIn(BuiltIn::WorkgroupSize) => size,
                PortName::BuiltIn(BuiltIn::WorkgroupId) => group,
                PortName::BuiltIn(BuiltIn::LocalInvocationId) => local,
                PortName::BuiltIn(BuiltIn::LocalInvocationIndex) => [index as u32; 3],
                PortName::BuiltIn(BuiltIn::GlobalInvocationId) => {
                    std::array::from_fn(|axis| group[axis].wrapping_mul(size[axis]).wrapping_add(local[axis]))
                }
                PortName::BuiltIn(other) => return unsupported(format!("the built-in {other:?} in a compute shader")),
                PortName::Location { .. } => return unsupported("an input with a location in a compute shader"),
            };
            port.set(&mut invocation.lanes, &value.map(f64::from), program.precision);
        }
        Ok(invocation)
    }
}
