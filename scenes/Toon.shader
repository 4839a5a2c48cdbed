// Two tones and a highlight, inside an outline: the far side of a hull that is a little larger.
Shader "Shadecast/Toon"
{
    Properties
    {
        _Color ("Color", Color) = (1, 0.62, 0.2, 1)
        _ShadeColor ("Shade", Color) = (0.72, 0.52, 0.66, 1)
        _OutlineColor ("Outline", Color) = (0.05, 0.03, 0.08, 1)
        _OutlineWidth ("Outline width", Range(0, 0.1)) = 0.025
    }
    SubShader
    {
        Pass
        {
            Name "OUTLINE"
            Cull Front
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #include "UnityCG.cginc"

            fixed4 _OutlineColor;
            float _OutlineWidth;

            float4 vert(appdata_base v) : SV_POSITION
            {
                return UnityObjectToClipPos(v.vertex.xyz + _OutlineWidth * v.normal);
            }

            fixed4 frag() : SV_Target { return _OutlineColor; }
            ENDCG
        }

        CGPROGRAM
        #pragma surface surf TwoTone noambient noforwardadd

        fixed4 _Color, _ShadeColor;

        struct Input { float3 worldPos; };

        half4 LightingTwoTone(SurfaceOutput s, half3 lightDir, half3 viewDir, half atten)
        {
            half3 normal = normalize(s.Normal);
            half lit = step(0.25, dot(normal, lightDir) * atten);
            half highlight = lit * step(0.985, dot(normal, normalize(lightDir + viewDir)));
            return half4(s.Albedo * lerp(_ShadeColor.rgb, 1, lit) + 0.7 * highlight, 1);
        }

        void surf(Input IN, inout SurfaceOutput o) { o.Albedo = _Color.rgb; }
        ENDCG
    }
}
