//! From written types to types: names, struct definitions and array dimensions.

use rustc_hash::FxHashMap;
use seedance_grammar::ast::{self, BaseType, Dimension, ExprId, Ident, TypeSpec};
use seedance_ir::{ArrayLength, ConstantKind, Layout, Member, Packing, Qualities, StructType, Type};
use seedance_source::{List, Span};

use crate::checker::{Checked, Checker};
use crate::codes;
use crate::decl::{Allowed, Qualified};
use crate::features::ARRAYS_OF_ARRAYS;
use crate::scope::{NameKind, Symbol};

/// The most parts that one SPIR-V instruction can put together.
pub(crate) const MAX_ELEMENTS: usize = 65_532;
const MAX_MEMBERS: usize = 16_383;
const MAX_TYPE_DEPTH: u32 = 255;
const MAX_TYPE_BYTES: u64 = u32::MAX as u64;

/// A struct's or block's members, and whether an error cost it any.
pub(crate) struct Members {
    pub(crate) list: Vec<Member>,
    pub(crate) is_damaged: bool,
}

impl Checker<'_> {
    /// The type that `spec` names or defines, or `None` for `void`.
    pub(crate) fn type_or_void(&mut self, spec: &TypeSpec) -> Checked<Option<Type>> {
        let base = match spec.base {
            BaseType::Named(ident) => match self.use_name(ident) {
                Some(Symbol::Type(ty)) => ty,
                Some(Symbol::Void) if spec.dimensions.is_empty() => return Ok(None),
                Some(Symbol::Void) => return self.misplaced_void(spec.span),
                Some(other) => return self.wrong_kind(ident, other, NameKind::Type),
                None => return self.undeclared(ident, NameKind::Type),
            },
            BaseType::Struct(id) => self.struct_definition(&self.tree.structs[id])?,
            BaseType::Generic(id) => self.generic_type(id)?,
            BaseType::Error => return Err(self.reported()),
        };
        self.with_dimensions(base, spec.dimensions).map(Some)
    }

    pub(crate) fn value_type(&mut self, spec: &TypeSpec) -> Checked<Type> {
        self.type_or_void(spec)?.map_or_else(|| self.misplaced_void(spec.span), Ok)
    }

    pub(crate) fn misplaced_void<T>(&mut self, span: Span) -> Checked<T> {
        self.fail(codes::TYPE_NOT_ALLOWED.at(span, "`void` can only be the result of a function"))
    }

    pub(crate) fn with_dimensions(&mut self, element: Type, dimensions: List<Dimension>) -> Checked<Type> {
        let dimensions = &self.tree.dimensions[dimensions];
        dimensions.iter().rev().try_fold(element, |element, dimension| self.array_of(element, *dimension))
    }

    /// An array whose size is left out has [`ArrayLength::Runtime`] until something settles it.
    pub(crate) fn array_of(&mut self, element: Type, Dimension { size, span }: Dimension) -> Checked<Type> {
        if self.module.types.as_array(element).is_some() {
            self.require(ARRAYS_OF_ARRAYS, span, "arrays of arrays");
        }
        let length = size.map_or(Ok(ArrayLength::Runtime), |size| self.array_length(size))?;
        let array = self.module.types.array(element, length);
        self.within_limits(array, span)
    }

    fn array_length(&mut self, size: ExprId) -> Checked<ArrayLength> {
        let span = self.tree.exprs[size].span;
        let constant = self.constant(size, "an array's size")?;
        let constants = &self.module.constants;
        match constants.as_integer(constants.default_of(constant)) {
            Some(count) if count > u32::MAX.into() => {
                self.fail(codes::LIMIT.at(span, "an array's size must fit in 32 bits"))
            }
            Some(count @ 1..) if constants.is_specialized(constant) => {
                Ok(ArrayLength::Specialized { constant, default: count as u32 })
            }
            // What is computed from the defaults need not be usable: the host may always set them.
            Some(..=0) if matches!(constants.kind(constant), ConstantKind::Derived { .. }) => {
                Ok(ArrayLength::Specialized { constant, default: 1 })
            }
            Some(count @ 1..) => Ok(ArrayLength::Fixed(count as u32)),
            Some(count) => self.fail(
                codes::BAD_ARRAY_SIZE.at(span, "an array's size must be positive").label(format!("this is {count}")),
            ),
            None => {
                let label = format!("this is `{}`", self.type_name(constants.ty(constant)));
                self.fail(codes::BAD_ARRAY_SIZE.at(span, "an array's size must be an integer").label(label))
            }
        }
    }

    fn within_limits(&mut self, ty: Type, span: Span) -> Checked<Type> {
        if self.module.types.depth(ty) > MAX_TYPE_DEPTH {
            return self.fail(codes::LIMIT.at(span, format!("types may nest at most {MAX_TYPE_DEPTH} deep")));
        }
        self.check_size(ty, Packing::Std430, span).map(|()| ty)
    }

    pub(crate) fn check_size(&mut self, ty: Type, packing: Packing, span: Span) -> Checked<()> {
        if self.module.types.extent(ty, Layout::new(packing)).size > MAX_TYPE_BYTES {
            return self.fail(codes::LIMIT.at(span, "this type is larger than the limit of 4 GiB"));
        }
        Ok(())
    }

    /// Refuses a type with a dimension whose size is left out.
    pub(crate) fn sized(&mut self, ty: Type, span: Span) -> Checked<Type> {
        let types = &self.module.types;
        let mut dimensions = std::iter::successors(types.as_array(ty), |&(element, _)| types.as_array(element));
        if dimensions.any(|(_, length)| length == ArrayLength::Runtime) {
            let label = format!("this is `{}`", self.type_name(ty));
            return self.fail(codes::BAD_ARRAY_SIZE.at(span, "this array needs a size").label(label));
        }
        Ok(ty)
    }

    /// Like [`sized`](Self::sized), but the outermost size may be left out.
    pub(crate) fn sized_inside(&mut self, ty: Type, span: Span) -> Checked<Type> {
        match self.module.types.as_array(ty) {
            Some((element, _)) => self.sized(element, span).map(|_| ty),
            None => Ok(ty),
        }
    }

    fn struct_definition(&mut self, definition: &ast::Struct) -> Checked<Type> {
        let members = self.members(definition.members, |checker, qualified, member| {
            checker.restrict(qualified, Allowed::DATA, "a member of a struct");
            checker.sized(member.ty, member.span).map(drop)
        });
        let ty = self.add_struct(definition.name, members, false, definition.span);
        if let Some(name) = definition.name {
            self.declare(name, ty.map_or_else(Symbol::Poisoned, Symbol::Type));
        }
        ty
    }

    pub(crate) fn add_struct(
        &mut self,
        name: Option<Ident>,
        members: Members,
        is_block: bool,
        span: Span,
    ) -> Checked<Type> {
        match members.list.len() {
            0 if members.is_damaged || self.source_is_partial => return Err(self.reported()),
            0 => return self.fail(codes::BAD_DECLARATION.at(span, "a struct or block needs at least one member")),
            1..=MAX_MEMBERS => {}
            _ => return self.fail(codes::LIMIT.at(span, format!("a struct may have at most {MAX_MEMBERS} members"))),
        }
        let name = name.map(|ident| ident.name);
        let ty = self.module.types.add_struct(StructType { name, members: members.list, is_block });
        if members.is_damaged {
            self.damaged_structs.insert(ty);
        }
        self.within_limits(ty, span)
    }

    /// The members of a struct or block. `complete` checks each one's qualifiers and applies them.
    pub(crate) fn members(
        &mut self,
        lines: List<ast::Variables>,
        mut complete: impl FnMut(&mut Self, &Qualified, &mut Member) -> Checked<()>,
    ) -> Members {
        let tree = self.tree;
        let mut members = Members { list: Vec::with_capacity(lines.len()), is_damaged: false };
        let mut declared = FxHashMap::with_capacity_and_hasher(lines.len(), Default::default());
        for line in &tree.members[lines] {
            let qualified = self.qualifiers(line.qualifiers);
            let base = self.member_base_type(line);
            members.is_damaged |= base.is_err();
            for declarator in &tree.declarators[line.declarators] {
                let Ident { name, span } = declarator.name;
                if let Some(earlier) = declared.insert(name, span) {
                    let message = format!("the member `{}` is declared twice", self.text(name));
                    self.report(codes::REDECLARED.at(span, message).also(earlier, "first declared here"));
                    continue;
                }
                let member = base.and_then(|base| self.member(base, declarator, &qualified));
                match member.and_then(|mut member| complete(self, &qualified, &mut member).map(|()| member)) {
                    Ok(member) => members.list.push(member),
                    Err(_) => members.is_damaged = true,
                }
            }
        }
        members
    }

    fn member_base_type(&mut self, line: &ast::Variables) -> Checked<Type> {
        let ty = self.value_type(&line.ty)?;
        if matches!(line.ty.base, BaseType::Struct(_)) && self.dialect.version > 110 {
            let diagnostic =
                codes::BAD_DECLARATION.at(line.ty.span, "a struct cannot be defined inside a struct or block");
            self.report(diagnostic.help("define it first, and name it here"));
        } else if line.declarators.is_empty() {
            return self.fail(codes::BAD_DECLARATION.at(line.ty.span, "this member needs a name"));
        }
        Ok(ty)
    }

    fn member(&mut self, base: Type, declarator: &ast::Declarator, qualified: &Qualified) -> Checked<Member> {
        let Ident { name, span } = declarator.name;
        if let Some(initializer) = declarator.initializer {
            self.report(
                codes::BAD_INITIALIZER.at(self.tree.exprs[initializer].span, "a member cannot have an initializer"),
            );
        }
        // A `gl_` name is for the owner to judge: `gl_PerVertex` has such members.
        if self.is_reserved_type_name(self.text(name)) {
            self.check_not_reserved(declarator.name)?;
        }
        let mut member = Member::new(name, self.with_dimensions(base, declarator.dimensions)?, span);
        self.check_member_is_not_for_rays(member.ty, span)?;
        let precision = self.declared_precision(qualified, member.ty, span);
        member.decorations.qualities = precision.qualities() | (qualified.qualities & Qualities::PRECISE);
        member.decorations.tag = self.tag_for(qualified, member.ty);
        qualified.raw.decorate(&mut member.decorations);
        Ok(member)
    }
}
