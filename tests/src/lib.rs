//! What the suite's tests share: a device, and short ways to compile a shader and run it.
//!
//! Everything here panics on failure, so a missing device or validator fails a test and never skips it.

mod newer;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use bytemuck::Pod;
use seedance::{Compiler, Optimization, Shader, Source, Validation};
use seedance_vulkan::{self as vulkan, Device, Dispatch, Draw, Format, Preference, Resource, Resources};

pub use crate::newer::on_newer_lavapipe;

/// Lavapipe, or the device that `SEEDANCE_DEVICE` names, under the validation layer.
pub static DEVICE: LazyLock<Device> = LazyLock::new(|| {
    Device::builder().prefer(Preference::Lavapipe).validation(true).open().unwrap_or_else(|error| panic!("{error}"))
});

pub const PLAIN_AND_OPTIMIZED: [Optimization; 2] = [Optimization::None, Optimization::Speed];

/// Covers the target with one triangle, and gives `uv` from 0 to 1 at location 0, top left first.
const FULL_SCREEN: &str = "#version 450
    layout(location = 0) out vec2 uv;
    void main() {
        uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0;
        gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
    }";

/// A file of the repository.
pub fn repository_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// A compiler that validates every module.
pub fn compiler() -> Compiler {
    Compiler::new().validation(Validation::Required)
}

#[track_caller]
pub fn compile(compiler: &Compiler, name: &str, text: &str) -> Shader {
    match compiler.compile(&Source::text(name, text)) {
        Ok(shader) => shader,
        Err(error) => panic!("{error}"),
    }
}

/// Runs one workgroup with `data` in the storage buffer at set 0, binding 0, and returns what it holds afterwards.
pub fn dispatch<T: Pod>(shader: &Shader, data: &[T]) -> Vec<T> {
    let resources = Resources::new().bind((0, 0), Resource::storage_buffer(data));
    let output = DEVICE.run(&Dispatch::new(vulkan::Shader::new(shader.words())), &resources);
    output.unwrap_or_else(|error| panic!("{error}")).read((0, 0)).expect("the buffer is bound")
}

/// A draw of `fragment` over a whole target, which is yet to be added.
pub fn full_screen(fragment: &Shader, size: [u32; 2]) -> Draw {
    static VERTEX: LazyLock<Shader> = LazyLock::new(|| compile(&compiler(), "full-screen.vert", FULL_SCREEN));
    Draw::new(vulkan::Shader::new(VERTEX.words()), vulkan::Shader::new(fragment.words()), size).vertices(3)
}

/// The pixels that `fragment` writes to location 0, top row first.
pub fn draw(fragment: &Shader, size: [u32; 2], resources: &Resources) -> Vec<[f32; 4]> {
    let output = DEVICE.run(&full_screen(fragment, size).target(Format::Rgba32Float), resources);
    output.unwrap_or_else(|error| panic!("{error}")).color(0).expect("the target was added")
}
