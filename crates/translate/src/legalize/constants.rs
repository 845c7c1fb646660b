//! Leaves only the constants that naga has: finite ones, and in WGSL scalars that the host may override.
//!
//! Any other is computed by instructions at the start of the function, and a specialization constant that cannot be
//! an override takes its default everywhere.

use rustc_hash::{FxHashMap, FxHashSet};
use seedance_ir::{
    ArrayLength, Builder, Constant, ConstantKind, GlobalId, ImageOperands, Module, Op, Qualities, Scalar, Type,
    TypeKind, Value, Values,
};
use seedance_passes::support::take_insts;
use seedance_source::SideTable;

use crate::Language;

/// The ids of the specialization constants that take their defaults.
pub(super) struct Fixed(FxHashSet<u32>);

impl Fixed {
    pub(super) fn of(module: &Module, language: Language) -> Self {
        let mut is_needed_early = SideTable::<Constant, bool>::default();
        needed_early(module).into_iter().for_each(|constant| is_needed_early[constant] = true);
        let mut ids = FxHashSet::default();
        for constant in module.constants.handles().rev() {
            match module.constants.kind(constant) {
                ConstantKind::Composite(parts) | ConstantKind::Derived { args: parts, .. }
                    if is_needed_early[constant] =>
                {
                    parts.iter().for_each(|&part| is_needed_early[part] = true);
                }
                ConstantKind::Specializable { id, default, .. } => {
                    let can_be_overridden = language == Language::Wgsl
                        && u16::try_from(id).is_ok()
                        && [Type::BOOL, Type::I32, Type::U32, Type::F32].contains(&module.constants.ty(constant))
                        && module.constants.as_float(default).is_none_or(f64::is_finite);
                    ids.extend((is_needed_early[constant] || !can_be_overridden).then_some(id));
                }
                _ => {}
            }
        }
        Self(ids)
    }
}

/// The constants whose values naga has to know in order to write the text.
fn needed_early(module: &Module) -> Vec<Constant> {
    let mut needed = Vec::from_iter(module.entry.workgroup_size.into_iter().flatten());
    for ty in module.types.compound() {
        if let TypeKind::Array(_, ArrayLength::Specialized { constant, .. }) = module.types.kind(ty) {
            needed.push(constant);
        }
    }
    for function in module.reachable_functions().into_iter().map(|id| &module.functions[id]) {
        function.walk(function.body(), &mut |inst| {
            if let Op::Image(op) = function[inst].op {
                let operands = [ImageOperands::OFFSET, ImageOperands::COMPONENT].into_iter();
                needed.extend(operands.filter_map(|operand| op.operand(function.args(inst), operand)?.as_constant()));
            }
        });
    }
    needed
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Fate {
    #[default]
    TakesDefault,
    Override,
    Computed,
}

fn fates(module: &Module, fixed: &Fixed) -> SideTable<Constant, Fate> {
    let mut fates = SideTable::default();
    for constant in module.constants.handles() {
        let is_open = |parts: &[Constant]| parts.iter().any(|&part| fates[part] != Fate::TakesDefault);
        fates[constant] = match module.constants.kind(constant) {
            ConstantKind::Scalar(_) if module.constants.as_float(constant).is_some_and(|it| !it.is_finite()) => {
                Fate::Computed
            }
            ConstantKind::Specializable { id, .. } if !fixed.0.contains(&id) => Fate::Override,
            ConstantKind::Composite(parts) | ConstantKind::Derived { args: parts, .. } if is_open(parts) => {
                Fate::Computed
            }
            _ => Fate::TakesDefault,
        };
    }
    fates
}

pub(super) fn expand(module: &mut Module, fixed: &Fixed) {
    let (fates, functions) = (fates(module, fixed), module.reachable_functions());
    let globals = module.used_globals(&functions);
    for id in functions {
        module.edit(id, |module, function| {
            let (body, insts) = (function.body(), function.all_insts());
            let code = take_insts(function, body);
            let builder = Builder::new(module, function, body);
            let mut prologue = Prologue { builder, fates: &fates, values: FxHashMap::default() };
            if id == prologue.builder.module.entry.function {
                globals.iter().for_each(|&global| prologue.initialize(global));
            }
            for inst in insts {
                prologue.builder.span = prologue.builder.function[inst].span;
                for position in 0..prologue.builder.function.args(inst).len() {
                    if let Some(constant) = prologue.builder.function.args(inst)[position].as_constant() {
                        prologue.builder.function.args_mut(inst)[position] = prologue.value(constant);
                    }
                }
            }
            function[body].insts.extend(code);
        });
    }
}

struct Prologue<'a> {
    builder: Builder<'a>,
    fates: &'a SideTable<Constant, Fate>,
    values: FxHashMap<Constant, Value>,
}

impl Prologue<'_> {
    fn initialize(&mut self, id: GlobalId) {
        let module = &mut *self.builder.module;
        let global = &mut module.globals[id];
        let Some(initializer) = global.initializer.take() else { return };
        let default = module.constants.default_of(initializer);
        if [initializer, default].iter().all(|&it| self.fates[it] == Fate::TakesDefault) {
            global.initializer = Some(default);
        } else {
            global.decorations.qualities -= Qualities::READ_ONLY;
            self.builder.span = global.span;
            let value = self.value(initializer);
            self.builder.store(id.into(), value);
        }
    }

    fn value(&mut self, constant: Constant) -> Value {
        let default = self.builder.module.constants.default_of(constant);
        match self.fates[constant] {
            Fate::TakesDefault if default != constant => self.value(default),
            Fate::TakesDefault | Fate::Override => constant.into(),
            Fate::Computed => self.values.get(&constant).copied().unwrap_or_else(|| {
                let value = self.compute(constant);
                self.values.insert(constant, value);
                value
            }),
        }
    }

    fn compute(&mut self, constant: Constant) -> Value {
        let constants = &self.builder.module.constants;
        let ty = constants.ty(constant);
        let (op, parts) = match constants.kind(constant) {
            ConstantKind::Composite(parts) => (Op::Construct, parts.to_vec()),
            ConstantKind::Derived { op, args, .. } => (op, args.to_vec()),
            _ => return self.non_finite(constants.as_float(constant).expect("a float"), ty),
        };
        let args: Values = parts.into_iter().map(|part| self.value(part)).collect();
        let inst = self.builder.push(op, &args, &[ty]);
        self.builder.function.result(inst)
    }

    /// The bits go through a variable, since in WGSL a constant expression that is not finite is an error.
    fn non_finite(&mut self, number: f64, ty: Type) -> Value {
        let number = if number.is_nan() { f32::NAN } else { number as f32 };
        let bits = self.builder.module.constants.u32(number.to_bits());
        let variable = self.builder.variable(None, Type::U32);
        self.builder.store(variable, bits.into());
        let bits = self.builder.load(variable);
        let single = self.builder.value(Op::Bitcast, &[bits], Type::F32);
        self.builder.convert(single, ty.component().unwrap_or(Scalar::F32))
    }
}
