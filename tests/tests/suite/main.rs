//! From GLSL to values and pixels. One binary, because each would link the whole compiler.

mod examples;
mod graph;
mod interpreter;
mod language;
mod library;
mod lighting;
mod matrices;
mod operations;
mod rays_and_meshes;
mod runtime;
mod translation;
mod types;
