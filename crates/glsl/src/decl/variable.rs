//! Variables and constants, local and global.

use seedance_grammar::ast::{self, Declarator, ExprId, Ident};
use seedance_ir::{
    ArrayLength, Block, Builder, ConstantKind, Contents, Decorations, Global, GlobalId, Inst, Module, Op, Qualities,
    Space, Type, Value,
};
use seedance_source::{Handle, Name, Span};

use super::{Allowed, Lifted, Number, Qualified};
use crate::checker::{Checked, Checker};
use crate::codes;
use crate::expr::{Precision, Rvalue};
use crate::features::{GLOBAL_INITIALIZERS, PACK_420};
use crate::scope::Symbol;

seedance_source::handle! { pub(crate) struct VariableId; }

/// A name for memory: all that `root` points to, or one `member` of it.
pub(crate) struct Variable {
    pub(crate) name: Name,
    pub(crate) span: Span,
    pub(crate) root: Value,
    pub(crate) member: Option<u32>,
    pub(crate) space: Space,
    pub(crate) ty: Type,
    pub(crate) precision: Precision,
    pub(crate) qualities: Qualities,
    pub(crate) is_const: bool,
    /// The first write, not counting an initializer.
    pub(crate) written: Option<Span>,
    pub(crate) origin: Origin,
}

pub(crate) enum Origin {
    Plain,
    /// A local or a parameter that gets its first value from this store.
    Initialized(Block, Inst),
    /// A built-in whose value is made from what its memory holds.
    Derived(fn(&mut Builder<'_>, Value) -> Value),
    /// It has no memory of its own.
    Lifted(Box<Lifted>),
}

impl Variable {
    pub(crate) fn new(Ident { name, span }: Ident, root: Value, space: Space, ty: Type, qualities: Qualities) -> Self {
        let (precision, origin) = (Precision::from_qualities(qualities), Origin::Plain);
        Self { name, span, root, member: None, space, ty, precision, qualities, is_const: false, written: None, origin }
    }

    pub(crate) fn of_global(ident: Ident, id: GlobalId, module: &Module) -> Self {
        let global = &module.globals[id];
        Self::new(ident, id.into(), global.space, global.ty(), global.decorations.qualities)
    }

    /// A member of a block that has no instance name.
    pub(crate) fn of_member(id: GlobalId, index: u32, module: &Module) -> Self {
        let global = &module.globals[id];
        let member = &module.types.as_struct(global.ty()).expect("a block").members[index as usize];
        let (ident, qualities) = (
            Ident { name: member.name, span: member.span },
            global.decorations.qualities | member.decorations.qualities,
        );
        Self { member: Some(index), ..Self::new(ident, id.into(), global.space, member.ty, qualities) }
    }
}

impl Checker<'_> {
    pub(super) fn variable_declaration(&mut self, variables: &ast::Variables) -> Checked<()> {
        let qualified = self.qualifiers(variables.qualifiers);
        let base = self.value_type(&variables.ty);
        let space = if self.scopes.is_global() { self.space_of(&qualified) } else { Ok(Space::Function) };
        if variables.declarators.is_empty() {
            self.check_empty_declaration(base?, variables.ty.span);
        }
        for declarator in &self.tree.declarators[variables.declarators] {
            match base.and_then(|base| Ok((self.with_dimensions(base, declarator.dimensions)?, space?))) {
                Ok((ty, space)) => self.declarator(&qualified, declarator, space, ty),
                Err(reported) => {
                    declarator
                        .initializer
                        .into_iter()
                        .for_each(|initializer| self.check_initializer_alone(initializer));
                    self.declare(declarator.name, Symbol::Poisoned(reported));
                }
            }
        }
        Ok(())
    }

    pub(crate) fn check_empty_declaration(&mut self, ty: Type, span: Span) {
        if self.dialect.is_es() {
            let _ = self.sized(ty, span);
        }
    }

    fn declarator(&mut self, qualified: &Qualified, declarator: &Declarator, space: Space, ty: Type) {
        let (ident, initializer) = (declarator.name, declarator.initializer);
        if matches!(space, Space::Input | Space::Output)
            && self.text(ident.name).starts_with("gl_")
            && !qualified.raw.has_decorations()
        {
            self.refuse_initializer(initializer, "a built-in variable");
            let _ = self.redeclare_built_in(ident, qualified, space, ty);
        } else if initializer.is_some() || !self.gives_size_to_earlier(ident, space, ty) {
            let symbol = match space {
                _ if self.module.types.is_ray_state(ty) => {
                    self.ray_state(qualified, declarator, ty).map(Symbol::Variable)
                }
                Space::Function | Space::Private => self.own_variable(qualified, declarator, space, ty),
                _ => self.interface_variable(qualified, declarator, space, ty).map(Symbol::Variable),
            };
            if let Ok(Symbol::Variable(id)) = symbol {
                self.decorate_variable(id, &qualified.raw);
            } else if symbol.is_ok() {
                self.refuse_decorations(&qualified.raw, ident.span, "a constant");
            }
            match symbol.unwrap_or_else(Symbol::Poisoned) {
                symbol if self.is_micromap_switch(ident.name) => self.redeclare_micromap_switch(ident, symbol),
                symbol => self.declare(ident, symbol),
            }
        }
    }

    pub(crate) fn refuse_initializer(&mut self, initializer: Option<ExprId>, subject: &str) {
        if let Some(initializer) = initializer {
            self.report(
                codes::BAD_INITIALIZER.at(self.span_of(initializer), format!("{subject} cannot have an initializer")),
            );
        }
    }

    /// `float a[]; float a[4];`
    fn gives_size_to_earlier(&mut self, ident: Ident, space: Space, ty: Type) -> bool {
        let Some((element, length)) = self.module.types.as_array(ty) else { return false };
        let Some(Symbol::Variable(id)) = self.scopes.lookup_here(ident.name).map(|binding| binding.symbol) else {
            return false;
        };
        let earlier = &self.variables[id];
        let same_space = earlier.space == space || (earlier.space, space) == (Space::Handle, Space::Uniform);
        if !same_space || self.module.types.as_array(earlier.ty) != Some((element, ArrayLength::Runtime)) {
            return false;
        }
        match length {
            ArrayLength::Fixed(size) => self.settle_size(id, size, ident.span),
            ArrayLength::Runtime => {}
            ArrayLength::Specialized { .. } => return false,
        }
        true
    }

    /// The type of a variable that has no initializer to give it a size.
    pub(crate) fn implicitly_sized(&mut self, ty: Type, span: Span) -> Checked<Type> {
        if self.dialect.is_es() { self.sized(ty, span) } else { self.sized_inside(ty, span) }
    }

    /// A variable or a constant that only this invocation sees.
    fn own_variable(
        &mut self,
        qualified: &Qualified,
        declarator: &Declarator,
        space: Space,
        ty: Type,
    ) -> Checked<Symbol> {
        let (ident, is_const) = (declarator.name, qualified.has(Allowed::CONST));
        let of_locals = Allowed::NON_UNIFORM | Allowed::CONST | Allowed::DATA | Allowed::MEMORY;
        let (allowed, subject) = match space {
            Space::Function if declarator.initializer.is_some() => (of_locals, "a local variable"),
            Space::Function => (of_locals - Allowed::TAG, "a local variable without an initializer"),
            _ if is_const => (Allowed::CONST | Allowed::CONSTANT_ID | (Allowed::DATA - Allowed::TAG), "a constant"),
            _ => (Allowed::NON_UNIFORM | Allowed::MEMORY | (Allowed::DATA - Allowed::TAG), "a global variable"),
        };
        self.restrict(qualified, allowed, subject);
        if self.module.types.contents(ty).contains(Contents::OPAQUE) {
            let message = format!("`{}` can only be a uniform or a parameter", self.type_name(ty));
            return self.fail(codes::TYPE_NOT_ALLOWED.at(ident.span, message));
        }
        self.require_arithmetic(ty, ident.span, "variables of type");
        let precision = self.declared_precision(qualified, ty, ident.span);
        let qualities = precision.qualities()
            | (qualified.qualities & (Qualities::PRECISE | Qualities::NON_UNIFORM))
            | self.reference_qualities(qualified, ty);
        let first_inst = self.body.function.inst_capacity();
        let initial = match declarator.initializer.map(|initializer| self.initializer(initializer, ty)) {
            Some(Ok(value)) => Some(value),
            // Its uses can still be checked.
            Some(Err(_)) if !is_const && !self.module.types.contents(ty).contains(Contents::RUNTIME_ARRAY) => None,
            Some(Err(reported)) => return Err(reported),
            None if is_const => {
                let message = format!("the constant `{}` needs an initializer", self.text(ident.name));
                return self.fail(codes::BAD_INITIALIZER.at(ident.span, message));
            }
            None => None,
        };
        let ty = initial.map_or_else(|| self.implicitly_sized(ty, ident.span), |value| Ok(value.ty))?;
        let source = declarator.initializer.map_or(ident.span, |initializer| self.span_of(initializer));
        let is_constant = initial.is_some_and(|value| value.value.as_constant().is_some());
        let may_be_variable = match space {
            Space::Private => is_const && !qualified.has(Allowed::CONSTANT_ID) && self.reads_only_constants(first_inst),
            _ => self.dialect.has(PACK_420),
        };
        let is_folded = is_const && (!may_be_variable || (is_constant && qualified.tag.is_none()));
        let id = match initial {
            Some(value) if is_folded => {
                self.expect_constant(value, source, "the initializer of this `const`")?;
                return self.specialize(qualified, ident, Rvalue { precision, ..value }).map(Symbol::Constant);
            }
            _ if space == Space::Private => self.private_global(ident, ty, qualities, initial, source),
            _ => {
                let initial = initial.map(|value| self.tagged(qualified, ident, value));
                self.local(ident, ty, qualities, initial)
            }
        };
        self.variables[id].is_const = is_const;
        Ok(Symbol::Variable(id))
    }

    /// Whether the instructions from `first` on only compute with specialization constants, in ways that SPIR-V
    /// cannot express as constants. A `const` made so is computed when the shader starts.
    fn reads_only_constants(&self, first: usize) -> bool {
        let function = &self.body.function;
        let is_constant = |root: Value| {
            let is_table = root.as_global().is_some_and(|id| self.constant_tables.values().any(|&table| table == id));
            is_table
                || self
                    .variables
                    .values()
                    .rfind(|variable| variable.root == root)
                    .is_some_and(|variable| variable.is_const)
        };
        (first..function.inst_capacity()).map(Inst::from_index).all(|inst| match function[inst].op {
            Op::Load => is_constant(function.root(function.args(inst)[0])),
            op => op == Op::Access || seedance_ir::eval::can_evaluate(op),
        })
    }

    fn tagged(&mut self, qualified: &Qualified, Ident { name, span }: Ident, value: Rvalue) -> Value {
        let Some(tag) = self.tag_for(qualified, value.ty) else { return value.value };
        let inst = self.at(span).push(Op::Tag { tag, name }, &[value.value], &[value.ty]);
        self.body.function.result(inst)
    }

    /// A constant, which with a `constant_id` the host may change.
    pub(super) fn specialize(&mut self, qualified: &Qualified, ident: Ident, value: Rvalue) -> Checked<Rvalue> {
        let Some((id, span)) = qualified.layout.number_at(Number::ConstantId) else { return Ok(value) };
        if !value.ty.as_numeric().is_some_and(|ty| ty.is_scalar()) {
            let diagnostic = codes::BAD_LAYOUT.at(span, "only a scalar can be a specialization constant");
            return self.fail(diagnostic.also(ident.span, format!("this is `{}`", self.type_name(value.ty))));
        }
        let Some(default) = value.value.as_constant().filter(|&default| !self.module.constants.is_specialized(default))
        else {
            return self.fail(
                codes::NOT_CONSTANT.at(ident.span, "a specialization constant's default cannot depend on another"),
            );
        };
        if let Some(earlier) = self.interface.constant_ids.insert(id, span) {
            self.report(
                codes::OVERLAP.at(span, format!("`constant_id = {id}` is used twice")).also(earlier, "first used here"),
            );
        }
        let constant =
            self.module.constants.intern(value.ty, ConstantKind::Specializable { id, name: Some(ident.name), default });
        self.module.kept.push(constant.into());
        Ok(Rvalue { value: constant.into(), ..value })
    }

    pub(super) fn local(&mut self, ident: Ident, ty: Type, qualities: Qualities, initial: Option<Value>) -> VariableId {
        let root = self.allocate(Some(ident.name), ty, Precision::from_qualities(qualities).flags(), ident.span);
        if self.module.types.contents(ty).contains(Contents::RUNTIME_ARRAY) {
            self.body.unsized_locals.push(root);
        }
        let mut variable = Variable::new(ident, root, Space::Function, ty, qualities);
        if let Some(value) = initial {
            let mut builder = self.at(ident.span);
            builder.flags = crate::expr::store_flags(qualities);
            variable.origin = Origin::Initialized(builder.block, builder.push(Op::Store, &[root, value], &[]));
        }
        self.variables.push(variable)
    }

    fn private_global(
        &mut self,
        ident: Ident,
        ty: Type,
        qualities: Qualities,
        initial: Option<Rvalue>,
        source: Span,
    ) -> VariableId {
        let global = self.add_global(
            Some(ident.name),
            Space::Private,
            ty,
            Decorations { qualities, ..Decorations::default() },
            ident.span,
        );
        let id = self.variables.push(Variable::of_global(ident, global, &self.module));
        self.module.globals[global].initializer = initial.and_then(|value| value.value.as_constant());
        if let Some(value) = initial.filter(|value| value.value.as_constant().is_none()) {
            if self.dialect.version > 100 {
                self.require(GLOBAL_INITIALIZERS, source, "global initializers that are not constant");
            }
            let place = self.place_of(id);
            self.store(&place, value.value, ident.span);
        }
        id
    }

    pub(crate) fn add_global(
        &mut self,
        name: Option<Name>,
        space: Space,
        ty: Type,
        decorations: Decorations,
        span: Span,
    ) -> GlobalId {
        let mut global = Global::new(&mut self.module.types, name, space, ty, span);
        global.decorations = decorations;
        self.module.globals.push(global)
    }

    /// The decorations of the global or the member of a block that the variable is.
    pub(crate) fn decorations_of(&mut self, id: VariableId) -> Option<&mut Decorations> {
        let Variable { root, member, .. } = self.variables[id];
        let global = &mut self.module.globals[root.as_global()?];
        match (member, self.module.types.kind(global.ty())) {
            (None, _) => Some(&mut global.decorations),
            (Some(index), seedance_ir::TypeKind::Struct(block)) => {
                Some(self.module.types.member_decorations_mut(block, index as usize))
            }
            (Some(_), _) => None,
        }
    }

    pub(crate) fn add_qualities(&mut self, id: VariableId, qualities: Qualities) {
        self.variables[id].qualities |= qualities;
        if let Some(decorations) = self.decorations_of(id) {
            decorations.qualities |= qualities;
        }
    }
}
