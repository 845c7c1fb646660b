//! The diagnostics of `--set`, linking and the lints.

seedance_source::codes! {
    /// `--set` names nothing in the shader.
    ///
    /// The name is a semantic tag, a specialization constant, or a member of a uniform or push-constant block. A member
    /// follows the name of the block or of its instance, and stands alone if the block has no instance name.
    ///
    /// ```text
    /// seedc lit.frag --set EMISSION=0 --set USE_FOG=true --set frame.light_count=2
    /// ```
    ///
    /// Check the spelling, and that no `#if` hides the declaration. A macro is set with `-D`.
    UNKNOWN_SETTING = "E0801";

    /// The value given to `--set` does not suit what it names.
    ///
    /// A value is `true`, `false`, a number, or several with commas between them. One number fills a vector or the
    /// diagonal of a matrix; several spell it, column by column. Each element of an array gets the value. A struct can
    /// only be set to 0.
    ///
    /// ```text
    /// seedc lit.frag --set ALBEDO=1,0.5,0 --set EMISSION=0
    /// ```
    ///
    /// A tag that marks values of different types needs a value that suits them all.
    BAD_SETTING = "E0802";

    /// `--set` would give an array or a workgroup a size that it cannot have.
    ///
    /// A size is at least 1. The offsets in a block never move, so an array there cannot grow into the member after it,
    /// and one inside a struct or another array keeps its length.
    ///
    /// ```glsl
    /// layout(constant_id = 0) const int COUNT = 4;
    /// layout(binding = 0) uniform Lights { vec4 colors[COUNT]; float exposure; };
    /// ```
    ///
    /// Here `COUNT` can be set to at most 4. Make the array the last member, or give the constant a larger default.
    BAD_SIZE = "E0803";

    /// Applying `--set` would take more code than the compiler is willing to make.
    ///
    /// A member that is set is replaced in each element of an array that is copied whole, and a function is copied for
    /// each combination of set textures that it is passed. Either is limited to 65,536 steps.
    ///
    /// Read the elements that are needed instead of copying the array, or put the tag on a local.
    SETTING_TOO_LARGE = "E0804";

    /// These shaders do not make a pipeline.
    ///
    /// A pipeline has one compute shader, or at most one shader for each graphics stage. The two tessellation stages
    /// come together, and what comes after the vertex stage needs a vertex shader unless it is alone.
    ///
    /// ```text
    /// seedc graph lit.vert lit.frag
    /// ```
    NOT_A_PIPELINE = "E0810";

    /// A stage reads an input that the stage before it does not put out.
    ///
    /// Vulkan matches inputs to outputs by location and component, not by name. Only where the compiler chooses the
    /// locations, as in OpenGL-style source, does it go by name.
    ///
    /// ```glsl
    /// layout(location = 0) out vec2 uv;   // lit.vert
    /// layout(location = 1) in vec2 uv;    // lit.frag
    /// ```
    ///
    /// Give both the same location, or add the output.
    MISSING_OUTPUT = "E0811";

    /// An input and the output that feeds it have different types.
    ///
    /// They must be the same, except that an output vector may have more components than the input. Both or neither
    /// are `patch`.
    ///
    /// ```glsl
    /// layout(location = 0) out vec2 uv;   // lit.vert
    /// layout(location = 0) in vec3 uv;    // lit.frag
    /// ```
    MISMATCHED_VARYING = "E0812";

    /// Two stages declare one resource in different ways.
    ///
    /// A binding is the same kind of resource in all stages that use it. Where the compiler chooses the bindings, a
    /// name is one resource throughout the pipeline, so it has one type and one initial value.
    ///
    /// ```glsl
    /// uniform float time;   // lit.vert
    /// uniform vec2 time;    // lit.frag
    /// ```
    ///
    /// Make the declarations agree, or give one another name or binding.
    MISMATCHED_RESOURCE = "E0813";

    /// A tagged value reaches no output.
    ///
    /// Nothing that the shader puts out or stores depends on it, so setting the tag changes nothing.
    ///
    /// ```glsl
    /// [[semantic(EMISSION)]] vec3 glow = texture(glow_map, uv).rgb;
    /// color = vec4(albedo * light, 1.0);
    /// ```
    ///
    /// Use the value, or remove it.
    UNUSED_TAG = "W0801";

    /// A binding reaches no output.
    ///
    /// Nothing that the shader puts out or stores depends on it. Without `-O` it stays in the module, and so in a
    /// layout made by reflection. A binding that an included file declares is not reported.
    ///
    /// ```glsl
    /// layout(binding = 2) uniform sampler2D glow_map;
    /// void main() { color = texture(base_color, uv); }
    /// ```
    ///
    /// Use it, or remove it.
    UNUSED_BINDING = "W0802";

    /// The next stage makes no use of an output.
    ///
    /// Linking removes the output and the work behind it. Compiled alone, the stage still computes it.
    ///
    /// ```glsl
    /// layout(location = 3) out vec4 tangent;   // lit.vert, and nothing at location 3 in lit.frag
    /// ```
    UNREAD_VARYING = "W0803";

    /// A derivative is taken under a condition that varies between pixels.
    ///
    /// `dFdx`, `dFdy`, `fwidth` and lookups that choose their own level of detail compare neighbouring pixels. Where
    /// only some of those take the branch, the result is undefined, which shows as sparkles or seams along its edge.
    ///
    /// ```glsl
    /// if (uv.x > 0.5) color = texture(decal, uv);
    /// ```
    ///
    /// Look up before the branch, or use `textureLod`, or `textureGrad` with derivatives taken before the branch.
    DIVERGENT_DERIVATIVE = "W0804";
}
