//! The framing of SPIR-V: a header, then instructions that start with their length.

use std::borrow::Cow;

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;
/// The word of the header that is greater than every id.
pub(crate) const BOUND: usize = 3;

/// Each instruction with its first word, up to one that is empty or cut short.
pub(crate) fn instructions(module: &[u32]) -> impl Iterator<Item = &[u32]> {
    let mut rest = module.get(HEADER_WORDS..).unwrap_or_default();
    std::iter::from_fn(move || rest.split_off(..(rest.first()? >> 16) as usize).filter(|words| !words.is_empty()))
}

pub(crate) fn is_well_formed(module: &[u32]) -> bool {
    module.first() == Some(&MAGIC)
        && HEADER_WORDS + instructions(module).map(<[u32]>::len).sum::<usize>() == module.len()
}

pub(crate) fn to_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub(crate) fn words(bytes: &[u8]) -> impl DoubleEndedIterator<Item = u32> {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word))
}

/// The module in `bytes`, in place if the machine can read it there.
pub(crate) fn from_bytes(bytes: Cow<'_, [u8]>) -> Option<Cow<'_, [u32]>> {
    let in_place = match bytes {
        Cow::Borrowed(bytes) if cfg!(target_endian = "little") => bytemuck::try_cast_slice(bytes).ok(),
        _ => None,
    };
    let module = in_place.map_or_else(|| words(&bytes).collect(), Cow::Borrowed);
    (size_of_val(&*module) == bytes.len() && is_well_formed(&module)).then_some(module)
}
