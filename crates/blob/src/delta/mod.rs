//! Deltas: a new blob's parts as runs of an old blob's, and as edits of the old part that had the same role.

mod edit;
mod shift;

use std::borrow::Cow;
use std::collections::HashMap;

use self::edit::Splice;
use self::shift::Shift;
use crate::blob::container::{self, Container, Digest, Part, sha256};
use crate::error::ensure;
use crate::wire::{self, Reader, Wire};
use crate::{Blob, FORMAT_VERSION, ReadError};

const MAGIC: [u8; 8] = *b"SEEDDIFF";

/// Makes one or more parts. Old parts are numbered through the modules, the reflections and the pipeline.
#[derive(Debug)]
enum Step {
    Keep { first: usize, count: usize },
    Edit { source: Option<usize>, shift: Option<Shift>, splices: Vec<Splice> },
}

/// The bytes that patching may still read from the old blob. It bounds what a forged delta can allocate.
struct Budget(usize);

impl Budget {
    fn new(old: &[u8]) -> Self {
        Self(old.len().saturating_mul(16).saturating_add(1 << 20))
    }

    fn spend(&mut self, source: &Part<'_>, splices: &[Splice]) -> bool {
        let cost = splices.iter().fold(source.bytes.len(), |cost, splice| cost.saturating_add(splice.length));
        self.0.checked_sub(cost).map(|left| self.0 = left).is_some()
    }
}

/// The delta that [`patch`] turns `old` into `new` with. It fails only if one of them is not a whole, sound blob.
///
/// ```no_run
/// let (old, new) = (std::fs::read("1.0/lit.seedblob")?, std::fs::read("1.1/lit.seedblob")?);
/// let delta = seedance_blob::diff(&old, &new)?;
/// assert_eq!(seedance_blob::patch(&old, &delta)?, new);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn diff(old: &[u8], new: &[u8]) -> Result<Vec<u8>, ReadError> {
    let mut budget = Budget::new(old);
    let ((old, old_container), (new, new_container)) = (Blob::open(old)?, Blob::open(new)?);
    let old_parts = Vec::from_iter(old_container.parts());
    let mut by_digest: HashMap<Digest, usize> = old_parts.iter().map(|part| part.digest).zip(0..).collect();
    let sources = counterparts((&old, &old_container), (&new, &new_container));

    let mut steps = Vec::new();
    for (position, (part, source)) in new_container.parts().zip(sources).enumerate() {
        let kept = by_digest.remove(&part.digest).filter(|_| budget.spend(part, &[]));
        match (kept, steps.last_mut()) {
            (Some(index), Some(Step::Keep { first, count })) if index == *first + *count => *count += 1,
            (Some(first), _) => steps.push(Step::Keep { first, count: 1 }),
            (None, _) => {
                let is_module = position < new_container.modules.len();
                steps.push(edit_step(source, old_parts[source], &part.bytes, is_module, &mut budget));
            }
        }
    }

    let mut delta = [&MAGIC[..], &FORMAT_VERSION.to_le_bytes(), old.hash(), new.hash()].concat();
    new_container.modules.len().write(&mut delta);
    steps.write(&mut delta);
    delta.extend(sha256(&delta));
    Ok(delta)
}

/// For each new part, the old one that the same stage of the same variant has, or failing that a like one.
fn counterparts(old: (&Blob<'_>, &Container<'_>), new: (&Blob<'_>, &Container<'_>)) -> Vec<usize> {
    let (old_modules, new_modules) = (old.1.modules.len(), new.1.modules.len());
    // The pipeline part comes last in both.
    let mut sources = vec![old.1.parts().count() - 1; new.1.parts().count()];
    for variant in new.0.variants() {
        let nearest = old.0.nearest_variant(variant.choices());
        for shader in variant.shaders() {
            if let Some(before) = nearest.shader(shader.stage()).or_else(|| nearest.shaders().next()) {
                sources[shader.entry.module] = before.entry.module;
                sources[new_modules + shader.entry.reflection] = old_modules + before.entry.reflection;
            }
        }
    }
    sources
}

fn edit_step(index: usize, source: &Part<'_>, target: &[u8], is_module: bool, budget: &mut Budget) -> Step {
    let mut best = (None, edit::find(&source.bytes, target));
    if let Some(shift) = is_module.then(|| Shift::guess(&source.bytes, target)).flatten() {
        let shifted = (Some(shift), edit::find(&shift.apply(&source.bytes), target));
        best = std::cmp::min_by_key(best, shifted, |(_, splices)| wire::encode(splices).len());
    }
    match best {
        (shift, splices) if budget.spend(source, &splices) => Step::Edit { source: Some(index), shift, splices },
        _ => Step::Edit { source: None, shift: None, splices: edit::find(&[], target) },
    }
}

/// The blob that `delta` was made for, byte for byte, from the blob that it was made from.
pub fn patch(old: &[u8], delta: &[u8]) -> Result<Vec<u8>, ReadError> {
    let input = container::open(delta, MAGIC, "delta")?;
    let (body, checksum) = input.0.split_last_chunk().ok_or(ReadError::Truncated)?;
    if *checksum != sha256(&delta[..delta.len() - size_of::<Digest>()]) {
        return Err(ReadError::Checksum);
    }
    let mut input = Reader(body);
    let (old_hash, new_hash): (Digest, Digest) = (input.read()?, input.read()?);
    let (modules, steps): (usize, Vec<Step>) = (input.read()?, input.read()?);
    input.finish()?;

    let (old_container, hash) = Container::read(old)?;
    if hash != old_hash {
        return Err(ReadError::WrongBase);
    }
    let new = run(&steps, &Vec::from_iter(old_container.parts()), Budget::new(old))
        .and_then(|parts| Container::from_parts(parts, modules)?.write())
        .ok_or(ReadError::Malformed("the delta does not fit the old blob"))?;
    ensure(*Blob::parse(&new)?.hash() == new_hash, "the delta does not give the blob that it names")?;
    Ok(new)
}

fn run<'a>(steps: &[Step], old: &[&'a Part<'a>], mut budget: Budget) -> Option<Vec<Part<'a>>> {
    let (mut parts, mut not_yet_kept) = (Vec::new(), Vec::from_iter(old.iter().map(Some)));
    for step in steps {
        match step {
            Step::Keep { first, count } => {
                for part in not_yet_kept.get_mut(*first..first.checked_add(*count)?)? {
                    let part = part.take()?;
                    parts.push(budget.spend(part, &[]).then(|| part.borrowed())?);
                }
            }
            Step::Edit { source, shift, splices } => {
                let source: &[u8] = match source {
                    Some(index) => &old.get(*index).filter(|part| budget.spend(part, splices))?.bytes,
                    None => &[],
                };
                let source = shift.map_or(Cow::Borrowed(source), |shift| shift.apply(source).into());
                parts.push(Part::new(edit::apply(&source, splices)?));
            }
        }
    }
    Some(parts)
}

impl Wire for Step {
    fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Keep { first, count } => [0, *first, *count].iter().for_each(|number| number.write(out)),
            Self::Edit { source, shift, splices } => {
                out.push(1 + u8::from(source.is_some()) + u8::from(shift.is_some()));
                source.write(out);
                shift.write(out);
                splices.write(out);
            }
        }
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, ReadError> {
        Ok(match input.read::<u32>()? {
            0 => Self::Keep { first: input.read()?, count: input.read()? },
            1 => Self::Edit { source: None, shift: None, splices: input.read()? },
            2 => Self::Edit { source: input.read()?, shift: None, splices: input.read()? },
            3 => Self::Edit { source: input.read()?, shift: input.read()?, splices: input.read()? },
            _ => return Err(ReadError::Unsupported("Step")),
        })
    }
}
