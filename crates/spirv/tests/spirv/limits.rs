//! At each of SPIR-V's limits a module is valid, and past it there is an error that names the limit.

use libtest_mimic::Trial;
use seedance_ir::{Builder, ConstantKind, Inst, Math, Op, Type};
use seedance_source::Code;
use seedance_spirv::{EmitOptions, codes, emit};

use crate::{emit_valid, parse, trials};

pub(crate) fn trials() -> Vec<Trial> {
    trials![
        elements_of_a_constant,
        members_of_a_struct,
        nested_structs,
        parameters_of_a_function,
        cases_of_a_switch,
        nested_control_flow,
        an_offset_past_four_gibibytes,
        a_long_chain_of_derived_constants_needs_no_stack,
        an_operation_that_vulkan_lacks_is_an_error,
        a_lighting_operation_is_an_internal_error,
    ]
}

fn shader(declarations: &str, body: &str) -> String {
    format!("{declarations}\nentry vertex @main\nfunc @main() {{\n{body}\nreturn\n}}\n")
}

fn list(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

fn assert_refused(text: &str, code: &Code, words: &str) {
    let error = emit(&seedance_ir::text::parse(text).unwrap(), &EmitOptions::default()).unwrap_err();
    assert_eq!(error.code, code);
    assert!(error.message.contains(words), "{}", error.message);
}

fn assert_limit(most: usize, words: &str, text: impl Fn(usize) -> String) {
    emit_valid(&parse(&text(most)), &EmitOptions::default());
    assert_refused(&text(most + 1), &codes::SPIRV_LIMIT, words);
}

fn elements_of_a_constant() {
    assert_limit(65_532, "65535 words", |count| {
        let (ty, ones) = (format!("array<i32, {count}>"), list(count, ", ", |_| "1".into()));
        shader(&format!("const $0 = {ty}({ones})\nglobal @table : private {ty} = $0\nkeep @table"), "")
    });
}

fn members_of_a_struct() {
    assert_limit(16_383, "16383 members", |count| {
        let members = list(count, "\n", |index| format!("m{index} : f32"));
        shader(&format!("struct !S {{\n{members}\n}}\nglobal @s : private !S\nkeep @s"), "")
    });
}

fn nested_structs() {
    let nested = |depth: usize| {
        let outer = list(depth - 1, "\n", |level| format!("struct !S{} {{\nm : !S{}\n}}", level + 2, level + 1));
        shader(&format!("struct !S1 {{\nm : f32\n}}\n{outer}\nglobal @s : private !S{depth}\nkeep @s"), "")
    };
    assert_limit(255, "255 levels", nested);
}

fn parameters_of_a_function() {
    assert_limit(255, "255 parameters", |count| {
        let (params, args) =
            (list(count, ", ", |index| format!("%{index} : i32")), list(count, ", ", |_| "1 : i32".into()));
        shader("", &format!("call @f({args})")) + &format!("func @f({params}) {{\nreturn\n}}\n")
    });
}

fn cases_of_a_switch() {
    assert_limit(16_383, "16383 cases", |count| {
        let values = list(count, ", ", |value| value.to_string());
        shader("", &format!("switch 1 {{\ncase {values} {{\nreturn\n}}\ncase default {{\nbreak_switch\n}}\n}}"))
    });
}

fn nested_control_flow() {
    let nested = |depth| shader("", &("if true {\n".repeat(depth) + &"yield\n} else {\nyield\n}\n".repeat(depth)));
    let mut module = seedance_ir::text::parse(&nested(1023)).unwrap();
    assert!(emit(&module, &EmitOptions::default()).is_ok());
    // The parser has the same limit, so the last level is added here.
    module.edit(module.entry.function, |module, function| {
        let is_region = |&inst: &Inst| function[inst].op.is_region();
        let innermost = function.all_insts().into_iter().rfind(is_region).unwrap();
        let (block, condition) = (function.blocks_of(innermost)[0], function.args(innermost)[0]);
        Builder::new(module, function, block).when(condition, |_| {});
        function[block].insts.reverse();
    });
    let error = emit(&module, &EmitOptions::default()).unwrap_err();
    assert!(error.message.contains("1023 levels"), "{}", error.message);
}

fn an_offset_past_four_gibibytes() {
    let block = "block !B {\nhuge : array<f32, 300000000>\nlast : f32\n}";
    let text = shader(&format!("{block}\nglobal @b : uniform !B [std140, set = 0, binding = 0]\nkeep @b"), "");
    assert_refused(&text, &codes::SPIRV_LIMIT, "bytes in an offset");
}

fn a_long_chain_of_derived_constants_needs_no_stack() {
    const LENGTH: usize = 100_000;
    let mut module = parse(&shader("spec $n = 0 [id = 0]\nkeep $n", ""));
    let (mut constant, default) = (module.kept[0].as_constant().unwrap(), module.constants.i32(0));
    for _ in 0..LENGTH {
        let negated = ConstantKind::Derived { op: Op::Math(Math::Neg), args: &[constant], default };
        constant = module.constants.intern(Type::I32, negated);
    }
    module.kept.push(constant.into());
    assert!(emit(&module, &EmitOptions::default()).unwrap().len() > 5 * LENGTH);
}

fn an_operation_that_vulkan_lacks_is_an_error() {
    assert_refused(&shader("", "%0 = call @math.sin(1.0_f64 : f64) -> f64"), &codes::NOT_EXPRESSIBLE, "`sin` of `f64`");
    let text = shader("", "").replace("vertex @main", "fragment @main [pixel_center_integer]");
    assert_refused(&text, &codes::NOT_EXPRESSIBLE, "pixel_center_integer");
}

fn a_lighting_operation_is_an_internal_error() {
    assert_refused(&shader("", "%0 = no_grad 1.0 : f32"), &codes::UNEXPECTED_IR, "NoGrad");
}
