//! Numbers of 8, 16 and 64 bits.

use seedance::VulkanVersion;
use seedance_vulkan::{Resource, Resources};

use super::{checks_itself, compiled, features, refuses};

#[test]
fn arithmetic_conversions_and_functions_give_the_right_values() {
    checks_itself("widths.comp", Resources::new());
}

#[test]
fn stored_numbers_keep_their_values() {
    checks_itself("storage.comp", Resources::new().bind((0, 1), Resource::storage_buffer(&[0_u32; 8])));
}

#[test]
fn storing_needs_no_feature_for_arithmetic() {
    for shader in compiled("storage.comp", VulkanVersion::V1_1) {
        assert_eq!(features(&shader), ["storageBuffer16BitAccess", "storageBuffer8BitAccess"]);
    }
}

#[test]
fn a_missing_extension_is_named() {
    refuses(&[], "void main() { float16_t x; }", "#extension GL_EXT_shader_explicit_arithmetic_types");
    refuses(&[], "void main() { 1ul; }", "GL_ARB_gpu_shader_int64");
    for statement in ["float16_t x = h;", "h = h * h;", "h++;", "h = -h;"] {
        let text = format!("layout(binding = 0) buffer B {{ float16_t h; }}; void main() {{ {statement} }}");
        refuses(&["EXT_shader_16bit_storage"], &text, "#extension GL_EXT_shader_explicit_arithmetic_types");
    }
}

#[test]
fn nothing_narrows_implicitly() {
    let explicit = &["EXT_shader_explicit_arithmetic_types"];
    refuses(explicit, "void main() { float16_t x = 1.0; }", "expected `float16_t`, found `float`");
    refuses(explicit, "void main() { float x = 1l; }", "expected `float`, found `int64_t`");
    refuses(explicit, "void main() { int8_t x = uint8_t(1); }", "expected `int8_t`, found `uint8_t`");
    refuses(explicit, "void main() { 65536us; }", "does not fit in 16 bits");
    refuses(explicit, "void f(uint x) {} void f(float x) {} void main() { f(1); }", "ambiguous");
}
