//! The diagnostics of checking.

seedance_source::codes! {
    /// A name is used that nothing in scope declares.
    ///
    /// GLSL reads a file once, from the top: a variable, struct or function must be declared before its first use,
    /// and a local ends with its block. Check the spelling, or move the declaration up. For a function, a prototype
    /// such as `float shade(vec3 n);` is enough.
    UNDECLARED = "E0301";

    /// A name is declared twice in one scope.
    ///
    /// A function's parameters share a scope with its body, and so do the header and the body of a loop:
    ///
    ///     void f(int a) { int a; }
    ///
    /// Rename one of the two, or put the second in braces of its own.
    REDECLARED = "E0302";

    /// The name of a built-in type, or a name that starts with `gl_`, is used for something else.
    ///
    ///     float vec2 = 1.0;
    ///
    /// Choose another name.
    RESERVED_NAME = "E0303";

    /// A name stands for one kind of thing where another is needed: a type where a value belongs, a variable that
    /// is called, a function that is not.
    ///
    /// A local variable hides a function or a struct of the same name until its block ends.
    WRONG_KIND_OF_NAME = "E0304";

    /// The shader's version of GLSL, or its stage, does not have this feature.
    ///
    /// The message names the first version that has it, and any extension that adds it. Raise `#version` or add the
    /// `#extension` line.
    UNAVAILABLE = "E0305";

    /// This belongs to OpenGL, and Vulkan has no equivalent: atomic counters, subroutines, the `shared` and `packed`
    /// layouts, or fixed-function state.
    ///
    /// Use a buffer with `atomicAdd` in place of a counter, `std140` or `std430` as the layout, and your own uniforms
    /// for state.
    NOT_IN_VULKAN = "E0306";

    /// The shader has no `void main()`, or its `main` has parameters or a result.
    BAD_MAIN = "E0307";

    /// The shader is larger than the compiler or SPIR-V allows. The message names the limit.
    LIMIT = "E0308";

    /// The version of SPIR-V that the shader is compiled for does not have this feature.
    ///
    /// The default target is Vulkan 1.0 with SPIR-V 1.0. Subgroups came with SPIR-V 1.3, in Vulkan 1.1; ray tracing and
    /// mesh shaders need SPIR-V 1.4, which every Vulkan 1.2 device takes. Add the flag that the message gives.
    OLD_TARGET = "E0309";

    /// A value does not have the type that its place requires, and no implicit conversion leads there.
    ///
    ///     int n = 1.5;
    ///
    /// Desktop GLSL converts `int` to `uint`, integers to `float`, and all of them to `double`; GLSL ES converts
    /// nothing. Use a constructor for the rest: `int(1.5)`.
    MISMATCHED_TYPES = "E0401";

    /// An operator is applied to types that it is not defined for.
    ///
    ///     vec3 c = vec3(1) + vec2(1);
    ///
    /// Vectors must have equal sizes, `%`, shifts and bitwise operators need integers, and `<` needs scalars
    /// (`lessThan` compares vectors).
    BAD_OPERANDS = "E0402";

    /// No overload of the function takes these arguments. The candidates are listed with the error.
    NO_MATCHING_OVERLOAD = "E0403";

    /// Several overloads take these arguments after implicit conversions, and none fits every argument best.
    ///
    /// Convert the arguments with constructors so that one overload matches exactly.
    AMBIGUOUS_CALL = "E0404";

    /// The arguments of a constructor do not make a value of its type.
    ///
    /// A vector or matrix takes one scalar, or enough components to fill it with no argument left wholly unused. A
    /// matrix also takes one other matrix. An array or struct takes one argument for each element or member.
    BAD_CONSTRUCTOR = "E0405";

    /// The value has no such member, or the swizzle is not valid for it.
    ///
    /// A swizzle has one to four letters, all from one of `xyzw`, `rgba` and `stpq`, and none past the vector's end.
    NO_SUCH_FIELD = "E0406";

    /// The value cannot be indexed, or not by this index.
    ///
    /// An index is an `int` or a `uint`, and a constant index must lie inside the array, vector or matrix. An array
    /// whose size is left out can only be indexed by constants, unless it ends a buffer block.
    BAD_INDEX = "E0407";

    /// Something is written that cannot be: a constant, a uniform, an input, `readonly` memory, a swizzle that repeats
    /// a component, or a value that is not a variable. Copy it to a local variable first.
    NOT_WRITABLE = "E0408";

    /// A block that is declared `readonly` is written through a buffer reference.
    ///
    /// The write takes place, and the qualifier is ignored. Remove it.
    WRITTEN_READ_ONLY = "W0408";

    /// Memory that is declared `writeonly` is read.
    NOT_READABLE = "E0409";

    /// A value that must be known at compile time is not.
    ///
    /// Constant expressions are made of literals, `const` variables with constant initializers, operators,
    /// constructors and most built-in functions. A call to your own function is never constant. Specialization
    /// constants may size arrays, and combine through integer and boolean operators only.
    NOT_CONSTANT = "E0410";

    /// An argument of a built-in function breaks a rule that its type does not express, such as an atomic operation
    /// on a local variable or a texel offset out of range.
    BAD_ARGUMENT = "E0411";

    /// An array's size is missing, or is not a positive integer.
    ///
    /// The size may be left out where an initializer gives it, and on the last member of a buffer block.
    BAD_ARRAY_SIZE = "E0501";

    /// A qualifier is repeated, contradicts another, or has no meaning on this declaration.
    BAD_QUALIFIER = "E0502";

    /// An entry of `layout(…)` is unknown, has a wrong value, or has no meaning on this declaration.
    BAD_LAYOUT = "E0503";

    /// A resource has no `binding`, or a stage input or output has no `location`.
    ///
    /// Vulkan connects these by number, never by name:
    ///
    ///     layout(set = 0, binding = 1) uniform sampler2D albedo;
    ///     layout(location = 0) in vec2 uv;
    ///
    /// `-fauto-bind-uniforms`, `-fauto-map-locations` and `--relaxed` let the compiler choose the numbers.
    MISSING_NUMBER = "E0504";

    /// Two declarations claim the same location, offset or specialization constant id.
    OVERLAP = "E0505";

    /// This type cannot be used here.
    ///
    /// Samplers and images live only in uniforms and `in` parameters. Stage inputs and outputs hold no booleans, and
    /// a fragment shader's integer and double inputs are `flat`. `void` is only a function's result.
    TYPE_NOT_ALLOWED = "E0506";

    /// A uniform that is not a sampler or an image stands outside a block, which Vulkan does not allow.
    ///
    ///     layout(binding = 0) uniform Frame { float time; };
    ///
    /// `--relaxed` gathers such uniforms in one block for you.
    LOOSE_UNIFORM = "E0507";

    /// A declaration lacks an initializer that it needs, or has one that it may not have.
    ///
    /// A `const` needs one. Inputs, outputs, shared variables and block members take none.
    BAD_INITIALIZER = "E0508";

    /// GLSL ES has no default precision for this type in this stage.
    ///
    /// Write one on the declaration, or once for the file: `precision highp float;`.
    MISSING_PRECISION = "E0509";

    /// A declaration stands where it may not, or does not have the form that its kind requires.
    ///
    /// Blocks and interface variables are global. A struct has at least one member, and in GLSL ES it is not defined
    /// inside another.
    BAD_DECLARATION = "E0510";

    /// The stage needs a `layout` declaration that the shader lacks.
    ///
    /// A geometry shader declares its input primitive, its output primitive and `max_vertices`; a tessellation
    /// control shader, `vertices`; a tessellation evaluation shader, its primitive; a mesh shader, its primitive,
    /// `max_vertices` and `max_primitives`.
    MISSING_STAGE_LAYOUT = "E0511";

    /// A call names a payload, callable data or a hit object's attributes by a location that no such variable has.
    ///
    ///     layout(location = 0) rayPayloadEXT vec3 color;
    ///
    /// The last argument of `traceRayEXT` is then `0`. Declare the variable, or correct the number.
    NO_SUCH_PAYLOAD = "E0540";

    /// A `spirv_` qualifier or type is malformed, or stands where it has no meaning.
    ///
    /// Requirements come first, and then the number of the thing and its operands. Only a function without a body can
    /// be an instruction, and only its parameters can be `spirv_literal`:
    ///
    ///     spirv_instruction(extensions = ["SPV_KHR_expect_assume"], capabilities = [5629], id = 5630)
    ///     void assume(bool condition);
    BAD_INTRINSIC = "E0580";

    /// Two declarations of one function disagree, or both have a body.
    ///
    /// Overloads must differ in their parameters' types, not only in their result or their qualifiers. GLSL ES does
    /// not allow overloading a built-in function.
    CONFLICTING_FUNCTION = "E0601";

    /// A function is called that has a prototype but no body.
    UNDEFINED_FUNCTION = "E0602";

    /// A function calls itself, directly or through others. Shaders have no stack; write it as a loop.
    RECURSION = "E0603";

    /// A `return` does not fit its function's result, or a function with a result has no `return`.
    BAD_RETURN = "E0604";

    /// A statement stands where it has no meaning: `break` outside a loop or switch, `continue` outside a loop, a
    /// `case` that is not directly in a switch, `discard` outside a fragment shader, or `EmitMeshTasksEXT` inside an
    /// expression.
    MISPLACED_STATEMENT = "E0605";

    /// A switch is malformed. Its selector is an `int` or a `uint`, its labels are distinct constants, it has at
    /// most one `default`, and its body starts with a label.
    BAD_SWITCH = "E0606";

    /// An attribute in `[[…]]` is not known, or does not apply here. It is ignored.
    IGNORED_ATTRIBUTE = "W0601";

    /// The argument that a gradient is taken by is not a variable with one value.
    ///
    /// It must name a local variable with an initializer, a parameter, a stage input or a uniform member, and the
    /// function must not write it afterwards. Take a copy, and compute from that:
    ///
    ///     float x = a + b;
    ///     float slope = gradient(f(x), x);
    BAD_GRADIENT_VARIABLE = "E0750";

    /// A semantic tag is malformed, stands on something that cannot have one, or does not suit the type.
    ///
    /// A tag is one upper-case name, `[[semantic(ALBEDO)]]`, on a local with an initializer, a uniform, a member of a
    /// block, an input, an output, a texture or a function with a result.
    BAD_TAG = "E0751";

    /// A semantic tag is one typo away from a known one. Tags of your own are allowed, but this may not be meant as one.
    SUSPICIOUS_TAG = "W0751";
}
