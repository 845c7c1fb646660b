//! From source to blobs to pixels, through the runtime library. Any message of the validation layer is a failure.

mod cache;
mod checks;
mod compute;
mod deferred;
mod drawing;
mod sparse;

use std::sync::LazyLock;

use seedance::project::{Builder, Manifest};
use seedance_tests::repository_file;
use seedance_vulkan::ash::vk::{self, BufferUsageFlags as BufferUse, ImageUsageFlags as ImageUse};
use seedance_vulkan::blob::Blob;
use seedance_vulkan::{
    Buffer, Commands, Device, Error, Pipeline, PipelineBuilder, Placement, Preference, Shape, Texture, VertexLayout,
};

type Outcome<T = ()> = Result<T, Error>;

fn open() -> Device {
    Device::builder().prefer(Preference::Lavapipe).strict_validation().open().unwrap_or_else(|error| panic!("{error}"))
}

/// Runs `test` on a device of its own, so that the layer's messages are its own too.
#[track_caller]
fn on_device(test: impl FnOnce(&Device) -> Outcome) {
    let device = open();
    test(&device).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(device.messages(), [""; 0]);
}

fn build(manifest: &Manifest) -> Vec<Vec<u8>> {
    let build = Builder::new().build(manifest);
    assert!(!build.has_errors(), "{}", String::from_iter(build.diagnostics().iter().map(ToString::to_string)));
    build.outputs().iter().map(|output| output.bytes().to_vec()).collect()
}

fn parse(bytes: Vec<u8>) -> Blob<'static> {
    Blob::parse(&bytes).unwrap().into_owned()
}

/// A pipeline of tests/shaders/runtime.
fn blob(name: &str) -> &'static Blob<'static> {
    static BLOBS: LazyLock<Vec<Blob<'static>>> = LazyLock::new(|| {
        let manifest = Manifest::read(repository_file("tests/shaders/runtime/Seedance.toml")).unwrap();
        build(&manifest).into_iter().map(parse).collect()
    });
    BLOBS.iter().find(|blob| blob.name() == name).unwrap()
}

/// The blob of one compute shader, with more keys for its pipeline.
fn compute_blob(name: &str, source: &str, keys: &str) -> Blob<'static> {
    parse(compute_bytes(name, source, keys))
}

fn compute_bytes(name: &str, source: &str, keys: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.comp"), source).unwrap();
    let text = format!("[pipeline.{name}]\nstages = ['a.comp']\n{keys}");
    build(&Manifest::parse(folder.path().join("Seedance.toml"), text).unwrap()).remove(0)
}

#[track_caller]
fn refused<T>(result: Outcome<T>, words: &str) {
    let error = result.err().unwrap_or_else(|| panic!("it was accepted: {words}"));
    assert!(matches!(error, Error::Misuse(_) | Error::Unsupported(_) | Error::Memory(_)), "{error}");
    assert!(error.to_string().contains(words), "{error}");
}

const SQUARE: Shape = Shape::D2 { width: 4, height: 4 };

fn texture(device: &Device, name: &str, format: vk::Format, usage: ImageUse) -> Outcome<Texture> {
    Texture::builder(name, format, SQUARE, usage).build(device)
}

/// A pipeline whose vertex shader is quad.vert.
fn quad_pipeline(name: &str) -> PipelineBuilder<'static> {
    Pipeline::builder(blob(name))
        .vertex_layout(VertexLayout::per_vertex(8).attribute("corner", vk::Format::R32G32_SFLOAT, 0))
        .vertex_layout(VertexLayout::per_instance(16).attribute("rectangle", vk::Format::R32G32B32A32_SFLOAT, 0))
}

/// Two triangles with six indices, and an instance for each rectangle.
struct Quads {
    corners: Buffer,
    rectangles: Buffer,
    indices: Buffer,
}

impl Quads {
    fn new(device: &Device, rectangles: &[[f32; 4]]) -> Outcome<Self> {
        let corners = [[0f32, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
        Ok(Self {
            corners: Buffer::with(device, "corners", &corners, BufferUse::VERTEX_BUFFER, Placement::Device)?,
            rectangles: Buffer::with(device, "rectangles", rectangles, BufferUse::VERTEX_BUFFER, Placement::Upload)?,
            indices: Buffer::with(
                device,
                "indices",
                &[0u16, 1, 2, 1, 4, 2],
                BufferUse::INDEX_BUFFER,
                Placement::Device,
            )?,
        })
    }

    fn bind(&self, commands: &mut Commands<'_>) -> Outcome {
        commands.bind_vertices(0, &self.corners, 0)?;
        commands.bind_vertices(1, &self.rectangles, 0)?;
        commands.bind_indices(&self.indices, 0, vk::IndexType::UINT16)
    }
}

/// Each row of a square target.
const ROWS: [[f32; 4]; 4] =
    [[0.0, 0.0, 1.0, 0.25], [0.0, 0.25, 1.0, 0.25], [0.0, 0.5, 1.0, 0.25], [0.0, 0.75, 1.0, 0.25]];
