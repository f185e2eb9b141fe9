#version 450
layout(binding = 0) uniform sampler2D map;
layout(binding = 1) uniform U { mat4 m; vec4 lights[8]; int count; int kind; float radius; bool fog; } u;
layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 normal;
layout(location = 2) flat in int material;
layout(location = 0) out vec4 o[16];
struct Surf { vec3 albedo; float rough; float metal; };
float sdf(vec3 p) { return min(length(p) - 1.0, p.y + 1.0); }
bool sphere(vec3 ro, vec3 rd, out float t, out vec3 n) {
    float b = dot(ro, rd), c = dot(ro, ro) - 1.0, h = b * b - c;
    if (h < 0.0) return false;
    t = -b - sqrt(h);
    n = normalize(ro + rd * t);
    return t > 0.0;
}
Surf load() { Surf s; s.albedo = texture(map, uv).rgb; s.rough = 0.5; return s; } // expect: unwritten-read
float shade(Surf s) { return s.albedo.x * s.rough + s.metal; }
void main() {
    vec3 ro = vec3(0, 0, -3), rd = normalize(vec3(uv, 1.0));
    { float t; vec3 n; if (sphere(ro, rd, t, n)) o[0] = vec4(n, t); else o[0] = vec4(0); }
    { float t; vec3 n; bool hit = sphere(ro, rd, t, n);
      o[1] = vec4(n * 0.5, hit ? 1.0 : 0.0); } // expect: maybe-unwritten-read
    { vec3 at; float t = 0.0;
      for (int i = 0; i < 64; i++) { float d = sdf(ro + rd * t); if (d < 0.001) { at = ro + rd * t; break; } t += d; if (t > 50.0) break; }
      o[2] = vec4(at, 1); } // expect: maybe-unwritten-read
    { vec3 at; float t = 0.0; bool hit = false;
      for (int i = 0; i < 64; i++) { float d = sdf(ro + rd * t); if (d < 0.001) { at = ro + rd * t; hit = true; break; } t += d; }
      o[3] = hit ? vec4(at, 1) : vec4(0); }
    { float s; if (dot(normalize(normal), u.lights[0].xyz) > 0.0) s = pow(uv.x, 8.0);
      o[4] = vec4(s + 0.1); } // expect: maybe-unwritten-read
    { float s; if (texture(map, uv).a > 0.5) s = uv.x;
      o[5] = vec4(0); if (texture(map, uv).a > 0.5) o[5] = vec4(s); }
    { float s; if (gl_FrontFacing) s = uv.x; if (!gl_FrontFacing) s = uv.y; o[6] = vec4(s); }
    { float s; if (fwidth(uv.x) < 0.01) s = uv.x;
      o[7] = vec4(s); } // expect: maybe-unwritten-read
    { vec3 c; switch (material) { case 0: c = normal; break; case 1: c = -normal; break; }
      o[8] = vec4(c, 1); } // expect: maybe-unwritten-read
    { int layer; vec4 p = u.m * vec4(normal, 1);
      for (int i = 0; i < 4; i++) if (p.z < u.lights[i].w) { layer = i; break; }
      o[9] = u.lights[layer]; } // expect: maybe-unwritten-read
    o[10] = vec4(shade(load()));
    { float f; if (u.fog) f = exp(-uv.y); o[11] = vec4(1); if (u.fog) o[11] *= f; }
    { float w[8]; for (int i = 0; i < u.count; i++) w[i] = u.lights[i].w; float s = 0.0;
      for (int i = 0; i < 8; i++) s += w[i]; // expect: maybe-unwritten-read
      o[12] = vec4(s); }
    { mat3 tbn; tbn[0] = normal; tbn[1] = normal.yzx;
      o[13] = vec4(tbn * normal, 1); } // expect: unwritten-read
    { float ip; float f = modf(uv.x, ip); vec2 size = vec2(textureSize(map, 0)); float k;
      if (gl_FragCoord.x < size.x) k = f + ip;
      o[14] = vec4(k); } // expect: maybe-unwritten-read
    { vec3 c; float h = mod(uv.x * 6.0, 6.0);
      if (h < 2.0) c = normal; else if (h < 4.0) c = normal.yzx; else if (h < 6.0) c = normal.zxy;
      o[15] = vec4(c, 1); }
}
