// The stages that the three shaders beside this file share. Each of them defines Reflect, which
// gives what one light adds, and then includes this.

struct Attributes {
    float4 positionOS : POSITION;
    float3 normalOS : NORMAL;
    float2 uv : TEXCOORD0;
};

struct Varyings {
    float4 positionCS : SV_POSITION;
    float3 positionWS : TEXCOORD0;
    float3 normalWS : TEXCOORD1;
    float2 uv : TEXCOORD2;
};

TEXTURE2D(_BaseMap);
SAMPLER(sampler_BaseMap);

Varyings Vertex(Attributes input) {
    Varyings output;
    output.positionWS = TransformObjectToWorld(input.positionOS.xyz);
    output.positionCS = TransformWorldToHClip(output.positionWS);
    output.normalWS = TransformObjectToWorldNormal(input.normalOS);
    output.uv = TRANSFORM_TEX(input.uv, _BaseMap);
    return output;
}

half4 Fragment(Varyings input) : SV_Target {
    half3 albedo = _BaseColor.rgb * SAMPLE_TEXTURE2D(_BaseMap, sampler_BaseMap, input.uv).rgb;
    float3 normal = normalize(input.normalWS);
    float3 toEye = GetWorldSpaceNormalizeViewDir(input.positionWS);
    half3 color = albedo * SampleSH(normal);
    color += Reflect(GetMainLight(TransformWorldToShadowCoord(input.positionWS)), albedo, normal, toEye);
    for (int i = 0; i < GetAdditionalLightsCount(); ++i) {
        color += Reflect(GetAdditionalLight(i, input.positionWS, half4(1, 1, 1, 1)), albedo, normal, toEye);
    }
    return half4(color, 1);
}
