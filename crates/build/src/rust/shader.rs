//! Writes the module of a shader that stands by itself.

use std::ffi::OsStr;

use seedance::blob::{Binding, DescriptorType, Stages};

use super::code::{Code, emit};
use super::interface::{Interface, Slot};
use super::names::{Case, Scope, quoted};
use super::types::Types;
use crate::folder::Compiled;

const WORDS_PER_LINE: usize = 8;

/// Writes `shaders`, which are sorted by path and share its first `depth` parts. Each subfolder is a module.
pub(super) fn write_folder(code: &mut Code, scope: &mut Scope, types: &mut Types, shaders: &[Compiled], depth: usize) {
    let groups = Vec::from_iter(shaders.chunk_by(|a, b| part(a, depth) == part(b, depth)));
    let names = Vec::from_iter(groups.iter().map(|group| part(&group[0], depth).unwrap_or_default().to_string_lossy()));
    let identifiers = scope.claim_all(names.iter().map(|name| name.strip_suffix(".glsl").unwrap_or(name)));
    for ((group, name), identifier) in groups.into_iter().zip(&names).zip(identifiers) {
        code.module(&identifier, &quoted(name), |code| match group {
            [shader] if part(shader, depth + 1).is_none() => write(code, types, shader),
            _ => write_folder(code, &mut Scope::new(Case::Snake, &[]), types, group, depth + 1),
        });
    }
}

fn part(shader: &Compiled, depth: usize) -> Option<&OsStr> {
    shader.path.iter().nth(depth)
}

fn write(code: &mut Code, types: &mut Types, Compiled { words, reflection, .. }: &Compiled) {
    code.lines("/// The module, as `vkCreateShaderModule` takes it.");
    let row = |words: &[u32]| Vec::from_iter(words.iter().map(|word| format!("{word:#010x}"))).join(", ");
    code.list("pub const SPIRV: &[u32] = &", words.chunks(WORDS_PER_LINE).map(row));
    code.lines("\n/// The `VkShaderStageFlagBits`.");
    emit!(code, "pub const STAGE: u32 = {:#x};", reflection.stage.to_vulkan());

    let stages = Stages::from(reflection.stage);
    let slot = |binding: &Binding| -> (DescriptorType, u32, Stages) {
        (binding.descriptor_type, binding.count.default_value().unwrap_or(0), stages)
    };
    let mut interface = Interface::default();
    interface.add(reflection, &[], types, |binding| Slot::new(binding, slot(binding)));
    interface.add_inputs(reflection, &[]);
    interface.add_outputs(reflection, &[]);
    let ranges = reflection.push_constants.iter().map(|block| {
        let start = block.members.iter().map(|member| member.offset).min().unwrap_or(0) / 4 * 4;
        (stages, start, block.size.next_multiple_of(4) - start)
    });
    interface.write(code, &mut Scope::new(Case::Camel, &[]), ranges);
}
