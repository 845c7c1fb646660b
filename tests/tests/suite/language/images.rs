//! Lookups in textures whose texels hold their own coordinates, so that a misplaced operand shows.

use seedance_tests::{DEVICE, PLAIN_AND_OPTIMIZED, compile, compiler};
use seedance_vulkan::{Compare, Dispatch, Format, Image, Resource, Resources, Sampler, Shader, Shape};

/// The value of each expression as a `vec4`.
fn evaluate(declarations: &str, resources: Resources, cases: &[(&str, [f32; 4])]) {
    let stores: String =
        (0..).zip(cases).map(|(index, (case, _))| format!("results[{index}] = vec4({case});\n")).collect();
    let text = format!(
        "#version 450\nlayout(binding = 0) buffer Results {{ vec4 results[]; }};\n{declarations}\nvoid main() {{ {stores} }}"
    );
    let resources = resources.bind((0, 0), Resource::storage_buffer(&vec![[0_f32; 4]; cases.len()]));
    for optimization in PLAIN_AND_OPTIMIZED {
        let shader = compile(&compiler().optimization(optimization), "lookups.comp", &text);
        let output = DEVICE.run(&Dispatch::new(Shader::new(shader.words())), &resources).unwrap();
        for (found, (case, expected)) in output.read::<[f32; 4]>((0, 0)).unwrap().iter().zip(cases) {
            assert_eq!(found, expected, "{case} ({optimization:?})");
        }
    }
}

/// Each texel holds its x, y, layer and level.
fn coordinates(shape: Shape) -> Image {
    Image::from_fn(Format::Rgba32Float, shape, 2, |level, [x, y, z]| [x, y, z, level].map(|number| number as f32))
}

const PLANE: Shape = Shape::D2 { width: 4, height: 4 };

#[test]
fn each_operand_of_a_lookup_lands_in_its_place() {
    let layers = coordinates(Shape::D2Array { width: 4, height: 4, layers: 3 });
    let resources = Resources::new()
        .bind((0, 1), Resource::SampledTexture(coordinates(PLANE), Sampler::default()))
        .bind((0, 2), Resource::Texture(layers))
        .bind((0, 3), Resource::Sampler(Sampler::default()));
    let declarations = "layout(binding = 1) uniform sampler2D plane;
        layout(binding = 2) uniform texture2DArray layers;
        layout(binding = 3) uniform sampler nearest;
        vec4 look(texture2DArray t, sampler s, vec3 at) { return texture(sampler2DArray(t, s), at); }";
    let cases = [
        ("texture(plane, vec2(0.3, 0.6))", [1.0, 2.0, 0.0, 0.0]),
        ("textureLod(plane, vec2(0.3, 0.6), 1)", [0.0, 1.0, 0.0, 1.0]),
        ("textureOffset(plane, vec2(0.3, 0.6), ivec2(2, -1))", [3.0, 1.0, 0.0, 0.0]),
        ("textureProj(plane, vec3(0.6, 1.2, 2))", [1.0, 2.0, 0.0, 0.0]),
        ("textureProjLodOffset(plane, vec4(0.6, 1.2, 99, 2), 1, ivec2(1, 0))", [1.0, 1.0, 0.0, 1.0]),
        ("textureGrad(plane, vec2(0.3, 0.6), vec2(0.5, 0), vec2(0, 0.5))", [0.0, 1.0, 0.0, 1.0]),
        ("texelFetchOffset(plane, ivec2(0, 1), 1, ivec2(1, -1))", [1.0, 0.0, 0.0, 1.0]),
        ("textureGather(plane, vec2(0.5), 1)", [2.0, 2.0, 1.0, 1.0]),
        ("textureGatherOffset(plane, vec2(0.5), ivec2(1, 0))", [2.0, 3.0, 3.0, 2.0]),
        ("look(layers, nearest, vec3(0.3, 0.6, 2))", [1.0, 2.0, 2.0, 0.0]),
        ("textureSize(sampler2DArray(layers, nearest), 1), textureQueryLevels(plane)", [2.0, 2.0, 3.0, 2.0]),
    ];
    evaluate(declarations, resources, &cases);
}

#[test]
fn the_depth_reference_is_taken_out_of_the_coordinate() {
    let depths =
        |shape| Image::from_fn(Format::Depth32Float, shape, 1, |_, [x, _, layer]| (x + 4 * layer) as f32 / 8.0);
    let less = Sampler::default().compare(Compare::Less);
    let resources = Resources::new()
        .bind((0, 1), Resource::SampledTexture(depths(PLANE), less))
        .bind((0, 2), Resource::SampledTexture(depths(Shape::D2Array { width: 4, height: 4, layers: 2 }), less));
    let declarations = "layout(binding = 1) uniform sampler2DShadow plane;
        layout(binding = 2) uniform sampler2DArrayShadow layers;";
    let cases = [
        ("texture(plane, vec3(0.6, 0.9, 0.2)), texture(plane, vec3(0.6, 0.1, 0.3)), 0, 0", [1.0, 0.0, 0.0, 0.0]),
        (
            "textureProj(plane, vec4(1.2, 0, 0.4, 2)), textureProj(plane, vec4(1.2, 0, 0.6, 2)), 0, 0",
            [1.0, 0.0, 0.0, 0.0],
        ),
        ("texture(layers, vec4(0.6, 0, 1, 0.7)), texture(layers, vec4(0.6, 0, 0, 0.7)), 0, 0", [1.0, 0.0, 0.0, 0.0]),
        ("textureGather(plane, vec2(0.5), 0.2)", [0.0, 1.0, 1.0, 0.0]),
    ];
    evaluate(declarations, resources, &cases);
}

#[test]
fn a_function_takes_images_of_several_formats() {
    let shape = Shape::D2 { width: 1, height: 1 };
    let resources = Resources::new()
        .bind((0, 1), Resource::StorageImage(Image::new(Format::Rgba8Unorm, shape, &[255_u8, 0, 0, 255])))
        .bind((0, 2), Resource::StorageImage(Image::new(Format::Rgba32Float, shape, &[1_f32, 2.0, 3.0, 4.0])))
        .bind((0, 3), Resource::StorageImage(Image::new(Format::R32Uint, shape, &[7_u32])));
    let declarations = "layout(binding = 1, rgba8) uniform image2D bytes;
        layout(binding = 2, rgba32f) uniform image2D floats;
        layout(binding = 3, r32ui) uniform uimage2D counter;
        vec4 inner(image2D image) { return imageLoad(image, ivec2(0)); }
        vec4 outer(image2D image) { return inner(image); }
        uint count(uimage2D image) { return imageAtomicAdd(image, ivec2(0), 2u); }";
    let cases = [
        ("outer(bytes)", [1.0, 0.0, 0.0, 1.0]),
        ("outer(floats)", [1.0, 2.0, 3.0, 4.0]),
        (
            "count(counter), imageAtomicCompSwap(counter, ivec2(0), 9u, 20u), count(counter), imageSize(bytes).x",
            [7.0, 9.0, 20.0, 1.0],
        ),
    ];
    evaluate(declarations, resources, &cases);
}
