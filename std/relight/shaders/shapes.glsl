// Rays against capsules and boxes that are centred on the origin. A ray that starts inside a shape ignores it, so an
// occluder may be a little larger than the mesh that it stands for.

#ifndef SHAPES_GLSL
#define SHAPES_GLSL

#extension GL_SEEDANCE_lighting : require

const float FAR = 1e18;

vec3 rotate(vec4 quaternion, vec3 v) {
    return v + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, v) + quaternion.w * v);
}

vec3 unrotate(vec4 quaternion, vec3 v) {
    return rotate(vec4(-quaternion.xyz, quaternion.w), v);
}

float squared(vec3 v) {
    return dot(v, v);
}

float largest(vec3 v) {
    return max(v.x, max(v.y, v.z));
}

// From the nearest point of a capsule's axis to `point`.
vec3 from_axis(vec3 point, vec3 half_axis) {
    return point - half_axis * clamp(dot(point, half_axis) / max(squared(half_axis), 1e-12), -1.0, 1.0);
}

// When `start + t * ray` comes within `radius` of the origin, or FAR if it does not at any t above 0.
float enter_sphere(vec3 start, vec3 ray, float radius) {
    float speed = max(squared(ray), 1e-12);
    float nearest = -dot(start, ray) / speed;
    float room = radius * radius - squared(start + nearest * ray);
    float t = nearest - sqrt(max(room, 0.0) / speed);
    return room > 0.0 && t > 0.0 ? t : FAR;
}

float enter_capsule(vec3 start, vec3 ray, vec3 half_axis, float radius) {
    float scale = 1.0 / max(squared(half_axis), 1e-12);
    float start_along = dot(start, half_axis) * scale, ray_along = dot(ray, half_axis) * scale;
    float side = enter_sphere(start - start_along * half_axis, ray - ray_along * half_axis, radius);
    if (side < FAR && abs(start_along + side * ray_along) <= 1.0) {
        return side;
    }
    float ends = min(enter_sphere(start - half_axis, ray, radius), enter_sphere(start + half_axis, ray, radius));
    return squared(from_axis(start, half_axis)) > radius * radius ? ends : FAR;
}

float enter_box(vec3 start, vec3 ray, vec3 half_size) {
    vec3 slowness = 1.0 / mix(ray, vec3(1e-9), lessThan(abs(ray), vec3(1e-9)));
    vec3 middle = -start * slowness, span = half_size * abs(slowness);
    float enters = largest(middle - span), leaves = -largest(-middle - span);
    return enters > 0.0 && enters < leaves ? enters : FAR;
}

// The normal of the face that `point` lies on.
vec3 box_normal(vec3 point, vec3 half_size) {
    vec3 beyond = abs(point) - half_size;
    return normalize(mix(vec3(0.0), sign(point + 1e-20), equal(beyond, vec3(largest(beyond)))));
}

// A clearance is how far the line from `start` to `start + ray` passes outside a shape, divided by the fraction of the
// line at which it does. That is how far the far end would have to move aside to graze it. It is negative for a line
// that goes through the shape.

float capsule_clearance(vec3 start, vec3 ray, vec3 half_axis, float radius) {
    if (squared(from_axis(start, half_axis)) <= radius * radius) {
        return FAR;
    }
    float rays = max(squared(ray), 1e-12), axes = squared(half_axis), both = dot(ray, half_axis);
    float along = (rays * dot(start, half_axis) - both * dot(start, ray)) / max(rays * axes - both * both, 1e-12);
    float t = clamp((clamp(along, -1.0, 1.0) * both - dot(start, ray)) / rays, 0.0, 1.0);
    vec3 on_axis = start + t * ray - from_axis(start + t * ray, half_axis);
    t = clamp(dot(on_axis - start, ray) / rays, 0.0, 1.0);
    return (distance(start + t * ray, on_axis) - radius) / max(t, 1e-9);
}

// The highest point at which the rising line `slope * u + height` meets any of three that fall.
float highest_crossing(float slope, float height, vec3 slopes, vec3 heights) {
    vec3 crossings = (slope * heights - slopes * height) / max(slope - slopes, 1e-9);
    return largest(mix(vec3(-FAR), crossings, lessThan(slopes, vec3(0.0))));
}

// Anything above `enough` may come out as `enough`.
//
// With u as 1 over the fraction, the clearance from each face's plane is a line in u, which rises for a face that is
// turned to `start`. Where such a line meets a neighbour's that falls is the clearance from an edge of the outline. The
// box's is the highest of those, and of the rising lines at u = 1.
float box_clearance(vec3 start, vec3 ray, vec3 half_size, float enough) {
    vec3 near_slopes = abs(start) - half_size, far_slopes = -abs(start) - half_size;
    vec3 outward = mix(ray, -ray, lessThan(start, vec3(0.0)));
    bvec3 rises = greaterThan(near_slopes, vec3(0.0));
    float clearance = largest(mix(vec3(-FAR), near_slopes + outward, rises));
    if (!any(rises) || clearance >= enough) {
        return enough;
    }
    for (int axis = 0; axis < 3; axis++) {
        float near = highest_crossing(near_slopes[axis], outward[axis], near_slopes, outward);
        // The opposite face is no neighbour. With it, light would leak through a box that is thinner than the source.
        vec3 neighbours = far_slopes;
        neighbours[axis] = 0.0;
        float far = highest_crossing(near_slopes[axis], outward[axis], neighbours, -outward);
        mask_if(rises[axis], max(clearance, max(near, far)), clearance);
    }
    return clearance;
}

#endif
