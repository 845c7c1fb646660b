//! Writing results, so that neither an error nor a kill leaves half a file or harms an earlier one.
//!
//! A file is written beside its destination under another name, and then renamed. A symbolic link is followed and
//! stays a link. What cannot be replaced, such as a device or a pipe, is written to directly.

use std::collections::HashSet;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::console::{Failure, Outcome};

/// The name that stands for standard input or output.
pub(crate) const STANDARD_STREAM: &str = "-";

/// As on Linux.
const MAX_LINKS: usize = 40;

pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == STANDARD_STREAM
}

/// Writes to standard output. That its reader has gone, as `head` does, is not worth a message.
pub(crate) fn print(bytes: &[u8]) -> Outcome {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes).and_then(|()| stdout.flush()).map_err(|error| match error.kind() {
        ErrorKind::BrokenPipe => Failure::Silent,
        _ => format!("cannot write to standard output: {error}").into(),
    })
}

/// Writes a command's outputs, and never over one of its inputs.
pub(crate) struct Writer<'a> {
    inputs: Vec<&'a Path>,
    /// Looked up only once some output turns out to exist already.
    input_identities: OnceLock<HashSet<Identity>>,
    process: u32,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(inputs: impl Iterator<Item = &'a Path>) -> Self {
        Self { inputs: inputs.collect(), input_identities: OnceLock::new(), process: std::process::id() }
    }

    /// Writes `files`, which were made from the inputs and `included`. None is replaced until all are ready.
    pub(crate) fn write(&self, files: &[(&Path, &[u8])], included: &[PathBuf]) -> Outcome {
        let (mut streams, mut drafts) = (Vec::new(), Vec::new());
        for &(path, bytes) in files {
            match self.draft(path, bytes, included).map_err(|error| cannot_write(path, &error))? {
                Some(draft) => drafts.push((path, draft)),
                None => streams.push((path, bytes)),
            }
        }
        streams.into_iter().try_for_each(|(path, bytes)| write_stream(path, bytes))?;
        drafts.into_iter().try_for_each(|(path, draft)| draft.publish().map_err(|error| cannot_write(path, &error)))
    }

    /// Writes a file unless it holds `bytes` already, so that nothing is rebuilt or reloaded for its sake. It says whether
    /// it did.
    pub(crate) fn update(&self, path: &Path, bytes: &[u8]) -> Outcome<bool> {
        let is_current = holds(path, bytes).unwrap_or(false);
        if is_current { Ok(false) } else { self.write(&[(path, bytes)], &[]).map(|()| true) }
    }

    /// Gives `None` for a stream, which can have no draft.
    fn draft(&self, path: &Path, bytes: &[u8], included: &[PathBuf]) -> io::Result<Option<Draft>> {
        let Destination::File { path, existing } = Destination::find(path)? else { return Ok(None) };
        if existing.as_ref().is_some_and(|metadata| self.is_input(&identity(&path, metadata), included)) {
            return Err(io::Error::other("it is an input"));
        }
        let (draft, mut file) = Draft::create(path, self.process)?;
        file.write_all(bytes)?;
        if let Some(metadata) = existing {
            // Not every file system has permissions.
            let _ = file.set_permissions(metadata.permissions());
        }
        Ok(Some(draft))
    }

    fn is_input(&self, file: &Identity, included: &[PathBuf]) -> bool {
        let identify = |path: &Path| fs::metadata(path).ok().map(|metadata| identity(path, &metadata));
        let inputs = self.input_identities.get_or_init(|| self.inputs.iter().copied().filter_map(identify).collect());
        inputs.contains(file) || included.iter().any(|path| identify(path).as_ref() == Some(file))
    }
}

fn holds(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() || metadata.len() != bytes.len() as u64 {
        return Ok(false);
    }
    let (mut file, mut buffer) = (File::open(path)?, vec![0; 64 << 10]);
    for chunk in bytes.chunks(buffer.len()) {
        file.read_exact(&mut buffer[..chunk.len()])?;
        if buffer[..chunk.len()] != *chunk {
            return Ok(false);
        }
    }
    Ok(true)
}

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    if error.kind() == ErrorKind::BrokenPipe { Failure::Silent } else { Failure::io("write", path, error) }
}

fn write_stream(path: &Path, bytes: &[u8]) -> Outcome {
    if is_standard_stream(path) {
        return print(bytes);
    }
    // Appending keeps what is already in a file that `/dev/stdout` leads to.
    let written = File::options().append(true).open(path).and_then(|mut stream| stream.write_all(bytes));
    written.map_err(|error| cannot_write(path, &error))
}

enum Destination {
    Stream,
    /// A regular file or a place for one, at the end of any links.
    File {
        path: PathBuf,
        existing: Option<Metadata>,
    },
}

impl Destination {
    fn find(path: &Path) -> io::Result<Self> {
        if is_standard_stream(path) {
            return Ok(Self::Stream);
        }
        let mut path = path.to_owned();
        for _ in 0..MAX_LINKS {
            let metadata = match fs::symlink_metadata(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::File { path, existing: None }),
                found => found?,
            };
            if metadata.is_file() {
                return Ok(Self::File { path, existing: Some(metadata) });
            }
            if !metadata.is_symlink() || names_a_descriptor(&path) {
                return Ok(Self::Stream);
            }
            path = path.with_file_name(fs::read_link(&path)?);
        }
        Err(io::Error::other("too many levels of symbolic links"))
    }
}

/// Whether `link` is like `/proc/self/fd/1`: what it leads to is open already, and must not be replaced.
fn names_a_descriptor(link: &Path) -> bool {
    let folder = link.parent().and_then(|folder| folder.canonicalize().ok());
    folder.is_some_and(|folder| folder.starts_with("/proc"))
}

/// A file under a temporary name. It is removed unless it is published.
struct Draft {
    temporary: Option<PathBuf>,
    destination: PathBuf,
}

impl Draft {
    fn create(destination: PathBuf, process: u32) -> io::Result<(Self, File)> {
        let mut attempt = 0;
        loop {
            let temporary = destination.with_file_name(format!(".seedc-{process}-{attempt}.tmp"));
            match File::create_new(&temporary) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt += 1,
                file => return file.map(|file| (Self { temporary: Some(temporary), destination }, file)),
            }
        }
    }

    fn publish(mut self) -> io::Result<()> {
        if let Some(temporary) = &self.temporary {
            fs::rename(temporary, &self.destination)?;
        }
        self.temporary = None;
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if let Some(temporary) = &self.temporary {
            // The error that led here is the one to report.
            let _ = fs::remove_file(temporary);
        }
    }
}

/// Equal for any two names of one file.
#[cfg(unix)]
type Identity = (u64, u64);
#[cfg(not(unix))]
type Identity = PathBuf;

#[cfg(unix)]
fn identity(_: &Path, metadata: &Metadata) -> Identity {
    use std::os::unix::fs::MetadataExt;
    (metadata.dev(), metadata.ino())
}

#[cfg(not(unix))]
fn identity(path: &Path, _: &Metadata) -> Identity {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
