fn main() -> Result<(), seedance_build::Error> {
    seedance_build::Builder::new().include_dir("../../std/relight/shaders").compile_manifest("Seedance.toml")
}
