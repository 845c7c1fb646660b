//! Appends instructions to a block, working out their types and folding those on constants.

use seedance_source::{Name, Span};
use smallvec::SmallVec;

use crate::fold::{fold, fold_one};
use crate::{
    Block, Function, Inst, InstFlags, Lanes, Math, Module, Numeric, Op, Scalar, Space, Terminator, Type, Value, Values,
    one_value,
};

const MAX_MATH_ARGS: usize = 4;

/// Arguments of the wrong type are a bug in the caller, and panic.
pub struct Builder<'a> {
    pub module: &'a mut Module,
    pub function: &'a mut Function,
    /// Where instructions go.
    pub block: Block,
    /// Given to each new instruction.
    pub span: Span,
    /// Given to each new instruction.
    pub flags: InstFlags,
}

impl<'a> Builder<'a> {
    pub fn new(module: &'a mut Module, function: &'a mut Function, block: Block) -> Self {
        Self { module, function, block, span: Span::NONE, flags: InstFlags::empty() }
    }

    #[inline(always)]
    pub fn type_of(&self, value: Value) -> Type {
        self.module.type_of(self.function, value)
    }

    #[inline(always)]
    pub fn numeric_of(&self, value: Value) -> Numeric {
        self.type_of(value).as_numeric().expect("a scalar, vector or matrix")
    }

    /// Appends an instruction just as it is given.
    #[inline]
    pub fn push(&mut self, op: Op, args: &[Value], results: &[Type]) -> Inst {
        let inst = self.function.add_inst(op, args, results, self.flags, self.span);
        self.function[self.block].insts.push(inst);
        inst
    }

    /// Appends an instruction with one result just as it is given, and gives that.
    #[inline(always)]
    pub fn push_value(&mut self, op: Op, args: &[Value], ty: Type) -> Value {
        let (inst, result) = self.function.add_value(op, args, ty, self.flags, self.span);
        self.function[self.block].insts.push(inst);
        result
    }

    /// The one result of `op`: a constant if it folds, or else that of a new instruction.
    pub fn value(&mut self, op: Op, args: &[Value], ty: Type) -> Value {
        match fold_one(self.module, op, args, ty) {
            Some(folded) => folded.into(),
            None => self.push_value(op, args, ty),
        }
    }

    /// Like [`value`](Self::value), for any number of results.
    pub fn values(&mut self, op: Op, args: &[Value], types: &[Type]) -> Values {
        if let [ty] = *types {
            return one_value(self.value(op, args, ty));
        }
        if let Some(folded) = fold(self.module, op, args, types) {
            return folded.into_iter().map(Value::from).collect();
        }
        let inst = self.push(op, args, types);
        Values::from_slice(self.function.results(inst))
    }

    pub fn exit(&mut self, terminator: Terminator, args: &[Value]) {
        self.push(Op::Exit(terminator), args, &[]);
    }

    /// A constant of the numeric type `ty` with `number` in every component.
    pub fn filled(&mut self, ty: Type, number: f64) -> Value {
        self.module.constants.filled(ty, number).into()
    }

    pub fn zero(&mut self, ty: Type) -> Value {
        self.module.constants.zero(ty).into()
    }

    pub fn index(&mut self, index: u32) -> Value {
        self.module.constants.i32(index as i32).into()
    }

    /// The first result of `op`. A lanewise operation on matrices is done column by column.
    pub fn math(&mut self, op: Math, args: &[Value]) -> Value {
        let mut types = [Numeric::scalar(Scalar::Bool); MAX_MATH_ARGS];
        let types = &mut types[..args.len()];
        types.iter_mut().zip(args).for_each(|(ty, &arg)| *ty = self.numeric_of(arg));
        match op.results(types) {
            Some(results) if results.second.is_none() => self.value(Op::Math(op), args, results.first.into()),
            Some(_) => self.math_pair(op, args)[0],
            None if op.is_lanewise() && types[0].is_matrix() => {
                self.map_parts(types[0].into(), args, |builder, columns| builder.math(op, columns))
            }
            None => panic!("{} does not take {types:?}", op.name()),
        }
    }

    /// Both results of an operation that has two.
    pub fn math_pair(&mut self, op: Math, args: &[Value]) -> [Value; 2] {
        let types: SmallVec<[Numeric; 4]> = args.iter().map(|&arg| self.numeric_of(arg)).collect();
        let results: SmallVec<[Type; 2]> = op.results(&types).into_iter().flat_map(|results| results.types()).collect();
        self.values(Op::Math(op), args, &results)[..].try_into().expect("an operation with two results")
    }

    /// A composite of type `ty` whose part `i` is `map` of part `i` of each of `composites`.
    pub fn map_parts(
        &mut self,
        ty: Type,
        composites: &[Value],
        mut map: impl FnMut(&mut Self, &[Value]) -> Value,
    ) -> Value {
        let count = self.module.types.part_count(ty).expect("a composite of known length");
        let mapped: Values = (0..count)
            .map(|index| {
                let parts: Values = composites.iter().map(|&composite| self.extract(composite, index)).collect();
                map(self, &parts)
            })
            .collect();
        self.construct(ty, &mapped)
    }

    /// Any numeric value in the same shape, made of `scalar`.
    pub fn convert(&mut self, value: Value, scalar: Scalar) -> Value {
        let from = self.numeric_of(value);
        let to = from.with_scalar(scalar).into();
        match from {
            _ if from.scalar == scalar => value,
            _ if from.is_matrix() => self.map_parts(to, &[value], |builder, column| builder.convert(column[0], scalar)),
            _ => self.value(Op::Convert, &[value], to),
        }
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.value(Op::Select, &[condition, if_true, if_false], self.type_of(if_true))
    }

    pub fn construct(&mut self, ty: Type, parts: &[Value]) -> Value {
        self.value(Op::Construct, parts, ty)
    }

    /// A scalar repeated to fill `shape`. Any other value is returned as it is.
    pub fn splat(&mut self, value: Value, shape: Numeric) -> Value {
        let from = self.numeric_of(value);
        let shape = shape.with_scalar(from.scalar);
        match shape.element() {
            Some((element, count)) if from.is_scalar() => {
                let part = self.splat(value, element);
                self.construct(shape.into(), &[part; 4][..count.into()])
            }
            _ => value,
        }
    }

    pub fn extract(&mut self, composite: Value, index: u32) -> Value {
        let ty = self.module.types.part(self.type_of(composite), index).expect("a composite");
        self.value(Op::Extract(index), &[composite], ty)
    }

    pub fn insert(&mut self, composite: Value, index: u32, part: Value) -> Value {
        self.value(Op::Insert(index), &[composite, part], self.type_of(composite))
    }

    /// The chosen lanes of a vector, or of a scalar, which has only lane 0. One lane gives a scalar.
    pub fn swizzle(&mut self, value: Value, lanes: Lanes) -> Value {
        let from = self.numeric_of(value);
        let to = Numeric::vector(from.scalar, lanes.len() as u8);
        match *lanes {
            _ if lanes == Lanes::first(from.rows) => value,
            _ if from.is_scalar() => self.splat(value, to),
            [lane] => self.extract(value, lane.into()),
            _ => self.value(Op::Shuffle(lanes), &[value], to.into()),
        }
    }

    /// `vector` with its `lanes`, which are all different, replaced by those of `part`.
    pub fn insert_lanes(&mut self, vector: Value, lanes: Lanes, part: Value) -> Value {
        let whole = self.numeric_of(vector);
        let source = |lane| lanes.iter().position(|&written| written == lane).map(|position| position as u8);
        match *lanes {
            _ if lanes.len() == whole.rows.into() => self.swizzle(part, (0..whole.rows).filter_map(source).collect()),
            [lane] => self.insert(vector, lane.into(), part),
            _ => {
                let merged = (0..whole.rows).map(|lane| source(lane).map_or(lane, |position| whole.rows + position));
                self.value(Op::Shuffle(merged.collect()), &[vector, part], whole.into())
            }
        }
    }

    pub fn variable(&mut self, name: Option<Name>, ty: Type) -> Value {
        let pointer = self.module.types.pointer(Space::Function, ty);
        self.push_value(Op::Variable(name), &[], pointer)
    }

    /// The space that `pointer` points into, and the type that it points at.
    pub fn pointee(&self, pointer: Value) -> (Space, Type) {
        self.module.types.as_pointer(self.type_of(pointer)).expect("a pointer")
    }

    pub fn access(&mut self, pointer: Value, indices: &[Value]) -> Value {
        if indices.is_empty() {
            return pointer;
        }
        let (space, whole) = self.pointee(pointer);
        let part = indices.iter().fold(whole, |ty, &index| {
            let member = self.module.integer_of(index).unwrap_or(0) as u32;
            self.module.types.part(ty, member).expect("an index into a composite")
        });
        let (mut args, ty) = (Values::from_slice(&[pointer]), self.module.types.pointer(space, part));
        args.extend_from_slice(indices);
        self.push_value(Op::Access, &args, ty)
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        self.push_value(Op::Load, &[pointer], self.pointee(pointer).1)
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        self.push(Op::Store, &[pointer, value], &[]);
    }

    /// Fills a block with what `build` appends, then returns to the current one.
    pub fn within<R>(&mut self, block: Block, build: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.block, block);
        let result = build(self);
        self.block = outer;
        result
    }

    /// An `if` without results that runs what `build` appends.
    pub fn when(&mut self, condition: Value, build: impl FnOnce(&mut Self)) {
        let (then, otherwise) = (self.function.add_block(), self.function.add_block());
        self.within(then, |builder| {
            build(builder);
            builder.exit(Terminator::Yield, &[]);
        });
        self.within(otherwise, |builder| builder.exit(Terminator::Yield, &[]));
        self.push(Op::If { then, otherwise }, &[condition], &[]);
    }
}
