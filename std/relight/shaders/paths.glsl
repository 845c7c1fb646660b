// The short paths that leave a surface: one for its specular lobe, and `frame.diffuse_paths` for the rest.
//
// A pixel's paths are the same in every frame, so its radiance changes only when the scene does.

#ifndef PATHS_GLSL
#define PATHS_GLSL

#include <seedance/environment.glsl>
#include "sets.glsl"
#include "shapes.glsl"
#include "surface.glsl"

const uint NO_OCCLUDER = ~0u;

// The parts of the light from all around that a material reflects one way.
struct Reflectance {
    vec3 specular;
    vec3 diffuse;
};

Reflectance look_up_reflectance(uint index, SdMaterial material, float cosine) {
    float place = clamp(cosine, 0.0, 1.0) * float(TABLE_COSINES - 1u);
    uint below = min(uint(place), TABLE_COSINES - 2u), entry = index * TABLE_COSINES + below;
    vec2 split_sum = mix(tables[entry], tables[entry + 1u], place - float(below));
    vec3 specular = sd_material_f0(material) * split_sum.x + split_sum.y;
    return Reflectance(specular, max(1.0 - specular, 0.0) * material.albedo * (1.0 - material.metallic));
}

Reflectance reflectance_of(Surface surface) {
    Reflectance reflectance = look_up_reflectance(surface.index, surface.material, dot(surface.normal, surface.view));
    mask_if(surface.bands > 0.0, Reflectance(vec3(0.0), surface.material.albedo), reflectance);
    return reflectance;
}

struct Path {
    vec3 start;
    vec3 direction;
    vec3 throughput;
};

uint path_count() {
    return 1u + frame.diffuse_paths;
}

Path start_path(Surface surface, Reflectance reflectance, uvec2 pixel, uint number) {
    bool is_specular = number == 0u;
    vec2 shift = vec2(dt_sample(0.0, 1.0, pixel.yx, 1u), dt_sample(0.0, 1.0, pixel * uvec2(3u, 2u), 2u));
    vec2 u = fract(shift + sd_hammersley(number, frame.diffuse_paths));
    // At roughness 1, GGX normals are spread as the cosine.
    vec3 drawn = sd_frame_around(surface.normal) * sd_ggx_sample(u, is_specular ? surface.material.roughness : 1.0);
    Path path = Path(above(surface.position, surface.normal), drawn, reflectance.diffuse / float(frame.diffuse_paths));
    if (is_specular) {
        path.direction = reflect(-surface.view, drawn);
        // The table has already left out what a facet sends into the surface.
        mask_if(dot(path.direction, surface.normal) < 0.0, reflect(path.direction, surface.normal), path.direction);
        path.throughput = reflectance.specular;
    }
    return path;
}

struct Hit {
    uint occluder; // NO_OCCLUDER if the path has ended.
    float span;
};

float enter(Occluder occluder, Path path) {
    vec3 start = path.start - occluder.bounds.xyz;
    if (occluder.radius > 0.0) {
        return enter_capsule(start, path.direction, occluder.extent, occluder.radius);
    }
    return enter_box(unrotate(occluder.rotation, start), unrotate(occluder.rotation, path.direction), occluder.extent);
}

// The first of a tile's occluders, as they are `when`, that a path meets.
Hit follow(Path path, uint tile, uint when) {
    Hit hit = Hit(NO_OCCLUDER, frame.bounce_distance);
    // A path that carries nothing, as a metal's diffuse ones do, ends where it starts.
    mask_if(largest(path.throughput) == 0.0, 0.0, hit.span);
    FOR_EACH(nearby, set_of(tile, NEARBY_OCCLUDERS)) {
        vec4 bounds = occluders[when + nearby].bounds;
        vec3 to_centre = bounds.xyz - path.start;
        vec3 gap = to_centre - path.direction * clamp(dot(to_centre, path.direction), 0.0, hit.span);
        if (squared(gap) < bounds.w * bounds.w) {
            float span = enter(occluders[when + nearby], path);
            mask_if(span < hit.span, Hit(nearby, span), hit);
        }
    }
    return hit;
}

// Where a path has met an occluder, which scatters its whole reflectance evenly.
struct Bounce {
    vec3 position;
    vec3 normal;
    vec3 weight; // What the pixel gets for each unit of irradiance here,
    vec3 glow;   // and what it gets without any lights, in place of the ambient light that is blocked.
};

Bounce bounce_at(Path path, Hit hit) {
    Occluder occluder = occluders[NOW + hit.occluder];
    vec3 position = path.start + hit.span * path.direction, local = position - occluder.bounds.xyz;
    vec3 normal = occluder.radius > 0.0
        ? sd_safe_normalize(from_axis(local, occluder.extent))
        : rotate(occluder.rotation, box_normal(unrotate(occluder.rotation, local), occluder.extent));
    Material given = materials[occluder.material];
    SdMaterial material = SdMaterial(given.albedo, given.metallic, given.roughness);
    Reflectance reflectance = look_up_reflectance(occluder.material, material, -dot(normal, path.direction));
    vec3 albedo = reflectance.specular + reflectance.diffuse;
    // The bounce fades into the ambient light, so that its limit draws no edge.
    float fraction = hit.span / frame.bounce_distance;
    vec3 share = path.throughput * (1.0 - fraction * fraction);
    vec3 glow = share * (given.emission + (albedo - 1.0) * frame.ambient);
    return Bounce(position, normal, share * sd_lambert(albedo), glow);
}

// The radiance that a light sends toward the eye by way of a bounce, without shadows.
vec3 bounced(SdLight light, Bounce bounce) {
    float cosine = max(dot(bounce.normal, sd_to_light(light, bounce.position)), 0.0);
    return bounce.weight * sd_irradiance(light, bounce.position) * cosine;
}

#endif
