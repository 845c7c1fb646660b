//! Values for the uniforms whose meaning can be told, so that a shader runs as it would in use.

use std::collections::HashMap;

use fastrand::Rng;

/// A line of libretro's: `#pragma parameter NAME "label" default least most step`.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Parameter {
    default: f64,
    least: f64,
    most: f64,
    step: f64,
}

pub(crate) struct Parameters(HashMap<String, Parameter>);

impl Parameters {
    pub(crate) fn parse(source: &str) -> Self {
        let parse_line = |line: &str| {
            let name = line.trim_start().strip_prefix("#pragma parameter")?.split_whitespace().next()?;
            let mut numbers = line.rsplit_once('"')?.1.split_whitespace().map_while(|word| word.parse().ok());
            let (default, least, most) = (numbers.next()?, numbers.next()?, numbers.next()?);
            Some((name.to_owned(), Parameter { default, least, most, step: numbers.next().unwrap_or(0.0) }))
        };
        Self(source.lines().filter_map(parse_line).collect())
    }

    /// For [`seedance_run::Job::fill`]. With seed 0 each parameter has its default; with others, a third of them move.
    pub(crate) fn suggestions(&self, seed: u64, size: u32) -> impl FnMut(&str) -> Vec<f64> {
        let (mut random, size) = (Rng::with_seed(!seed), f64::from(size));
        move |name| match self.0.get(name) {
            Some(&Parameter { least, most, step, .. }) if seed != 0 && random.u8(..3) == 0 => {
                let offset = random.f64() * (most - least);
                vec![least + if step > 0.0 { (offset / step).round() * step } else { offset }]
            }
            Some(parameter) => vec![parameter.default],
            // A size in libretro comes with its reciprocal, and its sources are smaller than its output.
            None if name.ends_with("Size") => {
                let size = if name.starts_with("Source") || name.starts_with("Original") { size / 4.0 } else { size };
                vec![size, size, 1.0 / size, 1.0 / size]
            }
            None if name.ends_with("Count") => vec![random.u8(16..64).into()],
            None => Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parameter_has_its_default_and_then_other_steps() {
        let parameters =
            Parameters::parse("#pragma parameter MODE \"Mode 1 2\" 4.0 2 6 2\n#pragma parameter BAD \"\" 1");
        assert_eq!(parameters.suggestions(0, 64)("MODE"), [4.0]);
        assert!(parameters.suggestions(0, 64)("BAD").is_empty());
        let mut values: Vec<_> = (1..100).map(|seed| parameters.suggestions(seed, 64)("MODE")[0]).collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        assert_eq!(values, [2.0, 4.0, 6.0]);
    }
}
