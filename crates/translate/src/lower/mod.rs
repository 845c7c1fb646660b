//! Builds naga's module from legalized IR. Our spans go into naga's, so that its complaints have a place too.

mod atomics;
mod body;
mod constants;
mod entry;
mod flow;
mod globals;
mod images;
mod interface;
mod memory;
mod operations;
mod stored;
mod subgroups;
mod types;

use std::rc::Rc;

use naga::Handle;
use rustc_hash::FxHashMap;
use seedance_ir::{Constant, FunctionId, GlobalId, Module, Type};
use seedance_source::Span;

use self::body::Body;
use self::stored::{Form, Memory};
use crate::Language;
use crate::refusal::Outcome;
use crate::resources::Resources;
use crate::survey::Survey;

type Expr = Handle<naga::Expression>;

/// What the functions of a module share.
struct Lowering<'a> {
    module: &'a Module,
    survey: &'a Survey,
    language: Language,
    out: naga::Module,
    layouter: naga::proc::Layouter,
    /// What is being lowered, which is where the things made for it are said to come from.
    span: Span,
    types: FxHashMap<Type, Handle<naga::Type>>,
    forms: FxHashMap<(Type, Memory), Rc<Form>>,
    constants: FxHashMap<Constant, naga::Expression>,
    overrides: FxHashMap<u32, Handle<naga::Override>>,
    globals: FxHashMap<GlobalId, (Handle<naga::GlobalVariable>, Rc<Form>)>,
    functions: FxHashMap<FunctionId, Handle<naga::Function>>,
}

pub(crate) fn module(
    module: &Module,
    survey: &Survey,
    resources: &Resources,
    language: Language,
) -> Outcome<naga::Module> {
    let (out, layouter, types, forms, constants, overrides, globals, functions) = Default::default();
    let span = Span::NONE;
    let mut lowering = Lowering {
        module,
        survey,
        language,
        out,
        layouter,
        span,
        types,
        forms,
        constants,
        overrides,
        globals,
        functions,
    };
    lowering.declare_resources(resources)?;
    for id in module.reachable_functions() {
        let function = &module.functions[id];
        let lowered = Body::lower(&mut lowering, id).map_err(|refusal| refusal.or_at(function.span))?;
        let handle = lowering.out.functions.append(lowered, to_naga(function.span));
        lowering.functions.insert(id, handle);
    }
    let entry = entry::point(&mut lowering)?;
    lowering.out.entry_points.push(entry);
    Ok(lowering.out)
}

impl Lowering<'_> {
    fn here(&self) -> naga::Span {
        to_naga(self.span)
    }

    fn name(&self, name: Option<seedance_source::Name>) -> Option<String> {
        name.map(|name| self.module.names[name].to_owned())
    }
}

fn to_naga(span: Span) -> naga::Span {
    naga::Span::new(span.start.0, span.end.0)
}
