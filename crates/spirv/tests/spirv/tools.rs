//! Validation, disassembly and debug information.

use std::io::Write;
use std::process::{Command, Stdio};

use libtest_mimic::Trial;
use seedance_source::{Pos, Span};
use seedance_spirv::{
    BlockLayout, DebugInfo, EmitOptions, Language, SourceFile, SourceLine, Sources, SpirvVersion, Target, Validation,
    VulkanVersion, disassemble, validate,
};

use crate::{emit_valid, options, parse, trials};

const LOOPS: &str = include_str!("cases/loops.ir");

pub(crate) fn trials() -> Vec<Trial> {
    trials![
        every_pair_of_versions_is_validated,
        a_broken_module_is_refused,
        a_capability_that_no_validator_knows_is_not_a_refusal,
        scalar_layout_is_allowed_only_where_it_is_used,
        a_truncated_module_is_not_disassembled,
        a_constant_operation_keeps_all_its_literals,
        no_debug_information_means_no_names,
        full_debug_information_has_sources_and_lines,
    ]
}

pub(crate) fn assemble(listing: &str, target: Target) -> Vec<u32> {
    let mut command = Command::new("spirv-as");
    command.args(["--target-env", target.environment(), "-o", "-", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().expect("spirv-as is on PATH");
    child.stdin.take().unwrap().write_all(listing.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "spirv-as refused\n{listing}");
    output.stdout.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

fn every_pair_of_versions_is_validated() {
    let module = parse(LOOPS);
    for (vulkan, spirv) in VulkanVersion::ALL.into_iter().flat_map(|v| SpirvVersion::ALL.map(|s| (v, s))) {
        let words = emit_valid(&module, &EmitOptions { target: Target { vulkan, spirv }, ..EmitOptions::default() });
        assert_eq!(words[1].to_be_bytes(), [0, 1, spirv.minor(), 0]);
    }
}

fn sample() -> Vec<u32> {
    emit_valid(&parse(LOOPS), &EmitOptions::default())
}

fn a_broken_module_is_refused() {
    let mut words = sample();
    words.pop();
    let verdict = validate(&words, Target::default(), BlockLayout::Standard);
    assert!(matches!(&verdict, Validation::Refused(why) if why.contains("OpFunctionEnd")), "{verdict:?}");
}

fn a_capability_that_no_validator_knows_is_not_a_refusal() {
    let mut words = sample();
    words[6] = 999_999;
    let verdict = validate(&words, Target::default(), BlockLayout::Standard);
    assert!(matches!(verdict, Validation::NotValidated(_)), "{verdict:?}");
}

fn scalar_layout_is_allowed_only_where_it_is_used() {
    assert_eq!(BlockLayout::of(&parse(LOOPS)), BlockLayout::Standard);
    let words = emit_valid(&parse(include_str!("cases/scalar_layout.ir")), &EmitOptions::default());
    assert!(matches!(validate(&words, Target::default(), BlockLayout::Standard), Validation::Refused(_)));
}

fn a_truncated_module_is_not_disassembled() {
    assert!(disassemble(&[]).is_err());
    assert!(disassemble(&sample()[..6]).is_err());
}

fn a_constant_operation_keeps_all_its_literals() {
    let listing = "%1 = OpTypeBool\n%2 = OpTypeVector %1 2\n%3 = OpConstantNull %2\n\
        %4 = OpSpecConstantOp %2 VectorShuffle %3 %3 3 0";
    let again = disassemble(&assemble(listing, Target::default())).unwrap();
    assert!(again.contains("%4 = OpSpecConstantOp %v2bool VectorShuffle %3 %3 3 0"), "{again}");
}

fn no_debug_information_means_no_names() {
    let words = emit_valid(&parse(LOOPS), &EmitOptions { debug: DebugInfo::None, ..options(VulkanVersion::V1_0) });
    let listing = disassemble(&words).unwrap();
    assert!(!listing.contains("Name") && !listing.contains("OpSource"), "{listing}");
}

/// A position is a line, in each of two files by turns.
struct TwoFiles(String);

impl Sources for TwoFiles {
    fn files(&self) -> Vec<SourceFile<'_>> {
        vec![SourceFile { name: "a \"b\"\\c.comp", text: &self.0 }, SourceFile { name: "d.glsl", text: "x\0\ny" }]
    }

    fn locate(&self, span: Span) -> Option<SourceLine> {
        Some(SourceLine { file: span.start.0 as usize % 2, line: span.start.0, offset: 0 })
    }
}

fn full_debug_information_has_sources_and_lines() {
    let mut module = parse(LOOPS);
    for function in module.functions.values_mut() {
        function.span = Span::new(Pos(1000), Pos(1000));
        for (line, inst) in (1..).zip(function.all_insts()) {
            function[inst].span = Span::new(Pos(line), Pos(line));
        }
    }
    let sources = TwoFiles("é".repeat(150_000));
    let language = Language { version: 310, es: true };
    let words =
        emit_valid(&module, &EmitOptions { debug: DebugInfo::Full(&sources), language, target: Target::default() });
    let listing = disassemble(&words).unwrap();
    assert_eq!(assemble(&listing, Target::default()).len(), words.len());
    assert_eq!(listing.matches('é').count(), 150_000);
    let expected = [r#"OpString "a \"b\"\\c.comp""#, "OpSource ESSL 310 %2 \"x \ny\"", "OpSourceContinued"];
    for expected in expected.into_iter().chain(["OpLine %1 1000 0", "OpLine %1 2 0", "OpLine %2 3 0"]) {
        assert!(listing.contains(expected), "no {expected}");
    }
}
