//! Bindings across the stages.

use rustc_hash::{FxHashMap, FxHashSet};
use seedance_ir::{Global, GlobalId, ImageUse, Module, Space, TypeKind};

use super::import::same_type;
use super::loose::find_loose_block;
use super::{Finding, declared_globals, link_name, used_globals};
use crate::codes;
use crate::describe::{global_name, stage_name, type_name};

/// A stage's position, and a global of it.
type Resource = (usize, GlobalId);

fn slot_of(global: &Global) -> Option<(u32, u32)> {
    Some((global.decorations.set.unwrap_or(0), global.decorations.binding?))
}

/// Chooses again each binding that the compiler chose, so that one name has one binding and no two share one.
pub(super) fn assign_bindings(modules: &mut [Module], errors: &mut Vec<Finding>) {
    let global = |(stage, id): Resource| &modules[stage].globals[id];
    if !modules.iter().flat_map(|module| module.globals.values()).any(|it| it.auto_assigned && slot_of(it).is_some()) {
        return;
    }
    let mut resources: Vec<Resource> = (0..modules.len())
        .flat_map(|stage| declared_globals(&modules[stage]).into_iter().map(move |id| (stage, id)))
        .filter(|&resource| slot_of(global(resource)).is_some())
        .collect();
    let loose: Vec<_> = modules.iter().map(find_loose_block).collect();
    resources.sort_by_key(|&(stage, id)| (global((stage, id)).auto_assigned, loose[stage] != Some(id)));

    let (mut taken, mut next_free) = (FxHashSet::default(), FxHashMap::<u32, u32>::default());
    let (mut by_name, mut chosen) = (FxHashMap::default(), Vec::new());
    for resource @ (stage, id) in resources {
        let (declared, name) = (global(resource), link_name(&modules[stage], id));
        let (set, mut binding) = slot_of(declared).expect("a binding");
        let namesake = by_name.get(&(name, declared.space)).filter(|&&((other, _), _)| other != stage);
        match namesake {
            _ if !declared.auto_assigned => {}
            Some(&(first, slot)) => {
                if loose[stage] != Some(id)
                    && !same_type((&modules[stage], declared.ty()), (&modules[first.0], global(first).ty()))
                {
                    let message = format!("`{name}` has another type in the {} shader", stage_name(&modules[first.0]));
                    errors.push(mismatch(modules, [resource, first], message, |module, it| type_name(module, it.ty())));
                }
                chosen.push((resource, slot));
                continue;
            }
            None => {
                let next = next_free.entry(set).or_default();
                binding = (*next..).find(|&binding| !taken.contains(&(set, binding))).expect("a free binding");
                *next = binding + 1;
                chosen.push((resource, (set, binding)));
            }
        }
        taken.insert((set, binding));
        by_name.entry((name, declared.space)).or_insert((resource, (set, binding)));
    }
    for ((stage, id), (set, binding)) in chosen {
        let decorations = &mut modules[stage].globals[id].decorations;
        (decorations.set, decorations.binding) = (Some(set), Some(binding));
    }
}

/// Finds the bindings that two stages use as different kinds of resource.
pub(super) fn check_bindings(modules: &[Module], errors: &mut Vec<Finding>) {
    let mut first_users = FxHashMap::<_, Resource>::default();
    for (stage, module) in modules.iter().enumerate() {
        for id in used_globals(module).iter() {
            let Some(slot @ (set, binding)) = slot_of(&module.globals[id]) else { continue };
            let first @ (other, theirs) = *first_users.entry(slot).or_insert((stage, id));
            let kinds = [kind(module, &module.globals[id]), kind(&modules[other], &modules[other].globals[theirs])];
            if other != stage && kinds[0] != kinds[1] {
                let message = format!(
                    "set {set}, binding {binding} is a {} here but a {} in the {} shader",
                    kinds[0],
                    kinds[1],
                    stage_name(&modules[other])
                );
                errors.push(mismatch(modules, [(stage, id), first], message, |module, it| {
                    global_name(module, it).into()
                }));
            }
        }
    }
}

/// A stage may reach either half of a combined image sampler alone, so all three are one kind.
fn kind(module: &Module, global: &Global) -> &'static str {
    match (global.space, module.types.kind(module.types.innermost(global.ty()))) {
        (Space::Uniform, _) => "uniform buffer",
        (Space::Buffer, _) => "storage buffer",
        (Space::Device, _) => "buffer reference",
        (_, TypeKind::Image(image)) if image.usage != ImageUse::Sampled => "storage image or attachment",
        _ => "texture or sampler",
    }
}

fn mismatch(
    modules: &[Module],
    sides: [Resource; 2],
    message: String,
    describe: impl Fn(&Module, &Global) -> String,
) -> Finding {
    let [(ours, here), (theirs, there)] = sides.map(|(stage, id)| {
        let global = &modules[stage].globals[id];
        (global.span, format!("`{}` here", describe(&modules[stage], global)))
    });
    Finding::new(sides[0].0, codes::MISMATCHED_RESOURCE.at(ours, message).label(here)).and(sides[1].0, theirs, there)
}
