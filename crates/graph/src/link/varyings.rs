//! The outputs of one stage and the inputs of the next, matched as Vulkan matches them.

use rustc_hash::FxHashMap;
use seedance_ir::{BuiltIn, Decorations, GlobalId, Module, Qualities, Space, Type};
use seedance_source::Span;

use super::import::same_type;
use super::{Finding, Link, Place, declared_globals, link_name, used_globals};
use crate::codes;
use crate::describe::{block_of, global_name, member_name, stage_name, type_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Slot {
    BuiltIn(BuiltIn),
    Location { location: u32, component: u32 },
}

/// An input or an output. A block is one for each member.
#[derive(Clone, Debug)]
struct Varying {
    place: Place,
    name: String,
    slot: Slot,
    /// For one vertex.
    ty: Type,
    is_patch: bool,
    is_per_primitive: bool,
    span: Span,
}

impl Varying {
    fn locations(&self, module: &Module) -> Option<std::ops::Range<u32>> {
        let Slot::Location { location, .. } = self.slot else { return None };
        Some(location..location.saturating_add(module.types.locations(self.ty)))
    }

    fn describe(&self, module: &Module) -> String {
        let rate = if self.is_per_primitive { "perprimitiveEXT " } else { "" };
        format!("{}{}", if self.is_patch { "patch " } else { rate }, type_name(module, self.ty))
    }
}

fn varyings_of(module: &Module, id: GlobalId) -> Vec<Varying> {
    let global = &module.globals[id];
    let members = block_of(module, global).map_or(&[][..], |block| &block.members);
    let is_patch = |decorations: &Decorations| decorations.qualities.contains(Qualities::PATCH);
    let is_patch = is_patch(&global.decorations) || members.iter().any(|member| is_patch(&member.decorations));
    let is_arrayed = module.entry.stage.is_arrayed(global.space, global.decorations.qualities) && !is_patch;
    let ty = module.types.as_array(global.ty()).filter(|_| is_arrayed).map_or(global.ty(), |(element, _)| element);
    let slot = |decorations: &Decorations, location| {
        let component = decorations.component.unwrap_or(0);
        decorations.built_in.map_or(Slot::Location { location, component }, Slot::BuiltIn)
    };

    let mut next = global.decorations.location.or_else(|| members.first()?.decorations.location).unwrap_or(0);
    let (place, name) = (Place { global: id, member: None }, global_name(module, global).to_owned());
    let is_per_primitive =
        |own: &Decorations| (own.qualities | global.decorations.qualities).contains(Qualities::PER_PRIMITIVE);
    // The next stage sees one view.
    let of_one_view = |ty, own: &Decorations| module.types.of_one_view(ty, own.qualities);
    let whole = Varying {
        place,
        name,
        slot: slot(&global.decorations, next),
        ty: of_one_view(ty, &global.decorations),
        is_patch,
        is_per_primitive: is_per_primitive(&global.decorations),
        span: global.span,
    };
    if members.is_empty() || module.types.as_array(ty).is_some() {
        return vec![whole];
    }
    let of_member = |(member, position): (&seedance_ir::Member, u32)| {
        let location = member.decorations.location.unwrap_or(next);
        let (ty, is_per_primitive) =
            (of_one_view(member.ty, &member.decorations), is_per_primitive(&member.decorations));
        next = location.saturating_add(module.types.locations(ty));
        let (place, name) =
            (Place { member: Some(position), ..place }, member_name(module, global, &module.names[member.name]));
        let span = if member.span.is_none() { global.span } else { member.span };
        Varying { place, name, slot: slot(&member.decorations, location), ty, is_patch, is_per_primitive, span }
    };
    members.iter().zip(0..).map(of_member).collect()
}

fn globals_in(module: &Module, space: Space) -> impl Iterator<Item = GlobalId> {
    declared_globals(module).into_iter().filter(move |&id| module.globals[id].space == space)
}

/// Chooses again each location that the compiler chose, so that one name has one location on both sides.
pub(super) fn assign_locations(producer: &mut Module, consumer: &mut Module) {
    let sides = [(&*producer, Space::Output), (&*consumer, Space::Input)];
    let (mut taken, mut locations, mut sizes) = (Vec::new(), FxHashMap::default(), FxHashMap::default());
    let mut open = Vec::new();
    for (side, (module, space)) in sides.into_iter().enumerate() {
        for id in globals_in(module, space) {
            let ranges: Vec<_> = varyings_of(module, id).iter().filter_map(|it| it.locations(module)).collect();
            let (Some(first), name) = (ranges.first(), link_name(module, id)) else { continue };
            if module.globals[id].auto_assigned {
                let size: &mut u32 = sizes.entry(name).or_default();
                *size = ranges.iter().fold(*size, |size, range| size.max(range.end.saturating_sub(first.start)));
                open.push((side, id, name, first.start));
            } else {
                locations.entry(name).or_insert(first.start);
                taken.extend(ranges.iter().map(|range| (range.start, range.end)));
            }
        }
    }
    taken.sort_unstable();
    let (mut next, mut taken) = (0u32, taken.into_iter().peekable());
    let mut choose = |size: u32| {
        while let Some((_, end)) = taken.next_if(|&(start, _)| start < next.saturating_add(size)) {
            next = next.max(end);
        }
        let chosen = next;
        next = next.saturating_add(size);
        chosen
    };
    let moves: Vec<_> = (open.into_iter())
        .map(|(side, id, name, old)| (side, id, old, *locations.entry(name).or_insert_with(|| choose(sizes[name]))))
        .collect();
    for (side, id, old, new) in moves {
        relocate(if side == 0 { producer } else { consumer }, id, old, new);
    }
}

fn relocate(module: &mut Module, id: GlobalId, old: u32, new: u32) {
    let shift = |decorations: &mut Decorations| {
        decorations.location = decorations.location.map(|location| location.saturating_sub(old).saturating_add(new));
    };
    shift(&mut module.globals[id].decorations);
    if let seedance_ir::TypeKind::Struct(block) = module.types.kind(module.types.innermost(module.globals[id].ty())) {
        (0..module.types[block].members.len()).for_each(|at| shift(module.types.member_decorations_mut(block, at)));
    }
}

pub(super) fn connect(
    from: usize,
    producer: &Module,
    consumer: &Module,
    links: &mut Vec<Link>,
    errors: &mut Vec<Finding>,
) {
    let all = |module, space| globals_in(module, space).flat_map(move |id| varyings_of(module, id));
    let outputs: Vec<_> = all(producer, Space::Output).collect();
    let by_slot: FxHashMap<_, _> = outputs.iter().map(|output| (output.slot, output)).collect();
    let used = used_globals(consumer);
    for input in all(consumer, Space::Input) {
        let output = by_slot.get(&input.slot).copied();
        match (output, input.slot) {
            (Some(output), Slot::Location { location, .. }) if !feeds((producer, output), (consumer, &input)) => {
                let message =
                    format!("the {} shader puts out another type at location {location}", stage_name(producer));
                let error = codes::MISMATCHED_VARYING.at(input.span, message);
                let error = error.label(format!("`{}` is read as `{}`", input.name, input.describe(consumer)));
                let written = format!("`{}` is written as `{}`", output.name, output.describe(producer));
                errors.push(Finding::new(from + 1, error).and(from, output.span, written));
            }
            (Some(output), _) => links.push(Link { from, output: output.place, input: input.place }),
            (None, Slot::Location { location, .. })
                if used.contains(input.place.global) && errors.len() < seedance_source::MAX_ERRORS =>
            {
                errors.push(missing(from, (producer, &outputs), (consumer, &input), location));
            }
            (None, _) => {}
        }
    }
}

fn feeds((producer, output): (&Module, &Varying), (consumer, input): (&Module, &Varying)) -> bool {
    let is_wider = output.ty.as_numeric().zip(input.ty.as_numeric()).is_some_and(|(written, read)| {
        written.is_vector() && !read.is_matrix() && written.scalar == read.scalar && written.rows > read.rows
    });
    (output.is_patch, output.is_per_primitive) == (input.is_patch, input.is_per_primitive)
        && (is_wider || same_type((producer, output.ty), (consumer, input.ty)))
}

fn missing(
    from: usize,
    (producer, outputs): (&Module, &[Varying]),
    (consumer, input): (&Module, &Varying),
    location: u32,
) -> Finding {
    let is_by_name = consumer.globals[input.place.global].auto_assigned;
    let wanted = match input.slot {
        _ if is_by_name => format!("named `{}`", link_name(consumer, input.place.global)),
        Slot::Location { component: component @ 1.., .. } => format!("at location {location}, component {component}"),
        _ => format!("at location {location}"),
    };
    let message = format!("the {} shader has no output {wanted}", stage_name(producer));
    let error = codes::MISSING_OUTPUT.at(input.span, message).label(format!("`{}` is read here", input.name));
    let covers = |output: &&Varying| output.locations(producer).is_some_and(|range| range.contains(&location));
    let is_near = |output: &&Varying| seedance_source::closest(&input.name, [&output.name[..]]).is_some();
    let likely = (outputs.iter().find(|output| output.name == input.name))
        .or_else(|| outputs.iter().find(covers))
        .or_else(|| outputs.iter().find(is_near));
    let (span, label) = match likely.map(|output| (output, output.slot)) {
        Some((output, Slot::Location { location, .. })) => {
            (output.span, format!("`{}`, a `{}`, is at location {location}", output.name, output.describe(producer)))
        }
        _ => (producer.functions[producer.entry.function].span, "this is the stage before".to_owned()),
    };
    Finding::new(from + 1, error).and(from, span, label)
}
