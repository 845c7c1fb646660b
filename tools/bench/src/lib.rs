//! What the tools that work through a folder of shaders share.

pub mod corpus;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
