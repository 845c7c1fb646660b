//! Where a pipeline finds its vertex inputs.

use ash::vk;
use seedance_blob::{Scalar, VertexInput};

use crate::driver::fixed_function;
use crate::driver::runtime::{Context, listed, texels};
use crate::error::{Error, Result, ensure};

/// The records in one vertex buffer.
#[derive(Clone, Debug)]
#[must_use]
pub struct VertexLayout {
    stride: u32,
    rate: vk::VertexInputRate,
    attributes: Vec<(String, vk::Format, u32)>,
}

impl VertexLayout {
    /// A record of `stride` bytes for each vertex.
    pub fn per_vertex(stride: u32) -> Self {
        Self { stride, rate: vk::VertexInputRate::VERTEX, attributes: Vec::new() }
    }

    /// A record of `stride` bytes for each instance.
    pub fn per_instance(stride: u32) -> Self {
        Self { rate: vk::VertexInputRate::INSTANCE, ..Self::per_vertex(stride) }
    }

    /// Feeds the input called `name`. For a matrix or an array, `format` is that of a column or an element, and the
    /// others follow it without gaps.
    pub fn attribute(mut self, name: &str, format: vk::Format, offset: u32) -> Self {
        self.attributes.push((name.into(), format, offset));
        self
    }

    /// Every input in its exact type, by location.
    pub(super) fn packed(inputs: &[VertexInput]) -> Self {
        let mut layout = Self::per_vertex(0);
        let mut alignment = 1;
        for columns in inputs.chunk_by(|a, b| a.name == b.name) {
            let (first, scalar) = (&columns[0], columns[0].scalar.size());
            let offset = layout.stride.next_multiple_of(scalar);
            layout = layout.attribute(&first.name, vk::Format::from_raw(first.vulkan_format()), offset);
            layout.stride = offset + scalar * u32::from(first.components) * columns.len() as u32;
            alignment = alignment.max(scalar);
        }
        Self { stride: layout.stride.next_multiple_of(alignment), ..layout }
    }
}

/// What a draw needs of one vertex buffer.
pub(in crate::driver::runtime) struct Feed {
    pub binding: vk::VertexInputBindingDescription,
    /// The end of the last attribute in a record.
    pub reach: u64,
    /// Of one of its inputs.
    pub name: String,
}

/// Matches layouts with the blob's `inputs`, of which the variant reads those at the locations that `is_read` accepts.
pub(super) fn resolve(
    context: &Context,
    layouts: &[VertexLayout],
    inputs: &[VertexInput],
    is_read: impl Fn(u32) -> bool,
) -> Result<(fixed_function::VertexInput, Vec<Feed>)> {
    let (mut state, mut feeds) = (fixed_function::VertexInput::default(), Vec::new());
    for (binding, layout) in (0..).zip(layouts) {
        let binding = vk::VertexInputBindingDescription { binding, stride: layout.stride, input_rate: layout.rate };
        let mut feed = Feed { binding, reach: 0, name: String::new() };
        // A mesh may have attributes that this blob does not declare.
        for (name, format, first) in &layout.attributes {
            let size = texels::block(*format).ok_or_else(|| Error::Unsupported(format!("{format:?} for `{name}`")))?.0;
            let columns = (0..).zip(inputs.iter().filter(|input| input.name == *name));
            for (column, input) in columns.filter(|(_, input)| is_read(input.location)) {
                let (location, offset) = (input.location, first.saturating_add(column * size as u32));
                ensure!(suits(*format, input.scalar), Misuse, "`{name}` is of {}, not {format:?}", input.scalar);
                ensure!(state.attributes.iter().all(|it| it.location != location), Misuse, "`{name}` is fed twice");
                let (binding, format) = (binding.binding, *format);
                state.add_attribute(
                    context,
                    vk::VertexInputAttributeDescription { location, binding, format, offset },
                )?;
                (feed.reach, feed.name) = (feed.reach.max(u64::from(offset) + size), name.clone());
            }
        }
        if feed.reach > 0 {
            state.add_binding(context, binding)?;
            feeds.push(feed);
        }
    }
    let is_fed = |input: &VertexInput| state.attributes.iter().any(|it| it.location == input.location);
    if let Some(input) = inputs.iter().find(|input| is_read(input.location) && !is_fed(input)) {
        let given = listed(layouts.iter().flat_map(|layout| &layout.attributes).map(|attribute| &*attribute.0));
        return Err(Error::Misuse(format!("no vertex layout has the input `{}`; they have: {given}", input.name)));
    }
    Ok((state, feeds))
}

fn suits(format: vk::Format, scalar: Scalar) -> bool {
    let is_wide = (vk::Format::R64_UINT..=vk::Format::R64G64B64A64_SFLOAT).contains(&format);
    texels::integer_sign(format) == super::integer_sign(scalar) && is_wide == (scalar.size() == 8)
}
