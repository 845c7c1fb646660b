//! Tangents in memory.
//!
//! A variable or global that an active value passes through has a *shadow* for each lane of the sweep's variables.
//! Every store to it is mirrored there, and the shadow starts at zero where the sweep does. Inputs and uniforms need
//! none: a load has a tangent only where it covers the watched place.

use seedance_ir::{Builder, Global, GlobalId, Inst, Math, Member, Space, StructType, Type, Types, Value, Values};

use super::activity::Groups;
use super::sweep::Sweep;
use super::tangents::Tangent;
use crate::lighting::flow::Root;
use crate::support::path;

/// Names one shadow of a global.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct ShadowKey {
    global: GlobalId,
    level: u32,
    group: usize,
    lane: usize,
}

impl Sweep<'_, '_> {
    /// Makes the shadows that the sweep needs. Those of the globals and groups in `inherited` are the caller's.
    pub(super) fn add_shadows(&mut self, inherited: &[(GlobalId, usize)]) {
        for &(global, group) in inherited {
            self.add_shadow(global.into(), group);
        }
        let activity = self.context.activity;
        for &(root, write) in &activity.flow.writes {
            let pointer = match root {
                Root::Variable(variable) => variable,
                Root::Global(global) if !self.builder().module.globals[global].space.is_read_only() => global.into(),
                _ => continue,
            };
            for group in activity.of_node(write).iter() {
                if self.shadows.contains_key(&(pointer, group)) {
                    continue;
                }
                let shadows = self.add_shadow(pointer, group);
                if !activity.flow.variables.contains(&pointer) {
                    shadows.into_iter().for_each(|shadow| clear(self.builder(), shadow));
                }
            }
        }
    }

    fn add_shadow(&mut self, pointer: Value, group: usize) -> Values {
        let (level, lanes, builder) = (self.context.level, self.tangents.lane_count(group), &mut self.tangents.builder);
        let shadows: Values = (0..lanes)
            .map(|lane| match pointer.as_global() {
                Some(global) => {
                    let known = self.context.variants.shadow_globals.entry(ShadowKey { global, level, group, lane });
                    Value::from(*known.or_insert_with(|| shadow_global(builder, global)))
                }
                None => builder.variable(None, builder.pointee(pointer).1),
            })
            .collect();
        self.shadows.insert((pointer, group), shadows.clone());
        shadows
    }

    pub(super) fn store(&mut self, inst: Inst) {
        self.keep(inst);
        let (pointer, value) = (self.function().args(inst)[0], self.function().args(inst)[1]);
        let (root, indices, ty) =
            (self.function().root(pointer), path::to(self.function(), pointer), self.type_of(value));
        for group in self.if_float(ty, Groups::ALL).iter() {
            let Some(shadows) = self.shadows.get(&(root, group)).cloned() else { continue };
            let lanes = self.tangents.lanes(self.tangent(value), group);
            for (shadow, lane) in shadows.into_iter().zip(self.tangents.with_zeros(ty, lanes, group)) {
                let place = self.builder().access(shadow, &indices);
                self.builder().store(place, lane);
            }
        }
    }

    /// The tangent of what is loaded from `pointer`, which has type `ty`.
    pub(super) fn load(&mut self, pointer: Value, ty: Type, groups: Groups) -> Option<Tangent> {
        let (root, indices) = (self.function().root(pointer), path::to(self.function(), pointer));
        let watched = groups.iter().map(|group| self.load_watched(root, &indices, group)).collect::<Vec<_>>();
        let jacobian = self.tangents.per_group(|tangents, group| match self.shadows.get(&(root, group)) {
            Some(shadows) if groups.holds(group) => {
                let lanes = std::array::from_fn(|lane| {
                    let place = tangents.builder.access(*shadows.get(lane)?, &indices);
                    Some(tangents.builder.load(place))
                });
                tangents.packed_if_dense(ty, lanes, group)
            }
            _ => {
                let own = groups.iter().zip(&watched).find_map(|(other, &tangent)| tangent.filter(|_| other == group));
                tangents.derivative(own, group)
            }
        });
        self.tangents.known(ty, jacobian)
    }

    /// The tangent of the place at `indices` in `root`, which may hold the variable of `group` or be part of it.
    fn load_watched(&mut self, root: Value, indices: &[Value], group: usize) -> Option<Tangent> {
        let (global, path) =
            self.tangents.variables[group].memory.clone().filter(|&(global, _)| root == global.into())?;
        let conditions = same_indices(self.builder(), indices, &path)?;
        let module = &self.tangents.builder.module;
        // The type at each depth along the path.
        let mut types = vec![module.globals[global].ty()];
        for &index in &path {
            let member = module.integer_of(index).unwrap_or(0) as u32;
            types.push(module.types.part(types[types.len() - 1], member).expect("a part"));
        }

        let mut tangent = self.tangents.seed(group, types[path.len()]);
        if let Some(&lane) = indices.get(path.len()) {
            let ty = Type::scalar(types[path.len()].component().expect("a vector"));
            tangent = self.tangents.map(ty, &[tangent], |builder, seed| Some(path::read(builder, seed[0]?, &[lane])));
        }
        for depth in (indices.len()..path.len()).rev() {
            tangent = self.tangents.map(types[depth], &[tangent], |builder, part| {
                Some(among_zeros(builder, types[depth], path[depth], part[0]?))
            });
        }
        conditions.into_iter().try_fold(tangent?, |tangent, condition| {
            self.tangents.map_lanewise(self.tangents.all[tangent].ty, &[Some(tangent)], |builder, seed| {
                let zero = builder.zero(builder.type_of(seed[0]?));
                Some(builder.select(condition, seed[0]?, zero))
            })
        })
    }
}

/// The conditions under which `indices` agree with `path` as far as both go, unless they never do.
fn same_indices(builder: &mut Builder<'_>, indices: &[Value], path: &[Value]) -> Option<Values> {
    let mut conditions = Values::new();
    for (&index, &wanted) in indices.iter().zip(path).filter(|(index, wanted)| index != wanted) {
        let wanted = builder.convert(wanted, builder.numeric_of(index).scalar);
        let is_same = builder.math(Math::Eq, &[index, wanted]);
        match builder.module.bool_of(is_same) {
            Some(true) => {}
            Some(false) => return None,
            None => conditions.push(is_same),
        }
    }
    Some(conditions)
}

/// A composite of type `ty` that is zero but for `part` at `index`, which may be a specialization constant.
fn among_zeros(builder: &mut Builder<'_>, ty: Type, index: Value, part: Value) -> Value {
    if path::suits_values(builder.module, ty, &[index]) {
        let zero = builder.zero(ty);
        return path::replace(builder, zero, &[index], part);
    }
    let whole = builder.variable(None, ty);
    clear(builder, whole);
    let place = builder.access(whole, &[index]);
    builder.store(place, part);
    builder.load(whole)
}

fn clear(builder: &mut Builder<'_>, shadow: Value) {
    let zero = builder.zero(builder.pointee(shadow).1);
    builder.store(shadow, zero);
}

fn shadow_global(builder: &mut Builder<'_>, global: GlobalId) -> GlobalId {
    let (module, original) = (&mut *builder.module, global);
    let (ty, span) = (module.globals[original].ty(), module.globals[original].span);
    let ty = without_block(&mut module.types, ty);
    module.globals.push(Global::new(&mut module.types, None, Space::Private, ty, span))
}

/// An output block's type as a plain struct, which private memory can hold.
fn without_block(types: &mut Types, ty: Type) -> Type {
    if let Some((element, length)) = types.as_array(ty) {
        let element = without_block(types, element);
        return types.array(element, length);
    }
    let Some(block) = types.as_struct(ty).filter(|definition| definition.is_block) else { return ty };
    let members = block.members.iter().map(|member| Member::new(member.name, member.ty, member.span));
    types.add_struct(StructType { name: None, members: members.collect(), is_block: false })
}
