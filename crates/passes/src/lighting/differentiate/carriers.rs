//! The values that take a tangent into a block or a function, or out of one.
//!
//! For each variable, a scalar has one vector with its derivative by every lane. Anything else has a value of its own
//! type for each lane.

use seedance_ir::{Type, Values};
use smallvec::SmallVec;

use super::activity::Groups;
use super::tangents::{Derivative, Tangent, Tangents, is_scalar};

impl Tangents<'_> {
    /// The types of the values that carry a tangent of type `ty` into a block or a function.
    pub(super) fn carrier_types(&self, ty: Type, groups: Groups) -> SmallVec<[Type; 6]> {
        let of_group = |group| match is_scalar(ty) {
            true => std::iter::repeat_n(self.row_shape(ty, group).into(), 1),
            false => std::iter::repeat_n(ty, self.lane_count(group)),
        };
        groups.iter().flat_map(of_group).collect()
    }

    /// The values that carry `tangent`.
    pub(super) fn carriers(&mut self, ty: Type, tangent: Option<Tangent>, groups: Groups) -> Values {
        let mut carriers = Values::new();
        for group in groups.iter() {
            if is_scalar(ty) {
                let derivative = self.derivative(tangent, group);
                carriers.push(self.row(ty, derivative, group));
            } else {
                let lanes = self.lanes(tangent, group);
                carriers.extend(self.with_zeros(ty, lanes, group));
            }
        }
        carriers
    }

    /// The tangent that `carriers` carry.
    pub(super) fn carried(&mut self, ty: Type, groups: Groups, carriers: Values) -> Option<Tangent> {
        let mut carriers = carriers.into_iter();
        let jacobian = self.per_group(|this, group| match this.lane_count(group) {
            _ if !groups.holds(group) => Derivative::ZERO,
            2.. if is_scalar(ty) => Derivative::Packed(carriers.next().expect("a carrier for each group")),
            count => Derivative::Lanes(std::array::from_fn(|lane| (lane < count).then(|| carriers.next())?)),
        });
        self.known(ty, jacobian)
    }
}
