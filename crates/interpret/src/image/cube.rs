//! The faces of a cube map, as Vulkan defines them.

type Direction = [f64; 3];

/// For each face, the axis and the sign of its s and of its t.
const FACE_AXES: [[(usize, f64); 2]; 6] = [
    [(2, -1.0), (1, -1.0)],
    [(2, 1.0), (1, -1.0)],
    [(0, 1.0), (2, 1.0)],
    [(0, 1.0), (2, -1.0)],
    [(0, 1.0), (1, -1.0)],
    [(0, -1.0), (1, -1.0)],
];

#[derive(Clone, Copy)]
pub(super) struct Face(pub(super) usize);

impl Face {
    /// Where two components are as large, the later one wins.
    pub(super) fn towards(direction: Direction) -> Self {
        let axis =
            (1..3).fold(0, |major, axis| if direction[axis].abs() >= direction[major].abs() { axis } else { major });
        Self(2 * axis + usize::from(direction[axis] < 0.0))
    }

    fn outwards(self) -> (usize, f64) {
        (self.0 / 2, [1.0, -1.0][self.0 % 2])
    }

    /// The point, from 0 to 1 across the face, that `direction` meets.
    pub(super) fn point(self, direction: Direction) -> [f64; 2] {
        FACE_AXES[self.0].map(|(axis, sign)| 0.5 * sign * direction[axis] / direction[self.0 / 2].abs() + 0.5)
    }

    /// How that point moves when `direction` moves by `change`.
    pub(super) fn gradient(self, direction: Direction, change: Direction) -> [f64; 2] {
        let (major, outwards) = self.outwards();
        let (distance, growth) = (outwards * direction[major], outwards * change[major]);
        FACE_AXES[self.0]
            .map(|(axis, sign)| 0.5 * sign * (change[axis] - direction[axis] * growth / distance) / distance)
    }

    /// The face and the texel that lie just beyond one edge of this face.
    pub(super) fn across_edge(self, texel: [i64; 2], side: u32) -> (Self, [i64; 2]) {
        let (mut direction, side, (major, outwards)) = ([0.0; 3], f64::from(side), self.outwards());
        direction[major] = outwards;
        for ((axis, sign), coordinate) in FACE_AXES[self.0].into_iter().zip(texel) {
            direction[axis] = sign * ((2.0 * coordinate as f64 + 1.0) / side - 1.0);
        }
        let face = Self::towards(direction);
        (face, face.point(direction).map(|coordinate| (coordinate * side) as i64))
    }
}
