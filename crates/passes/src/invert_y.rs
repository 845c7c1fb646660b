//! `-finvert-y`: negates the y of the position that a vertex, tessellation evaluation or geometry shader puts out.
//!
//! That is done at the last moment, when the entry point returns or a vertex is emitted. The shader can therefore
//! write the position in parts, and it reads back what it wrote.

use seedance_ir::{
    Block, Builder, BuiltIn, Decorations, Function, GlobalId, Math, Module, Op, Space, Stage, Terminator, Values,
};

const Y: u32 = 1;

pub fn invert_y(module: &mut Module) {
    let (hands_over, functions) = match module.entry.stage {
        Stage::Vertex | Stage::TessEvaluation => (Op::Exit(Terminator::Return), vec![module.entry.function]),
        Stage::Geometry => (Op::EmitVertex, module.reachable_functions()),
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
