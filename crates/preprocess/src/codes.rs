//! What can go wrong in the preprocessor.

seedance_source::codes! {
    /// A directive is unknown, lacks a part, or has something after its end.
    ///
    /// ```glsl
    /// #endif SHADOWS
    /// ```
    ///
    /// The message says what was expected. Remarks after a directive go in a comment: `#endif // SHADOWS`.
    INVALID_DIRECTIVE = "E0101";

    /// `#version` is out of place, or names no version of GLSL.
    ///
    /// ```glsl
    /// #version 310
    /// ```
    ///
    /// It comes before everything but comments, and from ES 310 on it is the very first line. Desktop versions are
    /// 110 to 150, 330 and 400 to 460. ES versions are `100`, `300 es`, `310 es` and `320 es`.
    INVALID_VERSION = "E0102";

    /// The shader requires an extension that Seedance does not support.
    ///
    /// ```glsl
    /// #extension GL_VENDOR_unheard_of : require
    /// ```
    ///
    /// Check the spelling. If the shader can do without it, put its uses under `#ifdef GL_VENDOR_unheard_of`.
    UNSUPPORTED_EXTENSION = "E0103";

    /// The shader names an extension that Seedance does not support, without requiring it.
    ///
    /// ```glsl
    /// #extension GL_VENDOR_unheard_of : enable
    /// ```
    ///
    /// The line has no effect. Remove it, or put it under `#ifdef GL_VENDOR_unheard_of`.
    IGNORED_EXTENSION = "W0103";

    /// An `#error` directive was reached.
    ///
    /// ```glsl
    /// #ifndef LIGHTS
    /// #error LIGHTS must be defined
    /// #endif
    /// ```
    ///
    /// The message is the shader's own. Often a `-D` option is missing.
    USER_ERROR = "E0104";

    /// `#if`, `#elif`, `#else` and `#endif` do not match up.
    ///
    /// ```glsl
    /// #ifdef FOG
    /// color = fog(color);
    /// ```
    ///
    /// Each `#if`, `#ifdef` or `#ifndef` needs an `#endif` in the same file, and nothing but `#endif` follows `#else`.
    UNBALANCED_CONDITIONAL = "E0105";

    /// The expression of an `#if`, `#elif` or `#line` cannot be evaluated.
    ///
    /// ```glsl
    /// #if RADIUS > 0.5
    /// ```
    ///
    /// It may hold integers, macros, `defined`, parentheses, and unary and binary operators. A name that is not a
    /// macro is 0 in desktop GLSL and an error in GLSL ES: write `defined(NAME) && NAME`.
    INVALID_EXPRESSION = "E0106";

    /// A macro is defined again, and differently.
    ///
    /// ```glsl
    /// #define PI 3.14
    /// #define PI 3.1416
    /// ```
    ///
    /// Remove one definition, put the second under `#ifndef PI`, or write `#undef PI` before it.
    MACRO_REDEFINED = "E0107";

    /// A `#define` or `#undef` names a macro that belongs to the compiler.
    ///
    /// ```glsl
    /// #define GL_SHADOWS 1
    /// ```
    ///
    /// Choose a name that does not start with `GL_` and is not `defined`, `__LINE__`, `__FILE__` or `__VERSION__`.
    RESERVED_MACRO = "E0108";

    /// A call of a macro has the wrong number of arguments, or does not end.
    ///
    /// ```glsl
    /// #define LERP(a, b, t) mix(a, b, t)
    /// float x = LERP(0.0, 1.0);
    /// ```
    ///
    /// Only parentheses keep a comma from ending an argument, and no directive may stand between the arguments.
    INVALID_MACRO_CALL = "E0109";

    /// `##` lacks an operand, or its operands do not join into one token.
    ///
    /// ```glsl
    /// #define FIELD(name) light.##name
    /// ```
    ///
    /// Remove the `##` where the two sides are meant to stay separate tokens.
    INVALID_PASTE = "E0110";

    /// An included file cannot be found or read.
    ///
    /// ```glsl
    /// #include "comon.glsl"
    /// ```
    ///
    /// `"name"` is looked for beside the including file and then in the `-I` folders, `<name>` in the folders only.
    INCLUDE_FAILED = "E0111";

    /// A `/*` comment runs to the end of the file.
    ///
    /// Close it with `*/`. Comments do not nest.
    UNCLOSED_COMMENT = "E0112";

    /// The shader is past one of the preprocessor's limits.
    ///
    /// They are 64 MiB of source with its includes, 64 levels of `#include`, 256 levels of macro calls or of nesting
    /// in an `#if`, and 32 million tokens after macro expansion. Files that include one another need `#pragma once`
    /// or an include guard.
    LIMIT_EXCEEDED = "E0113";
}
