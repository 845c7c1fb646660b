//! A stage's inputs or outputs as naga has them: a scalar or a vector for each location and each built-in.

use std::collections::BTreeMap;

use naga::{Binding, Interpolation, Sampling};
use seedance_ir::{BuiltIn, Decorations, GlobalId, Numeric, Qualities, Scalar, Space, Stage, Type};
use seedance_source::Span;

use super::Lowering;
use crate::Language;
use crate::refusal::{Outcome, Refusal, refuse};

/// No API has nearly as many, and each is written out.
const MOST_LOCATIONS: u32 = 1024;

/// An argument of the entry point, or a member of its result.
pub(super) struct Port {
    pub(super) name: String,
    pub(super) ty: Type,
    pub(super) binding: Binding,
    pub(super) span: Span,
    /// Several, if they are components of one location.
    pub(super) leaves: Vec<Leaf>,
}

/// A part of one of our globals.
#[derive(Clone)]
pub(super) struct Leaf {
    pub(super) global: GlobalId,
    pub(super) path: Vec<u32>,
    pub(super) ty: Type,
    pub(super) component: u8,
}

struct Collector<'a> {
    shared: &'a Lowering<'a>,
    space: Space,
    located: BTreeMap<(u32, u32), Port>,
    built_in: Vec<Port>,
    next_location: u32,
}

/// All that have a location are there, so that the stages match, and the built-ins that the code uses.
pub(super) fn ports(shared: &Lowering<'_>, space: Space) -> Outcome<Vec<Port>> {
    let module = shared.module;
    let mut collector = Collector { shared, space, located: BTreeMap::new(), built_in: Vec::new(), next_location: 0 };
    for id in module.used_globals(&module.reachable_functions()) {
        let global = &module.globals[id];
        if global.space == space {
            let whole = Leaf { global: id, path: Vec::new(), ty: global.ty(), component: 0 };
            let name = global.name.map_or("", |name| &module.names[name]);
            collector.visit(whole, name, global.decorations).map_err(|refusal| refusal.or_at(global.span))?;
        }
    }
    let Collector { mut located, built_in, .. } = collector;
    if located.keys().any(|&(_, index)| index != 0) {
        for (&(_, index), port) in &mut located {
            if let Binding::Location { blend_src, .. } = &mut port.binding {
                *blend_src = Some(index);
            }
        }
    }
    Ok(located.into_values().chain(built_in).collect())
}

impl Collector<'_> {
    fn visit(&mut self, leaf: Leaf, name: &str, decorations: Decorations) -> Outcome<()> {
        let module = self.shared.module;
        if let Some(built_in) = decorations.built_in {
            return self.add_built_in(leaf, name, built_in, decorations.qualities);
        }
        if decorations.xfb_offset.is_some() {
            return refuse("transform feedback");
        }
        self.next_location = decorations.location.unwrap_or(self.next_location);
        let inherited = Decorations { location: None, ..decorations };
        let part = |index, ty| Leaf { path: [&leaf.path[..], &[index]].concat(), ty, ..leaf };
        if let Some(definition) = module.types.as_struct(leaf.ty) {
            return definition.members.iter().zip(0..).try_for_each(|(member, index)| {
                let qualities = member.decorations.qualities | decorations.qualities;
                let own = Decorations { qualities, ..member.decorations };
                self.visit(part(index, member.ty), &module.names[member.name], own)
            });
        }
        let (element, count) = match (leaf.ty.as_numeric(), module.types.as_array(leaf.ty)) {
            (Some(matrix), _) if matrix.is_matrix() => (matrix.column().into(), matrix.columns.into()),
            (Some(numeric), _) => return self.add_located(leaf, name, numeric, decorations),
            (_, Some((element, length))) => (element, length.default_count().unwrap_or(0)),
            (None, None) => return refuse("a buffer reference"),
        };
        (0..count).try_for_each(|index| self.visit(part(index, element), name, inherited))
    }

    fn add_located(&mut self, leaf: Leaf, name: &str, numeric: Numeric, decorations: Decorations) -> Outcome<()> {
        let location = self.next_location;
        if location >= MOST_LOCATIONS {
            return refuse(format!("location {location}"));
        } else if numeric.scalar.bytes() == 8 {
            return refuse("a 64-bit input or output");
        }
        self.next_location += 1;
        let (binding, span) =
            (self.location(location, numeric, decorations)?, self.shared.module.globals[leaf.global].span);
        let port = Port { name: name.into(), ty: leaf.ty, binding, span, leaves: Vec::new() };
        let port = self.located.entry((location, decorations.index.unwrap_or(0))).or_insert(port);
        let component = decorations.component.unwrap_or(0) as u8;
        let lanes = port.ty.as_numeric().map_or(1, |so_far| so_far.rows).max(component + numeric.rows);
        port.ty = Type::vector(numeric.scalar, lanes);
        port.leaves.push(Leaf { component, ..leaf });
        Ok(())
    }

    fn location(&self, location: u32, numeric: Numeric, decorations: Decorations) -> Outcome<Binding> {
        let has = |qualities| decorations.qualities.intersects(qualities);
        if has(Qualities::PER_VERTEX | Qualities::EXPLICIT_INTERPOLATION | Qualities::PER_PRIMITIVE) {
            return refuse("an input for each vertex or primitive");
        }
        let sampling = match (has(Qualities::SAMPLE), has(Qualities::CENTROID)) {
            (true, _) => Some(Sampling::Sample),
            (false, is_centroid) => is_centroid.then_some(Sampling::Centroid),
        };
        let (interpolation, sampling) = match (self.shared.module.entry.stage, self.space) {
            (Stage::Vertex, Space::Input) | (Stage::Fragment, Space::Output) => (None, None),
            _ if has(Qualities::FLAT) || !numeric.scalar.is_float() => (Some(Interpolation::Flat), None),
            _ if has(Qualities::NO_PERSPECTIVE) => (Some(Interpolation::Linear), sampling),
            _ => (Some(Interpolation::Perspective), sampling),
        };
        Ok(Binding::Location { location, interpolation, sampling, blend_src: None, per_primitive: false })
    }

    fn add_built_in(&mut self, mut leaf: Leaf, name: &str, built_in: BuiltIn, qualities: Qualities) -> Outcome<()> {
        let (survey, language) = (self.shared.survey, self.shared.language);
        let usage = &survey.globals[leaf.global];
        let Some(span) = leaf.path.first().map_or(usage.first, |&member| usage.first_of_member(member)) else {
            return Ok(());
        };
        let refusal = |span| Refusal::new(format!("`{name}`")).or_at(span);
        if built_in == BuiltIn::PointSize && language != Language::Msl {
            let help = "points are one pixel wide there; draw quads instead";
            return survey.first_point_size.map_or(Ok(()), |span| Err(refusal(span).help(help)));
        }
        let binding = counterpart(built_in, qualities, self.space, language).ok_or_else(|| refusal(span))?;
        if built_in == BuiltIn::SampleMask {
            (leaf.path, leaf.ty) = ([&leaf.path[..], &[0]].concat(), Type::I32);
        }
        let ty = if leaf.ty == Type::I32 { Type::scalar(Scalar::U32) } else { leaf.ty };
        self.built_in.push(Port {
            name: name.into(),
            ty,
            binding: Binding::BuiltIn(binding),
            span,
            leaves: vec![leaf],
        });
        Ok(())
    }
}

fn counterpart(built_in: BuiltIn, qualities: Qualities, space: Space, language: Language) -> Option<naga::BuiltIn> {
    use naga::BuiltIn as Theirs;
    Some(match (built_in, language) {
        (BuiltIn::Position, _) => Theirs::Position { invariant: qualities.contains(Qualities::INVARIANT) },
        (BuiltIn::FragCoord, _) => Theirs::Position { invariant: false },
        (BuiltIn::VertexIndex, _) => Theirs::VertexIndex,
        (BuiltIn::InstanceIndex, _) => Theirs::InstanceIndex,
        (BuiltIn::ViewIndex, _) => Theirs::ViewIndex,
        (BuiltIn::PrimitiveId, _) => Theirs::PrimitiveIndex,
        (BuiltIn::FrontFacing, _) => Theirs::FrontFacing,
        (BuiltIn::FragDepth, _) => Theirs::FragDepth,
        (BuiltIn::SampleId, _) => Theirs::SampleIndex,
        (BuiltIn::SampleMask, _) => Theirs::SampleMask,
        (BuiltIn::BaryCoordKHR, _) => Theirs::Barycentric { perspective: true },
        (BuiltIn::BaryCoordNoPerspKHR, _) => Theirs::Barycentric { perspective: false },
        (BuiltIn::GlobalInvocationId, _) => Theirs::GlobalInvocationId,
        (BuiltIn::LocalInvocationId, _) => Theirs::LocalInvocationId,
        (BuiltIn::LocalInvocationIndex, _) => Theirs::LocalInvocationIndex,
        (BuiltIn::WorkgroupId, _) => Theirs::WorkGroupId,
        (BuiltIn::NumWorkgroups, _) => Theirs::NumWorkGroups,
        (BuiltIn::NumSubgroups, _) => Theirs::NumSubgroups,
        (BuiltIn::SubgroupId, _) => Theirs::SubgroupId,
        (BuiltIn::SubgroupSize, _) => Theirs::SubgroupSize,
        (BuiltIn::SubgroupLocalInvocationId, _) => Theirs::SubgroupInvocationId,
        (BuiltIn::ClipDistance, Language::Wgsl | Language::Msl) if space == Space::Output => Theirs::ClipDistances,
        (BuiltIn::DrawIndex, Language::Wgsl) => Theirs::DrawIndex,
        (BuiltIn::PointSize, Language::Msl) => Theirs::PointSize,
        (BuiltIn::PointCoord, Language::Msl) => Theirs::PointCoord,
        (BuiltIn::BaseVertex, Language::Msl) => Theirs::BaseVertex,
        (BuiltIn::BaseInstance, Language::Msl) => Theirs::BaseInstance,
        _ => return None,
    })
}
