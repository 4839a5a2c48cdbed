// The `phong` model for URP: the eye against the mirrored light, tinted by the surface.
Shader "Shadecast/Phong" {
    Properties {
        [MainColor] _BaseColor ("Colour", Color) = (1, 1, 1, 1)
        [MainTexture] _BaseMap ("Texture", 2D) = "white" {}
        _Shininess ("Shininess", Float) = 10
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
                half _Shininess;
            CBUFFER_END

            half3 Reflect(Light light, half3 albedo, float3 normal, float3 toEye) {
                float highlight = pow(saturate(dot(reflect(-light.direction, normal), toEye)), _Shininess);
                half3 arriving = light.color * light.distanceAttenuation * light.shadowAttenuation;
                return albedo * LightingLambert(arriving, light.direction, normal) * (1 + highlight);
            }

            #include "EachLight.hlsl"
            ENDHLSL
        }
        UsePass "Universal Render Pipeline/Lit/ShadowCaster"
    }
}
