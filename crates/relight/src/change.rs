//! Which changes of a scene pass the threshold.
//!
//! The host knows nothing of the surfaces, so it measures a light's change as a part of its intensity. Such a change
//! shows as at most 0.19 of that part, which leaves most of the threshold to the pixels.

use crate::builder::Settings;
use crate::light::Kind;
use crate::{Light, Scene, distance};

/// A move by the light's radius can take a pixel across half a penumbra, and counts as this much.
const MOVE_BY_RADIUS: f32 = 4.0;

/// The seconds over which a change of a rate is weighed, unless the shutter is open for longer.
const HORIZON: f32 = 1.0 / 30.0;

/// The indices are ascending, and include those of what has been added or removed.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Changes {
    pub materials: bool,
    /// Whether no pixel can be kept.
    pub everything: bool,
    pub lights: Vec<usize>,
    pub occluders: Vec<usize>,
}

impl Changes {
    /// A light whose change is at most `threshold` is left out.
    pub(crate) fn between(previous: &Scene, current: &Scene, threshold: f32, settings: &Settings) -> Self {
        let materials = previous.materials != current.materials;
        let seconds = settings.shutter.max(HORIZON);
        let is_like = |a: &Light, b: &Light| a == b || threshold > 0.0 && light_change(a, b, seconds) <= threshold;
        Self {
            materials,
            everything: materials || previous.camera != current.camera || previous.ambient != current.ambient,
            lights: unlike(&previous.lights, &current.lights, is_like),
            occluders: unlike(&previous.occluders, &current.occluders, PartialEq::eq),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The lights that were left out stay as they were, so that their changes add up until they pass.
    pub(crate) fn apply(&self, kept: &mut Scene, current: &Scene) {
        let Scene { camera, ambient, materials, lights, occluders } = current;
        (kept.camera, kept.ambient) = (*camera, *ambient);
        kept.materials.clone_from(materials);
        kept.occluders.clone_from(occluders);
        kept.lights.truncate(lights.len());
        kept.lights.extend_from_slice(&lights[kept.lights.len()..]);
        for &index in self.lights.iter().filter(|&&index| index < lights.len()) {
            kept.lights[index] = lights[index];
        }
    }
}

fn unlike<T>(previous: &[T], current: &[T], is_like: impl Fn(&T, &T) -> bool) -> Vec<usize> {
    let has_changed = |&index: &usize| !previous.get(index).zip(current.get(index)).is_some_and(|(a, b)| is_like(a, b));
    (0..previous.len().max(current.len())).filter(has_changed).collect()
}

fn light_change(a: &Light, b: &Light, seconds: f32) -> f32 {
    if (a.kind, a.range, a.radius) != (b.kind, b.range, b.radius) {
        return f32::INFINITY;
    }
    let channels = a.color.iter().zip(b.color).map(|(first, second)| (first * a.intensity, second * b.intensity));
    // In this order a NaN is the largest, so that it passes and is refused.
    let dimming = channels.map(|(a, b)| part(a - b, a.max(b)).abs()).max_by(f32::total_cmp).unwrap_or_default()
        + part((a.intensity_rate - b.intensity_rate).abs() * seconds, a.intensity.max(b.intensity));
    let shift = distance(a.position, b.position) + distance(a.velocity, b.velocity) * seconds;
    let turn =
        distance(a.unit_direction(), b.unit_direction()) + distance(a.direction_rate, b.direction_rate) * seconds;
    let motion = match a.kind {
        _ if (shift + turn).is_nan() => f32::INFINITY,
        Kind::Point => part(shift, a.radius),
        Kind::Spot { cos_inner, cos_outer } => part(shift, a.radius) + part(turn, cos_inner - cos_outer),
        Kind::Directional => part(turn, a.radius),
    };
    dimming + MOVE_BY_RADIUS * motion
}

/// No change is no part even of nothing.
fn part(change: f32, whole: f32) -> f32 {
    if change == 0.0 { 0.0 } else { change / whole }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lamp() -> Light {
        Light::point([0.0; 3], [1.0, 0.5, 0.0], 10.0, 4.0)
    }

    fn changes(previous: &Scene, current: &Scene) -> Changes {
        Changes::between(previous, current, 0.025, &Settings::default())
    }

    fn passes(first: Light, change: impl FnOnce(&mut Light)) -> bool {
        let mut second = first;
        change(&mut second);
        let [previous, current] = [first, second].map(|light| Scene { lights: vec![light], ..Scene::default() });
        !changes(&previous, &current).is_empty()
    }

    #[test]
    fn only_a_change_above_the_threshold_passes() {
        assert!(!passes(lamp(), |light| light.intensity = 9.8));
        assert!(passes(lamp(), |light| light.intensity = 9.7));
        assert!(passes(lamp(), |light| light.color[2] = 0.001));
        assert!(!passes(lamp(), |light| light.position[1] = 0.0006));
        assert!(passes(lamp(), |light| light.position[1] = 0.0007));
        assert!(passes(Light { radius: 0.0, ..lamp() }, |light| light.position[1] = 1e-6));
        assert!(passes(lamp(), |light| light.velocity[0] = 1.0));
        assert!(passes(lamp(), |light| light.range = 4.001));
        assert!(!passes(lamp(), |light| light.direction = [1.0; 3]));
        assert!(passes(lamp().spot([0.0, -1.0, 0.0], 0.5, 0.7), |light| light.direction[0] = 0.01));
        assert!(!passes(Light::directional([0.0, -1.0, 0.0], [1.0; 3], 1.0), |light| light.direction[1] = -2.0));
    }

    #[test]
    fn a_light_that_is_held_back_keeps_its_old_state() {
        let mut kept = Scene { lights: vec![lamp(); 2], ..Scene::default() };
        let lights = [9.9, 5.0, 1.0].map(|intensity| Light { intensity, ..lamp() }).into();
        let current = Scene { lights, ..Scene::default() };
        let found = changes(&kept, &current);
        assert_eq!(found.lights, [1, 2]);
        found.apply(&mut kept, &current);
        assert_eq!(Vec::from_iter(kept.lights.iter().map(|light| light.intensity)), [10.0, 5.0, 1.0]);
    }
}
