//! What can go wrong in a translation.

seedance_source::codes! {
    /// The shader is valid, but cannot be translated to WGSL, MSL or HLSL.
    ///
    /// Either that language lacks a feature that the shader uses, or naga, which writes it, does. Among these are
    /// the stages other than vertex, fragment and compute, buffer references, ray queries and sparse textures, and in
    /// WGSL and HLSL the size of points.
    ///
    /// ```glsl
    /// gl_PointSize = 8.0;
    /// ```
    ///
    /// Do without the feature, if need be in a variant for that API: pass a macro with `-D`, and test it with `#if`.
    NOT_TRANSLATABLE = "E0060";

    /// `precise` is lost in translation.
    ///
    /// naga cannot mark an operation as precise in WGSL, MSL or HLSL, so the driver may fuse or reorder it.
    /// `dt_sample` uses precise arithmetic too.
    ///
    /// ```glsl
    /// precise float sum = a * b + c;
    /// ```
    ///
    /// Turn off fast math in the compiler that takes the text. For a position that has to come out the same in two
    /// passes, declare `invariant gl_Position`, which is kept.
    IMPRECISE = "W0060";
}
