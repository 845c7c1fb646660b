//! The one rule that takes differences.

use seedance_vulkan::{Compare, Filter, Format, Image, Resource, Resources, Sampler, Shape};

use super::expect_with;
use super::pixels::expect_pixels;

const SQUARE: Shape = Shape::D2 { width: 16, height: 16 };

fn bound(image: Image, sampler: Sampler) -> Resources {
    Resources::new().bind((0, 1), Resource::SampledTexture(image, sampler))
}

fn linear() -> Sampler {
    Sampler::default().filter(Filter::Linear).mip_filter(Filter::Linear)
}

/// Red rises by 1 a texel along x, green by 2 along y and blue by 3 along z or the layers; alpha is 10 a level. A
/// texel of the next level is twice as wide, so the slopes tell which level was read.
fn ramp(shape: Shape, levels: u32, sampler: Sampler) -> Resources {
    let texel = |level, [x, y, z]: [u32; 3]| [x, 2 * y, 3 * z, 10 * level].map(|number| number as f32);
    bound(Image::from_fn(Format::Rgba32Float, shape, levels, texel), sampler)
}

/// Compares the columns of the gradient of `lookup` by `p`, which starts at the middle.
#[track_caller]
fn expect_columns(resources: &Resources, sampler: &str, lookup: &str, expected: &[[f32; 4]]) {
    let lanes = expected.len();
    let puts: String = (0..lanes).map(|lane| format!("put(slopes[{lane}]);")).collect();
    let main = format!("vec{lanes} p = vec{lanes}(given.w); mat{lanes}x4 slopes = gradient(vec4({lookup}), p); {puts}");
    expect_with(resources, &format!("layout(binding = 1) uniform {sampler} map;"), &main, expected.as_flattened());
}

const fn red(slope: f32) -> [f32; 4] {
    [slope, 0.0, 0.0, 0.0]
}

const fn green(slope: f32) -> [f32; 4] {
    [0.0, slope, 0.0, 0.0]
}

#[test]
fn a_ramp_has_its_slope() {
    let oblong = ramp(Shape::D2 { width: 16, height: 4 }, 1, linear());
    for lookup in ["texture(map, p)", "textureLod(map, p, 0.0)", "textureLodOffset(map, p, 0.0, ivec2(2, 0))"] {
        expect_columns(&oblong, "sampler2D", lookup, &[red(16.0), green(8.0)]);
    }
    expect_columns(&oblong, "sampler2D", "texture(map, p.yx * p.yx + 0.25)", &[green(8.0), red(16.0)]);
    expect_columns(&ramp(Shape::D1 { width: 8 }, 1, linear()), "sampler1D", "texture(map, p.y)", &[red(0.0), red(8.0)]);
    let volume = ramp(Shape::D3 { width: 8, height: 8, depth: 4 }, 1, linear());
    expect_columns(&volume, "sampler3D", "texture(map, p)", &[red(8.0), green(16.0), [0.0, 0.0, 12.0, 0.0]]);
}

#[test]
fn the_difference_is_one_texel_wide() {
    let spike = Image::from_fn(Format::R32Float, SQUARE, 1, |_, [x, _, _]| f32::from(x == 8));
    let main =
        "for (int i = 0; i < 5; i++) { float u = (6.75 + i) / 16.0; put(gradient(texture(map, vec2(u, 0.5)).r, u)); }";
    expect_with(
        &bound(spike, Sampler::default()),
        "layout(binding = 1) uniform sampler2D map;",
        main,
        &[0.0, 16.0, -16.0, 0.0, 0.0],
    );
}

#[test]
fn the_level_stays_the_same_and_its_texel_is_the_step() {
    let resources = ramp(SQUARE, 4, Sampler::default());
    expect_columns(&resources, "sampler2D", "textureLod(map, p + 0.03, given.x)", &[red(4.0), green(8.0)]);
    expect_columns(&resources, "sampler2D", "textureLod(map, p + 0.03, 9.0)", &[red(2.0), green(4.0)]);
    let lookup = "textureGrad(map, p + 0.03, vec2(0.125, 0.0), vec2(0.0, 0.125))";
    expect_columns(&resources, "sampler2D", lookup, &[red(8.0), green(16.0)]);
}

#[test]
fn an_explicit_level_has_a_difference_one_level_wide() {
    let lookup = "textureLod(map, vec2(0.0), 3.0 * p.y)";
    expect_columns(&ramp(SQUARE, 4, linear()), "sampler2D", lookup, &[[0.0; 4], [0.0, 0.0, 0.0, 30.0]]);
}

#[test]
fn an_implicit_level_is_that_of_the_lookup() {
    let main = "vec2 p = 0.27 + 0.5 * uv;
        mat2x4 plain = gradient(texture(map, p), p), biased = gradient(texture(map, p, 1.0), p);
        color = vec4(plain[0].r, plain[1].g, biased[0].r, biased[1].g);";
    let declarations = "layout(binding = 1) uniform sampler2D map;";
    expect_pixels(&ramp(SQUARE, 4, Sampler::default()), declarations, main, |_, _| [8.0, 16.0, 4.0, 8.0]);
}

#[test]
fn a_projective_lookup_follows_its_divisor() {
    let expected = [red(16.0), green(32.0), [-16.0, -32.0, 0.0, 0.0]];
    expect_columns(&ramp(SQUARE, 1, linear()), "sampler2D", "textureProj(map, p * vec3(1.0, 1.0, 2.0))", &expected);
}

#[test]
fn a_cube_is_differentiated_by_its_direction() {
    // On the face +Z, s = (x / z + 1) / 2 and t = (1 - y / z) / 2.
    let lookup = "texture(map, p + vec3(0.0, -0.5, 1.5))";
    let expected = [red(16.0), green(-32.0), red(-4.0)];
    expect_columns(&ramp(Shape::Cube { size: 64 }, 1, linear()), "samplerCube", lookup, &expected);
}

#[test]
fn the_layer_is_a_constant() {
    let layers = ramp(Shape::D2Array { width: 8, height: 8, layers: 4 }, 1, linear());
    expect_columns(
        &layers,
        "sampler2DArray",
        "texture(map, p + vec3(0.0, 0.0, 1.0))",
        &[red(8.0), green(16.0), [0.0; 4]],
    );
}

#[test]
fn the_shadow_reference_is_a_constant() {
    let edge = Image::from_fn(Format::Depth32Float, SQUARE, 1, |_, [x, _, _]| f32::from(x >= 8));
    let resources = bound(edge, Sampler::default().compare(Compare::Less));
    expect_columns(&resources, "sampler2DShadow", "texture(map, p + 0.01)", &[[16.0; 4], [0.0; 4], [0.0; 4]]);
}

#[test]
fn fetches_and_gathers_are_constants() {
    let lookup = "p.x * vec4(texelFetch(map, ivec2(p * 16.0), 0).xy, textureGather(map, p).xy)";
    expect_columns(&ramp(SQUARE, 1, linear()), "sampler2D", lookup, &[[8.0, 16.0, 7.0, 8.0], [0.0; 4]]);
}

#[test]
fn a_texture_may_be_passed_to_a_function_and_combined_there() {
    let image = Image::from_fn(Format::R32Float, SQUARE, 1, |_, [x, y, _]| (x + 2 * y) as f32);
    let resources = Resources::new().bind((0, 1), Resource::Texture(image)).bind((0, 2), Resource::Sampler(linear()));
    let declarations = "layout(binding = 1) uniform texture2D map; layout(binding = 2) uniform sampler filtering;
        float height(texture2D heights, vec2 at) { return texture(sampler2D(heights, filtering), at).r; }";
    expect_with(&resources, declarations, "vec2 p = given.ww; put(gradient(height(map, p), p));", &[16.0, 32.0]);
}
