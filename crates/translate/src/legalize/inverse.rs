//! The inverse of a matrix, which naga writes in neither MSL nor HLSL, as a function for each type.

use rustc_hash::FxHashMap;
use seedance_ir::Math::{Add, Determinant, Div, Mul, Neg, Scale, Sub};
use seedance_ir::{Builder, Function, FunctionId, Numeric, Op, Terminator, Type, Value, Values};

#[derive(Default)]
pub(super) struct Functions(FxHashMap<Type, FunctionId>);

impl Functions {
    pub(super) fn call(&mut self, caller: &mut Builder<'_>, matrix: Value) -> Value {
        let ty = caller.type_of(matrix);
        let callee = *self.0.entry(ty).or_insert_with(|| {
            let mut function = Function::new(Some(caller.module.names.intern("inverse")), vec![ty], caller.span);
            let body = function.body();
            let param = function.add_param(body, ty);
            let mut builder = Builder { span: caller.span, ..Builder::new(caller.module, &mut function, body) };
            let result = inverse(&mut builder, param);
            builder.exit(Terminator::Return, &[result]);
            caller.module.functions.push(function)
        });
        let call = caller.push(Op::Call(callee), &[matrix], &[ty]);
        caller.function.result(call)
    }
}

/// The transposed cofactors, over the determinant.
fn inverse(builder: &mut Builder<'_>, matrix: Value) -> Value {
    let shape = builder.numeric_of(matrix);
    let mut minors = Minors { matrix, known: FxHashMap::default() };
    let all = (1_u8 << shape.rows) - 1;
    let mut columns = Values::new();
    for row in 0..shape.rows {
        let cofactor = |column: u8| {
            let minor = minors.of(builder, all & !(1 << column), all & !(1 << row));
            if (row + column) % 2 == 1 { builder.math(Neg, &[minor]) } else { minor }
        };
        let cofactors: Values = (0..shape.columns).map(cofactor).collect();
        columns.push(builder.construct(Numeric::column(shape).into(), &cofactors));
    }
    let adjugate = builder.construct(shape.into(), &columns);
    let ratio = [builder.filled(shape.component().into(), 1.0), builder.math(Determinant, &[matrix])];
    let factor = builder.math(Div, &ratio);
    builder.math(Scale, &[adjugate, factor])
}

/// The determinants of parts of a matrix, by the masks of their columns and rows.
struct Minors {
    matrix: Value,
    known: FxHashMap<(u8, u8), Value>,
}

impl Minors {
    fn of(&mut self, builder: &mut Builder<'_>, columns: u8, rows: u8) -> Value {
        if let Some(&known) = self.known.get(&(columns, rows)) {
            return known;
        }
        let first = columns.trailing_zeros();
        let others = columns & !(1 << first);
        let mut sum = None;
        for (position, row) in (0..4).filter(|row| rows & (1 << row) != 0).enumerate() {
            let column = builder.extract(self.matrix, first);
            let mut term = builder.extract(column, row);
            if others != 0 {
                let minor = self.of(builder, others, rows & !(1 << row));
                term = builder.math(Mul, &[term, minor]);
            }
            sum = Some(sum.map_or(term, |sum| builder.math(if position % 2 == 1 { Sub } else { Add }, &[sum, term])));
        }
        *self.known.entry((columns, rows)).or_insert(sum.expect("a minor has a row"))
    }
}
