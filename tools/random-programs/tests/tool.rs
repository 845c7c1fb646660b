//! A short run of the tool, and proof that it sees a fault.

use std::process::Command;

/// The exit status and what was printed.
fn run(arguments: &str) -> (Option<i32>, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_seedance-random-programs"))
        .args(arguments.split(' '))
        .env("GALLIVM_PERF", "nopt")
        .output()
        .expect("the tool starts");
    (output.status.code(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into())
}

#[test]
fn every_build_of_random_programs_computes_the_same() {
    let (status, report) = run("--count 100");
    assert_eq!(status, Some(0), "{report}");
    assert_eq!(report.matches("agrees on 100 of 100").count(), 6, "{report}");
}

#[test]
fn a_fault_is_seen_on_the_device() {
    let (status, report) = run("--count 20 --plant floor=ceil --interpret --dispatch speed --no-shrink");
    assert_eq!(status, Some(1), "{report}");
    assert!(report.contains("`speed` on the device differs") && !report.contains("20 of 20"), "{report}");
}

#[test]
fn a_fault_is_shrunk_to_a_few_lines() {
    let (status, report) = run("--count 20 --plant floor=ceil --interpret speed --dispatch --no-validate");
    assert_eq!(status, Some(1), "{report}");
    let shader = report.lines().skip_while(|line| *line != "#version 460").take_while(|line| !line.starts_with("//"));
    let shader = Vec::from_iter(shader);
    assert!(shader.len() <= 60 && shader.iter().any(|line| line.contains("floor(")), "{report}");
}

#[test]
fn a_seed_gives_one_program_whatever_it_is_packed_with() {
    let program = |arguments| {
        let (_, shader) = run(arguments);
        // Ids of specialization constants count up through a pack.
        Vec::from_iter(shader.lines().filter(|it| it.contains("p7_") && !it.contains("SPECIALIZED")).map(String::from))
    };
    let alone = program("--print --from 7 --count 1");
    assert!(alone.len() > 10);
    assert_eq!(alone, program("--print --from 2 --count 10"));
}
