//! Writes random compute shaders as a front end would, with every variable in memory.
//!
//! Nothing in them is undefined, and their floats are small multiples of powers of two, so every order of
//! evaluation gives the same bits.

use std::fmt::Write;

pub(super) const BUFFER_WORDS: usize = 16;

const HEADER: &str = "
block !Data { words : array<i32, 16> }
struct !S { n : i32  v : vector<4xi32>  items : array<i32, 4> }
spec $host = 3 [id = 0]
global @data : buffer !Data [std430, set = 0, binding = 0]
global @first : private i32 = 5
global @second : private i32 = 0
global @record : private !S = zero<!S>
entry compute @main [workgroup_size = [1u, 1u, 1u]]
";
const INT: &str = "i32";
const VECTOR: &str = "vector<4xi32>";
const ARRAY: &str = "array<i32, 4>";
const RECORD: &str = "!S";

pub(super) struct Random(fastrand::Rng);

impl Random {
    pub(super) fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub(super) fn below(&mut self, bound: usize) -> usize {
        self.0.u32(..bound as u32) as usize
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}

#[derive(Clone)]
struct Place {
    pointer: String,
    space: &'static str,
    ty: &'static str,
}

/// Where a statement stands.
#[derive(Clone, Copy, Default)]
struct Position {
    depth: usize,
    in_loop: bool,
    in_switch: bool,
    in_continuing: bool,
}

pub(super) struct Generator {
    random: Random,
    text: String,
    values: usize,
    /// The functions written so far, each `(i32, !S) -> i32, !S`.
    functions: usize,
    is_main: bool,
    variables: Vec<Place>,
    /// Loop counters, which are only read.
    counters: Vec<String>,
}

macro_rules! put {
    ($generator:expr, $($format:tt)+) => {{
        let line = format!($($format)+);
        writeln!($generator.text, "{line}").unwrap()
    }};
}

/// Writes an instruction and gives its result.
macro_rules! value {
    ($generator:expr, $($format:tt)+) => {{
        let (instruction, name) = (format!($($format)+), $generator.name());
        put!($generator, "{name} = {instruction}");
        name
    }};
}

impl Generator {
    pub(super) fn program(seed: u64) -> String {
        let (random, text, (variables, counters)) = (Random::new(seed), HEADER.to_owned(), Default::default());
        let mut this = Self { random, text, values: 0, functions: 0, is_main: false, variables, counters };
        for _ in 0..this.random.below(4) {
            put!(this, "func @f{}(%n : i32, %s : !S) -> i32, !S {{", this.functions);
            this.body(["%n", "%s"]);
            this.functions += 1;
        }
        this.is_main = true;
        put!(this, "func @main() {{");
        this.body(["1", "zero<!S>"]);
        this.text
    }

    fn name(&mut self) -> String {
        self.values += 1;
        format!("%v{}", self.values)
    }

    fn body(&mut self, [number, record]: [&str; 2]) {
        let globals = [("@first", INT), ("@second", INT), ("@record", RECORD)];
        self.variables = globals.map(|(name, ty)| Place { pointer: name.to_owned(), space: "private", ty }).into();
        self.declare(INT, number);
        self.declare(RECORD, record);
        for _ in 0..2 + self.random.below(6) {
            self.statement(Position::default());
        }
        self.exit_function();
        put!(self, "}}");
    }

    fn declare(&mut self, ty: &'static str, initial: &str) {
        let pointer = value!(self, "variable : ptr<function, {ty}>");
        put!(self, "store {pointer}, {initial}");
        self.variables.push(Place { pointer, space: "function", ty });
    }

    fn exit_function(&mut self) {
        if !self.is_main {
            let (number, record) = (self.of_type(INT, 2), self.of_type(RECORD, 1));
            return put!(self, "return {number}, {record}");
        }
        for word in 0..3 {
            let (number, pointer) = (self.of_type(INT, 1), value!(self, "access @data, 0, {word} : ptr<buffer, i32>"));
            put!(self, "store {pointer}, {number}");
        }
        put!(self, "return");
    }

    fn index(&mut self, count: usize) -> String {
        if self.random.below(4) != 0 {
            return self.random.below(count).to_string();
        }
        let number = self.of_type(INT, 0);
        value!(self, "call @math.and({number}, {})", count - 1)
    }

    /// A pointer to a `ty`, in a variable, a global or the buffer.
    fn place(&mut self, ty: &'static str) -> String {
        if ty == INT && self.random.below(4) == 0 {
            let index = self.index(BUFFER_WORDS);
            return value!(self, "access @data, 0, {index} : ptr<buffer, i32>");
        }
        let holders = self.variables.iter().filter(|it| ty == INT || it.ty == ty || it.ty == RECORD);
        let mut place = self.random.pick(&holders.cloned().collect::<Vec<_>>());
        while place.ty != ty {
            let members = [INT, VECTOR, ARRAY];
            let member = members.iter().position(|&it| it == ty && ty != INT).unwrap_or_else(|| self.random.below(3));
            let (index, part) =
                if place.ty == RECORD { (member.to_string(), members[member]) } else { (self.index(4), INT) };
            let pointer = value!(self, "access {}, {index} : ptr<{}, {part}>", place.pointer, place.space);
            place = Place { pointer, ty: part, ..place };
        }
        place.pointer
    }

    fn of_type(&mut self, ty: &'static str, depth: usize) -> String {
        match (ty, self.random.below(if depth == 0 { 3 } else { 9 })) {
            (INT, 0) => self.random.pick(&["0", "0", "1", "1", "-1", "2", "3", "7", "$host"]).to_owned(),
            (INT, 1) if !self.counters.is_empty() => value!(self, "load {} : i32", self.random.pick(&self.counters)),
            (VECTOR | ARRAY, 0) => format!("{ty}({})", self.random.pick(&["0, 0, 0, 0", "1, 1, 1, 1", "4, -1, 0, 2"])),
            (_, 0..3) => value!(self, "load {} : {ty}", self.place(ty)),
            (_, 3) => self.choice(ty, depth - 1),
            (INT | VECTOR, 4..7) => {
                let op = self.random.pick(&["add", "add", "sub", "sub", "mul", "and", "or", "xor", "min", "max"]);
                let [a, b] = [(); 2].map(|()| self.of_type(ty, depth - 1));
                let b = if self.random.below(8) == 0 { value!(self, "call @math.neg({b})") } else { b };
                value!(self, "call @math.{op}({a}, {b})")
            }
            (INT, 7) => self.through_floats(depth - 1),
            (INT, _) if self.random.below(2) == 0 => value!(self, "convert {} : i32", self.condition(depth - 1)),
            (INT, _) => value!(self, "extract<{}> {} : i32", self.random.below(4), self.of_type(VECTOR, depth)),
            (VECTOR, 7) => {
                let [a, b] = [(); 2].map(|()| self.of_type(ty, depth - 1));
                let [x, y, z] = [(); 3].map(|()| self.random.below(8));
                let part = value!(self, "shuffle<{x}, {y}, {z}> {a}, {b} : vector<3xi32>");
                value!(self, "make_vector [{part}, {}] : {ty}", self.of_type(INT, depth - 1))
            }
            (RECORD, _) => {
                let parts = [INT, VECTOR, ARRAY].map(|member| self.of_type(member, depth - 1));
                value!(self, "make_struct [{}] : {ty}", parts.join(", "))
            }
            _ => {
                let parts = [(); 4].map(|()| self.of_type(INT, depth - 1)).join(", ");
                value!(self, "make_{} [{parts}] : {ty}", if ty == ARRAY { "array" } else { "vector" })
            }
        }
    }

    /// An integer that is computed from another by a chain of operations on floats.
    fn through_floats(&mut self, depth: usize) -> String {
        let small = value!(self, "call @math.and({}, 7)", self.of_type(INT, depth));
        let start = value!(self, "convert {small} : f32");
        let mut x = start.clone();
        for _ in 0..3 {
            let constant = self.random.pick(&["0.0", "1.0", "-1.0", "2.0", "0.5", "3.0", "-4.0"]);
            let op = self.random.pick(&["add", "sub", "mul"]);
            x = match self.random.below(7) {
                0 | 1 => value!(self, "call @math.{op}({x}, {constant})"),
                2 => value!(self, "call @math.{op}({constant}, {x})"),
                3 => value!(self, "call @math.{op}({start}, {x})"),
                4 => value!(self, "call @math.div({x}, {})", self.random.pick(&["2.0", "-1.0", "0.25"])),
                5 => value!(self, "call @math.mix({constant}, {x}, {})", self.random.pick(&["0.0", "1.0", "0.5"])),
                _ => value!(self, "call @math.{}({x})", self.random.pick(&["neg", "abs", "floor"])),
            };
        }
        let scaled = value!(self, "call @math.mul({x}, 8.0)");
        value!(self, "convert {scaled} : i32")
    }

    fn condition(&mut self, depth: usize) -> String {
        match self.random.below(if depth == 0 { 1 } else { 6 }) {
            1 => value!(self, "call @math.not({})", self.condition(depth - 1)),
            2 => {
                let (first, result) = (self.condition(depth - 1), self.name());
                put!(self, "{result} = if {first} -> bool {{");
                put!(self, "yield {}\n}} else {{", self.condition(depth - 1));
                put!(self, "yield {}\n}}", self.random.pick(&["true", "false", &first]));
                result
            }
            _ => {
                let [a, b] = [(); 2].map(|()| self.of_type(INT, depth.saturating_sub(1)));
                value!(self, "call @math.{}({a}, {b})", self.random.pick(&["eq", "ne", "lt", "le", "gt", "ge"]))
            }
        }
    }

    fn choice(&mut self, ty: &'static str, depth: usize) -> String {
        let (condition, result) = (self.condition(depth), self.name());
        put!(self, "{result} = if {condition} -> {ty} {{");
        put!(self, "yield {}\n}} else {{", self.of_type(ty, depth));
        put!(self, "yield {}\n}}", self.of_type(ty, depth));
        result
    }

    fn statement(&mut self, at: Position) {
        let (ty, inner) =
            (self.random.pick(&[INT, INT, INT, VECTOR, ARRAY, RECORD]), Position { depth: at.depth + 1, ..at });
        match self.random.below(if at.depth < 3 { 12 } else { 7 }) {
            0 => {
                let initial = self.of_type(ty, 2);
                self.declare(ty, &initial);
            }
            1 | 2 if self.functions > 0 && at.depth < 3 => {
                let (callee, args) = (self.random.below(self.functions), [INT, RECORD].map(|ty| self.of_type(ty, 1)));
                let results = [self.name(), self.name()];
                put!(self, "{} = call @f{callee}({}) -> i32, !S", results.join(", "), args.join(", "));
                for (result, ty) in results.iter().zip([INT, RECORD]).take(self.random.below(3)) {
                    put!(self, "store {}, {result}", self.place(ty));
                }
            }
            7..10 => {
                put!(self, "if {} {{", self.condition(2));
                self.block(inner, "yield");
                put!(self, "else {{");
                self.block(inner, "yield");
            }
            10 => self.counted_loop(inner),
            11 => self.switch(inner),
            _ => {
                let value = self.of_type(ty, 2);
                put!(self, "store {}, {value}", self.place(ty));
            }
        }
    }

    /// The rest of a block, which ends in `usual` unless it leaves early.
    fn block(&mut self, at: Position, usual: &str) {
        let visible = self.variables.len();
        for _ in 0..self.random.below(3) {
            self.statement(at);
        }
        match self.random.below(12) {
            0 if !at.in_continuing => self.exit_function(),
            1 if at.in_loop => put!(self, "break_loop"),
            2 if at.in_loop => put!(self, "continue"),
            3 if at.in_switch => put!(self, "break_switch"),
            _ => put!(self, "{usual}"),
        }
        put!(self, "}}");
        self.variables.truncate(visible);
    }

    fn counted_loop(&mut self, at: Position) {
        let counter = value!(self, "variable : ptr<function, i32>");
        let count = self.index(4);
        put!(self, "store {counter}, 0\n{} loop {{", self.random.pick(&["", "straighten"]));
        self.counters.push(counter.clone());
        let (body, visible) = (Position { in_loop: true, in_switch: false, ..at }, self.variables.len());
        let now = value!(self, "load {counter} : i32");
        let done = value!(self, "call @math.ge({now}, {count})");
        if self.random.below(4) == 0 {
            self.statement(Position { in_loop: false, ..body });
        }
        put!(self, "if {done} {{\nbreak_loop\n}}");
        self.statement(body);
        self.block(body, "continue");
        self.variables.truncate(visible);
        put!(self, "continuing {{");
        if self.random.below(4) == 0 {
            self.statement(Position { depth: at.depth, in_continuing: true, ..Position::default() });
        }
        let now = value!(self, "load {counter} : i32");
        let next = value!(self, "call @math.add({now}, 1)");
        put!(self, "store {counter}, {next}\nrepeat\n}}");
        self.variables.truncate(visible);
        self.counters.pop();
    }

    fn switch(&mut self, at: Position) {
        put!(self, "switch {} {{", self.of_type(INT, 1));
        let count = 1 + self.random.below(4);
        let default = self.random.below(count);
        for case in 0..count {
            put!(self, "case {} {{", if case == default { "default".to_owned() } else { case.to_string() });
            let usual = if case + 1 < count && self.random.below(2) == 0 { "fallthrough" } else { "break_switch" };
            self.block(Position { in_switch: true, ..at }, usual);
        }
        put!(self, "}}");
    }
}
