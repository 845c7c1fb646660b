//! `seedc build`

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use seedance::project::{Build, Builder, Cache, Manifest, Shard, Watcher};

use crate::console::{Console, Failure, Outcome};
use crate::depfile::{self, Target};
use crate::output::Writer;

const POLL_INTERVAL: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub(crate) struct Args {
    /// [default: the nearest Seedance.toml, here or further up]
    #[arg(long, value_name = "PATH", alias = "manifest-path")]
    manifest: Option<PathBuf>,
    /// Write each NAME.seedblob to DIR [default: target/shaders beside the manifest]
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Keep running, and build again what a saved file touches
    #[arg(long, conflicts_with_all = ["shard", "depfile"])]
    watch: bool,
    /// Build part K of N, from 1/N to N/N, for `seedc blob merge` to join
    #[arg(long, value_name = "K/N", value_parser = parse_shard)]
    shard: Option<Shard>,
    /// Write a rule for Make or Ninja that lists what the blobs were made from
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,
    /// How many threads to use [default: the number of processors]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Show no progress and no summary
    #[arg(short, long)]
    quiet: bool,
    /// [default: $SEEDANCE_CACHE, or seedance/builds in the user's cache folder]
    #[arg(long, value_name = "DIR", help_heading = "Cache")]
    cache_dir: Option<PathBuf>,
    /// Trim the cache to this many MiB [default: 512]
    #[arg(long, value_name = "MIB", help_heading = "Cache")]
    cache_size: Option<u32>,
    /// Neither read nor write the cache
    #[arg(long, help_heading = "Cache")]
    no_cache: bool,
}

fn parse_shard(text: &str) -> Result<Shard, &'static str> {
    let parse = |(part, count): (&str, &str)| Shard::new(part.parse().ok()?, count.parse().ok()?);
    text.split_once('/').and_then(parse).ok_or("expected K/N with K from 1 to N, such as 2/4")
}

impl Args {
    pub(crate) fn run(&self, console: Console) -> Outcome {
        let manifest = manifest_path(self.manifest.as_deref())?;
        let out = self.out.clone().unwrap_or_else(|| manifest.with_file_name("target").join("shaders"));
        let builder = self.builder(console);
        if self.watch {
            self.keep_building(Watcher::new(builder, manifest), &out, console)
        }
        let start = Instant::now();
        let build = builder.build(&Manifest::read(&manifest)?);
        self.finish(&build, &out, start, console)?;
        let Some(file) = &self.depfile else { return Ok(()) };
        let blobs = Vec::from_iter(build.outputs().iter().map(|output| blob_path(&out, output.name())));
        let inputs = || [manifest.as_path()].into_iter().chain(build.input_files());
        Writer::new(inputs()).write(&[(file, &depfile::rule(Target::Files(&blobs), inputs())?)], &[])
    }

    fn keep_building(&self, mut watcher: Watcher, out: &Path, console: Console) -> ! {
        loop {
            let start = Instant::now();
            if let Some(build) = watcher.poll() {
                // The next change may mend it.
                let _ = console.finish(self.finish(&build, out, start, console));
            }
            thread::sleep(POLL_INTERVAL);
        }
    }

    fn builder(&self, console: Console) -> Builder {
        let mut builder = Builder::new();
        builder = self.jobs.into_iter().fold(builder, Builder::jobs);
        builder = self.shard.into_iter().fold(builder, Builder::shard);
        builder = self.cache().into_iter().fold(builder, Builder::cache);
        console.progress_bar().filter(|_| !self.quiet).into_iter().fold(builder, Builder::on_progress)
    }

    fn cache(&self) -> Option<Cache> {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let of_user = || match env::consts::OS {
            "windows" => variable("LOCALAPPDATA"),
            "macos" => Some(variable("HOME")?.join("Library/Caches")),
            _ => variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache"))),
        };
        let folder = self.cache_dir.clone().or_else(|| variable("SEEDANCE_CACHE"));
        let cache = Cache::new(folder.or_else(|| Some(of_user()?.join("seedance/builds"))).filter(|_| !self.no_cache)?);
        Some(self.cache_size.into_iter().fold(cache, |cache, size| cache.max_bytes(u64::from(size) << 20)))
    }

    /// Writes the blobs of the pipelines that have no errors, and says how it went.
    fn finish(&self, build: &Build, out: &Path, start: Instant, console: Console) -> Outcome {
        console.diagnostics(build.diagnostics());
        if let Some(error) = build.cache_error() {
            console.warn(&format!("cannot write to the cache: {error}; see --cache-dir and --no-cache"));
        }
        let writer = Writer::new(build.input_files());
        for output in build.outputs() {
            let path = blob_path(out, output.name());
            fs::create_dir_all(out).map_err(|error| Failure::io("create", out, &error))?;
            let verb = if writer.update(&path, output.bytes())? { "wrote" } else { "kept" };
            console.detail(|| format!("{verb} `{}`: {} bytes", path.display(), output.bytes().len()));
        }
        let counts = build.statistics();
        console.detail(|| {
            let [sources, compiled] =
                [count(counts.sources_checked, "source"), count(counts.variants_compiled, "variant")];
            let (validated, not) = (count(counts.modules_validated, "module"), counts.modules_not_validated);
            format!("checked {sources}, compiled {compiled}, validated {validated}; no validator could judge {not}")
        });
        if build.has_errors() {
            return Err(match counts.pipelines_failed {
                0 => Failure::Silent,
                failed => format!("could not build {failed} of {}", count(counts.pipelines, "pipeline")).into(),
            });
        }
        if !self.quiet {
            let [pipelines, variants] = [count(counts.pipelines, "pipeline"), count(counts.variants, "variant")];
            let (fresh, seconds) = (counts.pipelines_unchanged, start.elapsed().as_secs_f64());
            console.status("Built", &format!("{pipelines} ({fresh} unchanged), {variants}, in {seconds:.2} s"));
        }
        Ok(())
    }
}

/// The one that `--manifest` names, or else the nearest.
pub(super) fn manifest_path(given: Option<&Path>) -> Outcome<PathBuf> {
    match given {
        Some(folder) if folder.is_dir() => Ok(folder.join(Manifest::FILE_NAME)),
        Some(file) => Ok(file.to_owned()),
        None => {
            let here = env::current_dir().map_err(|error| Failure::io("find", ".".as_ref(), &error))?;
            let found = Manifest::find(&here)
                .ok_or("there is no Seedance.toml here or in any folder further up; `seedc init` writes one")?;
            let levels = here.components().count() + 1 - found.components().count();
            Ok(std::iter::repeat_n("..", levels).chain([Manifest::FILE_NAME]).collect())
        }
    }
}

fn blob_path(out: &Path, name: &str) -> PathBuf {
    out.join(format!("{name}.{}", super::blob::EXTENSION))
}

pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
