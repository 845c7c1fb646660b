//! Runs a fragment shader on quads of 2 by 2 pixels, which meet at each derivative.

use std::ops::Range;

use seedance_ir::eval::lane;
use seedance_ir::{BuiltIn, Scalar, Stage};
use smallvec::SmallVec;

use crate::error::{Result, unsupported};
use crate::invocation::{Invocation, Stop};
use crate::program::{PortName, number_of};
use crate::step::{Derivatives, Label};
use crate::{Program, Resources};

/// What one invocation of a fragment shader wrote.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fragment {
    /// The four components at each location that the shader has an output for.
    pub outputs: SmallVec<[(u32, [f64; 4]); 1]>,
    pub depth: Option<f64>,
}

impl Fragment {
    pub fn output(&self, location: u32) -> Option<[f64; 4]> {
        self.outputs.iter().find(|output| output.0 == location).map(|output| output.1)
    }

    fn output_mut(&mut self, location: u32) -> &mut [f64; 4] {
        let position = self.outputs.iter().position(|output| output.0 == location).unwrap_or_else(|| {
            self.outputs.push((location, [0.0; 4]));
            self.outputs.len() - 1
        });
        &mut self.outputs[position].1
    }
}

impl Program {
    /// Shades `rows` of a picture, and gives its pixels in order, with `None` for one that is discarded. `inputs`
    /// gives the four components at a location for a position like `gl_FragCoord.xy`. Fragments face front, at depth 0.
    pub fn draw(
        &self,
        width: u32,
        rows: Range<u32>,
        inputs: impl Fn(u32, [f64; 2]) -> [f64; 4],
        resources: &mut Resources,
    ) -> Result<Vec<Option<Fragment>>> {
        let (mut quad, is_covered) = (Quad::new(self, &inputs)?, |[x, y]: [u32; 2]| x < width && rows.contains(&y));
        let mut picture = vec![None; width as usize * rows.len()];
        for corner in (rows.start & !1..rows.end).step_by(2).flat_map(|y| (0..width).step_by(2).map(move |x| [x, y])) {
            quad.run(corner, &is_covered, resources)?;
            for (member, invocation) in quad.members.iter().enumerate().filter(|(_, it)| is_covered(it.pixel)) {
                let [x, y] = invocation.pixel;
                picture[(y - rows.start) as usize * width as usize + x as usize] = quad.fragment(member)?;
            }
        }
        Ok(picture)
    }
}

struct Quad<'p> {
    program: &'p Program,
    start: Label,
    inputs: &'p dyn Fn(u32, [f64; 2]) -> [f64; 4],
    /// Bit 0 of a member's index is its x, and bit 1 its y.
    members: [Invocation<'p>; 4],
}

impl<'p> Quad<'p> {
    fn new(program: &'p Program, inputs: &'p dyn Fn(u32, [f64; 2]) -> [f64; 4]) -> Result<Self> {
        let start = program.start_of(Stage::Fragment)?;
        Ok(Self { program, start, inputs, members: std::array::from_fn(|_| Invocation::new(program)) })
    }

    fn run(
        &mut self,
        [x, y]: [u32; 2],
        is_covered: &dyn Fn([u32; 2]) -> bool,
        resources: &mut Resources,
    ) -> Result<()> {
        let (mut world, mut stops) = (self.program.world(resources), [Stop::Ended; 4]);
        for (member, stop) in stops.iter_mut().enumerate() {
            let pixel = [x + member as u32 % 2, y + member as u32 / 2];
            self.members[member].pixel = pixel;
            if is_covered(pixel) || self.program.takes_derivatives {
                self.restart(member, !is_covered(pixel))?;
                *stop = self.members[member].run(&mut world)?;
            }
        }
        while let Some((stop, meeting)) = self.earliest(&stops) {
            let Stop::Derivatives(derivatives) = stop else { return unsupported("a barrier in a fragment shader") };
            meeting.iter().for_each(|&member| self.differentiate(member, derivatives, &meeting));
            for member in meeting {
                stops[member] = self.members[member].run(&mut world)?;
            }
        }
        Ok(())
    }

    /// The waiting members that are furthest behind. The others wait on, since these may yet catch up with them.
    fn earliest(&self, stops: &[Stop; 4]) -> Option<(Stop, SmallVec<[usize; 4]>)> {
        let mut waiting: SmallVec<_> = (0..4).filter(|&member| !matches!(stops[member], Stop::Ended)).collect();
        let place = |member: usize| (self.members[member].next, &self.members[member].callers);
        let first = place(*waiting.first()?);
        if waiting.iter().any(|&member| place(member) != first) {
            let progress = self.members.each_ref().map(Invocation::progress);
            let least = waiting.iter().map(|&member| &progress[member]).min()?;
            waiting.retain(|member| progress[*member] == *least);
        }
        Some((stops[waiting[0]], waiting))
    }

    fn differentiate(&mut self, member: usize, Derivatives { value, out, is_coarse }: Derivatives, meeting: &[usize]) {
        let width = self.program.precision.width(Scalar::F32);
        for (axis, out) in [1, 2].into_iter().zip(out) {
            let from = if is_coarse { 0 } else { member & !axis };
            let are_here = meeting.contains(&from) && meeting.contains(&(from | axis));
            for (source, target) in value.range().zip(out.range()) {
                let [before, after] =
                    [from, from | axis].map(|other| f64::from_bits(self.members[other].lanes[source]));
                self.members[member].lanes[target] = if are_here { lane::from_float(after - before, width) } else { 0 };
            }
        }
    }

    fn restart(&mut self, member: usize, is_helper: bool) -> Result<()> {
        let invocation = &mut self.members[member];
        invocation.restart(self.start);
        invocation.is_helper = is_helper;
        let [x, y] = invocation.pixel.map(|side| f64::from(side) + 0.5);
        for port in &self.program.inputs {
            let (value, first) = match port.name {
                PortName::Location { location, component } => ((self.inputs)(location, [x, y]), component as usize),
                PortName::BuiltIn(BuiltIn::FragCoord) => ([x, y, 0.0, 1.0], 0),
                PortName::BuiltIn(BuiltIn::FrontFacing | BuiltIn::SampleMask) => ([1.0; 4], 0),
                PortName::BuiltIn(BuiltIn::HelperInvocation) => ([u8::from(is_helper).into(); 4], 0),
                PortName::BuiltIn(BuiltIn::SamplePosition | BuiltIn::PointCoord) => ([0.5; 4], 0),
                PortName::BuiltIn(BuiltIn::SampleId | BuiltIn::PrimitiveId | BuiltIn::Layer) => ([0.0; 4], 0),
                PortName::BuiltIn(other) => {
                    return unsupported(format!("the built-in {other:?} as a fragment's input"));
                }
            };
            port.set(&mut invocation.lanes, &value[first.min(4)..], self.program.precision);
        }
        Ok(())
    }

    fn fragment(&self, member: usize) -> Result<Option<Fragment>> {
        let (invocation, mut fragment) = (&self.members[member], Fragment::default());
        for port in &self.program.outputs {
            let mut numbers = invocation.lanes[port.register.range()].iter().map(|&lane| number_of(lane, port.scalar));
            match port.name {
                PortName::Location { location, component } => {
                    let places = fragment.output_mut(location).iter_mut().skip(component as usize);
                    places.zip(numbers).for_each(|(place, number)| *place = number);
                }
                PortName::BuiltIn(BuiltIn::FragDepth) => fragment.depth = numbers.next(),
                PortName::BuiltIn(other) => {
                    return unsupported(format!("the built-in {other:?} as a fragment's output"));
                }
            }
        }
        Ok((!invocation.is_helper).then_some(fragment))
    }
}
