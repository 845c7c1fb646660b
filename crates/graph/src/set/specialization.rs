//! Fixes specialization constants, and with them the constants, array types and workgroup sizes made from them.

use seedance_ir::fold::fold;
use seedance_ir::{
    ArrayLength, Constant, ConstantKind, Function, Layout, Module, Op, Packing, RawOperand, StructType, Type, TypeKind,
    Value, Values,
};
use seedance_passes::support::append;
use seedance_source::{SideTable, Span};

use super::{Outcome, Replaced, Setter, rewrite_all};
use crate::codes;
use crate::describe::type_name;

/// What takes the place of each constant and type that changes.
#[derive(Default)]
struct Substitution {
    constants: SideTable<Constant, Option<Constant>>,
    types: SideTable<Type, Option<Type>>,
    /// The types in which an array gets another length than its default.
    is_resized: SideTable<Type, bool>,
}

pub(super) fn replace(setter: &Setter<'_>, module: &mut Module) -> Outcome<()> {
    if setter.active.iter().all(|active| active.targets.constant_ids.is_empty()) {
        return Ok(());
    }
    // Numbers size arrays, and arrays are the types of the other constants.
    let (numeric, aggregate): (Vec<_>, Vec<_>) =
        module.constants.handles().partition(|&constant| module.constants.ty(constant).as_numeric().is_some());
    let mut substitution = Substitution::default();
    numeric.into_iter().try_for_each(|constant| substitution.add_constant(setter, module, constant))?;
    if setter.replaced == Replaced::Shown {
        return substitution.show(setter, module);
    }
    substitution.add_types(module)?;
    aggregate.into_iter().try_for_each(|constant| substitution.add_constant(setter, module, constant))?;
    substitution.check_nothing_is_left(module)?;
    substitution.apply(module)
}

fn bad_size(span: Span, message: String) -> Box<seedance_source::Diagnostic> {
    codes::BAD_SIZE.at(span, message).into()
}

impl Substitution {
    fn constant(&self, old: Constant) -> Constant {
        self.constants[old].unwrap_or(old)
    }

    fn value(&self, old: Value) -> Value {
        old.as_constant().map_or(old, |constant| self.constant(constant).into())
    }

    fn ty(&self, old: Type) -> Type {
        self.types[old].unwrap_or(old)
    }

    /// Its parts have been added.
    fn add_constant(&mut self, setter: &Setter<'_>, module: &mut Module, old: Constant) -> Outcome<()> {
        let ty = self.ty(module.constants.ty(old));
        let new = match module.constants.kind(old) {
            ConstantKind::Specializable { id, .. } => {
                let active = setter.active.iter().rfind(|active| active.targets.constant_ids.contains(&id));
                active.map_or(Ok(old), |active| active.constant(module, ty, Span::NONE))?
            }
            ConstantKind::Derived { op, args, .. } if args.iter().any(|&arg| self.constants[arg].is_some()) => {
                let args: Values = args.iter().map(|&arg| self.constant(arg).into()).collect();
                fold(module, op, &args, &[ty]).expect("what folded with more specialized arguments")[0]
            }
            ConstantKind::Composite(parts) => {
                let parts: Vec<_> = parts.iter().map(|&part| self.constant(part)).collect();
                module.constants.composite(ty, &parts)
            }
            ConstantKind::Zero => module.constants.zero(ty),
            _ => old,
        };
        self.constants[old] = Some(new).filter(|&new| new != old);
        Ok(())
    }

    fn add_types(&mut self, module: &mut Module) -> Outcome<()> {
        let mut packings = SideTable::<Type, Option<Packing>>::default();
        module.globals.values().for_each(|global| packings[module.types.innermost(global.ty())] = global.packing);
        for old in module.types.compound() {
            let new = match module.types.kind(old) {
                TypeKind::Array(element, length) => {
                    let new_length = self.length(module, old, length)?;
                    self.is_resized[old] =
                        self.is_resized[element] || new_length.default_count() != length.default_count();
                    module.types.array(self.ty(element), new_length)
                }
                TypeKind::Abstract(definition) => module.types.abstract_type(definition.map(|it| self.constant(it))),
                TypeKind::Pointer(space, pointee) => module.types.pointer(space, self.ty(pointee)),
                TypeKind::Struct(id) if module.types[id].members.iter().any(|it| self.types[it.ty].is_some()) => {
                    let mut definition = module.types[id].clone();
                    self.is_resized[old] = definition.members.iter().any(|member| self.is_resized[member.ty]);
                    if let Some(packing) = packings[old].filter(|_| self.is_resized[old]) {
                        self.pin_offsets(module, &mut definition, Layout::new(packing))?;
                    }
                    definition.members.iter_mut().for_each(|member| member.ty = self.ty(member.ty));
                    module.types.add_struct(definition)
                }
                _ => old,
            };
            self.types[old] = Some(new).filter(|&new| new != old);
        }
        Ok(())
    }

    fn length(&self, module: &Module, array: Type, old: ArrayLength) -> Outcome<ArrayLength> {
        let ArrayLength::Specialized { constant, .. } = old else { return Ok(old) };
        let Some(constant) = self.constants[constant] else { return Ok(old) };
        let number = module.constants.as_integer(module.constants.default_of(constant)).unwrap_or(0);
        let count = i32::try_from(number).ok().filter(|&count| count > 0).ok_or_else(|| {
            bad_size(Span::NONE, format!("`--set` would give a `{}` {number} elements", type_name(module, array)))
        })? as u32;
        Ok(match module.constants.is_specialized(constant) {
            true => ArrayLength::Specialized { constant, default: count },
            false => ArrayLength::Fixed(count),
        })
    }

    /// Keeps each member of `block`, whose types are still the old ones, where it is.
    fn pin_offsets(&self, module: &Module, block: &mut StructType, layout: Layout) -> Outcome<()> {
        let offsets: Vec<_> = module.types.place_members(&block.members, layout).map(|(offset, _)| offset).collect();
        let mut sorted = offsets.clone();
        sorted.sort_unstable();
        for (member, offset) in block.members.iter_mut().zip(offsets) {
            let next = sorted.get(sorted.partition_point(|&other| other <= offset)).map_or(1 << 32, |&next| next);
            let size = module.types.extent(self.ty(member.ty), layout.of_member(member)).size;
            let inside = module.types.as_array(member.ty).map_or(member.ty, |(element, _)| element);
            if self.is_resized[inside] || self.is_resized[member.ty] && offset.saturating_add(size) > next {
                let name = &module.names[member.name];
                return Err(bad_size(member.span, format!("`--set` would resize `{name}`, and move offsets with it")));
            }
            member.offset = u32::try_from(offset).ok();
        }
        Ok(())
    }

    /// Raw SPIR-V is never rewritten, and the length of a matrix is an array's size that only the device can work out.
    fn check_nothing_is_left(&self, module: &Module) -> Outcome<()> {
        let in_raw = module.raw.entries().flat_map(|raw| &raw.operands).any(|&operand| match operand {
            RawOperand::Constant(constant) => self.constants[constant].is_some(),
            RawOperand::Type(ty) => self.types[ty].is_some(),
            _ => false,
        });
        let in_length = module.constants.handles().any(|constant| match module.constants.kind(constant) {
            ConstantKind::Derived { op: Op::Intrinsic(_), args, .. } => self.constants[args[0]].is_some(),
            _ => false,
        });
        match [(in_raw, "an operand of a `spirv_` qualifier"), (in_length, "the `length()` of NVIDIA's matrices")] {
            [(true, what), _] | [_, (true, what)] => Err(bad_size(Span::NONE, format!("`--set` cannot change {what}"))),
            _ => Ok(()),
        }
    }

    fn apply(&self, module: &mut Module) -> Outcome<()> {
        module.functions.values_mut().filter(|it| it.has_body()).for_each(|function| self.apply_to(function));
        for global in module.globals.values_mut() {
            global.set_type(&mut module.types, self.ty(global.ty()));
            global.initializer = global.initializer.map(|initializer| self.constant(initializer));
        }
        module.kept.retain(|&kept| self.value(kept) == kept);
        module.entry.queries_micromaps = module.entry.queries_micromaps.map(|it| self.constant(it));
        for size in module.entry.workgroup_size.iter_mut().flatten() {
            *size = self.constant(*size);
            if module.constants.as_integer(*size) == Some(0) {
                return Err(bad_size(Span::NONE, "`--set` would make the workgroup empty".to_owned()));
            }
        }
        Ok(())
    }

    fn apply_to(&self, function: &mut Function) {
        function.result_types.iter_mut().for_each(|ty| *ty = self.ty(*ty));
        for index in 0..function.local_capacity() {
            let local = seedance_source::Handle::from_index(index);
            function.set_local_type(local, self.ty(function.local_type(local)));
        }
        for inst in function.all_insts() {
            function.args_mut(inst).iter_mut().for_each(|arg| *arg = self.value(*arg));
        }
    }

    fn show(&self, setter: &Setter<'_>, module: &mut Module) -> Outcome<()> {
        rewrite_all(module, |builder, inst| {
            builder.span = Span::NONE;
            for position in 0..builder.function.args(inst).len() {
                let old = builder.function.args(inst)[position];
                if self.value(old) != old {
                    builder.function.args_mut(inst)[position] = setter.instead(builder, old, self.value(old));
                }
            }
            append(builder, inst);
            Ok(None)
        })
    }
}
