#version 450
layout(binding = 0) buffer Data { vec2 vectors[2]; float floats[3]; int integers[3]; };

void main() {
    vectors[0] = pow(vectors[0], vec2(2.0));
    vectors[1] = pow(vectors[1], vec2(2.0, 3.0));
    floats[0] = pow(floats[0], 2.0);
    floats[1] = pow(2.0, floats[1]);
    int a = integers[0], b = integers[1];
    integers[0] = (b + a) - a;
    integers[1] = (a + b) - b;
    integers[2] = (a + b) - ++b;
}
