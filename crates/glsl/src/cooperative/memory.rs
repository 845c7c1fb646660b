//! Loading and storing cooperative matrices.

use seedance_grammar::Extension::NV_cooperative_matrix_decode_vector;
use seedance_grammar::Since;
use seedance_grammar::ast::ExprId;
use seedance_ir::intrinsic::Cooperative;
use seedance_ir::{AbstractType, ArrayLength, Scalar, Space, Type, Value, Values};
use seedance_source::Span;
use smallvec::smallvec;

use super::Matrix;
use crate::checker::{Checked, Checker};
use crate::codes;
use crate::expr::{Operand, Place};
use crate::scope::Symbol;

/// The bits that say which operands follow a tensor's layout.
const VIEW: u32 = 1;
const DECODER: u32 = 2;
const VECTOR_DECODER: u32 = 4;

/// Whose extension a function belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Vendor {
    Khronos,
    Nvidia,
}

impl Checker<'_> {
    /// `array[index]`, in a buffer or in shared memory.
    fn first_element(&mut self, array: ExprId, index: ExprId) -> Checked<Place> {
        let (operand, index, span) = (self.operand(array)?, self.value_as(index, Type::U32)?, self.span_of(array));
        if let Operand::Place(mut place) = operand
            && (place.space.is_storage() || place.space == Space::Shared)
            && let Some((element, length)) = self.module.types.as_array(place.stored)
        {
            if length == ArrayLength::Runtime {
                // As in glslc, the offset does not lengthen an array whose size comes from its indices.
                self.index_unsized(&place, self.module.integer_of(index).map(|_| 0), span)?;
            }
            place.enter(index, element);
            return Ok(place);
        }
        self.fail(codes::BAD_ARGUMENT.at(span, "this must be an array in a buffer or in shared memory"))
    }

    /// The first element, and the operands for the stride and the layout.
    fn strided<T>(&mut self, matrix: &Matrix<T>, args: [ExprId; 5], vendor: Vendor) -> Checked<(Place, [Value; 2])> {
        let [_, array, index, stride, layout] = args;
        let is_own = matrix.shape.role.is_some() == (vendor == Vendor::Khronos);
        self.demand(is_own, matrix.span, "this matrix is of another extension than this function")?;
        let (place, stride) = (self.first_element(array, index)?, self.value_as(stride, Type::U32)?);
        let is_plain = place.stored.as_numeric().is_some_and(|ty| !ty.is_matrix() && ty.scalar != Scalar::Bool);
        self.demand(is_plain, self.span_of(array), "the array must hold numbers or vectors of them")?;
        let (value, span) = (
            self.value_as(layout, if vendor == Vendor::Khronos { Type::I32 } else { Type::BOOL })?,
            self.span_of(layout),
        );
        self.expect_constant(self.typed(value, Default::default()), span, "the layout of a matrix")?;
        self.demand(matches!(self.module.integer_of(value), None | Some(0 | 1)), span, "there is no such layout")?;
        Ok((place, if vendor == Vendor::Khronos { [value, stride] } else { [stride, value] }))
    }

    /// `op` on a pointer to `place` and on `rest`.
    fn transfer(&mut self, op: Cooperative, place: &Place, rest: &[Value], results: &[Type], span: Span) -> Values {
        let mut args = Values::from_slice(rest);
        args.insert(0, self.pointer_to(place, span));
        let mut builder = self.at(span);
        builder.flags = crate::expr::store_flags(place.qualities);
        builder.values(op.op(), &args, results)
    }

    fn load_into(
        &mut self,
        target: &Matrix<Place>,
        op: Cooperative,
        place: &Place,
        rest: &[Value],
        span: Span,
    ) -> Checked<Operand> {
        self.check_readable(place, span)?;
        let loaded = self.transfer(op, place, rest, &[target.ty], span)[0];
        self.store(&target.it, loaded, span);
        Ok(Operand::Void)
    }

    fn store_at(&mut self, op: Cooperative, place: Place, rest: &[Value], span: Span) -> Checked<Operand> {
        let place = self.writable(place.into(), span)?;
        self.transfer(op, &place, rest, &[], span);
        Ok(Operand::Void)
    }

    fn layout_argument(&mut self, id: ExprId) -> Checked<(Value, u8)> {
        let value = self.rvalue(id)?;
        match self.module.types.as_abstract(value.ty) {
            Some(AbstractType::TensorLayout { dimensions, .. }) => Ok((value.value, dimensions)),
            _ => self.expected_instead("a `tensorLayoutNV`", value.ty, self.span_of(id)),
        }
    }

    fn view_argument(&mut self, id: ExprId) -> Checked<Value> {
        let value = self.rvalue(id)?;
        match self.module.types.as_abstract(value.ty) {
            Some(AbstractType::TensorView { .. }) => Ok(value.value),
            _ => self.expected_instead("a `tensorViewNV`", value.ty, self.span_of(id)),
        }
    }

    /// A function from a block of the tensor, and two coordinates, to one of `results`.
    fn decoder(&mut self, id: ExprId, dimensions: u8, results: &[Type], span: Span) -> Checked<Value> {
        let coordinates = Some(self.module.types.array(Type::U32, ArrayLength::Fixed(dimensions.into())));
        let function = self.callback(id, &[None, coordinates, coordinates], results)?;
        let takes_reference = self.module.types.as_reference(self.functions[function].params[0].ty).is_some();
        self.demand(takes_reference, self.span_of(id), "this function's first parameter must be a buffer reference")?;
        Ok(self.stand_in(function, span))
    }
}

pub(crate) fn load(checker: &mut Checker<'_>, args: &[ExprId], span: Span, vendor: Vendor) -> Checked<Operand> {
    let (args, _) = checker.leading(args, 0, span)?;
    let target = checker.matrix_target(args[0])?;
    let (place, arrangement) = checker.strided(&target, args, vendor)?;
    let op = if vendor == Vendor::Khronos { Cooperative::Load } else { Cooperative::LoadNv };
    checker.load_into(&target, op, &place, &arrangement, span)
}

pub(crate) fn store(checker: &mut Checker<'_>, args: &[ExprId], span: Span, vendor: Vendor) -> Checked<Operand> {
    let (args, _) = checker.leading(args, 0, span)?;
    let matrix = checker.matrix(args[0])?;
    let (place, [first, second]) = checker.strided(&matrix, args, vendor)?;
    let op = if vendor == Vendor::Khronos { Cooperative::Store } else { Cooperative::StoreNv };
    checker.store_at(op, place, &[matrix.it, first, second], span)
}

pub(crate) fn load_tensor(checker: &mut Checker<'_>, args: &[ExprId], span: Span) -> Checked<Operand> {
    let ([target, array, index, layout], rest) = checker.leading(args, 3, span)?;
    let target = checker.matrix_target(target)?;
    let old = checker.read_place(&target.it, target.span)?.value;
    let (place, (layout, dimensions)) = (checker.first_element(array, index)?, checker.layout_argument(layout)?);
    let first = rest.first().and_then(|&first| checker.as_ident(first));
    let has_no_view =
        rest.is_empty() || matches!(first.and_then(|it| checker.lookup(it.name)), Some(Symbol::Functions));
    let (view, decoders) = rest.split_at(usize::from(!has_no_view));
    let ([], decoders) = checker.leading(decoders, 2, span)?;
    let which = [(view.len(), VIEW), (decoders.len(), DECODER), (decoders.len() / 2, VECTOR_DECODER)];
    let which = checker.literal_operand(which.iter().filter(|(count, _)| *count > 0).map(|(_, bit)| bit).sum());
    let mut operands: Values = smallvec![old, layout, which];
    operands.extend(view.first().map(|&view| checker.view_argument(view)).transpose()?);
    let of_lanes = |lanes| Type::vector(target.shape.component, lanes);
    if let Some(&decoder) = decoders.first() {
        checker.demand(place.space != Space::Shared, checker.span_of(array), "only a buffer can be decoded")?;
        operands.push(checker.decoder(decoder, dimensions, &[of_lanes(1)], span)?);
    }
    if let Some(&decoder) = decoders.get(1) {
        let since = Since::only(&[NV_cooperative_matrix_decode_vector]);
        checker.require(since, checker.span_of(decoder), "functions that decode vectors");
        operands.push(checker.decoder(decoder, dimensions, &[of_lanes(4), of_lanes(2)], span)?);
    }
    checker.load_into(&target, Cooperative::LoadTensor, &place, &operands, span)
}

pub(crate) fn store_tensor(checker: &mut Checker<'_>, args: &[ExprId], span: Span) -> Checked<Operand> {
    let ([matrix, array, index, layout], view) = checker.leading(args, 1, span)?;
    let (matrix, place) = (checker.matrix(matrix)?, checker.first_element(array, index)?);
    let which = checker.literal_operand(if view.is_empty() { 0 } else { VIEW });
    let mut operands: Values = smallvec![matrix.it, checker.layout_argument(layout)?.0, which];
    operands.extend(view.first().map(|&view| checker.view_argument(view)).transpose()?);
    checker.store_at(Cooperative::StoreTensor, place, &operands, span)
}
