//! One picture, drawn on Vulkan and through wgpu.

use seedance::translation::Language;
use seedance_tests::{DEVICE, PLAIN_AND_OPTIMIZED, compiler};
use seedance_vulkan::{Compare, Draw, Filter, Format, Image, Resource, Resources, Sampler, Shader, Shape};

use super::webgpu::{self, Given, Inputs, SIZE};
use super::{LANGUAGES, shader};

#[test]
fn wgpu_draws_the_pixels_that_vulkan_does() {
    let colors = Vec::from_iter((0..2 * 4 * SIZE * SIZE).map(|at| (at * 37 % 251) as u8));
    let plane = &colors[..colors.len() / 2];
    let depths = Vec::from_iter((0..SIZE * SIZE).map(|at| (at * 7919) as u16));
    let wide_depths = Vec::from_iter(depths.iter().map(|&depth| f32::from(depth) / f32::from(u16::MAX)));
    let frame = [[0.9, 0.1, 0.0, 0.0], [-0.2, 0.8, 0.0, 0.0], [0.25, 0.0, 0.0, 0.0], [0.75_f32, 0.0, 0.0, 0.0]];

    let (width, height) = (SIZE, SIZE);
    let (flat, layered) = (Shape::D2 { width, height }, Shape::D2Array { width, height, layers: 2 });
    let nearest = Sampler::default();
    let (linear, less) = (nearest.filter(Filter::Linear), nearest.compare(Compare::Less));
    let resources = Resources::new()
        .bind((0, 0), Resource::uniform_buffer(&frame))
        .bind((0, 1), Resource::SampledTexture(Image::new(Format::Rgba8Unorm, flat, plane), linear))
        .bind((0, 2), Resource::SampledTexture(Image::new(Format::Rgba8Unorm, layered, &colors), linear))
        .bind((0, 3), Resource::SampledTexture(Image::new(Format::Depth32Float, flat, &wide_depths), less));
    let bindings = &[
        Given::Buffer(bytemuck::cast_slice(&frame)),
        Given::Colors(plane),
        Given::Colors(&colors),
        Given::Depths(bytemuck::cast_slice(&depths)),
    ];

    let sources = [shader("picture.vert"), shader("picture.frag")];
    for optimization in PLAIN_AND_OPTIMIZED {
        let compiler = compiler().optimization(optimization);
        let modules = compiler.compile_pipeline(&sources).unwrap();
        let draw = Draw::new(Shader::new(modules[0].words()), Shader::new(modules[1].words()), [SIZE; 2]).vertices(3);
        let expected: Vec<[f32; 4]> =
            DEVICE.run(&draw.target(Format::Rgba32Float), &resources).unwrap().color(0).unwrap();
        let drawn = expected.iter().filter(|&&pixel| pixel != [0.0; 4]).count();
        assert!((100..250).contains(&drawn), "{drawn} pixels");

        // y points up in the clip space of the other APIs.
        let [wgsl, ..] = LANGUAGES.map(|to| compiler.clone().invert_y(true).translate_pipeline(&sources, to).unwrap());
        assert_eq!(wgsl[0].interface().language, Language::Wgsl);
        let found = webgpu::draw(&wgsl[0], &wgsl[1], &Inputs { bindings, ..Inputs::default() });
        assert_eq!(found.len(), expected.len());
        for (at, (found, expected)) in found.iter().zip(&expected).enumerate() {
            let is_close = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-3);
            assert!(is_close, "pixel {at} is {found:?}, not {expected:?} ({optimization:?})");
        }
    }
}
