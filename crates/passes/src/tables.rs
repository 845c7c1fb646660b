//! Turns a variable that is only ever given constants, one for each place, into a private global that starts with them.
//!
//! It is then no longer filled each time its block runs, and equal tables are one. A load that came before the store
//! was undefined, so it may as well see the constant. Variables must have been promoted first, where they can be.

use rustc_hash::FxHashMap;
use seedance_ir::{Constant, Function, Global, GlobalId, Module, Op, Type, Value};

use crate::support::{ValueMap, path, redirect, retain_insts};

/// The longest array whose elements are gathered from separate stores.
const LONGEST_GATHERED_TABLE: u32 = 4096;

/// What has been stored into a variable that may be a table.
enum Entries {
    Nothing,
    Whole(Constant),
    Elements(Vec<Option<Constant>>),
}

impl Entries {
    /// Adds a store of `value` at `path`. `None` if the variable, of type `ty`, is not a table after all.
    fn add(&mut self, module: &Module, ty: Type, path: &[Value], value: Constant) -> Option<()> {
        match (&mut *self, path) {
            (Self::Nothing, []) => *self = Self::Whole(value),
            (Self::Whole(earlier), []) if *earlier == value => {}
            (Self::Nothing, [_]) => {
                let count = module.types.part_count(ty).filter(|&count| count <= LONGEST_GATHERED_TABLE)?;
                *self = Self::Elements(vec![None; count as usize]);
                return self.add(module, ty, path, value);
            }
            (Self::Elements(elements), &[index]) => {
                let element = &mut elements[path::fixed_index(module, ty, index)? as usize];
                return (*element.get_or_insert(value) == value).then_some(());
            }
            _ => return None,
        }
        Some(())
    }

    fn into_constant(self, module: &mut Module, ty: Type) -> Option<Constant> {
        match self {
            Self::Nothing => None,
            Self::Whole(constant) => Some(constant),
            Self::Elements(elements) => {
                let part = |(element, at): (Option<_>, _)| {
                    element.or_else(|| Some(module.constants.zero(module.types.part(ty, at)?)))
                };
                let parts: Vec<_> = elements.into_iter().zip(0..).map(part).collect::<Option<_>>()?;
                Some(module.constants.composite(ty, &parts))
            }
        }
    }
}

/// The tables made so far, by their contents.
pub(crate) type Tables = FxHashMap<Constant, GlobalId>;

/// Returns whether it made any.
pub(crate) fn make(module: &mut Module, function: &mut Function, tables: &mut Tables) -> bool {
    let (mut candidates, insts) = (FxHashMap::default(), function.all_insts());
    for &inst in &insts {
        match (function[inst].op, function.args(inst)) {
            (Op::Variable(_), _) => drop(candidates.insert(function.result(inst), Entries::Nothing)),
            _ if candidates.is_empty() => {}
            (Op::Load | Op::Access, _) => {}
            (Op::Store, &[pointer, value]) => {
                let (root, indices) = (function.root(pointer), path::to(function, pointer));
                let ty = path::pointee(module, function, root);
                let entries = candidates.get_mut(&root).zip(value.as_constant());
                if entries.and_then(|(entries, value)| entries.add(module, ty, &indices, value)).is_none() {
                    candidates.remove(&root);
                }
            }
            (_, args) => args.iter().for_each(|&arg| drop(candidates.remove(&function.root(arg)))),
        }
    }
    let mut replacements = ValueMap::default();
    for inst in insts {
        let Op::Variable(name) = function[inst].op else { continue };
        let (variable, ty) = (function.result(inst), path::pointee(module, function, function.result(inst)));
        let Some(contents) = candidates.remove(&variable).and_then(|it| it.into_constant(module, ty)) else { continue };
        let table = tables.entry(contents).or_insert_with(|| {
            module.globals.push(Global::table(&mut module.types, name, ty, contents, function[inst].span))
        });
        replacements.insert(variable, (*table).into());
    }
    if !replacements.is_empty() {
        retain_insts(function, &mut |function, inst| {
            function[inst].op != Op::Store || replacements.lookup(function.root(function.args(inst)[0])).is_none()
        });
        redirect(module, function, |pointer| replacements.lookup(pointer));
    }
    !replacements.is_empty()
}
