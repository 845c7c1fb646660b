//! What only a fragment shader can do.

use seedance_grammar::Extension::{self, *};
use seedance_grammar::Since;
use seedance_ir::intrinsic::Fragment;
use seedance_ir::{ImageAction, ImageOperands, Intrinsic, Qualities, Space, Values};
use smallvec::smallvec;

use super::vocabulary::*;
use crate::builtins::Call;
use crate::builtins::image::Family;
use crate::checker::{Checked, Checker};
use crate::codes;
use crate::expr::Place;

const fn of(extension: Extension, overload: Overload) -> Overload {
    overload.since(Since::only(&[extension])).only_in(Stages::FRAGMENT)
}

const fn color(extras: &'static [ImageOperands]) -> Overload {
    of(EXT_shader_tile_image, Overload::image(Family::Tile, ImageAction::Read, extras))
}

const fn tile(result: Slot, params: &'static [Slot], read: Fragment) -> Overload {
    of(EXT_shader_tile_image, op(result, params, read.op()).highp())
}

fn at_vertex(checker: &mut Checker<'_>, call: &Call<'_>) -> Checked<Values> {
    let [input, vertex] = [&call.args[0], &call.args[1]];
    let is_explicit =
        |place: &&Place| place.space == Space::Input && place.qualities.contains(Qualities::EXPLICIT_INTERPOLATION);
    let Some(place) = input.place.as_ref().filter(is_explicit) else {
        return checker.fail(codes::BAD_ARGUMENT.at(input.span, "this must be an input that is `__explicitInterpAMD`"));
    };
    let args = [(checker.pointer_to(place, input.span), input.span), (call.value(1), vertex.span)];
    let whole = checker.intrinsic(call, Intrinsic::Fragment(Fragment::AtVertex), &args, &[place.stored])?[0];
    Ok(smallvec![place.swizzle.map_or(whole, |lanes| checker.builder_for(call).swizzle(whole, lanes))])
}

/// The section is entered and left once, so that every invocation that may wait for another gets there.
fn interlock(checker: &mut Checker<'_>, call: &Call<'_>, end: Fragment, after: Option<Fragment>) -> Checked<Values> {
    let (body, ends) = (&checker.body, [Fragment::BeginInterlock, Fragment::EndInterlock].map(Fragment::op));
    let top = &body.function[body.function.body()];
    let last = top.insts.iter().rev().map(|&inst| body.function[inst].op).find(|op| ends.contains(op));
    let problem = match last {
        _ if body.function.name != Some(checker.module.entry.name) => "can only be called in `main`",
        _ if body.block != body.function.body() => "cannot be called under a condition or in a loop",
        _ if body.has_return => "cannot be called after a `return`",
        _ if last == after.map(Fragment::op) => return Ok(checker.builder_for(call).values(end.op(), &[], &[])),
        None => "must come after `beginInvocationInterlockARB`",
        Some(_) => "can only be called once",
    };
    checker.fail(codes::MISPLACED_STATEMENT.at(call.span, format!("`{}` {problem}", checker.text(call.name))))
}

functions! {
    /// Whether this invocation runs only so that its neighbours have derivatives, which it does after `demote`.
    "helperInvocationEXT": of(EXT_demote_to_helper_invocation, op(BOOL, &[], Fragment::IsHelper.op()));
    /// Starts the section that no other invocation for this pixel runs at the same time.
    "beginInvocationInterlockARB": of(ARB_fragment_shader_interlock, with(VOID, &[], |checker, call| {
        interlock(checker, call, Fragment::BeginInterlock, None)
    }));
    /// Ends the section that `beginInvocationInterlockARB` started.
    "endInvocationInterlockARB": of(ARB_fragment_shader_interlock, with(VOID, &[], |checker, call| {
        interlock(checker, call, Fragment::EndInterlock, Some(Fragment::BeginInterlock))
    }));
    /// What one vertex of the triangle gave for an input.
    "interpolateAtVertexAMD": of(AMD_shader_explicit_vertex_parameter, with(T, &[T.place(), UINT], at_vertex).over(Scalars::NUMBERS));

    /// What a color attachment holds at this pixel, in sample 0 or the given one.
    "colorAttachmentReadEXT": color(&[]), color(&[ImageOperands::SAMPLE]);
    /// What the depth attachment holds at this pixel, in sample 0 or the given one.
    "depthAttachmentReadEXT": tile(FLOAT, &[], Fragment::ReadDepth), tile(FLOAT, &[INT], Fragment::ReadDepth);
    /// What the stencil attachment holds at this pixel, in sample 0 or the given one.
    "stencilAttachmentReadEXT": tile(UINT, &[], Fragment::ReadStencil), tile(UINT, &[INT], Fragment::ReadStencil);
}
