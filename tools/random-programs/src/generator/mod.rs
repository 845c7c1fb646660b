//! Writes a program from a seed. It is well defined by construction:
//!
//! | Could be undefined | Is not, because |
//! |---|---|
//! | Indices, divisors, shifts and conversions | each has a guard in its template |
//! | Rounding | every float has a [`Bound`](crate::types::Bound) within which arithmetic is exact |
//! | The order of evaluation | operands with no order between them do not touch the same variables |
//! | Variables | each is set before it comes into scope |
//! | Loops | nothing but a loop's header writes its counter |

mod control;
mod expressions;
mod functions;
mod gradients;
mod operations;
mod places;
mod scope;
mod statements;
mod templates;

use std::rc::Rc;

use fastrand::Rng;

use self::functions::Function;
use self::scope::{Effects, Kind, Variable};
use crate::code::{Code, Role, code};
use crate::pack::BLOCKS;
use crate::types::{Numeric, Scalar, Struct, Type};

/// The most scalars and vectors in one type.
const LARGEST_TYPE: usize = 8;

/// A program, in the parts that go to different places of a shader. All its names start with `p`, its seed and `_`.
pub(crate) struct Program {
    pub(crate) structs: Code,
    /// What it adds to each of [`BLOCKS`].
    pub(crate) members: [Vec<Code>; BLOCKS.len()],
    pub(crate) definitions: Code,
    pub(crate) call: Code,
}

impl Program {
    /// A program of about `size` statements. No two in one shader may have the same `slot`.
    pub(crate) fn new(seed: u64, size: usize, slot: usize) -> Self {
        let mut generator = Generator::new(seed);
        let size = generator.random.usize(size / 2..=size + size / 2);
        generator.spare_size = size;
        let structs = generator.choose_types();
        let members = generator.members();
        let (globals, start) = generator.globals(slot);
        let count = generator.random.usize(1..=(1 + size / 5).min(5));
        let functions: Code = (0..count).map(|_| generator.function(size.div_ceil(count))).collect();
        let call = code![format!("{}main();\n", generator.prefix)].with_role(Role::Statement);
        Self { structs, members, definitions: code![globals, functions, generator.entry(start)], call }
    }
}

/// Where a statement stands.
#[derive(Clone, Default)]
struct Position {
    /// The function's result, if it may return from here.
    result: Option<Option<Type>>,
    loop_depth: u8,
    is_in_switch: bool,
}

struct Generator {
    random: Rng,
    prefix: String,
    names: usize,
    /// The few scalars and types that this program is about, so that its variables fit one another.
    scalars: Vec<Scalar>,
    types: Vec<Type>,
    scope: Vec<Variable>,
    functions: Vec<Rc<Function>>,
    position: Position,
    /// What has been read and written so far.
    effects: Effects,
    /// The effects that the operand at hand has no order against.
    rivals: Effects,
    /// In the function at hand and its callees.
    deepest_loop: u8,
    /// Statements so far: as written, and with each call counted as its callee.
    written: usize,
    spent: usize,
    /// How many statements further calls may add. A driver inlines them all.
    spare_size: usize,
}

impl Generator {
    fn new(seed: u64) -> Self {
        Self {
            random: Rng::with_seed(seed),
            prefix: format!("p{seed}_"),
            names: 0,
            scalars: vec![Scalar::Bool, Scalar::Int, Scalar::Int, Scalar::Uint, Scalar::Float, Scalar::Float],
            types: vec![Scalar::Int.into()],
            scope: Vec::new(),
            functions: Vec::new(),
            position: Position::default(),
            effects: Effects::default(),
            rivals: Effects::default(),
            deepest_loop: 0,
            written: 0,
            spent: 0,
            spare_size: 0,
        }
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn one_in(&mut self, count: u8) -> bool {
        self.random.u8(..count) == 0
    }

    fn name(&mut self, kind: &str) -> String {
        self.names += 1;
        format!("{}{kind}{}", self.prefix, self.names)
    }

    fn any_type(&mut self) -> Type {
        let ty = self.types[self.random.usize(..self.types.len())].clone();
        match ty.numeric().filter(|numeric| numeric.is_vector() && self.one_in(3)) {
            Some(vector) => vector.scalar.lanes(self.random.u8(1..vector.rows)).into(),
            None => ty,
        }
    }

    fn scalar_that(&mut self, fits: impl Fn(Scalar) -> bool) -> Scalar {
        self.pick(&Vec::from_iter(self.scalars.iter().copied().filter(|&scalar| fits(scalar))))
    }

    fn lane_count(&mut self) -> u8 {
        self.pick(&[2, 2, 3, 3, 4])
    }

    /// Gives the declarations of the structs among them.
    fn choose_types(&mut self) -> Code {
        if self.one_in(4) {
            let unusual = self.pick(&Scalar::UNUSUAL);
            self.scalars.extend([unusual; 4]);
        }
        for _ in 0..self.random.u8(1..=3) {
            let numeric = match self.random.u8(..10) {
                0 => Numeric::matrix(self.lane_count(), self.lane_count()),
                1..6 => self.scalar_that(|_| true).lanes(self.lane_count()),
                _ => self.scalar_that(|_| true).lanes(1),
            };
            self.types.push(numeric.into());
        }
        let mut declarations = Vec::new();
        for _ in 0..self.random.u8(..=3) {
            let ty = match self.one_in(2) {
                true => Type::Array(Rc::new(self.any_type()), self.random.u8(1..=4)),
                false => {
                    let members = (0..self.random.u8(1..=3)).map(|_| self.any_type()).collect();
                    Type::Struct(Rc::new(Struct { name: self.name("S"), members }))
                }
            };
            if ty.leaves("").len() > LARGEST_TYPE {
                continue;
            }
            if let Type::Struct(it) = &ty {
                let members: String = it.members.iter().zip(0..).map(|(ty, at)| format!("{ty} m{at}; ")).collect();
                declarations.push(code![format!("struct {ty} {{ {members}}};\n")].with_role(Role::Declaration));
            }
            self.types.push(ty);
        }
        Code::List(declarations)
    }

    fn members(&mut self) -> [Vec<Code>; BLOCKS.len()] {
        let mut members = BLOCKS.map(|_| Vec::new());
        members[0].push(code![format!("uint {}result;\n", self.prefix)].with_role(Role::Declaration));
        // There is an input of each scalar, so that few expressions are constant.
        let mut scalars = self.scalars[1..].to_vec();
        scalars.dedup();
        let inputs: Vec<Type> = scalars.into_iter().map(|it| it.lanes(self.pick(&[1, 1, 4])).into()).collect();
        let mut wanted: Vec<_> = inputs.into_iter().map(|ty| (ty, BLOCKS.len() - 1)).collect();
        wanted.extend((0..self.random.u8(..=3)).map(|_| (self.any_type(), self.random.usize(..BLOCKS.len()))));
        for (ty, block) in wanted {
            let variable = match BLOCKS[block].is_writable {
                true => self.variable("b", ty, Kind::Memory),
                false => self.variable("u", ty, Kind::ReadOnly),
            };
            let layout = self.pick(&["", "", "", "layout(row_major) ", "layout(column_major) "]);
            let has_matrix = (2..=4).any(|c| (2..=4).any(|r| variable.ty.holds(&Numeric::matrix(c, r).into())));
            let layout = if has_matrix { layout } else { "" };
            members[block].push(code![layout, variable.declaration(), ";\n"].with_role(Role::Declaration));
            self.scope.push(variable);
        }
        members
    }

    /// Gives their declarations, and the statements that set those that cannot have an initializer.
    fn globals(&mut self, slot: usize) -> (Code, Code) {
        const MOST: usize = 3;
        let (mut declarations, mut start) = (vec![code![format!("uint {}sum = 0u;\n", self.prefix)]], Vec::new());
        for id in (slot * MOST..).take(self.random.usize(..=MOST)) {
            let (qualifier, kind, ty) = match self.random.u8(..10) {
                0 | 1 => {
                    declarations.push(self.specialization_constant(id));
                    continue;
                }
                2 | 3 => ("CONST ", Kind::ReadOnly, self.any_type()),
                4 => ("shared ", Kind::Memory, self.any_type()),
                _ => ("", Kind::Private, self.any_type()),
            };
            let variable = self.variable("g", ty.clone(), kind);
            if kind == Kind::Memory || kind == Kind::Private && self.one_in(3) {
                declarations.push(code![qualifier, variable.declaration(), ";\n"]);
                start.push(code![format!("{} = ", variable.name), self.storable(&ty, 0), ";\n"]);
            } else {
                // An initializer that read one of those would run before it is set.
                let may_read = kind == Kind::Private && start.is_empty();
                let value = if may_read && self.one_in(3) { self.storable(&ty, 0) } else { self.literal(&ty) };
                declarations.push(code![qualifier, variable.declaration(), " = ", value, ";\n"]);
            }
            self.scope.push(variable);
        }
        (declarations.into_iter().map(|it| it.with_role(Role::Declaration)).collect(), Code::List(start))
    }

    fn specialization_constant(&mut self, id: usize) -> Code {
        let scalar = self.pick(&[Scalar::Bool, Scalar::Int, Scalar::Int, Scalar::Uint, Scalar::Float]);
        let (variable, value) = (self.variable("g", scalar.into(), Kind::ReadOnly), self.number(scalar));
        let declaration = format!("SPECIALIZED({id}, {}, {}, {value});\n", variable.ty, variable.name);
        self.scope.push(variable);
        declaration.into()
    }

    /// Calls the last function, often several times so that it meets different values, and stores the sum.
    fn entry(&mut self, start: Code) -> Code {
        let (globals, prefix) = (self.scope.clone(), self.prefix.clone());
        self.position = Position::default();
        let head = if self.one_in(2) {
            let round = self.variable("i", Scalar::Int.into(), Kind::ReadOnly);
            self.scope.push(round.clone());
            format!("for (int {0} = 0; {0} < rounds; {0}++) {{\n", round.name)
        } else {
            "{\n".into()
        };
        let call = code![head, self.call_to_last(), self.notes_since(globals.len()), "}\n"];
        let notes: Code = globals.iter().filter(|it| it.bit != 0).map(|variable| self.note(variable)).collect();
        let store = code![format!("{prefix}result = {prefix}sum;\n")].with_role(Role::Statement);
        code![format!("void {prefix}main() {{\n"), start, call, notes, store, "}\n"].with_role(Role::Declaration)
    }
}
