//! Gives the stages one block of loose uniforms: all of theirs, in order of stage and then of declaration.

use rustc_hash::FxHashMap;
use seedance_ir::{GlobalId, LOOSE_UNIFORMS, Member, Module, Op, StructType};

use super::import::{Importer, same_type};
use super::{Finding, link_name};
use crate::codes;
use crate::describe::{stage_name, type_name};

pub(crate) fn find_loose_block(module: &Module) -> Option<GlobalId> {
    module.globals.handles().find(|&id| link_name(module, id) == LOOSE_UNIFORMS)
}

fn definition(module: &Module, block: GlobalId) -> &StructType {
    module.types.as_struct(module.globals[block].ty()).expect("a block")
}

/// One uniform: the stages that declare it, each with its position in that stage's block.
type Declarations = Vec<(usize, usize)>;

pub(super) fn share_block(modules: &mut [Module], errors: &mut Vec<Finding>) {
    let blocks: Vec<_> = modules.iter().map(find_loose_block).collect();
    if blocks.iter().flatten().count() < 2 {
        return;
    }
    let originals = modules.to_vec();
    let members_of = |stage: usize| blocks[stage].map_or(&[][..], |it| &definition(&originals[stage], it).members);
    let (mut uniforms, mut positions) = (Vec::<Declarations>::new(), FxHashMap::default());
    for (stage, module) in originals.iter().enumerate() {
        for (at, member) in members_of(stage).iter().enumerate() {
            let position = *positions.entry(&module.names[member.name]).or_insert(uniforms.len());
            uniforms.resize(uniforms.len().max(position + 1), Vec::new());
            uniforms[position].push((stage, at));
        }
    }

    for (stage, module) in modules.iter_mut().enumerate() {
        let Some(block) = blocks[stage] else { continue };
        let mut importers: Vec<_> = originals.iter().map(Importer::new).collect();
        let (mut members, mut moves) = (Vec::new(), vec![0; members_of(stage).len()]);
        for declarations in &uniforms {
            let own = declarations.iter().find(|&&(other, _)| other == stage).map(|&(_, at)| at);
            let mut member = match (own, declarations[0]) {
                (Some(at), _) => members_of(stage)[at].clone(),
                (None, (first, at)) => importers[first].member(module, &members_of(first)[at]),
            };
            for &(other, at) in declarations.iter().filter(|&&(other, _)| other != stage) {
                let theirs = &members_of(other)[at];
                let is_alike = same_type((module, member.ty), (&originals[other], theirs.ty));
                let initial = theirs.initial_value.filter(|_| is_alike);
                let initial = initial.map(|value| importers[other].constant(module, value, member.ty));
                member.initial_value = member.initial_value.or(initial);
                if own.is_some() && other < stage && !(is_alike && [None, member.initial_value].contains(&initial)) {
                    errors.push(mismatch((stage, module, &member), (other, &originals[other], theirs), is_alike));
                }
            }
            own.into_iter().for_each(|at| moves[at] = members.len() as i32);
            members.push(Member { offset: None, ..member });
        }
        let ty = module.types.add_struct(StructType { members, ..definition(module, block).clone() });
        module.globals[block].set_type(&mut module.types, ty);
        renumber(module, block, &moves);
    }
}

type Side<'a> = (usize, &'a Module, &'a Member);

fn mismatch((stage, module, ours): Side<'_>, (other, earlier, theirs): Side<'_>, is_alike: bool) -> Finding {
    let what = if is_alike { "initial value" } else { "type" };
    let message = format!("`{}` has another {what} in the {} shader", &module.names[ours.name], stage_name(earlier));
    let error = codes::MISMATCHED_RESOURCE.at(ours.span, message);
    let error = error.label(format!("a `{}` here", type_name(module, ours.ty)));
    Finding::new(stage, error).and(other, theirs.span, format!("a `{}` here", type_name(earlier, theirs.ty)))
}

/// Makes each access to a member of `block` use its new position.
fn renumber(module: &mut Module, block: GlobalId, moves: &[i32]) {
    for id in module.reachable_functions() {
        module.edit(id, |module, function| {
            for inst in function.all_insts() {
                if let (Op::Access, &[base, index, ..]) = (function[inst].op, function.args(inst))
                    && base == block.into()
                {
                    let old = module.integer_of(index).expect("a constant index into a struct");
                    function.args_mut(inst)[1] = module.constants.i32(moves[old as usize]).into();
                }
            }
        });
    }
}
