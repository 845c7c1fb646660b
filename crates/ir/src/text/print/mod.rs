//! Prints a module. A struct or a named constant is declared when it is first met, after all that it refers to.

mod abstracts;
mod function;
mod terms;

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use seedance_source::{Handle, Name};

use super::spelling::{Quoted, flag_words, numbered};
use crate::{Constant, Decorations, FunctionId, GlobalId, Inst, Module, Space, Type, Value};

pub fn print(module: &Module) -> String {
    let functions = module.reachable_functions();
    let mut printer = Printer::new(module);
    let variables = module.used_globals(&functions).into_iter().filter(|&id| module.globals[id].space != Space::Device);
    let mut globals: String = variables.map(|global| printer.global(global)).collect();
    let entry = printer.raw_spirv() + &printer.kept() + &printer.entry();
    let functions: Vec<_> = functions.into_iter().map(|function| printer.function(function)).collect();
    while let Some(referent) = printer.referents.pop_front() {
        globals += &printer.global(referent);
    }
    let mut sections = vec![printer.declarations, globals, entry];
    sections.extend(functions);
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}

/// For an error message: a function, which may be malformed, and an instruction in it.
pub(crate) fn describe_place(module: &Module, function: FunctionId, inst: Option<Inst>) -> String {
    let mut printer = Printer::new(module);
    let symbol = printer.function_symbol(function);
    match inst {
        Some(inst) => format!("in {symbol}, {}", printer.instruction(function, inst)),
        None => format!("in {symbol}"),
    }
}

/// For an error message: a global or a constant.
pub(crate) fn describe_value(module: &Module, value: Value) -> String {
    let mut printer = Printer::new(module);
    let spelt = match value.as_global() {
        Some(global) => printer.global(global),
        None => printer.shared_value(value),
    };
    let declaration = printer.declarations.lines().last().filter(|_| spelt.starts_with('$'));
    format!("`{}`", declaration.unwrap_or(spelt.trim_end()))
}

/// What can have a symbol.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Item {
    Type(Type),
    Constant(Constant),
    Global(GlobalId),
    Function(FunctionId),
}

struct Printer<'a> {
    module: &'a Module,
    declarations: String,
    /// The types and constants for which all that needs a declaration has one.
    declared: FxHashSet<Item>,
    symbols: FxHashMap<Item, String>,
    /// How many symbols have each sigil and name.
    namesakes: FxHashMap<(char, Option<Name>), u32>,
    /// The globals in device memory that have been mentioned and are yet to be declared.
    referents: VecDeque<GlobalId>,
}

impl<'a> Printer<'a> {
    fn new(module: &'a Module) -> Self {
        let (declarations, declared, symbols, namesakes, referents) = Default::default();
        Self { module, declarations, declared, symbols, namesakes, referents }
    }

    fn name(&self, name: Name) -> Quoted<'a> {
        Quoted(&self.module.names[name])
    }

    fn symbol(&mut self, item: Item, sigil: char, name: Option<Name>) -> String {
        if let Some(symbol) = self.symbols.get(&item) {
            return symbol.clone();
        }
        let namesakes = self.namesakes.entry((sigil, name)).or_default();
        let earlier = std::mem::replace(namesakes, *namesakes + 1);
        let symbol = match name {
            None => format!("{sigil}{earlier}"),
            Some(name) if earlier == 0 => format!("{sigil}{}", self.name(name)),
            Some(name) => format!("{sigil}{}.{earlier}", self.name(name)),
        };
        self.symbols.insert(item, symbol.clone());
        symbol
    }

    fn global_symbol(&mut self, global: GlobalId) -> String {
        if self.module.globals[global].space == Space::Device && !self.symbols.contains_key(&Item::Global(global)) {
            self.referents.push_back(global);
        }
        self.symbol(Item::Global(global), '@', self.module.globals[global].name)
    }

    fn function_symbol(&mut self, function: FunctionId) -> String {
        self.symbol(Item::Function(function), '@', self.module.functions[function].name)
    }

    /// A constant or a global.
    fn shared_value(&mut self, value: Value) -> String {
        match (value.as_constant(), value.as_global()) {
            (Some(constant), _) => self.constant(constant),
            (_, Some(global)) => self.global_symbol(global),
            _ => "%undefined".to_owned(),
        }
    }

    fn global(&mut self, id: GlobalId) -> String {
        let global = &self.module.globals[id];
        let mut listed: Vec<_> = global.packing.iter().map(|packing| packing.name().to_owned()).collect();
        listed.extend(self.decorations(global.decorations));
        listed.extend(global.auto_assigned.then(|| "auto_assigned".to_owned()));
        let (symbol, ty) = (self.global_symbol(id), self.ty(global.ty()));
        let initializer = self.initializer(global.initializer);
        format!("global {symbol} : {} {ty}{initializer}{}\n", global.space.name(), attributes(&listed))
    }

    fn initializer(&mut self, constant: Option<Constant>) -> String {
        constant.map(|constant| format!(" = {}", self.constant(constant))).unwrap_or_default()
    }

    fn decorations(&self, mut decorations: Decorations) -> Vec<String> {
        let mut listed: Vec<_> = decorations.built_in.iter().map(|name| format!("built_in = {name:?}")).collect();
        listed.extend(numbered(&mut decorations).into_iter().filter_map(|(key, number)| keyed(key, *number)));
        listed.extend(flag_words(decorations.qualities));
        listed.extend(self.tag(decorations.tag));
        listed.extend(keyed("raw", decorations.raw.map(Handle::index)));
        listed
    }

    fn tag(&self, tag: Option<Name>) -> Option<String> {
        keyed("tag", tag.map(|tag| self.name(tag)))
    }

    fn kept(&mut self) -> String {
        let kept = &self.module.kept;
        if kept.is_empty() {
            return String::new();
        }
        format!("keep {}\n", commas(kept.iter().map(|&value| self.shared_value(value))))
    }

    fn entry(&mut self) -> String {
        let entry = &self.module.entry;
        let size = entry.workgroup_size.map(|size| format!("[{}]", commas(size.map(|side| self.constant(side)))));
        let mut listed: Vec<_> = entry.modes.iter().map(|mode| mode.name().to_owned()).collect();
        listed.extend(keyed("name", Some(self.name(entry.name)).filter(|name| name.0 != "main")));
        listed.extend(keyed("workgroup_size", size));
        listed.extend(keyed("queries_micromaps", entry.queries_micromaps.map(|it| self.constant(it))));
        listed.extend(keyed("output_vertices", entry.output_vertices));
        listed.extend(keyed("output_primitives", entry.output_primitives));
        listed.extend(keyed("invocations", entry.invocations));
        format!("entry {} {}{}\n", entry.stage.name(), self.function_symbol(entry.function), attributes(&listed))
    }
}

fn keyed(key: &str, value: Option<impl std::fmt::Display>) -> Option<String> {
    value.map(|value| format!("{key} = {value}"))
}

fn commas(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

fn attributes(listed: &[String]) -> String {
    if listed.is_empty() { String::new() } else { format!(" [{}]", listed.join(", ")) }
}
