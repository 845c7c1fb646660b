//! The words that the printer and the parser share.

use std::fmt;

use bitflags::Flags;

use crate::{Decorations, Op};

/// The operations that are spelt as one word.
pub(super) const PLAIN_OPS: &[(&str, Op)] = &[
    ("convert", Op::Convert),
    ("bitcast", Op::Bitcast),
    ("select", Op::Select),
    ("extract_dynamic", Op::ExtractDynamic),
    ("insert_dynamic", Op::InsertDynamic),
    ("variable", Op::Variable(None)),
    ("access", Op::Access),
    ("load", Op::Load),
    ("store", Op::Store),
    ("runtime_length", Op::RuntimeLength),
    ("texel_pointer", Op::TexelPointer),
    ("combine_sampler", Op::CombineSampler),
    ("control_barrier", Op::ControlBarrier),
    ("emit_vertex", Op::EmitVertex),
    ("end_primitive", Op::EndPrimitive),
    ("demote", Op::Demote),
    ("mask_if", Op::MaskIf),
    ("mask_store", Op::MaskStore),
    ("dt_sample", Op::DtSample),
    ("gradient", Op::Gradient),
    ("grad_light", Op::GradLight),
    ("no_grad", Op::NoGrad),
    ("sync_grad", Op::SyncGrad),
];

/// The decorations that take a number.
pub(super) fn numbered(decorations: &mut Decorations) -> [(&'static str, &mut Option<u32>); 12] {
    [
        ("location", &mut decorations.location),
        ("component", &mut decorations.component),
        ("index", &mut decorations.index),
        ("set", &mut decorations.set),
        ("binding", &mut decorations.binding),
        ("input_attachment", &mut decorations.input_attachment),
        ("xfb_buffer", &mut decorations.xfb_buffer),
        ("xfb_offset", &mut decorations.xfb_offset),
        ("xfb_stride", &mut decorations.xfb_stride),
        ("stream", &mut decorations.stream),
        ("alignment", &mut decorations.alignment),
        ("descriptor_stride", &mut decorations.descriptor_stride),
    ]
}

/// A flag is spelt as its name in lower case.
pub(super) fn flag_words<F: Flags>(flags: F) -> impl Iterator<Item = String> {
    flags.iter_names().map(|(name, _)| name.to_ascii_lowercase())
}

pub(super) fn flag_named<F: Flags + Copy>(word: &str) -> Option<F> {
    let spells = |name: &str| name.bytes().map(|byte| byte.to_ascii_lowercase()).eq(word.bytes());
    F::FLAGS.iter().find(|flag| spells(flag.name())).map(|flag| *flag.value())
}

/// A name as it is if it is an identifier, and otherwise in quotes.
pub(super) struct Quoted<'a>(pub(super) &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let starts_well = self.0.starts_with(|c: char| !c.is_ascii_digit());
        if starts_well && self.0.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            return f.write_str(self.0);
        }
        f.write_str("\"")?;
        for c in self.0.chars() {
            match c {
                _ if c == '"' || c == '\\' || c.is_ascii_control() => write!(f, "\\{:02x}", c as u8)?,
                _ => write!(f, "{c}")?,
            }
        }
        f.write_str("\"")
    }
}

/// The name that [`Quoted`] spelt.
pub(super) fn unquote(text: &str) -> Option<String> {
    let Some(quoted) = text.strip_prefix('"') else { return Some(text.to_owned()) };
    let mut pieces = quoted.strip_suffix('"')?.split('\\');
    let mut name = pieces.next()?.to_owned();
    for piece in pieces {
        let (code, rest) = piece.split_at_checked(2)?;
        name.push(u8::from_str_radix(code, 16).ok()?.into());
        name.push_str(rest);
    }
    Some(name)
}
