// A vertex function that sends waves over a mesh, from its bottom to its top.
Shader "Shadecast/Ripple"
{
    Properties
    {
        _Color ("Color", Color) = (0.25, 0.55, 0.95, 1)
        _Height ("Height", Range(0, 0.2)) = 0.06
        _Frequency ("Frequency", Float) = 16
    }
    SubShader
    {
        CGPROGRAM
        #pragma surface surf Standard vertex:vert addshadow

        fixed4 _Color;
        float _Height, _Frequency;

        struct Input { float3 worldPos; };

        void vert(inout appdata_full v)
        {
            float phase = _Frequency * v.vertex.y - 2 * _Time.y;
            float3 uphill = float3(0, 1, 0) - v.normal.y * v.normal;
            v.vertex.xyz += _Height * sin(phase) * v.normal;
            v.normal = normalize(v.normal - _Height * _Frequency * cos(phase) * uphill);
        }

        void surf(Input IN, inout SurfaceOutputStandard o)
        {
            o.Albedo = _Color.rgb;
            o.Smoothness = 0.7;
        }
        ENDCG
    }
}
