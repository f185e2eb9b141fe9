#version 450
layout(binding = 0) buffer Results { float results[]; };

float leaf(float x) { return x * x; }
float middle(float x) { return leaf(x) + 1.0; }
float before(float x) { return x + 2.0; }
float after(float x) { return leaf(x) + 3.0; }

void main() {
    float x = before(results[0]);
    for (int i = 0; i < 4; i++) x = middle(x);
    results[0] = after(x);
}
