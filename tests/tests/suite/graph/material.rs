//! `examples/material`: each variant draws what the whole shader draws when it is given the same values at run time.

use seedance::{Optimization, Reflection, Shader, Source};
use seedance_tests::{DEVICE, PLAIN_AND_OPTIMIZED, compiler, repository_file};
use seedance_vulkan::{
    self as vulkan, Compare, Draw, Format, Image, Resource, Resources, Sampler, Shape, VertexBuffer,
};

use super::{lookups, setting};

const SIZE: [u32; 2] = [24, 24];

/// The optimiser may round differently.
const TOLERANCE: f32 = 2e-5;

struct Feature {
    setting: &'static str,
    /// The uniform that does the same at run time, and its value.
    uniform: (&'static str, &'static [u32]),
    bindings: &'static [&'static str],
}

const FEATURES: [Feature; 9] = [
    Feature { setting: "NORMAL_MAP=0,0,1", uniform: ("normal_strength", &[0]), bindings: &["normal_map"] },
    Feature { setting: "EMISSION=0", uniform: ("emission", &[0; 3]), bindings: &["emission_map"] },
    Feature { setting: "OCCLUSION=1", uniform: ("occlusion_strength", &[0]), bindings: &["occlusion_map"] },
    Feature { setting: "SHADOW=1", uniform: ("shadow_strength", &[0]), bindings: &["Shadows", "shadow_map"] },
    Feature { setting: "material.clear_coat=0", uniform: ("clear_coat", &[0]), bindings: &["clear_coat_map"] },
    Feature { setting: "frame.fog_density=0", uniform: ("fog_density", &[0]), bindings: &[] },
    Feature {
        setting: "frame.environment_strength=0",
        uniform: ("environment_strength", &[0]),
        bindings: &["diffuse_environment", "specular_environment", "split_sum_table"],
    },
    Feature { setting: "frame.light_count=1", uniform: ("light_count", &[1]), bindings: &[] },
    Feature { setting: "frame.light_count=0", uniform: ("light_count", &[0]), bindings: &["Lights"] },
];

const IDENTITY: [f32; 16] = [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0];

/// With every feature on.
const UNIFORMS: [(&str, &[f32]); 22] = [
    ("world_to_view", &IDENTITY),
    ("view_to_clip", &IDENTITY),
    ("eye", &[0.2, 0.3, 3.0]),
    ("exposure", &[0.8]),
    ("sun_direction", &[0.36, -0.48, -0.8]),
    ("sun_intensity", &[2.0]),
    ("sun_color", &[1.0, 0.9, 0.8]),
    ("light_count", &[f32::from_bits(2)]),
    ("fog_color", &[0.5, 0.6, 0.7]),
    ("fog_density", &[0.1]),
    ("fog_falloff", &[0.3]),
    ("shadow_strength", &[0.9]),
    ("shadow_bias", &[0.001]),
    ("environment_strength", &[0.4]),
    ("base_color", &[0.9, 0.7, 0.5, 1.0]),
    ("emission", &[0.2, 0.1, 0.3]),
    ("metallic", &[0.6]),
    ("roughness", &[0.9]),
    ("normal_strength", &[0.7]),
    ("occlusion_strength", &[0.8]),
    ("clear_coat", &[0.7]),
    ("clear_coat_roughness", &[0.3]),
];

fn sources() -> [Source; 2] {
    ["vert", "frag"].map(|stage| Source::file(repository_file("examples/material/material").with_extension(stage)))
}

/// Texels between 0.2 and 0.8 that differ from place to place and from one binding to the next.
fn noise(seed: u32, level: u32, [x, y, z]: [u32; 3]) -> [f32; 4] {
    [1, 2, 3, 4].map(|lane| 0.5 + 0.3 * ((seed * 31 + level * 17 + x * 7 + y * 13 + z * 5) as f32 * lane as f32).sin())
}

/// What the whole shader needs, with the uniforms that stand for `off`.
fn resources(stages: [&Reflection; 2], off: &[&Feature]) -> Resources {
    let mut resources = Resources::new().push_constants(&IDENTITY);
    for (binding, seed) in stages.into_iter().flat_map(|stage| &stage.bindings).zip(0..) {
        let texture = |shape, levels| {
            let image = Image::from_fn(Format::Rgba32Float, shape, levels, |level, at| noise(seed, level, at));
            Resource::SampledTexture(image, Sampler::default())
        };
        let resource = match (&binding.name[..], &binding.block) {
            ("Lights", _) => {
                let light = |x: f32| [x, 0.5, 1.5, 0.0, 0.0, 0.0, -1.0, 0.0, 1.0, 0.8, 0.6, 2.0, -1.0, -1.0, 0.0, 0.0];
                Resource::storage_buffer(&[light(-0.5), light(0.7)])
            }
            ("Shadows", _) => Resource::uniform_buffer(&[&[IDENTITY; 4].concat()[..], &[1.0, 2.0, 3.0, 4.0]].concat()),
            (_, Some(block)) => {
                let mut words = vec![0; block.size as usize / 4];
                for member in &block.members {
                    let on = UNIFORMS.iter().find(|(name, _)| *name == member.name).unwrap().1;
                    let changed = off.iter().rfind(|feature| feature.uniform.0 == member.name);
                    let value = changed.map_or(bytemuck::cast_slice(on), |feature| feature.uniform.1);
                    words[member.offset as usize / 4..][..value.len()].copy_from_slice(value);
                }
                Resource::uniform_buffer(&words)
            }
            ("shadow_map", _) => {
                let shape = Shape::D2Array { width: 8, height: 8, layers: 4 };
                let depths = Image::from_fn(Format::Depth32Float, shape, 1, |level, at| noise(seed, level, at)[0]);
                Resource::SampledTexture(depths, Sampler::default().compare(Compare::LessOrEqual))
            }
            (name, _) if name.ends_with("_environment") => texture(Shape::Cube { size: 4 }, 3),
            _ => texture(Shape::D2 { width: 8, height: 8 }, 1),
        };
        resources = resources.bind((binding.set, binding.binding), resource);
    }
    resources
}

fn draw(shaders: &[Shader], resources: &Resources) -> Vec<f32> {
    let corner = |x: f32, y: f32| [x, y, 0.5, 0.1 * x, 0.1 * y, 1.0, 1.0, 0.0, 0.0, 1.0, 0.5 * x + 0.5, 0.5 * y + 0.5];
    let mesh = VertexBuffer::new(&[corner(-1.0, -1.0), corner(3.0, -1.0), corner(-1.0, 3.0)])
        .attribute(0, Format::Rgb32Float, 0)
        .attribute(1, Format::Rgb32Float, 12)
        .attribute(2, Format::Rgba32Float, 24)
        .attribute(3, Format::Rg32Float, 40);
    let [vertex, fragment] = [0, 1].map(|stage| vulkan::Shader::new(shaders[stage].words()));
    let job = Draw::new(vertex, fragment, SIZE).vertex_buffer(mesh).target(Format::Rgba32Float);
    DEVICE.run(&job, resources).unwrap().color(0).unwrap()
}

fn distance(a: &[f32], b: &[f32]) -> f32 {
    assert!(a.iter().chain(b).all(|value| value.is_finite()));
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

fn variant(off: &[&Feature], level: Optimization) -> Vec<Shader> {
    let settings: Vec<_> = off.iter().map(|feature| feature.setting).collect();
    setting(&settings.join(" ")).optimization(level).compile_pipeline(&sources()).unwrap()
}

#[test]
fn each_variant_draws_the_same_picture_without_what_is_switched_off() {
    let whole = sources().map(|source| compiler().compile(&source).unwrap());
    let stages = [whole[0].reflection(), whole[1].reflection()];
    let all_on = draw(&whole, &resources(stages, &[]));
    let alone = FEATURES.iter().map(|feature| vec![feature]);
    for off in alone.chain([FEATURES.iter().step_by(2).collect(), FEATURES.iter().collect()]) {
        let expected = draw(&whole, &resources(stages, &off));
        assert!(distance(&expected, &all_on) > 100.0 * TOLERANCE, "{} does not show", off[0].setting);
        for level in PLAIN_AND_OPTIMIZED {
            let pruned = variant(&off, level);
            // The uniforms now say that everything is on, which the variant must not notice.
            let found = distance(&draw(&pruned, &resources(stages, &[])), &expected);
            assert!(found <= TOLERANCE, "{} is off by {found}", off[0].setting);
            for name in off.iter().flat_map(|feature| feature.bindings) {
                assert!(stages[1].binding(name).is_some() && pruned[1].reflection().binding(name).is_none(), "{name}");
            }
        }
    }
}

#[test]
fn with_everything_off_two_lookups_and_no_loop_remain() {
    for level in PLAIN_AND_OPTIMIZED {
        let bare = variant(&FEATURES.iter().collect::<Vec<_>>(), level);
        let names: Vec<_> = bare[1].reflection().bindings.iter().map(|binding| &binding.name[..]).collect();
        assert_eq!(names, ["frame", "material", "base_color_map", "metallic_roughness_map"]);
        assert_eq!(lookups(&bare[1]), 2);
        assert!(!bare[1].assembly().contains("OpLoopMerge") && !bare[1].assembly().contains("Exp"));
        assert!(bare[0].reflection().outputs.iter().all(|output| output.name != "view_depth"));
    }
}

#[test]
fn the_lints_have_nothing_to_say() {
    assert_eq!(compiler().check_pipeline(&sources()).unwrap(), []);
}
