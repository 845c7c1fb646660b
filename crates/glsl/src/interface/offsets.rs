//! `offset` and `align` on the members of a block.

use seedance_ir::{ArrayLength, GlobalId, Layout, Member};
use seedance_source::Span;

use crate::checker::Checker;
use crate::codes;

/// What a member asked for.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Placement {
    pub(super) offset: Option<(u32, Span)>,
    pub(super) align: Option<u32>,
}

impl Checker<'_> {
    /// Gives every member its offset. Vulkan lets them stand in any order, as long as they do not overlap.
    pub(super) fn place_members(&mut self, members: &mut [Member], placements: &[Placement], layout: Layout) {
        let (mut next, mut ranges) = (0_u64, Vec::with_capacity(members.len()));
        let count = members.len();
        for (index, (member, placement)) in members.iter_mut().zip(placements).enumerate() {
            let extent = self.module.types.extent(member.ty, layout.of_member(member));
            if let Some((offset, span)) =
                placement.offset.filter(|(offset, _)| !offset.is_multiple_of(extent.alignment))
            {
                let message =
                    format!("the offset of `{}` must be a multiple of {}", self.type_name(member.ty), extent.alignment);
                self.report(codes::BAD_LAYOUT.at(span, message).label(format!("this is {offset}")));
            }
            let alignment = placement.align.unwrap_or(1).max(extent.alignment);
            let start = placement.offset.map_or(next, |(offset, _)| offset.into()).next_multiple_of(alignment.into());
            let Ok(offset) = u32::try_from(start) else {
                return self.report(codes::LIMIT.at(member.span, "this block is larger than the limit of 4 GiB"));
            };
            (member.offset, next) = (Some(offset), start + extent.size);
            let is_endless =
                index + 1 == count && matches!(self.module.types.as_array(member.ty), Some((_, ArrayLength::Runtime)));
            ranges.push((start, if is_endless { u64::MAX } else { next }, member.span));
        }
        ranges.sort_by_key(|&(start, end, _)| (start, end));
        for (&(_, end, first), &(start, _, second)) in ranges.iter().zip(&ranges[1..]) {
            if start < end && !self.interface.has_damaged_layout {
                self.report(
                    codes::OVERLAP.at(second, format!("offset {start} is used twice")).also(first, "this takes it too"),
                );
            }
        }
    }

    /// For a block in which an array has just been given its size.
    pub(crate) fn place_members_again(&mut self, block: GlobalId, members: &mut [Member]) {
        if let Some((placements, packing)) =
            self.interface.placements.remove(&block).zip(self.module.globals[block].packing)
        {
            self.place_members(members, &placements, Layout::new(packing));
        }
    }
}
