//! Taking apart and building matrices, arrays and structs, and the pointers into them.

use seedance_ir::{Op, Type, Value, Values};

use super::Simplifier;
use crate::support::path;

/// How many inserts are searched for a part.
const LONGEST_CHAIN: usize = 128;
/// The most parts of a composite that is constructed in place of a chain of inserts.
const MOST_CONSTRUCTED_PARTS: u32 = 16;

impl Simplifier<'_> {
    pub(super) fn composite(&mut self, op: Op, args: &[Value], ty: Type) -> Option<Value> {
        match (op, args) {
            (Op::Extract(index), &[whole]) => self.extract_part(whole, index, ty),
            (Op::Insert(index), &[whole, part]) => self.insert_part(whole, index, part, ty),
            (Op::Construct, _) => self.reassembled(args, ty),
            (Op::ExtractDynamic, &[vector, index]) => {
                let lane = path::fixed_index(self.builder.module, self.type_of(vector), index)?;
                Some(self.emit(Op::Extract(lane), &[vector], ty))
            }
            (Op::InsertDynamic, &[vector, component, index]) => {
                let lane = path::fixed_index(self.builder.module, ty, index)?;
                Some(self.emit(Op::Insert(lane), &[vector, component], ty))
            }
            (Op::Access, [pointer, indices @ ..]) => {
                let (_, inner) = self.origin(*pointer).filter(|&(op, _)| op == Op::Access)?;
                let joined: Values = inner.iter().chain(indices).copied().collect();
                Some(self.emit(op, &joined, ty))
            }
            (Op::Load, &[pointer]) => self.table_entry(pointer),
            _ => None,
        }
    }

    /// Part `index` of `whole` if an instruction gave it, or else the earliest composite that has the same there.
    fn find_part(&self, mut whole: Value, index: u32) -> Result<Value, Value> {
        for _ in 0..LONGEST_CHAIN {
            match self.origin(whole) {
                Some((Op::Construct, parts)) => return Ok(parts[index as usize]),
                Some((Op::Insert(at), &[_, part])) if at == index => return Ok(part),
                Some((Op::Insert(_), &[earlier, _])) => whole = earlier,
                _ => break,
            }
        }
        Err(whole)
    }

    fn extract_part(&mut self, whole: Value, index: u32, ty: Type) -> Option<Value> {
        match self.find_part(whole, index) {
            Ok(part) => Some(part),
            Err(earliest) if earliest != whole => Some(self.emit(Op::Extract(index), &[earliest], ty)),
            Err(_) => self.load_part(whole, index, ty),
        }
    }

    /// Loads only the wanted part of an array or struct that cannot change.
    fn load_part(&mut self, whole: Value, index: u32, ty: Type) -> Option<Value> {
        let (Op::Load, &[pointer]) = self.origin(whole)? else { return None };
        let (space, pointee) = self.builder.pointee(pointer);
        if !space.is_read_only() || pointee.as_numeric().is_some() {
            return None;
        }
        let (index, pointer_type) = (self.builder.index(index), self.builder.module.types.pointer(space, ty));
        let part = self.emit(Op::Access, &[pointer, index], pointer_type);
        Some(self.emit(Op::Load, &[part], ty))
    }

    fn insert_part(&mut self, whole: Value, index: u32, part: Value, ty: Type) -> Option<Value> {
        if self.origin(part) == Some((Op::Extract(index), &[whole])) {
            return Some(whole);
        }
        if let Some((Op::Insert(at), &[earlier, _])) = self.origin(whole)
            && at == index
        {
            return Some(self.emit(Op::Insert(index), &[earlier, part], ty));
        }
        let count = self.builder.module.types.part_count(ty).filter(|&count| count <= MOST_CONSTRUCTED_PARTS)?;
        let parts = (0..count).map(|at| match self.find_part(whole, at) {
            _ if at == index => Some(part),
            Ok(part) => Some(part),
            Err(earliest) => {
                let module = &mut *self.builder.module;
                module.constants.part(&module.types, earliest.as_constant()?, at).map(Value::from)
            }
        });
        let parts: Values = parts.collect::<Option<_>>()?;
        Some(self.emit(Op::Construct, &parts, ty))
    }

    /// The composite that `parts` were all extracted from, in order.
    fn reassembled(&self, parts: &[Value], ty: Type) -> Option<Value> {
        let (_, &[whole]) = self.origin(*parts.first()?)? else { return None };
        let is_own_part = |(&part, index)| self.origin(part) == Some((Op::Extract(index), &[whole]));
        (self.type_of(whole) == ty && parts.iter().zip(0..).all(is_own_part)).then_some(whole)
    }

    /// What a global that is never stored into holds at a constant place.
    fn table_entry(&mut self, pointer: Value) -> Option<Value> {
        let (module, function) = (&*self.builder.module, &*self.builder.function);
        let table = function.root(pointer).as_global().filter(|&global| self.context.is_table(module, global))?;
        let (indices, table) = (path::to(function, pointer), &module.globals[table]);
        let Some(initializer) = table.initializer else {
            return Some(self.builder.zero(path::pointee(module, function, pointer)));
        };
        let is_constant = indices.iter().all(|&index| module.integer_of(index).is_some());
        (is_constant && path::suits_values(module, table.ty(), &indices))
            .then(|| path::read(&mut self.builder, initializer.into(), &indices))
    }
}
