//! What the reachable code does with globals.

use rustc_hash::FxHashSet;
use seedance_ir::{AtomicOp, Function, GlobalId, Inst, Module, Op, Scalar, Space, Type};
use seedance_source::SideTable;

use super::requirements::operations;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Presence {
    #[default]
    Dropped,
    Kept,
    Used,
}

#[derive(Default)]
pub(super) struct Usage {
    globals: SideTable<GlobalId, Presence>,
    /// The arrays of descriptors that are indexed by something other than a constant, with their spaces.
    pub(super) dynamically_indexed: FxHashSet<(Space, Type)>,
    pub(super) atomics: FxHashSet<(Space, Scalar, AtomicOp)>,
    /// The device features that operations of extensions need, beyond what their capabilities say.
    pub(super) features: FxHashSet<&'static str>,
}

impl Usage {
    pub(super) fn of(module: &Module) -> Self {
        let mut usage = Self::default();
        for global in module.kept.iter().filter_map(|value| value.as_global()) {
            usage.globals[global] = Presence::Kept;
        }
        for function in module.reachable_functions().into_iter().map(|id| &module.functions[id]) {
            function.walk(function.body(), &mut |inst| usage.note(module, function, inst));
        }
        usage
    }

    pub(super) fn is_emitted(&self, global: GlobalId) -> bool {
        self.globals[global] != Presence::Dropped
    }

    pub(super) fn is_used(&self, global: GlobalId) -> bool {
        self.globals[global] == Presence::Used
    }

    fn note(&mut self, module: &Module, function: &Function, inst: Inst) {
        let args = function.args(inst);
        for global in args.iter().filter_map(|arg| arg.as_global()) {
            self.globals[global] = Presence::Used;
        }
        let pointee = |pointer| module.types.as_pointer(module.type_of(function, pointer));
        match (function[inst].op, args) {
            (Op::Access, &[base, ..]) if base.as_global().is_some_and(|id| module.globals[id].is_in_heap()) => {}
            (Op::Access, &[base, index, ..]) if index.as_constant().is_none() => {
                let is_descriptor = |&(space, _): &(Space, Type)| match space {
                    Space::Uniform | Space::Buffer => base.as_global().is_some(),
                    _ => space == Space::Handle,
                };
                self.dynamically_indexed.extend(pointee(base).filter(is_descriptor));
            }
            (Op::Intrinsic(intrinsic), _) => {
                let scalar = args.first().and_then(|&arg| module.type_of(function, arg).component());
                self.features.extend(operations::features(intrinsic, args.len(), scalar));
            }
            (Op::Atomic(op), &[pointer, ..]) => {
                self.atomics
                    .extend(pointee(pointer).and_then(|(space, ty)| {
                        Some((space, ty.as_numeric().filter(|ty| ty.is_scalar())?.scalar, op))
                    }));
            }
            _ => {}
        }
    }
}
