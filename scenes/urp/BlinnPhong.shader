// The `blinn-phong` model for URP: the normal against the half vector.
Shader "Shadecast/BlinnPhong" {
    Properties {
        [MainColor] _BaseColor ("Colour", Color) = (1, 1, 1, 1)
        [MainTexture] _BaseMap ("Texture", 2D) = "white" {}
        _Gloss ("Gloss", Range(0, 1)) = 0.5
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
                half _Gloss;
            CBUFFER_END

            half3 Reflect(Light light, half3 albedo, float3 normal, float3 toEye) {
                half3 arriving = light.color * light.distanceAttenuation * light.shadowAttenuation;
                return albedo * LightingLambert(arriving, light.direction, normal) +
                       LightingSpecular(arriving, light.direction, normal, toEye, half4(1, 1, 1, 1), 256 * _Gloss);
            }

            #include "EachLight.hlsl"
            ENDHLSL
        }
        UsePass "Universal Render Pipeline/Lit/ShadowCaster"
    }
}
