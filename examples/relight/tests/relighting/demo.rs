//! The demo's command line.

use std::fs::{self, File};
use std::io::BufReader;
use std::process::Command;

use super::*;

fn demo(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_relight-demo"));
    command.args(arguments.split(' ')).env("SEEDANCE_DEVICE", DEVICE.name());
    command
}

#[test]
fn it_writes_four_pictures_and_a_report() {
    let out = tempfile::tempdir().unwrap();
    let output = demo("--size 96x54 --lights 64 --speed 5 --frames 2 --out").arg(out.path()).output().unwrap();
    assert!(output.status.success(), "{output:?}");

    let report: serde_json::Value = serde_json::from_slice(&fs::read(out.path().join("report.json")).unwrap()).unwrap();
    let figure = |key: &str| report[key].as_f64().unwrap() as f32;
    assert!((0.001..0.2).contains(&figure("shaded_fraction")), "{report}");
    assert!(figure("p99_error") <= THRESHOLD && (0.001..2.0 * THRESHOLD).contains(&figure("max_error")), "{report}");
    assert!(figure("full_ms") > 0.0 && figure("incremental_ms") > 0.0, "{report}");

    for name in ["incremental.png", "full.png", "mask.png", "error.png"] {
        let file = BufReader::new(File::open(out.path().join(name)).unwrap());
        assert_eq!(png::Decoder::new(file).read_info().unwrap().info().size(), (96, 54));
    }
}

#[test]
fn it_refuses_what_it_cannot_show() {
    for (arguments, words) in [("--size 640", "WxH"), ("--frames 0", "--frames"), ("--moving 257", "only 256 lights")] {
        let output = demo(arguments).output().unwrap();
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(words), "{output:?}");
    }
}
