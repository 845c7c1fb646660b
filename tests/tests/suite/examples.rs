//! The shaders in `examples/` compile without warnings, and draw the pictures that the docs show.

use std::fs;
use std::path::{Path, PathBuf};

use seedance::{Optimization, Shader, Source, Warnings};
use seedance_run::{Job, Picture};
use seedance_tests::{DEVICE, PLAIN_AND_OPTIMIZED, compiler, repository_file};

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(repository_file(folder)).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect();
    assert!(!files.is_empty());
    files
}

fn compile(path: &Path, optimization: Optimization) -> Shader {
    let compiler = compiler().warnings(Warnings::Deny).optimization(optimization);
    compiler.compile(&Source::file(path)).unwrap_or_else(|error| panic!("{error}"))
}

/// Devices round differently, which now and then moves a pixel across an edge.
#[track_caller]
fn assert_alike(found: &Picture, expected: &Picture, path: &Path) {
    let differs = |(a, b): &(&[u8; 4], &[u8; 4])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 2);
    let wrong = found.pixels().iter().zip(expected.pixels()).filter(differs).count();
    assert!(wrong * 200 <= found.pixels().len(), "{path:?}: {wrong} pixels differ");
}

#[test]
fn every_example_draws_alike_on_a_device_and_in_the_interpreter() {
    for path in files("examples", "frag") {
        let shader = compile(&path, Optimization::Speed);
        let job = Job::new(&shader, [28, 16], None).unwrap();
        let [device, cpu] = [job.run_on(&DEVICE), job.run_on_cpu()].map(|it| it.unwrap().picture().unwrap().clone());
        assert!(device.pixels().iter().any(|pixel| *pixel != device.pixel([0, 0])), "{path:?} is one color");
        assert_alike(&cpu, &device, &path);
    }
}

#[test]
fn the_pictures_in_the_docs_are_current() {
    for picture in files("docs/examples", "png") {
        let expected = Picture::from_png(&fs::read(&picture).unwrap()).unwrap();
        let path = repository_file("examples").join(picture.with_extension("frag").file_name().unwrap());
        for shader in PLAIN_AND_OPTIMIZED.map(|optimization| compile(&path, optimization)) {
            let outcome = Job::new(&shader, expected.size(), None).unwrap().run_on(&DEVICE).unwrap();
            assert_alike(outcome.picture().unwrap(), &expected, &path);
        }
    }
}
