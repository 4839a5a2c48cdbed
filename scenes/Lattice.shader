// Holes cut with clip(), which the shadow has too.
Shader "Shadecast/Lattice"
{
    Properties
    {
        _Color ("Color", Color) = (0.95, 0.4, 0.3, 1)
        _Cells ("Cells", Vector) = (14, 7, 0, 0)
    }
    SubShader
    {
        Cull Off
        CGPROGRAM
        #pragma surface surf Lambert vertex:vert addshadow

        fixed4 _Color;
        float2 _Cells;

        struct Input
        {
            float2 place;
            float facing : VFACE;
        };

        void vert(inout appdata_full v, out Input o)
        {
            UNITY_INITIALIZE_OUTPUT(Input, o);
            o.place = v.texcoord.xy * _Cells;
        }

        void surf(Input IN, inout SurfaceOutput o)
        {
            clip(length(frac(IN.place) - 0.5) - 0.4);
            o.Albedo = _Color.rgb;
            o.Normal = float3(0, 0, IN.facing);
        }
        ENDCG
    }
}
