#version 450
// A horizontal Gaussian blur, with slips that real shaders have.
layout(local_size_x = 64) in;
layout(binding = 0) readonly restrict buffer Source { vec4 source[]; };
layout(binding = 1) writeonly restrict buffer Target { vec4 target[]; };
layout(push_constant) uniform Settings { int width; float sigma; };

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (pixel.x >= width) return;
    int row = pixel.y * width;

    vec4 colour = source[row + pixel.x];
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int tap = 0; tap < 9; tap++) {
        int offset = tap - 4;
        float falloff = -0.5 / (sigma * sigma);
        float weight = exp(falloff * float(offset * offset));
        sum += weight * source[row + clamp(pixel.x + offset, 0, width - 1)];
        total += weight;
    }

    if (total > 0.0) {
        colour = sum / total;
    } else {
        colour = vec4(0.0);
    }
    target[row + pixel.x] = colour;
}
