//! Calls the validator that is linked in.
//!
//! By default it first makes up a readable name for every id, in case it has to complain, which takes a fifth of its
//! time. The safe `spirv-tools` crate cannot turn that off, so this uses the C interface.

#![allow(unsafe_code, reason = "the validator is a C library")]

use std::ffi::CStr;

use spirv_tools_sys::shared::{self, Binary, SpirvResult};
use spirv_tools_sys::{diagnostics, val};

use super::BlockLayout;
use crate::Target;

unsafe extern "C" {
    #[link_name = "spvValidatorOptionsSetFriendlyNames"]
    fn set_friendly_names(options: *mut val::ValidatorOptions, toggle: bool);
}

pub(super) const RELEASE: (u32, u32) = (2025, 3);

/// Whether this release makes `complaint` about modules that later ones pass.
pub(super) fn may_be_mistaken(complaint: &str) -> bool {
    const MISTAKES: [&str; 3] = [
        // For a per-primitive built-in that is an input of a fragment shader.
        "Scalar boolean must be in a Block",
        // For a tile image that is passed to a function.
        "Invalid storage class for pointer operand",
        "InputAttachmentArrayDynamicIndexing is not allowed by Vulkan",
    ];
    MISTAKES.iter().any(|mistake| complaint.contains(mistake))
}

/// What the validator has against the module, if anything.
pub(super) fn complaint(words: &[u32], target: Target, layout: BlockLayout) -> Option<String> {
    let environment = target.environment().parse().expect("the bundled validator knows every target");
    let binary = Binary { code: words.as_ptr(), size: words.len() };
    let mut diagnostic = std::ptr::null_mut();
    // SAFETY: the context and the options are made here and destroyed after their last use, and `words` outlives the
    // one call that reads it.
    let result = unsafe {
        let (context, options) = (shared::context_create(environment), val::validator_options_create());
        set_friendly_names(options, false);
        val::validator_options_set_uniform_buffer_standard_layout(options, layout == BlockLayout::Std430Uniforms);
        val::validator_options_set_scalar_block_layout(options, layout == BlockLayout::Scalar);
        let result = val::validate_with_options(context, options, &binary, &mut diagnostic);
        val::validator_options_destroy(options);
        shared::context_destroy(context);
        result
    };
    // SAFETY: the diagnostic is null or ours, and its text is a C string, which is copied before it is destroyed.
    // Destroying null does nothing.
    let message = unsafe {
        let message = diagnostic.as_ref().map(|said| CStr::from_ptr(said.error).to_string_lossy().into_owned());
        diagnostics::diagnostic_destroy(diagnostic);
        message
    };
    (result != SpirvResult::Success).then(|| message.unwrap_or_else(|| result.to_string()))
}
