//! The operations on cooperative matrices.

use spirv::Op::*;
use spirv::{Capability, Op};

use super::Operand::{Constant, Literal, Memory, Pointer, TypeOf, Value};
use super::{Fit, Opcode, Operand, Row, Use};

const ANY_MATRIX: Fit = Fit::Test(|types, ty| types.as_cooperative(ty).is_some());
const MATRIX: Operand = Value(ANY_MATRIX);
const ANOTHER: &[Fit] = &[ANY_MATRIX];
const SAME: &[Fit] = &[Fit::Same(0)];
const PAIR: &[Operand] = &[MATRIX, Value(Fit::Same(0))];
const SOURCE: Operand = Pointer(Use::Read, Fit::Any);
const TARGET: Operand = Pointer(Use::Update, Fit::Any);
const STRIDE: Operand = Value(Fit::U32);
const TENSOR: Operand = Value(super::tensor::LAYOUT_OR_VIEW);
/// The result of a call with [`InstFlags::STAND_IN`](crate::InstFlags::STAND_IN).
const FUNCTION: Operand = Value(Fit::Lanes);

const fn together(op: Op, operands: &'static [Operand], results: &'static [Fit]) -> Row {
    Row::new(op, operands, results).convergent()
}

const fn by_result([float, signed, unsigned]: [Op; 3], operands: &'static [Operand], results: &'static [Fit]) -> Row {
    let opcodes = [Opcode::Core(float), Opcode::Core(signed), Opcode::Core(unsigned), Opcode::Core(unsigned)];
    Row::by_scalar(opcodes, operands, results).removable().convergent()
}

const fn on_tensor(op: Op, operands: &'static [Operand], results: &'static [Fit]) -> Row {
    together(op, operands, results).variadic().needs(Capability::CooperativeMatrixTensorAddressingNV)
}

family! {
    Cooperative, "cooperative", "an operation on cooperative matrices";

    Neg: by_result([FNegate, SNegate, SNegate], &[MATRIX], SAME);
    Add: by_result([FAdd, IAdd, IAdd], PAIR, SAME);
    Sub: by_result([FSub, ISub, ISub], PAIR, SAME);
    Mul: by_result([FMul, IMul, IMul], PAIR, SAME);
    Div: by_result([FDiv, SDiv, UDiv], PAIR, SAME);
    Scale: together(MatrixTimesScalar, &[MATRIX, Value(Fit::Lanes)], SAME).removable();
    /// `(a, b, c, signs and saturation) -> a * b + c`
    MulAdd: together(CooperativeMatrixMulAddKHR, &[MATRIX, MATRIX, MATRIX, Literal], &[Fit::Same(2)]).removable();
    MulAddNv: together(CooperativeMatrixMulAddNV, &[MATRIX, MATRIX, MATRIX], &[Fit::Same(2)]).removable();

    /// A conversion to another component may change the role too.
    FromFloat: by_result([FConvert, ConvertFToS, ConvertFToU], &[MATRIX], ANOTHER);
    FromSigned: by_result([ConvertSToF, SConvert, SConvert], &[MATRIX], ANOTHER);
    /// It cannot widen to a signed integer.
    FromUnsigned: by_result([ConvertUToF, SConvert, UConvert], &[MATRIX], ANOTHER);
    Bitcast: together(Bitcast, &[MATRIX], ANOTHER).removable();
    ChangeRole: together(CooperativeMatrixConvertNV, &[MATRIX], ANOTHER).removable();
    Transpose: together(CooperativeMatrixTransposeNV, &[MATRIX], ANOTHER).removable();

    /// How many components this invocation has.
    Length: Row::new(CooperativeMatrixLengthKHR, &[TypeOf], &[Fit::U32]).pure();
    LengthNv: Row::new(CooperativeMatrixLengthNV, &[TypeOf], &[Fit::U32]).pure();

    /// `(first element, layout, stride)`
    Load: together(CooperativeMatrixLoadKHR, &[SOURCE, Constant(Fit::I32), STRIDE, Memory], ANOTHER).removable();
    Store: together(CooperativeMatrixStoreKHR, &[TARGET, MATRIX, Constant(Fit::I32), STRIDE, Memory], &[]);
    /// `(first element, stride, whether it is column-major)`
    LoadNv: together(CooperativeMatrixLoadNV, &[SOURCE, STRIDE, Constant(Fit::BOOL), Memory], ANOTHER).removable();
    StoreNv: together(CooperativeMatrixStoreNV, &[TARGET, MATRIX, STRIDE, Constant(Fit::BOOL), Memory], &[]);
    /// `(first element, what is kept where the view clips, layout, which follow, [view], [decoding functions])`
    LoadTensor: on_tensor(CooperativeMatrixLoadTensorNV, &[SOURCE, MATRIX, TENSOR, Memory, Literal], &[Fit::Same(1)]);
    StoreTensor: on_tensor(CooperativeMatrixStoreTensorNV, &[TARGET, MATRIX, TENSOR, Memory, Literal], &[]);

    Reduce: together(CooperativeMatrixReduceNV, &[MATRIX, Literal, FUNCTION], ANOTHER)
        .needs(Capability::CooperativeMatrixReductionsNV);
    /// `(matrix, function, its further arguments…)`
    PerElement: together(CooperativeMatrixPerElementOpNV, &[MATRIX, FUNCTION], SAME)
        .variadic()
        .needs(Capability::CooperativeMatrixPerElementOperationsNV);
    /// Whatever the device passes to a function that is an operand. Nothing is written for it.
    Argument: Row::new(Nop, &[], &[Fit::Any]);
}
