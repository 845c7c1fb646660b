//! The dependencies that follow from what each subpass, and what comes after the pass, reads and writes.

use std::collections::BTreeMap;

use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as Stages};

use super::plan::{Plan, Subpass, Touch};
use crate::driver::runtime::texels;

const COLOR: Touch = Touch {
    stages: Stages::COLOR_ATTACHMENT_OUTPUT,
    access: Access::from_raw(Access::COLOR_ATTACHMENT_READ.as_raw() | Access::COLOR_ATTACHMENT_WRITE.as_raw()),
};
const DEPTH_TEST: Touch = Touch {
    stages: Stages::from_raw(Stages::EARLY_FRAGMENT_TESTS.as_raw() | Stages::LATE_FRAGMENT_TESTS.as_raw()),
    access: Access::DEPTH_STENCIL_ATTACHMENT_READ,
};
const DEPTH: Touch = Touch {
    access: Access::from_raw(DEPTH_TEST.access.as_raw() | Access::DEPTH_STENCIL_ATTACHMENT_WRITE.as_raw()),
    ..DEPTH_TEST
};
const INPUT: Touch = Touch { stages: Stages::FRAGMENT_SHADER, access: Access::INPUT_ATTACHMENT_READ };

impl Touch {
    /// Only writes have to be made available.
    fn as_source(self) -> Self {
        let writes = Access::COLOR_ATTACHMENT_WRITE | Access::DEPTH_STENCIL_ATTACHMENT_WRITE | Access::SHADER_WRITE;
        Self { access: self.access & writes, ..self }
    }

    pub(in crate::driver::runtime) fn writes(self) -> bool {
        !self.as_source().access.is_empty()
    }
}

impl Subpass {
    /// How it uses an attachment, if it does.
    pub(in crate::driver::runtime) fn touch(&self, number: u32) -> Option<Touch> {
        let uses = [
            (self.colors.contains(&number) || self.resolves.contains(&Some(number)), COLOR),
            (self.depth == Some(number), if self.writes_depth { DEPTH } else { DEPTH_TEST }),
            (self.inputs.contains(&Some(number)), INPUT),
        ];
        uses.into_iter().filter_map(|(applies, touch)| applies.then_some(touch)).reduce(|a, b| a | b)
    }
}

/// One for each pair of subpasses, by their numbers.
#[derive(Default)]
struct Dependencies(BTreeMap<(u32, u32), (Touch, Touch, bool)>);

impl Dependencies {
    /// A dependency is by region only if everything that it orders stays within a pixel.
    fn add(&mut self, (from, source): (u32, Touch), (to, destination): (u32, Touch), is_local: bool) {
        let all = self.0.entry((from, to)).or_insert((Touch::default(), Touch::default(), true));
        *all = (all.0 | source.as_source(), all.1 | destination, all.2 && is_local);
    }
}

pub(super) fn derive(plan: &Plan) -> Vec<vk::SubpassDependency> {
    let mut all = Dependencies::default();
    for (number, slot) in (0..).zip(&plan.slots) {
        let touches = (0..).zip(&plan.subpasses).filter_map(|(index, it)| Some((index, it.touch(number)?)));
        let mut uses: Vec<(u32, Touch)> = touches.collect();
        // The first subpass also loads the attachment and the last stores it, in the stages that would draw to it.
        let (drawn, last) = (if texels::has_depth(slot.format) { DEPTH } else { COLOR }, uses.len() - 1);
        for end in [0, last] {
            uses[end].1 = uses[end].1 | drawn;
        }
        // Outside are the pipelines that follow, and this same pass: in the last frame, and in the next.
        let outside = (vk::SUBPASS_EXTERNAL, drawn | slot.afterwards);
        all.add(outside, uses[0], false);
        all.add(uses[last], outside, false);
        // Two uses that only read need one too, since the layout may change between them.
        uses.iter().enumerate().for_each(|(i, &from)| uses[i + 1..].iter().for_each(|&to| all.add(from, to, true)));
    }
    let others = (0..).zip(&plan.subpasses).map(|(index, subpass)| (index, &subpass.others));
    let others: Vec<_> = others.chain([(vk::SUBPASS_EXTERNAL, &plan.afterwards)]).collect();
    for (position, &(from, earlier)) in others.iter().enumerate() {
        for &(to, later) in &others[position + 1..] {
            for (name, source) in earlier {
                let conflicts = later.iter().filter(|it| it.0 == *name && (source.writes() || it.1.writes()));
                conflicts.for_each(|conflict| all.add((from, *source), (to, conflict.1), false));
            }
        }
    }
    let dependency = |((src_subpass, dst_subpass), (source, destination, is_local)): (_, (Touch, Touch, bool))| {
        vk::SubpassDependency {
            src_subpass,
            dst_subpass,
            src_stage_mask: source.stages,
            dst_stage_mask: destination.stages,
            src_access_mask: source.access,
            dst_access_mask: destination.access,
            dependency_flags: if is_local { vk::DependencyFlags::BY_REGION } else { Default::default() },
        }
    };
    all.0.into_iter().map(dependency).collect()
}
