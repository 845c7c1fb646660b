//! The pictures of the last frame.

use std::error::Error;

use relight_demo::Rig;

type Pixels = Vec<[u8; 3]>;
type Png = Vec<u8>;

/// The name and the PNG file of each. `is_shaded` is whether the last frame shaded anything.
pub(crate) fn pictures(rig: &Rig, threshold: f32, is_shaded: bool) -> Result<Vec<(&str, Png)>, Box<dyn Error>> {
    let [width, height, _] = rig.full.frame().region(0, 0).extent;
    let incremental = rig.meter.picture(rig.incremental.frame())?;
    let full = rig.meter.picture(rig.full.frame())?;

    // The pixels that were kept are dimmed.
    let masked =
        |(color, is_masked): (&[u8; 3], bool)| if is_shaded && is_masked { *color } else { color.map(|it| it / 5) };
    let mask: Pixels = incremental.iter().zip(rig.incremental.read_mask()?).map(masked).collect();

    // White is twice the threshold.
    let difference = |(a, b): (&[u8; 3], &[u8; 3])| {
        let largest = a.iter().zip(b).fold(0, |largest, (a, b)| a.abs_diff(*b).max(largest));
        [(f32::from(largest) / (2.0 * threshold)) as u8; 3]
    };
    let error: Pixels = incremental.iter().zip(&full).map(difference).collect();

    let named = [("incremental.png", incremental), ("full.png", full), ("mask.png", mask), ("error.png", error)];
    named.into_iter().map(|(name, pixels)| Ok((name, png([width, height], &pixels)?))).collect()
}

fn png([width, height]: [u32; 2], pixels: &Pixels) -> Result<Png, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.as_flattened())?;
    writer.finish()?;
    Ok(file)
}
