//! What can be wrong with a shader's syntax.

seedance_source::codes! {
    /// The grammar does not allow this token here.
    ///
    /// ```glsl
    /// float area = width * ;
    /// ```
    ///
    /// The message says what could have come instead. The mistake is often just before the token that is marked.
    UNEXPECTED_TOKEN = "E0201";

    /// A declaration or statement does not end in `;`.
    ///
    /// ```glsl
    /// struct Light { vec3 color; }
    /// ```
    ///
    /// Add the `;`. Structs and blocks need one after their `}`, functions do not.
    MISSING_SEMICOLON = "E0202";

    /// A bracket is opened and not closed, or closed and not opened.
    ///
    /// ```glsl
    /// float d = max(dot(n, l), 0.0;
    /// ```
    ///
    /// Add the missing bracket or remove the spare one. For braces, the place is a guess from the indentation.
    UNBALANCED_BRACKET = "E0203";

    /// A keyword, or a word that GLSL reserves for the future, is used as a name.
    ///
    /// ```glsl
    /// vec4 sample = texture(image, uv);
    /// ```
    ///
    /// Choose another name. Which words are taken depends on `#version`.
    RESERVED_WORD = "E0204";

    /// A number is malformed, too large, or has a suffix that this version lacks.
    ///
    /// ```glsl
    /// float scale = 2f;
    /// int month = 09;
    /// ```
    ///
    /// A float needs a point or an exponent (`2.0f`), a leading zero makes an integer octal, and an integer must
    /// fit in 32 bits.
    INVALID_NUMBER = "E0205";

    /// A character that is no part of GLSL stands outside a comment.
    ///
    /// ```glsl
    /// float x = a − b;
    /// ```
    ///
    /// Text pasted from a document often holds look-alikes, such as this minus sign. Type the character again.
    INVALID_CHARACTER = "E0206";

    /// Something is nested more deeply than the compiler allows.
    ///
    /// Brackets, blocks, array dimensions and chains of prefix, postfix, `?:` or assignment operators may be 256
    /// deep. Control flow may be 1,023 deep, where each `else if` is one level. Move inner parts into variables or
    /// functions, or use a `switch`.
    TOO_DEEP = "E0207";

    /// An identifier is longer than the 1,024 characters that GLSL allows. Shorten it.
    NAME_TOO_LONG = "E0208";

    /// The shader uses syntax that came with a later version of GLSL than it asks for.
    ///
    /// ```glsl
    /// #version 120
    /// flat varying vec3 color;
    /// ```
    ///
    /// Raise the `#version`, or enable one of the extensions that the message names.
    NEWER_SYNTAX = "E0209";
}
