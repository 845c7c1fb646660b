#version 450
#extension GL_KHR_compute_shader_derivatives : require
#extension GL_EXT_demote_to_helper_invocation : require
layout(derivative_group_quadsKHR) in; //~ E0503
layout(local_size_x = 4) in;

void main() {
    demote; //~ E0305
}
