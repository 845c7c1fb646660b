//! Describes stage inputs and outputs. A block is listed member by member, since each has its own location.

use seedance_blob::{Interpolation, Sampling, Variable};
use seedance_ir::{Decorations, Global, Qualities, Type};

use super::types::Describer;

impl Describer<'_> {
    pub(super) fn variables(&mut self, global: &Global, variables: &mut Vec<Variable>, built_ins: &mut Vec<String>) {
        let (module, outer) = (self.module, global.decorations);
        let block = module.types.as_struct(module.types.innermost(global.ty())).filter(|it| it.is_block);
        let members = block.map_or(&[][..], |block| &block.members);
        let all = || std::iter::once(outer).chain(members.iter().map(|member| member.decorations));
        built_ins.extend(all().filter_map(|it| it.built_in).map(|built_in| format!("{built_in:?}")));
        if all().any(|it| it.built_in.is_some()) {
            return;
        }

        let patch = all().any(|it| it.qualities.contains(Qualities::PATCH));
        let arrayed = module.entry.stage.is_arrayed(global.space, global.decorations.qualities) && !patch;
        let vertex = module.types.as_array(global.ty()).filter(|_| arrayed).map(|(element, _)| element);
        let (ty, first) = (vertex.unwrap_or(global.ty()), variables.len());
        let block_name = self.name(block.and_then(|block| block.name));
        let mut location = all().find_map(|it| it.location).unwrap_or(0);
        if block.is_none() || module.types.as_array(ty).is_some() {
            let name = self.name(global.name).or(block_name).unwrap_or_default();
            variables.push(self.variable(name, ty, location, outer));
        } else {
            for member in members {
                let own = member.decorations;
                let decorations =
                    Decorations { qualities: own.qualities | outer.qualities, tag: own.tag.or(outer.tag), ..own };
                let name = module.names[member.name].to_owned();
                let mut variable = self.variable(name, member.ty, own.location.unwrap_or(location), decorations);
                variable.block.clone_from(&block_name);
                location = variable.location.saturating_add(variable.locations);
                variables.push(variable);
            }
        }
        for variable in &mut variables[first..] {
            (variable.patch, variable.per_vertex) = (patch, vertex.is_some());
        }
    }

    fn variable(&mut self, name: String, ty: Type, location: u32, decorations: Decorations) -> Variable {
        let mut variable = Variable::new(name, location, self.ty(ty, None));
        variable.locations = self.module.types.locations(self.module.types.of_one_view(ty, decorations.qualities));
        variable.component = decorations.component.unwrap_or(0);
        variable.index = decorations.index;
        variable.tag = self.name(decorations.tag);
        let has = |quality| decorations.qualities.contains(quality);
        variable.per_primitive = has(Qualities::PER_PRIMITIVE);
        variable.interpolation = match (has(Qualities::FLAT), has(Qualities::NO_PERSPECTIVE)) {
            (true, _) => Interpolation::Flat,
            (false, true) => Interpolation::NoPerspective,
            (false, false) => Interpolation::Smooth,
        };
        variable.sampling = match (has(Qualities::SAMPLE), has(Qualities::CENTROID)) {
            (true, _) => Sampling::Sample,
            (false, true) => Sampling::Centroid,
            (false, false) => Sampling::Center,
        };
        variable
    }
}
