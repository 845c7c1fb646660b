// Color spaces. "Linear" is linear light with the primaries of sRGB and Rec. 709, and the white of D65.

#ifndef SD_COLOR_GLSL
#define SD_COLOR_GLSL

/// The relative luminance of a linear color.
float sd_luminance(vec3 color) {
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

/// Decodes sRGB. A texture with an sRGB format does this itself.
vec3 sd_srgb_to_linear(vec3 color) {
    vec3 curve = pow((max(color, 0.04) + 0.055) / 1.055, vec3(2.4));
    return mix(curve, color / 12.92, lessThanEqual(color, vec3(0.04045)));
}

/// Encodes as sRGB. A target with an sRGB format does this itself.
vec3 sd_linear_to_srgb(vec3 color) {
    vec3 curve = 1.055 * pow(max(color, 0.003), vec3(1.0 / 2.4)) - 0.055;
    return mix(curve, color * 12.92, lessThanEqual(color, vec3(0.0031308)));
}

/// From linear to CIE 1931 XYZ.
vec3 sd_linear_to_xyz(vec3 color) {
    return color * mat3(0.4123908, 0.3575843, 0.1804808,
                        0.2126390, 0.7151687, 0.0721923,
                        0.0193308, 0.1191948, 0.9505322);
}

/// From CIE 1931 XYZ to linear.
vec3 sd_xyz_to_linear(vec3 color) {
    return color * mat3( 3.2409699, -1.5373832, -0.4986108,
                        -0.9692436,  1.8759675,  0.0415551,
                         0.0556301, -0.2039770,  1.0569715);
}

/// From linear to Ottosson's Oklab, where mixing two colors gives a blend that looks even.
vec3 sd_linear_to_oklab(vec3 color) {
    vec3 cones = color * mat3(0.4122214708, 0.5363325363, 0.0514459929,
                              0.2119034982, 0.6806995451, 0.1073969566,
                              0.0883024619, 0.2817188376, 0.6299787005);
    // The cube root is infinitely steep at 0.
    vec3 roots = pow(max(cones, 1e-18), vec3(1.0 / 3.0));
    return roots * mat3(0.2104542553,  0.7936177850, -0.0040720468,
                        1.9779984951, -2.4285922050,  0.4505937099,
                        0.0259040371,  0.7827717662, -0.8086757660);
}

/// From Oklab to linear.
vec3 sd_oklab_to_linear(vec3 color) {
    vec3 roots = color * mat3(1.0,  0.3963377774,  0.2158037573,
                              1.0, -0.1055613458, -0.0638541728,
                              1.0, -0.0894841775, -1.2914855480);
    return (roots * roots * roots) * mat3( 4.0767416621, -3.3077115913,  0.2309699292,
                                          -1.2684380046,  2.6097574011, -0.3413193965,
                                          -0.0041960863, -0.7034186147,  1.7076147010);
}

#endif
