//! One function on its way into naga's IR: what its values have become, and ways to add expressions and statements.

use naga::{BinaryOperator, Expression, Handle, Literal, Statement};
use rustc_hash::{FxHashMap, FxHashSet};
use seedance_ir::{Function, FunctionId, Numeric, Scalar, Type, Value, ValueKind};

use super::flow::Targets;
use super::memory::Place;
use super::types::{member, vector_size};
use super::{Expr, Lowering};
use crate::refusal::{Outcome, refuse};

/// naga writes an expression that is used once inside its user, by recursion. At this depth it gets a `let` instead.
const DEEPEST_EXPRESSION: u8 = 12;

pub(super) struct Body<'a, 'm> {
    pub(super) shared: &'a mut Lowering<'m>,
    pub(super) ir: &'m Function,
    pub(super) out: naga::Function,
    /// Where statements go.
    pub(super) block: naga::Block,
    pub(super) values: FxHashMap<Value, Expr>,
    pub(super) places: FxHashMap<Value, Place>,
    pub(super) targets: Targets,
    /// The values that are arguments of something.
    pub(super) used: FxHashSet<Value>,
    /// How deeply each expression nests in the text, and how deeply the arguments of the instruction at hand do.
    depths: Vec<u8>,
    depth: u8,
}

impl<'a, 'm> Body<'a, 'm> {
    pub(super) fn new(shared: &'a mut Lowering<'m>, ir: &'m Function) -> Self {
        shared.span = ir.span;
        let (out, block, values, places, targets, used, depths) = Default::default();
        Self { shared, ir, out, block, values, places, targets, used, depths, depth: 0 }
    }

    pub(super) fn lower(shared: &'a mut Lowering<'m>, id: FunctionId) -> Outcome<naga::Function> {
        let ir = &shared.module.functions[id];
        let mut body = Self::new(shared, ir);
        let is_entry = id == body.shared.module.entry.function;
        body.out.name = if is_entry { Some("main_body".into()) } else { body.shared.name(ir.name) };
        ir.walk(ir.body(), &mut |inst| body.used.extend(ir.args(inst)));
        for (&param, index) in ir.params(ir.body()).iter().zip(0..) {
            let ty = body.shared.ty(body.type_of(param))?;
            body.out.arguments.push(naga::FunctionArgument { name: None, ty, binding: None });
            let argument = body.add(Expression::FunctionArgument(index));
            body.values.insert(param, argument);
        }
        body.out.result = body.result_type()?.map(|ty| naga::FunctionResult { ty, binding: None });
        body.function_body()?;
        Ok(body.finish())
    }

    /// Several results are the members of a struct.
    fn result_type(&mut self) -> Outcome<Option<Handle<naga::Type>>> {
        let types = self.ir.result_types.iter().map(|&ty| self.shared.ty(ty)).collect::<Outcome<Vec<_>>>()?;
        if types.len() < 2 {
            return Ok(types.first().copied());
        }
        let members = types.into_iter().map(|ty| member("result", ty)).collect();
        self.shared.structure(Some("Results".into()), members).map(Some)
    }

    pub(super) fn finish(self) -> naga::Function {
        naga::Function { body: self.block, ..self.out }
    }

    pub(super) fn type_of(&self, value: Value) -> Type {
        self.shared.module.type_of(self.ir, value)
    }

    pub(super) fn numeric_of(&self, value: Value) -> Outcome<Numeric> {
        let ty = self.type_of(value);
        ty.as_numeric().map_or_else(|| refuse("an operation on a buffer reference or a cooperative matrix"), Ok)
    }

    pub(super) fn value(&mut self, value: Value) -> Outcome<Expr> {
        if let Some(&known) = self.values.get(&value) {
            self.depth = self.depth.max(self.depths[known.index()]);
            return Ok(known);
        }
        let ValueKind::Constant(constant) = value.kind() else {
            return self.shared.ty(self.type_of(value)).and(refuse("this value"));
        };
        let expression = self.shared.constant(constant)?;
        Ok(self.add(expression))
    }

    pub(super) fn all_values(&mut self, values: &[Value]) -> Outcome<Vec<Expr>> {
        values.iter().map(|&value| self.value(value)).collect()
    }

    pub(super) fn bind(&mut self, value: Value, expression: Expr) {
        self.values.insert(value, expression);
        if self.depths[expression.index()] >= DEEPEST_EXPRESSION {
            self.compute_once(expression);
        }
    }

    pub(super) fn begin_instruction(&mut self, span: seedance_source::Span) {
        self.depth = 0;
        self.shared.span = if span.is_none() { self.shared.span } else { span };
    }

    /// Gives `expression` a `let`, if writing it in place would compute anything.
    pub(super) fn compute_once(&mut self, expression: Expr) {
        if std::mem::take(&mut self.depths[expression.index()]) > 0 {
            self.out.named_expressions.insert(expression, "value".into());
        }
    }

    /// Adds `expression`, and computes it here.
    pub(super) fn add(&mut self, expression: Expression) -> Expr {
        let is_emitted = !expression.needs_pre_emit();
        let depth = match expression {
            Expression::Load { .. } | Expression::ImageSample { .. } | Expression::ImageLoad { .. } => 0,
            Expression::AccessIndex { base, .. } => self.depths[base.index()],
            _ if is_emitted => self.depth + 1,
            _ => 0,
        };
        let handle = self.result(expression);
        self.depths[handle.index()] = depth;
        if is_emitted {
            self.push(Statement::Emit(naga::Range::new_from_bounds(handle, handle)));
        }
        handle
    }

    /// Adds an expression that a statement gives its value.
    pub(super) fn result(&mut self, expression: Expression) -> Expr {
        self.depths.push(0);
        self.out.expressions.append(expression, self.shared.here())
    }

    pub(super) fn push(&mut self, statement: Statement) {
        self.block.push(statement, self.shared.here());
    }

    /// The statements that `build` adds.
    pub(super) fn nested(&mut self, build: impl FnOnce(&mut Self) -> Outcome<()>) -> Outcome<naga::Block> {
        let outer = std::mem::take(&mut self.block);
        build(self)?;
        Ok(std::mem::replace(&mut self.block, outer))
    }

    pub(super) fn when(&mut self, condition: Expr, build: impl FnOnce(&mut Self) -> Outcome<()>) -> Outcome<()> {
        let accept = self.nested(build)?;
        self.push(Statement::If { condition, accept, reject: naga::Block::new() });
        Ok(())
    }

    pub(super) fn break_if(&mut self, condition: Expr) {
        let accept = naga::Block::from_vec(vec![Statement::Break]);
        self.push(Statement::If { condition, accept, reject: naga::Block::new() });
    }

    /// A pointer to a new variable. It keeps its value from one round of a loop to the next.
    pub(super) fn variable(&mut self, name: Option<String>, ty: Type) -> Outcome<Expr> {
        let variable = naga::LocalVariable { name, ty: self.shared.ty(ty)?, init: None };
        let handle = self.out.local_variables.append(variable, self.shared.here());
        Ok(self.add(Expression::LocalVariable(handle)))
    }

    pub(super) fn get(&mut self, pointer: Expr) -> Expr {
        self.add(Expression::Load { pointer })
    }

    pub(super) fn set(&mut self, pointer: Expr, value: Expr) {
        self.push(Statement::Store { pointer, value });
    }

    pub(super) fn literal(&mut self, literal: Literal) -> Expr {
        self.add(Expression::Literal(literal))
    }

    pub(super) fn zero(&mut self, ty: Type) -> Outcome<Expr> {
        let ty = self.shared.ty(ty)?;
        Ok(self.add(Expression::ZeroValue(ty)))
    }

    pub(super) fn binary(&mut self, op: BinaryOperator, left: Expr, right: Expr) -> Expr {
        self.add(Expression::Binary { op, left, right })
    }

    pub(super) fn math(&mut self, fun: naga::MathFunction, args: &[Expr]) -> Expr {
        let [arg1, arg2, arg3] = [1, 2, 3].map(|position| args.get(position).copied());
        self.add(Expression::Math { fun, arg: args[0], arg1, arg2, arg3 })
    }

    pub(super) fn cast(&mut self, expr: Expr, scalar: Scalar) -> Outcome<Expr> {
        let target = self.shared.scalar(scalar)?;
        Ok(self.add(Expression::As { expr, target }))
    }

    /// `value`, made of `scalar`.
    pub(super) fn value_as(&mut self, value: Value, scalar: Scalar) -> Outcome<Expr> {
        let expression = self.value(value)?;
        if self.numeric_of(value)?.scalar == scalar { Ok(expression) } else { self.cast(expression, scalar) }
    }

    /// A part of a value, or a pointer to a part.
    pub(super) fn part(&mut self, base: Expr, index: u32) -> Expr {
        self.add(Expression::AccessIndex { base, index })
    }

    pub(super) fn compose(&mut self, ty: Type, components: Vec<Expr>) -> Outcome<Expr> {
        let ty = self.shared.ty(ty)?;
        Ok(self.add(Expression::Compose { ty, components }))
    }

    /// One lane gives a scalar.
    pub(super) fn swizzle(&mut self, vector: Expr, lanes: &[u8]) -> Expr {
        let Some(size) = vector_size(lanes.len() as u8) else { return self.part(vector, lanes[0].into()) };
        let component = |position: usize| naga::SwizzleComponent::XYZW[lanes.get(position).map_or(0, |&it| it.into())];
        self.add(Expression::Swizzle { size, vector, pattern: std::array::from_fn(component) })
    }
}
