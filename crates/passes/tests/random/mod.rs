//! Random programs, which must leave the same words in their buffer after any passes as they did before.

mod generator;

use libtest_mimic::Failed;
use seedance_interpret::{Options, Program, Resource, Resources, Slot};
use seedance_ir::{Module, text};
use seedance_passes::{Goal, UnusedBindings, optimize, prepare, prune};

use self::generator::{BUFFER_WORDS, Generator, Random};
use crate::Passes;

const PIPELINES: &[(&str, Passes)] = &[
    ("prepare", |_| {}),
    ("prune", |module| prune(module, UnusedBindings::Drop)),
    ("speed", |module| optimize(module, Goal::Speed, UnusedBindings::Drop)),
    ("size", |module| optimize(module, Goal::Size, UnusedBindings::Drop)),
];

pub(crate) fn check(seed: u64) -> Result<(), Failed> {
    let source = Generator::program(seed);
    let mut module = text::parse(&source).map_err(|error| format!("{error}\n{source}"))?;
    let expected = run(&module, seed)?;
    prepare(&mut module);
    for (name, passes) in PIPELINES {
        let mut changed = module.clone();
        passes(&mut changed);
        if run(&changed, seed)? != expected {
            let (before, after) = (text::print(&module), text::print(&changed));
            return Err(format!("`{name}` changes what program {seed} does:\n{before}\n{after}").into());
        }
    }
    Ok(())
}

/// What is in the buffer after a run, for a few fillings of it.
fn run(module: &Module, seed: u64) -> Result<Vec<Vec<u8>>, Failed> {
    let (program, mut random) = (Program::new(module, &Options::default())?, Random::new(seed));
    let slot = Slot::new(0, 0);
    (0..4)
        .map(|_| {
            let bytes = (0..BUFFER_WORDS).flat_map(|_| (random.below(9) as i32 - 2).to_le_bytes()).collect();
            let mut resources = Resources::default().with(slot, Resource::Buffer(bytes));
            program.dispatch([1; 3], &mut resources)?;
            Ok(resources.buffer(slot)?.to_vec())
        })
        .collect()
}
