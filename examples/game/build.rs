fn main() -> Result<(), seedance_build::Error> {
    // This line is all that most crates need. Its code is in `shaders.rs`, and uses no other crate.
    seedance_build::compile_dir("shaders/checks");

    seedance_build::Builder::new().name("pipelines").bytemuck(true).glam(true).compile_manifest("Seedance.toml")
}
