//! Replaces what is read from a uniform, a member or an input, and what is stored into an output.

use seedance_ir::{Builder, Contents, GlobalId, Inst, Math, Module, Op, Space, Type, TypeKind, Value};
use seedance_passes::support::{append, path};
use seedance_source::SideTable;
use smallvec::SmallVec;

use super::{MAX_STEPS, Outcome, Setter, rewrite_all, too_large};

/// A part of a global, and what is set in it. Settings are given by their positions.
#[derive(Clone)]
struct Part<'a> {
    ty: Type,
    /// The setting for all of it.
    whole: Option<usize>,
    /// The settings that name something inside it, with the rest of the way there.
    inner: SmallVec<[(usize, &'a [u32]); 2]>,
}

struct Replacer<'a> {
    setter: &'a Setter<'a>,
    /// The types that have, at any depth, a member whose tag is set.
    holds_tag: SideTable<Type, bool>,
    steps: usize,
}

pub(super) fn replace(setter: &Setter<'_>, module: &mut Module) -> Outcome<()> {
    let holds_tag = crate::describe::types_holding(module, |member| setter.for_tag(member.decorations.tag).is_some());
    let mut replacer = Replacer { setter, holds_tag, steps: 0 };
    rewrite_all(module, |builder, inst| match builder.function[inst].op {
        Op::Load | Op::Interpolate(_) | Op::WatchMemory(_) => {
            append(builder, inst);
            replacer.new_value(builder, builder.function.args(inst)[0], builder.function.result(inst))
        }
        Op::Store => replacer.store(builder, inst, 0),
        Op::MaskStore => replacer.store(builder, inst, 2),
        _ => {
            append(builder, inst);
            Ok(None)
        }
    })
}

impl<'a> Replacer<'a> {
    fn store(&mut self, builder: &mut Builder<'_>, inst: Inst, position: usize) -> Outcome<Option<Value>> {
        let (pointer, value) = (builder.function.args(inst)[position], builder.function.args(inst)[1]);
        if builder.pointee(pointer).0 == Space::Output
            && let Some(new) = self.new_value(builder, pointer, value)?
        {
            builder.function.args_mut(inst)[1] = new;
        }
        append(builder, inst);
        Ok(None)
    }

    /// What is at `pointer` in place of `old`, if any of it is set.
    fn new_value(&mut self, builder: &mut Builder<'_>, pointer: Value, old: Value) -> Outcome<Option<Value>> {
        let Some(global) = builder.function.root(pointer).as_global() else { return Ok(None) };
        let mut part = self.whole_of(builder.module, global);
        if !self.is_touched(&part) || builder.module.types.contents(part.ty).contains(Contents::OPAQUE) {
            return Ok(None);
        }
        let indices = path::to(builder.function, pointer);
        let mut rest = &indices[..];
        while let ([index, more @ ..], None) = (rest, part.ty.as_numeric()) {
            let position = builder.module.integer_of(*index).unwrap_or(0) as u32;
            (part, rest) = (self.descend(builder.module, &part, position), more);
        }
        if !self.is_touched(&part) {
            return Ok(None);
        }
        let patched = self.patch(builder, &part, old)?;
        let new = rest.iter().fold(patched, |composite, &index| element(builder, composite, index));
        Ok(Some(self.setter.instead(builder, old, new)))
    }

    fn whole_of(&self, module: &Module, global: GlobalId) -> Part<'a> {
        let named = self.setter.active.iter().enumerate().flat_map(|(at, active)| {
            active.targets.members.iter().filter(|(it, _)| *it == global).map(move |(_, path)| (at, &path[..]))
        });
        let declared = &module.globals[global];
        Part { ty: declared.ty(), whole: self.setter.for_tag(declared.decorations.tag), inner: named.collect() }
    }

    fn is_touched(&self, part: &Part<'_>) -> bool {
        part.whole.is_some() || !part.inner.is_empty() || self.holds_tag[part.ty]
    }

    fn descend(&self, module: &Module, part: &Part<'a>, position: u32) -> Part<'a> {
        let ty = module.types.part(part.ty, position).expect("an index into an aggregate");
        let TypeKind::Struct(id) = module.types.kind(part.ty) else { return Part { ty, ..part.clone() } };
        let onward = part.inner.iter().filter_map(|&(at, path)| Some((at, path.strip_prefix(&[position])?)));
        let named = onward.clone().filter(|(_, path)| path.is_empty()).map(|(at, _)| at).max();
        let tagged = self.setter.for_tag(module.types[id].members[position as usize].decorations.tag);
        Part { ty, whole: named.max(tagged).or(part.whole), inner: onward.filter(|(_, it)| !it.is_empty()).collect() }
    }

    /// `old` with what is set in it replaced. If all of `part` is set, `old` is not looked at.
    fn patch(&mut self, builder: &mut Builder<'_>, part: &Part<'a>, old: Value) -> Outcome<Value> {
        if let Some(at) = part.whole.filter(|_| part.inner.is_empty() && !self.holds_tag[part.ty]) {
            return Ok(self.setter.active[at].constant(builder.module, part.ty, builder.span)?.into());
        }
        let count = builder.module.types.part_count(part.ty).ok_or_else(|| too_large(builder.span))?;
        let mut new = old;
        for position in 0..count {
            let inner = self.descend(builder.module, part, position);
            if self.is_touched(&inner) {
                self.steps += 1;
                if self.steps > MAX_STEPS {
                    return Err(too_large(builder.span));
                }
                let before = builder.extract(old, position);
                let after = self.patch(builder, &inner, before)?;
                new = builder.insert(new, position, after);
            }
        }
        Ok(new)
    }
}

/// A component of a vector or a column of a matrix.
fn element(builder: &mut Builder<'_>, composite: Value, index: Value) -> Value {
    let numeric = builder.numeric_of(composite);
    if !numeric.is_matrix() || path::fixed_index(builder.module, numeric.into(), index).is_some() {
        return path::read(builder, composite, &[index]);
    }
    let first = builder.extract(composite, 0);
    (1..numeric.columns).fold(first, |chosen, column| {
        let number = builder.filled(builder.type_of(index), column.into());
        let (is_this, this) = (builder.math(Math::Eq, &[index, number]), builder.extract(composite, column.into()));
        builder.select(is_this, this, chosen)
    })
}
