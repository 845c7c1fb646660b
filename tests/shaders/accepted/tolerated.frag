#version 450
layout(location = 0) flat in Inputs { int index; smooth float weight; };
layout(location = 0) out vec4 color;
layout(binding = 0) readonly highp uniform Frame { coherent float time; };
layout(binding = 1) buffer Open { float sized_by_use[]; float rest[]; } open[2];
const float FLAT = dFdx(1.0);

void main() {
    volatile float level = FLAT + time * weight;
    switch (index) {
        int unset;
        default: unset = open[1].rest.length(); color = vec4(unset, level, open[0].sized_by_use[3], 1);
    }
    gl_SampleMask[index] = gl_SampleMaskIn[index];
}
