//! The evaluator and the folder, by the constant that the builder gives for an instruction.

use std::collections::BTreeSet;

use seedance_ir::eval::{self, Operand, Precision};
use seedance_ir::{Builder, Math, Numeric, Op, Scalar, text};

use crate::parse;

const DECLARATIONS: &str = "
    struct !Pair { a : i32, b : f32 }
    spec $n = 4 [id = 0]
    spec $u = 4000000000u [id = 1]
    spec $x = 1.5 [id = 2]
    spec $b = true [id = 3]
    const $v = call @math.neg(vector<2xi32>($n, 1)) [default = vector<2xi32>(-4, -1)]";

/// Spells out `vec3(`, `uvec2(`, `mat2x3(` and their like.
fn expand(text: &str) -> String {
    let mut text = text.to_owned();
    for rows in 2..=4 {
        for (prefix, scalar) in [("b", "bool"), ("i", "i32"), ("u", "u32"), ("", "f32")] {
            text = text.replace(&format!("{prefix}vec{rows}"), &format!("vector<{rows}x{scalar}>"));
        }
        for columns in 2..=4 {
            text = text.replace(&format!("mat{columns}x{rows}"), &format!("matrix<{columns}x{rows}xf32>"));
        }
    }
    text
}

/// The `const` lines and the values that `instruction` folds to, or `None` if it stays.
fn folded(instruction: &str) -> Option<String> {
    let mut module = parse(&expand(&format!("{DECLARATIONS} entry compute @m func @m() {{ {instruction}\n return }}")));
    let stays = module.edit(module.entry.function, |module, function| {
        let body = function.body();
        let [inst, exit] = std::mem::take(&mut function[body].insts)[..] else { panic!("one instruction") };
        let types: Vec<_> = function.results(inst).iter().map(|&result| module.type_of(function, result)).collect();
        let (op, args) = (function[inst].op, function.args(inst).to_vec());
        let values = Builder::new(module, function, body).values(op, &args, &types);
        function.set_args(exit, &values);
        function[body].insts.push(exit);
        function[body].insts.len() > 1
    });
    let printed = text::print(&module);
    let lines = printed.lines().filter_map(|line| line.strip_prefix("const ").or(line.strip_prefix("  return ")));
    (!stays).then(|| lines.collect::<Vec<_>>().join("; "))
}

/// The lines `question => answer`, without comments.
fn cases(table: &str) -> impl Iterator<Item = (&str, &str)> {
    let lines = table.lines().filter(|line| !line.is_empty() && !line.starts_with("//"));
    lines.map(|line| line.split_once(" => ").expect("a question and an answer"))
}

#[test]
fn every_math_operation_gives_its_exact_value() {
    let mut untested: BTreeSet<_> = Math::ALL.iter().map(|op| op.name()).collect();
    for (call, expected) in cases(include_str!("math.txt")) {
        let name = call.split('(').next().unwrap();
        let has_two = ["modf", "frexp", "add_carry", "sub_borrow", "mul_extended"].contains(&name);
        let instruction = format!("{} = call @math.{call}", if has_two { "%a, %b" } else { "%a" });
        assert_eq!(folded(&instruction), Some(expand(expected)), "{call}");
        untested.remove(name);
    }
    assert_eq!(untested, BTreeSet::new());
}

#[test]
fn other_operations_fold_or_stay() {
    for (instruction, expected) in cases(include_str!("folds.txt")) {
        let actual = folded(&format!("%a = {instruction}"));
        assert_eq!(actual.as_deref().unwrap_or("stays"), expand(expected), "{instruction}");
    }
}

#[test]
fn wide_precision_does_not_round() {
    let lanes = [1f64.to_bits(), 3f64.to_bits()];
    let args = [0, 1].map(|i| Operand { ty: Numeric::scalar(Scalar::F32), lanes: &lanes[i..=i] });
    for (precision, expected) in [(Precision::Wide, 1.0 / 3.0), (Precision::AsTyped, f64::from(1.0f32 / 3.0))] {
        let mut out = [0];
        eval::evaluate(Op::Math(Math::Div), &args, Scalar::F32, precision, &mut out);
        assert_eq!(f64::from_bits(out[0]), expected);
    }
}

/// Overflow checks are on in tests, so this also finds arithmetic that only happens to wrap.
#[test]
fn extreme_arguments_give_values_of_the_result_type() {
    let extremes = [0, 1, u64::MAX, 1 << 63, u64::MAX >> 1, 1 << 31, 0x7f80_0000, 0x7c00, 0x80];
    let shapes = Scalar::ALL.iter().flat_map(|&scalar| [Numeric::scalar(scalar), Numeric::matrix(scalar, 2, 2)]);
    for (ty, &op, count) in shapes.flat_map(|ty| Math::ALL.iter().flat_map(move |op| (1..=4).map(move |n| (ty, op, n))))
    {
        let Some(results) = op.results(&vec![ty; count]) else { continue };
        let scalars = [results.first].into_iter().chain(results.second);
        let scalars: Vec<_> = scalars.flat_map(|ty| vec![ty.scalar; ty.components().into()]).collect();
        for choice in 0..extremes.len().pow(count.min(3) as u32) {
            let bits = |arg: u32| extremes[choice / extremes.len().pow(arg % 3) % extremes.len()];
            let lanes =
                [0, 1, 2, 3].map(|arg| vec![eval::lane::from_memory(bits(arg), ty.scalar); ty.components().into()]);
            let args: Vec<_> = lanes[..count].iter().map(|lanes| Operand { ty, lanes }).collect();
            let mut out = vec![0; scalars.len()];
            eval::evaluate(Op::Math(op), &args, scalars[0], Precision::AsTyped, &mut out);
            for (&lane, &scalar) in out.iter().zip(&scalars) {
                assert_eq!(
                    eval::lane::from_memory(eval::lane::to_memory(lane, scalar), scalar),
                    lane,
                    "{op:?} {args:?}"
                );
            }
        }
    }
}
