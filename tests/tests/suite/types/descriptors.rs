//! Arrays of descriptors without a size, and non-uniform indices into them.

use seedance::VulkanVersion;
use seedance_tests::{DEVICE, compile, compiler, on_newer_lavapipe};
use seedance_vulkan::{self as vulkan, Dispatch, Format, Image, Resource, Resources, Sampler, Shape};

use super::{compiled, features, refuses};

#[test]
fn each_invocation_gets_the_descriptor_that_it_chose() {
    let texel = |red: f32| Image::new(Format::R32Float, Shape::D2 { width: 1, height: 1 }, &[red]);
    let mut resources = Resources::new()
        .bind((0, 0), Resource::storage_buffer(&[0.0_f32; 16]))
        .bind((0, 4), Resource::Sampler(Sampler::default()));
    for (element, value) in (0..).zip([1.0_f32, 2.0, 3.0, 4.0]) {
        resources = resources
            .bind((0, 1, element), Resource::storage_buffer(&[value]))
            .bind((0, 2, element), Resource::SampledTexture(texel(10.0 * value), Sampler::default()))
            .bind((0, 3, element), Resource::Texture(texel(100.0 * value)));
    }
    on_newer_lavapipe(|| {
        for shader in compiled("non_uniform.comp", VulkanVersion::V1_2) {
            let output = DEVICE.run(&Dispatch::new(vulkan::Shader::new(shader.words())), &resources).unwrap();
            let expected = [[2., 10., 100., 40.], [3., 20., 200., 30.], [4., 30., 300., 20.], [1., 40., 400., 10.]];
            assert_eq!(output.read::<[f32; 4]>((0, 0)).unwrap(), expected);
        }
    });
}

#[test]
fn the_decoration_is_on_the_operand_of_each_access() {
    for shader in compiled("non_uniform.comp", VulkanVersion::V1_0) {
        let assembly = shader.assembly();
        let lines: Vec<Vec<_>> = assembly.lines().map(|line| line.split_whitespace().collect()).collect();
        let is_decorated = |id| lines.contains(&vec!["OpDecorate", id, "NonUniform"]);
        let accesses = lines.iter().filter_map(|line| match line[..] {
            [_, "=", "OpImageSampleExplicitLod" | "OpImageFetch", _, image, ..] => Some(is_decorated(image)),
            _ => None,
        });
        assert_eq!(accesses.collect::<Vec<_>>(), [true; 3], "{assembly}");
        for feature in ["runtimeDescriptorArray", "shaderStorageBufferArrayNonUniformIndexing"] {
            assert!(features(&shader).contains(&feature), "{feature}");
        }
    }
}

#[test]
fn an_index_inside_a_block_needs_no_feature() {
    let text = "#version 450
        #extension GL_EXT_nonuniform_qualifier : require
        layout(binding = 0) buffer B { float items[]; } blocks[2];
        void main() { blocks[1].items[nonuniformEXT(gl_LocalInvocationIndex)] = 1.0; }";
    assert_eq!(features(&compile(&compiler(), "inside.comp", text)), [""; 0]);
}

#[test]
fn arrays_on_heaps_have_no_bindings() {
    for shader in compiled("heaps.comp", VulkanVersion::V1_3) {
        let bindings = &shader.reflection().bindings;
        assert_eq!(bindings.iter().map(|binding| binding.name.as_str()).collect::<Vec<_>>(), ["bound"]);
        assert_eq!(features(&shader), ["descriptorHeap", "shaderUntypedPointers"]);
        let assembly = shader.assembly();
        assert_eq!(assembly.matches("OpUntypedVariableKHR").count(), 2, "{assembly}");
    }
}

#[test]
fn what_cannot_lie_on_a_heap_is_refused() {
    for (declaration, expected) in [
        ("layout(descriptor_heap, binding = 0) uniform sampler s[];", "has no `set` or `binding`"),
        ("layout(descriptor_heap) uniform sampler s;", "only an array"),
        ("layout(descriptor_heap) uniform sampler2D s[];", "separate heaps"),
        ("layout(descriptor_heap, descriptor_stride = 24) uniform sampler s[];", "a power of two"),
        ("layout(binding = 0, descriptor_stride = 32) uniform sampler s[2];", "needs `descriptor_heap`"),
    ] {
        refuses(&["EXT_descriptor_heap"], &format!("{declaration} void main() {{}}"), expected);
    }
}

#[test]
fn a_missing_extension_is_named() {
    let line = "#extension GL_EXT_nonuniform_qualifier";
    refuses(&[], "void main() { nonuniformEXT(1); }", line);
    refuses(&[], "void main() { nonuniformEXT int i; }", line);
    refuses(&[], "layout(binding = 0) buffer B { int i; } b[]; void main() { b[b[0].i].i++; }", line);
}
