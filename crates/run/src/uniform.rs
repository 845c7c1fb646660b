//! Setting a part of a block by its name in GLSL.

use seedance::Reflection;
use seedance::blob::{Scalar, Value};

use crate::block::{self, Block, Place};
use crate::error::{Error, Result, unknown};

/// Writes the comma-separated `values` to `path`, such as `frame.lights[2].color`. The block's name may be left out.
pub(crate) fn assign<'a>(
    reflection: &'a Reflection,
    blocks: Vec<&mut Block<'a>>,
    path: &str,
    values: &str,
) -> Result<()> {
    let (block, member, steps) = find_member(blocks, path)?;
    let place = follow(reflection, block, member, steps)?;
    let values: Vec<_> = values.split(',').map(str::trim).collect();
    let components_of = |block: &Block<'a>, place| {
        let mut components = Vec::new();
        block.visit(reflection, place, &mut |part| components.extend(part.components()));
        components
    };
    let is_runtime_array = place.array.first().is_some_and(|outer| outer.length.default_value().is_none());
    let unit = components_of(block, if is_runtime_array { place.element(0) } else { place }).len();
    if values.len() != 1 && values.len() != unit && !(is_runtime_array && values.len().is_multiple_of(unit)) {
        let each = if is_runtime_array { " for each element" } else { "" };
        return Err(Error::Setting(format!("`{path}` takes {unit} numbers{each}, not {}", values.len())));
    }
    if is_runtime_array {
        block.grow((values.len() / unit.max(1)) as u64)?;
    }
    let count = if values.len() == 1 { usize::MAX } else { values.len() };
    for ((offset, scalar), text) in components_of(block, place).into_iter().zip(values.iter().cycle().take(count)) {
        let value = parse(scalar, text).ok_or_else(|| Error::Setting(format!("`{text}` is not a valid {scalar}")))?;
        block.write(offset, value);
    }
    Ok(())
}

/// Splits off the name that `path` starts with.
fn split_name(path: &str) -> (&str, &str) {
    path.split_at(path.find(['.', '[']).unwrap_or(path.len()))
}

/// The block and its member that `path` starts with, and the rest of the path.
fn find_member<'a, 'b, 'p>(
    mut blocks: Vec<&'b mut Block<'a>>,
    path: &'p str,
) -> Result<(&'b mut Block<'a>, Place<'a>, &'p str)> {
    let (mut name, mut rest) = split_name(path);
    let is_named = |block: &Block<'_>| block.name == name || block.layout.name == name;
    if let Some(inner) = rest.strip_prefix('.').filter(|_| blocks.iter().any(|block| is_named(block))) {
        blocks.retain(|block| is_named(block));
        (name, rest) = split_name(inner);
    }
    let known: Vec<_> = blocks.iter().flat_map(|block| block.members()).map(|(name, _)| name).collect();
    let mut found = blocks.into_iter().filter_map(|block| {
        let (_, member) = block.members().find(|member| member.0 == name)?;
        Some((block, member))
    });
    match (found.next(), found.next()) {
        (Some((block, member)), None) => Ok((block, member, rest)),
        (Some((first, _)), Some((second, _))) => {
            Err(Error::Setting(format!("`{name}` could be `{}.{name}` or `{}.{name}`", first.name, second.name)))
        }
        (None, _) => Err(unknown("uniform", name, known.into_iter())),
    }
}

/// Follows `steps` of `.member` and `[index]`. A runtime array grows to have the element that is named.
fn follow<'a>(
    reflection: &'a Reflection,
    block: &mut Block<'a>,
    mut place: Place<'a>,
    mut steps: &str,
) -> Result<Place<'a>> {
    while !steps.is_empty() {
        let index = steps.strip_prefix('[').and_then(|rest| rest.split_once(']'));
        let index = index.and_then(|(index, rest)| Some((u64::from(index.trim().parse::<u32>().ok()?), rest)));
        if let (Some((index, rest)), [outer, ..]) = (index, place.array) {
            if outer.length.default_value().is_none() {
                block.grow(index + 1)?;
            }
            if index >= block.length(outer) {
                return Err(Error::Setting(format!("an array of {} has no element {index}", block.length(outer))));
            }
            (place, steps) = (place.element(index), rest);
        } else if let (Some((name, rest)), Some(members)) =
            (steps.strip_prefix('.').map(split_name), place.members(reflection))
        {
            let members: Vec<_> = members.collect();
            let found = members.iter().find(|member| member.0 == name);
            place = found.ok_or_else(|| unknown("member", name, members.iter().map(|member| member.0)))?.1;
            steps = rest;
        } else {
            return Err(Error::Setting(format!("`{steps}` names no element of an array or member of a struct")));
        }
    }
    Ok(place)
}

fn parse(scalar: Scalar, text: &str) -> Option<Value> {
    match (scalar, text) {
        (Scalar::Bool, "true" | "1") => Some(true.into()),
        (Scalar::Bool, "false" | "0") => Some(false.into()),
        (Scalar::BF16 | Scalar::E4M3 | Scalar::E5M2, _) => None,
        (Scalar::F16 | Scalar::F32 | Scalar::F64, _) => block::float(scalar, text.parse().ok()?),
        _ => {
            let number = text.strip_prefix("0x").map_or_else(|| text.parse(), |hex| i128::from_str_radix(hex, 16));
            let number = number.ok()?;
            Some(Value::from_bits(scalar, number as u64)).filter(|value| value.as_integer() == Some(number))
        }
    }
}
