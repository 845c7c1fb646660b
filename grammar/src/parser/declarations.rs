//! The grammar's actions for declarations.
//!
//! Qualifiers, dimensions, declarators and parameters never hold others of their kind, so their lists grow in place
//! in the tree's pools.

use seedance_source::{List, Span};

use super::builder::{Builder, Draft, Mark, NotAType};
use super::lexeme::{At, Terminal};
use crate::ast::*;

impl Builder<'_> {
    pub(super) fn item(&mut self, decl: DeclId) {
        self.tree.items.push(decl);
    }

    pub(super) fn empty_item(&mut self, semicolon: At) {
        self.empty_items.push(self.span(semicolon));
    }

    fn draft(&mut self, ty: TypeSpec) -> Draft {
        self.drafts.push((ty.span.start, Variables { qualifiers: Qualifiers::default(), ty, declarators: List::EMPTY }))
    }

    fn drafted(&mut self, draft: Draft) -> &mut Variables {
        &mut self.drafts[draft].1
    }

    /// The declaration that runs from the start of `draft` to `end`.
    fn decl(&mut self, draft: Draft, kind: DeclKind, end: Span) -> DeclId {
        self.tree.decls.push(Decl { kind, span: Span::new(self.drafts[draft].0, end.end) })
    }

    pub(super) fn bad_decl(&mut self, at: At) -> DeclId {
        self.tree.decls.push(Decl { kind: DeclKind::Error, span: self.span(at) })
    }

    pub(super) fn type_draft(&mut self, at: At, base: BaseType) -> Draft {
        self.draft(TypeSpec { base, dimensions: List::EMPTY, span: self.span(at) })
    }

    pub(super) fn named_type(&mut self, name: At) -> Draft {
        self.type_draft(name, BaseType::Named(self.ident(name)))
    }

    pub(super) fn generic_type(&mut self, generic: ExprId) -> Draft {
        let span = self.tree.exprs[generic].span;
        self.draft(TypeSpec { base: BaseType::Generic(generic), dimensions: List::EMPTY, span })
    }

    pub(super) fn struct_type(&mut self, start: At, name: Option<At>, members: Mark, end: At) -> Draft {
        let members = self.finish_members(members);
        let span = self.span(start).to(self.span(end));
        let id = self.tree.structs.push(Struct { name: name.map(|name| self.ident(name)), members, span });
        self.draft(TypeSpec { base: BaseType::Struct(id), dimensions: List::EMPTY, span })
    }

    pub(super) fn array_type(&mut self, draft: Draft, dimensions: List<Dimension>) -> Draft {
        if let Some(&last) = self.tree.dimensions[dimensions].last() {
            let ty = &mut self.drafted(draft).ty;
            (ty.dimensions, ty.span) = (dimensions, ty.span.to(last.span));
        }
        draft
    }

    /// Reads `name[a][b]` again as a type.
    pub(super) fn expr_as_type(&mut self, expr: ExprId) -> Result<Draft, NotAType> {
        let (mut inner, mut dimensions) = (expr, List::EMPTY);
        let base = loop {
            match self.tree.exprs[inner] {
                _ if self.last_parenthesized == Some(inner) => return Err(NotAType),
                Expr { kind: ExprKind::Name(name), span } => break BaseType::Named(Ident { name, span }),
                Expr { kind: ExprKind::Generic(..), .. } => break BaseType::Generic(inner),
                Expr { kind: ExprKind::Index(base, size), span } => {
                    let span = self.tree.exprs[base].span.after().to(span);
                    dimensions = self.tree.dimensions.extended(dimensions, [Dimension { size, span }]);
                    inner = base;
                }
                _ => return Err(NotAType),
            }
        };
        self.tree.dimensions[dimensions].reverse();
        Ok(self.draft(TypeSpec { base, dimensions, span: self.tree.exprs[expr].span }))
    }

    pub(super) fn push_dimension(
        &mut self,
        list: List<Dimension>,
        open: At,
        size: Option<ExprId>,
        close: At,
    ) -> List<Dimension> {
        self.tree.dimensions.extended(list, [Dimension { size, span: self.span(open).to(self.span(close)) }])
    }

    /// A draft that has no type yet, to gather qualifiers in.
    pub(super) fn qualifier_draft(&mut self, start: At) -> Draft {
        self.type_draft(start, BaseType::Error)
    }

    pub(super) fn qualify(&mut self, qualifiers: Draft, typed: Draft) -> Draft {
        self.drafted(qualifiers).ty = self.drafted(typed).ty;
        qualifiers
    }

    fn push_qualifier(&mut self, draft: Draft, kind: QualifierKind, span: Span) -> Draft {
        let list = &mut self.drafts[draft].1.qualifiers.list;
        *list = self.tree.qualifiers.extended(*list, [Qualifier { kind, span }]);
        draft
    }

    pub(super) fn push_keyword(&mut self, draft: Draft, at: At) -> Draft {
        let kind = match self.terminal(at) {
            Terminal::Qualifier(keyword) => QualifierKind::Keyword(keyword),
            _ => QualifierKind::Precision(self.precision_at(at)),
        };
        self.push_qualifier(draft, kind, self.span(at))
    }

    fn precision_at(&self, at: At) -> Precision {
        let Terminal::PrecisionQualifier(precision) = self.terminal(at) else {
            unreachable!("the grammar matched a precision qualifier")
        };
        precision
    }

    pub(super) fn push_layout(&mut self, draft: Draft, name: At, value: Option<ExprId>) -> Draft {
        let name = self.ident(name);
        let span = value.map_or(name.span, |value| name.span.to(self.tree.exprs[value].span));
        self.push_qualifier(draft, QualifierKind::Layout(name, value), span)
    }

    pub(super) fn push_spirv(&mut self, draft: Draft, word: At, arguments: Mark, end: At) -> Draft {
        let Terminal::SpirvQualifier(qualifier) = self.terminal(word) else {
            unreachable!("the grammar matched a `spirv_` qualifier")
        };
        let kind = QualifierKind::Spirv(qualifier, self.finish_exprs(arguments));
        self.push_qualifier(draft, kind, self.span(word).to(self.span(end)))
    }

    pub(super) fn attribute(&mut self, name: At, arguments: Option<Mark>, end: At) -> List<Attribute> {
        let arguments = arguments.map_or(List::EMPTY, |arguments| self.finish_exprs(arguments));
        self.tree.attributes.add([Attribute {
            name: self.ident(name),
            arguments,
            span: self.span(name).to(self.span(end)),
        }])
    }

    pub(super) fn join_attributes(&mut self, first: List<Attribute>, second: List<Attribute>) -> List<Attribute> {
        self.tree.attributes.joined(first, second)
    }

    /// Adds attributes that follow the others of `draft`.
    pub(super) fn push_attributes(&mut self, draft: Draft, later: List<Attribute>) -> Draft {
        let attributes = &mut self.drafts[draft].1.qualifiers.attributes;
        *attributes = self.tree.attributes.joined(*attributes, later);
        draft
    }

    /// Adds attributes that stand before `draft`.
    pub(super) fn attribute_draft(&mut self, earlier: List<Attribute>, draft: Draft) -> Draft {
        let attributes = &mut self.drafts[draft].1.qualifiers.attributes;
        *attributes = self.tree.attributes.joined(earlier, *attributes);
        draft
    }

    pub(super) fn attribute_decl(&mut self, earlier: List<Attribute>, decl: DeclId) -> DeclId {
        match &mut self.tree.decls[decl].kind {
            DeclKind::Variables(Variables { qualifiers, .. })
            | DeclKind::Block { qualifiers, .. }
            | DeclKind::Function(Function { qualifiers, .. })
            | DeclKind::Defaults(qualifiers)
            | DeclKind::Requalify(qualifiers, _) => {
                qualifiers.attributes = self.tree.attributes.joined(earlier, qualifiers.attributes);
            }
            DeclKind::Precision(..) | DeclKind::Error => {}
        }
        decl
    }

    pub(super) fn declare(
        &mut self,
        draft: Draft,
        name: At,
        dimensions: List<Dimension>,
        initializer: Option<ExprId>,
    ) -> Draft {
        let declarator = Declarator { name: self.ident(name), dimensions, initializer };
        let declarators = &mut self.drafts[draft].1.declarators;
        *declarators = self.tree.declarators.extended(*declarators, [declarator]);
        draft
    }

    pub(super) fn variables(&mut self, draft: Draft, end: At) -> DeclId {
        self.decl(draft, DeclKind::Variables(self.drafts[draft].1), self.span(end))
    }

    pub(super) fn condition_decl(&mut self, draft: Draft, name: At, initializer: ExprId) -> Condition {
        self.declare(draft, name, List::EMPTY, Some(initializer));
        Condition::Decl(self.decl(draft, DeclKind::Variables(self.drafts[draft].1), self.tree.exprs[initializer].span))
    }

    pub(super) fn defaults(&mut self, draft: Draft, end: At) -> DeclId {
        self.decl(draft, DeclKind::Defaults(self.drafts[draft].1.qualifiers), self.span(end))
    }

    pub(super) fn push_ident(&mut self, list: List<Ident>, name: At) -> List<Ident> {
        self.tree.idents.extended(list, [self.ident(name)])
    }

    pub(super) fn requalify(&mut self, draft: Draft, names: List<Ident>, end: At) -> DeclId {
        self.decl(draft, DeclKind::Requalify(self.drafts[draft].1.qualifiers, names), self.span(end))
    }

    pub(super) fn precision(&mut self, start: At, precision: At, ty: Draft, end: At) -> DeclId {
        let kind = DeclKind::Precision(self.precision_at(precision), self.drafted(ty).ty);
        self.tree.decls.push(Decl { kind, span: self.span(start).to(self.span(end)) })
    }

    pub(super) fn first_member(&mut self, member: Draft) -> Mark {
        self.push_member(Mark(self.members.len() as u32), member)
    }

    pub(super) fn push_member(&mut self, list: Mark, member: Draft) -> Mark {
        self.members.push(self.drafts[member].1);
        list
    }

    fn finish_members(&mut self, list: Mark) -> List<Variables> {
        self.tree.members.add(self.members.drain(list.0 as usize..))
    }

    pub(super) fn block_decl(
        &mut self,
        draft: Draft,
        name: At,
        members: Mark,
        instance: Option<(At, List<Dimension>)>,
        end: At,
    ) -> DeclId {
        let kind = DeclKind::Block {
            qualifiers: self.drafted(draft).qualifiers,
            name: self.ident(name),
            members: self.finish_members(members),
            instance: instance.map(|(name, dimensions)| Declarator {
                name: self.ident(name),
                dimensions,
                initializer: None,
            }),
        };
        self.decl(draft, kind, self.span(end))
    }

    pub(super) fn push_param(&mut self, list: List<Param>, draft: Draft) -> List<Param> {
        let Variables { qualifiers, ty, declarators } = self.drafts[draft].1;
        let declarator = self.tree.declarators[declarators].first();
        let dimensions = declarator.map_or(List::EMPTY, |declarator| declarator.dimensions);
        self.tree
            .params
            .extended(list, [Param { qualifiers, ty, name: declarator.map(|declarator| declarator.name), dimensions }])
    }

    pub(super) fn function(&mut self, draft: Draft, name: At, params: List<Param>, end: At) -> DeclId {
        let Variables { qualifiers, ty: result, .. } = self.drafts[draft].1;
        let function = Function { qualifiers, result, name: self.ident(name), params, body: None, body_tokens: 0 };
        self.decl(draft, DeclKind::Function(function), self.span(end))
    }

    pub(super) fn define(&mut self, prototype: DeclId, body: StmtId) -> DeclId {
        if let Decl { kind: DeclKind::Function(function), span } = &mut self.tree.decls[prototype] {
            function.body_tokens = self.block_tokens;
            (function.body, *span) = (Some(body), span.to(self.tree.stmts[body].span));
        }
        prototype
    }
}
