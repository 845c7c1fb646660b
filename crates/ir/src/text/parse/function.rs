//! Parses functions. The open blocks are on a stack of their own, so deep nesting takes no machine stack.

use seedance_source::{SideTable, Span};

use super::operation::Operation;
use super::{Parsed, Parser, Token};
use crate::text::spelling::flag_named;
use crate::{Block, Case, Cases, Function, Inlining, InstFlags, MAX_CONTROL_DEPTH, Op, Terminator, Value};

/// A block whose `}` is still to come, and the instruction that owns it.
#[derive(Clone, Copy)]
struct Open {
    block: Block,
    owner: Option<Op>,
}

struct BodyParser<'p, 'a> {
    parser: &'p mut Parser<'a>,
    open: Vec<Open>,
    is_closed: SideTable<Block, bool>,
}

impl Parser<'_> {
    pub(super) fn function(&mut self) -> Parsed<()> {
        let (symbol, id) = (self.cursor.next, self.function_id()?);
        if self.module.functions[id].has_body() {
            return Err(self.redefined(symbol));
        }
        self.function = Function::new(self.name_of(symbol)?, Vec::new(), Span::NONE);
        BodyParser { parser: self, open: Vec::new(), is_closed: SideTable::default() }.function()?;
        self.module.functions[id] = std::mem::take(&mut self.function);
        self.locals = Default::default();
        Ok(())
    }
}

impl<'a> BodyParser<'_, 'a> {
    fn function(&mut self) -> Parsed<()> {
        let body = self.parser.function.body();
        self.params(body, false)?;
        self.parser.function.result_types = self.parser.type_list("->")?;
        if self.parser.cursor.next.text == "[" {
            self.parser.function.tag = Some(self.parser.only_attribute("tag", Parser::name)?);
        }
        self.parser.function.inlining = Inlining::ALL.iter().copied().find(|it| self.parser.cursor.eat(it.name()));
        self.enter(body, None)?;
        while let Some(&open) = self.open.last() {
            if self.parser.cursor.eat("}") { self.leave(open)? } else { self.instruction(open.block)? }
        }
        Ok(())
    }

    /// A name may be used again once the block that defined it has ended.
    fn define(&mut self, name: Token<'a>, value: Value, block: Block) -> Parsed<()> {
        match self.parser.locals.insert(name.text, (value, block)) {
            Some((_, earlier)) if !self.is_closed[earlier] => Err(self.parser.redefined(name)),
            _ => Ok(()),
        }
    }

    /// The parameters of `block`, if it has any. Returns the initial values that those of a loop's body have.
    fn params(&mut self, block: Block, have_values: bool) -> Parsed<Vec<Value>> {
        if self.parser.cursor.next.text != "(" {
            return Ok(Vec::new());
        }
        let mut values = Vec::new();
        let params = self.parser.list("(", ")", |parser| {
            let param = (parser.symbol('%')?, parser.after(":", Parser::ty)?);
            if have_values {
                values.push(parser.after("=", Parser::value)?);
            }
            Ok(param)
        })?;
        for (name, ty) in params {
            let param = self.parser.function.add_param(block, ty);
            self.define(name, param, block)?;
        }
        Ok(values)
    }

    fn enter(&mut self, block: Block, owner: Option<Op>) -> Parsed<()> {
        let cursor = &mut self.parser.cursor;
        if self.open.len() > MAX_CONTROL_DEPTH {
            return Err(cursor.error(cursor.next, format!("regions nest at most {MAX_CONTROL_DEPTH} deep")));
        }
        self.open.push(Open { block, owner });
        cursor.expect("{")
    }

    fn leave(&mut self, Open { block, owner }: Open) -> Parsed<()> {
        self.open.pop();
        self.is_closed[block] = true;
        match owner {
            Some(Op::If { then, otherwise }) if block == then && self.parser.cursor.eat("else") => {
                self.enter(otherwise, owner)
            }
            Some(Op::If { then, otherwise }) if block == then => {
                let function = &mut self.parser.function;
                let exit = function.add_inst(Op::Exit(Terminator::Yield), &[], &[], InstFlags::empty(), Span::NONE);
                function[otherwise].insts.push(exit);
                Ok(())
            }
            Some(Op::Loop { body, continuing }) if block == body => {
                self.parser.cursor.expect("continuing")?;
                self.params(continuing, false)?;
                self.enter(continuing, owner)
            }
            Some(Op::Switch(cases)) => self.next_case(cases),
            _ => Ok(()),
        }
    }

    fn next_case(&mut self, cases: Cases) -> Parsed<()> {
        if self.parser.cursor.eat("}") {
            return Ok(());
        }
        let label = |this: &mut Parser<'_>| (!this.cursor.eat("default")).then(|| this.cursor.number()).transpose();
        let labels = self.parser.after("case", |parser| parser.separated(label))?;
        let block = self.parser.function.add_block();
        let case = Case { is_default: labels.contains(&None), values: labels.into_iter().flatten().collect(), block };
        self.parser.function[cases].push(case);
        self.params(block, false)?;
        self.enter(block, Some(Op::Switch(cases)))
    }

    fn instruction(&mut self, block: Block) -> Parsed<()> {
        let (start, mut names, mut flags) = (self.parser.cursor.next, Vec::new(), InstFlags::empty());
        if start.text.starts_with('%') {
            names = self.parser.separated(|parser| parser.symbol('%'))?;
            self.parser.cursor.expect("=")?;
        }
        while let Some(flag) = flag_named(self.parser.cursor.next.text) {
            self.parser.cursor.take();
            flags |= flag;
        }
        let Operation { op, args, results } = self.operation()?;
        if names.len() != results.len() {
            let message = format!("{} results are named, but {} have a type", names.len(), results.len());
            return Err(self.parser.cursor.error(start, message));
        }
        let inst = self.parser.function.add_inst(op, &args, &results, flags, Span::NONE);
        self.parser.function[block].insts.push(inst);
        for (position, name) in names.into_iter().enumerate() {
            self.define(name, self.parser.function.results(inst)[position], block)?;
        }
        match op {
            Op::If { then: first, .. } | Op::Loop { body: first, .. } => self.enter(first, Some(op)),
            Op::Switch(cases) => self.parser.cursor.expect("{").and_then(|()| self.next_case(cases)),
            _ => Ok(()),
        }
    }

    /// An instruction up to its blocks.
    fn operation(&mut self) -> Parsed<Operation> {
        let Parser { cursor, function, .. } = &mut *self.parser;
        let (op, args) = if cursor.eat("if") {
            (Op::If { then: function.add_block(), otherwise: function.add_block() }, self.parser.operands()?)
        } else if cursor.eat("switch") {
            (Op::Switch(function.add_cases(Vec::new())), self.parser.operands()?)
        } else if cursor.eat("loop") {
            let body = function.add_block();
            (Op::Loop { body, continuing: function.add_block() }, self.params(body, true)?)
        } else {
            return self.parser.operation();
        };
        Ok(Operation { op, args, results: self.parser.type_list("->")? })
    }
}
