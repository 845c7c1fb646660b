//! Emits each file in `cases/` for several targets. The module must be valid, hold nothing unused, survive
//! reassembly, and meet the expectations in the file's comments:
//!
//! ```text
//! // has: OpStore %out *        some line has these words in a row; `*` is any one word
//! // lacks: OpPhi
//! // 3: OpLabel                 exactly so many lines
//! // has <1.4: OpSelect         only before SPIR-V 1.4; `>=1.4` is the opposite
//! ```

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use libtest_mimic::Trial;
use seedance_spirv::{EmitOptions, SpirvVersion, Target, VulkanVersion, disassemble};

use crate::tools::assemble;
use crate::{emit_valid, parse};

const TARGETS: [Target; 5] = [
    Target::new(VulkanVersion::V1_0),
    Target::new(VulkanVersion::V1_1),
    Target { vulkan: VulkanVersion::V1_1, spirv: SpirvVersion::V1_4 },
    Target::new(VulkanVersion::V1_2),
    Target::new(VulkanVersion::V1_3),
];

pub(crate) fn trials() -> Vec<Trial> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/spirv/cases");
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let trial = |path: &Path| {
        let text = fs::read_to_string(path).unwrap();
        Trial::test(path.file_name().unwrap().to_string_lossy(), move || {
            TARGETS.into_iter().for_each(|target| check(&text, target));
            Ok(())
        })
    };
    paths.iter().map(|path| trial(path)).collect()
}

fn check(text: &str, target: Target) {
    let words = emit_valid(&parse(text), &EmitOptions { target, ..EmitOptions::default() });
    let listing = disassemble(&words).unwrap();
    assert_nothing_is_unused(&listing, words[3]);
    let reassembled = assemble(&listing, target);
    assert_eq!(reassembled.len(), words.len());
    for listing in [listing, disassemble(&reassembled).unwrap()] {
        let met = text.lines().filter(|line| expect(line, &listing, target.spirv)).count();
        assert!(met > 0, "the file expects nothing of {target:?}");
    }
}

/// Whether `line` is an expectation for `version`. Panics if it is not met.
fn expect(line: &str, listing: &str, version: SpirvVersion) -> bool {
    let Some((head, pattern)) = line.strip_prefix("// ").and_then(|line| line.split_once(": ")) else { return false };
    let (verb, condition) = head.split_once(' ').unwrap_or((head, ">=1.0"));
    let wanted = match (verb, verb.parse()) {
        ("has", _) => 1..=usize::MAX,
        ("lacks", _) => 0..=0,
        (_, Ok(count)) => count..=count,
        _ => return false,
    };
    let (relation, minor) = condition.split_once("1.").expect("a version");
    if (version.minor() < minor.parse().unwrap()) != (relation == "<") {
        return false;
    }
    let pattern: Vec<_> = pattern.split_whitespace().collect();
    let fits = |words: &[&str]| words.iter().zip(&pattern).all(|(word, wanted)| wanted == word || *wanted == "*");
    let matches = |line: &&str| line.split_whitespace().collect::<Vec<_>>().windows(pattern.len()).any(fits);
    let found = listing.lines().filter(matches).count();
    assert!(wanted.contains(&found), "`{line}` found {found} in\n{listing}");
    true
}

fn assert_nothing_is_unused(listing: &str, bound: u32) {
    let code = listing.lines().filter(|line| !line.contains("Name ") && !line.contains("Decorate "));
    let mut mentions = HashMap::<_, u32>::new();
    code.flat_map(str::split_whitespace).for_each(|word| *mentions.entry(word).or_default() += 1);
    let definitions: Vec<_> = listing.lines().filter_map(|line| line.trim().split_once(" = ")).collect();
    assert_eq!(definitions.len() as u32 + 1, bound, "there are gaps between the ids of\n{listing}");
    for (id, definition) in definitions {
        let on_demand = ["OpType", "OpConstant", "OpExtInstImport"].iter().any(|op| definition.starts_with(op));
        assert!(!on_demand || mentions[id] > 1, "{id} is unused in\n{listing}");
    }
}
