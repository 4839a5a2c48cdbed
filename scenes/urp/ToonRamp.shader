// The `toon-ramp` model for URP: a ramp that follows the eye, and not the light.
Shader "Shadecast/ToonRamp" {
    Properties {
        [MainColor] _BaseColor ("Colour", Color) = (1, 1, 1, 1)
        [MainTexture] _BaseMap ("Texture", 2D) = "white" {}
        [NoScaleOffset] _Ramp ("Ramp", 2D) = "white" {}
    }
    SubShader {
        Tags { "RenderType" = "Opaque" "RenderPipeline" = "UniversalPipeline" }
        Pass {
            Tags { "LightMode" = "UniversalForward" }
            HLSLPROGRAM
            #pragma vertex Vertex
            #pragma fragment Fragment
            #pragma multi_compile _ _MAIN_LIGHT_SHADOWS _MAIN_LIGHT_SHADOWS_CASCADE
            #pragma multi_compile _ _ADDITIONAL_LIGHTS
            #pragma multi_compile_fragment _ _ADDITIONAL_LIGHT_SHADOWS
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"

            CBUFFER_START(UnityPerMaterial)
                half4 _BaseColor;
                float4 _BaseMap_ST;
            CBUFFER_END
            TEXTURE2D(_Ramp);
            SAMPLER(sampler_linear_clamp);

            half3 Reflect(Light light, half3 albedo, float3 normal, float3 toEye) {
                float along = smoothstep(0, 1, 0.5 * dot(normal, toEye) + 0.5);
                return albedo * light.color * SAMPLE_TEXTURE2D_LOD(_Ramp, sampler_linear_clamp, float2(along, 0.5), 0).rgb;
            }

            #include "EachLight.hlsl"
            ENDHLSL
        }
        UsePass "Universal Render Pipeline/Lit/ShadowCaster"
    }
}
