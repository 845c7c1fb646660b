//! `seedc blob`

mod extract;
mod inspect;
mod merge;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use seedance::blob::{self, Blob, ReadError};

use crate::console::{Console, Failure, Outcome};
use crate::output::Writer;

pub(super) const EXTENSION: &str = "seedblob";

#[derive(clap::Args)]
#[command(arg_required_else_help = false)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show a blob's layout, state and variants, each with its content key
    Inspect(inspect::Args),
    /// Check every byte of blobs or shards
    Verify {
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
    },
    /// Write a blob's modules as .spv files
    Extract(extract::Args),
    /// Write the delta that turns OLD into NEW
    Diff {
        old: PathBuf,
        new: PathBuf,
        #[arg(short, value_name = "DELTA")]
        output: PathBuf,
    },
    /// Apply a delta
    Patch {
        old: PathBuf,
        delta: PathBuf,
        /// It may be OLD
        #[arg(short, value_name = "NEW")]
        output: PathBuf,
    },
    /// Join the shards that `seedc build --shard` wrote
    Merge(merge::Args),
}

impl Args {
    pub(crate) fn run(&self, console: Console) -> Outcome {
        match &self.command {
            Command::Inspect(args) => args.run(),
            Command::Verify { files } => {
                let outcomes = Vec::from_iter(files.iter().map(|file| console.finish(verify(file, console))));
                outcomes.into_iter().collect()
            }
            Command::Extract(args) => args.run(console),
            Command::Diff { old, new, output } => {
                let delta = blob::diff(&read_whole(old)?, &read_whole(new)?).map_err(unreadable(new))?;
                Writer::new([old, new].into_iter().map(PathBuf::as_path)).write(&[(output, &delta)], &[])
            }
            Command::Patch { old, delta, output } => {
                let new = blob::patch(&read_whole(old)?, &read(delta)?).map_err(unreadable(delta))?;
                Writer::new([delta.as_path()].into_iter()).write(&[(output, &new)], &[])
            }
            Command::Merge(args) => args.run(),
        }
    }
}

fn verify(path: &Path, console: Console) -> Outcome {
    let kind = match Blob::parse(&read(path)?) {
        Ok(_) => "blob",
        // That is said only of one that is otherwise sound.
        Err(ReadError::Shard) => "shard",
        Err(error) => return Err(unreadable(path)(error)),
    };
    console.detail(|| format!("`{}` is a sound {kind}", path.display()));
    Ok(())
}

/// Reads no further than shows that a file is not ours, since it may be a device that has no end.
fn read(path: &Path) -> Outcome<Vec<u8>> {
    const MAGIC: &[u8] = b"SEED";
    let read = || -> io::Result<_> {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        (&mut file).take(1 << 10).read_to_end(&mut bytes)?;
        if bytes.starts_with(MAGIC) {
            file.read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    };
    read().map_err(|error| Failure::io("read", path, &error))
}

/// Checks the blob first, so that an error names the right file.
fn read_whole(path: &Path) -> Outcome<Vec<u8>> {
    let bytes = read(path)?;
    Blob::parse(&bytes).map_err(unreadable(path))?;
    Ok(bytes)
}

fn unreadable(path: &Path) -> impl Fn(ReadError) -> Failure {
    move |error| format!("cannot use `{}`: {error}", path.display()).into()
}
