//! All that is known of one [`Intrinsic`](super::Intrinsic).

use spirv::Capability;

use crate::{Effects, Scalar, SpirvVersion, Type, Types};

/// A condition on a type.
#[derive(Clone, Copy)]
pub enum Fit {
    Any,
    Is(Type),
    /// A scalar or a vector.
    Lanes,
    /// That many integers, of any width and sign.
    Integers(u8),
    /// The type of the argument at that position, or what it points at.
    Same(u8),
    Test(fn(&Types, Type) -> bool),
}

impl Fit {
    pub const BOOL: Fit = Fit::Is(Type::BOOL);
    pub const I32: Fit = Fit::Is(Type::I32);
    pub const U32: Fit = Fit::Is(Type::U32);
    pub const F32: Fit = Fit::Is(Type::F32);
    pub const INTEGER: Fit = Fit::Integers(1);

    pub const fn vector(scalar: Scalar, lanes: u8) -> Fit {
        Fit::Is(Type::vector(scalar, lanes))
    }
}

/// What an operation does to the memory behind a pointer. The passes take that to be all of the variable or global.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Read,
    Write,
    Update,
}

impl Use {
    pub const fn reads(self) -> bool {
        !matches!(self, Use::Write)
    }

    pub const fn writes(self) -> bool {
        !matches!(self, Use::Read)
    }
}

/// An operand of the SPIR-V instruction. Those that are arguments in the IR come in the same order there.
#[derive(Clone, Copy)]
pub enum Operand {
    Value(Fit),
    /// An argument that is an image. If it has a sampler, that is left out.
    Image,
    /// An argument that is a constant, which may be specialized.
    Constant(Fit),
    /// An argument that is a fixed integer constant, and is written as a word instead of an id.
    Literal,
    /// An argument that points at such a type.
    Pointer(Use, Fit),
    /// An argument that points at a payload, which is read and written. It is written as the id of its location.
    Located,
    /// An argument of which only the type is written.
    TypeOf,
    /// Not an argument: the memory operands for the first, which is a pointer.
    Memory,
    /// Not an argument: the id of this `u32`.
    Implied(u32),
    /// Not an argument: this word.
    Word(u32),
}

impl Operand {
    pub const fn is_argument(self) -> bool {
        !matches!(self, Operand::Memory | Operand::Implied(_) | Operand::Word(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opcode {
    Core(spirv::Op),
    /// The name of an extended instruction set, and a number in it.
    Extended(&'static str, u32),
}

/// Unless it says otherwise, an operation has effects: it stays where it is, and may read and write all memory that
/// other invocations see.
#[derive(Clone, Copy)]
pub struct Row {
    pub operands: &'static [Operand],
    /// How many of the last arguments may be left out.
    pub optional: usize,
    /// Any number of values may follow the operands.
    pub is_variadic: bool,
    /// Those may also be handles, and pointers, which are read and written.
    pub takes_anything: bool,
    /// Several results are one struct in SPIR-V.
    pub results: &'static [Fit],
    pub effects: Effects,
    /// The next instruction is `discard`, and this is written in its place.
    pub ends_invocation: bool,
    pub capabilities: [Option<Capability>; 2],
    /// An extension of SPIR-V that no capability implies.
    pub extension: Option<&'static str>,
    pub since: SpirvVersion,
    /// For floats, signed integers, unsigned integers and bools.
    opcodes: [Opcode; 4],
}

impl Row {
    pub const fn new(op: spirv::Op, operands: &'static [Operand], results: &'static [Fit]) -> Self {
        Self::by_scalar([Opcode::Core(op); 4], operands, results)
    }

    /// An operation whose opcode depends on whether it gives floats, signed integers, unsigned integers or bools.
    pub const fn by_scalar(opcodes: [Opcode; 4], operands: &'static [Operand], results: &'static [Fit]) -> Self {
        Self {
            operands,
            optional: 0,
            is_variadic: false,
            takes_anything: false,
            results,
            effects: Effects::empty(),
            ends_invocation: false,
            capabilities: [None; 2],
            extension: None,
            since: SpirvVersion::V1_0,
            opcodes,
        }
    }

    /// Its results depend on nothing but its arguments, and any arguments are safe.
    pub const fn pure(self) -> Self {
        Self { effects: Effects::PURE, ..self }
    }

    /// It changes nothing, but two with the same arguments may give different results.
    pub const fn removable(self) -> Self {
        Self { effects: self.effects.union(Effects::REMOVABLE), ..self }
    }

    pub const fn convergent(self) -> Self {
        Self { effects: self.effects.union(Effects::CONVERGENT), ..self }
    }

    pub const fn ending_invocation(self) -> Self {
        Self { ends_invocation: true, ..self }
    }

    pub const fn with_optional(self, optional: usize) -> Self {
        Self { optional, ..self }
    }

    pub const fn variadic(self) -> Self {
        Self { is_variadic: true, ..self }
    }

    pub const fn taking_anything(self) -> Self {
        Self { takes_anything: true, ..self.variadic() }
    }

    pub const fn needs(self, capability: Capability) -> Self {
        assert!(self.capabilities[1].is_none(), "a row has at most two capabilities");
        Self { capabilities: [Some(capability), self.capabilities[0]], ..self }
    }

    pub const fn needs_extension(self, extension: &'static str) -> Self {
        Self { extension: Some(extension), ..self }
    }

    pub const fn since(self, since: SpirvVersion) -> Self {
        Self { since, ..self }
    }

    /// What each argument is, in order.
    pub fn arguments(&self) -> impl Iterator<Item = Operand> + use<> {
        self.operands.iter().copied().filter(|operand| operand.is_argument())
    }

    /// The positions of the arguments that are pointers.
    pub fn pointers(&self) -> impl Iterator<Item = (usize, Use)> + use<> {
        self.arguments().enumerate().filter_map(|(position, operand)| match operand {
            Operand::Pointer(usage, _) => Some((position, usage)),
            Operand::Located => Some((position, Use::Update)),
            _ => None,
        })
    }

    /// `scalar` is what the first result is made of.
    pub fn opcode(&self, scalar: Option<Scalar>) -> Opcode {
        let [float, signed, unsigned, bool] = self.opcodes;
        match scalar {
            Some(Scalar::Bool) => bool,
            Some(scalar) if scalar.is_integer() && scalar.is_signed() => signed,
            Some(scalar) if scalar.is_integer() => unsigned,
            _ => float,
        }
    }
}
