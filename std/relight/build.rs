fn main() {
    seedance_build::compile_manifest("shaders/Seedance.toml");
}
