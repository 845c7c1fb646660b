//! Buffer references.

use seedance::VulkanVersion;
use seedance::blob::BaseType;
use seedance_ir::text;
use seedance_tests::{compile, compiler};
use seedance_vulkan::{Resource, Resources};

use super::{checks_itself, compiled, features, refuses};

#[test]
fn references_reach_the_memory_at_their_addresses() {
    let words = Vec::from_iter(0..24_i32);
    let resources = Resources::new().bind((0, 1), Resource::storage_buffer(&words));
    checks_itself("references.comp", resources.push_address(0, (0, 1)).push_address(8, (0, 1)));
}

#[test]
fn reflection_follows_references() {
    for shader in compiled("references.comp", VulkanVersion::V1_0) {
        let reflection = shader.reflection();
        let root = reflection.push_constants.as_ref().unwrap().member("first").unwrap();
        let BaseType::Reference(index) = root.ty.base else { panic!("{root:?}") };
        let node = &reflection.referenced_blocks[index];
        assert_eq!((node.name.as_str(), node.size, node.alignment), ("Node", 24, 8));
        let BaseType::Struct(link) = node.member("next").unwrap().ty.base else { panic!("{node:?}") };
        assert_eq!(reflection.structs[link].member("to").unwrap().ty.base, root.ty.base);
        assert!(reflection.referenced_blocks.iter().any(|block| block.name == "Point"));
        assert_eq!(features(&shader), ["bufferDeviceAddress", "scalarBlockLayout", "shaderInt64"]);
    }
}

#[test]
fn the_text_form_holds_recursive_types() {
    for shader in compiled("references.comp", VulkanVersion::V1_2) {
        let printed = text::print(shader.module());
        let parsed = text::parse(&printed).unwrap();
        seedance_ir::verify(&parsed).unwrap();
        assert_eq!(text::print(&parsed), printed);
    }
}

#[test]
fn each_access_claims_only_the_alignment_that_it_has() {
    let text = "#version 450
        #extension GL_EXT_buffer_reference : require
        layout(buffer_reference, std430, buffer_reference_align = 32) buffer B { int a, b, c; vec4 items[]; };
        layout(push_constant) uniform P { B r; int i; };
        void main() { r.a = 1; r.b = 1; r.c = 1; r.items[i] = vec4(1); r.items[i].z = 1.0; }";
    let assembly = compile(&compiler(), "aligned.comp", text).assembly();
    let claims: Vec<_> = assembly.lines().filter_map(|line| Some(line.split_once(" Aligned ")?.1)).collect();
    assert_eq!(claims, ["32", "4", "8", "16", "8"]);
}

#[test]
fn a_written_block_is_not_declared_read_only() {
    let text = "#version 450
        #extension GL_EXT_buffer_reference_uvec2 : require
        layout(buffer_reference) readonly buffer B { readonly int x; };
        void main() { B(gl_WorkGroupID.xy).x = 1; }";
    let shader = compile(&compiler(), "written.comp", text);
    assert_eq!(shader.warnings().len(), 1);
    assert!(!shader.assembly().contains("NonWritable"));
}

#[test]
fn misuse_is_explained() {
    let declarations = "layout(buffer_reference) buffer Later;
        layout(buffer_reference) buffer One { int x; };
        layout(buffer_reference) readonly buffer Many { int xs[]; };";
    refuses(&[], &format!("{declarations} void main() {{}}"), "#extension GL_EXT_buffer_reference");
    for (extension, statement, expected) in [
        ("", "one + 1;", "#extension GL_EXT_buffer_reference2"),
        ("", "uvec2(one);", "#extension GL_EXT_buffer_reference_uvec2"),
        ("", "one == one;", "references cannot be compared"),
        ("", "one = many;", "expected `One`, found `Many`"),
        ("", "One(1.0);", "it takes another reference"),
        ("", "many.xs.length();", "does not know where its buffer ends"),
        ("", "Later(one).x;", "not defined yet"),
        ("2", "many[1];", "ends in an array without a size"),
    ] {
        let text = format!("{declarations} void main() {{ One one; Many many; {statement} }}");
        refuses(&[&format!("EXT_buffer_reference{extension}")], &text, expected);
    }
}
