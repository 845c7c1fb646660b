//! Random nests of control flow that stir one number, with their meaning and their IR.

pub(crate) struct Random(pub(crate) u32);

impl Random {
    fn below(&mut self, limit: u32) -> u32 {
        self.0 = stir(self.0, 1_013_904_223);
        (self.0 >> 16) % limit
    }
}

fn stir(number: u32, addend: u32) -> u32 {
    number.wrapping_mul(1_664_525).wrapping_add(addend)
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Exit {
    Yield,
    Fallthrough,
    Repeat,
    BreakSwitch,
    BreakLoop,
    Continue,
    Return,
}

enum Statement {
    Stir(u32),
    /// Tests this bit.
    If(u32, [Block; 2]),
    /// Runs at most three times.
    Loop([Block; 2]),
    /// On the top two bits. The case at this index is the default.
    Switch(usize, Vec<Block>),
}

pub(crate) struct Block {
    statements: Vec<Statement>,
    exit: Exit,
    /// The exit takes this in place of the number.
    constant: Option<u32>,
}

impl Block {
    /// `own` is the exit that only this block may take, and `outer` those that nested ones may take too.
    pub(crate) fn random(random: &mut Random, depth: u32, own: Exit, outer: &[Exit]) -> Self {
        let length = if depth == 0 { random.below(2) } else { random.below(4) };
        let statements = (0..length).map(|_| Statement::random(random, depth, outer)).collect();
        let leaves = !outer.is_empty() && random.below(3) == 0;
        let exit = if leaves { outer[random.below(outer.len() as u32) as usize] } else { own };
        Self { statements, exit, constant: (random.below(8) == 0).then(|| random.below(2) << 31) }
    }

    pub(crate) fn run(&self, mut number: u32) -> (Exit, u32) {
        for statement in &self.statements {
            match statement.run(number) {
                (Exit::Yield, result) => number = result,
                left => return left,
            }
        }
        (self.exit, self.constant.unwrap_or(number))
    }

    /// `next` numbers the values, `number` names the current one, and `count` is the innermost loop's counter.
    pub(crate) fn write(&self, next: &mut u32, mut number: u32, count: u32) -> String {
        let mut text = String::new();
        for statement in &self.statements {
            let result = *next;
            text += &statement.write(next, number, count);
            number = result;
        }
        let value = self.constant.map_or_else(|| format!("%{number}"), |constant| format!("{constant}u"));
        text + &match self.exit {
            Exit::Yield => format!("yield {value}\n"),
            Exit::Fallthrough => format!("fallthrough {value}\n"),
            Exit::Repeat => format!("repeat {value}, %{count}\n"),
            Exit::BreakSwitch => format!("break_switch {value}\n"),
            Exit::BreakLoop => format!("break_loop {value}\n"),
            Exit::Continue => format!("continue {value}, %{count}\n"),
            Exit::Return => format!("return {value}\n"),
        }
    }
}

impl Statement {
    fn random(random: &mut Random, depth: u32, outer: &[Exit]) -> Self {
        match if depth == 0 { 0 } else { random.below(6) } {
            0 => Self::Stir(random.below(1000)),
            1 => {
                let mut exits = vec![Exit::BreakLoop, Exit::Continue];
                exits.extend(outer.iter().filter(|&&exit| exit == Exit::Return));
                let body = Block::random(random, depth - 1, Exit::Continue, &exits);
                Self::Loop([body, Block::random(random, depth / 2, Exit::Repeat, &[])])
            }
            2 => {
                let (count, exits) = (1 + random.below(4), [outer, &[Exit::BreakSwitch]].concat());
                let default = random.below(count) as usize;
                let mut case = |index| {
                    let own = if index < count && random.below(2) == 0 { Exit::Fallthrough } else { Exit::BreakSwitch };
                    Block::random(random, depth / 2, own, &exits)
                };
                Self::Switch(default, (1..=count).map(&mut case).collect())
            }
            _ => {
                let depths = [depth - 1, random.below(depth)];
                Self::If(24 + random.below(8), depths.map(|depth| Block::random(random, depth, Exit::Yield, outer)))
            }
        }
    }

    /// `Yield` if the next statement runs.
    fn run(&self, mut number: u32) -> (Exit, u32) {
        match self {
            Self::Stir(addend) => return (Exit::Yield, stir(number, *addend)),
            Self::If(bit, arms) => return arms[usize::from(number >> bit & 1 == 0)].run(number),
            Self::Loop([body, continuing]) => {
                for _ in 0..3 {
                    match body.run(number) {
                        (Exit::Continue, result) => number = continuing.run(result).1,
                        (Exit::BreakLoop, result) => return (Exit::Yield, result),
                        left => return left,
                    }
                }
            }
            Self::Switch(default, cases) => {
                let chosen = Some(number as usize >> 30).filter(|&index| index < cases.len());
                for case in &cases[chosen.unwrap_or(*default)..] {
                    match case.run(number) {
                        (Exit::Fallthrough, result) => number = result,
                        (Exit::BreakSwitch, result) => return (Exit::Yield, result),
                        left => return left,
                    }
                }
            }
        }
        (Exit::Yield, number)
    }

    /// Its result is the next value.
    fn write(&self, next: &mut u32, number: u32, count: u32) -> String {
        let [result, a, b, c, d, e, f] = std::array::from_fn(|index| *next + index as u32);
        *next = f + 1;
        let math = |result, op, arg, constant, ty| {
            format!("%{result} = call @math.{op}(%{arg} : u32, {constant}u : u32) -> {ty}\n")
        };
        match self {
            Self::Stir(addend) => math(a, "mul", number, 1_664_525, "u32") + &math(result, "add", a, *addend, "u32"),
            Self::If(bit, arms) => {
                let test = math(a, "and", number, 1 << bit, "u32") + &math(b, "ne", a, 0, "bool");
                let [then, otherwise] = arms.each_ref().map(|arm| arm.write(next, number, count));
                format!("{test}%{result} = if %{b} -> u32 {{\n{then}}} else {{\n{otherwise}}}\n")
            }
            Self::Loop([body, continuing]) => {
                let test =
                    math(c, "lt", b, 3, "bool") + &format!("if %{c} {{\nyield\n}} else {{\nbreak_loop %{a}\n}}\n");
                let (body, step) = (body.write(next, a, b), math(f, "add", e, 1, "u32"));
                let continuing = continuing.write(next, d, f);
                format!(
                    "%{result} = loop (%{a} : u32 = %{number}, %{b} : u32 = 0u) -> u32 {{\n{test}{body}}} \
                     continuing (%{d} : u32, %{e} : u32) {{\n{step}{continuing}}}\n"
                )
            }
            Self::Switch(default, cases) => {
                let mut text =
                    math(a, "shr", number, 30, "u32") + &format!("%{result} = switch %{a}, %{number} -> u32 {{\n");
                for ((index, case), param) in cases.iter().enumerate().zip([b, c, d, e]) {
                    let also = if index == *default { ", default" } else { "" };
                    text += &format!("case {index}{also} (%{param} : u32) {{\n{}}}\n", case.write(next, param, count));
                }
                text + "}\n"
            }
        }
    }
}
