#version 450
layout(points) in;
layout(triangle_strip, max_vertices = 4) out;
layout(location = 0) in vec4 tint[];
layout(location = 0) out vec4 colour;
layout(location = 1) out vec2 uv;
void corner(vec2 c) { gl_Position = gl_in[0].gl_Position + vec4(c, 0, 0); uv = c;
  EmitVertex(); } // expect: unwritten-output
void main() {
    if (tint[0].a == 0.0) return;
    colour = tint[0];
    corner(vec2(0)); corner(vec2(1, 0)); corner(vec2(0, 1));
    EndPrimitive();
}
