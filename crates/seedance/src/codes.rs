//! The driver's own diagnostics.

seedance_source::codes! {
    /// The shader's file could not be read.
    ///
    /// The message gives the operating system's reason. A relative path starts from the current folder.
    ///
    /// ```text
    /// seedc shaders/missing.frag
    /// ```
    ///
    /// Check the path's spelling, that it is a file and not a folder, and that you may read it.
    UNREADABLE = "E0001";

    /// Nothing says which stage the shader is for.
    ///
    /// The stage comes from `-fshader-stage`, or else from a pragma, or else from the file's name: `.vert`, `.tesc`,
    /// `.tese`, `.geom`, `.frag`, `.comp`, `.task`, `.mesh`, `.rgen`, `.rint`, `.rahit`, `.rchit`, `.rmiss` or `.rcall`,
    /// which `.glsl` may follow.
    ///
    /// ```text
    /// seedc lit.glsl
    /// ```
    ///
    /// Rename the file to `lit.frag` or `lit.frag.glsl`, pass `-fshader-stage=frag`, or write this after `#version`:
    ///
    /// ```glsl
    /// #pragma shader_stage(fragment)
    /// ```
    NO_STAGE = "E0002";

    /// The entry point cannot have this name.
    ///
    /// Vulkan takes the name as a C string, so it is not empty and holds no NUL. Like any other name, it has at most
    /// 1,024 bytes.
    ///
    /// ```text
    /// seedc -fentry-point= lit.frag
    /// ```
    ///
    /// Give another name, or leave the flag out to get `main`.
    BAD_ENTRY_POINT = "E0003";

    /// Validation was required, but no validator could judge the module.
    ///
    /// Either this build has no validator of its own and there is no `spirv-val` on `PATH`, or every validator is older
    /// than a capability that the module declares.
    ///
    /// ```text
    /// seedc --validate=required lit.frag
    /// ```
    ///
    /// Install a recent SPIRV-Tools, or leave out `--validate=required` to get the module unvalidated.
    NOT_VALIDATED = "E0004";

    /// The system would not start a thread.
    ///
    /// A large or deeply nested shader is compiled on a thread of its own, whose stack has room for the deepest
    /// nesting allowed. Little of that stack is ever touched, but it needs address space.
    ///
    /// ```text
    /// ulimit -v 50000; seedc large.frag
    /// ```
    ///
    /// Raise the limit on virtual memory or on processes, or compile fewer files at once with `-j`.
    NO_THREAD = "E0005";

    /// The validator refused a module that uses `GL_EXT_spirv_intrinsics`.
    ///
    /// The numbers in `spirv_instruction`, `spirv_type` and their like are written as they are, so only spirv-val can
    /// tell that one is wrong, or that it lacks a capability or an extension.
    ///
    /// ```glsl
    /// spirv_instruction(id = 5056) uvec2 clock(int scope);
    /// ```
    ///
    /// Check the declaration against the specification of SPIR-V; this one needs `capabilities = [5055]` and its
    /// extension. `--no-validate` writes the module all the same.
    REFUSED_INTRINSICS = "E0006";

    /// Internal compiler error: Seedance failed a check of its own, or made a module that spirv-val refuses.
    ///
    /// This is a bug in Seedance, not in the shader, and no output is written. Please report it with the command line
    /// and the output of `seedc -E`, which has the shader and its includes in one piece. Compiling with or without
    /// `-O` may avoid it meanwhile.
    INTERNAL = "E0009";
}
