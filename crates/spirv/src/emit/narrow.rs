//! Lets a module that only stores 8- or 16-bit numbers do without the capabilities for computing with them.
//!
//! Without those, SPIR-V can load and store such a number and change its width, and no more: it cannot be a constant,
//! a phi or a component. So everything else is done on the 32-bit number with the same value.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use seedance_ir::{
    Block, Builder, Constant, ConstantKind, Contents, Function, Inst, Module, Numeric, Op, Space, Type, Value, Values,
};

/// The module to write, and the narrow numbers that it only stores.
pub(super) fn legalize(module: &Module) -> (Cow<'_, Module>, Contents) {
    let stored_only = stored_only(module);
    let mut module = Cow::Borrowed(module);
    if !stored_only.is_empty() {
        for id in module.reachable_functions() {
            module.to_mut().edit(id, |module, function| {
                let body = function.body();
                let builder = Builder::new(module, function, body);
                Widener { builder, stored_only, unwidened: FxHashMap::default() }.block(body);
            });
        }
    }
    (module, stored_only)
}

fn stored_only(module: &Module) -> Contents {
    let narrow = |ty| module.types.contents(ty) & Contents::NARROW;
    if module.globals.values().all(|global| narrow(global.ty()).is_empty()) {
        return Contents::empty();
    }
    let functions = module.reachable_functions();
    let referents = module.globals.values().filter(|global| global.space == Space::Device);
    let (mut stored, mut computed) =
        (referents.map(|global| narrow(global.ty())).collect::<Contents>(), Contents::empty());
    for global in module.used_globals(&functions).into_iter().map(|id| &module.globals[id]) {
        stored |= narrow(global.ty());
        computed |= match global.space {
            Space::Input | Space::Output => narrow(global.ty()) & Contents::INT8,
            Space::Uniform | Space::Buffer | Space::Device | Space::PushConstant => Contents::empty(),
            _ => narrow(global.ty()),
        };
    }
    for constant in module.constants.handles().filter(|&constant| module.constants.is_specialized(constant)) {
        let parts = match module.constants.kind(constant) {
            ConstantKind::Derived { op: Op::Convert, args, .. } => args,
            ConstantKind::Derived { args: parts, .. } | ConstantKind::Composite(parts) => {
                computed |= narrow(module.constants.ty(constant));
                parts
            }
            _ => &[constant],
        };
        computed |= parts.iter().map(|&part| narrow(module.constants.ty(part))).collect();
    }
    for function in functions.into_iter().map(|id| &module.functions[id]) {
        function.walk(function.body(), &mut |inst| computed |= computed_by(module, function, inst));
    }
    stored - computed
}

/// The narrow numbers that `inst` does more to than move and convert as scalars and vectors.
fn computed_by(module: &Module, function: &Function, inst: Inst) -> Contents {
    use Op::*;
    let op = function[inst].op;
    let only_moves = op.is_region()
        || matches!(op, Load | Store | Convert | Select | Construct | Extract(_) | Insert(_) | Shuffle(_))
        || matches!(op, ExtractDynamic | InsertDynamic | Exit(_));
    let of_value = |&value: &Value| {
        let ty = module.type_of(function, value);
        match module.types.as_pointer(ty) {
            Some((Space::Function, pointee)) => module.types.contents(pointee),
            _ if only_moves && ty.as_numeric().is_some_and(|numeric| !numeric.is_matrix()) => Contents::empty(),
            _ => module.types.contents(ty),
        }
    };
    function.args(inst).iter().chain(function.results(inst)).map(of_value).collect::<Contents>() & Contents::NARROW
}

struct Widener<'a> {
    builder: Builder<'a>,
    stored_only: Contents,
    /// The narrow type of each value that has been given a wide one.
    unwidened: FxHashMap<Value, Numeric>,
}

impl Widener<'_> {
    /// The type of `value`, if it is one to get rid of. Loads and conversions still give those.
    fn narrow_type(&self, value: Value) -> Option<Numeric> {
        let numeric = self.builder.type_of(value).as_numeric()?;
        self.stored_only.intersects(Contents::narrow(numeric.scalar)).then_some(numeric)
    }

    fn retype(&mut self, values: Values) {
        for value in values {
            if let Some((local, narrow)) = value.as_local().zip(self.narrow_type(value)) {
                self.builder.function.set_local_type(local, widened(narrow));
                self.unwidened.insert(value, narrow);
            }
        }
    }

    fn block(&mut self, block: Block) {
        self.retype(self.builder.function.params(block).into());
        for inst in std::mem::take(&mut self.builder.function[block].insts) {
            self.builder.function.blocks_of(inst).into_iter().for_each(|nested| self.block(nested));
            (self.builder.block, self.builder.span) = (block, self.builder.function[inst].span);
            self.instruction(inst);
            self.builder.function[block].insts.push(inst);
        }
    }

    fn instruction(&mut self, inst: Inst) {
        let mut args = Values::from_slice(self.builder.function.args(inst));
        match self.builder.function[inst].op {
            Op::Load => {}
            Op::Store => args[1] = self.narrow(args[1]),
            Op::Convert => {
                args[0] = self.wide(args[0]);
                if let Some(narrow) = self.narrow_type(self.builder.function.result(inst)) {
                    args[0] = self.convert(args[0], widened(narrow));
                }
            }
            _ => {
                args.iter_mut().for_each(|arg| *arg = self.wide(*arg));
                self.retype(self.builder.function.results(inst).into());
            }
        }
        self.builder.function.args_mut(inst).copy_from_slice(&args);
    }

    fn wide(&mut self, value: Value) -> Value {
        let Some(narrow) = self.narrow_type(value) else { return value };
        let source = match value.as_constant().map(|constant| self.converted_from(constant)) {
            Some(None) => return self.builder.convert(value, narrow.scalar.widened()),
            Some(Some(source)) => {
                let source = self.convert(source, widened(narrow));
                self.convert(source, narrow.into())
            }
            None => value,
        };
        self.convert(source, widened(narrow))
    }

    fn narrow(&mut self, value: Value) -> Value {
        let of_constant = || self.narrow_type(value).filter(|_| value.as_constant().is_some());
        let Some(narrow) = self.unwidened.get(&value).copied().or_else(of_constant) else { return value };
        let wide = self.wide(value);
        self.convert(wide, narrow.into())
    }

    /// What a narrow constant that the host can change is the conversion of.
    fn converted_from(&self, constant: Constant) -> Option<Value> {
        match self.builder.module.constants.kind(constant) {
            ConstantKind::Derived { args, .. } => Some(args[0].into()),
            _ => None,
        }
    }

    /// A conversion that is not folded.
    fn convert(&mut self, value: Value, ty: Type) -> Value {
        let inst = self.builder.push(Op::Convert, &[value], &[ty]);
        self.builder.function.result(inst)
    }
}

fn widened(narrow: Numeric) -> Type {
    narrow.with_scalar(narrow.scalar.widened()).into()
}
