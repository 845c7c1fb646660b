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

    /// SPIR-V cannot express this for Vulkan.
    ///
    /// A specialization constant is computed when the pipeline is made, by a small set of operations on integers and
    /// bools. Other operations on one must happen while the shader runs.
    ///
    /// ```glsl
    /// layout(constant_id = 0) const float scale = 1.0;
    /// float table[int(scale * 4.0)];
    /// ```
    ///
    /// Use an integer specialization constant, or compute the value in a function.
    NOT_EXPRESSIBLE = "E0051";

    /// The back end was given code that an earlier stage of the compiler should have replaced or refused.
    ///
    /// This is a bug in Seedance, not in the shader, and no output is written. Please report it with the shader and
    /// the command line. Compiling with or without `-O` may avoid it meanwhile.
    UNEXPECTED_IR = "E0052";
}
