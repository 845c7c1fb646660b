//! What can go wrong when a gradient is taken.

seedance_source::codes! {
    /// A gradient was asked of a value that depends on the variable through something with no derivative.
    ///
    /// Bit casts, packing, subgroup operations and memory that other invocations see have none:
    ///
    /// ```glsl
    /// float noise = uintBitsToFloat(floatBitsToUint(x) * 747796405u >> 9 | 0x3F800000u);
    /// float slope = gradient(noise * x, x);
    /// ```
    ///
    /// If that part should count as a constant, say so: `gradient(no_grad(noise) * x, x)`. If a value only passes
    /// through a buffer or shared memory, keep it in a local variable too, and use that.
    NO_DERIVATIVE = "E0770";

    /// The result of a gradient flows, around a loop, back into the value that it is the gradient of.
    ///
    /// Each iteration would need a derivative of one order higher than the last:
    ///
    /// ```glsl
    /// float x = start, y = x;
    /// for (int i = 0; i < n; i++) y -= gradient(y * y, x);
    /// ```
    ///
    /// Declare the variable inside the loop, so that each iteration takes a gradient of its own, or wrap the
    /// gradient in `no_grad`.
    UNBOUNDED_ORDER = "E0771";

    /// The code for a shader's derivatives would be too large.
    ///
    /// Each gradient of a gradient multiplies the size of the code that it covers, so a deep nest such as
    /// `gradient(gradient(gradient(...), x), x)` grows exponentially. Take fewer orders, or wrap what need not be
    /// differentiated in `no_grad`.
    DERIVATIVE_TOO_LARGE = "E0772";

    /// A gradient is taken by a variable whose declaration may have been jumped over.
    ///
    /// ```glsl
    /// switch (mode) {
    /// case 0: float x = start;
    /// case 1: slope = gradient(x * x, x);
    /// }
    /// ```
    ///
    /// Declare the variable before the `switch`, or take the gradient by a copy: `float copy = x;`.
    UNKNOWN_VARIABLE = "E0773";

    /// A gradient is always zero, because its value does not depend on its variable.
    ///
    /// A gradient follows the variable, not what the variable was copied from:
    ///
    /// ```glsl
    /// float x = at;
    /// float slope = gradient(at * at, x);
    /// ```
    ///
    /// Compute the value from the variable itself: `gradient(x * x, x)`. Conditions, integers, `floor`, `step`,
    /// `texelFetch` and `no_grad` values count as constants.
    ALWAYS_ZERO = "W0770";
}
