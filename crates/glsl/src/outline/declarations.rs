//! Describes what the shader declares.

use rustc_hash::{FxHashMap, FxHashSet};
use seedance_grammar::ast::{self, Ident};
use seedance_ir::{ConstantKind, Contents, Decorations, Layout, Space, Type};
use seedance_source::Span;

use super::{Declaration, Kind, Outline, Recorder, Scope};
use crate::checker::Checker;
use crate::decl::{SignatureId, Variable};
use crate::scope::Symbol;

/// The declarations so far, and the position of each by the span of its name.
#[derive(Default)]
struct Found {
    list: Vec<Declaration>,
    positions: FxHashMap<Span, usize>,
}

impl Found {
    /// A member of a block without an instance name is also a variable, and is listed once.
    fn add(&mut self, declaration: Declaration) -> usize {
        *self.positions.entry(declaration.span).or_insert_with(|| {
            self.list.push(declaration);
            self.list.len() - 1
        })
    }
}

fn storage_word(space: Space) -> &'static str {
    match space {
        Space::Input => "in ",
        Space::Output => "out ",
        Space::Uniform | Space::PushConstant | Space::Handle => "uniform ",
        Space::Buffer => "buffer ",
        Space::Shared => "shared ",
        _ => "",
    }
}

fn placement(decorations: &Decorations) -> String {
    match (decorations.binding, decorations.location) {
        (Some(binding), _) => format!("Set {}, binding {binding}. ", decorations.set.unwrap_or(0)),
        (None, Some(location)) => format!("Location {location}. "),
        (None, None) => String::new(),
    }
}

impl Checker<'_> {
    pub(super) fn outline_declarations(&self, recorder: &Recorder) -> Outline {
        let (mut found, mut uses) = (Found::default(), FxHashMap::from_iter(recorder.uses.iter().copied()));
        for &(ident, symbol, scope) in &recorder.declared {
            self.declaration_of_symbol(ident, symbol)
                .map(|declaration| found.add(Declaration { scope, ..declaration }));
        }
        // A function is where its body is, and a prototype is one more use.
        let (definitions, prototypes): (Vec<_>, Vec<_>) =
            recorder.functions.iter().partition(|(_, function)| function.body.is_some());
        for (id, function) in definitions.into_iter().chain(prototypes) {
            let first = self.functions[id].name.span;
            let position = found
                .positions
                .get(&first)
                .copied()
                .unwrap_or_else(|| found.add(self.declaration_of_function(id, &function)));
            found.positions.insert(first, position);
            uses.insert(function.name.span, first);
            for name in self.tree.params[function.params].iter().filter_map(|param| param.name) {
                found
                    .positions
                    .get(&name.span)
                    .into_iter()
                    .for_each(|&position| found.list[position].kind = Kind::Parameter);
            }
        }
        self.outline_members(&mut found);
        self.outline_offsets(&mut found);
        let uses =
            uses.into_iter().filter_map(|(span, declared)| Some((span, *found.positions.get(&declared)?))).collect();
        Outline { declarations: found.list, uses, shapes: FxHashMap::default() }
    }

    fn declaration_of_symbol(&self, Ident { name, span }: Ident, symbol: Symbol) -> Option<Declaration> {
        let name = self.text(name);
        Some(match symbol {
            Symbol::Variable(id) => self.declaration_of_variable(&self.variables[id], span),
            Symbol::Constant(value) => {
                let (constants, constant) = (&self.module.constants, value.value.as_constant()?);
                let default = constants.default_of(constant);
                let integer = constants.as_integer(default).map(|number| number.to_string());
                let float = || {
                    constants.as_float(default).map(|number| {
                        if value.ty == Type::F64 { format!("{number:?}") } else { format!("{:?}", number as f32) }
                    })
                };
                let number =
                    integer.or_else(float).or_else(|| constants.as_bool(default).map(|truth| truth.to_string()));
                let label = format!(
                    "const {} {name}{}",
                    self.type_name(value.ty),
                    number.map(|number| format!(" = {number}")).unwrap_or_default()
                );
                let mut declaration = Declaration::new(name, Kind::Constant, span, label, Some(value.ty));
                if let ConstantKind::Specializable { id, .. } = constants.kind(constant) {
                    declaration.facts = format!("Specialization constant {id}.");
                }
                declaration
            }
            Symbol::Type(ty) => Declaration::new(name, Kind::Type, span, format!("struct {name}"), Some(ty)),
            Symbol::Block => Declaration::new(name, Kind::Block, span, format!("block {name}"), None),
            _ => return None,
        })
    }

    pub(super) fn declaration_of_variable(&self, variable: &Variable, span: Span) -> Declaration {
        let (name, storage) =
            (self.text(variable.name), if variable.is_const { "const " } else { storage_word(variable.space) });
        let label = format!("{storage}{} {name}", self.type_name(variable.ty));
        let facts = variable
            .root
            .as_global()
            .map(|global| placement(&self.module.globals[global].decorations))
            .unwrap_or_default();
        Declaration { facts, ..Declaration::new(name, Kind::Variable, span, label, Some(variable.ty)) }
    }

    fn declaration_of_function(&self, id: SignatureId, function: &ast::Function) -> Declaration {
        let (signature, name) = (&self.functions[id], self.text(function.name.name));
        let params = signature.params.iter().zip(&self.tree.params[function.params]).map(|(param, written)| {
            let name = written.name.map(|name| format!(" {}", self.text(name.name))).unwrap_or_default();
            format!("{}{}{name}", param.passing.prefix(), self.type_name(param.ty))
        });
        let result = signature.result.map_or("void".to_owned(), |ty| self.type_name(ty));
        let label = format!("{result} {name}({})", params.collect::<Vec<_>>().join(", "));
        let end = function.body.map_or(function.name.span, |body| self.tree.stmts[body].span);
        Declaration { end, ..Declaration::new(name, Kind::Function, function.name.span, label, signature.result) }
    }

    fn outline_members(&self, found: &mut Found) {
        let types = &self.module.types;
        let mut owners = FxHashMap::<String, Vec<usize>>::default();
        for (position, owner) in
            found.list.iter().enumerate().filter(|(_, it)| matches!(it.kind, Kind::Type | Kind::Block))
        {
            owners.entry(owner.name.clone()).or_default().push(position);
        }
        for definition in types.compound().filter_map(|ty| types.as_struct(ty)) {
            for member in definition.members.iter().filter(|member| !member.span.is_none()) {
                let (name, named_so) =
                    (self.text(member.name), definition.name.and_then(|name| owners.get(self.text(name))));
                let before = named_so
                    .into_iter()
                    .flatten()
                    .rfind(|&&owner| found.list[owner].span.start <= member.span.start)
                    .copied();
                let declaration = Declaration::new(
                    name,
                    Kind::Member,
                    member.span,
                    format!("{} {name}", self.type_name(member.ty)),
                    Some(member.ty),
                );
                let position = found.add(Declaration { scope: Scope::Nowhere, ..declaration });
                found.list[position].parent = before;
            }
        }
    }

    /// A struct that lies in several blocks is described as it lies in the first.
    fn outline_offsets(&self, found: &mut Found) {
        let (types, mut seen) = (&self.module.types, FxHashSet::default());
        let blocks =
            self.module.globals.values().filter_map(|global| Some((global.ty(), Layout::new(global.packing?))));
        let mut pending: Vec<_> = blocks.rev().collect();
        while let Some((ty, layout)) = pending.pop() {
            let Some(definition) = types.as_struct(types.innermost(ty)) else { continue };
            for (member, (offset, extent)) in
                definition.members.iter().zip(types.place_members(&definition.members, layout))
            {
                let Some(&position) = found.positions.get(&member.span).filter(|_| seen.insert(member.span)) else {
                    continue;
                };
                let size = match types.as_array(member.ty) {
                    Some((element, _)) if types.contents(member.ty).contains(Contents::RUNTIME_ARRAY) => {
                        format!("stride {}", types.array_stride(element, layout.of_member(member)))
                    }
                    _ => format!("size {}", extent.size),
                };
                found.list[position].facts += &format!("Offset {offset}, {size} ({}).", layout.packing.name());
                pending.push((member.ty, layout.of_member(member)));
            }
        }
    }
}
