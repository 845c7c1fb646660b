//! The tangents of linear operations, which become code at once: the same operation on each lane of the tangents.

use seedance_ir::{Builder, Type, Value};
use smallvec::SmallVec;

use super::factor::nonzero;
use super::tangents::{Derivative, Jacobian, Tangent, Tangents, is_scalar};

impl Tangents<'_> {
    /// Applies a linear function of `inputs` for each lane of the variables where any of them is not zero.
    pub(super) fn map(
        &mut self,
        ty: Type,
        inputs: &[Option<Tangent>],
        linear: impl FnMut(&mut Builder<'_>, &[Option<Value>]) -> Option<Value>,
    ) -> Option<Tangent> {
        let jacobian = self.map_jacobian(ty, inputs, linear);
        self.known(ty, jacobian)
    }

    pub(super) fn map_jacobian(
        &mut self,
        ty: Type,
        inputs: &[Option<Tangent>],
        mut linear: impl FnMut(&mut Builder<'_>, &[Option<Value>]) -> Option<Value>,
    ) -> Jacobian {
        self.per_group(|this, group| this.map_group(ty, inputs, group, &mut linear))
    }

    fn map_group(
        &mut self,
        ty: Type,
        inputs: &[Option<Tangent>],
        group: usize,
        linear: &mut impl FnMut(&mut Builder<'_>, &[Option<Value>]) -> Option<Value>,
    ) -> Derivative {
        let inputs: Vec<_> = inputs.iter().map(|&input| self.lanes(input, group)).collect();
        let lanes = std::array::from_fn(|lane| {
            let values: SmallVec<[_; 4]> = inputs.iter().map(|input| input[lane]).collect();
            let value = values.iter().any(Option::is_some).then(|| linear(&mut self.builder, &values))??;
            nonzero(&self.builder, value)
        });
        self.packed_if_dense(ty, lanes, group)
    }

    /// Like [`map`](Self::map), for a function that treats each lane of its inputs on its own, and so can be applied to
    /// packed derivatives as they are. The inputs have the shape of the result.
    pub(super) fn map_lanewise(
        &mut self,
        ty: Type,
        inputs: &[Option<Tangent>],
        mut linear: impl FnMut(&mut Builder<'_>, &[Option<Value>]) -> Option<Value>,
    ) -> Option<Tangent> {
        let jacobian = self.per_group(|this, group| {
            let derivatives: SmallVec<[_; 4]> = inputs.iter().map(|&input| this.derivative(input, group)).collect();
            let packed = derivatives.iter().filter(|derivative| matches!(derivative, Derivative::Packed(_))).count();
            let zeros = derivatives.iter().filter(|&&derivative| derivative == Derivative::ZERO).count();
            if packed == 0 || packed + zeros < inputs.len() && !is_scalar(ty) {
                return this.map_group(ty, inputs, group, &mut linear);
            }
            let whole = |(input, derivative): (&Option<Tangent>, Derivative)| {
                let input = input.filter(|_| derivative != Derivative::ZERO)?;
                Some(this.row(this.all[input].ty, derivative, group))
            };
            let values: SmallVec<[_; 4]> = inputs.iter().zip(derivatives).map(whole).collect();
            linear(&mut this.builder, &values).map_or(Derivative::ZERO, Derivative::Packed)
        });
        self.known(ty, jacobian)
    }
}
