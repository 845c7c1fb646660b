//! Between glslc's way of writing flags and clap's.
//!
//! glslc gives most of its long flags one dash. They are declared to clap with two, which are added to the arguments
//! before they are parsed and taken out of the help and the errors afterwards.

use std::ffi::OsString;

use crate::console::Failure;

/// The argument after one of these is its value, whatever it looks like.
const TAKE_THE_NEXT: [&str; 7] = ["-o", "-I", "-D", "-U", "-x", "-MF", "-MT"];

/// glslc's flags that change only how HLSL is compiled.
const IGNORED: [&str; 4] = ["fhlsl-16bit-types", "fhlsl-iomap", "fhlsl-functionality1", "fhlsl_functionality1"];

/// Why a flag of glslc is refused, if it is.
fn refusal(name: &str) -> Option<&'static str> {
    Some(match name {
        "flimit" | "flimit-file" | "-show-limits" => "the `gl_Max` constants are fixed",
        "fhlsl-offsets" => "give the members a `layout(offset = N)`",
        "fauto-combined-image-sampler" => "declare combined samplers in the shader",
        "fresource-set-binding" => "it is for HLSL",
        _ if name.starts_with('f') && name.ends_with("-binding-base") => "give the resources a `layout(binding = N)`",
        _ => return None,
    })
}

/// Whether `name` is of one of glslc's families of long flags. A misspelt one counts, so that it is reported whole.
fn has_one_dash(name: &str) -> bool {
    let is_feature = name.starts_with('f') && name.contains('-');
    is_feature || name.starts_with(['O', 'M', 'W']) || matches!(name, "std" | "mfmt" | "gline-tables-only")
}

/// What stands between the first dash and any `=`.
fn flag_name(argument: &[u8]) -> Option<&str> {
    str::from_utf8(argument.strip_prefix(b"-")?.split(|&byte| byte == b'=').next()?).ok()
}

pub(crate) fn for_clap(arguments: Vec<OsString>) -> Result<Vec<OsString>, Failure> {
    let mut respelt = Vec::with_capacity(arguments.len());
    let mut arguments = arguments.into_iter();
    while let Some(argument) = arguments.next() {
        let name = flag_name(argument.as_encoded_bytes()).unwrap_or_default();
        if let Some(reason) = refusal(name) {
            return Err(format!("glslc's `-{name}` is not supported: {reason}").into());
        }
        if IGNORED.contains(&name) {
            continue;
        }
        let (is_last_flag, takes_the_next) = (argument == "--", TAKE_THE_NEXT.iter().any(|&flag| argument == flag));
        let is_long = has_one_dash(name);
        respelt.push(if is_long { OsString::from_iter(["-".as_ref(), argument.as_os_str()]) } else { argument });
        if is_last_flag {
            respelt.extend(arguments.by_ref());
        } else if takes_the_next {
            respelt.extend(arguments.next());
        }
    }
    Ok(respelt)
}

/// Respells the flags in a message of clap's.
pub(crate) fn for_people(text: &str) -> String {
    text.split_inclusive('\n').map(|line| help_entry(line).unwrap_or_else(|| with_one_dash(line))).collect()
}

/// Moves a flag in the help to the column of the short ones, and leaves its description where it is.
fn help_entry(line: &str) -> Option<String> {
    let (flag, description) = line.strip_prefix("      --")?.split_once("  ")?;
    starts_with_one_dash_name(flag).then(|| format!("  -{flag}       {}", with_one_dash(description)))
}

fn with_one_dash(text: &str) -> String {
    let mut pieces = text.split("--");
    let first = pieces.next();
    let rest = pieces.flat_map(|piece| [if starts_with_one_dash_name(piece) { "-" } else { "--" }, piece]);
    first.into_iter().chain(rest).collect()
}

fn starts_with_one_dash_name(text: &str) -> bool {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').next().is_some_and(has_one_dash)
}

#[cfg(test)]
mod tests {
    use super::{for_clap, for_people};

    #[test]
    fn only_flags_gain_a_dash() {
        let arguments = "-Os -fnan-clamp -fhlsl-iomap -std=450 -o -O -DM -MT -M a.frag -- -MD".split(' ');
        let respelt = for_clap(arguments.map(Into::into).collect()).unwrap();
        assert_eq!(respelt.join(" ".as_ref()), "--Os --fnan-clamp --std=450 -o -O -DM --MT -M a.frag -- -MD");
    }

    #[test]
    fn messages_lose_it_again() {
        assert_eq!(for_people("'--std=<V>', --format and --MD"), "'-std=<V>', --format and -MD");
        assert_eq!(for_people("  -c        One\n      --MD  Two\n"), "  -c        One\n  -MD       Two\n");
    }
}
