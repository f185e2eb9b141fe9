struct Material { float4 tint; float4x4 transform; float gloss; };
[[vk::binding(0)]] cbuffer Constants { Material material; float exposure; };
[[vk::binding(1)]] Texture2D albedo;
[[vk::binding(2)]] SamplerState filtering;
[[vk::binding(3)]] RWStructuredBuffer<float4> written;
[[vk::binding(4)]] StructuredBuffer<float4> palette;
[[vk::binding(5)]] RWTexture2D<float4> picture;
[[vk::binding(6)]] Texture2D idle;

float4 look_up(Texture2D image, SamplerState state, float2 uv) { return image.Sample(state, uv); }
void keep(RWTexture2D<float4> image, float4 colour) { image[uint2(0, 0)] = colour; }

float4 main([[vk::location(2)]] float2 uv : TEXCOORD0) : SV_Target {
    float4 colour = look_up(albedo, filtering, uv) * material.gloss + palette[3];
    written[0] = colour;
    keep(picture, colour);
    return colour;
}
