//! `seedc blob merge`

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use seedance::blob::{self, MergeError};

use super::{EXTENSION, read, unreadable};
use crate::console::{Failure, Outcome};
use crate::output::Writer;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Each shard of one pipeline, or the folder that each shard of a whole build was written to
    #[arg(value_name = "SHARD", required = true)]
    shards: Vec<PathBuf>,
    /// The blob, or for folders the folder of blobs
    #[arg(short, long = "out", value_name = "PATH")]
    output: PathBuf,
}

impl Args {
    pub(super) fn run(&self) -> Outcome {
        if !self.shards.iter().all(|shard| shard.is_dir()) {
            return merge(&self.shards, &self.output);
        }
        let names = self.blob_names()?;
        if names.is_empty() {
            return Err(format!("the folders hold no .{EXTENSION} file").into());
        }
        fs::create_dir_all(&self.output).map_err(|error| Failure::io("create", &self.output, &error))?;
        names.iter().try_for_each(|name| {
            merge(&Vec::from_iter(self.shards.iter().map(|folder| folder.join(name))), &self.output.join(name))
        })
    }

    fn blob_names(&self) -> Outcome<BTreeSet<OsString>> {
        let mut names = BTreeSet::new();
        for folder in &self.shards {
            let entries = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
            names.append(&mut entries.map_err(|error| Failure::io("read", folder, &error))?);
        }
        names.retain(|name: &OsString| Path::new(name).extension().is_some_and(|extension| extension == EXTENSION));
        Ok(names)
    }
}

fn merge(paths: &[PathBuf], output: &Path) -> Outcome {
    let shards = paths.iter().map(|path| read(path)).collect::<Outcome<Vec<_>>>()?;
    let name = |input: usize| paths[input].display();
    let merged = blob::merge(&shards).map_err(|error| match error {
        MergeError::Read(input, error) => unreadable(&paths[input])(error),
        MergeError::NotAShard(input) => format!("`{}` is a whole blob, not a shard", name(input)).into(),
        MergeError::Foreign(input) => {
            let cause = "their pipelines, sources, options, compilers or numbers of shards differ";
            format!("`{}` and `{}` are not of one build: {cause}", name(0), name(input)).into()
        }
        MergeError::Overlap(first, second) => {
            format!("`{}` and `{}` are the same shard", name(first), name(second)).into()
        }
        error => format!("cannot make `{}`: {error}", output.display()).into(),
    })?;
    Writer::new(paths.iter().map(PathBuf::as_path)).write(&[(output, &merged)], &[])
}
