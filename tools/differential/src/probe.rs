//! Changes to a SPIR-V module that leave alone whatever Vulkan defines, to show where a shader relies on more.

use std::collections::HashMap;

use fastrand::Rng;
use rspirv::binary::Assemble;
use rspirv::dr::{self, Builder, Instruction, Operand};
use rspirv::spirv::{Decoration, GlslStd450Op as Glsl, Op, StorageClass, Word};
use seedance_bench::Result;

/// What stands for an infinity.
const HUGE: f32 = 1e30;
/// How many ways results are rounded. Each may leave a tie as it was, and a picture can have hundreds of ties.
const ROUNDINGS: u64 = 32;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Probe {
    /// Variables and outputs start with this in every number.
    Initialized(u8),
    /// An operation that is undefined for some arguments gives a huge number in place of an infinity, and this in
    /// place of a NaN.
    Finite(f32),
    /// Each float operation that may round is off by up to two units in the last place, as this seed has it.
    Rounded(u64),
}

impl Probe {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let undefined = [Self::Initialized(0), Self::Initialized(1), Self::Finite(0.0), Self::Finite(HUGE)];
        undefined.into_iter().chain((0..ROUNDINGS).map(Self::Rounded))
    }

    pub(crate) fn apply(self, words: &[u32]) -> Result<Vec<u32>> {
        let mut editor = Editor::new(dr::load_words(words)?);
        match self {
            Self::Initialized(number) => editor.initialize(number),
            Self::Finite(number) => editor.adjust(is_partial, |editor, ty, value| editor.finite(ty, value, number)),
            Self::Rounded(seed) => {
                let mut random = Rng::with_seed(seed);
                editor.adjust(may_round, |editor, ty, value| editor.misround(ty, value, random.i8(-2..=2)));
            }
        }
        Ok(editor.builder.module().assemble())
    }
}

fn extended(inst: &Instruction) -> Option<Glsl> {
    let [_, Operand::LiteralExtInstInteger(number), ..] = inst.operands[..] else { return None };
    Glsl::from_u32(number)
}

fn is_partial(inst: &Instruction) -> bool {
    use Glsl::*;
    let is_partial = |op| {
        matches!(op, Pow | Sqrt | InverseSqrt | Log | Log2 | Exp | Exp2 | Asin | Acos | Atan2 | Acosh | Atanh)
            || matches!(op, Normalize | SmoothStep)
    };
    matches!(inst.class.opcode, Op::FDiv | Op::FMod) || extended(inst).is_some_and(is_partial)
}

fn may_round(inst: &Instruction) -> bool {
    use Glsl::*;
    use Op::*;
    is_partial(inst)
        || matches!(inst.class.opcode, FAdd | FSub | FMul | Dot | VectorTimesScalar | MatrixTimesVector)
        || matches!(inst.class.opcode, VectorTimesMatrix)
        || extended(inst).is_some_and(|op| matches!(op, Sin | Cos | Tan | Atan | Length | Distance | FMix | Fma))
}

struct Editor {
    builder: Builder,
    /// The types and constants that the module came with.
    declared: HashMap<Word, Instruction>,
    /// By type and the bits of the number in them.
    constants: HashMap<(Word, u32), Option<Word>>,
    glsl: Word,
    /// The block that is being written.
    code: Vec<Instruction>,
}

impl Editor {
    fn new(module: dr::Module) -> Self {
        let declared = module.types_global_values.iter().filter_map(|it| Some((it.result_id?, it.clone()))).collect();
        let mut builder = Builder::new_from_module(module);
        let glsl = builder.ext_inst_import("GLSL.std.450");
        Self { builder, declared, constants: HashMap::new(), glsl, code: Vec::new() }
    }

    /// A constant of type `ty` with `number` in every 32-bit component, and zero in others.
    fn filled(&mut self, ty: Word, number: f32) -> Option<Word> {
        if let Some(&known) = self.constants.get(&(ty, number.to_bits())) {
            return known;
        }
        let Instruction { class, operands, .. } = self.declared.get(&ty)?.clone();
        let parts = match (class.opcode, &operands[..]) {
            (Op::TypeVector | Op::TypeMatrix, &[Operand::IdRef(part), Operand::LiteralBit32(count)]) => {
                vec![part; count as usize]
            }
            (Op::TypeArray, &[Operand::IdRef(part), Operand::IdRef(count)]) => {
                let count = self.declared.get(&count).filter(|it| it.class.opcode == Op::Constant)?;
                vec![part; count.operands[0].unwrap_literal_bit32() as usize]
            }
            (Op::TypeStruct, members) => members.iter().map(Operand::unwrap_id_ref).collect(),
            _ => Vec::new(),
        };
        let parts: Vec<_> = parts.into_iter().map(|part| self.filled(part, number)).collect::<Option<_>>()?;
        let constant = match (class.opcode, operands.first()) {
            _ if !parts.is_empty() => Some(self.builder.constant_composite(ty, parts)),
            (Op::TypeFloat, Some(Operand::LiteralBit32(32))) => Some(self.builder.constant_bit32(ty, number.to_bits())),
            (Op::TypeInt, Some(Operand::LiteralBit32(32))) => Some(self.builder.constant_bit32(ty, number as u32)),
            (Op::TypeBool, _) if number != 0.0 => Some(self.builder.constant_true(ty)),
            (Op::TypeBool | Op::TypeFloat | Op::TypeInt, _) => Some(self.builder.constant_null(ty)),
            _ => None,
        };
        *self.constants.entry((ty, number.to_bits())).or_insert(constant)
    }

    fn initialize(&mut self, number: u8) {
        let initialize = |editor: &mut Self, inst: &mut Instruction| {
            use StorageClass::{Function, Output, Private};
            if let (Op::Variable, [Operand::StorageClass(Function | Private | Output)], Some(pointer)) =
                (inst.class.opcode, &inst.operands[..], inst.result_type)
            {
                let pointee = editor.declared[&pointer].operands[1].unwrap_id_ref();
                inst.operands.extend(editor.filled(pointee, number.into()).map(Operand::IdRef));
            }
        };
        // A global comes after the constant that it starts with.
        for mut inst in std::mem::take(&mut self.builder.module_mut().types_global_values) {
            initialize(self, &mut inst);
            self.builder.module_mut().types_global_values.push(inst);
        }
        self.rewrite(|editor, mut inst| {
            initialize(editor, &mut inst);
            editor.code.push(inst);
        });
    }

    /// Hands each instruction of each function to `write`, which puts it or others into [`Self::code`].
    fn rewrite(&mut self, mut write: impl FnMut(&mut Self, Instruction)) {
        let mut functions = std::mem::take(&mut self.builder.module_mut().functions);
        for block in functions.iter_mut().flat_map(|function| &mut function.blocks) {
            block.instructions.drain(..).for_each(|inst| write(self, inst));
            block.instructions.append(&mut self.code);
        }
        self.builder.module_mut().functions = functions;
    }

    /// How many lanes `ty` has, if it is a 32-bit float or a vector of them.
    fn float_lanes(&self, ty: Word) -> Option<u32> {
        let declared = self.declared.get(&ty)?;
        match (declared.class.opcode, &declared.operands[..]) {
            (Op::TypeFloat, [Operand::LiteralBit32(32)]) => Some(1),
            (Op::TypeVector, &[Operand::IdRef(part), Operand::LiteralBit32(count)]) => {
                self.float_lanes(part).map(|_| count)
            }
            _ => None,
        }
    }

    /// Passes the floats that the `chosen` instructions give through `change`, which is given their type and value.
    fn adjust(&mut self, chosen: fn(&Instruction) -> bool, mut change: impl FnMut(&mut Self, Word, Word) -> Word) {
        self.rewrite(|editor, mut inst| {
            let Some(ty) = inst.result_type.filter(|&ty| editor.float_lanes(ty).is_some() && chosen(&inst)) else {
                return editor.code.push(inst);
            };
            let raw = editor.builder.id();
            let result = inst.result_id.replace(raw);
            editor.code.push(inst);
            let changed = change(editor, ty, raw);
            editor.code.push(Instruction::new(Op::CopyObject, Some(ty), result, vec![Operand::IdRef(changed)]));
        });
    }

    fn emit(&mut self, op: Op, ty: Word, args: &[Word]) -> Word {
        let (id, operands) = (self.builder.id(), args.iter().copied().map(Operand::IdRef).collect());
        self.code.push(Instruction::new(op, Some(ty), Some(id), operands));
        id
    }

    fn emit_extended(&mut self, op: Glsl, ty: Word, args: &[Word]) -> Word {
        let id = self.emit(Op::ExtInst, ty, &[&[self.glsl], args].concat());
        let inst = self.code.last_mut().expect("the instruction just made");
        inst.operands.insert(1, Operand::LiteralExtInstInteger(op as u32));
        id
    }

    fn floats<const N: usize>(&mut self, ty: Word, numbers: [f32; N]) -> [Word; N] {
        numbers.map(|number| self.filled(ty, number).expect("a type of floats"))
    }

    /// The type of a comparison of two values of `ty`.
    fn bools(&mut self, ty: Word) -> Word {
        let (single, lanes) = (self.builder.type_bool(), self.float_lanes(ty).expect("a type of floats"));
        if lanes == 1 { single } else { self.builder.type_vector(single, lanes) }
    }

    fn finite(&mut self, ty: Word, value: Word, for_nan: f32) -> Word {
        let ([least, most, for_nan], bools) = (self.floats(ty, [-HUGE, HUGE, for_nan]), self.bools(ty));
        let bounded = self.emit_extended(Glsl::FClamp, ty, &[value, least, most]);
        let is_nan = self.emit(Op::IsNan, bools, &[value]);
        self.emit(Op::Select, ty, &[is_nan, for_nan, bounded])
    }

    /// A whole number is taken to be exact, and stays.
    fn misround(&mut self, ty: Word, value: Word, units: i8) -> Word {
        let ([factor], bools) = (self.floats(ty, [1.0 + f32::from(units) * f32::EPSILON]), self.bools(ty));
        let (whole, moved) = (self.emit_extended(Glsl::Floor, ty, &[value]), self.emit(Op::FMul, ty, &[value, factor]));
        self.builder.decorate(moved, Decoration::NoContraction, []);
        let is_whole = self.emit(Op::FOrdEqual, bools, &[value, whole]);
        self.emit(Op::Select, ty, &[is_whole, value, moved])
    }
}
