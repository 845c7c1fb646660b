//! What shaders hand to those that they start: payloads, callable data and the attributes of hits.

use rustc_hash::FxHashMap;
use seedance_grammar::ast::{self, Declarator, Ident};
use seedance_ir::intrinsic::Mesh;
use seedance_ir::{Contents, Decorations, GlobalId, Inst, Op, Space, Type};
use seedance_source::{Handle, List, Span};

use super::block::Header;
use crate::checker::{Checked, Checker};
use crate::codes;
use crate::decl::{Allowed, Number, Qualified, Variable, VariableId};
use crate::features::Stages;

struct Kind {
    word: &'static str,
    stages: Stages,
    /// The space that it shares its locations with, if it has any.
    numbered_in: Option<Space>,
    /// A shader has at most one.
    is_single: bool,
}

fn kind_of(space: Space) -> Kind {
    let own = |word, stages| Kind { word, stages, numbered_in: Some(space), is_single: false };
    let single = |word, stages, numbered_in| Kind { word, stages, numbered_in, is_single: true };
    match space {
        Space::RayPayload => own("rayPayloadEXT", Stages::TRACING),
        Space::CallableData => own("callableDataEXT", Stages::CALLING),
        Space::HitObjectAttribute => own("hitObjectAttributeEXT", Stages::TRACING),
        Space::HitObjectAttributeNv => own("hitObjectAttributeNV", Stages::TRACING),
        Space::IncomingRayPayload => single("rayPayloadInEXT", Stages::HITS.and(Stages::MISS), Some(Space::RayPayload)),
        Space::IncomingCallableData => single("callableDataInEXT", Stages::CALLABLE, Some(Space::CallableData)),
        Space::HitAttribute => single("hitAttributeEXT", Stages::AT_INSTANCE, None),
        _ => single("taskPayloadSharedEXT", Stages::TASK.and(Stages::MESH), None),
    }
}

type Slot = (Space, u32);

#[derive(Default)]
pub(super) struct Payloads {
    declared: FxHashMap<Slot, GlobalId>,
    /// For each location that a call named before any variable had it, the global that stands in, and whether the
    /// call is valid without a variable.
    awaited: FxHashMap<Slot, (GlobalId, bool)>,
}

impl Checker<'_> {
    pub(crate) fn payload_space(&mut self, space: Space, span: Span) -> Checked<Space> {
        let Kind { word, stages, .. } = kind_of(space);
        if stages.contains(self.stage()) { Ok(space) } else { self.fail(self.wrong_stage(span, &format!("`{word}`"))) }
    }

    pub(super) fn payload(
        &mut self,
        qualified: &Qualified,
        declarator: &Declarator,
        space: Space,
        ty: Type,
    ) -> Checked<VariableId> {
        let ident = declarator.name;
        self.refuse_initializer(declarator.initializer, "a payload or an attribute");
        if self.module.types.contents(ty).contains(Contents::OPAQUE) {
            let message = format!("a `{}` cannot hold `{}`", kind_of(space).word, self.type_name(ty));
            return self.fail(codes::TYPE_NOT_ALLOWED.at(ident.span, message));
        }
        let ty = self.sized(ty, ident.span)?;
        let decorations = self.data_decorations(qualified, ty, ident.span);
        let global = self.add_global(Some(ident.name), space, ty, decorations, ident.span);
        self.module.kept.push(global.into());
        self.register_payload(global, qualified, Allowed::PRECISION | Allowed::PRECISE);
        Ok(self.variables.push(Variable::of_global(ident, global, &self.module)))
    }

    pub(super) fn payload_block(&mut self, header: &Header<'_>, lines: List<ast::Variables>) -> Checked<GlobalId> {
        let members = self.members(lines, |checker, own, member| {
            checker.restrict(own, Allowed::STORAGE | Allowed::PRECISION | Allowed::PRECISE, "this member");
            checker.check_member(header, own, member)?;
            checker.check_not_reserved(Ident { name: member.name, span: member.span })?;
            checker.sized(member.ty, member.span).map(drop)
        });
        let ty = self.block_type(header, members).and_then(|ty| self.sized(ty, header.name.span))?;
        let global = self.declare_block(header, ty, Decorations::default());
        self.register_payload(global, header.qualified, Allowed::PRECISE);
        Ok(global)
    }

    fn register_payload(&mut self, global: GlobalId, qualified: &Qualified, mut allowed: Allowed) {
        let (space, span) = (self.module.globals[global].space, self.module.globals[global].span);
        let Kind { word, numbered_in, is_single, .. } = kind_of(space);
        allowed.set(Allowed::LOCATION, numbered_in.is_some());
        self.restrict(qualified, allowed | Allowed::STORAGE, &format!("a `{word}`"));
        if is_single {
            self.check_only_one(space, span, &format!("`{word}`"));
        }
        let Some(slot @ (_, location)) = numbered_in.zip(qualified.layout.number(Number::Location)) else { return };
        self.module.globals[global].decorations.location = Some(location);
        if let Some(earlier) = self.interface.payloads.declared.insert(slot, global) {
            let diagnostic = codes::OVERLAP.at(span, format!("location {location} is used twice"));
            self.report(diagnostic.also(self.module.globals[earlier].span, "this takes it too"));
        }
    }

    /// The variable that a call names by its location. NVIDIA's calls take a bare number, so there `may_be_missing`.
    pub(crate) fn payload_at(
        &mut self,
        space: Space,
        location: i64,
        span: Span,
        may_be_missing: bool,
    ) -> Checked<GlobalId> {
        let Ok(location) = u32::try_from(location) else {
            return self.fail(codes::NO_SUCH_PAYLOAD.at(span, "a location cannot be negative"));
        };
        let (slot, payloads) = ((space, location), &mut self.interface.payloads);
        if let Some(&declared) = payloads.declared.get(&slot) {
            return Ok(declared);
        }
        if let Some((stand_in, is_optional)) = payloads.awaited.get_mut(&slot) {
            *is_optional &= may_be_missing;
            return Ok(*stand_in);
        }
        let decorations = Decorations { location: Some(location), ..Decorations::default() };
        let stand_in = self.add_global(None, space, Type::U32, decorations, span);
        self.interface.payloads.awaited.insert(slot, (stand_in, may_be_missing));
        Ok(stand_in)
    }

    /// Gives calls the variables that were declared after them, and `EmitMeshTasksEXT` the task's payload.
    pub(super) fn finish_payloads(&mut self) {
        let Payloads { declared, awaited } = std::mem::take(&mut self.interface.payloads);
        let (mut awaited, mut found) = (Vec::from_iter(awaited), FxHashMap::default());
        awaited.sort_by_key(|&(_, (stand_in, _))| stand_in.index());
        for (slot @ (space, location), (stand_in, is_optional)) in awaited {
            match declared.get(&slot) {
                Some(&payload) => _ = found.insert(stand_in, payload),
                None if is_optional || self.diagnostics.has_errors() => {}
                None => {
                    let (word, span) = (kind_of(space).word, self.module.globals[stand_in].span);
                    let diagnostic = codes::NO_SUCH_PAYLOAD.at(span, format!("no `{word}` has location {location}"));
                    self.report(diagnostic.help(format!("declare one: `layout(location = {location}) {word} …;`")));
                }
            }
        }
        let of_task =
            self.module.globals.iter().find(|(_, global)| global.space == Space::TaskPayload).map(|(id, _)| id);
        if found.is_empty() && of_task.is_none() {
            return;
        }
        for id in self.module.functions.handles() {
            let function = &mut self.module.functions[id];
            for inst in (0..function.inst_capacity()).map(Inst::from_index) {
                if function[inst].op == Mesh::EmitTasks.op() {
                    function.add_args(inst, of_task.map(Into::into));
                } else if matches!(function[inst].op, Op::Intrinsic(_)) {
                    for arg in function.args_mut(inst) {
                        *arg = arg
                            .as_global()
                            .and_then(|global| found.get(&global))
                            .map_or(*arg, |&payload| payload.into());
                    }
                }
            }
        }
    }
}
