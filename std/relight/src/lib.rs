//! The passes of `seedance-relight`: a module for each, with its blob and the structs that it reads. This crate is
//! internal to Seedance, and so is its GLSL.

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
