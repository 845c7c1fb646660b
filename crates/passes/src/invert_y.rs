//! `-finvert-y`: negates the y of the position that a vertex, tessellation evaluation, geometry or mesh shader
//! puts out.
//!
//! That is done at the last moment, when the entry point returns or a vertex is emitted. The shader can therefore
//! write the position in parts, and it reads back what it wrote.
//! A mesh shader has no such moment, so there it is done at each access.

use seedance_ir::{
    Block, Builder, BuiltIn, Decorations, Function, GlobalId, Math, Module, Op, Space, Stage, Terminator, Type, Value,
    Values,
};

use crate::support::{ValueMap, append, path, rebuild};

const Y: u32 = 1;

pub fn invert_y(module: &mut Module) {
    let (hands_over, functions) = match module.entry.stage {
        Stage::Vertex | Stage::TessEvaluation => (Op::Exit(Terminator::Return), vec![module.entry.function]),
        Stage::Geometry => (Op::EmitVertex, module.reachable_functions()),
        Stage::Mesh => return at_each_access(module),
        _ => return,
    };
    let Some(position) = Position::find(module) else { return };
    for id in functions {
        module.edit(id, |module, function| {
            for block in all_blocks(function) {
                let insts = std::mem::take(&mut function[block].insts);
                let mut builder = Builder::new(module, function, block);
                for inst in insts {
                    if builder.function[inst].op == hands_over {
                        builder.span = builder.function[inst].span;
                        position.negate_y(&mut builder);
                    }
                    builder.function[block].insts.push(inst);
                }
            }
        });
    }
}

fn at_each_access(module: &mut Module) {
    for id in module.reachable_functions() {
        module.edit(id, |module, function| {
            let mut map = ValueMap::default();
            rebuild(module, function, |builder, inst| {
                map.apply(builder.function, inst);
                builder.span = builder.function[inst].span;
                let op = builder.function[inst].op;
                let signs =
                    matches!(op, Op::Load | Op::Store).then(|| signs_at(builder, builder.function.args(inst)[0]));
                let Some(signs) = signs.flatten() else { return append(builder, inst) };
                if op == Op::Store {
                    let inverted = builder.math(Math::Mul, &[builder.function.args(inst)[1], signs]);
                    builder.function.args_mut(inst)[1] = inverted;
                    append(builder, inst);
                } else {
                    let stored = builder.load(builder.function.args(inst)[0]);
                    map.insert(builder.function.result(inst), builder.math(Math::Mul, &[stored, signs]));
                }
            });
            map.apply_everywhere(function);
        });
    }
}

/// What to multiply by, if `pointer` is to the position of a mesh's vertex or to a component of that.
fn signs_at(builder: &mut Builder<'_>, pointer: Value) -> Option<Value> {
    let (module, indices) = (&*builder.module, path::to(builder.function, pointer));
    let block = module.types.innermost(module.globals[builder.function.root(pointer).as_global()?].ty());
    let member = module.types.as_struct(block)?.members.get(module.integer_of(*indices.get(1)?)? as usize)?;
    member.decorations.built_in.filter(|&built_in| built_in == BuiltIn::Position)?;
    let (ty, parts) = (member.ty, [1.0, -1.0, 1.0, 1.0].map(|sign| builder.filled(Type::F32, sign)));
    let signs = builder.construct(ty, &parts);
    Some(indices.get(2).map_or(signs, |&lane| builder.value(Op::ExtractDynamic, &[signs, lane], Type::F32)))
}

fn all_blocks(function: &Function) -> Vec<Block> {
    let nested = function.all_insts().into_iter().flat_map(|inst| function.blocks_of(inst));
    nested.chain([function.body()]).collect()
}

/// Where the output `gl_Position` is.
#[derive(Clone, Copy)]
struct Position {
    global: GlobalId,
    /// Its index, if the global is a block.
    member: Option<u32>,
}

impl Position {
    fn find(module: &Module) -> Option<Self> {
        let is_position = |decorations: &Decorations| decorations.built_in == Some(BuiltIn::Position);
        let mut outputs = module.globals.iter().filter(|(_, global)| global.space == Space::Output);
        outputs.find_map(|(id, global)| {
            let member = match module.types.as_struct(global.ty()) {
                Some(block) => Some(block.members.iter().position(|member| is_position(&member.decorations))? as u32),
                None if is_position(&global.decorations) => None,
                None => return None,
            };
            Some(Self { global: id, member })
        })
    }

    fn negate_y(self, builder: &mut Builder<'_>) {
        let indices: Values = self.member.into_iter().chain([Y]).map(|index| builder.index(index)).collect();
        let pointer = builder.access(self.global.into(), &indices);
        let y = builder.load(pointer);
        let negated = builder.math(Math::Neg, &[y]);
        builder.store(pointer, negated);
    }
}
