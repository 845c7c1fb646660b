//! What a name given to `--set` stands for.

use std::collections::BTreeSet;

use seedance_ir::{Constant, ConstantKind, Global, GlobalId, Module, Op, Space, Type};
use seedance_source::{Diagnostic, Name, Span, closest};

use crate::codes;
use crate::describe::{block_of, member_name};

/// How many names an error lists.
const MAX_LISTED: usize = 12;

/// Everything in one module that has some name.
#[derive(Debug, Default)]
pub(crate) struct Targets {
    pub(crate) tag: Option<Name>,
    /// The ids of specialization constants.
    pub(crate) constant_ids: Vec<u32>,
    /// Members, each as its global and the positions that lead to it through structs. Arrays on the way take no step.
    pub(crate) members: Vec<(GlobalId, Vec<u32>)>,
    /// The type and the place of each match.
    pub(super) declarations: Vec<(Type, Span)>,
}

impl Targets {
    pub(crate) fn find(module: &Module, name: &str) -> Self {
        let (mut targets, interned) = (Self::default(), module.names.get(name));
        for (tag, ty, span) in interned.into_iter().flat_map(|_| tags(module)) {
            if Some(tag) == interned {
                targets.tag = interned;
                targets.declarations.push((ty, span));
            }
        }
        for (_, id, constant) in specialization_constants(module).filter(|&(it, ..)| Some(it) == interned) {
            targets.constant_ids.push(id);
            targets.declarations.push((module.constants.ty(constant), Span::NONE));
        }
        for (id, global) in module.globals.iter().filter(|(_, global)| has_settable_members(global)) {
            if let Some((path, declaration)) = find_member(module, global, name) {
                targets.members.push((id, path));
                targets.declarations.push(declaration);
            }
        }
        targets
    }
}

fn has_settable_members(global: &Global) -> bool {
    matches!(global.space, Space::Uniform | Space::PushConstant)
}

/// Each use of a tag, with the type and the place of what it marks.
fn tags(module: &Module) -> impl Iterator<Item = (Name, Type, Span)> {
    let globals = module.globals.values().filter_map(|it| Some((it.decorations.tag?, it.ty(), it.span)));
    let structs = module.types.compound().filter_map(|ty| module.types.as_struct(ty));
    let members = structs.flat_map(|it| &it.members).filter_map(|it| Some((it.decorations.tag?, it.ty, it.span)));
    let functions = || module.functions.values().filter(|function| function.has_body());
    let results = functions().filter_map(|it| Some((it.tag?, *it.result_types.first()?, it.span)));
    let locals = functions().flat_map(move |function| {
        function.all_insts().into_iter().filter_map(move |inst| match function[inst].op {
            Op::Tag { tag, .. } => Some((tag, module.type_of(function, function.result(inst)), function[inst].span)),
            _ => None,
        })
    });
    globals.chain(members).chain(results).chain(locals)
}

fn specialization_constants(module: &Module) -> impl Iterator<Item = (Name, u32, Constant)> {
    module.constants.handles().filter_map(|constant| match module.constants.kind(constant) {
        ConstantKind::Specializable { id, name, .. } => Some((name?, id, constant)),
        _ => None,
    })
}

fn find_member(module: &Module, global: &Global, name: &str) -> Option<(Vec<u32>, (Type, Span))> {
    let prefixes = [global.name, block_of(module, global)?.name].into_iter().flatten();
    let qualified = prefixes.filter_map(|prefix| name.strip_prefix(&module.names[prefix])?.strip_prefix('.'));
    qualified.chain(global.name.is_none().then_some(name)).find_map(|steps| {
        let (mut path, mut declaration) = (Vec::new(), (global.ty(), global.span));
        for step in steps.split('.') {
            let members = &module.types.as_struct(module.types.innermost(declaration.0))?.members;
            let position = members.iter().position(|member| &module.names[member.name] == step)?;
            path.push(position as u32);
            declaration = (members[position].ty, members[position].span);
        }
        Some((path, declaration))
    })
}

/// Whether `name` matches anything in `module`.
pub fn is_known(module: &Module, name: &str) -> bool {
    !Targets::find(module, name).declarations.is_empty()
}

/// The error for a name that matches nothing in any of `modules`.
pub fn unknown(modules: &[&Module], name: &str) -> Diagnostic {
    let known: BTreeSet<String> = modules.iter().flat_map(|module| settable_names(module)).collect();
    let last_step = |name: &str| name.rsplit('.').next().unwrap_or_default().to_owned();
    let is_near = |candidate: &&String| {
        let (ours, theirs) = (last_step(name), last_step(candidate));
        ours == theirs || closest(name, [&candidate[..]]).or(closest(&ours, [&theirs[..]])).is_some()
    };
    let message = format!("`{name}` is not a tag, a specialization constant or a member of a uniform block");
    let mut error = codes::UNKNOWN_SETTING.at(Span::NONE, message);
    let in_buffer = |module: &&Module| {
        module.globals.values().any(|it| it.space == Space::Buffer && find_member(module, it, name).is_some())
    };
    if modules.iter().any(in_buffer) {
        error = error.note("it is in a storage buffer, which can change while the shader runs; tag it to set it");
    } else if name.contains('[') {
        error = error.note("one element cannot be set; without the index, all of them are");
    }
    match (list(known.iter().filter(is_near)), list(known.iter())) {
        (Some(near), _) => error.help(format!("did you mean {near}?")),
        (None, Some(all)) => error.help(format!("it could be {all}")),
        (None, None) => error.note("there is nothing to set"),
    }
}

fn settable_names(module: &Module) -> Vec<String> {
    let plain = tags(module).map(|(tag, ..)| tag).chain(specialization_constants(module).map(|(name, ..)| name));
    let mut names: Vec<_> = plain.map(|name| module.names[name].to_owned()).collect();
    for global in module.globals.values().filter(|global| has_settable_members(global)) {
        let members = block_of(module, global).into_iter().flat_map(|block| &block.members);
        names.extend(members.map(|member| member_name(module, global, &module.names[member.name])));
    }
    names
}

/// `a`, `b` or `c`.
fn list<'a>(names: impl Iterator<Item = &'a String>) -> Option<String> {
    let mut names: Vec<_> = names.map(|name| format!("`{name}`")).collect();
    if names.len() > MAX_LISTED {
        let more = names.drain(MAX_LISTED - 1..).count();
        names.push(format!("one of {more} more"));
    }
    let last = names.pop()?;
    Some(if names.is_empty() { last } else { format!("{} or {last}", names.join(", ")) })
}
