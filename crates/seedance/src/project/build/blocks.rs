//! Finds members of a block that the stages of a variant see in different ways.

use seedance_blob::{BaseType, Member, Struct};
use seedance_source::{Severity, SourceMap, Span};

use crate::pipeline::Checked;
use crate::project::codes;
use crate::{Diagnostic, Reflection, Shader, Warnings};

pub(super) fn differences(shaders: &[Shader], checked: &[&Checked], warnings: Warnings) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let reflections = Vec::from_iter(shaders.iter().map(Shader::reflection).filter(|_| warnings != Warnings::Ignore));
    for (index, later) in reflections.iter().enumerate() {
        for earlier in &reflections[..index] {
            for blocks in shared_blocks(later, earlier) {
                let sides = differing_members(blocks).map(|members| [0, 1].map(|it| (blocks[it], members[it])));
                found.extend(sides.map(|sides| report(sides, [later, earlier], checked, warnings)));
            }
        }
    }
    found
}

/// The blocks that stand for the same memory. Declarations that alias within a stage are meant to differ.
fn shared_blocks<'a>(a: &'a Reflection, b: &'a Reflection) -> impl Iterator<Item = [&'a Struct; 2]> {
    let unaliased = |reflection: &'a Reflection| {
        let slots = reflection.bindings.chunk_by(|a, b| (a.set, a.binding) == (b.set, b.binding));
        slots.filter_map(|slot| {
            Some(((slot[0].set, slot[0].binding), slot[0].block.as_ref().filter(|_| slot.len() == 1)?))
        })
    };
    let others = std::collections::BTreeMap::from_iter(unaliased(b));
    let bound = unaliased(a).filter_map(move |(slot, block)| Some([block, others.get(&slot)?]));
    bound.chain(a.push_constants.as_ref().zip(b.push_constants.as_ref()).map(<[_; 2]>::from))
}

/// The first pair, since those after it usually follow from it. An array may be shorter in one stage.
fn differing_members([a, b]: [&Struct; 2]) -> Option<[&Member; 2]> {
    let shape = |member: &Member| {
        let base = Some(member.ty.base).filter(|base| !matches!(base, BaseType::Struct(_) | BaseType::Reference(_)));
        let size = member.ty.array.first().map_or(member.size, |outer| outer.stride);
        (member.offset, base, size)
    };
    let others = rustc_hash::FxHashMap::from_iter(b.members.iter().map(|member| (&member.name, member)));
    a.members.iter().filter_map(|ours| Some([ours, *others.get(&ours.name)?])).find(|[a, b]| shape(a) != shape(b))
}

fn report(
    sides: [(&Struct, &Member); 2],
    stages: [&Reflection; 2],
    checked: &[&Checked],
    warnings: Warnings,
) -> Diagnostic {
    let [later, earlier] = stages.map(|reflection| reflection.stage);
    let message = format!("the {earlier} and {later} stages disagree about the member `{}`", sides[0].1.name);
    let warning = codes::BLOCKS_DIFFER.at(Span::NONE, message).help("declare the block in a file that both include");
    let mut report = SourceMap::default().report(&warning);
    let mut labels = sides.into_iter().zip([later, earlier]).filter_map(|((block, member), stage)| {
        let checked = checked.iter().find(|checked| checked.stage() == stage)?;
        let text = format!("{} bytes at offset {} here", member.size, member.offset);
        checked.label(checked.span_of(&block.name, Some(&member.name))?, text)
    });
    report.primary = labels.next();
    report.secondary.extend(labels);
    if warnings == Warnings::Deny {
        report.severity = Severity::Error;
    }
    Diagnostic(report)
}
