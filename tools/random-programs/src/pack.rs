//! Many programs in one compute shader of one invocation, since a job on a device costs more than a small program.

use std::ops::Range;

use seedance::VulkanVersion;

use crate::code::{Code, Role, code};
use crate::generator::Program;
use crate::types::Numeric;

#[derive(Clone, Copy)]
pub(crate) struct Block {
    /// With a first member, so that it is never empty.
    head: &'static str,
    pub(crate) is_writable: bool,
}

/// By binding. Results go to the first, and inputs come from the last.
pub(crate) const BLOCKS: [Block; 4] = [
    Block { head: "layout(std430, binding = 0) buffer Tight {\nint first;\n", is_writable: true },
    Block { head: "layout(std140, row_major, binding = 1) buffer Padded {\nint second;\n", is_writable: true },
    Block { head: "layout(scalar, binding = 2) buffer Packed {\nint third;\n", is_writable: true },
    Block { head: "layout(std140, binding = 3) uniform Inputs {\nint rounds;\n", is_writable: false },
];

const EXTENSIONS: [&str; 3] =
    ["GL_EXT_control_flow_attributes", "GL_EXT_scalar_block_layout", "GL_EXT_shader_explicit_arithmetic_types"];

/// Each lighting operation, and what it means in plain GLSL. So any compiler can take any program.
const LIGHTING: &str = "\
#if defined(GL_SEEDANCE_lighting) && !defined(PLAIN_GLSL)
#extension GL_SEEDANCE_lighting : require
#define MASK_IF(B, T, mask, source, target) mask_if(mask, source, target)
#define MASK_LANES MASK_IF
#define GRADIENT(y, x, slope) gradient(y, x)
#define GRAD_LIGHT grad_light
#define BY_HAND(step)
#else
#define MASK_IF(B, T, mask, source, target) { B m = mask; T s = source; if (m) target = s; }
#define MASK_LANES(B, T, mask, source, target) { B m = mask; T s = source; target = mix(target, s, m); }
#define GRADIENT(y, x, slope) (slope)
#define GRAD_LIGHT(y, x, w, by_x, by_w)
#define BY_HAND(step) step
#define no_grad(value) (value)
float dt_sample(float time, float span, uvec2 pixel, uint index) {
uint bits = pixel.x * 0xC13FA9A9u + pixel.y * 0x91E10DA5u + index * 0x9E3779B9u + 0x80000000u;
return time + span * (float(bits >> 8) / 16777216.0);
}
#endif
";

/// Ways around glslc's bugs, so that it can judge nearly every program. docs/random-programs.md lists them.
const DETOURS: &str = "\
#ifdef GL_SEEDANCE_lighting
#define ARM(value) value
#define CONST const
#define PRECISE precise
#define SPECIALIZED(id, T, name, value) layout(constant_id = id) const T name = value
#define IN(T, name) T name
#define COPY_IN(T, name)
#else
#define ARM(value) (0, value)
#define CONST
#define PRECISE
#define SPECIALIZED(id, T, name, value) layout(constant_id = id) const T name##c = value; T name = name##c
#define IN(T, name) const T name##c
#define COPY_IN(T, name) T name = name##c;
#define abs(x) abs((0, x))
#define sign(x) sign((0, x))
#endif
";

const FOLDS: [&str; 3] = [
    "uint fold(uvec2 v) { return v.x + v.y * 77u; }\n",
    "uint fold(uvec3 v) { return v.x + v.y * 77u + v.z * 1031u; }\n",
    "uint fold(uvec4 v) { return v.x + v.y * 77u + v.z * 1031u + v.w * 40503u; }\n",
];

/// The versions between which SPIR-V for the same program differs most.
const TARGETS: [VulkanVersion; 2] = [VulkanVersion::V1_0, VulkanVersion::V1_3];

/// Seeds in a row that have the same target.
const SEEDS_PER_TARGET: u64 = 20;

#[derive(Clone)]
pub(crate) struct Pack {
    pub(crate) seeds: Range<u64>,
    pub(crate) target: VulkanVersion,
    pub(crate) code: Code,
}

impl Pack {
    pub(crate) fn new(seeds: Range<u64>, size: usize) -> Self {
        let declaration = |code: Code| code.with_role(Role::Declaration);
        let mut blocks = BLOCKS.map(|block| vec![code![block.head]]);
        let (mut structs, mut definitions, mut calls) = (Vec::new(), Vec::new(), Vec::new());
        for (slot, seed) in seeds.clone().enumerate() {
            let program = Program::new(seed, size, slot);
            blocks.iter_mut().zip(program.members).for_each(|(block, members)| block.extend(members));
            structs.push(program.structs);
            definitions.push(program.definitions);
            calls.push(program.call);
        }
        let extensions = EXTENSIONS.map(|name| declaration(format!("#extension {name} : require\n").into()));
        let helpers = FOLDS.map(String::from).into_iter().chain((2..=4).flat_map(|c| (2..=4).map(move |r| tame(c, r))));
        let code = code![
            "#version 460\n",
            Code::from_iter(extensions),
            declaration(LIGHTING.into()),
            declaration(DETOURS.into()),
            Code::List(structs),
            Code::from_iter(blocks.map(|block| declaration(code![Code::List(block), "};\n"]))),
            Code::from_iter(helpers.map(|helper| declaration(helper.into()))),
            Code::List(definitions),
            "void main() {\n",
            Code::List(calls),
            "}\n",
        ];
        Self { target: TARGETS[(seeds.start / SEEDS_PER_TARGET) as usize % TARGETS.len()], seeds, code }
    }

    pub(crate) fn program_count(&self) -> u64 {
        self.seeds.end - self.seeds.start
    }

    /// Each of its programs, in a shader of its own.
    pub(crate) fn singles(&self, size: usize) -> Vec<Self> {
        self.seeds.clone().map(|seed| Self { target: self.target, ..Self::new(seed..seed + 1, size) }).collect()
    }
}

/// A function that brings a matrix within what a variable may hold.
fn tame(columns: u8, rows: u8) -> String {
    let ty = Numeric::matrix(columns, rows);
    let columns = Vec::from_iter((0..columns).map(|at| format!("floor(mod(m[{at}], 16.0))")));
    format!("{ty} tame({ty} m) {{ return {ty}({}); }}\n", columns.join(", "))
}
