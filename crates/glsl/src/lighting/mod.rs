//! `GL_SEEDANCE_lighting`. Each function becomes an operation of the IR, which the passes lower.

mod tags;
mod watch;

use seedance_ir::{Lanes, Op, Scalar, Stage, Type, Value, Values};
use smallvec::smallvec;

pub(crate) use self::watch::Watches;
use crate::builtins::Call;
use crate::checker::{Checked, Checker, a_shader};
use crate::codes;
use crate::expr::{Operand, Place, store_flags};

pub(crate) fn mask_if(checker: &mut Checker<'_>, call: &Call<'_>) -> Checked<Values> {
    let (target, span) = (&call.args[2], call.span);
    let operand = checker.present(target.place.clone().map(Operand::from).or(target.value.map(Operand::from)))?;
    let place = checker.writable(operand, target.span)?;
    let (condition, new) = (call.value(0), call.value(1));
    if !checker.stage().shares(place.space) {
        let old = checker.read_place(&place, target.span)?;
        let merged =
            checker.with_precision(span, old.precision).value(Op::MaskIf, &[condition, new, old.value], old.ty);
        checker.store(&place, merged, span);
    } else if let Some(lanes) = place.swizzle {
        for (position, lane) in (0..).zip(checker.lanes_of(&place, lanes)) {
            let mut builder = checker.at(span);
            let condition =
                if builder.type_of(condition) == Type::BOOL { condition } else { builder.extract(condition, position) };
            let new = builder.extract(new, position);
            mask_store(checker, call, [condition, new], &lane);
        }
    } else {
        mask_store(checker, call, [condition, new], &place);
    }
    Ok(Values::new())
}

fn mask_store(checker: &mut Checker<'_>, call: &Call<'_>, [condition, new]: [Value; 2], place: &Place) {
    let pointer = checker.pointer_to(place, call.span);
    let mut builder = checker.at(call.span);
    builder.flags = store_flags(place.qualities);
    builder.push(Op::MaskStore, &[condition, new, pointer], &[]);
}

pub(crate) fn dt_sample(checker: &mut Checker<'_>, call: &Call<'_>) -> Checked<Values> {
    let mut args = call.values();
    if args.len() == 2 {
        args.push(checker.module.constants.u32(0).into());
    }
    if args.len() == 3 {
        let position = match checker.stage() {
            Stage::Fragment => checker.read_built_in("gl_FragCoord", call.span)?,
            stage if stage.has_workgroups() => checker.read_built_in("gl_GlobalInvocationID", call.span)?,
            stage if stage.is_for_rays() => checker.read_launch_id(call.span),
            stage => {
                let diagnostic = codes::BAD_ARGUMENT
                    .at(call.span, format!("{} has no pixel for `dt_sample` to use", a_shader(stage)));
                return checker.fail(diagnostic.help("give one: `dt_sample(time, step, pixel, index)`"));
            }
        };
        let mut builder = checker.at(call.span);
        let pixel = builder.swizzle(position, Lanes::first(2));
        args.insert(2, builder.convert(pixel, Scalar::U32));
    }
    Ok(checker.builder_for(call).values(Op::DtSample, &args, &[Type::F32]))
}

pub(crate) fn gradient(checker: &mut Checker<'_>, call: &Call<'_>) -> Checked<Values> {
    let args = [call.value(0), checker.watch(&call.args[1])?];
    Ok(differentiate(checker, call, Op::Gradient, &args, &[call.result()]))
}

pub(crate) fn grad_light(checker: &mut Checker<'_>, call: &Call<'_>) -> Checked<Values> {
    let (position, direction) = (checker.watch(&call.args[1]), checker.watch(&call.args[2]));
    let (args, [first, second]) =
        ([call.value(0), position?, direction?], [1, 2].map(|index| call.args[index].place.as_ref()));
    if first.zip(second).is_some_and(|(first, second)| (first.root, &first.indices) == (second.root, &second.indices)) {
        let diagnostic =
            codes::BAD_GRADIENT_VARIABLE.at(call.args[2].span, "the position and the direction must be two variables");
        return checker.fail(diagnostic.also(call.args[1].span, "the same variable"));
    }
    Ok(differentiate(checker, call, Op::GradLight, &args, &[call.parameter_type(3); 2]))
}

fn differentiate(checker: &mut Checker<'_>, call: &Call<'_>, op: Op, args: &[Value], results: &[Type]) -> Values {
    let mut builder = checker.at(call.span);
    let derivatives = builder.values(op, args, results);
    derivatives.iter().zip(results).map(|(&derivative, &ty)| builder.value(Op::SyncGrad, &[derivative], ty)).collect()
}

pub(crate) fn no_grad(checker: &mut Checker<'_>, call: &Call<'_>) -> Checked<Values> {
    let ty = call.result();
    checker.check_is_data(ty, call.args[0].span)?;
    Ok(smallvec![checker.builder_for(call).value(Op::NoGrad, &[call.value(0)], ty)])
}
