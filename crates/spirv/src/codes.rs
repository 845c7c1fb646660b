//! What can go wrong in the back end.

seedance_source::codes! {
    /// The shader exceeds a limit of SPIR-V itself.
    ///
    /// Every SPIR-V consumer must take modules up to certain sizes, and none need take more: 65,535 words in one
    /// instruction, 16,383 members of a struct or cases of a switch, 255 parameters of a function, control flow
    /// nested 1,023 deep, and a few others. The message names the limit.
    ///
    /// ```glsl
    /// const float table[70000] = float[](/* 70,000 numbers */);
    /// ```
    ///
    /// Split what is too large into several smaller things, or move the data into a buffer.
    SPIRV_LIMIT = "E0050";

    /// Vulkan does not have this operation or mode.
    ///
    /// Trigonometry, powers and logarithms exist only for floats of up to 32 bits, and the operations that count,
    /// find, reverse, extract or insert bits only for 32-bit integers. The centers of pixels are always at halves, so
    /// there is no `pixel_center_integer`. A mesh shader cannot read its outputs.
    ///
    /// ```glsl
    /// int ones = bitCount(mask64);
    /// ```
    ///
    /// Convert the argument to 32 bits, or work on its two halves.
    NOT_EXPRESSIBLE = "E0051";

    /// The back end was given code that an earlier stage of the compiler should have replaced or refused.
    ///
    /// This is a bug in Seedance, not in the shader, and no output is written. Please report it with the shader and
    /// the command line. Compiling with or without `-O` may avoid it meanwhile.
    UNEXPECTED_IR = "E0052";
}
