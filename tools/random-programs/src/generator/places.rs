//! Paths into variables and values: members, swizzles, and indices that stay in range.

use super::Generator;
use super::scope::{Access, Effects, Kind, Variables};
use crate::code::{Code, code};
use crate::types::{Numeric, Scalar, Type};

pub(super) struct Place {
    pub(super) code: Code,
    pub(super) variable: Variables,
}

impl Generator {
    /// At `depth` 0 its indices have no effects and read only integers.
    pub(super) fn place(&mut self, ty: &Type, access: Access, depth: u8) -> Option<Place> {
        let variable = self.holder(ty, access)?;
        let path = self.path(&variable.ty, ty, access, &mut Effects::reading(variable.bit), depth);
        Some(Place { code: code![variable.name, path], variable: variable.bit })
    }

    /// The selections that lead from a `whole` to a `wanted`, which it holds.
    pub(super) fn path(&mut self, whole: &Type, wanted: &Type, access: Access, base: &mut Effects, depth: u8) -> Code {
        let (step, part) = match (whole, wanted) {
            (Type::Numeric(whole), Type::Numeric(wanted)) if whole.is_vector() => {
                return self.lanes(*whole, wanted.rows, access, base, depth);
            }
            _ if whole == wanted => return code![],
            (Type::Struct(_), _) => {
                let members: Vec<_> = whole.parts().into_iter().filter(|(_, ty)| ty.holds(wanted)).collect();
                let (step, ty) = self.pick(&members);
                (step.into(), ty)
            }
            _ => {
                let mut elements = whole.parts();
                (self.index(elements.len() as u8, base, depth), elements.swap_remove(0).1)
            }
        };
        code![step, self.path(&part, wanted, access, base, depth)]
    }

    fn lanes(&mut self, vector: Numeric, count: u8, access: Access, base: &mut Effects, depth: u8) -> Code {
        match count {
            _ if count == vector.rows && !self.one_in(3) => code![],
            1 if access == Access::Atomic || self.one_in(3) => self.index(vector.rows, base, depth),
            _ if self.one_in(8) => {
                let between = self.random.u8(count.max(2)..=vector.rows);
                let swizzle = self.swizzle(vector.rows, between, access);
                code![swizzle, self.lanes(vector.scalar.lanes(between), count, access, base, depth)]
            }
            _ => self.swizzle(vector.rows, count, access).into(),
        }
    }

    pub(super) fn swizzle(&mut self, from: u8, count: u8, access: Access) -> String {
        let mut letters: Vec<_> = self.pick(&["xyzw", "xyzw", "rgba", "stpq"]).chars().take(from.into()).collect();
        let letter = |_| {
            let at = self.random.usize(..letters.len());
            if access == Access::Read { letters[at] } else { letters.swap_remove(at) }
        };
        ['.'].into_iter().chain((0..count).map(letter)).collect()
    }

    fn index(&mut self, length: u8, siblings: &mut Effects, depth: u8) -> Code {
        let counter = self.scope.iter().rfind(|it| matches!(it.kind, Kind::Counter(end) if end <= length));
        let index = match (counter.map(|counter| counter.name.clone()), self.random.u8(..10)) {
            (Some(counter), 0..7) => counter.into(),
            (_, 7..) => self.beside(siblings, |this| this.below(length, depth.saturating_sub(1))),
            _ => self.random.u8(..length).to_string().into(),
        };
        code!["[", index, "]"]
    }

    /// An `int` or a `uint` from zero to below `end`.
    fn below(&mut self, end: u8, depth: u8) -> Code {
        let [int, uint] = [Scalar::Int, Scalar::Uint].map(Type::from);
        match self.random.u8(..4) {
            0 => code!["clamp(", self.expression(&int, depth), format!(", 0, {})", end - 1)],
            1.. if end.is_power_of_two() => code![self.expression(&int, depth), format!(" & {}", end - 1)],
            _ => code![self.expression(&uint, depth), format!(" % {end}u")],
        }
    }
}
