#version 460
// Blends the shaded pixels into the kept frame, and masks again those that have not settled.

#include "display.glsl"
#include "shapes.glsl"
#include "tiles.glsl"

layout(local_size_x = PIXELS_PER_GROUP) in;

// As parts of the threshold: the most that a blend may leave of a difference, and what a settled pixel may have left.
// The host works out from their ratio how many frames it takes to settle.
const float MOST_LEFT = 0.5, SETTLED = 0.125;

// The weight of the old value: less than was asked for wherever that would leave too much to be seen.
float old_weight(vec3 old, vec3 new) {
    // The display's curve is steepest at the darker of the two.
    float rise = 0.0;
    vec3 steepest = gradient(displayed(min(old, new) + rise, frame.exposure), rise);
    float difference = largest(steepest * abs(new - old));
    return min(1.0 - frame.blend_weight, MOST_LEFT * frame.threshold / max(difference, 1e-9));
}

void main() {
    uvec2 pixel;
    if (!take_pixel(pixel)) {
        return;
    }
    vec3 new = imageLoad(traced, ivec2(pixel)).rgb, old = imageLoad(kept, ivec2(pixel)).rgb;
    mask_if(imageLoad(drifts, ivec2(pixel)).x >= STALE, new, old);
    vec3 blended = new + (old - new) * old_weight(old, new);
    float left = visible_difference(blended, new, frame.exposure);
    imageStore(kept, ivec2(pixel), vec4(blended, 1.0));
    imageStore(drifts, ivec2(pixel), vec4(left));
    if (left > SETTLED * frame.threshold) {
        add_to_mask(pixel, 1u << pixel.x % TILE_SIDE);
    }
}
