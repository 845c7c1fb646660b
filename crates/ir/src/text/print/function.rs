//! Prints functions and instructions.

use seedance_source::SideTable;

use super::{Printer, attributes, commas};
use crate::text::spelling::{PLAIN_OPS, flag_words};
use crate::{Block, Case, Function, FunctionId, Inst, Local, Op, Type, TypeKind, Value};

impl Printer<'_> {
    pub(super) fn function(&mut self, id: FunctionId) -> String {
        let function = &self.module.functions[id];
        let symbol = self.function_symbol(id);
        let mut body = BodyPrinter::new(self, function);
        let params = body.params(function.body(), &[]);
        let results = body.printer.type_list(" -> ", &function.result_types);
        let tag = attributes(body.printer.tag(function.tag).as_slice());
        let inlining = function.inlining.map_or(String::new(), |inlining| format!(" {}", inlining.name()));
        body.text = format!("func {symbol}({params}){results}{tag}{inlining} {{\n");
        body.block(function.body(), 1);
        body.text + "}\n"
    }

    /// One instruction, numbered as in the whole function, and the types of its arguments.
    pub(super) fn instruction(&mut self, id: FunctionId, inst: Inst) -> String {
        let function = &self.module.functions[id];
        let mut body = BodyPrinter::new(self, function);
        body.define_before(inst, function.body(), &mut SideTable::default());
        let head = body.head(inst);
        let known =
            function.args(inst).iter().filter(|arg| arg.as_local().is_none_or(|arg| body.numbers[arg].is_some()));
        let types: Vec<_> = known.map(|&arg| body.type_of(arg)).collect();
        format!("`{head}` with arguments ({})", self.type_list("", &types))
    }

    /// `types` after `lead`, or nothing if there are none.
    fn type_list(&mut self, lead: &str, types: &[Type]) -> String {
        if types.is_empty() { String::new() } else { lead.to_owned() + &commas(types.iter().map(|&ty| self.ty(ty))) }
    }

    /// What follows the `=` of any instruction but a loop, up to its blocks.
    pub(super) fn operation(&mut self, op: Op, args: Vec<(String, Type)>, results: &[Type]) -> String {
        let word = self.mnemonic(op, results);
        let is_call = matches!(op, Op::Math(_) | Op::Call(_));
        let mut args: Vec<_> =
            args.into_iter().map(|(arg, ty)| if is_call { format!("{arg} : {}", self.ty(ty)) } else { arg }).collect();
        if let Op::Image(image) = op {
            for (arg, key) in args.iter_mut().skip(1).zip(flag_words(image.operands)) {
                *arg = format!("{key} = {arg}");
            }
        }
        let args = commas(args);
        let results = self.type_list(if is_call || op.is_region() { " -> " } else { " : " }, results);
        match op {
            _ if is_call => format!("{word}({args}){results}"),
            Op::Construct => format!("{word} [{args}]{results}"),
            _ if args.is_empty() => word + &results,
            _ => format!("{word} {args}{results}"),
        }
    }

    fn mnemonic(&mut self, op: Op, results: &[Type]) -> String {
        match op {
            Op::Math(math) => format!("call @math.{}", math.name()),
            Op::Call(callee) => format!("call {}", self.function_symbol(callee)),
            Op::Construct => match results.first().map(|&ty| self.module.types.kind(ty)) {
                Some(TypeKind::Numeric(numeric)) if numeric.is_matrix() => "make_matrix",
                Some(TypeKind::Numeric(_)) => "make_vector",
                Some(TypeKind::Abstract(_)) => "make_matrix",
                Some(TypeKind::Array(..)) => "make_array",
                _ => "make_struct",
            }
            .to_owned(),
            Op::Extract(index) => format!("extract<{index}>"),
            Op::Insert(index) => format!("insert<{index}>"),
            Op::Shuffle(lanes) => format!("shuffle<{}>", commas(lanes.iter().map(u8::to_string))),
            Op::Variable(Some(name)) => format!("variable<{}>", self.name(name)),
            Op::Atomic(atomic) => format!("atomic<{}>", atomic.name()),
            Op::Image(image) => format!("image<{}>", image.action.name()),
            Op::Derivative(axis, granularity) => format!("derivative<{}, {}>", axis.name(), granularity.name()),
            Op::Interpolate(at) => format!("interpolate<{}>", at.name()),
            Op::Vote(vote) => format!("vote<{}>", vote.name()),
            Op::MemoryBarrier(scope, kinds) => {
                format!("memory_barrier<{}>", commas([scope.name().to_owned()].into_iter().chain(flag_words(kinds))))
            }
            Op::Intrinsic(intrinsic) => intrinsic.to_string(),
            Op::Print(format) => format!("print<{}>", self.name(format)),
            Op::Watch(name) => format!("watch<{}>", self.name(name)),
            Op::WatchMemory(name) => format!("watch_memory<{}>", self.name(name)),
            Op::Tag { tag, name } => format!("tag<{}, {}>", self.name(tag), self.name(name)),
            Op::If { .. } => "if".to_owned(),
            Op::Switch(_) => "switch".to_owned(),
            Op::Exit(terminator) => terminator.name().to_owned(),
            _ => PLAIN_OPS.iter().find(|plain| plain.1 == op).expect("every operation has a spelling").0.to_owned(),
        }
    }
}

struct BodyPrinter<'a, 'm> {
    printer: &'a mut Printer<'m>,
    function: &'m Function,
    numbers: SideTable<Local, Option<u32>>,
    next_number: u32,
    text: String,
}

impl<'a, 'm> BodyPrinter<'a, 'm> {
    fn new(printer: &'a mut Printer<'m>, function: &'m Function) -> Self {
        let numbers = SideTable::with_len(function.local_capacity());
        Self { printer, function, numbers, next_number: 0, text: String::new() }
    }

    fn define(&mut self, value: Value) -> String {
        if let Some(local) = value.as_local() {
            self.numbers[local] = Some(self.next_number);
            self.next_number += 1;
        }
        self.value(value)
    }

    /// Numbers the values that are printed before `target`, and returns whether it is in `block`.
    fn define_before(&mut self, target: Inst, block: Block, seen: &mut SideTable<Block, bool>) -> bool {
        let function = self.function;
        if std::mem::replace(&mut seen[block], true) {
            return false;
        }
        self.define_all(function.params(block));
        for &inst in &function[block].insts {
            if inst == target {
                return true;
            }
            self.define_all(function.results(inst));
            for nested in function.blocks_of(inst) {
                if self.define_before(target, nested, seen) {
                    return true;
                }
            }
        }
        false
    }

    fn define_all(&mut self, values: &[Value]) -> String {
        commas(values.iter().map(|&value| self.define(value)))
    }

    fn value(&mut self, value: Value) -> String {
        match value.as_local().and_then(|local| self.numbers[local]) {
            Some(number) => format!("%{number}"),
            None => self.printer.shared_value(value),
        }
    }

    fn type_of(&self, value: Value) -> Type {
        self.printer.module.type_of(self.function, value)
    }

    fn params(&mut self, block: Block, initial_values: &[Value]) -> String {
        commas(self.function.params(block).iter().enumerate().map(|(position, &param)| {
            let declared = format!("{} : {}", self.define(param), self.printer.ty(self.type_of(param)));
            match initial_values.get(position) {
                Some(&initial) => format!("{declared} = {}", self.value(initial)),
                None => declared,
            }
        }))
    }

    /// `word`, and the parameters of `block` if it has any.
    fn label(&mut self, word: &str, block: Block, initial_values: &[Value]) -> String {
        let params = self.params(block, initial_values);
        if params.is_empty() { word.to_owned() } else { format!("{word} ({params})") }
    }

    /// The instruction without its blocks.
    fn head(&mut self, inst: Inst) -> String {
        let (function, results) = (self.function, self.function.results(inst));
        let types: Vec<_> = results.iter().map(|&result| self.type_of(result)).collect();
        let mut head = self.define_all(results);
        if !results.is_empty() {
            head += " = ";
        }
        head.extend(flag_words(function[inst].flags).map(|flag| flag + " "));
        if let Op::Loop { body, .. } = function[inst].op {
            return head + &self.label("loop", body, function.args(inst)) + &self.printer.type_list(" -> ", &types);
        }
        let args = function.args(inst).iter().map(|&arg| (self.value(arg), self.type_of(arg))).collect();
        head + &self.printer.operation(function[inst].op, args, &types)
    }

    fn line(&mut self, depth: usize, text: &str, end: &str) {
        self.text.extend(std::iter::repeat_n("  ", depth).chain([text, end, "\n"]));
    }

    fn block(&mut self, block: Block, depth: usize) {
        for &inst in &self.function[block].insts {
            let (head, op) = (self.head(inst), self.function[inst].op);
            self.line(depth, &head, if op.is_region() { " {" } else { "" });
            match op {
                Op::If { then, otherwise } => self.pair(then, "} else", otherwise, depth),
                Op::Loop { body, continuing } => self.pair(body, "} continuing", continuing, depth),
                Op::Switch(cases) => self.function[cases].iter().for_each(|case| self.case(case, depth + 1)),
                _ => continue,
            }
            self.line(depth, "}", "");
        }
    }

    fn pair(&mut self, first: Block, between: &str, second: Block, depth: usize) {
        self.block(first, depth + 1);
        let label = self.label(between, second, &[]);
        self.line(depth, &label, " {");
        self.block(second, depth + 1);
    }

    fn case(&mut self, case: &Case, depth: usize) {
        let values =
            commas(case.values.iter().map(i64::to_string).chain(case.is_default.then(|| "default".to_owned())));
        let label = self.label(&format!("case {values}"), case.block, &[]);
        self.line(depth, &label, " {");
        self.block(case.block, depth + 1);
        self.line(depth, "}", "");
    }
}
