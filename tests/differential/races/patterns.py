"""Steps of real kernels, each free of races, and the slips that may make it racy.

`$(right ~ wrong ~ wrong)$` is a place for a slip. `SYNC` is a barrier, and such a place too.
"""

TOO_WEAK = ("", "", "memoryBarrierShared();", "subgroupBarrier();", "if (given.b > 1u) barrier();")
SYNC = f"$(barrier(); ~ {' ~ '.join(TOO_WEAK)})$"

PATTERNS = {
    "tree reduction": """
        a[lid] = x; SYNC
        for (uint s = N / 2u; s > 0u; s >>= 1) {
          if (lid $(< ~ <=)$ s) a[lid] += a[lid + $(s ~ 1u)$];
          SYNC
        }
        x += a[0];""",
    "interleaved reduction": """
        a[lid] = x; SYNC
        for (uint s = 1u; s < N; s *= 2u) {
          if (lid % ($(2u ~ 1u)$ * s) == 0u) a[lid] += a[lid + s];
          SYNC
        }
        if (lid == 0u) x += a[0];""",
    "scan": """
        a[lid] = x; SYNC
        for (uint s = 1u; s < N; s <<= 1) {
          uint t = lid >= s ? a[lid - s] : 0u;
          SYNC
          a[lid] += t;
          SYNC
        }
        x += a[N - 1u];""",
    "up-sweep": """
        uint offset = 1u;
        for (uint d = N; d > 0u; d >>= 1) {
          SYNC
          uint last = offset * (2u * lid + 2u) - 1u;
          if (lid < d) a[last] += a[$(last - offset ~ (last + 2u * offset) % (2u * N))$];
          offset *= 2u;
        }""",
    "double buffer": """
        uint side = 0u;
        a[lid] = x; SYNC
        for (uint s = 1u; s < N; s <<= 1) {
          a[$((1u - side) ~ side)$ * N + lid] = a[side * N + (lid + s) % N];
          side = $(1u - side ~ side ^ 1u ~ 1u)$;
          SYNC
        }""",
    "parity buffer": """
        for (uint t = 0u; t < given.a; t $(++ ~ += 2u)$) {
          a[(t & 1u) * N + lid] = x; SYNC
          x += a[(t & 1u) * N + (lid + 1u) % N];
        }""",
    "tiles": """
        for (uint t = 0u; t < given.a; t++) {
          a[lid] = x; b[lid / 4u * $(4u ~ 3u)$ + lid % 4u] = t; SYNC
          for (uint k = 0u; k < 4u; k++) x += a[lid / 4u * 4u + k] * b[k * 2u + lid % 2u];
          $( ~ if (given.c == t) continue;)$
          SYNC
        }""",
    "transpose": """
        a[lid / 4u * $(5u ~ 3u)$ + lid % 4u] = x; SYNC
        x += a[lid % (N / 4u) * 5u + lid / (N / 4u)];""",
    "halo": """
        a[lid + 2u] = x;
        if (lid < $(2u ~ 3u)$) { a[lid] = 1u; a[lid + N + $(2u ~ 1u)$] = 2u; }
        SYNC
        for (int k = -2; k <= 2; k++) x += a[int(lid) + 2 + k];""",
    "strided fill": """
        for (uint i = lid; i < min(given.a * 5u, 2u * N); i += $(N ~ N - 1u ~ N / 2u)$) a[i] = i;
        for (uint i = $(lid ~ N - 1u - lid)$; i < 2u * N; i += N) a[i] *= 2u;""",
    "chunks": """
        for (uint i = 0u; i $(< ~ <=)$ 2u; i++) a[(lid * 2u + i) % (2u * N)] = x;
        SYNC
        x += a[lid];""",
    "bitonic": """
        a[lid] = x; SYNC
        for (uint k = 2u; k <= N; k <<= 1) for (uint j = k >> 1; j > 0u; j >>= 1) {
          uint other = lid ^ j;
          if (other $(> ~ !=)$ lid) { uint t = a[lid]; a[lid] = a[other]; a[other] = t; }
          SYNC
        }""",
    "broadcast": """
        if (lid $(== ~ <= ~ !=)$ 1u) flag = x;
        SYNC
        x += flag;""",
    "by a flag": """
        if (lid == 0u) flag = given.a;
        SYNC
        a[(lid + flag) % $(N ~ (N - 1u))$] = x;""",
    "histogram": """
        if (lid < 4u) b[lid] = 0u;
        SYNC
        $(atomicAdd(b[x & 3u], 1u) ~ b[lid & 3u] += 1u)$;
        SYNC
        x += b[lid & 3u];""",
    "compaction": """
        if (lid == 0u) count = 0u;
        SYNC
        if ((data[lid] & 1u) == 0u) {
          uint at = $(atomicAdd ~ atomicMax)$(count, $(1u ~ 0u ~ 0x80000000u ~ lid & 1u)$);
          a[$(at ~ at / 2u)$ % N] = x;
        }
        SYNC
        x += count;""",
    "two counters": """
        if (lid == 0u) { count = 0u; flag = 0u; }
        SYNC
        a[atomicAdd(count, 1u)] = x;
        $( ~ atomicExchange(count, 0u); ~ atomicAdd(count, 0xffffffffu);)$
        a[atomicAdd($(count ~ flag)$, 1u) % (2u * N)] = x;""",
    "components": """
        v[lid].x = x; v[(lid + 1u) % N].$(y ~ x)$ = x; s[lid].first = x;
        x += s[N - 1u - lid].$(second ~ first)$ + v[lid ^ 1u][$(2 ~ given.a & 3u)$];
        SYNC
        Two t = s[lid ^ 1u]; x += t.first; $(v[lid].xy = uvec2(x) ~ s[lid].second = x)$;""",
    "subgroup partials": """
        uint sum = subgroupAdd(x);
        if ($(subgroupElect() ~ gl_SubgroupInvocationID < 2u)$) b[$(gl_SubgroupID ~ 0)$] = sum;
        SYNC
        if (lid < gl_NumSubgroups) x += b[lid];""",
    "within a subgroup": """
        uint base = gl_SubgroupID * gl_SubgroupSize;
        a[base + gl_SubgroupInvocationID] = x;
        $(subgroupBarrier(); ~ ~ subgroupMemoryBarrierShared();)$
        x += a[$(base + (gl_SubgroupInvocationID ^ 1u) ~ lid ^ 4u ~ 0)$];""",
    "elected": """
        if ((lid & $(0u ~ 1u)$) == 0u) { if (subgroupElect()) b[gl_SubgroupID] = x; }
        else if (subgroupElect()) b[gl_SubgroupID] = 1u;""",
    "helper": """
        x += exchange(x, 1u); SYNC
        x += exchange(x, given.a);""",
    "helper with a place": """
        put(lid, x); put($(lid + N ~ lid + N - 1u ~ N - lid)$, x);""",
    "wrap-around": """
        a[(lid * $(3u ~ 2u ~ 0x80000000u)$ + given.c) % N] = x;""",
    "either side": """
        if (given.a > 2u) a[lid] = x;
        if ($(given.a ~ given.b ~ lid)$ <= 2u) a[N - 1u - lid] = x;""",
    "search": """
        uint found = 0u;
        for (; found < 2u; found++) if (data[lid + found] > 2u) break;
        a[lid + $(found / 2u * N ~ found)$] = x;""",
}
