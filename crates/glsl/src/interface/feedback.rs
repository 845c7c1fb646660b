//! Transform feedback, and the streams of a geometry shader.

use std::collections::BTreeMap;

use seedance_ir::{Decorations, GlobalId, Layout, Mode, Packing, Space, Type, TypeKind};
use seedance_source::Span;

use crate::checker::Checker;
use crate::codes;
use crate::decl::{Allowed, Number, Qualified, VariableId};

#[derive(Default)]
pub(super) struct Feedback {
    default_buffer: u32,
    default_stream: Option<u32>,
    strides: BTreeMap<u32, (u32, Span)>,
}

/// The bytes of a buffer's record that one variable or member fills.
struct Captured {
    start: u64,
    end: u64,
    alignment: u32,
    span: Span,
}

impl Checker<'_> {
    /// The buffer that `qualified` is about. Any stride in it is noted.
    pub(super) fn feedback_buffer(&mut self, qualified: &Qualified, inherited: Option<u32>) -> u32 {
        let feedback = &mut self.interface.feedback;
        let buffer = qualified.layout.number(Number::XfbBuffer).or(inherited).unwrap_or(feedback.default_buffer);
        if let Some((stride, span)) = qualified.layout.number_at(Number::XfbStride) {
            let (known, earlier) = *feedback.strides.entry(buffer).or_insert((stride, span));
            if known != stride {
                self.contradiction(span, earlier);
            }
        }
        if qualified.has(Allowed::XFB_BUFFER | Allowed::XFB_OFFSET) {
            self.add_mode(Mode::TransformFeedback);
        }
        buffer
    }

    pub(super) fn set_feedback_defaults(&mut self, qualified: &Qualified) {
        self.interface.feedback.default_buffer = self.feedback_buffer(qualified, None);
        let feedback = &mut self.interface.feedback;
        feedback.default_stream = qualified.layout.number(Number::Stream).or(feedback.default_stream);
    }

    /// Decorates an output or an output block.
    pub(super) fn capture(&mut self, qualified: &Qualified, decorations: &mut Decorations, has_captured_member: bool) {
        let buffer = self.feedback_buffer(qualified, None);
        if has_captured_member || qualified.has(Allowed::XFB_BUFFER | Allowed::XFB_OFFSET) {
            decorations.xfb_buffer = Some(buffer);
        }
        decorations.xfb_offset = qualified.layout.number(Number::XfbOffset);
        decorations.stream = qualified.layout.number(Number::Stream).or(self.interface.feedback.default_stream);
    }

    pub(crate) fn redeclare_feedback(&mut self, id: VariableId, qualified: &Qualified) {
        let mut given = Decorations::default();
        self.capture(qualified, &mut given, false);
        if let Some(own) = self.decorations_of(id) {
            own.xfb_offset = given.xfb_offset.or(own.xfb_offset);
        }
        if let Some(global) = self.variables[id].root.as_global() {
            let whole = &mut self.module.globals[global].decorations;
            (whole.xfb_buffer, whole.stream) = (given.xfb_buffer.or(whole.xfb_buffer), given.stream.or(whole.stream));
        }
    }

    pub(super) fn finish_feedback(&mut self) {
        let mut buffers = BTreeMap::<u32, (Vec<GlobalId>, Vec<Captured>)>::new();
        for id in self.module.globals.handles() {
            let global = &self.module.globals[id];
            if let (Space::Output, Some(buffer)) = (global.space, global.decorations.xfb_buffer) {
                let (globals, captured) = buffers.entry(buffer).or_default();
                globals.push(id);
                captured.extend(self.captured_in(id));
            }
        }
        for (buffer, (globals, captured)) in buffers {
            let stride = self.stride_of(buffer, captured);
            globals.into_iter().for_each(|id| self.module.globals[id].decorations.xfb_stride = Some(stride));
        }
    }

    /// An offset on a block captures every member, each after the one before. It is moved to them here.
    fn captured_in(&mut self, id: GlobalId) -> Vec<Captured> {
        let global = &self.module.globals[id];
        let (ty, span, offset) = (global.ty(), global.span, global.decorations.xfb_offset.map(u64::from));
        let block = match self.module.types.kind(self.module.types.innermost(ty)) {
            TypeKind::Struct(block) if self.module.types[block].is_block => block,
            _ => return Vec::from_iter(offset.map(|offset| self.captured(ty, offset, span))),
        };
        self.module.globals[id].decorations.xfb_offset = None;
        let (mut next, mut all) = (offset, Vec::new());
        for (index, member) in self.module.types[block].members.clone().into_iter().enumerate() {
            let alignment = self.captured(member.ty, 0, member.span).alignment;
            let following = next.map(|next| if index == 0 { next } else { next.next_multiple_of(alignment.into()) });
            let Some(start) = member.decorations.xfb_offset.map(u64::from).or(following) else { continue };
            self.module.types.member_decorations_mut(block, index).xfb_offset = Some(start as u32);
            all.push(self.captured(member.ty, start, member.span));
            next = next.and(all.last().map(|captured| captured.end));
        }
        all
    }

    fn captured(&self, ty: Type, start: u64, span: Span) -> Captured {
        let extent = self.module.types.extent(ty, Layout::new(Packing::Scalar));
        Captured {
            start,
            end: start + extent.size.next_multiple_of(extent.alignment.into()),
            alignment: extent.alignment,
            span,
        }
    }

    fn stride_of(&mut self, buffer: u32, mut captured: Vec<Captured>) -> u32 {
        captured.sort_by_key(|part| part.start);
        for part in captured.iter().filter(|part| !part.start.is_multiple_of(part.alignment.into())) {
            self.report(
                codes::BAD_LAYOUT
                    .at(part.span, format!("this needs an `xfb_offset` that is a multiple of {}", part.alignment)),
            );
        }
        for pair in captured.windows(2).filter(|pair| pair[1].start < pair[0].end) {
            let diagnostic = codes::OVERLAP
                .at(pair[1].span, format!("offset {} of feedback buffer {buffer} is used twice", pair[1].start));
            self.report(diagnostic.also(pair[0].span, "this takes it too"));
        }
        let alignment = captured.iter().map(|part| part.alignment).max().unwrap_or(4);
        let (end, last) = captured.last().map_or((0, Span::NONE), |part| (part.end, part.span));
        let Ok(needed) = u32::try_from(end.next_multiple_of(alignment.into())) else {
            self.report(codes::LIMIT.at(last, "a feedback buffer's record is larger than the limit of 4 GiB"));
            return 0;
        };
        let Some(&(stride, span)) = self.interface.feedback.strides.get(&buffer) else { return needed };
        if stride < needed || !stride.is_multiple_of(alignment) {
            self.report(
                codes::BAD_LAYOUT
                    .at(span, format!("this stride must be at least {needed}, and a multiple of {alignment}")),
            );
        }
        stride
    }
}
