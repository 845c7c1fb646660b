//! Where included files come from.

use std::sync::{Arc, Mutex};
use std::{fs, io};

use seedance::Source;
use tempfile::TempDir;

use crate::compiler;

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("sub")).unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

#[test]
fn the_callback_comes_before_the_folders() {
    let folder = folder(&[("a.h", "#error the file was read"), ("b.h", "")]);
    let asked = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&asked);
    let compiler = compiler().include_dir(folder.path()).include_with(move |include| {
        log.lock().unwrap().push(format!(
            "{} {} {}",
            include.includer().display(),
            include.name(),
            include.is_quoted()
        ));
        Ok((include.name() == "a.h").then(|| Source::text("virtual/a.h", "#include <b.h>")))
    });
    let listing = compiler.preprocess(&Source::text("main", "#include \"a.h\"")).unwrap();
    assert_eq!(*asked.lock().unwrap(), ["main a.h true", "virtual/a.h b.h false"]);
    assert_eq!(listing.included_files(), [folder.path().join("b.h")]);
}

#[test]
fn the_callback_can_refuse() {
    let folder = folder(&[("a.h", "")]);
    let compiler = compiler().include_dir(folder.path()).include_with(|_| Err(io::Error::other("no files here")));
    let error = compiler.preprocess(&Source::text("main", "#include <a.h>")).unwrap_err();
    assert_eq!(error.diagnostics()[0].message(), "cannot include `a.h`: no files here");
}

#[test]
fn pragma_once_knows_a_file_by_any_path() {
    let main = "#pragma once\nfirst\n#include \"a.h\"\n#include \"sub/../a.h\"\n";
    let folder = folder(&[("main", main), ("a.h", "#pragma once\nsecond\n#include \"./main\"\n")]);
    let listing = compiler().preprocess(&Source::file(folder.path().join("sub/../main"))).unwrap();
    assert_eq!(listing.text().lines().filter(|line| !line.starts_with('#')).collect::<String>(), "firstsecond");
}

#[test]
fn a_failure_still_lists_the_files_to_watch() {
    let folder = folder(&[("a.h", "\nvoid main() { missing; }")]);
    let source = Source::text(folder.path().join("a.frag"), "#version 450\n#include \"a.h\"\n");
    let error = compiler().compile(&source).unwrap_err();
    assert_eq!(error.included_files(), [folder.path().join("a.h")]);
    assert_eq!(error.diagnostics()[0].included_from().map(|place| place.line()).collect::<Vec<_>>(), [2]);
}
