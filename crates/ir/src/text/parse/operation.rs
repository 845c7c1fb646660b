//! Parses the instructions that own no blocks.

use super::{Parsed, Parser, Token};
use crate::text::spelling::{PLAIN_OPS, flag_named};
use crate::{
    AtomicOp, Axis, Granularity, ImageAction, ImageOp, ImageOperands, InterpolateAt, Intrinsic, Math, MemoryKinds,
    MemoryScope, Op, Terminator, Type, Value, Vote,
};

/// What follows the `=` and the flags of an instruction.
pub(super) struct Operation {
    pub(super) op: Op,
    pub(super) args: Vec<Value>,
    pub(super) results: Vec<Type>,
}

impl Parser<'_> {
    pub(super) fn operation(&mut self) -> Parsed<Operation> {
        let word = self.cursor.take();
        let (op, args) = match word.text {
            "call" => return self.call(),
            "make_vector" | "make_matrix" | "make_array" | "make_struct" => {
                (Op::Construct, self.list("[", "]", Self::value)?)
            }
            "image" => self.image_operation()?,
            _ if self.cursor.next.text == "<" => {
                (self.enclosed("<", ">", |this| this.parameterized_op(word))?, self.operands()?)
            }
            text => {
                let plain = PLAIN_OPS.iter().find(|plain| plain.0 == text).map(|plain| plain.1);
                let op = plain.or(Terminator::from_name(text).map(Op::Exit));
                (op.ok_or_else(|| self.cursor.expected(word, "an operation"))?, self.operands()?)
            }
        };
        Ok(Operation { op, args, results: self.type_list(":")? })
    }

    pub(super) fn type_list(&mut self, lead: &str) -> Parsed<Vec<Type>> {
        Ok(self.optional(lead, |this| this.separated(Self::ty))?.unwrap_or_default())
    }

    /// The first operand is on the line of its operation.
    pub(super) fn operands(&mut self) -> Parsed<Vec<Value>> {
        let next = self.cursor.next;
        if next.starts_line || matches!(next.text, ":" | "}" | "") {
            Ok(Vec::new())
        } else {
            self.separated(Self::value)
        }
    }

    fn call(&mut self) -> Parsed<Operation> {
        let callee = self.cursor.next;
        let op = match callee.text.strip_prefix("@math.").filter(|name| name.parse::<u32>().is_err()) {
            Some(name) => Op::Math(self.cursor.read("a math operation", |_| Math::from_name(name))?),
            None => Op::Call(self.function_id()?),
        };
        let (args, mut results) = (self.list("(", ")", Self::annotated_value)?, self.type_list("->")?);
        if let (Op::Math(math), true) = (op, results.is_empty()) {
            let types: Option<Vec<_>> =
                args.iter().map(|&arg| self.module.type_of(&self.function, arg).as_numeric()).collect();
            let refusal = || self.cursor.error(callee, format!("`{}` does not take these arguments", callee.text));
            results.extend(types.and_then(|types| math.results(&types)).ok_or_else(refusal)?.types());
        }
        Ok(Operation { op, args, results })
    }

    fn image_operation(&mut self) -> Parsed<(Op, Vec<Value>)> {
        let action = self.enclosed("<", ">", |this| this.cursor.read("an image action", ImageAction::from_name))?;
        let (mut operands, mut args) = (ImageOperands::empty(), vec![self.value()?]);
        while self.cursor.eat(",") {
            let later = |word| flag_named(word).filter(|operand: &ImageOperands| operand.bits() > operands.bits());
            operands |= self.cursor.read("an image operand in its order", later)?;
            args.push(self.after("=", Self::value)?);
        }
        Ok((Op::Image(ImageOp { action, operands }), args))
    }

    /// The operation `word<…>`, from what is inside the angle brackets.
    fn parameterized_op(&mut self, word: Token<'_>) -> Parsed<Op> {
        Ok(match word.text {
            "extract" => Op::Extract(self.cursor.number()?),
            "insert" => Op::Insert(self.cursor.number()?),
            "shuffle" => match self.separated(|this| this.cursor.number::<u8>())? {
                lanes if lanes.len() <= 4 => Op::Shuffle(lanes.into_iter().collect()),
                _ => return Err(self.cursor.error(word, "a shuffle has at most four lanes".to_owned())),
            },
            "variable" => Op::Variable(Some(self.name()?)),
            "atomic" => Op::Atomic(self.cursor.read("an atomic operation", AtomicOp::from_name)?),
            "derivative" => Op::Derivative(
                self.cursor.read("an axis", Axis::from_name)?,
                self.after(",", |this| this.cursor.read("a granularity", Granularity::from_name))?,
            ),
            "interpolate" => Op::Interpolate(self.cursor.read("a place to interpolate at", InterpolateAt::from_name)?),
            "vote" => Op::Vote(self.cursor.read("a vote", Vote::from_name)?),
            "memory_barrier" => {
                let (scope, mut kinds) = (self.cursor.read("a scope", MemoryScope::from_name)?, MemoryKinds::empty());
                while self.cursor.eat(",") {
                    kinds |= self.cursor.read("a kind of memory", flag_named)?;
                }
                Op::MemoryBarrier(scope, kinds)
            }
            "print" => Op::Print(self.name()?),
            "watch" => Op::Watch(self.name()?),
            "watch_memory" => Op::WatchMemory(self.name()?),
            "tag" => Op::Tag { tag: self.name()?, name: self.after(",", Self::name)? },
            family => match Intrinsic::from_words(family, self.cursor.take().text) {
                Some(intrinsic) => Op::Intrinsic(intrinsic),
                None => return Err(self.cursor.expected(word, "an operation with parameters")),
            },
        })
    }
}
