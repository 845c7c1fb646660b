//! The newer lavapipe, for the extensions that Debian's lacks.
//!
//! It comes with its own loader, validation layer and C++ library, which cannot share a process with the system's. So
//! a test that needs it runs again, alone, in a process that sees only those.

use std::env;
use std::path::PathBuf;
use std::process::Command;

const IS_INSIDE: &str = "SEEDANCE_TEST_ON_NEWER_LAVAPIPE";

/// Where `tools/lavapipe.sh` installs it.
fn prefix() -> PathBuf {
    let folder = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let cache = || folder("XDG_CACHE_HOME").or_else(|| Some(folder("HOME")?.join(".cache")));
    folder("SEEDANCE_LAVAPIPE").or_else(|| Some(cache()?.join("seedance/lavapipe"))).expect("HOME is set")
}

/// Runs `test`, which must be the whole body of a `#[test]`, with the newer lavapipe as [`DEVICE`](crate::DEVICE).
/// A device that `SEEDANCE_DEVICE` names is used in its place.
#[track_caller]
pub fn on_newer_lavapipe(test: impl FnOnce()) {
    if env::var_os(IS_INSIDE).is_some() || env::var_os("SEEDANCE_DEVICE").is_some() {
        return test();
    }
    let (prefix, thread) = (prefix(), std::thread::current());
    let driver = prefix.join(format!("share/vulkan/icd.d/lvp_icd.{}.json", env::consts::ARCH));
    assert!(driver.exists(), "{} is missing; tools/test installs it", driver.display());
    let inherited = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let libraries = [prefix.join("lib")].into_iter().chain(env::split_paths(&inherited).filter(|it| it.is_absolute()));
    let output = Command::new(env::current_exe().expect("the test binary has a path"))
        .args(["--exact", thread.name().expect("a test's thread has its name")])
        .env(IS_INSIDE, "1")
        .env("VK_DRIVER_FILES", driver)
        .env("VK_LAYER_PATH", prefix.join("share/vulkan/explicit_layer.d"))
        .env("LD_LIBRARY_PATH", env::join_paths(libraries).expect("no folder has a colon in its name"))
        .output()
        .expect("the test binary starts");
    let [report, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success() && report.contains(" 1 passed;"), "{}\n{report}{errors}", output.status);
}
