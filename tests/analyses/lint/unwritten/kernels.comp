#version 450
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer D { uint counter; uint d[]; };
layout(binding = 1) buffer F { float f[]; };
layout(binding = 2, rgba8) uniform image2D img;
layout(push_constant) uniform P { uint n; uint op; } p;
shared float tile[64];
shared uint any_;
struct Big { float w[80]; float scale; float bias; };
Big big;
void main() {
    uint id = gl_GlobalInvocationID.x, l = gl_LocalInvocationIndex;
    { uint base; if (subgroupElect()) base = atomicAdd(counter, 32u);
      base = subgroupBroadcastFirst(base); d[base] = id; }
    { float v; if (id < p.n) v = f[id];
      tile[l] = v; } // expect: maybe-unwritten-read
    barrier();
    { float v; if (id < p.n) v = f[id];
      f[1] = subgroupAdd(v); } // expect: maybe-unwritten-read
    { uint slot; if (atomicAdd(counter, 1u) < p.n) slot = id;
      d[1] = slot; } // expect: maybe-unwritten-read
    { float v; if (tile[l ^ 1u] > 0.0) v = f[2];
      f[3] = v; } // expect: maybe-unwritten-read
    { float v; if (d[id] > 3u) v = f[2]; barrier(); if (d[id] > 3u) f[4] = v; }
    { vec4 c; if (all(lessThan(ivec2(id), imageSize(img)))) c = imageLoad(img, ivec2(id));
      imageStore(img, ivec2(id, 1), c); } // expect: maybe-unwritten-read
    { float v; for (uint s = 32u; s > 0u; s >>= 1) { if (l < s) v = tile[l + s]; barrier(); if (l < s) tile[l] += v; barrier(); } }
    { float v; for (uint s = 1u; s < 64u; s <<= 1) { if (l >= s) v = tile[l - s]; barrier();
      tile[l] += v; barrier(); } } // expect: maybe-unwritten-read
    { for (int i = 0; i < 80; i++) big.w[i] = f[i]; big.scale = f[0];
      f[5] = big.w[l] * big.scale + big.bias; } // expect: unwritten-read
    { uint r; if (p.op == 0u) r = d[0]; else if (p.op == 1u) r = d[1];
      if (p.op < 2u) d[6] = r; }
    { uint lo, hi; umulExtended(id, id, hi, lo); d[7] = hi; }
    { float last; uint i = l; while (i < p.n) { last = f[i]; i += 64u; }
      f[8] = last; } // expect: maybe-unwritten-read
    { uint bits; for (uint i = 0u; i < 4u; i++) bits |= d[i] << (8u * i); // expect: unwritten-read
      d[9] = bits; }
    { float a[4]; for (int i = 0; i < 4; i += 2) a[i] = f[i];
      f[10] = a[1]; } // expect: unwritten-read
}
