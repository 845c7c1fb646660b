//! Substitution of values.

use seedance_ir::{Constant, Function, Inst, Local, Value};
use seedance_source::SideTable;

/// What stands for some of a function's locals. Every other value stands for itself.
///
/// There are no lists of uses. A pass that walks forwards notes each replacement here and calls
/// [`apply`](Self::apply) on an instruction when it comes to it.
#[derive(Clone, Debug, Default)]
pub struct ValueMap {
    replacements: SideTable<Local, Option<Value>>,
    has_any: bool,
}

impl ValueMap {
    /// An empty map with room for the locals of `function`.
    pub fn for_function(function: &Function) -> Self {
        Self { replacements: SideTable::with_len(function.local_capacity()), has_any: false }
    }

    /// Whether nothing has ever been inserted.
    pub fn is_empty(&self) -> bool {
        !self.has_any
    }

    /// Panics unless `from` is a local.
    #[inline]
    pub fn insert(&mut self, from: Value, to: Value) {
        self.replacements[from.as_local().expect("only a local is replaced")] = Some(to);
        self.has_any = true;
    }

    pub fn insert_all(&mut self, from: &[Value], to: &[Value]) {
        from.iter().zip(to).for_each(|(&from, &to)| self.insert(from, to));
    }

    pub fn insert_folded(&mut self, from: &[Value], to: &[Constant]) {
        from.iter().zip(to).for_each(|(&from, &to)| self.insert(from, to.into()));
    }

    pub fn remove(&mut self, from: Value) {
        if let Some(local) = from.as_local() {
            self.replacements[local] = None;
        }
    }

    /// The replacement of `value`, if it has one.
    #[inline]
    pub fn lookup(&self, value: Value) -> Option<Value> {
        self.replacements[value.as_local()?]
    }

    /// What stands for `value`, in one step. This is the one to use between two functions.
    #[inline]
    pub fn get(&self, value: Value) -> Value {
        self.lookup(value).unwrap_or(value)
    }

    /// What stands for `value` within one function, where a replacement may itself have been replaced.
    #[inline]
    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(replacement) = self.lookup(value) {
            value = replacement;
        }
        value
    }

    /// Resolves the arguments of `inst`.
    #[inline]
    pub fn apply(&self, function: &mut Function, inst: Inst) {
        for arg in function.args_mut(inst) {
            *arg = self.resolve(*arg);
        }
    }

    /// Resolves the arguments of every instruction.
    pub fn apply_everywhere(&self, function: &mut Function) {
        if !self.is_empty() {
            function.all_insts().into_iter().for_each(|inst| self.apply(function, inst));
        }
    }
}
