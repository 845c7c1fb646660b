//! Puts generated code through clippy, and runs it. `examples/game` holds it against a device.

use std::fs;
use std::process::Command;

use seedance_build::seedance::Validation;
use seedance_build::{Builder, Error};
use tempfile::TempDir;

struct Crate(TempDir);

impl Crate {
    fn new(files: &[(&str, &str)]) -> Self {
        let root = TempDir::new().unwrap();
        for (name, text) in files {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
        }
        Self(root)
    }

    fn builder(&self) -> Builder {
        Builder::new().out_dir(self.0.path().join("out")).configure(|it| it.validation(Validation::Off))
    }

    fn compile_dir(&self) -> Result<&Self, Error> {
        self.builder().compile_dir(self.0.path().join("shaders")).map(|()| self)
    }

    /// Runs `body` as the `main` of a crate that allows itself nothing.
    #[track_caller]
    fn run(&self, edition: &str, body: &str) {
        let main = format!(
            "//! A test.\n#![forbid(unsafe_code)]\n#![deny(warnings, missing_docs)]
            /// Generated.\npub mod shaders {{ include!(\"out/shaders.rs\"); }}\nfn main() {{ use shaders::*; {body} }}"
        );
        fs::write(self.0.path().join("main.rs"), main).unwrap();
        let program = self.0.path().join("main");
        let mut clippy = Command::new("clippy-driver");
        clippy.args(["--edition", edition, "-o"]).arg(&program).arg(self.0.path().join("main.rs"));
        for command in [&mut clippy, &mut Command::new(&program)] {
            let output = command.output().expect("clippy is installed");
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        }
    }
}

const AWKWARD: &str = "#version 450
struct Option { float Self, crate, gen, _pad0; };
struct Binding { Option Some; };
struct u32_ { vec3 v; };
layout(binding = 0) uniform Default { float a; Binding fn; u32_ wrapped[40]; } match;
layout(binding = 1) uniform sampler2D shadowMaps[4];
layout(binding = 2) uniform sampler2D shadow_maps;
layout(push_constant) uniform Vec { layout(offset = 16) float foo; };
layout(constant_id = 7) const int lightCount = 1;
layout(location = 3) in vec2 texCoord;
layout(location = 1) out vec4 color;
void main() { color = vec4(0.0); }";

#[test]
fn any_name_gives_valid_rust() {
    let empty = "#version 450\nlayout(local_size_y = 4) in;\nvoid main() {}";
    let with_pragma = "#version 450\n#pragma shader_stage(vertex)\nvoid main() {}";
    let files = [
        ("shaders/lit.frag", AWKWARD),
        ("shaders/lit_frag/3d \"*\\.comp.glsl", empty),
        ("shaders/types/mod/sky.glsl", with_pragma),
        ("shaders/not a shader.glsl", "#error"),
    ];
    let body = "
        use lit_frag_2 as lit;
        assert_eq!((lit::SPIRV[0], lit::STAGE, lit::ENTRY_POINT.to_str()), (0x0723_0203, 0x10, Ok(\"main\")));
        assert_eq!((lit::bindings::MATCH.binding, lit::bindings::SHADOW_MAPS.count, lit::BINDINGS.len()), (0, 4, 3));
        assert_eq!((lit::inputs::TEX_COORD, lit::outputs::COLOR, lit::constants::LIGHT_COUNT), (3, 1, 7));
        assert_eq!((lit::PUSH_CONSTANTS[0].offset, lit::PUSH_CONSTANTS[0].size, lit::Vec::SIZE), (16, 4, 20));
        let mut block = lit::Default::default();
        block.r#fn.some = lit::Option { self_: 1.0, crate_: 2.0, r#gen: 3.0, _pad0: 4.0 };
        block.wrapped[39].v[2] = 5.0;
        let bytes = block.to_bytes();
        assert_eq!([&bytes[28..32], &bytes[32 + 39 * 16 + 8..][..4]], [4f32.to_ne_bytes(), 5f32.to_ne_bytes()]);
        assert_eq!(lit::Default::from_bytes(&bytes), block);
        assert_eq!((lit_frag::_3d_comp::WORKGROUP_SIZE, types_2::r#mod::sky::STAGE), ([1, 4, 1], 1));";
    let generated = Crate::new(&files);
    for edition in ["2018", "2024"] {
        generated.compile_dir().unwrap().run(edition, body);
    }
}

#[test]
fn a_runtime_array_may_start_where_rust_would_pad() {
    let text =
        "#version 450\nlayout(binding = 0) buffer Sums { double sum; float count; float values[]; };\nvoid main() {}";
    let body = "
        let bytes = a_comp::Sums::default().to_bytes_with(&[4.0]);
        assert_eq!((a_comp::Sums::ARRAY_OFFSET, &bytes[12..]), (12, &4f32.to_ne_bytes()[..]));";
    Crate::new(&[("shaders/a.comp", text)]).compile_dir().unwrap().run("2021", body);
}

#[test]
fn a_default_has_the_initial_values_of_opengl_style_uniforms() {
    let text = "#version 330\nuniform vec2 scale = vec2(2.0, 3.0);\nout vec2 color;\nvoid main() { color = scale; }";
    let generated = Crate::new(&[("shaders/a.frag", text)]);
    let code = fs::read_to_string(generated.compile_dir().unwrap().0.path().join("out/shaders.rs")).unwrap();
    let block = code.lines().find_map(|line| line.trim().strip_prefix("pub use super::types::")?.split(' ').next());
    generated.run("2021", &format!("assert_eq!(a_frag::{}::default().scale, [2.0, 3.0]);", block.unwrap()));
}

#[test]
fn variants_are_typed_and_so_are_their_blocks() {
    let text = "#version 450\nlayout(binding = 0) buffer Data { float all[COUNT]; };\nvoid main() { all[0] = SCALE; }";
    let manifest = "[pipeline.fill]\nstages = ['a.comp']\ndynamic = ['Data']
        variants.defines = { COUNT = [1, 8], SCALE = [0.5, -1, 'float(COUNT)'] }
        [pipeline.'one-off']\nstages = ['a.comp']\ndefines = { COUNT = 8, SCALE = 0 }";
    let generated = Crate::new(&[("a.comp", text), ("Seedance.toml", manifest)]);
    generated.builder().compile_manifest(generated.0.path().join("Seedance.toml")).unwrap();
    let body = "
        let variant = fill::Variant { count: fill::Count::V8, scale: fill::Scale::Minus1 };
        assert_eq!((variant.choices(), fill::Variant::all().nth(4)), ([1, 1], Some(variant)));
        assert!(variant.compute().contains(&(-1f32).to_bits()) && variant.compute()[0] == 0x0723_0203);
        assert_eq!(fill::Scale::ALL, [fill::Scale::V0p5, fill::Scale::Minus1, fill::Scale::FloatCount]);
        assert_eq!((fill::BLOB.as_ptr() as usize % 4, fill::bindings::DATA.descriptor_type), (0, 9));
        let shared: one_off::Data = fill::DataCount8::default();
        assert_eq!((fill::Data::SIZE, shared.all.len(), one_off::Variant.specialization().len()), (4, 8, 0));";
    generated.run("2024", body);
}

#[test]
fn an_error_shows_its_source_once() {
    let shader = "#version 450\n#include \"common.glsl\"\nvoid main() {}";
    let files =
        [("shaders/a.vert", shader), ("shaders/a.frag", shader), ("shaders/common.glsl", "float a = missing;\n")];
    let error = Crate::new(&files).compile_dir().map(drop).unwrap_err().to_string();
    assert_eq!(error.matches("1 | float a = missing;").count(), 1, "{error}");
    assert!(matches!(Crate::new(&[]).compile_dir(), Err(Error::Io(..))));
}
