//! What an editor wants to know of a shader: its declarations, their uses, and the built-ins that it has.
//!
//! The checker notes these as it goes, so the editor and the compiler resolve every name alike.

mod built_ins;
mod declarations;

use rustc_hash::FxHashMap;
use seedance_grammar::ast::{self, Ident};
use seedance_ir::{Scalar, Type};
use seedance_source::{Diagnostics, Span};

use crate::checker::Checker;
use crate::decl::SignatureId;
use crate::expr::Callee;
use crate::scope::Symbol;
use crate::types::BuiltInType;
use crate::{Options, Unit};

#[derive(Default)]
pub struct Outline {
    pub declarations: Vec<Declaration>,
    /// Each name that was resolved, and the position of its declaration.
    pub uses: Vec<(Span, usize)>,
    /// Of every type that a declaration has, and of its parts.
    pub shapes: FxHashMap<Type, Shape>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Variable,
    Parameter,
    Constant,
    Member,
    Type,
    Block,
    Function,
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: String,
    pub kind: Kind,
    /// Of the name. A built-in has [`Span::NONE`].
    pub span: Span,
    /// Where the name can be used by itself.
    pub scope: Scope,
    /// The struct or block of a member.
    pub parent: Option<usize>,
    /// The end of a function's body.
    pub end: Span,
    /// As GLSL would declare it. A built-in function has one for each overload.
    pub labels: Vec<String>,
    /// A sentence on where it lies, or on what a built-in does.
    pub facts: String,
    /// Of the value, or of what calling it gives.
    pub ty: Option<Type>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Global,
    Within(Span),
    /// It is only reached through a `.`.
    Nowhere,
}

/// What can follow a value of some type.
#[derive(Clone, Debug, Default)]
pub struct Shape {
    pub name: String,
    /// How many components a swizzle can choose from.
    pub lanes: u8,
    pub element: Option<Type>,
    pub members: Vec<(String, Type)>,
}

impl Declaration {
    fn new(name: &str, kind: Kind, span: Span, label: String, ty: Option<Type>) -> Self {
        let (name, labels) = (name.to_owned(), vec![label]);
        Self { name, kind, span, scope: Scope::Global, parent: None, end: span, labels, facts: String::new(), ty }
    }
}

#[derive(Default)]
pub(crate) struct Recorder {
    pub(crate) scopes: Vec<Span>,
    /// A name, and the name in its declaration. Of two entries for one name the later holds.
    pub(crate) uses: Vec<(Span, Span)>,
    pub(crate) functions: Vec<(SignatureId, ast::Function)>,
    declared: Vec<(Ident, Symbol, Scope)>,
}

impl Recorder {
    pub(crate) fn declare(&mut self, ident: Ident, symbol: Symbol) {
        self.declared.push((ident, symbol, self.scopes.last().map_or(Scope::Global, |&span| Scope::Within(span))));
    }
}

/// Checks all of `tree`, however many errors it has.
pub fn outline(tree: &ast::Tree, unit: Unit, options: &Options, diagnostics: &mut Diagnostics) -> Outline {
    let mut checker = Checker::new(tree, unit, options, diagnostics);
    checker.recorder = Some(Box::default());
    tree.items.iter().for_each(|&item| checker.declaration(item));
    checker.finish_interface();
    let mut outline =
        checker.recorder.take().map(|recorder| checker.outline_declarations(&recorder)).unwrap_or_default();
    checker.outline_built_ins(&mut outline.declarations);
    let scalars = [Scalar::Bool, Scalar::I32, Scalar::U32, Scalar::F32, Scalar::F64];
    let swizzled = scalars.into_iter().flat_map(|scalar| (2..=4).map(move |lanes| Type::vector(scalar, lanes)));
    outline.shapes = checker.shapes(outline.declarations.iter().filter_map(|it| it.ty).chain(swizzled).collect());
    outline
}

/// Whether `name` is a built-in type in some version.
pub fn is_type_name(name: &str) -> bool {
    BuiltInType::from_name(name).is_some()
}

impl Checker<'_> {
    #[inline]
    pub(crate) fn record(&mut self, note: impl FnOnce(&mut Recorder)) {
        if let Some(recorder) = &mut self.recorder {
            note(recorder);
        }
    }

    #[inline]
    pub(crate) fn record_use(&mut self, ident: Ident) {
        if let Some(recorder) = &mut self.recorder {
            recorder.uses.extend(self.scopes.lookup(ident.name).map(|binding| (ident.span, binding.span)));
        }
    }

    #[inline]
    pub(crate) fn record_call(&mut self, name: Ident, callee: Callee) {
        if let Some(recorder) = &mut self.recorder {
            recorder.uses.push((
                name.span,
                if let Callee::Declared(id) = callee { self.functions[id].name.span } else { Span::NONE },
            ));
        }
    }

    fn shapes(&self, mut pending: Vec<Type>) -> FxHashMap<Type, Shape> {
        let (types, mut shapes) = (&self.module.types, FxHashMap::default());
        while let Some(ty) = pending.pop() {
            shapes.entry(ty).or_insert_with(|| {
                let members = types.as_struct(ty).map(|definition| &definition.members[..]);
                let shape = Shape {
                    name: self.type_name(ty),
                    lanes: ty.as_numeric().filter(|numeric| !numeric.is_matrix()).map_or(0, |vector| vector.rows),
                    element: types.part(ty, 0).filter(|_| members.is_none()),
                    members: members
                        .into_iter()
                        .flatten()
                        .map(|member| (self.text(member.name).to_owned(), member.ty))
                        .collect(),
                };
                pending.extend(shape.members.iter().map(|&(_, ty)| ty).chain(shape.element));
                shape
            });
        }
        shapes
    }
}
