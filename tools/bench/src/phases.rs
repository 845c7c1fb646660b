//! Where the library's time goes.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use seedance::phases::{self, Phase};
use seedance::{Compiler, Optimization, Source, VulkanVersion};

type Totals = BTreeMap<Phase, Duration>;

/// When each phase of the current compilation ended.
static ENDS: Mutex<Vec<(Phase, Instant)>> = Mutex::new(Vec::new());

fn totals(files: &[PathBuf], optimization: Optimization) -> (Totals, u32) {
    let ends = || ENDS.lock().expect("nothing panics under the lock");
    let compiler = Compiler::new().target_env(VulkanVersion::V1_2).optimization(optimization);
    let compiler =
        phases::observed(compiler, |phase| ENDS.lock().into_iter().for_each(|mut it| it.push((phase, Instant::now()))));
    let (mut totals, mut compiled) = (Totals::new(), 0);
    for file in files {
        ends().clear();
        let mut start = Instant::now();
        if compiler.compile(&Source::file(file)).is_ok() {
            compiled += 1;
            for &(phase, end) in ends().iter() {
                *totals.entry(phase).or_default() += end - std::mem::replace(&mut start, end);
            }
        }
    }
    (totals, compiled)
}

pub(crate) fn print(files: &[PathBuf]) {
    let levels = [Optimization::None, Optimization::Speed];
    let [(plain, compiled), (optimized, _)] = seedance::threads::on_worker(|| levels.map(|level| totals(files, level)));
    println!("\nmicroseconds for each of the {compiled} files that compile\n\n| Phase | Plain | `-O` |\n|---|--:|--:|");
    for (phase, time) in &plain {
        let [plain, optimized] = [time, &optimized[phase]].map(|&time| (time / compiled).as_micros());
        println!("| {phase:?} | {plain} | {optimized} |");
    }
}
