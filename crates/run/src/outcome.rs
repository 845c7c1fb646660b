//! What a run leaves behind.

use seedance::Reflection;
use seedance::blob::{BaseType, Binding, Scalar, Value};

use crate::block::{Block, Place};
use crate::job::{Contents, Work};
use crate::texture::Texture;
use crate::{Job, Picture};

#[derive(Clone, Debug)]
pub struct Outcome<'a> {
    reflection: &'a Reflection,
    picture: Option<Picture>,
    buffers: Vec<Block<'a>>,
}

/// Where the results of one way to run a job are.
pub(crate) trait Results {
    /// The pixels of a draw.
    fn target(&mut self) -> Vec<[u8; 4]>;
    fn buffer(&mut self, binding: &Binding) -> Vec<u8>;
    fn image(&mut self, binding: &Binding, texture: &Texture) -> Picture;
}

impl<'a> Outcome<'a> {
    pub(crate) fn gather(job: &Job<'a>, mut results: impl Results) -> Self {
        let picture = match job.work {
            Work::Draw(_, components @ 1..) => {
                // What the shader does not write is undefined on a device.
                let mut pixels = results.target();
                pixels.iter_mut().for_each(|pixel| pixel[components..].copy_from_slice(&[0, 0, 0, 255][components..]));
                Some(Picture { size: job.size, pixels })
            }
            _ => job.written_image().map(|(binding, texture)| results.image(binding, texture)),
        };
        let buffers = job.written().filter_map(|descriptor| match descriptor.contents {
            Contents::Block(Block { name, layout, .. }) => {
                Some(Block { name, layout, bytes: results.buffer(descriptor.binding) })
            }
            _ => None,
        });
        Self { reflection: job.shader.reflection(), picture, buffers: buffers.collect() }
    }

    /// The color at location 0, or else the first storage image that the shader writes.
    pub fn picture(&self) -> Option<&Picture> {
        self.picture.as_ref()
    }

    /// The bytes of each storage buffer that the shader may write, in the order of their bindings.
    pub fn buffers(&self) -> impl Iterator<Item = &[u8]> {
        self.buffers.iter().map(|block| &block.bytes[..])
    }

    /// The same buffers as a JSON object, with a line for each member. Names in GLSL need no escapes.
    pub fn buffers_as_json(&self) -> String {
        let blocks = self.buffers.iter().map(|block| {
            let members = block.members().map(|(name, place)| format!("\n    \"{name}\": {}", self.json(block, place)));
            format!("\n  \"{}\": {{{}\n  }}", block.name, join(members, ","))
        });
        format!("{{{}\n}}\n", join(blocks, ","))
    }

    fn json(&self, block: &Block<'a>, place: Place<'a>) -> String {
        let list = |items: &[String]| format!("[{}]", items.join(", "));
        if let [outer, ..] = place.array {
            return list(&Vec::from_iter((0..block.length(outer)).map(|i| self.json(block, place.element(i)))));
        }
        if let Some(members) = place.members(self.reflection) {
            let members = members.map(|(name, member)| format!("\"{name}\": {}", self.json(block, member)));
            return format!("{{{}}}", join(members, ", "));
        }
        let numbers: Vec<_> = place.components().map(|component| number(block.read(component))).collect();
        match place.base {
            BaseType::Scalar(_) => numbers.concat(),
            BaseType::Matrix { rows, .. } => list(&Vec::from_iter(numbers.chunks(rows.into()).map(list))),
            _ => list(&numbers),
        }
    }
}

fn join(items: impl Iterator<Item = String>, separator: &str) -> String {
    items.collect::<Vec<_>>().join(separator)
}

/// JSON has no number for an infinity or a NaN, so those are strings.
fn number(value: Value) -> String {
    match (value.as_float(), value.as_integer()) {
        (Some(float), _) if !float.is_finite() => format!("\"{float}\""),
        (Some(float), _) if value.scalar() == Scalar::F64 => format!("{float:?}"),
        (Some(float), _) => format!("{:?}", float as f32),
        (_, Some(integer)) => integer.to_string(),
        _ => (value.to_bits() != 0).to_string(),
    }
}
