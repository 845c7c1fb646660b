//! The pure operations on numbers, each declared once with its signature.
//!
//! An operation means what the GLSL operator or built-in of its name means. It reads signedness and width from its
//! arguments, never broadcasts a scalar, and takes a matrix only where its signature says so.

use crate::Scalar::{self, Bool, F32, F64, I32, U32};
use crate::named::named_enum;
use crate::{Numeric, Type};

/// The scalars that an operation accepts.
#[derive(Clone, Copy)]
enum Domain {
    Floats,
    Integers,
    Numbers,
    /// Integers and bools.
    Bits,
    Bools,
    Anything,
}

impl Domain {
    fn holds(self, scalar: Scalar) -> bool {
        match self {
            Floats => scalar.is_float(),
            Integers => scalar.is_integer(),
            Numbers => scalar != Bool,
            Bits => !scalar.is_float(),
            Bools => scalar == Bool,
            Anything => true,
        }
    }
}

/// `T` is a scalar or a vector in the domain; the number is how many arguments have that type.
#[derive(Clone, Copy)]
enum Signature {
    /// `(T…) -> T`
    Map(usize, Domain),
    /// `(T…) ->` `T`'s shape, made of the scalar
    MapTo(usize, Domain, Scalar),
    /// `(T…) -> (T, T)`
    Split(usize, Domain),
    /// `(T…) ->` `T`'s component
    Reduce(usize, Domain),
    /// `(T,` integers in `T`'s shape`) -> T`
    ByIntegers(Domain),
    /// `(T…, offset, count) -> T`
    Bitfield(usize),
    /// Converts between two fixed types.
    Fixed(Numeric, Numeric),
    /// Has a rule of its own in [`Math::special_results`].
    Special,
}

use Domain::{Anything, Bits, Bools, Floats, Integers, Numbers};
use Signature::{Bitfield, ByIntegers, Fixed, Map, MapTo, Reduce, Special, Split};

const WORD: Numeric = Numeric::scalar(U32);
const VEC2: Numeric = Numeric::vector(F32, 2);
const VEC4: Numeric = Numeric::vector(F32, 4);

macro_rules! math_operations {
    ($($(#[$doc:meta])* $variant:ident = $name:literal: $signature:expr,)+) => {
        named_enum! { pub enum Math { $($(#[$doc])* $variant = $name,)+ } }

        impl Math {
            const fn signature(self) -> Signature {
                match self { $(Self::$variant => $signature,)+ }
            }
        }
    };
}

math_operations! {
    Neg = "neg": Map(1, Numbers),
    Add = "add": Map(2, Numbers),
    Sub = "sub": Map(2, Numbers),
    Mul = "mul": Map(2, Numbers),
    Div = "div": Map(2, Numbers),
    /// `mod` and `%`. The result has the sign of the divisor.
    Mod = "mod": Map(2, Numbers),
    Not = "not": Map(1, Bits),
    And = "and": Map(2, Bits),
    Or = "or": Map(2, Bits),
    Xor = "xor": Map(2, Bits),
    Shl = "shl": ByIntegers(Integers),
    Shr = "shr": ByIntegers(Integers),

    Eq = "eq": MapTo(2, Anything, Bool),
    /// The one comparison that is true of a NaN.
    Ne = "ne": MapTo(2, Anything, Bool),
    Lt = "lt": MapTo(2, Numbers, Bool),
    Le = "le": MapTo(2, Numbers, Bool),
    Gt = "gt": MapTo(2, Numbers, Bool),
    Ge = "ge": MapTo(2, Numbers, Bool),
    IsNan = "is_nan": MapTo(1, Floats, Bool),
    IsInf = "is_inf": MapTo(1, Floats, Bool),
    Any = "any": Reduce(1, Bools),
    All = "all": Reduce(1, Bools),

    Radians = "radians": Map(1, Floats),
    Degrees = "degrees": Map(1, Floats),
    Sin = "sin": Map(1, Floats),
    Cos = "cos": Map(1, Floats),
    Tan = "tan": Map(1, Floats),
    Asin = "asin": Map(1, Floats),
    Acos = "acos": Map(1, Floats),
    Atan = "atan": Map(1, Floats),
    /// `(y, x)`
    Atan2 = "atan2": Map(2, Floats),
    Sinh = "sinh": Map(1, Floats),
    Cosh = "cosh": Map(1, Floats),
    Tanh = "tanh": Map(1, Floats),
    Asinh = "asinh": Map(1, Floats),
    Acosh = "acosh": Map(1, Floats),
    Atanh = "atanh": Map(1, Floats),
    Pow = "pow": Map(2, Floats),
    Exp = "exp": Map(1, Floats),
    Log = "log": Map(1, Floats),
    Exp2 = "exp2": Map(1, Floats),
    Log2 = "log2": Map(1, Floats),
    Sqrt = "sqrt": Map(1, Floats),
    InverseSqrt = "inverse_sqrt": Map(1, Floats),

    Abs = "abs": Map(1, Numbers),
    Sign = "sign": Map(1, Numbers),
    Floor = "floor": Map(1, Floats),
    Ceil = "ceil": Map(1, Floats),
    Trunc = "trunc": Map(1, Floats),
    Round = "round": Map(1, Floats),
    RoundEven = "round_even": Map(1, Floats),
    Fract = "fract": Map(1, Floats),
    Min = "min": Map(2, Numbers),
    Max = "max": Map(2, Numbers),
    Clamp = "clamp": Map(3, Numbers),
    /// `Min` that prefers a number to a NaN.
    NanMin = "nan_min": Map(2, Floats),
    NanMax = "nan_max": Map(2, Floats),
    NanClamp = "nan_clamp": Map(3, Floats),
    Mix = "mix": Map(3, Floats),
    Step = "step": Map(2, Floats),
    SmoothStep = "smooth_step": Map(3, Floats),
    Fma = "fma": Map(3, Floats),
    /// `x -> (fraction, whole)`
    Modf = "modf": Split(1, Floats),
    /// `x -> (significand, signed exponent)`
    Frexp = "frexp": Special,
    Ldexp = "ldexp": ByIntegers(Floats),

    Length = "length": Reduce(1, Floats),
    Distance = "distance": Reduce(2, Floats),
    /// Of vectors only.
    Dot = "dot": Special,
    Cross = "cross": Special,
    Normalize = "normalize": Map(1, Floats),
    FaceForward = "face_forward": Map(3, Floats),
    Reflect = "reflect": Map(2, Floats),
    Refract = "refract": Special,

    /// A float vector or a matrix, times a scalar.
    Scale = "scale": Special,
    /// Matrix times vector, vector times matrix, or matrix times matrix.
    MatMul = "mat_mul": Special,
    OuterProduct = "outer_product": Special,
    Transpose = "transpose": Special,
    Determinant = "determinant": Special,
    Inverse = "inverse": Special,

    /// `(a, b) -> (sum, carry)`
    AddCarry = "add_carry": Split(2, Integers),
    /// `(a, b) -> (difference, borrow)`
    SubBorrow = "sub_borrow": Split(2, Integers),
    /// `(a, b) -> (low half, high half)`
    MulExtended = "mul_extended": Split(2, Integers),
    BitfieldExtract = "bitfield_extract": Bitfield(1),
    BitfieldInsert = "bitfield_insert": Bitfield(2),
    BitReverse = "bit_reverse": Map(1, Integers),
    BitCount = "bit_count": MapTo(1, Integers, I32),
    FindLsb = "find_lsb": MapTo(1, Integers, I32),
    FindMsb = "find_msb": MapTo(1, Integers, I32),

    PackUnorm2x16 = "pack_unorm_2x16": Fixed(VEC2, WORD),
    PackSnorm2x16 = "pack_snorm_2x16": Fixed(VEC2, WORD),
    PackUnorm4x8 = "pack_unorm_4x8": Fixed(VEC4, WORD),
    PackSnorm4x8 = "pack_snorm_4x8": Fixed(VEC4, WORD),
    PackHalf2x16 = "pack_half_2x16": Fixed(VEC2, WORD),
    PackDouble2x32 = "pack_double_2x32": Fixed(Numeric::vector(U32, 2), Numeric::scalar(F64)),
    UnpackUnorm2x16 = "unpack_unorm_2x16": Fixed(WORD, VEC2),
    UnpackSnorm2x16 = "unpack_snorm_2x16": Fixed(WORD, VEC2),
    UnpackUnorm4x8 = "unpack_unorm_4x8": Fixed(WORD, VEC4),
    UnpackSnorm4x8 = "unpack_snorm_4x8": Fixed(WORD, VEC4),
    UnpackHalf2x16 = "unpack_half_2x16": Fixed(WORD, VEC2),
    UnpackDouble2x32 = "unpack_double_2x32": Fixed(Numeric::scalar(F64), Numeric::vector(U32, 2)),
}

/// The types of an operation's one or two results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MathResults {
    pub first: Numeric,
    pub second: Option<Numeric>,
}

impl MathResults {
    pub fn types(self) -> impl Iterator<Item = Type> {
        std::iter::once(self.first).chain(self.second).map(Type::from)
    }
}

impl From<Numeric> for MathResults {
    fn from(first: Numeric) -> Self {
        Self { first, second: None }
    }
}

impl Math {
    /// The result types for arguments of these types, or `None` if it does not take them.
    pub fn results(self, args: &[Numeric]) -> Option<MathResults> {
        let &first = args.first()?;
        let leading = |count: usize, domain: Domain| {
            domain.holds(first.scalar)
                && !first.is_matrix()
                && args.get(..count).is_some_and(|same| same.iter().all(|&arg| arg == first))
        };
        let only = |count, domain| args.len() == count && leading(count, domain);
        let integers = |arg: Numeric, rows| arg.scalar.is_integer() && arg == Numeric::vector(arg.scalar, rows);
        match self.signature() {
            Map(count, domain) => only(count, domain).then(|| first.into()),
            MapTo(count, domain, scalar) => only(count, domain).then(|| first.with_scalar(scalar).into()),
            Split(count, domain) => only(count, domain).then_some(MathResults { first, second: Some(first) }),
            Reduce(count, Bools) if first.is_scalar() && count == 1 => None,
            Reduce(count, domain) => only(count, domain).then(|| first.component().into()),
            ByIntegers(domain) => {
                (leading(1, domain) && args.len() == 2 && integers(args[1], first.rows)).then(|| first.into())
            }
            Bitfield(count) => {
                let range = leading(count, Integers).then(|| &args[count..])?;
                matches!(*range, [offset, bits] if integers(offset, 1) && integers(bits, 1)).then(|| first.into())
            }
            Fixed(from, to) => (args == [from]).then(|| to.into()),
            Special if first.scalar.is_float() && args.iter().all(|arg| arg.scalar == first.scalar) => {
                self.special_results(args)
            }
            Special => None,
        }
    }

    /// The rules for floats of one width that no [`Signature`] expresses.
    fn special_results(self, args: &[Numeric]) -> Option<MathResults> {
        let square = |m: Numeric| m.is_matrix() && m.columns == m.rows;
        let result = match (self, args) {
            (Self::Frexp, &[x]) if !x.is_matrix() => {
                return Some(MathResults { first: x, second: Some(x.with_scalar(I32)) });
            }
            (Self::Dot, &[a, b]) if a == b && a.is_vector() => a.component(),
            (Self::Cross, &[a, b]) if a == b && a.is_vector() && a.rows == 3 => a,
            (Self::Refract, &[i, n, eta]) if i == n && !i.is_matrix() && eta.is_scalar() => i,
            (Self::Scale, &[a, factor]) if !a.is_scalar() && factor.is_scalar() => a,
            (Self::MatMul, &[m, b]) if m.is_matrix() && m.columns == b.rows => Numeric { rows: m.rows, ..b },
            (Self::MatMul, &[v, m]) if v.is_vector() && m.is_matrix() && v.rows == m.rows => {
                Numeric { rows: m.columns, ..v }
            }
            (Self::OuterProduct, &[c, r]) if c.is_vector() && r.is_vector() => Numeric { columns: r.rows, ..c },
            (Self::Transpose, &[m]) if m.is_matrix() => Numeric::matrix(m.scalar, m.rows, m.columns),
            (Self::Determinant, &[m]) if square(m) => m.component(),
            (Self::Inverse, &[m]) if square(m) => m,
            _ => return None,
        };
        Some(result.into())
    }

    /// Whether lane `i` of each result depends only on lane `i` of each argument.
    pub fn is_lanewise(self) -> bool {
        match self.signature() {
            Map(..) => !matches!(self, Self::Normalize | Self::FaceForward | Self::Reflect),
            MapTo(..) | Split(..) | ByIntegers(_) => true,
            Reduce(..) | Bitfield(_) | Fixed(..) | Special => self == Self::Frexp,
        }
    }
}
