//! Prints a module in the syntax of `spirv-as`.
//!
//! rspirv parses it and spells the enumerants. Ids, strings and numbers are written here, because they must be read
//! back exactly.

mod recent;

use std::fmt;

use rspirv::binary::{Consumer, Disassemble, ParseAction, parse_words};
use rspirv::dr::{Instruction, ModuleHeader, Operand};
use rustc_hash::{FxHashMap, FxHashSet};
use seedance_ir::Scalar;
use seedance_ir::eval::lane;
use spirv::{FPEncoding, Op, Word};

use self::recent::Recent;

/// The column of the opcodes.
const INDENT: usize = 15;
const HEADER: usize = 5;
/// An `OpNop`, in place of an instruction that is printed as its words.
const UNREAD: [u32; 1] = [1 << 16];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MalformedModule(String);

impl fmt::Display for MalformedModule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "not a SPIR-V module: {}", self.0)
    }
}

impl std::error::Error for MalformedModule {}

pub fn disassemble(words: &[u32]) -> Result<String, MalformedModule> {
    let mut printer = Printer::default();
    let (header, rest) = words.split_at(words.len().min(HEADER));
    let written: Vec<_> = instructions(rest).collect();
    let mut readable: Vec<_> = written
        .iter()
        .map(|inst| match Recent::of(inst) {
            Some(_) => UNREAD.to_vec(),
            None => unwrap_constant_operation(inst, &mut printer.constant_operations),
        })
        .collect();
    let module = read(header, &written, &mut readable)?;
    module.insts.iter().for_each(|inst| printer.learn(inst));
    if readable.iter().zip(&written).any(|(inst, words)| *inst == UNREAD && Recent::of(words).is_none()) {
        // Among bare words an id has no name, so it can have none elsewhere.
        printer.names.clear();
    }
    let mut text = String::from("; SPIR-V\n");
    if let Some(header) = &module.header {
        let (major, minor) = header.version();
        text += &format!("; Version: {major}.{minor}\n; Generator: Seedance\n; Bound: {}\n", header.bound);
    }
    for (inst, words) in module.insts.iter().zip(written) {
        if let Some(recent) = Recent::of(words) {
            text += &format!("{:INDENT$}{}\n", "", recent.spell(|id| printer.id(id)));
        } else if inst.class.opcode == Op::Nop {
            text += &format!(
                "{:INDENT$}{}\n",
                "",
                words.iter().map(|word| format!("!{word}")).collect::<Vec<_>>().join(" ")
            );
        } else {
            printer.print(inst, &mut text);
        }
    }
    Ok(text)
}

fn instructions(mut rest: &[u32]) -> impl Iterator<Item = &[u32]> {
    std::iter::from_fn(move || rest.split_off(..((rest.first()? >> 16) as usize).clamp(1, rest.len())))
}

/// rspirv reads only one literal of the operation in an `OpSpecConstantOp`, so it is given the operation itself.
fn unwrap_constant_operation(inst: &[u32], ids: &mut FxHashSet<Word>) -> Vec<u32> {
    match *inst {
        [first, ty, id, op, ref operands @ ..] if first & 0xffff == Op::SpecConstantOp as u32 => {
            ids.insert(id);
            [((first >> 16) - 1) << 16 | op, ty, id].iter().chain(operands).copied().collect()
        }
        _ => inst.to_vec(),
    }
}

/// Replaces by [`UNREAD`] what is newer than rspirv, as a shader's own SPIR-V may be. All instructions with its opcode
/// go with it, which bounds the number of tries.
fn read(header: &[u32], written: &[&[u32]], readable: &mut [Vec<u32>]) -> Result<Listing, MalformedModule> {
    loop {
        let mut module = Listing::default();
        let Err(error) = parse_words([header, &readable.concat()].concat(), &mut module) else { return Ok(module) };
        let is_whole = |inst: &&&[u32]| module.header.is_some() && (inst[0] >> 16) as usize == inst.len();
        let culprit = written.get(module.insts.len()).filter(is_whole).ok_or(MalformedModule(error.to_string()))?;
        let opcode = culprit[0] & 0xffff;
        let is_like =
            |inst: &[u32]| if opcode == Op::Capability as u32 { inst == *culprit } else { inst[0] & 0xffff == opcode };
        readable
            .iter_mut()
            .zip(written)
            .filter(|(_, inst)| is_like(inst))
            .for_each(|(inst, _)| *inst = UNREAD.to_vec());
    }
}

/// rspirv does not spell these masks as the assembler does. `names` are those of the bits, from the lowest.
fn spell_mask(bits: u32, none: &str, names: &[&str]) -> String {
    let set: Vec<_> = (0..).zip(names).filter(|(bit, _)| bits >> bit & 1 == 1).map(|(_, &name)| name).collect();
    if set.is_empty() { none.to_owned() } else { set.join("|") }
}

#[derive(Default)]
struct Listing {
    header: Option<ModuleHeader>,
    insts: Vec<Instruction>,
}

impl Consumer for Listing {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, header: ModuleHeader) -> ParseAction {
        self.header = Some(header);
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, inst: Instruction) -> ParseAction {
        self.insts.push(inst);
        ParseAction::Continue
    }
}

#[derive(Clone, Copy)]
enum Number {
    Unsigned,
    Signed(u32),
    Float(u32),
    /// bfloat16, or a float of 8 bits.
    Small(Scalar),
}

impl Number {
    fn spell(self, bits: u64) -> String {
        match self {
            Self::Unsigned => bits.to_string(),
            Self::Signed(64) => (bits as i64).to_string(),
            Self::Signed(_) => (bits as i32).to_string(),
            Self::Float(16) => spell_float(half::f16::from_bits(bits as u16).to_f64(), bits, 10, 16),
            Self::Float(32) if f32::from_bits(bits as u32).is_normal() => format!("{:?}", f32::from_bits(bits as u32)),
            Self::Float(32) => spell_float(f32::from_bits(bits as u32).into(), bits, 23, 32),
            Self::Small(scalar) => match (f64::from_bits(lane::from_memory(bits, scalar)), scalar) {
                (value, _) if value.is_finite() => format!("{value:?}"),
                (value, Scalar::BF16) => spell_float(value, bits, 7, 16),
                (value, _) => spell_float(value, bits, if scalar == Scalar::E4M3 { 3 } else { 2 }, 8),
            },
            Self::Float(_) => spell_float(f64::from_bits(bits), bits, 52, 64),
        }
    }
}

/// The assembler takes infinities, NaNs and subnormal numbers only in hexadecimal.
fn spell_float(value: f64, bits: u64, fraction_bits: u32, width: u32) -> String {
    let highest = (1 << (width - 1 - fraction_bits)) - 1;
    let (fraction, exponent) = (bits & ((1 << fraction_bits) - 1), (bits >> fraction_bits) & highest);
    let sign = if bits >> (width - 1) & 1 == 1 { "-" } else { "" };
    let digits = fraction_bits.div_ceil(4) as usize;
    let fraction = fraction << (4 * digits as u32 - fraction_bits);
    match exponent {
        _ if exponent == highest => format!("{sign}0x1.{fraction:0digits$x}p+{}", highest.div_ceil(2)),
        0 if fraction != 0 => format!("{sign}0x0.{fraction:0digits$x}p-{}", highest / 2 - 1),
        _ => format!("{value:?}"),
    }
}

#[derive(Default)]
struct Printer {
    names: FxHashMap<Word, String>,
    taken: FxHashSet<String>,
    /// How literals are spelt, for each numeric type and each value of one.
    numbers: FxHashMap<Word, Number>,
    sets: FxHashMap<Word, String>,
    constant_operations: FxHashSet<Word>,
}

impl Printer {
    /// Gives ids readable names, and notes which types are numbers.
    fn learn(&mut self, inst: &Instruction) {
        use Operand::{IdRef, LiteralBit32, LiteralString, StorageClass};
        let id = inst.result_id.unwrap_or(0);
        let name = match (inst.class.opcode, &inst.operands[..]) {
            (Op::Name, [IdRef(target), LiteralString(name)]) => return self.name(*target, name),
            (Op::ExtInstImport, [LiteralString(set)]) => {
                self.sets.insert(id, set.clone());
                if set == "GLSL.std.450" { "glsl".into() } else { "set".into() }
            }
            (Op::TypeVoid, _) => "void".into(),
            (Op::TypeBool, _) => "bool".into(),
            (Op::TypeInt, &[LiteralBit32(width), LiteralBit32(0)]) => self.number(id, Number::Unsigned, "uint", width),
            (Op::TypeInt, &[LiteralBit32(width), _]) => self.number(id, Number::Signed(width), "int", width),
            (Op::TypeFloat, &[LiteralBit32(width)]) => self.number(id, Number::Float(width), "float", width),
            (Op::TypeFloat, &[_, Operand::FPEncoding(encoding)]) => {
                let scalar = match encoding {
                    FPEncoding::Float8E4M3EXT => Scalar::E4M3,
                    FPEncoding::Float8E5M2EXT => Scalar::E5M2,
                    _ => Scalar::BF16,
                };
                self.numbers.insert(id, Number::Small(scalar));
                scalar.name().into()
            }
            (Op::TypeVector, &[IdRef(part), LiteralBit32(count)]) => format!("v{count}{}", self.id(part)),
            (Op::TypeMatrix, &[IdRef(part), LiteralBit32(count)]) => format!("mat{count}{}", self.id(part)),
            (Op::TypePointer, &[StorageClass(class), IdRef(pointee)]) => format!("_ptr_{class:?}_{}", self.id(pointee)),
            (Op::ConstantTrue, _) => "true".into(),
            (Op::ConstantFalse, _) => "false".into(),
            (Op::Constant, [value]) => {
                let value = self.operand(inst, value).replace('-', "n");
                format!("{}_{}", self.id(inst.result_type.unwrap_or(0)), value.trim_end_matches(".0"))
            }
            _ => return,
        };
        self.name(id, &name);
    }

    fn number(&mut self, ty: Word, number: Number, name: &str, width: u32) -> String {
        self.numbers.insert(ty, number);
        if width == 32 { name.into() } else { format!("{name}{width}") }
    }

    fn name(&mut self, id: Word, wanted: &str) {
        if self.names.contains_key(&id) {
            return;
        }
        let mut name: String = wanted.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
        if name.chars().next().is_none_or(|first| first.is_ascii_digit()) {
            name.insert(0, '_');
        }
        while !self.taken.insert(name.clone()) {
            name += &format!("_{id}");
        }
        self.names.insert(id, name);
    }

    fn id(&self, id: Word) -> String {
        self.names.get(&id).cloned().unwrap_or_else(|| id.to_string())
    }

    fn print(&mut self, inst: &Instruction, text: &mut String) {
        let result = inst.result_id.map_or_else(String::new, |id| format!("%{} = ", self.id(id)));
        let name = inst.class.opname;
        let head = match inst.result_id.zip(inst.result_type) {
            Some((id, ty)) => {
                self.numbers.extend(self.numbers.get(&ty).map(|&number| (id, number)));
                let (ty, constant) = (self.id(ty), self.constant_operations.contains(&id));
                if constant { format!("SpecConstantOp %{ty} {name}") } else { format!("{name} %{ty}") }
            }
            None => name.into(),
        };
        *text += &format!("{result:>INDENT$}Op{head}");
        for operand in &inst.operands {
            text.push(' ');
            *text += &self.operand(inst, operand);
        }
        text.push('\n');
    }

    fn operand(&self, inst: &Instruction, operand: &Operand) -> String {
        let first = inst.operands.first().and_then(Operand::id_ref_any);
        let literal = |bits: u64| {
            let typed_by = match inst.class.opcode {
                Op::Constant | Op::SpecConstant => inst.result_type,
                Op::Switch => first,
                _ => None,
            };
            typed_by.and_then(|id| self.numbers.get(&id)).unwrap_or(&Number::Unsigned).spell(bits)
        };
        match *operand {
            Operand::IdRef(id) | Operand::IdScope(id) | Operand::IdMemorySemantics(id) => format!("%{}", self.id(id)),
            Operand::LiteralBit32(bits) => literal(bits.into()),
            Operand::LiteralBit64(bits) => literal(bits),
            Operand::LiteralString(ref string) => format!("\"{}\"", string.replace('\\', "\\\\").replace('"', "\\\"")),
            Operand::LiteralExtInstInteger(number) => {
                let set = first.and_then(|set| self.sets.get(&set));
                set.and_then(|set| extended_name(set, number)).unwrap_or_else(|| number.to_string())
            }
            Operand::CooperativeMatrixOperands(mask) => {
                let signs = ["A", "B", "C", "Result"].map(|matrix| format!("Matrix{matrix}SignedComponentsKHR"));
                spell_mask(
                    mask.bits(),
                    "NoneKHR",
                    &[&signs[0], &signs[1], &signs[2], &signs[3], "SaturatingAccumulationKHR"],
                )
            }
            Operand::CooperativeMatrixReduce(mask) => spell_mask(mask.bits(), "None", &["Row", "Column", "2x2"]),
            Operand::TensorAddressingOperands(mask) => spell_mask(mask.bits(), "None", &["TensorView", "DecodeFunc"]),
            _ => operand.disassemble(),
        }
    }
}

/// The name of an instruction in an extended set.
fn extended_name(set: &str, number: u32) -> Option<String> {
    fn name(op: Option<impl fmt::Debug>) -> Option<String> {
        op.map(|op| format!("{op:?}"))
    }
    match set {
        "GLSL.std.450" => name(spirv::GlslStd450Op::from_u32(number)),
        "NonSemantic.Shader.DebugInfo.100" => name(spirv::NonsemanticShaderDebuginfo100Op::from_u32(number)),
        "NonSemantic.DebugPrintf" => name(spirv::NonsemanticDebugprintfOp::from_u32(number)),
        "SPV_AMD_gcn_shader" => name(spirv::SpvAmdGcnShaderOp::from_u32(number)),
        "SPV_AMD_shader_ballot" => name(spirv::SpvAmdShaderBallotOp::from_u32(number)),
        "SPV_AMD_shader_explicit_vertex_parameter" => {
            name(spirv::SpvAmdShaderExplicitVertexParameterOp::from_u32(number))
        }
        "SPV_AMD_shader_trinary_minmax" => name(spirv::SpvAmdShaderTrinaryMinmaxOp::from_u32(number)),
        _ => None,
    }
}
