//! Calls of every function, with values worked out from the published formulas or from the geometry.
//!
//! The slope of a case is taken along all its float literals at once; a whole number without a point stays still.

use std::f64::consts::{FRAC_1_SQRT_2, PI};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Slope {
    /// It must match central differences.
    Smooth,
    /// At a kink, a singularity or a texture, it must only be finite.
    Finite,
}

pub(super) struct Case {
    pub(super) expression: String,
    pub(super) value: Vec<f64>,
    /// Relative, or for a value under 0.1 relative to that.
    pub(super) tolerance: f64,
    pub(super) slope: Slope,
}

fn smooth<const N: usize>(expression: impl Into<String>, value: [f64; N]) -> Case {
    Case { expression: expression.into(), value: value.into(), tolerance: 2e-4, slope: Slope::Smooth }
}

fn finite<const N: usize>(expression: impl Into<String>, value: [f64; N]) -> Case {
    Case { slope: Slope::Finite, ..smooth(expression, value) }
}

impl Case {
    fn within(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }
}

pub(super) fn all_cases() -> Vec<Case> {
    [math(), brdf(), light(), shadow(), normal_map(), environment(), sdf(), motion(), fog(), color(), tonemap()]
        .into_iter()
        .flatten()
        .collect()
}

fn math() -> Vec<Case> {
    vec![
        smooth("sd_safe_normalize(vec3(3.0, 0.0, -4.0))", [0.6, 0.0, -0.8]),
        finite("sd_safe_normalize(vec3(0.0))", [0.0; 3]),
        smooth("sd_frame_around(vec3(0.6, 0.0, 0.8)) * vec3(1, 2, 3)", [0.8 + 1.8, 2.0, -0.6 + 2.4]),
        smooth("determinant(sd_frame_around(vec3(0.48, 0.6, -0.64)))", [1.0]),
        smooth("vec3(0.48, 0.6, -0.64) * sd_frame_around(vec3(0.48, 0.6, -0.64))", [0.0, 0.0, 1.0]),
        smooth("sd_frame_around(vec3(0.0, 0.0, -1.0)) * vec3(1, 2, 3)", [1.0, -2.0, -3.0]),
    ]
}

/// `n`, `v` and `l`, and the cosines between them and the half vector.
const DIRECTIONS: &str = "vec3(0.0, 0.0, 1.0), vec3(0.6, 0.0, 0.8), vec3(0.0, 0.8, 0.6)";
const N_DOT_V: f64 = 0.8;
const N_DOT_L: f64 = 0.6;
const V_DOT_H: f64 = 0.860_232_526_7;
const N_DOT_H: f64 = 0.7 / V_DOT_H;

const MATERIAL: &str = "SdMaterial(vec3(0.9, 0.5, 0.1), 0.25, 0.6)";
const ALBEDO: [f64; 3] = [0.9, 0.5, 0.1];

fn schlick(f0: f64, cosine: f64) -> f64 {
    f0 + (1.0 - f0) * (1.0 - cosine).powi(5)
}

fn tangent_squared(cosine: f64) -> f64 {
    1.0 / (cosine * cosine) - 1.0
}

/// In the form with tangents, which the library does not use.
fn distribution(cosine: f64, roughness: f64) -> f64 {
    roughness.powi(4) / (PI * cosine.powi(4) * (roughness.powi(4) + tangent_squared(cosine)).powi(2))
}

/// In the form with Smith's lambda, which the library does not use.
fn visibility(roughness: f64) -> f64 {
    let lambda = |cosine| ((1.0 + roughness.powi(4) * tangent_squared(cosine)).sqrt() - 1.0) / 2.0;
    1.0 / (1.0 + lambda(N_DOT_V) + lambda(N_DOT_L)) / (4.0 * N_DOT_V * N_DOT_L)
}

fn ggx(f0: f64, roughness: f64) -> f64 {
    distribution(N_DOT_H, roughness) * visibility(roughness) * schlick(f0, V_DOT_H)
}

fn passed(f0: f64, amount: f64) -> f64 {
    (1.0 - amount * schlick(f0, N_DOT_V)) * (1.0 - amount * schlick(f0, N_DOT_L))
}

fn f0(albedo: f64) -> f64 {
    0.03 + 0.25 * albedo
}

fn material(albedo: f64) -> f64 {
    ggx(f0(albedo), 0.6) + passed(f0(albedo), 1.0) * 0.75 * albedo / PI
}

fn brdf() -> Vec<Case> {
    let blinn_phong = 12.0 * 14.0 / (8.0 * PI * (1.0 / 32.0 + 10.0)) * N_DOT_H.powi(10);
    vec![
        smooth("sd_lambert(vec3(0.9, 0.5, 0.1))", ALBEDO.map(|albedo| albedo / PI)),
        smooth("sd_schlick(vec3(0.9, 0.5, 0.1), 0.3)", ALBEDO.map(|f0| schlick(f0, 0.3))),
        smooth("sd_ggx_alpha(0.5)", [0.25]),
        smooth("sd_ggx_alpha(0.0)", [0.045 * 0.045]),
        smooth("sd_ggx_distribution(0.9, 0.5)", [distribution(0.9, 0.5)]),
        finite("sd_ggx_distribution(1.0, 0.0)", [distribution(1.0, 0.045)]),
        smooth("sd_smith_visibility(0.8, 0.6, 0.7)", [visibility(0.7)]),
        smooth(format!("sd_ggx(vec3(0.9, 0.5, 0.1), 0.6, {DIRECTIONS})"), ALBEDO.map(|f0| ggx(f0, 0.6))),
        finite("sd_ggx(vec3(0.5), 1.0, vec3(0, 0, 1), vec3(1.0, 0, 0), vec3(-1.0, 0, 0))", [2500.0 / PI; 3]),
        smooth(format!("sd_blinn_phong(vec3(0.9, 0.5, 0.1), 10.0, {DIRECTIONS})"), ALBEDO.map(|it| it * blinn_phong)),
        smooth("sd_blinn_phong(vec3(1.0), 0.5, vec3(0, 0, -1.0), vec3(0, 0, 1.0), vec3(0, 0, 1.0))", [0.0; 3]),
        smooth(format!("sd_material_f0({MATERIAL})"), ALBEDO.map(f0)),
        smooth(format!("sd_material_brdf({MATERIAL}, {DIRECTIONS})"), ALBEDO.map(material)),
        smooth(
            format!("sd_clear_coat(vec3(0.9, 0.5, 0.1), 0.7, 0.4, {DIRECTIONS})"),
            ALBEDO.map(|base| base * passed(0.04, 0.7) + 0.7 * ggx(0.04, 0.4)),
        ),
        smooth("vec3(sd_toon(-0.5, 4.0, 0.2), sd_toon(0.4, 4.0, 0.2), sd_toon(0.525, 4.0, 0.2))", [0.0, 0.5, 0.625]),
        finite("sd_toon(1.0, 4.0, 0.2)", [1.0]),
    ]
}

fn light() -> Vec<Case> {
    // Each is 2 away from (1, 1, 1) along `l`, and the spot light's axis is at the cosine 0.6 from there.
    let point = "sd_point_light(vec3(1.0, 2.6, 2.2), vec3(1.0, 0.5, 0.25), 8.0, 4.0)";
    let spot = "sd_spot_light(vec3(1.0, 2.6, 2.2), vec3(0.0, 0.0, -3.0), vec3(1.0, 0.5, 0.25), 8.0, 4.0, 0.5, 1.2)";
    let sun = "sd_directional_light(vec3(0.0, -4.0, -3.0), vec3(1.0, 0.5, 0.25), 8.0)";
    let cone = ((0.6 - 1.2_f64.cos()) / (0.5_f64.cos() - 1.2_f64.cos())).powi(2);
    let lit = |strength: f64| [1.0, 0.5, 0.25].map(|color| 8.0 * color * strength);
    let falloff = (15.0_f64 / 16.0).powi(2) / 4.0;
    let shaded = |strength| std::array::from_fn::<_, 3, _>(|i| lit(strength)[i] * material(ALBEDO[i]) * N_DOT_L);
    let surface = format!("{MATERIAL}, vec3(1.0), vec3(0.0, 0.0, 1.0), vec3(0.6, 0.0, 0.8)");
    // A step of 0.002 changes the radiance by several times the tolerance, and the estimate must follow it.
    let moved = spot.replace("(1.0, 2.6, 2.2), vec3(0.0, 0.0,", "(1.002, 2.602, 2.198), vec3(0.006, -0.006,");
    let changes = "vec3(-0.002, -0.002, 0.002), vec3(-0.002, 0.002, 0.0)";
    vec![
        smooth("sd_distance_falloff(4.0, 4.0)", [falloff]),
        finite(
            "vec3(sd_distance_falloff(4.0, 0.0), sd_distance_falloff(4.0, 1.9), sd_distance_falloff(0.0, 1.0))",
            [0.25, 0.0, 1e4],
        ),
        smooth("sd_cone_falloff(0.7, 0.9, 0.5)", [0.25]),
        finite("vec2(sd_cone_falloff(0.7, 0.6, 0.6), sd_cone_falloff(0.5, 0.6, 0.6))", [1.0, 0.0]),
        smooth(format!("sd_to_light({point}, vec3(1.0))"), [0.0, 0.8, 0.6]),
        smooth(format!("sd_to_light({sun}, vec3(1.0))"), [0.0, 0.8, 0.6]),
        smooth(format!("sd_irradiance({point}, vec3(1.0))"), lit(falloff)),
        smooth(format!("sd_irradiance({spot}, vec3(1.0))"), lit(falloff * cone)),
        smooth(format!("sd_irradiance({sun}, vec3(1.0))"), lit(1.0)),
        smooth(format!("sd_shade({point}, {surface})"), shaded(falloff)),
        smooth(format!("sd_shade({sun}, {MATERIAL}, vec3(1.0), vec3(0, 0, -1.0), vec3(0, 0, -1.0))"), [0.0; 3]),
        smooth(format!("sd_shade_with_gradient({spot}, {surface}).radiance"), shaded(falloff * cone)),
        smooth(
            format!("sd_extrapolate_light(sd_shade_with_gradient({moved}, {surface}), {changes})"),
            shaded(falloff * cone),
        ),
        smooth(
            "sd_extrapolate_light(SdLightGradient(vec3(1.0), mat3(2.0), mat3(3.0)), vec3(1, -1, 0), vec3(0, 0, 1))",
            [3.0, 0.0, 4.0],
        ),
    ]
}

fn shadow() -> Vec<Case> {
    // The matrix of layer n scales depth by n + 1.
    let matrices = [1, 2, 3, 4].map(|n| format!("mat4(1.0, 0, 0, 0, 0, 1, 0, 0, 0, 0, {n}, 0, 0, 0, 0, 1)")).join(", ");
    let shadow = |z: f64, depth: f64| {
        let cascades = format!("SdCascades(mat4[]({matrices}), vec4(1, 2, 4, 8))");
        format!("sd_cascaded_shadow(floors, {cascades}, vec3(0.1, 0.1, {z:?}), {depth:?}, 0.02)")
    };
    let in_each_slice = |z: f64| format!("vec4({})", [0.5, 1.5, 3.0, 6.0].map(|depth| shadow(z, depth)).join(", "));
    vec![
        smooth(
            "sd_shadow_coordinate(mat4(2.0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1.0, 0, 0, -1, 0), vec3(1.0, -1.0, 4.0))",
            [0.75, 0.375, 0.75],
        ),
        finite("vec2(sd_shadow_pcf(wall, vec3(0.2, 0.5, 0.5)), sd_shadow_pcf(wall, vec3(0.2, 0.5, 0.2)))", [0.0, 1.0]),
        finite(
            "vec2(sd_shadow_pcf(wall, vec3(0.45, 0.5, 0.5)), sd_shadow_pcf(wall, vec3(0.55, 0.5, 0.5)))",
            [1.0 / 3.0, 2.0 / 3.0],
        ),
        finite(
            "vec2(sd_shadow_pcf_layer(floors, vec3(0.5, 0.8, 0.5), 1), sd_shadow_pcf_layer(floors, vec3(0.5), 2))",
            [1.0 / 3.0, 1.0],
        ),
        smooth("vec2(sd_cascade_index(vec4(1, 2, 4, 8), 0.5), sd_cascade_index(vec4(1, 2, 4, 8), 3.0))", [0.0, 2.0]),
        smooth("sd_cascade_index(vec4(1, 2, 2, 2), 3.0)", [4.0]),
        finite(in_each_slice(0.204), [1.0; 4]),
        finite(in_each_slice(0.225), [0.0; 4]),
        finite(shadow(0.225, 9.0), [1.0]),
    ]
}

fn normal_map() -> Vec<Case> {
    let frame = |uv: &str| {
        format!(
            "sd_derivative_frame(vec3(0.0, 0.0, 2.0), vec3(0.1, 0.1, 0.0), vec3(-0.1, 0.2, 0.0), {uv}) * vec3(1, 2, 3)"
        )
    };
    vec![
        smooth("sd_unpack_normal(vec2(0.8, 0.5), 1.0)", [0.6, 0.0, 0.8]),
        smooth("sd_unpack_normal(vec2(0.5, 0.9), 0.75)", [0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2]),
        smooth("sd_unpack_normal(vec2(1.0, 1.0), 0)", [0.0, 0.0, 1.0]),
        smooth("sd_tangent_frame(vec3(0.0, 2.0, 0.0), vec4(3.0, 1.0, 0.0, -1.0)) * vec3(1, 2, 3)", [1.0, 3.0, 2.0]),
        // u is 2x, and v is 3y or -3y.
        smooth(frame("vec2(0.2, 0.3), vec2(-0.2, 0.6)"), [1.0, 2.0, 3.0]),
        smooth(frame("vec2(0.2, -0.3), vec2(-0.2, -0.6)"), [1.0, -2.0, 3.0]),
        finite(frame("vec2(0), vec2(0)"), [0.0, 0.0, 3.0]),
    ]
}

fn environment() -> Vec<Case> {
    // The share of cosine-weighted directions that meet the facing side of a cube.
    let facing = 4.0 / PI * FRAC_1_SQRT_2 * FRAC_1_SQRT_2.atan();
    let edge = 0.5 * (-4.64_f64).exp2() + 0.028_75;
    let reflected = ALBEDO.map(|albedo| f0(albedo) * 0.8 + 0.1);
    let scattered = |i: usize| (1.0 - reflected[i]) * ALBEDO[i] * 0.75;
    vec![
        smooth("sd_hammersley(6u, 8u)", [6.5 / 8.0, 0.375]),
        // Half of the normals lean by a tangent of less than alpha.
        smooth("sd_ggx_sample(vec2(0.5, 0.25), 0.5)", [0.0, 0.25, 1.0].map(|it| it / 1.0625_f64.sqrt())),
        finite("sd_ggx_sample(vec2(0.0, 0.0), 0.5)", [0.0, 0.0, 1.0]),
        // A mirror reflects by Fresnel alone.
        smooth("sd_integrate_split_sum(0.5, 0.06, 16u)", [31.0 / 32.0, 1.0 / 32.0]).within(2e-3),
        finite("dot(sd_integrate_split_sum(1.0, 1.0, 256u), vec2(1))", [1.0 - 2.0_f64.ln()]).within(2e-3),
        smooth("sd_approximate_split_sum(0.5, 0.5)", [0.754 - 1.04 * edge, 1.04 * edge - 0.029]),
        finite("sd_prefilter_specular(sky, vec3(0.0, 1.0, 0.0), 0.0, 16u)", [1.0, 1.0, 0.0]),
        finite("sd_prefilter_specular(sky, vec3(0.0, 1.0, 0.0), 1.0, 1024u)", [1.0, facing, 0.0]).within(0.02),
        finite("sd_prefilter_diffuse(sky, vec3(0.0, 1.0, 0.0), 1024u)", [1.0, facing, 0.0]).within(0.02),
        // The normal points at +x, and the reflection at +y.
        finite(
            format!("sd_image_light(sky, sky, 2.0, vec2(0.8, 0.1), {MATERIAL}, vec3(1.0, 0, 0), vec3(0.28, -0.96, 0))"),
            [reflected[0] + scattered(0), reflected[1], reflected[2] * 1.2],
        )
        .within(5e-3),
    ]
}

fn sdf() -> Vec<Case> {
    let shapes = [
        ("sphere", "vec3(3.0, 0.0, 4.0), 2.0", [0.6, 0.0, 0.8, 3.0]),
        ("box", "vec3(3.9, -5.9, 0.5), vec3(1.0, 2.0, 3.0), 0.1", [0.6, -0.8, 0.0, 4.9]),
        ("box", "vec3(0.2, 1.7, 0.5), vec3(1.0, 2.0, 3.0), 0.1", [0.0, 1.0, 0.0, -0.3]),
        ("torus", "vec3(3.0, 4.0, 4.0), 2.0, 0.5", [0.36, 0.8, 0.48, 4.5]),
        ("capsule", "vec3(1.5, 3.0, 4.0), vec3(1.0, 0.0, 0.0), vec3(2.0, 0.0, 0.0), 0.5", [0.0, 0.6, 0.8, 4.5]),
        ("capsule", "vec3(5.0, 4.0, 0.0), vec3(1.0, 0.0, 0.0), vec3(2.0, 0.0, 0.0), 0.5", [0.6, 0.8, 0.0, 4.5]),
        ("cylinder", "vec3(3.0, -5.0, 4.0), 2.0, 1.0", [0.36, -0.8, 0.48, 5.0]),
        ("cylinder", "vec3(0.9, 0.1, 1.2), 2.0, 1.0", [0.6, 0.0, 0.8, -0.5]),
    ];
    let both =
        |(shape, args, value)| smooth(format!("vec4(sd_{shape}_normal({args}), sd_{shape}_distance({args}))"), value);
    let others = [
        finite("sd_box_normal(vec3(1.0, 0.5, 0.0), vec3(1.0), 0.0)", [1.0, 0.0, 0.0]),
        finite("sd_cylinder_normal(vec3(0.0, 1.0, 0.0), 2.0, 1.0)", [0.0, 1.0, 0.0]),
        finite("sd_sphere_normal(vec3(0.0), 1.0)", [0.0; 3]),
        finite("sd_capsule_distance(vec3(0, 3.0, 0), vec3(0), vec3(0), 1.0)", [2.0]),
        smooth("vec2(sd_smooth_union(1.0, 1.2, 0.4), sd_smooth_union(3.0, 1.0, 0.4))", [0.975, 1.0]),
        smooth("sd_smooth_intersection(1.0, 1.2, 0.4)", [1.225]),
    ];
    shapes.into_iter().map(both).chain(others).collect()
}

fn motion() -> Vec<Case> {
    vec![
        // At pixel 0, `dt_sample` is half way.
        smooth("sd_shutter_time(10.0, 2.0, uvec2(0), 3u, 4u)", [10.75]),
        smooth("sd_shutter_time(0.0, 2.0, uvec2(1, 0), 0u, 1u)", [-1.0 + 2.0 * 0.254_877_666]),
        // Three of the four samples are on the right half.
        finite("sd_motion_blur(ramp, vec2(0.625, 0.5), vec2(0.5, 0.25), uvec2(0), 4u)", [0.625, 0.5, 0.75, 1.0]),
    ]
}

fn fog() -> Vec<Case> {
    let through =
        |low: f64, high: f64| (-0.1 * 5.0 * ((-0.5 * low).exp() - (-0.5 * high).exp()) / (0.5 * (high - low))).exp();
    vec![
        smooth("sd_fog(0.5, 3.0)", [(-1.5_f64).exp()]),
        smooth("sd_height_fog(0.1, 0.5, vec3(0.0, 1.0, 0.0), vec3(3.0, 5.0, 0.0))", [through(1.0, 5.0)]),
        smooth("sd_height_fog(0.1, 0.5, vec3(3.0, 5.0, 0.0), vec3(0.0, 1.0, 0.0))", [through(1.0, 5.0)]),
        smooth("sd_height_fog(0.1, 0.5, vec3(0.0, 1.0, 0.0), vec3(3.0, 1.0, 4.0))", [through(0.9999, 1.0001)]),
        smooth("sd_height_fog(0.1, 0.0, vec3(0.0, 1.0, 0.0), vec3(3.0, 5.0, 0.0))", [(-0.5_f64).exp()]),
    ]
}

fn color() -> Vec<Case> {
    vec![
        smooth("sd_luminance(vec3(1.0, 0.5, 0.25))", [0.588_25]),
        smooth("sd_srgb_to_linear(vec3(0.02, 0.5, 1.0))", [0.02 / 12.92, 0.214_041, 1.0]),
        smooth("sd_linear_to_srgb(vec3(0.0, 0.214041, 1.0))", [0.0, 0.5, 1.0]),
        // The white of D65, and the red primary, by their chromaticities.
        smooth("sd_linear_to_xyz(vec3(1.0))", [0.3127 / 0.329, 1.0, 0.3583 / 0.329]),
        smooth("sd_linear_to_xyz(vec3(1.0, 0.0, 0.0))", [0.64, 0.33, 0.03].map(|it| it * 0.212_639 / 0.33)),
        smooth("sd_xyz_to_linear(sd_linear_to_xyz(vec3(0.9, 0.5, 0.1)))", ALBEDO),
        smooth("sd_linear_to_oklab(vec3(0.125))", [0.5, 0.0, 0.0]),
        smooth("sd_linear_to_oklab(vec3(1.0, 0.0, 0.0))", [0.627_955, 0.224_863, 0.125_846]),
        finite("sd_linear_to_oklab(vec3(0.0))", [0.0; 3]),
        smooth("sd_oklab_to_linear(sd_linear_to_oklab(vec3(0.9, 0.5, 0.1)))", ALBEDO),
    ]
}

fn tonemap() -> Vec<Case> {
    let hable = |x: f64| (x * (0.15 * x + 0.05) + 0.004) / (x * (0.15 * x + 0.5) + 0.06) - 0.02 / 0.3;
    vec![
        smooth("sd_tonemap_reinhard(vec3(-1.0, 1.0, 9.0), 4.0)", [0.0, 17.0 / 32.0, 1.0]),
        smooth("sd_tonemap_aces(vec3(-1.0, 1.0, 900.0))", [0.0, 2.54 / 3.16, 1.0]),
        smooth("sd_tonemap_hable(vec3(-1.0, 1.0, 90.0), 11.2)", [0.0, hable(1.0) / hable(11.2), 1.0]),
    ]
}
