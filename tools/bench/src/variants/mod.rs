//! `seedc build` on the material's manifest, beside `glslc -O` on the same shader written with `#if`.

mod twin;

use std::collections::{BTreeSet, HashMap};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{fs, thread};

use seedance::blob::{Blob, Stage};
use seedance::project::{Manifest, Pipeline, Variant};
use tempfile::TempDir;

use self::twin::Feature;
use crate::{Result, timing};

const THREADS: usize = 2;
const KEEP: &str = "keep";

pub(crate) struct Contest<'a> {
    pub(crate) seedc: &'a Path,
    pub(crate) glslc: &'a Path,
    pub(crate) scratch: &'a Path,
    pub(crate) runs: NonZero<usize>,
}

impl Contest<'_> {
    pub(crate) fn run(&self, folder: &Path) -> Result {
        let manifest = Manifest::read(folder.join(Manifest::FILE_NAME))?;
        let pipeline = manifest.pipelines().first().ok_or("the manifest has no pipeline")?;
        let scratch = TempDir::new_in(self.scratch)?;
        let files = write_twins(&manifest, pipeline, scratch.path())?;
        println!("\n{} variants, {THREADS} threads or processes, both validating", pipeline.variants().len());

        let (out, cache) = (scratch.path().join("out"), scratch.path().join("cache"));
        let build = || {
            let mut seedc = Command::new(self.seedc);
            seedc.args(["build", "-q", &format!("-j{THREADS}"), "--manifest"]).arg(manifest.path());
            timing::time(|| succeed(seedc.arg("--out").arg(&out).arg("--cache-dir").arg(&cache)))
        };
        let from_nothing = || {
            [&out, &cache].into_iter().filter(|it| it.exists()).try_for_each(fs::remove_dir_all)?;
            build()
        };
        let [first, again] = timing::medians(self.runs, [&from_nothing, &build])?;
        self.check_validation(&manifest, scratch.path())?;
        let each = self.time_glslc(&files, 1, scratch.path())?;
        let batched = self.time_glslc(&files, files.len(), scratch.path())?;
        check_resources(&fs::read(out.join(format!("{}.seedblob", pipeline.name())))?, &files)?;

        let row = |name: &str, time: Duration| {
            println!(
                "  {name:<44}{:>10.4} s{:>10.3} times the first",
                time.as_secs_f64(),
                time.div_duration_f64(first)
            );
        };
        row("seedc build", first);
        row("seedc build with nothing changed", again);
        row("glslc -O, a process for each variant", each);
        row("glslc -O, all variants in two processes", batched);
        Ok(())
    }

    fn check_validation(&self, manifest: &Manifest, scratch: &Path) -> Result {
        let mut seedc = Command::new(self.seedc);
        seedc.args(["build", "-v", "--no-cache", "--manifest"]).arg(manifest.path()).arg("--out").arg(scratch);
        let said = String::from_utf8(seedc.output()?.stderr)?;
        let counts =
            said.lines().find(|line| line.ends_with("no validator could judge 0") && !line.contains("validated 0"));
        println!("  seedc {}", counts.ok_or("seedc did not validate every module")?.trim_start_matches("note: "));
        Ok(())
    }

    fn time_glslc(&self, files: &[PathBuf], per_process: usize, scratch: &Path) -> Result<Duration> {
        let library = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../std");
        let work = |share: Vec<&PathBuf>| {
            share.chunks(per_process).try_for_each(|files| {
                let mut glslc = Command::new(self.glslc);
                glslc
                    .args(["-c", "-w", "-O", "--target-env=vulkan1.2", "-I"])
                    .arg(&library)
                    .args(files)
                    .current_dir(scratch);
                succeed(&mut glslc).map_err(|error| error.to_string())
            })
        };
        let share = |index| Vec::from_iter(files.iter().skip(index).step_by(THREADS));
        timing::time(|| {
            thread::scope(|scope| {
                let workers = Vec::from_iter((0..THREADS).map(|index| scope.spawn(move || work(share(index)))));
                workers.into_iter().try_for_each(|worker| Ok(worker.join().expect("a worker does not panic")?))
            })
        })
    }
}

/// Shows the command's messages only if it fails: in spite of `-w`, glslc prints a line about precision for each file.
fn succeed(command: &mut Command) -> Result {
    let output = command.output().map_err(|error| format!("cannot run {:?}: {error}", command.get_program()))?;
    if output.status.success() {
        return Ok(());
    }
    let messages = String::from_utf8_lossy(&output.stderr);
    Err(format!("{:?} failed: {}\n{messages}", command.get_program(), output.status).into())
}

/// A fragment shader for each variant, and then the one vertex shader that they share.
fn write_twins(manifest: &Manifest, pipeline: &Pipeline, scratch: &Path) -> Result<Vec<PathBuf>> {
    let stages = Vec::from_iter(pipeline.stages().map(|source| manifest.root().join(source.path())));
    let [vertex, fragment] = &stages[..] else { return Err("expected a vertex and a fragment stage".into()) };
    let all_off = pipeline.variants().last().ok_or("there is no variant")?;
    let features = Vec::from_iter(all_off.values().map(|(name, off)| Feature { name, off }));
    let twin = twin::rewrite(&fs::read_to_string(fragment)?, &features)?;
    let (version, rest) = twin.split_once('\n').ok_or("the shader is empty")?;
    let write = |(index, variant): (usize, Variant<'_>)| {
        let define = |(index, (_, value))| format!("#define {} {}\n", twin::switch(index), u8::from(value == KEEP));
        let (path, defines) = (scratch.join(format!("{index}.frag")), variant.values().enumerate().map(define));
        fs::write(&path, format!("{version}\n{}{rest}", String::from_iter(defines))).map(|()| path)
    };
    let mut files = pipeline.variants().enumerate().map(write).collect::<std::io::Result<Vec<_>>>()?;
    files.push(std::path::absolute(vertex)?);
    Ok(files)
}

/// Each variant has lost the same textures and buffers on both sides, so neither did less than the other.
fn check_resources(blob: &[u8], twins: &[PathBuf]) -> Result {
    for (variant, twin) in Blob::parse(blob)?.variants().zip(twins) {
        let theirs = fs::read(twin.with_extension("frag.spv"))?;
        let theirs = Vec::from_iter(theirs.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)));
        let ours = variant.shader(Stage::Fragment).ok_or("there is no fragment stage")?.spirv();
        let [ours, theirs] = [ours, &theirs].map(bindings);
        if ours != theirs {
            return Err(format!("{variant:?} has the bindings {ours:?}, and its twin {theirs:?}").into());
        }
    }
    println!("  each variant has the same bindings as its twin");
    Ok(())
}

/// The set and the binding of each resource in a module.
fn bindings(module: &[u32]) -> BTreeSet<[u32; 2]> {
    const HEADER_WORDS: usize = 5;
    const OP_DECORATE: u32 = 71;
    const BINDING: u32 = 33;
    const DESCRIPTOR_SET: u32 = 34;
    let (mut rest, mut slots) = (&module[HEADER_WORDS..], HashMap::<u32, [u32; 2]>::new());
    while let Some(instruction) = rest.first().and_then(|first| rest.split_off(..(first >> 16).max(1) as usize)) {
        if let [first, id, decoration @ (BINDING | DESCRIPTOR_SET), number] = *instruction
            && first & 0xffff == OP_DECORATE
        {
            slots.entry(id).or_default()[usize::from(decoration == BINDING)] = number;
        }
    }
    slots.into_values().collect()
}
