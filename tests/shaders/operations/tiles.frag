#version 450
#extension GL_EXT_shader_tile_image : require
//= TileImageColorReadAccessEXT TileImageDepthReadAccessEXT VK_EXT_shader_tile_image
//= shaderTileImageColorReadAccess shaderTileImageDepthReadAccess
layout(non_coherent_depth_attachment_readEXT) in; //> NonCoherentDepthAttachmentReadEXT
layout(location = 0) tileImageEXT attachmentEXT under; //> TileImageDataEXT
layout(location = 1) tileImageEXT uattachmentEXT ids[2]; //> Location 1
layout(location = 0) out vec4 color;

vec4 read(attachmentEXT attachment) { return colorAttachmentReadEXT(attachment); }

void main() {
    color = read(under) * colorAttachmentReadEXT(ids[1], 2).x + depthAttachmentReadEXT(1);
}
