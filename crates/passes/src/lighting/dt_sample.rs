//! Lowers `dt_sample` to its formula: the R2 sequence over pixels and the golden ratio over samples, in 32-bit fixed
//! point. The floating-point steps are precise, so that no device fuses them and all give the same bits.

use seedance_ir::{Builder, InstFlags, Math, Module, Op, Scalar, Type, Value};
use smallvec::smallvec;

/// How far one step in `pixel.x`, `pixel.y` and `index` moves the phase, in units of 2^-32.
const STRIDES: [u32; 3] = [0xC13F_A9A9, 0x91E1_0DA5, 0x9E37_79B9];
const ONE_HALF: u32 = 0x8000_0000;

pub(super) fn lower(module: &mut Module) {
    super::expand_all(
        module,
        |op| op == Op::DtSample,
        |builder, inst| {
            let &[time, step, pixel, index] = builder.function.args(inst) else { unreachable!("four arguments") };
            builder.flags = InstFlags::empty();
            let bits = phase_bits(builder, pixel, index);
            builder.flags = InstFlags::PRECISE;
            let unit = builder.filled(Type::F32, 0.5f64.powi(f32::MANTISSA_DIGITS as i32));
            let whole = builder.convert(bits, Scalar::F32);
            let fraction = builder.math(Math::Mul, &[whole, unit]);
            let offset = builder.math(Math::Mul, &[step, fraction]);
            smallvec![builder.math(Math::Add, &[time, offset])]
        },
    );
}

/// As many of the phase's top bits as a float holds exactly.
fn phase_bits(builder: &mut Builder<'_>, pixel: Value, index: Value) -> Value {
    let counts = [builder.extract(pixel, 0), builder.extract(pixel, 1), index];
    let mut phase = builder.module.constants.u32(ONE_HALF).into();
    for (count, stride) in counts.into_iter().zip(STRIDES) {
        let stride = builder.module.constants.u32(stride).into();
        let distance = builder.math(Math::Mul, &[count, stride]);
        phase = builder.math(Math::Add, &[distance, phase]);
    }
    let dropped = builder.module.constants.u32(u32::BITS - f32::MANTISSA_DIGITS).into();
    builder.math(Math::Shr, &[phase, dropped])
}
