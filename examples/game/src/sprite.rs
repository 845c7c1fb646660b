//! Draws with each variant of a pipeline from `compile_manifest`, whose structs have glam's types and bytemuck's traits.

use glam::{Mat2, Mat3A, Mat4, UVec2, Vec3, Vec4, vec2, vec3, vec4};
use seedance_blob::{Blob, Stage};
use seedance_vulkan::{Device, Draw, Format, Resource, Resources, Shader, VertexBuffer};

use crate::Result;
use crate::pipelines::sprite::{self, Exposure, Light, Scene, SceneLightCount, Sprite, Tinted, Variant};

pub(crate) fn draw_every_variant(device: &Device) -> Result {
    let light = |direction, color| Light { direction, color, ..Default::default() };
    let scene = Scene {
        to_clip: Mat4::from_scale(vec3(4.0, 4.0, 1.0)),
        // Turns the normal from z to x.
        to_world: Mat3A::from_cols(Vec3::Y.into(), Vec3::Z.into(), Vec3::X.into()),
        ambient: Vec3::splat(0.25),
        light_count: 2,
        lights: [light(Vec3::Y, Vec3::ONE), light(Vec3::X, vec3(0.5, 1.0, 2.0))],
    };
    let mixer = Mat2::from_cols(vec2(1.0, 2.0), vec2(3.0, 4.0));
    let pushed = Sprite { tint: vec4(1.0, 0.5, 0.25, 1.0), mixer, flags: UVec2::new(8, 16), ..Default::default() };
    assert_eq!(Scene::from_bytes(bytemuck::bytes_of(&scene)), scene);
    assert_eq!(pushed.to_bytes(), bytemuck::bytes_of(&pushed)[..Sprite::SIZE]);

    let slot = (sprite::bindings::SCENE.set, sprite::bindings::SCENE.binding);
    let resources = Resources::new().bind(slot, Resource::uniform_buffer(&[scene])).push_constants(&[pushed]);
    let blob = Blob::parse(sprite::BLOB)?;
    for variant in Variant::all() {
        let mut expected = match variant.scene_light_count {
            SceneLightCount::Keep => scene.ambient + scene.lights[1].color,
            SceneLightCount::V0 => scene.ambient,
        };
        expected *= if variant.exposure == Exposure::V2 { 2.0 } else { 1.0 };
        if variant.tinted == Tinted::True {
            expected *= pushed.tint.truncate();
            expected = (mixer * expected.truncate() + pushed.flags.as_vec2()).extend(expected.z);
        }
        let pixels = device.run(&draw(variant).ok_or("the variant is excluded")?, &resources)?.color::<Vec4>(0);
        assert_eq!(pixels, Some(vec![expected.extend(1.0)]), "{variant:?}");

        // The blob has more to say, such as the key for a pipeline cache.
        let stored = blob.variant(&variant.choices()).ok_or("the blob lacks the variant")?;
        assert_eq!(stored.shader(Stage::Fragment).map(|shader| shader.spirv()), variant.fragment());
        println!("drew {variant:?}, whose key is {}", stored.content_key());
    }
    let excluded = Variant { tinted: Tinted::True, scene_light_count: SceneLightCount::V0, ..Default::default() };
    assert_eq!((Variant::all().len(), excluded.vertex()), (6, None));
    Ok(())
}

/// One pixel in the middle of a triangle.
fn draw(variant: Variant) -> Option<Draw> {
    let specialize =
        |shader: Shader, &(id, bytes): &(u32, &[u8])| shader.specialize(id, bytemuck::pod_read_unaligned::<u32>(bytes));
    let fragment = variant.specialization()?.iter().fold(Shader::new(variant.fragment()?), specialize);
    let corners = VertexBuffer::new(&[vec2(-0.25, -0.25), vec2(0.75, -0.25), vec2(-0.25, 0.75)]);
    let corners = corners.attribute(sprite::inputs::CORNER, Format::Rg32Float, 0);
    let draw = Draw::new(Shader::new(variant.vertex()?), fragment, [1, 1]);
    Some(draw.vertex_buffer(corners).vertices(3).target(Format::Rgba32Float))
}
