#version 120
uniform sampler2DShadow depths;
attribute float gradient;

void main() {
    gl_Position = ftransform() + shadow2DLod(depths, gl_NormalMatrix * gl_Normal, gradient);
    gl_TexCoord[0] = gl_TextureMatrix[0] * gl_MultiTexCoord0;
    gl_FrontColor = gl_Color;
}
