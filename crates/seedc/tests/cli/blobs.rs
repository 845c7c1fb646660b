//! `blob`, and the shards that it merges.

use std::fs;

use serde_json::Value;

use crate::build::project;
use crate::scratch::*;

/// With `old/fill.seedblob`, `new/fill.seedblob` and the `delta` between them.
fn two_versions() -> Scratch {
    let scratch = project();
    scratch.succeeds("build -q --out old");
    scratch.write("the step.glsl", "#define STEP 3\n");
    scratch.succeeds("build -q --out new");
    scratch.succeeds("blob diff old/fill.seedblob new/fill.seedblob -o delta");
    scratch
}

#[test]
fn inspect_lists_the_variants_with_their_keys() {
    let scratch = two_versions();
    let json: Value = serde_json::from_str(&scratch.prints("blob inspect --json old/fill.seedblob")).unwrap();
    let variant = &json["variants"][2];
    assert_eq!([&variant["values"]["N"], &variant["stages"][0]["stage"]], ["3", "compute"]);
    let text = scratch.prints("blob inspect old/fill.seedblob");
    assert_has(&text, &format!("\n  2  {}  compute 2  N=3\n", variant["key"].as_str().unwrap()));
    assert_has(&text, "\n  set 0, binding 0: storage_buffer Data (compute)\n");
}

#[test]
fn extract_gives_what_compiling_gives() {
    let scratch = two_versions();
    scratch.succeeds("-O -DN=2 fill.comp -o alone.spv");
    scratch.succeeds("blob extract new/fill.seedblob N=2 --stage comp -o one.spv");
    scratch.succeeds("blob extract new/fill.seedblob -o all");
    assert_eq!(
        [scratch.read("one.spv"), scratch.read("all/fill.1.compute.spv")],
        [(); 2].map(|()| scratch.read("alone.spv"))
    );
    assert_has(&scratch.fails("blob extract new/fill.seedblob -o one.spv"), "more than one module");
    assert_has(&scratch.fails("blob extract new/fill.seedblob N=9"), "the axis `N` has no value `9`");
}

#[test]
fn a_patch_gives_the_new_blob_once() {
    let scratch = two_versions();
    let patch = "blob patch old/fill.seedblob delta -o old/fill.seedblob";
    scratch.succeeds(patch);
    assert_has(&scratch.fails(patch), "made from another blob");
    assert_eq!(scratch.read("old/fill.seedblob"), scratch.read("new/fill.seedblob"));
}

#[test]
fn damage_is_an_error_that_names_the_file() {
    let scratch = two_versions();
    let blob = [
        "verify bad",
        "inspect bad",
        "extract bad -o out",
        "patch bad delta -o out",
        "diff old/fill.seedblob bad -o out",
    ];
    for (name, commands) in [("old/fill.seedblob", &blob[..]), ("delta", &["patch old/fill.seedblob bad -o out"])] {
        let whole = scratch.read(name);
        let middle = whole.len() / 2;
        for damaged in [whole[..middle].to_vec(), [&whole[..middle], &[!whole[middle]], &whole[middle + 1..]].concat()]
        {
            fs::write(scratch.path("bad"), damaged).unwrap();
            for command in commands {
                assert_has(&scratch.fails(&format!("blob {command}")), "cannot use `bad`: the data is damaged");
            }
        }
    }
    assert!(!scratch.path("out").exists());
}

#[test]
fn merged_shards_are_the_whole() {
    let scratch = project();
    scratch.succeeds("build -q --out whole");
    (1..=2).for_each(|part| scratch.succeeds(&format!("build -q --shard {part}/2 --out {part}")));
    scratch.succeeds("blob verify 1/fill.seedblob");
    scratch.succeeds("blob merge 2/fill.seedblob 1/fill.seedblob -o fill.seedblob");
    scratch.succeeds("blob merge 1 2 -o merged");
    for (merged, name) in [("", "fill"), ("merged/", "fill"), ("merged/", "idle")] {
        assert_eq!(scratch.read(format!("{merged}{name}.seedblob")), scratch.read(format!("whole/{name}.seedblob")));
    }
    assert_has(&scratch.fails("blob merge 1/fill.seedblob -o x"), "shard 2/2 is missing");
    assert_has(&scratch.fails("blob inspect 1/fill.seedblob"), "merge it with the others");
    assert_has(&scratch.fails("build --shard 0/2"), "K from 1 to N");
}
