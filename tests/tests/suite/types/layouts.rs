//! The layouts that extensions add.

use seedance_vulkan::{Resource, Resources};

use super::{checks_itself, refuses};

#[test]
fn scalar_blocks_have_no_padding() {
    let words: Vec<_> = (0..20_u8).map(f32::from).collect();
    let resources = Resources::new().bind((0, 1), Resource::storage_buffer(&words));
    checks_itself("scalar.comp", resources.bind((0, 2), Resource::uniform_buffer(&words)));
}

#[test]
fn a_missing_extension_is_named() {
    for block in ["layout(binding = 0, scalar) buffer B { int i; };", "layout(std430) uniform;"] {
        refuses(&[], &format!("{block} void main() {{}}"), "#extension GL_EXT_scalar_block_layout");
    }
}
