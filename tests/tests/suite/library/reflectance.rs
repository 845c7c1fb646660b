//! The laws that a BRDF must keep, over a grid of roughness and angle of view.

use seedance_tests::{compile, compiler, dispatch};

/// What one BRDF does at one point of the grid.
struct Measured {
    roughness: f32,
    n_dot_v: f32,
    /// The fraction of even white light that it reflects.
    energy: f32,
    /// The largest relative change when `v` and `l` are swapped.
    asymmetry: f32,
}

/// The error of the sum over directions.
const QUADRATURE: f32 = 3e-3;

/// `brdf` is an expression of `roughness`, `n`, `v` and `l`. The energy has `less` taken off it.
fn measure(brdf: &str, less: &str) -> Vec<Measured> {
    let text = format!(
        "#version 450
        #include <seedance/environment.glsl>
        layout(local_size_x = 6, local_size_y = 6) in;
        layout(binding = 0) buffer Out {{ vec4 results[]; }};
        const vec3 n = vec3(0, 0, 1);
        float brdf(float roughness, vec3 v, vec3 l) {{ return ({brdf}).x; }}
        void main() {{
            float roughness = mix(0.15, 1.0, gl_LocalInvocationID.x / 5.0);
            float n_dot_v = mix(1.0, 0.1, gl_LocalInvocationID.y / 5.0);
            vec3 v = vec3(sqrt(1.0 - n_dot_v * n_dot_v), 0.0, n_dot_v);
            float energy = 0.0, asymmetry = 0.0;
            // Over half vectors, crowded toward the normal, as far as the one that reflects `v` to the horizon.
            for (int i = 0; i < 128; i++) {{
                float azimuth = SD_PI * (i + 0.5) / 128.0;
                float widest = 0.5 * (atan(v.x * cos(azimuth), v.z) + 0.5 * SD_PI);
                for (int j = 0; j < 128; j++) {{
                    float t = (j + 0.5) / 128.0, angle = widest * t * t;
                    vec3 h = vec3(sin(angle) * vec2(cos(azimuth), sin(azimuth)), cos(angle)), l = reflect(-v, h);
                    float forth = brdf(roughness, v, l), back = brdf(roughness, l, v);
                    float solid_angle = 4.0 * dot(v, h) * sin(angle) * (2.0 * widest * t / 128.0) * (SD_PI / 64.0);
                    energy += forth * l.z * solid_angle;
                    asymmetry = max(asymmetry, abs(forth - back) / max(forth, 1e-3));
                }}
            }}
            results[gl_LocalInvocationIndex] = vec4(roughness, n_dot_v, energy - ({less}), asymmetry);
        }}"
    );
    let results = dispatch(&compile(&compiler(), "energy.comp", &text), &[[f32::NAN; 4]; 36]);
    Vec::from_iter(results.into_iter().map(|[roughness, n_dot_v, energy, asymmetry]| Measured {
        roughness,
        n_dot_v,
        energy,
        asymmetry,
    }))
}

/// Checks reciprocity and that no energy is made. Where `is_lossless`, none may be lost either.
fn check(brdf: &str, is_lossless: impl Fn(&Measured) -> bool) {
    for measured @ Measured { roughness, n_dot_v, energy, asymmetry } in &measure(brdf, "0.0") {
        let least = if is_lossless(measured) { 1.0 - QUADRATURE } else { 0.01 };
        let is_lawful = (least..=1.0 + QUADRATURE).contains(energy) && *asymmetry < 1e-4;
        assert!(is_lawful, "{brdf} at roughness {roughness}, n.v {n_dot_v}: energy {energy}, asymmetry {asymmetry}");
    }
}

#[test]
fn lambert() {
    check("sd_lambert(vec3(1))", |_| true);
}

#[test]
fn ggx() {
    check("sd_ggx(vec3(1), roughness, n, v, l)", |at| at.roughness < 0.2 && at.n_dot_v > 0.9);
}

#[test]
fn blinn_phong() {
    check("sd_blinn_phong(vec3(1), exp2(10.0 - 10.0 * roughness), n, v, l)", |at| at.n_dot_v == 1.0);
}

#[test]
fn materials() {
    for metallic in [0.0, 0.5, 1.0] {
        check(&format!("sd_material_brdf(SdMaterial(vec3(1), {metallic}, roughness), n, v, l)"), |_| false);
    }
}

#[test]
fn clear_coat() {
    for base in ["sd_lambert(vec3(1))", "sd_ggx(vec3(1), 0.2, n, v, l)"] {
        check(&format!("sd_clear_coat({base}, 1.0, roughness, n, v, l)"), |_| false);
    }
}

#[test]
fn the_split_sum_is_the_integral_of_ggx() {
    let table = "dot(sd_integrate_split_sum(n_dot_v, roughness, 4096u), vec2(0.3, 1.0))";
    for Measured { roughness, n_dot_v, energy, .. } in measure("sd_ggx(vec3(0.3), roughness, n, v, l)", table) {
        assert!(energy.abs() < QUADRATURE, "off by {energy} at roughness {roughness}, n.v {n_dot_v}");
    }
}
