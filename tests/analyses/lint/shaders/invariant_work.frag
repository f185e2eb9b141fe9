#version 450
layout(location = 0) in vec4 given;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform sampler2D image;
layout(binding = 1) uniform Settings { mat4 view; mat4 model; float angle; int n; int size; };
layout(constant_id = 0) const int TILE = 4;

int spread(int always_constant, int once_not) {
    int total = 0;
    for (int i = 0; i < n; i++) {
        total += size / always_constant;
        total += size / once_not; // expect: invariant-work integer division
    }
    return total;
}

void main() {
    vec4 sum = vec4(spread(TILE, 2) + spread(3, n));
    for (int i = 0; i < n; i++) {
        sum += texture(image, given.xy); // expect: invariant-work texture lookup
        sum += texture(image, given.xy + float(i));
        sum.x += sin(angle) * float(i); // expect: invariant-work sin
        sum.y += sin(angle + float(i));
        mat4 both = view * model; // expect: invariant-work matrix product
        sum = both * sum;
        sum.z += given.x * given.y + 1.0;
        float half_turn = 3.14;
        sum.w += cos(half_turn) + sqrt(float(TILE));
        sum.x += float(n / size); // expect: invariant-work integer division
        sum.y += float(n / 3 + n / TILE);
        if (sum.x > 100.0) {
            sum.x = exp(angle);
        }
        for (int j = 0; j < 4; j++) {
            sum.z += pow(given.z, float(i)); // expect: invariant-work pow
        }
    }
    do {
        sum.x += log(angle);
    } while (false);
    colour = sum;
}
