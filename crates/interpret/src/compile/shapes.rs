//! The lanes of types and constants, once the host's specialization values are known.

use rustc_hash::FxHashMap;
use seedance_ir::eval::lane::{self, Lane};
use seedance_ir::eval::{self, Operand};
use seedance_ir::{ArrayLength, Constant, ConstantKind, Module, Numeric, Scalar, Type, TypeKind};
use seedance_source::SideTable;

use crate::Options;
use crate::memory::{HANDLE_LANES, POINTER_LANES};

pub(super) struct Shapes<'m> {
    module: &'m Module,
    specialized: FxHashMap<Constant, Vec<Lane>>,
    compound_lanes: SideTable<Type, u32>,
}

impl<'m> Shapes<'m> {
    pub(super) fn new(module: &'m Module, options: &Options) -> Self {
        let mut shapes = Self { module, specialized: FxHashMap::default(), compound_lanes: SideTable::default() };
        for constant in module.constants.handles() {
            let lanes = shapes.specialize(constant, options);
            shapes.specialized.extend(lanes.map(|lanes| (constant, lanes)));
        }
        for ty in module.types.compound() {
            shapes.compound_lanes[ty] = shapes.count_lanes(ty);
        }
        shapes
    }

    fn numeric_of(&self, constant: Constant) -> Numeric {
        self.module.constants.ty(constant).as_numeric().expect("only numbers are specialized")
    }

    fn numeric_lanes(&self, constant: Constant) -> Vec<Lane> {
        let mut lanes = vec![0; self.numeric_of(constant).components().into()];
        self.write_constant(constant, &mut lanes);
        lanes
    }

    fn specialize(&self, constant: Constant, options: &Options) -> Option<Vec<Lane>> {
        match self.module.constants.kind(constant) {
            ConstantKind::Specializable { id, default, .. } => Some(match options.specialization.get(&id) {
                Some(&bits) => vec![lane::from_memory(bits, self.numeric_of(constant).scalar)],
                None => self.numeric_lanes(default),
            }),
            ConstantKind::Derived { op, args, default } => {
                let args: Vec<_> = args.iter().map(|&arg| (self.numeric_of(arg), self.numeric_lanes(arg))).collect();
                let args: Vec<_> = args.iter().map(|&(ty, ref lanes)| Operand { ty, lanes }).collect();
                let mut out = self.numeric_lanes(default);
                eval::evaluate(op, &args, self.numeric_of(constant).scalar, options.precision, &mut out);
                Some(out)
            }
            _ => None,
        }
    }

    pub(super) fn integer(&self, constant: Constant) -> i64 {
        self.numeric_lanes(constant)[0] as i64
    }

    /// Fills `out`, which holds zeros. An array that the host has made shorter loses its last elements.
    pub(super) fn write_constant(&self, constant: Constant, mut out: &mut [Lane]) {
        match self.module.constants.kind(constant) {
            ConstantKind::Zero => {}
            ConstantKind::Scalar(bits) => out[0] = bits,
            ConstantKind::Composite(parts) => {
                for &part in parts {
                    let Some(lanes) = out.split_off_mut(..self.lanes(self.module.constants.ty(part)) as usize) else {
                        break;
                    };
                    self.write_constant(part, lanes);
                }
            }
            _ => out.copy_from_slice(&self.specialized[&constant]),
        }
    }

    /// How many parts a composite has. A runtime array has as many as can be named.
    pub(super) fn part_count(&self, ty: Type) -> u32 {
        match self.module.types.as_array(ty) {
            Some((_, ArrayLength::Specialized { constant, .. })) => self.integer(constant).try_into().unwrap_or(0),
            _ => self.module.types.part_count(ty).unwrap_or(u32::MAX),
        }
    }

    /// Saturates.
    pub(super) fn lanes(&self, ty: Type) -> u32 {
        ty.as_numeric().map_or_else(|| self.compound_lanes[ty], |numeric| numeric.components().into())
    }

    fn count_lanes(&self, ty: Type) -> u32 {
        match self.module.types.kind(ty) {
            TypeKind::Image(_) | TypeKind::Sampler { .. } => HANDLE_LANES,
            TypeKind::SampledImage(_) => 2 * HANDLE_LANES,
            TypeKind::Pointer(..) => POINTER_LANES,
            _ => self.offset(ty, self.part_count(ty)),
        }
    }

    /// The lanes before part `index` of a composite.
    pub(super) fn offset(&self, ty: Type, index: u32) -> u32 {
        let types = &self.module.types;
        let Some(definition) = types.as_struct(ty) else {
            return types.part(ty, 0).map_or(0, |part| self.lanes(part).saturating_mul(index));
        };
        definition.members[..index as usize].iter().fold(0, |sum, member| sum.saturating_add(self.lanes(member.ty)))
    }

    /// The types of the parts that have any lanes, with their indices.
    pub(super) fn parts(&self, ty: Type) -> impl Iterator<Item = (u32, Type)> + use<'m> {
        let (types, count) = (&self.module.types, if self.lanes(ty) == 0 { 0 } else { self.part_count(ty) });
        (0..count).map_while(move |index| Some((index, types.part(ty, index)?)))
    }

    /// Appends what each lane of `ty` holds, or returns `None` if it is not made of numbers.
    pub(super) fn scalars(&self, ty: Type, scalars: &mut Vec<Scalar>) -> Option<()> {
        match self.module.types.kind(ty) {
            TypeKind::Numeric(numeric) => scalars.extend((0..numeric.components()).map(|_| numeric.scalar)),
            TypeKind::Array(..) | TypeKind::Struct(_) => {
                self.parts(ty).try_for_each(|(_, ty)| self.scalars(ty, scalars))?
            }
            _ => return None,
        }
        Some(())
    }
}
