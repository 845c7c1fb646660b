//! `GL_EXT_spirv_intrinsics`: instructions, types, decorations, modes and storage classes given by their numbers.

mod arguments;
mod instruction;

use seedance_grammar::ast::{ExprId, SpirvQualifier};
use seedance_grammar::{Extension, Since};
use seedance_ir::intrinsic::Verbatim;
use seedance_ir::{AbstractType, BuiltIn, Decorations, Raw, RawId, RawOperand, RayType, Space, Type, TypeKind};
use seedance_source::{Handle, Span};

use self::arguments::Spelling;
use crate::checker::{Checked, Checker};
use crate::codes;
use crate::decl::{Allowed, VariableId};

pub(crate) const INTRINSICS: Since = Since::only(&[Extension::EXT_spirv_intrinsics]);

const BUILT_IN_DECORATION: u32 = 11;

/// By their numbers in SPIR-V.
const STORAGE_CLASSES: &[(u32, Space)] = &[
    (0, Space::Uniform),
    (1, Space::Input),
    (2, Space::Uniform),
    (3, Space::Output),
    (4, Space::Shared),
    (6, Space::Private),
    (9, Space::PushConstant),
    (12, Space::Buffer),
    (5328, Space::CallableData),
    (5329, Space::IncomingCallableData),
    (5338, Space::RayPayload),
    (5339, Space::HitAttribute),
    (5342, Space::IncomingRayPayload),
    (5343, Space::ShaderRecord),
    (5385, Space::HitObjectAttributeNv),
    (5402, Space::TaskPayload),
    (5411, Space::HitObjectAttribute),
];

/// The types that cannot be copied, by their opcodes.
const RAY_TYPES: &[(u32, RayType)] = &[
    (4472, RayType::Query),
    (5281, RayType::HitObjectNv),
    (5313, RayType::HitObject),
    (5341, RayType::AccelerationStructure),
];

/// What the `spirv_` qualifiers of a declaration say.
#[derive(Clone, Copy, Default)]
pub(crate) struct RawQualifiers {
    pub(crate) instruction: Option<RawId>,
    pub(crate) space: Option<Space>,
    /// The last decoration, and where it is.
    pub(crate) decoration: Option<(RawId, Span)>,
    /// A decoration that reflection must know.
    built_in: Option<BuiltIn>,
}

impl RawQualifiers {
    pub(crate) fn has_decorations(&self) -> bool {
        self.decoration.is_some() || self.built_in.is_some()
    }

    pub(crate) fn decorate(&self, decorations: &mut Decorations) {
        decorations.built_in = self.built_in.or(decorations.built_in);
        decorations.raw = self.decoration.map(|(id, _)| id);
    }
}

impl Checker<'_> {
    /// Reads a qualifier into `raw`. Gives its word and its kind, unless it is a decoration, which may stand anywhere.
    pub(crate) fn raw_qualifier(
        &mut self,
        qualifier: SpirvQualifier,
        args: &[ExprId],
        span: Span,
        raw: &mut RawQualifiers,
    ) -> Checked<Option<(&'static str, Allowed)>> {
        use SpirvQualifier::*;
        let spelling = match qualifier {
            Instruction => Spelling::Instruction,
            ExecutionModeId | DecorateId => Spelling::Ids,
            _ => Spelling::Literals,
        };
        let read = self.raw_arguments(args, spelling, span)?;
        Ok(match qualifier {
            Instruction => {
                raw.instruction = Some(self.module.raw.intern(read));
                Some(("spirv_instruction", Allowed::SPIRV_INSTRUCTION))
            }
            ExecutionMode | ExecutionModeId => {
                let spirv = &mut self.module.raw;
                spirv.last_mode = Some(spirv.intern(Raw { previous: spirv.last_mode, ..read }));
                Some(("spirv_execution_mode", Allowed::SPIRV_MODE))
            }
            StorageClass => {
                raw.space = Some(self.storage_class(&read, span)?);
                Some(("spirv_storage_class", Allowed::STORAGE))
            }
            Decorate | DecorateId | DecorateString => {
                let built_in = match (read.number, &read.operands[..]) {
                    (BUILT_IN_DECORATION, &[RawOperand::Word(number)]) => BuiltIn::from_u32(number),
                    _ => None,
                };
                let previous = raw.decoration.map(|(id, _)| id);
                let id = self.module.raw.intern(Raw { previous, ..read });
                match built_in {
                    Some(_) => raw.built_in = built_in,
                    None => raw.decoration = Some((id, span)),
                }
                None
            }
        })
    }

    fn storage_class(&mut self, read: &Raw, span: Span) -> Checked<Space> {
        let message = match STORAGE_CLASSES.iter().find(|&&(number, _)| number == read.number) {
            _ if !read.operands.is_empty() => "`spirv_storage_class` takes one number".to_owned(),
            Some(&(_, space)) => return Ok(space),
            None => format!("storage class not supported: {}", read.number),
        };
        self.fail(codes::BAD_INTRINSIC.at(span, message))
    }

    /// `spirv_type(args)`
    pub(crate) fn raw_type(&mut self, args: &[ExprId], span: Span) -> Checked<Type> {
        let read = self.raw_arguments(args, Spelling::Type, span)?;
        let ray = RAY_TYPES.iter().find(|&&(number, _)| number == read.number && read.set.is_none());
        let id = self.module.raw.intern(read);
        Ok(self
            .module
            .types
            .intern(ray.map_or(TypeKind::Abstract(AbstractType::Raw(id)), |&(_, ray)| TypeKind::Ray(ray))))
    }

    pub(crate) fn decorate_variable(&mut self, id: VariableId, raw: &RawQualifiers) {
        if !raw.has_decorations() {
            return;
        }
        let (root, space) = (self.variables[id].root, self.variables[id].space);
        match (self.decorations_of(id), raw.decoration) {
            (Some(decorations), _) => raw.decorate(decorations),
            (None, Some((decoration, span))) if space == Space::Function => {
                let index = self.module.constants.u32(decoration.index() as u32).into();
                self.at(span).push(Verbatim::Decorate.op(), &[index, root], &[]);
            }
            (None, _) => self.refuse_decorations(raw, self.variables[id].span, "this variable"),
        }
    }

    pub(crate) fn refuse_decorations(&mut self, raw: &RawQualifiers, span: Span, subject: &str) {
        if raw.has_decorations() {
            self.report(codes::BAD_INTRINSIC.at(span, format!("{subject} cannot have this `spirv_decorate`")));
        }
    }
}
