//! Runs any module in place of a job's own, and reads all that it writes at full precision.

use std::time::Duration;

use seedance::blob::{BaseType, Scalar, Value, Variable};
use seedance_vulkan::{Compare, Device, Draw, Format, Output};

use crate::Job;
use crate::error::Result;
use crate::job::{Contents, Descriptor};
use crate::texture::Texture;

/// The numbers in one output, buffer or image.
#[derive(Clone, Debug)]
pub struct Reading {
    pub name: String,
    pub values: Vec<Number>,
    /// How many values make a pixel. In a buffer it is 1.
    pub channels: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Float(f64),
    /// A float that an image has rounded to a multiple of the step that follows it.
    Quantized(f64, f64),
    Integer(i128),
}

impl Job<'_> {
    /// Runs `words`, another build of the job's shader, with a 32-bit target for each output.
    pub fn readings(&self, words: &[u32], device: &Device) -> Result<Vec<Reading>> {
        let output = self.submit(words, |draw| self.full_targets(draw), |job, resources| device.run(job, resources))?;
        let colors = self.colors().map(|(variable, location)| read_color(&output, variable, location));
        let depth = output.depth().map(|depths| {
            let values = depths.into_iter().map(|depth| Number::Float(depth.into())).collect();
            Reading { name: "gl_FragDepth".into(), values, channels: 1 }
        });
        Ok(colors.chain(depth).chain(self.written().filter_map(|it| self.read_resource(&output, it))).collect())
    }

    /// The device's median time for `words` over some runs, with a 32-bit target for each output.
    pub fn time(&self, words: &[u32], device: &Device, runs: u16) -> Result<Duration> {
        let timing = self.submit(words, |it| self.full_targets(it), |job, resources| device.time(job, resources, runs));
        Ok(timing?.median())
    }

    /// Each output, at each of its locations.
    fn colors(&self) -> impl Iterator<Item = (&Variable, u32)> {
        let outputs = self.shader.reflection().outputs.iter();
        outputs.flat_map(|output| (output.location..output.location + output.locations).map(move |it| (output, it)))
    }

    fn full_targets(&self, draw: Draw) -> Draw {
        let count = self.colors().map(|(_, location)| location + 1).max().unwrap_or(0);
        let draw = (0..count).fold(draw, |draw, location| {
            draw.target(match self.colors().find(|it| it.1 == location).map(|(output, _)| shape(output).0) {
                Some(Scalar::U32) => Format::Rgba32Uint,
                Some(Scalar::I32) => Format::Rgba32Sint,
                _ => Format::Rgba32Float,
            })
        });
        let writes_depth = self.shader.reflection().built_in_outputs.iter().any(|name| name == "FragDepth");
        if writes_depth { draw.depth(Compare::Always, 0.0) } else { draw }
    }

    fn read_resource(&self, output: &Output, Descriptor { binding, contents }: &Descriptor<'_>) -> Option<Reading> {
        let bytes = output.read((binding.set, binding.binding))?;
        let (values, channels) = match contents {
            Contents::Block(block) => {
                let mut block = block.clone();
                block.bytes = bytes;
                (block.components(self.shader.reflection()).into_iter().map(|it| number(block.read(it))).collect(), 1)
            }
            Contents::Texture(Texture { format, .. }) => {
                let number = |channel| match format.step() {
                    _ if format.is_integer() => Number::Integer(channel as i128),
                    Some(step) => Number::Quantized(channel, step),
                    None => Number::Float(channel),
                };
                (format.decode(&bytes).flatten().map(number).collect(), 4)
            }
            Contents::Sampler | Contents::Unused => return None,
        };
        Some(Reading { name: binding.name.clone(), values, channels })
    }
}

/// What an output has at one location.
fn shape(output: &Variable) -> (Scalar, usize) {
    match output.ty.base {
        BaseType::Scalar(scalar) => (scalar, 1),
        BaseType::Vector(scalar, len) => (scalar, len.into()),
        _ => (Scalar::F32, 4),
    }
}

fn read_color(output: &Output, variable: &Variable, location: u32) -> Reading {
    let (scalar, channels) = shape(variable);
    let stored = if matches!(scalar, Scalar::U32 | Scalar::I32) { scalar } else { Scalar::F32 };
    let pixels = output.color::<[u32; 4]>(location as usize).expect("each location has a target");
    let words = pixels.into_iter().flat_map(|pixel| pixel.into_iter().skip(variable.component as usize).take(channels));
    let values = words.map(|word| number(Value::from_bits(stored, word.into()))).collect();
    Reading { name: variable.name.clone(), values, channels }
}

fn number(value: Value) -> Number {
    value.as_float().map_or(Number::Integer(value.as_integer().unwrap_or(value.to_bits().into())), Number::Float)
}
