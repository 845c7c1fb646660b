//! Describes the built-ins that this shader's stage, version and extensions have.

use rustc_hash::FxHashSet;
use seedance_grammar::ast::Ident;
use seedance_ir::Type;
use seedance_source::Span;

use super::{Declaration, Kind};
use crate::builtins::{function_names, variable_names, variable_summary};
use crate::checker::Checker;
use crate::expr::Argument;
use crate::scope::Symbol;
use crate::types::COMMON_TYPE_NAMES;

/// An image function is shown for the images that the shader declares, or if it takes none of them, for these.
const USUAL_IMAGES: [&str; 6] =
    ["sampler2D", "samplerCube", "sampler2DMS", "sampler2DShadow", "uimage2D", "subpassInput"];

impl Checker<'_> {
    pub(super) fn outline_built_ins(&mut self, declarations: &mut Vec<Declaration>) {
        let types = &self.module.types;
        let mut declared: Vec<_> = declarations
            .iter()
            .filter_map(|it| it.ty)
            .map(|ty| types.innermost(ty))
            .filter(|&ty| types.as_image(ty).is_some())
            .collect();
        declared.sort_unstable();
        declared.dedup();
        let usual: Vec<_> = USUAL_IMAGES.iter().filter_map(|name| self.built_in_type(name)).collect();
        declarations
            .extend(function_names().filter_map(|name| self.declaration_of_built_in(name, [&declared, &usual])));
        for &name in COMMON_TYPE_NAMES {
            declarations.extend(
                self.built_in_type(name)
                    .map(|ty| Declaration::new(name, Kind::Type, Span::NONE, name.to_owned(), Some(ty))),
            );
        }
        for text in variable_names() {
            let name = self.module.names.intern(text);
            let declaration = match self.built_in_symbol(name) {
                Some(Symbol::Variable(id)) => self.declaration_of_variable(&self.variables[id], Span::NONE),
                Some(Symbol::Constant(value)) => Declaration::new(
                    text,
                    Kind::Constant,
                    Span::NONE,
                    format!("const {} {text}", self.type_name(value.ty)),
                    Some(value.ty),
                ),
                _ => continue,
            };
            declarations.push(Declaration {
                facts: variable_summary(text, self.stage()).unwrap_or_default().to_owned(),
                ..declaration
            });
        }
    }

    fn built_in_type(&mut self, name: &str) -> Option<Type> {
        let name = self.module.names.intern(name);
        if let Symbol::Type(ty) = self.built_in_symbol(name)? { Some(ty) } else { None }
    }

    fn declaration_of_built_in(&mut self, text: &str, images: [&[Type]; 2]) -> Option<Declaration> {
        let name = Ident { name: self.module.names.intern(text), span: Span::NONE };
        let function = self.built_in_function(name.name).available()?;
        let (mut labels, mut seen) = (Vec::new(), FxHashSet::default());
        for images in images {
            for &ty in images {
                for overload in function.overloads {
                    if self.has_overload(overload) {
                        let lines = self.describe_overload(
                            name,
                            overload,
                            &[Argument { ty, span: Span::NONE, value: None, place: None }],
                        );
                        labels.extend(lines.into_iter().filter(|line| seen.insert(line.clone())));
                    }
                }
                if function.overloads.iter().all(|overload| !overload.is_on_images()) {
                    break;
                }
            }
            if !labels.is_empty() {
                break;
            }
        }
        let declaration = Declaration::new(text, Kind::Function, Span::NONE, format!("{text}(…)"), None);
        Some(Declaration {
            labels: if labels.is_empty() { declaration.labels } else { labels },
            facts: function.summary.to_owned(),
            ..declaration
        })
    }
}
