//! `seedc init`

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use seedance::project::{Manifest, find_shaders};
use seedance::{Stage, stage_named};

use super::build::count;
use crate::console::{Console, Failure, Outcome};

const STARTERS: [(&str, &str); 2] = [
    ("shaders/triangle.vert", include_str!("init/triangle.vert")),
    ("shaders/triangle.frag", include_str!("init/triangle.frag")),
];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Where the project is, or is to be
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
}

impl Args {
    pub(crate) fn run(&self, console: Console) -> Outcome {
        let manifest = self.folder.join(Manifest::FILE_NAME);
        if manifest.symlink_metadata().is_ok() {
            return Err(format!("`{}` exists already", manifest.display()).into());
        }
        let found = fs::create_dir_all(&self.folder).and_then(|()| find_shaders(&self.folder));
        let found = found.map_err(|error| Failure::io("search", &self.folder, &error))?;
        let mut shaders = Vec::new();
        for path in &found {
            match path
                .strip_prefix(&self.folder)
                .ok()
                .and_then(Path::to_str)
                .filter(|it| !it.contains(char::is_control))
            {
                Some(name) => shaders.push(name.replace(std::path::MAIN_SEPARATOR, "/")),
                None => console.warn(&format!("a manifest has no way to name {path:?}")),
            }
        }
        if found.is_empty() {
            for (name, text) in STARTERS {
                create(&self.folder.join(name), text)?;
                shaders.push(name.to_owned());
            }
        }
        let pipelines = pipelines(&shaders);
        create(&manifest, &include_str!("init/Seedance.toml.in").replace("PIPELINES\n", &pipelines.concat()))?;
        let pipelines = count(pipelines.len(), "pipeline");
        console.status("Created", &format!("`{}` with {pipelines}; `seedc build` builds it", manifest.display()));
        Ok(())
    }
}

/// Never replaces a file.
fn create(path: &Path, text: &str) -> Outcome {
    let write = || -> io::Result<()> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        File::create_new(path)?.write_all(text.as_bytes())
    };
    write().map_err(|error| Failure::io("create", path, &error))
}

/// A table for each set of graphics stages whose paths differ only in the stage, and for each other shader.
fn pipelines(shaders: &[String]) -> Vec<String> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for path in shaders {
        let bare = path.strip_suffix(".glsl").unwrap_or(path);
        let (stem, stage) = bare.rsplit_once('.').and_then(|(stem, end)| Some((stem, stage_named(end)?))).unzip();
        let is_alone = stage.is_none_or(|stage| stage == Stage::Compute);
        groups.entry((stem.unwrap_or(bare), is_alone)).or_default().push((stage, path));
    }
    let mut names = HashSet::new();
    let table = |((stem, _), mut stages): ((&str, _), Vec<(Option<Stage>, &String)>)| {
        let name = (0..).map(|attempt| name(stem, attempt)).find(|name| names.insert(name.to_lowercase()));
        stages.sort();
        // A string in JSON is one in TOML too.
        let paths = Vec::from_iter(stages.iter().map(|(_, path)| serde_json::Value::from(path.as_str()).to_string()));
        format!("[pipeline.{}]\nstages = [{}]\n\n", name.unwrap_or_default(), paths.join(", "))
    };
    groups.into_iter().map(table).collect()
}

/// The file's name, then with its folder's before it, and then with a number too.
fn name(stem: &str, attempt: usize) -> String {
    let parts = Vec::from_iter(stem.split('/'));
    let last = parts[parts.len().saturating_sub(attempt.min(1) + 1)..].join("_");
    let name = last.replace(|it: char| !it.is_ascii_alphanumeric(), "_");
    if attempt < 2 { name } else { format!("{name}_{attempt}") }
}
