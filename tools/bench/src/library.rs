//! The library beside naga, from text in memory to SPIR-V words. naga runs its own validator; spirv-val runs on neither side.

use std::hint::black_box;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use naga::valid::{Capabilities, ValidationFlags, Validator};
use seedance::{Compiler, Source, Stage, Validation};

use crate::table::Row;
use crate::{Result, timing};

struct Case {
    source: Source,
    text: String,
    stage: naga::ShaderStage,
}

impl Case {
    fn read(path: &Path) -> Option<Self> {
        let stage = match seedance::stage_named(path.extension()?.to_str()?)? {
            Stage::Vertex => naga::ShaderStage::Vertex,
            Stage::Fragment => naga::ShaderStage::Fragment,
            Stage::Compute => naga::ShaderStage::Compute,
            _ => return None,
        };
        let text = std::fs::read_to_string(path).ok()?;
        Some(Self { source: Source::text(path, text.clone()), text, stage })
    }

    fn with_naga(&self) -> Option<Vec<u32>> {
        let module = naga::front::glsl::Frontend::default().parse(&self.stage.into(), &self.text).ok()?;
        let analysis = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).ok()?;
        naga::back::spv::write_vec(&module, &analysis, &Default::default(), None).ok()
    }

    fn suits_naga(&self) -> bool {
        std::panic::catch_unwind(|| self.with_naga()).is_ok_and(|words| words.is_some())
    }
}

pub(crate) fn measure(files: &[PathBuf], runs: NonZero<usize>) -> Result<Row> {
    let compiler = Compiler::new().validation(Validation::Off);
    // naga panics on some shaders, which then only count as refused.
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let mut cases: Vec<_> = files.iter().filter_map(|file| Case::read(file)).filter(Case::suits_naga).collect();
    std::panic::set_hook(hook);
    let by_naga = cases.len();
    cases.retain(|case| compiler.compile(&case.source).is_ok());
    println!("  of {} files, naga compiles {by_naga} and both {}", files.len(), cases.len());
    if cases.is_empty() {
        return Err("there is nothing to time".into());
    }
    let time_all = |compiles: &dyn Fn(&Case) -> bool| {
        timing::time(|| if cases.iter().all(compiles) { Ok(()) } else { Err("a shader stopped compiling".into()) })
    };
    let seedance = || time_all(&|case| black_box(compiler.compile(&case.source)).is_ok());
    let naga = || time_all(&|case| black_box(case.with_naga()).is_some());
    let times = timing::medians(runs, [&seedance, &naga])?;
    Ok(Row { work: "the library, in memory".into(), rival: "naga", times, peak_bytes: None })
}
