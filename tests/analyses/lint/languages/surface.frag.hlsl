Texture2D images[8] : register(t0);
SamplerState filtering : register(s8);
struct Varyings { float2 uv : TEXCOORD0; nointerpolation uint material : MATERIAL; };
struct Pair { float2 both; float one; };
float4 main(Varyings input) : SV_Target {
    float4 sum = float4(0.0, 0.0, 0.0, 1.0);
    sum.xy = input.uv;
    if (input.uv.x > 0.5)
        sum += images[0].Sample(filtering, input.uv);  // expect: divergent-derivative
    sum += images[input.material].Sample(filtering, input.uv);  // expect: missing-nonuniform
    sum += images[NonUniformResourceIndex(input.material)].Sample(filtering, 2.0 * input.uv);
    if (input.uv.y > 0.25)
        sum.x += ddx(input.uv.x);  // expect: divergent-derivative
    sum.y += ddx(input.uv.y);
    Pair pair = (Pair)0;
    pair.both = input.uv;
    pair.one = input.uv.x;
    sum.xy += pair.both * pair.one;
    float fade;
    if (input.uv.y > 0.5)
        fade = input.uv.x;
    return sum * fade;  // expect: maybe-unwritten-read `fade`
}
