//! Links, devices, pipes and odd names.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::process::Command;

use crate::scratch::*;

#[test]
fn a_link_stays_a_link() {
    let scratch = Scratch::new(&[("a.frag", EMPTY), ("out/old", "earlier")]);
    for (link, target) in [("out/link", "old"), ("out/dangling", "new")] {
        symlink(target, scratch.path(link)).unwrap();
        scratch.succeeds(&format!("a.frag -o {link}"));
        assert!(scratch.path(link).is_symlink());
        assert_eq!(scratch.read(format!("out/{target}"))[..4], MAGIC);
    }
    symlink("a.frag", scratch.path("alias")).unwrap();
    assert_has(&scratch.fails("a.frag -o alias"), "it is an input");
    symlink("loop", scratch.path("loop")).unwrap();
    assert_has(&scratch.fails("a.frag -o loop"), "symbolic links");
}

#[test]
fn a_replaced_file_keeps_its_permissions() {
    let scratch = Scratch::new(&[("a.frag", EMPTY), ("a.spv", "earlier")]);
    fs::set_permissions(scratch.path("a.spv"), PermissionsExt::from_mode(0o640)).unwrap();
    scratch.succeeds("a.frag");
    assert_eq!(scratch.path("a.spv").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_named_pipe_is_written_to_and_not_replaced() {
    let scratch = Scratch::new(&[("a.frag", EMPTY)]);
    assert!(Command::new("mkfifo").arg(scratch.path("pipe")).status().unwrap().success());
    let mut writer = scratch.command("a.frag -o pipe").spawn().unwrap();
    assert_eq!(scratch.read("pipe")[..4], MAGIC);
    assert!(writer.wait().unwrap().success());
    assert!(scratch.path("pipe").metadata().unwrap().file_type().is_fifo());
}

#[test]
fn a_descriptor_is_written_to_whatever_it_leads_to() {
    let scratch = Scratch::new(&[("a.txt", "int a;"), ("log", "earlier\n")]);
    assert_eq!(scratch.prints("-E a.txt -o /dev/fd/1"), "int a;\n");
    let log = File::options().append(true).open(scratch.path("log")).unwrap();
    silent(scratch.command("-E a.txt -o /dev/fd/1").stdout(log).output().unwrap());
    assert_eq!(scratch.text("log"), "earlier\nint a;\n");
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let scratch = Scratch::new(&[("a.frag", EMPTY), ("b.frag", BROKEN)]);
    let closed = || std::io::pipe().unwrap().1;
    for line in ["-E a.frag", "--help", "completions bash", "reflect a.frag"] {
        assert_eq!(said(scratch.command(line).stdout(closed()).output().unwrap(), 1), "", "{line}");
    }
    assert_eq!(scratch.command("b.frag").stderr(closed()).status().unwrap().code(), Some(1));
}

#[test]
#[cfg(target_os = "linux")]
fn paths_need_not_be_utf8() {
    let path = OsStr::from_bytes;
    let scratch = Scratch::new(&[]);
    scratch.write(path(b"\xe9/\xff.frag"), "#version 450\n#include <a.h>\n");
    scratch.write(path(b"\xe8/a.h"), "#include \"b.h\"\n");
    scratch.write(path(b"\xe8/b.h"), "void main() {}\n");
    silent(scratch.command("-c -MD").args([path(b"-I\xe8"), path(b"\xe9/\xff.frag")]).output().unwrap());
    assert_eq!(scratch.read(path(b"\xff.frag.spv.d")), b"\xff.frag.spv: \xe9/\xff.frag \xe8/a.h \xe8/b.h\n");
}

#[test]
fn a_link_named_glslc_does_the_same() {
    let scratch = Scratch::new(&[("a.frag", EMPTY)]);
    symlink(env!("CARGO_BIN_EXE_seedc"), scratch.path("glslc")).unwrap();
    let output = Command::new(scratch.path("glslc")).arg(scratch.path("a.frag")).args(["-o", "-"]).output().unwrap();
    assert_eq!(silent(output), silent(scratch.run("a.frag -o -")));
}
