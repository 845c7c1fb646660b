//! A recursive-descent parser that stops at the first error. All but functions and what references refer
//! to are declared before they are used.

mod abstracts;
mod cursor;
mod function;
mod operation;
mod terms;

pub use cursor::ParseError;
use cursor::{Cursor, Parsed, Token};
use rustc_hash::FxHashMap;
use seedance_source::{Arena, Name, Names, Span};

use super::spelling::{flag_named, numbered, unquote};
use crate::{
    Block, ConstantKind, Decorations, Function, FunctionId, Global, GlobalId, Member, Mode, Module, Packing, Qualities,
    Space, Stage, StructType, Type, Value,
};

pub fn parse(text: &str) -> Result<Module, ParseError> {
    let mut parser = Parser {
        cursor: Cursor::new(text),
        module: Module { functions: Arena::default(), ..Module::new(Stage::Compute, Names::default()) },
        has_entry: false,
        symbols: FxHashMap::default(),
        first_mentions: Arena::default(),
        awaited: Vec::new(),
        function: Function::default(),
        locals: FxHashMap::default(),
        nesting: 0,
    };
    while !parser.cursor.next.text.is_empty() {
        parser.declaration()?;
    }
    parser.finish()
}

#[derive(Clone, Copy)]
enum Meaning {
    Type(Type),
    Value(Value),
    Function(FunctionId),
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    module: Module,
    has_entry: bool,
    symbols: FxHashMap<&'a str, Meaning>,
    first_mentions: Arena<FunctionId, Token<'a>>,
    /// The globals that a reference type has named before their declaration.
    awaited: Vec<(Token<'a>, GlobalId)>,
    /// The function being read, and its values with the blocks that define them.
    function: Function,
    locals: FxHashMap<&'a str, (Value, Block)>,
    /// How many types and constants are being read, one inside the other.
    nesting: u32,
}

impl<'a> Parser<'a> {
    fn declaration(&mut self) -> Parsed<()> {
        let keyword = self.cursor.take();
        match keyword.text {
            "struct" => self.declare('!', |parser, name| parser.structure(name, false)),
            "block" => self.declare('!', |parser, name| parser.structure(name, true)),
            "spec" => self.declare('$', Self::specializable),
            "const" => self.declare('$', |parser, _| parser.named_constant()),
            "global" => self.global_declaration(),
            "keep" => self.separated(Self::shared_value).map(|kept| self.module.kept.extend(kept)),
            "entry" if !self.has_entry => self.entry(),
            "func" => self.function(),
            "raw" => self.raw_spirv(),
            _ => Err(self.cursor.expected(keyword, "a declaration")),
        }
    }

    fn finish(self) -> Parsed<Module> {
        if let Some((id, _)) = self.module.functions.iter().find(|(_, function)| !function.has_body()) {
            return Err(self.undefined(self.first_mentions[id]));
        }
        if let Some(&(symbol, _)) = self.awaited.first() {
            return Err(self.undefined(symbol));
        }
        if self.has_entry { Ok(self.module) } else { Err(self.cursor.expected(self.cursor.next, "`entry`")) }
    }

    fn undefined(&self, symbol: Token<'_>) -> ParseError {
        self.cursor.error(symbol, format!("`{}` is not defined", symbol.text))
    }

    fn redefined(&self, symbol: Token<'_>) -> ParseError {
        self.cursor.error(symbol, format!("`{}` is already defined", symbol.text))
    }

    fn symbol(&mut self, sigil: char) -> Parsed<Token<'a>> {
        let token = self.cursor.take();
        let is_symbol = token.text.len() > 1 && token.text.starts_with(sigil);
        if is_symbol { Ok(token) } else { Err(self.cursor.expected(token, &format!("a name after `{sigil}`"))) }
    }

    /// A symbol without its sigil, and without the number that tells it from its namesakes.
    fn name_of(&mut self, symbol: Token<'_>) -> Parsed<Option<Name>> {
        let (text, is_number) = (&symbol.text[1..], |text: &str| text.bytes().all(|byte| byte.is_ascii_digit()));
        let text = text.rsplit_once('.').filter(|(_, suffix)| is_number(suffix)).map_or(text, |(name, _)| name);
        let name = unquote(text).ok_or_else(|| self.cursor.expected(symbol, "a name"))?;
        Ok((!is_number(text)).then(|| self.module.names.intern(&name)))
    }

    fn name(&mut self) -> Parsed<Name> {
        let is_name = |text: &str| text.starts_with(|c: char| c.is_ascii_alphabetic() || matches!(c, '_' | '"'));
        let name = self.cursor.read("a name", |text| unquote(text).filter(|_| is_name(text)))?;
        Ok(self.module.names.intern(&name))
    }

    fn declare(&mut self, sigil: char, rest: impl FnOnce(&mut Self, Option<Name>) -> Parsed<Meaning>) -> Parsed<()> {
        let symbol = self.symbol(sigil)?;
        let name = self.name_of(symbol)?;
        let meaning = rest(self, name)?;
        if self.symbols.insert(symbol.text, meaning).is_some() { Err(self.redefined(symbol)) } else { Ok(()) }
    }

    /// One item or more, with commas between them.
    fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.cursor.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn enclosed<T>(&mut self, open: &str, close: &str, inside: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.cursor.expect(open)?;
        let inside = inside(self)?;
        self.cursor.expect(close)?;
        Ok(inside)
    }

    /// Any number of items in brackets.
    fn list<T>(&mut self, open: &str, close: &str, item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.enclosed(
            open,
            close,
            |this| if this.cursor.next.text == close { Ok(Vec::new()) } else { this.separated(item) },
        )
    }

    /// `[key, key = value, …]`, if it is there. `attribute` gets each key and reads what follows it.
    fn attributes(&mut self, mut attribute: impl FnMut(&mut Self, Token<'a>) -> Parsed<()>) -> Parsed<()> {
        if self.cursor.next.text == "[" {
            self.list("[", "]", |this| {
                let key = this.cursor.take();
                attribute(this, key)
            })?;
        }
        Ok(())
    }

    /// `[key = value]`
    fn only_attribute<T>(&mut self, key: &str, value: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.enclosed("[", "]", |this| {
            this.cursor.expect(key)?;
            this.after("=", value)
        })
    }

    fn after<T>(&mut self, lead: &str, item: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.cursor.expect(lead)?;
        item(self)
    }

    fn optional<T>(&mut self, lead: &str, item: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        self.cursor.eat(lead).then(|| item(self)).transpose()
    }

    fn decoration(&mut self, key: Token<'_>, decorations: &mut Decorations) -> Parsed<()> {
        if let Some(quality) = flag_named::<Qualities>(key.text) {
            decorations.qualities |= quality;
        } else if key.text == "built_in" {
            decorations.built_in = Some(self.cursor.assigned()?.read("a built-in", |word| word.parse().ok())?);
        } else if key.text == "raw" {
            decorations.raw = Some(self.after("=", Self::raw_id)?);
        } else if key.text == "tag" {
            decorations.tag = Some(self.after("=", Self::name)?);
        } else {
            let field = numbered(decorations).into_iter().find(|(name, _)| *name == key.text);
            let (_, number) = field.ok_or_else(|| self.cursor.expected(key, "an attribute"))?;
            *number = Some(self.cursor.assigned()?.number()?);
        }
        Ok(())
    }

    fn structure(&mut self, name: Option<Name>, is_block: bool) -> Parsed<Meaning> {
        self.cursor.expect("{")?;
        let mut members = Vec::new();
        while !self.cursor.eat("}") {
            members.push(self.member()?);
            self.cursor.eat(",");
        }
        Ok(Meaning::Type(self.module.types.add_struct(StructType { name, members, is_block })))
    }

    fn member(&mut self) -> Parsed<Member> {
        let mut member = Member::new(self.name()?, self.after(":", Self::ty)?, Span::NONE);
        member.initial_value = self.optional("=", |this| this.constant_of(member.ty))?;
        self.attributes(|this, key| {
            match key.text {
                "offset" => member.offset = Some(this.cursor.assigned()?.number()?),
                "row_major" => member.row_major = true,
                _ => this.decoration(key, &mut member.decorations)?,
            }
            Ok(())
        })?;
        Ok(member)
    }

    fn specializable(&mut self, name: Option<Name>) -> Parsed<Meaning> {
        let default = self.after("=", Self::literal)?;
        let id = self.only_attribute("id", |this| this.cursor.number())?;
        let constants = &mut self.module.constants;
        let constant = constants.intern(constants.ty(default), ConstantKind::Specializable { id, name, default });
        Ok(Meaning::Value(constant.into()))
    }

    /// The global in `reference<…>`, which may be declared later.
    fn referent(&mut self) -> Parsed<GlobalId> {
        let symbol = self.symbol('@')?;
        match self.symbols.get(symbol.text) {
            Some(Meaning::Value(value)) => value.as_global().ok_or_else(|| self.cursor.expected(symbol, "a global")),
            Some(_) => Err(self.cursor.expected(symbol, "a global")),
            None => {
                let stand_in = Global::new(&mut self.module.types, None, Space::Device, Type::U32, Span::NONE);
                let id = self.module.globals.push(stand_in);
                self.symbols.insert(symbol.text, Meaning::Value(id.into()));
                self.awaited.push((symbol, id));
                Ok(id)
            }
        }
    }

    fn global_declaration(&mut self) -> Parsed<()> {
        let Some(position) = self.awaited.iter().position(|(symbol, _)| symbol.text == self.cursor.next.text) else {
            return self.declare('@', |this, name| {
                this.global(name).map(|it| Meaning::Value(this.module.globals.push(it).into()))
            });
        };
        let ((_, id), symbol) = (self.awaited.remove(position), self.cursor.take());
        let name = self.name_of(symbol)?;
        self.module.globals[id] = self.global(name)?;
        Ok(())
    }

    fn global(&mut self, name: Option<Name>) -> Parsed<Global> {
        let (space, ty) = (self.after(":", Self::space)?, self.ty()?);
        let mut global = Global::new(&mut self.module.types, name, space, ty, Span::NONE);
        global.initializer = self.optional("=", |this| this.constant_of(ty))?;
        self.attributes(|this, key| {
            match Packing::from_name(key.text) {
                Some(packing) => global.packing = Some(packing),
                None if key.text == "auto_assigned" => global.auto_assigned = true,
                None => this.decoration(key, &mut global.decorations)?,
            }
            Ok(())
        })?;
        Ok(global)
    }

    fn space(&mut self) -> Parsed<Space> {
        self.cursor.read("an address space", Space::from_name)
    }

    fn entry(&mut self) -> Parsed<()> {
        self.has_entry = true;
        self.module.entry.stage = self.cursor.read("a stage", Stage::from_name)?;
        self.module.entry.function = self.function_id()?;
        self.attributes(|this, key| {
            match key.text {
                "name" => this.module.entry.name = this.after("=", Self::name)?,
                "output_vertices" => this.module.entry.output_vertices = Some(this.cursor.assigned()?.number()?),
                "output_primitives" => this.module.entry.output_primitives = Some(this.cursor.assigned()?.number()?),
                "invocations" => this.module.entry.invocations = Some(this.cursor.assigned()?.number()?),
                "queries_micromaps" => {
                    this.module.entry.queries_micromaps = Some(this.after("=", |this| this.constant_of(Type::BOOL))?);
                }
                "workgroup_size" => {
                    let sides = this.after("=", |this| this.list("[", "]", |this| this.constant_of(Type::U32)))?;
                    let wrong = |_| this.cursor.error(key, "a workgroup has three sizes".to_owned());
                    this.module.entry.workgroup_size = Some(sides.try_into().map_err(wrong)?);
                }
                word => {
                    let mode = Mode::from_name(word).ok_or_else(|| this.cursor.expected(key, "a mode"))?;
                    this.module.entry.modes.push(mode);
                }
            }
            Ok(())
        })
    }

    /// A function, which may be defined later.
    fn function_id(&mut self) -> Parsed<FunctionId> {
        let symbol = self.symbol('@')?;
        let meaning = self.symbols.entry(symbol.text).or_insert_with(|| {
            self.first_mentions.push(symbol);
            Meaning::Function(self.module.functions.push(Function::default()))
        });
        if let Meaning::Function(id) = *meaning { Ok(id) } else { Err(self.cursor.expected(symbol, "a function")) }
    }
}
