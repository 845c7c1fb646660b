//! How far apart two runs are, number by number.

use seedance_run::{Number, Reading};

/// A channel of a pixel, or a number in a buffer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    reading: usize,
    index: usize,
}

impl Spot {
    pub(crate) fn all(readings: &[Reading]) -> impl Iterator<Item = Self> {
        let spots = |(reading, it): (usize, &Reading)| (0..it.values.len()).map(move |index| Self { reading, index });
        readings.iter().enumerate().flat_map(spots)
    }

    fn value(self, readings: &[Reading]) -> Number {
        readings[self.reading].values[self.index]
    }

    pub(crate) fn pixel(self, readings: &[Reading]) -> &[Number] {
        let Reading { values, channels, .. } = &readings[self.reading];
        &values[self.index / channels * channels..][..*channels]
    }

    pub(crate) fn name_of_pixel(self, readings: &[Reading]) -> String {
        let Reading { name, channels, .. } = &readings[self.reading];
        format!("{name}[{}]", self.index / channels)
    }

    pub(crate) fn is_finite(self, readings: &[Reading]) -> bool {
        is_finite(&self.value(readings))
    }

    pub(crate) fn distance(self, a: &[Reading], b: &[Reading]) -> f64 {
        distance(self.value(a), self.value(b))
    }

    /// The largest distance in any channel of the pixel.
    pub(crate) fn pixel_distance(self, a: &[Reading], b: &[Reading]) -> f64 {
        self.pixel(a).iter().zip(self.pixel(b)).map(|(&a, &b)| distance(a, b)).fold(0.0, f64::max)
    }
}

fn is_finite(number: &Number) -> bool {
    !matches!(number, Number::Float(float) if !float.is_finite())
}

/// Whether a reading has two finite pixels or numbers that differ.
pub(crate) fn is_telling(readings: &[Reading]) -> bool {
    readings.iter().any(|reading| {
        let mut finite = reading.values.chunks(reading.channels).filter(|pixel| pixel.iter().all(is_finite));
        finite.next().is_some_and(|first| finite.any(|pixel| pixel != first))
    })
}

/// Between floats it is relative to the larger or to 1, less a step of an image's format. It is at most 1, which is
/// also the distance between any two integers.
fn distance(a: Number, b: Number) -> f64 {
    match (a, b) {
        _ if a == b => 0.0,
        (Number::Float(a), Number::Float(b)) if a.is_nan() && b.is_nan() => 0.0,
        (Number::Float(a), Number::Float(b)) => ((a - b).abs() / a.abs().max(b.abs()).max(1.0)).min(1.0),
        (Number::Quantized(a, step), Number::Quantized(b, _)) => ((a - b).abs() - step).clamp(0.0, 1.0),
        _ => 1.0,
    }
}

#[cfg(test)]
mod tests {
    use super::Number::*;
    use super::*;

    #[test]
    fn distances() {
        assert_eq!(distance(Float(0.25), Float(0.5)), 0.25);
        assert_eq!(distance(Float(100.0), Float(75.0)), 0.25);
        assert_eq!(distance(Float(f64::NAN), Float(f64::NAN)), 0.0);
        assert_eq!(distance(Float(f64::NAN), Float(0.0)), 1.0);
        assert_eq!(distance(Float(f64::INFINITY), Float(1e30)), 1.0);
        assert_eq!(distance(Quantized(0.25, 0.25), Quantized(0.5, 0.25)), 0.0);
        assert_eq!(distance(Integer(1 << 40), Integer((1 << 40) + 1)), 1.0);
    }
}
