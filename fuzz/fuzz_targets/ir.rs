//! Any text is parsed or refused, and a module that passes the verifier prints as text that gives it back.

#![no_main]

use seedance_ir::text::{parse, print};
use seedance_ir::verify;

seedance_fuzz::mutate_tokens!("ir.dict");

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(module) = parse(&String::from_utf8_lossy(input)).ok().filter(|it| verify(it).is_ok()) else { return };
    let printed = print(&module);
    let again = parse(&printed).unwrap_or_else(|error| panic!("{error}\n{printed}"));
    assert_eq!(verify(&again), Ok(()));
    assert_eq!(print(&again), printed);
});
