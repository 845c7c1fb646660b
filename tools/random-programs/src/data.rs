//! What a shader's buffers and specialization constants hold, and how buffers are compared afterwards.
//!
//! A value depends on its name and not on its offset, so a program meets the same ones whatever it is packed with.

use std::hash::BuildHasher;

use fastrand::Rng;
use rustc_hash::FxBuildHasher;
use seedance::Reflection;
use seedance::blob::{BaseType, Dimension, Scalar, Value};

/// How often a program that has a loop around it runs.
const ROUNDS: u64 = 4;

/// The bytes at each binding.
pub(crate) type Buffers = Vec<Vec<u8>>;

/// A member of a block.
pub(crate) struct Field {
    pub(crate) name: String,
    pub(crate) binding: usize,
    /// The offset of each scalar in it, and what that starts as.
    pub(crate) scalars: Vec<(usize, Value)>,
    /// Whether it is a scalar or a vector.
    pub(crate) is_numeric: bool,
}

pub(crate) struct Data {
    pub(crate) fields: Vec<Field>,
    pub(crate) buffers: Buffers,
    /// With their ids and names.
    pub(crate) constants: Vec<(u32, String, Value)>,
}

impl Data {
    pub(crate) fn new(reflection: &Reflection, filling: u64) -> Self {
        let random = |name: &str| Rng::with_seed(FxBuildHasher.hash_one((name, filling)));
        let (mut fields, mut buffers) = (Vec::new(), vec![vec![0; 4]; crate::pack::BLOCKS.len()]);
        for (binding, block) in
            reflection.bindings.iter().filter_map(|it| Some((it.binding as usize, it.block.as_ref()?)))
        {
            buffers[binding] = vec![0; block.size.next_multiple_of(16) as usize];
            for member in &block.members {
                let (mut random, mut scalars) = (random(&member.name), Vec::new());
                visit(reflection, member.ty.base, &member.ty.array, member.offset, &mut |offset, scalar| {
                    let value = if member.name == "rounds" {
                        Value::from_bits(scalar, ROUNDS)
                    } else {
                        value(&mut random, scalar)
                    };
                    buffers[binding][offset..][..value.as_bytes().len()].copy_from_slice(value.as_bytes());
                    scalars.push((offset, value));
                });
                let is_numeric =
                    member.ty.array.is_empty() && matches!(member.ty.base, BaseType::Scalar(_) | BaseType::Vector(..));
                fields.push(Field { name: member.name.clone(), binding, scalars, is_numeric });
            }
        }
        let named = reflection.specialization_constants.iter().filter_map(|it| Some((it, it.name.clone()?)));
        let constants = named.map(|(it, name)| (it.id, name.clone(), value(&mut random(&name), it.ty))).collect();
        Self { fields, buffers, constants }
    }

    /// Each field that differs, with its name and a description.
    pub(crate) fn differences(&self, expected: &Buffers, found: &Buffers) -> Vec<(String, String)> {
        let difference = |field: &Field| {
            let [expected, found] = [expected, found].map(|buffers| field.read(buffers));
            (expected != found).then(|| (field.name.clone(), format!("is {found}, not {expected}")))
        };
        self.fields.iter().filter_map(difference).collect()
    }
}

impl Field {
    pub(crate) fn read(&self, buffers: &Buffers) -> String {
        let read = |&(offset, start): &(usize, Value)| {
            let bytes = &buffers[self.binding][offset..][..start.as_bytes().len()];
            text(Value::from_bits(start.scalar(), bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte))))
        };
        Vec::from_iter(self.scalars.iter().map(read)).join(",")
    }
}

/// The same for both zeros, and for all that is true.
pub(crate) fn text(value: Value) -> String {
    match (value.as_float(), value.as_integer()) {
        (Some(float), _) => (float + 0.0).to_string(),
        (_, Some(integer)) if value.scalar() != Scalar::Bool => integer.to_string(),
        _ => (value.to_bits() != 0).to_string(),
    }
}

/// A float is within what a variable may hold. An integer is mostly small, so that comparisons go both ways.
fn value(random: &mut Rng, scalar: Scalar) -> Value {
    let quarters = f32::from(if random.bool() { random.i8(-64..=64) } else { 4 * random.i8(-1..=3) });
    let bits = match scalar {
        Scalar::Bool => random.bool().into(),
        Scalar::F32 => (quarters / 4.0).to_bits().into(),
        Scalar::F64 => f64::from(quarters / 4.0).to_bits(),
        _ if random.u8(..4) == 0 => random.u64(..),
        _ => random.i64(-2..8) as u64,
    };
    Value::from_bits(scalar, bits)
}

fn visit(reflection: &Reflection, base: BaseType, array: &[Dimension], at: u64, found: &mut impl FnMut(usize, Scalar)) {
    if let [outer, inner @ ..] = array {
        let length = u64::from(outer.length.default_value().unwrap_or_default());
        return (0..length).for_each(|index| visit(reflection, base, inner, at + index * outer.stride, found));
    }
    let mut vector = |at: u64, scalar: Scalar, lanes: u8| {
        (0..lanes).for_each(|lane| found(at as usize + usize::from(lane) * scalar.size() as usize, scalar));
    };
    match base {
        BaseType::Scalar(scalar) => vector(at, scalar, 1),
        BaseType::Vector(scalar, lanes) => vector(at, scalar, lanes),
        BaseType::Matrix { scalar, columns, rows, stride, row_major } => {
            let (count, lanes) = if row_major { (rows, columns) } else { (columns, rows) };
            (0..count).for_each(|index| vector(at + u64::from(index) * u64::from(stride), scalar, lanes));
        }
        BaseType::Struct(index) => {
            for member in &reflection.structs[index].members {
                visit(reflection, member.ty.base, &member.ty.array, at + member.offset, found);
            }
        }
        _ => unreachable!("no program has a buffer reference"),
    }
}
