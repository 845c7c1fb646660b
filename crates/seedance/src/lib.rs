//! Compiles GLSL to SPIR-V.

#[allow(dead_code)]
mod reflect;
