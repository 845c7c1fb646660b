#version 120
#extension GL_EXT_texture_array : require
uniform sampler2DArray maps;
uniform sampler2DArrayShadow cascades;
varying vec4 at;

void main() {
    gl_FragColor = texture2DArray(maps, at.xyz, 1.0) * shadow2DArray(cascades, at).r; //> OpImageSampleDrefImplicitLod
}
