//! Checks that no two inputs or outputs overlap, and finds room for those that have no location.

use rustc_hash::FxHashMap;
use seedance_ir::{Decorations, Global, GlobalId, Inst, Op, Qualities, Space, Type};
use seedance_source::{Handle, Span};

use crate::checker::{Checked, Checker};
use crate::codes;

const MAX_LOCATIONS: u32 = 4096;

/// A run of locations that a variable or a member takes.
struct Claim {
    first: u32,
    ty: Type,
    decorations: Decorations,
    span: Span,
}

/// Who has each component of a location. The two blend inputs, and what is per patch, are apart from each other.
type Owners = FxHashMap<(u32, u32, bool), [Option<Span>; 4]>;

impl Checker<'_> {
    /// The type that takes locations, if `global` is one of the shader's own inputs or outputs.
    fn located_type(&self, global: &Global) -> Option<Type> {
        let types = &self.module.types;
        let first_member = types.as_struct(types.innermost(global.ty())).and_then(|block| block.members.first());
        let is_raw = global.decorations.raw.is_some() && global.decorations.location.is_none();
        if is_raw
            || global.decorations.built_in.or(first_member.and_then(|member| member.decorations.built_in)).is_some()
        {
            return None;
        }
        let element =
            types.as_array(global.ty()).filter(|_| self.is_per_vertex(global.space, global.decorations.qualities));
        Some(types.of_one_view(element.map_or(global.ty(), |(element, _)| element), global.decorations.qualities))
    }

    fn claims(&self, global: &Global) -> Vec<Claim> {
        let (Some(ty), types) = (self.located_type(global), &self.module.types) else { return Vec::new() };
        let Some(block) = types.as_struct(ty).filter(|block| block.is_block) else {
            return Vec::from_iter(global.decorations.location.map(|first| Claim {
                first,
                ty,
                decorations: global.decorations,
                span: global.span,
            }));
        };
        let mut next = global.decorations.location;
        let claims = block.members.iter().filter_map(|member| {
            let first = member.decorations.location.or(next)?;
            let ty = types.of_one_view(member.ty, member.decorations.qualities);
            next = Some(first.saturating_add(types.locations(ty)));
            let decorations = Decorations { qualities: global.decorations.qualities, ..member.decorations };
            Some(Claim { first, ty, decorations, span: member.span })
        });
        claims.collect()
    }

    /// The location after all that have been declared so far.
    pub(super) fn next_free_location(&self, space: Space) -> u32 {
        let claims =
            self.module.globals.values().filter(|global| global.space == space).flat_map(|global| self.claims(global));
        claims.map(|claim| claim.first.saturating_add(self.module.types.locations(claim.ty))).max().unwrap_or(0)
    }

    pub(super) fn assign_locations(&mut self) {
        for space in [Space::Input, Space::Output] {
            let (mut owners, mut unplaced) = (Owners::default(), Vec::new());
            for id in self.module.globals.handles() {
                let global = &self.module.globals[id];
                let Some(ty) =
                    Some(global).filter(|global| global.space == space).and_then(|global| self.located_type(global))
                else {
                    continue;
                };
                let claims = self.claims(global);
                if claims.is_empty() {
                    unplaced.push((id, self.module.types.locations(ty)));
                }
                let _ = claims.iter().try_for_each(|claim| self.take(claim, &mut owners));
            }
            if !unplaced.is_empty() {
                self.find_room(&unplaced, &owners);
            }
        }
    }

    fn take(&mut self, claim: &Claim, owners: &mut Owners) -> Checked<()> {
        let count = self.module.types.locations(claim.ty);
        self.check_location_limit(claim.first, count, claim.span)?;
        let vector = self.module.types.innermost(claim.ty).as_numeric();
        let words = vector.map_or(4, |vector| u32::from(vector.rows) * vector.scalar.bytes().div_ceil(4));
        let Decorations { component, index, qualities, .. } = claim.decorations;
        for step in 0..count {
            // A long vector of doubles fills one location and spills into the next.
            let here = (words - 4 * (step % words.div_ceil(4))).min(4);
            let (location, start) = (claim.first + step, component.unwrap_or(0));
            let slots = owners.entry((location, index.unwrap_or(0), qualities.contains(Qualities::PATCH))).or_default();
            let earlier =
                slots.iter_mut().skip(start as usize).take(here as usize).find_map(|slot| slot.replace(claim.span));
            if let Some(earlier) = earlier.filter(|_| !self.interface.has_damaged_layout) {
                let diagnostic = codes::OVERLAP.at(claim.span, format!("location {location} is used twice"));
                return self.fail(diagnostic.also(earlier, "this takes it too"));
            }
        }
        Ok(())
    }

    fn check_location_limit(&mut self, first: u32, count: u32, span: Span) -> Checked<()> {
        if first.saturating_add(count) > MAX_LOCATIONS {
            return self.fail(codes::LIMIT.at(span, format!("locations must be less than {MAX_LOCATIONS}")));
        }
        Ok(())
    }

    /// Gives each variable, in order, the first run of free locations that is long enough.
    fn find_room(&mut self, unplaced: &[(GlobalId, u32)], owners: &Owners) {
        let mut is_taken = vec![false; MAX_LOCATIONS as usize];
        owners.keys().for_each(|&(location, ..)| is_taken[location as usize] = true);
        for &(id, count) in unplaced {
            let mut first = 0;
            while let Some(taken) = is_taken.iter().skip(first).take(count as usize).rposition(|&is_taken| is_taken) {
                first += taken + 1;
            }
            if self.check_location_limit(first as u32, count, self.module.globals[id].span).is_err() {
                return;
            }
            is_taken[first..][..count as usize].fill(true);
            let global = &mut self.module.globals[id];
            (global.decorations.location, global.auto_assigned) = (Some(first as u32), true);
        }
    }

    /// If `gl_FragData` is only indexed by constants, each element that is used becomes an output of its own, so that
    /// the shader writes no attachment that it does not mean to.
    pub(super) fn split_fragment_data(&mut self) {
        let Some(array) = self.interface.fragment_data else { return };
        let mut uses = Vec::new();
        for (id, function) in self.module.functions.iter() {
            for inst in (0..function.inst_capacity())
                .map(Inst::from_index)
                .filter(|&inst| function.args(inst).contains(&array.into()))
            {
                let index = function.args(inst).get(1).filter(|_| function[inst].op == Op::Access);
                let Some(index) = index.and_then(|&index| self.module.integer_of(index)) else { return };
                uses.push((id, inst, index as u32));
            }
        }
        let (whole, mut elements) = (self.module.globals[array].clone(), FxHashMap::default());
        let element_type = self.module.types.innermost(whole.ty());
        // It stays in the table, where it must claim no location.
        self.module.globals[array] = Global::new(&mut self.module.types, None, Space::Private, whole.ty(), Span::NONE);
        for (id, inst, index) in uses {
            let element = *elements.entry(index).or_insert_with(|| {
                let name = self.module.names.intern(&format!("gl_FragData[{index}]"));
                let decorations = Decorations { location: Some(index), ..whole.decorations };
                self.add_global(Some(name), Space::Output, element_type, decorations, Span::NONE)
            });
            let function = &mut self.module.functions[id];
            function.args_mut(inst)[0] = element.into();
            function.retain_args(inst, |position, _| position != 1);
        }
    }
}
