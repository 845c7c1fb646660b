//! Compiles GLSL to SPIR-V.
