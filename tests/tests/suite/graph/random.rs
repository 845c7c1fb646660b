//! Random programs: setting some uniforms must compute what giving them those values at run time does.
//!
//! `SEEDANCE_SEEDS` sets how many there are.

use seedance::{Shader, Validation};
use seedance_run::Job;

use super::{setting, source};

const UNIFORMS: usize = 6;
const FUNCTIONS: usize = 4;

/// Writes integer programs whose loops all end, and which have much that is dead.
struct Writer {
    state: u64,
    /// How many functions there are to call.
    callable: usize,
    loops: usize,
}

impl Writer {
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) as usize % bound
    }

    fn place(&mut self) -> &'static str {
        ["a", "b", "s.x", "s.y", "t.x", "t.y", "g", "h", "list[a & 1]"][self.below(9)]
    }

    fn value(&mut self, depth: usize) -> String {
        let operand = |writer: &mut Self| writer.value(depth - 1);
        match if depth == 0 { self.below(3) } else { self.below(10) } {
            0 => self.below(3).to_string(),
            1 => format!("u{}", self.below(UNIFORMS)),
            2 | 3 => self.place().to_owned(),
            4 if self.callable > 0 => format!("f{}({}, t)", self.below(self.callable), operand(self)),
            5 => format!("({} ? {} : {})", self.condition(depth - 1), operand(self), operand(self)),
            _ => format!("({} {} {})", operand(self), ["+", "-", "*", "*", "&"][self.below(5)], operand(self)),
        }
    }

    fn condition(&mut self, depth: usize) -> String {
        match self.below(5) {
            0 if depth > 0 => format!("({} && {})", self.condition(depth - 1), self.condition(depth - 1)),
            1 if depth > 0 => format!("({} || {})", self.condition(depth - 1), self.condition(depth - 1)),
            _ => format!("({} {} {})", self.value(depth), ["<", "==", "!="][self.below(3)], self.value(0)),
        }
    }

    fn block(&mut self, depth: usize, in_loop: bool) -> String {
        (0..=self.below(3)).map(|_| self.statement(depth, in_loop)).collect()
    }

    fn statement(&mut self, depth: usize, in_loop: bool) -> String {
        let inner = |writer: &mut Self, in_loop| writer.block(depth - 1, in_loop);
        self.loops += 1;
        let i = format!("i{}", self.loops);
        match if depth == 0 { self.below(9) } else { self.below(16) } {
            0 if in_loop => format!("if {} {};\n", self.condition(1), ["break", "continue"][self.below(2)]),
            1 => format!("if {} return {};\n", self.condition(1), self.value(1)),
            2 if self.below(3) == 0 => format!("log = log * 3 + {};\n", self.value(1)),
            3 => format!("t = {} ? s : S({}, {});\n", self.condition(0), self.value(1), self.value(0)),
            0..9 => format!("{} = {};\n", self.place(), self.value(2)),
            9..12 => {
                format!("if {} {{\n{}}} else {{\n{}}}\n", self.condition(1), inner(self, in_loop), inner(self, in_loop))
            }
            12 | 13 => {
                let (end, step) = (self.value(1), self.value(0));
                format!("for (int {i} = 0; {i} < ({end} & 3); {i} += 1 + ({step} & 1)) {{\n{}}}\n", inner(self, true))
            }
            14 => {
                let (condition, result) = (self.condition(0), self.value(0));
                format!(
                    "if {condition} for (int {i} = 0; ; {i}++) {{\nif ({i} > 1) return {result};\n{}}}\n",
                    inner(self, true)
                )
            }
            _ => {
                let [first, second, third] = [(); 3].map(|()| inner(self, in_loop));
                format!(
                    "switch ({} & 3) {{\ncase 0: {first}default: {second}break;\ncase 2: {third}}}\n",
                    self.value(1)
                )
            }
        }
    }

    fn program(&mut self) -> String {
        let members: String = (0..UNIFORMS).map(|at| format!("int u{at}; ")).collect();
        let mut text = format!(
            "layout(binding = 0) buffer Out {{ int result; int log; }};\nlayout(binding = 1) uniform U {{ {members}}};\n\
             struct S {{ int x; int y; }};\nint g = 1;\nint h;\n"
        );
        for function in 0..FUNCTIONS {
            self.callable = function;
            text +=
                &format!("int f{function}(int a, inout S s) {{\nint b = 2, list[2] = int[](1, 2);\nS t = S(0, a);\n");
            text += &format!("{}return {};\n}}\n", self.block(2, false), self.value(2));
        }
        text + "void main() { h = u0; S s = S(u1, u2); int one = f3(u3, s); result = one + u4 * f2(u5, s) + s.x; }\n"
    }
}

fn run(shader: &Shader, uniforms: &[(String, String)]) -> String {
    let mut job = Job::new(shader, [1, 1], None).unwrap();
    if shader.reflection().bindings.len() == 2 {
        uniforms.iter().for_each(|(name, value)| job.set_uniform(name, value).unwrap());
    }
    job.run_on_cpu().unwrap().buffers_as_json()
}

#[test]
fn pruning_keeps_what_a_program_computes() {
    let seeds = std::env::var("SEEDANCE_SEEDS").map_or(60, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let mut writer = Writer { state: seed, callable: 0, loops: 0 };
        let text = writer.program();
        let compile = |settings: &str| setting(settings).validation(Validation::Off).compile(&source("a.comp", &text));
        let whole = compile("").unwrap_or_else(|error| panic!("{text}{error}"));
        for _ in 0..3 {
            let uniforms: Vec<_> = (0..UNIFORMS).map(|at| (format!("u{at}"), writer.below(3).to_string())).collect();
            let chosen = uniforms.iter().filter(|_| writer.below(3) > 0);
            let settings: String = chosen.map(|(name, value)| format!("{name}={value} ")).collect();
            let pruned = compile(&settings).unwrap_or_else(|error| panic!("{text}{settings}{error}"));
            assert_eq!(run(&pruned, &uniforms), run(&whole, &uniforms), "{text}{settings}{uniforms:?}");
        }
    }
}
