//! What can be wrong with a manifest, or with a pipeline as a whole.

seedance_source::codes! {
    /// The manifest is not TOML.
    ///
    /// ```toml
    /// [pipeline.lit]
    /// stages = [shaders/lit.vert]
    /// ```
    ///
    /// Text needs quotes, each key may be given once, and the file is in UTF-8. In double quotes a backslash starts an
    /// escape, so write paths with `/`.
    NOT_TOML = "E0020";

    /// The manifest has a key that means nothing in its table.
    ///
    /// ```toml
    /// [project]
    /// target_env = "vulkan1.2"
    /// ```
    ///
    /// The words of a key are joined by `-`. The message lists the keys that the table can have.
    UNKNOWN_KEY = "E0021";

    /// A value in the manifest has the wrong type, or is not one that its key can have.
    ///
    /// ```toml
    /// [pipeline.lit]
    /// stages = "shaders/lit.vert"
    /// state = { cull = "backwards" }
    /// ```
    ///
    /// `stages` is a list even if there is one, and the message lists the names that `cull` knows.
    BAD_VALUE = "E0022";

    /// A pipeline's name cannot be that of a file.
    ///
    /// The blob is called `NAME.seedblob` on every system. So a name holds only letters, digits, `_`, `-` and `.`, does
    /// not start with `.` or `-`, and differs from every other in more than case.
    ///
    /// ```toml
    /// [pipeline."post/blur"]
    /// ```
    ///
    /// Call it `post-blur`.
    BAD_PIPELINE_NAME = "E0023";

    /// There is no pipeline to build, or a pipeline has no variant or more than 65,536.
    ///
    /// A pipeline's variants are every combination of the values under `variants`, without those that `exclude`
    /// matches. The limit applies before `exclude` does.
    ///
    /// ```toml
    /// [pipeline.lit.variants]
    /// defines.SKINNED = [0, 1]
    /// exclude = [{ defines.SKINNED = [0, 1] }]
    /// ```
    ///
    /// Exclude less; or, if there are too many, split the pipeline or decide some features at run time.
    VARIANT_COUNT = "E0024";

    /// The manifest names something that no variant of the pipeline declares.
    ///
    /// `dynamic` takes the names of buffers or of their blocks, `specialize` those of specialization constants, and
    /// `set` those of tags, specialization constants and uniform members.
    ///
    /// ```toml
    /// [pipeline.lit]
    /// dynamic = ["ligths"]
    /// ```
    ///
    /// It is enough that one stage of one variant declares the name, even if nothing uses it.
    UNDECLARED = "E0025";

    /// The variants of a pipeline cannot share one layout.
    ///
    /// They are all created with the same `VkPipelineLayout` and vertex attributes, so a binding has one descriptor type
    /// throughout, and a vertex input one component type.
    ///
    /// ```glsl
    /// #if SKINNED
    /// layout(binding = 2) buffer Bones { mat4 bones[]; };
    /// #else
    /// layout(binding = 2) uniform Model { mat4 model; };
    /// #endif
    /// ```
    ///
    /// Give one of them another binding. The same code is used when something that is not a buffer is `dynamic`.
    LAYOUT_CONFLICT = "E0026";

    /// Two stages see one member of a block in different ways.
    ///
    /// They read the same buffer or push constants, but a member of the same name has another offset or type in each.
    /// Vulkan allows it. Usually a declaration was copied, and one of the copies was changed later.
    ///
    /// ```glsl
    /// layout(binding = 0) uniform Frame { mat4 view; float time; };  // lit.vert
    /// layout(binding = 0) uniform Frame { float time; };             // lit.frag
    /// ```
    ///
    /// Declare the block in a file that both include. If they are meant to differ, give the members different names.
    BLOCKS_DIFFER = "W0020";
}
